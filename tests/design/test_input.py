"""What the designer reads, and what it says of what it cannot use."""

import json
from pathlib import Path

import pytest
from design.follower import design
from harness.programs import ROOT, run

pytestmark = pytest.mark.sanitized
HERE = Path(__file__).parent
SCHEMA = """CREATE TYPE mood AS ENUM ('sad', 'glad');
-- rows: 5000000
CREATE TABLE a (id int PRIMARY KEY, x int, y int, real_one real, feeling mood, doc jsonb, at timestamptz);
CREATE TABLE b (id int PRIMARY KEY, a_id int REFERENCES a, x int);
"""


def test_a_real_dump_and_a_sqlc_file(server, connect):
    """lending_dump.sql is as pg_dump 15 wrote it."""
    dump = HERE / "lending_dump.sql"
    done = run("sibila", "design", HERE / "lending_queries.sql", dump, "--format", "json")
    plan = json.loads(done.stdout)
    assert [query["table"] for query in plan["queries"]] == [
        *("get_member", "get_member_by_card", "list_branches", "get_book_by_isbn"),
        *("list_copies", "list_open_loans", "sum_fines"),
    ]
    tables = {table["name"]: table for table in plan["tables"]}
    assert [one["type"] for one in tables["get_book_by_isbn"]["columns"]] == [
        *("text", "bigint", "text", "frozen<list<text>>", "decimal", "float", "duration")
    ]
    assert [one["type"] for one in tables["get_member"]["columns"]] == [
        *("uuid", "text", "text", "text", "smallint", "date", "inet", "text", "blob", "boolean")
    ]
    assert tables["list_open_loans"]["partition_rows"] == 5 * 366, "from COMMENT ON TABLE"

    lines = dump.read_text().splitlines()
    unhandled = [one for one in plan["findings"] if one["kind"] == "unhandled" and one["file"] == str(dump)]
    assert [" ".join(lines[one["line"] - 1].split()[:2]) for one in unhandled] == [
        *("CREATE FUNCTION", "CREATE MATERIALIZED", "CREATE VIEW", "CREATE UNIQUE"),
        *("CREATE TRIGGER", "ALTER TABLE", "CREATE POLICY"),
    ]
    assert all(f"{dump}:{one['line']}: unhandled: " in done.stderr for one in unhandled)
    passed_over = {one["line"] for one in plan["passed_over"]}
    assert passed_over >= {
        n for n, line in enumerate(lines, 1) if line.startswith(("SET", "GRANT", "CREATE INDEX"))
    }

    session = connect(server)
    for table in plan["tables"]:
        session.execute(table["cql"])
    for query in plan["queries"]:
        session.prepare(query["reading"]["select"]["cql"])


