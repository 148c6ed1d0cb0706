import socket
import time

import pytest
from cassandra import ConsistencyLevel, ReadTimeout, Unavailable, WriteTimeout, WriteType
from harness import links
from harness.cassandra import Cassandra, free_port
from harness.cluster import Node, Nodes, eventually
from harness.programs import run
from harness.wire import Connection, Options

pytestmark = pytest.mark.sanitized


def test_with_a_node_killed_quorum_goes_on_and_all_is_unavailable(nodes, make_table):
    with nodes[0].client() as execute:
        make_table(execute)
        nodes[2].kill()
        for k in range(50):
            execute(f"INSERT INTO ks.t (k, v) VALUES ({k}, 1)")
        assert execute("UPDATE ks.t SET v = 2 WHERE k = 0 IF v = 1") == [(True,)]
        for level in ("ALL", "THREE"):
            with pytest.raises(Unavailable) as refusal:
                execute("INSERT INTO ks.t (k, v) VALUES (99, 1)", level)
            fields = refusal.value.consistency, refusal.value.required_replicas, refusal.value.alive_replicas
            assert fields == (ConsistencyLevel.name_to_value[level], 3, 2)
        for level in ("ONE", "TWO", "LOCAL_ONE", "LOCAL_QUORUM", "EACH_QUORUM", "SERIAL", "LOCAL_SERIAL"):
            assert execute("SELECT v FROM ks.t WHERE k = 0", level) == [(2,)]
    assert f"sibila removenode 127.0.0.3:{nodes.port}" in nodes[0].status()
    nodes[2].start()
    with nodes[2].client() as execute:
        eventually(lambda: execute("SELECT count(*), sum(v) FROM ks.t", "ONE") == [(50, 51)])


def test_a_frozen_node_times_all_out_and_not_quorum(nodes, make_table):
    with nodes[0].client() as execute:
        make_table(execute)
        with nodes[2].frozen(), pytest.raises(WriteTimeout) as late:
            execute("INSERT INTO ks.t (k, v) VALUES (1, 1)", "ALL")
        assert (late.value.required_responses, late.value.received_responses, late.value.write_type) == (
            3,
            2,
            WriteType.SIMPLE,
        )
        nodes[0].await_states(3)
        with nodes[1].frozen():
            with pytest.raises(ReadTimeout):
                execute("SELECT v FROM ks.t WHERE k = 1", "ALL")
            nodes[0].await_states(2, 1)
            assert execute("SELECT v FROM ks.t WHERE k = 1") == [(1,)]


def test_every_node_killed_at_once_loses_nothing(nodes, make_table):
    with nodes[0].client() as execute:
        make_table(execute)
        for k in range(50):
            execute(f"INSERT INTO ks.t (k, v) VALUES ({k}, 1)")
    for node in nodes:
        node.kill()
    with nodes, nodes[1].client() as execute:
        assert execute("SELECT count(*) FROM ks.t") == [(50,)]


def test_rows_deleted_during_a_long_absence_stay_deleted(tmp_path, make_table):
    with (
        Nodes(tmp_path, 3, "--hint-window", "1", "--repair-interval", "1") as nodes,
        nodes[0].client() as execute,
    ):
        make_table(execute)
        execute("INSERT INTO ks.t (k, v) VALUES (1, 1)", "ALL")
        nodes[2].kill()
        execute("DELETE FROM ks.t WHERE k = 1")
        time.sleep(4)
        eventually(lambda: "deletions cannot be purged" in nodes[0].log + nodes[1].log)
        nodes[2].start()
        with nodes[2].client() as returned:
            eventually(lambda: returned("SELECT * FROM ks.t", "ONE") == [])
        assert execute("SELECT * FROM ks.t", "ALL") == []


@pytest.mark.slow
@pytest.mark.cassandra
def test_on_cassandra_they_come_back():
    first, second = free_port(), free_port()
    seeds = [
        {
            "class_name": "org.apache.cassandra.locator.SimpleSeedProvider",
            "parameters": [{"seeds": f"127.0.0.1:{first},127.0.0.1:{second}"}],
        }
    ]
    common = {"seed_provider": seeds, "max_hint_window": "1s", "write_request_timeout": "2000ms"}
    one, every = Options(consistency=ConsistencyLevel.ONE), Options(consistency=ConsistencyLevel.ALL)
    with (
        Cassandra(heap="512M", settings=common | {"storage_port": first}) as stays,
        Cassandra(
            heap="512M", settings=common | {"storage_port": second}, sync="always", restartable=True
        ) as leaves,
        Connection(stays.port) as client,
    ):
        client.run(
            "CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 2}"
        )
        client.run("CREATE TABLE ks.t (k int PRIMARY KEY) WITH gc_grace_seconds = 1")
        eventually(lambda: client.query("INSERT INTO ks.t (k) VALUES (1)", every).error is None)
        leaves.kill()
        time.sleep(3)
        client.run("DELETE FROM ks.t WHERE k = 1", one)
        time.sleep(3)
        leaves.start()
        eventually(lambda: client.query("SELECT k FROM ks.t", every).error is None)
        assert len(client.run("SELECT k FROM ks.t", every).rows) == 1


def test_a_node_of_another_cluster_is_refused(nodes, tmp_path):
    done = run(
        "sibila",
        "serve",
        "--ephemeral",
        "--port",
        "0",
        "--cluster-name",
        "Other",
        "--seeds",
        f"127.0.0.1:{nodes.port}",
    )
    assert done.returncode == 1 and "'Test Cluster'" in done.stderr
    nodes[2].stop()
    assert "cql://" in run("sibila", "shell", tmp_path / "127.0.0.3", "-e", "DESCRIBE KEYSPACES").stderr
    stranger = Node(
        "127.0.0.3", nodes.port, tmp_path / "other", "--seeds", "127.0.0.3", "--cluster-name", "Other"
    )
    with stranger:
        time.sleep(1)
        stranger.await_states(1)
        nodes[0].await_states(2, 1)


def test_malformed_messages_between_nodes_do_no_harm(nodes):
    damaged = (links.frame(b"x", checksum=1), b"\xff" * 8)
    for sent in (
        links.opening(version=1),
        links.opening(purpose=b"?"),
        *(links.opening() + d for d in damaged),
    ):
        with socket.create_connection(("127.0.0.1", nodes.port), timeout=30) as connection:
            connection.sendall(sent)
            assert connection.recv(1) == b""
    for purpose in (b"C", b"D"):
        with socket.create_connection(("127.0.0.1", nodes.port)) as connection:
            connection.sendall(links.opening(purpose=purpose))
            sender = f"127.0.0.2:{nodes.port}".encode()
            for kind in range(20):
                connection.sendall(
                    links.frame(
                        bytes([0x1A, len(sender)]) + sender + bytes([0x48, kind]) + b"\x62\x02\xff\xff"
                    )
                )
            connection.sendall(links.frame(b"\xff" * 99))
    assert "It speaks version 1 between nodes, and this one version 2. Run the same release" in nodes[0].log
    assert "checksum" in nodes[0].log
    assert run("sibila", "repair", nodes[0].url).stdout.endswith("Repaired\n")
