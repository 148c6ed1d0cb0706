"""Measures resident memory under `--memory 256M`. docs/benchmarks.md gives the method."""

import argparse
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from harness import pressure
from harness.bulk import ROWS_IN_BATCH, create_table, read_integers, run_for_each
from harness.notation import int32
from harness.programs import Sibila
from harness.usage import reset_peak_of_memory, resident_megabytes
from harness.wire import Connection, Options

BUDGET_MEGABYTES = 256


def rows_of(count: int) -> Iterator[tuple[int, int, int]]:
    """A quarter of them are in partition 0."""
    for row in range(count):
        yield (row // ROWS_IN_BATCH if row // ROWS_IN_BATCH % 4 else 0, row, row * 7919 % 1_000_003)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=20_000_000)
    count = parser.parse_args().rows
    with (
        tempfile.TemporaryDirectory() as folder,
        Sibila(Path(folder), "--memory", f"{BUDGET_MEGABYTES}M") as server,
        Connection(server.port, 4) as client,
    ):

        def report(stage: str) -> None:
            peak = resident_megabytes(server.pid, "VmHWM")
            print(
                f"{stage}: at most {peak:.0f} MB, {peak / BUDGET_MEGABYTES:.2f} times the budget", flush=True
            )
            reset_peak_of_memory(server.pid)
            assert client.run("SELECT v FROM k.t WHERE k = 0 LIMIT 1").rows

        create_table(client, "t (k int, c int, v int, PRIMARY KEY (k, c))")
        run_for_each(client, "INSERT INTO k.t (k, c, v) VALUES (?, ?, ?)", rows_of(count))
        report(f"Loading {count:,} rows")
        assert sum(map(hash, read_integers(client, "SELECT k, c, v FROM k.t"))) == sum(
            map(hash, rows_of(count))
        )
        assert sum(1 for _ in read_integers(client, "SELECT c FROM k.t WHERE k = 0")) == count // 4
        report(f"Reading them back, and a partition of {count // 4:,}")

        assert "pages" in client.query("SELECT * FROM k.t").message
        report("An unpaged SELECT")
        pressure.flood_of_prepares(server.port, 200_000, "k.t")
        report("200,000 distinct prepared statements")
        create_table(client, "sets (k int PRIMARY KEY, s set<int>)")
        insert = client.prepare("INSERT INTO k.sets (k, s) VALUES (1, ?)")
        for size in (120_000, 2_000_000):
            elements = int32(size) + b"".join(int32(4) + int32(number) for number in range(size))
            assert (client.execute(insert, Options([elements])).error is None) == (size < 1_000_000)
        assert client.query(
            f"SELECT v FROM k.t WHERE k = 0 AND c IN ({', '.join(map(str, range(60_000)))})"
        ).rows
        report("The largest requests")
        with pressure.idle_connections(server.port, 10_000, "SELECT * FROM k.t WHERE k = 0 LIMIT 100"):
            report("10,000 idle connections")
            with pressure.readers_that_never_read(server.port, 200, "SELECT * FROM k.t WHERE k = 0"):
                time.sleep(15)
                report("And 200 readers that never read")
            with pressure.unfinished_requests(server.port, 100, 15 << 20):
                report("Or 100 requests of 15 MB that never end")
    return 0


if __name__ == "__main__":
    sys.exit(main())