@pytest.mark.parametrize(
    ("query", "kind", "words"),
    [
        ("SELECT id FROM a WHERE x > $1", "refusal", "5,000,000 rows"),
        ("SELECT id FROM b WHERE x > $1", "refusal", "size is not given"),
        ("SELECT id FROM a", "refusal", "search all of a"),
        ("SELECT id FROM a WHERE x = $1 OR y = $2", "refusal", "OR"),
        ("SELECT id FROM a WHERE x = $1 AND y <> $2", "refusal", "all but one"),
        ("SELECT id FROM a WHERE x = $1 AND y > $2 AND at > $3", "refusal", "not both"),
        ("SELECT id FROM a WHERE x = $1 AND y > $2 ORDER BY at", "refusal", "cannot lie by at"),
        ("SELECT id FROM a WHERE x = $1 LIMIT 5 OFFSET $2", "refusal", "OFFSET"),
        ("SELECT id FROM a WHERE doc = $1", "refusal", "jsonb"),
        ("SELECT id FROM a WHERE x = $1 ORDER BY feeling", "refusal", "another order"),
        ("SELECT b.id FROM a LEFT JOIN b ON b.a_id = a.id WHERE a.id = $1", "refusal", "do not lead by keys"),
        ("SELECT b.id FROM a JOIN b USING (x) WHERE a.id = $1", "refusal", "do not lead by keys"),
        ("SELECT sum(real_one) FROM a WHERE x = $1", "refusal", "whole number"),
        ("SELECT max(y) FROM a WHERE x = $1", "refusal", "greatest"),
        ("SELECT count(*) FROM a WHERE x = $1 AND at > $2", "refusal", "values of at"),
        ("SELECT y, count(*) FROM a WHERE x = $1 GROUP BY y ORDER BY 2", "refusal", "counter cannot"),
        ("SELECT y FROM a WHERE x = $1 GROUP BY y HAVING count(*) > 1", "unhandled", "HAVING"),
        ("SELECT id FROM a WHERE x = $1 UNION SELECT id FROM b", "unhandled", "UNION"),
        ("WITH c AS (SELECT 1) SELECT * FROM c", "unhandled", "WITH"),
        ("SELECT id FROM a WHERE x IN (SELECT x FROM b)", "unhandled", "subquery"),
        ("SELECT id FROM a WHERE x = $1 AND doc LIKE ARRAY[]::text[]", "unhandled", "expression"),
        ("SELECT 1 FROM a, a a2, a a3, a a4, a a5", "unhandled", "four times"),
        ("SELECT x + 1 FROM a WHERE id = $1", "unhandled", "expression"),
        ("SELECT rank() OVER () FROM a WHERE id = $1", "unhandled", "window"),
        ("SELECT DISTINCT ON (y) id FROM a WHERE x = $1", "unhandled", "DISTINCT ON"),
        ("SELECT id FROM a WHERE id = $1 FOR UPDATE", "unhandled", "FOR UPDATE"),
        ("SELECT a.id FROM a FULL JOIN b ON b.a_id = a.id", "unhandled", "FULL JOIN"),
        ("SELECT b.id FROM b LEFT JOIN a ON b.a_id = a.id AND a.x = 1", "unhandled", "LEFT JOIN's ON"),
        ("SELECT " + "1+" * 15_000 + "1", "unhandled", "nested too deeply"),
        ("SELECT " + "1+" * 200_000 + "1", "unhandled", "longer than 32 KiB"),
        ("ALTER TABLE a RENAME x TO z", "unhandled", "as if it were not there"),
    ],
    ids=lambda value: value[:60],
)
def test_what_gets_no_table_is_named_with_its_line(query, kind, words):
    sql = f"{SCHEMA}{query};\nSELECT x FROM a WHERE id = $1;"
    plan = design(sql)
    (finding,) = (one for one in plan["findings"] if one["kind"] != "note")
    assert (finding["kind"], finding["line"], len(plan["queries"])) == (kind, 5, 1)
    assert words in finding["message"]
    assert finding["choices"] or kind == "unhandled"
    strict = run("sibila", "design", "--strict", "-", stdin=sql)
    assert (strict.returncode, strict.stderr.split()[:2]) == (1, ["stdin:5:", f"{kind}:"])
    assert "FILTERING" not in strict.stdout


