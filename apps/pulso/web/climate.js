/** A station's records of all time, and its table by month. */
import { address, hrefOf } from "./address.js";
import { call, pathOf } from "./api.js";
import { monthAround, yearAround } from "./days.js";
import { byId, fill, link, make, shape, tableOf } from "./dom.js";
import { Panel } from "./panel.js";
import { dayLink, figureColumns } from "./summaries.js";
import { formatDay, formatNumber, say } from "./text.js";
import { formatValue } from "./units.js";

/**
 * @import { Column } from "./dom.js"
 * @import { Climate, Measure, MonthSummary, Spread, Station } from "./replies.js"
 */

const RECORDS = /** @type {const} */ ([
  ["temperaturaMax", "temperatura"],
  ["temperaturaMin", "temperatura"],
  ["lluviaMax", "lluvia"],
  ["rafagaMax", "rafaga"],
  ["vientoMax", "viento"],
  ["presionMax", "presion"],
  ["presionMin", "presion"],
  ["humedadMax", "humedad"],
  ["humedadMin", "humedad"],
]);

const years = /** @type {HTMLSelectElement} */ (byId("months-year"));

/** The year that the user picked, or in which the period ends. The latest is shown if it has no readings. */
let wantedYear = "";
let periodSeen = "";

/** @param {string} month As 2026-11 */
function monthLink(month) {
  const day = `${month}-01`;
  return link(hrefOf({ period: monthAround(day) }), formatDay(day, { month: "short", year: "numeric" }));
}

/** @param {Climate} climate */
function recordsOf({ records, meses }) {
  /**
   * @param {import("./text.js").Phrase} name
   * @param {string} value
   * @param {Node} when
   */
  const line = (name, value, when) =>
    make("div", "", make("dt", "quiet", say(name)), make("dd", "", make("b", "", value), when));
  const lines = RECORDS.flatMap(([name, quantity]) => {
    const record = records[name];
    const isEmpty = !record || (quantity === "lluvia" && record.valor === 0);
    return isEmpty ? [] : [line(name, formatValue(quantity, record.valor), dayLink(record.dia))];
  });
  const wettest = meses.toSorted((a, b) => (b.lluvia ?? 0) - (a.lluvia ?? 0)).at(0);
  if (wettest?.lluvia)
    lines.push(line("wettestMonth", formatValue("lluvia", wettest.lluvia), monthLink(wettest.mes)));
  return lines;
}

/**
 * The year as one more row. Its means weigh each month by its days with readings.
 * @param {MonthSummary[]} months
 * @returns {MonthSummary}
 */
function wholeYear(months) {
  const sum = (/** @type {number[]} */ values) => values.reduce((total, value) => total + value, 0);
  /** @param {Measure} measure */
  const spreadOf = (measure) => {
    const measured = months.flatMap((month) =>
      month[measure] ? [{ ...month[measure], days: month.dias }] : [],
    );
    if (measured.length === 0) return null;
    return {
      min: Math.min(...measured.map(({ min }) => min)),
      media: sum(measured.map(({ media, days }) => media * days)) / sum(measured.map(({ days }) => days)),
      max: Math.max(...measured.map(({ max }) => max)),
    };
  };
  return {
    mes: months[0].mes.slice(0, 4),
    dias: sum(months.map(({ dias }) => dias)),
    diasDeLluvia: sum(months.map(({ diasDeLluvia }) => diasDeLluvia)),
    lecturas: sum(months.map(({ lecturas }) => lecturas)),
    lluvia: months.some(({ lluvia }) => lluvia !== null)
      ? sum(months.map(({ lluvia }) => lluvia ?? 0))
      : null,
    temperatura: spreadOf("temperatura"),
    humedad: spreadOf("humedad"),
    presion: spreadOf("presion"),
    viento: spreadOf("viento"),
    rafaga: spreadOf("rafaga"),
  };
}

/**
 * A month's temperatures, as a bar within those of the year.
 * @param {Spread} month
 * @param {Spread} year
 */
function rangeBar(month, year) {
  const at = (/** @type {number} */ value) => 4 + (112 * (value - year.min)) / (year.max - year.min || 1);
  return shape(
    "svg",
    { class: "range", viewBox: "0 0 120 10", "aria-hidden": "true" },
    shape("path", { d: `M${at(month.min)} 5H${at(month.max)}` }),
    shape("circle", { cx: at(month.media), cy: 5, r: 3.5 }),
  );
}

/** @param {MonthSummary[]} months Of one year */
function monthsTable(months) {
  const year = wholeYear(months);
  const yearLink = link(hrefOf({ period: yearAround(year.mes) }), year.mes);
  /** @type {Column<MonthSummary>[]} */
  const columns = [
    { title: say("month"), cell: (row) => (row === year ? yearLink : monthLink(row.mes)) },
    {
      title: "",
      cell: (row) =>
        row.temperatura && year.temperatura ? rangeBar(row.temperatura, year.temperatura) : undefined,
    },
    ...figureColumns(),
    {
      title: say("rainyDays"),
      cell: (row) => (row.lluvia === null ? undefined : formatNumber(row.diasDeLluvia)),
    },
    { title: say("daysWithData"), cell: (row) => formatNumber(row.dias) },
  ];
  return tableOf(columns, [...months, year]);
}

/** @param {Climate} data */
function draw(data) {
  const known = [...new Set(data.meses.map(({ mes }) => mes.slice(0, 4)))].reverse();
  byId("climate").hidden = known.length === 0;
  if (known.length === 0) return;
  fill(byId("records"), ...recordsOf(data));
  fill(years, ...known.map((year) => new Option(year)));
  years.value = known.includes(wantedYear) ? wantedYear : known[0];
  fill(byId("months"), ...monthsTable(data.meses.filter(({ mes }) => mes.startsWith(years.value))));
}

export const climate = new Panel(byId("climate"), draw, { isCostly: true });

/**
 * @param {Station} station
 * @param {unknown} news
 */
export function updateClimate({ estacionId }, news) {
  const { period } = address();
  if (periodSeen !== JSON.stringify(period)) {
    periodSeen = JSON.stringify(period);
    wantedYear = typeof period === "object" ? period.to.slice(0, 4) : "";
    climate.redraw();
  }
  return climate.update(estacionId, news, async () => (await call(`${pathOf(estacionId)}/records`)).data);
}

export function startClimate() {
  years.addEventListener("change", () => {
    wantedYear = years.value;
    climate.redraw();
  });
}
