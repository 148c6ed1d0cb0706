/** The wind rose: how often the wind came from each point of the compass, and how hard. */
import { make, shape } from "./dom.js";
import { formatNumber, say } from "./text.js";
import { formatBare, formatDirection, unitOf } from "./units.js";

/** @import { Rose } from "./replies.js" */

const SECTOR = 22.5;
const HUB = 9;
const RIM = 100;

/**
 * @param {number} degrees Clockwise from north
 * @param {number} radius
 */
function pointAt(degrees, radius) {
  const angle = (degrees * Math.PI) / 180;
  return [radius * Math.sin(angle), -radius * Math.cos(angle)].map((length) => length.toFixed(2));
}

/**
 * @param {number} degrees
 * @param {number} inner
 * @param {number} outer
 */
function petalOutline(degrees, inner, outer) {
  const [left, right] = [degrees - SECTOR * 0.45, degrees + SECTOR * 0.45];
  return (
    `M${pointAt(left, inner)}L${pointAt(left, outer)}A${outer},${outer} 0 0 1 ${pointAt(right, outer)}` +
    `L${pointAt(right, inner)}A${inner},${inner} 0 0 0 ${pointAt(left, inner)}z`
  );
}

/** @param {number[]} counts */
function sum(counts) {
  return counts.reduce((total, count) => total + count, 0);
}

/** @param {number} share */
function percent(share) {
  return `${formatNumber(100 * share)}\u00a0%`;
}

/**
 * @param {Rose} rose
 * @param {string[]} speeds The name of each class
 */
function drawingOf({ sectores, total }, speeds) {
  const totals = sectores.map(sum);
  // The rim is at a round share, which halves to another.
  const rimShare = Math.max(1, Math.ceil((Math.max(...totals) / total) * 50)) / 50;
  const radiusOf = (/** @type {number} */ share) => HUB + ((RIM - HUB) * share) / rimShare;
  const rings = [rimShare / 2, rimShare].map((share) => shape("circle", { r: radiusOf(share) }));
  const emptiest = totals.indexOf(Math.min(...totals));
  const shares = [rimShare / 2, rimShare].map((share) => {
    const [x, y] = pointAt(emptiest * SECTOR, radiusOf(share) - 7);
    return shape("text", { x, y, class: "share" }, percent(share));
  });
  const compass = [0, 45, 90, 135, 180, 225, 270, 315].flatMap((degrees) => {
    const [x, y] = pointAt(degrees, RIM + 13);
    const spoke = shape("path", { class: "spoke", d: `M${pointAt(degrees, HUB)}L${pointAt(degrees, RIM)}` });
    return [spoke, shape("text", { x, y }, formatDirection(degrees))];
  });
  const petals = sectores.flatMap((counts, sector) =>
    counts.flatMap((count, speed) => {
      if (count === 0) return [];
      const below = sum(counts.slice(0, speed));
      const d = petalOutline(sector * SECTOR, radiusOf(below / total), radiusOf((below + count) / total));
      const tip = `${formatDirection(sector * SECTOR)}, ${speeds[speed]}: ${percent(count / total)}`;
      return [shape("path", { d, class: `petal speed-${speed}` }, shape("title", {}, tip))];
    }),
  );
  return shape(
    "svg",
    { viewBox: "-124 -124 248 248", role: "img" },
    ...rings,
    ...compass,
    ...petals,
    ...shares,
  );
}

/**
 * The content of its figure.
 * @param {Rose} rose
 */
export function roseOf(rose) {
  const bounds = rose.clases.map((bound) => formatBare("viento", bound));
  const speeds = bounds.map(
    (bound, index) =>
      `${bounds[index + 1] ? `${bound}–${bounds[index + 1]}` : `≥ ${bound}`} ${unitOf("viento").symbol}`,
  );
  const totals = rose.sectores.map(sum);
  const most = Math.max(...totals);
  const figures = [
    ...(most > 0 ? [say("mostlyFrom", formatDirection(totals.indexOf(most) * SECTOR))] : []),
    say("calm", percent(rose.calma / rose.total)),
  ].join(" · ");
  const drawing = drawingOf(rose, speeds);
  drawing.ariaLabel = `${say("rose")}: ${figures}`;
  const legend = make(
    "ul",
    "quiet",
    ...speeds.map((speed, index) => make("li", `key speed-${index}`, speed)),
  );
  return [
    make("figcaption", "", make("h3", "", say("rose")), make("span", "quiet", figures)),
    make("div", "rose", drawing, legend),
  ];
}
