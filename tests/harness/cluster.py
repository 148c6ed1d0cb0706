"""Clusters of real processes, and the stock driver on them."""

import os
import signal
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

from cassandra import ConsistencyLevel
from cassandra.cluster import EXEC_PROFILE_DEFAULT, Cluster, ExecutionProfile
from cassandra.policies import ConstantReconnectionPolicy, FallthroughRetryPolicy, WhiteListRoundRobinPolicy
from cassandra.query import SimpleStatement, tuple_factory

from harness.cassandra import free_port
from harness.programs import Service, run


def eventually(holds: Callable[[], object], seconds: float = 90) -> None:
    deadline = time.monotonic() + seconds
    while not holds():
        assert time.monotonic() < deadline, "it did not come about"
        time.sleep(0.05)


class Node(Service):
    def __init__(
        self,
        host: str,
        port: int,
        folder: Path | None,
        *arguments: str,
        wrapper: Sequence[str] = (),
        name: str = "sibila",
    ) -> None:
        storage = ["--data", str(folder / host)] if folder else ["--ephemeral"]
        super().__init__(name, "--listen", host, *storage, *arguments, wrapper=wrapper)
        self.host, self.port = host, port

    @contextmanager
    def frozen(self) -> Iterator[None]:
        os.kill(self.pid, signal.SIGSTOP)
        try:
            # Its other threads run on until the one that got the signal has had its turn.
            threads = Path(f"/proc/{self.pid}/task")
            eventually(lambda: all("\tT (stopped)" in file.read_text() for file in threads.glob("*/status")))
            yield
        finally:
            os.kill(self.pid, signal.SIGCONT)

    def status(self) -> str:
        return run("sibila", "status", self.url).stdout

    def await_states(self, up: int, down: int = 0) -> None:
        eventually(lambda: ((text := self.status()).count("  up  "), text.count("  down  ")) == (up, down))

    @contextmanager
    def client(self) -> Iterator[Callable[..., list[tuple[Any, ...]]]]:
        """Runs statements with this node as their coordinator, and never retries one."""
        profile = ExecutionProfile(
            WhiteListRoundRobinPolicy([self.host]),
            FallthroughRetryPolicy(),
            row_factory=tuple_factory,
            request_timeout=60,
        )
        with Cluster(
            [self.host],
            self.port,
            execution_profiles={EXEC_PROFILE_DEFAULT: profile},
            reconnection_policy=ConstantReconnectionPolicy(0.1, None),
            max_schema_agreement_wait=0,
        ) as cluster:
            session = cluster.connect()

            def execute(cql: str, level: str = "QUORUM", serial: str = "SERIAL") -> list[tuple[Any, ...]]:
                levels = ConsistencyLevel.name_to_value
                return list(
                    session.execute(
                        SimpleStatement(cql, None, levels[level], serial_consistency_level=levels[serial])
                    )
                )

            yield execute


class Nodes(list[Node]):
    """On 127.0.0.1, .2 and so on, all started at once; in memory without a folder. A context manager."""

    def __init__(
        self, folder: Path | None, count: int = 3, *arguments: str, port: int = 0, name: str = "sibila"
    ) -> None:
        self.folder, self.port, self._name = folder, port or free_port(), name
        self._arguments = ("--seeds", ",".join(f"127.0.0.{n + 1}" for n in range(count)), *arguments)
        for _ in range(count):
            self.add()

    def add(self, *arguments: str) -> Node:
        """It is not yet started."""
        host = f"127.0.0.{len(self) + 1}"
        self.append(Node(host, self.port, self.folder, *self._arguments, *arguments, name=self._name))
        return self[-1]

    def __enter__(self) -> Self:
        with ThreadPoolExecutor(len(self)) as pool:
            list(pool.map(Node.start, self))
        for node in self:
            node.await_states(len(self))
        return self

    def __exit__(self, *_: object) -> None:
        with ThreadPoolExecutor(len(self)) as pool:
            list(pool.map(Node.stop, self))
