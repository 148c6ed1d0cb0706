"""Latency at a fixed arrival rate: half of the most that Cassandra takes."""

from collections.abc import Callable

from bench.cassandra_server import CassandraServer
from bench.generator import Run
from bench.trial import RUNS, Trial

# So many that the generator holds back no request unless the server stalls.
IN_FLIGHT = 1024


def measure_latency(trial: Trial, key: str, work: Callable[..., Run]) -> None:
    """Sibila is given the rate that Cassandra had; where Cassandra has not run, half of its own most."""
    seconds = trial.size.run_seconds
    top_rate = trial.warm_up(lambda: work(seconds=seconds).per_second)
    theirs = trial.results.get(CassandraServer.name, f"{key}.offered")
    rate = theirs.median if theirs and trial.kind is not CassandraServer else round(top_rate / 2)
    # A steady trickle takes other paths than a flood, so it has a warm-up of its own.
    _, *runs = (work(seconds=2 * seconds, rate=rate, in_flight=IN_FLIGHT) for _ in range(1 + RUNS))
    trial.record(f"{key}.offered", [rate])
    trial.record(f"{key}.p50", [run.p50_ms for run in runs])
    trial.record(f"{key}.p99", [run.p99_ms for run in runs])
