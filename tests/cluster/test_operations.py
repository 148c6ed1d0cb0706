"""What an operator does to real processes: rolling restarts, bad disks, and `sibila cluster`."""

import itertools
import os
import select
import signal
import subprocess
import threading
import urllib.error
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from cassandra import ConsistencyLevel
from cassandra.cluster import Cluster
from cassandra.policies import ConstantReconnectionPolicy
from harness.cassandra import free_port
from harness.cluster import Nodes, eventually
from harness.folders import refusal_to_serve
from harness.programs import Sibila, program, run

pytestmark = pytest.mark.sanitized
SCHEMA = """
CREATE KEYSPACE ks WITH replication = {'class': 'NetworkTopologyStrategy', 'datacenter1': 3};
CREATE TABLE ks.t (k int PRIMARY KEY); INSERT INTO ks.t (k) VALUES (7);
"""


def is_ready(node, admin_port):
    try:
        return urllib.request.urlopen(f"http://{node.host}:{admin_port}/ready").status == 200
    except urllib.error.HTTPError:
        return False


@contextmanager
def quorum_load(nodes, make_table):
    """Gives the stock driver's session. Every request must succeed, and every row be there at the end."""
    with (
        Cluster(port=nodes.port, reconnection_policy=ConstantReconnectionPolicy(0.1, None)) as cluster,
        ThreadPoolExecutor(3) as pool,
    ):
        session = cluster.connect()
        make_table(session.execute)
        insert = session.prepare("INSERT INTO ks.t (k, v) VALUES (?, 1)")
        select = session.prepare("SELECT v FROM ks.t WHERE k = ?")
        insert.consistency_level = select.consistency_level = ConsistencyLevel.QUORUM
        keys, enough = itertools.count(), threading.Event()

        def load():
            while not enough.is_set():
                session.execute(insert, [key := next(keys)])
                assert session.execute(select, [key]).one().v == 1

        clients = [pool.submit(load) for _ in range(3)]
        try:
            yield session
        finally:
            enough.set()
        for client in clients:
            client.result()
    with nodes[0].client() as execute:
        assert execute("SELECT count(*) FROM ks.t") == [(next(keys),)]


def test_a_rolling_restart_and_a_rolling_upgrade_fail_no_quorum_request(tmp_path, make_table):
    admin = free_port()
    with Nodes(tmp_path, 3, "--admin-port", str(admin)) as nodes, quorum_load(nodes, make_table) as session:

        def restart(node, release):
            node.stop()
            node.name = release
            node.start()
            eventually(lambda: is_ready(node, admin))
            eventually(lambda: len(session.get_pool_state()) == 3)

        def finish_upgrade():
            done = run("sibila", "finish-upgrade", nodes[0].url)
            return done.stdout + done.stderr

        for node in nodes:
            restart(node, "sibila")
        assert "already at feature level 1" in finish_upgrade()

        restart(nodes[1], "sibila_next")
        assert "1 of 3 nodes run a later release" in nodes[0].status()
        assert "still runs an earlier release" in finish_upgrade()
        restart(nodes[1], "sibila")
        for node in nodes:
            restart(node, "sibila_next")
        assert "now at feature level 2" in finish_upgrade()

        nodes[2].stop()
        old = run(
            "sibila", "serve", "--listen", nodes[2].host, "--port", "0", "--data", tmp_path / nodes[2].host
        )
        assert old.returncode == 1 and "its cluster is at level 2" in old.stderr


def test_a_join_ends_while_another_node_is_dead(nodes, make_table):
    with quorum_load(nodes, make_table):
        nodes[2].kill()
        joiner = nodes.add().start()
        assert "ranges have yet to move" in joiner.status()
        nodes[2].start()
        eventually(lambda: "move" not in (status := joiner.status().lower()) and "moving" not in status)


