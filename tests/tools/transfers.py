"""What the tests of `sibila import` and `sibila export` share. They run in a folder of their own."""

import csv
import itertools
import json
from pathlib import Path

from harness.programs import run
from harness.wire import Connection, Options

_table_numbers = itertools.count()


def outcome(*arguments, status=0, stdin=""):
    """What the command prints, on both streams."""
    done = run("sibila", *arguments, stdin=stdin)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def read_csv(path, encoding="utf-8", **dialect):
    with open(path, newline="", encoding=encoding, errors="surrogateescape") as file:
        return list(csv.reader(file, strict=True, **dialect))


def rejects(path="in.csv.rejects.csv"):
    header, *rows = read_csv(path)
    assert header == ["line", "reason", "row"]
    return [(int(line), reason, row) for line, reason, row in rows]


class Table:
    """One that exists, or with `Table.create` a new one."""

    def __init__(self, server, keyspace, name):
        self.server, self.keyspace, self.name = server, keyspace, f"{keyspace}.{name}"

    @classmethod
    def create(cls, server, keyspace, columns):
        table = cls(server, keyspace, f"t{next(_table_numbers)}")
        table.run(f"CREATE TABLE {table.name} ({columns})")
        return table

    def run(self, cql, *values):
        with Connection(self.server.port) as client:
            return client.run(cql, Options(values)).rows

    def insert(self, columns, *rows):
        for row in rows:
            self.run(f"INSERT INTO {self.name} ({columns}) VALUES ({row})")

    def cells(self):
        """As bytes, in the server's order."""
        return self.run(f"SELECT * FROM {self.name}")

    def values(self, columns="*"):
        """As SELECT JSON gives them, ordered by the first column."""
        found = self.run(f"SELECT JSON {columns} FROM {self.name}")
        return sorted((tuple(json.loads(row[0]).values()) for row in found), key=lambda row: row[0])

    def import_file(self, path, *options, **how):
        return outcome("import", self.server.url, self.name, path, *options, **how)

    def load(self, content, *options, path="in.csv", status=0):
        Path(path).write_bytes(content if isinstance(content, bytes) else content.encode())
        return self.import_file(path, *options, status=status)

    def export(self, path, *options, status=0):
        return outcome("export", self.server.url, self.name, path, *options, status=status)

    def exported(self, *options, path="out.csv"):
        self.export(path, *options)
        return Path(path).read_bytes().decode()
