"""What the tests of `sibila copy` share: a keyspace of everything, and a judge other than --verify."""

import time

from cassandra.cluster import Cluster
from cassandra.metadata import protect_name
from cassandra.protocol import _ProtocolHandler as ProtocolHandler
from harness.bulk import run_for_each
from harness.programs import run
from harness.wire import Connection

NATIVE = {
    "ascii": "'plain'",
    "bigint": "-9223372036854775808",
    "blob": "0x00ff",
    "boolean": "false",
    "date": "'1969-12-31'",
    "decimal": "1.2500",
    "double": "-0.0",
    "duration": "-2mo3d4h",
    "float": "NaN",
    "inet": "'::1'",
    "int": "2147483647",
    "smallint": "-300",
    "text": "'it''s ñ 😀'",
    "time": "'23:59:59.999999999'",
    "timestamp": "-1",
    "timeuuid": "ffffffff-0000-1000-8000-000000000000",
    "tinyint": "-128",
    "uuid": "00000000-0000-4000-8000-000000000000",
    "varint": "123456789012345678901234567890",
}
COMPOSITE = {
    "list<int>": "[3, 1, 3]",
    "set<text>": "{'', 'b'}",
    "map<text, frozen<list<spot>>>": "{'a': [{x: 1}], 'b': []}",
    "frozen<set<int>>": "{}",
    "frozen<map<int, text>>": "{1: ''}",
    "tuple<int, text, int>": "(1, null, null)",
    "vector<float, 3>": "[1.5, 0, -2]",
    "area": "{\"Name\": 'n', corners: [{x: 1, y: 2}]}",
    "frozen<spot>": "{y: 2}",
}
TYPES = NATIVE | COMPOSITE
NAMES = [f"v{i}" for i in range(len(TYPES))]
ROW = "WHERE k = 1 AND c = 1"

# TTLs differ by far more than SLACK_SECONDS.
EVERYTHING = f"""
CREATE TYPE spot (x int, y int, z int)
CREATE TYPE area ("Name" text, corners frozen<list<spot>>)
CREATE TYPE unused (a int)
CREATE TABLE types (k int PRIMARY KEY, {", ".join(map(" ".join, zip(NAMES, TYPES, strict=True)))}) \
  WITH comment = 'it''s all' AND gc_grace_seconds = 1234 \
  AND compaction = {{'class': 'LeveledCompactionStrategy'}}
INSERT INTO types (k, {", ".join(NAMES)}) VALUES (1, {", ".join(TYPES.values())})
INSERT INTO types (k, {", ".join(NAMES)}) VALUES (2, {", ".join(TYPES.values())}) \
  USING TTL 9000 AND TIMESTAMP -7
INSERT INTO types (k, v0, v2, v10) VALUES (3, '', 0x, blobAsInt(0x))
CREATE INDEX by_text ON types (v12)
CREATE INDEX by_number ON types (v10) USING 'sai'
CREATE INDEX by_key ON types (keys(v21))

CREATE TABLE cells (k int, c int, a text, b text, l list<text>, s set<int>, m map<text, int>, u spot, \
  shared text STATIC, shared_list list<int> STATIC, PRIMARY KEY (k, c)) WITH default_time_to_live = 500000
UPDATE cells USING TIMESTAMP 10 AND TTL 0 \
  SET a = 'a', l = ['x', 'y'], s = {{1}}, m = {{'p': 1}}, u.x = 1 {ROW}
UPDATE cells USING TIMESTAMP 20 AND TTL 2000 SET b = 'b', l = l + ['x'], s = s + {{0, 2}}, u.z = 3 {ROW}
UPDATE cells USING TIMESTAMP 30 AND TTL 3000 SET l = ['z'] + l, m['q'] = 2 {ROW}
UPDATE cells USING TIMESTAMP 40 AND TTL 4000 SET shared = 's', shared_list = [1, 2] WHERE k IN (1, 2)
UPDATE cells USING TIMESTAMP 50 SET shared_list = shared_list + [1] WHERE k = 1
UPDATE cells SET u.y = 2 WHERE k = 1 AND c = 2
UPDATE cells SET a = 'deleted' WHERE k = 3 AND c = 1
DELETE FROM cells WHERE k = 3

CREATE TABLE "OnlyKeys" ("A b" text, day date, "select" frozen<spot>, at timestamp, \
  PRIMARY KEY (("A b", day), "select", at)) WITH CLUSTERING ORDER BY ("select" ASC, at DESC)
INSERT INTO "OnlyKeys" ("A b", day, "select", at) VALUES ('', '2024-02-29', {{x: 1}}, 1)
INSERT INTO "OnlyKeys" ("A b", day, "select", at) VALUES ('', '2024-02-29', {{x: 1}}, 2) USING TTL 5000
INSERT INTO "OnlyKeys" ("A b", day, "select", at) VALUES ('b', '2024-02-29', {{y: 1}}, 3) USING TTL 31536000
INSERT INTO cells (k, c) VALUES (1, 3) USING TTL 0
INSERT INTO cells (k, c) VALUES (1, 4) USING TTL 6000

CREATE TABLE counts (k int, c int, n counter, m counter, total counter STATIC, PRIMARY KEY (k, c))
UPDATE counts SET n = n + 5, m = m - 9223372036854775807, total = total + 7 {ROW}
UPDATE counts SET n = n + 0 WHERE k = 1 AND c = 2
UPDATE counts SET total = total - 1 WHERE k = 2

CREATE TABLE large (k int PRIMARY KEY, l list<int>, s set<int>, b blob)
INSERT INTO large (k, l, s, b) \
  VALUES (1, {[i % 1000 for i in range(5000)]}, {set(range(5000))}, 0x{"ab" * 300_000})
CREATE TABLE wide (k int, c int, v int, s int STATIC, PRIMARY KEY (k, c)) WITH CLUSTERING ORDER BY (c DESC)
CREATE TABLE empty (k int PRIMARY KEY, v int)
"""
SLACK_SECONDS = 15


