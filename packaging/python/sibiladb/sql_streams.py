"""The client of `sibila arrow`, whose protocol is in src/tools/arrow/arrow.h and channel.h."""

import json
import os
import socket
import struct
import subprocess
import tempfile
import weakref
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import IO, NoReturn

import pyarrow as pa

from sibiladb import SibilaError, _program

_FRAME_HEADER = struct.Struct(">cQ")
_END, _ERROR = b"Z", b"E"
_SECONDS_TO_END = 5


class Streams:
    """One run of the program, which reads any number of streams at once."""

    def __init__(self, arguments: Sequence[str], password: str | None) -> None:
        environment = dict(os.environ)
        if password is not None:
            environment["SIBILA_PASSWORD"] = password  # Any user of the machine can read a command line.
        self.failure: SibilaError | None = None
        """The latest, since DuckDB passes on only its text, inside an error of its own."""
        self._open: weakref.WeakSet[socket.socket] = weakref.WeakSet()
        self._stderr = tempfile.TemporaryFile()  # noqa: SIM115
        self._control, theirs = _socket_pair()
        with theirs:
            self._process = subprocess.Popen(
                [str(_program.path()), "arrow", *arguments],
                stdin=theirs.fileno(),
                stdout=subprocess.PIPE,
                stderr=self._stderr,
                env=environment,
                start_new_session=True,  # Ctrl-C is to end a query, and not the connection.
            )
        self.close = weakref.finalize(self, _end, self._process, self._control, self._open, self._stderr)
        """Ends the program, and fails the streams that are being read."""
        assert self._process.stdout
        with self._process.stdout as output:
            greeting = output.readline().decode()
        if not greeting.startswith("ready "):
            reason = self._exit_message()
            self.close()
            raise SibilaError(reason)
        self.keyspace = greeting.removeprefix("ready ").strip()
        """The one that the target names, or empty."""

    def read(self, request: Mapping[str, object]) -> pa.RecordBatchReader:
        messages = self._messages(request)
        schema = pa.ipc.read_schema(next(messages))
        return pa.RecordBatchReader.from_batches(
            schema, (pa.ipc.read_record_batch(message, schema) for message in messages)
        )

    def describe(self, table: str) -> tuple[pa.Schema, int | None]:
        """With an estimate of its rows."""
        schema, *estimate = self._messages({"table": table, "describe": True})
        return pa.ipc.read_schema(schema), int(estimate[0].to_pybytes()) if estimate else None

    def fail(self, message: str) -> NoReturn:
        self.failure = SibilaError(message)
        raise self.failure from None

    def _messages(self, request: Mapping[str, object]) -> Iterator[pa.Buffer]:
        stream, theirs = _socket_pair()
        self._open.add(stream)
        with stream:
            try:
                with theirs:
                    socket.send_fds(self._control, [b"\0"], [theirs.fileno()])
                stream.sendall(json.dumps(request).encode())
                stream.shutdown(socket.SHUT_WR)
                while True:
                    kind, size = _FRAME_HEADER.unpack(_receive(stream, _FRAME_HEADER.size))
                    if kind == _END:
                        return
                    payload = _receive(stream, size)
                    if kind == _ERROR:
                        self.fail(payload.to_pybytes().decode(errors="replace"))
                    yield payload
            except (OSError, EOFError):
                self.fail(f"The rows were cut short. {self._exit_message()}")

    def _exit_message(self) -> str:
        if not self.close.alive:
            return "The connection is closed"
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(_SECONDS_TO_END)
        self._stderr.seek(0)
        said = self._stderr.read().decode(errors="replace").strip().removeprefix("sibila: ")
        return said or f"The sibila program ended with the status {self._process.returncode}"


def _socket_pair() -> tuple[socket.socket, socket.socket]:
    """Both ends block, even if the application has set a default timeout."""
    pair = socket.socketpair()
    for end in pair:
        end.setblocking(True)
    return pair


def _receive(stream: socket.socket, size: int) -> pa.Buffer:
    """Into Arrow's memory, which DuckDB's threads can free without Python's lock."""
    buffer = pa.allocate_buffer(size)
    rest = memoryview(buffer)
    while rest:
        received = stream.recv_into(rest, 0, socket.MSG_WAITALL)
        if received == 0:
            raise EOFError
        rest = rest[received:]
    return buffer


def _end(
    process: subprocess.Popen[bytes],
    control: socket.socket,
    streams: weakref.WeakSet[socket.socket],
    stderr: IO[bytes],
) -> None:
    for each in (control, *streams):
        with suppress(OSError):  # It has ended already.
            each.shutdown(socket.SHUT_RDWR)
    control.close()
    stderr.close()
    try:
        process.wait(_SECONDS_TO_END)
    except subprocess.TimeoutExpired:  # It still waits for a server.
        process.kill()
        process.wait()
