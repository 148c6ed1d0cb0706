"""Three nodes with three copies, read and written at QUORUM."""

from dataclasses import replace
from functools import partial

from bench.generator import Table
from bench.parts.latency import measure_latency
from bench.server import Setup
from bench.trial import Trial


def measure(trial: Trial) -> None:
    with trial.kind(Setup(nodes=3)) as server:
        table = Table(server.url, replace(trial.size.shape, replication_factor=3))
        table.load()
        server.flush()
        for name in ("point", "ingest"):
            trial.measure(f"three.{name}", server, partial(table.run, name), writes=name == "ingest")
            measure_latency(trial, f"three.{name}", partial(table.run, name))
