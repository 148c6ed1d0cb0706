/** The labels of a time axis: round hours, days, months or years on the station's clocks. */
import { DAY, HOUR, instantAt, wallTime } from "./days.js";
import { timeFormat } from "./text.js";

/** @typedef {{from: number, to: number, zone: string}} Frame */

const MONTH = (365.25 / 12) * DAY;
const MONDAY = Date.UTC(2024, 0, 1);
const STEPS = [
  ...[1, 2, 3, 6, 12].map((count) => count * HOUR),
  ...[1, 2, 7, 14].map((count) => count * DAY),
];
const MONTH_STEPS = [1, 2, 3, 4, 6, 12, 24, 60, 120, 240, 600, 1200];

/** @type {Record<string, Intl.DateTimeFormatOptions>} */
const STYLES = {
  hour: { hour: "2-digit", minute: "2-digit" },
  day: { day: "numeric", month: "short" },
  month: { month: "short" },
  year: { year: "numeric" },
};

/**
 * @param {number} first A wall time, as are `last` and the results
 * @param {number} last
 * @param {number} step
 */
function evenTicks(first, last, step) {
  const ticks = [];
  for (let wall = MONDAY + Math.ceil((first - MONDAY) / step) * step; wall <= last; wall += step)
    ticks.push({ wall, style: wall % DAY === 0 ? STYLES.day : STYLES.hour });
  return ticks;
}

/**
 * @param {number} first
 * @param {number} last
 * @param {number} months
 */
function monthTicks(first, last, months) {
  const ticks = [];
  const start = Math.floor((new Date(first).getUTCFullYear() * 12) / months) * months;
  for (let month = start; ; month += months) {
    const wall = Date.UTC(Math.floor(month / 12), month % 12);
    if (wall > last) return ticks;
    if (wall >= first) ticks.push({ wall, style: month % 12 === 0 ? STYLES.year : STYLES.month });
  }
}

/**
 * @param {Frame} frame
 * @param {number} room How many labels fit
 */
export function ticksOf({ from, to, zone }, room) {
  const [first, last] = [wallTime(from, zone), wallTime(to, zone)];
  const least = (to - from) / Math.max(room, 2);
  const step = STEPS.find((length) => length >= least);
  const ticks = step
    ? evenTicks(first, last, step)
    : monthTicks(first, last, MONTH_STEPS.find((months) => months * MONTH >= least) ?? 6000);
  return ticks.map(({ wall, style }) => ({
    value: instantAt(wall, zone),
    label: timeFormat({ ...style, timeZone: "UTC" }).format(wall),
  }));
}
