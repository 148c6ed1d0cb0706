"""Three nodes with three copies, read and written at QUORUM."""

from dataclasses import replace
from functools import partial

from bench.generator import Table
from bench.parts.latency import measure_latency
from bench.server import Server, Setup
from bench.trial import Trial

# Flooded while cold, three JVMs on few cores leave their compilers no turn, and stay slow for minutes.
IN_FLIGHT_WHILE_COLD = 4
SECONDS_WHILE_COLD = 10
PARTS = {"three-point": "point", "three-ingest": "ingest"}


def _warm_gently(trial: Trial[Server], table: Table, workload: str) -> None:
    seconds = min(SECONDS_WHILE_COLD, 3 * trial.size.seconds)
    trial.warm_up(lambda: table.run(workload, seconds=seconds, in_flight=IN_FLIGHT_WHILE_COLD).per_second)


def measure(trial: Trial[Server]) -> None:
    workloads = [name for part, name in PARTS.items() if part in trial.parts]
    with trial.kind(Setup(nodes=3)) as server:
        shape = replace(trial.size.shape, replication_factor=3)
        _warm_gently(trial, Table(server.url, shape), "ingest")
        table = Table(server.url, shape)
        table.load()
        server.flush()
        if "point" in workloads:
            _warm_gently(trial, table, "point")
        for name in workloads:
            trial.measure(f"three.{name}", server, partial(table.run, name), writes=name == "ingest")
            measure_latency(trial, server, f"three.{name}", partial(table.run, name))
