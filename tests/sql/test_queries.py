"""What a query reads, and from which targets."""

import json
import signal
import socket
from pathlib import Path

import duckdb
import pytest
from harness.bulk import read_integers, run_for_each
from harness.certificates import server_context
from harness.cluster import Nodes, eventually
from harness.front import Front
from harness.programs import Sibila
from harness.replies import Opcode
from harness.usage import has_work_waiting, resident_megabytes
from harness.wire import Connection
from sibiladb import SibilaError
from sibiladb.sql import connect
from sql.shop import PRODUCTS, SALES, UNITS_BY_CATEGORY, fill_shop, units_by_category

ALL = 5


def test_a_join_and_group_by(shop):
    with connect(shop.url) as db:
        assert db.sql(UNITS_BY_CATEGORY).fetchall() == units_by_category()
        assert db.sql("SELECT count(*) FROM sql_shop.sales WHERE units = ?", [3]).fetchall() == [
            (sum(units == 3 for *_, units in SALES),)
        ]


@pytest.mark.parametrize("jobs", [1, 8])
def test_each_row_comes_once(shop, jobs):
    with connect(shop.url, jobs=jobs) as db:
        columns = db.table("sql_shop.sales", ["store", "sale", "product", "units"]).read_all().to_pydict()
    assert sorted(zip(*columns.values(), strict=True)) == sorted(SALES)


def test_a_table_may_be_used_twice_and_a_result_run_twice(shop):
    with connect(f"{shop.url}/sql_shop") as db:
        pairs = db.sql("SELECT count(*) FROM sales a JOIN sales b ON a.sale = b.sale + 1")
        assert pairs.fetchall() == pairs.fetchall() == [(len(SALES) - 1,)]


