"""Members that come back at another address, without their folder, or on a copy of it."""

import os
import pty
import re
import select
import shutil
import subprocess
import sys
import tempfile
import time
import urllib.error
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import pytest
from cassandra import Unavailable
from harness.cassandra import free_port
from harness.cluster import Node, Nodes, eventually
from harness.programs import program, run, run_in_own_network

KEYSPACE = "CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 3}"
SCHEMA = f"{KEYSPACE}; CREATE TABLE ks.t (k int PRIMARY KEY, v text);"


def shell(node, cql):
    done = run("sibila", "shell", node.url, "--one-node", "--format", "csv", "-e", cql)
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


def fill(node):
    shell(node, SCHEMA + "CONSISTENCY ALL; INSERT INTO ks.t (k, v) VALUES (1, 'kept')")


def read_from_all(node):
    return shell(node, "CONSISTENCY ALL; SELECT v FROM ks.t")[-1]


def refusal_of(node):
    """The log of a start that must end without serving."""
    with pytest.raises(AssertionError, match="did not start"):
        node.start()
    logged = node.log
    assert node.wait() == 1
    return logged.splitlines()[-1]


def readiness(host, port):
    try:
        with urllib.request.urlopen(f"http://{host}:{port}/ready") as page:
            return page.status
    except urllib.error.HTTPError as refusal:
        return refusal.code


@contextmanager
def lasting_client(url):
    """Our own client, in a shell that stays open: a function that says if a statement prints a text."""
    ours, theirs = pty.openpty()
    command = [program("sibila"), "shell", url]
    with tempfile.TemporaryDirectory() as home:
        environment = os.environ | {"HOME": home, "XDG_STATE_HOME": home, "TERM": "dumb"}
        client = subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=environment)

        def prints(cql, text):
            os.write(ours, cql.encode() + b"\n")
            printed = b""
            while select.select([ours], [], [], 0.3)[0]:
                printed += os.read(ours, 1 << 16)
            return text.encode() in printed

        try:
            yield prints
        finally:
            client.kill()
            client.wait()
            os.close(ours)
            os.close(theirs)


def move_folder(nodes, number, *arguments):
    """Gives a node, not yet started, that has the folder of a stopped one and the address 127.0.0.1N."""
    host = f"127.0.0.1{number + 1}"
    (nodes.folder / nodes[number].host).rename(nodes.folder / host)
    nodes[number] = Node(host, nodes.port, nodes.folder, *arguments)
    return nodes[number]


def test_every_node_restarts_at_a_new_address(nodes):
    fill(nodes[0])
    for node in nodes:
        node.stop()
    admin = free_port()
    for number in range(3):
        move_folder(nodes, number, "--seeds", "127.0.0.13", "--admin-port", str(admin))
    nodes[0].start()
    assert readiness(nodes[0].host, admin) == 503
    assert shell(nodes[0], "SELECT rpc_address FROM system.local")[-1] == "127.0.0.11"
    eventually(lambda: "cannot reach a majority" in nodes[0].log)
    for node in nodes[1:]:
        node.start()
    for node in nodes:
        node.await_states(3)
        eventually(lambda node=node: readiness(node.host, admin) == 200)
        eventually(lambda node=node: f"recorded this node at {node.host}" in node.log)
    assert read_from_all(nodes[1]) == "kept"


def test_our_client_follows_a_node_to_its_new_address(nodes):
    asks_who = "SELECT rpc_address FROM system.local;"
    with lasting_client(nodes[0].url) as prints:
        eventually(lambda: prints(asks_who, "127.0.0.3"))
        nodes[2].stop()
        move_folder(nodes, 2).start()
        eventually(lambda: prints(asks_who, "127.0.0.13"), 30)


def take_over_names(folder):
    """In a network of this process's own. Gives its file of hosts."""
    hosts = folder / "hosts"
    hosts.touch()
    subprocess.run(f"ip link set lo up && mount --bind {hosts} /etc/hosts", shell=True, check=True)
    os.environ["RESOLV_MULTI"] = "on"
    return hosts


