"""Measures a join and GROUP BY in SQL on a Sibila server, beside the same rows in Parquet.

Each run is a whole `python -m sibiladb sql`, from its start to its end, and must print what Parquet gives.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import duckdb
from harness.bulk import create_table
from harness.programs import ROOT, Sibila, program
from harness.usage import await_quiet, cpu_seconds, has_work_waiting, reset_peak_of_memory, resident_megabytes
from harness.wire import Connection

TARGET_ROWS_A_SECOND = 3_000_000
RUNS = 5
PRODUCTS = 100_000
SCHEMA = (
    "products (product int PRIMARY KEY, category text, name text)",
    "sales (store int, sale bigint, product int, units int, amount decimal, at timestamp, "
    "PRIMARY KEY (store, sale))",
)
QUERY = """
    SELECT category, count(*) AS sales, sum(units) AS units, sum(amount)::DECIMAL(18, 2) AS revenue
    FROM {sales} JOIN {products} USING (product) GROUP BY category ORDER BY category"""


@dataclass
class Run:
    output: bytes
    seconds: float
    client_cpu: float
    """Of Python and of the program that it starts."""
    server_cpu: float
    others_cpu: float
    """Of the rest of the machine."""
    megabytes: dict[str, float]


def load(server: Sibila, folder: Path, rows: int, partition_rows: int) -> None:
    """Writes the same rows to Parquet files in the folder, and to the server."""
    contents = {
        "products": f"""
            SELECT range::int AS product, 'Category ' || range % 50 AS category, 'Product ' || range AS name
            FROM range({PRODUCTS})""",
        "sales": f"""
            SELECT (range // {partition_rows})::int AS store, range AS sale,
                (hash(range) % {PRODUCTS})::int AS product, (hash(range, 1) % 20 + 1)::int AS units,
                (hash(range, 2) % 100000)::int * 0.01 AS amount,
                TIMESTAMP '2026-01-01' + to_seconds(range) AS "at"
            FROM range({rows})""",
    }
    with Connection(server.port) as client:
        for definition in SCHEMA:
            create_table(client, definition)
    for table, select in contents.items():
        text = folder / f"{table}.csv"
        duckdb.sql(f"COPY ({select}) TO '{folder}/{table}.parquet'")
        duckdb.sql(f"COPY (FROM '{folder}/{table}.parquet') TO '{text}'")
        subprocess.run([program("sibila"), "import", server.url, f"k.{table}", text], check=True)
        text.unlink()
    await_quiet(lambda: cpu_seconds(server.pid), lambda: has_work_waiting(server.pid))


def busy_seconds_of_machine() -> float:
    user, nice, system = map(int, Path("/proc/stat").read_text().split()[1:4])
    return (user + nice + system) / os.sysconf("SC_CLK_TCK")


def run_query(server: Sibila, query: str) -> Run:
    command = [sys.executable, "-m", "sibiladb", "sql", server.url, query, "--format", "csv"]
    package = {"PYTHONPATH": str(ROOT / "packaging/python"), "SIBILA_PROGRAM": program("sibila")}
    reset_peak_of_memory(server.pid)
    megabytes = {}
    began, times = time.perf_counter(), os.times()
    server_before, machine_before = cpu_seconds(server.pid), busy_seconds_of_machine()
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=os.environ | package) as process:
        while process.poll() is None:
            with suppress(IndexError, OSError):  # It has just ended, or has not yet started the program.
                megabytes["Python"] = resident_megabytes(process.pid, "VmHWM")
                children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
                megabytes["program"] = resident_megabytes(int(children[0]), "VmHWM")
            time.sleep(0.01)
        output = process.communicate()[0]
    seconds = time.perf_counter() - began
    assert process.returncode == 0
    client_cpu = sum(os.times()[2:4]) - sum(times[2:4])
    server_cpu = cpu_seconds(server.pid) - server_before
    others_cpu = max(busy_seconds_of_machine() - machine_before - client_cpu - server_cpu, 0)
    megabytes["server"] = resident_megabytes(server.pid, "VmHWM")
    return Run(output, seconds, client_cpu, server_cpu, others_cpu, megabytes)


def report(name: str, run: Run) -> None:
    peaks = ", ".join(f"{part} {size:.0f}" for part, size in run.megabytes.items())
    print(
        f"{name}: {run.seconds:.2f} s; CPU {run.client_cpu:.2f} s, {run.server_cpu:.2f} s in the server "
        f"and {run.others_cpu:.2f} s in other programs; peak MB: {peaks}",
        flush=True,
    )


def main() -> int:
    parser = argparse.ArgumentParser("./dev bench-sql", description=__doc__)
    parser.add_argument("--rows", type=int, default=10_000_000)
    parser.add_argument("--partition-rows", type=int, default=1000)
    options = parser.parse_args()
    runs = []
    with tempfile.TemporaryDirectory() as folder, Sibila(Path(folder) / "data") as server:
        load(server, Path(folder), options.rows, options.partition_rows)
        files = {table: f"'{folder}/{table}.parquet'" for table in ("sales", "products")}
        parquet = run_query(server, QUERY.format(**files))
        report("Parquet", parquet)
        for _ in range(RUNS):
            runs.append(run_query(server, QUERY.format(sales="k.sales", products="k.products")))
            report("Sibila", runs[-1])
            assert runs[-1].output == parquet.output, "Parquet gives another answer"
    rate = options.rows / statistics.median(run.seconds for run in runs)
    cpu_rate = options.rows / statistics.median(run.client_cpu + run.server_cpu for run in runs)
    print(f"{rate:,.0f} rows a second, and {cpu_rate:,.0f} per CPU second")
    print(f"The target is {TARGET_ROWS_A_SECOND:,} a second")
    return 0 if rate >= TARGET_ROWS_A_SECOND else 1


if __name__ == "__main__":
    sys.exit(main())
