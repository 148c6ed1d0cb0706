// The stock Node.js driver. ../test_other_languages.py starts it.
import assert from "node:assert/strict";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import cassandra from "cassandra-driver";

const { types } = cassandra;
const [port, keyspace, schema] = process.argv.slice(2);
const client = new cassandra.Client({
  contactPoints: [`127.0.0.1:${port}`],
  localDataCenter: "datacenter1",
  keyspace,
});
const prepared = (cql, values = [], options = {}) => client.execute(cql, values, { prepare: true, ...options });
const INSERT = "INSERT INTO t (k, c) VALUES (1, ?)";

async function metadata() {
  const table = await client.metadata.getTable(keyspace, "t");
  assert.deepEqual(table.partitionKeys.map((column) => column.name), ["k"]);
  assert.deepEqual(table.clusteringOrder, ["DESC"]);
  assert.deepEqual(table.indexes.map((index) => index.name), ["t_v_idx"]);
  const point = await client.metadata.getUdt(keyspace, "point");
  assert.deepEqual(point.fields.map((field) => field.name), ["x", "y"]);
  assert.equal(client.getReplicas(keyspace, Buffer.from("any")).length, 1);
}

async function everyType() {
  const row = {
    k: 1,
    a_ascii: "a",
    b_bigint: types.Long.MIN_VALUE,
    c_blob: Buffer.from([0, 255]),
    d_boolean: true,
    e_date: new types.LocalDate(2024, 2, 29),
    f_decimal: types.BigDecimal.fromString("-12.50"),
    g_double: 0.1,
    h_duration: new types.Duration(1, 2, 3),
    i_float: 1.5,
    j_inet: types.InetAddress.fromString("10.1.2.3"),
    l_smallint: -300,
    m_text: "añ😀",
    n_time: types.LocalTime.fromString("01:02:03.000000004"),
    o_timestamp: new Date(1700000000123),
    p_timeuuid: types.TimeUuid.fromString("50554d6e-29bb-11e5-b345-feff819cdc9f"),
    q_tinyint: -128,
    r_uuid: types.Uuid.fromString("00000000-0000-4000-8000-000000000005"),
    s_varint: types.Integer.fromString(String(2n ** 70n)),
    t_list: [2, 1, 2],
    u_set: ["a", "b"],
    v_map: { k: 1 },
    w_tuple: new types.Tuple(1, "one"),
    x_point: { x: 1, y: "y" },
    y_vector: new types.Vector(new Float32Array([1, 2]), "float"),
  };
  const names = Object.keys(row);
  await prepared(`INSERT INTO typed (${names}) VALUES (${names.map((name) => `:${name}`)})`, row);
  const read = (await prepared("SELECT * FROM typed WHERE k = ?", [1])).first();
  const shown = (value) => (value.constructor === Object ? JSON.stringify(value) : String(value));
  for (const name of names) assert.equal(shown(read[name]), shown(row[name]), name);
}

async function batchesAndPages() {
  const numbers = [...Array(25).keys()];
  await client.batch(numbers.map((c) => ({ query: INSERT, params: [c] })), { prepare: true });
  const step = { query: "UPDATE totals SET n = n + ? WHERE k = 1", params: [2] };
  await client.batch([step, step], { prepare: true, counter: true });
  assert.equal((await client.execute("SELECT n FROM totals")).first().n.toNumber(), 4);
  const pages = await prepared("SELECT c FROM t WHERE k = ?", [1], { fetchSize: 10 });
  assert.equal(pages.rowLength, 10);
  const read = [];
  for await (const row of pages) read.push(row.c);
  assert.deepEqual(read, numbers.reverse());
}

async function conditionsAndRefusals() {
  assert.equal((await prepared(`${INSERT} IF NOT EXISTS`, [0])).wasApplied(), false);
  assert.equal((await prepared(`${INSERT} IF NOT EXISTS`, [25])).wasApplied(), true);
  await assert.rejects(client.execute("SELECT * FROM t WHERE c = 1"), {
    code: types.responseErrorCodes.invalid,
    message: /use ALLOW FILTERING/,
  });
}

async function afterAlter() {
  const select = async () => (await prepared("SELECT * FROM t WHERE k = 1 AND c = ?", [0])).first();
  assert.deepEqual((await select()).keys(), ["k", "c", "v"]);
  await client.execute("ALTER TABLE t ADD w int");
  await client.execute("UPDATE t SET w = 7 WHERE k = 1 AND c = 0");
  assert.equal((await select()).w, 7);
}

async function afterRestart() {
  console.log("restart");
  await once(process.stdin, "data");
  for (let tries = 0; ; ++tries) {
    try {
      await prepared(INSERT, [26]);
      break;
    } catch (error) {
      if (error instanceof cassandra.errors.ResponseError || tries === 600) throw error;
      await sleep(100);
    }
  }
  assert.equal((await client.execute("SELECT count(*) FROM t")).first().count.toNumber(), 27);
}

for (const statement of schema.split(";")) await client.execute(statement);
for (const check of [metadata, everyType, batchesAndPages, conditionsAndRefusals, afterAlter, afterRestart]) {
  await check();
}
await client.shutdown();
console.log("passed");
// After a restart of the server, the driver has been seen to outlive its shutdown.
process.stdout.write("", () => process.exit(0));
