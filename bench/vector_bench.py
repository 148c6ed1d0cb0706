"""Measures vector search beside Cassandra's and the bare library's. docs/benchmarks.md gives the method."""

import argparse
import itertools
import statistics
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import hnswlib
import numpy as np
from harness import usage
from harness.notation import int32, short_bytes
from harness.replies import Opcode, Reply
from harness.wire import Connection, Options

from bench import vector_data
from bench.cassandra_server import CassandraServer
from bench.server import Server, Setup
from bench.sibila_server import SibilaServer
from bench.vector_data import DataSet, Vectors

NEAREST = 10
TAGS = 100
"""A filter on one keeps 1% of the rows."""
IN_FLIGHT = 32
RUNS = 3
SECONDS_A_RUN = 2
QUERIES_AT_A_TIME = 200
"""A timed run ends after such a part of the queries, since all may take Cassandra a minute."""
EQUAL_RECALL = 0.005
"""The others search as little as brings them within this of Sibila's recall."""
DATA_SETS = {"fashion-mnist": vector_data.fashion_mnist, "wordnet": vector_data.wordnet}


@dataclass(frozen=True)
class Figures:
    recall: float
    per_cpu_second: float
    effort: str = ""


def encoded(vector: Vectors) -> bytes:
    return vector.astype(">f4").tobytes()


def recall_of(found: Sequence[Sequence[int]], data: DataSet, is_filtered: bool) -> float:
    """Rows may tie, so any counts that is no farther than the true tenth."""
    rows, queries = data.rows.astype(np.float64), data.queries.astype(np.float64)
    # Both data sets' similarities order rows as this does, since WordNet's have unit length.
    distances = (rows**2).sum(axis=1) - 2 * queries @ rows.T
    hits = 0
    for number, (to_rows, ids) in enumerate(zip(distances, found, strict=True)):
        allowed = to_rows[number % TAGS :: TAGS] if is_filtered else to_rows
        tenth = np.partition(allowed, NEAREST - 1)[NEAREST - 1]
        hits += sum(
            to_rows[row] <= tenth + 1e-6 and (not is_filtered or row % TAGS == number % TAGS)
            for row in set(ids[:NEAREST])
        )
    return hits / (NEAREST * len(found))


class Table:
    """The vectors on one server."""

    def __init__(self, server: Server, data: DataSet) -> None:
        self.server, self.data = server, data
        self._run(
            "CREATE KEYSPACE ann WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}",
            f"CREATE TABLE ann.t (id int PRIMARY KEY, tag int, v vector<float, {data.rows.shape[1]}>)",
            "CREATE INDEX ON ann.t (tag) USING 'sai'",
            "CREATE INDEX ON ann.t (v) USING 'sai' "
            f"WITH OPTIONS = {{'similarity_function': '{data.similarity}'}}",
        )

    def write(self, ids: Iterable[int]) -> float:
        """Gives the CPU seconds until they are all indexed."""
        before = self.server.cpu_seconds()
        values = ([int32(row), int32(row % TAGS), encoded(self.data.rows[row])] for row in ids)
        for _ in self._for_each("INSERT INTO ann.t (id, tag, v) VALUES (?, ?, ?)", values):
            pass
        self.server.await_quiet()
        while isinstance(self.server, SibilaServer) and self.status("waiting_rows") > 0:
            self.server.await_quiet()
        return self.server.cpu_seconds() - before

    def status(self, column: str) -> int:
        return int.from_bytes(
            self._run(f"SELECT {column} FROM system_views.vector_indexes").rows[0][0] or b""
        )

    def search(self, is_filtered: bool, limit: int = NEAREST, part: slice = slice(None)) -> list[list[int]]:
        cql = (
            f"SELECT id FROM ann.t {'WHERE tag = ?' if is_filtered else ''} ORDER BY v ANN OF ? LIMIT {limit}"
        )
        values = (
            [int32(number % TAGS), encoded(query)][0 if is_filtered else 1 :]
            for number, query in enumerate(self.data.queries[part])
        )
        replies = sorted(self._for_each(cql, values), key=lambda reply: reply.stream)
        return [[int.from_bytes(row[0] or b"") for row in reply.rows] for reply in replies]

    def measure(self, is_filtered: bool, least_recall: float = 0) -> Figures:
        """Cassandra has no setting for recall, but finds more of the nearest under a greater LIMIT."""
        for limit in (NEAREST, 15, 20, 30, 50, 100):
            recall = recall_of(self.search(is_filtered, limit), self.data, is_filtered)
            if recall >= least_recall:
                break
        firsts = itertools.cycle(range(0, len(self.data.queries), QUERIES_AT_A_TIME))
        rates = []
        for _ in range(self.server.warm_up_runs + RUNS):
            before = self.server.cpu_seconds()
            queries, start = 0, time.monotonic()
            while time.monotonic() < start + SECONDS_A_RUN:
                first = next(firsts)
                queries += len(self.search(is_filtered, limit, slice(first, first + QUERIES_AT_A_TIME)))
            rates.append(queries / (self.server.cpu_seconds() - before))
        return Figures(recall, statistics.median(rates[-RUNS:]), f"LIMIT {limit}")

    def _run(self, *statements: str) -> Reply:
        with Connection(self.server.port) as client:
            return [client.run(statement) for statement in statements][-1]

    def _for_each(self, cql: str, all_values: Iterable[list[bytes]]) -> Iterator[Reply]:
        with Connection(self.server.port, 4) as client:
            head = short_bytes(client.prepare(cql).statement_id)

            def receive() -> Reply:
                reply = client.receive()
                assert reply.error is None, reply.message
                return reply

            sent = 0
            for sent, values in enumerate(all_values, 1):
                client.send(Opcode.EXECUTE, head + Options(values).encode(4), stream=sent % 30_000)
                if sent > IN_FLIGHT:
                    yield receive()
            for _ in range(min(sent, IN_FLIGHT)):
                yield receive()


