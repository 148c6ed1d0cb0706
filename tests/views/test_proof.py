"""Random views, under writers that race, against the same queries in SQLite."""

import os
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest
from harness.cluster import eventually
from views.keyspace import Keyspace

SEEDS = int(os.environ.get("VIEW_SEEDS", "6"))
WRITERS = 4
WRITES_EACH = 60
VALUES = 4


class Model:
    """Three tables of small integers, each of which may refer to any."""

    def __init__(self, random):
        self.random = random
        self.keys = {f"t{n}": [f"k{i}" for i in range(random.choice([1, 2, 2, 3]))] for n in range(3)}
        self.others = ["a", "b", "c"]

    def columns(self, table):
        return self.keys[table] + self.others

    def tables(self):
        for table, key in self.keys.items():
            columns = ", ".join(f"{name} int" for name in self.columns(table))
            split = self.random.randint(1, len(key))
            parts = [f"({', '.join(key[:split])})", *key[split:]]
            yield f"CREATE TABLE {table} ({columns}, PRIMARY KEY ({', '.join(parts)}))"

    def value(self, columns):
        column = self.random.choice(columns)
        return self.random.choice(
            [column] * 3 + [f"{column} % 2", f"{column} + {self.random.choice(columns)}"]
        )

    def condition(self, columns, depth=0):
        random = self.random
        if depth < 2 and random.random() < 0.4:
            parts = (self.condition(columns, depth + 1) for _ in range(2))
            return random.choice(["", "NOT "]) + "(" + random.choice([" AND ", " OR "]).join(parts) + ")"
        test = random.choice(["IS NULL", "IS NOT NULL", "IN (0, 2)", "!= 1", "> 0", "<= 2"])
        return f"{self.value(columns)} {test}"

    def view(self):
        """Its query, which is also SQL, and its key."""
        random = self.random
        first = random.choice(list(self.keys))
        columns = [f"s0.{name}" for name in self.columns(first)]
        sources = f"{first} s0"
        for n in range(1, 1 + random.choice([0, 0, 1, 1, 2])):
            table = random.choice(list(self.keys))
            on = " AND ".join(f"s{n}.{name} = {random.choice(columns)}" for name in self.keys[table])
            sources += f" {random.choice(['', 'LEFT '])}JOIN {table} s{n} ON {on}"
            columns += [f"s{n}.{name}" for name in self.columns(table)]
        key = [self.value(columns) for _ in range(random.randint(1, 2))]
        has_totals = random.random() < 0.4
        if has_totals:
            functions = random.sample(["count", "sum", "min", "max"], 2)
            rest = ["count(*)", *(f"{function}({self.value(columns)})" for function in functions)]
        else:
            key += columns[: len(self.keys[first])]
            random.shuffle(key)
            rest = [self.value(columns) for _ in range(random.randint(0, 3))]
        # A view leaves out a row with a null in its key, and SQL must be told to.
        where = [f"{part} IS NOT NULL" for part in key] + [self.condition(columns)] * (random.random() < 0.5)
        selected = ", ".join(f"{part} AS c{n}" for n, part in enumerate(key + rest))
        names = ", ".join(f"c{n}" for n in range(len(key)))
        return (
            f"SELECT {selected} FROM {sources} WHERE {' AND '.join(where)}"
            + f" GROUP BY {names}" * has_totals,
            names,
        )

    def write(self, random):
        table = random.choice(list(self.keys))
        key = self.keys[table]
        row = " AND ".join(f"{name} = {random.randrange(VALUES - 1)}" for name in key)
        value = random.choice([*map(str, range(VALUES)), "null"])
        kind = random.random()
        if kind < 0.1:
            return f"DELETE FROM {table} WHERE {row}"
        if kind < 0.15:
            return f"DELETE FROM {table} WHERE {'>='.join(row.rsplit('=', 1))}"
        if kind < 0.5:
            return f"UPDATE {table} SET {random.choice(self.others)} = {value} WHERE {row}" + " IF EXISTS" * (
                kind < 0.2
            )
        values = [random.randrange(VALUES - 1) for _ in key] + [random.randrange(VALUES) for _ in self.others]
        return f"INSERT INTO {table} ({', '.join(self.columns(table))}) VALUES {tuple(values)}"


def answers_of_sqlite(db, model, queries):
    sqlite = sqlite3.connect(":memory:")
    for table in model.keys:
        columns = ", ".join(model.columns(table))
        sqlite.execute(f"CREATE TABLE {table} ({columns})")
        for row in db.rows(f"SELECT {columns} FROM {table}"):
            sqlite.execute(f"INSERT INTO {table} VALUES ({row.replace(' ', ', ')})")
    return [
        sorted(
            " ".join("null" if cell is None else str(cell) for cell in row) for row in sqlite.execute(query)
        )
        for query in queries
    ]


@pytest.mark.parametrize("seed", range(SEEDS))
def test_every_view_equals_its_query(db, seed):
    model = Model(Random(seed))
    db.do(*model.tables())
    views = [model.view() for _ in range(model.random.choice([1, 2, 6]))]
    copies = 3 if db.options.consistency != 1 else 1

    def write(number):
        random = Random(seed * WRITERS + number)
        with Keyspace(db.port, db.name, copies, f"127.0.0.{1 + number % copies}") as writer:
            for _ in range(WRITES_EACH):
                statement = model.write(random)
                reply = writer.query(statement, writer.options)
                # A range of a partition key cannot be deleted.
                assert reply.error is None or ">=" in statement, f"{statement}: {reply.message}"

    def create(numbers):
        for n in numbers:
            db.do(f"CREATE MATERIALIZED VIEW v{n} AS {views[n][0]} PRIMARY KEY ({views[n][1]})")

    create(range(0, len(views), 2))
    with ThreadPoolExecutor(WRITERS) as pool:
        writing = pool.map(write, range(WRITERS))
        create(range(1, len(views), 2))
        list(writing)
    db.await_built()
    wanted = answers_of_sqlite(db, model, [query for query, _ in views])

    def found():
        return [db.all_of(f"v{n}") for n in range(len(views))]

    try:
        eventually(lambda: found() == wanted, 20)
    finally:
        assert found() == wanted, views
