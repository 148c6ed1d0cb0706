/** Manage's screen that tells what to type into a station's console, and makes its keys. */
import { admin, call, pathOf } from "./api.js";
import { announce } from "./changes.js";
import { byId, make } from "./dom.js";
import { confirmed } from "./feedback.js";
import { inDialog, showScreen } from "./screens.js";
import { say } from "./text.js";

/** @import { Station } from "./replies.js" */

/**
 * The server tells a key once. It stays here until a reload or a sign-out, so that no slip of a finger loses it.
 * @type {Map<string, string>}
 */
const newKeys = new Map();

/** @type {Station} */
let shown;

/**
 * The labels are those of the consoles' own apps, which are in English.
 * @param {string} title
 * @param {Record<string, string>} settings
 */
function block(title, settings) {
  const lines = Object.entries(settings).flatMap(([label, value]) => [
    make("dt", "", label),
    make("dd", "", make("code", "", value)),
  ]);
  return [make("h3", "", title), make("dl", "", ...lines)];
}

/**
 * @param {Station} station
 * @param {string} [newKey]
 */
function stepsOf(station, newKey) {
  const id = station.estacionId;
  const key = newKey ?? say("keyPlaceholder");
  const isLocal = /^(localhost|127\.[\d.]+|\[::1\])$/.test(location.hostname);
  const isSecure = location.protocol === "https:";
  const server = {
    "Server IP / Hostname": isLocal ? say("serverPlaceholder") : location.hostname,
    Port: (!isSecure && location.port) || "80",
  };
  const warnings = [
    say(newKey ? "keyOnce" : station.demo ? "keyEndsDemo" : "keyHidden"),
    ...(isLocal ? [say("localOnly")] : isSecure ? [say("plainOnly")] : []),
  ];
  const reading = JSON.stringify({ estacionId: id, temperatura: 21.5, humedad: 60 });
  return [
    make("p", "quiet", say("setupNote")),
    ...warnings.map((warning) => make("p", "warning", warning)),
    ...block("Ecowitt", { ...server, Path: `/data/report/${id}/${key}/` }),
    ...block("Wunderground", {
      ...server,
      Path: "/weatherstation/updateweatherstation.php?",
      "Station ID": id,
      "Station Key": key,
    }),
    ...block(say("ownProgram"), {
      HTTP: `curl ${location.origin}/api/lecturas -H 'Authorization: Bearer ${key}' -d '${reading}'`,
    }),
  ];
}

/**
 * @param {Station} station
 * @param {string} [newKey] One that has just been made
 */
export function showSetup(station, newKey) {
  shown = station;
  if (newKey) newKeys.set(station.estacionId, newKey);
  byId("setup-title").textContent = say("setupTitle", station.nombre);
  byId("setup-steps").replaceChildren(...stepsOf(station, newKeys.get(station.estacionId)));
  showScreen("setup");
}

export function forgetNewKeys() {
  newKeys.clear();
  byId("setup-steps").replaceChildren();
}

async function renewKey() {
  const { estacionId, nombre, demo } = shown;
  if (!(await confirmed(say("renewAsk", nombre), say(demo ? "keyEndsDemo" : "renewNote"), "renewKey")))
    return;
  const { data } = await call(`${pathOf(estacionId)}/clave`, {
    method: "POST",
    key: admin.key,
    action: "renewKey",
  });
  showSetup(data.estacion, data.clave);
  announce("data");
}

export function startSetup() {
  byId("renew-key").addEventListener("click", inDialog(renewKey));
}
