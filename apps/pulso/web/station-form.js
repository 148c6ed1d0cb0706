/** The form that adds a station or edits one. */
import { admin, call, pathOf } from "./api.js";
import { announce } from "./changes.js";
import { byId } from "./dom.js";
import { field, formById, isEdited, onSubmit, preset, presetValue, readValue } from "./forms.js";
import { showScreen } from "./screens.js";
import { showSetup } from "./setup.js";

/** @import { Station } from "./replies.js" */

const TEXT_FIELDS = /** @type {const} */ (["estacionId", "nombre", "distrito", "zona"]);

const form = formById("station-form");

/** None while a new one is filled in. @type {Station | undefined} */
let edited;

/** @param {Station} [station] */
export function showStationForm(station) {
  edited = station;
  for (const name of TEXT_FIELDS) preset(field(form, name), station?.[name] ?? "");
  preset(field(form, "zona"), station?.zona ?? "America/Lima");
  presetValue(field(form, "altitud"), "altitud", station?.altitud);
  field(form, "estacionId").readOnly = Boolean(station);
  showScreen("station-form");
}

/** An edit sends only the fields that were changed, so that it cannot undo another admin's. */
function valuesToSend() {
  const inputs = [...form.querySelectorAll("input")].filter((input) => !edited || isEdited(input));
  return Object.fromEntries(
    inputs.map((input) => [input.name, input.name === "altitud" ? readValue(input, "altitud") : input.value]),
  );
}

/** @param {() => Promise<void>} onEdited */
export function startStationForm(onEdited) {
  byId("zones").append(...Intl.supportedValuesOf("timeZone").map((zone) => new Option(zone)));
  onSubmit(form, async () => {
    const how = { body: valuesToSend(), key: admin.key };
    if (edited) {
      await call(pathOf(edited.estacionId), { ...how, method: "PATCH", action: "edit" });
      await onEdited();
    } else {
      const { data } = await call("api/estaciones", { ...how, method: "POST", action: "addStation" });
      showSetup(data.estacion, data.clave);
    }
    announce("data");
  });
}
