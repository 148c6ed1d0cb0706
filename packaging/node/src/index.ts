/// <reference lib="esnext.disposable" preserve="true" />
import { existsSync } from "node:fs";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

import { launch, run, SibilaError } from "./program";

export { SibilaError };

/** A path, or a `file:` URL. */
export type Path = string | { readonly href: string };

export interface Options {
  /**
   * CQL, a file, a folder of numbered migrations, or a list of those. A string is CQL if it has white space
   * and names no file. Each is run once for each data folder.
   */
  schema?: Path | readonly Path[];
  /** A folder that keeps the data. Without one, they are in memory. */
  data?: Path;
  /** How many; 1 by default. A lone node accepts any data centres and any number of copies. */
  nodes?: number;
  /** Allows `advanceClock`, `timeOutNext` and `unavailableNext`, on a lone node with no data folder. */
  testControls?: boolean;
  /** How long to wait for the start; a minute by default. */
  timeoutMs?: number;
}

/** It runs until `stop`, the end of its `await using` block, or the end of this process. */
export interface Database extends AsyncDisposable {
  readonly host: string;
  readonly port: number;
  /** cql://HOST:PORT, as Sibila's tools take it. */
  readonly url: string;
  /** Moves the database's clock on by whole seconds, so that TTLs expire. */
  advanceClock(seconds: number): Promise<void>;
  /** Answers that many reads or writes with a timeout; 1 by default. */
  timeOutNext(requests?: number): Promise<void>;
  /** Answers that many reads or writes with Unavailable; 1 by default. */
  unavailableNext(requests?: number): Promise<void>;
  /** Resolves once every node has ended, and rejects if it had crashed. A second call does nothing. */
  stop(): Promise<void>;
}

/**
 * Starts a database on a free port, and resolves once it has its schema and takes clients.
 * @throws {SibilaError} It did not start.
 */
export async function start(options: Options = {}): Promise<Database> {
  const { schema = [], data, nodes = 1, testControls = false, timeoutMs = 60_000, ...others } = options;
  if (typeof options !== "object") throw new TypeError("start() takes options, as in start({ schema })");
  const [unknown] = Object.keys(others);
  if (unknown) throw new TypeError(`start() has no option ${unknown}`);
  if (testControls && (nodes !== 1 || data !== undefined)) {
    throw new SibilaError("Test controls need a lone node with no data folder");
  }
  const args = nodes === 1 ? ["serve", "--any-replication"] : ["cluster", "--nodes", String(nodes)];
  args.push("--port", "0", "--end-with-parent");
  args.push(...(data === undefined ? ["--ephemeral"] : ["--data", absolute(data)]));
  if (testControls) args.push("--test-controls");

  const scratch = await mkdtemp(join(tmpdir(), "sibiladb-"));
  try {
    for (const [index, part] of [schema].flat().entries()) {
      args.push("--init", await asPath(part, join(scratch, `schema-${index + 1}.cql`)));
    }
    const { url, stop } = await launch(args, join(scratch, "log"), timeoutMs);
    return database(url, stop, testControls);
  } finally {
    await rm(scratch, { recursive: true });
  }
}

function absolute(path: Path): string {
  return typeof path === "string" ? resolve(path) : fileURLToPath(path.href);
}

async function asPath(part: Path, fileForText: string): Promise<string> {
  if (typeof part !== "string" || /^\S+$/.test(part) || existsSync(part)) return absolute(part);
  await writeFile(fileForText, part);
  return fileForText;
}

function database(url: string, stop: () => Promise<void>, hasTestControls: boolean): Database {
  async function control(action: string, amount: number): Promise<void> {
    if (!hasTestControls) throw new SibilaError("This needs start({ testControls: true })");
    const statement = `INSERT INTO system.test_controls (action, amount) VALUES ('${action}', ${amount})`;
    await run(["shell", url, "--execute", statement]);
  }
  const { hostname, port } = new URL(url);
  return {
    host: hostname,
    port: Number(port),
    url,
    advanceClock: (seconds) => control("advance_clock", seconds),
    timeOutNext: (requests = 1) => control("time_out", requests),
    unavailableNext: (requests = 1) => control("unavailable", requests),
    stop,
    [Symbol.asyncDispose]: stop,
  };
}
