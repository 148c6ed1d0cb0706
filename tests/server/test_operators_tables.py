"""The tables of system_views, and metrics by table."""

import random
import urllib.request

import pytest
from cassandra.cluster import Cluster
from harness.bulk import create_table
from harness.cassandra import free_port
from harness.cluster import Nodes, eventually
from harness.notation import int32, value
from harness.programs import Sibila
from harness.replies import Opcode
from harness.wire import QUORUM, Connection, Options
from prometheus_client.parser import text_string_to_metric_families

pytestmark = pytest.mark.sanitized
OURS_ALONE = {("max_partition_size", "partition_key")}


def rows_of(server, cql):
    with Cluster(["127.0.0.1"], server.port) as cluster:
        return list(cluster.connect().execute(cql))


@pytest.mark.cassandra
def test_the_columns_are_cassandras(sibila, cassandra):
    def columns(server):
        cql = "SELECT * FROM system_virtual_schema.columns WHERE keyspace_name = 'system_views'"
        return {(row.table_name, row.column_name): (row.type, row.kind, row.position) for row in rows_of(server, cql)}

    theirs = columns(cassandra)
    ours = {name: kind for name, kind in columns(sibila).items() if name[0] not in ("views", "vector_indexes")}
    assert len({table for table, _ in ours}) == 10
    assert {name for name, kind in ours.items() if theirs.get(name) != kind} == OURS_ALONE


def test_a_client_is_listed_with_its_driver_and_its_requests(server, keyspace):
    with Connection(server.port, 4, started=False) as client:
        client.start(DRIVER_NAME="Probe", DRIVER_VERSION="1.2")
        client.run(f"USE {keyspace}")
        port = client.socket.getsockname()[1]
        (row,) = rows_of(server, f"SELECT * FROM system_views.clients WHERE address = '127.0.0.1' AND port = {port}")
    assert (row.driver_name, row.driver_version, row.keyspace_name) == ("Probe", "1.2", keyspace)
    assert (row.protocol_version, row.connection_stage, row.username) == (4, "ready", "anonymous")
    assert (row.ssl_enabled, row.request_count, row.client_options["CQL_VERSION"]) == (False, 2, "3.0.0")


def test_settings_show_what_was_given_and_the_defaults():
    with Sibila(None, "--slow-query-ms", "7") as server:
        settings = dict(rows_of(server, "SELECT name, value FROM system_views.settings"))
    wanted = {"slow-query-ms": "7", "ephemeral": "true", "salvage": "false", "sync": "always", "seeds": None}
    assert {name: settings[name] for name in wanted} == wanted


def test_statements_are_counted_and_timed_by_table():
    admin = free_port()
    with Sibila(None, "--admin-port", str(admin)) as server, Connection(server.port) as client:
        for table in ("busy", "idle"):
            create_table(client, f"{table} (k int PRIMARY KEY)")
        for key in range(5):
            client.run(f"INSERT INTO k.busy (k) VALUES ({key})")
            client.run(f"SELECT * FROM k.busy WHERE k = {key}")
        client.batch([("INSERT INTO k.busy (k) VALUES (9)", [])] * 2)
        client.run("TRUNCATE k.busy")
        client.run("SELECT * FROM k.busy")
        counts = {"read": 5, "scan": 1, "write": 6}
        for kind, count in counts.items():
            rows = {row.table_name: row for row in rows_of(server, f"SELECT * FROM system_views.coordinator_{kind}_latency")}
            busy = rows["busy"]
            assert (busy.count, rows["idle"].count, rows["idle"].max_ms) == (count, 0, 0)
            assert 0 < busy.p50th_ms <= busy.p99th_ms <= busy.max_ms and busy.per_second > 0
        page = urllib.request.urlopen(f"http://127.0.0.1:{admin}/metrics").read().decode()
    samples = [sample for family in text_string_to_metric_families(page) for sample in family.samples]
    assert counts == {
        sample.labels["kind"]: sample.value
        for sample in samples
        if sample.name == "sibila_table_statements_total" and sample.labels["table"] == "busy"
    }


def test_a_statement_that_waits_is_shown_without_its_values():
    with Nodes(None, 2, "--read-timeout-ms", "60000") as (first, second), Connection(first.port) as client:
        create_table(client, "t (k text PRIMARY KEY)", 2)
        with Connection(first.port) as waiting:

            def tasks():
                return [task for (task,) in client.run("SELECT task FROM system_views.queries").rows]

            with second.frozen():
                query = value(b"SELECT k FROM k.t WHERE k = 'secret'") + Options(consistency=QUORUM).encode(5)
                waiting.send(Opcode.QUERY, query)
                eventually(lambda: b"SELECT k FROM k.t WHERE k = ?" in tasks())
            waiting.receive()
        assert tasks() == [b"SELECT task FROM system_views.queries"]


def test_sizes_and_compactions_follow_the_data(tmp_path):
    draw, seen = random.Random(1), []
    with Sibila(tmp_path, "--memory", "64M", "--sync", "periodic") as server, Connection(server.port) as client:
        create_table(client, "t (k int, c int, v blob, PRIMARY KEY (k, c))")
        insert = client.prepare("INSERT INTO k.t (k, c, v) VALUES (?, ?, ?)")
        rows = 0
        while rows < 3000 or not seen:
            assert rows < 30_000, "no compaction was seen"
            key = 7 if rows % 4 == 0 else draw.randrange(100, 1000)
            assert client.execute(insert, Options([int32(key), int32(rows), draw.randbytes(20_000)])).error is None
            rows += 1
            seen += client.run("SELECT table_name, kind, progress, total FROM system_views.sstable_tasks").rows
        written = rows * 20_000 >> 20
        (usage,) = rows_of(server, "SELECT * FROM system_views.disk_usage")
        (largest,) = rows_of(server, "SELECT * FROM system_views.max_partition_size")
    assert all(row[:2] == [b"t", b"compaction"] and row[2] <= row[3] for row in seen)
    assert 0.6 * written < usage.mebibytes < 1.7 * written
    assert largest.partition_key == "k = 7" and 0.1 * written < largest.mebibytes < 0.5 * written
