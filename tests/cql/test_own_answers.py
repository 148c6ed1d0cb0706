"""Where Sibila differs from Cassandra on purpose: docs/compatibility.md."""

import time

import pytest
from harness.notation import int32
from harness.programs import Sibila, run
from harness.replies import Code
from harness.script import await_indexes
from harness.wire import Connection, Options

pytestmark = pytest.mark.sanitized


@pytest.fixture
def client(sibila, make_keyspace):
    with Connection(sibila.port) as connection:
        connection.run(f"USE {make_keyspace(sibila)}")
        connection.run("CREATE TABLE t (k int, c int, v text, e vector<float, 2>, PRIMARY KEY (k, c))")
        yield connection


@pytest.mark.parametrize(
    ("statement", "feature"),
    [
        (
            "CREATE FUNCTION f (a int) CALLED ON NULL INPUT RETURNS int LANGUAGE java AS 'return a;'",
            "functions",
        ),
        ("CREATE AGGREGATE g (int) SFUNC f STYPE int", "aggregates"),
        ("CREATE TRIGGER r ON t USING 'a.B'", "triggers"),
        ("CREATE CUSTOM INDEX ON t (v) USING 'org.apache.cassandra.index.sasi.SASIIndex'", "SASI"),
        ("CREATE TABLE u (k int PRIMARY KEY) WITH COMPACT STORAGE", "COMPACT STORAGE"),
        ("CREATE TABLE u (k 'org.apache.cassandra.db.marshal.Int32Type' PRIMARY KEY)", "Java class"),
        ("CREATE TABLE u (k int PRIMARY KEY, v text MASKED WITH DEFAULT)", "masking"),
        ("ALTER TABLE t ALTER v DROP MASKED", "masking"),
        ("ALTER TABLE t DROP COMPACT STORAGE", "COMPACT STORAGE"),
        ("SELECT * FROM t WHERE expr(i, 'a')", "custom index expressions"),
        ("CREATE ROLE reader WITH ACCESS TO DATACENTERS {'a'}", "ACCESS TO DATACENTERS"),
        ("ALTER ROLE reader WITH ACCESS FROM CIDRS {'a'}", "ACCESS FROM CIDRS"),
        ("GRANT SELECT ON ALL MBEANS TO reader", "JMX"),
        ("GRANT EXECUTE ON FUNCTION ks.f(int) TO reader", "functions"),
        ("ADD IDENTITY 'a' TO ROLE reader", "identities"),
    ],
)
def test_what_is_lacking_is_refused_by_name(client, statement, feature):
    reply = client.query(statement)
    assert reply.error == Code.Invalid
    assert "does not support" in reply.message and feature in reply.message


def test_a_syntax_error_shows_the_line_a_caret_and_what_was_expected(client):
    first, line, caret = client.query("SELECT k\nFROM t WHERE k 1").message.split("\n")
    assert first.startswith("line 2:15") and "expecting" in first and "IN" in first
    assert line[caret.index("^")] == "1" and "FROM t WHERE" in line


@pytest.mark.parametrize(
    ("statement", "named"),
    [
        ("SELECT\u00a0k FROM t", "U+00A0 NO-BREAK SPACE"),
        ("SELECT k FROM t\u202f", "U+202F NARROW NO-BREAK SPACE"),
        ("SEL\u200bECT k FROM t", "U+200B ZERO WIDTH SPACE"),
        ("\ufeffSELECT k FROM t", "U+FEFF ZERO WIDTH NO-BREAK SPACE"),
        ("SELECT k FR\u041eM t", "U+041E CYRILLIC CAPITAL LETTER O"),
        ("SELECT k FROM t WHERE k = \u22121", "U+2212 MINUS SIGN"),
        ("SELECT k\uff0cc FROM t", "U+FF0C FULLWIDTH COMMA"),
        ("SELECT \u201ck\u201d FROM t", "U+201C LEFT DOUBLE QUOTATION MARK"),
        ("SELECT k FROM t WHERE v = \u2018a\u2019", "U+2018 LEFT SINGLE QUOTATION MARK"),
        ("SELECT k FROM t WHERE v = 'a\u2019", "U+2019 RIGHT SINGLE QUOTATION MARK"),
        ("SELECT k FROM t WHERE v IN ('a\u2019, 'b')", "U+2019 RIGHT SINGLE QUOTATION MARK"),
        ("SELECT k\x1a FROM t", "U+001A"),
    ],
)
def test_a_syntax_error_names_a_character_that_is_invisible_or_looks_like_another(client, statement, named):
    reply = client.query(statement)
    assert reply.error == Code.Syntax and named in reply.message.split("\n")[0]


