import { make } from "./dom.js";
import { say } from "./text.js";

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
 * What to type into a station's console.
 * @param {import("./api.js").Station} station
 * @param {string} [newKey] Known only just after it is made.
 */
export function setupSteps(station, newKey) {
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
    make("h2", "", say("setupTitle", station.nombre)),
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
