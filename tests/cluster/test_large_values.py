import random
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from harness import usage
from harness.bulk import create_table
from harness.cluster import Nodes
from harness.notation import value
from harness.programs import Sibila, run
from harness.replies import Opcode
from harness.wire import QUORUM, Connection, Options

READS = 40
MEMORY_MB = 512
# A busy machine must not turn a right answer into a timeout.
PATIENT = ("--read-timeout-ms", "100000", "--write-timeout-ms", "100000")


@pytest.mark.parametrize(("copies", "is_flushed"), [(3, False), (2, True)])
def test_many_reads_of_a_large_blob_at_once_all_succeed(tmp_path, copies, is_flushed):
    blob = random.Random(1).randbytes(15_000_000)
    with Nodes(tmp_path, 3, "--memory", f"{MEMORY_MB}M", *PATIENT) as nodes:
        with nodes[0].client() as execute, Connection(nodes.port) as client:
            replication = f"'class': 'SimpleStrategy', 'replication_factor': {copies}"
            execute(f"CREATE KEYSPACE ks WITH replication = {{{replication}}}")
            execute("CREATE TABLE ks.t (k int PRIMARY KEY, v blob)")
            client.run("INSERT INTO ks.t (k, v) VALUES (1, ?)", Options([blob], consistency=QUORUM))
        for node in nodes if is_flushed else []:
            node.stop()
            node.start()
        for node in nodes:
            node.await_states(3)
        logged = [len(node.log) for node in nodes]

        def read(number):
            with Connection(nodes.port, host=nodes[number % 3].host) as reader:
                options = Options(consistency=QUORUM, page_size=100)
                return reader.run("SELECT v FROM ks.t WHERE k = 1", options).rows == [[blob]]

        with ThreadPoolExecutor(READS) as pool:
            assert all(pool.map(read, range(READS)))
        for node, start in zip(nodes, logged, strict=True):
            assert " is down" not in node.log[start:]
            assert usage.resident_megabytes(node.pid, "VmHWM") < 1.25 * MEMORY_MB


def test_clients_that_pause_for_a_second_keep_their_connections(tmp_path):
    blob = random.Random(1).randbytes(15_000_000)
    with Sibila(tmp_path, "--memory", "256M", "--read-timeout-ms", "100") as server, ExitStack() as stack:
        clients = [stack.enter_context(Connection(server.port, 4)) for _ in range(8)]
        create_table(clients[0], "t (k int PRIMARY KEY, v blob)")
        clients[0].run("INSERT INTO k.t (k, v) VALUES (1, ?)", Options([blob]))
        for client in clients:
            client.send(Opcode.QUERY, value(b"SELECT v FROM k.t WHERE k = 1") + Options(page_size=1).encode(4))
        time.sleep(1)
        with ThreadPoolExecutor(len(clients)) as pool:
            assert all(pool.map(lambda client: client.receive().rows == [[blob]], clients))


def test_a_map_larger_than_the_memory_is_repaired(tmp_path):
    elements, memory_mb, draw = 2800, 256, random.Random(1)
    with Nodes(
        tmp_path, 3, "--memory", f"{memory_mb}M", "--sync", "periodic", "--no-healing", *PATIENT
    ) as nodes:
        with nodes[0].client() as execute:
            execute(
                "CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 3}"
            )
            execute("CREATE TABLE ks.t (k int PRIMARY KEY, m map<int, blob>)")
        nodes[2].stop()
        with Connection(nodes.port) as client:
            for key in range(elements):
                value = draw.randbytes(100_000)
                client.run(f"UPDATE ks.t SET m[{key}] = ? WHERE k = 1", Options([value], consistency=QUORUM))
        nodes[2].start()
        for node in nodes:
            node.await_states(3)
        logged = [len(node.log) for node in nodes]

        assert run("sibila", "repair", nodes[0].url).stdout.endswith("Repaired\n")
        with nodes[2].client() as execute:
            assert execute(f"SELECT m[{elements - 1}] FROM ks.t WHERE k = 1", "ONE") == [(value,)]
        assert usage.folder_bytes(tmp_path / nodes[2].host) > elements * len(value)
        for node, start in zip(nodes, logged, strict=True):
            assert " is down" not in node.log[start:]
            assert usage.resident_megabytes(node.pid, "VmHWM") < 1.25 * memory_mb