@pytest.mark.parametrize(
    ("sql", "message"),
    [
        ("SELECT 'ñññññññ', id\nFORM a b c;", "stdin:6: syntax error"),
        ("SELECT id FROM a\nWHERE feling = $1;", "stdin:6: there is no column feling. Did you mean feeling?"),
        ("SELECT id FROM c;", "stdin:5: there is no table c."),
        ("SELECT x FROM a JOIN b ON b.a_id = a.id;", "stdin:5: several tables have a column x"),
        ("CREATE TABLE a (id int);", "stdin:5: table a is already defined, at stdin:3"),
        ("CREATE TABLE c (id int REFERENCES a (x));", "stdin:5: the foreign key on id matches no key of a"),
        ("-- nmae: q\nSELECT id FROM b;", "stdin:5: `-- nmae:` is not known. Did you mean `-- name:`?"),
        ("-- row: 5\nCREATE TABLE c ();", "stdin:5: `-- row:` is not known. Did you mean `-- rows:`?"),
        (
            "-- buket: 1 day\nSELECT id FROM b;",
            "stdin:5: `-- buket:` is not known. Did you mean `-- bucket:`?",
        ),
        ("-- rate: fast\nCREATE TABLE c ();", "stdin:5: `-- rate: fast` is not understood."),
        ("-- rows: 1.500\nCREATE TABLE c ();", "stdin:5: `-- rows: 1.500` is not understood."),
        ("-- rows: 5 per idd\nCREATE TABLE c (id int);", "stdin:5: `-- rows:` names idd"),
        ("-- keep: 21 years\nCREATE TABLE c ();", "stdin:5: a TTL is at most 7300 days"),
        ("-- bucket: 1 day in Lima\nSELECT id FROM b;", "stdin:5: Lima is not a time zone"),
        ("-- rows: 5\nSELECT id FROM b;", "stdin:5: `-- rows:` belongs above a table"),
        (
            "CREATE TABLE c (); -- rows: 5\nCREATE TABLE d ();",
            "stdin:5: `-- rows:` must be on a line of its own",
        ),
        ("CREATE TABLE c (\n-- keep: 1 day\nid int);", "stdin:6: `-- keep:` must be on a line of its own"),
        ("-- name: q\nSELECT id FROM b;\n-- name: q\nSELECT x FROM b;", "stdin:7: another query is named q"),
    ],
)
def test_a_mistake_stops_it_with_the_line(sql, message):
    done = run("sibila", "design", "-", stdin=SCHEMA + sql)
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith(f"sibila: {message}")


def test_other_comments_are_left_alone():
    comments = "-- note: fine\n-- date: 2026-01-01\n-- TODO: 5\n/* -- rows: x /* nested */ */\n"
    assert design(f"{SCHEMA}{comments}SELECT x FROM a WHERE id = $1;")["queries"][0]["line"] == 9


@pytest.mark.parametrize(
    ("encoding", "line_end"), [("utf-8-sig", "\n"), ("utf-16", "\r\n"), ("utf-8", "\r\n"), ("utf-8", "\r")]
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, encoding, line_end):
    text = (ROOT / "examples/shop/model.sql").read_text().replace("title", '"título"')
    path = tmp_path / "model.sql"
    path.write_text(text)
    clean = run("sibila", "design", path).stdout
    path.write_text(text, encoding, newline=line_end)
    assert run("sibila", "design", path).stdout == clean != ""


def test_wrong_usage_and_files_that_cannot_be_used(tmp_path):
    path = tmp_path / "model.sql"
    path.write_text(SCHEMA)
    for arguments in ([], [path, "--ask"], [path, "--format", "xml"], [path, "--max-partition-rows", "0"]):
        assert run("sibila", "design", *arguments).returncode == 2
    (tmp_path / "latin.sql").write_text(f"{SCHEMA}-- año", "latin-1")
    for arguments, words in [
        ([tmp_path / "latin.sql"], "latin.sql is not UTF-8"),
        ([tmp_path / "absent.sql"], "Cannot read"),
        (["-"], "no CREATE TABLE"),
        ([path, "--report", tmp_path / "absent/page.html"], "Cannot write"),
        ([path, "--report", path], "would overwrite"),
    ]:
        done = run("sibila", "design", *arguments)
        assert (done.returncode, words in done.stderr) == (1, True)
    assert "the input has none" in run("sibila", "design", path).stderr


def test_the_five_questions_give_a_table():
    answers = [
        *("Messages by channel", "channel_id bigint, kind", "nobody", "channel_id"),
        *("sent at", "sent_at timestamp DESC", "message_id uuid", "a lot", "9000/day", "400 days", "body"),
    ]
    done = run("sibila", "design", "--ask", stdin="\n".join(answers) + "\n")
    assert done.returncode == 0
    assert "PRIMARY KEY ((channel_id, bucket), kind, sent_at, message_id)" in done.stdout
    assert "sent_at DESC" in done.stdout
    assert "buckets of 10 days" in done.stdout.replace("\n--   ", "")
    assert "default_time_to_live = 34560000" in done.stdout
    for complaint in ("Choose among", "at is not a type", "Write it like 2000"):
        assert complaint in done.stderr
    cut_short = run("sibila", "design", "--ask", stdin="a\nb\n")
    assert (cut_short.returncode, cut_short.stdout) == (1, "")
