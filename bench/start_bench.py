"""Times `sibiladb.start()` with a schema, and then the stock Python driver's connection to it."""

import argparse
import importlib
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from cassandra.cluster import Cluster
from harness.programs import ROOT

SCHEMA = ROOT / "examples/test-suites/schema.cql"
ROUNDS_BY_NODES = {1: 30, 3: 10}


def _time_one_start(nodes: int) -> tuple[float, float]:
    """Milliseconds from the call to its return, and to the answer of a first query."""
    start = importlib.import_module("sibiladb").start
    called = time.perf_counter()
    with start(SCHEMA, nodes=nodes) as db:
        started = time.perf_counter()
        with Cluster([db.host], port=db.port) as cluster:
            cluster.connect("app").execute("SELECT name FROM users WHERE email = 'a@example.org'")
            answered = time.perf_counter()
    return (started - called) * 1000, (answered - called) * 1000


def main() -> None:
    parser = argparse.ArgumentParser("./dev bench-start", description=__doc__)
    parser.add_argument("wheel", type=Path)
    wheel = parser.parse_args().wheel
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([sys.executable, "-m", "pip", "install", "-q", "--target", folder, wheel], check=True)
        sys.path.insert(0, folder)
        print(f"Load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores\n")
        print("| Nodes | Starts | Ready, median | First answer, median | First answer, slowest |")
        print("|---|---|---|---|---|")
        for nodes, rounds in ROUNDS_BY_NODES.items():
            ready, answered = zip(*(_time_one_start(nodes) for _ in range(rounds)), strict=True)
            figures = (statistics.median(ready), statistics.median(answered), max(answered))
            print(f"| {nodes} | {rounds} |", *(f"{figure:,.0f} ms |" for figure in figures))


if __name__ == "__main__":
    main()
