import { admin, call, pathOf } from "./api.js";
import { byId, field, formById, guarded, make } from "./dom.js";
import { setupSteps } from "./setup.js";
import { say } from "./text.js";

/** @import { Overview, Station } from "./api.js" */

const ROSTER_LENGTH = 25;

const dialog = /** @type {HTMLDialogElement} */ (byId("admin"));
const stationForm = formById("station-form");
const search = /** @type {HTMLInputElement} */ (byId("roster-search"));

/** The station on the form or the set-up screen; none while a new one is filled in. @type {Station | undefined} */
let current;

/** @param {() => Promise<unknown>} action */
function inDialog(action) {
  return guarded(action, (message) => void (byId("admin-error").textContent = message));
}

/** @param {string} id */
function showScreen(id) {
  const wasHidden = byId(id).hidden;
  byId("admin-error").textContent = "";
  for (const screen of dialog.querySelectorAll(".screen")) screen.toggleAttribute("hidden", screen.id !== id);
  if (!dialog.open) dialog.showModal();
  if (wasHidden || !dialog.contains(document.activeElement) || document.activeElement?.id === "close-admin") {
    /** @type {HTMLElement} */ (byId(id).querySelector("input:not([readonly]), button")).focus({
      preventScroll: true,
    });
  }
}

/** @param {Station} [station] */
function showForm(station) {
  current = station;
  for (const name of /** @type {const} */ (["estacionId", "nombre", "distrito", "altitud"])) {
    field(stationForm, name).value = String(station?.[name] ?? "");
  }
  field(stationForm, "zona").value = station?.zona ?? "America/Lima";
  field(stationForm, "estacionId").readOnly = Boolean(station);
  showScreen("station-form");
}

/**
 * @param {Station} station
 * @param {string} [newKey]
 */
function showSetup(station, newKey) {
  current = station;
  byId("setup-steps").replaceChildren(...setupSteps(station, newKey));
  showScreen("setup");
}

/** @param {Overview} overview */
function rosterLine({ estacion }) {
  const button = (
    /** @type {import("./text.js").Phrase} */ phrase,
    /** @type {() => Promise<unknown>} */ action,
  ) => {
    const control = make("button", "", say(phrase));
    control.ariaLabel = `${say(phrase)} ${estacion.estacionId}`;
    control.addEventListener("click", inDialog(action));
    return control;
  };
  const about = [estacion.estacionId, estacion.zona, ...(estacion.retirada ? [say("retired")] : [])].join(
    " · ",
  );
  return make(
    "li",
    "bar",
    make("div", "", make("strong", "", estacion.nombre), make("p", "quiet", about)),
    button("edit", async () => showForm(estacion)),
    button("connect", async () => showSetup(estacion)),
    button(estacion.retirada ? "restore" : "retire", async () => {
      await call(pathOf(estacion), {
        method: "PATCH",
        body: { retirada: !estacion.retirada },
        key: admin.key,
        action: "edit",
      });
      await showRoster();
    }),
  );
}

async function showRoster() {
  const wanted = search.value;
  const { data, total } = await call(
    `api/estaciones?retiradas=1&limite=${ROSTER_LENGTH}&buscar=${encodeURIComponent(wanted)}`,
  );
  if (wanted !== search.value) return;
  byId("roster-list").replaceChildren(
    ...data.map(rosterLine),
    ...(total > data.length ? [make("li", "quiet", say("more"))] : []),
  );
  showScreen("roster");
}

/** @param {string} key */
async function logIn(key) {
  admin.key = "";
  await call("api/admin", { key });
  admin.key = key;
  await showRoster();
}

async function saveStation() {
  const values = Object.fromEntries(new FormData(stationForm));
  const body = { ...values, altitud: values.altitud === "" ? null : Number(values.altitud) };
  if (current) {
    await call(pathOf(current), { method: "PATCH", body, key: admin.key, action: "edit" });
    await showRoster();
  } else {
    const { data } = await call("api/estaciones", {
      method: "POST",
      body,
      key: admin.key,
      action: "addStation",
    });
    showSetup(data.estacion, data.clave);
  }
}

async function renewKey() {
  if (!current) return;
  const { data } = await call(`${pathOf(current)}/clave`, {
    method: "POST",
    key: admin.key,
    action: "renewKey",
  });
  showSetup(data.estacion, data.clave);
}

/** @param {() => void} onClose */
export function startAdmin(onClose) {
  const login = formById("login");
  byId("zones").append(...Intl.supportedValuesOf("timeZone").map((zone) => new Option(zone)));
  byId("manage").addEventListener("click", () =>
    admin.key ? logIn(admin.key).catch(() => showScreen("login")) : showScreen("login"),
  );
  login.addEventListener(
    "submit",
    inDialog(() => logIn(field(login, "clave").value.trim())),
  );
  search.addEventListener("input", () => showRoster().catch(() => {}));
  byId("add-station").addEventListener("click", () => showForm());
  stationForm.addEventListener("submit", inDialog(saveStation));
  byId("renew-key").addEventListener("click", inDialog(renewKey));
  for (const back of dialog.querySelectorAll(".back")) back.addEventListener("click", inDialog(showRoster));
  byId("close-admin").addEventListener("click", () => dialog.close());
  dialog.addEventListener("close", onClose);
}
