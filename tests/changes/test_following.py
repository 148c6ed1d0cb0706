"""Readers that come and go, while nodes do."""

import itertools
import json
import os
import signal
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from changes.following import SELECT, changes, keys, refusal
from harness.cassandra import free_port
from harness.cluster import Node, Nodes, eventually
from harness.programs import Sibila, program, run

pytestmark = pytest.mark.sanitized


def schema(copies=1):
    return f"""
    CREATE KEYSPACE ks WITH replication = {{'class': 'SimpleStrategy', 'replication_factor': {copies}}};
    CREATE TABLE ks.t (k int PRIMARY KEY, v int) WITH cdc = true;"""


def inserts(*numbers):
    return "".join(f"INSERT INTO ks.t (k) VALUES ({k});" for k in numbers)


def shell(target, script, *options):
    done = run("sibila", "shell", target, *options, stdin=script)
    assert done.returncode == 0, done.stderr


@contextmanager
def followed(url, folder):
    """Gives what reads all that `--follow` has printed so far."""
    lines = folder / "lines"
    command = [program("sibila"), "changes", url, "ks.t", "--follow", "--position-file", folder / "position"]
    with lines.open("w") as output, subprocess.Popen(command, stdout=output) as process:
        try:
            yield lambda: [json.loads(line) for line in lines.read_text().split("\n")[:-1]]
        finally:
            process.send_signal(signal.SIGINT)
    assert process.returncode == 0


def test_a_position_serves_a_folder_a_server_and_the_cluster_that_it_becomes(tmp_path):
    folder, kept = tmp_path / "127.0.0.1", ("--position-file", tmp_path / "position")
    shell(folder, schema() + inserts(1, 2))
    assert keys(changes(folder, "t", *kept)) == [1, 2]
    shell(folder, inserts(3))
    port = free_port()
    with Node("127.0.0.1", port, tmp_path) as first:
        with followed(first.url, tmp_path) as printed:
            shell(first.url, inserts(4))
            eventually(lambda: len(printed()) == 2)
            first.kill()
            first.start()
            shell(first.url, inserts(5))
            eventually(lambda: len(printed()) >= 3)
        assert keys(printed()) == [3, 4, 5]

        shell(first.url, inserts(*range(6, 30)))
        with Node("127.0.0.2", port, tmp_path, "--seeds", "127.0.0.1") as second:
            shell(second.url, inserts(*range(30, 60)))
            assert run("sibila", "decommission", first.url).returncode == 0
            assert first.wait() == 0
            assert sorted(keys(changes(second.url, "t", *kept))) == list(range(6, 60))
            assert sorted(keys(changes(second.url, "t"))) == list(range(1, 60))


def test_changes_expire_from_disk_and_an_older_position_is_refused(tmp_path):
    folder = tmp_path / "data"

    def megabytes():
        return int(subprocess.run(["du", "-sm", folder], capture_output=True).stdout.split()[0])

    with Sibila(folder, "--memory", "64M") as server:
        shell(server.url, schema() + "ALTER TABLE ks.t ADD b blob;" + inserts(1))
        (first,) = changes(server.url, "t")
        overwrites = (f"UPDATE ks.t SET b = 0x{os.urandom(200_000).hex()} WHERE k = 2;" for _ in range(100))
        shell(server.url, "".join(overwrites) + "TRUNCATE ks.t")
        assert len(changes(server.url, "t", "--from", first["position"])) == 101
    assert megabytes() >= 19
    with Sibila(folder, "--keep-changes", "1") as server:
        eventually(lambda: megabytes() < 10)
        eventually(lambda: changes(server.url, "t") == [])
    # A folder keeps the setting with which it was last served.
    assert "older than the changes that are kept" in refusal(folder, "t", "--from", first["position"])


