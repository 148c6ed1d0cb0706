"""Sibila's own programs, as processes of a test."""

import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from harness.wire import Client

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"


def program(name: str) -> str:
    """BUILD_PRESET names the preset to test; by default, the optimised one. A whole path is kept.

    TESTED_SIBILA names a `sibila` of another build.
    """
    if name == "sibila":
        name = os.environ.get("TESTED_SIBILA", name)
    path = ROOT / "build" / os.environ.get("BUILD_PRESET", "release") / "bin" / name
    if not path.exists():
        raise FileNotFoundError(f"{path} has not been built; run ./dev test")
    return str(path)


def tool(name: str) -> str:
    """A program that was installed beside this Python."""
    return str(Path(sys.executable).parent / name)


def run(name: str, *arguments: str | Path, stdin: str = "") -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        [program(name), *map(str, arguments)], input=stdin, capture_output=True, text=True, timeout=300
    )


def run_in_own_network(*python_arguments: str) -> str:
    """Python's output, from namespaces where it may make any network, and reach nothing outside it."""
    as_root = [] if os.geteuid() == 0 else ["--user", "--map-root-user"]
    command = [
        "unshare",
        *as_root,
        "--net",
        "--mount",
        "--pid",
        "--fork",
        "--kill-child",
        sys.executable,
        *python_arguments,
    ]
    environment = os.environ | {"PYTHONPATH": str(ROOT / "tests"), "PATH": os.environ["PATH"] + ":/usr/sbin"}
    return subprocess.check_output(command, env=environment, text=True, timeout=300)


class Service:
    """A program that prints `ready URL`, on a free port that it keeps over restarts. A context manager."""

    def __init__(
        self,
        name: str,
        *arguments: str | Path,
        environment: dict[str, str] | None = None,
        wrapper: Sequence[str] = (),
    ) -> None:
        self.name = name
        """Of the program that the next start runs."""
        self._wrapper = wrapper
        self._arguments = [*map(str, arguments)]
        self._environment = {**os.environ, **(environment or {})}
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        self._process: subprocess.Popen[bytes] | None = None
        self.port = 0
        self.url = ""

    @property
    def pid(self) -> int:
        assert self._process, "it is not running"
        return self._process.pid

    @property
    def log(self) -> str:
        return os.pread(self._log.fileno(), 1 << 24, 0).decode(errors="replace")

    def start(self) -> Self:
        self._process = subprocess.Popen(
            [*self._wrapper, program(self.name), "serve", *self._arguments, "--port", str(self.port)],
            stdout=subprocess.PIPE,
            stderr=self._log,
            env=self._environment,
        )
        assert self._process.stdout
        line = self._process.stdout.readline().decode()
        assert line.startswith("ready "), f"it did not start: {self.log}"
        self.url = line.split()[1]
        self.port = int(self.url.rsplit(":", 1)[1])
        return self

    def stop(self, how: signal.Signals = signal.SIGTERM) -> None:
        if process := self._process:
            self._process = None
            process.send_signal(how)
            try:
                process.communicate(timeout=60)
            finally:
                process.kill()
            assert process.returncode == (0 if how == signal.SIGTERM else -how), self.log

    def wait(self) -> int:
        """For it to end by itself."""
        assert self._process
        self._process.communicate(timeout=60)
        status, self._process = self._process.returncode, None
        return status

    def kill(self) -> None:
        self.stop(signal.SIGKILL)

    def __enter__(self) -> Self:
        return self.start()

    def __exit__(self, *_: object) -> None:
        self.stop()
        self._log.close()


class Sibila(Service):
    """`sibila serve`, in memory unless it is given a folder."""

    def __init__(self, folder: Path | None = None, *arguments: str | Path) -> None:
        super().__init__("sibila", *(["--data", str(folder)] if folder else ["--ephemeral"]), *arguments)


class Host(Client):
    """A node without a server (tests/host), which also takes FLUSH, SWEEP and RESTART. A context manager."""

    def __init__(self) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="sibila-host-")
        self._process = subprocess.Popen(
            [program("script_host"), self._folder.name], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        assert self._process.stdout
        super().__init__(self._send_now, self._process.stdout.read)

    def _send_now(self, data: bytes) -> None:
        assert self._process.stdin
        self._process.stdin.write(data)
        self._process.stdin.flush()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        try:
            self._process.communicate(timeout=60)
        finally:
            self._process.kill()
            self._folder.cleanup()
        assert self._process.returncode == 0
