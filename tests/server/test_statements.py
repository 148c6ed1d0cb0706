"""Prepared statements, batches, paging, events and tracing, on the wire."""

import hashlib
import time
import uuid
from dataclasses import replace

import pytest
from harness.notation import UNSET, int32, int64, strings, value
from harness.replies import METADATA_CHANGED, NO_METADATA, Code, Opcode
from harness.wire import DEFAULTS, Connection, Options, frame

pytestmark = pytest.mark.sanitized


@pytest.fixture(params=[4, 5])
def client(request, server, keyspace):
    with Connection(server.port, request.param) as connection:
        connection.run(f"USE {keyspace}")
        connection.run("CREATE TABLE t (k int, c int, v text, PRIMARY KEY (k, c))")
        yield connection


def test_an_id_is_the_digest_of_the_keyspace_and_the_text(client, keyspace):
    assert (
        client.prepare("SELECT * FROM t").statement_id
        == hashlib.md5(f"{keyspace}SELECT * FROM t".encode()).digest()
    )
    qualified = f"SELECT * FROM {keyspace}.t"
    assert client.prepare(qualified).statement_id == hashlib.md5(qualified.encode()).digest()


def test_alter_evicts_and_an_option_or_truncate_does_not(client):
    client.run("INSERT INTO t (k, c) VALUES (1, 1)")
    select = client.prepare("SELECT * FROM t")
    client.run("ALTER TABLE t WITH comment = 'x'")
    client.run("TRUNCATE t")
    client.run("INSERT INTO t (k, c) VALUES (2, 2)")
    skipping = Options(skip_metadata=True)
    reply = client.execute(select, skipping)
    assert reply.flags & NO_METADATA and reply.rows == [[int32(2), int32(2), None]]

    client.run("ALTER TABLE t ADD w int")
    reply = client.execute(select)
    assert (reply.error, reply.statement_id) == (Code.Unprepared, select.statement_id)
    again = client.prepare("SELECT * FROM t")
    assert again.statement_id == select.statement_id
    reply = client.execute(select, skipping)
    assert len(reply.rows[0]) == 4
    if client.version == 5:
        assert reply.flags & METADATA_CHANGED and reply.metadata_id == again.metadata_id != select.metadata_id


def test_a_conditional_write_always_sends_its_columns(client):
    insert = client.prepare("INSERT INTO t (k, c) VALUES (1, 1) IF NOT EXISTS")
    assert insert.flags & NO_METADATA
    for width in (1, 4):
        reply = client.execute(insert, Options(skip_metadata=True))
        assert len(reply.columns) == width and not reply.flags & METADATA_CHANGED


def test_named_values_unset_values_and_client_timestamps(client):
    text = "INSERT INTO t (k, c, v) VALUES (:key, :key, :v)"
    client.run(text, Options({"v": b"a", "key": int32(1)}, timestamp=5))
    client.run(text, Options({"v": UNSET, "key": int32(1)}))
    client.run("INSERT INTO t (k, c, v) VALUES (1, 2, 'b') USING TIMESTAMP 7", Options(timestamp=5))
    assert client.run("SELECT v, writetime(v) FROM t").rows == [[b"a", int64(5)], [b"b", int64(7)]]
    assert client.query(text, Options({"v": b"a"})).error == Code.Invalid


def test_batches_mix_text_and_prepared_statements(client):
    insert = client.prepare("INSERT INTO t (k, c, v) VALUES (1, ?, 'p')")
    entries = [(insert, [int32(1)]), ("INSERT INTO t (k, c, v) VALUES (1, 2, ?)", [b"t"])]
    assert client.batch(entries, options=Options(timestamp=9)).error is None
    assert client.run("SELECT v, writetime(v) FROM t").rows == [[b"p", int64(9)], [b"t", int64(9)]]
    assert client.batch([(insert, [])]).error == Code.Invalid
    assert client.batch([("SELECT * FROM t", [])]).error == Code.Invalid
    assert client.batch(entries, kind=2).error == Code.Invalid
    unknown = replace(insert, statement_id=bytes(16))
    assert client.batch([*entries, (unknown, [])]).statement_id == bytes(16)


