"""A plain client of the native protocol, which shows exactly what a server sends."""

import socket
import ssl
import struct
import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import lz4.block

from harness.notation import Value, int32, int64, short, short_bytes, string, string_map, value
from harness.replies import Opcode, Reply, decode

MAX_SEGMENT = 131_071
ONE, TWO, QUORUM, SERIAL = 1, 2, 4, 8


def frame(version: int, opcode: int, body: bytes = b"", *, flags: int = 0, stream: int = 1) -> bytes:
    return struct.pack(">BBhBI", version, flags, stream, opcode, len(body)) + body


def _crc24(data: bytes) -> bytes:
    crc = 0x875060
    for byte in data:
        crc ^= byte << 16
        for _ in range(8):
            crc = (crc << 1) ^ (0x1974F0B if crc & 0x800000 else 0)
    return crc.to_bytes(3, "little")


def _crc32(data: bytes) -> bytes:
    return zlib.crc32(b"\xfa\x2d\x55\xca" + data).to_bytes(4, "little")


def segment(payload: bytes, *, whole: bool = True, compressed: bool = False) -> bytes:
    if compressed:
        packed: bytes = lz4.block.compress(payload, store_size=False)
        size, payload = (len(payload), packed) if len(packed) < len(payload) else (0, payload)
        header = (len(payload) | size << 17 | whole << 34).to_bytes(5, "little")
    else:
        header = (len(payload) | whole << 17).to_bytes(3, "little")
    return header + _crc24(header) + payload + _crc32(payload)


@dataclass(frozen=True)
class Options:
    values: Sequence[Value] | Mapping[str, Value] = ()
    consistency: int = ONE
    skip_metadata: bool = False
    page_size: int = 0
    paging_state: bytes | None = None
    timestamp: int | None = None
    keyspace: str | None = None
    now: int | None = None

    def encode(self, version: int) -> bytes:
        if isinstance(self.values, Mapping):
            flags, values = 0x40, b"".join(string(name) + value(data) for name, data in self.values.items())
        else:
            flags, values = 0, b"".join(map(value, self.values))
        parts = {
            0x001: short(len(self.values)) + values if self.values else None,
            0x002: b"" if self.skip_metadata else None,
            0x004: int32(self.page_size) if self.page_size else None,
            0x008: None if self.paging_state is None else value(self.paging_state),
            0x020: None if self.timestamp is None else int64(self.timestamp),
            0x080: None if self.keyspace is None else string(self.keyspace),
            0x100: None if self.now is None else int32(self.now),
        }
        flags |= sum(flag for flag, part in parts.items() if part is not None)
        return (
            short(self.consistency)
            + flags.to_bytes(4 if version >= 5 else 1)
            + b"".join(filter(None, parts.values()))
        )


DEFAULTS = Options()


