"""What is exported comes back the same. With `server`, the rows pass through the real Cassandra too."""

import csv
import json
import re
import struct
from random import Random

import pytest
from harness.cqlsh import run_cqlsh
from harness.generate import table as generated
from harness.generate.types import USER_TYPE
from harness.generate.writes import Writes
from harness.wire import Connection, Options
from tools.copying import EVERYTHING, execute, fill_with_everything
from tools.transfers import Table, outcome, read_csv

pytestmark = pytest.mark.usefixtures("in_own_folder")

# The file's name, and the options of the export and of the import.
FORMS = {
    "csv": ("out.csv", [], []),
    "jsonl": ("out.jsonl", [], []),
    "tsv": ("out.tsv", ["--null", "NULL", "--no-header"], ["--null", "NULL", "--no-header"]),
    "spreadsheet": (
        "out.csv",
        ["--spreadsheet", "--delimiter", ";", "--decimal", ","],
        ["--dialect", "spreadsheet", "--decimal", ","],
    ),
}
SCHEMA = "\n".join(line for line in EVERYTHING.splitlines() if line.startswith(("CREATE TY", "CREATE TA")))


def carry(source, destination, form):
    path, writing, reading = FORMS[form]
    source.export(path, *writing)
    destination.import_file(path, *reading)


def as_json(table):
    """Unlike the bytes, it does not tell a user type that ends early from one that ends in nulls."""
    return table.run(f"SELECT JSON * FROM {table.name}")


@pytest.mark.sanitized
@pytest.mark.parametrize("form", ["csv", "jsonl", "spreadsheet"])
def test_every_type_and_kind_of_table(server, keyspace, sibila, make_keyspace, form):
    fill_with_everything(server, keyspace)
    execute(server, keyspace, "DELETE v10 FROM types WHERE k = 3")  # An int of no bytes; see below.
    between = make_keyspace(sibila)
    execute(sibila, between, SCHEMA)
    sizes = {"types": 3, "cells": 5, '"OnlyKeys"': 3, "counts": 3, "large": 1, "wide": 2197, "empty": 0}
    for name, size in sizes.items():
        source, middle = Table(server, keyspace, name), Table(sibila, between, name)
        original = as_json(source)
        assert len(original) == size
        carry(source, middle, form)
        source.run(f"TRUNCATE {source.name}")
        carry(middle, source, form)
        assert as_json(source) == original, name


@pytest.mark.parametrize("form", FORMS)
def test_null_and_empty_stay_distinct(make_table, form):
    source, twin = (make_table("k text, c int, t text, b blob, PRIMARY KEY (c, k)") for _ in range(2))
    source.insert("c, k, t, b", "1, '', '', 0x", "2, 'k', null, null", "3, 'NULL', 'NULL', 0x00")
    carry(source, twin, form)
    assert twin.values() == [(1, "", "0x", ""), (2, "k", None, None), (3, "NULL", "0x00", "NULL")]


@pytest.mark.parametrize("form", ["csv", "jsonl"])
def test_a_number_of_no_bytes_becomes_null(make_table, form):
    source, twin = (make_table("k int PRIMARY KEY, v int") for _ in range(2))
    source.insert("k, v", "1, blobAsInt(0x)")
    carry(source, twin, form)
    assert twin.cells() == [[(1).to_bytes(4), None]]


@pytest.mark.parametrize("seed", range(24))
def test_random_tables(sibila, make_keyspace, seed):
    table = generated.Table(Random(seed))
    writes = Writes(table)
    source, twin = (Table(sibila, make_keyspace(sibila), "t") for _ in range(2))
    execute(sibila, twin.keyspace, f"{USER_TYPE}\n{table.definition()}")
    execute(sibila, source.keyspace, f"{USER_TYPE}\n{table.definition()}")
    with Connection(sibila.port) as client:
        client.run(f"USE {source.keyspace}")
        for count in range(1000):
            client.query(re.sub(r"(TTL \d+)", r"\g<1>000", writes.statement()))
            if count > 100 and client.run("SELECT * FROM t").rows:
                break
    assert source.cells()
    for form in FORMS:
        carry(source, twin, form)
        assert as_json(twin) == as_json(source), form
        twin.run(f"TRUNCATE {twin.name}")


