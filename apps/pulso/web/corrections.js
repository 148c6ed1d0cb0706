/** Undoing mistakes: a station's readings and imports, each with a way to delete it. */
import { address } from "./address.js";
import { admin, call, pathOf } from "./api.js";
import { announce } from "./changes.js";
import { instantAt } from "./days.js";
import { button, byId, fill, inputById, make, tableOf } from "./dom.js";
import { confirmed, guarded, notify } from "./feedback.js";
import { Panel } from "./panel.js";
import { queryOf } from "./period.js";
import { formatInstant, say, sayCount, timeFormat } from "./text.js";
import { formatDirection, formatIfAny } from "./units.js";

/**
 * @import { Column } from "./dom.js"
 * @import { Import, Reading, Station } from "./replies.js"
 * @typedef {{station: Station, from: string, to: string}} Span The period, as the server resolved it
 */

const READINGS_ON_PAGE = 15;
const MINUTE = 60_000;

const until = inputById("readings-until");

/** @type {Span | undefined} */
let shown;
/** Where each page of readings ends, from the second to the one that is shown. @type {string[]} */
let pageEnds = [];

/** @param {Station} station */
function mayDelete(station) {
  return Boolean(admin.key) || station.demo;
}

/**
 * @param {string} path
 * @param {import("./api.js").Query} query
 * @param {string} question
 * @param {string} consequence
 */
async function deleteIfSure(path, query, question, consequence) {
  if (!(await confirmed(question, consequence, "delete"))) return;
  const { data } = await call(path, { method: "DELETE", query, key: admin.key, action: "delete" });
  notify(sayCount("deleted", data.borradas));
  announce("data");
}

/** The question names the very period that is then sent, and what a trial run found in it. */
async function deletePeriod() {
  if (!shown) return;
  const { station, from, to } = shown;
  const path = `${pathOf(station.estacionId)}/lecturas`;
  const query = address().period === "all" ? { todo: 1 } : { from, to };
  const { data } = await call(path, { method: "DELETE", query: { ...query, ensayo: 1 }, key: admin.key });
  if (data.borradas === 0) return notify(say("noHistory"));
  const question = say("deletePeriodAsk", sayCount("readingCount", data.borradas), station.nombre);
  const [start, end] = [from, to].map((instant) => formatInstant(instant, station.zona));
  await deleteIfSure(path, query, question, `${say("between", start, end)} ${say("forGood")}`);
}

/**
 * @param {Station} station
 * @returns {Column<Reading>[]}
 */
function readingColumns(station) {
  const timeOf = (/** @type {Reading} */ { ts }) => formatInstant(ts, station.zona);
  /** @param {Reading} reading */
  const deleterOf = (reading) => {
    const path = `${pathOf(station.estacionId)}/lecturas`;
    const question = say("deleteReadingAsk", timeOf(reading));
    const action = () => deleteIfSure(path, { ts: reading.ts }, question, say("forGood"));
    const control = button(say("delete"), `${say("delete")} ${timeOf(reading)}`, guarded(action));
    control.value = `${path} ${reading.ts}`;
    return control;
  };
  const quantities = /** @type {const} */ ([
    "temperatura",
    "humedad",
    "presion",
    "viento",
    "rafaga",
    "lluvia",
  ]);
  return [
    { title: say("time"), cell: timeOf },
    ...quantities.map((quantity) => ({
      title: say(quantity),
      cell: (/** @type {Reading} */ reading) => formatIfAny(quantity, reading[quantity]),
    })),
    { title: say("gauge"), cell: ({ lluviaDia }) => formatIfAny("lluvia", lluviaDia) },
    {
      title: say("direction"),
      cell: ({ direccionViento }) =>
        typeof direccionViento === "number" ? formatDirection(direccionViento) : undefined,
    },
    { title: "", cell: (reading) => (mayDelete(station) ? deleterOf(reading) : undefined) },
  ];
}

/**
 * @param {"newer" | "older"} phrase
 * @param {string[] | undefined} ends Those of the page that it turns to, if there is one
 */
