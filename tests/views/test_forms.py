"""Sibila's own forms of views. tests/cql has Cassandra's."""

import pytest
from harness.cluster import eventually

pytestmark = pytest.mark.sanitized

SHOP = (
    "CREATE TABLE aisles (id int PRIMARY KEY, name text)",
    "CREATE TABLE categories (id int PRIMARY KEY, name text, aisle int)",
    "CREATE TABLE products (id int PRIMARY KEY, category int, name text, price decimal, tags set<text>)",
)
READINGS = (
    "CREATE TABLE readings (station int, ts timestamp, heat double, rain int, PRIMARY KEY (station, ts))"
)


def test_computed_keys_and_conditions(db):
    db.do(READINGS)
    made = db.run("""CREATE MATERIALIZED VIEW hot AS
        SELECT day_in_zone(ts, 'America/Lima') AS day, ts, station, heat * 2 AS twice FROM readings
        WHERE heat > 30 AND (rain IS NULL OR NOT rain IN (1, 2)) PRIMARY KEY (day, ts, station)""")
    assert made.warnings == ["Apache Cassandra cannot keep this view, since it computes or renames day"]
    db.insert_many(
        "readings",
        "station, ts, heat, rain",
        [
            "(1, '2026-03-02 03:00Z', 31, null)",
            "(2, '2026-03-02 06:00Z', 35, 3)",
            "(3, '2026-03-02 06:00Z', 35, 2)",
        ],
    )
    assert db.rows("SELECT station, twice FROM hot WHERE day = '2026-03-01'") == ["1 62.0"]
    assert db.rows("SELECT station FROM hot WHERE day = '2026-03-02'") == ["2"]
    db.do("UPDATE readings SET heat = 20 WHERE station = 2 AND ts = '2026-03-02 06:00Z'")
    db.do("DELETE rain FROM readings WHERE station = 3 AND ts = '2026-03-02 06:00Z'")
    assert db.rows("SELECT station FROM hot WHERE day = '2026-03-02'") == ["3"]


@pytest.mark.parametrize(
    ("pattern", "matched"),
    [
        ("a%", "ab a% añb"),
        ("a_b", "añb"),
        ("%b", "ab añb b"),
        (r"a\%", "a%"),
        ("%", "ab a% añb b"),
        ("_", "b"),
    ],
)
def test_like(lone, pattern, matched):
    lone.do("CREATE TABLE t (k int PRIMARY KEY, v text)")
    lone.insert_many("t", "k, v", enumerate(["ab", "a%", "añb", "b"]))
    lone.do(
        f"CREATE MATERIALIZED VIEW m AS SELECT (int)0 AS one, k, v FROM t "
        f"WHERE v LIKE '{pattern}' PRIMARY KEY (one, k)"
    )
    assert " ".join(lone.rows("SELECT v FROM m WHERE one = 0")).replace("'", "") == matched


def test_a_chain_of_joins_follows_each_of_its_tables(db):
    db.do(*SHOP)
    db.do("""CREATE MATERIALIZED VIEW shelf AS
        SELECT p.category, p.id, c.name AS category_name, a.name AS aisle, tags FROM products p
        JOIN categories c ON c.id = p.category LEFT JOIN aisles a ON a.id = c.aisle
        PRIMARY KEY (category, id)""")
    db.do("INSERT INTO products (id, category, tags) VALUES (1, 10, {'new'})")
    assert db.all_of("shelf") == []
    db.do("INSERT INTO categories (id, name, aisle) VALUES (10, 'tea', 7)")
    assert db.all_of("shelf") == ["10 1 null 'tea' {'new'}"]
    db.do(
        "INSERT INTO aisles (id, name) VALUES (7, 'left')",
        "UPDATE categories SET name = 'teas' WHERE id = 10",
    )
    assert db.all_of("shelf") == ["10 1 'left' 'teas' {'new'}"]
    db.do("TRUNCATE aisles")
    assert db.all_of("shelf") == ["10 1 null 'teas' {'new'}"]
    db.do("INSERT INTO aisles (id, name) VALUES (7, 'right')")
    assert db.all_of("shelf") == ["10 1 'right' 'teas' {'new'}"]
    db.do("DELETE FROM categories WHERE id = 10")
    assert db.all_of("shelf") == []


