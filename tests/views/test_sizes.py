"""Changes that reach thousands of rows, which are too slow for the sanitizers."""

from harness.cluster import eventually
from views.test_forms import READINGS, SHOP


def test_a_change_that_many_rows_copy_is_finished_in_the_background(db):
    db.do(*SHOP, "INSERT INTO categories (id, name) VALUES (1, 'old')")
    db.insert_many("products", "id, category", ((n, 1) for n in range(3000)))
    db.do("""CREATE MATERIALIZED VIEW named AS SELECT c.name, p.id FROM products p
        JOIN categories c ON c.id = p.category PRIMARY KEY (name, id)""")
    db.await_built()
    db.do("UPDATE categories SET name = 'new' WHERE id = 1")
    eventually(lambda: db.rows("SELECT name, count(*) FROM named GROUP BY name") == ["'new' 3000"])


def test_a_large_group_is_added_up_by_parts(db):
    db.do(READINGS)
    db.do("""CREATE MATERIALIZED VIEW rainfall AS SELECT (int)0 AS one, count(*) AS n, sum(rain) AS rain,
        max(rain) AS most FROM readings GROUP BY one PRIMARY KEY (one)""")
    db.insert_many("readings", "station, ts, rain", ((n // 100, n, n) for n in range(2500)))
    assert db.rows("SELECT n, rain, most FROM rainfall") == [f"2500 {sum(range(2500))} 2499"]
    db.do("DELETE FROM readings WHERE station = 24", "DELETE FROM readings WHERE station = 0 AND ts < 50")
    assert db.rows("SELECT n, rain, most FROM rainfall") == [f"2350 {sum(range(50, 2400))} 2399"]
