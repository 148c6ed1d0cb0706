import { byId, make } from "./dom.js";
import { formatNumber, say, timeFormat } from "./text.js";

const LINES_KEPT = 30;

/** @param {string} cql */
function highlight(cql) {
  return make(
    "code",
    "",
    ...cql.split(/\b([A-Z]{2,})\b/).map((part, index) => (index % 2 ? make("b", "", part) : part)),
  );
}

/**
 * @param {import("./text.js").Phrase} action
 * @param {{cql: string[], ms: number}} reply
 */
export function logAction(action, { cql, ms }) {
  const title = make("strong", "", say(action));
  title.dataset.text = action;
  const time = make("span", "quiet", timeFormat({ timeStyle: "medium" }).format());
  const list = byId("console");
  list.prepend(
    make(
      "li",
      "",
      make("p", "", title, time, make("span", "took", formatNumber(ms, 1, " ms"))),
      ...cql.map(highlight),
    ),
  );
  list.children[LINES_KEPT]?.remove();
  list.scrollTop = 0;
}
