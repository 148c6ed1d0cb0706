/** The form for a reading, and the simulator's buttons. */
import { admin, call } from "./api.js";
import { announce } from "./changes.js";
import { now } from "./clock.js";
import { byId, fill } from "./dom.js";
import { guarded, notify } from "./feedback.js";
import { field, FieldError, formById, onSubmit, readValue } from "./forms.js";
import { say, sayCount } from "./text.js";

/** @import { Station } from "./replies.js" */

const form = formById("reading-form");
const choice = field(form, "estacionId");
const [temperature, humidity] = [field(form, "temperatura"), field(form, "humedad")];

/** @type {Station[]} */
let offered = [];
/** The station whose page was last open. */
let visitedId = "";
/** Whether the user has chosen or typed something that is not saved yet. Then only they change the station. */
let isInUse = false;
let hasSaved = false;
/** The last try whose reply has not said "stored". @type {{content: string, ts: string} | undefined} */
let unsettled;

function chosenStation() {
  return offered.find(({ estacionId }) => estacionId === choice.value);
}

function offerKeyField() {
  byId("key-field").hidden = Boolean(chosenStation()?.demo || admin.key);
}

/** @param {Station[]} stations */
export function offerStations(stations) {
  const chosen = chosenStation();
  const isListed = stations.some(({ estacionId }) => estacionId === chosen?.estacionId);
  offered = chosen && isInUse && !isListed ? [chosen, ...stations] : stations;
  fill(
    choice,
    ...offered.map(({ nombre, estacionId }) => new Option(`${nombre} (${estacionId})`, estacionId)),
  );
  if (chosen && (isListed || isInUse)) choice.value = chosen.estacionId;
  offerKeyField();
}

/** @param {Station} station The one whose page is open */
export function offerStation(station) {
  offerStations([station, ...offered.filter(({ estacionId }) => estacionId !== station.estacionId)]);
  if (visitedId !== station.estacionId && !isInUse) choice.value = station.estacionId;
  visitedId = station.estacionId;
  offerKeyField();
}

export function leaveStation() {
  visitedId = "";
}

/**
 * A station and a time are one reading, so a try that is repeated keeps its time, and cannot count twice. Once
 * it is stored the fields are emptied, and a second click or Enter finds nothing to save.
 */
async function record() {
  if (hasSaved && !isInUse) return;
  const reading = {
    estacionId: choice.value,
    temperatura: readValue(temperature, "temperatura"),
    humedad: readValue(humidity, "humedad"),
  };
  if (!reading.estacionId) throw new FieldError(say("missing", say("station")), choice.name);
  if (reading.temperatura === null && reading.humedad === null)
    throw new FieldError(say("noValues"), temperature.name);
  const content = JSON.stringify(reading);
  if (unsettled?.content !== content) unsettled = { content, ts: new Date(now()).toISOString() };
  const key = byId("key-field").hidden ? admin.key : field(form, "clave").value.trim();
  await call("api/lecturas", {
    method: "POST",
    body: { ...reading, ts: unsettled.ts },
    key,
    action: "record",
  });

  unsettled = undefined;
  temperature.value = humidity.value = "";
  [isInUse, hasSaved] = [false, true];
  notify(say("recorded", offered.find(({ estacionId }) => estacionId === reading.estacionId)?.nombre ?? ""));
  announce("data");
}

/** @param {number} rounds */
async function simulate(rounds) {
  const { data } = await call("api/simular", {
    method: "POST",
    query: { rondas: rounds, intervalo: 30 },
    key: admin.key,
    action: rounds === 1 ? "simulateRound" : "simulateDay",
  });
  notify(data.nuevas > 0 ? sayCount("simulated", data.nuevas) : say("simulatedAlready"));
  announce("data");
}

export function startEntry() {
  form.addEventListener("input", () => void (isInUse = true));
  choice.addEventListener("change", offerKeyField);
  onSubmit(form, record);
  byId("simulate-round").addEventListener(
    "click",
    guarded(() => simulate(1)),
  );
  byId("simulate-day").addEventListener(
    "click",
    guarded(() => simulate(48)),
  );
}
