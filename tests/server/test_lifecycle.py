"""Starting, stopping and crashing."""

from contextlib import ExitStack

import pytest
from harness.notation import int32, int64, strings, value
from harness.programs import Sibila, run
from harness.replies import Code, Opcode
from harness.wire import DEFAULTS, Connection

pytestmark = pytest.mark.sanitized

SCHEMA = """CREATE KEYSPACE k WITH replication = {'class': 'SimpleStrategy'};
CREATE TABLE k.t (k int PRIMARY KEY, n counter);
"""


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def assert_refused(cause, *arguments):
    refused = run("sibila", "serve", *arguments)
    assert (refused.returncode, refused.stdout) == (1, "")
    assert refused.stderr.count("\n") == 1 and cause in refused.stderr, refused.stderr


def test_a_port_in_use(sibila, tmp_path):
    assert_refused("already in use", "--port", sibila.port, "--data", tmp_path / "data")
    assert not (tmp_path / "data").exists()


def test_a_folder_in_use(tmp_path):
    with Sibila(tmp_path):
        assert_refused("in use", "--port", "0", "--data", tmp_path)


def test_a_folder_that_holds_something_else(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    assert_refused(str(tmp_path), "--port", "0", "--data", tmp_path)
    assert_refused("notes.txt", "--port", "0", "--data", tmp_path / "notes.txt")
    assert contents(tmp_path) == {tmp_path / "notes.txt": b"mine"}


def test_a_folder_of_a_newer_format(tmp_path):
    with Sibila(tmp_path):
        pass
    (tmp_path / "FORMAT").write_text("sibila 99\n")
    before = contents(tmp_path)
    assert_refused("newer", "--port", "0", "--data", tmp_path)
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    "arguments",
    [
        [],
        ["serve", "--sync", "never"],
        ["serve", "--port", "70000"],
        ["serve", "--ephemeral", "--data", "x"],
        ["serve", "--data", ":memory:"],
        ["dance"],
    ],
)
def test_wrong_usage_exits_with_2(arguments):
    assert run("sibila", *arguments).returncode == 2


@pytest.mark.parametrize("sync", ["always", "periodic"])
def test_acknowledged_writes_and_the_nodes_identity_outlive_a_kill(tmp_path, sync):
    (tmp_path / "init.cql").write_text(SCHEMA + "UPDATE k.t SET n = n + 100 WHERE k = 1")
    identity = "SELECT host_id, tokens, schema_version FROM system.local"
    with Sibila(tmp_path / "data", "--sync", sync, "--init", tmp_path / "init.cql") as server:
        for lives in range(1, 4):
            with Connection(server.port) as client:
                before = client.run(identity).rows
                increment = client.prepare("UPDATE k.t SET n = n + 1 WHERE k = 1")
                for _ in range(20):
                    assert client.execute(increment).error is None
                server.kill()
            with Connection(server.start().port) as client:
                assert client.run("SELECT * FROM k.t").rows == [[int32(1), int64(100 + 20 * lives)]]
                assert client.run(identity).rows == before
                assert client.execute(increment).error == Code.Unprepared


def test_a_failing_init_script_names_its_line(tmp_path):
    (tmp_path / "init.cql").write_text(SCHEMA + "SELECT nothing FROM k.t;")
    assert_refused(
        "init.cql:3: Undefined column name nothing",
        "--port",
        "0",
        "--ephemeral",
        "--init",
        tmp_path / "init.cql",
    )


def test_a_stop_closes_idle_connections():
    with Sibila(None, "--dc", "lima", "--rack", "r2") as server, Connection(server.port) as client:
        assert client.run("SELECT data_center, rack FROM system.local").rows == [[b"lima", b"r2"]]
        server.stop()
        with pytest.raises(ConnectionError):
            client.receive()


def test_a_stop_amid_events_is_clean():
    for _ in range(5):
        with Sibila() as server, ExitStack() as stack:
            clients = [stack.enter_context(Connection(server.port, 4)) for _ in range(8)]
            clients[0].run(SCHEMA.splitlines()[0])
            for client in clients:
                client.call(Opcode.REGISTER, strings(["SCHEMA_CHANGE"]))
            for number, client in enumerate(clients * 20):
                cql = f"CREATE TABLE k.t{number} (k int PRIMARY KEY)"
                client.send(Opcode.QUERY, value(cql.encode()) + DEFAULTS.encode(4))
            server.stop()
            assert "Sanitizer" not in server.log
