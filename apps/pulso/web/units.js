/** Pulso stores and sends metric values. They are converted here, on their way to the page and from it. */
import { formatNumber, say } from "./text.js";

/**
 * @typedef {keyof typeof UNITS} Quantity
 * @typedef {{symbol: string, decimals: number, scale?: number, zero?: number}} Unit
 *   A metric value is `value * scale + zero` of this unit.
 */

const SPEED = [
  { symbol: "km/h", decimals: 0 },
  { symbol: "mph", decimals: 0, scale: 1 / 1.609344 },
];

/** Each quantity's metric unit, and its imperial one if that differs. */
const UNITS = {
  temperatura: [
    { symbol: "°C", decimals: 1 },
    { symbol: "°F", decimals: 1, scale: 1.8, zero: 32 },
  ],
  humedad: [{ symbol: "%", decimals: 0 }],
  presion: [
    { symbol: "hPa", decimals: 1 },
    { symbol: "inHg", decimals: 2, scale: 1 / 33.8639 },
  ],
  viento: SPEED,
  rafaga: SPEED,
  lluvia: [
    { symbol: "mm", decimals: 1 },
    { symbol: "in", decimals: 2, scale: 1 / 25.4 },
  ],
  altitud: [
    { symbol: "m", decimals: 0 },
    { symbol: "ft", decimals: 0, scale: 1 / 0.3048 },
  ],
};

export let isImperial = localStorage.getItem("units") === "imperial";

export function switchUnits() {
  isImperial = !isImperial;
  localStorage.setItem("units", isImperial ? "imperial" : "metric");
}

/**
 * @param {string} name
 * @returns {name is Quantity}
 */
export function isQuantity(name) {
  return Object.hasOwn(UNITS, name);
}

/**
 * @param {Quantity} quantity
 * @returns {Required<Unit>}
 */
export function unitOf(quantity) {
  const [metric, imperial = metric] = UNITS[quantity];
  return { scale: 1, zero: 0, ...(isImperial ? imperial : metric) };
}

/**
 * @param {Quantity} quantity
 * @param {number} metric
 */
export function toShown(quantity, metric) {
  const { scale, zero } = unitOf(quantity);
  return metric * scale + zero;
}

/**
 * @param {Quantity} quantity
 * @param {number} shown
 */
export function toMetric(quantity, shown) {
  const { scale, zero } = unitOf(quantity);
  return Number(((shown - zero) / scale).toFixed(3));
}

/**
 * Without its unit.
 * @param {Quantity} quantity
 * @param {number} metric
 */
export function formatBare(quantity, metric) {
  return formatNumber(toShown(quantity, metric), unitOf(quantity).decimals);
}

/**
 * @param {Quantity} quantity
 * @param {number} metric
 */
export function formatValue(quantity, metric) {
  return `${formatBare(quantity, metric)}\u00a0${unitOf(quantity).symbol}`;
}

/**
 * @param {Quantity} quantity
 * @param {number | null | undefined} metric
 */
export function formatIfAny(quantity, metric) {
  return typeof metric === "number" ? formatValue(quantity, metric) : undefined;
}

/**
 * A limit or a threshold, with only the decimals that it has.
 * @param {Quantity} quantity
 * @param {number} metric
 */
export function formatSetting(quantity, metric) {
  const number = formatNumber(toShown(quantity, metric), 2, { minimumFractionDigits: 0 });
  return `${number}\u00a0${unitOf(quantity).symbol}`;
}

/**
 * The difference between two values, which a scale's zero does not shift.
 * @param {Quantity} quantity
 * @param {number} metric
 * @param {Intl.NumberFormatOptions} [options]
 */
export function formatDifference(quantity, metric, options) {
  const { scale, decimals, symbol } = unitOf(quantity);
  return `${formatNumber(metric * scale, decimals, options)}\u00a0${symbol}`;
}

/**
 * The nearest of the compass's sixteen points.
 * @param {number} degrees
 */
export function formatDirection(degrees) {
  return say("compass").split(" ")[Math.round(degrees / 22.5) % 16];
}
