"""The embedded library, which has no network."""

import tempfile

from bench.generator import generate
from bench.server import Server
from bench.trial import RUNS, Trial

AFTER_INGEST = ("latest", "point", "slice", "counter", "conditional")


def measure(trial: Trial[Server]) -> None:
    shape, ingests = trial.size.shape, []
    with tempfile.TemporaryDirectory() as parent:
        for run in range(RUNS):
            folder = f"{parent}/{run}"
            ingests += generate(folder, ["ingest"], shape, sync="periodic")
        trial.record("embedded.ingest", [run.per_second for run in ingests])
        for name in AFTER_INGEST:
            _, *warm = generate(
                folder, [name] * (1 + RUNS), shape, sync="periodic", seconds=trial.size.seconds
            )
            trial.record(f"embedded.{name}", [run.per_second for run in warm])
