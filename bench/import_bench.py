"""Measures `sibila import` beside cqlsh's COPY FROM: one CSV file, one server, and a new table for each run.

Times are those of the whole process, with the server's default of syncing before it acknowledges. The two
take turns, and the ratio is that of their medians.
"""

import argparse
import csv
import os
import statistics
import subprocess
import sys
import tempfile
import time
import uuid
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random

from harness.bulk import create_table
from harness.cqlsh import run_cqlsh
from harness.programs import Sibila, program
from harness.usage import cpu_seconds, resident_megabytes
from harness.wire import Connection, Options

TARGET_RATIO = 10
RUNS = 3
COLUMNS = "id uuid PRIMARY KEY, at timestamp, customer text, paid boolean, total double, units int"


def write_orders(path: Path, count: int) -> None:
    """Each row is a partition of its own, in no order, which is the dearest way to write them."""
    random, start = Random(1), datetime(2024, 1, 1, tzinfo=UTC)
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(column.split()[0] for column in COLUMNS.split(", "))
        writer.writerows(
            (
                uuid.UUID(int=random.getrandbits(128), version=4),
                f"{start + timedelta(seconds=row):%Y-%m-%d %H:%M:%S%z}",
                f"Customer {random.randrange(100_000)}, Tacna",
                random.random() < 0.9,
                random.randrange(100_000) / 100,
                random.randrange(1, 50),
            )
            for row in range(count)
        )


def digest(client: Connection, table: str) -> tuple[int, int]:
    """The number of rows, and a sum over all their values."""
    count = total = 0
    state = None
    while True:
        page = client.run(f"SELECT * FROM {table}", Options(page_size=5000, paging_state=state))
        count += len(page.rows)
        total += sum(hash(tuple(row)) for row in page.rows)
        if not (state := page.paging_state):
            return count, total


def run_import(server: Sibila, table: str, path: Path) -> float:
    """Gives its peak of resident megabytes. getrusage() would count this process's, from before the exec."""
    peak = 0.0
    command = [program("sibila"), "import", server.url, table, str(path)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(IndexError, OSError):  # It has just ended.
                peak = resident_megabytes(process.pid, "VmHWM")
            time.sleep(0.005)
    assert process.returncode == 0
    return peak


class Trials:
    def __init__(self, server: Sibila, client: Connection) -> None:
        self.server, self.client = server, client
        self.seconds: dict[str, list[float]] = defaultdict(list)
        self.sums: dict[str, int] = {}

    @contextmanager
    def timed(self, name: str, rows: int) -> Iterator[str]:
        """Gives a new table, which must then get that many rows."""
        create_table(self.client, f"{name} ({COLUMNS})")
        os.sync()  # Or the run would wait for the file that was just written.
        began, before, server_before = time.perf_counter(), os.times(), cpu_seconds(self.server.pid)
        yield f"k.{name}"
        took = time.perf_counter() - began
        self.seconds[name].append(took)
        own_cpu = sum(os.times()[2:4]) - sum(before[2:4])
        server_cpu = cpu_seconds(self.server.pid) - server_before
        counted, self.sums[name] = digest(self.client, f"k.{name}")
        assert counted == rows, f"{name} wrote {counted:,} rows of {rows:,}"
        self.client.run(f"DROP TABLE k.{name}")
        print(
            f"{name}: {counted:,} rows in {took:.2f} s, {rows / took:,.0f} a second; "
            f"CPU {own_cpu:.2f} s, and {server_cpu:.2f} s in the server",
            flush=True,
        )

    def time_import(self, name: str, rows: int, path: Path) -> None:
        with self.timed(name, rows) as table:
            peak = run_import(self.server, table, path)
        print(f"  at most {peak:.0f} MB resident, for a file of {path.stat().st_size / 2**20:.1f} MB")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    rows = parser.parse_args().rows
    with (
        tempfile.TemporaryDirectory() as folder,
        Sibila(Path(folder) / "data") as server,
        Connection(server.port, 4) as client,
    ):
        trials, path = Trials(server, client), Path(folder) / "orders.csv"
        write_orders(path, rows // 10)
        trials.time_import("import_tenth", rows // 10, path)
        write_orders(path, rows)
        for _ in range(RUNS):
            trials.time_import("import", rows, path)
            with trials.timed("cqlsh", rows) as table:
                run_cqlsh(server.port, f"COPY {table} FROM '{path}' WITH HEADER = true;", Path(folder), 3600)
    assert trials.sums["import"] == trials.sums["cqlsh"], "the two wrote different values"
    ratio = statistics.median(trials.seconds["cqlsh"]) / statistics.median(trials.seconds["import"])
    print(f"sibila import is {ratio:.1f} times as fast as COPY FROM; the target is {TARGET_RATIO}")
    return 0 if ratio >= TARGET_RATIO else 1


if __name__ == "__main__":
    sys.exit(main())
