"""A proxy on loopback that makes a server seem far away."""

import contextlib
import math
import queue
import socket
import threading
import time
from typing import Self


class Delay:
    """Adds `round_trip` seconds, half in each direction. A context manager."""

    def __init__(self, server_port: int, round_trip: float) -> None:
        self._server_port, self._one_way = server_port, round_trip / 2
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"cql://127.0.0.1:{self._listener.getsockname()[1]}"
        self.round_trips = 0
        """How often a client has spoken after the server did."""
        self.allowance = math.inf
        """What clients say after so many round trips is lost."""
        self._server_spoke = True

    def __enter__(self) -> Self:
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self) -> None:
        with contextlib.suppress(OSError):
            while True:
                client = self._listener.accept()[0]
                server = socket.create_connection(("127.0.0.1", self._server_port))
                for source, sink in ((client, server), (server, client)):
                    sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    line: queue.SimpleQueue[tuple[float, bytes]] = queue.SimpleQueue()
                    threading.Thread(
                        target=self._take, args=(source, line, source is client), daemon=True
                    ).start()
                    threading.Thread(target=self._give, args=(line, sink), daemon=True).start()

    def _take(
        self, source: socket.socket, line: queue.SimpleQueue[tuple[float, bytes]], is_client: bool
    ) -> None:
        with contextlib.suppress(OSError):
            while data := source.recv(1 << 16):
                self.round_trips += is_client and self._server_spoke
                self._server_spoke = not is_client
                if self.round_trips <= self.allowance:
                    line.put((time.monotonic() + self._one_way, data))
        line.put((0, b""))

    def _give(self, line: queue.SimpleQueue[tuple[float, bytes]], sink: socket.socket) -> None:
        with contextlib.suppress(OSError), sink:
            for due, data in iter(line.get, (0, b"")):
                time.sleep(max(0, due - time.monotonic()))
                sink.sendall(data)
