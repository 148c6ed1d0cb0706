"""One server's turn at the benchmark, and the method by which a workload is timed."""

import statistics
import sys
import time
from collections.abc import Callable
from dataclasses import Field, dataclass, field, fields
from pathlib import Path
from typing import Any, Generic, TypeVar

from bench.generator import Run, Shape
from bench.results import Results
from bench.server import Server

RUNS = 3
# So that each timed run of writes has its share of flushes and compactions.
LENGTH_OF_WRITE_RUNS = 3
GAIN_WHILE_WARMING = 1.05
GAIN_WHILE_TIMED = 1.1
MOST_TIMED_RUNS = 8
CPU_TICK_SECONDS = 0.01
# A saturated server takes nearly a core, so one start of the generator is mostly enough for a run.
WALL_SECONDS_FOR_CPU_SECOND = 1.2

Kind = TypeVar("Kind", bound=Server, covariant=True)


def _option(default: float, meaning: str) -> Any:
    return field(default=default, metadata={"help": meaning})


def option_name(of: Field[Any]) -> str:
    return "--" + of.name.replace("_", "-")


@dataclass(frozen=True)
class Size:
    """Each field with a meaning is an option of ./dev bench."""

    stations: int = 1000
    days: int = 7
    most_warm_up_runs: int = 15
    idle_seconds: float = 5
    cold_reads: int = 300
    seconds_after_deleting: float = 2
    seconds: float = _option(4.0, "of each run")
    expiring_seconds: float = _option(600.0, "of the part ttl, whose rows live a tenth as long")
    large_rows: int = _option(30_000_000, "of the large load, and of the part beyond-memory")
    ttl_seconds: int = _option(10, "of the rows of the part expiry")
    messages: int = _option(1_000_000, "of the chat")
    profiles: int = _option(100_000, "of 1 KB; there are four writes for each")
    carts: int = _option(100_000, "rows of collections; there are four writes for each")
    blobs: int = _option(15_000, "of 100 KB")
    sparse_stations: int = _option(1_000_000, "with two readings each")
    indexed_rows: int = _option(1_000_000, "under the crowd of range queries")
    map_elements: int = _option(1_000_000, "of the large map")
    expiring_cells: int = _option(8000, "of 10 KB, in rows that live on")
    deleted_rows: int = _option(1_000_000, "of the partition that is deleted from")
    patience_seconds: float = _option(90.0, "for what is dead to leave the disk")
    many_tables: int = _option(2000, "of the large schema")

    @property
    def shape(self) -> Shape:
        return Shape(rows=self.stations * self.days * 288, stations=self.stations)

    def options(self) -> str:
        """Those of ./dev bench that differ from their defaults."""
        return " ".join(
            f"{option_name(one)} {getattr(self, one.name):.10g}"
            for one in fields(self)
            if one.metadata and getattr(self, one.name) != one.default
        )


TINY = Size(
    stations=10,
    days=1,
    most_warm_up_runs=1,
    idle_seconds=0,
    cold_reads=5,
    seconds_after_deleting=0,
    seconds=0.05,
    expiring_seconds=0.15,
    large_rows=5000,
    ttl_seconds=1,
    messages=500,
    profiles=100,
    carts=100,
    blobs=20,
    sparse_stations=500,
    indexed_rows=1000,
    map_elements=1000,
    expiring_cells=20,
    deleted_rows=500,
    patience_seconds=0,
    many_tables=20,
)


@dataclass(frozen=True)
class Timed:
    run: Run
    cpu_seconds: float

    @property
    def per_cpu_second(self) -> float:
        return self.run.work / max(self.cpu_seconds, CPU_TICK_SECONDS)


def together(runs: list[Timed]) -> Timed:
    return Timed(
        Run(sum(one.run.work for one in runs), sum(one.run.seconds for one in runs)),
        sum(one.cpu_seconds for one in runs),
    )


def is_rising(scores: list[float]) -> bool:
    """Whether each is above the one before, and by more in all than noise would explain."""
    return scores == sorted(scores) and scores[-1] > scores[0] * GAIN_WHILE_TIMED


