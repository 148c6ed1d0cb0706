"""python -m sibiladb sql"""

import os
import random
import select
import signal
import subprocess
from pathlib import Path

import pytest
from harness.front import Front
from harness.programs import program, run
from sql.shop import COMMAND, UNITS_BY_CATEGORY, environment, run_sql, units_by_category


def test_a_table_from_a_query_on_standard_input_with_a_login(shop):
    with Front(shop.port, login=("ana", "s3cret")) as front:
        done = run_sql(
            front.url, "-", "-u", "ana", "--one-node", stdin=UNITS_BY_CATEGORY, SIBILA_PASSWORD="s3cret"
        )
    assert (done.returncode, done.stderr) == (0, b"")
    assert all(f" {units} │" in done.stdout.decode() for _, units in units_by_category())


@pytest.mark.parametrize("options", [[], ["--raw"]])
def test_text_in_csv_is_as_an_export_has_it(cql, url, options):
    dice = random.Random(1)
    texts = ["", "=1+1", "-5", "'=1", "a;=1", "a,=1", "＝1", "=v", "\ufeffa", "v"]
    texts += ["".join(dice.choices("=+-@＠;,\t\r\n'\" \\a", k=dice.randint(1, 6))) for _ in range(1500)]
    cql('CREATE TABLE t (p int, id int, "=v" text, n int, b blob, PRIMARY KEY (p, id))')
    for number, text in enumerate(texts):
        literal = f"blobAsText(0x{text.encode().hex()})"
        cql(f'UPDATE t SET "=v" = {literal}, n = -1 WHERE p = 0 AND id = {number}')
    cql("UPDATE t SET b = 0x3d31 WHERE p = 0 AND id = -1")
    exported = subprocess.check_output([program("sibila"), "export", url, "t", "-", *options])
    done = run_sql(url, "FROM t ORDER BY id", "--format", "csv", *options)
    assert done.stdout.split(b"\n") == exported.split(b"\n"), done.stderr


def test_csv_of_other_results(url):
    query = "SELECT -1.5 AS a, ['x', 'y'] AS a, '=1'::ENUM('=1') AS e, INTERVAL '-1 day' AS i, NULL AS n"
    assert run_sql(url, query, "--format", "csv").stdout == b'a,a,e,i,n\n-1.5,"[x, y]","\'=1",-1 day,\n'
    assert run_sql(url, "SELECT 1 AS a WHERE false", "--format", "csv").stdout == b"a\n"
    assert run_sql(url, "DESCRIBE SELECT 1 AS a", "--format", "csv").stdout.endswith(b"\na,INTEGER,YES,,,\n")


@pytest.mark.parametrize("format_", ["table", "csv"])
def test_a_failed_read_is_one_line_and_the_status_1(cql, url, format_):
    cql("CREATE TABLE t (id int PRIMARY KEY, v decimal)")
    cql(f"UPDATE t SET v = 1 WHERE id IN {tuple(range(5000))}")
    cql("UPDATE t SET v = 1e-20 WHERE id = 5")
    done = run_sql(url, "FROM t", "--format", format_)
    assert done.returncode == 1
    assert done.stderr.startswith(b"sibila: Cannot read ks") and done.stderr.count(b"\n") == 1


@pytest.mark.parametrize(
    ("query", "complaint"),
    [
        ("SELEC 1", b"Parser Error"),
        ("SELECT if(range < 500000, '1', 'x')::int FROM range(500001)", b"Conversion Error"),
    ],
)
def test_an_error_of_duckdb_s_at_once_or_after_many_rows(url, query, complaint):
    done = run_sql(url, query, "--format", "csv")
    assert done.returncode == 1 and done.stderr.startswith(b"sibila: " + complaint)


def test_a_reader_that_leaves_early_gets_no_complaint(shop):
    command = [*COMMAND, shop.url, "FROM sql_shop.sales", "--format", "csv"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, env=environment()
    ) as process:
        assert process.stdout.readline() == b"store,sale,product,units\n"
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


def test_without_the_extra(url, tmp_path):
    (tmp_path / "duckdb.py").write_text("raise ModuleNotFoundError(name='duckdb')")
    done = run_sql(url, "SELECT 1", PYTHONPATH=f"{tmp_path}:{environment()['PYTHONPATH']}")
    assert done.stderr == b"sibila: SQL needs duckdb, which comes with the extra sibila-db[sql]\n"


def test_the_program_s_own_command_points_to_this_one():
    assert "python -m sibiladb sql" in run("sibila", "arrow", ":memory:").stderr


@pytest.mark.parametrize(("how", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_it_leaves_no_program_behind(shop, how, status):
    command = [*COMMAND, shop.url, "FROM sql_shop.sales", "--format", "csv"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment()) as process:
        assert process.stdout.read(10_000)  # The rest is more than the pipe holds.
        child = os.pidfd_open(int(Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text()))
        process.send_signal(how)
        process.communicate(timeout=60)
    assert process.returncode == status
    assert select.select([child], [], [], 60)[0]
    os.close(child)
