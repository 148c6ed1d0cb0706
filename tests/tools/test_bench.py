"""`sibila bench`: its workloads, and that it notices a server which answers wrongly."""

import json
import time
import zlib

import pytest
from harness.front import Front
from harness.programs import run
from harness.replies import Opcode
from harness.wire import Connection, Options

WORKLOADS = ["ingest", "latest", "point", "slice", "mix", "scan", "counter", "conditional"]
OTHER_TABLES = ["chat", "profiles", "carts", "blobs"]
ONE_DAY = ("--stations", 1, "--rows", 288)


def bench(target, *options):
    return run("sibila", "bench", target, "--json", *options)


def measure(target, *options):
    result = bench(target, *options)
    assert result.returncode == 0, result.stderr
    return {one["workload"]: one for one in map(json.loads, result.stdout.splitlines())}


class Forgetful(Front):
    """Runs a prepared statement once, and gives that reply to all that follow."""

    first_reply = None

    def _answer(self, backend, version, opcode, body):
        if opcode != Opcode.EXECUTE:
            return super()._answer(backend, version, opcode, body)
        self.first_reply = self.first_reply or super()._answer(backend, version, opcode, body)
        return self.first_reply


def test_every_workload_passes_its_checks(server, keyspace):
    data = ("--keyspace", keyspace, "--stations", 7, "--rows", 3001, "--tables", 2)
    runs = measure(server.url, *data, "-w", ",".join(WORKLOADS), "-n", 512, "--connections", 3)
    assert [(name, one["operations"]) for name, one in runs.items()] == [
        (name, 3001 if name == "ingest" else 512) for name in WORKLOADS
    ]
    assert [runs[name]["rows_read"] for name in ("latest", "point", "mix", "scan")] == [512, 512, 256, 3001]
    assert 0 < runs["ingest"]["p50_ms"] <= runs["ingest"]["p99_ms"] <= runs["ingest"]["max_ms"]
    again = measure(server.url, *data, "-w", "counter,conditional,cycle,count,average", "-n", 2)
    assert [again[name]["rows_read"] for name in ("cycle", "count", "average")] == [2, 2, 2]


@pytest.mark.parametrize("table", OTHER_TABLES)
def test_the_other_tables_pass_their_checks(server, keyspace, table):
    rows = 20 if table == "blobs" else 300
    data = ("--keyspace", keyspace, "--stations", 7, "--rows", rows)
    runs = measure(server.url, *data, "-w", f"{table}-write,{table}-read", "-n", 30, "--connections", 3)
    assert [one["operations"] for one in runs.values()] == [rows, 30]
    assert runs[f"{table}-read"]["rows_read"] >= 30


@pytest.mark.parametrize(
    ("workload", "table", "key", "damage"),
    [
        ("chat", "messages", "channel, id", "body = 'other'"),
        ("profiles", "profiles", "id", "about = 'other'"),
        ("carts", "carts", "id", "tags = tags + {'other'}"),
        ("carts", "carts", "id", "quantities['other'] = 1"),
        ("carts", "carts", "id", "viewed = viewed + [1]"),
        ("blobs", "blobs", "id", "content = 0x00"),
    ],
)
def test_a_wrong_value_in_another_table_fails_its_read(sibila, make_keyspace, workload, table, key, damage):
    keyspace = make_keyspace(sibila)
    data = ("--keyspace", keyspace, "--stations", 1, "--rows", 1)
    measure(sibila.url, *data, "-w", f"{workload}-write")
    with Connection(sibila.port) as client:
        (row,) = client.run(f"SELECT {key} FROM {keyspace}.{table}").rows
        where = " AND ".join(f"{column} = ?" for column in key.split(", "))
        client.run(f"UPDATE {keyspace}.{table} SET {damage} WHERE {where}", Options(row))
    result = bench(sibila.url, *data, "-w", f"{workload}-read", "-n", 1)
    assert result.returncode == 1 and f"of {workload}-read" in result.stderr


def test_text_compresses_as_prose_does_and_blobs_do_not(sibila, make_keyspace):
    keyspace = make_keyspace(sibila)
    measure(sibila.url, "--keyspace", keyspace, "--rows", 32, "-w", "profiles-write,blobs-write")

    def shrinks_by(select):
        with Connection(sibila.port, 4) as client:
            values = b"".join(value for (value,) in client.run(select).rows)
        return len(values) / len(zlib.compress(values))

    assert 2 < shrinks_by(f"SELECT about FROM {keyspace}.profiles") < 3
    assert shrinks_by(f"SELECT content FROM {keyspace}.blobs LIMIT 3") <= 1


