"""Measures Cassandra and Sibila in turn, and writes the tables and the chart of docs/benchmarks.md."""

import argparse
import signal
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from harness.programs import ROOT

from bench import chart, tables
from bench.cassandra_server import CassandraServer
from bench.comparison import SIX
from bench.parts import expiry, growth, in_process, one_node, small_server, synced, three_nodes
from bench.results import Results
from bench.server import Server
from bench.sibila_server import SibilaServer
from bench.trial import TINY, Size, Trial

Stage = Callable[[Trial], None]

# Parts that name one stage share a single run of it.
ON_BOTH: dict[str, Stage] = {
    **dict.fromkeys(one_node.PARTS, one_node.measure),
    "start": small_server.measure_start,
    "cycle": small_server.measure_cycle,
    "sync": synced.measure,
    **dict.fromkeys(three_nodes.PARTS, three_nodes.measure),
}
ON_SIBILA: dict[str, Stage] = {
    "floor": in_process.measure_floor,
    "embedded": in_process.measure_embedded,
    "growth": growth.measure,
    "expiry": expiry.measure,
}
# Cassandra goes first, since its top rates set those at which latency is measured.
STAGES: dict[type[Server], dict[str, Stage]] = {CassandraServer: ON_BOTH, SibilaServer: ON_BOTH | ON_SIBILA}
GROUPS = {"all": [*ON_BOTH, *ON_SIBILA], "six": [*SIX], "three": [*three_nodes.PARTS], "report": []}


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("./dev bench", description=__doc__)
    names = [*GROUPS, *GROUPS["all"]]
    parser.add_argument(
        "parts", nargs="*", choices=names, default="all", metavar="PART", help=", ".join(names)
    )
    parser.add_argument("--only", choices=["sibila", "cassandra"], help="keep the other's figures")
    parser.add_argument("--seconds", type=float, help=f"of each run (default: {Size().run_seconds})")
    parser.add_argument("--tiny", action="store_true", help="try the machinery; the figures mean nothing")
    parser.add_argument("--output", type=Path, help="a folder (default: docs, or build/bench if --tiny)")
    return parser.parse_args()


def _write_report(folder: Path, results: Results) -> None:
    page = folder / "benchmarks.md"
    page.write_text(
        tables.rewritten(page.read_text() if page.exists() else tables.BEGIN + tables.END, results)
    )
    if drawing := chart.svg(results):
        (folder / tables.CHART).write_text(drawing)
    print(tables.markdown(results))


def main() -> int:
    options = _parse_arguments()
    named = options.parts if isinstance(options.parts, list) else [options.parts]
    parts = {part for name in named for part in GROUPS.get(name, [name])}
    size = TINY if options.tiny else Size()
    size = replace(size, run_seconds=options.seconds or size.run_seconds)
    folder = options.output or ROOT / ("build/bench" if options.tiny else "docs")
    folder.mkdir(parents=True, exist_ok=True)
    results = Results(folder / "benchmarks.json")

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the servers are stopped
    for kind, stages in STAGES.items():
        if options.only in (None, kind.name.lower()):
            trial = Trial(kind, parts, size, results)
            for stage in dict.fromkeys(stage for part, stage in stages.items() if part in parts):
                stage(trial)
    if not results.figures:
        print(f"Nothing has been measured into {folder}", file=sys.stderr)
        return 1
    _write_report(folder, results)
    return 0


if __name__ == "__main__":
    sys.exit(main())
