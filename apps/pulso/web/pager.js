import { button, fill, make } from "./dom.js";
import { formatNumber, say } from "./text.js";

/**
 * Previous and Next, where a list has more than one page.
 * @param {HTMLElement} place
 * @param {{page: number, size: number, total: number}} list The first page is 1.
 * @param {(page: number) => unknown} turnTo
 */
export function showPager(place, { page, size, total }, turnTo) {
  const turner = (/** @type {"previous" | "next"} */ phrase, /** @type {number} */ target) => {
    const exists = target >= 1 && (target - 1) * size < total;
    const control = button(say(phrase), say(phrase), () => exists && turnTo(target));
    control.value = String(target);
    control.ariaDisabled = String(!exists);
    return control;
  };
  const range = `${formatNumber((page - 1) * size + 1)}–${formatNumber(Math.min(page * size, total))}`;
  place.hidden = total <= size;
  fill(
    place,
    make("p", "quiet", say("pageRange", range, formatNumber(total))),
    turner("previous", page - 1),
    turner("next", page + 1),
  );
}
