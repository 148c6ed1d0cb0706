"""Without a network: the embedded library, and RocksDB alone (rocksdb_floor.cpp)."""

import json
import subprocess
import tempfile

from harness.programs import program

from bench.generator import generate
from bench.trial import RUNS, Trial

AFTER_INGEST = ("latest", "point", "slice", "counter", "conditional")


def measure_embedded(trial: Trial) -> None:
    shape, ingests = trial.size.shape, []
    with tempfile.TemporaryDirectory() as parent:
        for run in range(RUNS):
            folder = f"{parent}/{run}"
            ingests += generate(folder, ["ingest"], shape, sync="periodic")
        trial.record("embedded.ingest", [run.per_second for run in ingests])
        for name in AFTER_INGEST:
            _, *warm = generate(
                folder, [name] * (1 + RUNS), shape, sync="periodic", seconds=trial.size.run_seconds
            )
            trial.record(f"embedded.{name}", [run.per_second for run in warm])


def _floor(trial: Trial) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        arguments = (folder, trial.size.stations, trial.size.shape.rows, trial.size.run_seconds / 2)
        return dict(json.loads(subprocess.check_output([program("rocksdb_floor"), *map(str, arguments)])))


def measure_floor(trial: Trial) -> None:
    runs = [_floor(trial) for _ in range(RUNS)]
    for name in runs[0]:
        trial.record(f"floor.{name}", [run[name] for run in runs])
