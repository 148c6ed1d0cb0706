import { logAction } from "./console.js";
import { say } from "./text.js";

/**
 * @typedef {{estacionId: string, nombre: string, distrito: string, altitud: number | null, zona: string,
 *   demo: boolean, retirada: boolean}} Station
 * @typedef {"temperatura" | "humedad" | "presion" | "viento" | "lluvia" | "lluviaDia"} Measure
 * @typedef {{ts: string, pico?: boolean} & Partial<Record<Measure, number | null>>} Reading
 * @typedef {{min: number, media: number, max: number} | null} Spread
 * @typedef {{dia: string, lecturas: number, temperatura: Spread, humedad: Spread, lluvia: number | null}} Summary
 * @typedef {{estacion: Station, ultima: Reading | null, lecturasHoy: number, hoy: Summary | null,
 *   silenciosa: boolean}} Overview
 */

/** The key is kept for this tab only. */
export const admin = {
  get key() {
    return sessionStorage.getItem("adminKey") ?? "";
  },
  set key(value) {
    sessionStorage.setItem("adminKey", value);
  },
};

export class ApiError extends Error {
  /**
   * @param {string} message
   * @param {number} status 0 if there was no reply
   */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/**
 * @param {string} path
 * @param {{method?: string, body?: object, key?: string, action?: import("./text.js").Phrase}} how
 *   With an `action`, the call shows in the console.
 * @returns {Promise<any>} The reply's body, and its X-Total-Count as `total`.
 */
export async function call(path, { method = "GET", body, key, action } = {}) {
  const headers = new Headers(body ? { "Content-Type": "application/json" } : {});
  if (key) headers.set("Authorization", `Bearer ${key}`);
  let response, reply;
  try {
    response = await fetch(path, {
      method,
      headers,
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(30_000),
    });
    reply = await response.json();
  } catch {
    throw new ApiError(say("pulsoAway"), 0);
  }
  if (response.status === 401) throw new ApiError(say(key ? "wrongKey" : "needsKey"), 401);
  if (!response.ok) throw new ApiError(reply.error, response.status);
  if (action) logAction(action, reply);
  return { ...reply, total: Number(response.headers.get("X-Total-Count")) };
}

/** @param {Station} station */
export function pathOf(station) {
  return `api/estaciones/${encodeURIComponent(station.estacionId)}`;
}
