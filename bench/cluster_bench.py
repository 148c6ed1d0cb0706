"""Measures three local nodes. docs/benchmarks.md gives the method."""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from harness.programs import program
from harness.usage import resident_megabytes


def start_once() -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        command = [program("sibila"), "cluster", "--nodes", "3", "--port", "0", "--data", folder]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as cluster:
            try:
                assert cluster.stdout and cluster.stdout.readline().startswith(b"ready")
                milliseconds = (time.perf_counter() - start) * 1000
                time.sleep(5)
                pids = [cluster.pid, *(int(path.read_text()) for path in Path(folder).glob("*.pid"))]
                return milliseconds, sum(map(resident_megabytes, pids))
            finally:
                cluster.terminate()


def main() -> int:
    times, sizes = zip(*(start_once() for _ in range(3)), strict=True)
    print(f"Ready in {statistics.median(times):.0f} ms, in {statistics.median(sizes):.0f} MB together")
    return 0


if __name__ == "__main__":
    sys.exit(main())
