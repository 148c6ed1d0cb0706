"""What `sibila import` writes, what it rejects, and its limits."""

import os
import pty
import re
import signal
import subprocess
from pathlib import Path

import pytest
from harness.front import Front
from harness.programs import program
from harness.replies import Opcode
from tools.transfers import Table, outcome, rejects


@pytest.fixture
def table(make_table):
    return make_table("k int PRIMARY KEY, n int, t text")


def many_rows(count):
    return "k,n\n" + "".join(f"{k},1\n" for k in range(count))


def test_null_and_the_empty_string(table):
    assert table.load('k,n,t\n1,,\n2,"",""\n3,3, \n') == f"Imported 3 rows into {table.name}.\n"
    table.load('k,n,t\n4,NULL,NULL\n5,,"NULL"\n6,6,\n', "--null", "NULL")
    table.load('{"k": 7, "n": null, "t": null}\n{"k": 8, "t": ""}', path="in.jsonl")
    assert [t for _, t in table.values("k, t")] == [None, "", " ", None, "NULL", "", None, ""]
    assert [n for _, n in table.values("k, n")] == [None, None, 3, None, None, 6, None, None]
    assert sorted(os.listdir()) == ["in.csv", "in.jsonl"]


def test_a_null_deletes_and_an_absent_column_stays(table):
    table.insert("k, n, t", *(f"{k}, 1, 'old'" for k in range(4)))
    table.load("k,n\n0,\n")
    table.load("k,n,t\n1,,new\n", "--skip-nulls")
    table.load('{"k": 2, "t": null}\n{"k": 3, "n": 2}\n', path="in.jsonl")
    assert table.values() == [(0, None, "old"), (1, 1, "new"), (2, 1, None), (3, 2, "old")]


def test_the_last_row_of_a_key_wins(server, keyspace, in_own_folder):
    table = Table.create(server, keyspace, "k int PRIMARY KEY, l list<int>, n int")
    table.load("k,n,l\n" + "".join(f"{n % 2},{n},[{n}]\n" for n in range(3000, -1, -1)))
    assert table.values() == [(0, [0], 0), (1, [1], 1)]


def test_counters_are_added_to(make_table):
    table = make_table("k int PRIMARY KEY, n counter")
    for _ in range(2):
        table.load("k,n\n1,5\n1,-2\n2,7\n")
    assert table.values() == [(1, 6), (2, 14)]


def test_a_repeated_static_counter_counts_once_or_is_rejected(make_table):
    table = make_table("k int, c int, total counter STATIC, n counter, PRIMARY KEY (k, c)")
    table.load("k,c,total,n\n1,1,5,2\n1,2,5,3\n")
    table.load("k,total\n1,1\n1,1\n1,10\n", status=1)
    assert table.values("n, total") == [(2, 16), (3, 16)]
    assert [(line, "a step or a copy" in reason) for line, reason, _ in rejects()] == [(3, True)]


def test_a_first_line_that_is_taken_for_a_row_is_pointed_out(make_table):
    table = make_table("sku text PRIMARY KEY, name text")
    assert "--header would pass it" in table.load("Código,Descripción\na,b\n", "--columns", "sku,name")


@pytest.mark.sanitized
def test_rejected_rows_are_kept_with_line_and_reason(table):
    content = (
        b'k,n,t\n1,1,"two\nlines"\n2,x,a\n\n3,2147483648,a\n,1,a\n4\n5,1,a,b\n6,1,"open\n7,1,"fine"\n'
        b"8,1,\xff\n=9,1,a\n10,1.5,\xc3\xb1\n11,1,last"
    )
    printed = table.load(content, status=1)
    assert f"Imported 3 rows into {table.name}." in printed
    assert "9 rows rejected, and kept in in.csv.rejects.csv. Line 4: n: 'x' is not a number" in printed
    assert table.values("k, t") == [(1, "two\nlines"), (7, "fine"), (11, "last")]
    assert Path("in.csv.rejects.csv").stat().st_mode & 0o777 == 0o600
    assert [(line, reason.split(";")[0], row) for line, reason, row in rejects()] == [
        (4, "n: 'x' is not a number", "2,x,a"),
        (6, "n: '2147483648' is out of range for int", "3,2147483648,a"),
        (7, "k has no value, and is in the primary key", ",1,a"),
        (8, "it has 1 field, not 3", "4"),
        (9, "it has 4 fields, not 3", "5,1,a,b"),
        (10, "a quote is left open, or is not doubled inside a field", '6,1,"open'),
        (12, "it is not UTF-8", "8,1,\udcff"),
        (13, "k: '=9' is not a number", "'=9,1,a"),
        (14, "n: '1.5' is not a whole number", "10,1.5,ñ"),
    ]


@pytest.mark.sanitized
def test_rejected_json(table):
    lines = {
        '{"k": 2': "expected } at the end",
        "[2]": "expected an object of JSON",
        '{"k": 2} {"k": 3}': "expected the end of the line",
        '{"k": 2, "k": 3}': "comes twice",
        '{"k": 2, "tt": 1}': "--ignore-unknown",
        '{"k": 2, "t": word}': "'word' is no value of JSON",
        '{"k": 2, "t": "\\q"}': "is no string of JSON",
        '{"k": 2, "n": [1]}': "n: '[1]' is not a number",
        '{"k": 2, "n": ' + "[" * 100_000: "expected ]",
        '{"n": 2}': "k has no value",
    }
    table.load("\n".join(['{"k": 1}', *lines]), "--rejects", "bad.csv", path="in.jsonl", status=1)
    assert table.values() == [(1, None, None)]
    assert [(line, row) for line, _, row in rejects("bad.csv")] == list(enumerate(lines, 2))
    assert [reason for _, reason, row in rejects("bad.csv") if lines[row] not in reason] == []


