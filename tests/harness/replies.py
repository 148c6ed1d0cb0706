"""The server's messages, decoded."""

from dataclasses import dataclass, field
from enum import IntEnum

from harness.notation import Reader
from harness.values import Type, read_type


class Opcode(IntEnum):
    ERROR = 0x00
    STARTUP = 0x01
    READY = 0x02
    AUTHENTICATE = 0x03
    OPTIONS = 0x05
    SUPPORTED = 0x06
    QUERY = 0x07
    RESULT = 0x08
    PREPARE = 0x09
    EXECUTE = 0x0A
    REGISTER = 0x0B
    EVENT = 0x0C
    BATCH = 0x0D
    AUTH_RESPONSE = 0x0F
    AUTH_SUCCESS = 0x10


class Code(IntEnum):
    Server = 0x0000
    Protocol = 0x000A
    BadCredentials = 0x0100
    Unavailable = 0x1000
    Overloaded = 0x1001
    WriteTimeout = 0x1100
    ReadTimeout = 0x1200
    ReadFailure = 0x1300
    FunctionFailure = 0x1400
    WriteFailure = 0x1500
    Syntax = 0x2000
    Unauthorized = 0x2100
    Invalid = 0x2200
    Configuration = 0x2300
    AlreadyExists = 0x2400
    Unprepared = 0x2500


NO_METADATA = 0x04
METADATA_CHANGED = 0x08

Column = tuple[str, Type]


@dataclass
class Reply:
    """Any response. What its kind lacks stays empty."""

    version: int
    stream: int
    opcode: Opcode
    body: bytes
    warnings: list[str] = field(default_factory=list)
    trace_id: bytes | None = None

    error: Code | None = None
    message: str = ""

    flags: int = 0
    columns: list[Column] = field(default_factory=list)
    rows: list[list[bytes | None]] = field(default_factory=list)
    paging_state: bytes | None = None
    metadata_id: bytes = b""

    statement_id: bytes = b""
    markers: list[Column] = field(default_factory=list)
    key_markers: list[int] = field(default_factory=list)

    change: tuple[str, ...] = ()


def _read_columns(reader: Reader, flags: int, count: int) -> list[Column]:
    columns = []
    for index in range(count):
        if index == 0 or not flags & 1:
            reader.string(), reader.string()
        columns.append((reader.string(), read_type(reader)))
    return columns


def _read_metadata(reader: Reader, reply: Reply) -> int:
    reply.flags, count = reader.int32(), reader.int32()
    if reply.flags & 2:
        reply.paging_state = reader.value()
    if reply.flags & METADATA_CHANGED:
        reply.metadata_id = reader.short_bytes()
    if not reply.flags & NO_METADATA:
        reply.columns = _read_columns(reader, reply.flags, count)
    return count


def _read_words(reader: Reader) -> tuple[str, ...]:
    words = []
    while not reader.at_end:
        words.append(reader.string())
    return tuple(words)


def _read_result(reader: Reader, reply: Reply) -> None:
    match reader.int32():
        case 2:
            width = _read_metadata(reader, reply)
            reply.rows = [[reader.value() for _ in range(width)] for _ in range(reader.int32())]
        case 4:
            reply.statement_id = reader.short_bytes()
            if reply.version >= 5:
                reply.metadata_id = reader.short_bytes()
            flags, count = reader.int32(), reader.int32()
            if reply.version >= 4:
                reply.key_markers = [reader.short() for _ in range(reader.int32())]
            reply.markers = _read_columns(reader, flags, count)
            _read_metadata(reader, reply)
        case 3 | 5:
            reply.change = _read_words(reader)
    assert reader.at_end, "the result has bytes left over"


def decode(version: int, flags: int, stream: int, opcode: int, body: bytes) -> Reply:
    reply = Reply(version, stream, Opcode(opcode), body)
    reader = Reader(body)
    if flags & 0x02:
        reply.trace_id = reader.take(16)
    if flags & 0x08:
        reply.warnings = reader.strings()
    if opcode == Opcode.ERROR:
        reply.error, reply.message = Code(reader.int32()), reader.string()
        if reply.error == Code.Unprepared:
            reply.statement_id = reader.short_bytes()
    elif opcode == Opcode.RESULT:
        _read_result(reader, reply)
    elif opcode == Opcode.EVENT:
        reply.change = _read_words(reader)
    return reply
