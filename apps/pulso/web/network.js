/** The network's page: the stations' cards, with their counts, search, order and pages. */
import { address, amend, go } from "./address.js";
import { call } from "./api.js";
import { cardOf } from "./cards.js";
import { startComparison, updateComparison } from "./comparison.js";
import { byId, fill, inputById, make } from "./dom.js";
import { offerStations } from "./entry.js";
import { startExtremes, updateExtremes } from "./extremes.js";
import { updateModel } from "./model.js";
import { showPager } from "./pager.js";
import { Panel } from "./panel.js";
import { formatNumber, say } from "./text.js";

/** @import { Census, Overview } from "./replies.js" */

const PAGE_SIZE = 20;

const search = inputById("search");
const sort = /** @type {HTMLSelectElement} */ (byId("sort"));
const filters = [...byId("states").querySelectorAll("button")];

/** @param {{overviews: Overview[], total: number, page: number, census: Census}} list */
function draw({ overviews, total, page, census }) {
  for (const filter of filters) {
    const count = census[/** @type {keyof Census} */ (filter.dataset.count)];
    fill(/** @type {Element} */ (filter.querySelector("b")), formatNumber(count));
  }
  fill(byId("cards"), ...(total > 0 ? overviews.map(cardOf) : [make("p", "empty", say("noStations"))]));
  showPager(byId("pager"), { page, size: PAGE_SIZE, total }, (target) => {
    go({ page: target });
    byId("stations-title").scrollIntoView({ block: "nearest" });
  });
}

export const cards = new Panel(byId("list"), draw);

/** Sets the controls from the address. A choice that they do not offer is ignored. */
function applyAddress() {
  const wanted = address();
  const estado = filters.some(({ value }) => value === wanted.state) ? wanted.state : "";
  for (const filter of filters) filter.ariaPressed = String(filter.value === estado);
  sort.value = [...sort.options].some(({ value }) => value === wanted.sort) ? wanted.sort : "";
  if (search.value !== wanted.search) search.value = wanted.search;
  return { estado, orden: sort.value || "nombre", buscar: wanted.search, page: wanted.page };
}

/**
 * @param {ReturnType<typeof applyAddress>} wanted
 * @param {boolean} isLogged
 */
async function load({ page, ...choice }, isLogged) {
  const query = { ...choice, limite: PAGE_SIZE, desde: (page - 1) * PAGE_SIZE };
  const [list, census] = await Promise.all([
    call("api/estaciones", { query, action: isLogged && "listAction" }),
    call("api/red", { query: { buscar: choice.buscar } }),
  ]);
  const lastPage = Math.max(1, Math.ceil(list.total / PAGE_SIZE));
  if (page > lastPage) return load({ ...choice, page: lastPage }, isLogged);
  return { overviews: /** @type {Overview[]} */ (list.data), total: list.total, page, census: census.data };
}

export async function updateNetwork() {
  const wanted = applyAddress();
  const list = await cards.update(wanted, performance.now(), (isNew) => load(wanted, isNew));
  if (!list || address().station) return;
  const stations = list.overviews.map(({ estacion }) => estacion);
  offerStations(stations);
  byId("simulator").hidden = !stations.some(({ demo }) => demo);
  await Promise.all([updateExtremes(list.overviews), updateComparison(list.overviews), updateModel()]);
}

export function startNetwork() {
  for (const filter of filters) filter.addEventListener("click", () => go({ state: filter.value, page: 1 }));
  sort.addEventListener("change", () => amend({ sort: sort.value, page: 1 }));
  search.addEventListener("input", () => amend({ search: search.value, page: 1 }));
  startExtremes();
  startComparison();
}
