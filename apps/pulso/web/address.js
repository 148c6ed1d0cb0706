/**
 * What the page shows lives in its address, so that a reload, a link and the Back button all keep it:
 *
 *     #?state=silenciosa&sort=-temperatura&search=sur&page=2&compare=ROOF,FIELD&chart=humedad&period=7d
 *     #ROOF?from=2013-01-01&to=2013-12-31
 */
import { announce } from "./changes.js";
import { fieldsOf, periodFrom } from "./period.js";

/** @import { Period } from "./period.js" */

/**
 * @typedef {{station: string, period: Period, state: string, sort: string, search: string, page: number,
 *   day: string, compare: string, chart: string}} Address Without a station, it is the network's page.
 */

/** @returns {Address} */
export function address() {
  const [, station = "", query = ""] = /^#([^?]*)(.*)/.exec(location.hash) ?? [];
  const fields = Object.fromEntries(new URLSearchParams(query));
  const { state = "", sort = "", search = "", day = "", compare = "", chart = "", page = "" } = fields;
  const pageNumber = /^[1-9]\d{0,5}$/.test(page) ? Number(page) : 1;
  return { station, period: periodFrom(fields), state, sort, search, page: pageNumber, day, compare, chart };
}

/**
 * The present address with a change.
 * @param {Partial<Address>} change
 */
export function hrefOf(change) {
  const { station, period, page, ...network } = { ...address(), ...change };
  const fields = { ...(station ? {} : { ...network, page: page > 1 ? `${page}` : "" }), ...fieldsOf(period) };
  const query = String(new URLSearchParams(Object.entries(fields).filter(([, value]) => value)));
  return `#${station}${query && "?"}${query.replaceAll("%2C", ",")}`;
}

/** @param {Partial<Address>} change */
export function go(change) {
  if (hrefOf(change) !== hrefOf({})) history.pushState(null, "", hrefOf(change));
  announce("view");
}

/**
 * As `go`, for a change too small to deserve a step of the Back button.
 * @param {Partial<Address>} change
 */
export function amend(change) {
  history.replaceState(null, "", hrefOf(change));
  announce("view");
}
