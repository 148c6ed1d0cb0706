/** Whether what the page shows is current. When it is not, the page says why, and nothing looks live. */
import { call } from "./api.js";
import { now, setClock } from "./clock.js";
import { byId, fill } from "./dom.js";
import { formatAge, say } from "./text.js";

/** A database that hangs gives no error for a long time. */
const LONGEST_WAIT_MS = 20_000;

/** By the server's clock. @type {number | undefined} */
let lastSuccess;
/** Since when a refresh has been waiting. @type {number | undefined} */
let waitingSince;
let failure = "";

export async function updateInfo() {
  waitingSince ??= performance.now();
  const info = await call("api/info");
  setClock(info.ahora);
  fill(byId("engine"), `${info.engine} · ${info.datacenter} · ${info.keyspace}`);
  fill(byId("version"), `Pulso ${info.version}`);
}

export function showStatus() {
  const isOverdue = waitingSince !== undefined && performance.now() - waitingSince > LONGEST_WAIT_MS;
  const reason = failure || (isOverdue ? say("noAnswer") : "");
  const age = lastSuccess === undefined ? "" : ` ${say("lastUpdate", formatAge(now() - lastSuccess))}`;
  document.body.classList.toggle("stale", Boolean(reason));
  fill(byId("outage"), ...(reason ? [reason + age] : []));
}

/** @param {Error} [error] Why the refresh failed, if it did */
export function reportRefresh(error) {
  waitingSince = undefined;
  failure = error?.message ?? "";
  if (!error) lastSuccess = now();
  showStatus();
}
