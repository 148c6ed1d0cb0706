"""Measures Sibila and Cassandra in turn, on this machine. docs/benchmarks.md gives the method."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from harness.cassandra import Cassandra, free_port
from harness.programs import Sibila, program
from harness.wire import Connection

RUNS = 3
LOADED_ROWS = 2_000_000
Figures = dict[str, list[float]]


def cpu_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def resident_megabytes(pid: int, field: str = "VmRSS") -> float:
    return int(Path(f"/proc/{pid}/status").read_text().split(f"{field}:")[1].split()[0]) / 1024


def _await_answer(port: int) -> None:
    deadline = time.monotonic() + 240
    while True:
        try:
            with Connection(port, 4) as client:
                client.run("SELECT release_version FROM system.local")
                return
        except OSError:
            assert time.monotonic() < deadline, "the server did not answer"
            time.sleep(0.001)


@contextmanager
def _launch_sibila(port: int) -> Iterator[int]:
    with tempfile.TemporaryDirectory() as folder:
        process = subprocess.Popen(
            [program("sibila"), "serve", "--data", folder, "--port", str(port)], stdout=subprocess.DEVNULL
        )
        try:
            yield process.pid
        finally:
            process.kill()
            process.wait()


@contextmanager
def _launch_cassandra(port: int) -> Iterator[int]:
    server = Cassandra(port, heap="512M", benchmark=True)
    try:
        server.launch()
        yield server.pid
    finally:
        server.stop()


def measure_start(name: str) -> Figures:
    figures: Figures = {"Launch to first answer, ms": [], "Memory when idle, MB": []}
    for _ in range(RUNS):
        port, start = free_port(), time.perf_counter()
        with (_launch_sibila if name == "Sibila" else _launch_cassandra)(port) as pid:
            _await_answer(port)
            figures["Launch to first answer, ms"].append((time.perf_counter() - start) * 1000)
            time.sleep(5)
            figures["Memory when idle, MB"].append(resident_megabytes(pid))
    return figures


def _await_quiet(pid: int) -> None:
    """Until flushes and compactions have ended, so that their CPU time is counted."""
    for _ in range(120):
        before = cpu_seconds(pid)
        time.sleep(0.5)
        if cpu_seconds(pid) - before < 0.05:
            return


def measure_load(url: str, pid: int, operations: int) -> Figures:
    def bench(*options: object) -> tuple[float, float]:
        before = cpu_seconds(pid)
        output = subprocess.check_output(
            [program("sibila"), "bench", url, "--json", "--timeout", "60", *map(str, options)]
        )
        _await_quiet(pid)
        run = json.loads(output)
        return run["operations"] / (cpu_seconds(pid) - before), run["per_second"]

    def repeat(label: str, one_run: Callable[[int], tuple[float, float]]) -> Figures:
        per_cpu, per_second = zip(*map(one_run, range(RUNS)), strict=True)
        return {f"{label}, per second of server CPU": list(per_cpu), f"{label}, per second": list(per_second)}

    bench("-w", "ingest", "--rows", LOADED_ROWS)
    bench("-w", "latest", "--rows", LOADED_ROWS, "-n", 2 * operations)
    reads = repeat("Latest row", lambda _: bench("-w", "latest", "--rows", LOADED_ROWS, "-n", operations))
    return (
        repeat(
            "Ingest",
            lambda run: bench(
                "-w", "ingest", "--first-row", LOADED_ROWS + run * operations, "--rows", operations
            ),
        )
        | reads
    )


def _summary(runs: list[float]) -> str:
    return f"{statistics.median(runs):,.0f} ({min(runs):,.0f} to {max(runs):,.0f})"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--operations", type=int, default=1_000_000, help="in each timed run")
    operations = parser.parse_args().operations
    ours, theirs = measure_start("Sibila"), measure_start("Cassandra")
    with tempfile.TemporaryDirectory() as folder, Sibila(Path(folder), "--sync", "periodic") as sibila:
        ours |= measure_load(sibila.url, sibila.pid, operations)
    with Cassandra(benchmark=True) as cassandra:
        theirs |= measure_load(cassandra.url, cassandra.pid, operations)
    print("| Measure | Sibila | Cassandra | Ratio |\n|---|---|---|---|")
    for measure, runs in ours.items():
        ratio = statistics.median(runs) / statistics.median(theirs[measure])
        shown = f"{ratio:.1f} times" if ratio > 0.5 else f"1/{1 / ratio:.0f}"
        print(f"| {measure} | {_summary(runs)} | {_summary(theirs[measure])} | {shown} |")
    return 0


if __name__ == "__main__":
    sys.exit(main())
