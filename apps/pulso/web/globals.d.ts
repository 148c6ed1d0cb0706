/** Chart.js, from chart.min.js. */
declare const Chart: typeof import("chart.js").Chart;
