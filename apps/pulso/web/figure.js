import { go } from "./address.js";
import { localDay } from "./days.js";
import { make } from "./dom.js";
import { plot, timeAt } from "./plot.js";

/** In pixels. Less is a click. */
const LEAST_DRAG = 12;

/** A chart with its caption. Dragging the mouse across it chooses those days as the period. */
export class Figure {
  #canvas = make("canvas");
  #caption = make("figcaption");
  #sweep = make("div", "sweep");
  #area = make("div", "plot", this.#canvas, this.#sweep);
  #zone = "UTC";
  /** Where the drag began. @type {number | undefined} */
  #start;

  /** @param {string} name */
  constructor(name) {
    this.element = make("figure", "", this.#caption, this.#area);
    this.element.id = `figure-${name}`;
    this.#canvas.id = `chart-${name}`;
    this.#canvas.role = "img";
    this.#canvas.addEventListener("pointerdown", (event) => {
      if (event.pointerType !== "mouse" || event.button !== 0) return;
      this.#start = event.offsetX;
      this.#canvas.setPointerCapture(event.pointerId);
    });
    this.#canvas.addEventListener("pointermove", ({ offsetX }) => this.#showSweep(offsetX));
    this.#canvas.addEventListener("pointerup", ({ offsetX }) => this.#choose(offsetX));
    this.#canvas.addEventListener("lostpointercapture", () => {
      this.#start = undefined;
      this.#sweep.style.width = "0";
    });
  }

  /**
   * @param {{title: string, figures: string, lines: import("./plot.js").Line[], startsAtZero?: boolean,
   *   hasKeys?: boolean}} chart Without lines it is hidden. With keys, the caption tells the lines' colours.
   * @param {import("./ticks.js").Frame} frame
   */
  show({ title, figures, lines, startsAtZero = false, hasKeys = false }, frame) {
    this.element.hidden = lines.length === 0;
    if (this.element.hidden) return;
    this.#zone = frame.zone;
    const keys = hasKeys ? lines.map(({ name, colour }) => make("span", `key quiet ${colour}`, name)) : [];
    this.#caption.replaceChildren(make("h3", "", title), make("span", "figures quiet", figures), ...keys);
    // A period without rain needs no more than its caption.
    this.#area.hidden = lines.every(({ dots }) => dots.length === 0);
    if (this.#area.hidden) return;
    this.#canvas.ariaLabel = `${title}: ${figures}`;
    plot(this.#canvas, lines, frame, startsAtZero);
  }

  /** @param {number} x */
  #showSweep(x) {
    if (this.#start === undefined) return;
    this.#sweep.style.left = `${Math.min(x, this.#start)}px`;
    this.#sweep.style.width = `${Math.abs(x - this.#start)}px`;
  }

  /** @param {number} end */
  #choose(end) {
    if (this.#start === undefined || Math.abs(end - this.#start) < LEAST_DRAG) return;
    const [from, to] = [this.#start, end].map((x) => localDay(timeAt(this.#canvas, x), this.#zone)).sort();
    go({ period: { from, to } });
  }
}
