"""The files that `sibila export` writes."""

import os
import random
import re
from pathlib import Path

import pytest
from harness.front import Front
from harness.programs import run
from harness.replies import Opcode
from tools.transfers import outcome, read_csv


@pytest.fixture
def orders(make_table):
    table = make_table(
        'k int, c int, at timestamp, "Note" text, m map<int, text>, x double, PRIMARY KEY (k, c)'
    )
    table.insert(
        'k, c, at, "Note", m, x',
        "1, 1, '2024-02-29 12:00Z', 'a, \"b\"', {1: 'it''s'}, 1.5",
        "1, 2, null, '', null, NaN",
    )
    return table


def test_csv(orders):
    assert orders.exported() == (
        "k,c,Note,at,m,x\n"
        '''1,1,"a, ""b""",2024-02-29 12:00:00.000+0000,{1: 'it''s'},1.5\n'''
        '1,2,"",,,NaN\n'
    )


def test_json_lines(orders):
    assert orders.exported(path="out.jsonl") == (
        '{"k": 1, "c": 1, "Note": "a, \\"b\\"", "at": "2024-02-29T12:00:00.000Z", '
        '"m": {"1": "it\'s"}, "x": 1.5}\n'
        '{"k": 1, "c": 2, "Note": "", "at": null, "m": null, "x": "NaN"}\n'
    )


def test_options(orders):
    options = ["--delimiter", ";", "--decimal", ",", "--null", "NULL", "--no-header", "--columns", "x,m"]
    assert orders.exported(*options) == "1,5;{1: 'it''s'}\nNaN;NULL\n"


def test_standard_output_has_only_the_rows(orders):
    done = run("sibila", "export", f"{orders.server.url}/{orders.keyspace}", orders.name.split(".")[1], "-")
    assert (done.stdout, done.stderr) == (orders.exported(), "Exported 2 rows.\n")


GUARDED = {
    "=1+1": "'=1+1",
    "+51 52 123": "'+51 52 123",
    "-x": "'-x",
    "@SUM(A1)": "'@SUM(A1)",
    " =1": "' =1",
    "\t=1": "'\t'=1",
    "a;=1": "a;'=1",
    "a\n=1": "a\n'=1",
    "007": "'007",
    "4111111111111111": "'4111111111111111",
    "a = b": "a = b",
}


def test_a_spreadsheet_gets_no_formula_and_rounds_no_number(make_table):
    table = make_table('k int, c int, "=name" text, n bigint, PRIMARY KEY (k, c)')
    table.insert('k, c, "=name", n', *(f"-1, {c}, '{text}', {2**62}" for c, text in enumerate(GUARDED)))
    assert table.exported("--spreadsheet").startswith("\ufeffk,c,'=name,n\r\n")
    assert read_csv("out.csv")[1:] == [
        ["-1", str(c), text, f"'{2**62}"] for c, text in enumerate(GUARDED.values())
    ]
    original = table.cells()
    assert "--dialect spreadsheet" in table.import_file("out.csv", status=1)
    assert table.cells() == original


FORMULAS = {
    "=1+1": "'=1+1",
    "+51 52 123": "'+51 52 123",
    "@SUM(A1)": "'@SUM(A1)",
    "\t-x": "'\t'-x",
    "a;=1": "a;'=1",
    "'=1": "''=1",
    "'tis": "'tis",
    '{"a":1,"b":-2}': '{"a":1,"b":-2}',
    "007": "007",
    "cold, -5; windy": "cold, -5; windy",
    "[1,-2]": "[1,-2]",
}


