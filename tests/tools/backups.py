"""What the tests of both kinds of backup write, and ask afterwards."""

import itertools
import threading
from contextlib import contextmanager

from harness.bulk import run_for_each
from harness.programs import run
from harness.wire import ONE, Connection, Options

ALL = 5
NOW = 1_900_000_000
SCRIPT = """
CREATE TYPE k.spot (x int, y int)
CREATE TABLE k.t (k int, c decimal, gone text, v text, m map<text, frozen<spot>>, s int STATIC, \
  PRIMARY KEY (k, c))
CREATE TABLE k.n (k int PRIMARY KEY, n counter)
CREATE TABLE k.wide (k int, c int, v int, PRIMARY KEY (k, c)) WITH CLUSTERING ORDER BY (c DESC)
CREATE TABLE k.busy (k int, c int, PRIMARY KEY (k, c))
CREATE INDEX ON k.t (v)
INSERT INTO k.t (k, c, gone, v, m, s) VALUES (1, 1.00, 'x', 'a', {'p': {x: 1}}, 7) USING TIMESTAMP 10
ALTER TABLE k.t DROP gone
UPDATE k.t USING TTL 600000000 SET v = 'b', m['q'] = {y: 2} WHERE k = 2 AND c = 2
DELETE FROM k.t USING TIMESTAMP 50 WHERE k = 3
UPDATE k.n SET n = n + 5 WHERE k = 1
"""
READS = [
    "SELECT k, c, v, m, s, writetime(v), ttl(v), writetime(m), ttl(m), writetime(s) FROM k.t",
    "SELECT k FROM k.t WHERE v = 'b'",
    "SELECT * FROM k.n",
    "SELECT k, c, v, writetime(v), ttl(v) FROM k.wide",
    "DESCRIBE KEYSPACE k",
]


def fill(client, copies, level):
    client.run(
        f"CREATE KEYSPACE k WITH replication = {{'class': 'SimpleStrategy', 'replication_factor': {copies}}}"
    )
    for cql in SCRIPT.strip().splitlines():
        client.run(cql, Options(consistency=level))
    rows = ((c // 200 if c % 400 < 200 else 0, c, c) for c in range(20_000))
    run_for_each(client, "INSERT INTO k.wide (k, c, v) VALUES (?, ?, ?) USING TTL 600000000", rows, level)
    client.run("DELETE FROM k.wide WHERE k = 0 AND c > 1000 AND c < 5000", Options(consistency=level))


def answers(port, level=ONE):
    with Connection(port) as client:
        return [client.run(cql, Options(consistency=level, now=NOW)).rows for cql in READS]


@contextmanager
def load(port, level):
    """Numbered rows, one after another. Gives the list of those acknowledged."""
    done, stop = [], threading.Event()

    def write():
        with Connection(port) as client:
            for c in itertools.takewhile(lambda _: not stop.is_set(), itertools.count()):
                client.run(f"INSERT INTO k.busy (k, c) VALUES ({c % 5}, {c})", Options(consistency=level))
                done.append(c)

    writer = threading.Thread(target=write)
    writer.start()
    try:
        while len(done) < 20 and writer.is_alive():
            stop.wait(0.01)
        yield done
    finally:
        stop.set()
        writer.join()


def busy_rows(port):
    with Connection(port) as client:
        return sorted(int.from_bytes(row[0]) for row in client.run("SELECT c FROM k.busy").rows)


def succeeds(*arguments):
    result = run("sibila", *arguments)
    assert result.returncode == 0, result.stderr
    return result.stdout


def refusal_of(*arguments):
    result = run("sibila", *arguments)
    assert result.returncode == 1
    return result.stderr
