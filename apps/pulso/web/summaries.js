/** Tables of summaries, and the one that has a row for each day of the period. */
import { address, hrefOf } from "./address.js";
import { call, pathOf } from "./api.js";
import { byId, fill, link, tableOf } from "./dom.js";
import { showPager } from "./pager.js";
import { Panel } from "./panel.js";
import { queryOf } from "./period.js";
import { formatDay, formatNumber, say } from "./text.js";
import { formatIfAny } from "./units.js";

/**
 * @import { Column } from "./dom.js"
 * @import { DaySummary, Figures, Station } from "./replies.js"
 */

const DAYS_ON_PAGE = 31;

/**
 * What a day, a month and a year all have.
 * @returns {Column<Figures>[]}
 */
export function figureColumns() {
  return [
    { title: say("min"), cell: (row) => formatIfAny("temperatura", row.temperatura?.min) },
    { title: say("media"), cell: (row) => formatIfAny("temperatura", row.temperatura?.media) },
    { title: say("max"), cell: (row) => formatIfAny("temperatura", row.temperatura?.max) },
    { title: say("humedad"), cell: (row) => formatIfAny("humedad", row.humedad?.media) },
    { title: say("viento"), cell: (row) => formatIfAny("viento", row.viento?.media) },
    { title: say("rafaga"), cell: (row) => formatIfAny("rafaga", row.rafaga?.max) },
    { title: say("lluvia"), cell: (row) => formatIfAny("lluvia", row.lluvia) },
  ];
}

/** @param {string} day */
export function dayLink(day) {
  return link(hrefOf({ period: { from: day, to: day } }), formatDay(day));
}

let page = 1;

/** @param {DaySummary[]} days Newest first */
function draw(days) {
  page = Math.min(page, Math.max(1, Math.ceil(days.length / DAYS_ON_PAGE)));
  /** @type {Column<DaySummary>[]} */
  const columns = [
    { title: say("day"), cell: ({ dia }) => dayLink(dia) },
    ...figureColumns(),
    { title: say("readings"), cell: ({ lecturas }) => formatNumber(lecturas) },
  ];
  fill(byId("daily-table"), ...tableOf(columns, days.slice((page - 1) * DAYS_ON_PAGE, page * DAYS_ON_PAGE)));
  byId("no-days").hidden = days.length > 0;
  showPager(byId("daily-pager"), { page, size: DAYS_ON_PAGE, total: days.length }, (target) => {
    page = target;
    daily.redraw();
  });
}

export const daily = new Panel(byId("daily-body"), draw, { isCostly: true });

/**
 * @param {Station} station
 * @param {unknown} news
 */
export async function updateDaily({ estacionId }, news) {
  if (!byId("daily").hasAttribute("open")) return daily.clear();
  const query = queryOf(address().period);
  await daily.update([estacionId, query], news, async (isNew) => {
    const { data } = await call(`${pathOf(estacionId)}/resumenes`, { query, action: isNew && "daily" });
    if (isNew) page = 1;
    return data.reverse();
  });
}
