"""Writes the results as Markdown. What has not been measured is left out."""

from collections import defaultdict

from bench import speed_tables, targets
from bench.comparison import OURS, REDIS, THEIRS
from bench.markdown import VERDICTS, Row, number, plain, ratio_text, table
from bench.parts import deletes, large
from bench.results import Figure, Results

BEGIN, END = "<!-- ./dev bench writes from here -->", "<!-- to here -->"


def _shown(line: targets.Line, value: float | None) -> str:
    if value is None:
        return ""
    if line.is_whole:
        return f"{value:,.0f}"
    return f"{value:.1%}" if line.is_share else number(value)


def _beside_release(results: Results, line: targets.Line) -> Row:
    ours, theirs = (_shown(line, line.value(results, one)) for one in (OURS, targets.RELEASE))
    if not ours and not theirs:
        return line.label, ""
    label = line.label
    if (third := targets.THIRD_PARTIES.get(line.key)) and (figure := line.value(results, third)):
        label += f" ({third}: {number(figure)})"
    ratio = None if line.is_share or line.is_whole else line.ratio(results, targets.RELEASE)
    target = line.target.text + VERDICTS[line.is_met(results)] if line.target else ""
    return label, ours, theirs, ratio_text(ratio) if ratio else "", target


def _tenths(results: Results) -> str:
    figures = {one: results.get(one, "large.load.tenths") for one in (OURS, targets.RELEASE)}
    return table(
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
        costs = (plain(cost) or ("Refused" if refused else "") for cost in (read, restarted))
        return label, *costs, plain(first), space

    return table(
        (
            "The rows went by",
            "A read, over one of a lone row",
            "After a restart",
            "Its first read, ms",
            "Folder, over its peak",
        ),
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
        table(
            (title, OURS, targets.RELEASE, "Ratio", "Target"),
            (_beside_release(results, line) for line in lines),
        )
        for title, lines in targets.TABLES.items()
    ]
    return [*tables, _tenths(results)]


def _runs_on(results: Results, machine: str) -> str:
    """Which run each figure is from, by the first word of its key."""
    runs: dict[tuple[str, str], dict[str, Figure]] = defaultdict(dict)
    for contender, figures in results.figures.items():
        for key, figure in figures.items():
            if figure.machine == machine:
                options = f"`{figure.options}`" if figure.options else ""
                runs[f"{contender} ({figure.version})", options][key] = figure

    def row(program: str, options: str) -> Row:
        days = sorted(figure.when[:10] for figure in runs[program, options].values())
        subjects = sorted({key.split(".")[0] for key in runs[program, options]})
        return program, " to ".join(dict.fromkeys((days[0], days[-1]))), options, ", ".join(subjects)

    rows = (row(*run) for run in sorted(runs, reverse=True))
    return table(("Program", "Day", "Options", "Figures"), rows, f"On {machine}:")


def _origins(results: Results) -> list[str]:
    machines = {figure.machine for figures in results.figures.values() for figure in figures.values()}
    return [_runs_on(results, machine) for machine in sorted(machines)]


def markdown(results: Results) -> str:
    sections = {
        f"Beside {THEIRS}": speed_tables.cassandra_section(results),
        f"Beside {REDIS}": speed_tables.redis_section(results),
        "Cores": speed_tables.cores_section(results),
        f"Beside {targets.RELEASE.lower()}": _release_section(results),
        "Deletions": _deletions_section(results),
        "Versions and machines": _origins(results),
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
