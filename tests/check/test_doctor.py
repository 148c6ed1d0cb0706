import json
import re

import pytest
from harness.cluster import Nodes, eventually
from harness.programs import Sibila, run
from harness.wire import Connection, Options

KEYSPACE = "CREATE KEYSPACE shop WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}"
VIEWS = (
    'CREATE TABLE views (k int, "Tag" text, at timestamp, v int, s int STATIC, PRIMARY KEY ((k, "Tag"), at))'
)


def examined(target, *options):
    result = run("sibila", "doctor", target, "--format", "json", *options)
    report = json.loads(result.stdout)
    assert result.returncode == any(finding["severity"] == "error" for finding in report["findings"])
    assert all(finding["fix"] for finding in report["findings"])
    return report


def verdicts(report):
    return [(finding["severity"], finding["rule"]) for finding in report["findings"]]


def plant(client, sizes):
    client.run(VIEWS)
    insert = client.prepare("""INSERT INTO views (k, "Tag", at, v, s) VALUES (?, 'a', ?, 1, 1)""")
    for key, rows in enumerate(sizes):
        entries = [(insert, [key.to_bytes(4), at.to_bytes(8)]) for at in range(rows)]
        for start in range(0, rows, 500):
            assert client.batch(entries[start : start + 500], kind=1).error is None


@pytest.fixture
def client(server, keyspace):
    with Connection(server.port) as connection:
        connection.run(f"USE {keyspace}")
        yield connection


@pytest.fixture
def target(server, keyspace):
    return f"cql://127.0.0.1:{server.port}/{keyspace}"


@pytest.mark.sanitized
def test_it_finds_a_partition_past_the_ceiling(client, target, keyspace):
    plant(client, [10, 3, 100_001, 700, *[1] * 50])
    report = examined(target, "--top", "3", "--max-rate", "1e9")
    assert [(one["key"], one["rows"]) for one in report["largest_partitions"]] == [
        (f"k = {key} AND \"Tag\" = 'a'", rows) for key, rows in [(2, 100_001), (3, 700), (0, 10)]
    ]
    # The key, the static cell, and in each row the time and one cell.
    assert report["largest_partitions"][2]["bytes"] == 5 + (4 + 8) + 10 * (8 + 4 + 8)
    assert report["rows_read"] == 100_764
    [finding] = report["findings"]
    assert finding["severity"] == "error" and f"{keyspace}.views, the partition k = 2 " in finding["reason"]
    assert '(k, "Tag", bucket)' in finding["fix"] and "month of at" in finding["fix"]


@pytest.mark.parametrize(
    ("column", "advice"),
    [
        (
            "bucket",
            "a finer bucket, so that this partition becomes 2 or more; "
            "or to one with the partition key (k, bucket, shard)",
        ),
        ("shard", "the partition key (k, shard, bucket)"),
    ],
)
@pytest.mark.sanitized
def test_the_fix_builds_on_the_key_that_is_there(client, target, column, advice):
    client.run(f"CREATE TABLE t (k int, {column} int, at timestamp, PRIMARY KEY ((k, {column}), at))")
    client.run(f"INSERT INTO t (k, {column}, at) VALUES (1, 1, 1)")
    [finding] = examined(target, "--max-rate", "1e9", "--max-rows", "1")["findings"]
    assert advice in finding["fix"] and "has 1 row and" in finding["reason"]


@pytest.mark.sanitized
def test_the_ceiling_is_a_setting(client, target):
    plant(client, [600, 5])
    assert verdicts(examined(target, "--max-rate", "1e9")) == []
    for option, value, severity in [
        ("--max-rows", "600", "warning"),
        ("--max-rows", "599", "error"),
        ("--max-size", "10kB", "error"),
    ]:
        assert verdicts(examined(target, "--max-rate", "1e9", option, value)) == [
            (severity, "large-partition")
        ]
    assert re.search(
        r"\n +60\.0% +600 +12\.0 kB  \w+\.views WHERE k = 0 ",
        run("sibila", "doctor", target, "--max-rows", "1000").stdout,
    )


@pytest.mark.sanitized
def test_a_sample_says_that_it_is_one(client, target):
    plant(client, [600])
    report = examined(target, "--sample", "100", "--table", "views", "--max-rate", "1e9")
    assert verdicts(report) == [("note", "sampled")]
    assert [(one["rows"], one["is_whole"]) for one in report["largest_partitions"]] == [(100, False)]


@pytest.mark.cassandra
@pytest.mark.sanitized
def test_past_the_sample_it_asks_cassandra_for_its_largest(cassandra, make_keyspace):
    keyspace = make_keyspace(cassandra)
    with Connection(cassandra.port) as client:
        client.run(f"USE {keyspace}")
        plant(client, [120_000])
        # Building an index flushes the table.
        client.run("CREATE INDEX ON views (v)")
        eventually(
            lambda: client.run(f"""SELECT * FROM system."IndexInfo" WHERE table_name = '{keyspace}'""").rows
        )
    report = examined(f"cql://127.0.0.1:{cassandra.port}/{keyspace}", "--sample", "10", "--max-size", "500kB")
    assert verdicts(report) == [("warning", "large-partition"), ("note", "sampled")]
    assert "hottest_partitions" not in report


