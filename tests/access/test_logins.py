import subprocess
import time
from contextlib import ExitStack

import pytest
from cassandra.auth import PlainTextAuthProvider
from cassandra.cluster import Cluster
from harness.access import SUPERUSER, logged_in, try_login
from harness.notation import int32, value
from harness.programs import Sibila, run, tool
from harness.replies import Code, Opcode
from harness.wire import Connection, frame

pytestmark = pytest.mark.sanitized

QUERY = "SELECT key FROM system.local"
MAKE_ANA = "CREATE ROLE ana WITH PASSWORD = 'ana' AND LOGIN = true"


def begin_logins(stack, port, credentials):
    """All are sent before any is answered."""
    clients = [stack.enter_context(Connection(port, started=False)) for _ in credentials]
    for client in clients:
        client.start()
    for client, (name, password) in zip(clients, credentials, strict=True):
        client.send(Opcode.AUTH_RESPONSE, value(f"\0{name}\0{password}".encode()))
    return clients


@pytest.mark.parametrize("version", [3, 4, 5])
def test_nothing_runs_before_the_login(either, version):
    with Connection(either.port, version, started=False) as client:
        reply = client.start(compressed=True)
        assert reply.opcode == Opcode.AUTHENTICATE
        assert reply.body.endswith(b"org.apache.cassandra.auth.PasswordAuthenticator")
        assert client.log_in(SUPERUSER, "wrong").error == Code.BadCredentials
        assert client.log_in(SUPERUSER, SUPERUSER).opcode == Opcode.AUTH_SUCCESS
        assert client.run(f"{QUERY} /* {'x' * 500_000} */").rows == [[b"local"]]
    attempts = [
        lambda client: client.query(QUERY),
        lambda client: client.prepare(QUERY),
        lambda client: client.batch([("INSERT INTO ks.t (k) VALUES (1)", [])]),
        lambda client: client.call(Opcode.REGISTER, b"\0\0"),
    ]
    for attempt in attempts:
        with Connection(either.port, version, started=False) as client:
            client.start()
            assert client.log_in("nobody", "wrong").error == Code.BadCredentials
            assert attempt(client).error == Code.Protocol


def test_a_connection_logs_in_once(guarded):
    with logged_in(guarded.port) as client:
        assert client.log_in(SUPERUSER, SUPERUSER).error == Code.Protocol


@pytest.mark.parametrize("token", [b"", b"\0", b"\0\0", b"a\0b", b"\0a\0b\0c", b"\0\xff\0b", None])
def test_a_malformed_token_is_refused(guarded, token):
    with Connection(guarded.port, started=False) as client:
        client.start()
        assert client.call(Opcode.AUTH_RESPONSE, value(token)).error == Code.BadCredentials


@pytest.mark.parametrize("has_started", [False, True])
def test_only_small_frames_before_the_login(guarded, has_started):
    with Connection(guarded.port, 4, started=False) as client:
        if has_started:
            client.start()
        client.write(frame(4, Opcode.AUTH_RESPONSE)[:-4] + int32(20_000))
        assert "too big" in client.receive().message
        with pytest.raises(ConnectionError):
            client.receive()


def test_failures_slow_the_guesser_and_nobody_else(guarded):
    with logged_in(guarded.port) as admin:
        admin.run(MAKE_ANA)
    start = time.monotonic()
    for _ in range(4):
        assert try_login(guarded.port, "ana", "guess").error == Code.BadCredentials
    assert time.monotonic() - start > 0.125 + 0.25 + 0.5
    with ExitStack() as stack:
        guessers = begin_logins(stack, guarded.port, [("ana", "guess")] * 20)
        assert try_login(guarded.port, SUPERUSER, SUPERUSER).error is None
        codes = [client.receive().error for client in guessers]
    assert codes.count(Code.Overloaded) >= 10
    assert set(codes) == {Code.BadCredentials, Code.Overloaded}


def test_a_flood_of_logins_is_bounded_and_holds_up_no_query(guarded):
    with logged_in(guarded.port) as admin, ExitStack() as stack:
        flood = begin_logins(stack, guarded.port, [(f"name{n}", "guess") for n in range(200)])
        assert admin.run(QUERY).rows
        failed_before_the_query = guarded.log.count("has failed")
        codes = [client.receive().error for client in flood]
    assert set(codes) == {Code.BadCredentials, Code.Overloaded}
    assert failed_before_the_query < codes.count(Code.BadCredentials)


def test_a_dropped_role_loses_its_connections_for_good(guarded):
    with logged_in(guarded.port) as admin:
        admin.run(MAKE_ANA)
        with logged_in(guarded.port, "ana") as ana:
            prepared = ana.prepare(QUERY)
            admin.run("DROP ROLE ana")
            assert ana.execute(prepared).error == Code.Unauthorized
            admin.run(f"{MAKE_ANA} AND SUPERUSER = true")
            assert ana.query("DESCRIBE SCHEMA").error == Code.Unauthorized