function turner(phrase, ends) {
  const control = button(say(phrase), say(phrase), () => {
    if (!ends) return;
    pageEnds = ends;
    announce("view");
  });
  control.value = String(ends);
  control.ariaDisabled = String(!ends);
  return control;
}

/** @param {{station: Station, newest: Reading[]}} list Newest first, with one more than a page if there is */
function drawReadings({ station, newest }) {
  const table = byId("readings-table");
  fill(table, ...tableOf(readingColumns(station), newest.slice(0, READINGS_ON_PAGE)));
  table.classList.toggle("with-actions", mayDelete(station));
  byId("no-readings").hidden = newest.length > 0;
  byId("delete-period").hidden = !mayDelete(station);
  byId("sign-in-note").hidden = mayDelete(station);
  const next = newest.at(READINGS_ON_PAGE);
  const [newer, older] = [
    pageEnds.length > 0 ? pageEnds.slice(0, -1) : undefined,
    next && [...pageEnds, next.ts],
  ];
  fill(byId("readings-pager"), ...(newer || older ? [turner("newer", newer), turner("older", older)] : []));
}

/** @param {{station: Station, list: Import[]}} imported */
function drawImports({ station, list }) {
  const days = timeFormat({ timeZone: station.zona, dateStyle: "medium" });
  const lines = list.map(({ importacionId, archivo, ts, lecturas, from, to }) => {
    const name = archivo || importacionId;
    const content = `${sayCount("readingCount", lecturas)} · ${days.formatRange(new Date(from), new Date(to))}`;
    const about = `${content} · ${say("importedAt", formatInstant(ts, station.zona))}`;
    const path = `${pathOf(station.estacionId)}/importaciones/${encodeURIComponent(importacionId)}`;
    const action = () =>
      deleteIfSure(path, {}, say("deleteImportAsk", name), `${content}. ${say("importUndone")}`);
    const deleter = button(say("delete"), `${say("delete")} ${name}`, guarded(action));
    deleter.value = path;
    deleter.hidden = !admin.key;
    return make("li", "bar", make("div", "", make("strong", "", name), make("p", "quiet", about)), deleter);
  });
  byId("imports-box").hidden = list.length === 0;
  fill(byId("imports"), ...lines);
}

export const readings = new Panel(byId("readings-body"), drawReadings);
export const imports = new Panel(byId("imports-box"), drawImports);

/**
 * @param {import("./series.js").History | undefined} history What the charts show, if it is this period's
 * @param {unknown} news
 */
export async function updateCorrections(history, news) {
  if (!history) return;
  const { station, series } = history;
  shown = { station, from: series.from, to: series.to };
  if (!byId("corrections").hasAttribute("open")) return;
  const path = pathOf(station.estacionId);
  const version = [news, Boolean(admin.key), station.demo];
  const end = pageEnds.at(-1);
  const span = end ? { from: series.from, to: end } : queryOf(address().period);
  await Promise.all([
    readings.update([path, address().period, end], version, async (isNew) => {
      const query = { ...span, ultimas: READINGS_ON_PAGE + 1 };
      const { data } = await call(`${path}/lecturas`, { query, action: isNew && "readings" });
      return { station, newest: data.reverse() };
    }),
    imports.update(path, version, async () => ({
      station,
      list: (await call(`${path}/importaciones`)).data,
    })),
  ]);
}

/** For another station or period. Until its charts have come, there is no period to delete. */
export function resetCorrections() {
  shown = undefined;
  pageEnds = [];
  until.value = "";
}

/** Turns to the page that starts with the typed minute, or with the period's nearer end. */
function goToTime() {
  if (!shown) return;
  const [from, to] = [Date.parse(shown.from), Date.parse(shown.to)];
  const end = until.value && instantAt(until.valueAsNumber, shown.station.zona) + MINUTE - 1;
  pageEnds = end && end < to ? [new Date(Math.max(end, from)).toISOString()] : [];
  announce("view");
}

export function startCorrections() {
  until.addEventListener("change", goToTime);
  byId("delete-period").addEventListener("click", guarded(deletePeriod));
}
