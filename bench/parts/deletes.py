"""One partition gets many rows and loses all but one. Then reading it should cost what one row costs."""

import statistics
import time
from collections.abc import Callable

from harness.bulk import create_table, run_for_each
from harness.usage import folder_bytes
from harness.wire import ONE, QUORUM, Connection, Options

from bench.folder_watch import await_shrinking, watched
from bench.server import Server, Setup
from bench.sibila_server import SibilaServer
from bench.trial import Size, Trial

GRACE_SECONDS = 20
SETUPS = {"one": Setup(), "three": Setup(nodes=3, repair_seconds=GRACE_SECONDS)}
READS, READS_OF_QUEUE = 101, 2001
ROWS_IN_STEP_OF_QUEUE = 2000
ROWS_FOR_EACH_OVERWRITE = 50
DELETED_FROM, PLAIN = 0, 1
INSERT = f"INSERT INTO k.t (k, c, v) VALUES ({DELETED_FROM}, ?, ?)"
DELETE = f"DELETE FROM k.t WHERE k = {DELETED_FROM}"


class RefusedError(Exception):
    """Cassandra refuses a read that passes too many tombstones."""


class Partitions:
    """The one that is deleted from, and a plain one of a single row to compare it with."""

    def __init__(self, client: Connection, copies: int, size: Size) -> None:
        self.size, self.rows = size, size.deleted_rows
        self.level = QUORUM if copies > 1 else ONE
        columns = "k int, c int, v int, l list<int>, PRIMARY KEY (k, c)"
        create_table(client, f"t ({columns}) WITH gc_grace_seconds = {GRACE_SECONDS}", copies)
        self.use(client)
        self.each(f"INSERT INTO k.t (k, c, v) VALUES ({PLAIN}, ?, 1)", 0, 1)

    def use(self, client: Connection) -> None:
        self.client = client
        self._select = client.prepare("SELECT c FROM k.t WHERE k = ? LIMIT 10")

    def each(self, cql: str, first: int, end: int) -> None:
        """With all its markers bound to each number in turn."""
        markers = cql.count("?")
        run_for_each(self.client, cql, ((c,) * markers for c in range(first, end)), self.level)

    def seconds_to_read(self, partition: int) -> float:
        start = time.perf_counter()
        reply = self.client.execute(self._select, Options([partition.to_bytes(4)], self.level))
        took = time.perf_counter() - start
        if reply.error:
            raise RefusedError(reply.message)
        assert len(reply.rows) == 1
        return took

    def advance_queue(self, first: int, end: int) -> None:
        self.each(INSERT, first + 1, end + 1)
        self.each(DELETE + " AND c = ?", first, end)


def _rows(table: Partitions) -> None:
    table.each(INSERT, 0, table.rows)
    table.each(DELETE + " AND c = ?", 0, table.rows - 1)


def _expiry(table: Partitions) -> None:
    table.each(INSERT, table.rows, table.rows + 1)
    table.each(f"{INSERT} USING TTL {table.size.ttl_seconds}", 0, table.rows)
    time.sleep(table.size.ttl_seconds)


def _queue(table: Partitions) -> None:
    table.each(INSERT, 0, 1)
    for first in range(0, table.rows, ROWS_IN_STEP_OF_QUEUE):
        table.advance_queue(first, min(first + ROWS_IN_STEP_OF_QUEUE, table.rows))
        table.seconds_to_read(DELETED_FROM)


def _ranges(table: Partitions) -> None:
    table.each(INSERT, 0, table.rows)
    table.each(DELETE + " AND c < ?", 0, table.rows)


def _range(table: Partitions) -> None:
    table.each(INSERT, 0, table.rows)
    table.each(DELETE + " AND c < ?", table.rows - 1, table.rows)


def _partition(table: Partitions) -> None:
    table.each(INSERT, 0, table.rows)
    table.client.run(DELETE, Options(consistency=table.level))
    table.each(INSERT, table.rows, table.rows + 1)


def _nulls(table: Partitions) -> None:
    table.each(INSERT, table.rows, table.rows + 1)
    table.each(f"UPDATE k.t SET v = null, l = null WHERE k = {DELETED_FROM} AND c = ?", 0, table.rows)


def _list(table: Partitions) -> None:
    for number in range(table.rows // ROWS_FOR_EACH_OVERWRITE):
        update = f"UPDATE k.t SET l = [{number}, 2, 3, 4, 5] WHERE k = {DELETED_FROM} AND c = 0"
        table.client.run(update, Options(consistency=table.level))


PATTERNS: dict[str, tuple[str, Callable[[Partitions], None]]] = {
    "rows": ("A DELETE each", _rows),
    "expiry": ("Their TTL", _expiry),
    "queue": ("A queue", _queue),
    "ranges": ("Overlapping ranges, one for each row", _ranges),
    "range": ("One range", _range),
    "partition": ("The whole partition", _partition),
    "nulls": ("Nulls in every column", _nulls),
    "list": (f"Overwrites of a list, one for {ROWS_FOR_EACH_OVERWRITE} rows", _list),
}
PATTERNS_FOR_SPACE = ("rows", "expiry", "queue")


def _cost_over_plain(table: Partitions, is_queue_in_use: bool = False) -> float:
    """The ratio of the two partitions' median times."""
    pairs: list[tuple[float, float]] = []
    for number in range(READS_OF_QUEUE if is_queue_in_use else READS):
        if is_queue_in_use:
            table.advance_queue(table.rows + number, table.rows + number + 1)
        table.seconds_to_read(PLAIN)  # The first read after a write is slower, whatever it reads.
        pairs.append((table.seconds_to_read(PLAIN), table.seconds_to_read(DELETED_FROM)))
    return statistics.median(tried for _, tried in pairs) / statistics.median(plain for plain, _ in pairs)


def _measure_pattern(trial: Trial[Server], server: Server, name: str, key: str) -> None:
    with Connection(server.port, 4) as client:
        table = Partitions(client, server.setup.nodes, trial.size)
        PATTERNS[name][1](table)
        time.sleep(0 if name == "queue" else trial.size.seconds_after_deleting)
        trial.record(f"{key}.read", [_cost_over_plain(table, is_queue_in_use=name == "queue")])
    server.stop_cleanly()
    server.start()
    with Connection(server.port, 4) as client:
        table.use(client)
        trial.record(f"{key}.first", [table.seconds_to_read(DELETED_FROM) * 1000])
        trial.record(f"{key}.restarted", [_cost_over_plain(table)])


def measure_reads(nodes: str, trial: Trial[Server]) -> None:
    for name in PATTERNS:
        key = f"deletes.{nodes}.{name}"
        with trial.kind(SETUPS[nodes]) as server:
            try:
                _measure_pattern(trial, server, name, key)
            except RefusedError:
                if isinstance(server, SibilaServer):
                    raise
                trial.record(f"{key}.refused", [1])


def measure_space(nodes: str, trial: Trial[SibilaServer]) -> None:
    for name in PATTERNS_FOR_SPACE:
        with trial.kind(SETUPS[nodes]) as server:
            with watched(server.folder) as sizes, Connection(server.port, 4) as client:
                PATTERNS[name][1](Partitions(client, server.setup.nodes, trial.size))
            waited = await_shrinking(server.folder, max(sizes), trial.size.patience_seconds)
            trial.record(f"deletes.{nodes}.{name}.left", [folder_bytes(server.folder) / max(sizes)])
            trial.record(f"deletes.{nodes}.{name}.waited", [waited])
