"""Views through builds, crashes, moves, backups, copies and the doctor."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from cassandra.cluster import Cluster
from harness.cassandra import free_port
from harness.cluster import Node, eventually
from harness.programs import Sibila, run
from views.keyspace import Keyspace

TABLES = (
    "CREATE TABLE owners (id int PRIMARY KEY, name text)",
    "CREATE TABLE items (id int PRIMARY KEY, owner int, worth bigint)",
)
VIEWS = {
    "by_owner": "SELECT * FROM items WHERE owner IS NOT NULL AND id IS NOT NULL PRIMARY KEY (owner, id)",
    "by_name": "SELECT o.name, i.id FROM items i JOIN owners o ON o.id = i.owner PRIMARY KEY (name, id)",
    "wealth": "SELECT owner, count(*) AS n, sum(worth) AS worth FROM items "
    "GROUP BY owner PRIMARY KEY (owner)",
}


def fill(db, items=300, views=VIEWS):
    db.do(*TABLES, *(f"CREATE MATERIALIZED VIEW {name} AS {VIEWS[name]}" for name in views))
    db.insert_many("owners", "id, name", [(0, "ana"), (1, "eva")])
    db.insert_many("items", "id, owner, worth", ((n, n % 2, n) for n in range(items)))


def contents(db):
    return {name: db.all_of(name) for name in VIEWS}


def doctor(target):
    result = run("sibila", "doctor", target, "--format", "json")
    return json.loads(result.stdout)


def test_a_view_is_built_under_load_and_refuses_reads_until_it_is_whole(db):
    fill(db, 12_000, views=())
    copies = 3 if db.options.consistency != 1 else 1

    def move_items():
        with Keyspace(db.port, db.name, copies) as writer:
            writer.do(*(f"UPDATE items SET owner = 2 WHERE id = {n}" for n in range(0, 12_000, 40)))

    with ThreadPoolExecutor(1) as pool:
        moving = pool.submit(move_items)
        db.do(f"CREATE MATERIALIZED VIEW by_owner AS {VIEWS['by_owner']}")
        first = db.query("SELECT count(*) FROM by_owner WHERE owner = 1", db.options)
        assert "still being built" in first.message if first.error else first.rows == [[(6000).to_bytes(8)]]
        moving.result()
    db.await_built()
    wanted = ["0 5700", "1 6000", "2 300"]
    eventually(lambda: sorted(db.rows("SELECT owner, count(*) FROM by_owner GROUP BY owner")) == wanted)


def test_a_large_change_goes_on_after_a_crash(tmp_path):
    with Sibila(tmp_path / "data") as server:
        with Keyspace(server.port, "ks") as db:
            fill(db, 10_000, views=["by_name"])
            db.do("UPDATE owners SET name = 'ada' WHERE id = 0")
        server.kill()
        server.start()
        with Keyspace(server.port, "ks") as db:
            query = "SELECT name, count(*) FROM by_name GROUP BY name"
            eventually(lambda: sorted(db.rows(query)) == ["'ada' 5000", "'eva' 5000"])
            eventually(lambda: db.rows("SELECT pending_writes, lag_ms FROM system_views.views") == ["0 0"])


def test_writes_made_without_a_quorum_reach_the_views_once_there_is_one(own_nodes):
    with Keyspace(own_nodes.port, "ks", 3) as db:
        fill(db)
        for node in own_nodes[1:]:
            node.stop()
        own_nodes[0].await_states(1, 2)
        db.run("UPDATE items SET owner = 1 WHERE id = 0")
        db.run("UPDATE owners SET name = 'ada' WHERE id = 0")
        behind = "SELECT pending_writes FROM system_views.views WHERE keyspace_name = 'ks'"
        eventually(lambda: db.rows(behind) == ["2", "1", "1"])
        own_nodes[1].start()
        own_nodes[0].await_states(2, 1)
        eventually(lambda: db.rows("SELECT n FROM wealth WHERE owner = 1") == ["151"])
        eventually(lambda: db.rows("SELECT count(*) FROM by_name WHERE name = 'ada'") == ["149"])


def test_views_made_alone_are_kept_once_the_node_has_a_cluster(tmp_path):
    port = free_port()
    with Node("127.0.0.1", port, tmp_path) as first, Keyspace(port, "ks") as db:
        fill(db, views=["by_owner"])
        with Node("127.0.0.2", port, tmp_path, "--seeds", "127.0.0.1"):
            first.await_states(2)
            db.do(*(f"UPDATE items SET owner = 2 WHERE id = {n}" for n in range(0, 300, 2)))
            assert sorted(db.rows("SELECT owner, count(*) FROM by_owner GROUP BY owner")) == [
                "1 150",
                "2 150",
            ]


def test_a_view_that_came_and_went_within_a_second_holds_up_no_decommission(own_nodes):
    with Keyspace(own_nodes.port, "ks", 2) as db:
        fill(db, 20, views=["by_owner"])
        db.do("DROP MATERIALIZED VIEW by_owner")
    assert run("sibila", "decommission", own_nodes[2].url).returncode == 0


def test_a_backup_restores_its_views(db, tmp_path):
    fill(db)
    db.do(f"CREATE MATERIALIZED VIEW ever AS {VIEWS['wealth']} WITH totals_outlive_rows = true")
    db.do(
        "INSERT INTO items (id, owner, worth) VALUES (1000, 7, 1) USING TTL 2",
        "DELETE FROM items WHERE id = 1",
    )
    eventually(lambda: db.rows("SELECT n FROM wealth WHERE owner = 7") == [])
    url = f"cql://127.0.0.1:{db.port}"
    assert run("sibila", "backup", url, tmp_path / "backup").returncode == 0
    restored = run("sibila", "restore", url, tmp_path / "backup", "--keyspace", db.name, "--as", "restored")
    assert restored.returncode == 0, restored.stderr
    with Keyspace(db.port, "restored", 3 if db.options.consistency != 1 else 1) as copy:
        assert contents(copy) == contents(db)
        assert copy.all_of("ever") == db.all_of("ever") and "7 1 1" in copy.all_of("ever")
        copy.do("UPDATE items SET owner = 7 WHERE id = 2")
        assert "7 2 3" in copy.all_of("ever") and "0 2 2" not in copy.all_of("by_owner")
        copy.do("DROP KEYSPACE restored")


def test_the_doctor_verifies_each_view(db):
    fill(db)
    report = doctor(f"cql://127.0.0.1:{db.port}/{db.name}")
    assert report["views_verified"] == 3 and not [one for one in report["findings"] if "view" in one["rule"]]


def test_the_doctor_finds_views_that_have_lost_a_node_with_their_only_copy(own_nodes):
    with Keyspace(own_nodes.port, "ks") as db:
        fill(db, 60)
    own_nodes[2].kill()
    own_nodes[0].await_states(2, 1)
    assert run("sibila", "removenode", "127.0.0.3", own_nodes[0].url, "--force").returncode == 0
    own_nodes[0].await_states(2)
    findings = doctor(f"{own_nodes[0].url}/ks")["findings"]
    assert any(one["rule"] == "view-differs" and "ks.by_owner" in one["reason"] for one in findings)


def test_a_stock_driver_reads_the_schema(lone):
    fill(lone, 4)
    with Cluster(port=lone.port) as cluster:
        assert len(list(cluster.connect(lone.name).execute("SELECT * FROM wealth"))) == 2
        keyspace = cluster.metadata.keyspaces[lone.name]
        assert set(keyspace.tables) == {"owners", "items"} and set(keyspace.views) == set(VIEWS)
        assert list(keyspace.views["wealth"].columns) == ["owner", "n", "worth"]


def test_a_copy_to_sibila_keeps_the_views(lone):
    fill(lone)
    with Sibila() as other:
        assert run("sibila", "copy", f"cql://127.0.0.1:{lone.port}/{lone.name}", other.url).returncode == 0
        with Keyspace(other.port, lone.name) as copy:
            assert contents(copy) == contents(lone)
            assert "materialized view" in copy.refusal("TRUNCATE wealth")


@pytest.mark.cassandra
def test_a_copy_to_cassandra_makes_tables_of_the_own_forms(lone, cassandra):
    fill(lone)
    sides = (f"cql://127.0.0.1:{lone.port}/{lone.name}", cassandra.url)
    copied = run("sibila", "copy", *sides)
    assert copied.returncode == 0, copied.stderr
    assert [line.split()[2] for line in copied.stdout.splitlines() if "plain table" in line] == [
        "by_name",
        "wealth",
    ]
    assert run("sibila", "copy", "--verify", *sides).returncode == 0
    with Keyspace(cassandra.port, lone.name) as copy:
        eventually(lambda: contents(copy) == contents(lone))
        assert copy.rows(
            f"SELECT view_name FROM system_schema.views WHERE keyspace_name = '{lone.name}'"
        ) == ["'by_owner'"]
        copy.do(f"DROP KEYSPACE {lone.name}")
