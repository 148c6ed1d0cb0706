"""Runs `sibila bench`."""

import json
import subprocess
from dataclasses import dataclass, replace
from typing import Self

from harness.programs import program


@dataclass(frozen=True)
class Run:
    work: int
    """Operations; of a scan, rows."""
    seconds: float
    p50_ms: float = 0
    p99_ms: float = 0
    max_ms: float = 0

    @property
    def per_second(self) -> float:
        return self.work / self.seconds


@dataclass(frozen=True)
class Shape:
    """Of the data and of the clients. Each field is an option of `sibila bench`."""

    rows: int
    stations: int
    first_row: int = 0
    readings_per_day: int = 288
    tables: int = 1
    connections: int = 1
    replication_factor: int = 1
    consistency: str = "QUORUM"

    def after(self, ingest: Run) -> Self:
        """For the ingest that carries on from this one."""
        return replace(self, first_row=self.first_row + ingest.work)


def generate(target: str, workloads: list[str], shape: Shape, **options: object) -> list[Run]:
    """A wrong reply raises an error."""
    command = [program("sibila"), "bench", target, "--json", "--timeout", "1200", "-w", ",".join(workloads)]
    for name, value in (vars(shape) | options).items():
        command += ["--" + name.replace("_", "-"), str(value)]
    return [
        Run(
            run["rows_read" if run["workload"] == "scan" else "operations"],
            *(run[field] for field in ("seconds", "p50_ms", "p99_ms", "max_ms")),
        )
        for run in map(json.loads, subprocess.check_output(command).splitlines())
    ]


class Table:
    """The readings on one server. Each ingest adds newer ones; reads stay with those of load()."""

    def __init__(self, url: str, shape: Shape) -> None:
        self._url = url
        self._loaded = self._next = shape

    def load(self, workload: str = "ingest") -> None:
        """By "ingest" or "backfill"."""
        self.run(workload)
        self._next = replace(self._loaded, first_row=self._loaded.first_row + self._loaded.rows)

    def run(self, workload: str, **options: object) -> Run:
        if workload != "ingest":
            return generate(self._url, [workload], self._loaded, **options)[0]
        (run,) = generate(self._url, [workload], self._next, **options)
        self._next = self._next.after(run)
        return run
