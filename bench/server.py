"""What the benchmarks need of a server: one node or several, on loopback."""

import os
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, Literal, Self

from harness import usage

KEYSPACE = "sibila_bench"


@dataclass(frozen=True)
class Setup:
    nodes: int = 1
    sync: Literal["periodic", "always"] = "periodic"
    small: bool = False
    """With little memory, as for a test suite."""
    memory: str = "1G"
    """Sibila's --memory. If it is not this default, Cassandra's memtables and its cache are held to it."""
    repair_seconds: int | None = None
    """Sibila's --repair-interval, if not its default."""


class Server(ABC):
    """A context manager, which starts it on an empty folder and removes that at the end."""

    name: ClassVar[str]
    option: ClassVar[str]
    """What --only calls it."""
    warm_up_runs: ClassVar[int]
    """The least. More follow while it still gains speed."""
    bulk_workload: ClassVar[str] = "ingest"
    """What loads many rows that are read only after a flush."""

    port: int

    def __init__(self, setup: Setup) -> None:
        self.setup = setup

    @staticmethod
    @abstractmethod
    def version() -> str: ...

    @property
    @abstractmethod
    def pids(self) -> list[int]: ...

    @abstractmethod
    def start(self) -> None: ...

    @abstractmethod
    def stop_cleanly(self) -> None:
        """Keeps the data."""

    @abstractmethod
    def remove(self) -> None: ...

    @abstractmethod
    def flush(self) -> None:
        """Moves all writes from memory to table files."""

    @abstractmethod
    def compacted_bytes(self) -> int:
        """Of the files of the flushed readings, with their indexes and filters."""

    @property
    def url(self) -> str:
        return f"cql://127.0.0.1:{self.port}"

    def cpu_seconds(self) -> float:
        """Over all nodes. It goes on rising through a flush()."""
        return sum(map(usage.cpu_seconds, self.pids))

    def await_quiet(self) -> None:
        usage.await_quiet(
            lambda: self.cpu_seconds() / self.setup.nodes, lambda: any(map(usage.has_work_waiting, self.pids))
        )

    def pin(self, to_one_core: bool) -> None:
        cores = os.sched_getaffinity(0)
        for pid in self.pids:
            usage.set_cores(pid, {max(cores)} if to_one_core else cores)

    def __enter__(self) -> Self:
        try:
            self.start()
        except BaseException:
            self.remove()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.remove()