@pytest.mark.sanitized
def test_it_opens_a_folder_but_does_not_make_one(tmp_path):
    script = f"{KEYSPACE}; CREATE TABLE shop.files (k text PRIMARY KEY, data blob);"
    script += f"INSERT INTO shop.files (k, data) VALUES ('\x1b[2J', 0x{'00' * 3000})"
    assert run("sibila", "shell", tmp_path / "data", "-e", script).returncode == 0
    result = run("sibila", "doctor", tmp_path / "data", "--max-size", "2kB")
    assert result.returncode == 1 and "into pieces" in result.stdout and "\x1b" not in result.stdout
    assert "no table nothing" in run("sibila", "doctor", tmp_path / "data", "--table", "nothing").stderr
    assert run("sibila", "doctor", tmp_path / "absent").returncode == 2
    assert not (tmp_path / "absent").exists()


def test_it_finds_the_hot_partition_and_the_costly_scan():
    """Not under the sanitizers, where its scans take minutes."""
    with Sibila() as server, Connection(server.port) as client:
        client.run(KEYSPACE)
        client.run("USE shop")
        plant(client, [100_000])
        client.run("CREATE TABLE users (id int PRIMARY KEY, secret text, m map<text, int>)")
        read = client.prepare("SELECT secret FROM users WHERE id = ?")
        for _ in range(100):
            client.run("SELECT at FROM views WHERE v = 31337 ALLOW FILTERING")
        # Last, since heat is remembered only for a minute or two.
        for n in range(10_000):
            client.execute(read, Options([(7 if n % 2 else n).to_bytes(4)]))
        report = examined(server.url, "--max-rate", "10")
        hottest = examined(server.url, "--table", "users")["hottest_partitions"]
    assert hottest[0]["key"] == "id = 7" and hottest[0]["writes_per_second"] == 0
    [scan] = [finding for finding in report["findings"] if finding["rule"] == "costly-statement"]
    assert scan["reason"].endswith("SELECT at FROM shop.views WHERE v = ? ALLOW FILTERING")
    assert "CREATE MATERIALIZED VIEW shop.views_by_v" in scan["fix"]
    assert any("id = 7 " in one["reason"] and "Cache" in one["fix"] for one in report["findings"])
    runs = {one["statement"]: one["executions"] for one in report["costliest_statements"]}
    assert 6000 < runs["SELECT secret FROM shop.users WHERE id = ?"] < 14_000


@pytest.mark.sanitized
def test_the_counts_keep_no_values_and_are_bounded():
    statements = [
        "INSERT INTO t (k, v, m) VALUES (N, 'hunter2', {'hunter2': 31337}) USING TTL 31337",
        """INSERT INTO t JSON '{"k": N, "v": "hunter2"}'""",
        "UPDATE t SET m['hunter2'] = 31337 WHERE k IN (N) IF v = 'hunter2'",
        "DELETE m['hunter2'] FROM t WHERE k = N",
        "SELECT m['hunter2'], (int)31337, k + 31337 AS hunter2 FROM t WHERE k = N AND m['hunter2'] = 31337"
        " LIMIT 31337 ALLOW FILTERING /* hunter2 */",
        "BEGIN BATCH UPDATE t SET v = 'hunter2' WHERE k = N APPLY BATCH",
    ]
    with Sibila() as server, Connection(server.port) as client:
        client.run(KEYSPACE)
        client.run("USE shop")
        client.run("CREATE TABLE t (k int PRIMARY KEY, v text, m map<text, int>)")
        for n in range(1500):
            for number, statement in enumerate(statements):
                client.run(re.sub(r"\bN\b", str(10 * n + number), statement))
        kept = [row[0].decode() for row in client.run("SELECT statement FROM system.costly_statements").rows]
        assert len(kept) == len(statements) and not re.search("hunter2|31337", " ".join(kept))
        for n in range(400):
            client.run(f"SELECT * FROM t WHERE k IN ({', '.join(map(str, range(100 * n, 100 * n + 100)))})")
        assert 128 <= len(client.run("SELECT * FROM system.hot_partitions").rows) <= 256


@pytest.mark.sanitized
def test_it_adds_up_the_nodes_of_a_cluster(tmp_path):
    with Nodes(tmp_path, 3, "--sync", "periodic") as nodes:
        with nodes[0].client() as execute:
            execute(KEYSPACE.replace("1", "3"))
            execute("CREATE TABLE shop.t (k int, c int, PRIMARY KEY (k, c))")
        with nodes[1].client() as execute:
            for c in range(1000):
                execute(f"INSERT INTO shop.t (k, c) VALUES (5, {c})", "ALL")
            execute(KEYSPACE.replace("shop", "lone"))
            execute("CREATE TABLE lone.t (k int PRIMARY KEY)")
        nodes[2].stop()
        nodes[0].await_states(2, 1)
        report = examined(nodes[0].url, "--max-rows", "900", "--max-rate", "1")
    assert verdicts(report) == [
        ("error", "unread"),
        ("error", "large-partition"),
        ("warning", "hot-partition"),
        ("note", "uncounted"),
    ]
    assert [one["key"] for one in report["hottest_partitions"]] == ["k = 5"]
    assert "hash of c" in report["findings"][1]["fix"] and nodes[2].host in report["findings"][3]["reason"]
