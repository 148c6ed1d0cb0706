"""How `./dev bench` times a workload, on a server whose costs are known, and how it judges a figure."""

from itertools import count

import pytest
from harness.programs import ROOT

from bench import tables
from bench.comparison import SIX, THEIRS
from bench.folder_watch import largest_excess
from bench.generator import Run
from bench.parts.three_nodes import busiest_share
from bench.results import Figure, Results
from bench.server import Setup
from bench.targets import OURS, RELEASE
from bench.trial import Size, Trial

WARM_UP_RUNS, PLACING_RUNS = 3, 4
FIRST_TIMED = WARM_UP_RUNS + PLACING_RUNS


class ScriptedServer:
    """Run number n does 1,000 operations in cost(n, pinned) seconds of CPU."""

    name, warm_up_runs, setup = "Scripted", 0, Setup()

    def __init__(self, cost, cost_of_flush=0):
        self.cost, self.cost_of_flush = cost, cost_of_flush
        self.used, self.pinned, self.numbers = 0, False, count()

    @staticmethod
    def version():
        return "1"

    def work(self, seconds):
        self.used += self.cost(next(self.numbers), self.pinned)
        return Run(1000, seconds)

    def cpu_seconds(self):
        return self.used

    def await_quiet(self):
        pass

    def pin(self, to_one_core):
        self.pinned = to_one_core

    def flush(self):
        self.used += self.cost_of_flush


@pytest.fixture
def measure(tmp_path):
    def figure(server, **options):
        path = tmp_path / "figures.json"
        trial = Trial(ScriptedServer, set(), Size(most_warm_up_runs=WARM_UP_RUNS), Results(path))
        trial.measure("work", server, server.work, **options)
        return Results(path).get("Scripted", "work")

    return figure


def test_one_slow_run_leaves_a_read_alone_but_counts_for_a_write(measure):
    def cost(number, _):
        return 4 if number == FIRST_TIMED + 1 else 1

    assert measure(ScriptedServer(cost)).value == 1000
    assert measure(ScriptedServer(cost), writes=True).value == 500


def test_writes_share_the_flush_that_follows_them(measure):
    server = ScriptedServer(lambda *_: 1, cost_of_flush=FIRST_TIMED + 3)
    assert measure(server, writes=True).runs == [500, 500, 500]


def test_timed_runs_go_on_while_the_server_gains(measure):
    costs = [*[10] * FIRST_TIMED, 10, 5, 4, 2, 2, 2, 1]
    assert measure(ScriptedServer(lambda number, _: costs[number])).runs == [500, 500, 500]


def test_runs_of_a_set_length_are_not_added_to(measure):
    server = ScriptedServer(lambda number, _: 1 / 2**number)
    measure(server, length=50, most_runs=3)
    assert next(server.numbers) == FIRST_TIMED + 3


@pytest.mark.parametrize("drift", [-0.05, 0.05])
@pytest.mark.parametrize("cost_on_one_core", [0.97, 1.03])
def test_the_better_placing_is_found_under_a_drift(measure, drift, cost_on_one_core):
    server = ScriptedServer(lambda number, pinned: (cost_on_one_core if pinned else 1) / (1 + drift * number))
    assert measure(server).pinned == (cost_on_one_core < 1)


def test_only_what_a_folder_later_gives_back_is_excess():
    assert largest_excess([100, 400, 200, 300, 450, 300, 500], least_data=250) == 0.5
    assert largest_excess([100, 200, 300], least_data=0) == 0
    assert largest_excess([100, 400, 200], least_data=250) is None


@pytest.mark.parametrize(
    ("our_rate", "our_rows", "cells"),
    [
        (300, 1000, "| 300 | 100 | 3 times | 3 times |"),
        (290, 1000, "| 290 | 100 | 2.9 times | 3 times: **missed** |"),
        (300, 999, "| 300 | 100 |  | 3 times: not measured |"),
    ],
)
def test_a_target_is_judged_between_runs_of_one_size(tmp_path, our_rate, our_rows, cells):
    path = tmp_path / "figures.json"
    runs = {OURS: (Results(path), our_rate, our_rows), RELEASE: (Results(path), 100, 1000)}
    for contender, (results, rate, rows) in runs.items():
        results.record(contender, "1", "large.load.rate", rate, [rate], False)
        results.record(contender, "1", "large.load.size", rows, [rows], False)
    assert f"| Ingest, per CPU second {cells}" in tables.markdown(Results(path))


