"""Each CQL type, from a literal to Arrow, and on through DuckDB, Parquet, pandas and Polars."""

import uuid
from decimal import Decimal

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from harness.wire import Connection
from sibiladb.sql import connect

TIMEUUID = "50554d6e-29bb-11e5-b345-feff819cdc9f"
UUID = "f0e1d2c3-b4a5-4697-8879-6a5b4c3d2e1f"
DURATION = pa.struct({"months": pa.int32(), "days": pa.int32(), "nanoseconds": pa.int64()})
DECIMAL = pa.decimal128(38, 9)
TIMESTAMP = pa.timestamp("ms", "UTC")
PLACE = pa.struct({"name": pa.string(), "Floors": pa.list_(pa.int32())})


def whole(bits):
    return {str(number): number for number in (-(2 ** (bits - 1)), -1, 0, 2 ** (bits - 1) - 1)}


def decimals(*texts):
    return {text: Decimal(text) for text in texts}


def floats(*texts):
    return {text: float(text) for text in ("NaN", "Infinity", "-Infinity", "-0.0", "0.1", *texts)}


# A CQL type, its Arrow type, and literals with their values.
CASES = [
    ("boolean", pa.bool_(), {"true": True, "false": False}),
    ("tinyint", pa.int8(), whole(8)),
    ("smallint", pa.int16(), whole(16) | {"258": 258}),
    ("int", pa.int32(), whole(32)),
    ("bigint", pa.int64(), whole(64)),
    ("float", pa.float32(), floats("3.4028235e38", "1e-45")),
    ("double", pa.float64(), floats("1.7976931348623157e308", "5e-324")),
    ("varint", pa.decimal128(38, 0), decimals("0", "-129", str(2**63), "9" * 38, "-" + "9" * 38)),
    (
        "decimal",
        DECIMAL,
        decimals("0", "-59.90", "1e-9", "1e28", "9" * 29 + "." + "9" * 9, "-9e28")
        | {
            "0e-300": Decimal(0),
            "1.5" + "0" * 50: Decimal("1.5"),
            str(2**63 - 1) + "e10": Decimal((2**63 - 1) * 10**10),
        },
    ),
    ("ascii", pa.string(), {"''": "", "'a''b'": "a'b"}),
    ("text", pa.string(), {"''": "", "'año 🦙'": "año 🦙", "blobAsText(0x610062)": "a\0b"}),
    ("blob", pa.binary(), {"0x": b"", "0x00ff": b"\0\xff"}),
    ("inet", pa.string(), {"'10.0.0.1'": "10.0.0.1", "'2001:db8::1'": "2001:db8:0:0:0:0:0:1"}),
    ("uuid", pa.uuid(), {UUID: uuid.UUID(UUID).bytes}),
    ("timeuuid", pa.uuid(), {TIMEUUID: uuid.UUID(TIMEUUID).bytes}),
    ("date", pa.date32(), {"'1969-12-31'": -1, "2": 2 - 2**31, str(2**32 - 2): 2**31 - 2}),
    ("time", pa.time64("ns"), {"'00:00:00.000000001'": 1, "'23:59:59.999999999'": 86_400 * 10**9 - 1}),
    ("timestamp", TIMESTAMP, {"'1969-12-31 23:59:59.999Z'": -1, str(9 * 10**15): 9 * 10**15}),
    ("duration", DURATION, {"1y2mo3d1ns": (14, 3, 1), "-1mo2d3h": (-1, -2, -3 * 3600 * 10**9)}),
    ("list<int>", pa.list_(pa.int32()), {"[3, 1, 3]": [3, 1, 3]}),
    (
        "frozen<list<boolean>>",
        pa.list_(pa.bool_()),
        {"[]": [], str([True] * 9 + [False]): [True] * 9 + [False]},
    ),
    ("set<text>", pa.list_(pa.string()), {"{'b', '', 'a'}": ["", "a", "b"]}),
    ("map<text, decimal>", pa.map_(pa.string(), DECIMAL), {"{'b': 1, 'a': 2}": [("a", 2), ("b", 1)]}),
    (
        "tuple<int, text, boolean>",
        pa.struct({"f1": pa.int32(), "f2": pa.string(), "f3": pa.bool_()}),
        {"(1, null, true)": (1, None, True), "(2)": (2, None, None)},
    ),
    ("place", PLACE, {"{name: 'a', \"Floors\": [1, 2]}": ("a", [1, 2]), "{name: ''}": ("", None)}),
    ("vector<float, 3>", pa.list_(pa.float32(), 3), {"[1, 0.5, -2]": [1, 0.5, -2]}),
    ("vector<text, 2>", pa.list_(pa.string(), 2), {"['a', 'bc']": ["a", "bc"]}),
    (
        "map<frozen<set<int>>, frozen<list<tuple<frozen<place>, duration>>>>",
        pa.map_(pa.list_(pa.int32()), pa.list_(pa.struct({"f1": PLACE, "f2": DURATION}))),
        {
            "{{2, 1}: [({name: 'x'}, 1ns), (null, null)], {}: []}": [
                ([], []),
                ([1, 2], [(("x", None), (0, 0, 1)), (None, None)]),
            ]
        },
    ),
]
NUMBERS = pytest.mark.parametrize("number", range(len(CASES)), ids=[name for name, *_ in CASES])
ROWS = 20


