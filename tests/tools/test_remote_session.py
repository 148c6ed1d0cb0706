"""The remote Session against stand-ins for a cluster, through the shell and the load generator."""

import json
import uuid
from contextlib import ExitStack

import pytest
from cassandra.murmur3 import murmur3
from harness.front import Front
from harness.notation import Reader, short_bytes
from harness.programs import run
from harness.replies import Opcode
from harness.wire import Connection

pytestmark = pytest.mark.sanitized

THIRD = 2**64 // 3
NODES = [("near", -THIRD), ("near", 0), ("near", THIRD), ("far", 5)]


@pytest.fixture
def table(sibila, make_keyspace):
    name = f"{make_keyspace(sibila)}.t"
    with Connection(sibila.port) as client:
        client.run(f"CREATE TABLE {name} (k int PRIMARY KEY)")
    return name


@pytest.fixture
def cluster(sibila, make_keyspace):
    """Three nodes in one data centre and one in another. Their system tables are an ordinary table."""
    keyspace = make_keyspace(sibila)
    with ExitStack() as stack, Connection(sibila.port) as client:
        fronts = [stack.enter_context(Front(sibila.port)) for _ in NODES]
        client.run(
            f"CREATE TABLE {keyspace}.nodes (viewer int, is_self boolean, host_id uuid,"
            "data_center text, native_address inet, native_port int, tokens set<text>,"
            "PRIMARY KEY ((viewer, is_self), host_id))"
        )
        for viewer, front in enumerate(fronts):
            for node, (centre, token) in enumerate(NODES):
                row = {
                    "viewer": viewer,
                    "is_self": node == viewer,
                    "host_id": str(uuid.UUID(int=node)),
                    "data_center": centre,
                }
                # A node gives an address at which it cannot be reached, as one behind a tunnel does.
                row |= {
                    "native_address": "127.0.0.1",
                    "native_port": 1 if node == viewer else fronts[node].port,
                    "tokens": [str(token)],
                }
                client.run(f"INSERT INTO {keyspace}.nodes JSON '{json.dumps(row)}'")
            rows = f"{keyspace}.nodes WHERE viewer = {viewer} AND is_self ="
            front.rewrite = lambda text, rows=rows: text.replace("system.local", f"{rows} true").replace(
                "system.peers_v2", f"{rows} false"
            )
        yield fronts


def token_of_insert(body):
    reader = Reader(body)
    reader.short_bytes(), reader.take(3), reader.short()
    return murmur3(b"".join(short_bytes(reader.value()) + b"\0" for _ in range(2)))


def test_statements_go_to_their_tokens_owner_in_the_local_data_centre(cluster, sibila, make_keyspace):
    ingest = ("-w", "ingest", "--rows", "900", "--in-flight", "1", "--keyspace", make_keyspace(sibila))
    assert run("sibila", "bench", cluster[0].url, *ingest).returncode == 0
    assert cluster[3].requests == []
    for node in (1, 2):
        tokens = [
            token_of_insert(body) for opcode, body in cluster[node].requests if opcode == Opcode.EXECUTE
        ]
        assert len(tokens) > 200
        # The first may be a neighbour's, whose connection was still being made.
        assert all(NODES[node - 1][1] < token <= NODES[node][1] for token in tokens[-150:])


def test_the_local_data_centre_may_be_named(cluster, table):
    assert (
        run("sibila", "shell", cluster[0].url, "--local-dc", "far", "-e", f"SELECT * FROM {table}").returncode
        == 0
    )
    assert [front.count(Opcode.QUERY, table.encode()) for front in cluster] == [0, 0, 0, 1]
    assert "it has far, near" in run("sibila", "shell", cluster[0].url, "--local-dc", "none", "-e", "").stderr


@pytest.mark.parametrize(
    ("statement", "tries"), [("SELECT * FROM {} WHERE k = 666", 3), ("INSERT INTO {} (k) VALUES (666)", 1)]
)
def test_only_what_is_idempotent_is_tried_elsewhere(cluster, table, statement, tries):
    for front in cluster:
        front.fault = lambda _, body: "hang up" if b"666" in body else None
    warm_up = f"SELECT * FROM {table};" * 300
    shell = run("sibila", "shell", cluster[0].url, "-e", warm_up + statement.format(table))
    assert shell.returncode == 1 and "connection" in shell.stderr
    assert sum(front.count(Opcode.QUERY, b"666") for front in cluster) == tries


def test_a_silent_server_times_out(sibila, table):
    with Front(sibila.port) as front:
        front.fault = lambda _, body: "ignore" if table.encode() in body else None
        shell = run("sibila", "shell", front.url, "--timeout", "0.2", "-e", f"SELECT * FROM {table}")
    assert shell.returncode == 1 and "did not answer in time" in shell.stderr


def test_the_next_contact_is_tried(sibila, table):
    with Front(sibila.port) as broken:
        broken.fault = lambda *_: "hang up"
        assert (
            run(
                "sibila",
                "shell",
                f"{broken.url},127.0.0.1:{sibila.port}/{table.split('.')[0]}",
                "-e",
                "SELECT * FROM t",
            ).returncode
            == 0
        )


def test_passwords(sibila):
    with Front(sibila.port, login=("reader", "s3cret")) as front:

        def shell(*login):
            return run("sibila", "shell", front.url, *login, "-e", "SELECT key FROM system.local")

        assert "local" in shell("-u", "reader", "-p", "s3cret").stdout
        assert "incorrect" in shell("-u", "reader", "-p", "wrong").stderr
        assert "asks for a user name" in shell().stderr
