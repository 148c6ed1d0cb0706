"""Measures repair, backups and moves on three local nodes. docs/benchmarks.md gives the method."""

import argparse
import resource
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

from harness import usage
from harness.cluster import Node, Nodes
from harness.programs import run

from bench import heal_cassandra
from bench.generator import Shape, generate
from bench.server import KEYSPACE

MEMBERS = 3
STATIONS = 1000
ROWS_FOR_EACH_MISSED = 100
LATER_BACKUPS = 5
READS_PER_SECOND = 5000
SECONDS_OF_READS = 5
TOKENS = 2**64
RANGES = f"SELECT last_token, replicas FROM system.ranges WHERE keyspace_name = '{KEYSPACE}'"
READINGS = f"{KEYSPACE}.readings"


def command(*arguments: str) -> None:
    done = run("sibila", *arguments)
    assert done.returncode == 0, done.stderr


def cpu_seconds(running: list[Node], work: Callable[[], object]) -> float:
    """Over those nodes, until their compactions have ended. A node that `work` adds counts from its start."""

    def used() -> float:
        return sum(usage.cpu_seconds(node.pid) for node in running)

    before = used()
    work()
    usage.await_quiet(used, lambda: any(usage.has_work_waiting(node.pid) for node in running))
    return used() - before


def share_of(node: Node) -> float:
    """Of the ring, counting every copy that it holds."""
    with node.client() as execute:
        ranges = execute(RANGES, "ONE")
    widths = ((last - ranges[i - 1][0]) % TOKENS for i, (last, _) in enumerate(ranges))
    held = (any(each.startswith(f"{node.host}:") for each in replicas) for _, replicas in ranges)
    return float(sum(width for width, is_held in zip(widths, held, strict=True) if is_held)) / TOKENS


def latest_write(node: Node) -> object:
    """In one partition of that node's own copy."""
    with node.client() as execute:
        ((station, day),) = execute(f"SELECT station, day FROM {READINGS} LIMIT 1", "ONE")
        where = f"station = '{station}' AND day = '{day}'"
        return execute(f"SELECT max(writetime(temperature)) FROM {READINGS} WHERE {where}", "ONE")


def write_scattered(shape: Shape, url: str) -> None:
    """Writes every hundredth reading of each station again."""
    for first in range(0, shape.rows, STATIONS * ROWS_FOR_EACH_MISSED):
        generate(url, ["ingest"], replace(shape, first_row=first, rows=STATIONS))


def measure_repairs(nodes: Nodes, shape: Shape) -> float:
    """Gives the CPU seconds of the load."""
    url = nodes[0].url
    load = cpu_seconds(nodes, lambda: generate(url, ["ingest"], shape))
    print(f"The load of {shape.rows:,} rows: {load:.1f} CPU s", flush=True)
    for label, options in (("after the load", []), ("with nothing new", []), ("that is full", ["--full"])):
        cost = cpu_seconds(nodes, partial(command, "repair", url, *options))
        print(f"A round {label}: {cost:.2f} CPU s, or {cost / load:.2%} of the load", flush=True)
    return load


def measure_mending(nodes: Nodes, shape: Shape, load: float) -> None:
    url, members = nodes[0].url, nodes[:MEMBERS]
    nodes[2].stop()
    nodes[0].await_states(2, 1)
    write_scattered(shape, url)
    nodes[2].start()
    cpu_seconds(members, lambda: nodes[0].await_states(3))
    assert latest_write(nodes[2]) != latest_write(nodes[0]), "it has missed nothing"
    cost = cpu_seconds(members, lambda: command("repair", url))
    assert latest_write(nodes[2]) == latest_write(nodes[0]), "it has not been mended"
    times = cost / (load / ROWS_FOR_EACH_MISSED)
    print(f"Mending a scattered 1%: {cost:.2f} CPU s, or {times:.2f} times what writing it cost", flush=True)


def measure_backups(nodes: Nodes, shape: Shape, folder: Path) -> Shape:
    """Gives the table's shape afterwards."""

    def of_commands() -> float:
        used = resource.getrusage(resource.RUSAGE_CHILDREN)
        return used.ru_utime + used.ru_stime

    def back_up() -> tuple[float, int]:
        cpu_before, bytes_before = of_commands(), usage.folder_bytes(folder)
        cost = cpu_seconds(nodes, lambda: command("backup", nodes[0].url, str(folder)))
        return cost + of_commands() - cpu_before, usage.folder_bytes(folder) - bytes_before

    folder.mkdir()
    first_cost, first_bytes = back_up()
    print(f"A first backup: {first_bytes / 1e6:.0f} MB, and {first_cost:.2f} CPU s")
    step = shape.rows // ROWS_FOR_EACH_MISSED
    for _ in range(LATER_BACKUPS):
        added = replace(shape, first_row=shape.rows, rows=step)
        cpu_seconds(nodes, partial(generate, nodes[0].url, ["ingest"], added))
        shape = replace(shape, rows=shape.rows + step)
        cost, size = back_up()
        print(f"With 1% more: {size / first_bytes:.1%} of its bytes, {cost / first_cost:.1%} of its CPU")
    return shape


def measure_moves(nodes: Nodes, shape: Shape) -> None:
    running = nodes[:MEMBERS]
    began = time.monotonic()
    cost = cpu_seconds(running, lambda: running.append(nodes.add().start()))
    moved = shape.rows * share_of(nodes[-1])
    print(f"A join: {moved / cost:,.0f} rows per CPU s, in {time.monotonic() - began:.1f} s", flush=True)

    leaver = nodes[-1]
    running.remove(leaver)
    before = usage.cpu_seconds(leaver.pid)
    own = list[float]()

    def leave() -> None:
        command("decommission", leaver.url)
        own.append(usage.cpu_seconds(leaver.pid) - before)

    cost = cpu_seconds(running, leave) + own[0]
    leaver.wait()
    print(f"A decommission: {moved / cost:,.0f} rows per CPU s", flush=True)


def measure_latency(nodes: Nodes, shape: Shape) -> None:
    def p99_ms() -> float:
        options = {"rate": READS_PER_SECOND, "seconds": SECONDS_OF_READS, "in_flight": 1024}
        return generate(nodes[0].url, ["point"], shape, **options)[0].p99_ms

    _, usual = p99_ms(), p99_ms()
    with ThreadPoolExecutor(1) as pool:
        joining = pool.submit(nodes.add().start)
        during = p99_ms()
        joining.result()
    print(f"QUORUM read p99: {usual:.2f} ms, and {during:.2f} ms during a join")


def main() -> int:
    parser = argparse.ArgumentParser("./dev bench-heal", description=__doc__)
    parser.add_argument("--rows", type=int, default=20_000_000)
    parser.add_argument("--cassandra", action="store_true", help="measure Cassandra instead")
    arguments = parser.parse_args()
    shape = Shape(rows=arguments.rows, stations=STATIONS, replication_factor=3)
    if arguments.cassandra:
        heal_cassandra.measure(shape, partial(write_scattered, shape))
        return 0
    options = ("--sync", "periodic", "--memory", "1G", "--no-healing")
    with tempfile.TemporaryDirectory() as folder, Nodes(Path(folder), MEMBERS, *options) as nodes:
        load = measure_repairs(nodes, shape)
        shape = measure_backups(nodes, shape, Path(folder) / "backups")
        command("repair", nodes[0].url)
        measure_moves(nodes, shape)
        measure_mending(nodes, shape, load)
        print("With those rows written twice:")
        measure_moves(nodes, shape)
        measure_latency(nodes, shape)
    return 0


if __name__ == "__main__":
    sys.exit(main())
