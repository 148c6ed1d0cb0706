// Runs the `sibila` program that this package carries.
import { type ChildProcess, execFile, spawn } from "node:child_process";
import { closeSync, openSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";

const MS_TO_STOP = 30_000;
/** A timer that is set for longer fires at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** The database did not start, crashed, or refused a test control. The message says why. */
export class SibilaError extends Error {
  override name = "SibilaError";
}

export interface Server {
  url: string;
  stop(): Promise<void>;
}

function programPath(): string {
  return process.env.SIBILA_PROGRAM || join(__dirname, "../native/bin/sibila");
}

/** The program takes settings from SIBILA_* variables, which were meant for some other server. */
function environmentWithoutSettings(): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("SIBILA_")));
}

/** Runs a command to its end. */
export function run(args: string[]): Promise<void> {
  return new Promise((resolve, reject) => {
    execFile(programPath(), args, { env: environmentWithoutSettings() }, (error, _, stderr) =>
      error ? reject(new SibilaError(stderr.trim() || error.message)) : resolve(),
    );
  });
}

/** Starts a server, and waits for its `ready URL` line. */
export async function launch(args: string[], logPath: string, timeoutMs: number): Promise<Server> {
  // The log is a file, since a pipe that nobody reads would fill and stop the server.
  const output = openSync(logPath, "w");
  const child = spawn(programPath(), args, {
    env: environmentWithoutSettings(),
    stdio: ["ignore", "pipe", output],
    detached: true, // Ctrl-C is for the runner, whose clean-up may still need the database.
  });
  closeSync(output);
  const log = openSync(logPath, "r"); // It outlasts its name.
  try {
    const url = await readyUrl(child, timeoutMs);
    // A database that was never stopped does not keep Node.js running. It ends with it.
    child.unref();
    let stopped: Promise<void> | undefined;
    return { url, stop: () => (stopped ? stopped.catch(() => {}) : (stopped = stop(child, log))) };
  } catch (error) {
    await end(child);
    throw new SibilaError(`Sibila did not start: ${(error as Error).message}\n${readAndClose(log)}`.trim());
  } finally {
    child.stdout?.destroy();
  }
}

async function stop(child: ChildProcess, log: number): Promise<void> {
  await end(child);
  const logged = readAndClose(log);
  const status = child.exitCode ?? child.signalCode;
  if (status !== 0)
    throw new SibilaError(`Sibila has ended with the exit status ${status}\n${logged}`.trim());
}

function readAndClose(file: number): string {
  const text = readFileSync(file, "utf8");
  closeSync(file);
  return text;
}

function readyUrl(child: ChildProcess, timeoutMs: number): Promise<string> {
  let timer: NodeJS.Timeout;
  return new Promise<string>((resolve, reject) => {
    timer = setTimeout(
      () => reject(new Error(`it was not ready in ${timeoutMs} ms`)),
      Math.min(timeoutMs, LONGEST_TIMER_MS),
    );
    child.on("error", reject);
    child.once("exit", (status, signal) => reject(new Error(`exit status ${status ?? signal}`)));
    createInterface(child.stdout!).on("line", (line) => {
      if (line.startsWith("ready ")) resolve(line.split(" ")[1]);
    });
  }).finally(() => clearTimeout(timer));
}

/** Asks the process to stop, and waits. It is killed if it does not. */
async function end(child: ChildProcess): Promise<void> {
  if (child.pid === undefined || child.exitCode !== null || child.signalCode !== null) return;
  const timer = setTimeout(() => child.kill("SIGKILL"), MS_TO_STOP);
  child.kill("SIGTERM");
  await new Promise((resolve) => child.once("exit", resolve));
  clearTimeout(timer);
}
