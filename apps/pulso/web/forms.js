/** The page checks its forms itself, since a browser would do it in its own language and number format. */
import { byId } from "./dom.js";
import { guarded } from "./feedback.js";
import { formatNumber, say } from "./text.js";
import { toMetric, toShown } from "./units.js";

/** @import { Quantity } from "./units.js" */

/** Something wrong with one field. */
export class FieldError extends Error {
  /**
   * @param {string} message
   * @param {string} fieldName
   */
  constructor(message, fieldName) {
    super(message);
    this.fieldName = fieldName;
  }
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

/** @param {HTMLInputElement} input */
function labelOf(input) {
  return input.labels?.[0].querySelector("[data-text]")?.textContent ?? input.name;
}

/**
 * The decimal mark is a point or a comma in either language. Only an altitude is large enough to have its
 * thousands marked, and it has no use for three decimals, so there 3,415 and 3.415 are both 3415.
 * @param {HTMLInputElement} input
 * @param {Quantity} quantity
 * @returns {number | null} Metric, or null if the field is blank
 */
export function readValue(input, quantity) {
  let text = input.value.trim().replace("−", "-");
  if (text === "") return null;
  if (quantity === "altitud") text = text.replace(/^([+-]?[1-9]\d?)[.,\s](?=\d{3}(?!\d))/, "$1");
  if (!/^[+-]?(\d+[.,]?\d*|[.,]\d+)$/.test(text))
    throw new FieldError(say("notNumber", labelOf(input)), input.name);
  return toMetric(quantity, Number(text.replace(",", ".")));
}

/**
 * Fills a field with its starting value, against which `isEdited` compares.
 * @param {HTMLInputElement} input
 * @param {string} text
 */
export function preset(input, text) {
  input.value = input.defaultValue = text;
}

/**
 * @param {HTMLInputElement} input
 * @param {Quantity} quantity
 * @param {number | null | undefined} metric
 */
export function presetValue(input, quantity, metric) {
  const style = { minimumFractionDigits: 0, useGrouping: false };
  const decimals = quantity === "altitud" ? 0 : 2;
  preset(input, typeof metric === "number" ? formatNumber(toShown(quantity, metric), decimals, style) : "");
}

/** @param {HTMLInputElement} input */
export function isEdited(input) {
  return input.value !== input.defaultValue;
}

/**
 * Shows an error in the `.problem` line of a form or a screen, and brings it into view.
 * @param {HTMLElement} place
 * @param {Error} [error] Without one, the last is taken away.
 */
export function showProblem(place, error) {
  const line = /** @type {HTMLElement} */ (place.querySelector(".problem"));
  line.textContent = error?.message ?? "";
  for (const input of place.querySelectorAll("input")) {
    const isAtFault = error instanceof FieldError && error.fieldName === input.name;
    input.ariaInvalid = isAtFault ? "true" : null;
    if (isAtFault) input.focus();
  }
  if (error) line.scrollIntoView({ block: "nearest" });
}

/**
 * @param {HTMLFormElement} form
 * @param {() => Promise<unknown>} action Runs once every required field is filled in.
 */
export function onSubmit(form, action) {
  const submit = async () => {
    showProblem(form);
    const blank = [...form.querySelectorAll("input")].find((input) => input.required && !input.value.trim());
    if (blank) throw new FieldError(say("missing", labelOf(blank)), blank.name);
    await action();
  };
  form.noValidate = true;
  form.addEventListener(
    "submit",
    guarded(submit, (error) => showProblem(form, error)),
  );
}
