"""What each kind of write gives, on one node."""

import json
import random
import time

import pytest
from cassandra import InvalidRequest
from cassandra.cluster import Cluster
from cassandra.query import SimpleStatement
from changes.following import SELECT, changes, keys, rebuild, refusal
from harness.programs import ROOT, Sibila

pytestmark = pytest.mark.sanitized
WIDE = """(k int, c int, d int, v text, s int STATIC, m map<int, int>, PRIMARY KEY (k, c, d))
  WITH CLUSTERING ORDER BY (c DESC, d ASC) AND cdc = true"""


@pytest.fixture(scope="module")
def node():
    with Sibila() as server:
        yield server


@pytest.fixture(scope="module")
def session(node):
    with Cluster(port=node.port, schema_metadata_enabled=False) as cluster:
        connected = cluster.connect()
        connected.execute("CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy'}")
        connected.execute("USE ks")
        yield connected


@pytest.fixture
def events_of(node, session):
    def events_of(table, script):
        for statement in script.split(";"):
            session.execute(statement)
        varying = ("id", "position", "generation")
        return [{name: one[name] for name in one if name not in varying} for one in changes(node.url, table)]

    return events_of


def test_each_kind_of_change_has_its_event(events_of):
    row = {"k": 1, "c": 2, "d": 3}
    at = "WHERE k = 1 AND c = 2 AND d = 3"

    def event(kind, key, time, **rest):
        return {"kind": kind, "key": key, "write_time": time, **rest}

    def span(start, start_inclusive, end, end_inclusive):
        return {
            "start": start,
            "start_inclusive": start_inclusive,
            "end": end,
            "end_inclusive": end_inclusive,
        }

    assert events_of(
        "kinds",
        f"""CREATE TABLE kinds {WIDE};
        INSERT INTO kinds (k, c, d, v) VALUES (1, 2, 3, 'a') USING TIMESTAMP 10;
        UPDATE kinds USING TIMESTAMP 20 SET v = null, m = {{5: 6}} {at};
        UPDATE kinds USING TIMESTAMP 30 SET s = 7 WHERE k = 1;
        DELETE m[5] FROM kinds USING TIMESTAMP 40 {at};
        DELETE FROM kinds USING TIMESTAMP 50 {at};
        DELETE FROM kinds USING TIMESTAMP 60 WHERE k = 1 AND c = 2 AND d > 0 AND d <= 9;
        DELETE FROM kinds USING TIMESTAMP 70 WHERE k = 1 AND c > 4;
        DELETE FROM kinds USING TIMESTAMP 80 WHERE k = 1;
        TRUNCATE kinds""",
    ) == [
        event("insert", row, 10, cells=[{"column": "v", "value": "a"}]),
        event(
            "update",
            row,
            20,
            cells=[
                {"column": "v", "deleted": True},
                {"column": "m", "deleted": True, "write_time": 19},
                {"column": "m", "element": 5, "value": 6},
            ],
        ),
        event("update", {"k": 1}, 30, cells=[{"column": "s", "value": 7}]),
        event("delete_cells", row, 40, cells=[{"column": "m", "element": 5, "deleted": True}]),
        event("delete_row", row, 50),
        event("delete_range", {"k": 1}, 60, range=span({"c": 2, "d": 0}, False, {"c": 2, "d": 9}, True)),
        event("delete_range", {"k": 1}, 70, range=span({}, True, {"c": 4}, False)),
        event("delete_partition", {"k": 1}, 80),
        {"kind": "truncate"},
    ]


def test_an_event_has_the_ttl_and_a_cell_its_own(events_of):
    (event,) = events_of(
        "lives",
        """CREATE TABLE lives (k int PRIMARY KEY, a int, b int) WITH cdc = true;
        BEGIN BATCH INSERT INTO lives (k, a) VALUES (1, 1) USING TTL 600 UPDATE lives SET b = 2 WHERE k = 1
        APPLY BATCH""",
    )
    assert (event["ttl"], event["expires_at"]) == (600, pytest.approx(time.time() + 600, abs=300))
    assert event["cells"] == [
        {"column": "a", "value": 1},
        {"column": "b", "value": 2, "ttl": None, "expires_at": None},
    ]


