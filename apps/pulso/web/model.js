/** The data model: each question, and the table that answers it, as the server has made it. */
import { call } from "./api.js";
import { byId, make } from "./dom.js";
import { Panel } from "./panel.js";
import { say, sayCount } from "./text.js";

/**
 * @import { Table } from "./replies.js"
 * @import { Phrase } from "./text.js"
 */

/** @type {Record<string, Phrase | undefined>} */
const QUESTIONS = {
  estaciones: "askStations",
  lecturas_por_estacion_dia: "askReadings",
  conteo_lecturas_dia: "askCounts",
  resumen_por_estacion: "askSummaries",
  extremos_por_dia: "askExtremes",
  importaciones_por_estacion: "askImports",
  resumen_previo: "askEarlier",
  estacion_por_alias: "askAlias",
  ajustes: "askSettings",
};

/**
 * Each column of the key has a line. The others share one for each type.
 * @param {Table["columnas"]} columns
 */
function linesOf(columns) {
  const keys = columns.flatMap(({ nombre, tipo, papel }) =>
    papel ? [make("li", papel, make("code", "", nombre), make("span", "", `${tipo} · ${say(papel)}`))] : [],
  );
  const others = columns.filter(({ papel }) => !papel);
  const types = [...new Set(others.map(({ tipo }) => tipo))].map((type) => {
    const names = others.filter(({ tipo }) => tipo === type).map(({ nombre }) => nombre);
    return make("li", "", make("code", "", names.join(", ")), make("span", "quiet", type));
  });
  return [...keys, ...types];
}

/** @param {Table} table */
function figureOf({ tabla, ttlDias, columnas }) {
  const question = QUESTIONS[tabla];
  const life = make("p", "quiet", ttlDias ? `TTL: ${sayCount("days", ttlDias)}` : say("noTtl"));
  return make(
    "figure",
    "",
    make("figcaption", "", question ? say(question) : ""),
    make("div", "table", make("h3", "", tabla), make("ul", "", ...linesOf(columnas)), life),
  );
}

const panel = new Panel(byId("model-panel"), (/** @type {Table[]} */ tables) =>
  byId("model").replaceChildren(...tables.map(figureOf)),
);

export function updateModel() {
  return panel.update("model", "", async () => (await call("api/modelo")).data);
}
