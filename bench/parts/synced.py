"""Ingest with a sync before each reply."""

from functools import partial

from bench.generator import Table
from bench.server import Server, Setup
from bench.trial import Trial


def measure(trial: Trial[Server]) -> None:
    with trial.kind(Setup(sync="always")) as server:
        ingest = partial(Table(server.url, trial.size.shape).run, "ingest")
        trial.measure("sync", server, ingest, writes=True, score=lambda one: one.run.per_second)
