// The npm package's options and errors. test_languages.py runs this where the package is installed.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";

import { Client, policies, types } from "cassandra-driver";
import { start } from "sibila-db";

const MIGRATIONS = new URL("../migrations", import.meta.url);
const READ = "SELECT name FROM shop.items WHERE id = 1";

async function withClient(options, use) {
  const db = await start(options);
  const client = new Client({
    contactPoints: [`${db.host}:${db.port}`],
    localDataCenter: "datacenter1",
    policies: { retry: new policies.retry.FallthroughRetryPolicy() },
  });
  try {
    await use(client, db);
  } finally {
    await client.shutdown();
    await db[Symbol.asyncDispose]();
    await db.stop();
  }
}

test("a folder keeps what migrations and text have made", async () => {
  const schema = [MIGRATIONS, "INSERT INTO shop.items (id, name) VALUES (1, 'ñ')"];
  for (const options of [{ schema, data: "kept" }, { data: "kept" }]) {
    await withClient(options, async (client, db) => {
      assert.equal((await client.execute(READ)).first().name, "ñ");
      assert.equal(db.url, `cql://${db.host}:${db.port}`);
    });
  }
});

test("a failed start says why", async () => {
  for (const [options, message] of [
    [{ schema: "CREATE TABLE nowhere.t (id int PRIMARY KEY)" }, /nowhere/],
    [{ schema: "missing.cql" }, /missing.cql/],
    [{ nodes: 3, testControls: true }, /need a lone node/],
    [{ data: "kept", testControls: true }, /no data folder/],
  ]) {
    await assert.rejects(start(options), { name: "SibilaError", message });
  }
  await assert.rejects(start("schema.cql"), /takes options/);
  await assert.rejects(start({ schemas: "schema.cql" }), /no option schemas/);
  await (await start({ schema: "", timeoutMs: Infinity })).stop();
});

test("another program is missing, is never ready, or crashes", async (t) => {
  t.after(() => delete process.env.SIBILA_PROGRAM);
  process.env.SIBILA_PROGRAM = "../missing";
  await assert.rejects(start(), /missing ENOENT/);
  process.env.SIBILA_PROGRAM = "../silent";
  await assert.rejects(start({ timeoutMs: 100 }), /not ready in 100 ms/);
  process.env.SIBILA_PROGRAM = "../crashing";
  const db = await start();
  await assert.rejects(db.stop(), /status 3\nA check has failed/);
  await db.stop();
});

test("requests fail on demand", () =>
  withClient({ schema: MIGRATIONS, testControls: true }, async (client, db) => {
    await db.timeOutNext();
    await assert.rejects(client.execute(READ), { code: types.responseErrorCodes.readTimeout });
    await db.unavailableNext();
    await assert.rejects(client.execute(READ), { code: types.responseErrorCodes.unavailableException });
    await client.execute(READ);
    await assert.rejects(db.advanceClock(-1), { name: "SibilaError" });
  }));

test("controls are off unless asked for", () =>
  withClient({}, (_, db) => assert.rejects(db.advanceClock(1), /testControls: true/)));

test("the package has the command", () => {
  const args = ["shell", ":memory:", "-e", "DESCRIBE KEYSPACES"];
  assert.match(execFileSync("node_modules/.bin/sibila", args, { encoding: "utf8" }), /system_schema/);
});
