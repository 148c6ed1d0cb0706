/** A station's present weather in words, for its card and for its page. */
import { now } from "./clock.js";
import { make, shape } from "./dom.js";
import { formatAge, say } from "./text.js";
import { formatBare, formatIfAny } from "./units.js";

/** @import { Overview, Station } from "./replies.js" */

/** In hPa over three hours. Less is steady. */
const LEAST_TREND = 1;

/** @param {Station} station */
export function placeOf({ distrito, altitud }) {
  return [distrito, formatIfAny("altitud", altitud)].filter(Boolean).join(" · ");
}

/**
 * A live station turns silent by the clock, even if no reply comes to say so.
 * @param {Overview} overview
 */
export function stateOf({ estado, silenciosaDesde }) {
  if (estado === "nunca") return "never";
  return estado === "activa" && now() < Date.parse(silenciosaDesde ?? "") ? "live" : "silent";
}

/** @param {Overview} overview */
export function ageOf(overview) {
  if (!overview.ultimaVez) return make("span", "age", say("never"));
  const age = formatAge(now() - Date.parse(overview.ultimaVez));
  return make("span", "age", stateOf(overview) === "silent" ? say("silent", age) : age);
}

/** @param {number | null | undefined} celsius */
export function degreesOf(celsius) {
  return typeof celsius === "number" ? `${formatBare("temperatura", celsius)}°` : "–";
}

/** @param {Overview} overview */
export function rangeOf({ hoy }) {
  const range = hoy?.temperatura;
  return range ? `↓ ${degreesOf(range.min)} ↑ ${degreesOf(range.max)}` : say("nothingToday");
}

/**
 * @param {number} change
 * @returns {{arrow: string, words: string}}
 */
export function trendOf(change) {
  if (Math.abs(change) < LEAST_TREND) return { arrow: "→", words: say("steady") };
  return change > 0 ? { arrow: "↗", words: say("rising") } : { arrow: "↘", words: say("falling") };
}

/**
 * It points the way that the wind blows.
 * @param {number} degrees Where the wind comes from
 */
export function vaneOf(degrees) {
  const arrow = shape("path", { d: "M0 9 6-7 0-3.5-6-7z", transform: `rotate(${degrees})` });
  return shape("svg", { class: "vane", viewBox: "-10 -10 20 20", "aria-hidden": "true" }, arrow);
}
