import random
import time
import uuid

import pytest
from harness.bulk import create_table
from harness.cluster import Nodes
from harness.notation import int32
from harness.programs import Sibila, run
from harness.wire import ONE, QUORUM, Connection, Options
from tools.backups import ALL, answers, busy_rows, fill, load, refusal_of, succeeds

pytestmark = pytest.mark.sanitized


@pytest.fixture(scope="module")
def taken(tmp_path_factory):
    folder = tmp_path_factory.mktemp("backup")
    with Sibila(folder / "data") as server, Connection(server.port) as client:
        fill(client, 1, ONE)
        with load(server.port, ONE) as done:
            before = len(done)
            succeeds("backup", server.url, folder / "file")
        yield server, folder / "file", before


def test_a_backup_taken_under_load_restores_into_an_empty_folder(taken, tmp_path):
    server, file, acknowledged_before = taken
    assert "is whole. Keyspaces: 1, tables: 4" in succeeds("verify", file)
    assert file.stat().st_mode & 0o077 == 0
    succeeds("restore", tmp_path, file)
    with Sibila(tmp_path) as restored, Connection(restored.port) as client:
        assert answers(restored.port) == answers(server.port)
        rows = busy_rows(restored.port)
        assert rows == list(range(len(rows))), "it is of one moment"
        assert len(rows) >= acknowledged_before
        client.run("INSERT INTO k.t (k, c) VALUES (3, 1) USING TIMESTAMP 40")
        assert client.run("SELECT c FROM k.t WHERE k = 3").rows == [], "deletions came along"


def test_a_clusters_backup_merges_its_replicas_and_restores_into_another_size(tmp_path):
    with Nodes(tmp_path / "old", 3, "--no-healing") as old, Connection(old.port) as client:
        fill(client, 2, ALL)
        old[2].stop()
        old[0].await_states(2, 1)
        for k in range(0, 40, 2):
            client.run(f"DELETE FROM k.wide WHERE k = {k} AND c < 6000")
        assert "--force" in refusal_of("backup", old[0].url, tmp_path / "file")
        assert "is down" in succeeds("backup", old[0].url, tmp_path / "forced", "--force")
        old[2].start().await_states(3)
        old[0].await_states(3)
        with load(old.port, QUORUM) as done:
            before = list(done)
            succeeds("backup", old[2].url, tmp_path / "file")
        succeeds("backup", old[2].url, tmp_path / "part", "--one-node")
        expected = answers(old.port, ALL)
    with Nodes(tmp_path / "new", 2, "--no-healing") as new:
        succeeds("restore", new[1].url, tmp_path / "file")
        assert answers(new.port) == expected
        assert busy_rows(new.port)[: len(before)] == before
    assert (tmp_path / "part").read_bytes() != (tmp_path / "file").read_bytes()


def test_a_restore_replaces_nothing_and_can_bring_back_one_keyspace(taken, tmp_path):
    server, file, _ = taken
    assert "replaces no file" in refusal_of("backup", server.url, file)
    assert "Keyspace k exists" in refusal_of("restore", server.url, file)
    assert "no keyspace other" in refusal_of("restore", server.url, file, "--keyspace", "other")
    with Sibila(tmp_path) as other, Connection(other.port) as client:
        client.run("CREATE KEYSPACE mine WITH replication = {'class': 'SimpleStrategy'}")
        client.run("CREATE TABLE mine.t (k int PRIMARY KEY)")
        client.run("INSERT INTO mine.t (k) VALUES (9)")
        succeeds("restore", other.url, file, "--keyspace", "k")
        assert answers(other.port) == answers(server.port)
        assert client.run("SELECT k FROM mine.t").rows == [[int32(9)]]


