"""What holds on a lone node holds through any member of a cluster."""

import uuid
from contextlib import ExitStack

import pytest
from cassandra.cluster import EXEC_PROFILE_DEFAULT, Cluster, ExecutionProfile
from cassandra.policies import RoundRobinPolicy
from harness.wire import Connection, Options

ALL = 5
TRACING = 0x02
HOSTS = ["127.0.0.1", "127.0.0.2", "127.0.0.3"]


@pytest.fixture(params=["sibila", "three_nodes"])
def clients(request):
    """One for each node, in a new keyspace that every node holds whole."""
    port = request.getfixturevalue(request.param).port
    hosts = HOSTS if request.param == "three_nodes" else HOSTS[:1]
    keyspace = f"ks_{uuid.uuid4().hex}"
    with ExitStack() as stack:
        connections = [stack.enter_context(Connection(port, host=host)) for host in hosts]
        replication = f"{{'class': 'SimpleStrategy', 'replication_factor': {len(hosts)}}}"
        connections[0].run(f"CREATE KEYSPACE {keyspace} WITH replication = {replication}")
        for connection in connections:
            connection.run(f"USE {keyspace}")
        yield connections


def numbers(client, query, now=None):
    rows = client.run(query, Options(consistency=ALL, now=now)).rows
    return [[cell and int.from_bytes(cell, signed=True) for cell in row] for row in rows or []]


def test_the_driver_gets_each_trace_with_its_events(three_nodes):
    profiles = {EXEC_PROFILE_DEFAULT: ExecutionProfile(RoundRobinPolicy())}
    with Cluster(HOSTS, three_nodes.port, execution_profiles=profiles) as cluster:
        session = cluster.connect(wait_for_all_pools=True)
        for host in cluster.metadata.all_hosts():
            result = session.execute("SELECT key FROM system.local", trace=True, host=host)
            trace = result.get_query_trace(max_wait_sec=60)
            assert trace.coordinator == host.address
            assert trace.parameters["query"] == "SELECT key FROM system.local"
            assert [event.source for event in trace.events] == [host.address] * 2


def test_every_node_has_every_trace(clients):
    ids = [client.query("SELECT key FROM system.local", flags=TRACING).trace_id for client in clients]
    wanted = ", ".join(str(uuid.UUID(bytes=one)) for one in [*ids, bytes(16)])
    for client in clients:
        events = client.run(
            f"SELECT session_id FROM system_traces.events WHERE session_id IN ({wanted})"
        ).rows
        assert sorted(row[0] for row in events) == sorted(ids * 2)
        sessions = [row[0] for row in client.run("SELECT session_id FROM system_traces.sessions").rows]
        assert [sessions.count(one) for one in ids] == [1] * len(ids)


@pytest.mark.parametrize("condition", ["", "IF NOT EXISTS"])
def test_a_write_lives_from_its_own_past_now(clients, condition):
    then = 1_000_000_000
    clients[0].run("CREATE TABLE t (k int PRIMARY KEY, v int, s set<int>)")
    numbers(clients[0], f"INSERT INTO t (k, v, s) VALUES (1, 7, {{1}}) {condition} USING TTL 100", then)
    query = "SELECT v, ttl(v), collection_count(s) FROM t"
    assert numbers(clients[-1], query, then + 40) == [[7, 60, 1]]
    assert numbers(clients[-1], query, then + 100) == []
    assert numbers(clients[-1], query) == []


def test_a_counter_counts_again_after_its_column_is_deleted(clients):
    clients[0].run(
        "CREATE TABLE t (k int, c int, n counter, m counter, s counter STATIC, PRIMARY KEY (k, c))"
    )
    for client in clients:
        numbers(client, "UPDATE t SET n = n + 100, m = m + 1, s = s + 100 WHERE k = 1 AND c = 1")
    numbers(clients[0], "DELETE n, s FROM t WHERE k = 1 AND c = 1")
    assert numbers(clients[-1], "SELECT n, m, s FROM t") == [[None, len(clients), None]]
    for client in (clients[0], clients[-1], clients[0]):
        numbers(client, "UPDATE t SET n = n + 2, s = s + 1 WHERE k = 1 AND c = 1")
    assert numbers(clients[-1], "SELECT n, m, s FROM t") == [[6, len(clients), 3]]
