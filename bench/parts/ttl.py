"""A long ingest whose rows expire a tenth of the way through it."""

from functools import partial

from bench.generator import Table
from bench.server import Server, Setup
from bench.trial import RUNS, Trial

TTLS_IN_RUN = 10


def measure(trial: Trial[Server]) -> None:
    seconds = trial.size.expiring_seconds
    ttl = max(1, round(seconds / TTLS_IN_RUN))
    with trial.kind(Setup()) as server:
        # Under the default grace period of ten days, Cassandra could drop nothing.
        ingest = partial(Table(server.url, trial.size.shape).run, "ingest", ttl=ttl, gc_grace=ttl // 3)
        length = seconds / RUNS / trial.size.seconds
        trial.measure("ttl.ingest", server, ingest, writes=True, length=length, most_runs=RUNS)
    trial.record("ttl.size", [seconds])
