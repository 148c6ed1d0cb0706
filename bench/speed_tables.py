"""The tables beside Cassandra and Redis, and those on cores."""

from collections.abc import Sequence

from bench import comparison
from bench.comparison import OURS, SIX, THEIRS, Mean, Measure
from bench.markdown import VERDICTS, Row, plain, ratio_text, spread, table
from bench.parts import cores, growth
from bench.results import Results

CHART = "benchmarks.svg"
PER_CPU_SECOND = "Per second of server CPU"
LEAST_GAIN_OF_TWO_THREADS = 1.8
LARGEST_SERIAL_SHARE = 0.05
LARGEST_SHARE_OF_A_THREAD = 0.6


def _judged(measure: Measure, ratio: float | None) -> Row:
    shown = ratio_text(ratio) if ratio else ""
    if not measure.target:
        return shown, ""
    target = ratio_text(measure.target)
    if measure.target == 1:
        target = "No more" if measure.less_is_better else "No slower"
    return shown, target + VERDICTS[measure.is_met(ratio) if ratio else None]


def _compared(results: Results, title: str, measures: list[Measure], means: Sequence[Mean] = ()) -> str:
    rows: list[Row] = [
        (one.label, *map(spread, one.figures(results)), *_judged(one, one.ratio(results)))
        for one in measures
        if any(one.figures(results))
    ]
    if rows:
        for mean in means:
            verdict = _judged(Measure("", "", mean.target), mean.ratio(results))
            rows.append((f"**{mean.label}**", "", "", *verdict))
    return table((title, OURS, measures[0].rival, "Ratio", "Target"), rows)


def _offered_rates(results: Results) -> str:
    def row(key: str, label: str) -> Row:
        figures = [results.get(OURS, f"{key}.offered")]
        figures += (results.get(server, f"{key}.p50") for server in (OURS, THEIRS))
        return label, *(map(plain, figures) if figures[0] else ())

    return table(
        ("In those runs", "Offered a second", f"{OURS}'s median, ms", f"{THEIRS}'s"),
        (row(key, label) for key, label in comparison.LATENCIES.items()),
    )


def _embedded(results: Results) -> str:
    rows = ((label, spread(results.get(OURS, f"embedded.{name}"))) for name, label in SIX.items())
    return table(("Workload", "Embedded, per second"), rows, "Without the network:")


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
    return table(
        ("Ten times the", *(SIX[name] for name in growth.WORKLOADS)),
        ((label, *(cost(grown, name) for name in growth.WORKLOADS)) for grown, label in labels.items()),
        "The CPU time of an operation after one thing has grown, as a multiple of that before:",
    )


def cassandra_section(results: Results) -> list[str]:
    has_chart = any(one.ratio(results) for one in comparison.MAIN)
    return [
        _compared(results, PER_CPU_SECOND, comparison.MAIN, comparison.MAIN_MEANS),
        f"![The ratios of the table above, and their targets]({CHART})" if has_chart else "",
        _compared(
            results,
            "The same, with data ten times the memory",
            comparison.BEYOND_MEMORY,
            [comparison.BEYOND_MEMORY_MEAN],
        ),
        _compared(results, "Others, per second of server CPU", comparison.OTHER_RATES),
        _compared(results, "p99 at half of Cassandra's top rate, ms", comparison.P99),
        _offered_rates(results),
        _compared(results, "Other measures", comparison.OTHERS),
        _embedded(results),
        _growth(results),
    ]


def redis_section(results: Results) -> list[str]:
    is_measured = comparison.REDIS in results.figures
    return [_compared(results, PER_CPU_SECOND, comparison.BESIDE_REDIS)] if is_measured else []


def _two_threads(results: Results, name: str) -> Row:
    """The serial share is the s of Amdahl's law, by which n cores do 1 / (s + (1 - s) / n) times the work."""
    spare, one, two = (results.get(OURS, f"threads.{name}.{key}") for key in ("spare", 1, 2))
    if not (spare and one and two):
        return [SIX[name]]
    gain = two.value / spare.value
    serial = min(1, max(0, 2 * one.value / two.value - 1))
    return (
        SIX[name],
        f"{gain:.2f}{VERDICTS[gain >= LEAST_GAIN_OF_TWO_THREADS]}",
        f"{serial:.1%}{VERDICTS[serial < LARGEST_SERIAL_SHARE]}",
        ratio_text(1 / (serial + (1 - serial) / cores.COUNTS[-1])),
    )


def _rates_by_cores(results: Results) -> str:
    keys = {
        f"{SIX[name]}, {how}": f"{part}.{name}"
        for part, how in (("threads", "embedded"), ("cores", "served"))
        for name in cores.WORKLOADS
    }
    counts = [n for n in cores.COUNTS if any(results.get(OURS, f"{key}.{n}") for key in keys.values())]
    return table(
        ("Per second, on so many cores", *map(str, counts)),
        ((label, *(spread(results.get(OURS, f"{key}.{n}")) for n in counts)) for label, key in keys.items()),
    )


def _busiest_thread(results: Results, name: str) -> Row:
    figure = results.get(OURS, f"three.{name}.busiest")
    if not figure:
        return [SIX[name]]
    return SIX[name], f"{figure.value:.1%}{VERDICTS[figure.value <= LARGEST_SHARE_OF_A_THREAD]}"


def cores_section(results: Results) -> list[str]:
    threads = (
        "Embedded",
        f"Two threads over one (target: {LEAST_GAIN_OF_TWO_THREADS})",
        f"Serial share (target: under {LARGEST_SERIAL_SHARE:.0%})",
        f"What {cores.COUNTS[-1]} cores should give, over one",
    )
    busiest = (
        f"The busiest thread's share of its node's CPU (target: at most {LARGEST_SHARE_OF_A_THREAD:.0%})"
    )
    return [
        table(threads, (_two_threads(results, name) for name in cores.WORKLOADS)),
        _rates_by_cores(results),
        table(("Three nodes", busiest), (_busiest_thread(results, name) for name in cores.WORKLOADS)),
    ]
