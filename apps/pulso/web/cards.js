import { byId, make } from "./dom.js";
import { formatAge, formatNumber, say } from "./text.js";

/** @import { Overview } from "./api.js" */

/** @param {Overview} overview */
function contentOf({ estacion, ultima, lecturasHoy, hoy, silenciosa }) {
  const altitude = estacion.altitud === null ? "" : formatNumber(estacion.altitud, 0, " m");
  const age = ultima && formatAge(Date.now() - Date.parse(ultima.ts));
  const range = hoy?.temperatura;
  return [
    make("span", "name", estacion.nombre || estacion.estacionId),
    make(
      "span",
      "place quiet",
      [estacion.distrito, altitude].filter(Boolean).join(" · ") || estacion.estacionId,
    ),
    make(
      "span",
      "now",
      make("span", "degrees", formatNumber(ultima?.temperatura, 1, "°")),
      make("span", "humidity", formatNumber(ultima?.humedad, 0, " %")),
    ),
    make(
      "span",
      "quiet",
      range
        ? say("todayRange", formatNumber(range.min, 1, "°"), formatNumber(range.max, 1, "°"))
        : say("nothingToday"),
    ),
    make(
      "span",
      "foot quiet",
      make("span", "age", !age ? say("never") : silenciosa ? say("silent", age) : age),
      make("span", "count", say("today", formatNumber(lecturasHoy))),
    ),
  ];
}

/**
 * A card that is there already is filled again in place, so that it keeps the keyboard's focus.
 * @param {Overview[]} overviews
 * @param {string} selectedId
 */
export function showCards(overviews, selectedId) {
  const list = byId("cards");
  const present = new Map([...list.querySelectorAll("button")].map((card) => [card.value, card]));
  const cards = overviews.map((overview) => {
    const id = overview.estacion.estacionId;
    const card = present.get(id) ?? make("button", "card");
    card.value = id;
    card.ariaPressed = String(id === selectedId);
    card.classList.toggle("silent", overview.silenciosa || !overview.ultima);
    const content = contentOf(overview);
    if (card.textContent !== content.map((part) => part.textContent).join(""))
      card.replaceChildren(...content);
    return card;
  });
  if (cards.length === 0) {
    list.replaceChildren(make("p", "empty", say("noStations")));
  } else if (
    cards.length !== list.children.length ||
    cards.some((card, index) => card !== list.children[index])
  ) {
    list.replaceChildren(...cards);
  }
}