def move_behind_names(folder):
    hosts = take_over_names(folder)

    def name(*addresses):
        hosts.write_text("".join(f"127.0.0.{last} node{n}\n" for n, last in enumerate(addresses, 1)))

    name(1, 2, 3)
    nodes = Nodes(folder, 0, port=9042)
    options = [("--seeds", "node1,node2,node3", "--advertise", f"node{n}") for n in (1, 2, 3)]
    nodes.extend(Node(f"127.0.0.{n + 1}", 9042, folder, *options[n]) for n in range(3))
    with nodes, lasting_client("cql://127.0.0.1,node3") as prints:
        fill(nodes[0])
        eventually(lambda: prints("SELECT v FROM ks.t;", "kept"))
        for node in nodes:
            node.stop()
        # As with a cache of DNS, the names still have the old addresses when the nodes start.
        for number in range(3):
            move_folder(nodes, number, *options[number]).start()
        name(11, 12, 13)
        for node in nodes:
            node.await_states(3)
        assert read_from_all(nodes[0]) == "kept"
        shell(nodes[0], "CONSISTENCY ALL; UPDATE ks.t SET v = 'newer' WHERE k = 1")
        eventually(lambda: prints("SELECT v FROM ks.t;", "newer"), 30)


@pytest.mark.namespaces
def test_nodes_and_our_client_look_names_up_again():
    assert run_in_own_network(__file__, "move_behind_names") == "done\n"


def share_one_name(folder):
    hosts = take_over_names(folder)
    nodes = Nodes(folder, 0, port=9042)
    nodes.extend(Node(f"127.0.0.{n}", 9042, folder, "--seeds", "nodes") for n in (2, 3))
    hosts.write_text("127.0.0.2 nodes\n127.0.0.3 nodes\n")
    with nodes:
        hosts.write_text("127.0.0.1 nodes\n" + hosts.read_text())
        with Node("127.0.0.1", 9042, folder, "--seeds", "nodes") as newcomer:
            assert len(shell(newcomer, "SELECT peer FROM system.peers")[1:]) == 2


@pytest.mark.namespaces
def test_a_new_node_that_is_first_under_its_seeds_name_joins_the_others():
    assert run_in_own_network(__file__, "share_one_name") == "done\n"


def see_a_name_differently(folder):
    """As when nodes start together, and DNS has yet to tell the second of the first."""
    hosts = take_over_names(folder)
    hosts.write_text("127.0.0.1 nodes\n127.0.0.2 nodes\n")
    (folder / "stale").write_text("127.0.0.2 nodes\n")
    own_hosts = [
        "unshare",
        "--mount",
        "sh",
        "-c",
        f'mount --bind {folder}/stale /etc/hosts && exec "$@"',
        "-",
    ]
    first = Node("127.0.0.1", 9042, folder, "--seeds", "nodes")
    second = Node("127.0.0.2", 9042, folder, "--seeds", "nodes", wrapper=own_hosts)
    with ThreadPoolExecutor(1) as pool:
        starting = pool.submit(first.start)
        eventually(lambda: "does not answer" in first.log)
        second.start()
        starting.result()
    assert shell(first, "SELECT peer FROM system.peers")[1:] == ["127.0.0.2"]
    for node in (first, second):
        node.stop()


@pytest.mark.namespaces
def test_seeds_that_see_their_name_differently_found_one_cluster():
    assert run_in_own_network(__file__, "see_a_name_differently") == "done\n"


@contextmanager
def grown_from_one_seed(folder):
    """Three members, the first of which began alone."""
    nodes = Nodes(folder, 0)
    nodes.append(Node("127.0.0.1", nodes.port, folder))
    nodes.extend(Node(f"127.0.0.{n}", nodes.port, folder, "--seeds", "127.0.0.1") for n in (2, 3))
    with nodes:
        fill(nodes[0])
        yield nodes


