"""The parts of `./dev bench speed`, each from its command line to its row of the page, at a tiny size."""

import os

import pytest
from harness import usage

from bench.__main__ import main
from bench.results import Results

needs_two_cores = pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="It compares one core with two")


@pytest.fixture
def bench(tmp_path, monkeypatch):
    """Gives the values by key, and the page."""
    monkeypatch.setattr(usage, "QUIET_WINDOW_SECONDS", 0.01)

    def run(*parts, only="sibila"):
        assert main([*parts, "--tiny", "--only", only, "--output", str(tmp_path)]) == 0
        figures = Results(tmp_path / "benchmarks.json").figures[only.title()]
        assert all(figure.value > 0 for figure in figures.values()), figures
        return figures, (tmp_path / "benchmarks.md").read_text()

    return run


def test_a_launch_is_the_median_of_nine(bench):
    figures, _ = bench("start")
    for key in ("start.new", "start.again"):
        assert len(figures[key].runs) == 9 and figures[key].value == sorted(figures[key].runs)[4]


def test_ingest_with_a_ttl(bench):
    figures, page = bench("ttl")
    assert {*figures} == {"ttl.ingest", "ttl.size"} and "| Ingest with a TTL" in page


def test_the_six_beyond_memory(bench):
    figures, page = bench("beyond-memory")
    assert len(figures) == 7 and figures["beyond.size"].value == 5000
    assert "| **Geometric mean** |  |  |  | 20 times: not measured |" in page


def test_conditional_writes_on_three_nodes_and_their_busiest_thread(bench):
    figures, page = bench("three-conditional", "--seconds", "0.1")
    assert figures["three.conditional.busiest"].value <= 1
    assert "| Three nodes: conditional insert |" in page and "busiest thread's share" in page


@needs_two_cores
def test_embedded_threads(bench):
    figures, page = bench("threads")
    assert {"threads.ingest.1", "threads.point.2", "threads.conditional.spare"} <= {*figures}
    assert "Two threads over one" in page and "| Point read, embedded |" in page


@needs_two_cores
def test_a_server_on_some_of_the_cores(bench):
    cores = os.sched_getaffinity(0)
    figures, page = bench("cores")
    assert {"cores.ingest.1", "cores.point.1", "cores.conditional.1"} <= {*figures}
    assert "| Point read, served |" in page and os.sched_getaffinity(0) == cores


@pytest.mark.redis
def test_redis(bench):
    bench("ingest", "point")
    figures, page = bench("ingest", "point", only="redis")
    assert {*figures} == {"ingest", "point"}
    rows = [line for line in page.splitlines() if ", and SET |" in line or ", and GET |" in line]
    assert len(rows) == 3 and not any("not measured" in row for row in rows)


@pytest.mark.cassandra
def test_the_java_driver(bench):
    figures, page = bench("driver")
    assert {*figures} == {"driver.ingest", "driver.point"} and page.count("| By the Java driver") == 2
