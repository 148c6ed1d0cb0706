"""Writes the results as Markdown. What has not been measured is left out."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence

from bench import targets
from bench.comparison import MAIN, OTHERS, OURS, SIX, TARGET_OF_MEAN, THEIRS, Measure, mean_ratio
from bench.parts import deletes, growth, large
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
        f"{float(f'{ratio:.3g}'):,g} times"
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
    ours, theirs = (_spread(results.get(server, measure.key)) for server in (OURS, THEIRS))
    release = _value(results.get(targets.RELEASE, measure.key))
    return measure.label, ours, release, theirs, *_verdict(measure, measure.ratio(results))


def _comparisons(results: Results) -> list[str]:
    columns = (OURS, targets.RELEASE, THEIRS, f"{OURS} over {THEIRS}", "Target")
    mean = Measure("", "", TARGET_OF_MEAN)
    means = [
        (f"**Geometric mean, {label}**", "", "", "", *_verdict(mean, mean_ratio(results, state)))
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
    if not any(results.get(OURS, f"{key}.p50") for key in cases):
        return ""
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


def _embedded(results: Results) -> str:
    rows = ((label, _spread(results.get(OURS, f"embedded.{name}"))) for name, label in SIX.items())
    return _table(("Workload", "Embedded, per second"), rows, "Without the network:")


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


def _shown(line: targets.Line, value: float | None) -> str:
    if value is None:
        return ""
    if line.key.endswith((".size", ".waited")):
        return f"{value:,.0f}"
    return f"{value:.1%}" if line.is_share else number(value)


def _beside_release(results: Results, line: targets.Line) -> Row:
    ours, theirs = (_shown(line, line.value(results, one)) for one in (OURS, targets.RELEASE))
    if not ours and not theirs:
        return line.label, ""
    label = line.label
    if (third := targets.THIRD_PARTIES.get(line.key)) and (figure := line.value(results, third)):
        label += f" ({third}: {number(figure)})"
    ratio = None if line.is_share or line.key.endswith(".size") else line.ratio(results, targets.RELEASE)
    verdict = {True: "", False: ": **missed**", None: ": not measured"}[line.is_met(results)]
    target = line.target.text + verdict if line.target else ""
    return label, ours, theirs, ratio_text(ratio) if ratio else "", target


def _tenths(results: Results) -> str:
    figures = {one: results.get(one, "large.load.tenths") for one in (OURS, targets.RELEASE)}
    return _table(
        ("Tenth", *(str(tenth + 1) for tenth in range(large.TENTHS))),
        ((one, *(number(rate / 1000) for rate in figure.runs)) for one, figure in figures.items() if figure),
        "The large load, in thousands of rows per CPU second:",
    )


def _deletions(results: Results, contender: str, nodes: str) -> str:
    def row(name: str, label: str) -> Row:
        read, restarted, first, left, waited, refused = (
            results.get(contender, f"deletes.{nodes}.{name}.{field}")
            for field in ("read", "restarted", "first", "left", "waited", "refused")
        )
        space = f"{left.value:.1%} after {waited.value:.0f} s" if left and waited else ""
        costs = (_value(cost) or ("Refused" if refused else "") for cost in (read, restarted))
        return label, *costs, _value(first), space

    return _table(
        ("The rows went by", "Read", "After a restart", "Its first read, ms", "Folder, over its peak"),
        (row(name, label) for name, (label, _) in deletes.PATTERNS.items()),
        f"{contender}, on {'one node' if nodes == 'one' else 'three nodes'}:",
    )


def _deletions_section(results: Results) -> list[str]:
    contenders = (OURS, targets.RELEASE, THEIRS)
    tables = [_deletions(results, contender, nodes) for contender in contenders for nodes in deletes.SETUPS]
    # Other pages link to this section, so it is never left out.
    return tables if any(tables) else ["Not measured: `./dev bench deletes` does it."]


def _release_section(results: Results) -> list[str]:
    tables = [
        _table(
            (title, OURS, targets.RELEASE, "Ratio", "Target"),
            (_beside_release(results, line) for line in lines),
        )
        for title, lines in targets.TABLES.items()
    ]
    return [*tables, _tenths(results)]


def _cassandra_section(results: Results) -> list[str]:
    return [*_comparisons(results), _latencies(results), _embedded(results), _growth(results)]


def _origins(results: Results) -> str:
    """Which run each figure is from, by the first word of its key."""
    subjects: dict[tuple[str, str, str, str], set[str]] = defaultdict(set)
    for contender, figures in results.figures.items():
        for key, figure in figures.items():
            options = f"`{figure.options}`" if figure.options else ""
            run = (f"{contender} ({figure.version})", figure.when[:10], figure.machine, options)
            subjects[run].add(key.split(".")[0])
    return _table(
        ("Program", "Day", "Machine", "Options", "Figures"),
        ((*run, ", ".join(sorted(subjects[run]))) for run in sorted(subjects, reverse=True)),
    )


def markdown(results: Results) -> str:
    sections = {
        f"Beside {targets.RELEASE.lower()}": _release_section(results),
        "Deletions": _deletions_section(results),
        f"Beside {THEIRS}": _cassandra_section(results),
        "Versions and machines": [_origins(results)],
    }
    return "\n\n".join(
        "\n\n".join([f"## {title}", *filter(None, blocks)])
        for title, blocks in sections.items()
        if any(blocks)
    )


def rewritten(page: str, results: Results) -> str:
    """The page, with new text between its markers."""
    before, rest = page.split(BEGIN)
    return f"{before}{BEGIN}\n\n{markdown(results)}\n\n{END}{rest.split(END)[1]}"