def test_large_batches_are_warned_of_and_refused(client):
    def batch(partitions, size, kind=0):
        return client.batch(
            [
                (f"INSERT INTO t (k, c, v) VALUES ({k % partitions}, {k}, ?)", [b"x" * size])
                for k in range(12)
            ],
            kind,
        )

    assert not batch(2, 10).warnings
    assert not batch(1, 10_000).warnings
    assert batch(2, 1000).warnings[0].startswith("Batch for")
    assert batch(2, 10_000).message.startswith("Batch too large")
    assert batch(12, 1, kind=1).warnings[0].startswith("Unlogged batch covering 12 partitions")
    assert client.run("SELECT count(*) FROM t").warnings == ["Aggregation query used without partition key"]


def test_a_paging_state_works_on_another_connection(server, keyspace, client):
    for c in range(3):
        client.run(f"INSERT INTO t (k, c) VALUES (1, {c})")
    query = f"SELECT c FROM {keyspace}.t"
    first = client.run(query, Options(page_size=2))
    with Connection(server.port, client.version) as other:
        rest = other.run(query, Options(page_size=2, paging_state=first.paging_state))
    assert first.rows + rest.rows == [[int32(c)] for c in range(3)] and rest.paging_state is None


def test_a_request_names_its_own_keyspace(server, keyspace):
    with Connection(server.port) as client:
        assert client.query("CREATE TABLE t (k int PRIMARY KEY)").error == Code.Invalid
        created = client.run("CREATE TABLE t (k int PRIMARY KEY)", Options(keyspace=keyspace))
        assert created.change == ("CREATED", "TABLE", keyspace, "t")


def test_schema_events_reach_those_who_registered(server, keyspace, client):
    with Connection(server.port, client.version) as listener:
        assert listener.call(Opcode.REGISTER, strings(["SCHEMA_CHANGE"])).opcode == Opcode.READY
        version = client.run("SELECT schema_version FROM system.local").rows
        for statement, change in [
            ("CREATE TYPE p (x int)", ("CREATED", "TYPE", keyspace, "p")),
            ("ALTER TABLE t ADD w int", ("UPDATED", "TABLE", keyspace, "t")),
            ("DROP TABLE t", ("DROPPED", "TABLE", keyspace, "t")),
        ]:
            assert client.run(statement).change == change
            while (event := listener.receive()).change != ("SCHEMA_CHANGE", *change):
                assert event.change[2] == "KEYSPACE"
            assert event.stream == -1
        assert client.run("SELECT schema_version FROM system.local").rows != version


def test_a_traced_request_leaves_a_trace(client):
    trace = uuid.UUID(bytes=client.query("SELECT * FROM t", flags=0x02).trace_id)
    deadline = time.monotonic() + 20
    query = f"SELECT request, duration FROM system_traces.sessions WHERE session_id = {trace}"
    while not (rows := client.run(query).rows) or rows[0][1] is None:
        assert time.monotonic() < deadline
    assert rows[0][0] == b"Execute CQL3 query"
    assert client.run(f"SELECT activity FROM system_traces.events WHERE session_id = {trace}").rows


def test_many_requests_in_flight_are_all_answered(client):
    count = 5000
    bodies = (
        value(f"INSERT INTO t (k, c) VALUES (1, {c})".encode()) + DEFAULTS.encode(client.version)
        for c in range(count)
    )
    frames = [frame(client.version, Opcode.QUERY, body, stream=stream) for stream, body in enumerate(bodies)]
    for start in range(0, count, 500):
        client.send_frames(b"".join(frames[start : start + 500]))
    replies = [client.receive() for _ in range(count)]
    assert sorted(reply.stream for reply in replies if reply.error is None) == list(range(count))
    assert client.run("SELECT count(*) FROM t WHERE k = 1").rows == [[int64(count)]]


@pytest.mark.parametrize("version", [3, 4, 5])
def test_types_without_an_id_go_by_their_class(server, keyspace, version):
    with Connection(server.port, version) as client:
        client.run(f"CREATE TABLE {keyspace}.u (k date PRIMARY KEY, d duration, v vector<float, 3>)")
        kinds = [kind.name for _, kind in client.run(f"SELECT * FROM {keyspace}.u").columns]
    assert kinds == [
        "date" if version > 3 else "SimpleDateType",
        "duration" if version > 4 else "DurationType",
        "VectorType(FloatType , 3)",
    ]
