import { address, amend, go } from "./address.js";
import { now } from "./clock.js";
import { isDay, localDay, yearAround } from "./days.js";
import { byId, inputById } from "./dom.js";
import { daysOf, periodFrom, step } from "./period.js";

/** @import { Archive, Period } from "./period.js" */

const ENDS = /** @type {const} */ (["from", "to"]);

const bar = byId("period");
const choices = [...byId("spans").querySelectorAll("button")];
const steps = /** @type {const} */ ([
  [byId("earlier"), -1],
  [byId("later"), 1],
]);
const ends = { from: inputById("period-from"), to: inputById("period-to") };

/** What the page is about. @type {Archive} */
let archive = { zone: "UTC" };
let lastDays = { from: "", to: "" };

/**
 * "Year" is the calendar year in which the present period ends.
 * @param {HTMLButtonElement} choice
 * @returns {Period}
 */
function periodOf({ value }) {
  return value === "year" ? yearAround(daysOf(address().period, archive).to) : periodFrom({ period: value });
}

/**
 * Both pages have the one bar, which moves into the place that each keeps for it.
 * @param {HTMLElement} place
 */
export function movePeriodBar(place) {
  place.append(bar);
}

/** @param {Archive} shown */
export function setArchive(shown) {
  archive = shown;
  updatePeriodBar();
}

/** Sets the controls from the address. */
export function updatePeriodBar() {
  const { period } = address();
  const days = daysOf(period, archive);
  for (const choice of choices)
    choice.ariaPressed = String(JSON.stringify(periodOf(choice)) === JSON.stringify(period));
  for (const end of ENDS) {
    const isBeingTyped = ends[end] === document.activeElement && days[end] === lastDays[end];
    if (!isBeingTyped && ends[end].value !== days[end]) ends[end].value = days[end];
  }
  lastDays = days;
  const isLatest = days.to >= localDay(now(), archive.zone);
  for (const [control, direction] of steps)
    control.ariaDisabled = String(period === "all" || (direction > 0 && isLatest));
}

/**
 * A date changes with each digit typed. While it is past the other end, the period is that one day; the other
 * end returns if a further digit puts them in order again.
 * @param {"from" | "to"} end
 */
function followTyping(end) {
  const input = ends[end];
  /** The period before the typing. @type {import("./period.js").Days | undefined} */
  let before;
  let typed = "";
  input.addEventListener("blur", () => void (before = undefined));
  input.addEventListener("change", () => {
    if (!isDay(input.value)) return;
    if (!before || lastDays[end] !== typed) before = lastDays;
    typed = input.value;
    const days = { ...before, [end]: typed };
    amend({ period: days.from <= days.to ? days : { from: typed, to: typed } });
  });
}

export function startPeriodBar() {
  for (const choice of choices) choice.addEventListener("click", () => go({ period: periodOf(choice) }));
  for (const [control, direction] of steps) {
    control.addEventListener("click", () => {
      if (control.ariaDisabled !== "true") go({ period: step(address().period, archive, direction) });
    });
  }
  for (const end of ENDS) followTyping(end);
}
