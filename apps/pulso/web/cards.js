import { hrefOf } from "./address.js";
import { ageOf, degreesOf, placeOf, rangeOf, stateOf, trendOf, vaneOf } from "./conditions.js";
import { link, make } from "./dom.js";
import { formatNumber, say } from "./text.js";
import { formatDirection, formatIfAny } from "./units.js";

/** @import { Overview } from "./replies.js" */

/**
 * Only what the station measures.
 * @param {Overview} overview
 */
function factsOf({ actual, tendenciaPresion, hoy }) {
  const direction = actual?.direccionViento;
  const vane = typeof direction === "number" ? [vaneOf(direction), `${formatDirection(direction)} `] : [];
  const trend = tendenciaPresion === null ? undefined : trendOf(tendenciaPresion);
  const arrow = trend ? [Object.assign(make("abbr", "", `${trend.arrow} `), { title: trend.words })] : [];
  const facts = /** @type {const} */ ([
    ["presion", actual?.presion, arrow],
    ["viento", actual?.viento, vane],
    ["rafaga", actual?.rafaga, []],
    ["lluvia", hoy?.lluvia, []],
  ]);
  return facts.flatMap(([quantity, value, marks]) => {
    const text = formatIfAny(quantity, value);
    return text ? [make("div", "", make("dt", "", say(quantity)), make("dd", "", ...marks, text))] : [];
  });
}

/**
 * A link to the station's page.
 * @param {Overview} overview
 */
export function cardOf(overview) {
  const { estacion, actual, lecturasHoy } = overview;
  const card = link(
    hrefOf({ station: estacion.estacionId }),
    make("span", "name", estacion.nombre || estacion.estacionId),
    make("span", "place quiet", placeOf(estacion) || estacion.estacionId),
    make(
      "span",
      "now",
      make("span", "degrees", degreesOf(actual?.temperatura)),
      make("span", "humidity", formatIfAny("humedad", actual?.humedad) ?? ""),
    ),
    make("span", "quiet", rangeOf(overview)),
    make("dl", "facts", ...factsOf(overview)),
    make(
      "span",
      "foot quiet",
      ageOf(overview),
      make("span", "count", say("today", formatNumber(lecturasHoy))),
    ),
  );
  card.className = `card ${stateOf(overview)}`;
  return card;
}
