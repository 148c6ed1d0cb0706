"""EXPLAIN, and what a refusal for filtering suggests."""

import random
import re

import pytest
from cassandra.cluster import Cluster
from harness.programs import run
from harness.replies import Code
from harness.wire import Connection, Options

pytestmark = pytest.mark.sanitized

TABLE = """CREATE TABLE t (k int, "Day" int, c int, d int, v int, w int, s int STATIC, tags set<int>,
    m map<int, int>, PRIMARY KEY ((k, "Day"), c, d)) WITH CLUSTERING ORDER BY (c DESC, d ASC)"""
KEY = 'k = 1 AND "Day" = 2'


@pytest.fixture
def client(sibila, make_keyspace):
    with Connection(sibila.port) as connection:
        connection.run(f"USE {make_keyspace(sibila)}")
        connection.run(TABLE)
        yield connection


def explained(client, query):
    answer = {}
    for aspect, detail in client.run(f"EXPLAIN {query}").rows:
        answer.setdefault(aspect.decode(), []).append(detail.decode())
    return {aspect: "\n".join(details) for aspect, details in answer.items()}


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        (
            KEY,
            {"partitions": "1, by key", "slices": "the whole partition", "index": "none", "filter": "none"},
        ),
        ('k IN (1, 2, 1) AND "Day" IN (3, 4)', {"partitions": "4, by key"}),
        ('k IN () AND "Day" = 1', {"partitions": "none", "replicas": "none"}),
        (f"{KEY} AND c IN (1, 5) AND d > 2", {"slices": "2 in each partition: c IN (1, 5) AND d > 2"}),
        (f"{KEY} ORDER BY c", {"order": "the reverse of the table's"}),
        (f"{KEY} AND d = 2 ALLOW FILTERING", {"slices": "the whole partition", "filter": "d = 2"}),
        ("w = 7", {"partitions": "all, through the index", "index": "by_w: w = 7", "filter": "none"}),
        ("w = 7 AND v > 1 ALLOW FILTERING", {"index": "by_w: w = 7", "filter": "v > 1"}),
        (
            "m[1] = 2 AND tags CONTAINS 3 ALLOW FILTERING",
            {"partitions": "all, by a scan", "filter": "m[1] = 2 AND tags CONTAINS 3"},
        ),
        (
            'token(k, "Day") > 5 AND token(k, "Day") <= 9',
            {"partitions": "those with tokens from 6 to 9, by a scan"},
        ),
    ],
)
def test_explain_says_what_a_query_touches(client, where, expected):
    client.run("CREATE INDEX by_w ON t (w)")
    answer = explained(client, f"SELECT * FROM t WHERE {where}")
    assert {aspect: answer[aspect] for aspect in expected} == expected
    assert ("advice" in answer) == (answer["filter"] != "none")


def test_a_prepared_explain_shows_the_values_of_its_slices(client):
    def ints(*values):
        return len(values).to_bytes(4) + b"".join((4).to_bytes(4) + value.to_bytes(4) for value in values)

    for where, values, slices in [
        ("c > ?", [(7).to_bytes(4)], "1 in each partition: c > 7"),
        ("c IN ? AND d < ?", [ints(1, 5), (2).to_bytes(4)], "2 in each partition: c IN (1, 5) AND d < 2"),
        ("(c, d) = (?, 3)", [(7).to_bytes(4)], "1 in each partition: (c, d) = (7, 3)"),
    ]:
        explain = client.prepare(f'EXPLAIN SELECT * FROM t WHERE k IN ? AND "Day" = 2 AND {where}')
        assert (
            dict(map(tuple, client.execute(explain, Options(values=[ints(1, 2), *values])).rows))[b"slices"]
            == slices.encode()
        )


def test_explain_is_only_for_a_select_and_is_no_reserved_word(client):
    assert client.query(f"EXPLAIN DELETE FROM t WHERE {KEY}").error == Code.Syntax
    client.run("CREATE TABLE explain (explain int PRIMARY KEY)")
    assert explained(client, "SELECT explain FROM explain")["table"].endswith(".explain")


def test_explain_names_the_replicas_that_a_driver_computes(three_nodes):
    with Cluster([three_nodes.host], three_nodes.port) as cluster:
        session = cluster.connect()
        session.execute(
            "CREATE KEYSPACE explained WITH replication={'class': 'SimpleStrategy', 'replication_factor': 2}"
        )
        session.execute("CREATE TABLE explained.t (k int PRIMARY KEY)")
        explain = session.prepare("EXPLAIN SELECT * FROM explained.t WHERE k = ?")
        pairs = set()
        for key in range(40):
            answer = dict(map(tuple, session.execute(explain, [key])))
            hosts = cluster.metadata.get_replicas("explained", key.to_bytes(4, "big"))
            pair = ", ".join(sorted(str(host.endpoint) for host in hosts))
            assert answer["partition"].startswith(f"k = {key} (") and answer["partition"].endswith(f"{pair})")
            assert answer["replicas"].startswith(f"{pair} (2 nodes)")
            pairs.add(pair)
        assert len(pairs) > 1
        assert (
            "(3 nodes)" in dict(map(tuple, session.execute("EXPLAIN SELECT * FROM explained.t")))["replicas"]
        )


