import { startAdmin } from "./admin.js";
import { ApiError, call } from "./api.js";
import { showCards } from "./cards.js";
import { byId } from "./dom.js";
import { offerStations, startEntry } from "./entry.js";
import { showHistory } from "./history.js";
import { showModel } from "./model.js";
import { formatNumber, say, switchLanguage, translatePage } from "./text.js";

const PAGE_SIZE = 20;
const REFRESH_MS = 3000;

const search = /** @type {HTMLInputElement} */ (byId("search"));
const view = { offset: 0, selectedId: location.hash.slice(1), hours: 24 };
/** What the charts were last drawn from; they are drawn again only when it changes. */
let drawn = "";
let latestRefresh = 0;

/**
 * @param {number} shown
 * @param {number} total
 */
function showPager(shown, total) {
  search.hidden = total <= PAGE_SIZE / 2 && !search.value && document.activeElement !== search;
  byId("pager").hidden = total <= PAGE_SIZE && view.offset === 0;
  byId("page-range").textContent = say(
    "pageRange",
    `${formatNumber(view.offset + 1)}–${formatNumber(view.offset + shown)}`,
    formatNumber(total),
  );
  byId("previous").toggleAttribute("disabled", view.offset === 0);
  byId("next").toggleAttribute("disabled", view.offset + PAGE_SIZE >= total);
}

/**
 * @param {string} status
 * @param {boolean} isError
 */
function showStatus(status, isError) {
  const chip = byId("engine");
  if (chip.textContent !== status) chip.textContent = status;
  chip.classList.toggle("error", isError);
}

/** @param {"list" | "history"} [logged] The part that the user asked for, which the console shows. */
async function refresh(logged) {
  const request = ++latestRefresh;
  try {
    const query = `limite=${PAGE_SIZE}&desde=${view.offset}&buscar=${encodeURIComponent(search.value)}`;
    const [info, list] = await Promise.all([
      call("api/info"),
      call(`api/estaciones?${query}`, logged === "list" ? { action: "listAction" } : {}),
    ]);
    if (request !== latestRefresh) return;
    showStatus(`${info.engine} · ${info.datacenter} · ${info.keyspace}`, false);
    byId("version").textContent = `Pulso ${info.version}`;

    /** @type {import("./api.js").Overview[]} */
    const overviews = list.data;
    const selected =
      overviews.find(({ estacion }) => estacion.estacionId === view.selectedId) ?? overviews.at(0);
    const selectedId = selected?.estacion.estacionId ?? "";
    showCards(overviews, selectedId);
    showPager(overviews.length, list.total);
    offerStations(
      overviews.map(({ estacion }) => estacion),
      logged ? selectedId : undefined,
    );

    const wanted = JSON.stringify([selected, view.hours, Math.floor(Date.now() / 60_000)]);
    if (!selected) byId("history").hidden = true;
    if (selected && (wanted !== drawn || logged))
      await showHistory(selected.estacion, view.hours, logged === "history");
    drawn = wanted;
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    showStatus(error.status === 503 ? say("databaseAway") : error.message, true);
  }
}

/** @param {Partial<typeof view>} change */
function go(change) {
  Object.assign(view, change);
  if (change.selectedId) history.replaceState(null, "", `#${change.selectedId}`);
  return refresh("offset" in change ? "list" : "history");
}

function restyle() {
  const isDark =
    (localStorage.getItem("theme") ??
      (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light")) === "dark";
  document.documentElement.dataset.theme = isDark ? "dark" : "light";
  byId("theme").textContent = say(isDark ? "light" : "dark");
  showModel();
  drawn = "";
}

/** @param {Event} event */
function buttonOf(event) {
  return /** @type {HTMLElement} */ (event.target).closest("button");
}

byId("cards").addEventListener(
  "click",
  (event) => buttonOf(event) && go({ selectedId: buttonOf(event)?.value }),
);
byId("spans").addEventListener(
  "click",
  (event) => buttonOf(event) && go({ hours: Number(buttonOf(event)?.dataset.hours) }),
);
byId("previous").addEventListener("click", () => go({ offset: Math.max(0, view.offset - PAGE_SIZE) }));
byId("next").addEventListener("click", () => go({ offset: view.offset + PAGE_SIZE }));
search.addEventListener("input", () => {
  view.offset = 0;
  refresh();
});
byId("language").addEventListener("click", () => {
  switchLanguage();
  restyle();
  refresh();
});
byId("theme").addEventListener("click", () => {
  localStorage.setItem("theme", document.documentElement.dataset.theme === "dark" ? "light" : "dark");
  restyle();
  refresh();
});

translatePage();
restyle();
startEntry(refresh);
startAdmin(() => refresh());
await refresh("list");
for (;;) {
  await new Promise((resume) => setTimeout(resume, REFRESH_MS));
  if (!document.hidden) await refresh();
}
