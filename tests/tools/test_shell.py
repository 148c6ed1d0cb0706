import csv
import io
import json
import os
import pty
import select
import subprocess
import termios

import pytest
from harness.programs import program, run

pytestmark = pytest.mark.sanitized

SETUP = """CREATE KEYSPACE shop WITH replication = {'class': 'SimpleStrategy'}; USE shop;
CREATE TABLE products (k int, position int, name text, tags set<int>, PRIMARY KEY (k, position));
INSERT INTO products (k, position, name, tags) VALUES (1, 1, 'año', {1, 2});
INSERT INTO products (k, position, name) VALUES (1, 20, '東京');
INSERT INTO products (k, position, name) VALUES (1, 300, 'e\u0301,"\x1b');
INSERT INTO products (k, position, name) VALUES (1, 4000, '');
"""
SELECT = "SELECT position, name, tags FROM products"


def shell(script, *options):
    return run("sibila", "shell", ":memory:", *options, "-e", SETUP + script)


def test_a_table_is_aligned_and_shows_control_characters_as_text():
    assert shell(SELECT).stdout.splitlines() == [
        " position | name    | tags",
        "----------+---------+--------",
        "        1 | año     | {1, 2}",
        "       20 | 東京    | null",
        '      300 | e\u0301,"\\x1b | null',
        "     4000 |         | null",
        "(4 rows)",
    ]


@pytest.mark.parametrize("paging", ["", "PAGING 3\n"])
def test_csv_and_json(paging):
    text = shell(paging + SELECT, "--format", "csv").stdout
    assert list(csv.reader(io.StringIO(text)))[1:4] == [
        ["1", "año", "{1, 2}"],
        ["20", "東京", ""],
        ["300", 'e\u0301,"\x1b', ""],
    ]
    assert text.endswith('4000,"",\n')
    rows = json.loads(shell(paging + SELECT, "--format", "json").stdout)
    assert len(rows) == 4 and rows[0] == {"position": 1, "name": "año", "tags": [1, 2]}
    assert json.loads(shell(f"FORMAT json; {SELECT} WHERE k = 9").stdout) == []


def test_tracing_shows_the_events_of_each_statement(server):
    query = "SELECT key FROM system.local;"
    result = run("sibila", "shell", server.url, "-e", f"TRACING ON\n{query} TRACING OFF\n{query}")
    assert result.returncode == 0 and result.stdout.count("(1 row)") == 2
    assert result.stderr.count("Tracing session: ") == 1 and " microseconds\n" in result.stderr
    assert "activity" in result.stderr and "127.0.0.1" in result.stderr


def test_tracing_works_in_process():
    assert "Returned 4 rows" in shell(f"TRACING ON\n{SELECT}").stderr


def test_commands():
    assert "Time: " in shell(f"TIMING ON; {SELECT}").stderr
    refused = shell(f"CONSISTENCY two\n{SELECT}")
    assert refused.returncode == 1 and "Cannot achieve consistency level TWO" in refused.stderr
    assert "not a serial consistency level" in shell("SERIAL CONSISTENCY ONE").stderr
    assert "HELP lists them" in shell("PAGING many").stderr
    assert shell("EXIT; nonsense").returncode == 0


def test_expand_gives_each_value_a_line():
    assert shell(f"EXPAND ON\nPAGING 1\n{SELECT} LIMIT 2").stdout.splitlines() == [
        "@ Row 1",
        " position | 1",
        " name     | año",
        " tags     | {1, 2}",
        "@ Row 2",
        " position | 20",
        " name     | 東京",
        " tags     | null",
        "(2 rows)",
    ]


@pytest.mark.parametrize(
    ("statement", "advice"),
    [
        ("SELECT nmae FROM products", "Did you mean name?"),
        ("UPDATE shop.products SET tgs = {} WHERE k = 1 AND position = 1", "Did you mean tags?"),
        ("INSERT INTO product (k) VALUES (1)", "Did you mean products?"),
        ("TRUNCATE TABLE shp.products", "Did you mean shop?"),
        ("USE shops", "Did you mean shop?"),
        ("SELECT * FROM products p JOIN prices ON p.k = k", "CREATE MATERIALIZED VIEW"),
        ("SELECT * FROM products WHERE k = 1 OR k = 2", "Use IN"),
        ("SELECT * FROM products LIMIT 1 OFFSET 1", "no OFFSET"),
        ("BEGIN TRANSACTION; DROP TABLE products;", "no transactions"),
        ("SHOW TABLES", "DESCRIBE TABLES"),
    ],
)
def test_a_refusal_says_what_to_do(statement, advice):
    assert advice in shell(statement).stderr.splitlines()[-1]


def test_a_name_that_is_like_no_other_gets_no_suggestion():
    assert shell("SELECT weight FROM products").stderr.count("\n") == 1


def test_source_runs_a_script(tmp_path):
    (tmp_path / "set up.cql").write_text(SETUP)
    (tmp_path / "loop.cql").write_text(f"SOURCE '{tmp_path}/loop.cql';")
    done = run("sibila", "shell", tmp_path / "data", "-e", f"SOURCE '{tmp_path}/set up.cql'\n{SELECT}")
    assert "(4 rows)" in done.stdout
    assert "loop.cql:1: SOURCE may be nested" in shell(f"SOURCE '{tmp_path}/loop.cql'").stderr
    assert "with the quotes" in shell("SOURCE loop.cql").stderr


@pytest.mark.parametrize(
    "options", ["", "WITH HEADER = true AND DELIMITER = '|' AND NULL = 'none' AND PAGESIZE = 9"]
)
def test_copy_out_and_in_again(tmp_path, options):
    formula = "INSERT INTO products (k, position, name) VALUES (2, 1, '=1+1');"
    there = f"COPY products TO '{tmp_path}/p.csv' {options}; TRUNCATE products;"
    back = f"COPY shop.products\nFROM '{tmp_path}/p.csv' {options};"
    assert shell(formula + there + back + SELECT).stdout == shell(formula + SELECT).stdout


