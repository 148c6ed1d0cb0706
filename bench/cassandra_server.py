"""Cassandra, with the settings that suit it best."""

import signal
import subprocess

from harness.cassandra import VERSION, Cassandra, fetch, free_port
from harness.cluster import eventually
from harness.usage import folder_bytes

from bench.server import KEYSPACE, Server, Setup

# Those of its conf/jvm17-server.options. Its start script also turns assertions on, which only costs time.
_COLLECTOR_OPTIONS = [
    "-XX:+ParallelRefProcEnabled",
    "-XX:MaxTenuringThreshold=1",
    "-XX:G1HeapRegionSize=16m",
    "-XX:G1RSetUpdatingPauseTimePercent=5",
    "-XX:MaxGCPauseMillis=300",
    "-XX:InitiatingHeapOccupancyPercent=70",
]

# As often as Sibila, but as tolerant of a slow disk as with its default of ten seconds.
_PERIODIC_SYNC = {"commitlog_sync_period": "1000ms", "periodic_commitlog_sync_lag_block": "15000ms"}

_MEMORY_LIMITS = ("memtable_heap_space", "memtable_offheap_space", "file_cache_size")


class CassandraServer(Server):
    name = "Cassandra"
    option = "cassandra"
    warm_up_runs = 8
    # Far quicker than a row at a time. It leaves each partition whole, which can only help the reads.
    bulk_workload = "backfill"

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.port, storage_port = free_port(), free_port()
        hosts = [f"127.0.0.{n + 1}" for n in range(setup.nodes)]
        self._jmx_ports: list[int] = []
        self.nodes: list[Cassandra] = []
        seeds = {
            "class_name": "org.apache.cassandra.locator.SimpleSeedProvider",
            "parameters": [{"seeds": ",".join(f"{host}:{storage_port}" for host in hosts)}],
        }
        self._settings = {
            "storage_port": storage_port,
            "seed_provider": [seeds],
            **(_PERIODIC_SYNC if setup.sync == "periodic" else {}),
            **(dict.fromkeys(_MEMORY_LIMITS, f"{setup.memory}iB") if setup.memory != Setup.memory else {}),
            # Its default: the nodes share the cores.
            **({"concurrent_writes": 32} if setup.nodes > 1 else {}),
        }
        for _ in hosts:
            self.add_node()

    def add_node(self) -> Cassandra:
        """It is not yet started."""
        setup = self.setup
        # Without AlwaysPreTouch, the first use of each page of the heap would be charged to a workload.
        options = [] if setup.small else [*_COLLECTOR_OPTIONS, "-XX:+AlwaysPreTouch"]
        # A node that joins later must have heard from the others before it takes its share.
        ring_delay_ms = 2000 if len(self.nodes) < setup.nodes else 20_000
        self._jmx_ports.append(free_port())
        self.nodes.append(
            Cassandra(
                self.port,
                host=f"127.0.0.{len(self.nodes) + 1}",
                heap="512M" if setup.small else "8G" if setup.nodes == 1 else "4G",
                benchmark=True,
                sync=setup.sync,
                settings=self._settings,
                java_options=[
                    *options,
                    f"-Dcassandra.jmx.local.port={self._jmx_ports[-1]}",
                    f"-Dcassandra.ring_delay_ms={ring_delay_ms}",
                ],
            )
        )
        return self.nodes[-1]

    @staticmethod
    def version() -> str:
        return VERSION

    @property
    def pids(self) -> list[int]:
        return [node.pid for node in self.nodes]

    def start(self) -> None:
        for node in self.nodes:
            node.start()
        if self.setup.nodes > 1:
            eventually(lambda: self.nodetool("status").count("\nUN ") == self.setup.nodes**2, 300)

    def stop_cleanly(self) -> None:
        for node in self.nodes:
            node.kill(signal.SIGTERM)

    def remove(self) -> None:
        for node in self.nodes:
            node.stop()

    def flush(self) -> None:
        self.nodetool("flush")
        self.await_quiet()

    def compacted_bytes(self) -> int:
        self.nodetool("compact", KEYSPACE, "readings")
        self.await_quiet()
        return sum(folder_bytes(node.folder / "data" / KEYSPACE, "readings-*/*") for node in self.nodes)

    def nodetool(self, *arguments: str, only: int | None = None) -> str:
        """What it prints for each node in turn, or for the one with that index."""
        folder = self.nodes[0].folder
        java = [
            "java",
            "-XX:TieredStopAtLevel=1",
            *(f"--add-opens=java.base/{name}=ALL-UNNAMED" for name in ("sun.nio.ch", "jdk.internal.ref")),
            f"-Dlogback.configurationFile={folder / 'logback.xml'}",
            f"-Duser.home={folder}",
        ]
        nodetool = [*java, "-cp", f"{fetch()}/*", "org.apache.cassandra.tools.NodeTool", "-h", "127.0.0.1"]
        return "".join(
            subprocess.check_output([*nodetool, "-p", str(port), *arguments], text=True)
            for port in (self._jmx_ports if only is None else [self._jmx_ports[only]])
        )
