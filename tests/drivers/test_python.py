"""The stock Python driver, with its default settings."""

import datetime
import uuid
from decimal import Decimal

import pytest
from cassandra import AlreadyExists, InvalidRequest
from cassandra.cluster import Cluster, NoHostAvailable
from cassandra.cqlengine import columns, connection, management, models
from cassandra.cqlengine.query import LWTException
from cassandra.policies import ConstantReconnectionPolicy
from cassandra.query import BatchStatement, SimpleStatement
from cassandra.util import Date, Duration, Time
from harness.programs import Sibila

VALUES = {
    "ascii": "a",
    "bigint": -(2**63),
    "blob": b"\0\xff",
    "boolean": True,
    "date": Date("2024-02-29"),
    "decimal": Decimal("-12.50"),
    "double": 0.1,
    "duration": Duration(1, 2, 3),
    "float": 1.5,
    "inet": "2001:db8::1",
    "int": 7,
    "smallint": -300,
    "text": "añ😀",
    "time": Time("01:02:03.000000004"),
    "timestamp": datetime.datetime(2024, 2, 29, 1, 2, 3, 4000),
    "timeuuid": uuid.UUID("50554d6e-29bb-11e5-b345-feff819cdc9f"),
    "tinyint": -128,
    "uuid": uuid.UUID(int=5),
    "varint": 10**30,
    "list<int>": [2, 1, 2],
    "set<text>": {"b", "a"},
    "map<text, frozen<list<int>>>": {"k": [1]},
    "tuple<int, text>": (1, None),
    "point": (1, "y"),
    "vector<float, 2>": [1.0, 2.0],
}


@pytest.fixture
def session(server, keyspace):
    with Cluster(port=server.port) as cluster:
        connected = cluster.connect(keyspace)
        connected.execute(
            "CREATE TABLE t (k int, c int, v text, PRIMARY KEY (k, c)) WITH CLUSTERING ORDER BY (c DESC)"
        )
        yield connected


def test_metadata(session, keyspace):
    session.execute("CREATE INDEX ON t (v)")
    metadata = session.cluster.metadata
    table = metadata.keyspaces[keyspace].tables["t"]
    assert session.cluster.protocol_version == 5
    assert [column.name for column in table.primary_key] == ["k", "c"] and table.columns["c"].is_reversed
    assert list(table.indexes) == ["t_v_idx"]
    assert metadata.get_replicas(keyspace, b"any") == metadata.all_hosts()
    with pytest.raises(AlreadyExists):
        session.execute("CREATE TABLE t (k int PRIMARY KEY)")
    with pytest.raises(InvalidRequest, match="use ALLOW FILTERING"):
        session.execute("SELECT * FROM t WHERE c = 1")


def test_every_type(session):
    names = [f"v{i}" for i in range(len(VALUES))]
    session.execute("CREATE TYPE point (x int, y text)")
    session.execute(
        f"CREATE TABLE typed (k int PRIMARY KEY, {', '.join(map(' '.join, zip(names, VALUES, strict=True)))})"
    )
    insert = session.prepare(f"INSERT INTO typed (k, {', '.join(names)}) VALUES (1{', ?' * len(names)})")
    session.execute(insert, list(VALUES.values()))
    assert list(session.execute(f"SELECT {', '.join(names)} FROM typed").one()) == list(VALUES.values())


def test_batches_paging_tracing_and_alter(session):
    insert, select = session.prepare("INSERT INTO t (k, c) VALUES (1, ?)"), session.prepare("SELECT * FROM t")
    batch = BatchStatement()
    for c in range(25):
        batch.add(insert, [c])
    session.execute(batch)
    assert [row.c for row in session.execute(SimpleStatement("SELECT c FROM t", fetch_size=10))] == list(
        range(24, -1, -1)
    )
    assert session.execute("SELECT * FROM t", trace=True).get_query_trace().events
    session.execute("ALTER TABLE t ADD w int")
    assert session.execute(select).one()._fields == ("k", "c", "v", "w")


def test_it_prepares_again_after_a_restart(tmp_path, make_keyspace):
    with (
        Sibila(tmp_path) as server,
        Cluster(
            port=server.port, reconnection_policy=ConstantReconnectionPolicy(0.1, None), reprepare_on_up=False
        ) as cluster,
    ):
        session = cluster.connect(make_keyspace(server))
        session.execute("CREATE TABLE t (k int PRIMARY KEY)")
        insert = session.prepare("INSERT INTO t (k) VALUES (?)")
        session.execute(insert, [1])
        server.stop()
        server.start()
        deadline = datetime.datetime.now() + datetime.timedelta(seconds=90)
        while True:
            try:
                session.execute(insert, [2])
                break
            except NoHostAvailable:
                assert datetime.datetime.now() < deadline
        assert sorted(row.k for row in session.execute("SELECT k FROM t")) == [1, 2]


def test_cqlengine(server, keyspace, monkeypatch):
    class Product(models.Model):
        __keyspace__ = keyspace
        shelf = columns.Integer(partition_key=True)
        id = columns.UUID(primary_key=True, default=uuid.uuid4)
        name = columns.Text(index=True)
        tags = columns.Set(columns.Text)
        prices = columns.Map(columns.Text, columns.Decimal)

    monkeypatch.setenv("CQLENG_ALLOW_SCHEMA_MANAGEMENT", "1")
    connection.setup(["127.0.0.1"], keyspace, port=server.port)
    try:
        management.sync_table(Product)
        management.sync_table(Product)
        product = Product.create(shelf=1, name="tea", tags={"a"}, prices={"PEN": Decimal("3.5")})
        product.tags.add("b")
        product.save()
        assert Product.objects(shelf=1).get().tags == {"a", "b"}
        with pytest.raises(LWTException):
            Product.if_not_exists().create(shelf=1, id=product.id)
        product.delete()
        assert Product.objects.count() == 0
    finally:
        connection.unregister_connection("default")
