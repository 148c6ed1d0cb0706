"""Latency at a fixed arrival rate: half of the most that Cassandra takes."""

from collections.abc import Callable

from bench.cassandra_server import CassandraServer
from bench.generator import Run
from bench.server import Server
from bench.trial import RUNS, Trial

# So many that the generator holds back no request unless the server stalls.
IN_FLIGHT = 1024
# So that a run has its share of flushes and pauses.
LENGTH_OF_RUNS = 5


def measure_latency(trial: Trial[Server], server: Server, key: str, work: Callable[..., Run]) -> None:
    """Sibila is given the rate that Cassandra had; where Cassandra has not run, half of its own most."""
    seconds = trial.size.seconds
    top_rate = trial.warm_up(lambda: work(seconds=seconds).per_second)
    server.await_quiet()
    theirs = trial.results.get(CassandraServer.name, f"{key}.offered")
    rate = theirs.value if theirs and trial.kind is not CassandraServer else round(top_rate / 2)
    # A steady trickle takes other paths than a flood, so it has a warm-up of its own.
    lengths = [2, *[LENGTH_OF_RUNS] * RUNS]
    _, *runs = (work(seconds=length * seconds, rate=rate, in_flight=IN_FLIGHT) for length in lengths)
    trial.record(f"{key}.offered", [rate])
    trial.record(f"{key}.p50", [run.p50_ms for run in runs])
    trial.record(f"{key}.p99", [run.p99_ms for run in runs])
