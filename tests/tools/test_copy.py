"""`sibila copy` carries a keyspace whole. With `server`, the far side is the real Cassandra too."""

import re
import time
from random import Random

import pytest
from harness.cassandra import Cassandra
from harness.cluster import Nodes
from harness.front import Front
from harness.generate.table import Table
from harness.generate.types import USER_TYPE
from harness.generate.writes import Writes
from harness.programs import Sibila
from harness.wire import Connection, Options
from tools.copying import SLACK_SECONDS, assert_alike, contents, copy, execute, fill_with_everything, refusal

pytestmark = pytest.mark.usefixtures("in_own_folder")
THREE_COPIES = "WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 3}"
SMALL = "CREATE TABLE t (k int PRIMARY KEY, v text)\nINSERT INTO t (k, v) VALUES (1, 'a')"


@pytest.fixture(scope="module")
def other():
    with Sibila() as server:
        yield server


def rows(server, cql, now=None):
    with Connection(server.port) as client:
        return client.run(cql, Options(now=now)).rows


def described(server, keyspace):
    return [row[3].decode().replace(keyspace, "KS") for row in rows(server, f"DESCRIBE KEYSPACE {keyspace}")]


def rows_left(server, keyspace, table, moments):
    return [len(rows(server, f"SELECT * FROM {keyspace}.{table}", int(now))) for now in moments]


def test_a_vector_from_before_its_index_is_copied(sibila, make_keyspace, other):
    keyspace = make_keyspace(sibila)
    script = """CREATE TABLE t (k int PRIMARY KEY, v vector<float, 2>)
        INSERT INTO t (k, v) VALUES (1, [0, 0])
        INSERT INTO t (k, v) VALUES (2, [1, 0])
        CREATE INDEX ON t (v) USING 'sai'"""
    execute(sibila, keyspace, script)
    copy(f"{sibila.url}/{keyspace}", other.url)
    assert len(rows(other, f"SELECT k FROM {keyspace}.t")) == 2
    assert rows(other, f"SELECT k FROM {keyspace}.t ORDER BY v ANN OF [1, 1] LIMIT 5") == [[b"\0\0\0\2"]]


def test_types_that_servers_spell_differently_are_one_type(server, keyspace, other):
    script = """CREATE TYPE holder (v vector<list<int>, 1>)
        CREATE TABLE t (k int PRIMARY KEY, v vector<set<int>, 1>, h holder, s set<int>)
        INSERT INTO t (k, v, h) VALUES (1, [{1, 2}], {v: [[3]]})"""
    execute(server, keyspace, script)
    sides = f"{server.url}/{keyspace}", other.url
    copy(*sides)
    assert copy(*sides, "--verify") == "The sides agree. Tables: 1, rows: 1\n"
    execute(other, keyspace, "DROP TABLE t")
    execute(other, keyspace, script.splitlines()[1].replace("s set<int>", "s frozen<set<int>>"))
    assert "it has s frozen<set<int>>" in refusal(*sides, "--verify")


@pytest.mark.sanitized
def test_everything_goes_to_sibila_and_back(server, keyspace, other, tmp_path):
    began = time.time()
    fill_with_everything(server, keyspace)
    ended = time.time()
    original, back = contents(server, keyspace), f"{keyspace}_back"
    assert [len(original[table][0]) for table in ("types", "cells", "counts", "wide")] == [3, 5, 3, 2197]

    assert "Copied. Tables: 7, rows: 2212\n" in copy(f"{server.url}/{keyspace}", other.url)
    assert "Copied. Tables: 7, rows: 2212\n" in copy(f"{other.url}/{keyspace}", f"{server.url}/{back}")

    for side, name in ((other, keyspace), (server, back)):
        assert_alike(original, contents(side, name))
        verdict = copy(f"{server.url}/{keyspace}", f"{side.url}/{name}", "--verify")
        assert verdict == "The sides agree. Tables: 7, rows: 2212\n"
        assert sorted(described(side, name)) == sorted(described(server, keyspace))
        around = [
            at + ttl for ttl in (5000, 31536000) for at in (began - SLACK_SECONDS, ended + SLACK_SECONDS)
        ]
        assert rows_left(side, name, '"OnlyKeys"', around) == [3, 2, 2, 1]
        later = [began + 5000, ended + 7000 + SLACK_SECONDS, ended + 600_000]
        assert (
            rows_left(side, name, "cells", later) == rows_left(server, keyspace, "cells", later) == [4, 3, 2]
        )
        assert rows_left(side, name, "wide WHERE k = 0 AND c >= 0", later) == [400, 0, 0]
    assert list(tmp_path.iterdir()) == []

    copy(f"{other.url}/{keyspace}", f"{server.url}/{back}")  # Again, over what is there.
    assert_alike(original, contents(server, back))