def test_totals_count_a_repeated_write_once_and_fall_with_deletions(db):
    db.do(*SHOP)
    db.do("""CREATE MATERIALIZED VIEW stock AS SELECT category, count(*) AS n, count(price) AS priced,
        sum(price) AS worth, avg(price) AS mean, min(name) AS first, max(price) AS top
        FROM products GROUP BY category PRIMARY KEY (category)""")
    query = "SELECT n, priced, worth, mean, first, top FROM stock WHERE category = 1"
    db.do("INSERT INTO products (id, category) VALUES (1, 1)")
    assert db.rows(query) == ["1 0 null null null null"]
    db.do(*["INSERT INTO products (id, category, name, price) VALUES (2, 1, 'b', 10.10)"] * 2)
    db.do("INSERT INTO products (id, category, name, price) VALUES (3, 1, 'a', 20.30)")
    assert db.rows(query) == ["3 2 30.40 15.20 'a' 20.30"]
    db.do("UPDATE products SET category = 2 WHERE id = 3")
    assert db.rows(query) == ["2 1 10.10 10.10 'b' 10.10"]
    db.do("DELETE FROM products WHERE id IN (1, 2)")
    assert db.rows("SELECT category, n FROM stock") == ["2 1"]


def test_an_expiry_is_a_change_like_any_other(db):
    db.do(READINGS)
    totals = """AS SELECT station, count(*) AS n, sum(rain) AS rain FROM readings
        GROUP BY station PRIMARY KEY (station)"""
    db.do(
        f"CREATE MATERIALIZED VIEW falling {totals}",
        f"CREATE MATERIALIZED VIEW lasting {totals} WITH totals_outlive_rows = true",
        "CREATE MATERIALIZED VIEW dry AS SELECT station, ts FROM readings "
        "WHERE rain IS NULL PRIMARY KEY (station, ts)",
        "INSERT INTO readings (station, ts, rain) VALUES (1, 1, 100)",
        "INSERT INTO readings (station, ts) VALUES (2, 1)",
        "UPDATE readings USING TTL 3 SET rain = 5 WHERE station = 2 AND ts = 1",
        "INSERT INTO readings (station, ts, rain) VALUES (1, 2, 10) USING TTL 3",
    )
    eventually(
        lambda: (
            db.all_of("falling") == ["1 1 100", "2 1 null"] and db.rows("SELECT station FROM dry") == ["2"]
        )
    )
    assert db.all_of("lasting") == ["1 2 110", "2 1 5"]
    db.do(
        "INSERT INTO readings (station, ts, rain) VALUES (1, 3, 1)",
        "DELETE FROM readings WHERE station = 1 AND ts < 3",
    )
    assert db.all_of("lasting") == ["1 2 11", "2 1 5"]


def test_a_view_follows_its_tables_columns_and_describes_itself(lone):
    lone.do(*SHOP, "INSERT INTO categories (id, name) VALUES (1, 'tea')")
    lone.do("""CREATE MATERIALIZED VIEW counts AS SELECT c.id, count(*) AS n, sum(-(price - 1) * 2) AS "Sum"
        FROM products JOIN categories c ON category = c.id WHERE c.name != 'it''s' GROUP BY c.id
        PRIMARY KEY (id) WITH totals_outlive_rows = true""")
    lone.do("ALTER TABLE categories ADD price int", 'ALTER TABLE categories RENAME id TO "Key"')
    lone.do("INSERT INTO products (id, category, price) VALUES (5, 1, 4)")
    assert lone.rows('SELECT "Key", n, "Sum" FROM counts') == ["1 1 -6.00"]
    described = [row[3].decode() for row in lone.run("DESCRIBE KEYSPACE").rows[1:]]
    lone.do(
        "DROP MATERIALIZED VIEW counts",
        *(f"DROP TABLE {name}" for name in ("aisles", "categories", "products")),
    )
    lone.do(*described)
    assert [row[3].decode() for row in lone.run("DESCRIBE KEYSPACE").rows[1:]] == described
    assert (
        described[-1].startswith("CREATE MATERIALIZED VIEW") and "totals_outlive_rows = true" in described[-1]
    )


