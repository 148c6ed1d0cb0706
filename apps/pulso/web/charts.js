/** A station's charts for the period, and its CSV. Every figure stated is the server's, from all the readings. */
import { address, hrefOf } from "./address.js";
import { call, pathOf, urlOf } from "./api.js";
import { addDays, localDay } from "./days.js";
import { byId, fill, link, make } from "./dom.js";
import { guarded } from "./feedback.js";
import { Figure } from "./figure.js";
import { barsOf, curveOf } from "./lines.js";
import { Panel } from "./panel.js";
import { setArchive } from "./period-bar.js";
import { queryOf } from "./period.js";
import { roseOf } from "./rose.js";
import { archiveOf, frameOf, loadHistory } from "./series.js";
import { formatDay, say, sayCount, timeFormat } from "./text.js";
import { formatBare, formatValue } from "./units.js";

/**
 * @import { Measure, Series, Station } from "./replies.js"
 * @import { History } from "./series.js"
 * @import { Line } from "./plot.js"
 */

const figures = {
  temperatura: new Figure("temperatura"),
  humedad: new Figure("humedad"),
  presion: new Figure("presion"),
  lluvia: new Figure("lluvia"),
  viento: new Figure("viento"),
};
const rose = Object.assign(make("figure"), { id: "figure-rose" });

/**
 * @param {History} history
 * @param {Measure} measure
 * @param {Line["look"]} look
 * @returns {Line[]}
 */
function linesOf({ station, series }, measure, look) {
  const points = series[measure]?.puntos;
  if (!points) return [];
  const dots = curveOf(measure, points, { stride: series.paso, zone: station.zona });
  return [{ name: say(measure), colour: measure, dots, look }];
}

/**
 * @param {Series} series
 * @param {Measure} measure
 */
function extentOf(series, measure) {
  const spread = series[measure];
  if (!spread) return "";
  const extent = say("extent", formatBare(measure, spread.min), formatValue(measure, spread.max));
  return `${extent} · ${say("meanOf", formatBare(measure, spread.media))}`;
}

/** @param {History} history */
function drawFigures(history) {
  const { station, series } = history;
  const frame = frameOf([history]);
  /** @type {Record<string, Parameters<Figure["show"]>[0]>} */
  const charts = {};
  for (const measure of /** @type {const} */ (["temperatura", "humedad", "presion"])) {
    const lines = linesOf(history, measure, "area");
    charts[measure] = { title: say(measure), figures: extentOf(series, measure), lines };
  }
  const gusts = series.rafaga ? say("gustsTo", formatValue("rafaga", series.rafaga.max)) : "";
  charts.viento = {
    title: say("viento"),
    figures: [extentOf(series, "viento"), gusts].filter(Boolean).join(" · "),
    lines: [...linesOf(history, "viento", "area"), ...linesOf(history, "rafaga", "thin")],
    hasKeys: Boolean(series.rafaga),
    startsAtZero: true,
  };
  const rain = series.lluvia;
  charts.lluvia = {
    title: say("lluvia"),
    figures: rain ? say("inAll", formatValue("lluvia", rain.total)) : "",
    lines: rain
      ? [{ name: say("lluvia"), colour: "lluvia", dots: barsOf(rain, station.zona), look: "bars" }]
      : [],
    startsAtZero: true,
  };
  // The grid is laid out first, so that each chart is drawn once, at its own width.
  const all = Object.entries(figures);
  for (const [name, figure] of all) figure.element.hidden = charts[name].lines.length === 0;
  rose.hidden = !series.rosa?.total;
  if (series.rosa?.total) fill(rose, ...roseOf(series.rosa));
  for (const [name, figure] of all) figure.show(charts[name], frame);
}

/**
 * An empty period leads to the readings that there are.
 * @param {History} history
 */
function drawAbsence({ station, series }) {
  const place = byId("no-history");
  place.hidden = series.lecturas > 0;
  if (!series.ultima) return fill(place, say("neverHeard"));
  const to = localDay(Date.parse(series.ultima), station.zona);
  const lastWeek = hrefOf({ period: { from: addDays(to, -6), to } });
  fill(place, `${say("noHistory")} `, link(lastWeek, say("seeLast", formatDay(to))));
}

/** @param {History} history */
function draw(history) {
  const { series } = history;
  setArchive(archiveOf([history]));
  drawAbsence(history);
  drawFigures(history);
  const days = timeFormat({ timeZone: history.station.zona, dateStyle: "long" });
  byId("history-days").textContent = days.formatRange(new Date(series.from), new Date(series.to));
  const notes = [
    sayCount("readingCount", series.lecturas),
    ...(series.fuente === "resumenes" ? [say("byDays")] : []),
    ...(series.caducadas ? [say("someExpired")] : []),
  ];
  byId("history-note").textContent = series.lecturas > 0 ? notes.join(" · ") : "";
}

export const charts = new Panel(byId("history-body"), draw, { isCostly: true });

/**
 * @param {Station} station
 * @param {unknown} news
 */
export function updateCharts(station, news) {
  const { period } = address();
  const query = { ...queryOf(period), format: "csv" };
  byId("csv").setAttribute("href", urlOf(`${pathOf(station.estacionId)}/lecturas`, query));
  byId("daily-csv").setAttribute("href", urlOf(`${pathOf(station.estacionId)}/resumenes`, query));
  if (byId("history-body").hidden) setArchive({ zone: station.zona });
  return charts.update([station.estacionId, period], news, (isNew) => loadHistory(station, period, isNew));
}

export function startCharts() {
  byId("charts").append(...Object.values(figures).map(({ element }) => element), rose);
  for (const source of [byId("csv"), byId("daily-csv")]) {
    // A browser does not tell the page when a download fails, so the page first asks whether it would.
    const download = async () => {
      const target = Object.assign(link(source.getAttribute("href") ?? ""), { download: "" });
      await call("health");
      target.click();
    };
    source.addEventListener("click", guarded(download));
  }
}