def test_a_node_finds_and_mends_a_damaged_page_by_itself(tmp_path):
    with Nodes(tmp_path, 3, "--sync", "periodic", "--scrub-interval", "2") as nodes:
        readings = ("--rows", "20000", "--stations", "100", "--replication-factor", "3")
        loaded = run("sibila", "bench", nodes[0].url, "-w", "ingest", *readings, "--consistency", "ALL")
        assert loaded.returncode == 0, loaded.stderr
        nodes[2].stop()
        folder = tmp_path / nodes[2].host
        segment = max(folder.glob("store/*.segment"), key=lambda path: path.stat().st_size)
        with segment.open("r+b") as file:
            file.seek(segment.stat().st_size // 2)
            file.write(bytes(512))
        assert run("sibila", "inspect", folder).returncode == 1
        nodes[2].start()
        eventually(lambda: "have been mended" in nodes[2].log)
        assert f"{segment.name} is damaged" in nodes[2].log
        for node in nodes[:2]:
            node.stop()
        with nodes[2].client() as execute:
            assert execute("SELECT count(*) FROM sibila_bench.readings", "ONE") == [(20_000,)]
    assert run("sibila", "inspect", folder).returncode == 0


@contextmanager
def local_cluster(folder, *options):
    """Gives its URL. The folder is also where it keeps what is temporary."""
    command = [program("sibila"), "cluster", "--port", "0", *options]
    with subprocess.Popen(
        command, cwd=folder, env={"TMPDIR": str(folder)}, stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            yield process.stdout.readline().split()[1]
        finally:
            process.terminate()
    assert process.returncode == 0


def rows(url, cql, *login):
    done = run("sibila", "shell", url, *login, "--format", "csv", "-e", cql)
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()[1:]


def test_an_ephemeral_cluster_starts_with_its_schema_and_leaves_nothing(tmp_path):
    (tmp_path / "init.cql").write_text(SCHEMA)
    with local_cluster(tmp_path, "--ephemeral", "--init", "init.cql", "--listen", "127.0.5.7") as url:
        assert rows(url, "SELECT k FROM ks.t") == ["7"]
        hosts = sorted(line.split(":")[0] for line in rows(url, "SELECT endpoint FROM system.nodes"))
        assert hosts == ["127.0.5.7", "127.0.5.8", "127.0.5.9"]
    assert [path.name for path in tmp_path.iterdir()] == ["init.cql"]


def test_a_cluster_s_script_runs_once_and_logs_in(tmp_path):
    (tmp_path / "init.cql").write_text(SCHEMA)
    (tmp_path / "password").write_text("secret")
    for _ in range(2):
        with local_cluster(tmp_path, "--init", "init.cql", "--superuser-password-file", "password") as url:
            assert rows(url, "SELECT k FROM ks.t", "-u", "admin", "-p", "secret") == ["7"]


def test_a_cluster_s_failed_script_ends_it(tmp_path):
    (tmp_path / "init.cql").write_text("CREATE TABLE nowhere.t (k int PRIMARY KEY)")
    done = run("sibila", "cluster", "--ephemeral", "--port", "0", "--init", tmp_path / "init.cql")
    assert (done.returncode, done.stdout) == (1, "")
    assert "nowhere" in done.stderr


def test_a_cluster_takes_several_scripts_and_its_nodes_end_with_it(tmp_path):
    (tmp_path / "init.cql").write_text(SCHEMA)
    (tmp_path / "migrations").mkdir()
    (tmp_path / "migrations/V1__row.cql").write_text("INSERT INTO ks.t (k) VALUES (8)")
    command = [program("sibila"), "cluster", "--port", "0", "--end-with-parent", "--init", "init.cql"]
    with subprocess.Popen(
        [*command, "migrations"], cwd=tmp_path, stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            assert rows(process.stdout.readline().split()[1], "SELECT count(*) FROM ks.t") == ["2"]
            nodes = [os.pidfd_open(int(file.read_text())) for file in tmp_path.glob("cluster-data/*.pid")]
        finally:
            process.kill()
    assert len(nodes) == 3
    for node in nodes:
        assert select.select([node], [], [], 120)[0], "it is still running"
        os.close(node)


def test_a_cluster_refuses_the_folder_of_a_lone_node_or_of_a_running_cluster(tmp_path):
    def refusal(folder):
        done = run("sibila", "cluster", "--port", "0", "--data", tmp_path / folder)
        assert (done.returncode, done.stdout) == (1, "")
        return done.stderr

    with Sibila(tmp_path / "alone"):
        pass
    assert "holds the data of one node" in refusal("alone")
    with local_cluster(tmp_path) as url:
        assert "is in use by another" in refusal("cluster-data")
        assert len(rows(url, "SELECT endpoint FROM system.nodes")) == 3
    assert "holds a cluster of local nodes" in refusal_to_serve(tmp_path / "cluster-data")


def test_a_node_that_has_outlived_its_cluster_keeps_its_settings(tmp_path):
    command = [program("sibila"), "cluster", "--nodes", "1", "--port", "0", "--data", tmp_path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as first:
        url = first.stdout.readline().split()[1]
        first.kill()
    try:
        assert "Node 1 is still running" in run("sibila", *command[1:]).stderr
        assert rows(url, "SELECT key FROM system.local") == ["local"]
    finally:
        run("sibila", "cluster", "stop", "1", "--data", tmp_path)


def test_a_cluster_ends_in_good_order_when_its_terminal_closes(tmp_path):
    command = ["env", "--default-signal=HUP", program("sibila"), "cluster", "--ephemeral", "--port", "0"]
    with subprocess.Popen(
        command, env=os.environ | {"TMPDIR": str(tmp_path)}, stdout=subprocess.PIPE
    ) as process:
        assert process.stdout.readline().startswith(b"ready")
        process.send_signal(signal.SIGHUP)
    assert process.returncode == 0
    assert list(tmp_path.iterdir()) == []