def test_a_hash_too_costly_to_check_is_refused(guarded):
    with logged_in(guarded.port) as admin:
        assert admin.query(f"CREATE ROLE x WITH HASHED PASSWORD = '$2a$30${'.' * 53}'").error == Code.Invalid


def test_roles_outlast_a_kill_and_the_folders_owner_needs_no_login(auth, tmp_path):
    with Sibila(tmp_path, *auth) as server:
        with logged_in(server.port) as admin:
            admin.run(MAKE_ANA)
            admin.run("CREATE ROLE staff")
            admin.run("GRANT staff TO ana")
            admin.run("GRANT SELECT ON system_auth.roles TO staff")
            admin.run(f"ALTER ROLE {SUPERUSER} WITH PASSWORD = 'forgotten'")
        server.kill()
        with logged_in(server.start().port, "ana") as ana:
            assert len(ana.run("SELECT * FROM system_auth.roles").rows) == 3
        assert try_login(server.port, SUPERUSER, SUPERUSER).error == Code.BadCredentials
        server.stop()
        reset = run("sibila", "shell", tmp_path, "-e", f"ALTER ROLE {SUPERUSER} WITH PASSWORD = 'new'")
        assert reset.returncode == 0, reset.stderr
        assert try_login(server.start().port, SUPERUSER, "new").error is None


def test_the_stock_driver_and_cqlsh_log_in(guarded, tmp_path):
    provider = PlainTextAuthProvider(SUPERUSER, SUPERUSER)
    with Cluster(port=guarded.port, auth_provider=provider) as cluster:
        cluster.connect().execute(MAKE_ANA)
    script = "LIST ROLES; LIST ALL PERMISSIONS; LIST USERS;"
    done = subprocess.run(
        [tool("cqlsh"), "127.0.0.1", str(guarded.port), "-u", SUPERUSER, "-p", SUPERUSER, "-e", script],
        capture_output=True,
        text=True,
        env={"HOME": str(tmp_path), "LC_ALL": "C.UTF-8"},
    )
    assert done.returncode == 0 and "<role ana>" in done.stdout, done.stdout + done.stderr


def test_the_shell_logs_in(guarded):
    def shell(*options):
        return run("sibila", "shell", guarded.url, *options, "-e", "LIST ROLES")

    assert SUPERUSER in shell("-u", SUPERUSER, "-p", SUPERUSER).stdout
    assert "incorrect" in shell("-u", SUPERUSER, "-p", "wrong").stderr
    assert "asks for a user name" in shell().stderr


def test_operations_need_rights(guarded):
    def works(*command):
        done = run("sibila", *command, guarded.url, "-u", "ana", "-p", "ana")
        assert done.returncode == 0 or "has no" in done.stderr, done.stderr
        return done.returncode == 0

    with logged_in(guarded.port) as admin:
        admin.run(MAKE_ANA)
        admin.run("GRANT ALL ON ALL KEYSPACES TO ana")
        assert not works("status")
        admin.run("GRANT SELECT ON KEYSPACE system TO ana")
        assert works("status")
        assert not any(works(*command) for command in (["repair"], ["decommission"], ["removenode", "x"]))
        with logged_in(guarded.port, "ana") as ana:
            unknown = "INSERT INTO system.operations (name) VALUES ('yet to come')"
            assert ana.query(unknown).error == ana.batch([(unknown, [])]).error == Code.Unauthorized
        admin.run("GRANT MODIFY ON system.operations TO ana")
        assert works("repair")
        assert admin.query("DELETE FROM system_auth.roles WHERE role = 'ana'").error == Code.Unauthorized


def test_explain_and_the_other_system_tables_need_select(guarded):
    public = {"local", "peers", "peers_v2", "size_estimates", "table_estimates", "engine"}
    stricter = {"backup", "restore", "view_check", "changes", "test_controls"}
    with logged_in(guarded.port) as admin:
        admin.run(MAKE_ANA)
        admin.run("CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy'}")
        admin.run("CREATE TABLE ks.t (k int PRIMARY KEY)")
        names = admin.run("SELECT table_name FROM system_schema.tables WHERE keyspace_name = 'system'").rows
        tables = [f'system."{name}"' for name in {row[0].decode() for row in names} - public - stricter]
        assert 'system."nodes"' in tables
        with logged_in(guarded.port, "ana") as ana:
            for verb, table in [("EXPLAIN SELECT", "ks.t"), *(("SELECT", table) for table in tables)]:
                assert ana.query(f"{verb} * FROM {table}").error == Code.Unauthorized
                admin.run(f"GRANT SELECT ON {table} TO ana")
                ana.run(f"{verb} * FROM {table}")