def test_a_row_that_the_server_refuses_costs_no_other(server, keyspace, in_own_folder):
    table = Table.create(server, keyspace, "k text PRIMARY KEY")
    table.load(f'k\na\n""\nb\n{"x" * 65_536}\nc\n', status=1)
    assert table.values() == [("a",), ("b",), ("c",)]
    assert [(line, "Key" in reason) for line, reason, _ in rejects()] == [(3, True), (5, True)]


def test_too_many_rejects_stop_it(table):
    assert "Stopped after line 4, for --max-rejects" in table.load(
        "k\nx\n1\ny\n2\n", "--max-rejects", "1", status=1
    )
    assert table.values("k") == [(1,)] and len(rejects()) == 2
    assert "the first 1000 rows were all rejected" in table.load("k\n" + "x\n" * 5000, status=1)
    assert len(rejects()) == 1000
    table.load("k\n7\n" + "x\n" * 1500 + "8\n", status=1)
    assert table.values("k") == [(1,), (7,), (8,)]


def test_so_do_the_servers_refusals(make_table):
    table = make_table("k text, n int, PRIMARY KEY (k, n)")
    assert "rows were all rejected" in table.load("k,n\n" + '"",1\n' * 20_000, status=1)
    assert len(rejects()) < 10_000


def test_limits(table):
    table.load(f"k,t\n1,{'x' * (15 << 20)}\n2,{'x' * (16 << 20)}\n3{',' * 20_000}\n4,a\n", status=1)
    assert table.values("k") == [(1,), (4,)]
    kept = Path("in.csv.rejects.csv").read_text()
    assert "\n3,its values take more than 16 MiB," in kept and '\n4,"it has more than 20,000 fields"' in kept
    for path, start in (("in.csv", 'k,t\n5,a\n6,"'), ("in.jsonl", '\n{"k": 7}\n{"t": "')):
        printed = table.load(start + "x" * (65 << 20), path=path, status=1)
        assert "the row at line 3 is longer than 64 MiB" in printed
        os.remove(path)
    assert table.values("k") == [(1,), (4,), (5,), (7,)]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent.csv"], "Cannot read absent.csv: No such file or directory"),
        (["."], "Is a directory"),
        (["in.csv", "--rejects", "./in.csv"], "The rejected rows would replace in.csv"),
        (["in.csv", "--rejects", "absent/bad.csv"], "Name a place for rejected rows with --rejects"),
        (["in.csv", "--encoding", "klingon"], "The encoding klingon is not known"),
    ],
)
def test_refusals(table, arguments, message):
    Path("in.csv").write_text("k\nx\n")
    assert message in table.import_file(*arguments, status=1)
    assert Path("in.csv").read_text() == "k\nx\n"


def test_a_misspelt_table_gets_a_suggestion(table):
    printed = outcome("import", table.server.url, f"{table.name}x", "-", status=1)
    assert f"There is no table {table.name}x" in printed and printed.count(table.name) == 2


def hang_up_once(front):
    front.fault = lambda opcode, _: "hang up" if opcode == Opcode.BATCH and front.count(opcode) == 5 else None


def test_rows_are_sent_again_after_a_lost_connection(table):
    with Front(table.server.port) as front:
        hang_up_once(front)
        outcome("import", front.url, table.name, "-", stdin=many_rows(200))
        assert front.count(Opcode.BATCH) > 20
    assert table.values("k, n") == [(k, 1) for k in range(200)]


def test_counters_are_never_sent_again(make_table):
    table = make_table("k int PRIMARY KEY, n counter")
    with Front(table.server.port) as front:
        hang_up_once(front)
        printed = outcome("import", front.url, table.name, "-", stdin=many_rows(200), status=1)
    # The last replies may be lost with the connection.
    acknowledged = int(re.search(r"Imported (\d+) row", printed)[1])
    assert acknowledged <= 40 and f"Stopped at line {acknowledged + 2}:" in printed and "twice" in printed
    assert table.values() == [(k, 1) for k in range(40)]


def test_an_interruption_tells_how_far_it_came(table):
    command = [program("sibila"), "import", table.server.url, table.name, "-"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        # The pipe holds little, so the import is well under way when this returns.
        process.stdin.write("k,t\nx,a\n" + "".join(f"{k},{'x' * 1000}\n" for k in range(3000)))
        process.stdin.flush()
        process.send_signal(signal.SIGINT)
        printed = process.communicate(timeout=60)[0]
    assert process.returncode == 1 and f"Imported {len(table.values('k'))} rows" in printed
    assert [line for line, _, _ in rejects("rejects.csv")] == [2]


def test_a_terminal_gets_a_progress_bar(table):
    Path("in.csv").write_text(many_rows(1000))
    screen, terminal = pty.openpty()
    with open(screen, "rb", 0) as shown, open(terminal, "wb") as errors:
        command = [program("sibila"), "import", table.server.url, table.name, "in.csv"]
        subprocess.run(command, stderr=errors, check=True, timeout=60)
        errors.write(b".")
        errors.flush()
        assert b"Importing [##" in shown.read(4096)
