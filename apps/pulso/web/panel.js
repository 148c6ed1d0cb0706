/** A costly panel rests this many times as long as it took to load, before it looks for news. */
const REST_FACTOR = 10;

/**
 * A part of the page that shows one reply. It asks again only when there may be news, ignores a reply that a
 * later question has overtaken, and keeps the last, so that it can be drawn again without the server.
 * @template Data
 */
export class Panel {
  /** @type {Panel<any>[]} */
  static #all = [];

  #root;
  #draw;
  #isCostly;
  #restsUntil = 0;
  /** @type {{subject: string, version: string} | undefined} */
  #asked;
  /** @type {{subject: string, data: Data} | undefined} */
  #shown;

  /**
   * @param {HTMLElement} root Hidden until there is something to show
   * @param {(data: Data) => void} draw
   * @param {{isCostly?: boolean}} [options] Costly if a load may read a whole archive
   */
  constructor(root, draw, { isCostly = false } = {}) {
    this.#isCostly = isCostly;
    this.#root = root;
    this.#draw = draw;
    root.hidden = true;
    Panel.#all.push(this);
  }

  /** For a change of language, units or colours. */
  static redrawAll() {
    for (const panel of Panel.#all) panel.redraw();
  }

  /** After a write, which may have changed anything. */
  static expireAll() {
    for (const panel of Panel.#all) panel.#asked = undefined;
  }

  /**
   * @param {unknown} about What to show. While the panel shows something else, it is dimmed.
   * @param {unknown} news Changes whenever the answer may have.
   * @param {(isNewSubject: boolean) => Promise<Data>} load
   * @returns {Promise<Data | undefined>} What was loaded, if it is now shown
   */
  async update(about, news, load) {
    const [subject, version] = [JSON.stringify(about), JSON.stringify(news)];
    const start = performance.now();
    if (this.#asked?.subject === subject && (this.#asked.version === version || start < this.#restsUntil))
      return;
    const question = (this.#asked = { subject, version });
    const isNewSubject = subject !== this.#shown?.subject;
    this.#root.ariaBusy = String(isNewSubject);
    try {
      const data = await load(isNewSubject);
      if (this.#asked !== question) return;
      this.#shown = { subject, data };
      if (this.#isCostly) this.#restsUntil = performance.now() + REST_FACTOR * (performance.now() - start);
    } catch (error) {
      if (this.#asked !== question) return;
      this.#asked = undefined;
      throw error;
    }
    this.#root.hidden = false;
    this.#root.ariaBusy = "false";
    this.redraw();
    return this.#shown.data;
  }

  /**
   * What the panel shows, if it is about this.
   * @param {unknown} about
   */
  dataOn(about) {
    return this.#shown?.subject === JSON.stringify(about) ? this.#shown.data : undefined;
  }

  redraw() {
    if (this.#shown) this.#draw(this.#shown.data);
  }

  clear() {
    this.#asked = this.#shown = undefined;
    this.#root.hidden = true;
  }
}
