"""A keyspace with enough rows for many pages and batches, and the command that queries it."""

import os
import subprocess
import sys

from harness.bulk import run_for_each
from harness.programs import ROOT, program

PRODUCTS = [(product, product % 7) for product in range(100)]
SALES = [(sale % 500, sale, sale * 31 % 100, sale % 9) for sale in range(60_000)]
UNITS_BY_CATEGORY = """
    SELECT category, sum(units) FROM sql_shop.sales JOIN sql_shop.products USING (product)
    GROUP BY category ORDER BY category"""
COMMAND = [sys.executable, "-m", "sibiladb", "sql"]


def fill_shop(client, copies=1, level=1):
    replication = f"{{'class': 'SimpleStrategy', 'replication_factor': {copies}}}"
    client.run(f"CREATE KEYSPACE sql_shop WITH replication = {replication}")
    client.run("CREATE TABLE sql_shop.products (product int PRIMARY KEY, category int)")
    client.run(
        "CREATE TABLE sql_shop.sales (store int, sale int, product int, units int, PRIMARY KEY (store, sale))"
    )
    run_for_each(client, "INSERT INTO sql_shop.products (product, category) VALUES (?, ?)", PRODUCTS, level)
    insert = "INSERT INTO sql_shop.sales (store, sale, product, units) VALUES (?, ?, ?, ?)"
    run_for_each(client, insert, SALES, level)


def units_by_category():
    return [
        (category, sum(units for *_, product, units in SALES if product % 7 == category))
        for category in range(7)
    ]


def environment(**variables):
    package = {"PYTHONPATH": str(ROOT / "packaging/python"), "SIBILA_PROGRAM": program("sibila")}
    return os.environ | package | variables


def run_sql(*arguments, stdin="", **variables):
    """Its output is bytes, since text would change the line ends."""
    return subprocess.run(
        [*COMMAND, *map(str, arguments)],
        input=stdin.encode(),
        capture_output=True,
        env=environment(**variables),
        timeout=300,
    )