def test_a_row_that_no_one_request_can_hold_is_restored(tmp_path):
    with Sibila(None, "--memory", "64M") as server, Connection(server.port) as client:
        create_table(client, "t (k int PRIMARY KEY, a blob, b blob, c blob)")
        for column in "abc":
            client.run(f"UPDATE k.t SET {column} = ? WHERE k = 1", Options([column.encode() * (2 << 20)]))
        succeeds("backup", server.url, tmp_path / "file")
        client.run("DROP KEYSPACE k")
        succeeds("restore", server.url, tmp_path / "file")
        for column in "abc":
            assert client.run(f"SELECT {column} FROM k.t").rows == [[column.encode() * (2 << 20)]]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda data: data[:-16], "cut short"),
        (lambda data: data[: len(data) // 2], "cut short"),
        (lambda data: data[:17] + b"\xff" + data[18:], "is damaged"),
        (lambda data: data[:-900] + bytes([data[-900] ^ 1]) + data[-899:], "is damaged"),
        (lambda data: data + b"\0", "is damaged"),
        (lambda data: data.replace(b"backup 2", b"backup 3"), "newer Sibila"),
        (lambda _: b"", "is no backup"),
    ],
)
def test_a_spoilt_backup_is_named_and_restores_nothing(taken, tmp_path, spoil, cause):
    (tmp_path / "spoilt").write_bytes(spoil(taken[1].read_bytes()))
    assert cause in refusal_of("verify", tmp_path / "spoilt")
    assert f"{tmp_path / 'spoilt'} " in refusal_of("restore", tmp_path / "data", tmp_path / "spoilt")
    assert not (tmp_path / "data").exists()


def test_a_backup_needs_a_superuser_and_carries_the_roles(tmp_path):
    (tmp_path / "password").write_text("first")
    (tmp_path / "init.cql").write_text(
        "CREATE KEYSPACE k WITH replication = {'class': 'SimpleStrategy'};"
        "CREATE TABLE k.t (k int PRIMARY KEY);"
        "CREATE ROLE reader WITH PASSWORD = 'second' AND LOGIN = true; GRANT ALL ON ALL KEYSPACES TO reader;"
        "GRANT SELECT ON KEYSPACE system TO reader;"
    )
    guard = ("--superuser", "root", "--superuser-password-file", tmp_path / "password")
    root, reader = ("-u", "root", "-p", "first"), ("-u", "reader", "-p", "second")
    with Sibila(None, *guard, "--init", tmp_path / "init.cql") as server:
        assert "superuser" in refusal_of("backup", server.url, tmp_path / "file", *reader)
        assert "roles: 2" in succeeds("backup", server.url, tmp_path / "file", *root)
        assert "superuser" in refusal_of("restore", server.url, tmp_path / "file", *reader)
    with Sibila(None, *guard) as server:
        succeeds("restore", server.url, tmp_path / "file", *root)
        succeeds("shell", server.url, "-e", "SELECT * FROM k.t", *reader)
    with Sibila(None) as server:
        assert "roles are left out" in succeeds("restore", server.url, tmp_path / "file")
        assert "(0 rows)" in succeeds("shell", server.url, "-e", "SELECT * FROM system_auth.roles")
    assert [path.name for path in tmp_path.glob("file*")] == ["file"]


ROLES = """
CREATE KEYSPACE k WITH replication = {'class': 'SimpleStrategy'};
CREATE TABLE k.t (k int PRIMARY KEY);
CREATE ROLE former WITH PASSWORD = 'leaked' AND LOGIN = true AND SUPERUSER = true;
CREATE ROLE writers;
CREATE ROLE app WITH PASSWORD = 'old' AND LOGIN = true;
GRANT SELECT ON k.t TO app; GRANT MODIFY ON KEYSPACE k TO writers; GRANT writers TO app;
GRANT CREATE ON ALL KEYSPACES TO app;
"""
ADMIN = ("-u", "admin", "-p", "first")
APP = ("-u", "app", "-p", "new")
USE_THE_TABLE = ("-e", "INSERT INTO k.t (k) VALUES (1); SELECT * FROM k.t")


@pytest.fixture
def guarded(tmp_path):
    (tmp_path / "password").write_text("first")
    with Sibila(None, "--superuser-password-file", tmp_path / "password") as server:
        yield server