def timed(server: Server, work: Callable[[], Run]) -> Timed:
    before = server.cpu_seconds()
    run = work()
    server.await_quiet()
    return Timed(run, server.cpu_seconds() - before)


def _suits_one_core(server: Server, run_once: Callable[[], float]) -> bool:
    """In an order that cancels a steady drift."""
    lead = 0.0
    for pinned in (True, False, False, True):
        server.pin(pinned)
        lead += run_once() if pinned else -run_once()
    return lead > 0


@dataclass
class Trial(Generic[Kind]):
    kind: type[Kind]
    parts: set[str]
    size: Size
    results: Results
    kept: Path | None = None
    """Where the large load stays from one run of the benchmark to the next."""
    started: float = field(default_factory=time.monotonic)

    def record(self, key: str, runs: list[float], pinned: bool = False, value: float | None = None) -> None:
        """The figure is the median of the runs, unless a `value` is given."""
        value = statistics.median(runs) if value is None else value
        self.results.record(
            self.kind.name, self.kind.version(), key, value, runs, pinned, self.size.options()
        )
        shown = "  ".join(f"{run:,.6g}" for run in runs) + ("  (pinned)" if pinned else "")
        print(f"{time.monotonic() - self.started:5.0f} s  {self.kind.name} {key}: {shown}", file=sys.stderr)

    def measure(
        self,
        key: str,
        server: Server,
        work: Callable[..., Run],
        *,
        writes: bool = False,
        length: float | None = None,
        most_runs: int = MOST_TIMED_RUNS,
        may_pin: bool = True,
        score: Callable[[Timed], float] = lambda one: one.per_cpu_second,
    ) -> None:
        """Records the `score` of work(seconds=...), in timed runs of `length` times --seconds, if given.

        After `writes` the server is flushed, and every operation is charged its share of that: a large
        memtable puts the work off, but does not spare it. Their figure is of the runs together, since a
        median would leave out the one in which a large compaction falls.
        """
        history: list[Timed] = []

        def run_once(length: float = 1) -> float:
            history.append(timed(server, lambda: work(seconds=length * self.size.seconds)))
            return score(history[-1])

        self.warm_up(run_once)
        pinned = may_pin and server.setup.nodes == 1 and _suits_one_core(server, lambda: run_once(0.5))
        server.pin(pinned)
        scores: list[float] = []
        while len(scores) < RUNS or (len(scores) < most_runs and is_rising(scores[-RUNS:])):
            scores.append(run_once(length or (LENGTH_OF_WRITE_RUNS if writes else 1)))
        server.pin(False)

        before = server.cpu_seconds()
        if writes:
            server.flush()
        put_off = (server.cpu_seconds() - before) / together(history).run.work
        charged = [Timed(one.run, one.cpu_seconds + put_off * one.run.work) for one in history[-RUNS:]]
        self.record(key, [*map(score, charged)], pinned, score(together(charged)) if writes else None)

    def measure_reads(self, key: str, server: Server, work: Callable[..., Run]) -> None:
        """Shorter than measure(), for servers that need little warming. A run has a least CPU time."""
        seconds = self.size.seconds / 4

        def run_once() -> float:
            before, runs = server.cpu_seconds(), list[Run]()
            while server.cpu_seconds() - before < seconds:
                runs.append(work(seconds=seconds * WALL_SECONDS_FOR_CPU_SECOND))
            return sum(run.work for run in runs) / (server.cpu_seconds() - before)

        self.warm_up(run_once)
        self.record(key, [run_once() for _ in range(RUNS)])

    def warm_up(self, run_once: Callable[[], float]) -> float:
        """Until two runs in a row are no faster than the best before them. Returns the best."""
        best, without_gain = 0.0, 0
        for runs in range(1, self.size.most_warm_up_runs + 1):
            latest = run_once()
            without_gain = 0 if latest > best * GAIN_WHILE_WARMING else without_gain + 1
            best = max(best, latest)
            if runs >= self.kind.warm_up_runs and without_gain >= 2:
                break
        return best
