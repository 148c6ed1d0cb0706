"""What Spark splits a table by."""

import pytest
from harness.cluster import Nodes
from harness.programs import Sibila
from harness.wire import Connection
from views.keyspace import Keyspace

VALUE = "x" * 100
LEAST = -(2**63)


def fill(db, partitions, rows):
    db.do(
        "CREATE TABLE t (k int, c int, v text, PRIMARY KEY (k, c))", "CREATE TABLE empty (k int PRIMARY KEY)"
    )
    db.insert_many("t", "k, c, v", ((k, c, VALUE) for k in range(partitions) for c in range(rows)))


def estimates(client, table="t", source="size_estimates", more=""):
    """For each range: its start, its end, its partitions and their mean size."""
    reply = client.run(
        f"SELECT range_start, range_end, partitions_count, mean_partition_size FROM system.{source} "
        f"WHERE keyspace_name = 'sized' AND table_name = '{table}' {more}"
    )
    return sorted(
        (int(start), int(end), int.from_bytes(count), int.from_bytes(mean))
        for start, end, count, mean in reply.rows
    )


def check_totals(ranges, partitions, rows):
    starts, ends = [one[0] for one in ranges], [one[1] for one in ranges]
    assert starts == [LEAST, *ends[:-1]] and ends[-1] == LEAST, "they cover the ring once"
    assert sum(count for _, _, count, _ in ranges) == pytest.approx(partitions, rel=0.15)
    size = sum(count * mean for _, _, count, mean in ranges)
    assert size == pytest.approx(partitions * rows * (len(VALUE) + 5), rel=0.2)


@pytest.mark.sanitized
@pytest.mark.parametrize(("partitions", "rows"), [(3, 2), (5000, 2), (4, 2000)])
def test_they_add_up_to_the_table(tmp_path, partitions, rows):
    with Sibila(tmp_path, "--sync", "periodic") as server, Keyspace(server.port, "sized") as db:
        fill(db, partitions, rows)
    # Long partitions count in full once they have been flushed.
    with Sibila(tmp_path) as server, Connection(server.port) as client:
        check_totals(estimates(client), partitions, rows)
        assert {count for _, _, count, _ in estimates(client, "empty")} == {0}
        for kind in ("primary", "local_primary"):
            assert estimates(client, "t", "table_estimates", f"AND range_type = '{kind}'") == estimates(
                client
            )


def test_each_node_gives_its_own_ranges(tmp_path):
    with Nodes(tmp_path, 3, "--sync", "periodic") as nodes:
        with Keyspace(nodes[0].port, "sized", 2) as db:
            fill(db, 5000, 1)
        ranges = []
        for node in nodes:
            with Connection(node.port, host=node.host) as client:
                ranges += estimates(client)
    check_totals(sorted(ranges), 5000, 1)