def page_of(tmp_path, figures):
    """A figure is a value, or some fields of a Figure."""
    results = Results(tmp_path / "figures.json")
    usual = {"runs": [], "pinned": False, "version": "1", "machine": "this", "when": "2026-01-01T23:00+00:00"}
    for (contender, key), figure in figures.items():
        fields = usual | (figure if isinstance(figure, dict) else {"value": figure})
        results.figures.setdefault(contender, {})[key] = Figure(**fields)
    return tables.markdown(results)


def test_the_figure_of_the_release_does_not_stand_in_for_ours(tmp_path):
    page = page_of(tmp_path, {(RELEASE, "ingest"): 600, (THEIRS, "ingest"): 100})
    assert "| Time-series ingest |  | 100 |  | 15 times: not measured |" in page


@pytest.mark.parametrize(
    ("ours", "cells"),
    [
        ({"when": "2026-01-02T04:59+00:00"}, "7 times | 15 times: **missed**"),
        ({"when": "2026-01-02T05:01+00:00"}, " | 15 times: not measured"),
        ({"when": "2026-01-01T01:00+00:00"}, " | 15 times: not measured"),
        ({"machine": "another"}, " | 15 times: not measured"),
    ],
)
def test_cassandra_is_compared_only_on_one_machine_within_six_hours(tmp_path, ours, cells):
    page = page_of(tmp_path, {(OURS, "ingest"): {"value": 700, **ours}, (THEIRS, "ingest"): 100})
    assert f"| Time-series ingest | 700 | 100 | {cells} |" in page


@pytest.mark.parametrize(
    ("our_rows", "cells"), [(9, "20.2 times | 20 times"), (8, " | 20 times: not measured")]
)
def test_the_mean_beyond_memory_is_of_runs_of_one_size(tmp_path, our_rows, cells):
    figures = {(OURS, "beyond.size"): our_rows, (THEIRS, "beyond.size"): 9}
    for name, rate in zip(SIX, (10, 40, 10, 40, 10, 42), strict=True):
        figures |= {(OURS, f"beyond.{name}"): rate, (THEIRS, f"beyond.{name}"): 1}
    assert f"| **Geometric mean** |  |  | {cells} |" in page_of(tmp_path, figures)


@pytest.mark.parametrize(
    ("key", "ours", "row"),
    [
        ("cells.waited", 8e-7, "| Seconds after they expired | 0 | 90 |  |  |"),
        ("map.name_memory", -2, "| The memory that it takes, MB | -2 | 90.0 |  |  |"),
    ],
)
def test_a_wait_or_a_figure_of_nothing_has_no_ratio(tmp_path, key, ours, row):
    assert row in page_of(tmp_path, {(OURS, key): ours, (RELEASE, key): 90})


def test_two_threads_give_the_serial_share_and_what_sixteen_cores_should_do(tmp_path):
    rates = {"spare": 110, "1": 100, "2": 192}
    page = page_of(tmp_path, {(OURS, f"threads.point.{key}"): rate for key, rate in rates.items()})
    assert "| Point read | 1.75: **missed** | 4.2% | 9.85 times |" in page


def test_the_busiest_thread_is_that_of_the_run_and_not_of_all_time():
    assert busiest_share({1: 100, 2: 0}, {1: 101, 2: 3, 3: 1}) == 0.6


def test_a_size_that_was_changed_is_shown_with_its_figures(tmp_path):
    results = Results(tmp_path / "figures.json")
    Trial(ScriptedServer, set(), Size(seconds=1.5, large_rows=40_000_000), results).record("disk", [1])
    assert "| `--seconds 1.5 --large-rows 40000000` | disk |" in tables.markdown(results)


def test_the_page_has_the_recorded_figures():
    page = (ROOT / "docs/benchmarks.md").read_text()
    assert page == tables.rewritten(page, Results(ROOT / "docs/benchmarks.json")), "run ./dev bench report"
