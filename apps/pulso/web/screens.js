/** The Manage dialog, which shows one screen at a time. */
import { byId } from "./dom.js";
import { guarded } from "./feedback.js";
import { showProblem } from "./forms.js";

export const dialog = /** @type {HTMLDialogElement} */ (byId("admin"));

/**
 * The focus goes to the element that the screen marks for it, which is never a button.
 * @param {"login" | "roster" | "station-form" | "setup"} id
 */
export function showScreen(id) {
  for (const screen of dialog.querySelectorAll(".screen")) screen.toggleAttribute("hidden", screen.id !== id);
  showProblem(byId(id));
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
  /** @type {HTMLElement} */ (byId(id).querySelector("[data-focus]:not([readonly])")).focus();
}

/** @param {Error} error */
export function showFailure(error) {
  showProblem(/** @type {HTMLElement} */ (dialog.querySelector(".screen:not([hidden])")), error);
}

/**
 * As `guarded`, with a failure shown on the present screen.
 * @param {() => Promise<unknown>} action
 */
export function inDialog(action) {
  return guarded(action, showFailure);
}
