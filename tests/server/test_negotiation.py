"""The first messages of each stock driver."""

import struct

import pytest
from cassandra.cluster import Cluster
from harness.notation import Reader, string_map, strings
from harness.replies import Code, Opcode
from harness.wire import Connection, frame

pytestmark = pytest.mark.sanitized

STARTUP = string_map({"CQL_VERSION": "3.0.0"})


@pytest.mark.parametrize("version", [0x42, 0x41, 7])
@pytest.mark.parametrize(("opcode", "body"), [(Opcode.OPTIONS, b""), (Opcode.STARTUP, STARTUP)])
def test_an_unknown_version_gets_the_reply_that_drivers_step_down_on(server, version, opcode, body):
    with Connection(server.port, started=False) as client:
        client.write(frame(version, opcode, body, stream=9))
        reply = client.receive()
    assert (reply.version, reply.stream, reply.error) == (5, 9, Code.Protocol)
    assert reply.message.startswith(
        f"Invalid or unsupported protocol version ({version}); supported versions are (3/v3, 4/v4, 5/v5"
    )


def test_version_2_is_refused_in_its_own_header(server):
    with Connection(server.port, started=False) as client:
        client.write(struct.pack(">BBBBI", 2, 0, 7, Opcode.STARTUP, len(STARTUP)) + STARTUP)
        version, _, _, opcode, size = struct.unpack(">BBBBI", client.read_exactly(8))
        assert (version, opcode) == (0x82, Opcode.ERROR)
        assert b"Invalid or unsupported protocol version (2)" in client.read_exactly(size)


@pytest.mark.parametrize("version", [3, 4, 5])
def test_options_work_before_and_after_startup(server, version):
    with Connection(server.port, version, started=False) as client:
        before = client.call(Opcode.OPTIONS)
        assert client.start(CQL_VERSION="4.0.0", DRIVER_NAME="any", NO_COMPACT="true").opcode == Opcode.READY
        assert client.call(Opcode.OPTIONS).body == before.body
    reader = Reader(before.body)
    options = {reader.string(): reader.strings() for _ in range(reader.short())}
    assert before.version == version
    assert (
        options["CQL_VERSION"] == ["3.4.7"]
        and options["COMPRESSION"] == ["snappy", "lz4"]
        and "PRODUCT_TYPE" not in options
    )


@pytest.mark.parametrize(
    "options", [{}, {"CQL_VERSION": "2.0.0"}, {"CQL_VERSION": "3.0.0", "COMPRESSION": "zip"}]
)
def test_a_bad_startup_is_refused(server, options):
    with Connection(server.port, 4, started=False) as client:
        assert client.call(Opcode.STARTUP, string_map(options)).error == Code.Protocol


def test_a_query_before_startup_is_refused(server):
    with Connection(server.port, 4, started=False) as client:
        assert client.query("SELECT * FROM system.local").error == Code.Protocol


@pytest.mark.parametrize("version", [3, 4, 5])
@pytest.mark.parametrize("compressed", [False, True])
def test_large_frames_in_both_directions(server, keyspace, version, compressed):
    blob = bytes(range(256)) * 2000
    with Connection(server.port, version, compressed=compressed) as client:
        client.run(f"CREATE TABLE {keyspace}.t (k int PRIMARY KEY, v blob)")
        client.run(f"INSERT INTO {keyspace}.t (k, v) VALUES (1, 0x{blob.hex()})")
        assert client.run(f"SELECT v FROM {keyspace}.t").rows == [[blob]]


@pytest.mark.parametrize("version", [3, 4])
def test_a_driver_may_compress_with_snappy(server, keyspace, version):
    blob = bytes(range(256)) * 2000
    with Cluster(port=server.port, protocol_version=version, compression="snappy") as cluster:
        session = cluster.connect(keyspace)
        session.execute("CREATE TABLE t (k int PRIMARY KEY, v blob)")
        session.execute("INSERT INTO t (k, v) VALUES (1, %s)", [blob])
        assert session.execute("SELECT v FROM t").one().v == blob


def test_version_5_has_no_snappy(server):
    with Connection(server.port, 5, started=False) as client:
        reply = client.start(COMPRESSION="snappy")
    assert reply.error == Code.Protocol and "not supported in protocol V5" in reply.message


def test_the_csharp_drivers_connect(server, keyspace):
    """It tries 0x42, gets one retry, and throws on a null or an absent column that it reads."""
    with Connection(server.port, started=False) as first:
        first.write(frame(0x42, Opcode.STARTUP, STARTUP))
        assert "Invalid or unsupported protocol version" in first.receive().message

    def rows(query):
        reply = client.run(query)
        return [dict(zip((name for name, _ in reply.columns), row, strict=True)) for row in reply.rows]

    with Connection(server.port, 4) as client:
        assert client.call(Opcode.OPTIONS).opcode == Opcode.SUPPORTED
        assert (
            client.call(Opcode.REGISTER, strings(["TOPOLOGY_CHANGE", "STATUS_CHANGE"])).opcode == Opcode.READY
        )
        (local,) = rows("SELECT * FROM system.local WHERE key='local'")
        for column in (
            "cluster_name",
            "data_center",
            "rack",
            "tokens",
            "host_id",
            "schema_version",
            "rpc_address",
            "rpc_port",
        ):
            assert local[column]
        assert local["release_version"] == b"5.0.9" and local["partitioner"].endswith(b"Murmur3Partitioner")
        assert "dse_version" not in local
        assert rows("SELECT * FROM system.peers_v2") == []
        assert rows("SELECT * FROM system_virtual_schema.keyspaces")
        for row in rows("SELECT * FROM system_schema.keyspaces"):
            reader = Reader(row["replication"])
            replication = {reader.value(): reader.value() for _ in range(reader.int32())}
            assert replication.pop(b"class").startswith(b"org.apache.cassandra.locator.")
            assert all(factor.isdigit() for factor in replication.values())

        assert client.run(f'USE "{keyspace}"').change == (keyspace,)
        client.run("CREATE TABLE t (k int PRIMARY KEY, v int)")
        client.run("CREATE INDEX ON t (v)")
        where = f"WHERE keyspace_name = '{keyspace}'"
        (table,) = rows(f"SELECT * FROM system_schema.tables {where} AND table_name = 't'")
        assert b"compound" in table["flags"]
        for column in (
            "bloom_filter_fp_chance",
            "gc_grace_seconds",
            "caching",
            "dclocal_read_repair_chance",
            "read_repair_chance",
        ):
            assert table[column]
        assert (
            b"target"
            in rows(f"SELECT * FROM system_schema.indexes {where} AND table_name = 't'")[0]["options"]
        )
        assert (
            rows(
                f"SELECT * FROM system_schema.functions {where} "
                "AND function_name = 'f' AND argument_types = ['int']"
            )
            == []
        )
