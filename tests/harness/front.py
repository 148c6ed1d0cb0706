"""A stand-in for a node of a cluster. It speaks version 4 only, and passes statements on to a real server."""

import contextlib
import socket
import socketserver
import ssl
import struct
import threading
from collections.abc import Callable
from typing import Any, Self

from harness.notation import Reader, int32, string, value
from harness.replies import Opcode
from harness.wire import Connection, frame


class Front:
    def __init__(
        self, backend_port: int, *, tls: ssl.SSLContext | None = None, login: tuple[str, str] | None = None
    ) -> None:
        self.rewrite: Callable[[str], str] = lambda text: text
        self.fault: Callable[[int, bytes], str | None] = lambda _opcode, _body: None
        """Given a request, "hang up", "ignore", or None to serve it."""
        self.requests: list[tuple[int, bytes]] = []
        self._backend_port, self._tls, self._login = backend_port, tls, login
        handler: Any = lambda client, *_: self._serve(client)  # noqa: E731
        self._server = socketserver.ThreadingTCPServer(("127.0.0.1", 0), handler)
        self._server.daemon_threads = True
        self.port = self._server.server_address[1]
        self.url = f"cql://127.0.0.1:{self.port}"

    def __enter__(self) -> Self:
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._server.shutdown()
        self._server.server_close()

    def count(self, opcode: Opcode, containing: bytes = b"") -> int:
        return sum(sent == opcode and containing in body for sent, body in self.requests)

    def _serve(self, client: socket.socket) -> None:
        with contextlib.suppress(OSError), Connection(self._backend_port, 4) as backend:
            if self._tls:
                client = self._tls.wrap_socket(client, server_side=True)
            with client, client.makefile("rb") as incoming:
                while len(header := incoming.read(9)) == 9:
                    version, _, stream, opcode, size = struct.unpack(">BBhBI", header)
                    body = incoming.read(size)
                    self.requests.append((opcode, body))
                    if (fault := self.fault(opcode, body)) == "hang up":
                        return
                    if fault is None:
                        flags, answer, content = self._answer(backend, version, opcode, body)
                        client.sendall(frame(0x84, answer, content, flags=flags, stream=stream))

    def _answer(self, backend: Connection, version: int, opcode: int, body: bytes) -> tuple[int, int, bytes]:
        if version != 4:
            return (
                0,
                Opcode.ERROR,
                int32(0x0A) + string(f"Invalid or unsupported protocol version ({version})"),
            )
        if opcode == Opcode.STARTUP and self._login:
            return 0, Opcode.AUTHENTICATE, string("org.apache.cassandra.auth.PasswordAuthenticator")
        if opcode in (Opcode.STARTUP, Opcode.REGISTER):
            return 0, Opcode.READY, b""
        if opcode == Opcode.OPTIONS:
            options = {"CQL_VERSION": "3.4.7", "COMPRESSION": "none", "PRODUCT_TYPE": "DATASTAX_APOLLO"}
            return (
                0,
                Opcode.SUPPORTED,
                b"\0\3" + b"".join(string(key) + b"\0\1" + string(text) for key, text in options.items()),
            )
        if opcode == Opcode.AUTH_RESPONSE:
            if self._login and Reader(body).value() == "\0{}\0{}".format(*self._login).encode():
                return 0, Opcode.AUTH_SUCCESS, value(None)
            return 0, Opcode.ERROR, int32(0x100) + string("Provided username and/or password are incorrect")
        if opcode == Opcode.QUERY:
            text = Reader(body).value() or b""
            body = value(self.rewrite(text.decode()).encode()) + body[4 + len(text) :]
        reply = backend.call(opcode, body)
        return 0x08 if reply.warnings else 0, reply.opcode, reply.body
