"""The options that make a server fit for an application's tests."""

import json
import subprocess
import sys
import time
from pathlib import Path

import pytest
from harness.bulk import create_table
from harness.cluster import eventually
from harness.folders import refusal_to_serve
from harness.programs import Sibila, program, run
from harness.replies import Code
from harness.script import await_views
from harness.wire import QUORUM, Connection, Options

pytestmark = pytest.mark.sanitized

# It starts the server on a thread that then ends, as one of a test runner's pool may.
RUNNER = """
import subprocess, sys, threading
def start():
    server = subprocess.Popen(sys.argv[1:], stdout=subprocess.PIPE, text=True)
    started.extend([server, server.stdout.readline().split(":")[-1].strip()])
started = []
thread = threading.Thread(target=start)
thread.start()
thread.join()
print(started[0].pid, started[1], flush=True)
input()
"""


def is_running(pid):
    try:
        return "\tZ (zombie)" not in Path(f"/proc/{pid}/status").read_text()
    except (FileNotFoundError, ProcessLookupError):
        return False


def control(client, action, amount):
    return client.query(f"INSERT INTO system.test_controls (action, amount) VALUES ('{action}', {amount})")


def test_it_ends_with_its_parent_and_not_with_its_parents_thread():
    serve = [program("sibila"), "serve", "--ephemeral", "--port", "0", "--end-with-parent"]
    with subprocess.Popen(
        [sys.executable, "-c", RUNNER, *serve], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as runner:
        pid, port = map(int, runner.stdout.readline().split())
        eventually(lambda: len(list(Path(f"/proc/{runner.pid}/task").iterdir())) == 1)
        with Connection(port) as client:
            for _ in range(200):
                client.run("SELECT key FROM system.local")
        runner.kill()
    eventually(lambda: not is_running(pid))


@pytest.mark.parametrize(
    "names",
    [
        ["V1__a.cql", "V1.1__b.CQL", "V2__c.cql", "v10__d.sql", "R__e.cql"],
        ["1_a.up.cql", "002_b.up.cql", "10_c.up.cql", "20240101_d.cql", "20240101000000000000001_e.cql"],
    ],
)
def test_migrations_run_in_the_order_of_their_numbers(tmp_path, names):
    folder = tmp_path / "migrations"
    folder.mkdir()
    (tmp_path / "keyspace.cql").write_text(
        "CREATE KEYSPACE k WITH replication = {'class': 'SimpleStrategy'}; USE k;"
        "CREATE TABLE log (k int PRIMARY KEY, done list<text>);"
    )
    for name in names:
        (folder / name).write_text(f"UPDATE log SET done = done + ['{name}'] WHERE k = 0;")
    for name in ("U2__c.cql", "10_c.down.cql", "README.md", "._V1__a.cql"):
        (folder / name).write_text("DROP TABLE log;")
    with Sibila(None, "--init", tmp_path / "keyspace.cql", folder) as server:
        shown = run("sibila", "shell", server.url, "--format", "json", "-e", "SELECT done FROM k.log").stdout
    assert json.loads(shown) == [{"done": names}]


def test_a_data_folder_gets_the_scripts_that_are_new(tmp_path):
    data, folder = tmp_path / "data", tmp_path / "migrations"
    folder.mkdir()

    def write(name, word):
        (folder / name).write_text(f"UPDATE log SET done = done + ['{word}'] WHERE k = 0;")

    def start(given=folder):
        with Sibila(data, "--init", given) as server:
            shown = run("sibila", "shell", server.url, "--format", "json", "-e", "SELECT done FROM k.log")
            return "".join(json.loads(shown.stdout)[0]["done"]) + "!" * server.log.count("is not run")

    (folder / "V0__log.cql").write_text(
        "CREATE KEYSPACE k WITH replication = {'class': 'SimpleStrategy'}; USE k;"
        "CREATE TABLE log (k int PRIMARY KEY, done list<text>);"
    )
    write("V1__first.cql", "a")
    assert start() == "a"
    write("V2__same_text.cql", "a")
    assert start() == start() == "aa"
    (folder / "V1__first.cql").rename(folder / "V1__renamed.cql")
    write("V3__third.cql", "b")
    assert start() == "aab"
    write("V3__third.cql", "c")
    assert "V3__third.cql has run on this data folder" in refusal_to_serve(data, "--init", folder)
    assert start(folder / "V3__third.cql") == "aab!"
    (data / "INITIALISED").write_text("")  # As release 0.1.0 leaves it.
    assert start() == "aab"


def test_a_folder_without_scripts_or_with_a_bad_one_stops_the_start(tmp_path):
    def complaint():
        result = run("sibila", "serve", "--ephemeral", "--port", "0", "--init", tmp_path)
        assert result.returncode == 1
        return result.stderr

    assert "has no .cql or .sql file" in complaint()
    (tmp_path / "1.cql").write_text("\nUSE absent;")
    assert "1.cql:2" in complaint()


def test_one_node_takes_a_production_keyspace_only_if_asked(sibila):
    create = (
        "CREATE KEYSPACE production WITH replication = {'class': 'NetworkTopologyStrategy', 'eu': 3, 'us': 3}"
    )
    with Connection(sibila.port) as client:
        assert client.query(create).error == Code.Configuration
    with Sibila(None, "--any-replication") as server, Connection(server.port) as client:
        assert client.run(create).warnings == []
        client.run("CREATE TABLE production.t (k int PRIMARY KEY)")
        for level in range(1, 8):
            client.run(
                f"INSERT INTO production.t (k) VALUES ({level}) IF NOT EXISTS", Options(consistency=level)
            )
            assert len(client.run("SELECT * FROM production.t", Options(consistency=level)).rows) == level
        assert b"'eu': '3', 'us': '3'" in client.run("DESCRIBE KEYSPACE production").rows[0][3]
        assert len(run("sibila", "export", server.url, "production.t", "-").stdout.split()) == 8


def test_the_clock_moves_on_for_expiry_and_later_writes_still_win():
    with Sibila(None, "--test-controls") as server, Connection(server.port) as client:
        create_table(client, "t (k int PRIMARY KEY, v text)")
        client.run(
            "CREATE MATERIALIZED VIEW k.by_v AS SELECT v, count(*) AS n FROM k.t GROUP BY v PRIMARY KEY (v)"
        )
        await_views(client, "k")
        client.run("INSERT INTO k.t (k, v) VALUES (1, 'brief') USING TTL 3600")
        assert control(client, "advance_clock", 3000).error is None
        assert 0 < int.from_bytes(client.run("SELECT ttl(v) FROM k.t").rows[0][0]) <= 600
        control(client, "advance_clock", 600)
        assert client.run("SELECT * FROM k.t").rows == []
        eventually(lambda: client.run("SELECT * FROM k.by_v").rows == [])
        client.run("INSERT INTO k.t (k, v) VALUES (1, 'first') IF NOT EXISTS")
        client.run("UPDATE k.t SET v = 'second' WHERE k = 1", Options(timestamp=time.time_ns() // 1000))
        assert client.run("SELECT v FROM k.t").rows == [[b"second"]]


@pytest.mark.parametrize(
    ("action", "errors"),
    [
        ("time_out", [Code.ReadTimeout, Code.WriteTimeout, Code.WriteTimeout]),
        ("unavailable", [Code.Unavailable] * 3),
    ],
)
def test_the_next_requests_fail_and_do_nothing(action, errors):
    with Sibila(None, "--test-controls") as server, Connection(server.port) as client:
        create_table(client, "t (k int PRIMARY KEY)")
        assert control(client, action, 3).error is None
        client.run("SELECT * FROM system.local")
        statements = [
            "SELECT * FROM k.t",
            "INSERT INTO k.t (k) VALUES (1)",
            "INSERT INTO k.t (k) VALUES (2) IF NOT EXISTS",
        ]
        assert [client.query(cql, Options(consistency=QUORUM)).error for cql in statements] == errors
        assert client.run("SELECT * FROM k.t").rows == []
        assert "The actions are" in control(client, "explode", 1).message
        assert "negative" in control(client, "advance_clock", -1).message


def test_the_controls_are_off_unless_asked_for_and_are_not_for_a_cluster(sibila):
    with Connection(sibila.port) as client:
        assert "--test-controls" in control(client, "unavailable", 1).message
    for option in ("--test-controls", "--any-replication"):
        refused = run("sibila", "serve", "--ephemeral", "--port", "0", "--seeds", "127.0.0.1", option)
        assert refused.returncode != 0 and option in refused.stderr