def test_values_of_every_type_are_as_select_json_gives_them(events_of, session):
    point, typed, *_ = (ROOT / "tests/drivers/schema.cql").read_text().split(";")
    (event,) = events_of(
        "typed",
        f"""{point}; {typed} WITH cdc = true;
        INSERT INTO typed JSON '{{"k": 1, "a_ascii": "a", "b_bigint": 9007199254740993, "c_blob": "0xff00",
          "d_boolean": true, "e_date": "2026-01-02", "f_decimal": 1.50, "g_double": 0.1, "h_duration": "1h",
          "i_float": 2.5, "j_inet": "::1", "l_smallint": -2, "m_text": "ñ\\n\\"", "n_time": "01:02:03",
          "o_timestamp": "2026-01-02 03:04:05Z", "p_timeuuid": "50554d6e-29bb-11e5-b345-feff819cdc9f",
          "q_tinyint": 3, "r_uuid": "123e4567-e89b-42d3-a456-426614174000", "s_varint": 100000000000000000000,
          "t_list": [3, 1, 3], "u_set": ["x", "y"], "v_map": {{"a": 1}}, "w_tuple": [1, "b"],
          "x_point": {{"x": 1, "y": "z"}}, "y_vector": [1.0, 2.0]}}'""",
    )
    cells = [cell for cell in event["cells"] if "deleted" not in cell]

    def elements(column):
        return [(cell["element"], cell.get("value")) for cell in cells if cell["column"] == column]

    assert json.loads(session.execute("SELECT JSON * FROM typed").one()[0]) == event["key"] | {
        **{cell["column"]: cell["value"] for cell in cells if "element" not in cell},
        "t_list": [value for _, value in sorted(elements("t_list"))],
        "u_set": [element for element, _ in elements("u_set")],
        "v_map": dict(elements("v_map")),
    }


def test_fields_conditions_and_dropped_columns(events_of):
    events = events_of(
        "people",
        """CREATE TYPE name (first text, last text);
        CREATE TABLE people (k text, j int, c decimal, n name, old int, PRIMARY KEY ((k, j), c))
          WITH cdc = true;
        INSERT INTO people (k, j, c, old) VALUES ('a', 1, 1.50, 1) IF NOT EXISTS;
        INSERT INTO people (k, j, c, old) VALUES ('a', 1, 1.50, 2) IF NOT EXISTS;
        UPDATE people SET n.last = 'Paz' WHERE k = 'a' AND j = 1 AND c = 1.50;
        UPDATE people SET old = 3 WHERE k = 'a' AND j = 1 AND c = 1.50;
        ALTER TABLE people DROP old""",
    )
    key = {"k": "a", "j": 1, "c": 1.5}
    assert [(event["kind"], event["key"], event["cells"]) for event in events] == [
        ("insert", key, []),
        ("update", key, [{"column": "n", "field": "last", "value": "Paz"}]),
        ("update", key, []),
    ]


def test_an_increment_has_the_running_total_of_its_shard(events_of):
    *increments, deletion = events_of(
        "counts",
        """CREATE TABLE counts (k int PRIMARY KEY, n counter) WITH cdc = true;
        UPDATE counts SET n = n + 5 WHERE k = 1; UPDATE counts SET n = n - 2 WHERE k = 1;
        DELETE n FROM counts WHERE k = 1""",
    )
    cells = [event["cells"][0] for event in increments]
    (first,), (second,) = (cell["shards"] for cell in cells)
    assert [event["kind"] for event in increments] == ["increment"] * 2
    assert [cell["value"] for cell in cells] == [first["total"], second["total"]] == [5, 3]
    assert first["id"] == second["id"] and first["version"] < second["version"]
    assert (deletion["kind"], deletion["cells"]) == ("delete_cells", [{"column": "n", "deleted": True}])


def random_write(dice, time):
    k, c, d, n = (dice.randrange(4) for _ in range(4))
    row, using = f"k = {k} AND c = {c} AND d = {d}", f"USING TIMESTAMP {time}"
    sign = dice.choice(["<", "<=", ">", ">="])
    writes = [
        f"INSERT INTO mixed (k, c, d, v) VALUES ({k}, {c}, {d}, '{time}') {using}",
        f"UPDATE mixed {using} SET m[{n}] = {time}, s = {time} WHERE {row}",
        f"UPDATE mixed {using} SET m = {{{n}: {time}}} WHERE {row}",
    ]
    deletions = [
        f"DELETE {dice.choice(['v', 'm', f'm[{n}]', ''])} FROM mixed {using} WHERE {row}",
        f"DELETE FROM mixed {using} WHERE k = {k} AND c = {c} AND d {sign} {d}",
        f"DELETE FROM mixed {using} WHERE k = {k} AND " + dice.choice([f"c = {c}", f"c {sign} {c}"]),
        f"DELETE FROM mixed {using} WHERE k = {k}",
    ]
    return dice.choice(writes * 5 + deletions)


