import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from harness import usage
from harness.cluster import Nodes
from harness.wire import QUORUM, Connection, Options

READS = 40
MEMORY_MB = 512


@pytest.mark.parametrize(("copies", "is_flushed"), [(3, False), (2, True)])
def test_many_reads_of_a_large_blob_at_once_all_succeed(tmp_path, copies, is_flushed):
    blob = random.Random(1).randbytes(15_000_000)
    with Nodes(tmp_path, 3, "--memory", f"{MEMORY_MB}M") as nodes:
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
