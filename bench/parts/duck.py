"""The aggregates of the large load in DuckDB, an analytical database, on one thread."""

import statistics
import subprocess
import tempfile
import time

from harness.programs import program

from bench.generator import generate
from bench.results import Results
from bench.server import KEYSPACE
from bench.trial import RUNS, Size

NAME, OPTION = "DuckDB", "duckdb"
QUERIES = {
    "count": "SELECT count(*) FROM readings",
    "average": "SELECT avg(temperature) FROM readings WHERE humidity > 70",
}


def measure(size: Size, results: Results) -> None:
    """Its table is the usual week of readings, repeated until it has as many rows as the large load."""
    import duckdb  # Only ./dev bench installs it.

    copies = -(-size.large_rows // size.shape.rows)
    with tempfile.TemporaryDirectory() as folder:
        data, file = f"{folder}/data", f"{folder}/readings.csv"
        generate(data, ["ingest"], size.shape, sync="periodic")
        subprocess.run([program("sibila"), "export", data, f"{KEYSPACE}.readings", file], check=True)
        with duckdb.connect(f"{folder}/readings.duckdb", config={"threads": 1}) as database:
            database.execute("CREATE TEMPORARY TABLE week AS FROM read_csv(?)", [file])
            database.execute("CREATE TABLE readings AS FROM week LIMIT 0")
            for _ in range(copies):
                database.execute("INSERT INTO readings FROM week")
            database.execute("CHECKPOINT")
            rows = copies * size.shape.rows
            assert database.execute(QUERIES["count"]).fetchall() == [(rows,)]
            for name, query in QUERIES.items():
                rates = []
                for _ in range(RUNS):
                    before = time.process_time()
                    database.execute(query).fetchall()
                    rates.append(rows / (time.process_time() - before))
                key = f"large.aggregate.{name}"
                results.record(
                    NAME, duckdb.__version__, key, statistics.median(rates), rates, False, size.options()
                )
