"""A read that fails is an error, and never a short result."""

import duckdb
import polars as pl
import pytest
from sibiladb import SibilaError
from sibiladb.sql import connect


@pytest.fixture
def wide(cql):
    """Many times what the socket and the batches under way can hold, so that a reader stops midway."""
    cql("CREATE TABLE t (id int PRIMARY KEY, v text)")
    for start in range(0, 3000, 100):
        cql(f"UPDATE t SET v = '{'x' * 10_000}' WHERE id IN {tuple(range(start, start + 100))}")


def read_by_duckdb(db, reader):
    db.duckdb.register("stream", reader)
    return db.duckdb.sql("SELECT count(*) FROM stream").fetchall()


CONSUMERS = pytest.mark.parametrize(
    "consume",
    [lambda _, reader: reader.read_all(), lambda _, reader: pl.DataFrame(reader), read_by_duckdb],
    ids=["arrow", "polars", "duckdb"],
)


@CONSUMERS
def test_the_server_refuses_midway(wide, cql, db, consume):
    reader = db.table("t")
    assert reader.read_next_batch().num_rows > 0
    cql("DROP TABLE t")
    with pytest.raises(Exception, match=r"Cannot read ks\d+\.t: "):
        consume(db, reader)


@CONSUMERS
def test_the_program_dies_midway(wide, db, consume):
    reader = db.table("t")
    assert reader.read_next_batch().num_rows > 0
    db._streams._process.kill()
    with pytest.raises(Exception, match=r"cut short.* status -9"):
        consume(db, reader)
    with pytest.raises(SibilaError, match="status -9"):
        db.table("t")


def test_a_column_is_added_midway(wide, cql, db):
    reader = db.cql("SELECT * FROM t")
    assert reader.read_next_batch().num_rows > 0
    cql("ALTER TABLE t ADD a int")
    with pytest.raises(SibilaError, match="columns changed"):
        reader.read_all()


def test_a_table_changes_between_making_a_query_and_running_it(cql, db):
    cql("CREATE TABLE t (id int PRIMARY KEY)")
    result = db.sql("FROM t")
    cql("DROP TABLE t")
    cql("CREATE TABLE t (id text PRIMARY KEY)")
    cql("INSERT INTO t (id) VALUES ('a')")
    with pytest.raises(duckdb.Error, match="have changed"):
        result.fetchall()
    assert db.sql("FROM t").fetchall() == [("a",)]


def test_wrong_names(cql, db):
    cql("CREATE TABLE orders (id int PRIMARY KEY, total int)")
    with pytest.raises(SibilaError, match=r"no table .* Did you mean .*orders"):
        db.table("order")
    with pytest.raises(SibilaError, match=r"no column 'totl'.* Did you mean"):
        db.table("orders", ["totl"])
    with pytest.raises(duckdb.CatalogException, match="does not exist"):
        db.sql("FROM missing")
    with pytest.raises(SibilaError, match="ALLOW FILTERING"):
        db.cql("SELECT * FROM orders WHERE total > 50").read_all()


def test_nothing_is_written(cql, db):
    cql("CREATE TABLE t (id int PRIMARY KEY)")
    cql("INSERT INTO t (id) VALUES (1)")
    with pytest.raises(SibilaError, match="Only a SELECT"):
        db.cql("TRUNCATE t")
    with pytest.raises(duckdb.Error):
        db.sql("DELETE FROM t")
    assert len(cql("SELECT * FROM t").rows) == 1


def test_wrong_targets_and_options(sibila, tmp_path):
    with pytest.raises(SibilaError, match="holds no database"):
        connect(tmp_path / "absent")
    with pytest.raises(SibilaError, match="absent"):
        connect(f"{sibila.url}/absent")
    with pytest.raises(SibilaError, match="--scale"):
        connect(sibila.url, scale=39)
    with pytest.raises(TypeError, match="pasword"):
        connect(sibila.url, pasword="secret")
    assert list(tmp_path.iterdir()) == []
