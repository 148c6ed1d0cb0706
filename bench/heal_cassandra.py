"""Cassandra's side of heal_bench: the same rows, with its incremental repair and its bootstrap."""

import re
import signal
from collections.abc import Callable
from functools import partial

from harness import usage
from harness.cluster import eventually

from bench.cassandra_server import CassandraServer
from bench.generator import Shape, generate
from bench.server import KEYSPACE, Setup


def cpu_seconds(server: CassandraServer, work: Callable[[], object]) -> float:
    """Until its compactions have ended. A node that `work` adds counts from its start."""
    before = server.cpu_seconds()
    work()
    server.await_quiet()
    return server.cpu_seconds() - before


def await_nodes_up(server: CassandraServer, count: int) -> None:
    eventually(lambda: server.nodetool("status", only=0).count("\nUN ") == count, 300)


def measure_repairs(server: CassandraServer, shape: Shape, write_scattered: Callable[[str], None]) -> None:
    # The first node has a copy of every range, so its repair is of them all.
    repair = partial(server.nodetool, "repair", KEYSPACE, only=0)
    for label, options in (("after the load", []), ("with nothing new", []), ("that is full", ["--full"])):
        print(f"A round {label}: {cpu_seconds(server, partial(repair, *options)):.1f} CPU s", flush=True)

    server.nodetool("disablehandoff")
    server.nodes[2].kill(signal.SIGTERM)
    await_nodes_up(server, 2)
    write_scattered(server.url)
    server.nodes[2].start()
    await_nodes_up(server, 3)
    server.await_quiet()
    print(f"Mending a scattered 1% of {shape.rows:,}: {cpu_seconds(server, repair):.1f} CPU s", flush=True)


def measure_moves(server: CassandraServer, shape: Shape) -> None:
    cost = cpu_seconds(server, lambda: server.add_node().start())
    joiner = server.nodes[-1]
    share = re.search(rf"{re.escape(joiner.host)} .* ([\d.]+)%", server.nodetool("status", KEYSPACE, only=0))
    assert share, "the new node is not listed"
    moved = shape.rows * float(share[1]) / 100
    print(f"A join: {moved / cost:,.0f} rows per CPU s, with {usage.cpu_seconds(joiner.pid):.1f} s its own")
    cost = cpu_seconds(server, lambda: server.nodetool("decommission", only=len(server.nodes) - 1))
    print(f"A decommission: {moved / cost:,.0f} rows per CPU s", flush=True)


def measure(shape: Shape, write_scattered: Callable[[str], None]) -> None:
    with CassandraServer(Setup(nodes=3)) as server:
        generate(server.url, [server.bulk_workload], shape, consistency="ALL")
        server.flush()
        measure_repairs(server, shape, write_scattered)
        measure_moves(server, shape)
