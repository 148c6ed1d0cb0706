"""How the cost of an operation changes when one thing grows tenfold."""

from dataclasses import replace
from functools import partial

from bench.generator import Shape, Table
from bench.server import Server, Setup
from bench.trial import Trial

WORKLOADS = ("latest", "point", "slice", "ingest")


def _shapes(usual: Shape) -> dict[str, Shape]:
    base = replace(usual, tables=10, connections=10)
    return {
        "base": base,
        "rows": replace(base, rows=base.rows * 10),
        "tables": replace(base, tables=base.tables * 10),
        "connections": replace(base, connections=base.connections * 10),
        "width": replace(base, readings_per_day=base.readings_per_day * 10, stations=base.stations // 10),
    }


def measure(trial: Trial[Server]) -> None:
    for grown, shape in _shapes(trial.size.shape).items():
        with trial.kind(Setup()) as server:
            table = Table(server.url, shape)
            table.load()
            server.flush()
            for name in WORKLOADS:
                work = partial(table.run, name)
                trial.measure(f"growth.{grown}.{name}", server, work, writes=name == "ingest", may_pin=False)
