"""Loads readings into one `sibila` program and prints its main rates. For profiling: it records nothing."""

import argparse
import os
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bench.generator import Shape, Table
from bench.parts.large import AGGREGATES, READS, VALUE_BYTES_IN_ROW
from bench.server import Setup
from bench.sibila_server import LITTLE_MEMORY, SibilaServer
from bench.trial import CPU_TICK_SECONDS, Size

WORKLOADS = (*READS, "latest", "scan", *AGGREGATES)


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("./dev bench-quick", description=__doc__)
    parser.add_argument("millions", type=float, help="of rows")
    parser.add_argument("--program", help="the server (default: this build, which also makes the load)")
    parser.add_argument("--memory", default=LITTLE_MEMORY.memory, help="default: %(default)s")
    parser.add_argument("--seconds", type=float, default=2, help="of each kind of read (default: 2)")
    parser.add_argument("--reads", nargs="*", choices=WORKLOADS, default=WORKLOADS, help="default: all")
    parser.add_argument("--perf", type=Path, metavar="FOLDER", help="for a `perf record` of each workload")
    return parser.parse_args()


@contextmanager
def _profiled(server: SibilaServer, folder: Path | None, name: str) -> Iterator[None]:
    if not folder:
        yield
        return
    folder.mkdir(parents=True, exist_ok=True)
    command = ["perf", "record", "-q", "-e", "cpu-clock", "-F", "999", "-p", str(server.pids[0])]
    with subprocess.Popen([*command, "-o", folder / f"{name}.data"]) as perf:
        try:
            yield
        finally:
            perf.send_signal(signal.SIGINT)


def _print_rate(name: str, work: int, unit: str, cpu_seconds: float, seconds: float) -> None:
    rate = work / max(cpu_seconds, CPU_TICK_SECONDS)
    print(f"{name:8}{rate:14,.0f} {unit} per CPU second{work / seconds:14,.0f} a second", flush=True)


def main() -> int:
    options = _parse_arguments()
    if options.program:
        os.environ["BENCH_SIBILA"] = options.program
    rows = round(options.millions * 1e6)
    with SibilaServer(Setup(memory=options.memory)) as server:
        table = Table(server.url, Shape(rows=rows, stations=Size().stations))
        before = server.cpu_seconds()
        with _profiled(server, options.perf, "ingest"):
            run = table.run("ingest")
            server.await_quiet()
        server.flush()
        _print_rate("ingest", rows, "rows ", server.cpu_seconds() - before, run.seconds)
        written = server.written_bytes() / (rows * VALUE_BYTES_IN_ROW)
        print(f"{'written':8}{written:14.2f} bytes for each byte of values")
        print(f"{'disk':8}{server.compacted_bytes() / rows:14.2f} bytes a row", flush=True)

        for name in options.reads:
            before = server.cpu_seconds()
            with _profiled(server, options.perf, name):
                run = table.run(name) if name in AGGREGATES else table.run(name, seconds=options.seconds)
            work = rows if name in AGGREGATES else run.work
            unit = "rows " if name in ("scan", *AGGREGATES) else "reads"
            _print_rate(name, work, unit, server.cpu_seconds() - before, run.seconds)
    return 0


if __name__ == "__main__":
    sys.exit(main())
