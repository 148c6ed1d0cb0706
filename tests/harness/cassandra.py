"""Fetches Apache Cassandra from Maven and runs one node on loopback, until interrupted.

The real server is the judge of Sibila's answers and the yardstick of its speed. Needs Java 17 and Maven.
"""

import argparse
import fcntl
import json
import os
import random
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal, Self

VERSION = "5.0.9"
HOST = "127.0.0.1"
START_SECONDS = 240
# Below the ephemeral ones, in another order in each process.
_PORTS = iter(random.Random().sample(range(10_000, 32_768), 5000))

_POM = f"""<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>sibila</groupId><artifactId>judge</artifactId><version>1</version>
  <dependencies><dependency>
    <groupId>org.apache.cassandra</groupId><artifactId>cassandra-all</artifactId><version>{VERSION}</version>
  </dependency></dependencies>
</project>
"""

_LOGBACK = """<configuration>
  <appender name="out" class="ch.qos.logback.core.ConsoleAppender">
    <encoder><pattern>%date %level %logger{0} %msg%n</pattern></encoder>
  </appender>
  <root level="WARN"><appender-ref ref="out"/></root>
</configuration>
"""

_OPENED_PACKAGES = {
    "java.base": "java.io java.lang java.lang.module java.lang.ref java.lang.reflect java.math java.net "
    "java.nio java.util java.util.concurrent java.util.concurrent.atomic sun.nio.ch jdk.internal.loader "
    "jdk.internal.math jdk.internal.misc jdk.internal.module jdk.internal.ref jdk.internal.reflect "
    "jdk.internal.util jdk.internal.util.jar",
    "java.management.rmi": "com.sun.jmx.remote.internal.rmi",
    "java.rmi": "sun.rmi.registry sun.rmi.server",
    "java.sql": "java.sql",
    "jdk.management": "com.sun.management.internal",
    "jdk.unsupported": "sun.misc",
}

# Quick to start, and to change schema and passwords. No other answer depends on these.
_TEST_OPTIONS = [
    "-XX:TieredStopAtLevel=1",
    "-Dcassandra.unsafesystem=true",
    "-Dcassandra.test.flush_local_schema_changes=false",
    "-Dcassandra.role_password_update_min_interval_in_ms=0",
]

# A busy test machine must not turn a right answer into a timeout.
_PATIENT_SETTINGS: dict[str, object] = {
    f"{kind}_timeout": "120000ms"
    for kind in (
        "read_request",
        "range_request",
        "write_request",
        "counter_write_request",
        "truncate_request",
        "request",
        "native_transport",
    )
}

# Those of its cassandra.yaml, which a table's `memtable` option may name.
_STOCK_MEMTABLES = {
    "skiplist": {"class_name": "SkipListMemtable"},
    "trie": {"class_name": "TrieMemtable"},
    "default": {"inherits": "skiplist"},
}

# Those of its cassandra_latest.yaml, and what else makes it faster.
_BENCHMARK_SETTINGS: dict[str, object] = {
    "storage_compatibility_mode": "NONE",
    "memtable": {"configurations": {"trie": {"class_name": "TrieMemtable"}, "default": {"inherits": "trie"}}},
    "memtable_allocation_type": "offheap_objects",
    "sstable": {"selected_format": "bti"},
    "column_index_size": "4KiB",
    "key_cache_size": "0MiB",
    "default_compaction": {
        "class_name": "UnifiedCompactionStrategy",
        "parameters": {"scaling_parameters": "T4"},
    },
    "commitlog_disk_access_mode": "auto",
    "trickle_fsync": True,
    "paxos_variant": "v2",
    "file_cache_enabled": True,
    "concurrent_writes": 128,
}


class CassandraError(Exception):
    """Cassandra could not be fetched or started."""


def cache_folder() -> Path:
    """Where downloads are kept between runs."""
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "sibila"