def cell(number, row):
    """Nulls lie among the values, past the first byte of a bitmap too."""
    choices = [*CASES[number][2].items(), ("null", None)]
    return choices[row % len(choices)]


def expected(number):
    type_ = CASES[number][1]
    values = [cell(number, row)[1] for row in range(ROWS)]
    return pa.array(values, type_.storage_type).cast(type_) if type_ == pa.uuid() else pa.array(values, type_)


def assert_same(column, number):
    found, wanted = column.combine_chunks(), expected(number)
    assert found.type == wanted.type
    if pa.types.is_floating(wanted.type):  # A NaN equals nothing, and the two zeros equal each other.
        assert repr(found.to_pylist()) == repr(wanted.to_pylist())
    else:
        assert found.equals(wanted)


def fill(server, keyspace):
    with Connection(server.port) as client:
        client.run(f"CREATE KEYSPACE {keyspace} WITH replication = {{'class': 'SimpleStrategy'}}")
        client.run(f"USE {keyspace}")
        client.run('CREATE TYPE place (name text, "Floors" frozen<list<int>>)')
        columns = ", ".join(f"c{number} {name}" for number, (name, *_) in enumerate(CASES))
        client.run(f"CREATE TABLE t (p int, id int, {columns}, PRIMARY KEY (p, id))")
        for row in range(ROWS):
            cells = ", ".join(f"c{number} = {cell(number, row)[0]}" for number in range(len(CASES)))
            client.run(f"UPDATE t SET {cells} WHERE p = 0 AND id = {row}")
    return f"{server.url}/{keyspace}"


@pytest.fixture(scope="module")
def typed(sibila):
    with connect(fill(sibila, "sql_types")) as connection:
        yield connection


def through_duckdb(relation, number):
    """DuckDB has microseconds, and gives a UUID as text. The cast fails if it would lose anything."""
    column, type_ = relation.to_arrow_table().column(0), CASES[number][1]
    if type_ == pa.uuid():
        return pa.chunked_array([pa.array([text and uuid.UUID(text) for text in column.to_pylist()], type_)])
    return column.cast(type_)


@pytest.mark.sanitized
@NUMBERS
def test_arrow_has_the_values(typed, number):
    for reader in typed.table("t", [f"c{number}"]), typed.cql(f"SELECT c{number} FROM t WHERE p = 0"):
        table = reader.read_all()
        table.validate(full=True)
        assert_same(table.column(0), number)


@NUMBERS
def test_duckdb_and_its_parquet_keep_them(typed, number, tmp_path):
    query = f"SELECT c{number} FROM t ORDER BY id"
    assert_same(through_duckdb(typed.sql(query), number), number)
    typed.sql(f"COPY ({query}) TO '{tmp_path}/t.parquet'")
    assert_same(through_duckdb(typed.sql(f"FROM '{tmp_path}/t.parquet'"), number), number)


@NUMBERS
def test_pandas_and_polars_keep_them(typed, number):
    frame = typed.table("t", [f"c{number}"]).read_pandas(types_mapper=pd.ArrowDtype)
    assert_same(pa.Table.from_pandas(frame).column(0), number)
    frame = pl.DataFrame(typed.table("t", [f"c{number}"]))
    assert_same(frame.to_arrow().column(0).cast(CASES[number][1]), number)


