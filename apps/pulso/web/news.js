import { now } from "./clock.js";
import { localDay } from "./days.js";

/** A chart's right edge moves with the clock, and an import or a deletion elsewhere gives no sign. */
const RECHECK_MS = 60_000;

/**
 * A value that changes whenever what is drawn from these stations' readings may have.
 * @param {import("./replies.js").Overview[]} overviews
 * @param {import("./period.js").Period} [period] New readings are no news to one that has ended.
 */
export function newsOf(overviews, period) {
  const current = overviews.filter(
    ({ estacion }) => typeof period !== "object" || period.to >= localDay(now(), estacion.zona),
  );
  return [
    Math.floor(now() / RECHECK_MS),
    current.map(({ ultimaVez, lecturasHoy }) => `${ultimaVez} ${lecturasHoy}`).sort(),
  ];
}