@pytest.mark.parametrize("choice", [[], ["--keyspace", "k"], ["--all-roles"]])
def test_a_restore_gives_back_rights_and_no_dropped_role(guarded, tmp_path, choice):
    succeeds("shell", guarded.url, *ADMIN, "-e", ROLES)
    succeeds("backup", guarded.url, tmp_path / "file", *ADMIN)
    since = "DROP ROLE former; ALTER ROLE app WITH PASSWORD = 'new'; REVOKE CREATE ON ALL KEYSPACES FROM app"
    succeeds("shell", guarded.url, *ADMIN, "-e", since + "; DROP KEYSPACE k")
    said = succeeds("restore", guarded.url, tmp_path / "file", *ADMIN, *choice)
    former = run("sibila", "shell", guarded.url, "-u", "former", "-p", "leaked", "-e", "LIST ROLES")
    assert (former.returncode == 0) == (choice == ["--all-roles"])
    assert ("on purpose: former." in said) == (choice == [])
    succeeds("shell", guarded.url, *APP, *USE_THE_TABLE)
    assert "no CREATE permission" in refusal_of("shell", guarded.url, *APP, "-e", ROLES.replace(" k ", " j "))


def test_a_role_that_a_new_database_has_already_joins_the_restored_ones(guarded, tmp_path):
    succeeds("shell", tmp_path / "data", "-e", ROLES)
    succeeds("backup", tmp_path / "data", tmp_path / "file")
    succeeds("shell", guarded.url, *ADMIN, "-e", "CREATE ROLE app WITH PASSWORD = 'new' AND LOGIN = true")
    assert "left out" not in succeeds("restore", guarded.url, tmp_path / "file", *ADMIN)
    succeeds("shell", guarded.url, *APP, *USE_THE_TABLE)


@pytest.mark.slow
def test_a_snapshot_lasts_while_it_is_wanted_and_no_longer():
    with Sibila() as server, Connection(server.port) as client:

        def ask(number, position):
            where = f"id = {uuid.UUID(int=number)} AND position = 0x{position}"
            return client.query(f"SELECT data FROM system.backup WHERE {where}")

        assert ask(1, "fd02").rows and ask(2, "fd02").rows
        for _ in range(8):
            time.sleep(10)
            assert ask(1, "fe").error is None
        assert "a minute of silence" in ask(2, "fe").message


@pytest.mark.parametrize(
    "statement",
    [
        f"SELECT data FROM system.backup WHERE id = {uuid.UUID(int=1)} AND position = 0x",
        "INSERT INTO system.restore (part, keyspace_name, data) VALUES ('schema', '', 0x)",
    ],
)
def test_the_tools_of_release_0_1_are_refused(sibila, statement):
    assert "the server's release" in refusal_of("shell", sibila.url, "-e", statement)


def test_expired_values_are_left_out_and_still_hide_older_ones(tmp_path):
    secret = random.Random(1).randbytes(100_000)
    read = "SELECT k, kept, brief, m FROM k.t"
    with Sibila() as server, Connection(server.port) as client:
        create_table(client, "t (k int PRIMARY KEY, kept int, brief blob, m map<int, blob>)")
        client.run("INSERT INTO k.t (k, kept) VALUES (1, 1)")
        client.run(
            "UPDATE k.t USING TIMESTAMP 20 AND TTL 1 SET brief = ?, m[1] = ? WHERE k = 1",
            Options([secret, secret], now=int(time.time()) - 10),
        )
        succeeds("backup", server.url, tmp_path / "file")
    assert (tmp_path / "file").stat().st_size < 2000
    with Sibila() as server, Connection(server.port) as client:
        succeeds("restore", server.url, tmp_path / "file")
        client.run("UPDATE k.t USING TIMESTAMP 10 SET brief = 0x01, m[1] = 0x01 WHERE k = 1")
        assert client.run(read).rows == [[int32(1), int32(1), None, None]]


@pytest.mark.parametrize(
    "statement",
    [
        "INSERT INTO system.restore (part, with_roles) VALUES ('schema', true)",
        """INSERT INTO system.restore JSON '{"part": "schema", "with_roles": true}'""",
        "USE system; INSERT INTO restore (part, with_roles) VALUES ('schema', true)",
        "BEGIN BATCH INSERT INTO system.restore (part, with_roles) VALUES ('schema', true); APPLY BATCH",
    ],
)
def test_without_a_login_no_write_restores_roles(sibila, statement):
    assert "cannot restore roles" in refusal_of("shell", sibila.url, "-e", statement)


def test_a_user_s_table_may_have_the_names_of_the_system_s(sibila, make_keyspace):
    script = "CREATE TABLE restore (with_roles int PRIMARY KEY); INSERT INTO restore (with_roles) VALUES (1)"
    succeeds("shell", f"{sibila.url}/{make_keyspace(sibila)}", "-e", script)
