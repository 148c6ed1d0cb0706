"""One seed of the proof: the same changes go to SQLite and, by the write plan, to a CQL server."""

import itertools
import sqlite3
from collections import Counter
from datetime import UTC, date, datetime
from decimal import Decimal
from random import Random
from uuid import UUID
from zoneinfo import ZoneInfo

from design.commands import draw_commands
from design.follower import Follower, Outcome, design, walk
from design.models import VALUES, draw_model, draw_queries, draw_value, listed, quoted

FROM_SQLITE = {
    "boolean": bool,
    "numeric(8, 2)": lambda number: Decimal(f"{number:.2f}"),
    "double precision": float,
    "uuid": UUID,
    "date": date.fromisoformat,
    "timestamptz": datetime.fromisoformat,
}


class WrongAnswerError(AssertionError):
    pass


def to_sqlite(value):
    if isinstance(value, date | UUID):
        return str(value)
    return float(value) if isinstance(value, Decimal) else value


def from_sqlite(value, kind):
    return value if value is None else FROM_SQLITE.get(kind, lambda same: same)(value)


SQLSTATES = {"NOT NULL": "23502", "FOREIGN KEY": "23503", "UNIQUE": "23505", "CHECK": "23514"}


def numbered(values):
    return {f"${place}": one for place, one in enumerate(values, 1)}


def judge_statement(judge, sql, values):
    """What SQLite makes of it."""
    try:
        cursor = judge.execute(sql, {str(place): to_sqlite(one) for place, one in enumerate(values, 1)})
        rows = [list(row) for row in cursor]
    except sqlite3.IntegrityError as error:
        return Outcome([], sqlstate=SQLSTATES[str(error).split(" constraint")[0]])
    # A cursor counts no rows for a statement that starts with WITH.
    return Outcome(rows, 0 if sql.startswith("SELECT") else judge.execute("SELECT changes()").fetchone()[0])


def comparable(outcome):
    return Outcome([list(map(to_sqlite, row)) for row in outcome.rows], outcome.changed, outcome.sqlstate)


def in_zone(zone, text):
    moment = text and datetime.fromisoformat(text).replace(tzinfo=UTC).astimezone(ZoneInfo(zone))
    return moment and str(moment.replace(tzinfo=None))


class Case:
    """A seed's model and queries, and their design."""

    def __init__(self, seed, has_commands=False, draw=draw_queries, options=()):
        self.random = Random(seed)
        self.tables = draw_model(self.random)
        queries = draw(self.random, self.tables)
        self.schema = "".join(table.sql() for table in self.tables)
        self.sql = self.schema + "".join(query.sql() for query in queries)
        commands = draw_commands(self.random, self.tables) if has_commands else []
        self.sql += "".join(f"-- name: {command.name}\n{command.sql};\n" for command in commands)
        self.plan = design(self.sql, *options)
        served = {query["name"] for query in self.plan["queries"] + self.plan["procedures"]}
        stopped = {one["subject"] for one in self.plan["findings"] if one["kind"] in ("refusal", "unhandled")}
        assert served | stopped >= {query.name for query in queries + commands}
        # Each shard would be read for each row.
        served -= {
            one["name"]
            for one in self.plan["procedures"]
            for ask in walk(one)
            if ask.get("arguments") and any(part.get("shards", 1) > 4 for part in walk(ask))
        }
        self.queries = [query for query in queries if query.name in served]
        self.commands = [command for command in commands if command.name in served]
        self.widely_sharded = {
            one["name"]
            for one in self.plan["queries"] + self.plan["procedures"]
            if any(part.get("shards", 1) > 16 for part in walk(one))
        }