@pytest.mark.parametrize("statement", ["SELECT k FROM t WHERE v = 'a\u00a0b' 1", "SELECT k # FROM t"])
def test_a_syntax_error_blames_no_innocent_character(client, statement):
    reply = client.query(statement)
    assert reply.error == Code.Syntax and "U+" not in reply.message


@pytest.mark.parametrize(
    ("statement", "is_named"),
    [
        ("CREATE\u00a0ROLE a WITH\u00a0PASSWORD = 'hunter2'", True),
        ("CREATE ROLE a WITH PASSWORD = hunter2\u00f1", False),
    ],
)
def test_an_odd_character_does_not_give_away_a_password(client, statement, is_named):
    message = client.query(statement).message
    assert "hunter2" not in message and ("U+" in message) == is_named


def test_the_shell_names_a_no_break_space_in_a_file(sibila, tmp_path):
    script = tmp_path / "pasted.cql"
    script.write_text("SELECT key\u00a0FROM system.local;\n")
    shell = run("sibila", "shell", sibila.url, "-f", script)
    assert shell.returncode == 1 and "NO-BREAK SPACE" in shell.stderr


def test_an_empty_json_string_is_null_for_the_types_that_have_no_empty_value(client):
    client.run("ALTER TABLE t ADD (s smallint, y tinyint, d duration)")
    client.run("""INSERT INTO t JSON '{"k": 1, "c": 1, "s": "", "y": "", "d": ""}'""")
    assert client.run("SELECT JSON s, y, d FROM t").rows == [[b'{"s": null, "y": null, "d": null}']]


def test_a_second_drop_with_an_earlier_time_brings_no_cell_back(client):
    client.run("INSERT INTO t (k, c, v) VALUES (1, 1, 'a') USING TIMESTAMP 10")
    for time_of_drop in (20, 5):
        client.run(f"ALTER TABLE t DROP v USING TIMESTAMP {time_of_drop}")
        client.run("ALTER TABLE t ADD v text")
    assert client.run("SELECT v FROM t").rows == [[None]]


def test_a_backup_is_restored_after_a_system_keyspace_was_altered(tmp_path):
    replication = "WITH replication = {'class': 'NetworkTopologyStrategy', 'datacenter1': 1}"
    with Sibila(tmp_path / "data") as server, Connection(server.port) as client:
        client.run(f"ALTER KEYSPACE system_auth {replication}")
        client.run(f"CREATE KEYSPACE mine {replication}")
        assert run("sibila", "backup", server.url, tmp_path / "backup").returncode == 0
    assert run("sibila", "restore", tmp_path / "restored", tmp_path / "backup").returncode == 0
    assert "mine" in run("sibila", "shell", tmp_path / "restored", "-e", "DESCRIBE KEYSPACES").stdout


def test_an_unknown_data_centre_is_refused_with_the_ones_that_exist(client):
    reply = client.query(
        "CREATE KEYSPACE x WITH replication = {'class': 'NetworkTopologyStrategy', 'dc1': 1}"
    )
    assert reply.error == Code.Configuration and "datacenter1" in reply.message


def test_a_deletion_from_a_null_bound_is_refused(client):
    client.run("INSERT INTO t (k, c) VALUES (1, 1)")
    assert client.query("DELETE FROM t WHERE k = 1 AND c > ?", Options([None])).error == Code.Invalid
    assert client.run("SELECT c FROM t").rows == [[int32(1)]]


@pytest.mark.parametrize(
    ("column", "data"),
    [("l", "00000001 ffffffff"), ("p", "00000009 00"), ("p", "000000"), ("p", "00000001 61 00000001 01")],
)
def test_a_malformed_value_is_invalid_and_no_server_error(client, column, data):
    client.run("CREATE TYPE place (street text, zip int)")
    client.run("ALTER TABLE t ADD (l list<int>, p place)")
    reply = client.query(f"INSERT INTO t (k, c, {column}) VALUES (1, 1, ?)", Options([bytes.fromhex(data)]))
    assert reply.error == Code.Invalid


