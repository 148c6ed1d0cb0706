import { admin, call } from "./api.js";
import { byId, field, formById, guarded, notify } from "./dom.js";
import { formatNumber, say } from "./text.js";

const form = formById("reading-form");
const choice = field(form, "estacionId");

/** @type {import("./api.js").Station[]} */
let offered = [];

function offerKeyField() {
  const isDemo = offered.some((station) => station.estacionId === choice.value && station.demo);
  byId("key-field").hidden = isDemo || Boolean(admin.key);
}

/**
 * @param {import("./api.js").Station[]} stations
 * @param {string} [chosenId] By default, the one that was chosen before.
 */
export function offerStations(stations, chosenId = choice.value) {
  if (JSON.stringify(stations) !== JSON.stringify(offered)) {
    choice.replaceChildren(
      ...stations.map(({ nombre, estacionId }) => new Option(`${nombre} (${estacionId})`, estacionId)),
    );
  }
  offered = stations;
  if (stations.some((station) => station.estacionId === chosenId)) choice.value = chosenId;
  byId("simulator").hidden = !stations.some((station) => station.demo);
  offerKeyField();
}

/**
 * The form for a reading, and the simulator's buttons.
 * @param {() => Promise<void>} onWritten
 */
export function startEntry(onWritten) {
  const record = async () => {
    const number = (/** @type {string} */ name) => field(form, name).valueAsNumber;
    const body = { estacionId: choice.value, temperatura: number("temperatura"), humedad: number("humedad") };
    const key = byId("key-field").hidden ? admin.key : field(form, "clave").value.trim();
    await call("api/lecturas", { method: "POST", body, key, action: "record" });
    notify(say("recorded"));
    await onWritten();
  };
  const simulate = async (/** @type {number} */ rounds) => {
    const action = rounds === 1 ? "simulateRound" : "simulateDay";
    const { data } = await call(`api/simular?rondas=${rounds}&intervalo=30`, {
      method: "POST",
      key: admin.key,
      action,
    });
    notify(say("simulated", formatNumber(data.recibidas)));
    await onWritten();
  };
  choice.addEventListener("change", offerKeyField);
  form.addEventListener("submit", guarded(record));
  byId("simulate-round").addEventListener(
    "click",
    guarded(() => simulate(1)),
  );
  byId("simulate-day").addEventListener(
    "click",
    guarded(() => simulate(48)),
  );
}
