/** Draws lines against time. All that the page knows of Chart.js is here. */
import { formatNumber } from "./text.js";
import { ticksOf } from "./ticks.js";

/**
 * @import { Dot } from "./lines.js"
 * @import { Frame } from "./ticks.js"
 * @typedef {{name: string, colour: string, dots: Dot[], look?: "area" | "bars" | "thin"}} Line
 *   `colour` is the name of a CSS variable.
 */

const LABEL_WIDTH = 72;

/** @param {string} name */
function colourOf(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

/**
 * The line; and where its points stand for several readings, the band from their lows to their highs.
 * @param {Line} line
 * @returns {import("chart.js").ChartDataset<"line", Dot[]>[]}
 */
function datasetsOf({ name, colour, dots, look }) {
  const ink = colourOf(colour);
  const isAlone = (/** @type {number} */ index) =>
    !Number.isFinite(dots[index - 1]?.y) && !Number.isFinite(dots[index + 1]?.y);
  const hasBand = dots.some(({ low, high }) => low !== high);
  const marks = dots.flatMap((dot, index) => (dot.isSpike || isAlone(index) ? [dot] : []));
  const unmarked = { pointRadius: 0, pointHoverRadius: 0 };
  /** @param {"low" | "high"} side */
  const edge = (side) => ({
    ...unmarked,
    label: side,
    data: dots.map((dot) => ({ x: dot.x, y: dot[side] ?? NaN })),
    borderWidth: 0.6,
    borderColor: `${ink}66`,
    backgroundColor: `${ink}${look ? "30" : "14"}`,
    fill: side === "high" && "-1",
  });
  const line = {
    ...unmarked,
    label: name,
    data: dots,
    borderColor: ink,
    borderWidth: look === "thin" || look === "bars" ? 1.2 : 1.8,
    borderJoinStyle: /** @type {const} */ ("round"),
    backgroundColor: look === "bars" ? `${ink}b0` : `${ink}1a`,
    fill: (look === "bars" || (look === "area" && !hasBand)) && "start",
  };
  const points = {
    label: "marks",
    data: marks.map(({ x, y }) => ({ x, y })),
    showLine: false,
    pointBorderWidth: 0,
    pointRadius: marks.map(({ isSpike }) => (isSpike ? 5 : 3)),
    pointBackgroundColor: marks.map(({ isSpike }) => (isSpike ? colourOf("bad") : ink)),
  };
  return [line, ...(hasBand ? [edge("low"), edge("high")] : []), ...(marks.length > 0 ? [points] : [])];
}

/**
 * @param {Line[]} lines
 * @returns {any}
 */
function tooltipFor(lines) {
  /** @typedef {{raw: Dot, dataset: {label: string, borderColor: string}, datasetIndex: number}} Item */
  return {
    displayColors: lines.length > 1,
    filter: (/** @type {Item} */ item, /** @type {number} */ index, /** @type {Item[]} */ all) =>
      item.raw.tip && all.findIndex(({ datasetIndex }) => datasetIndex === item.datasetIndex) === index,
    callbacks: {
      title: (/** @type {Item[]} */ [item]) => item?.raw.tip?.().when ?? "",
      label: (/** @type {Item} */ { raw, dataset }) =>
        `${lines.length > 1 ? ` ${dataset.label}: ` : ""}${raw.tip?.().what}`,
      labelColor: (/** @type {Item} */ { dataset }) => ({ backgroundColor: dataset.borderColor }),
    },
  };
}

/**
 * @param {HTMLCanvasElement} canvas Any chart on it is replaced.
 * @param {Line[]} lines
 * @param {Frame} frame
 * @param {boolean} startsAtZero
 */
export function plot(canvas, lines, frame, startsAtZero) {
  const grid = { color: colourOf("line"), drawBorder: false, tickLength: 0 };
  const labels = { color: colourOf("quiet"), padding: 8 };
  /** @type {Map<unknown, string>} */
  let times = new Map();

  Chart.getChart(canvas)?.destroy();
  return new Chart(canvas, {
    type: "line",
    data: { datasets: lines.flatMap(datasetsOf) },
    options: {
      animation: false,
      parsing: false,
      maintainAspectRatio: false,
      interaction: { mode: "nearest", axis: "x", intersect: false },
      scales: {
        x: {
          type: "linear",
          min: frame.from,
          max: frame.to,
          grid,
          afterBuildTicks: (axis) => {
            const ticks = ticksOf(frame, Math.floor(axis.chart.width / LABEL_WIDTH));
            times = new Map(ticks.map(({ value, label }) => [value, label]));
            axis.ticks = ticks.map(({ value }) => ({ value }));
          },
          ticks: { ...labels, maxRotation: 0, autoSkip: false, callback: (value) => times.get(value) },
        },
        y: {
          grid,
          beginAtZero: startsAtZero,
          afterFit: (axis) => void (axis.width = 52),
          ticks: {
            ...labels,
            maxTicksLimit: 6,
            callback: (value) =>
              formatNumber(Number(value), 3, { minimumFractionDigits: 0, useGrouping: false }),
          },
        },
      },
      plugins: { legend: { display: false }, tooltip: tooltipFor(lines) },
    },
  });
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {number} x From the canvas's left edge
 * @returns {number} The time there, or at the nearer end
 */
export function timeAt(canvas, x) {
  const axis = /** @type {import("chart.js").Chart} */ (Chart.getChart(canvas)).scales.x;
  return Math.min(Math.max(axis.getValueForPixel(x) ?? 0, axis.min), axis.max);
}