@pytest.mark.parametrize("tool", ["export", "shell"])
def test_csv_keeps_text_from_running_and_reads_back_exactly(make_table, tool):
    def write(*options):
        if tool == "export":
            return table.export("out.csv", *options)
        query = f"SELECT * FROM {table.name}"
        done = run("sibila", "shell", table.server.url, "--format", "csv", "-e", query, *options)
        Path("out.csv").write_text(done.stdout)
        return done.stderr

    table = make_table('k int, c int, "=name" text, PRIMARY KEY (k, c)')
    table.insert('k, c, "=name"', *(f"-1, {c}, $${text}$$" for c, text in enumerate(FORMULAS)))
    original = table.cells()

    said = write()
    assert "in 7 cells" in said and "--raw" in said
    header, *rows = read_csv("out.csv")
    assert header == ["k", "c", "'=name"]
    assert rows == [["-1", str(c), text] for c, text in enumerate(FORMULAS.values())]
    table.run(f"TRUNCATE {table.name}")
    table.import_file("out.csv")
    assert table.cells() == original

    assert "apostrophe" not in write("--raw")
    assert [row[2] for row in read_csv("out.csv")] == ["=name", *FORMULAS]
    table.import_file("out.csv")
    assert table.cells() == original


def test_any_text_comes_back_from_the_guard(make_table):
    draw = random.Random(1)
    table = make_table("k int PRIMARY KEY, v text, l frozen<list<text>>")
    texts = ["".join(draw.choices("='\"-;, \t\na＝", k=draw.randint(1, 7))) for _ in range(300)]
    table.insert("k, v, l", *(f"{k}, $${text}$$, [$${text}$$]" for k, text in enumerate(texts)))
    original = table.cells()
    table.export("out.csv")
    assert not [row for row in read_csv("out.csv") if re.search(r'(^[\s"]*|[;\t\n]"*)[-=＝]', row[2])]
    table.run(f"TRUNCATE {table.name}")
    table.import_file("out.csv")
    assert table.cells() == original


@pytest.mark.parametrize("path", ["out.csv", "out.jsonl"])
def test_an_export_says_how_many_rows_expire(make_table, path):
    table = make_table("k int PRIMARY KEY, v text, s set<int>")
    table.insert("k, v, s", "1, 'stays', {1}", "2, 'stays', {1}", "3, 'stays', {1}")
    before = table.exported(path=path)
    assert "TTL" not in table.export(path)
    table.run(f"UPDATE {table.name} USING TTL 9000 SET v = 'stays' WHERE k = 1")
    table.run(f"UPDATE {table.name} USING TTL 9000 SET s = s + {{1}} WHERE k = 2")
    assert "no TTLs, and so does not say that 2 rows will expire" in table.export(path)
    assert Path(path).read_text() == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["t.parquet"], "cannot be a .parquet file"),
        (["t.XLSX"], "cannot be a .xlsx file"),
        (["t.csv.gz"], "cannot be a .gz file"),
        (["out.jsonl", "--spreadsheet"], "are for CSV"),
        (["out.csv", "--null", "a,b"], "--null cannot hold the delimiter"),
        (["out.csv", "--null", "NaN"], "'NaN' could be a value in x"),
        (["out.csv", "--null", "0", "--columns", "m"], "'0' could be a value in m"),
        (["out.csv", "--columns", "k,notes"], "has no column 'notes'"),
        (["out.csv", "--columns", "k,K"], "comes twice"),
        (["absent/out.csv"], "Cannot write absent/out.csv: No such file or directory"),
    ],
)
def test_refusals(orders, arguments, message):
    assert message in orders.export(*arguments, status=1)
    assert os.listdir() == []


def test_an_older_file_is_replaced_only_by_a_whole_export(orders):
    older = Path("out.csv")
    older.write_text("older")
    older.chmod(0o640)
    whole = orders.exported()
    assert whole.startswith("k,c,") and older.stat().st_mode & 0o777 == 0o640

    def drop_once_the_export_has_begun(opcode, _):
        if opcode == Opcode.EXECUTE and any(Path().glob("*.partial-*")):
            orders.run(f"DROP TABLE IF EXISTS {orders.name}")

    with Front(orders.server.port) as front:
        front.fault = drop_once_the_export_has_begun
        outcome("export", front.url, orders.name, "out.csv", status=1)
    assert older.read_text() == whole and os.listdir() == ["out.csv"]
