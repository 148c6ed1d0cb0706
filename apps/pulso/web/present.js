/** The top of a station's page: who it is, and its weather now. */
import { ageOf, placeOf, rangeOf, stateOf, trendOf, vaneOf } from "./conditions.js";
import { byId, fill, make } from "./dom.js";
import { formatNumber, say } from "./text.js";
import { formatBare, formatDifference, formatDirection, formatValue, unitOf } from "./units.js";

/**
 * @import { Content } from "./dom.js"
 * @import { Overview } from "./replies.js"
 * @import { Quantity } from "./units.js"
 */

/**
 * Magnus's formula, with Sonntag's constants.
 * @param {number} celsius
 * @param {number} humidity Above 0
 */
function dewPoint(celsius, humidity) {
  const gamma = Math.log(humidity / 100) + (17.62 * celsius) / (243.12 + celsius);
  return (243.12 * gamma) / (17.62 - gamma);
}

/**
 * None, if the station does not measure it.
 * @param {Quantity} quantity
 * @param {number | null | undefined} value
 * @param {Content[]} note
 */
function tileOf(quantity, value, ...note) {
  if (typeof value !== "number") return [];
  const figure = make(
    "p",
    "figure",
    formatBare(quantity, value),
    make("small", "", ` ${unitOf(quantity).symbol}`),
  );
  const title = make("h3", "", say(quantity === "lluvia" ? "rainToday" : quantity));
  return [make("div", `tile ${quantity}`, title, figure, make("p", "quiet", ...note))];
}

/** @param {number | null} change */
function trendNote(change) {
  if (change === null) return "";
  const { arrow, words } = trendOf(change);
  const amount = formatDifference("presion", change, { signDisplay: "exceptZero" });
  return `${arrow} ${words}, ${say("inThreeHours", amount).replaceAll(" ", "\u00a0")}`;
}

/** @param {Overview} overview */
function tilesOf(overview) {
  const { actual, hoy, tendenciaPresion } = overview;
  const { temperatura, humedad, presion, viento, rafaga, direccionViento: direction } = actual ?? {};
  const dew = typeof temperatura === "number" && humedad ? dewPoint(temperatura, humedad) : undefined;
  const source =
    typeof direction === "number"
      ? [vaneOf(direction), `${say("windFrom", formatDirection(direction))} (${formatNumber(direction)}°)`]
      : [];
  return [
    ...tileOf("temperatura", temperatura, rangeOf(overview)),
    ...tileOf("humedad", humedad, dew === undefined ? "" : say("dewPoint", formatValue("temperatura", dew))),
    ...tileOf("presion", presion, trendNote(tendenciaPresion)),
    ...tileOf("viento", viento, ...source),
    ...tileOf("rafaga", rafaga, hoy?.rafaga ? say("todaysMost", formatValue("rafaga", hoy.rafaga.max)) : ""),
    ...tileOf("lluvia", hoy?.lluvia),
  ];
}

/** @param {Overview} overview */
export function drawPresent(overview) {
  const { estacion } = overview;
  const name = estacion.nombre || estacion.estacionId;
  const about = [
    estacion.estacionId,
    placeOf(estacion),
    say("zoneTime", estacion.zona),
    estacion.retirada && say("retired"),
  ];
  document.title = `${name} · Pulso`;
  byId("present").className = stateOf(overview);
  fill(byId("station-title"), name);
  fill(byId("station-about"), about.filter(Boolean).join(" · "));
  fill(byId("station-age"), ageOf(overview), ` · ${say("today", formatNumber(overview.lecturasHoy))}`);
  fill(byId("tiles"), ...tilesOf(overview));
}
