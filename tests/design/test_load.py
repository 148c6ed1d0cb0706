"""`sibila design --views --load`. The dumps beside this file are as pg_dump 15 wrote them."""

import subprocess
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path
from time import sleep
from uuid import UUID

import pytest
from cassandra.util import Date, Duration, Time
from harness.programs import ROOT, program, run

HERE = Path(__file__).parent
SHOP = ROOT / "examples/shop"
NANOSECONDS = 10**9


def dump(schema, rows):
    return f"--\n-- PostgreSQL database dump\n--\n{schema}\n{rows}\n-- PostgreSQL database dump complete\n"


def rows_of(session, table, *key):
    return sorted(session.execute(f"SELECT * FROM {table}"), key=lambda row: [row[name] for name in key])


@pytest.mark.parametrize("name", ["types_dump.sql", "types_inserts.sql"])
def test_every_type_arrives_exactly(sibila, connect, name):
    session = connect(sibila)
    done = run("sibila", "design", "--views", HERE / name, "--load", sibila.url, "-k", session.keyspace)
    assert done.returncode == 0, done.stderr
    assert "warning: Back Office.All Types.at is cut to milliseconds." in done.stderr
    assert [row["body"] for row in rows_of(session, "notes", "id")] == [
        "tab\t, line\n, return\r, slash\\ and \\N",
        None,
        "",
        "it's \"ñ\" 🦙;\nINSERT INTO public.notes VALUES (98, 'no');\n\\.\n-- end",
        "\\N",
    ]
    assert [tuple(row.values()) for row in rows_of(session, "readings", "day")] == [
        (1, Date("2025-12-31"), 20.5),
        (1, Date("2026-01-01"), -3),
    ]
    full, sparse = rows_of(session, "back_office_all_types", "id")
    assert [str(row.pop("exact")) for row in (full, sparse)] == [
        "123456789012345678901234567890.000000000100",
        "-0.50",
    ]
    assert full == {
        "id": -(2**62),
        "Small": -32768,
        "cash": Decimal("-1234.50"),
        "single": pytest.approx(0.1),
        "wide": 1e-300,
        "flag": True,
        "code": "ab",
        "bytes": b"\x00\xff\\",
        "token": UUID("a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"),
        "at": datetime(2026, 1, 5, 14, 10, 0, 123000),
        "local": datetime(1969, 12, 31, 23, 59, 59, 999000),
        "day": Date((date(357, 3, 15) - date(1970, 1, 1)).days - 146097),  # 400 years before that
        "clock": Time("23:59:59.999999"),
        "span": Duration(14, 3, (100 * 3600 + 306) * NANOSECONDS + 700_000_000),
        "host": "2001:db8::1",
        "doc": '{"a": [1, "é"]}',
        "feeling": "glad",
        "bits": "101",
        "words": ["a b", "NULL", "", 'q"\\', "{,}"],
        "numbers": [-1, 2],
        "twice": None,
    }
    assert {name: value for name, value in sparse.items() if value is not None} == {
        "id": 1,
        "single": float("-inf"),
        "wide": float("inf"),
        "flag": False,
        "bytes": b"",
        "at": datetime(1890, 6, 1, 12),
        "day": Date("2026-02-28"),
        "clock": Time(0),
        "span": Duration(0, -1, -NANOSECONDS),
        "host": "10.0.0.1",
        "words": [],
    }
    assert "All Types.twice is not in the dump, so it is null" in done.stderr


def test_a_piped_dump_fills_a_new_folder_and_its_views(tmp_path):
    folder = tmp_path / "data"
    load = ["design", "--views", "-", SHOP / "queries.sql", "--load", folder, "--keyspace", "shop"]
    text = (SHOP / "dump.sql").read_text().replace("\n", "\r\n")
    done = run("sibila", *load, stdin=text)
    assert done.returncode == 0, done.stderr
    assert "sales: 4 rows\n" in done.stderr and done.stderr.count(": built\n") == 4
    ask = "SELECT category_id, revenue FROM shop.revenue_by_day WHERE sold_at_day = '2026-01-05'"
    assert run("sibila", "shell", folder, "-e", ask).stdout.split()[4:10] == [
        "1",
        "|",
        "11.15",
        "2",
        "|",
        "6.40",
    ]
    again = run("sibila", *load, stdin=text)
    assert again.returncode == 1 and "shop has a table categories already" in again.stderr


