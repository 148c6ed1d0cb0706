"""Measures reads after deletions, and the return of disk space. docs/benchmarks.md gives the method."""

import argparse
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from harness.bulk import create_table, run_for_each
from harness.cassandra import Cassandra
from harness.cluster import Nodes
from harness.programs import Sibila
from harness.usage import folder_bytes
from harness.wire import ONE, QUORUM, Connection, Options

GRACE_SECONDS = 20


class Trial:
    """Partition 0 gets the pattern, and partition 1 has one row to compare with."""

    def __init__(self, client: Connection, copies: int, rows: int, watch: Callable[[], None]) -> None:
        self.client, self.rows, self.watch = client, rows, watch
        self.level = QUORUM if copies > 1 else ONE
        create_table(
            client,
            "t (k int, c int, v int, l list<int>, PRIMARY KEY (k, c)) "
            f"WITH gc_grace_seconds = {GRACE_SECONDS}",
            copies,
        )
        self.select = client.prepare("SELECT c FROM k.t WHERE k = ? LIMIT 10")
        self.each("INSERT INTO k.t (k, c, v) VALUES (1, ?, 1)", 0, 1)

    def each(self, cql: str, first: int, end: int) -> None:
        markers = cql.count("?")
        for start in range(first, end, 50_000):
            run_for_each(
                self.client, cql, ((c,) * markers for c in range(start, min(end, start + 50_000))), self.level
            )
            self.watch()

    def read(self, partition: int) -> float:
        start = time.perf_counter()
        reply = self.client.execute(self.select, Options([partition.to_bytes(4)], self.level))
        took = time.perf_counter() - start
        if reply.error:
            raise ValueError(f"refused ({reply.error.name})")
        assert len(reply.rows) == 1
        return took

    def compare(self, wait: float, between: Callable[[int], None] = lambda _: None, reads: int = 101) -> str:
        deadline = time.monotonic() + wait
        while time.monotonic() < deadline - 0.05:
            self.read(1)
            self.watch()
            time.sleep(0.02)
        pairs = []
        for number in range(reads):
            between(number)
            self.read(1)  # The first after a write is slower, whatever it reads.
            pairs.append((self.read(1), self.read(0)))
        plain, tried = (statistics.median(times) for times in zip(*pairs, strict=True))
        return f"{tried / plain:.2f} times ({tried * 1000:.2f} ms; the first, {pairs[0][1] * 1000:.2f} ms)"


INSERT = "INSERT INTO k.t (k, c, v) VALUES (0, ?, ?)"


def row_deletes(trial: Trial) -> str:
    trial.each(INSERT, 0, trial.rows)
    trial.each("DELETE FROM k.t WHERE k = 0 AND c = ?", 0, trial.rows - 1)
    return trial.compare(2)


def range_delete(trial: Trial) -> str:
    trial.each(INSERT, 0, trial.rows)
    trial.each("DELETE FROM k.t WHERE k = 0 AND c < ?", trial.rows - 1, trial.rows)
    return trial.compare(2)


def partition_delete(trial: Trial) -> str:
    trial.each(INSERT, 0, trial.rows)
    trial.each("DELETE FROM k.t WHERE k = ?", 0, 1)
    trial.each(INSERT, trial.rows, trial.rows + 1)
    return trial.compare(2)


def null_inserts(trial: Trial) -> str:
    trial.each(INSERT, trial.rows, trial.rows + 1)
    trial.each("UPDATE k.t SET v = null, l = null WHERE k = 0 AND c = ?", 0, trial.rows)
    return trial.compare(2)


def overlapping_ranges(trial: Trial) -> str:
    trial.each(INSERT, 0, trial.rows)
    trial.each("DELETE FROM k.t WHERE k = 0 AND c < ?", 0, trial.rows)
    return trial.compare(2)


def expiry(trial: Trial) -> str:
    trial.each(INSERT, trial.rows, trial.rows + 1)
    trial.each(INSERT + " USING TTL 30", 0, trial.rows)
    return trial.compare(30 + 10)


def queue(trial: Trial) -> str:
    def step(first: int, end: int) -> None:
        trial.each(INSERT, first + 1, end + 1)
        trial.each("DELETE FROM k.t WHERE k = 0 AND c = ?", first, end)

    trial.each(INSERT, 0, 1)
    for first in range(0, trial.rows, 2000):
        step(first, first + 2000)
        trial.read(0)
    return trial.compare(0, lambda number: step(trial.rows + number, trial.rows + number + 1), 2001)


def overwritten_list(trial: Trial) -> str:
    for number in range(trial.rows // 50):
        trial.client.run(
            f"UPDATE k.t SET l = [{number}, 2, 3, 4, 5] WHERE k = 0 AND c = 0",
            Options(consistency=trial.level),
        )
        trial.watch() if number % 1000 == 0 else None
    return trial.compare(2)


PATTERNS = {
    each.__name__: each
    for each in (
        row_deletes,
        expiry,
        queue,
        range_delete,
        partition_delete,
        overlapping_ranges,
        null_inserts,
        overwritten_list,
    )
}


@contextmanager
def launch(server: str) -> Iterator[tuple[int, list[Path]]]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if server == "cassandra":
            with Cassandra() as cassandra:
                yield cassandra.port, []
        elif server == "one":
            with Sibila(folder) as sibila:
                yield sibila.port, [folder]
        else:
            with Nodes(folder, 3, "--repair-interval", str(GRACE_SECONDS)) as nodes:
                yield nodes.port, [folder / node.host for node in nodes]


def measure(server: str, pattern: str, rows: int, awaits_space: bool) -> str:
    with launch(server) as (port, folders), Connection(port, 4) as client:
        peaks = dict.fromkeys(folders, 0)

        def watch() -> None:
            peaks.update({folder: max(peak, folder_bytes(folder)) for folder, peak in peaks.items()})

        try:
            result = PATTERNS[pattern](Trial(client, 3 if server == "three" else 1, rows, watch))
        except ValueError as refusal:
            result = str(refusal)
        if not (folders and awaits_space):
            return result
        start = time.monotonic()
        while (
            share := max(folder_bytes(folder) / peak for folder, peak in peaks.items())
        ) >= 0.1 and time.monotonic() < start + 400:
            time.sleep(1)
        waited = time.monotonic() - start
        return f"{result}; {share:.1%} of a peak of {max(peaks.values()) >> 20} MB after {waited:.0f} s"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("server", choices=["one", "three", "cassandra"])
    parser.add_argument("patterns", nargs="*", help=f"of {', '.join(PATTERNS)}; by default all")
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--space", action="store_true", help="then wait for the folders to shrink")
    arguments = parser.parse_args()
    for pattern in arguments.patterns or PATTERNS:
        print(f"{pattern}: {measure(arguments.server, pattern, arguments.rows, arguments.space)}", flush=True)
    return 0


if __name__ == "__main__":
    sys.exit(main())
