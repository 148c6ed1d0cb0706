"""How the rate grows with cores: embedded, with a thread for each, and as a server."""

import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from bench.generator import Table, generate
from bench.server import Server, Setup
from bench.trial import RUNS, Trial

# The read comes first, so that a server has not yet grown when it is read.
WORKLOADS = ("point", "conditional", "ingest")
COUNTS = (1, 2, 4, 8, 16)
CONNECTIONS_FOR_CORE = 2
IN_FLIGHT_ON_CONNECTION = 128


@contextmanager
def _on_cores(cores: Sequence[int]) -> Iterator[None]:
    """The programs that start in this block have only those cores, for life."""
    before = os.sched_getaffinity(0)
    os.sched_setaffinity(0, cores)
    try:
        yield
    finally:
        os.sched_setaffinity(0, before)


def measure_threads(trial: Trial[Server]) -> None:
    """One thread also runs with two cores, where its flushes and compactions have one to themselves."""
    cores = sorted(os.sched_getaffinity(0))
    placings = {str(count): (count, cores[:count]) for count in COUNTS if count <= len(cores)}
    placings["spare"] = (1, cores[:2])
    shape, seconds = trial.size.shape, trial.size.seconds

    with tempfile.TemporaryDirectory(prefix="sibila-bench-") as loaded:
        generate(loaded, ["ingest"], shape, sync="periodic")

        def rate(name: str, threads: int, its_cores: list[int]) -> float:
            options = {"sync": "periodic", "threads": threads}
            with _on_cores(its_cores), tempfile.TemporaryDirectory(prefix="sibila-bench-") as empty:
                if name == "point":  # The first of the two runs fills the cache.
                    return generate(loaded, [name] * 2, shape, seconds=seconds / 2, **options)[1].per_second
                return generate(empty, [name], shape, seconds=seconds, **options)[0].per_second

        for name in WORKLOADS:
            # In turn, so that a drift of the machine bears on all alike.
            rounds = [{key: rate(name, *placing) for key, placing in placings.items()} for _ in range(RUNS)]
            for key in placings:
                trial.record(f"threads.{name}.{key}", [rates[key] for rates in rounds])


def measure_server(trial: Trial[Server]) -> None:
    """The load generator has the upper half of the machine, and the server some of the lower."""
    cores = sorted(os.sched_getaffinity(0))
    half = len(cores) // 2
    for count in (one for one in COUNTS if one <= half):
        connections = CONNECTIONS_FOR_CORE * count
        options = {"seconds": trial.size.seconds, "in_flight": connections * IN_FLIGHT_ON_CONNECTION}
        server = trial.kind(Setup())
        try:
            with _on_cores(cores[:count]):
                server.start()
            table = Table(server.url, replace(trial.size.shape, connections=connections))
            table.load()
            for name in WORKLOADS:
                server.await_quiet()
                with _on_cores(cores[half:]):
                    _, *warm = [table.run(name, **options).per_second for _ in range(1 + RUNS)]
                trial.record(f"cores.{name}.{count}", warm)
        finally:
            server.remove()