def suggestion(client, query):
    refusal = client.query(query)
    assert refusal.error == Code.Invalid
    create = re.search(r"CREATE (?:TABLE|MATERIALIZED VIEW) \w+\.(\w+) .*?;", refusal.message, re.DOTALL)
    return create[1], create[0].replace(re.search(r"\w+\.", create[0])[0], "", 1), refusal.message


@pytest.mark.parametrize(
    ("where", "key"),
    [
        ("v = 1", '(v), k, "Day", c, d'),
        ("k = 1", '(k), "Day", c, d'),
        ("s = 1 AND w IN (0, 2) AND v >= 1 AND v < 3", '(s, w), v, k, "Day", c, d'),
        (f"{KEY} AND d = 1", '(k, "Day", d), c'),
        (f"{KEY} AND c > 0 AND d = 1", '(k, "Day", d), c'),
        (f"{KEY} AND v = 1 ORDER BY c ASC", '(k, "Day", v), c, d'),
        ("v = 1 AND (c, d) > (0, 1)", '(v), c, d, k, "Day"'),
    ],
)
def test_the_suggested_table_serves_the_query(client, server, keyspace, where, key):
    name, create, message = suggestion(client, f"SELECT * FROM t WHERE {where}")
    assert f"PRIMARY KEY ({key})" in create
    draw = random.Random(1)
    with Connection(server.port) as judge:
        for statement in (f"USE {keyspace}", TABLE, create):
            judge.run(statement)
        assert judge.query(f"SELECT * FROM t WHERE {where}").message.startswith(message.split("\n\n")[0])
        for k, day, c, d in [
            (k, day, c, d) for k in (0, 1) for day in (1, 2) for c in range(4) for d in (0, 1)
        ]:
            values = f"{k}, {day}, {c}, {d}, {k}, {(c + d) % 3}, {draw.randrange(3)}"
            for table in ("t", name):
                judge.run(f'INSERT INTO {table} (k, "Day", c, d, s, v, w) VALUES ({values})')
        served = judge.run(f'SELECT k, "Day", c, d, v FROM {name} WHERE {where}').rows
        filtered = judge.run(f'SELECT k, "Day", c, d, v FROM t WHERE {where} ALLOW FILTERING').rows
        assert served and (served == filtered if "ORDER" in where else sorted(served) == sorted(filtered))


@pytest.mark.parametrize(
    ("where", "asked"),
    [
        ("v > 5", "bucket = 0 AND v > 5"),
        ("tags CONTAINS 3 AND w = 1", "tags_value = 3 AND w = 1"),
        ("m CONTAINS KEY 1 AND v = 2", "m_key = 1 AND v = 2"),
        ("m[1] = 2 AND v = 1", "m_key = 1 AND m_value = 2 AND v = 1"),
        ("k = 1 AND v > 1 AND w > 2", "k = 1 AND v > 1"),
    ],
)
def test_a_query_that_no_key_serves_as_it_is_gets_another(client, where, asked):
    name, create, message = suggestion(client, f"SELECT c FROM t WHERE {where}")
    assert f"\nQuery it WHERE {asked}\n" in message
    client.run(create)
    client.run(f"SELECT c FROM {name} WHERE {asked}")


def test_a_view_in_cassandras_form_is_suggested_where_one_can_be(client):
    name, create, _ = suggestion(client, "SELECT w FROM t WHERE v = 1 ORDER BY c ASC")
    assert create.startswith("CREATE MATERIALIZED VIEW") and not client.run(create).warnings
    client.run('INSERT INTO t (k, "Day", c, d, v, w) VALUES (1, 2, 3, 4, 1, 9)')
    assert client.run(f"SELECT w FROM {name} WHERE v = 1 ORDER BY c ASC").rows == [[(9).to_bytes(4)]]


@pytest.mark.parametrize("where", [f"{KEY} AND v > 1", "tags CONTAINS 3", "m CONTAINS KEY 1", "m[1] = 2"])
def test_an_index_is_suggested_within_a_partition_and_for_an_element(client, where):
    query = f"SELECT * FROM t WHERE {where}"
    client.run(re.search(r"CREATE INDEX .*;", client.query(query).message)[0])
    client.run(query)


def test_the_table_is_not_suggested_again(client):
    client.run("CREATE TABLE u (a int, b int, c int, d text, PRIMARY KEY (a, b, c))")
    message = client.query("SELECT * FROM u WHERE a = 1 AND d > 'a' ORDER BY b DESC").message
    assert "CREATE" not in message
    assert "\nQuery it WHERE a = 1\n" in message and "must test d > 'a' itself" in message


def test_no_table_is_suggested_where_none_can_be(client):
    client.run("CREATE TABLE totals (k int PRIMARY KEY, n counter)")
    for query in ("SELECT * FROM totals WHERE n = 1", "SELECT * FROM system.peers WHERE rack = 'a'"):
        assert client.query(query).message.endswith("use ALLOW FILTERING")


def test_the_shell_shows_both():
    script = f"""CREATE KEYSPACE a WITH replication = {{'class': 'SimpleStrategy'}}; USE a; {TABLE};
        EXPLAIN SELECT * FROM t WHERE {KEY}; SELECT * FROM t WHERE v = 1"""
    result = run("sibila", "shell", ":memory:", "-e", script)
    assert f" partition  | {KEY} (token " in result.stdout
    assert "\nCREATE TABLE a.t_by_v (\n" in result.stderr
