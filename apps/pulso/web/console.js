/** The CQL console: the statements behind each thing that the user asked for. */
import { now } from "./clock.js";
import { byId, make } from "./dom.js";
import { formatNumber, say, sayCount, timeFormat } from "./text.js";

/**
 * @import { Statement } from "./replies.js"
 * @typedef {{action: import("./text.js").Phrase, time: number, ms: number, statements: Statement[]}} Entry
 */

const ENTRIES_KEPT = 30;

/** Newest first. @type {Entry[]} */
const entries = [];

/**
 * The values of the statement's first run stand in for its markers.
 * @param {Statement} statement
 */
function statementLine({ cql, valores, veces, filas }) {
  const values = [...valores];
  const parts = cql.split(/(\?|\b[A-Z]{2,}\b)/).map((part, index) => {
    if (index % 2 === 0) return part;
    return part === "?" ? make("var", "", values.shift() ?? part) : make("b", "", part);
  });
  const counts = [sayCount("runs", veces), ...(cql.startsWith("SELECT") ? [sayCount("rows", filas)] : [])];
  return make("code", "", ...parts, " ", make("span", "counts", `-- ${counts.join(", ")}`));
}

/** @param {Entry} entry */
function itemOf({ action, time, ms, statements }) {
  const heading = make(
    "p",
    "",
    make("strong", "", say(action)),
    make("span", "quiet", timeFormat({ timeStyle: "medium" }).format(time)),
    make("span", "took", `${formatNumber(ms, 1)} ms`),
  );
  return make("li", "", heading, ...statements.map(statementLine));
}

export function redrawConsole() {
  byId("console").replaceChildren(...entries.map(itemOf));
}

/**
 * @param {Entry["action"]} action
 * @param {{sentencias: Statement[], ms: number}} reply
 */
export function logAction(action, { sentencias, ms }) {
  entries.unshift({ action, time: now(), ms, statements: sentencias });
  entries.splice(ENTRIES_KEPT);
  const list = byId("console");
  list.prepend(itemOf(entries[0]));
  list.children[ENTRIES_KEPT]?.remove();
  list.scrollTop = 0;
}