def test_events_in_any_order_and_any_number_of_times_rebuild_the_table(node, session):
    dice = random.Random(1)
    session.execute(f"CREATE TABLE mixed {WIDE}")
    for _ in range(5):
        times = dice.sample(range(2, 10_000, 2), 300)
        for start in range(0, len(times), 3):
            writes = [random_write(dice, time) for time in times[start : start + 3]]
            session.execute(f"BEGIN BATCH {'; '.join(writes)} APPLY BATCH")
        table = {}
        for row in session.execute("SELECT * FROM mixed"):
            if row.s is not None:
                table[(row.k,)] = {"s": row.s}
            if row.c is not None:
                table[row.k, row.c, row.d] = {name: one for name, one in (("v", row.v), ("m", row.m)) if one}
        events = changes(node.url, "mixed") * 2
        dice.shuffle(events)
        assert table and rebuild(events) == table
        session.execute("TRUNCATE mixed")


@pytest.mark.parametrize("page", [1, 7, 5000])
def test_a_driver_pages_to_the_end_and_goes_on_from_any_row(node, session, page):
    table = f"paged{page}"
    session.execute(f"CREATE TABLE {table} (k int PRIMARY KEY) WITH cdc = true")
    count = min(3 * page, 2500)
    session.execute(f"DELETE FROM {table} WHERE k IN ({', '.join(map(str, range(count)))})")
    *rows, last = session.execute(SimpleStatement(SELECT.format(table), fetch_size=page))
    assert sorted(json.loads(row.key)["k"] for row in rows) == list(range(count))
    assert [str(row.id) for row in rows] == [event["id"] for event in changes(node.url, table)]
    assert (last.kind, last.id, last.unreachable) == ("caught_up", None, None)

    after = session.prepare(SELECT.format(table) + " AND position > ?")
    assert [row.id for row in session.execute(after, [rows[1].position])] == [row.id for row in rows[2:]] + [
        None
    ]
    session.execute(f"INSERT INTO {table} (k) VALUES (-1)")
    assert [row.kind for row in session.execute(after, [last.position])] == ["insert", "caught_up"]
    assert keys(changes(node.url, table, "--from", last.position)) == [-1]


def test_mistakes_are_named(node, session):
    session.execute("CREATE TABLE plain (k int PRIMARY KEY)")
    assert "ks.plain keeps no changes. Alter it WITH cdc = true" in refusal(node.url, "plain")
    assert "There is no table ks.plian. Did you mean ks.plain?" in refusal(node.url, "plian")
    session.execute("INSERT INTO plain (k) VALUES (1)")
    session.execute("ALTER TABLE plain WITH cdc = true")
    session.execute("INSERT INTO plain (k) VALUES (2)")
    (event,) = changes(node.url, "plain")
    for position in ("now", event["position"][:-2], "f" + event["position"][1:]):
        assert "That is no position in the changes of ks.plain" in refusal(
            node.url, "plain", "--from", position
        )
    for rest in ("AND position < 'a'", "AND position >= 'a'", "AND position = 'a'", "ORDER BY position DESC"):
        with pytest.raises(InvalidRequest, match="Changes are read forwards"):
            session.execute(f"{SELECT.format('plain')} {rest}")
    with pytest.raises(InvalidRequest, match="one table at a time"):
        session.execute(
            "SELECT * FROM system.changes WHERE keyspace_name = 'ks' AND table_name IN ('a', 'b')"
        )
    assert list(session.execute("SELECT * FROM system.changes")) == []

    session.execute("DROP TABLE plain")
    with pytest.raises(InvalidRequest, match=r"Table ks\.plain does not exist"):
        session.execute(SELECT.format("plain"))
    session.execute("CREATE TABLE plain (k int PRIMARY KEY) WITH cdc = true")
    assert changes(node.url, "plain") == []
    assert "had this name and was dropped" in refusal(node.url, "plain", "--from", event["position"])