def test_a_change_that_would_break_a_view_is_refused(lone):
    lone.do("CREATE TYPE place (city text)", "CREATE TABLE t (k int PRIMARY KEY, home frozen<place>)")
    lone.do("CREATE MATERIALIZED VIEW m AS SELECT home.city AS city, k FROM t PRIMARY KEY (city, k)")
    assert "break the materialized view m" in lone.refusal("ALTER TYPE place RENAME city TO town")
    assert "two columns named city" in lone.refusal("ALTER TABLE t RENAME k TO city")
    assert "does not exist" in lone.refusal('SELECT * FROM "m$ledger"')


@pytest.mark.parametrize(
    ("view", "change"),
    [
        ("SELECT k, to_json(u) AS j FROM t PRIMARY KEY (j, k)", "ALTER TYPE pair ADD c int"),
        ("SELECT k, to_json(u) AS j FROM t PRIMARY KEY (k)", "ALTER TYPE pair RENAME a TO z"),
        ("SELECT k, u.a AS a FROM t PRIMARY KEY (a, k)", "ALTER TYPE pair RENAME a TO b AND b TO a"),
        (
            "SELECT k FROM t WHERE u = {a: 1, b: 2} PRIMARY KEY (k)",
            "ALTER TYPE pair RENAME a TO b AND b TO a",
        ),
        ("SELECT k FROM t WHERE to_json((spare){a: k}) != '' PRIMARY KEY (k)", "DROP TYPE spare"),
        ("SELECT * FROM t PRIMARY KEY (u, k)", 'ALTER TABLE t ADD "$source_times" blob'),
    ],
)
def test_no_change_of_a_type_makes_a_view_stale(lone, view, change):
    lone.do("CREATE TYPE pair (a int, b int)", "CREATE TYPE spare (a int)")
    lone.do("CREATE TABLE t (k int PRIMARY KEY, u frozen<pair>)", f"CREATE MATERIALIZED VIEW m AS {view}")
    assert "break the materialized view m" in lone.refusal(change)


def test_a_type_may_gain_a_field_that_no_view_shows(lone):
    lone.do("CREATE TYPE pair (a int, b int)", "CREATE TABLE t (k int PRIMARY KEY, u frozen<pair>)")
    lone.do(
        "CREATE MATERIALIZED VIEW m AS SELECT u.a AS a, k FROM t WHERE u != {a: 0, b: 0} PRIMARY KEY (a, k)"
    )
    lone.do("ALTER TYPE pair ADD c int", "INSERT INTO t (k, u) VALUES (1, {a: 2, c: 3})")
    assert lone.all_of("m") == ["2 1"]


def test_a_sum_with_too_many_digits_is_null_while_it_has_them(db):
    db.do(*SHOP)
    db.do("""CREATE MATERIALIZED VIEW m AS SELECT category, count(*) AS n, sum(price) AS total FROM products
        GROUP BY category PRIMARY KEY (category)""")
    huge = "blob_as_decimal(0x88ca6c0001)"  # 1e2000000000
    db.insert_many("products", "id, category, price", ["(1, 1, 1)", f"(2, 1, {huge})", "(3, 1, 2)"])
    assert db.all_of("m") == ["1 3 null"]
    db.do("DELETE FROM products WHERE id = 2")
    assert db.all_of("m") == ["1 2 3"]


def test_the_totals_of_expired_rows_stay_when_their_keys_are_used_again(db):
    db.do(*SHOP)
    db.do("""CREATE MATERIALIZED VIEW m AS SELECT p.category, count(*) AS n FROM products p
        LEFT JOIN categories c ON c.id = p.category GROUP BY p.category PRIMARY KEY (category)
        WITH totals_outlive_rows = true""")
    db.do("INSERT INTO products (id, category) VALUES (1, 10) USING TTL 2")
    eventually(lambda: db.all_of("products") == [])
    db.do(
        "INSERT INTO products (id, category) VALUES (1, 20)", "UPDATE products SET category = 30 WHERE id = 1"
    )
    assert db.all_of("m") == ["10 1", "30 1"]
    assert "erase the totals of expired rows" in db.refusal("TRUNCATE categories")


