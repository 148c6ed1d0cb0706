"""Far more readings than fit in the server's memory. One load serves all the parts here."""

import shutil
import tempfile
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

from harness import usage
from harness.wire import Connection

from bench.folder_watch import largest_excess, watched
from bench.generator import Run, Shape, Table
from bench.server import KEYSPACE, Setup
from bench.sibila_server import LITTLE_MEMORY, SibilaServer
from bench.trial import RUNS, Timed, Trial, timed, together

PARTS = ("large-load", "large-read", "large-aggregate", "large-cold", "large-index")
READS = ("point", "slice")
AGGREGATES = ("count", "average")
TENTHS = 10
# A station's name, a date, a timestamp and three doubles, as a client sends them.
VALUE_BYTES_IN_ROW = 9 + 4 + 8 + 3 * 8


def shape_of(trial: Trial[SibilaServer]) -> Shape:
    return Shape(rows=trial.size.large_rows // TENTHS * TENTHS, stations=trial.size.stations)


def _load(trial: Trial[SibilaServer], server: SibilaServer) -> None:
    rows = shape_of(trial).rows
    table = Table(server.url, replace(shape_of(trial), rows=rows // TENTHS))
    with watched(server.folder) as sizes:
        tenths = [timed(server, partial(table.run, "ingest")) for _ in range(TENTHS)]
    # What the last tenth leaves in memory, the first did not inherit. So each is charged a share of it.
    before = server.cpu_seconds()
    server.flush()
    share = (server.cpu_seconds() - before) / TENTHS
    tenths = [Timed(one.run, one.cpu_seconds + share) for one in tenths]
    rates = [one.per_cpu_second for one in tenths]
    trial.record("large.load.size", [rows])
    trial.record("large.load.rate", [together(tenths).per_cpu_second])
    trial.record("large.load.tenths", rates, value=rates[-1] / rates[0])
    trial.record("large.load.written", [server.written_bytes() / (rows * VALUE_BYTES_IN_ROW)])
    trial.record("large.load.excess", [largest_excess(sizes, sizes[-1] // 2) or 0])
    trial.record("large.load.disk", [server.compacted_bytes() / rows])


def _read(trial: Trial[SibilaServer], server: SibilaServer) -> None:
    table = Table(server.url, shape_of(trial))
    for name in READS:
        trial.measure_reads(f"large.read.{name}", server, partial(table.run, name))
    with trial.kind(Setup()) as roomy:
        table = Table(roomy.url, trial.size.shape)
        table.load()
        roomy.flush()
        for name in READS:
            trial.measure_reads(f"large.read.{name}_in_memory", roomy, partial(table.run, name))
    trial.record("large.read.size", [shape_of(trial).rows])


def _read_cold(trial: Trial[SibilaServer], server: SibilaServer) -> None:
    """Few reads, since each warms the caches for the next."""
    table = Table(server.url, shape_of(trial))
    for name in READS:
        medians, kilobytes = [], []
        for _ in range(RUNS):
            server.flush()
            usage.evict_from_cache(server.folder)
            before = usage.disk_bytes(server.pids[0], "read_bytes")
            run = table.run(name, operations=trial.size.cold_reads, in_flight=1)
            medians.append(run.p50_ms)
            kilobytes.append((usage.disk_bytes(server.pids[0], "read_bytes") - before) / 1000 / run.work)
        trial.record(f"large.cold.{name}", medians)
        trial.record(f"large.cold.{name}_kilobytes", kilobytes)
    trial.record("large.cold.size", [shape_of(trial).rows])


def _aggregate(trial: Trial[SibilaServer], server: SibilaServer) -> None:
    shape = shape_of(trial)
    table = Table(server.url, shape)
    for name in AGGREGATES:
        runs = [timed(server, partial(table.run, name))]
        while len(runs) < RUNS and together(runs).cpu_seconds < trial.size.seconds:
            runs.append(timed(server, partial(table.run, name)))
        trial.record(f"large.aggregate.{name}", [one.per_cpu_second * shape.rows for one in runs])
    trial.record("large.aggregate.size", [shape.rows])


def await_index(client: Connection, keyspace: str, name: str) -> None:
    built = f"SELECT * FROM system.\"IndexInfo\" WHERE table_name = '{keyspace}' AND index_name = '{name}'"
    while not client.run(built).rows:
        time.sleep(0.2)


def _index(trial: Trial[SibilaServer], server: SibilaServer) -> None:
    rows = shape_of(trial).rows
    table_bytes = server.compacted_bytes()
    written, used = server.written_bytes(), server.cpu_seconds()
    with Connection(server.port, 4) as client:
        client.socket.settimeout(None)
        client.run(f"CREATE INDEX by_temperature ON {KEYSPACE}.readings (temperature) USING 'sai'")
        await_index(client, KEYSPACE, "by_temperature")
    server.await_quiet()
    server.flush()
    written, used = server.written_bytes() - written, server.cpu_seconds() - used
    with Connection(server.port, 4) as client:
        (row,) = client.run(f"SELECT station, ts, toJson(temperature) FROM {KEYSPACE}.readings LIMIT 1").rows
        assert row[2]
        found = client.run(
            f"SELECT station, ts FROM {KEYSPACE}.readings WHERE temperature = {row[2].decode()} LIMIT 1"
        )
        assert found.rows == [row[:2]], "the index misses the table's first row"
    trial.record("large.index.written", [written / table_bytes])
    trial.record("large.index.rate", [Timed(Run(rows, 0), used).per_cpu_second])
    trial.record("large.index.size", [rows])


def measure(trial: Trial[SibilaServer]) -> None:
    with tempfile.TemporaryDirectory(prefix="sibila-bench-") as scratch:
        folder = (trial.kept or Path(scratch)) / f"{trial.kind.option}-{shape_of(trial).rows}"
        # This file says that the folder holds the whole load, and nothing else.
        loaded = folder.with_suffix(".loaded")
        if "large-load" in trial.parts or not loaded.exists():
            loaded.unlink(missing_ok=True)
            shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True, exist_ok=True)
        with trial.kind(LITTLE_MEMORY, folder) as server:
            if not loaded.exists():
                _load(trial, server)
                loaded.touch()
            server.await_quiet()
            if "large-read" in trial.parts:
                _read(trial, server)
            if "large-aggregate" in trial.parts:
                _aggregate(trial, server)
            if "large-cold" in trial.parts:
                _read_cold(trial, server)
        if "large-index" in trial.parts:
            copy = shutil.copytree(folder, Path(scratch) / "indexed")
            with trial.kind(LITTLE_MEMORY, copy) as server:
                _index(trial, server)
