/** Language, units and colours. Each starts from the browser's or the usual, and a choice is remembered. */
import { byId } from "./dom.js";
import { field, formById, showProblem } from "./forms.js";
import { say, switchLanguage, translatePage } from "./text.js";
import { isImperial, isQuantity, switchUnits, unitOf } from "./units.js";

const prefersDark = matchMedia("(prefers-color-scheme: dark)");

function isDark() {
  const chosen = localStorage.getItem("theme");
  return chosen ? chosen === "dark" : prefersDark.matches;
}

function apply() {
  translatePage();
  document.documentElement.dataset.theme = isDark() ? "dark" : "light";
  byId("theme").textContent = say(isDark() ? "light" : "dark");
  byId("units").textContent = say(isImperial ? "metric" : "imperial");
  for (const label of document.querySelectorAll("[data-unit]")) {
    const quantity = label.getAttribute("data-unit") ?? "";
    if (isQuantity(quantity)) label.textContent = `(${unitOf(quantity).symbol})`;
  }
  for (const id of ["reading-form", "thresholds"]) showProblem(byId(id));
}

/** A number that was typed in one unit must not be saved in another. */
function changeUnits() {
  switchUnits();
  field(formById("reading-form"), "temperatura").value = "";
  formById("thresholds").reset();
}

/** @param {() => void} redraw */
export function startPreferences(redraw) {
  /** @param {() => void} change */
  const handlerOf = (change) => () => {
    change();
    apply();
    redraw();
  };
  const changeTheme = () => localStorage.setItem("theme", isDark() ? "light" : "dark");
  byId("language").addEventListener("click", handlerOf(switchLanguage));
  byId("units").addEventListener("click", handlerOf(changeUnits));
  byId("theme").addEventListener("click", handlerOf(changeTheme));
  prefersDark.addEventListener(
    "change",
    handlerOf(() => {}),
  );
  apply();
}
