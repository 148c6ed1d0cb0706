/** How the page answers an action: a passing notice, an error, or a question first. */
import { byId } from "./dom.js";
import { say } from "./text.js";

let noticeTimer = 0;

/** @param {string} message */
export function notify(message, isError = false) {
  const notice = byId("notice");
  notice.textContent = message;
  notice.classList.toggle("error", isError);
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => notice.replaceChildren(), isError ? 12_000 : 6000);
}

/**
 * An event handler that runs one `action` at a time, and reports its failure.
 * @param {() => Promise<unknown>} action
 * @param {(error: Error) => void} report
 */
export function guarded(action, report = (error) => notify(error.message, true)) {
  /** @param {Event} event */
  return async (event) => {
    event.preventDefault();
    const control = /** @type {HTMLElement} */ (event.currentTarget);
    if (control.ariaBusy === "true") return;
    control.ariaBusy = "true";
    try {
      await action();
    } catch (error) {
      report(/** @type {Error} */ (error));
    } finally {
      control.ariaBusy = null;
    }
  };
}

/**
 * Asks before something that cannot be taken back. Cancel has the focus, so a second Enter does no harm.
 * @param {string} question
 * @param {string} consequence
 * @param {import("./text.js").Phrase} verb
 * @returns {Promise<boolean>}
 */
export function confirmed(question, consequence, verb) {
  const dialog = /** @type {HTMLDialogElement} */ (byId("confirm"));
  byId("confirm-title").textContent = question;
  byId("confirm-text").textContent = consequence;
  byId("confirm-yes").textContent = say(verb);
  // Nor does the second half of a double click, should the button open under the pointer.
  byId("confirm-yes").onclick = (event) => event.detail < 2;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true }),
  );
}