@pytest.mark.parametrize("options", [("--seeds", "127.0.0.1"), ("--is-seed",)], ids=["seeds", "is-seed"])
def test_a_seed_that_lost_its_folder_never_serves(tmp_path, options):
    with grown_from_one_seed(tmp_path) as nodes:
        lost = shell(nodes[0], "SELECT host_id FROM system.local")[-1]
        nodes[0].kill()
        shutil.rmtree(tmp_path / "127.0.0.1")
        nodes[0] = Node("127.0.0.1", nodes.port, tmp_path, *options)
        assert f"--replace {lost}" in refusal_of(nodes[0])
        for node in nodes[1:]:
            node.stop()
        assert f"--replace {lost}" in refusal_of(nodes[0])


def test_a_second_database_stops_is_replaced_and_keeps_its_writes_aside(tmp_path):
    with grown_from_one_seed(tmp_path) as nodes:
        for node in nodes:
            node.stop()
        shutil.rmtree(tmp_path / "127.0.0.1")
        shell(nodes[0].start(), SCHEMA + "CONSISTENCY ONE; INSERT INTO ks.t (k, v) VALUES (2, 'astray')")
        for node in nodes[1:]:
            node.start()
        assert nodes[0].wait() == 1
        lost = re.findall(r"--replace ([-\w]+)", refusal_of(nodes[0]))[0]
        nodes[0] = Node("127.0.0.1", nodes.port, tmp_path, "--seeds", "127.0.0.1", "--replace", lost).start()
        assert shell(nodes[0], "CONSISTENCY ONE; SELECT v FROM ks.t")[-2:] == ["v", "kept"]
        nodes[1].await_states(3)
    aside = run(
        "sibila", "shell", tmp_path / "127.0.0.1" / "set-aside-1", "-e", "CONSISTENCY ONE; SELECT v FROM ks.t"
    )
    assert "astray" in aside.stdout, aside.stderr


def test_a_copy_from_before_the_node_had_a_cluster_stops(tmp_path):
    folder, copy = tmp_path / "127.0.0.1", tmp_path / "copy"
    with Node("127.0.0.1", free_port(), tmp_path) as first:
        shell(first, SCHEMA)
        own = shell(first, "SELECT host_id FROM system.local")[-1]
        first.stop()
        shutil.copytree(folder, copy)
        first.start()
        with Node("127.0.0.2", first.port, tmp_path, "--seeds", "127.0.0.1"):
            first.stop()
        shutil.rmtree(folder)
        copy.rename(folder)
        first.start()
        with Node("127.0.0.2", first.port, tmp_path):
            assert first.wait() == 1
            assert f"--replace {own}" in first.log


def test_an_older_database_serves_at_the_address_of_a_young_clusters_dead_member(tmp_path):
    older = tmp_path / "older"
    older.mkdir()
    nodes = Nodes(tmp_path, 2)
    with Node("127.0.0.1", nodes.port, older) as lone:
        shell(lone, SCHEMA)
        lone.stop()
        time.sleep(1)  # Ages are compared in whole seconds.
        with nodes:
            for node in nodes:
                node.stop()
            # Having started again, it has only the cluster's state to go by.
            nodes[1].start()
            lone.start()
            eventually(lambda: "expects a member" in lone.log)
            assert shell(lone, "CONSISTENCY ONE; SELECT count(*) FROM ks.t")[-1] == "0"


def test_a_folder_stays_the_original_when_it_is_renamed_or_its_rights_change(nodes, tmp_path):
    fill(nodes[0])
    for node in nodes:
        node.kill()
    subprocess.run(["chown", "-R", f"{os.getuid()}:{os.getgid()}", tmp_path], check=True)
    subprocess.run(["chmod", "-R", "g+r", tmp_path], check=True)
    # As it is written where the kernel tells no time of birth.
    origin = tmp_path / nodes[1].host / "ORIGIN"
    origin.write_text(f"inode {origin.stat().st_ino}\n")
    move_folder(nodes, 0).start()
    with ThreadPoolExecutor(1) as pool:
        starting = pool.submit(nodes[1].start)
        eventually(lambda: "vouched for by" in nodes[1].log)
        is_quarantined = "is a copy" in nodes[1].log
        if is_quarantined:
            nodes[2].start()
        starting.result()
    assert not is_quarantined
    nodes[0].await_states(2, 1)
    assert shell(nodes[0], "CONSISTENCY QUORUM; SELECT v FROM ks.t")[-1] == "kept"


