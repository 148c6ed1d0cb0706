/** Fetches stations' series, and finds the time that they cover together. */
import { call, pathOf } from "./api.js";
import { queryOf } from "./period.js";

/**
 * @import { Series, Station } from "./replies.js"
 * @typedef {{station: Station, series: Series}} History
 */

/**
 * @param {Station} station
 * @param {import("./period.js").Period} period
 * @param {boolean} isLogged Whether the console shows it
 * @returns {Promise<History>}
 */
export async function loadHistory(station, period, isLogged) {
  const { data } = await call(`${pathOf(station.estacionId)}/serie`, {
    query: queryOf(period),
    action: isLogged && "historyAction",
  });
  return { station, series: data };
}

/**
 * On the first station's clocks.
 * @param {History[]} histories At least one
 * @returns {import("./ticks.js").Frame}
 */
export function frameOf(histories) {
  const from = Math.min(...histories.map(({ series }) => Date.parse(series.from)));
  const to = Math.max(...histories.map(({ series }) => Date.parse(series.to)));
  // All the time of a station with one reading has no length.
  const margin = from === to ? 3_600_000 : 0;
  return { from: from - margin, to: to + margin, zone: histories[0].station.zona };
}

/**
 * @param {History[]} histories At least one
 * @returns {import("./period.js").Archive}
 */
export function archiveOf(histories) {
  const ends = histories.flatMap(({ series }) => [series.primera, series.ultima]);
  const times = ends.flatMap((end) => (end ? [Date.parse(end)] : [])).sort((a, b) => a - b);
  return { zone: histories[0].station.zona, first: times.at(0), last: times.at(-1) };
}
