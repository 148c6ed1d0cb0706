"""`sibila design --from`."""

import pytest
from harness.programs import run

BEFORE = """
-- rows: 100
CREATE TABLE notes (id int PRIMARY KEY, owner int NOT NULL, title text NOT NULL, draft text);
CREATE TABLE old_log (id int PRIMARY KEY);
-- name: by_owner
SELECT title FROM notes WHERE owner = $1;
-- name: by_title
SELECT id FROM notes WHERE title = $1;
-- name: by_draft
SELECT id FROM notes WHERE draft = $1;
"""
AFTER = """
-- rows: 100
CREATE TABLE notes (id int PRIMARY KEY, owner int NOT NULL, title text NOT NULL, "Due" date);
CREATE TABLE owners (id int PRIMARY KEY, name text);
-- name: by_owner
SELECT title, "Due" FROM notes WHERE owner = $1 ORDER BY title;
-- name: by_title
SELECT id FROM notes WHERE title = $1;
-- name: counts
SELECT count(*) FROM notes WHERE owner = $1;
"""


def migrate(tmp_path, before, after, *, earlier=("--views",), later=("--views",)):
    path = tmp_path / "earlier"
    path.write_text(run("sibila", "design", "-", *earlier, stdin=before).stdout)
    return run("sibila", "design", "-", *later, "--from", path, stdin=after)


def openings(cql):
    return [line.split(" (")[0] for line in cql.splitlines() if line.startswith(("CREATE", "DROP", "ALTER"))]


@pytest.mark.parametrize("form", ["cql", "json"])
def test_a_migration_makes_the_new_design_and_keeps_all_data(sibila, connect, tmp_path, form):
    session = connect(sibila)
    url = f"{sibila.url}/{session.keyspace}"
    assert run("sibila", "design", "--views", "-", "--load", url, stdin=BEFORE).returncode == 0
    session.execute("INSERT INTO notes (id, owner, title, draft) VALUES (1, 7, 'a', 'kept')")
    session.execute("INSERT INTO old_log (id) VALUES (1)")

    done = migrate(tmp_path, BEFORE, AFTER, earlier=["--views", "--format", form])
    assert openings(done.stdout) == [
        *("DROP MATERIALIZED VIEW by_owner;", "DROP MATERIALIZED VIEW by_draft;"),
        *('ALTER TABLE notes ADD "Due" date;', "CREATE TABLE owners"),
        *("CREATE MATERIALIZED VIEW by_owner AS", "CREATE MATERIALIZED VIEW counts AS"),
    ]
    for name, drop in [("notes.draft", "ALTER TABLE notes DROP draft;"), ("old_log", "DROP TABLE old_log;")]:
        assert f"warning: {name} is no longer in the design" in done.stderr
        assert f"\n-- {drop}\n" in done.stdout
    applied = run("sibila", "shell", url, stdin=done.stdout)
    assert applied.returncode == 0, applied.stderr
    views = session.execute(
        "SELECT view_name FROM system_schema.views WHERE keyspace_name = %s", [session.keyspace]
    )
    assert [row["view_name"] for row in views] == ["by_owner", "by_title", "counts"]
    assert session.execute('SELECT draft, "Due" FROM notes').all() == [{"draft": "kept", "Due": None}]
    assert session.execute("SELECT id FROM old_log").all() == [{"id": 1}]


def test_comments_and_the_order_of_queries_change_nothing(tmp_path):
    schema, *queries = BEFORE.split("-- name:")
    done = migrate(tmp_path, BEFORE, "-- name:".join(["\n\n" + schema, *reversed(queries)]))
    assert (done.returncode, done.stdout) == (0, "-- Nothing has changed.\n")


def test_a_new_retention_is_an_option_of_the_table(tmp_path):
    done = migrate(
        tmp_path, BEFORE, BEFORE.replace("CREATE TABLE old_log", "-- keep: 1 day\nCREATE TABLE old_log")
    )
    assert openings(done.stdout) == ["ALTER TABLE old_log WITH default_time_to_live = 86400;"]
    assert "keep their old retention" in done.stderr


@pytest.mark.parametrize(
    ("after", "earlier", "obstacle"),
    [
        (BEFORE.replace("draft text", "draft int"), ["--views"], "notes.draft is text, and would be int."),
        (
            BEFORE.replace("(id int PRIMARY KEY);", "(id int, n int, PRIMARY KEY (id, n));"),
            ["--views"],
            "The key of old_log is ((id)), and would be ((id, n)).",
        ),
        (BEFORE, [], "by_owner is a table, and would be a view."),
    ],
    ids=["type", "key", "kind"],
)
def test_what_cannot_change_in_place_gives_no_migration(tmp_path, after, earlier, obstacle):
    done = migrate(tmp_path, BEFORE, after, earlier=earlier)
    assert (done.returncode, done.stdout) == (1, "") and obstacle in done.stderr


def test_a_design_without_views_has_migrations_too(tmp_path):
    done = migrate(
        tmp_path, BEFORE, BEFORE + "SELECT owner FROM notes WHERE title = $1;", earlier=[], later=[]
    )
    assert openings(done.stdout) == ["ALTER TABLE by_title ADD owner int;"]
    assert "by_title.owner is null in the rows that there are" in done.stderr


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "has no table"),
        ("{", "is not JSON"),
        ('{"tables": [{}]}', "earlier: table 1: "),
        ("\nSELECT * FROM t;", "earlier:2: it is not a table or a view"),
    ],
)
def test_a_file_that_is_no_design_is_named(tmp_path, text, message):
    (tmp_path / "earlier").write_text(text)
    done = run("sibila", "design", "--views", "-", "--from", tmp_path / "earlier", stdin=AFTER)
    assert done.returncode == 1 and message in done.stderr
