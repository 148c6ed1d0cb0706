import { call, pathOf } from "./api.js";
import { byId, make } from "./dom.js";
import { plot } from "./plot.js";
import { formatNumber, say, timeFormat } from "./text.js";

/** @import { Measure, Reading, Station, Summary } from "./api.js" */

const POINTS = 1500;

/** @type {{measure: Measure, colour: string, unit: string}[]} */
const MEASURES = [
  { measure: "temperatura", colour: "--accent", unit: " °C" },
  { measure: "humedad", colour: "--water", unit: " %" },
  { measure: "presion", colour: "--air", unit: " hPa" },
  { measure: "viento", colour: "--good", unit: " km/h" },
  { measure: "lluviaDia", colour: "--water", unit: " mm" },
  { measure: "lluvia", colour: "--water", unit: " mm" },
];

const FIGURES = MEASURES.map((look) => {
  const canvas = make("canvas");
  canvas.id = `chart-${look.measure}`;
  canvas.role = "img";
  const caption = make("figcaption");
  return { ...look, canvas, caption, figure: make("figure", "", caption, make("div", "plot", canvas)) };
});
byId("charts").append(...FIGURES.map(({ figure }) => figure));

let latestRequest = 0;

/**
 * @param {Reading[]} readings
 * @param {import("./plot.js").Frame} frame
 */
function showCharts(readings, frame) {
  for (const { measure, canvas, caption, figure, colour, unit } of FIGURES) {
    const points = readings.flatMap((reading) => {
      const y = reading[measure];
      return typeof y === "number"
        ? [{ x: Date.parse(reading.ts), y, isSpike: measure === "temperatura" && reading.pico }]
        : [];
    });
    figure.hidden = points.length === 0;
    if (figure.hidden) continue;
    const values = points.map(({ y }) => y);
    const extent = say(
      "extent",
      formatNumber(Math.min(...values), 1),
      formatNumber(Math.max(...values), 1, unit),
    );
    caption.replaceChildren(make("h3", "", say(measure)), make("span", "quiet", extent));
    canvas.ariaLabel = `${say(measure)}: ${extent}`;
    plot(canvas, points, frame, { colour, unit });
  }
  byId("no-history").hidden = readings.length > 0;
}

/** @param {Summary[]} summaries */
function showSummaries(summaries) {
  const dayFormat = timeFormat({ timeZone: "UTC", dateStyle: "medium" });
  /** @type {import("./text.js").Phrase[]} */
  const titles = ["day", "minimum", "mean", "maximum", "humedad", "lluvia", "readings"];
  const rows = summaries
    .reverse()
    .map(({ dia, temperatura, humedad, lluvia, lecturas }) => [
      dayFormat.format(Date.parse(dia)),
      ...[temperatura?.min, temperatura?.media, temperatura?.max].map((degrees) =>
        formatNumber(degrees, 1, " °C"),
      ),
      formatNumber(humedad?.media, 0, " %"),
      formatNumber(lluvia, 1, " mm"),
      formatNumber(lecturas),
    ]);
  byId("daily-table").replaceChildren(
    make("tr", "", ...titles.map((title) => make("th", "", say(title)))),
    ...rows.map((cells) => make("tr", "", ...cells.map((cell) => make("td", "", cell)))),
  );
}

/**
 * The year up to the station's last day, which for an imported one may be long ago.
 * @param {Station} station
 * @returns {Promise<Summary[]>}
 */
async function loadSummaries(station) {
  const { data } = await call(`${pathOf(station)}/resumenes?dias=366`);
  return data.length > 0
    ? data
    : (await call(`${pathOf(station)}/resumenes?from=1700-01-01`)).data.slice(-366);
}

/**
 * @param {Station} station
 * @param {number} hours
 * @param {boolean} isLogged Whether the console shows it.
 */
export async function showHistory(station, hours, isLogged) {
  const request = ++latestRequest;
  const path = `${pathOf(station)}/lecturas?horas=${hours}`;
  const [{ data }, summaries] = await Promise.all([
    call(`${path}&puntos=${POINTS}`, isLogged ? { action: "historyAction" } : {}),
    loadSummaries(station),
  ]);
  if (request !== latestRequest) return;

  byId("history").hidden = false;
  byId("history-title").textContent = station.nombre || station.estacionId;
  byId("history-note").textContent = say("stationTime", station.estacionId, station.zona);
  byId("csv").setAttribute("href", `${path}&format=csv`);
  for (const button of byId("spans").querySelectorAll("button"))
    button.ariaPressed = String(Number(button.dataset.hours) === hours);
  const length = hours * 3_600_000;
  const to = Math.max(Date.now(), data.length > 0 ? Date.parse(data.at(-1).ts) : 0);
  showCharts(data, { from: to - length, to, zone: station.zona, coarseness: (5 * length) / POINTS });
  showSummaries(summaries);
}
