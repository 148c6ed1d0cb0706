"""Reads and writes with the stock Java driver as client, to show that the ratios are not the generator's."""

import shutil
import subprocess
import time
from functools import cache
from pathlib import Path

from harness.programs import ROOT

from bench.generator import Run
from bench.server import KEYSPACE, Server
from bench.trial import Trial


@cache
def _fetch_jars() -> Path:
    """Of the version that the tests of drivers have."""
    folder = ROOT / "build/bench-driver"
    folder.mkdir(exist_ok=True)
    shutil.copy(ROOT / "tests/drivers/java/pom.xml", folder)
    shutil.rmtree(folder / "jars", ignore_errors=True)
    goal = ["dependency:copy-dependencies", "-DoutputDirectory=jars"]
    subprocess.run(["mvn", "-B", "-q", *goal], cwd=folder, check=True)
    return folder / "jars"


def measure(trial: Trial[Server], server: Server, workload: str) -> None:
    """On a server that has the readings. One process makes all the runs, so that its code is compiled."""
    shape = trial.size.shape
    arguments = [server.port, KEYSPACE, workload, shape.rows, shape.stations]
    java = ["java", "-cp", f"{_fetch_jars()}/*", str(Path(__file__).with_name("Driver.java"))]
    with subprocess.Popen(
        [*java, *map(str, arguments)], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as client:

        def run(seconds: float) -> Run:
            assert client.stdin and client.stdout
            start = time.monotonic()
            print(seconds, file=client.stdin, flush=True)
            operations = client.stdout.readline()
            assert operations, "the Java client has failed"
            return Run(int(operations), time.monotonic() - start)

        run(0)  # It answers once it has connected.
        trial.measure(f"driver.{workload}", server, run, writes=workload == "ingest")