def test_random_tables_go_to_sibila_and_back(server, keyspace, other):
    with Connection(server.port) as client:
        client.run(f"USE {keyspace}")
        client.run(USER_TYPE)
        for seed in range(25):
            table = Table(Random(seed))
            writes = Writes(table)
            for cql in [table.definition(), *(writes.statement() for _ in range(120))]:
                client.query(re.sub(r"(TTL \d+)", r"\g<1>000", re.sub(r"\bt\b", f"t{seed}", cql)))
    original, back = contents(server, keyspace), f"{keyspace}_back"
    assert len(original) == 25 and sum(len(found) for found, _ in original.values()) > 100
    copy(f"{server.url}/{keyspace}", other.url)
    copy(f"{other.url}/{keyspace}", f"{server.url}/{back}")
    for side, name in ((other, keyspace), (server, back)):
        assert_alike(original, contents(side, name))
        copy(f"{server.url}/{keyspace}", f"{side.url}/{name}", "--verify")


def test_through_a_folder_into_a_cluster(sibila, make_keyspace, three_nodes):
    name = make_keyspace(sibila)
    fill_with_everything(sibila, name)
    copy(f"{sibila.url}/{name}", "folder")
    copy("folder", "folder", "--keyspace", name, "--to-keyspace", "twin")
    copy("folder", f"{three_nodes.url}/{name}", "-k", "twin", "--replication", "3", "--to-consistency", "all")
    assert "'datacenter1': '3'" in described(three_nodes, name)[0]
    assert_alike(contents(sibila, name), contents(three_nodes, name))
    copy(f"{three_nodes.url}/{name}", f"{sibila.url}/{name}_back", "--replication", "1")
    copy(f"{sibila.url}/{name}", f"{sibila.url}/{name}_back", "--verify")


def test_a_replica_that_missed_a_row_with_only_a_key_does_not_make_it_expire(other, tmp_path):
    with Nodes(tmp_path, 3, "--sync", "periodic", "--no-healing") as nodes:
        with nodes[0].client() as run:
            run(f"CREATE KEYSPACE stale {THREE_COPIES}")
            run("CREATE TABLE stale.t (k int PRIMARY KEY)")
            nodes[2].stop()
            for k in range(60):
                run(f"INSERT INTO stale.t (k) VALUES ({k}) USING TTL {k % 2 * 9000}")
        nodes[2].start()
        nodes[0].await_states(3)
        copy(f"{nodes[0].url}/stale", other.url, "--replication", "1")
    assert rows_left(other, "stale", "t", [time.time() + 8000, time.time() + 10_000]) == [60, 30]


def test_what_is_newer_in_the_destination_stays(sibila, make_keyspace):
    ours, theirs = make_keyspace(sibila), make_keyspace(sibila)
    table = "CREATE TABLE t (k int PRIMARY KEY, v int, l list<int>)\n"
    old = "".join(f"INSERT INTO t (k, v, l) VALUES ({k}, 1, [1, 2]) USING TIMESTAMP 10\n" for k in (1, 2))
    execute(sibila, ours, table + old)
    execute(sibila, theirs, table + "UPDATE t SET v = 2, l = l + [2] WHERE k = 1\nDELETE FROM t WHERE k = 2")
    copy(f"{sibila.url}/{ours}", f"{sibila.url}/{theirs}")
    assert rows(sibila, f"SELECT JSON * FROM {theirs}.t") == [[b'{"k": 1, "l": [1, 2, 2], "v": 2}']]


def test_chosen_tables_bring_only_the_types_that_they_use(sibila, make_keyspace, other):
    name = make_keyspace(sibila)
    fill_with_everything(sibila, name)
    copy(f"{sibila.url}/{name}", other.url, "--table", "cells,counts")
    made = [row[2] for row in rows(other, f"DESCRIBE KEYSPACE {name}")]
    assert made[1:] == [b"spot", b"cells", b"counts"]
    copy(f"{sibila.url}/{name}", other.url, "-t", "cells", "-t", "counts", "--verify")


def test_an_old_protocol_hides_the_ttl_of_a_row_with_only_a_key(sibila, make_keyspace, other):
    name = make_keyspace(sibila)
    script = "CREATE TABLE t (k int PRIMARY KEY) WITH default_time_to_live = 9000"
    execute(sibila, name, script + "\nINSERT INTO t (k) VALUES (1) USING TTL 1000")
    with Front(sibila.port) as old:
        printed = copy(f"{old.url}/{name}", other.url, "--from-one-node")
    assert "t: 1 row; 1 with only a key, whose TTL was not read, got the table's default" in printed
    assert rows_left(other, name, "t", [time.time() + 8000, time.time() + 10_000]) == [1, 0]
    assert "the row has TTL" in refusal(f"{sibila.url}/{name}", other.url, "--verify")
    copy(f"{sibila.url}/{name}", other.url, "--verify", "--guess-key-ttls")


