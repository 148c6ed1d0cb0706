/** Manage's list of all the stations, the retired too. */
import { admin, call, pathOf } from "./api.js";
import { announce } from "./changes.js";
import { button, byId, inputById, link, make } from "./dom.js";
import { confirmed } from "./feedback.js";
import { showProblem } from "./forms.js";
import { showPager } from "./pager.js";
import { dialog, inDialog, showFailure, showScreen } from "./screens.js";
import { showSetup } from "./setup.js";
import { showStationForm } from "./station-form.js";
import { say } from "./text.js";

/** @import { Overview, Station } from "./replies.js" */

const PAGE_SIZE = 25;

const search = inputById("roster-search");
let page = 1;
let latestRequest = 0;

/** @param {Station} station */
async function toggleRetired({ estacionId, nombre, retirada }) {
  if (!retirada && !(await confirmed(say("retireAsk", nombre), say("retireNote"), "retire"))) return;
  const action = retirada ? "restore" : "retire";
  await call(pathOf(estacionId), { method: "PATCH", body: { retirada: !retirada }, key: admin.key, action });
  announce("data");
  await loadRoster();
  /** @type {HTMLElement | null} */ (
    byId("roster-list").querySelector(`[data-id="${estacionId}"] > :last-child`)
  )?.focus();
}

/** @param {Overview} overview */
function lineOf({ estacion }) {
  /**
   * @param {import("./text.js").Phrase} phrase
   * @param {() => Promise<unknown>} action
   */
  const control = (phrase, action) =>
    button(say(phrase), `${say(phrase)} ${estacion.estacionId}`, inDialog(action));
  const about = [estacion.estacionId, estacion.zona, ...(estacion.retirada ? [say("retired")] : [])].join(
    " · ",
  );
  const name = link(`#${estacion.estacionId}`, estacion.nombre);
  name.addEventListener("click", () => dialog.close());
  const line = make(
    "li",
    "bar",
    make("div", "", make("strong", "", name), make("p", "quiet", about)),
    control("edit", async () => showStationForm(estacion)),
    control("connect", async () => showSetup(estacion)),
    control(estacion.retirada ? "restore" : "retire", () => toggleRetired(estacion)),
  );
  line.dataset.id = estacion.estacionId;
  return line;
}

async function loadRoster() {
  const request = ++latestRequest;
  const query = { retiradas: 1, limite: PAGE_SIZE, desde: (page - 1) * PAGE_SIZE, buscar: search.value };
  const { data, total } = await call("api/estaciones", { query });
  if (request !== latestRequest) return;
  showProblem(byId("roster"));
  byId("roster-list").replaceChildren(
    ...(total > 0 ? data.map(lineOf) : [make("li", "empty", say("noStations"))]),
  );
  showPager(byId("roster-pager"), { page, size: PAGE_SIZE, total }, turnTo);
}

/** @param {number} target */
function turnTo(target) {
  page = target;
  return loadRoster().then(() => search.scrollIntoView({ block: "center" }), showFailure);
}

export async function showRoster() {
  await loadRoster();
  showScreen("roster");
}

export function startRoster() {
  search.addEventListener("input", () => turnTo(1));
  byId("add-station").addEventListener("click", () => showStationForm());
}
