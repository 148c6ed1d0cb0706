"""Redis, as a picture of a server whose requests cost little more than their frames."""

import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from harness.cassandra import free_port
from harness.cluster import eventually

from bench.server import Server, Setup

# Its log is synced each second, as Sibila's is. It is spared snapshots, and the rewriting of that log.
_SETTINGS = {
    "bind": "127.0.0.1",
    "appendonly": "yes",
    "appendfsync": "everysec",
    "auto-aof-rewrite-percentage": "0",
    "save": "",
    "loglevel": "warning",
}


class RedisServer(Server):
    name = "Redis"
    option = "redis"
    warm_up_runs = 2

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.port = free_port()
        self._folder = Path(tempfile.mkdtemp(prefix="sibila-redis-"))
        self._process: subprocess.Popen[bytes] | None = None

    @staticmethod
    def version() -> str:
        return str(re.findall(r"v=(\S+)", subprocess.check_output(["redis-server", "-v"], text=True))[0])

    @property
    def pids(self) -> list[int]:
        return [self._process.pid] if self._process else []

    @property
    def address_options(self) -> list[str]:
        """For its own tools."""
        return ["-h", _SETTINGS["bind"], "-p", str(self.port)]

    def ask(self, *arguments: str, stdin: bytes = b"") -> str:
        """What redis-cli prints, which is nothing while the server takes no connections."""
        command = ["redis-cli", *self.address_options, *arguments]
        return subprocess.run(command, input=stdin, capture_output=True).stdout.decode().strip()

    def start(self) -> None:
        settings = _SETTINGS | {"port": str(self.port), "dir": str(self._folder)}
        options = [word for name, value in settings.items() for word in (f"--{name}", value)]
        self._process = subprocess.Popen(["redis-server", *options], stdout=subprocess.DEVNULL)
        eventually(lambda: self.ask("PING") == "PONG", 10)

    def stop_cleanly(self) -> None:
        if self._process:
            self._process.terminate()
            self._process.wait()

    def remove(self) -> None:
        self.stop_cleanly()
        shutil.rmtree(self._folder)

    def flush(self) -> None:
        """It puts no work off."""

    def compacted_bytes(self) -> int:
        raise NotImplementedError("Redis has no table files")
