/**
 * Text is always put in as text, never as markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function make(tag, className = "", ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} id */
export function formById(id) {
  return /** @type {HTMLFormElement} */ (byId(id));
}

/**
 * @param {HTMLFormElement} form
 * @param {string} name
 */
export function field(form, name) {
  return /** @type {HTMLInputElement} */ (form.elements.namedItem(name));
}

let noticeTimer = 0;

/** @param {string} message */
export function notify(message, isError = false) {
  const notice = byId("notice");
  notice.textContent = message;
  notice.classList.toggle("error", isError);
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => notice.replaceChildren(), isError ? 9000 : 3500);
}

/**
 * An event handler that runs one `action` at a time, and reports its failure.
 * @param {() => Promise<unknown>} action
 * @param {(message: string) => void} report
 */
export function guarded(action, report = (message) => notify(message, true)) {
  /** @param {Event} event */
  return async (event) => {
    event.preventDefault();
    const control = /** @type {HTMLElement} */ (event.currentTarget);
    if (control.ariaBusy === "true") return;
    control.ariaBusy = "true";
    try {
      await action();
    } catch (error) {
      report(/** @type {Error} */ (error).message);
    } finally {
      control.ariaBusy = null;
    }
  };
}