def execute(server, keyspace, script):
    """A statement on each line."""
    with Connection(server.port) as client:
        client.run(f"USE {keyspace}")
        for cql in filter(str.strip, script.splitlines()):
            client.run(cql)


def fill_with_everything(server, keyspace):
    execute(server, keyspace, EVERYTHING)
    with Connection(server.port) as client:
        # Pages end inside partitions, between them, and on some that have only statics.
        for k in range(3):
            rows = ((k, c, c) for c in range(400))
            run_for_each(
                client, f"INSERT INTO {keyspace}.wide (k, c, v) VALUES (?, ?, ?) USING TTL 7000", rows
            )
        for first in range(0, 1000, 100):
            rows = ((k, k) for k in range(first, first + 100))
            run_for_each(client, f"INSERT INTO {keyspace}.wide (k, s) VALUES (?, ?)", rows)


def copy(*arguments):
    """What a copy that must succeed prints."""
    done = run("sibila", "copy", *arguments)
    assert (done.returncode, done.stderr) == (0, ""), done.stdout + done.stderr
    return done.stdout


def refusal(*arguments, status=1):
    done = run("sibila", "copy", *arguments)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def contents(server, keyspace):
    """By the stock driver: for each table, its values and write times as text, and when its cells expire."""
    with Cluster(["127.0.0.1"], server.port, schema_metadata_enabled=False) as cluster:
        session = cluster.connect()
        session.client_protocol_handler = ProtocolHandler  # The compiled one fails on a null in a list.
        tables = {}
        for column in session.execute(
            "SELECT * FROM system_schema.columns WHERE keyspace_name = %s", [keyspace]
        ):
            tables.setdefault(column.table_name, []).append(column)
        return {name: _read(session, f"{keyspace}.{protect_name(name)}", tables[name]) for name in tables}


def _read(session, table, columns):
    timed = [protect_name(c.column_name) for c in columns if c.position < 0 and c.type != "counter"]
    selectors = [protect_name(c.column_name) for c in columns] + [f"writetime({name})" for name in timed]
    selectors += [f"ttl({name})" for name in timed]
    aliased = ", ".join(f"{selector} AS s{i}" for i, selector in enumerate(selectors))
    rows = list(session.execute(f"SELECT {aliased} FROM {table}", timeout=120))
    now, split = time.time(), len(selectors) - len(timed)
    ttls = [ttl for row in rows for one in row[split:] for ttl in (one if isinstance(one, list) else [one])]
    return [repr(row[:split]) for row in rows], [ttl and now + ttl for ttl in ttls]


def assert_alike(ours, theirs):
    assert ours.keys() == theirs.keys()
    for table, (rows, expiries) in ours.items():
        assert rows == theirs[table][0], table
        for one, other in zip(expiries, theirs[table][1], strict=True):
            assert abs((one or 0) - (other or 0)) <= SLACK_SECONDS, table
