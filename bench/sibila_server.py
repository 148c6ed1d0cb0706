"""Sibila, with its default settings."""

import resource
import shutil
import subprocess
import tempfile
from pathlib import Path

from harness.cluster import Nodes
from harness.programs import ROOT, Sibila
from harness.usage import folder_bytes

from bench.server import Server, Setup


def _cpu_seconds_of_ended_children() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


class SibilaServer(Server):
    name = "Sibila"
    warm_up_runs = 2

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.folder = Path(tempfile.mkdtemp(prefix="sibila-bench-"))
        sync = ("--sync", setup.sync)
        self._nodes = (
            Nodes(self.folder, setup.nodes, *sync) if setup.nodes > 1 else [Sibila(self.folder, *sync)]
        )
        self._cpu_before_restart = 0.0

    @staticmethod
    def version() -> str:
        """The last commit that changed the program."""
        command = ["git", "-C", str(ROOT), "log", "-1", "--format=%h", "--", "src", "include", "cmake"]
        return subprocess.check_output(command, text=True).strip()

    @property
    def pids(self) -> list[int]:
        return [node.pid for node in self._nodes]

    def start(self) -> None:
        (self._nodes if isinstance(self._nodes, Nodes) else self._nodes[0]).__enter__()
        self.port = self._nodes[0].port

    def stop_cleanly(self) -> None:
        before = _cpu_seconds_of_ended_children()
        for node in self._nodes:
            node.stop()
        self._cpu_before_restart += _cpu_seconds_of_ended_children() - before

    def remove(self) -> None:
        for node in self._nodes:
            node.kill()
        shutil.rmtree(self.folder)

    def cpu_seconds(self) -> float:
        return self._cpu_before_restart + super().cpu_seconds()

    def flush(self) -> None:
        self.stop_cleanly()
        self.start()
        self.await_quiet()

    def compacted_bytes(self) -> int:
        """It cannot be told to compact, so this is what its own compactions leave."""
        self.await_quiet()
        return folder_bytes(self.folder, "*.sst")
