"""The six main workloads, on readings whose values come to ten times the server's memory."""

from dataclasses import replace
from functools import partial

from bench.generator import Table
from bench.parts.one_node import WRITES
from bench.server import Server
from bench.sibila_server import LITTLE_MEMORY
from bench.trial import Trial

WORKLOADS = ("latest", "point", "slice", "counter", "conditional", "ingest")


def measure(trial: Trial[Server]) -> None:
    rows = trial.size.large_rows
    with trial.kind(LITTLE_MEMORY) as server:
        table = Table(server.url, replace(trial.size.shape, rows=rows))
        table.load(server.bulk_workload)
        server.flush()
        for name in WORKLOADS:
            trial.measure(f"beyond.{name}", server, partial(table.run, name), writes=name in WRITES)
    trial.record("beyond.size", [rows])