def show(data: DataSet, who: str, case: str, figures: Figures) -> None:
    cells = [data.name, who, case, f"{figures.recall:.3f}", f"{figures.per_cpu_second:,.0f}", figures.effort]
    print("|", " | ".join(cells), "|", flush=True)


def show_build(data: DataSet, who: str, seconds: float, memory: str) -> None:
    print(
        f"{data.name}, {who}: loaded and indexed in {seconds:.1f} CPU s; {memory}",
        file=sys.stderr,
        flush=True,
    )


def with_half_replaced(data: DataSet) -> DataSet:
    """Each even row gets the vector of another, moved a little, so that no new one equals an old one."""
    rows = data.rows.copy()
    noise = np.random.default_rng(1).normal(0, 0.1 * rows.std(), rows[::2].shape)
    rows[::2] = np.roll(rows[::2], 1, axis=0) + noise
    if data.similarity == "cosine":
        rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    return replace(data, rows=rows)


def measure_sibila(data: DataSet, memory: str) -> list[Figures]:
    """Gives the figures without a filter, and with one."""
    with SibilaServer(Setup(memory=memory)) as server:
        table = Table(server, data)
        seconds = table.write(range(len(data.rows)))
        peak = usage.resident_megabytes(server.pids[0], "VmHWM")
        show_build(
            data, "Sibila", seconds, f"graphs of {table.status('bytes') >> 20} MB, {peak:.0f} MB at most"
        )
        server.flush()
        table.search(False)
        server.await_quiet()
        figures = [table.measure(is_filtered) for is_filtered in (False, True)]
        show(data, "Sibila", "All rows", figures[0])
        show(data, "Sibila", "1% filter", figures[1])
        table.data = with_half_replaced(data)
        table.write(range(0, len(data.rows), 2))
        show(data, "Sibila", "Half replaced", table.measure(False))
        peak = usage.resident_megabytes(server.pids[0], "VmHWM")
        print(f"{data.name}, Sibila: {peak:.0f} MB at most since its restart", file=sys.stderr)
        return figures


def measure_cassandra(data: DataSet, ours: list[Figures]) -> None:
    with CassandraServer(Setup()) as server:
        table = Table(server, data)
        seconds = table.write(range(len(data.rows)))
        show_build(data, "Cassandra", seconds, "a heap of 8 GB")
        server.flush()
        for is_filtered, case in ((False, "All rows"), (True, "1% filter")):
            show(data, "Cassandra", case, table.measure(is_filtered, ours[is_filtered].recall - EQUAL_RECALL))


def measure_library(data: DataSet, ours: Figures) -> None:
    """On floats, with the options of our graphs, on one thread and with no server."""
    graph = hnswlib.Index("l2" if data.similarity == "euclidean" else "ip", data.rows.shape[1])
    graph.init_index(len(data.rows), M=16, ef_construction=100)
    graph.set_num_threads(1)
    start = time.thread_time()
    graph.add_items(data.rows)
    show_build(data, "hnswlib", time.thread_time() - start, f"{graph.index_file_size() >> 20} MB")
    for beam in (10, 12, 16, 20, 24, 32, 40, 48, 64, 80, 96, 128, 192, 256):
        graph.set_ef(beam)
        recall = recall_of(graph.knn_query(data.queries, NEAREST)[0].tolist(), data, False)
        if recall >= ours.recall - EQUAL_RECALL:
            break
    rates = []
    for _ in range(RUNS):
        start = time.thread_time()
        graph.knn_query(data.queries, NEAREST)
        rates.append(len(data.queries) / (time.thread_time() - start))
    show(data, "hnswlib", "All rows", Figures(recall, statistics.median(rates), f"ef {beam}"))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", choices=DATA_SETS)
    parser.add_argument("--memory", default="2G", help="Sibila's")
    parser.add_argument("--only-sibila", action="store_true")
    options = parser.parse_args()
    data = DATA_SETS[options.data]()
    print("| Data | Who | Case | Recall at 10 | Queries a CPU second | With |\n|---|---|---|---|---|---|")
    ours = measure_sibila(data, options.memory)
    if not options.only_sibila:
        measure_library(data, ours[0])
        measure_cassandra(data, ours)
    return 0


if __name__ == "__main__":
    sys.exit(main())