def test_copy_takes_columns_and_names_what_it_lacks():
    assert shell("COPY products (position, k) TO STDOUT WITH HEADER = true").stdout.startswith(
        "position,k\n1,1\n"
    )
    assert "but not TTL" in shell("COPY products FROM 'x.csv' WITH TTL = 5").stderr
    assert "Write COPY table" in shell("COPY products INTO 'x.csv'").stderr


def test_an_export_takes_a_query(tmp_path):
    assert run("sibila", "shell", tmp_path, "-e", SETUP).returncode == 0
    query = "SELECT position * 2 AS twice, name FROM shop.products WHERE k = 1 AND position < "
    assert run("sibila", "export", tmp_path, query + "30", "-").stdout == "twice,name\n2,año\n40,東京\n"
    assert run("sibila", "export", tmp_path, query + "0", "-").stdout == "twice,name\n"
    assert run("sibila", "export", tmp_path, "DELETE FROM shop.products WHERE k = 1", "-").returncode == 1
    assert "Exported 4 rows" in run("sibila", "export", tmp_path, "shop.products", "-").stderr


def test_a_script_stops_at_its_first_error_and_names_the_line(tmp_path):
    script = tmp_path / "script.cql"
    script.write_text(
        "\ufeff" + SETUP + "SELECT nothing\n  FROM products;\nDROP TABLE products;", newline="\r\n"
    )
    failed = run("sibila", "shell", tmp_path / "data", "-f", script)
    assert failed.returncode == 1 and "script.cql:7: Undefined column name nothing" in failed.stderr
    assert "(4 rows)" in run("sibila", "shell", tmp_path / "data", stdin="SELECT * FROM shop.products").stdout
    assert "No such file" in run("sibila", "shell", ":memory:", "-f", tmp_path / "missing").stderr


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "latin-1"])
def test_a_script_gives_the_same_text_in_any_encoding(tmp_path, encoding):
    script = tmp_path / "script.cql"
    script.write_bytes("SELECT text_as_blob('año\r\n') AS v FROM system.local;".encode(encoding))
    assert run("sibila", "shell", ":memory:", "--format", "csv", "-f", script).stdout == "v\n0x61c3b16f0d0a\n"


def test_it_runs_on_either_server(server):
    assert (
        run(
            "sibila", "shell", server.url + "/system", "--format", "csv", "-e", "SELECT key FROM local"
        ).stdout
        == "key\nlocal\n"
    )


def test_at_a_terminal(tmp_path):
    assert run("sibila", "shell", tmp_path / "data", "-e", SETUP).returncode == 0
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    # libedit never frees the name of a function that is added to it.
    environment = {**os.environ, "HOME": str(tmp_path), "TERM": "xterm", "ASAN_OPTIONS": "detect_leaks=0"}
    with subprocess.Popen(
        [program("sibila"), "shell", tmp_path / "data"],
        stdin=theirs,
        stdout=theirs,
        stderr=theirs,
        env=environment,
    ) as process:

        def type_and_see(keys, *wanted):
            os.write(ours, keys.encode())
            shown = b""
            for text in wanted:
                while text.encode() not in shown:
                    assert select.select([ours], [], [], 20)[0], shown
                    shown += os.read(ours, 65536)
                shown = shown.split(text.encode(), 1)[1]

        try:
            type_and_see("", "sibila> ")
            type_and_see("use sho\t;\n", "sibila:shop> ")
            type_and_see("sel\t count(*) AS n\n", "...> ")
            type_and_see("FROM prod\t;\n", "(1 row)", "shop> ")
            type_and_see("\x1b[A\n", "(1 row)", "shop> ")
            type_and_see("oops;\n", "no viable alternative", "shop> ")
            type_and_see("CREATE ROLE a WITH PASWORD = 'hunter2';\n", "expecting", "shop> ")
            type_and_see("ins\t INTO sho\tprod\t (k, pos\t, na\t) ", "ert INTO", "ucts", "ion", "me) ")
            type_and_see(f"VALUES (2, 1, '{'w' * 80}');\n", "Wrote the row.", "shop> ")
            type_and_see("SELECT k, name FROM products WH\t k = 2;\n", "@ Row 1", "name | www", "shop> ")
            type_and_see("DELETE FROM products WHERE k = 2;\n", "Deleted", "shop> ")
            type_and_see("begin;\n", "no transactions", "shop> ")
            type_and_see("\\dt\n", "DESCRIBE TABLES", "shop> ")
            type_and_see("paging 3\n", "shop> ")
            type_and_see("SELECT posit\t FROM products;\n", "300", "Enter for more")
            type_and_see("\n", "4000", "(4 rows)", "shop> ")
            os.write(ours, b"exit\n")
            assert process.wait(20) == 0
        finally:
            process.kill()
    history = (tmp_path / ".sibila_history").read_text()
    assert "products" in history and "hunter2" not in history


@pytest.mark.parametrize("target", ["localhost", "127.0.0.1", "db:9042"])
def test_a_host_without_its_scheme_makes_no_folder(target, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    done = run("sibila", "shell", target, "-e", "DESCRIBE KEYSPACES")
    assert done.returncode == 1 and f"cql://{target}" in done.stderr
    assert list(tmp_path.iterdir()) == []


def test_an_error_after_a_bare_command_names_its_own_line():
    done = run("sibila", "shell", ":memory:", stdin="\nTIMING OFF\n\nPAGING 5\nSELECT * FROM no.such;")
    assert done.stderr.startswith("sibila: stdin:5: ")
