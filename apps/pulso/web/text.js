import { PHRASES } from "./phrases.js";

/** @typedef {keyof typeof PHRASES} Phrase */

export let language = localStorage.getItem("language") ?? (navigator.language.startsWith("es") ? "es" : "en");

/**
 * @param {Phrase} phrase
 * @param {string[]} values
 */
export function say(phrase, ...values) {
  return PHRASES[phrase][language === "es" ? 0 : 1].replace(/\{(\d)\}/g, (_, index) => values[index]);
}

export function translatePage() {
  document.documentElement.lang = language;
  for (const element of document.querySelectorAll("[data-text]")) {
    element.textContent = say(/** @type {Phrase} */ (element.getAttribute("data-text")));
  }
  for (const element of document.querySelectorAll("[data-label]")) {
    element.ariaLabel = say(/** @type {Phrase} */ (element.getAttribute("data-label")));
    if (element instanceof HTMLInputElement) element.placeholder = element.ariaLabel;
  }
}

export function switchLanguage() {
  language = language === "es" ? "en" : "es";
  localStorage.setItem("language", language);
  translatePage();
}

/** The viewer's own variety of the language, if they have one. */
function locale() {
  const own = navigator.languages.find((tag) => /^[a-z]{2}-[A-Z]{2}$/.test(tag) && tag.startsWith(language));
  return own ?? (language === "es" ? "es-PE" : "en");
}

/** @param {number | null | undefined} value */
export function formatNumber(value, decimals = 0, unit = "") {
  if (value === null || value === undefined) return "–";
  return (
    value.toLocaleString(locale(), { minimumFractionDigits: decimals, maximumFractionDigits: decimals }) +
    unit
  );
}

/** @param {Intl.DateTimeFormatOptions} options */
export function timeFormat(options) {
  return new Intl.DateTimeFormat(locale(), { hourCycle: "h23", ...options });
}

/** @param {number} milliseconds */
export function formatAge(milliseconds) {
  const format = new Intl.RelativeTimeFormat(locale(), { numeric: "auto", style: "short" });
  const minutes = Math.floor(milliseconds / 60_000);
  if (minutes < 1) return format.format(0, "second");
  if (minutes < 90) return format.format(-minutes, "minute");
  return minutes < 48 * 60
    ? format.format(-Math.round(minutes / 60), "hour")
    : format.format(-Math.round(minutes / 1440), "day");
}