def test_an_index_on_a_key_column_finds_a_row_that_outlives_its_insert(client):
    client.run("CREATE INDEX ON t (c)")
    await_indexes(client, client.run("DESCRIBE TABLES").rows[0][0].decode())
    client.run("INSERT INTO t (k, c) VALUES (1, 2) USING TTL 5")
    client.run("UPDATE t SET v = 'a' WHERE k = 1 AND c = 2")
    assert client.run("SELECT v FROM t WHERE c = 2", Options(now=int(time.time()) + 60)).rows == [[b"a"]]


def test_a_condition_compares_a_map_value_by_its_own_type(client):
    client.run("ALTER TABLE t ADD m map<text, int>")
    client.run("UPDATE t SET m = {'a': -1} WHERE k = 1 AND c = 1")
    assert client.run("UPDATE t SET v = 'b' WHERE k = 1 AND c = 1 IF m['a'] < 0").rows == [[b"\1"]]


def test_of_two_values_for_a_key_in_a_map_literal_the_last_is_kept(client):
    client.run("ALTER TABLE t ADD m map<int, int>")
    client.run("UPDATE t SET m = {1: 3, 1: 2} WHERE k = 1 AND c = 1")
    assert client.run("SELECT m[1] FROM t").rows == [[int32(2)]]


def test_a_ttl_may_end_after_2038(client):
    client.run("INSERT INTO t (k, c, v) VALUES (1, 1, 'a') USING TTL 630720000", Options(now=1_800_000_000))
    assert client.run("SELECT ttl(v) FROM t", Options(now=1_800_000_001)).rows == [[int32(630_719_999)]]


def test_system_tables_cannot_be_written(client):
    assert client.query("DELETE FROM system.local WHERE key = 'local'").error == Code.Unauthorized


@pytest.mark.parametrize("nest", ["({})", "abs({})", "{} + 1", "(int) {}"])
def test_nesting_is_allowed_to_128_levels_and_refused_far_beyond(client, nest):
    def statement(levels):
        before, after = nest.split("{}")
        return f"INSERT INTO t (k, c) VALUES (1, {before * levels}1{after * levels})"

    assert client.query(statement(128)).error is None
    assert client.query(statement(100_000)).error == Code.Syntax


@pytest.mark.parametrize(("before", "after"), [("{", "}[1]"), ("((point){x: ", "}).x")])
def test_nested_selections_are_not_typed_in_exponential_time(client, before, after):
    client.run("CREATE TYPE point (x int)")
    client.run("INSERT INTO t (k, c) VALUES (1, 1)")
    assert client.run(f"SELECT {before * 40}k{after * 40} FROM t").rows == [[int32(1)]]


def test_the_product_of_in_lists_is_bounded(client):
    client.run("CREATE TABLE w (a int, b int, c int, PRIMARY KEY ((a, b, c)))")
    numbers = ", ".join(map(str, range(1000)))
    reply = client.query(f"SELECT * FROM w WHERE a IN ({numbers}) AND b IN ({numbers}) AND c IN ({numbers})")
    assert reply.error == Code.Invalid and "combinations" in reply.message


def test_types_cannot_double_without_end(client):
    client.run("CREATE TYPE u0 (a int)")
    replies = [client.query(f"CREATE TYPE u{n + 1} (a frozen<u{n}>, b frozen<u{n}>)") for n in range(14)]
    assert "at most" in next(reply.message for reply in replies if reply.error)


@pytest.mark.parametrize(
    ("vector", "cause"),
    [("[0, 0]", "Zero vectors"), ("[1, NaN]", "Non-finite value at vector[1]"), ("[-1e18, 1]", "Out-of-bounds")],
)
def test_a_vector_that_cannot_be_compared_is_refused_with_the_cause(client, vector, cause):
    client.run("CREATE INDEX ON t (e) USING 'sai'")
    for statement in [
        f"INSERT INTO t (k, c, e) VALUES (1, 1, {vector})",
        f"UPDATE t SET e = {vector} WHERE k = 1 AND c = 1 IF v = null",
        f"SELECT k FROM t ORDER BY e ANN OF {vector} LIMIT 1",
    ]:
        reply = client.query(statement)
        assert (reply.error, cause in reply.message) == (Code.Invalid, True), statement
    assert client.run("SELECT * FROM t").rows == []
