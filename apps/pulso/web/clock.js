/** The server's time. Ages and the stamps of typed readings must not depend on the viewer's clock. */

let lead = 0;

/** @param {string} serverTime In a reply that has just come */
export function setClock(serverTime) {
  lead = Date.parse(serverTime) - Date.now();
}

export function now() {
  return Date.now() + lead;
}
