/** "Which stations passed 30 °C today?", and the same for frost, gusts and rain. */
import { address, amend, hrefOf } from "./address.js";
import { call } from "./api.js";
import { announce } from "./changes.js";
import { isDay } from "./days.js";
import { byId, fill, inputById, link, make } from "./dom.js";
import { field, formById, isEdited, onSubmit, presetValue, readValue } from "./forms.js";
import { newsOf } from "./news.js";
import { Panel } from "./panel.js";
import { formatDay, formatNumber, say } from "./text.js";
import { formatSetting, formatValue } from "./units.js";

/** @import { Extremes, Overview } from "./replies.js" */

const KINDS = /** @type {const} */ ([
  { kind: "calor", quantity: "temperatura", rule: "orMore" },
  { kind: "helada", quantity: "temperatura", rule: "orLess" },
  { kind: "rafaga", quantity: "rafaga", rule: "orMore" },
  { kind: "lluvia", quantity: "lluvia", rule: "orMore" },
]);

const form = formById("thresholds");
const dayField = inputById("extremes-day");

/**
 * Those that this viewer has chosen in place of the server's settings.
 * @returns {Record<string, number | undefined>}
 */
function ownThresholds() {
  return JSON.parse(localStorage.getItem("thresholds") ?? "{}");
}

/** @param {{day: string, extremes: Extremes}} answer */
function draw({ day, extremes }) {
  const tiles = KINDS.map(({ kind, quantity, rule }) => {
    const { umbral, total, estaciones } = extremes[kind];
    const lines = estaciones.map(({ estacionId, nombre, dia, valor }) => {
      const name = link(hrefOf({ station: estacionId, period: { from: dia, to: dia } }), nombre);
      return make("li", "", name, make("b", "", formatValue(quantity, valor)));
    });
    if (total > lines.length)
      lines.push(make("li", "quiet", say("andMore", formatNumber(total - lines.length))));
    return make(
      "div",
      `extreme ${kind} ${total > 0 ? "passed" : ""}`,
      make("h3", "", say(kind), make("span", "tally", formatNumber(total))),
      make("p", "quiet", say(rule, formatSetting(quantity, umbral))),
      total > 0 ? make("ol", "", ...lines) : make("p", "quiet none", say("noneOfThem")),
    );
  });
  byId("extremes-title").textContent = day ? say("extremesOn", formatDay(day)) : say("extremesToday");
  fill(byId("extremes"), ...tiles);
  for (const { kind, quantity } of KINDS) {
    if (!isEdited(field(form, kind))) presetValue(field(form, kind), quantity, extremes[kind].umbral);
  }
}

const panel = new Panel(byId("extremes-panel"), draw);

/** @param {Overview[]} overviews */
export function updateExtremes(overviews) {
  const day = isDay(address().day) ? address().day : "";
  if (dayField !== document.activeElement) dayField.value = day;
  const query = { dia: day, ...ownThresholds() };
  return panel.update(query, newsOf(overviews), async (isNew) => {
    const { data } = await call("api/extremos", { query, action: isNew && "extremesAction" });
    return { day, extremes: data };
  });
}

/** @param {Record<string, number | undefined>} thresholds */
function keep(thresholds) {
  localStorage.setItem("thresholds", JSON.stringify(thresholds));
  form.reset();
  announce("view");
}

export function startExtremes() {
  dayField.addEventListener("change", () => {
    if (dayField.value === "" || isDay(dayField.value)) amend({ day: dayField.value });
  });
  onSubmit(form, async () => {
    const thresholds = ownThresholds();
    for (const { kind, quantity } of KINDS) {
      if (isEdited(field(form, kind))) thresholds[kind] = readValue(field(form, kind), quantity) ?? undefined;
    }
    // Only what the server takes is kept.
    await call("api/extremos", { query: thresholds });
    keep(thresholds);
  });
  byId("usual-thresholds").addEventListener("click", () => keep({}));
}