def test_a_value_too_long_for_a_views_key_is_refused(db):
    db.do(*SHOP, "CREATE MATERIALIZED VIEW by_name AS SELECT name, id FROM products PRIMARY KEY (name, id)")
    insert = f"INSERT INTO products (id, name) VALUES (1, '{'a' * 70_000}')"
    assert "by_name has name in its key" in db.refusal(insert)
    assert "by_name has name in its key" in db.refusal(f"{insert} IF NOT EXISTS")
    assert db.all_of("products") == []


@pytest.mark.parametrize(
    ("definition", "reason"),
    [
        ("SELECT id, now() AS t FROM products PRIMARY KEY (id)", "changes while"),
        ("SELECT id, ttl(name) AS t FROM products PRIMARY KEY (id)", "changes while"),
        (
            "SELECT * FROM readings WHERE ts > to_timestamp(now()) PRIMARY KEY (ts, station)",
            "only with constants",
        ),
        ("SELECT * FROM readings WHERE ts > 'now' PRIMARY KEY (ts, station)", "only with constants"),
        (
            "SELECT * FROM readings WHERE ts < (timestamp)'now' PRIMARY KEY (ts, station)",
            "only with constants",
        ),
        ("SELECT id, (timestamp)'now' AS t FROM products PRIMARY KEY (id)", "only with constants"),
        ("SELECT id, token(id) AS t FROM products PRIMARY KEY (id)", "cannot compute token()"),
        ("SELECT * FROM products WHERE name = null PRIMARY KEY (id)", "IS NULL"),
        ("SELECT * FROM products WHERE price LIKE 'a' PRIMARY KEY (id)", "cannot test it with LIKE"),
        ("SELECT * FROM products WHERE max(price) > 1 PRIMARY KEY (id)", "WHERE tests each row"),
        ("SELECT id + 1 AS id FROM products PRIMARY KEY (id)", "without primary key columns id"),
        ("SELECT * FROM products p JOIN aisles a ON a.id = p.id PRIMARY KEY (id)", "must name its columns"),
        ("SELECT p.id, name FROM products p JOIN aisles a ON a.id = p.id PRIMARY KEY (id)", "ambiguous"),
        (
            "SELECT p.id, a.id FROM products p JOIN aisles a ON a.id = p.id PRIMARY KEY (id)",
            "two columns named id",
        ),
        ("SELECT a.id FROM aisles a JOIN categories c ON c.aisle = a.id PRIMARY KEY (id)", "joins by key"),
        (
            "SELECT p.id FROM products p JOIN readings r ON r.station = p.id PRIMARY KEY (id)",
            "each of station, ts",
        ),
        (
            "SELECT p.id FROM products p JOIN aisles a ON a.id = p.name PRIMARY KEY (id)",
            "Cannot join a.id of type int",
        ),
        (
            "SELECT p.id FROM products p RIGHT JOIN aisles a ON a.id = p.id PRIMARY KEY (id)",
            "JOIN or LEFT JOIN",
        ),
        ("SELECT id, count(*) AS n FROM products PRIMARY KEY (id)", "needs GROUP BY"),
        ("SELECT category, name FROM products GROUP BY category PRIMARY KEY (category)", "select max(name)"),
        (
            "SELECT category, name FROM products GROUP BY category, name PRIMARY KEY (category)",
            "just the columns",
        ),
        (
            "SELECT category, count(*) AS n FROM products GROUP BY category PRIMARY KEY (category, n)",
            "total n cannot",
        ),
        (
            "SELECT category, sum(id) + 1 AS n FROM products GROUP BY category PRIMARY KEY (category)",
            "when you read it",
        ),
        ("SELECT * FROM products PRIMARY KEY (id) WITH totals_outlive_rows = true", "GROUP BY"),
        ("SELECT * FROM products PRIMARY KEY (id) WITH cdc = true", "set cdc on its table"),
        ("SELECT * FROM products WHERE " + "NOT " * 1000 + "id = 1 PRIMARY KEY (id)", "nest"),
    ],
    ids=lambda text: text[-40:],
)
def test_what_a_view_cannot_hold_is_refused_with_the_reason(lone, definition, reason):
    lone.do(*SHOP, READINGS)
    assert reason in lone.refusal(f"CREATE MATERIALIZED VIEW m AS {definition}")