PIECES = [
    *"\"\"''\\\\,,;|\t\r\n  =-+@{}[]:nx0k",
    "\r\n",
    "\\n",
    "null",
    "NULL",
    "\0",
    "\x1a",
    "\ufeff",
    "ñ",
    "😀",
]


def random_text(random):
    return "".join(random.choices(PIECES, k=random.randrange(6)))


def random_number(random, size):
    """Of any magnitude."""
    return (random.getrandbits(size * 8) - (1 << size * 8 - 1) >> random.randrange(size * 8)).to_bytes(
        size, signed=True
    )


def random_floating(random, code):
    data = random.randbytes(struct.calcsize(code))
    number = struct.unpack(code, data)[0]
    return data if number == number else struct.pack(code, 0.1)


@pytest.mark.sanitized
@pytest.mark.parametrize("form", FORMS)
def test_random_texts_numbers_and_times(make_table, form):
    columns = "k int PRIMARY KEY, t text, l frozen<list<text>>, d double, f float, n decimal, at timestamp"
    source, twin = (make_table(f"{columns}, day date, clock time") for _ in range(2))
    random = Random(form)
    with Connection(source.server.port) as client:
        for k in range(600):
            element = random_text(random).encode()
            values = [
                random_text(random).encode(),
                struct.pack(">ii", 1, len(element)) + element,
                random_floating(random, ">d"),
                random_floating(random, ">f"),
                struct.pack(">ib", random.randint(-9, 30), random.randint(1, 127)) + random.randbytes(k % 12),
                random_number(random, 8),
                random.choice([random.getrandbits(32), 2**31 + random.randint(-(10**6), 10**6)]).to_bytes(4),
                random.randrange(86_400 * 10**9).to_bytes(8),
            ]
            insert = f"INSERT INTO {source.name} (k, t, l, d, f, n, at, day, clock) VALUES ({k}{', ?' * 8})"
            client.run(insert, Options(values))
    carry(source, twin, form)
    assert twin.cells() == source.cells()


@pytest.mark.parametrize("seed", range(8))
def test_python_s_csv_and_json_agree(make_table, seed):
    random = Random(seed)
    rows = [(k, f"<{random_text(random)}>", f"<{random_text(random)}>") for k in range(200)]
    from_csv, from_json = (make_table("k int PRIMARY KEY, a text, b text") for _ in range(2))
    encoding = random.choice(["utf-8", "utf-8-sig", "utf-16"])
    with open("in.csv", "w", newline="", encoding=encoding) as file:
        quoting = random.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC])
        csv.writer(file, delimiter=",;\t|"[seed % 4], quoting=quoting).writerows([("k", "a", "b"), *rows])
    # After a byte order mark, an apostrophe could be a spreadsheet's.
    from_csv.import_file("in.csv", *([] if encoding == "utf-8" else ["--dialect", "standard"]))
    objects = [dict(zip("kab", row, strict=True)) for row in rows]
    from_json.load("\n".join(json.dumps(one, ensure_ascii=seed < 4) for one in objects), path="in.jsonl")
    assert from_csv.values() == from_json.values() == rows
    from_json.export("out.csv", "--raw")
    assert sorted((int(k), a, b) for k, a, b in read_csv("out.csv")[1:]) == rows
    written = map(json.loads, from_csv.exported(path="out.jsonl").split("\n")[:-1])
    assert sorted(written, key=lambda one: one["k"]) == objects