def test_cql_keeps_its_order_over_many_pages(shop):
    with connect(shop.url) as db, Connection(shop.port, 4) as client:
        select = "SELECT sale FROM sql_shop.sales"
        sales = [sale for (sale,) in read_integers(client, select)]
        assert db.cql(select).read_all()["sale"].to_pylist() == sales
        assert db.cql(f"{select} WHERE store = -1").read_all().to_pydict() == {"sale": []}
        db.duckdb.register("one_store", db.cql("SELECT * FROM sql_shop.sales WHERE store = 7"))
        query = "SELECT count(*) FROM one_store JOIN sql_shop.products USING (product)"
        assert db.sql(query).fetchall() == [(len(SALES) // 500,)]


@pytest.mark.parametrize(
    ("query", "selected"),
    [
        ("SELECT sum(units) FROM sql_shop.sales", "units"),
        ("SELECT max(sale) FROM sql_shop.sales WHERE units > 7", "sale, units"),
        ("SELECT count(*) FROM sql_shop.sales", "store"),
    ],
)
def test_only_the_columns_asked_for_are_read_by_token_range(shop, query, selected):
    with Front(shop.port) as front, connect(front.url, one_node=True) as db:
        result = db.sql(query)
        front.requests.clear()
        result.fetchall()
        prepared = [
            body for opcode, body in front.requests if opcode == Opcode.PREPARE and b"WHERE token(" in body
        ]
    assert [body[4:].decode() for body in prepared] == [
        f"SELECT {selected} FROM sql_shop.sales WHERE token(store) >= ? AND token(store) <= ?"
    ]


@pytest.mark.parametrize("tables", ["sales JOIN products", "products JOIN sales"])
def test_a_join_keeps_the_smaller_table_in_memory(shop, tables):
    with connect(f"{shop.url}/sql_shop") as db:
        plan = json.loads(db.sql(f"FROM {tables} USING (product)").explain(format="json"))[0]
    while len(plan["children"]) == 1:
        plan = plan["children"][0]
    streamed, kept = (int(side["extra_info"]["Estimated Cardinality"]) for side in plan["children"])
    assert (streamed, kept) == (pytest.approx(len(SALES), rel=0.5), len(PRODUCTS))


def test_an_estimate_that_has_gone_stale_changes_no_answer(cql, db):
    cql("CREATE TABLE t (id int PRIMARY KEY, v int)")
    result = db.sql(f"SELECT count(*), sum(if(a.v = 1, {2**62}, 1)) FROM t a JOIN t b USING (id)")
    cql(f"UPDATE t SET v = 1 WHERE id IN {tuple(range(100))}")
    assert result.fetchall() == [(100, 100 * 2**62)]


def test_cql_that_the_server_will_not_page_comes_whole(cql, db):
    cql("CREATE TABLE t (k int, c int, PRIMARY KEY (k, c))")
    for c in range(30):
        cql(f"INSERT INTO t (k, c) VALUES ({c % 2}, {c})")
    read = db.cql("SELECT c FROM t WHERE k IN (0, 1) ORDER BY c").read_all()
    assert read.to_pydict() == {"c": list(range(30))}


def test_a_view_of_the_user_s_hides_a_table_and_a_dropped_table_goes(cql, db, space):
    for name in ("hidden", "dropped"):
        cql(f"CREATE TABLE {name} (id int PRIMARY KEY)")
        assert db.sql(f"FROM {name}").fetchall() == []
    assert db.table("hidden", "id").schema.names == ["id"]
    db.sql("CREATE OR REPLACE VIEW hidden AS SELECT 42")
    assert db.sql("FROM hidden").fetchall() == [(42,)]
    cql("DROP TABLE dropped")
    assert db.sql(f"SHOW TABLES FROM {space}").fetchall() == [("hidden",)]


def test_a_misspelt_table_or_a_missing_keyspace_gets_a_suggestion(shop):
    with connect(shop.url) as db:
        for name in ("sql_shop.salles", "sales"):
            with pytest.raises(duckdb.CatalogException, match=r"Did you mean \w+\.sales\?"):
                db.sql(f"FROM {name}")


def test_the_columns_do_not_change_the_number_of_rows(cql, db):
    cql("CREATE TABLE t (p int, c int, s int STATIC, v int, PRIMARY KEY (p, c))")
    cql("INSERT INTO t (p, s) VALUES (1, 1)")
    cql("UPDATE t SET v = 1 WHERE p = 2 AND c IN (1, 2)")
    assert [len(db.sql(f"SELECT {column} FROM t").fetchall()) for column in "pcsv"] == [3] * 4


def test_memory_stays_bounded_however_slow_the_reader(sibila, space, cql, db):
    """A null vector takes its full size in Arrow, so this is 320 MB."""
    cql("CREATE TABLE t (id int PRIMARY KEY, v vector<float, 8000>)")
    with Connection(sibila.port, 4) as client:
        run_for_each(client, f"INSERT INTO {space}.t (id) VALUES (?)", [(n,) for n in range(10_000)])
    reader, pid = db.table("t"), db._streams._process.pid
    eventually(lambda: not has_work_waiting(pid))
    assert sum(batch.nbytes for batch in reader) > 300e6
    assert resident_megabytes(pid, "VmHWM") < 150


def test_streams_that_are_left_unread_end(shop):
    with connect(shop.url) as db:
        process = db._streams._process
        threads = Path(f"/proc/{process.pid}/task")
        assert db.sql("FROM sql_shop.products").fetchall()
        before = len(list(threads.iterdir()))
        for _ in range(10):
            assert len(db.sql("FROM sql_shop.sales LIMIT 1").fetchall()) == 1
            db.table("sql_shop.sales")
        eventually(lambda: len(list(threads.iterdir())) <= before)
        unread = db.table("sql_shop.sales")
    assert process.returncode in (0, -signal.SIGKILL)
    with pytest.raises(SibilaError, match="connection is closed"):
        unread.read_all()


def test_names_with_capitals_views_and_the_system_s_tables(cql, db, space):
    cql('CREATE TABLE "Mixed" (id int PRIMARY KEY, "a b" int, a int, "A" int, "q""é" int)')
    cql(
        'CREATE MATERIALIZED VIEW v AS SELECT id, a FROM "Mixed" '
        "WHERE id IS NOT NULL AND a IS NOT NULL PRIMARY KEY (a, id)"
    )
    cql('INSERT INTO "Mixed" (id, "a b", a, "A", "q""é") VALUES (1, 2, 3, 4, 5)')
    assert db.sql(f'SELECT "a b", "q""é", A, a_1 FROM {space.upper()}.mixed').fetchall() == [(2, 5, 4, 3)]
    assert db.sql(f"SHOW TABLES FROM {space}").fetchall() == [("Mixed",), ("v",)]
    eventually(lambda: db.sql("FROM v").fetchall() == [(3, 1)])
    assert db.sql("SELECT key FROM memory.system.local").fetchall() == [("local",)]
    cql("CREATE TABLE mixed (id int PRIMARY KEY)")
    with pytest.raises(SibilaError, match="letter case"):
        db.sql("FROM mixed")


def test_the_application_s_default_timeout_does_not_apply(shop):
    socket.setdefaulttimeout(1e-6)
    try:
        with connect(shop.url) as db:
            assert db.sql(UNITS_BY_CATEGORY).fetchall() == units_by_category()
    finally:
        socket.setdefaulttimeout(None)


def test_a_data_folder(tmp_path):
    with Sibila(tmp_path / "data", "--sync", "periodic") as server, Connection(server.port, 4) as client:
        fill_shop(client)
    for _ in range(2):  # Closing it frees the folder.
        with connect(tmp_path / "data") as db:
            assert db.sql(UNITS_BY_CATEGORY).fetchall() == units_by_category()


def test_three_nodes_of_which_one_dies():
    with Nodes(None) as nodes:
        with Connection(nodes.port, 4) as client:
            fill_shop(client, copies=2, level=ALL)
        with connect(nodes[0].url, consistency="ONE") as db:
            assert db.sql(UNITS_BY_CATEGORY).fetchall() == units_by_category()
            nodes[2].kill()
            for node in nodes[:2]:
                node.await_states(2, down=1)
            assert db.sql(UNITS_BY_CATEGORY).fetchall() == units_by_category()


def test_a_login_and_mutual_tls_with_the_password_off_the_command_line(shop, pem):
    tls = {"tls_ca": pem / "ca.crt", "tls_cert": pem / "client.crt", "tls_key": pem / "client.key"}
    with Front(shop.port, tls=server_context(pem, mutual=True), login=("ana", "s3cret")) as front:
        options = {"username": "ana", "one_node": True, "tls_name": "localhost", **tls}
        with connect(front.url, password="s3cret", **options) as db:
            assert db.sql("SELECT count(*) FROM sql_shop.products").fetchall() == [(100,)]
            command_line = Path(f"/proc/{db._streams._process.pid}/cmdline").read_text()
            assert "ana" in command_line and "s3cret" not in command_line
        with pytest.raises(SibilaError, match="incorrect"):
            connect(front.url, password="wrong", **options)