@pytest.mark.cassandra
def test_cassandra_gives_the_same(cassandra):
    with connect(fill(cassandra, "sql_types")) as db:
        table = db.table("t").read_all()
        for number in range(len(CASES)):
            assert_same(table.column(f"c{number}"), number)
        query = "SELECT count(*) FROM t a JOIN t b ON a.id = b.id + 1, memory.system.local"
        assert db.sql(query).fetchall() == [(ROWS - 1,)]


def test_counters(cql, db):
    cql("CREATE TABLE t (id int PRIMARY KEY, a counter, b counter)")
    cql(f"UPDATE t SET a = a - {2**62} WHERE id = 1")
    assert db.table("t").schema.types == [pa.int32(), pa.int64(), pa.int64()]
    assert db.sql("FROM t").fetchall() == [(1, -(2**62), None)]


def test_a_value_from_before_its_type_gained_a_field(cql, db):
    cql("CREATE TYPE u (a int)")
    cql("CREATE TABLE t (id int PRIMARY KEY, v frozen<u>)")
    cql("INSERT INTO t (id, v) VALUES (1, {a: 2})")
    cql("ALTER TYPE u ADD b text")
    assert db.sql("SELECT v FROM t").fetchall() == [({"a": 2, "b": None},)]


def test_a_selection_may_hold_nulls(cql, db):
    cql("CREATE TABLE t (id int PRIMARY KEY, v int, s set<int>)")
    cql("INSERT INTO t (id, s) VALUES (1, {5})")
    assert db.cql("SELECT ttl(s) AS x FROM t").read_all().to_pydict() == {"x": [[None]]}


@pytest.mark.parametrize(
    ("type_", "literal", "complaint", "text"),
    [
        ("decimal", "0.0000000001", "does not fit DECIMAL.38, 9.", "1E-10"),
        ("decimal", "1e29", "does not fit", "1E+29"),
        ("decimal", "blobAsDecimal(0x88ca6c0001)", "does not fit", "1E+2000000000"),
        ("list<decimal>", "[1, 0.1234567891]", "does not fit", "[1, 0.1234567891]"),
        ("varint", str(-(10**38)), "does not fit DECIMAL.38, 0.", str(-(10**38))),
        ("int", "blobAsInt(0x)", "no empty int", ""),
        ("boolean", "blobAsBoolean(0x)", "no empty boolean", ""),
        ("uuid", "blobAsUuid(0x)", "no empty uuid", ""),
        ("date", str(2**32 - 1), "infinity", "+5881580-07-11"),
        ("date", "1", "infinity", "-5877641-06-24"),
    ],
)
def test_what_does_not_fit_is_an_error_and_comes_as_text(cql, db, url, type_, literal, complaint, text):
    cql(f"CREATE TABLE t (id int PRIMARY KEY, v {type_})")
    cql(f"INSERT INTO t (id, v) VALUES (1, {literal})")
    with pytest.raises(duckdb.Error, match=f"column v: .*{complaint}.* --as-text v"):
        db.sql("FROM t").fetchall()
    assert db.sql("SELECT id FROM t").fetchall() == [(1,)]
    with connect(url, as_text=["v"]) as other:
        assert other.sql("FROM t").fetchall() == [(1, text)]


def test_another_scale(cql, url):
    cql("CREATE TABLE t (v decimal PRIMARY KEY)")
    cql("INSERT INTO t (v) VALUES (-1e-30)")
    with connect(url, scale=30) as db:
        assert db.sql("FROM t").fetchall() == [(Decimal("-1e-30"),)]


@pytest.mark.parametrize("milliseconds", [2**63 - 1, -(2**63)])
def test_a_timestamp_beyond_duckdb_s_is_whole_in_arrow_and_an_error_in_sql(cql, db, milliseconds):
    cql("CREATE TABLE t (v timestamp PRIMARY KEY)")
    cql(f"INSERT INTO t (v) VALUES ({milliseconds})")
    assert db.table("t").read_all().column(0)[0].value == milliseconds
    with pytest.raises(duckdb.ConversionException):
        db.sql("SELECT v::text FROM t").fetchall()
