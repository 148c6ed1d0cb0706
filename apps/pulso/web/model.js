import { byId, make } from "./dom.js";
import { say } from "./text.js";

/** @import { Phrase } from "./text.js" */

/** @type {{question: Phrase, table: string, columns: [string, Phrase?][]}[]} */
const TABLES = [
  {
    question: "askStations",
    table: "estaciones",
    columns: [["estacion_id", "partition"], ["nombre"], ["distrito"], ["altitud"], ["zona"]],
  },
  {
    question: "askReadings",
    table: "lecturas_por_estacion_dia",
    columns: [
      ["estacion_id", "partition"],
      ["dia", "partition"],
      ["ts", "descending"],
      ["temperatura, humedad"],
      ["presion, viento, lluvia…"],
    ],
  },
  {
    question: "askCounts",
    table: "conteo_lecturas_dia",
    columns: [
      ["dia", "partition"],
      ["estacion_id", "ascending"],
      ["total", "counter"],
    ],
  },
  {
    question: "askSummaries",
    table: "resumen_por_estacion",
    columns: [
      ["estacion_id", "partition"],
      ["dia", "descending"],
      ["temp_min"],
      ["temp_media"],
      ["temp_max…"],
    ],
  },
];

export function showModel() {
  const figures = TABLES.map(({ question, table, columns }) => {
    const lines = columns.map(([name, role]) =>
      make("li", role, make("code", "", name), make("span", "", role ? say(role) : "")),
    );
    return make(
      "figure",
      "",
      make("figcaption", "", say(question)),
      make("div", "table", make("h3", "", table), make("ul", "", ...lines)),
    );
  });
  byId("model").replaceChildren(...figures);
}
