/** The stretch of time that the charts, the tables and the CSV cover. */
import { now } from "./clock.js";
import { addDays, countDays, DAY, isDay, localDay, startOfMonth } from "./days.js";

/**
 * @typedef {{from: string, to: string}} Days Whole days at the station, both ends included
 * @typedef {keyof typeof DAYS_BACK | "all" | Days} Period A named one ends now, and moves with the clock.
 * @typedef {{zone: string, first?: number, last?: number}} Archive
 *   A station's zone, and the times of its first and last readings
 */

const DAYS_BACK = { "24h": 1, "7d": 7, "30d": 30 };

/**
 * Whatever is not a period is the last 24 hours.
 * @param {{period?: string, from?: string, to?: string}} fields
 * @returns {Period}
 */
export function periodFrom({ period = "", from = "", to = "" }) {
  if (isDay(from) && isDay(to)) return from <= to ? { from, to } : { from: to, to: from };
  return period === "7d" || period === "30d" || period === "all" ? period : "24h";
}

/**
 * The inverse of `periodFrom`.
 * @param {Period} period
 */
export function fieldsOf(period) {
  if (typeof period === "object") return { period: "", from: period.from, to: period.to };
  return { period: period === "24h" ? "" : period, from: "", to: "" };
}

/**
 * Every day that the period touches.
 * @param {Period} period
 * @param {Archive} archive
 * @returns {Days}
 */
export function daysOf(period, { zone, first, last }) {
  if (typeof period === "object") return period;
  const [from, to] = period === "all" ? [first, last] : [now() - DAYS_BACK[period] * DAY, now()];
  return { from: localDay(from ?? now(), zone), to: localDay(to ?? now(), zone) };
}

/**
 * The period as the API takes it.
 * @param {Period} period
 * @returns {Record<string, string | number>}
 */
export function queryOf(period) {
  if (typeof period === "object") return period;
  return period === "all" ? { todo: 1 } : { horas: 24 * DAYS_BACK[period] };
}

/**
 * The period of the same length just before or after. Whole months and years stay whole.
 * @param {Period} period
 * @param {Archive} archive
 * @param {-1 | 1} direction
 * @returns {Days}
 */
export function step(period, archive, direction) {
  const { from, to } = daysOf(period, archive);
  const after = addDays(to, 1);
  if (typeof period === "object" && from === startOfMonth(from) && after === startOfMonth(after)) {
    const months = direction * Math.round(countDays(from, to) / (365.25 / 12));
    return { from: startOfMonth(from, months), to: addDays(startOfMonth(after, months), -1) };
  }
  const length = typeof period === "object" || period === "all" ? countDays(from, to) : DAYS_BACK[period];
  const end = addDays(to, direction * length);
  return { from: addDays(end, 1 - length), to: end };
}
