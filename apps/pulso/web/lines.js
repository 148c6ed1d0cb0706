/** Turns the API's series into the points that are drawn, in the viewer's units. */
import { DAY } from "./days.js";
import { formatInstant, say, timeFormat } from "./text.js";
import { formatBare, formatValue, toShown } from "./units.js";

/**
 * @import { Measure, Point, Rain } from "./replies.js"
 * @typedef {{x: number, y: number, low?: number, high?: number, isSpike?: boolean,
 *   tip?: () => {when: string, what: string}}} Dot A `y` that is NaN breaks the line.
 */

const GAP_IN_PACES = 2.5;
const NEIGHBOURS = 8;

/**
 * Whether the station missed its own pace after each point, whatever that pace is.
 * @param {Point[]} points
 * @param {number} stride The time that one point may stand for
 */
function gapsAfter(points, stride) {
  const steps = points.slice(1).map((point, index) => point.t - points[index].t);
  return steps.map((step, index) => {
    const near = steps.slice(Math.max(0, index - NEIGHBOURS), index + NEIGHBOURS + 1).sort((a, b) => a - b);
    const pace = near[Math.floor((near.length - 1) * 0.75)];
    const isDaily = points[index].dia || points[index + 1].dia;
    return step > GAP_IN_PACES * Math.max(pace, stride, isDaily ? DAY : 0);
  });
}

/**
 * @param {number} instant
 * @param {string} timeZone
 */
function dayOf(instant, timeZone) {
  return timeFormat({ timeZone, dateStyle: "medium" }).format(instant);
}

/**
 * @param {Measure} measure
 * @param {Point[]} points
 * @param {{stride: number, zone: string}} frame
 * @returns {Dot[]}
 */
export function curveOf(measure, points, { stride, zone }) {
  const gaps = gapsAfter(points, stride);
  return points.flatMap(({ t, v, min = v, max = v, pico, dia }, index) => {
    const tip = () => {
      const range = min < max ? [say("extent", formatBare(measure, min), formatBare(measure, max))] : [];
      const notes = [...range, ...(pico ? [say("spike")] : [])].join("; ");
      const when = dia ? dayOf(t, zone) : formatInstant(t, zone);
      return { when, what: formatValue(measure, v) + (notes && ` (${notes})`) };
    };
    // Gusts are about their peaks, not their mean.
    const drawn = measure === "rafaga" ? [max, max, max] : [v, min, max];
    const [y, low, high] = drawn.map((value) => toShown(measure, value));
    const dot = { x: t, y, low, high, isSpike: pico, tip };
    return gaps[index] ? [dot, { x: t + 1, y: NaN }] : [dot];
  });
}

/**
 * The outline of each bar, as wide as the time in which its rain fell.
 * @param {Rain} rain
 * @param {string} zone
 * @returns {Dot[]}
 */
export function barsOf({ barras }, zone) {
  return barras.flatMap(({ t, fin, v }) => {
    const middle = (t + fin) / 2;
    const when = () => {
      if (Math.round((fin - t) / DAY) === 1 && fin - t > 0.9 * DAY) return dayOf(middle, zone);
      return timeFormat({ timeZone: zone, dateStyle: "medium", timeStyle: "short" }).formatRange(t, fin);
    };
    const tip = () => ({ when: when(), what: formatValue("lluvia", v) });
    const y = toShown("lluvia", v);
    return [
      { x: t, y: 0, tip },
      { x: t, y, tip },
      { x: fin, y, tip },
      { x: fin, y: 0, tip },
    ];
  });
}

/**
 * The rain so far, from the start of the period to its end.
 * @param {Rain} rain
 * @param {import("./ticks.js").Frame} frame
 * @returns {Dot[]}
 */
export function runningTotalOf({ barras }, { from, to, zone }) {
  let total = 0;
  const dotAt = (/** @type {number} */ x, /** @type {number} */ fallen) => ({
    x,
    y: toShown("lluvia", fallen),
    tip: () => ({ when: formatInstant(x, zone), what: formatValue("lluvia", fallen) }),
  });
  const rises = barras.flatMap(({ t, fin, v }) => [dotAt(t, total), dotAt(fin, (total += v))]);
  return [
    dotAt(Math.min(from, rises[0]?.x ?? from), 0),
    ...rises,
    dotAt(Math.max(to, rises.at(-1)?.x ?? to), total),
  ];
}
