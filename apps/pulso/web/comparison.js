/** Several stations on one chart. Until the user chooses, they are the first of the list that have readings. */
import { address, amend } from "./address.js";
import { call, pathOf } from "./api.js";
import { now } from "./clock.js";
import { localDay } from "./days.js";
import { button, byId, fill, make, tableOf } from "./dom.js";
import { Figure } from "./figure.js";
import { curveOf, runningTotalOf } from "./lines.js";
import { newsOf } from "./news.js";
import { Panel } from "./panel.js";
import { setArchive } from "./period-bar.js";
import { daysOf } from "./period.js";
import { ApiError } from "./refusals.js";
import { archiveOf, frameOf, loadHistory } from "./series.js";
import { say } from "./text.js";
import { formatIfAny, unitOf } from "./units.js";

/**
 * @import { Measure, Overview, Station } from "./replies.js"
 * @import { History } from "./series.js"
 * @typedef {Measure | "lluvia"} Charted
 */

const USUAL_COUNT = 5;
/** There are this many colours that can be told apart. */
const MOST = 8;

const adder = /** @type {HTMLSelectElement} */ (byId("compare-add"));
const quantities = /** @type {HTMLSelectElement} */ (byId("compare-chart"));
const figure = new Figure("comparison");

/** The stations that are compared, or are about to be. @type {string[]} */
let chosen = [];
let drawnChart = "";
/** Whether the user has come from a station's Compare, and the chart is yet to be brought into view. */
let isSought = false;

/** @param {string[]} ids */
function choose(ids) {
  chosen = ids;
  amend({ compare: ids.join(",") });
}

/**
 * @param {History} history
 * @param {Charted} quantity
 * @param {import("./ticks.js").Frame} frame
 */
function dotsOf({ series }, quantity, frame) {
  if (quantity === "lluvia")
    return series.lluvia && runningTotalOf(series.lluvia, { ...frame, to: Math.min(frame.to, now()) });
  const points = series[quantity]?.puntos;
  return points && curveOf(quantity, points, { stride: series.paso, zone: frame.zone });
}

/**
 * The chart's legend, which also gives each station's figures.
 * @param {History[]} histories
 * @param {Charted} quantity
 */
function legendOf(histories, quantity) {
  /** @param {History} history */
  const nameOf = (history) =>
    make("span", `key series-${histories.indexOf(history)}`, history.station.nombre);
  /** @param {History} history */
  const removerOf = ({ station }) =>
    histories.length === 1
      ? undefined
      : button("×", `${say("remove")} ${station.estacionId}`, () =>
          choose(chosen.filter((id) => id !== station.estacionId)),
        );
  /** @param {"min" | "media" | "max"} part */
  const spread = (part) => ({
    title: say(part),
    cell: (/** @type {History} */ { series }) =>
      quantity === "lluvia" ? undefined : formatIfAny(quantity, series[quantity]?.[part]),
  });
  /** @param {History} history */
  const totalOf = ({ series }) =>
    quantity === "lluvia" ? formatIfAny(quantity, series.lluvia?.total) : undefined;
  return tableOf(
    [
      { title: say("station"), cell: nameOf },
      ...[spread("min"), spread("media"), spread("max")],
      { title: say("total"), cell: totalOf },
      { title: "", cell: removerOf },
    ],
    histories,
  );
}

/** @param {History[]} histories */
function draw(histories) {
  const quantity = /** @type {Charted} */ (quantities.value || "temperatura");
  drawnChart = quantities.value;
  const filled = histories.filter(({ series }) => series.lecturas > 0);
  byId("no-comparison").hidden = filled.some(({ series }) => series[quantity]);
  figure.element.hidden = true;
  fill(byId("legend"), ...legendOf(histories, quantity));
  if (histories.length === 0 || address().station) return;
  setArchive(archiveOf(histories));
  if (filled.length === 0) return;

  const frame = frameOf(filled);
  const lines = histories.flatMap((history, index) => {
    const dots = dotsOf(history, quantity, frame);
    return dots ? [{ name: history.station.nombre, colour: `series-${index}`, dots }] : [];
  });
  const title = say(quantity === "lluvia" ? "rainSoFar" : quantity);
  const figures = `${unitOf(quantity).symbol} · ${say("zoneTime", frame.zone)}`;
  figure.show(
    { title, figures, lines, startsAtZero: ["lluvia", "viento", "rafaga"].includes(quantity) },
    frame,
  );
}

const panel = new Panel(byId("compare-body"), draw, { isCostly: true });

/**
 * A station that the address names may be on another page, or no longer exist.
 * @param {string} id
 * @param {Overview[]} overviews
 * @returns {Promise<Station[]>}
 */
async function find(id, overviews) {
  try {
    const listed = overviews.find(({ estacion }) => estacion.estacionId === id);
    return [(listed ?? (await call(pathOf(id))).data).estacion];
  } catch (error) {
    if (error instanceof ApiError && error.code === "no_station") return [];
    throw error;
  }
}

/**
 * Stations that fell silent before the period are left out, unless all did.
 * @param {Overview[]} overviews
 * @param {import("./period.js").Period} period
 */
function usualOf(overviews, period) {
  const heard = overviews.filter(({ ultimaVez }) => ultimaVez);
  const recent = heard.filter(
    ({ estacion: { zona }, ultimaVez }) =>
      period === "all" || localDay(Date.parse(ultimaVez ?? ""), zona) >= daysOf(period, { zone: zona }).from,
  );
  return (recent.length > 0 ? recent : heard).slice(0, USUAL_COUNT);
}

/** @param {Overview[]} overviews Those on the page */
export async function updateComparison(overviews) {
  const { compare, chart, period } = address();
  const usual = usualOf(overviews, period);
  const named = [...new Set(compare.split(",").filter(Boolean))].slice(0, MOST);
  const ids = (chosen = named.length > 0 ? named : usual.map(({ estacion }) => estacion.estacionId));
  const isChosen = (/** @type {Overview} */ { estacion }) => ids.includes(estacion.estacionId);

  const others = overviews.filter((overview) => !isChosen(overview)).map(({ estacion }) => estacion);
  fill(
    adder,
    new Option(say("addToChart"), ""),
    ...others.map((one) => new Option(one.nombre, one.estacionId)),
  );
  adder.hidden = others.length === 0 || ids.length >= MOST;
  quantities.value = [...quantities.options].some(({ value }) => value === chart) ? chart : "";
  if (quantities.value !== drawnChart) panel.redraw();
  byId("compare").hidden = ids.length === 0;
  if (ids.length === 0) return panel.clear();

  if (byId("compare-body").hidden) setArchive({ zone: overviews.find(isChosen)?.estacion.zona ?? "UTC" });
  await panel.update([ids, period], newsOf(overviews.filter(isChosen), period), async (isNew) => {
    const stations = (await Promise.all(ids.map((id) => find(id, overviews)))).flat();
    return Promise.all(stations.map((station, index) => loadHistory(station, period, isNew && index === 0)));
  });
  if (isSought) byId("compare").scrollIntoView({ block: "center" });
  isSought = false;
}

export function startComparison() {
  byId("legend-box").before(figure.element);
  byId("compare-link").addEventListener("click", () => void (isSought = true));
  adder.addEventListener("change", () => adder.value && choose([...chosen, adder.value]));
  quantities.addEventListener("change", () => amend({ chart: quantities.value }));
}