def test_through_pipes_a_folder_and_a_cluster(make_table, three_nodes, make_keyspace):
    columns = "k int PRIMARY KEY, v text"
    text = "k,v\n" + "".join(f"{k},v{k}\n" for k in range(6000))
    schema = (
        f"CREATE KEYSPACE s WITH replication = {{'class': 'SimpleStrategy'}}; CREATE TABLE s.t ({columns})"
    )
    outcome("shell", "folder", "-e", schema)
    assert outcome("import", "folder", "s.t", "-", stdin=text) == "Imported 6000 rows into s.t.\n"
    lines = outcome("export", "folder", "s.t", "-", "--format", "jsonl").removesuffix("Exported 6000 rows.\n")
    table = Table.create(three_nodes, make_keyspace(three_nodes), columns)
    table.import_file("-", "--consistency", "all", stdin=lines)
    assert sorted(table.exported().splitlines()) == sorted(text.splitlines())


FOR_CQLSH = {
    "ascii": "'plain'",
    "bigint": "-9223372036854775808",
    "blob": "0x00ff",
    "boolean": "false",
    "date": "'1969-12-31'",
    "decimal": "1.2500",
    "double": "-2.25",
    "float": "NaN",
    "inet": "'::1'",
    "int": "2147483647",
    "smallint": "-300",
    "text": "'it''s \"ñ\", 😀'",
    "time": "'23:59:59.999999999'",
    "timestamp": "'2024-02-29 12:00:00.123Z'",
    "timeuuid": "ffffffff-0000-1000-8000-000000000000",
    "tinyint": "-128",
    "uuid": "00000000-0000-4000-8000-000000000000",
    "varint": "123456789012345678901234567890",
    "list<timestamp>": "['2024-02-29 12:00:00.123Z', 0]",
    "set<text>": "{'a, b', 'it''s'}",
    "map<text, frozen<list<int>>>": "{'a': [1, 2]}",
    "tuple<int, text>": "(1, 'x')",
    "frozen<pair>": "{a: 1, b: 'x'}",
    "vector<float, 2>": "[1.5, -2]",
}
TEXTS = ["'C:\\new\\'", "'two\nlines\tand\r'", "' spaces '", "'\"'"]


def table_for_cqlsh(server, keyspace, types):
    names = [f"v{i:02}" for i in range(len(types))]
    columns = ", ".join(map(" ".join, zip(names, types, strict=True)))
    execute(server, keyspace, USER_TYPE)
    table = Table.create(server, keyspace, f"k int PRIMARY KEY, {columns}")
    table.insert(f"k, {', '.join(names)}", f"1, {', '.join(types.values())}")
    table.insert("k", "2")
    table.insert("k, v11", *(f"{k}, {text}" for k, text in enumerate(TEXTS, 3)))
    return table


def test_what_copy_to_writes_is_imported(server, keyspace, tmp_path):
    table = table_for_cqlsh(server, keyspace, FOR_CQLSH | {"duration": "-2mo3d4h"})
    original = table.cells()
    copy_to = f"COPY {table.name} TO 'bare.csv';\nCOPY {table.name} TO 'named.csv' WITH HEADER = true"
    run_cqlsh(server.port, f"{copy_to} AND DELIMITER = '|' AND NULL = 'nil';", tmp_path)
    for arguments in (["bare.csv"], ["named.csv", "--null", "nil"]):
        table.run(f"TRUNCATE {table.name}")
        assert "cqlsh's escapes" in table.import_file(*arguments)
        assert table.cells() == original


def test_an_export_is_loaded_by_copy_from(server, keyspace, tmp_path):
    table = table_for_cqlsh(server, keyspace, FOR_CQLSH)
    table.run(f"DELETE FROM {table.name} WHERE k = 4")  # COPY FROM cannot count a row of two lines.
    original = table.cells()
    table.export("orders.csv")
    table.run(f"TRUNCATE {table.name}")
    advised = re.search("COPY shop.orders .*", outcome("export", "--help"))[0]
    run_cqlsh(server.port, advised.replace("shop.orders", table.name) + ";", tmp_path)
    assert table.cells() == original
