"""Many rows of one table of integers, written and read faster than a stock driver can in Python."""

import struct
from collections.abc import Iterable, Iterator
from itertools import islice

from harness.notation import short, short_bytes, value
from harness.replies import Opcode, Reply
from harness.wire import ONE, Connection, Options

ROWS_IN_BATCH = 200
BATCHES_AT_ONCE = 8


def run_for_each(client: Connection, cql: str, rows: Iterable[tuple[int, ...]], level: int = ONE) -> None:
    """In unlogged batches. Each marker of `cql` is an int."""
    prepared = client.prepare(cql)
    assert prepared.error is None, prepared.message
    count = len(prepared.markers)
    head = b"\1" + short_bytes(prepared.statement_id) + short(count)
    pack = struct.Struct(">" + "Q" * count).pack
    framed = 4 << 32  # A value's length, before its four bytes.
    options = Options(consistency=level).encode(client.version)
    rest = iter(rows)
    sent = received = 0

    def await_reply() -> None:
        reply = client.receive()
        assert reply.error is None, reply.message

    while batch := list(islice(rest, ROWS_IN_BATCH)):
        body = b"".join([head + pack(*[framed | number for number in row]) for row in batch])
        client.send(Opcode.BATCH, b"\1" + short(len(batch)) + body + options, stream=sent % 30_000)
        sent += 1
        if sent - received == BATCHES_AT_ONCE:
            await_reply()
            received += 1
    for _ in range(sent - received):
        await_reply()


def read_integers(client: Connection, cql: str, page_size: int = 5000) -> Iterator[tuple[int, ...]]:
    """The rows of a SELECT of ints without nulls, page by page. The client must speak version 4."""
    columns = len(client.prepare(cql).columns)
    row = struct.Struct(">" + "4xi" * columns)
    state: bytes | None = None
    while True:
        options = Options(page_size=page_size, paging_state=state, skip_metadata=True)
        client.send(Opcode.QUERY, value(cql.encode()) + options.encode(client.version))
        opcode, size = struct.unpack(">4xBI", client.read_exactly(9))
        body = client.read_exactly(size)
        assert opcode == Opcode.RESULT, body
        flags, state_size = struct.unpack_from(">4xi4xi", body)
        state = body[16 : 16 + state_size] if flags & 2 else None
        yield from row.iter_unpack(
            body[_rows_start(body, 16 + state_size if state else 12, flags, columns) :]
        )
        if state is None:
            return


def _rows_start(body: bytes, at: int, flags: int, columns: int) -> int:
    if not flags & 4:
        for number in range(2 + columns):  # The keyspace, the table, and each column with its type.
            at += 2 + int.from_bytes(body[at : at + 2]) + (2 if number >= 2 else 0)
    return at + 4


def create_table(client: Connection, definition: str, copies: int = 1) -> Reply:
    client.run(
        "CREATE KEYSPACE IF NOT EXISTS k WITH replication = "
        f"{{'class': 'SimpleStrategy', 'replication_factor': {copies}}}"
    )
    return client.run(f"CREATE TABLE k.{definition}")
