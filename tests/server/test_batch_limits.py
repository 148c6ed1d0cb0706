"""The size that a batch counts for, as Cassandra 5.0.9 counts it, and the settings that limit it."""

import re

import pytest
from harness.programs import Sibila, run
from harness.wire import Connection

LOGGED, UNLOGGED, COUNTER = range(3)
TABLES = [
    "TYPE pair (a int, b text)",
    "TABLE pad (k int PRIMARY KEY, v blob)",
    "TABLE ints (k int, c int, v int, s int STATIC, PRIMARY KEY (k, c))",
    "TABLE counters (k int, c int, n counter, PRIMARY KEY (k, c))",
    "TABLE flat (k int PRIMARY KEY, v text)",
    "TABLE t (k int, c text, d decimal, v text, l list<int>, m map<text, int>, u pair, s text STATIC,"
    " PRIMARY KEY (k, c, d)) WITH CLUSTERING ORDER BY (c DESC, d ASC)",
]
ROW = "WHERE k = 1 AND c = 'abc' AND d = 1.50"
INSERT = "INSERT INTO t (k, c, d, v) VALUES (1, 'abc', 1.50, 'hello')"
# With a partition that brings each batch past the size at which a warning tells it.
SIZES = {
    (INSERT,): 6154,
    (f"{INSERT} USING TTL 60",): 6166,
    (f"{INSERT} USING TTL 60", INSERT): 6166,
    (INSERT, f"UPDATE t SET v = 'z' {ROW}"): 6150,
    (f"{INSERT} USING TIMESTAMP 2", f"UPDATE t USING TIMESTAMP 1 SET v = 'z' {ROW}"): 6154,
    (INSERT, f"DELETE v FROM t {ROW}"): 6149,
    (f"{INSERT} USING TTL 60", f"DELETE FROM t {ROW}"): 6129,
    (INSERT, "DELETE FROM t WHERE k = 1"): 6154,
    ("UPDATE t SET s = 'one' WHERE k = 1", "UPDATE t SET s = 'three' WHERE k = 1"): 6124,
    (f"UPDATE t SET l = [1, 2], m = {{'a': 1}}, u = {{a: 1}} {ROW}",): 6296,
    (f"UPDATE t SET l = l + [1], m['a'] = 1, u.b = 'xy' {ROW}", f"UPDATE t SET m['a'] = 2 {ROW}"): 6254,
    (f"UPDATE t SET m = m + {{'a': 1}} {ROW}", f"DELETE m FROM t {ROW}"): 6141,
    (f"UPDATE t SET m = {{'a': 1}} {ROW}", f"DELETE FROM t {ROW}"): 6129,
    (f"DELETE m FROM t {ROW}", f"DELETE FROM t {ROW}"): 6141,
    (f"UPDATE t SET l = l - [1], v = 'hello' {ROW}",): 6154,
    ("DELETE FROM t WHERE k = 1 AND c = 'abc'", "DELETE FROM t WHERE k = 1 AND c = 'abc'"): 6121,
    ("DELETE FROM t WHERE k = 1 AND c = 'abc' AND d > 1", "DELETE FROM t WHERE k = 1 AND c > 'x'"): 6139,
    ("DELETE FROM ints WHERE k = 1 AND c > 3 AND c < 5", "DELETE FROM ints WHERE k = 1 AND c < 9"): 6159,
    ("DELETE FROM ints WHERE k = 1 AND c < 9", "DELETE FROM ints WHERE k = 1 AND c > 3 AND c < 5"): 6119,
    ("INSERT INTO flat (k, v) VALUES (1, 'hello')", "DELETE FROM flat WHERE k IN (1, 2)"): 6174,
}


def make_tables(client, keyspace):
    client.run(f"USE {keyspace}")
    for table in TABLES:
        client.run(f"CREATE {table}")


@pytest.fixture
def client(server, keyspace):
    with Connection(server.port) as connection:
        make_tables(connection, keyspace)
        yield connection


def send(client, statements, kind=UNLOGGED, padding=None):
    entries = [(statement, []) for statement in statements]
    if padding is not None:
        entries.append(("INSERT INTO pad (k, v) VALUES (0, ?)", [bytes(padding)]))
    return client.batch(entries, kind)


def size_in(reply):
    assert reply.error is None, reply.message
    return int(re.search(r"is of size (\d+)", reply.warnings[0])[1])


def test_each_partition_counts_as_merged(client):
    assert {batch: size_in(send(client, batch, padding=6000)) for batch in SIZES} == SIZES


def test_the_limits_hold_to_the_byte(client):
    def batch(size, other="UPDATE ints SET v = 1 WHERE k = 1 AND c = 1"):
        return send(client, [other], padding=size - 148)

    assert not batch(5120).warnings
    assert size_in(batch(5121)) == 5121
    assert size_in(batch(51200)) == 51200
    assert batch(51201).message.startswith("Batch too large")
    assert batch(60000, f"UPDATE t SET l = l - [1] {ROW}").message.startswith("Batch too large")
    same_partition = batch(60000, "UPDATE ints SET v = 1 WHERE k = 0 AND c = 1")
    assert same_partition.error is None and not same_partition.warnings


def test_batches_of_many_small_writes(client):
    rows = [f"INSERT INTO ints (k, c, v) VALUES ({c % 2}, {c}, 0)" for c in range(900)]
    assert size_in(send(client, rows, LOGGED)) == 44158
    statics = [f"INSERT INTO ints (k, c, v, s) VALUES ({c % 2}, {c}, 0, 0)" for c in range(300)]
    assert size_in(send(client, statics, LOGGED)) == 14806
    steps = [f"UPDATE counters SET n = n + 1 WHERE k = {k} AND c = 0" for k in range(500)]
    assert size_in(send(client, steps[:400] * 2, COUNTER)) == 44000
    assert send(client, steps, COUNTER).message.startswith("Batch too large")


def test_the_limits_are_settings(make_keyspace):
    limits = ["--batch-warn-size", "60K", "--batch-fail-size", "1M", "--batch-warn-partitions", "2"]
    with Sibila(None, *limits) as server, Connection(server.port) as client:
        make_tables(client, make_keyspace(server))
        assert not send(client, [INSERT], padding=55_000).warnings
        assert "threshold of 61440" in send(client, [INSERT], padding=1_000_000).warnings[0]
        assert "--batch-fail-size is 1048576" in send(client, [INSERT], padding=1 << 20).message
        assert "covering 3 partitions" in send(client, ["DELETE FROM t WHERE k IN (1, 2, 3)"]).warnings[0]


@pytest.mark.parametrize(
    "setting",
    ["--write-timeout-ms=0", "--read-timeout-ms=5s", "--batch-fail-size=much", "--batch-warn-size=-1"],
)
def test_a_senseless_limit_is_named(setting):
    result = run("sibila", "serve", "--ephemeral", "--port", "0", setting)
    assert result.returncode == 2
    assert setting.split("=")[0] in result.stderr and "no setting" not in result.stderr
