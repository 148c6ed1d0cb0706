"""Writes the results as Markdown. What has not been measured is left out."""

import math
from collections.abc import Iterable, Sequence

from bench.comparison import MAIN, OTHERS, OURS, SIX, TARGET_OF_MEAN, THEIRS, Measure, mean_ratio
from bench.parts import growth
from bench.results import Figure, Results

BEGIN, END = "<!-- ./dev bench writes from here -->", "<!-- to here -->"
CHART = "benchmarks.svg"
Row = Sequence[str]


def number(value: float) -> str:
    """To three digits."""
    decimals = 2 - math.floor(math.log10(value)) if value > 0 else 0
    return f"{round(value, decimals):,.{max(decimals, 0)}f}"


def ratio_text(ratio: float) -> str:
    return (
        f"{ratio:.3g} times"
        if ratio >= 0.5
        else f"1/{1 / ratio:.3g}"
        if ratio > 1e-3
        else f"1/{1 / ratio:.0f}"
    )


def _spread(figure: Figure | None) -> str:
    if not figure:
        return ""
    spread = f" ({number(min(figure.runs))} to {number(max(figure.runs))})" if len(figure.runs) > 1 else ""
    return number(figure.value) + spread + (" †" if figure.pinned else "")


def _value(figure: Figure | None) -> str:
    return number(figure.value) if figure else ""


def _table(header: Row, rows: Iterable[Row], caption: str = "") -> str:
    lines = [f"| {' | '.join(row)} |" for row in rows if any(row[1:])]
    head = [f"| {' | '.join(header)} |", "|---" * len(header) + "|"]
    return "\n".join([caption, "", *head, *lines]).strip() if lines else ""


def _verdict(measure: Measure, ratio: float | None) -> Row:
    if ratio is None:
        return "", ""
    target = ratio_text(measure.target).replace("1 times", "no more") if measure.target else ""
    return ratio_text(ratio), target + ("" if measure.is_met(ratio) else ": **missed**")


def _compared(results: Results, measure: Measure) -> Row:
    figures = (_spread(results.get(server, measure.key)) for server in (OURS, THEIRS))
    return measure.label, *figures, *_verdict(measure, measure.ratio(results))


def _comparisons(results: Results) -> list[str]:
    columns = (OURS, THEIRS, "Ratio", "Target")
    mean = Measure("", "", TARGET_OF_MEAN)
    means = [
        (f"**Geometric mean, {label}**", "", "", *_verdict(mean, mean_ratio(results, state)))
        for state, label in (("loaded", "as loaded"), ("flushed", "flushed"))
    ]
    return [
        _table(
            ("Operations per second of server CPU", *columns),
            [*(_compared(results, one) for one in MAIN), *means],
        ),
        f"![The ratios of the table above, and their targets]({CHART})"
        if any(one.ratio(results) for one in MAIN)
        else "",
        _table(("Other measures", *columns), (_compared(results, one) for one in OTHERS)),
    ]


def _latencies(results: Results) -> str:
    cases = {
        "latency.point": "Point read",
        "latency.ingest": "Insert",
        "three.point": "Three nodes: point read",
        "three.ingest": "Three nodes: insert",
    }
    columns = [(server, field) for server in (OURS, THEIRS) for field in ("offered", "p50")]
    return _table(
        (
            "Latency",
            *(
                f"{server}: {'offered a second' if field == 'offered' else 'median, ms'}"
                for server, field in columns
            ),
        ),
        (
            (label, *(_value(results.get(server, f"{key}.{field}")) for server, field in columns))
            for key, label in cases.items()
        ),
        "The rates at which latency was measured, and its median:",
    )


def _layers(results: Results) -> str:
    def row(name: str) -> Row:
        key = name if any(one.key == name for one in MAIN) else f"{name}.flushed"
        server, floor = results.get(OURS, key), results.get(OURS, f"floor.{name}")
        share = f"{server.value / floor.value:.0%}" if server and floor else ""
        return SIX[name], _spread(floor), share, _spread(results.get(OURS, f"embedded.{name}"))

    header = (
        "Workload",
        "RocksDB alone, per CPU second",
        "The server's share of that",
        "Embedded, per second",
    )
    return _table(header, map(row, SIX), "Without the network:")


def _growth(results: Results) -> str:
    def cost(grown: str, name: str) -> str:
        base, large = (results.get(OURS, f"growth.{shape}.{name}") for shape in ("base", grown))
        return f"{base.value / large.value:.2f}" if base and large else ""

    labels = {
        "rows": "Rows",
        "tables": "Tables",
        "connections": "Connections",
        "width": "Rows in a partition",
    }
    return _table(
        ("Ten times the", *(SIX[name] for name in growth.WORKLOADS)),
        ((label, *(cost(grown, name) for name in growth.WORKLOADS)) for grown, label in labels.items()),
        "The CPU time of an operation after one thing has grown, as a multiple of that before:",
    )


def _expiry(results: Results) -> str:
    labels = {"rate": "Rows a second", "worst": "Slowest reply, ms", "megabytes": "Largest folder, MB"}
    series = {
        label: figure.runs for key, label in labels.items() if (figure := results.get(OURS, f"expiry.{key}"))
    }
    periods = max(map(len, series.values()), default=0)
    return _table(
        ("Minute", *(str(period + 1) for period in range(periods))),
        ((label, *map(number, values)) for label, values in series.items()),
        "An ingest whose rows expire as fast as they come:",
    )


def _origins(results: Results) -> str:
    origins = {
        f"- {server} {figure.version} on {figure.when[:10]}, on {figure.machine}."
        for server, figures in results.figures.items()
        for figure in figures.values()
    }
    return "\n".join(["Measured with:", "", *sorted(origins, reverse=True)])


def markdown(results: Results) -> str:
    details = (section(results) for section in (_latencies, _layers, _growth, _expiry, _origins))
    return "\n\n".join(filter(None, [*_comparisons(results), *details]))


def rewritten(page: str, results: Results) -> str:
    """The page, with new text between its markers."""
    before, rest = page.split(BEGIN)
    return f"{before}{BEGIN}\n\n{markdown(results)}\n\n{END}{rest.split(END)[1]}"
