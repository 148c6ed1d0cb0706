"""Sibila, with its default settings: this build, and the release that it is measured beside."""

import os
import resource
import shutil
import subprocess
import tempfile
from functools import cache
from pathlib import Path

from harness import usage
from harness.cluster import Nodes
from harness.programs import ROOT, Service, program

from bench.server import Server, Setup

RELEASE, RELEASE_COMMIT = "0.1.0", "187abbd"
# So little that the data of a part does not fit in the server's caches.
LITTLE_MEMORY = Setup(memory="128M")
BYTES_IN_BLOCK = 512


class SibilaServer(Server):
    name = "Sibila"
    option = "sibila"
    warm_up_runs = 2

    def __init__(self, setup: Setup, kept_folder: Path | None = None) -> None:
        super().__init__(setup)
        self._is_kept = kept_folder is not None
        self.folder = kept_folder or Path(tempfile.mkdtemp(prefix="sibila-bench-"))
        options = ["--sync", setup.sync, "--memory", setup.memory]
        if setup.repair_seconds:
            options += ["--repair-interval", str(setup.repair_seconds)]
        self._nodes: Nodes | list[Service] = (
            Nodes(self.folder, setup.nodes, *options, name=self.program())
            if setup.nodes > 1
            else [Service(self.program(), "--data", self.folder, *options)]
        )
        self._cpu_before_restart = 0.0
        self._written_before_restart = 0

    @staticmethod
    def program() -> str:
        """`./dev bench` names the tuned build."""
        return os.path.abspath(os.environ.get("BENCH_SIBILA") or program("sibila"))

    @staticmethod
    def version() -> str:
        """The last commit that changed the program."""
        command = ["git", "-C", str(ROOT), "log", "-1", "--format=%h", "--", "src", "include", "cmake"]
        commit = subprocess.check_output(command, text=True).strip()
        return f"{commit}, tuned" if "/tuned/" in SibilaServer.program() else commit

    @property
    def pids(self) -> list[int]:
        return [node.pid for node in self._nodes]

    def start(self) -> None:
        (self._nodes if isinstance(self._nodes, Nodes) else self._nodes[0]).__enter__()
        self.port = self._nodes[0].port

    def stop_cleanly(self) -> None:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        for node in self._nodes:
            node.stop()
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        self._cpu_before_restart += after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
        self._written_before_restart += (after.ru_oublock - before.ru_oublock) * BYTES_IN_BLOCK

    def remove(self) -> None:
        for node in self._nodes:
            node.kill()
        if not self._is_kept:
            shutil.rmtree(self.folder)

    def cpu_seconds(self) -> float:
        return self._cpu_before_restart + super().cpu_seconds()

    def written_bytes(self) -> int:
        """To the disk, log included. It goes on rising through a flush()."""
        written = self._written_before_restart + sum(
            usage.disk_bytes(pid, "write_bytes") for pid in self.pids
        )
        if not written:
            raise OSError(f"No write to {self.folder} was counted: set TMPDIR to a folder on a disk")
        return written

    def flush(self) -> None:
        """It cannot be told to, but a clean stop flushes all but a small log."""
        self.stop_cleanly()
        self.start()
        self.await_quiet()

    def compacted_bytes(self) -> int:
        """All that the folder holds beyond a new one. It cannot be told to compact."""
        with type(self)(self.setup) as new:
            new.flush()
            return self._bytes_when_stopped() - new._bytes_when_stopped()

    def _bytes_when_stopped(self) -> int:
        self.await_quiet()
        self.stop_cleanly()
        size = usage.folder_bytes(self.folder)
        self.start()
        return size


@cache
def _build_release() -> str:
    source = ROOT / "build" / RELEASE
    built = source / "build/release/bin/sibila"
    if not built.exists():
        source.mkdir(parents=True, exist_ok=True)
        archive = subprocess.check_output(["git", "-C", ROOT, "archive", RELEASE_COMMIT])
        subprocess.run(["tar", "-x", "-C", source], input=archive, check=True)
        subprocess.run([source / "dev", "run", "--version"], check=True)
    return str(built)


class ReleaseServer(SibilaServer):
    name = f"Release {RELEASE}"
    option = "release"

    @staticmethod
    def program() -> str:
        return os.path.abspath(os.environ.get("BENCH_RELEASE") or _build_release())

    @staticmethod
    def version() -> str:
        return RELEASE_COMMIT
