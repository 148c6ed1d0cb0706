/** Words the server's refusals in the page's language and units. */
import { FieldError } from "./forms.js";
import { formatDay, formatNumber, say } from "./text.js";
import { formatSetting, isQuantity } from "./units.js";

/**
 * @import { Refusal } from "./replies.js"
 * @import { Phrase } from "./text.js"
 */

export class ApiError extends FieldError {
  /**
   * @param {string} message
   * @param {string} code
   */
  constructor(message, code, fieldName = "") {
    super(message, fieldName);
    this.code = code;
  }
}

/** @type {Record<string, Phrase | undefined>} */
const FIELD_NAMES = {
  estacionId: "id",
  nombre: "name",
  distrito: "district",
  zona: "zone",
  from: "from",
  to: "to",
  dia: "day",
  calor: "calor",
  helada: "helada",
};

/**
 * The codes that need no more than a station's id, and the field that each is about, if any.
 * @type {Record<string, [Phrase, string?] | undefined>}
 */
const PLAIN = {
  bad_id: ["badId", "estacionId"],
  station_exists: ["stationExists", "estacionId"],
  bad_zone: ["badZone", "zona"],
  zone_fixed: ["zoneFixed", "zona"],
  no_values: ["noValues", "temperatura"],
  key_needed: ["needsKey", "clave"],
  wrong_key: ["wrongKey", "clave"],
  other_site: ["needsKey", "clave"],
  future_time: ["futureTime"],
  station_retired: ["stationRetired"],
  no_station: ["noStation"],
  no_demo_stations: ["noDemoStations"],
  no_import: ["noImport"],
  database_away: ["databaseAway"],
  busy: ["busy"],
};

/** @param {Refusal} refusal */
function wordsOf({ code, params }) {
  const { field = "", min = 0, max = 0, id = "", day = "" } = params;
  const phrase = isQuantity(field) ? field : FIELD_NAMES[field];
  const name = phrase ? say(phrase) : field;
  const limit = (/** @type {number} */ value) =>
    isQuantity(field) ? formatSetting(field, value) : formatNumber(value);
  switch (code) {
    case "missing_field":
      return say("missing", name);
    case "out_of_range":
      return say("outOfRange", name, limit(min), limit(max));
    case "too_long":
      return say("tooLong", name);
    case "bad_value":
      return say("badValue", name);
    case "day_expired":
      return say("dayExpired", formatDay(day));
    default:
      return PLAIN[code] ? say(PLAIN[code][0], id) : say("failed", code);
  }
}

/** @param {Partial<Refusal>} reply A proxy's may have none of Pulso's fields. */
export function toError({ error = "", code = "unknown", params = {} }) {
  return new ApiError(wordsOf({ error, code, params }), code, PLAIN[code]?.[1] ?? params.field);
}
