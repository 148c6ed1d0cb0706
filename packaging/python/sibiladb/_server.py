"""The process of a server or of a local cluster."""

import selectors
import subprocess
import tempfile

from sibiladb import _program

_SECONDS_TO_STOP = 30


class SibilaError(Exception):
    """The database did not start, crashed, or refused a test control or a read. The message says why."""


class Server:
    """It is made once the program has printed its `ready URL` line."""

    def __init__(self, arguments: list[str], timeout: float) -> None:
        # A file, since a pipe that nobody reads would fill and stop the server.
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        try:
            self._process = subprocess.Popen(
                [_program.path(), *arguments],
                env=_program.environment_without_settings(),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=self._log,
                text=True,
                start_new_session=True,  # Ctrl-C at a Python prompt is not meant for the database.
            )
        except OSError as error:
            self._log.close()
            raise SibilaError(f"Sibila did not start: {error}") from error
        try:
            line = self._first_line(timeout)
        except BaseException:
            self._end()
            raise
        if not line or not line.startswith("ready "):
            status, log = self._end()
            reason = f"it was not ready in {timeout:g} s" if line is None else f"exit status {status}"
            raise SibilaError(f"Sibila did not start: {reason}\n{log}".strip())
        self.url = line.split()[1]

    def stop(self) -> None:
        if self._log.closed:
            return
        status, log = self._end()
        if status != 0:
            raise SibilaError(f"Sibila has ended with the exit status {status}\n{log}".strip())

    def _first_line(self, timeout: float) -> str | None:
        """Empty if the process ends first, and None if the time does."""
        assert self._process.stdout
        with selectors.DefaultSelector() as selector:
            selector.register(self._process.stdout, selectors.EVENT_READ)
            return self._process.stdout.readline() if selector.select(timeout) else None

    def _end(self) -> tuple[int, str]:
        """Asks the process to stop, and kills it if it does not. Gives its exit status and its log."""
        self._process.terminate()
        try:
            self._process.communicate(timeout=_SECONDS_TO_STOP)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.communicate()
        with self._log:
            self._log.seek(0)
            return self._process.returncode, self._log.read().decode(errors="replace")
