"""Incremental backups."""

import fcntl
import os
import shutil

import pytest
from harness.cluster import Nodes, eventually
from harness.notation import int32
from harness.programs import Sibila
from harness.wire import ONE, QUORUM, Connection, Options
from tools.backups import ALL, answers, busy_rows, fill, load, refusal_of, succeeds

pytestmark = pytest.mark.sanitized


def segments(folder):
    return {path.name: path.stat() for path in (folder / "segments").iterdir()}


def largest_segment(folder):
    return max((folder / "segments").iterdir(), key=lambda path: path.stat().st_size)


def flip_a_bit(path):
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 1
    path.write_bytes(data)


@pytest.fixture
def server(tmp_path):
    with Sibila(tmp_path / "data", "--sync", "periodic") as started, Connection(started.port) as client:
        fill(client, 1, ONE)
        succeeds("backup", started.url, f"{tmp_path}/backups/")
        yield started


def test_each_of_a_chain_taken_under_load_restores(tmp_path):
    folder = tmp_path / "backups"
    expected = []
    with Nodes(tmp_path / "old", 3, "--sync", "periodic") as nodes, Connection(nodes.port) as client:
        fill(client, 2, ALL)
        with load(nodes.port, QUORUM) as done:
            for step in range(3):
                client.run(f"DELETE FROM k.wide WHERE k = {step}", Options(consistency=ALL))
                client.run("UPDATE k.n SET n = n + 1 WHERE k = 1", Options(consistency=ALL))
                if step == 2:
                    nodes.add().start().await_states(4)
                expected.append((answers(nodes.port, ALL), list(done)))
                succeeds("backup", nodes[step].url, f"{folder}/")
    assert succeeds("verify", folder).count("is whole") == 3
    for backup, (rows, acknowledged) in zip(sorted(folder.glob("*.backup")), expected, strict=True):
        with Sibila() as restored:
            succeeds("restore", restored.url, backup)
            assert answers(restored.port) == rows
            assert busy_rows(restored.port)[: len(acknowledged)] == acknowledged


def test_a_second_one_copies_only_what_is_new(server, tmp_path):
    folder = tmp_path / "backups"
    before = segments(folder)
    assert (folder / "segments").stat().st_mode & 0o077 == 0
    succeeds("shell", server.url, "-e", "INSERT INTO k.busy (k, c) VALUES (1, 7)")
    succeeds("backup", server.url, folder)
    after = segments(folder)
    assert len(after) == len(before) + 1
    assert all(after[name].st_mtime_ns == stat.st_mtime_ns for name, stat in before.items())
    succeeds("restore", tmp_path / "restored", folder)
    with Sibila(tmp_path / "restored") as restored:
        assert busy_rows(restored.port) == [7]
        assert answers(restored.port) == answers(server.port)


@pytest.mark.parametrize("is_spoilt", [False, True])
def test_an_interrupted_one_goes_on(server, tmp_path, is_spoilt):
    folder = tmp_path / "backups"
    next(folder.glob("*.backup")).unlink()
    whole = largest_segment(folder)
    draft = whole.rename(f"{whole}.draft")
    os.truncate(draft, draft.stat().st_size - 100)
    if is_spoilt:
        flip_a_bit(draft)
    assert "no finished backup" in refusal_of("verify", folder)
    assert ("of which 0.1 kB" in succeeds("backup", server.url, folder)) != is_spoilt
    assert "is whole" in succeeds("verify", folder)


def test_copies_of_a_folder_that_went_different_ways_share_no_segment(tmp_path):
    schema = "CREATE KEYSPACE k WITH replication = {'class': 'SimpleStrategy'};"
    succeeds("shell", tmp_path / "1", "-e", schema + "CREATE TABLE k.busy (k int PRIMARY KEY, c int)")
    shutil.copytree(tmp_path / "1", tmp_path / "2")
    for name in "12":
        write = f"INSERT INTO k.busy (k, c) VALUES (1, {name}) USING TIMESTAMP 5"
        succeeds("shell", tmp_path / name, "-e", write)
        succeeds("backup", tmp_path / name, f"{tmp_path}/backups/")
    with Sibila() as restored:
        succeeds("restore", restored.url, tmp_path / "backups")
        assert busy_rows(restored.port) == [2]


