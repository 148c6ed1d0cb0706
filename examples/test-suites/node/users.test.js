import assert from "node:assert/strict";
import { test } from "node:test";

import { Client, types } from "cassandra-driver";
import { start } from "sibila-db";

const REGISTER = "INSERT INTO app.users (email, name) VALUES ('a@example.org', ?) IF NOT EXISTS";

/** A database of this test's own, and a client of it. */
async function connect(t, options) {
  const db = await start({ schema: "../schema.cql", ...options });
  const client = new Client({ contactPoints: [`${db.host}:${db.port}`], localDataCenter: "datacenter1" });
  t.after(() => client.shutdown().then(db.stop));
  return { db, client };
}

test("an address registers once", async (t) => {
  const { client } = await connect(t);
  assert.ok((await client.execute(REGISTER, ["first"])).wasApplied());
  assert.ok(!(await client.execute(REGISTER, ["second"])).wasApplied());
});

test("three nodes take a write", async (t) => {
  const { client } = await connect(t, { nodes: 3 });
  const everywhere = { consistency: types.consistencies.all };
  assert.ok((await client.execute(REGISTER, ["first"], everywhere)).wasApplied());
  assert.equal(client.hosts.length, 3);
});

test("a guest expires", async (t) => {
  const { db, client } = await connect(t, { testControls: true });
  await client.execute(`${REGISTER} USING TTL 3600`, ["guest"]);
  await db.advanceClock(3601);
  assert.ok((await client.execute(REGISTER, ["member"])).wasApplied());
});
