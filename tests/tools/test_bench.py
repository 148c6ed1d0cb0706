"""`sibila bench`: its workloads, and that it notices a server which answers wrongly."""

import json
import time

import pytest
from harness.front import Front
from harness.programs import run
from harness.replies import Opcode
from harness.wire import Connection

WORKLOADS = ["ingest", "latest", "point", "slice", "mix", "scan", "counter", "conditional"]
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
    again = measure(server.url, *data, "-w", "counter,conditional,cycle", "-n", 2)
    assert again["cycle"]["rows_read"] == 2


def test_a_folder_is_measured_in_process(tmp_path):
    wide = ("--stations", 2, "--readings-per-day", 700, "--rows", 2800)
    runs = measure(tmp_path, *wide, "-w", "ingest,latest,slice", "-n", 50, "--sync", "periodic")
    assert runs["slice"]["rows_read"] == 50 * 288
    assert "needs a cql:// target" in bench(tmp_path, "--connections", 2).stderr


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


@pytest.mark.parametrize("damage", ["UPDATE {} SET pressure = 1000.05", "DELETE FROM {}"])
def test_one_wrong_row_fails_every_read(sibila, make_keyspace, damage):
    keyspace = make_keyspace(sibila)
    data = ("--keyspace", keyspace, "--stations", 1, "--rows", 2)
    measure(sibila.url, *data, "-w", "ingest")
    with Connection(sibila.port) as client:
        client.run(
            damage.format(f"{keyspace}.readings")
            + " WHERE station = 'ST-000000' AND day = '2026-01-01' AND ts = '2026-01-01 00:05Z'"
        )
    for workload in ("latest", "point", "slice", "scan"):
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
