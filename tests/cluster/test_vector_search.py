import random
import struct

import pytest
from harness.bulk import create_table
from harness.cluster import Nodes, eventually
from harness.notation import int32
from harness.replies import Code
from harness.wire import ONE, QUORUM, Connection, Options

pytestmark = pytest.mark.sanitized
ALL = 5


def create(client, copies):
    create_table(client, "t (k int PRIMARY KEY, tag text, v vector<float, 2>)", copies)
    client.run("CREATE INDEX ON k.t (v) USING 'sai' WITH OPTIONS = {'similarity_function': 'euclidean'}")
    client.run("CREATE INDEX ON k.t (tag) USING 'sai' WITH OPTIONS = {'case_sensitive': false}")


def write(client, key, point, level, tag="Old"):
    values = [int32(key), tag.encode(), struct.pack(">2f", *point)]
    client.run("INSERT INTO k.t (k, tag, v) VALUES (?, ?, ?)", Options(values, consistency=level))


def search(client, point, level, where="", limit=5):
    cql = f"SELECT k FROM k.t {where} ORDER BY v ANN OF {list(point)} LIMIT {limit}"
    reply = client.run(cql, Options(consistency=level))
    assert reply.warnings == []
    return [int.from_bytes(key) for (key,) in reply.rows]


def test_a_quorum_outvotes_a_replica_that_missed_writes(tmp_path):
    with Nodes(tmp_path, 3, "--sync", "periodic", "--no-healing") as (first, second, stale):
        with Connection(first.port) as client:
            create(client, 3)
            for key in range(100):
                write(client, key, (key, 0), ALL)
            stale.stop()
            for key in range(30):
                client.run(f"DELETE FROM k.t WHERE k = {key}", Options(consistency=QUORUM))
            write(client, 30, (500, 0), QUORUM)
            write(client, 31, (31, 0), QUORUM, "New")
            write(client, 99, (0, 1), QUORUM)
        stale.start()
        first.stop()
        stale.await_states(2, 1)
        with Connection(stale.port, host=stale.host) as client:
            assert search(client, (0, 0), ONE) == [0, 1, 2, 3, 4]
            assert search(client, (0, 0), QUORUM) == [99, 31, 32, 33, 34]
            assert search(client, (0, 0), QUORUM, "WHERE tag = 'old'") == [99, 32, 33, 34, 35]
            assert search(client, (0, 0), QUORUM, "WHERE k = 3") == []
            second.stop()
            stale.await_states(1, 2)
            refused = client.query("SELECT k FROM k.t ORDER BY v ANN OF [0, 0] LIMIT 1", Options(consistency=QUORUM))
            assert refused.error == Code.Unavailable


def test_rows_are_found_across_nodes_also_one_that_has_joined_and_with_one_killed(tmp_path):
    draw = random.Random(1)
    points = [(draw.randrange(1 << 20) / 1024, draw.randrange(1 << 20) / 1024) for _ in range(600)]

    def assert_exact(client, level):
        for x, y in points[:10]:
            nearest = sorted(range(len(points)), key=lambda k: (points[k][0] - x) ** 2 + (points[k][1] - y) ** 2)
            assert search(client, (x, y), level, limit=20) == nearest[:20]

    with Nodes(tmp_path, 3, "--sync", "periodic") as nodes, Connection(nodes.port) as client:
        create(client, 2)
        for key, point in enumerate(points):
            write(client, key, point, ALL)
        assert_exact(client, ONE)
        joined = nodes.add().start()
        for node in nodes:
            node.await_states(4)
        with Connection(nodes.port, host=joined.host) as on_joined:
            status = "SELECT vectors, waiting_rows FROM system_views.vector_indexes"
            eventually(lambda: [any(count or b"") for count in on_joined.run(status).rows[0]] == [True, False])
            assert_exact(on_joined, ONE)
            assert_exact(on_joined, ALL)
        nodes[1].kill()
        assert_exact(client, ONE)
