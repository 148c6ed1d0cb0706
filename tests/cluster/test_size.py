import itertools
import threading

import pytest
from cassandra import ConsistencyLevel
from cassandra.cluster import Cluster
from cassandra.metadata import Murmur3Token
from harness.cassandra import free_port
from harness.cluster import Node, Nodes, eventually
from harness.programs import run

pytestmark = pytest.mark.sanitized


def test_from_three_nodes_to_four_and_back_under_load(nodes, make_table):
    with nodes[0].client() as execute:
        make_table(execute)
    with Cluster(port=nodes.port, topology_event_refresh_window=0) as cluster:
        session = cluster.connect("ks")
        insert, select = map(
            session.prepare, ["INSERT INTO t (k, v) VALUES (?, 1)", "SELECT v FROM t WHERE k = ?"]
        )
        insert.consistency_level = select.consistency_level = ConsistencyLevel.QUORUM
        keys, failures, enough = itertools.count(), [], threading.Event()

        def load():
            try:
                while not enough.is_set():
                    session.execute(insert, [key := next(keys)])
                    assert session.execute(select, [key]).one().v == 1
            except Exception as error:
                failures.append(error)

        clients = [threading.Thread(target=load) for _ in range(4)]
        for client in clients:
            client.start()
        try:
            eventually(lambda: session.execute("SELECT count(*) FROM t").one()[0] > 500)
            fourth = nodes.add().start()
            eventually(lambda: sum(bool(host.is_up) for host in cluster.metadata.all_hosts()) == 4)
            assert run("sibila", "decommission", fourth.url).returncode == 0
            assert fourth.wait() == 0
            eventually(lambda: len(cluster.metadata.all_hosts()) == 3)
        finally:
            enough.set()
            for client in clients:
                client.join()
    assert failures == []
    with nodes[1].client() as execute:
        assert execute("SELECT count(*) FROM ks.t") == [(next(keys),)]


def test_a_running_node_with_data_grows_into_a_cluster(tmp_path, make_table):
    port = free_port()
    with Node("127.0.0.1", port, tmp_path) as first, first.client() as execute:
        make_table(execute)
        for k in range(50):
            execute(f"INSERT INTO ks.t (k, v) VALUES ({k}, 1)", "ONE")
        with Node("127.0.0.2", port, tmp_path, "--seeds", "127.0.0.1") as second, second.client() as other:
            assert execute("SELECT count(*) FROM ks.t", "TWO") == [(50,)]
            first.kill()
            assert other("SELECT count(*) FROM ks.t", "ONE") == [(50,)]


def test_a_dead_node_is_replaced_and_another_removed(nodes, make_table):
    with nodes[0].client() as execute:
        make_table(execute)
        execute("INSERT INTO ks.t (k, v) VALUES (1, 1)")
    nodes[2].kill()
    with nodes.add("--replace", "127.0.0.3").start().client() as execute:
        assert execute("SELECT v FROM ks.t", "ALL") == [(1,)]
    nodes[1].kill()
    nodes[0].await_states(2, 1)
    assert run("sibila", "removenode", "127.0.0.2", nodes[0].url).stdout.endswith("Removed\n")
    nodes[0].await_states(2)
    done = run(
        "sibila",
        "serve",
        "--listen",
        "127.0.0.2",
        "--port",
        str(nodes.port),
        "--data",
        nodes.folder / "127.0.0.2",
    )
    assert done.returncode == 1 and "removed" in done.stderr


def test_a_node_comes_back_at_another_address(nodes, tmp_path):
    nodes[2].stop()
    (tmp_path / "127.0.0.3").rename(tmp_path / "127.0.0.4")
    nodes.add().start()
    eventually(lambda: "127.0.0.4" in nodes[0].status())
    nodes[0].await_states(3)


def test_the_drivers_replica_maps_equal_ours(tmp_path):
    nodes = Nodes(tmp_path, 0)
    for number, (centre, rack) in enumerate(["a1", "a1", "a1", "a2", "b1", "b2", "b3"], 1):
        nodes.append(
            Node(
                f"127.0.0.{number}",
                nodes.port,
                tmp_path,
                "--seeds",
                "127.0.0.1",
                "--dc",
                centre,
                "--rack",
                rack,
            )
        )
    with nodes, Cluster(port=nodes.port) as cluster:
        session = cluster.connect()
        strategies = [
            "'SimpleStrategy', 'replication_factor': 3",
            "'NetworkTopologyStrategy', 'a': 3, 'b': 2",
            "'NetworkTopologyStrategy', 'a': 2",
        ]
        for number, strategy in enumerate(strategies):
            session.execute(f"CREATE KEYSPACE ks{number} WITH replication = {{'class': {strategy}}}")
            ranges = list(
                session.execute(
                    f"SELECT last_token, replicas FROM system.ranges WHERE keyspace_name = 'ks{number}'"
                )
            )
            assert len(ranges) == 7 * 16
            for token, replicas in ranges:
                theirs = cluster.metadata.token_map.get_replicas(f"ks{number}", Murmur3Token(token - 1))
                assert sorted(str(host.endpoint) for host in theirs) == sorted(replicas)
        session.execute("CREATE TABLE ks1.t (a text, b date, PRIMARY KEY ((a, b)))")
        key = (
            session.prepare("SELECT * FROM ks1.t WHERE a = ? AND b = ?").bind(["x", "2026-11-15"]).routing_key
        )
        shown = run(
            "sibila", "status", nodes[0].url, "--table", "ks1.t", "--key", "x", "--key", "2026-11-15"
        ).stdout
        assert sorted(line.split()[0] for line in shown.splitlines()[1:]) == sorted(
            str(host.endpoint) for host in cluster.metadata.get_replicas("ks1", key)
        )


def test_a_driver_hears_of_another_nodes_changes(nodes):
    with Cluster(port=nodes.port, schema_event_refresh_window=0, status_event_refresh_window=0) as cluster:
        cluster.connect()
        with nodes[1].client() as execute:
            execute(
                "CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 3}"
            )
            # The driver forgets a table that it reads before its keyspace.
            eventually(lambda: "ks" in cluster.metadata.keyspaces)
            execute("CREATE TABLE ks.t (k int PRIMARY KEY)")
        eventually(lambda: "t" in cluster.metadata.keyspaces["ks"].tables)
        nodes[2].stop()
        eventually(lambda: not cluster.metadata.get_host("127.0.0.3", nodes.port).is_up)
        nodes[2].start()
        eventually(lambda: cluster.metadata.get_host("127.0.0.3", nodes.port).is_up)
