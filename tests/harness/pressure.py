"""Clients that ask much of a server's memory. Each leaves its connections open until its block ends."""

import resource
import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from harness.notation import value
from harness.replies import Opcode
from harness.wire import DEFAULTS, Connection, Options, frame


@contextmanager
def idle_connections(port: int, count: int, first_query: str) -> Iterator[list[Connection]]:
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    with ExitStack() as stack:
        clients = []
        for _ in range(count):
            clients.append(stack.enter_context(Connection(port, 4)))
            clients[-1].run(first_query)
        yield clients


@contextmanager
def readers_that_never_read(port: int, count: int, query: str) -> Iterator[list[Connection]]:
    request = frame(4, Opcode.QUERY, value(query.encode()) + Options(page_size=1_000_000).encode(4))
    with idle_connections(port, count, "SELECT key FROM system.local") as clients:
        for client in clients:
            client.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
            client.write(request * 20)
        yield clients


@contextmanager
def unfinished_requests(port: int, count: int, size: int) -> Iterator[list[Connection]]:
    request = frame(4, Opcode.QUERY, value(b" " * size) + DEFAULTS.encode(4))
    with idle_connections(port, count, "SELECT key FROM system.local") as clients:
        for client in clients:
            client.socket.settimeout(0.05)
            with suppress(OSError):
                client.write(request[:-1])
        yield clients


def flood_of_prepares(port: int, count: int, table: str) -> None:
    with Connection(port, 4) as client:
        for first in range(0, count, 100):
            for number in range(first, first + 100):
                client.send(
                    Opcode.PREPARE, value(f"SELECT c, v FROM {table} WHERE k = {number} AND c > ?".encode())
                )
            assert all(client.receive().error is None for _ in range(100))
