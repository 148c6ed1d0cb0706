"""The workloads that share one loaded node, in an order in which none disturbs the next."""

from functools import partial

from bench.generator import Table
from bench.parts import driver
from bench.parts.latency import measure_latency
from bench.server import Server, Setup
from bench.trial import Trial

READS = ("latest", "point", "slice", "scan")
WRITES = ("mix", "counter", "conditional", "ingest")
PARTS = (*READS, *WRITES, "disk", "driver", "latency")


def measure(trial: Trial[Server]) -> None:
    reads = [name for name in READS if name in trial.parts]
    with trial.kind(Setup()) as server:
        table = Table(server.url, trial.size.shape)
        table.load()
        server.await_quiet()
        for name in reads:
            trial.measure(f"{name}.loaded", server, partial(table.run, name))
        server.flush()
        for name in reads:
            trial.measure(f"{name}.flushed", server, partial(table.run, name))
        if "driver" in trial.parts:
            driver.measure(trial, server, "point")
        if "latency" in trial.parts:
            measure_latency(trial, server, "latency.point", partial(table.run, "point"))
        if "disk" in trial.parts:
            trial.record("disk", [server.compacted_bytes() / trial.size.shape.rows])
        for name in WRITES:
            if name in trial.parts:
                trial.measure(name, server, partial(table.run, name), writes=True)
        if "latency" in trial.parts:
            measure_latency(trial, server, "latency.ingest", partial(table.run, "ingest"))
        if "driver" in trial.parts:
            driver.measure(trial, server, "ingest")
