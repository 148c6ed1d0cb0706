import { PHRASES } from "./phrases.js";

/** @typedef {keyof typeof PHRASES} Phrase */

let language = localStorage.getItem("language") ?? (navigator.language.startsWith("es") ? "es" : "en");

/**
 * @param {Phrase} phrase
 * @param {string[]} values
 */
export function say(phrase, ...values) {
  return PHRASES[phrase][language === "es" ? 0 : 1].replace(/\{(\d)\}/g, (_, index) => values[index]);
}

/**
 * A phrase that has a singular and a plural, with a bar between them.
 * @param {Phrase} phrase
 * @param {number} count
 */
export function sayCount(phrase, count) {
  return say(phrase, formatNumber(count)).split("|")[count === 1 ? 0 : 1];
}

export function translatePage() {
  document.documentElement.lang = language;
  for (const element of document.querySelectorAll("[data-text]")) {
    element.textContent = say(/** @type {Phrase} */ (element.getAttribute("data-text")));
  }
  for (const element of document.querySelectorAll("[data-label]")) {
    element.ariaLabel = say(/** @type {Phrase} */ (element.getAttribute("data-label")));
    if (element instanceof HTMLInputElement) element.placeholder = element.ariaLabel;
    if (element instanceof HTMLButtonElement) element.title = element.ariaLabel;
  }
}

export function switchLanguage() {
  language = language === "es" ? "en" : "es";
  localStorage.setItem("language", language);
}

/** The viewer's own variety of the language, if they have one. */
function locale() {
  const own = navigator.languages.find((tag) => /^[a-z]{2}-[A-Z]{2}$/.test(tag) && tag.startsWith(language));
  return own ?? (language === "es" ? "es-PE" : "en");
}

/** Making a format costs far more than using one, and a table uses thousands. @type {Map<string, any>} */
const formats = new Map();

/**
 * @template Options, Format
 * @param {new (locale: string, options: Options) => Format} Kind
 * @param {Options} options
 * @returns {Format}
 */
function formatOf(Kind, options) {
  const key = JSON.stringify([Kind.name, language, options]);
  if (!formats.has(key)) formats.set(key, new Kind(locale(), options));
  return formats.get(key);
}

/**
 * What rounds to zero has no sign.
 * @param {number} value
 * @param {Intl.NumberFormatOptions} [options]
 */
export function formatNumber(value, decimals = 0, options = {}) {
  return formatOf(Intl.NumberFormat, {
    minimumFractionDigits: decimals,
    maximumFractionDigits: decimals,
    signDisplay: "negative",
    ...options,
  }).format(value);
}

/** @param {Intl.DateTimeFormatOptions} options */
export function timeFormat(options) {
  return formatOf(Intl.DateTimeFormat, { hourCycle: "h23", ...options });
}

/**
 * @param {string} day As 2026-11-15
 * @param {Intl.DateTimeFormatOptions} [options]
 */
export function formatDay(day, options = { dateStyle: "medium" }) {
  return timeFormat({ ...options, timeZone: "UTC" }).format(Date.parse(day));
}

/**
 * On the station's clocks. The offset tells apart the two of an hour that a clock change repeats.
 * @param {string | number} instant
 * @param {string} timeZone
 */
export function formatInstant(instant, timeZone) {
  return timeFormat({
    timeZone,
    year: "numeric",
    month: "short",
    day: "numeric",
    hour: "2-digit",
    minute: "2-digit",
    second: "2-digit",
    timeZoneName: "shortOffset",
  }).format(new Date(instant));
}

/** @param {number} milliseconds */
export function formatAge(milliseconds) {
  const minutes = Math.floor(milliseconds / 60_000);
  const days = Math.round(minutes / 1440);
  const style = minutes < 48 * 60 ? "short" : "long";
  const format = formatOf(Intl.RelativeTimeFormat, { numeric: minutes < 1 ? "auto" : "always", style });
  if (minutes < 1) return format.format(0, "second");
  if (minutes < 90) return format.format(-minutes, "minute");
  if (minutes < 48 * 60) return format.format(-Math.round(minutes / 60), "hour");
  return days < 730 ? format.format(-days, "day") : format.format(-Math.round(days / 365.25), "year");
}