def test_a_dump_larger_than_any_schema_is_loaded_in_little_memory(sibila, connect, tmp_path):
    path, count = tmp_path / "large.sql", 20_000
    head, tail = dump(
        "CREATE TABLE t (id int, body text);", "COPY t FROM stdin;\n@\\.\nALTER TABLE t ADD PRIMARY KEY (id);"
    ).split("@")
    with path.open("w") as file:
        file.writelines([head, *(f"{n}\t{n:05000}\n" for n in range(count)), tail])
    session = connect(sibila)
    arguments = ["design", "--views", path, "--load", f"{sibila.url}/{session.keyspace}"]
    # A child's peak counts its parent's from before the exec, so it is read while the child runs.
    with subprocess.Popen([program("sibila"), *arguments], stdout=subprocess.DEVNULL) as process:
        peak = 0
        while process.poll() is None:
            status = Path(f"/proc/{process.pid}/status").read_text().partition("VmHWM:")[2].split()
            peak = int(status[0]) * 1024 if status else peak
            sleep(0.01)
    assert process.returncode == 0
    assert 0 < peak < path.stat().st_size * 2 / 3
    assert session.execute("SELECT count(*) FROM t").one()["count"] == count
    assert session.execute("SELECT body FROM t WHERE id = 19999").one()["body"] == f"{19999:05000}"
    path.unlink()


def copy(column, *lines):
    rows = "".join(f"{line}\n" for line in lines)
    return dump(
        f"CREATE TABLE t (id int PRIMARY KEY, v {column});", f"COPY public.t (id, v) FROM stdin;\n{rows}\\."
    )


def inserts(text):
    return dump("CREATE TABLE t (id int PRIMARY KEY, v text);", f"INSERT INTO t VALUES {text}")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (copy("int", "1\t1", "2\tten"), "stdin:7: t.v: 'ten' is no value of CQL's int"),
        (copy("int", "1\t"), "stdin:6: t.v: '' is no value"),
        (copy("int", "1\t2\t3"), "stdin:6: the row has 3 values, for 2 columns of t"),
        (copy("int", "\\N\t2"), "stdin:6: t.id: it is in the primary key, and is null"),
        (copy("timestamptz", "1\tinfinity"), "stdin:6: t.v: 'infinity' is no value of CQL's timestamp"),
        (copy("date", "1\t2026-02-30"), "no value of CQL's date"),
        (copy("numeric", "1\tNaN"), "no value of CQL's decimal"),
        (copy("money", "1\t1.234,50 €"), "no value of CQL's decimal"),
        (copy("time", "1\t24:00:00"), "no value of CQL's time"),
        (copy("interval", "1\t1 mon -1 days"), "no value of CQL's duration"),
        (copy("inet", "1\t10.0.0.0/8"), "no value of CQL's inet"),
        (copy("int[]", "1\t{1,NULL}"), "has a null, which a list cannot"),
        (copy("int[]", "1\t{{1},{2}}"), "more dimensions"),
        (copy("int[]", "1\t{1"), "is no array"),
        (copy("text", "1\t\\377"), "stdin:6: t.v: its text is not UTF-8"),
        (copy("text", "1\ta").replace(" PRIMARY KEY", ""), "stdin:6: t has no primary key"),
        (copy("text", "\ta").replace("id int", "id text"), "does not allow to be empty"),
        (copy("text", "1\ta").replace("public.t", "public.u"), "stdin:6: the design has no table u"),
        (copy("text", "1\ta").replace("(id, v)", "(id, w)"), "t lacks w"),
        (
            copy("text", "1\ta").replace("CREATE", "SET client_encoding = 'LATIN1';\nCREATE"),
            "--encoding UTF8",
        ),
        (copy("text", "1\ta").partition("\\.")[0], "stdin:5: the dump is cut short inside the rows of t"),
        (copy("text", "1\ta").replace("complete", ""), "the dump is cut short"),
        (copy("text", "1\ta") + "ALTER TABLE t ADD UNIQUE (w);", "stdin:9: t has no column w"),
        (inserts("(1, 'a\nb'),\n('x', 'c');"), "stdin:7: t.id: 'x' is no value"),
        (inserts("(1, now());"), "stdin:5: pg_dump would write a constant where this has `now`"),
        (inserts("(1, 'a"), "stdin:5: the dump is cut short inside this statement"),
        ("PGDMP\x01", "stdin is an archive"),
    ],
    ids=lambda value: "" if "\n" in value or "\x01" in value else value[-30:],
)
def test_a_fault_names_its_line_before_anything_is_written(tmp_path, text, message):
    done = run("sibila", "design", "--views", "-", "--load", tmp_path / "data", "-k", "ks", stdin=text)
    assert done.returncode == 1 and message in done.stderr
    assert not (tmp_path / "data").exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--load", ":memory:", "-k", "ks"], "requires --views"),
        (["--views", "--load", ":memory:"], "Name the keyspace"),
    ],
)
def test_a_load_needs_views_and_a_keyspace(options, message):
    done = run("sibila", "design", SHOP / "dump.sql", *options)
    assert done.returncode != 0 and message in done.stderr