def test_guessed_elements_take_the_times_of_their_row(sibila, make_keyspace, other):
    name = make_keyspace(sibila)
    script = """CREATE TABLE t (k int PRIMARY KEY, v int, s set<int>)
        UPDATE t USING TIMESTAMP 10 SET v = 1 WHERE k = 1
        UPDATE t USING TIMESTAMP 20 AND TTL 9000 SET s = {1} WHERE k = 1"""
    execute(sibila, name, script)
    copy(f"{sibila.url}/{name}", other.url, "--guess-element-times")
    assert contents(other, name)["t"] == (["(1, SortedSet([1]), 1, [10], 10)"], [None, None])
    copy(f"{sibila.url}/{name}", other.url, "--guess-element-times", "--verify")


@pytest.mark.cassandra
def test_what_sibila_lacks_is_named_and_the_rest_is_copied(make_keyspace, other):
    with Cassandra(settings={"sasi_indexes_enabled": True}) as cassandra:
        name = make_keyspace(cassandra)
        index = "CREATE CUSTOM INDEX prefixes ON t (v) USING 'org.apache.cassandra.index.sasi.SASIIndex'"
        execute(cassandra, name, f"{SMALL}\n{index}")
        printed = copy(f"{cassandra.url}/{name}", other.url)
        assert "Left out: index prefixes of t. Sibila does not support" in printed
        assert printed.endswith("Copied. Tables: 1, rows: 1, left out of the schema: 1 (see above)\n")
        assert_alike(contents(cassandra, name), contents(other, name))


@pytest.mark.parametrize(
    ("theirs", "cause"),
    [
        ("CREATE TABLE t (k int PRIMARY KEY)", "it lacks v text"),
        ("CREATE TABLE t (k int PRIMARY KEY, v blob)", "it has v blob, where the source has v text"),
        ("CREATE TABLE t (k int, v text, PRIMARY KEY (k, v))", "it has v text (clustering)"),
        ("CREATE TABLE t (k int PRIMARY KEY, v text, w int)", "the source lacks w int"),
        ("CREATE TYPE pair (a int)", "pair has other fields"),
    ],
)
def test_another_shape_is_refused_before_any_change(sibila, make_keyspace, theirs, cause):
    source, destination = make_keyspace(sibila), make_keyspace(sibila)
    execute(sibila, source, f"{USER_TYPE}\n{SMALL}\nCREATE TABLE a (k int PRIMARY KEY)")
    execute(sibila, destination, theirs)
    before = described(sibila, destination)
    assert cause in refusal(f"{sibila.url}/{source}", f"{sibila.url}/{destination}")
    assert described(sibila, destination) == before


def test_mistakes_are_named(sibila, make_keyspace, other, tmp_path):
    name = make_keyspace(sibila)
    execute(sibila, name, SMALL)
    source = f"{sibila.url}/{name}"
    assert "Name the keyspace" in refusal(sibila.url, other.url)
    assert "The source has no keyspace absent" in refusal(f"{sibila.url}/absent", other.url)
    assert f"The source has no table {name}.u" in refusal(source, other.url, "--table", "u")
    assert "the same keyspace of the same database" in refusal(source, sibila.url)
    assert "there is no such folder" in refusal("absent", other.url, "-k", name, status=2)
    assert "TO: absent holds no database" in refusal(source, "absent", "--verify")
    assert "--verify only compares" in refusal(source, other.url, "--verify")
    assert "give a number of copies" in refusal(source, other.url, "--replication", "three", status=2)
    assert "--jobs" in refusal(source, other.url, "--jobs", "65", status=2)
    assert list(tmp_path.iterdir()) == []


def test_replication_that_does_not_fit_is_refused(three_nodes, other):
    rows(three_nodes, f"CREATE KEYSPACE thrice {THREE_COPIES}")
    assert "give --replication" in refusal(f"{three_nodes.url}/thrice", other.url)
    copy(f"{three_nodes.url}/thrice", other.url, "--replication", "{'class': 'SimpleStrategy'}")
    assert "'replication_factor': '1'" in described(other, "thrice")[0]


def test_each_side_has_its_own_login(sibila, make_keyspace, other, monkeypatch):
    name = make_keyspace(sibila)
    execute(sibila, name, SMALL)
    with Front(sibila.port, login=("ann", "one")) as ours, Front(other.port, login=("bob", "two")) as theirs:
        arguments = [f"{ours.url}/{name}", theirs.url, "--from-one-node", "--to-one-node"]
        arguments += ["--from-username", "ann", "--from-password", "one", "--to-username", "bob"]
        assert "sibila: TO: " in refusal(*arguments, "--to-password", "one")
        monkeypatch.setenv("SIBILA_TO_PASSWORD", "two")
        assert "t: 1 row\n" in copy(*arguments)
