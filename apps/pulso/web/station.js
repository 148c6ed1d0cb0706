/** A station's page. */
import { address, hrefOf } from "./address.js";
import { call, pathOf } from "./api.js";
import { announce } from "./changes.js";
import { charts, startCharts, updateCharts } from "./charts.js";
import { climate, startClimate, updateClimate } from "./climate.js";
import { imports, readings, resetCorrections, startCorrections, updateCorrections } from "./corrections.js";
import { byId } from "./dom.js";
import { offerStation } from "./entry.js";
import { newsOf } from "./news.js";
import { Panel } from "./panel.js";
import { drawPresent } from "./present.js";
import { ApiError } from "./refusals.js";
import { daily, updateDaily } from "./summaries.js";

/** @import { Overview } from "./replies.js" */

export const present = new Panel(byId("present"), drawPresent);

let lastAddress = "";

/** So that nothing of one station is ever shown under the name of another. */
export function clearStation() {
  for (const panel of [present, charts, climate, daily, readings, imports]) panel.clear();
  byId("history").hidden = byId("station-missing").hidden = true;
}

/**
 * @param {string} id
 * @returns {Promise<Overview | undefined>}
 */
async function updatePresent(id) {
  try {
    const overview = await present.update(id, performance.now(), async () => (await call(pathOf(id))).data);
    byId("station-missing").hidden = true;
    return overview;
  } catch (error) {
    if (!(error instanceof ApiError) || error.code !== "no_station") throw error;
    Object.assign(byId("station-missing"), { textContent: error.message, hidden: false });
  }
}

export async function updateStation() {
  const { station: id, period } = address();
  if (lastAddress !== location.hash) resetCorrections();
  lastAddress = location.hash;
  const overview = await updatePresent(id);
  if (!overview) return;
  const station = overview.estacion;
  const news = newsOf([overview], period);
  byId("history").hidden = false;
  byId("compare-link").setAttribute("href", hrefOf({ station: "", compare: station.estacionId }));
  offerStation(station);
  await Promise.all([
    updateCharts(station, news).then(() =>
      updateCorrections(charts.dataOn([station.estacionId, address().period]), news),
    ),
    updateClimate(station, newsOf([overview])),
    updateDaily(station, news),
  ]);
}

export function startStation() {
  startCharts();
  startClimate();
  startCorrections();
  for (const id of ["daily", "corrections"]) byId(id).addEventListener("toggle", () => announce("view"));
  // A record's day, or a row's, becomes the period of charts that may be out of sight.
  for (const id of ["climate", "daily-table"]) {
    byId(id).addEventListener("click", ({ target }) => {
      if (target instanceof HTMLAnchorElement) byId("history").scrollIntoView();
    });
  }
}
