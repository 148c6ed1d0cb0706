"""What a test suite or a laptop feels: the start, the idle memory, and changes of schema."""

import time
from functools import partial

from harness.usage import resident_megabytes
from harness.wire import Connection

from bench.generator import Table
from bench.server import Server, Setup
from bench.trial import RUNS, Trial

LAUNCHES = 9


def milliseconds_to_answer(server: Server) -> float:
    start = time.perf_counter()
    server.start()
    with Connection(server.port, 4) as client:
        client.run("SELECT release_version FROM system.local")
        return (time.perf_counter() - start) * 1000


def measure_start(trial: Trial[Server]) -> None:
    new, idle, again = [], [], []
    for launch in range(LAUNCHES):
        server = trial.kind(Setup(small=True))
        try:
            new.append(milliseconds_to_answer(server))
            if launch < RUNS:
                time.sleep(trial.size.idle_seconds)
                idle.append(sum(map(resident_megabytes, server.pids)))
            server.stop_cleanly()
            again.append(milliseconds_to_answer(server))
        finally:
            server.remove()
    trial.record("start.new", new)
    trial.record("start.again", again)
    trial.record("start.idle", idle)


def measure_cycle(trial: Trial[Server]) -> None:
    with trial.kind(Setup()) as server:
        cycle = partial(Table(server.url, trial.size.shape).run, "cycle")
        trial.measure("cycle", server, cycle, score=lambda one: one.run.per_second)