def test_a_folder_is_measured_in_process(tmp_path):
    wide = ("--stations", 2, "--readings-per-day", 700, "--rows", 2800)
    runs = measure(tmp_path, *wide, "-w", "ingest,latest,slice", "-n", 50, "--sync", "periodic")
    assert runs["slice"]["rows_read"] == 50 * 288
    assert "needs a cql:// target" in bench(tmp_path, "--connections", 2).stderr


@pytest.mark.parametrize("rows", [5, 4500])
def test_a_backfill_writes_the_rows_of_an_ingest(server, keyspace, rows):
    data = ("--keyspace", keyspace, "--stations", 7, "--rows", rows, "--tables", 2)
    runs = measure(server.url, *data, "-w", "backfill,scan,count")
    assert runs["backfill"]["operations"] == (5 if rows == 5 else 21) and runs["scan"]["rows_read"] == rows


def test_threads_share_the_operations_and_leave_no_gap(tmp_path):
    options = ("--threads", 3, "--sync", "periodic", "--stations", 7)
    runs = measure(tmp_path / "counted", *options, "--rows", 1001, "-w", ",".join(WORKLOADS), "-n", 512)
    assert [one["operations"] for one in runs.values()] == [1001, *[512] * 7]
    assert [runs[name]["rows_read"] for name in ("point", "scan")] == [512, 2002]
    timed = measure(tmp_path / "timed", *options, "-w", "ingest,scan,count,counter", "--seconds", 0.05)
    assert timed["ingest"]["seconds"] >= 0.05 and timed["ingest"]["p50_ms"] > 0
    wrong = bench(tmp_path / "counted", *options, "--rows", 2000, "-w", "point")
    assert wrong.returncode == 1 and "Wrong reply" in wrong.stderr
    assert "excludes" in bench(":memory:", *options, "--rate", 10).stderr


def test_reads_follow_an_ingest_that_time_has_ended():
    runs = measure(":memory:", "-w", "ingest,latest,counter", "--seconds", 0.05)
    assert all(one["seconds"] >= 0.05 and one["operations"] > 0 for one in runs.values())


def test_the_schema_options_reach_the_server(sibila):
    options = ("--keyspace", "copies", "--replication-factor", 3, "--gc-grace", 20, "--ttl", 600)
    assert bench(sibila.url, *options, *ONE_DAY, "--consistency", "QUORUM").returncode == 1
    measure(sibila.url, *options, *ONE_DAY, "--consistency", "ONE", "-n", 1)
    script = "CONSISTENCY ONE; SELECT ttl(pressure) / 100 FROM copies.readings LIMIT 1; DESC copies"
    shown = run("sibila", "shell", sibila.url, "--format", "csv", "-e", script).stdout
    assert shown.splitlines()[1] in ("5", "6") and "gc_grace_seconds = 20" in shown
    with Connection(sibila.port) as client:
        client.run("DROP KEYSPACE copies")


@pytest.mark.parametrize("damage", ["UPDATE {} SET temperature = 10.05", "DELETE FROM {}"])
def test_one_wrong_row_fails_every_read(sibila, make_keyspace, damage):
    keyspace = make_keyspace(sibila)
    data = ("--keyspace", keyspace, "--stations", 1, "--rows", 2)
    measure(sibila.url, *data, "-w", "ingest")
    with Connection(sibila.port) as client:
        client.run(
            damage.format(f"{keyspace}.readings")
            + " WHERE station = 'ST-000000' AND day = '2026-01-01' AND ts = '2026-01-01 00:05Z'"
        )
    aggregate = "count" if damage.startswith("DELETE") else "average"
    for workload in ("latest", "point", "slice", "scan", aggregate):
        result = bench(sibila.url, *data, "-w", workload, "-n", 256)
        assert (result.returncode, result.stdout) == (1, "") and f"of {workload}" in result.stderr


@pytest.mark.parametrize(
    ("workload", "complaint"),
    [("counter", "rose by 1 in 10 increments"), ("conditional", "applied a second time")],
)
def test_a_server_that_only_says_yes_is_caught(sibila, make_keyspace, workload, complaint):
    with Forgetful(sibila.port) as front:
        options = ("--one-node", "--keyspace", make_keyspace(sibila), *ONE_DAY)
        result = bench(front.url, *options, "-w", workload, "-n", 10)
    assert result.returncode == 1 and complaint in result.stderr


def test_at_a_fixed_rate_a_stall_delays_all_that_fell_due_in_it(sibila, make_keyspace):
    with Front(sibila.port) as front:

        def stall_once(opcode, _body):
            if opcode == Opcode.EXECUTE and front.count(opcode) == 1:
                time.sleep(0.5)

        front.fault = stall_once
        options = ("--one-node", "--keyspace", make_keyspace(sibila), "--in-flight", 1)
        ingest = measure(front.url, *options, "-w", "ingest", "--rate", 100, "--seconds", 0.2)["ingest"]
    assert ingest["operations"] == 20 and ingest["p50_ms"] >= 300
