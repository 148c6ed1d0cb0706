"""Three nodes with three copies, read and written at QUORUM."""

import os
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from harness.usage import cpu_seconds_by_thread

from bench.generator import Run, Table
from bench.parts.cores import CONNECTIONS_FOR_CORE
from bench.parts.latency import measure_latency
from bench.server import Server, Setup
from bench.sibila_server import SibilaServer
from bench.trial import CPU_TICK_SECONDS, RUNS, Trial

# Flooded while cold, three JVMs on few cores leave their compilers no turn, and stay slow for minutes.
IN_FLIGHT_WHILE_COLD = 4
SECONDS_WHILE_COLD = 10
PARTS = {"three-point": "point", "three-ingest": "ingest", "three-conditional": "conditional"}


def _warm_gently(trial: Trial[Server], work: Callable[..., Run]) -> None:
    seconds = min(SECONDS_WHILE_COLD, 3 * trial.size.seconds)
    trial.warm_up(lambda: work(seconds=seconds, in_flight=IN_FLIGHT_WHILE_COLD).per_second)


def busiest_share(before: dict[int, float], after: dict[int, float]) -> float:
    """Of the CPU time that a process's threads have used between two readings."""
    used = [seconds - before.get(thread, 0) for thread, seconds in after.items()]
    return max(used) / max(sum(used), CPU_TICK_SECONDS)


def _busiest_thread(server: Server, work: Callable[[], Run]) -> float:
    """Its share, on the node where that is largest."""
    before = [cpu_seconds_by_thread(pid) for pid in server.pids]
    work()
    return max(map(busiest_share, before, map(cpu_seconds_by_thread, server.pids)))


def measure(trial: Trial[Server]) -> None:
    workloads = [name for part, name in PARTS.items() if part in trial.parts]
    with trial.kind(Setup(nodes=3)) as server:
        table = Table(server.url, replace(trial.size.shape, replication_factor=3))
        if "point" in workloads:
            table.load(server.bulk_workload)
            server.flush()
        for name in workloads:
            work = partial(table.run, name)
            if trial.kind is not SibilaServer:
                _warm_gently(trial, work)
            trial.measure(f"three.{name}", server, work, writes=name != "point")
            if name != "conditional":
                measure_latency(trial, server, f"three.{name}", work)
            if trial.kind is SibilaServer:
                # A connection is served by one thread, so a lone one would decide the figure.
                connections = CONNECTIONS_FOR_CORE * len(os.sched_getaffinity(0))
                load = partial(work, seconds=trial.size.seconds, connections=connections)
                trial.record(f"three.{name}.busiest", [_busiest_thread(server, load) for _ in range(RUNS)])