@pytest.mark.parametrize("is_laid_over", [False, True], ids=["in-place-of-it", "laid-over-it"])
def test_an_older_copy_gives_no_stale_quorum_read(nodes, tmp_path, is_laid_over):
    fill(nodes[0])
    folder, copy = tmp_path / "127.0.0.1", tmp_path / "copy"
    for number in (0, 2):
        nodes[number].stop()
    shutil.copytree(folder, copy)
    shell(nodes[0].start(), "CONSISTENCY QUORUM; UPDATE ks.t SET v = 'newer' WHERE k = 1")
    for number in (0, 1):
        nodes[number].kill()
    shutil.rmtree(folder / "store" if is_laid_over else folder)
    shutil.copytree(copy, folder, dirs_exist_ok=True)

    with ThreadPoolExecutor(1) as pool:
        starting = pool.submit(nodes[0].start)
        try:
            nodes[2].start()
            eventually(lambda: starting.done() or f"vouched for by 127.0.0.2:{nodes.port}." in nodes[0].log)
            with nodes[2].client() as execute, pytest.raises(Unavailable):
                execute("SELECT v FROM ks.t WHERE k = 1")
        finally:
            nodes[1].start()
        assert "old copy" in str(starting.exception(60))
    assert nodes[0].wait() == 1
    assert "old copy" in refusal_of(nodes[0])


def test_a_left_over_replace_sets_nothing_aside(nodes, tmp_path):
    folder, copy = tmp_path / "127.0.0.3", tmp_path / "copy"
    nodes[2].kill()
    shutil.rmtree(folder)
    nodes[2] = Node("127.0.0.3", nodes.port, tmp_path, "--seeds", "127.0.0.1", "--replace", "127.0.0.3")
    nodes[2].start().stop()
    shutil.copytree(folder, copy)
    nodes[2].start()
    nodes[0].await_states(3)
    fill(nodes[0])
    nodes[2].stop()
    shutil.rmtree(folder)
    copy.rename(folder)
    for _ in range(2):
        assert "old copy" in refusal_of(nodes[2])
    assert not (folder / "set-aside-1").exists()


def test_folders_move_to_new_disks(nodes, tmp_path):
    def move_all():
        for node in nodes:
            node.stop()
            (tmp_path / node.host).rename(tmp_path / "old")
            shutil.copytree(tmp_path / "old", tmp_path / node.host)
            shutil.rmtree(tmp_path / "old")

    def serves_without_the_third():
        for node in nodes[:2]:
            node.start()
        nodes[0].await_states(2, 1)
        return shell(nodes[0], "CONSISTENCY QUORUM; SELECT v FROM ks.t")[-1] == "kept"

    fill(nodes[0])
    move_all()
    with nodes:
        assert read_from_all(nodes[0]) == "kept"
    # They are the originals now.
    assert serves_without_the_third()
    eventually(lambda: f"not yet vouched for by 127.0.0.3:{nodes.port}" in nodes[0].log)
    move_all()
    for node in nodes[:2]:
        (tmp_path / node.host / "ORIGIN").unlink()
    assert serves_without_the_third()


def test_a_node_that_is_down_keeps_a_schema_version(nodes):
    nodes[2].kill()
    nodes[0].await_states(2, 1)
    shell(nodes[0], KEYSPACE)
    own = shell(nodes[0], "SELECT schema_version FROM system.local")[-1]
    for table in ("peers", "peers_v2"):
        assert shell(nodes[0], f"SELECT schema_version FROM system.{table} WHERE peer = '127.0.0.3'")[1:] == [
            own
        ]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        globals()[sys.argv[1]](Path(scratch))
    sys.stdout.write("done\n")
