/** Arithmetic on calendar days, which are written as 2026-11-15 and belong to no time zone. */

export const HOUR = 3_600_000;
export const DAY = 24 * HOUR;

/** @param {number} midnight In UTC */
function dayAt(midnight) {
  return new Date(midnight).toISOString().slice(0, 10);
}

/**
 * From 1700 to 2199, which also tells a year that is half typed.
 * @param {string} text
 */
export function isDay(text) {
  const midnight = Date.parse(text);
  return /^(1[7-9]|2[01])\d\d-\d\d-\d\d$/.test(text) && !Number.isNaN(midnight) && dayAt(midnight) === text;
}

/**
 * @param {string} day
 * @param {number} count
 */
export function addDays(day, count) {
  return dayAt(Date.parse(day) + count * DAY);
}

/**
 * Both ends count.
 * @param {string} from
 * @param {string} to
 */
export function countDays(from, to) {
  return (Date.parse(to) - Date.parse(from)) / DAY + 1;
}

/**
 * The first day of the month that is `count` months after the day's own.
 * @param {string} day
 * @param {number} count
 */
export function startOfMonth(day, count = 0) {
  const [year, month] = day.split("-").map(Number);
  return dayAt(Date.UTC(year, month - 1 + count));
}

/** @param {string} day */
export function monthAround(day) {
  return { from: startOfMonth(day), to: addDays(startOfMonth(day, 1), -1) };
}

/** @param {string} day */
export function yearAround(day) {
  return { from: `${day.slice(0, 4)}-01-01`, to: `${day.slice(0, 4)}-12-31` };
}

/** @type {Map<string, Intl.DateTimeFormat>} */
const clocks = new Map();

/**
 * What a zone's clocks show at an instant, as the instant at which UTC's show the same.
 * @param {number} instant
 * @param {string} timeZone
 */
export function wallTime(instant, timeZone) {
  // Swedish writes dates and times as ISO 8601 does.
  const clock =
    clocks.get(timeZone) ??
    new Intl.DateTimeFormat("sv", { timeZone, dateStyle: "short", timeStyle: "medium" });
  clocks.set(timeZone, clock);
  return Date.parse(`${clock.format(instant).replace(" ", "T")}Z`);
}

/**
 * The inverse of `wallTime`. A time that a clock change skips gives an instant beside the change.
 * @param {number} wall
 * @param {string} zone
 */
export function instantAt(wall, zone) {
  const guess = wall - (wallTime(wall, zone) - wall);
  return wall - (wallTime(guess, zone) - guess);
}

/**
 * @param {number} instant
 * @param {string} zone
 */
export function localDay(instant, zone) {
  return dayAt(wallTime(instant, zone));
}
