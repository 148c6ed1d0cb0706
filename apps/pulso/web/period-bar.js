import { address, amend, go } from "./address.js";
import { now } from "./clock.js";
import { isDay, localDay, yearAround } from "./days.js";
import { byId, inputById } from "./dom.js";
import { daysOf, periodFrom, step } from "./period.js";

/** @import { Archive, Period } from "./period.js" */

const bar = byId("period");
const choices = [...byId("spans").querySelectorAll("button")];
const steps = /** @type {const} */ ([
  [byId("earlier"), -1],
  [byId("later"), 1],
]);
const ends = { from: inputById("period-from"), to: inputById("period-to") };

/** What the page is about. @type {Archive} */
let archive = { zone: "UTC" };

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
  for (const end of /** @type {const} */ (["from", "to"])) {
    if (ends[end] !== document.activeElement) ends[end].value = days[end];
  }
  const isLatest = days.to >= localDay(now(), archive.zone);
  for (const [control, direction] of steps)
    control.ariaDisabled = String(period === "all" || (direction > 0 && isLatest));
}

export function startPeriodBar() {
  for (const choice of choices) choice.addEventListener("click", () => go({ period: periodOf(choice) }));
  for (const [control, direction] of steps) {
    control.addEventListener("click", () => {
      if (control.ariaDisabled !== "true") go({ period: step(address().period, archive, direction) });
    });
  }
  for (const end of Object.values(ends)) {
    // A date changes with each digit typed. Where it passes the other end, that end comes along.
    end.addEventListener("change", () => {
      const [from, to] = [ends.from.value, ends.to.value];
      if (!isDay(from) || !isDay(to)) return;
      amend({ period: from <= to ? { from, to } : { from: end.value, to: end.value } });
    });
  }
}