def test_reading_changes_takes_the_right_to_select_from_their_table(tmp_path):
    (tmp_path / "password").write_text("secret\n")
    with Sibila(None, "--superuser", "root", "--superuser-password-file", tmp_path / "password") as server:
        root, ana = ("-u", "root", "-p", "secret"), ("-u", "ana", "-p", "hers")
        role = "CREATE ROLE ana WITH LOGIN = true AND PASSWORD = 'hers'; GRANT MODIFY ON ks.t TO ana;"
        other = "CREATE TABLE ks.u (k int PRIMARY KEY) WITH cdc = true; GRANT SELECT ON ks.u TO ana;"
        shell(
            server.url, schema() + inserts(1) + role + other + "GRANT SELECT ON system.changes TO ana", *root
        )
        denied = "User ana has no SELECT permission on <table ks.t>"
        assert denied in refusal(server.url, "t", *ana)
        assert denied in run("sibila", "shell", server.url, *ana, "-e", SELECT.format("t")).stderr
        assert changes(server.url, "u", *ana) == []
        shell(server.url, "REVOKE SELECT ON system.changes FROM ana; GRANT SELECT ON ks.t TO ana", *root)
        assert keys(changes(server.url, "t", *ana)) == [1]


@contextmanager
def writing(node):
    """Plain, conditional and batched writes at QUORUM, with reads that repair. Gives their keys."""
    written, numbers, enough = [], itertools.count(0, 4), threading.Event()

    def write(execute):
        while not enough.is_set():
            k = next(numbers)
            execute(inserts(k))
            execute(f"INSERT INTO ks.t (k) VALUES ({k + 1}) IF NOT EXISTS")
            execute(f"BEGIN BATCH {inserts(k + 2, k + 3)} APPLY BATCH")
            execute(f"SELECT * FROM ks.t WHERE k IN ({k + 4}, {k + 6})")
            written.extend(range(k, k + 4))

    with node.client() as execute, ThreadPoolExecutor(2) as pool:
        writers = [pool.submit(write, execute) for _ in range(2)]
        try:
            yield written
        finally:
            enough.set()
        for writer in writers:
            writer.result()


def test_three_copies_give_each_change_once_through_repair_a_join_and_a_decommission(tmp_path):
    with Nodes(tmp_path, 3, "--sync", "periodic") as nodes:
        shell(nodes[0].url, schema(3))
        with followed(nodes[1].url, tmp_path) as printed:
            with writing(nodes[0]) as written:
                eventually(lambda: len(written) > 100)
                assert run("sibila", "repair", nodes[0].url).returncode == 0
                nodes.add().start()
                assert run("sibila", "decommission", nodes[2].url).returncode == 0
            eventually(lambda: set(keys(printed())) == set(written))
        assert nodes[2].wait() == 0
        events = printed()
        assert sorted(keys(events)) == sorted(written)
        for given in (1, len(events) // 2, len(events)):
            rest = changes(nodes[3].url, "t", "--from", events[given - 1]["position"], "--one-node")
            assert sorted(keys(events[:given] + rest)) == sorted(written)

        kept = ("--position-file", tmp_path / "position")
        assert changes(nodes[0].url, "t", *kept) == []
        nodes[3].kill()
        shell(nodes[0].url, inserts(-1))
        done = run("sibila", "changes", nodes[0].url, "ks.t", *kept)
        assert keys(map(json.loads, done.stdout.splitlines())) == [-1]
        assert f"Changes that only {nodes[3].host}:{nodes.port} has will come" in done.stderr
        nodes[3].start()
        nodes[0].await_states(3)
        assert run("sibila", "repair", nodes[0].url).returncode == 0

        shell(nodes[0].url, "CREATE TABLE ks.n (k int PRIMARY KEY, n counter) WITH cdc = true; TRUNCATE ks.t")
        assert [event["kind"] for event in changes(nodes[3].url, "t", *kept)] == ["truncate"]
        for node in (nodes[0], nodes[1], nodes[3]) * 2:
            shell(node.url, "UPDATE ks.n SET n = n + 2 WHERE k = 1", "--one-node")
        increments = changes(nodes[0].url, "n")
        shards = [shard for one in increments for shard in one["cells"][0]["shards"]]
        shards.sort(key=lambda shard: shard["version"])
        assert (len(increments), sum({shard["id"]: shard["total"] for shard in shards}.values())) == (6, 12)