def test_pruning_keeps_what_the_newest_need(server, tmp_path):
    folder = tmp_path / "backups"
    old = largest_segment(folder)
    succeeds("shell", server.url, "-e", "TRUNCATE k.wide")
    succeeds("backup", server.url, folder)
    (folder / "mine.backup").write_text("not Sibila's")
    assert "removed: 0, kept: 2" in succeeds("prune", folder)
    assert old.exists()
    needed = min((folder / "segments").iterdir(), key=lambda path: path.stat().st_size)
    needed.rename(tmp_path / "away")
    assert "Nothing is removed" in refusal_of("prune", folder, "--keep", "1")
    (tmp_path / "away").rename(needed)
    shutil.copy(min(folder.glob("0*.backup")), folder / "for good")
    assert "removed: 1, kept: 2" in succeeds("prune", folder, "--keep", "1")
    assert "is whole" in succeeds("verify", folder / "for good")
    (folder / "for good").unlink()
    assert "removed: 0, kept: 1" in succeeds("prune", folder, "--keep", "1")
    assert not old.exists() and (folder / "mine.backup").exists()
    with Sibila() as restored:
        succeeds("restore", restored.url, folder)
        assert answers(restored.port) == answers(server.port)


def test_pruning_does_not_meet_a_backup_or_a_restore(server, tmp_path):
    held = os.open(tmp_path / "backups/segments", os.O_RDONLY)
    try:
        fcntl.flock(held, fcntl.LOCK_SH)
        assert "Another command" in refusal_of("prune", tmp_path / "backups")
        fcntl.flock(held, fcntl.LOCK_EX)
        assert "Another command" in refusal_of("backup", server.url, tmp_path / "backups")
    finally:
        os.close(held)


@pytest.mark.usefixtures("server")
@pytest.mark.parametrize("spoil", [flip_a_bit, os.unlink, lambda path: os.truncate(path, 10)])
def test_a_spoilt_segment_is_named_and_restores_nothing(tmp_path, spoil):
    segment = largest_segment(tmp_path / "backups")
    spoil(segment)
    assert segment.name in refusal_of("verify", tmp_path / "backups")
    assert segment.name in refusal_of("restore", tmp_path / "restored", tmp_path / "backups")
    assert not (tmp_path / "restored").exists()


def test_a_segment_that_is_damaged_on_its_node_is_not_taken(server, tmp_path):
    number = largest_segment(tmp_path / "backups").name.split("-")[0]
    flip_a_bit(tmp_path / f"data/store/{number}.segment")
    assert f"{number}.segment is damaged" in refusal_of("backup", server.url, f"{tmp_path}/other/")
    assert not list((tmp_path / "other").glob("*.backup"))


@pytest.mark.parametrize("kind", ["backups", "file"])
def test_a_keyspace_comes_back_under_another_name_beside_the_live_one(server, tmp_path, kind):
    succeeds("backup", server.url, tmp_path / kind)
    before = answers(server.port)
    restore = ("restore", server.url, tmp_path / kind, "--keyspace", "k", "--as")
    assert "alphanumeric" in refusal_of(*restore, "a b")
    assert "Keyspace k exists" in refusal_of(*restore, "k")
    succeeds("shell", server.url, "-e", "DELETE FROM k.n WHERE k = 1")
    succeeds(*restore, "past")
    with Connection(server.port) as client:
        assert client.run("SELECT * FROM k.n").rows == []
        client.run("DROP KEYSPACE k")
        assert client.run("SELECT * FROM past.n").rows == before[2]
        eventually(lambda: client.query("SELECT k FROM past.t WHERE v = 'b'").rows == [[int32(2)]])
        client.run("ALTER TYPE past.spot ADD z int")
        client.run("UPDATE past.t SET m['r'] = {z: 3} WHERE k = 2 AND c = 2")


def test_a_backup_is_taken_while_a_move_waits_for_a_dead_node(tmp_path):
    with Nodes(tmp_path / "old", 3, "--sync", "periodic") as nodes, Connection(nodes.port) as client:
        fill(client, 2, ALL)
        expected = answers(nodes.port, ALL)
        nodes[2].kill()
        nodes[0].await_states(2, 1)
        client.run("ALTER KEYSPACE k WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 3}")
        eventually(lambda: "Moving ranges" in nodes[0].status() and "Moving ranges" in nodes[1].status())
        succeeds("backup", nodes[0].url, f"{tmp_path}/backups/", "--force")
    with Sibila() as restored:
        succeeds("restore", restored.url, tmp_path / "backups")
        assert answers(restored.port)[:4] == expected[:4]