class Client:
    """Speaks over any pair of functions that write and read bytes."""

    def __init__(
        self, write: Callable[[bytes], object], read: Callable[[int], bytes], version: int = 5
    ) -> None:
        self.version = version
        self.write = write
        self._read = read
        self._segments = False
        self._compressed = False
        self._unwrapped = bytearray()

    def start(self, *, compressed: bool = False, **options: str) -> Reply:
        settings = {"CQL_VERSION": "3.0.0", **({"COMPRESSION": "lz4"} if compressed else {}), **options}
        self.send(Opcode.STARTUP, string_map(settings))
        self._compressed = compressed
        reply = self.receive()
        self._segments = self.version >= 5 and reply.opcode in (Opcode.READY, Opcode.AUTHENTICATE)
        return reply

    def log_in(self, name: str, password: str) -> Reply:
        return self.call(Opcode.AUTH_RESPONSE, value(f"\0{name}\0{password}".encode()))

    def send(self, opcode: int, body: bytes = b"", *, flags: int = 0, stream: int = 1) -> None:
        if self._compressed and self.version < 5:
            flags, body = flags | 1, int32(len(body)) + lz4.block.compress(body, store_size=False)
        self.send_frames(frame(self.version, opcode, body, flags=flags, stream=stream))

    def send_frames(self, data: bytes) -> None:
        if self._segments:
            pieces = [data[at : at + MAX_SEGMENT] for at in range(0, len(data), MAX_SEGMENT)]
            data = b"".join(
                segment(piece, whole=len(pieces) == 1, compressed=self._compressed) for piece in pieces
            )
        self.write(data)

    def receive(self) -> Reply:
        version, flags, stream, opcode, size = struct.unpack(">BBhBI", self._take(9))
        body = self._take(size)
        assert version & 0x80, "a response has the direction bit"
        if flags & 1 and not self._segments:
            body = lz4.block.decompress(body[4:], uncompressed_size=int.from_bytes(body[:4]))
        return decode(version & 0x7F, flags, stream, opcode, body)

    def call(self, opcode: int, body: bytes = b"", *, flags: int = 0) -> Reply:
        self.send(opcode, body, flags=flags)
        return self.receive()

    def query(self, text: str, options: Options = DEFAULTS, *, flags: int = 0) -> Reply:
        return self.call(Opcode.QUERY, value(text.encode()) + options.encode(self.version), flags=flags)

    def run(self, text: str, options: Options = DEFAULTS) -> Reply:
        """A query that must succeed."""
        reply = self.query(text, options)
        assert reply.error is None, f"{text}: {reply.message}"
        return reply

    def prepare(self, text: str) -> Reply:
        return self.call(Opcode.PREPARE, value(text.encode()) + (int32(0) if self.version >= 5 else b""))

    def execute(self, prepared: Reply, options: Options = DEFAULTS) -> Reply:
        ids = short_bytes(prepared.statement_id) + (
            short_bytes(prepared.metadata_id) if self.version >= 5 else b""
        )
        return self.call(Opcode.EXECUTE, ids + options.encode(self.version))

    def batch(
        self,
        entries: Sequence[tuple[str | Reply, Sequence[Value]]],
        kind: int = 0,
        options: Options = DEFAULTS,
    ) -> Reply:
        body = bytes([kind]) + short(len(entries))
        for statement, values in entries:
            body += (
                b"\0" + value(statement.encode())
                if isinstance(statement, str)
                else b"\1" + short_bytes(statement.statement_id)
            )
            body += short(len(values)) + b"".join(map(value, values))
        return self.call(Opcode.BATCH, body + options.encode(self.version))

    def read_exactly(self, size: int) -> bytes:
        data = self._read(size)
        if len(data) < size:
            raise ConnectionError("the server closed the connection")
        return data

    def _take(self, size: int) -> bytes:
        if not self._segments:
            return self.read_exactly(size)
        while len(self._unwrapped) < size:
            header = self.read_exactly(5 if self._compressed else 3)
            assert self.read_exactly(3) == _crc24(header)
            lengths = int.from_bytes(header, "little")
            payload = self.read_exactly(lengths & MAX_SEGMENT)
            assert self.read_exactly(4) == _crc32(payload)
            if self._compressed and (plain_size := lengths >> 17 & MAX_SEGMENT):
                payload = lz4.block.decompress(payload, uncompressed_size=plain_size)
            self._unwrapped += payload
        taken = bytes(self._unwrapped[:size])
        del self._unwrapped[:size]
        return taken


class Connection(Client):
    """To a server on loopback. Also a context manager."""

    def __init__(
        self,
        port: int,
        version: int = 5,
        *,
        started: bool = True,
        compressed: bool = False,
        host: str = "127.0.0.1",
        tls: ssl.SSLContext | None = None,
    ) -> None:
        self.socket = socket.create_connection((host, port), timeout=120)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_hostname=host)
        self._file = self.socket.makefile("rb")
        super().__init__(self.socket.sendall, self._file.read, version)
        if started:
            assert self.start(compressed=compressed).opcode == Opcode.READY

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()
        self.socket.close()
