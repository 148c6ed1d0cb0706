"""Measures what a view costs, beside Cassandra's views. docs/benchmarks.md gives the method."""

import argparse
import statistics
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, replace

from harness import usage
from harness.wire import Connection

from bench.cassandra_server import CassandraServer
from bench.generator import Run, Shape, generate
from bench.server import Server, Setup
from bench.sibila_server import SibilaServer

STATIONS = 1000
RUNS = 3
COPIES = {
    "plain": "",
    "view": "CREATE MATERIALIZED VIEW kept AS SELECT * FROM readings "
    "WHERE day IS NOT NULL AND station IS NOT NULL AND ts IS NOT NULL "
    "PRIMARY KEY ((day, station), ts) WITH CLUSTERING ORDER BY (ts DESC)",
    "totals": "CREATE MATERIALIZED VIEW kept AS SELECT day, station, count(*) AS n, max(temperature) AS top "
    "FROM readings GROUP BY day, station PRIMARY KEY (day, station)",
    "stream": "ALTER TABLE readings WITH cdc = true",
}
FLOOD_MEGABYTES = 128
FLOOD_CONNECTIONS = 64


@dataclass
class Keyspace:
    """Readings, with one of the copies."""

    server: Server
    name: str
    shape: Shape

    def create(self) -> None:
        self.ingest(STATIONS)
        if COPIES[self.name]:
            with Connection(self.server.port) as client:
                client.run(f'USE "{self.name}"')
                client.run(COPIES[self.name])

    def ingest(self, rows: int) -> Run:
        (run,) = generate(self.server.url, ["ingest"], replace(self.shape, rows=rows), keyspace=self.name)
        self.shape = self.shape.after(run)
        return run

    def read(self, workload: str, table: str, operations: int) -> Run:
        written = replace(self.shape, rows=self.shape.first_row, first_row=0)
        options = {"keyspace": self.name, "readings": table, "operations": operations}
        return generate(self.server.url, [workload], written, **options)[0]


def cpu_micros(server: Server, work: Callable[[], Run]) -> float:
    """For each operation, with all that it sets off: the median of the runs that follow one to warm up."""
    costs = []
    for _ in range(1 + RUNS):
        before = server.cpu_seconds()
        run = work()
        server.await_quiet()
        costs.append((server.cpu_seconds() - before) / run.work * 1e6)
    return statistics.median(costs[1:])


def measure(server: Server, rows: int) -> dict[str, float]:
    is_sibila = isinstance(server, SibilaServer)
    costs = {}
    for name in COPIES if is_sibila else ["plain", "view"]:
        keyspace = Keyspace(server, name, Shape(rows, STATIONS, replication_factor=server.setup.nodes))
        keyspace.create()
        count = rows // 4 if name == "totals" else rows
        costs[f"write, {name}"] = cpu_micros(server, lambda: keyspace.ingest(count))  # noqa: B023
        if name != "view" or not is_sibila:
            continue
        server.flush()
        for workload, operations in (("point", rows), ("slice", rows // 20)):
            for table in ("readings", "kept"):
                costs[f"{workload}, {'view' if table == 'kept' else 'plain'}"] = cpu_micros(
                    server,
                    lambda: keyspace.read(workload, table, operations),  # noqa: B023
                )
    return costs


def flood(server: Server, rows: int) -> None:
    """Writes to a table with totals from many connections, and prints how far its view fell behind."""
    keyspace = Keyspace(server, "totals", Shape(rows, STATIONS, replication_factor=server.setup.nodes))
    keyspace.create()
    keyspace.shape = replace(keyspace.shape, connections=FLOOD_CONNECTIONS)
    most_pending = longest_lag = 0
    with ThreadPoolExecutor() as pool, Connection(server.port) as client:
        writing = pool.submit(keyspace.ingest, rows)
        while wait([writing], timeout=0.2).not_done:
            (row,) = client.run("SELECT pending_writes, lag_ms FROM system_views.views").rows
            pending, lag = (int.from_bytes(cell or b"") for cell in row)
            most_pending, longest_lag = max(most_pending, pending), max(longest_lag, lag)
    peak = max(usage.resident_megabytes(pid, "VmHWM") for pid in server.pids)
    print(
        f"{server.setup.nodes} nodes: {writing.result().per_second:.0f} writes a second, at most "
        f"{most_pending} pending for {longest_lag} ms, {peak:.0f} of {FLOOD_MEGABYTES} MB"
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nodes", type=int, nargs="+", default=[1, 3])
    parser.add_argument(
        "--rows", type=int, default=200_000, help="of a run on one node; more nodes get fewer"
    )
    parser.add_argument("--only", choices=["sibila", "cassandra"])
    parser.add_argument("--flood", action="store_true", help="measure the backlog instead")
    options = parser.parse_args()
    if options.flood:
        for nodes in options.nodes:
            with SibilaServer(Setup(nodes=nodes, memory=f"{FLOOD_MEGABYTES}M")) as flooded:
                flood(flooded, options.rows // nodes)
        return 0
    print("| Nodes | Server | Operation | CPU µs | Times the plain one |\n|---|---|---|---|---|")
    for nodes in options.nodes:
        for kind in (SibilaServer, CassandraServer):
            if options.only not in (None, kind.option):
                continue
            with kind(Setup(nodes=nodes)) as server:
                costs = measure(server, options.rows // nodes)
            for operation, cost in costs.items():
                ratio = cost / costs[operation.split(",")[0] + ", plain"]
                print(f"| {nodes} | {kind.name} | {operation} | {cost:.1f} | {ratio:.2f} |", flush=True)
    return 0


if __name__ == "__main__":
    sys.exit(main())
