/** The CQL console: the statements behind each thing that the user asked for. */
import { now } from "./clock.js";
import { byId, make } from "./dom.js";
import { formatNumber, say, sayCount, timeFormat } from "./text.js";

/**
 * @import { Statement } from "./replies.js"
 * @typedef {{action: import("./text.js").Phrase, time: number, ms: number, statements: Statement[]}} Entry
 */

const ENTRIES_KEPT = 30;
const MOST_COLUMNS = 12;
const COLUMNS_KEPT = 4;

/** Newest first. @type {Entry[]} */
const entries = [];

/**
 * A long list of columns would bury what matters, so all but its start is behind the pointer.
 * @param {string} text
 */
function shortened(text) {
  const names = text.split(", ");
  if (names.length <= MOST_COLUMNS) return [text];
  const rest = make("abbr", "", say("andMore", formatNumber(names.length - COLUMNS_KEPT)));
  rest.title = names.slice(COLUMNS_KEPT).join(", ");
  return [`${names.slice(0, COLUMNS_KEPT).join(", ")}… `, rest, " "];
}

/**
 * The values of the statement's first run stand in for its markers.
 * @param {Statement} statement
 */
function statementLine({ cql, valores, veces, filas }) {
  const values = [...valores];
  const isSelect = cql.startsWith("SELECT");
  const parts = cql.split(/(\?|\b[A-Z]{2,}\b)/).flatMap((part, index) => {
    if (index % 2 === 0) return isSelect ? shortened(part) : [part];
    return [part === "?" ? make("var", "", values.shift() ?? part) : make("b", "", part)];
  });
  const counts = [sayCount("runs", veces), ...(isSelect ? [sayCount("rows", filas)] : [])];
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