class Proof:
    def __init__(self, case, session):
        self.case = case
        self.random = case.random
        self.follower = Follower(session, case.plan)
        self.counts = Counter()
        self.judge = sqlite3.connect(":memory:", isolation_level=None)
        self.judge.create_function("timezone", 2, in_zone)
        self.judge.create_function("date_trunc", 2, lambda _, text: text and text[:13] + ":00:00")
        self.judge.executescript("PRAGMA foreign_keys = ON; PRAGMA case_sensitive_like = ON;" + case.schema)
        for table in case.plan["tables"]:
            session.execute(table["cql"])

    def rows(self, table):
        return [
            {name: from_sqlite(one, kind) for one, (name, kind) in zip(row, table.types.items(), strict=True)}
            for row in self.judge.execute(f"SELECT * FROM {quoted(table.name)}")
        ]

    def attempt(self, sql, values):
        """Whether SQL's constraints allow it. Keeping those is the application's job, not the plan's."""
        try:
            self.judge.execute(sql, [to_sqlite(one) for one in values])
        except sqlite3.IntegrityError:
            return False
        return True

    def draw_row(self, table):
        row = {name: draw_value(self.random, table, name) for name in table.types}
        for one in table.references:
            parents = self.rows(one.parent) + [row] * (one.parent is table)
            if parents and self.random.random() < 0.8:
                parent = self.random.choice(parents)
                row |= {a: parent[b] for a, b in zip(one.columns, one.parent_columns, strict=True)}
        return row

    def makes_ring(self, table, row):
        """Rows that cascade to one another in a ring are outside the plan's promise."""
        for one in table.references:
            if one.parent is table and one.on_delete == "CASCADE":
                own, other = [row[name] for name in one.parent_columns], [row[name] for name in one.columns]
                if None not in own + other and other > own:
                    return True
        return False

    def insert(self, table):
        row = self.draw_row(table)
        sql = f"INSERT INTO {quoted(table.name)} ({listed(row)}) VALUES ({', '.join('?' * len(row))})"
        if not self.makes_ring(table, row) and self.attempt(sql, row.values()):
            self.follower.write("insert", table.name, new=row)
            self.counts["inserts"] += 1

    def update(self, table, old):
        column = self.random.choice([name for name in table.types if name not in table.key])
        declared = [one.columns for one in table.references if one.on_delete and column in one.columns]
        columns = declared[0] if declared else [column]
        drawn = self.draw_row(table)
        new = old | {name: drawn[name] for name in columns}
        sql = f"UPDATE {quoted(table.name)} SET " + ", ".join(f"{quoted(name)} = ?" for name in columns)
        values = [new[name] for name in columns + table.key]
        if not self.makes_ring(table, new) and self.attempt(sql + self.where_key(table), values):
            self.follower.write("update", table.name, {name: old[name] for name in table.key}, new, columns)
            self.counts["updates"] += 1

    def delete(self, table, old):
        key = {name: old[name] for name in table.key}
        if self.attempt(f"DELETE FROM {quoted(table.name)}" + self.where_key(table), key.values()):
            self.follower.write("delete", table.name, key)
            self.counts["deletes"] += 1

    @staticmethod
    def where_key(table):
        return " WHERE " + " AND ".join(f"{quoted(name)} = ?" for name in table.key)

    def draw_parameters(self, query):
        """Mostly those of a row that is there."""
        columns = ", ".join(["1", *(one.sql for one in query.parameters)])
        rows = self.judge.execute(f"SELECT {columns} FROM {query.source}").fetchall()
        row = self.random.choice(rows)[1:] if rows else [None] * len(query.parameters)
        values, seen = [], set()
        for one, value in zip(query.parameters, row, strict=True):
            is_kept = value is not None and one not in seen and self.random.random() < 0.9
            # A range of dates from 1970 would walk thousands of buckets.
            others = VALUES[one.type][one.type == "date" :]
            is_kept = is_kept and not (value == "1970-01-01" and query.parameters.count(one) > 1)
            values.append(from_sqlite(value, one.type) if is_kept else self.random.choice(others))
            seen.add(one)
        return values

    def compare(self, query):
        values = self.draw_parameters(query)
        answer = self.follower.ask(query.name, numbered(values))
        got = [tuple(map(to_sqlite, row)) for row in answer]
        bound = {str(place): to_sqlite(one) for place, one in enumerate(values, 1)}
        judged = self.judge.execute(query.judging_sql(), bound).fetchall()
        width = len(query.outputs)
        # Rows that tie may come in any order, and a limit may take any of them.
        rest, agrees = got, len(got) == len(judged[: query.limit])
        for _, ties in itertools.groupby(judged, key=lambda row: row[width:]):
            allowed = Counter(row[:width] for row in ties)
            agrees &= Counter(rest[: allowed.total()]) <= allowed
            rest = rest[allowed.total() :]
        if not agrees:
            raise WrongAnswerError(f"{self.case.schema}{query.sql()}with {values}\nSQL {judged}\nCQL {got}")
        self.counts["answers"] += 1
        self.counts["rows"] += len(got)

    def compare_all(self):
        for query in self.case.queries:
            for _ in range(1 if query.name in self.case.widely_sharded else 5):
                self.compare(query)

    def run(self):
        tables = self.case.tables
        for table in tables:
            for _ in range(25):
                self.insert(table)
        self.compare_all()
        for _ in range(3):
            for _ in range(40):
                table = self.random.choice(tables)
                rows = self.rows(table)
                chance = self.random.random()
                if not rows or chance < 0.3:
                    self.insert(table)
                else:
                    (self.update if chance < 0.88 else self.delete)(table, self.random.choice(rows))
            self.compare_all()
        return self.counts


class CommandProof(Proof):
    """The changes are the application's own statements, whose procedures keep the constraints."""

    def send(self, command):
        table = command.table
        rows = self.rows(table)
        drawn = self.draw_row(table)
        old = self.random.choice(rows) if rows else drawn
        values = []
        for column, is_old in command.parameters:
            chance = self.random.random()
            is_null = chance < 0.03 and column not in table.key
            values.append(None if is_null else (old if is_old and chance < 0.85 else drawn)[column])
        self.judge.execute("BEGIN")
        expected = judge_statement(self.judge, command.sql, values)
        makes_ring = any(self.makes_ring(table, row) for row in self.rows(table))
        self.judge.execute("ROLLBACK" if makes_ring else "COMMIT")
        if makes_ring:
            return
        got = comparable(self.follower.call(command.name, numbered(values)))
        # Of several broken constraints, either may be the one to report.
        if got != expected and not (got.sqlstate and expected.sqlstate):
            raise WrongAnswerError(
                f"{self.case.schema}{command.sql}\nwith {values}\nSQL {expected}\nCQL {got}"
            )
        self.counts[expected.sqlstate or ("changed" if expected.changed else "unchanged")] += 1

    def run(self):
        for table in self.case.tables:
            for _ in range(8):
                self.insert(table)
        for _ in range(2):
            for _ in range(70):
                self.send(self.random.choice(self.case.commands))
            self.compare_all()
        return self.counts


def prove(case, session):
    try:
        return (CommandProof if case.commands else Proof)(case, session).run()
    finally:
        session.shutdown()
