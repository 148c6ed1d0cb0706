"""A running database."""

import subprocess
from datetime import timedelta
from typing import Self
from urllib.parse import urlsplit

from sibiladb import _program
from sibiladb._server import Server, SibilaError


class Database:
    """What `start` returns. It runs until `stop`, the end of its `with` block, or the end of this process."""

    host: str
    port: int
    url: str
    """cql://HOST:PORT, as Sibila's tools take it."""

    def __init__(self, server: Server, has_test_controls: bool) -> None:
        address = urlsplit(server.url)
        assert address.hostname and address.port, server.url
        self.host, self.port, self.url = address.hostname, address.port, server.url
        self._server = server
        self._has_test_controls = has_test_controls

    def advance_clock(self, seconds: float | timedelta) -> None:
        """Moves the database's clock on by whole seconds, so that TTLs expire."""
        whole = seconds // timedelta(seconds=1) if isinstance(seconds, timedelta) else int(seconds)
        self._control("advance_clock", whole)

    def time_out_next(self, requests: int = 1) -> None:
        """Answers that many reads or writes with a timeout."""
        self._control("time_out", requests)

    def unavailable_next(self, requests: int = 1) -> None:
        """Answers that many reads or writes with Unavailable."""
        self._control("unavailable", requests)

    def stop(self) -> None:
        """Returns once every node has ended, and raises if it had crashed. A second call does nothing."""
        self._server.stop()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def __repr__(self) -> str:
        return f"<sibiladb.Database {self.url}>"

    def _control(self, action: str, amount: int) -> None:
        if not self._has_test_controls:
            raise SibilaError("This needs start(test_controls=True)")
        statement = f"INSERT INTO system.test_controls (action, amount) VALUES ('{action}', {amount})"
        shell = subprocess.run(
            [_program.path(), "shell", self.url, "--execute", statement],
            env=_program.environment_without_settings(),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        if shell.returncode != 0:
            raise SibilaError(shell.stderr.strip())