def free_port() -> int:
    """Never the same twice, and none that the kernel may give to another socket before it is used."""
    for port in _PORTS:
        with suppress(OSError), socket.create_server((HOST, port)):
            return port
    raise OSError("No port is free")


def _program(name: str) -> str:
    if path := shutil.which(name):
        return path
    raise CassandraError(f"{name} is not installed; Cassandra needs Java 17 and Maven")


def fetch() -> Path:
    """The folder of Cassandra's jars, downloaded on first use."""
    jars = cache_folder() / f"cassandra-{VERSION}"
    jars.parent.mkdir(parents=True, exist_ok=True)
    with (jars.parent / "cassandra.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if jars.is_dir():
            return jars
        print(f"Fetching Apache Cassandra {VERSION} from Maven into {jars}", file=sys.stderr)
        with tempfile.TemporaryDirectory(dir=jars.parent) as project:
            Path(project, "pom.xml").write_text(_POM)
            goal = ["dependency:copy-dependencies", "-DincludeScope=runtime", "-DoutputDirectory=jars"]
            maven = subprocess.run(
                [_program("mvn"), "-B", "-q", *goal], cwd=project, capture_output=True, text=True
            )
            if maven.returncode != 0:
                raise CassandraError(f"Maven could not fetch Cassandra:\n{maven.stdout[-2000:]}")
            Path(project, "jars").rename(jars)
    return jars


def _listening(host: str, port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((host, port)) == 0


class Cassandra:
    """One node with a data folder of its own, which `stop` removes. Also a context manager.

    It behaves as a stock node does, but that it allows materialized views. With `benchmark` it has its
    fastest settings and the full compiler. `sync="always"` makes it sync its commit log before each reply.
    """

    def __init__(
        self,
        port: int = 0,
        *,
        host: str = HOST,
        heap: str | None = None,
        benchmark: bool = False,
        sync: Literal["periodic", "always"] = "periodic",
        settings: dict[str, object] | None = None,
        java_options: Sequence[str] = (),
        restartable: bool = False,
    ) -> None:
        self.host = host
        self._java_options = java_options
        self._restartable = restartable
        self._overrides = settings or {}
        self.port = port or free_port()
        self._heap = heap or ("8G" if benchmark else "2G")
        self._benchmark = benchmark
        self._sync = sync
        self._folder: Path | None = None
        self._process: subprocess.Popen[bytes] | None = None

    @property
    def url(self) -> str:
        return f"cql://{self.host}:{self.port}"

    @property
    def pid(self) -> int:
        assert self._process, "Cassandra is not running"
        return self._process.pid

    @property
    def folder(self) -> Path:
        assert self._folder, "Cassandra has not been started"
        return self._folder

    def launch(self) -> None:
        """Starts the process and returns at once."""
        jars = fetch()
        if _listening(self.host, self.port):
            raise CassandraError(f"port {self.port} is in use")
        folder = self._folder = self._folder or Path(tempfile.mkdtemp(prefix="sibila-cassandra-"))
        (folder / "triggers").mkdir(exist_ok=True)
        (folder / "logback.xml").write_text(_LOGBACK)
        (folder / "cassandra.yaml").write_text(json.dumps(self._settings(), indent=1))  # JSON is YAML
        with (folder / "log").open("wb") as log:
            self._process = subprocess.Popen(
                self._command(jars, folder), cwd=folder, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )

    def start(self) -> Self:
        """Starts the process and returns once it takes connections."""
        self.launch()
        assert self._process and self._folder
        deadline = time.monotonic() + START_SECONDS
        try:
            while not _listening(self.host, self.port):
                if self._process.poll() is not None or time.monotonic() > deadline:
                    log = (self._folder / "log").read_text(errors="replace")
                    raise CassandraError(f"Cassandra did not start:\n{log[-4000:]}")
                time.sleep(0.02)
        except BaseException:
            self.stop()
            raise
        return self

    def wait(self) -> int:
        assert self._process, "Cassandra is not running"
        return self._process.wait()

    def kill(self, how: signal.Signals = signal.SIGKILL) -> None:
        """Keeps its folder, for another start."""
        if self._process:
            self._process.send_signal(how)
            self._process.wait()

    def stop(self) -> None:
        self.kill()
        if self._folder:
            shutil.rmtree(self._folder)
        self._process = self._folder = None

    def __enter__(self) -> Self:
        return self.start()

    def __exit__(self, *_: object) -> None:
        self.stop()

    def _settings(self) -> dict[str, object]:
        storage_port = free_port()
        seeds = {
            "class_name": "org.apache.cassandra.locator.SimpleSeedProvider",
            "parameters": [{"seeds": f"{self.host}:{storage_port}"}],
        }
        periodic = {"commitlog_sync": "periodic", "commitlog_sync_period": "10000ms"}
        return {
            "cluster_name": "Test Cluster",
            "num_tokens": 16,
            "partitioner": "org.apache.cassandra.dht.Murmur3Partitioner",
            "endpoint_snitch": "SimpleSnitch",
            "listen_address": self.host,
            "rpc_address": self.host,
            "storage_port": storage_port,
            "native_transport_port": self.port,
            "seed_provider": [seeds],
            "auto_snapshot": False,
            "materialized_views_enabled": True,
            # The tests fill the usual 10 MiB, and it then forgets statements as soon as they are prepared.
            "prepared_statements_cache_size": "512MiB",
            "memtable": {"configurations": _STOCK_MEMTABLES},
            **(periodic if self._sync == "periodic" else {"commitlog_sync": "batch"}),
            **_PATIENT_SETTINGS,
            **(_BENCHMARK_SETTINGS if self._benchmark else {}),
            **self._overrides,
        }

    def _command(self, jars: Path, folder: Path) -> list[str]:
        return [
            _program("java"),
            f"-javaagent:{next(jars.glob('jamm-*.jar'))}",
            f"-Xms{self._heap}",
            f"-Xmx{self._heap}",
            "-XX:+UseG1GC",
            *self._java_options,
            *([] if self._benchmark or self._restartable else _TEST_OPTIONS),
            *(
                f"--add-opens={module}/{package}=ALL-UNNAMED"
                for module, packages in _OPENED_PACKAGES.items()
                for package in packages.split()
            ),
            "-Dfile.encoding=UTF-8",
            "-Duser.timezone=UTC",  # a timestamp written without a zone is read in the server's
            "-Djdk.attach.allowAttachSelf=true",
            "-Dio.netty.tryReflectionSetAccessible=true",
            "-Djava.net.preferIPv4Stack=true",
            "-Dcassandra-foreground=yes",
            "-Dcassandra.skip_wait_for_gossip_to_settle=0",
            f"-Dcassandra.config={(folder / 'cassandra.yaml').as_uri()}",
            f"-Dcassandra.storagedir={folder}",
            f"-Dcassandra.triggers_dir={folder / 'triggers'}",
            f"-Dlogback.configurationFile={folder / 'logback.xml'}",
            "-cp",
            f"{jars}/*",
            "org.apache.cassandra.service.CassandraDaemon",
        ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, default=9042, help="0 picks one (default: 9042)")
    parser.add_argument("--heap", help="such as 512M (default: 2G, or 8G for a benchmark)")
    parser.add_argument("--benchmark", action="store_true", help="use its fastest settings")
    parser.add_argument("--sync", choices=["periodic", "always"], default="periodic")
    options = parser.parse_args()

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with Cassandra(
            options.port, heap=options.heap, benchmark=options.benchmark, sync=options.sync
        ) as cassandra:
            print(f"ready {cassandra.url}", flush=True)
            print(f"Cassandra {VERSION} runs as process {cassandra.pid}; Ctrl-C stops it", file=sys.stderr)
            raise CassandraError(f"Cassandra stopped by itself, with status {cassandra.wait()}")
    except CassandraError as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 0


if __name__ == "__main__":
    sys.exit(main())
