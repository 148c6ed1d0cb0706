/** Shows the page that the address names, and keeps it current. */
import { address } from "./address.js";
import { startAdmin } from "./admin.js";
import { onChange } from "./changes.js";
import { redrawConsole } from "./console.js";
import { byId } from "./dom.js";
import { leaveStation, startEntry } from "./entry.js";
import { cards, startNetwork, updateNetwork } from "./network.js";
import { Panel } from "./panel.js";
import { movePeriodBar, startPeriodBar, updatePeriodBar } from "./period-bar.js";
import { startPreferences } from "./preferences.js";
import { ApiError } from "./refusals.js";
import { clearStation, present, startStation, updateStation } from "./station.js";
import { reportRefresh, showStatus, updateInfo } from "./status.js";

const REFRESH_MS = 3000;

/** The station whose page is open, or "" for the network's. @type {string | undefined} */
let openId;
/** How far down the network's page the user was. */
let networkScroll = 0;
let refreshesUnderWay = 0;
let latestRefresh = 0;

/** @param {string} id */
function turnPage(id) {
  const previousId = openId;
  if (previousId === "") networkScroll = scrollY;
  openId = id;
  document.title = "Pulso";
  leaveStation();
  clearStation();
  byId("station").hidden = id === "";
  for (const part of document.querySelectorAll(".network")) part.toggleAttribute("hidden", id !== "");
  movePeriodBar(byId(id ? "station-period" : "compare-period"));
  if (!id) Panel.redrawAll();
  if (previousId === undefined) return;
  const card = [...byId("cards").querySelectorAll("a")].find(
    ({ hash }) => hash.split("?")[0] === `#${previousId}`,
  );
  (id ? byId("back") : card)?.focus({ preventScroll: true });
  scrollTo(0, id ? 0 : networkScroll);
}

async function refresh() {
  const { station } = address();
  if (station !== openId) turnPage(station);
  if (!station) byId("back").setAttribute("href", location.hash || "#");
  updatePeriodBar();
  const request = ++latestRefresh;
  ++refreshesUnderWay;
  try {
    await Promise.all([updateInfo(), station ? updateStation() : updateNetwork()]);
    if (request === latestRefresh) reportRefresh();
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    if (request === latestRefresh) reportRefresh(error);
  } finally {
    --refreshesUnderWay;
  }
}

/** Ages advance by the clock, whether or not the server answers. */
function tick() {
  if (document.hidden) return;
  (openId ? present : cards).redraw();
  showStatus();
  if (refreshesUnderWay === 0) refresh();
}

history.scrollRestoration = "manual";
startPreferences(() => {
  Panel.redrawAll();
  redrawConsole();
  refresh();
});
startPeriodBar();
startNetwork();
startStation();
startEntry();
startAdmin();
onChange("view", refresh);
onChange("data", () => {
  Panel.expireAll();
  refresh();
});
addEventListener("hashchange", refresh);
document.addEventListener("visibilitychange", tick);
setInterval(tick, REFRESH_MS);
refresh();
