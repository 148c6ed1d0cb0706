"""Each fault gets a protocol error at once, and a bystander's connection never notices."""

import contextlib
import random
import struct

import pytest
from harness.notation import int32, short, strings, value
from harness.replies import Code, Opcode
from harness.wire import DEFAULTS, Connection, Options, frame, segment

pytestmark = pytest.mark.sanitized

PING = "SELECT key FROM system.local"


def query_body(version, text=PING):
    return value(text.encode()) + DEFAULTS.encode(version)


@pytest.fixture(autouse=True)
def bystander(sibila):
    with Connection(sibila.port) as connection:
        yield
        assert connection.run(PING).rows == [[b"local"]]


@pytest.mark.parametrize(
    ("opcode", "body"),
    [
        (0x7F, b""),
        (Opcode.READY, b""),
        (Opcode.STARTUP, short(0)),
        (Opcode.AUTH_RESPONSE, value(b"")),
        (Opcode.REGISTER, strings(["WEATHER"])),
        (Opcode.QUERY, b""),
        (Opcode.QUERY, int32(1000) + b"SELECT"),
        (Opcode.QUERY, value(b"\xff") + short(1) + b"\0"),
        (Opcode.QUERY, value(b"x") + short(99) + b"\0"),
        (Opcode.QUERY, value(b"x") + short(1) + b"\1" + short(60_000)),
        (Opcode.QUERY, value(b"x") + short(1) + b"\1" + short(1) + int32(-3)),
        (Opcode.BATCH, b"\x09" + short(0) + short(1) + b"\0"),
        (Opcode.BATCH, b"\0" + short(1) + b"\x07"),
        (Opcode.EXECUTE, short(16)),
    ],
)
def test_a_malformed_message_leaves_its_connection_usable(sibila, opcode, body):
    with Connection(sibila.port, 4) as client:
        client.send(opcode, body, stream=7)
        reply = client.receive()
        assert (reply.error, reply.stream) == (Code.Protocol, 7)
        client.run(PING)


def flipped(data, at):
    return data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]


@pytest.mark.parametrize(
    ("version", "compressed", "data", "cause"),
    [
        (4, False, struct.pack(">BBhBI", 4, 0, 1, Opcode.QUERY, 2**31), "too big"),
        (5, False, segment(struct.pack(">BBhBI", 5, 0, 1, Opcode.QUERY, 17 << 20), whole=False), "too big"),
        (4, True, frame(4, Opcode.QUERY, int32(2**30) + b"\0", flags=1), "too big"),
        (4, True, frame(4, Opcode.QUERY, int32(100) + b"\xff\xff", flags=1), "LZ4"),
        (4, False, frame(4, Opcode.QUERY, b"abcde", flags=1), "compress"),
        (4, False, frame(3, Opcode.QUERY, query_body(3)), "version"),
        (4, False, b"GET / HTTP/1.1\r\n\r\n", "version"),
        (5, False, flipped(segment(frame(5, Opcode.OPTIONS)), 0), "CRC"),
        (5, False, flipped(segment(frame(5, Opcode.OPTIONS)), 8), "CRC"),
    ],
)
def test_broken_framing_is_answered_and_ends_the_connection(sibila, version, compressed, data, cause):
    with Connection(sibila.port, version, compressed=compressed) as client:
        client.write(data)
        reply = client.receive()
        assert reply.error == Code.Protocol and cause in reply.message
        with pytest.raises(ConnectionError):
            client.receive()


@pytest.mark.parametrize("version", [4, 5])
def test_a_frame_may_arrive_a_byte_at_a_time_or_never_end(sibila, version):
    data = frame(version, Opcode.QUERY, query_body(version))
    with Connection(sibila.port, version) as client:
        for byte in segment(data) if version == 5 else data:
            client.write(bytes([byte]))
        assert client.receive().rows == [[b"local"]]
        client.write(data[:5])


def test_a_forged_paging_state_is_refused(sibila):
    query = "SELECT * FROM system_schema.columns"
    with Connection(sibila.port) as client:
        state = client.run(query, Options(page_size=1)).paging_state
        forgeries = [
            b"",
            state + b"\0",
            *(state[:size] for size in range(len(state))),
            *(flipped(state, at) for at in range(len(state))),
        ]
        for forged in forgeries:
            assert client.query(query, Options(page_size=1, paging_state=forged)).error == Code.Protocol
        assert client.query(PING, Options(paging_state=state)).error == Code.Protocol
        assert client.query("DESCRIBE TABLES", Options(paging_state=b"x")).error == Code.Protocol


def test_damaged_requests_never_bring_the_server_down(sibila, make_keyspace):
    draw = random.Random(1)
    table = f"{make_keyspace(sibila)}.t"
    with Connection(sibila.port, 4) as client:
        client.run(
            f"CREATE TABLE {table} (k int, c frozen<list<text>>, m map<int, decimal>, PRIMARY KEY (k, c))"
        )
        values = [int32(1), int32(1) + value(b"a"), int32(1) + value(int32(1)) + value(int32(2) + b"\x05")]
        sound = value(f"INSERT INTO {table} (k, c, m) VALUES (?, ?, ?) IF NOT EXISTS".encode()) + Options(
            values
        ).encode(4)
        for _ in range(3000):
            body = bytearray(sound)
            for _ in range(draw.randint(1, 3)):
                body[draw.randrange(len(body))] = draw.choice([0, 0xFF, draw.randrange(256)])
            assert client.call(Opcode.QUERY, bytes(body)).error != Code.Server
        client.run(f"SELECT JSON * FROM {table}")


def test_a_client_that_never_reads_is_held_back(sibila):
    request = frame(4, Opcode.QUERY, query_body(4, "SELECT * FROM system.local"))
    with Connection(sibila.port, 4) as client:
        client.socket.settimeout(2)
        sent = 0
        with contextlib.suppress(TimeoutError):
            while sent < 200 << 20:
                client.write(request * 1000)
                sent += len(request) * 1000
        assert sent < 200 << 20


@pytest.mark.parametrize(
    ("body", "cause"),
    [(b"\x80\x80\x80\x80\x04", "too big"), (b"\x64\xff\xff", "Snappy"), (b"\xff", "Snappy")],
)
def test_a_frame_that_is_not_snappy_is_refused(sibila, body, cause):
    with Connection(sibila.port, 4, started=False) as client:
        client.start(COMPRESSION="Snappy")
        client.write(frame(4, Opcode.QUERY, body, flags=1))
        reply = client.receive()
    assert reply.error == Code.Protocol and cause in reply.message
