"""Requests that return little, and data that is dead: neither should cost much."""

import random
import struct
import subprocess
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from harness import usage
from harness.bulk import create_table, run_for_each
from harness.notation import int32, value
from harness.replies import Opcode
from harness.wire import DEFAULTS, Connection, Options

from bench.folder_watch import await_shrinking
from bench.parts.large import await_index
from bench.server import Setup
from bench.sibila_server import LITTLE_MEMORY, SibilaServer
from bench.trial import RUNS, Trial

CROWD, LIMIT = 150, 10
ELEMENTS_IN_WRITE = 10_000
CELL_BYTES = 10_000


def _connect(server: SibilaServer) -> Connection:
    client = Connection(server.port, 4)
    client.socket.settimeout(None)
    return client


def _cost(server: SibilaServer, work: Callable[[], None]) -> tuple[float, float]:
    """Its milliseconds, and the server's peak of resident megabytes meanwhile."""
    (pid,) = server.pids
    usage.reset_peak_of_memory(pid)
    start = time.perf_counter()
    work()
    return (time.perf_counter() - start) * 1000, usage.resident_megabytes(pid, "VmHWM")


def measure_crowd(trial: Trial[SibilaServer]) -> None:
    """Each client has its own range of the index, which holds from a tenth of the rows down to LIMIT."""
    rows = trial.size.indexed_rows
    bounds = [rows - 1 - max(LIMIT, rows // 10 * number // CROWD) for number in range(1, CROWD + 1)]
    with trial.kind(LITTLE_MEMORY) as server, ExitStack() as stack:
        with _connect(server) as client:
            create_table(client, "t (k int PRIMARY KEY, x int)")
            client.run("CREATE INDEX by_x ON k.t (x) USING 'sai'")
            await_index(client, "k", "by_x")
            run_for_each(client, "INSERT INTO k.t (k, x) VALUES (?, ?)", ((k, k) for k in range(rows)))
        server.flush()
        clients = {stack.enter_context(_connect(server)): bound for bound in bounds}

        def ask_at_once() -> None:
            for client, bound in clients.items():
                query = f"SELECT k, x FROM k.t WHERE x > {bound} LIMIT {LIMIT}"
                client.send(Opcode.QUERY, value(query.encode()) + DEFAULTS.encode(4))
            for client, bound in clients.items():
                reply = client.receive()
                assert len({k for k, _ in reply.rows}) == LIMIT, reply.message
                assert all(k == x and x and int.from_bytes(x) > bound for k, x in reply.rows)

        before = server.cpu_seconds()
        milliseconds, megabytes = _cost(server, ask_at_once)
        trial.record("crowd.size", [rows])
        trial.record("crowd.cpu", [(server.cpu_seconds() - before) * 1000])
        trial.record("crowd.time", [milliseconds])
        trial.record("crowd.memory", [megabytes])


def _fill_map(client: Connection, elements: int) -> None:
    create_table(client, "t (k int PRIMARY KEY, name text, m map<int, int>)")
    client.run("INSERT INTO k.t (k, name) VALUES (1, 'Tacna')")
    add = client.prepare("UPDATE k.t SET m = m + ? WHERE k = 1")
    for first in range(0, elements, ELEMENTS_IN_WRITE):
        keys = range(first, min(first + ELEMENTS_IN_WRITE, elements))
        entries = b"".join(struct.pack(">4i", 4, key, 4, key * 7) for key in keys)
        reply = client.execute(add, Options([int32(len(keys)) + entries]))
        assert reply.error is None, reply.message


def _select_after_restart(server: SibilaServer, selector: str, expected: bytes) -> tuple[float, float]:
    """Its milliseconds, and the megabytes by which it raised the server's memory."""
    server.flush()
    with _connect(server) as client:

        def select() -> None:
            assert client.run(f"SELECT {selector} FROM k.t WHERE k = 1").rows == [[expected]]

        idle = usage.resident_megabytes(server.pids[0])
        milliseconds, peak = _cost(server, select)
    return milliseconds, max(0, peak - idle)


def measure_map(trial: Trial[SibilaServer]) -> None:
    with trial.kind(Setup()) as server:
        with _connect(server) as client:
            _fill_map(client, trial.size.map_elements)
        trial.record("map.size", [trial.size.map_elements])
        for key, selector, expected in (("name", "name", b"Tacna"), ("element", "m[5]", int32(35))):
            costs = [_select_after_restart(server, selector, expected) for _ in range(RUNS)]
            trial.record(f"map.{key}_time", [milliseconds for milliseconds, _ in costs])
            trial.record(f"map.{key}_memory", [megabytes for _, megabytes in costs])


def _bytes_of_backup(server: SibilaServer) -> int:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "backup"
        subprocess.run([server.program(), "backup", server.url, file], check=True, stdout=subprocess.DEVNULL)
        return file.stat().st_size


def measure_expired_cells(trial: Trial[SibilaServer]) -> None:
    """The cells are in table files before they expire, and nothing is asked of the server afterwards."""
    cells, ttl = trial.size.expiring_cells, trial.size.ttl_seconds
    noise = random.Random(1)
    with trial.kind(Setup()) as server:
        with _connect(server) as client:
            create_table(client, "t (k int PRIMARY KEY, stays int, goes blob)")
            run_for_each(client, "INSERT INTO k.t (k, stays) VALUES (?, ?)", ((k, k) for k in range(cells)))
            update = client.prepare(f"UPDATE k.t USING TTL {ttl} SET goes = ? WHERE k = ?")
            for k in range(cells):
                reply = client.execute(update, Options([noise.randbytes(CELL_BYTES), int32(k)]))
                assert reply.error is None, reply.message
        expired_at = time.monotonic() + ttl
        server.flush()
        time.sleep(max(0, expired_at - time.monotonic()))
        written = cells * CELL_BYTES
        waited = await_shrinking(server.folder, written, trial.size.patience_seconds)
        trial.record("cells.size", [cells])
        trial.record("cells.waited", [waited])
        trial.record("cells.left", [usage.folder_bytes(server.folder) / written])
        trial.record("cells.backed_up", [_bytes_of_backup(server) / written])
        with _connect(server) as client:
            counts = client.run("SELECT count(stays), count(goes) FROM k.t").rows
            assert counts == [[cells.to_bytes(8), bytes(8)]]
