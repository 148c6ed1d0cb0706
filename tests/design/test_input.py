"""What the designer reads, and what it says of what it cannot use."""

import json
import re
from pathlib import Path

import pytest
from design.follower import design, walk
from harness.programs import ROOT, run

pytestmark = pytest.mark.sanitized
HERE = Path(__file__).parent
SCHEMA = """CREATE TYPE mood AS ENUM ('sad', 'glad');
-- rows: 5000000
CREATE TABLE a (id int PRIMARY KEY, x int, y int, real_one real, feeling mood, doc jsonb, at timestamptz);
CREATE TABLE b (id int PRIMARY KEY, a_id int REFERENCES a, x int, cost numeric(6, 2), code char(5));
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
        ("SELECT id FROM a WHERE x = $1 OR y > $2", "refusal", "One case of its OR"),
        ("SELECT count(*) FROM a WHERE x = $1 OR y = $2", "refusal", "count twice"),
        ("SELECT id FROM a WHERE $1 IS NULL OR x = $1", "refusal", "tests a parameter"),
        (
            "SELECT id FROM a WHERE (x = $1 OR x = $2 OR x = $3) AND (y = $1 OR y = $2 OR y = $3)",
            "refusal",
            "over 8 cases",
        ),
        ("SELECT id FROM a WHERE " + " OR ".join(["x = $1"] * 9), "refusal", "over 8 cases"),
        ("SELECT id FROM a WHERE y <> $2", "refusal", "all but one"),
        ("SELECT count(*) FROM a WHERE x = $1 AND y <> $2", "refusal", "all but one"),
        ("SELECT id FROM a WHERE y > $2 AND at > $3", "refusal", "not both"),
        ("SELECT id FROM a WHERE y > $2 ORDER BY at", "refusal", "cannot lie by at"),
        ("SELECT id FROM a WHERE doc = $1", "refusal", "jsonb"),
        ("SELECT id FROM a WHERE x = $1 ORDER BY feeling", "refusal", "another order"),
        ("SELECT b.id FROM a LEFT JOIN b ON b.a_id = a.id WHERE a.id = $1", "refusal", "do not lead by keys"),
        ("SELECT b.id FROM a JOIN b USING (x) WHERE a.id = $1", "refusal", "do not lead by keys"),
        ("SELECT sum(real_one) FROM a WHERE x = $1", "refusal", "whole number"),
        ("SELECT y, max(at) FROM a WHERE x = $1 GROUP BY y", "refusal", "greatest"),
        ("SELECT min(y), max(y) FROM a WHERE x = $1", "refusal", "one order"),
        ("SELECT max(y), id FROM a WHERE x = $1 GROUP BY id", "refusal", "greatest"),
        ("SELECT y, count(*) FROM a WHERE x = $1 GROUP BY y ORDER BY 2", "refusal", "counter cannot"),
        ("SELECT y FROM a WHERE x = $1 GROUP BY y HAVING count(*) > 1", "unhandled", "HAVING"),
        ("SELECT id FROM a WHERE x = $1 UNION SELECT id FROM b", "unhandled", "UNION"),
        ("WITH c AS (SELECT x FROM a) SELECT * FROM c WHERE x = $1", "unhandled", "WITH"),
        ("SELECT id FROM b WHERE x IN (SELECT x FROM a)", "refusal", "Its subquery cannot be served"),
        (
            "UPDATE b SET x = (SELECT y FROM a WHERE x > 1 + $2 LIMIT 1) WHERE id = $1",
            "refusal",
            "Its subquery",
        ),
        (
            "SELECT id FROM a WHERE EXISTS (SELECT 1 FROM b WHERE a_id = a.id)",
            "refusal",
            "cannot serve EXISTS",
        ),
        ("SELECT id FROM a WHERE x = (SELECT x FROM b WHERE id = y)", "refusal", "names each row"),
        ("SELECT id FROM a WHERE x = (SELECT x FROM b WHERE a_id = $1)", "unhandled", "several rows"),
        ("SELECT id FROM a WHERE at = (SELECT x FROM b WHERE id = $1)", "unhandled", "timestamp with int"),
        ("SELECT id FROM a WHERE x = $1 AND y NOT IN (SELECT x FROM b)", "unhandled", "IN or ANY"),
        ("SELECT id FROM a WHERE x = $1 AND y > ALL (SELECT x FROM b)", "unhandled", "kind of subquery"),
        ("SELECT (SELECT count(*) FROM b WHERE x > y) FROM a WHERE id = $1", "unhandled", "outer query"),
        ("SELECT (SELECT y FROM b WHERE id = $1) FROM a WHERE id = $1", "unhandled", "outer query"),
        (
            "SELECT (SELECT feeling FROM a WHERE id = $1) < $2 FROM b WHERE id = $1",
            "unhandled",
            "use of feeling",
        ),
        ("SELECT x FROM a WHERE id = " + "(SELECT x FROM b WHERE id = " * 4 + "$1))))", "unhandled", "three"),
        (
            "SELECT " + "(SELECT x FROM b WHERE id = $1), " * 17 + "x FROM b WHERE id = 1",
            "unhandled",
            "over 16",
        ),
        ("SELECT id FROM a WHERE doc LIKE ARRAY[]::text[]", "unhandled", "expression"),
        ("SELECT 1 FROM a, a a2, a a3, a a4, a a5", "unhandled", "four times"),
        ("SELECT id FROM a WHERE x = $1 AND random() < 0.5", "unhandled", "random value"),
        ("SELECT EXISTS (SELECT bool_or(x > 1) FROM a WHERE y = $1)", "unhandled", "of a function"),
        ("SELECT id FROM b WHERE cost = (SELECT cost FROM b WHERE id = $1)", "unhandled", "miss 1.50"),
        (
            "SELECT (SELECT o.x FROM b JOIN a ON a.id = a_id AND a.y = o.y JOIN b o ON o.id = a.x) FROM a o",
            "unhandled",
            "both a subquery's",
        ),
        (
            "SELECT id FROM a WHERE x = $1 AND " + "((" * 40 + "y <> $2" + ") = $3 OR true)" * 40,
            "unhandled",
            "So large",
        ),
        ("SELECT id FROM b WHERE x = $1 AND code LIKE '%a'", "unhandled", "after a char(n)"),
        ("SELECT id FROM b WHERE x = $1 AND code ILIKE $2", "unhandled", "after a char(n)"),
        ("SELECT x / 2 FROM a WHERE id = $1", "unhandled", "expression"),
        ("SELECT x, random() FROM a WHERE id = $1", "unhandled", "calls a function"),
        ("SELECT DISTINCT coalesce(y, 0) FROM a WHERE x = $1", "unhandled", "DISTINCT on an expression"),
        ("SELECT " + "coalesce(" * 40 + "x" + ", y)" * 40 + " FROM a WHERE id = $1", "unhandled", "So large"),
        ("SELECT id FROM a WHERE id = $1 AND doc IS JSON", "unhandled", "parser does not know it (line 5: "),
        ("SELECT 'ñññññññ', id FORM a b c", "unhandled", 'syntax error at or near "a"'),
        ("\\i more.sql\n", "unhandled", "command of psql's"),
        (
            "BEGIN; DELETE FROM b WHERE id = $1; DELETE FROM b WHERE id = $2; END",
            "unhandled",
            "no transactions",
        ),
        ("SELECT rank() OVER () FROM a WHERE id = $1", "unhandled", "window"),
        ("SELECT DISTINCT ON (y) id FROM a WHERE x = $1", "unhandled", "DISTINCT ON"),
        ("SELECT id FROM a WHERE x = $1 FOR UPDATE SKIP LOCKED", "unhandled", "SKIP LOCKED"),
        ("SELECT a.id FROM a FULL JOIN b ON b.a_id = a.id", "unhandled", "FULL JOIN"),
        ("SELECT * FROM b LEFT JOIN a ON b.a_id = a.id AND a.x = 1", "unhandled", "LEFT JOIN's ON"),
        ("SELECT " + "1+" * 15_000 + "1", "unhandled", "nested too deeply"),
        ("SELECT " + "1+" * 200_000 + "1", "unhandled", "longer than 32 KiB"),
        ("ALTER TABLE a SET SCHEMA z", "unhandled", "as if it were not there"),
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
        (
            "SELECT id\nFROM a WHERE doc = 'ñ;",
            "stdin:6: a quote or a comment that opens here is never closed",
        ),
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
        (
            "-- keep 30 days\nCREATE TABLE c ();",
            "stdin:5: `-- keep 30 days` has no colon. Did you mean `-- keep: 30 days`?",
        ),
        ("-- name GetB :one\nSELECT id FROM b;", "stdin:5: `-- name GetB :one` has no colon."),
        (
            "-- rate: about 5 a day\nCREATE TABLE c ();",
            "stdin:5: `-- rate: about 5 a day` is not understood.",
        ),
        (
            "-- bucket: 1 day of at\nSELECT id FROM a WHERE x = $1;",
            "stdin:5: a bucket is of a date or a timestamp",
        ),
        ("UPDATE nosuch SET v = 1;", "stdin:5: there is no table nosuch."),
        ("INSERT INTO a (id, z) VALUES (1, 2);", "stdin:5: a has no column z."),
        ("ALTER TABLE a RENAME x TO y;", "stdin:5: a has two columns named y"),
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


def test_many_ors_of_the_same_cases_are_two_readings():
    plan = design(f"{SCHEMA}SELECT id FROM a WHERE {' AND '.join(['(x = $1 OR y = $2)'] * 40)};")
    assert len(plan["procedures"][0]["steps"][-1]["sources"]) == 2


def test_a_locking_query_has_its_table_and_a_finding():
    plan = design(f"{SCHEMA}SELECT x FROM a WHERE id = $1 FOR NO KEY UPDATE;")
    assert plan["queries"][0]["reading"]["select"]["cql"] == "SELECT x FROM a_by_id WHERE id = ?"
    (finding,) = (one for one in plan["findings"] if one["kind"] != "note")
    assert (finding["kind"], finding["line"]) == ("unhandled", 5) and "without its lock" in finding["message"]


@pytest.mark.parametrize(
    ("condition", "types"),
    [
        ("y * $2::float8 > 10", {"$2": "double"}),
        ("y <> @n::numeric", {"@n": "decimal"}),
        ("($2::date < '2020-01-01' OR y = 1)", {"$2": "date"}),
        ("at <= 'now' AND at > 'yesterday'", {":at": "timestamp", ":at_2": "timestamp"}),
        ("(y = coalesce($2, 0) OR $3::bool)", {"$2": "int", "$3": "boolean"}),
        ("y <> (SELECT x FROM b WHERE id = 7)", {"subquery1": "int"}),
    ],
)
def test_a_tested_condition_has_parameters_of_the_right_types(condition, types):
    plan = design(f"{SCHEMA}SELECT id FROM a WHERE x = $1 AND {condition};")
    (source,) = plan["procedures"][0]["steps"][-1]["sources"]
    assert {one["name"]: one["type"] for one in walk(source["keep"]) if one["op"] == "parameter"} == types
    notes = "".join(one["message"] for one in plan["findings"] if "must work out" in one["message"])
    assert set(re.findall(r":\w+", notes)) == {name for name in types if name.startswith(":")}


def test_a_parameter_may_follow_a_colon():
    def parameters(sql):
        plan = design(SCHEMA + sql)
        assert [one for one in plan["findings"] if one["kind"] == "unhandled"] == []
        (statement,) = plan["queries"] + plan["procedures"]
        return statement["name"], {one["name"] for one in walk(statement) if one.get("op") == "parameter"}

    assert parameters(
        """-- name: get-a(x, limit)^
        SELECT ':no', x /* :nor */ FROM a WHERE x=:x AND y IN (:ñ::int,:y2) LIMIT :limit OFFSET\n:offset;"""
    ) == ("get-a", {"@x", "@ñ", "@y2", "@limit", "@offset"})
    assert parameters("-- name: add<!\nUPDATE b SET x = :n + x WHERE id = :id;") == ("add", {"@n", "@id"})


def test_what_was_not_handled_comes_before_the_mistake():
    done = run("sibila", "design", "-", stdin=SCHEMA + "DROP TABLE b;\nCREATE TABLE b (id int);")
    first, last = done.stderr.splitlines()
    assert first.startswith("stdin:5: unhandled: DROP TABLE b") and last.startswith("sibila: stdin:6: ")


def test_migrations_give_the_design_of_where_they_end():
    query = "SELECT n.body, u.name FROM notes n JOIN users u ON u.uid = n.owner WHERE n.owner = $1;"
    migrated = design(f"""
        CREATE TABLE IF NOT EXISTS people (id int PRIMARY KEY, name text);
        -- rows: 70 per who
        -- writes: insert, update words
        CREATE TABLE notes (id int PRIMARY KEY, who int NOT NULL REFERENCES people (id), old int);
        CREATE TABLE IF NOT EXISTS people (other int);
        ALTER TABLE notes ADD COLUMN IF NOT EXISTS words text, ADD COLUMN IF NOT EXISTS who text;
        ALTER TABLE notes DROP COLUMN IF EXISTS old, DROP COLUMN IF EXISTS never;
        ALTER TABLE IF EXISTS never ADD COLUMN x int;
        ALTER TABLE notes RENAME COLUMN who TO owner;
        ALTER TABLE notes RENAME words TO body;
        ALTER TABLE people RENAME TO users;
        ALTER TABLE users RENAME id TO uid;
        {query}""")
    direct = design(f"""
        CREATE TABLE users (uid int PRIMARY KEY, name text);
        -- rows: 70 per owner
        -- writes: insert, update body
        CREATE TABLE notes (id int PRIMARY KEY, owner int NOT NULL REFERENCES users, body text);
        {query}""")
    assert (migrated["tables"], migrated["writes"]) == (direct["tables"], direct["writes"])
    assert [one for one in migrated["findings"] if one["kind"] == "unhandled"] == []


@pytest.mark.parametrize(
    ("schema", "statement", "words"),
    [
        ("-- writes: insert\n{s}", "DELETE FROM s WHERE id = $1", "has no delete"),
        ("-- writes: insert, update u\n{s}", "UPDATE s SET v = 1 WHERE id = $1", "no update of v"),
        (
            "-- writes: insert\n{s}",
            "INSERT INTO s VALUES (1) ON CONFLICT (id) DO UPDATE SET v = 1",
            "no update of v",
        ),
        ("{s}", "DELETE FROM s WHERE u = $1", "WHERE does not give it"),
        ("{s}", "DELETE FROM s WHERE id = $1 OR u = $2", "WHERE does not give it"),
        ("{s}", "DELETE FROM s WHERE id IN ($1, $2)", "WHERE does not give it"),
        ("{s}", "DELETE FROM s WHERE id <> ANY($1::int[])", "list of any length"),
        ("{s}", "DELETE FROM s WHERE id IN (sqlc.slice(ids))", "list of any length"),
        ("{s}", "DELETE FROM s WHERE id = $1 AND u IN (SELECT id FROM s)", "subquery"),
        (
            "{s}",
            "DELETE FROM s WHERE id = $1 AND NOT EXISTS (SELECT 1 FROM s o WHERE o.u = s.id)",
            "written row",
        ),
        ("{s}", "DELETE FROM s WHERE id = $1 AND abs(u) = $2", "function, cast or operator"),
        ("{s}", "DELETE FROM s WHERE id = $1 AND t ~ $2", "kind of comparison"),
        ("{s}", "DELETE FROM s WHERE id = $1 AND doc = $2", "compares otherwise"),
        ("{s}", "UPDATE s SET v = 1", "WHERE does not give it"),
        ("{s}", "UPDATE s SET id = 1 WHERE id = $1", "change of primary key"),
        ("{s}", "UPDATE s SET v = v / 2 WHERE id = $1", "function, cast or operator"),
        ("{s}", "UPDATE s SET v = @n + 1 WHERE id = $1", "function, cast or operator"),
        ("{s}", "UPDATE s SET v = v * 1.5 WHERE id = $1", "type decimal in v"),
        ("{s}", "UPDATE s SET doc['a'] = $2 WHERE id = $1", "part of a column"),
        ("{s}", "UPDATE s SET doc = doc || $2 WHERE id = $1", "jsonb"),
        ("{s}", "UPDATE s SET v = (SELECT v FROM s WHERE u = $2) WHERE id = $1", "several rows"),
        ("{s}", "UPDATE s SET v = 1 WHERE id = $1 RETURNING old.v", "OLD or NEW"),
        ("{s}", "INSERT INTO s SELECT * FROM s", "other rows"),
        ("{s}", "INSERT INTO s (id) SELECT $1 WHERE $2", "INSERT of a SELECT"),
        ("{s}", "INSERT INTO s (id) VALUES ($1), ($2)", "several rows"),
        ("{s}", "INSERT INTO s (id) VALUES (unnest($1::int[]))", "several rows"),
        (
            "{s}",
            "INSERT INTO s (id) VALUES ($1) ON CONFLICT ON CONSTRAINT s_pkey DO NOTHING",
            "ON CONSTRAINT",
        ),
        ("{s}", "INSERT INTO s (id) VALUES ($1) ON CONFLICT (u) DO NOTHING", "names no key"),
        ("{s} CREATE UNIQUE INDEX ON s (lower(t));", "UPDATE s SET t = $2 WHERE id = $1", "unique index"),
        (
            "{s} CREATE UNIQUE INDEX ON s (u) WHERE v > 0;",
            "UPDATE s SET v = $2 WHERE id = $1",
            "unique index",
        ),
        ("{s} ALTER TABLE s ADD UNIQUE NULLS NOT DISTINCT (u);", "INSERT INTO s VALUES ($1)", "NULLS NOT"),
        ("{s} ALTER TABLE s ADD CHECK (t ~ '^a');", "UPDATE s SET t = $2 WHERE id = $1", "a CHECK that"),
        ("{s} ALTER TABLE s ADD EXCLUDE (u WITH =);", "INSERT INTO s VALUES ($1)", "EXCLUDE"),
        ("{s} ALTER TABLE s ADD e citext UNIQUE;", "INSERT INTO s VALUES ($1)", "unique citext"),
        ("{s} ALTER TABLE s ADD e text COLLATE nocase UNIQUE;", "INSERT INTO s VALUES (1)", "unique text"),
        (
            "{s} ALTER TABLE s ALTER t TYPE text COLLATE nocase;",
            "DELETE FROM s WHERE id = 1 AND t = $1",
            "use of t",
        ),
        ("{s} CREATE UNIQUE INDEX ON s (t COLLATE nocase);", "INSERT INTO s VALUES (1)", "a collation"),
        ("{s} ALTER TABLE s ADD e numeric UNIQUE;", "INSERT INTO s VALUES (1)", "unique numeric"),
        ("{s} ALTER TABLE s ADD e macaddr UNIQUE;", "INSERT INTO s VALUES (1)", "unique macaddr"),
        ("{s} ALTER TABLE s ADD e timestamp(0) UNIQUE;", "INSERT INTO s VALUES (1)", "unique timestamp"),
        ("{s} ALTER TABLE s ADD e date DEFAULT 'infinity';", "INSERT INTO s VALUES (1)", "'infinity'"),
        ("{s} ALTER TABLE s ADD e date;", "DELETE FROM s WHERE id = 1 AND e < 'infinity'", "'infinity'"),
        ("{s} {p} CREATE UNIQUE INDEX ON p (u);", "INSERT INTO s VALUES (1)", "its partition p"),
        ("{s} {p} ALTER TABLE p ADD CHECK (u > 0);", "UPDATE s SET u = $2 WHERE id = $1", "its partition p"),
        (
            "{s} CREATE TABLE p PARTITION OF s (UNIQUE (u)) DEFAULT;",
            "INSERT INTO s VALUES (1)",
            "its partition p",
        ),
        (
            "{s} CREATE TABLE p (id int, u int UNIQUE); ALTER TABLE s ATTACH PARTITION p DEFAULT;",
            "INSERT INTO s VALUES (1)",
            "its partition p",
        ),
        (
            "{s} {p} CREATE TRIGGER g BEFORE DELETE ON p FOR EACH ROW EXECUTE FUNCTION f();",
            "DELETE FROM s WHERE id = $1",
            "a trigger",
        ),
        ("{s} ALTER TABLE s ADD FOREIGN KEY (u) REFERENCES z;", "INSERT INTO s VALUES ($1)", "foreign key"),
        (
            "{s} CREATE DOMAIN d int CHECK (VALUE > 0); ALTER TABLE s ADD e d;",
            "INSERT INTO s VALUES (1)",
            "domain",
        ),
        (
            "{s} ALTER TABLE s ADD w int GENERATED ALWAYS AS (v * 2) STORED;",
            "UPDATE s SET v = $2 WHERE id = $1",
            "generated column",
        ),
        (
            "{s} CREATE TRIGGER g BEFORE DELETE ON s FOR EACH ROW EXECUTE FUNCTION f();",
            "DELETE FROM s WHERE id = $1",
            "a trigger",
        ),
        ("{s} CREATE UNIQUE INDEX ON s (u) WHERE t IS JSON;", "INSERT INTO s VALUES (1)", "not be parsed"),
        ("{s} CREATE POLICY p ON s USING (u = 1);", "DELETE FROM s WHERE id = $1", "a policy"),
        (
            "{s} CREATE TABLE c (id int PRIMARY KEY REFERENCES s ON DELETE CASCADE);",
            "DELETE FROM s WHERE id = $1 AND u = $2",
            "meanwhile u could change",
        ),
        (
            "{s} CREATE TABLE c (id int PRIMARY KEY REFERENCES s ON DELETE CASCADE);"
            "CREATE TABLE d (id int PRIMARY KEY REFERENCES c);",
            "DELETE FROM s WHERE id = $1",
            "half done",
        ),
        (
            "{s} SELECT p.v FROM s JOIN s p ON p.id = s.u WHERE s.id = $1;",
            "UPDATE s SET v = $2 WHERE id = $1",
            "reading s itself",
        ),
    ],
)
def test_a_write_that_no_plan_can_match_is_unhandled(schema, statement, words):
    table = "CREATE TABLE s (id int PRIMARY KEY, u int, v int, t text, doc jsonb);"
    partition = "CREATE TABLE p PARTITION OF s DEFAULT;"
    sql = f"{schema.format(s=table, p=partition)}\nSELECT * FROM s WHERE id = $1;\n-- name: w\n{statement};"
    plan = design(sql)
    (finding,) = (one for one in plan["findings"] if one["subject"] == "w")
    assert (finding["kind"], finding["line"]) == ("unhandled", sql.count("\n") + 1)
    assert words in finding["message"] and plan["procedures"] == []
    assert run("sibila", "design", "--strict", "-", stdin=sql).returncode == 1


@pytest.mark.parametrize(
    ("definition", "lost"),
    [
        ("b int GENERATED ALWAYS AS (a * 2) VIRTUAL NOT NULL", "GENERATED ALWAYS AS (a * 2) VIRTUAL"),
        ("b int GENERATED ALWAYS AS (a * 2)", "GENERATED ALWAYS AS (a * 2)"),
        ("b int CHECK (b::text IS JSON) NOT NULL", "CHECK (b::text IS JSON)"),
        ("b int, CONSTRAINT c CHECK (b::text IS JSON)", "CONSTRAINT c CHECK (b::text IS JSON)"),
        ("b int, UNIQUE (a, b WITHOUT OVERLAPS), c int", "UNIQUE (a, b WITHOUT OVERLAPS)"),
        ("b int STORAGE PLAIN", "STORAGE PLAIN"),
        ("c int); ALTER TABLE t ADD b int GENERATED ALWAYS AS (a", "GENERATED ALWAYS AS (a)"),
    ],
)
def test_a_clause_of_a_later_postgresql_is_one_finding_and_its_table_stays(definition, lost):
    sql = f"CREATE TABLE t (id int PRIMARY KEY, a int, {definition});\nSELECT a, b FROM t WHERE id = $1;"
    plan = design(sql)
    (finding,) = (one for one in plan["findings"] if one["kind"] != "note")
    assert (finding["kind"], finding["line"]) == ("unhandled", 1) and f"without `{lost}`" in finding[
        "message"
    ]
    assert [one["name"] for one in plan["tables"][0]["columns"]] == ["id", "a", "b"]
    assert design(sql + "INSERT INTO t (id) VALUES ($1);")["procedures"] == []


def test_a_table_that_cannot_be_parsed_spoils_only_what_uses_it():
    plan = design(f"""{SCHEMA}CREATE TABLE public.c (id int) PARTITION BY FUTURE;
        ALTER TABLE ONLY c ADD PRIMARY KEY (id);
        SELECT id FROM c WHERE id = $1;
        SELECT x FROM a WHERE id = $1;""")
    assert [one["line"] for one in plan["findings"] if one["kind"] != "note"] == [5, 7]
    assert len(plan["queries"]) == 1


def test_a_view_or_the_only_query_that_cannot_be_parsed_stops_nothing():
    view = "CREATE OR REPLACE VIEW v AS SELECT id FROM a WHERE doc IS JSON;\nSELECT id FROM v;"
    assert [one["line"] for one in design(SCHEMA + view)["findings"]] == [5, 6]
    assert [one["line"] for one in design(SCHEMA + "SELECT doc IS JSON FROM a;")["findings"]] == [5]


@pytest.mark.parametrize(
    ("condition", "name"),
    [
        ("y = 1.7::int", ":y"),
        ("at > '2026-01-01 10:00'::date", ":at_from"),
        ("y = $2::numeric::int", ":y"),
        ("at >= $2::date", ":at_from"),
        ("at > $2::timestamptz(0)", ":at_from"),
    ],
)
def test_a_cast_that_changes_a_given_value_is_not_dropped(condition, name):
    (query,) = design(f"{SCHEMA}SELECT id FROM a WHERE x = $1 AND {condition};")["queries"]
    assert [one.get("name") for one in query["reading"]["select"]["values"]] == ["$1", name]


@pytest.mark.parametrize(
    ("column", "statement", "words"),
    [
        ("v timestamptz", "UPDATE s SET v = 'now' WHERE id = $1", "v = :v."),
        ("v timestamptz", "UPDATE s SET v = $2::date WHERE id = $1", "v = :v."),
        ("v timestamptz", "UPDATE s SET v = @day::date WHERE id = $1", "v = :v."),
        ("v text", "UPDATE s SET v = $2::varchar(3) WHERE id = $1", "v = :v."),
        ("v text", "UPDATE s SET v = 'today' WHERE id = $1", "v = 'today'."),
        ("v bool", "UPDATE s SET v = 'tr' WHERE id = $1", "v = true."),
        ("v serial_kind", "INSERT INTO s VALUES ($1)", "v = null."),
        ('v text COLLATE "es_PE" UNIQUE', "INSERT INTO s VALUES ($1, $2)", "v = $2."),
        ("v numeric(9, 2) UNIQUE", "INSERT INTO s VALUES ($1, $2)", "v = round($2, 2)."),
    ],
)
def test_a_procedure_stores_what_the_sql_would(column, statement, words):
    sql = f"""CREATE TYPE serial_kind AS ENUM ('a');
        CREATE TABLE s (id int PRIMARY KEY, {column});
        SELECT * FROM s WHERE id = $1; {statement};"""
    done = run("sibila", "design", "--strict", "-", stdin=sql)
    assert done.returncode == 0 and words in done.stdout


def test_what_a_dump_repeats_on_a_partition_stops_no_write():
    plan = design("""CREATE TABLE s (id int NOT NULL, CHECK (id > 0)) PARTITION BY RANGE (id);
        CREATE TABLE p (id int NOT NULL, CHECK (id > 0));
        ALTER TABLE ONLY s ATTACH PARTITION p DEFAULT;
        ALTER TABLE ONLY s ADD PRIMARY KEY (id);
        ALTER TABLE ONLY p ADD PRIMARY KEY (id);
        INSERT INTO s VALUES ($1);""")
    assert len(plan["procedures"]) == 1


@pytest.mark.parametrize(
    ("sql", "words"),
    [
        ("SELECT id FROM a WHERE at > 'today';", "A time that moves"),
        ("CREATE TABLE other.a (id int PRIMARY KEY); SET search_path = other, public;", "with its schema"),
    ],
)
def test_a_meaning_that_depends_on_the_session_is_unhandled(sql, words):
    (finding,) = (one for one in design(SCHEMA + sql)["findings"] if one["kind"] == "unhandled")
    assert words in finding["message"]


def test_a_script_is_split_as_psql_splits_it():
    plan = design(r"""\c shop
        -- rows: 7
        \echo it's here; and more
        CREATE TABLE t (id int PRIMARY KEY, "a;b" text DEFAULT E'\';\\' /* ; /* ; */ \c */);
        CREATE FUNCTION f() RETURNS int AS $x$ SELECT $$;$$; \c $x$ LANGUAGE sql;
        CREATE FUNCTION g() RETURNS int BEGIN ATOMIC SELECT CASE WHEN true THEN 1 END; SELECT 2; END;
        CREATE OR REPLACE RULE r AS ON DELETE TO t DO (SELECT 1; SELECT 2);
        COPY t FROM stdin;
