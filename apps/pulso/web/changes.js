/** Lets any part of the page tell main.js that what is shown is out of date. */

/**
 * @typedef {"data" | "view"} Change The stored data has changed; or only what is wanted of it, or by whom.
 */

const changes = new EventTarget();

/** @param {Change} change */
export function announce(change) {
  changes.dispatchEvent(new Event(change));
}

/**
 * @param {Change} change
 * @param {() => unknown} listener
 */
export function onChange(change, listener) {
  changes.addEventListener(change, listener);
}
