import { announce } from "./changes.js";
import { logAction } from "./console.js";
import { ApiError, toError } from "./refusals.js";
import { say } from "./text.js";

/** @typedef {Record<string, string | number | undefined>} Query Blank values are left out. */

const READ_PATIENCE_MS = 30_000;
/** Deleting years of readings takes a while. */
const WRITE_PATIENCE_MS = 300_000;

/** The key is kept for this tab only. */
export const admin = {
  get key() {
    return sessionStorage.getItem("adminKey") ?? "";
  },
  set key(value) {
    if (value) sessionStorage.setItem("adminKey", value);
    else sessionStorage.removeItem("adminKey");
    announce("view");
  },
};

/**
 * @param {string} path
 * @param {Query} query
 */
export function urlOf(path, query) {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== "");
  const text = String(new URLSearchParams(given.map(([name, value]) => [name, String(value)])));
  return text ? `${path}?${text}` : path;
}

/** @param {string} stationId */
export function pathOf(stationId) {
  return `api/estaciones/${encodeURIComponent(stationId)}`;
}

/**
 * @param {string} path
 * @param {{method?: string, query?: Query, body?: object, key?: string,
 *   action?: import("./text.js").Phrase | false}} how With an `action`, the call shows in the console.
 * @returns {Promise<any>} The reply's body, and its X-Total-Count as `total`.
 */
export async function call(path, { method = "GET", query = {}, body, key, action } = {}) {
  const headers = new Headers(body ? { "Content-Type": "application/json" } : {});
  // A header's characters stand for bytes, and a key may have any letter.
  if (key) headers.set("Authorization", `Bearer ${String.fromCharCode(...new TextEncoder().encode(key))}`);
  let response, reply;
  try {
    response = await fetch(urlOf(path, query), {
      method,
      headers,
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(method === "DELETE" ? WRITE_PATIENCE_MS : READ_PATIENCE_MS),
    });
    reply = await response.json();
  } catch {
    throw new ApiError(say("pulsoAway"), "no_reply");
  }
  if (response.status === 401 && key && key === admin.key) admin.key = "";
  if (!response.ok) throw toError(reply);
  if (action) logAction(action, reply);
  return { ...reply, total: Number(response.headers.get("X-Total-Count")) };
}
