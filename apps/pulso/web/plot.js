import { formatNumber, say, timeFormat } from "./text.js";

/**
 * @typedef {{x: number, y: number, isSpike?: boolean}} Point
 * @typedef {{from: number, to: number, zone: string, coarseness: number}} Frame
 *   `coarseness` is the time between points that thinning alone may leave.
 */

const HOUR = 3_600_000;
const QUARTER = HOUR / 4;

/**
 * Breaks the line where the station missed its own pace, whatever that pace is.
 * @param {Point[]} points
 * @param {number} coarseness
 */
function withGaps(points, coarseness) {
  const steps = points.slice(1).map((point, index) => point.x - points[index].x);
  const paceAround = (/** @type {number} */ index) => {
    const near = steps.slice(Math.max(0, index - 8), index + 9).sort((a, b) => a - b);
    return near[Math.floor((near.length - 1) * 0.75)];
  };
  return points.flatMap((point, index) =>
    steps[index] > Math.max(2.5 * paceAround(index), coarseness)
      ? [point, { x: point.x + 1, y: NaN }]
      : [point],
  );
}

/**
 * Round hours or midnights on the station's clocks, which may be off UTC by quarters of an hour.
 * @param {Frame} frame
 * @param {number} room How many labels fit.
 */
function ticksOf({ from, to, zone }, room) {
  const clock = new Intl.DateTimeFormat("en-GB", { timeZone: zone, timeStyle: "short", hourCycle: "h23" });
  const hours = [2, 3, 6, 12].find((step) => (to - from) / HOUR / step <= room) ?? 24;
  const ticks = [];
  for (let time = Math.ceil(from / QUARTER) * QUARTER; time <= to; time += QUARTER) {
    const [hour, minute] = clock.format(time).split(":").map(Number);
    if (minute !== 0) continue;
    if (hour % hours === 0) ticks.push({ value: time, major: hour === 0 });
    time += HOUR - QUARTER;
  }
  const stride = Math.ceil(ticks.length / (room + 1));
  return ticks.filter((_, index) => index % stride === 0);
}

/** @param {string} name */
function colourOf(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(name).trim();
}

/**
 * @param {HTMLCanvasElement} canvas Any chart on it is replaced.
 * @param {Point[]} points
 * @param {Frame} frame
 * @param {{colour: string, unit: string}} look
 */
export function plot(canvas, points, frame, { colour, unit }) {
  const timeZone = frame.zone;
  const hourFormat = timeFormat({ timeZone, hour: "2-digit", minute: "2-digit" });
  const dayFormat = timeFormat({ timeZone, day: "numeric", month: "short" });
  const fullFormat = timeFormat({
    timeZone,
    weekday: "short",
    day: "numeric",
    month: "short",
    hour: "2-digit",
    minute: "2-digit",
    timeZoneName: "shortOffset",
  });
  const data = withGaps(points, frame.coarseness);
  const isAlone = (/** @type {number} */ index) =>
    !Number.isFinite(data[index - 1]?.y) && !Number.isFinite(data[index + 1]?.y);
  const line = colourOf(colour);
  const grid = { color: colourOf("--line"), drawBorder: false, tickLength: 0 };
  const labels = { color: colourOf("--quiet"), padding: 8 };

  Chart.getChart(canvas)?.destroy();
  return new Chart(canvas, {
    type: "line",
    data: {
      datasets: [
        {
          data,
          borderColor: line,
          borderWidth: 2,
          borderJoinStyle: "round",
          backgroundColor: `${line}1a`,
          fill: "start",
          pointRadius: data.map((point, index) => (point.isSpike ? 5 : isAlone(index) ? 2.5 : 0)),
          pointBackgroundColor: data.map((point) => (point.isSpike ? colourOf("--bad") : line)),
        },
      ],
    },
    options: {
      animation: false,
      maintainAspectRatio: false,
      interaction: { mode: "nearest", axis: "x", intersect: false },
      scales: {
        x: {
          type: "linear",
          min: frame.from,
          max: frame.to,
          grid,
          afterBuildTicks: (axis) => void (axis.ticks = ticksOf(frame, Math.floor(axis.chart.width / 80))),
          ticks: {
            ...labels,
            maxRotation: 0,
            autoSkip: false,
            callback: (value, index, all) =>
              (all[index].major ? dayFormat : hourFormat).format(Number(value)),
          },
        },
        y: {
          grid,
          afterFit: (axis) => void (axis.width = 48),
          ticks: {
            ...labels,
            maxTicksLimit: 6,
            callback: (value) => String(Number(Number(value).toFixed(2))),
          },
        },
      },
      plugins: {
        legend: { display: false },
        tooltip: {
          displayColors: false,
          callbacks: {
            title: ([item]) => (item ? fullFormat.format(item.parsed.x) : ""),
            label: (item) =>
              formatNumber(item.parsed.y, 1, unit) +
              (data[item.dataIndex].isSpike ? ` (${say("spike")})` : ""),
          },
        },
      },
    },
  });
}