1	it's; \N
\.
        SELECT "a;b" FROM t \gx
        SELECT id FROM t WHERE "a;b" = ';'""")
    assert [(one["line"], one["kind"]) for one in plan["findings"]] == [
        *((1, "note"), (3, "note")),
        *((line, "unhandled") for line in (5, 6, 7, 8)),
        (11, "note"),
    ]
    assert [one["line"] for one in plan["queries"]] == [11, 12]
    assert plan["tables"][0]["partition_rows"] == 7


@pytest.mark.parametrize(
    ("query", "plain"),
    [
        ("sqlc.embed(o) FROM o WHERE id = $1", "* FROM o WHERE id = $1"),
        ("1 FROM o WHERE id = $1", "id FROM o WHERE id = $1"),
        ("id::int FROM o WHERE a::text = $1", "id FROM o WHERE a = $1"),
    ],
)
def test_other_spellings_of_a_query_get_its_table(query, plain):
    table = "CREATE TABLE o (id int PRIMARY KEY, a varchar(9));\n"
    tables = design(f"{table}/* name: GetO :one */\nSELECT {query};")["tables"]
    assert tables == design(f"{table}-- name: get_o\nSELECT {plain};")["tables"] != []


def test_a_feed_that_selects_from_both_sides_is_offered_a_timeline():
    (refusal,) = design("""
        CREATE TABLE follows (reader int, author int, at date, PRIMARY KEY (reader, author));
        CREATE TABLE posts (id int PRIMARY KEY, author_id int);
        SELECT id, at FROM follows JOIN posts ON author_id = author WHERE reader = $1;""")["findings"]
    assert "a timeline table with a row for each match of follows and posts" in refusal["choices"][-1]


def test_comments_that_only_look_like_directives_are_left_alone():
    plan = design("""
        -- Name: services
        -- Rate: what we charge per hour
        -- keep this in step with billing
        CREATE TABLE services (
          -- partition key
          id int PRIMARY KEY,
          -- name: shown to customers
          name text,
          -- rate: hourly
          -- name: optional
          rate int);
        SELECT * FROM services WHERE id = $1;""")
    assert (len(plan["tables"]), plan["findings"]) == (1, [])


def test_other_comments_are_left_alone():
    comments = "-- note: fine\n-- date: 2026-01-01\n-- TODO: 5\n/* -- rows: x /* nested */ */\n"
    assert design(f"{SCHEMA}{comments}SELECT x FROM a WHERE id = $1;")["queries"][0]["line"] == 9


@pytest.mark.parametrize(
    ("encoding", "line_end"), [("utf-8-sig", "\n"), ("utf-16", "\r\n"), ("utf-8", "\r\n"), ("utf-8", "\r")]
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, encoding, line_end):
    text = "".join(path.read_text() for path in sorted(ROOT.glob("examples/shop/*.sql"))).replace(
        "title", '"título"'
    )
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
    (tmp_path / "dump.sql").write_bytes(b"PGDMP\1\16\0")
    for arguments, words in [
        ([tmp_path / "dump.sql"], "dump.sql is not text"),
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


def test_the_questions_do_not_let_rows_overwrite_each_other():
    answers = ["orders", "customer_id uuid", "", "", "", "9000/day", "", "order_id uuid", "", "total decimal"]
    done = run("sibila", "design", "--ask", stdin="\n".join(answers) + "\n")
    assert "PRIMARY KEY ((customer_id), order_id)" in done.stdout
    assert "what tells them apart?" in done.stderr and "Something must tell" in done.stderr
    assert "your answers: question: " in done.stderr and "say how long a row is kept" in done.stderr
    assert "`--" not in done.stderr and not re.search(r"answers:\d", done.stdout + done.stderr)


def test_the_questions_do_not_guess_the_type_of_an_order():
    answers = ["orders", "customer", "", "created_at desc", "created_at timestamp desc", "", "", "", ""]
    done = run("sibila", "design", "--ask", stdin="\n".join(answers) + "\n")
    assert "The order depends on the type" in done.stderr and "created_at timestamp," in done.stdout
    assert "Say so in answer 5" in done.stderr
