import itertools
import json
import random
import re

import pytest
from cassandra.cluster import Cluster
from harness.cassandra import Cassandra
from harness.programs import ROOT, SHARED, run
from harness.wire import Connection

pytestmark = pytest.mark.sanitized

KEYSPACE = "CREATE KEYSPACE shop WITH replication = {'class': 'NetworkTopologyStrategy', 'lima': 3};\n"
TABLE = "CREATE TABLE t (k int, c int, v int, l list<int>, s set<int>, PRIMARY KEY (k, c));\n"
QUEUE = """CREATE TABLE jobs (k int, id timeuuid, PRIMARY KEY (k, id));
DELETE FROM jobs WHERE k = ? AND id = ?;\n"""
SIMPLE = "CREATE KEYSPACE a WITH replication = {'class': 'SimpleStrategy', 'replication_factor': %d};\n"
TWO_SITES = "CREATE KEYSPACE b WITH replication = {'class': 'NetworkTopologyStrategy', 'x': 3, 'y': 3};\n"
SERIES = "CREATE TABLE e (k int, day date, id timeuuid, PRIMARY KEY (%s, id))%s;\n"
EVENTS = """CREATE TABLE events (k int, id timeuuid, PRIMARY KEY (k, id));
INSERT INTO events (k, id) VALUES (?, ?) """
STAMPED = "CREATE TABLE e (k int, at timestamp, n int, PRIMARY KEY (k, %s)) WITH default_time_to_live = 9;\n"
BY_FLAG = "CREATE TABLE e (k int, status text, done boolean, n int, PRIMARY KEY (%s, n));\n"


def numbers(count):
    return ", ".join(map(str, range(count)))


def batch(kind, *keys):
    writes = "".join(f"INSERT INTO t (k, c) VALUES ({k}, {c}); " for c, k in enumerate(keys))
    return f"BEGIN {kind} BATCH {writes} APPLY BATCH;"


def checked(text, *options):
    result = run("sibila", "check", "--format", "json", *options, "-", stdin=text)
    findings = json.loads(result.stdout)["findings"]
    assert result.returncode == any(finding["severity"] == "error" for finding in findings)
    return findings


def verdicts(text, *options):
    return [(finding["severity"], finding["rule"]) for finding in checked(text, *options)]


def errors(text):
    """On a Cassandra that is set up for the text."""
    return [
        finding
        for finding in checked(text, "--ignore", "cassandra-only,table-option")
        if finding["severity"] == "error"
    ]


# A severity and a rule, a faulty case, and its mended twin. Each comes after TABLE.
TWINS = [
    ("error syntax", "SELECT * FORM t WHERE k = 1;", "SELECT * FROM t WHERE k = 1;"),
    ("error refused", "UPDATE t SET v = 1 WHERE k = ?;", "UPDATE t SET v = 1 WHERE k = ? AND c = ?;"),
    ("error refused", "SELECT * FROM t WHERE k = 1 LIMIT 0;", "SELECT * FROM t WHERE k = 1 LIMIT 1;"),
    ("error refused", "SELECT * FROM t WHERE k = ? ORDER BY v;", "SELECT * FROM t WHERE k = ? ORDER BY c;"),
    ("error undefined", "DROP TABLE t; TRUNCATE t;", "TRUNCATE t; DROP TABLE t;"),
    ("error undefined", "ALTER TABLE t ADD name string;", "ALTER TABLE t ADD name text;"),
    ("error undefined", KEYSPACE + "SELECT * FROM shop.u;", KEYSPACE + "SELECT * FROM shop.t WHERE k = 1;"),
    (
        "warning sibila-only",
        "SELECT is_null(v) FROM t WHERE k = 1 AND c = 1;",
        "SELECT v FROM t WHERE k = 1 AND c = 1;",
    ),
    ("error cassandra-only", "CREATE TRIGGER r ON t USING 'a.B';", "TRUNCATE t;"),
    (
        "error cassandra-only",
        "ALTER TABLE t ADD pin text MASKED WITH DEFAULT;",
        "ALTER TABLE t ADD pin text;",
    ),
    (
        "error cassandra-only",
        "CREATE CUSTOM INDEX ON t (v) USING 'org.apache.cassandra.index.sasi.SASIIndex';",
        "CREATE CUSTOM INDEX ON t (v) USING 'sai';",
    ),
    ("note undefined", "SELECT * FROM u WHERE k = 1;", "SELECT * FROM t WHERE k = 1;"),
    ("note unchecked", "SELECT * FROM t WHERE k = %s;", "SELECT * FROM t WHERE k = ?;"),
    (
        "error table-option",
        "ALTER TABLE t WITH read_repair_chance = 0.1;",
        "ALTER TABLE t WITH comment = '';",
    ),
    ("warning unknown-rule", "-- sibila: ignore filter\n", "-- sibila: ignore filtering\n"),
    ("error filtering", "SELECT * FROM t WHERE v = ?;", "SELECT * FROM t WHERE k = ?;"),
    (
        "warning filtering",
        "SELECT * FROM t WHERE c = ? ALLOW FILTERING;",
        "SELECT * FROM t WHERE k = ? AND c = ? ALLOW FILTERING;",
    ),
    (
        "note filtering",
        "SELECT * FROM t WHERE k = ? AND v = ? ALLOW FILTERING;",
        "CREATE INDEX ON t (v); SELECT * FROM t WHERE k = ? AND v = ? ALLOW FILTERING;",
    ),
    ("warning table-scan", "SELECT * FROM t;", "SELECT * FROM t WHERE token(k) > ? AND token(k) <= ?;"),
    ("warning table-scan", "SELECT count(*) FROM t LIMIT 1;", "SELECT count(*) FROM t WHERE k = 1;"),
    ("note table-scan", "SELECT * FROM t LIMIT 5;", "SELECT * FROM t WHERE k = 1 LIMIT 5;"),
    ("warning large-in", *(f"SELECT * FROM t WHERE k IN ({numbers(n)});" for n in (21, 20))),
    ("warning large-in", *(f"DELETE FROM t WHERE k = 1 AND c IN ({numbers(n)});" for n in (101, 100))),
    ("note large-in", "SELECT * FROM t WHERE k IN ?;", "SELECT * FROM t WHERE k IN (?, ?);"),
    ("warning sorted-in", *(f"SELECT * FROM t WHERE k {keys} ORDER BY c;" for keys in ("IN (1, 2)", "= 1"))),
    ("note unbounded-partition", SERIES % ("k", ""), SERIES % ("(k, day)", "")),
    ("note unbounded-partition", SERIES % ("k", ""), SERIES % ("k", " WITH default_time_to_live = 60")),
    ("warning unbounded-partition", EVENTS + ";", EVENTS + "USING TTL ?;"),
    ("warning hot-partition", SERIES % ("day", ""), SERIES % ("(day, k)", "")),
    ("warning few-partitions", BY_FLAG % "done", BY_FLAG % "(done, k)"),
    ("note few-partitions", BY_FLAG % "status", BY_FLAG % "(status, k)"),
    ("note overwriting-rows", STAMPED % "at", STAMPED % "at, n"),
    (
        "warning overwriting-rows",
        *(
            STAMPED % key + "INSERT INTO e (k, at, n) VALUES (?, toTimestamp(now()), ?);"
            for key in ("at", "at, n")
        ),
    ),
    (
        "warning queue",
        *(f"{QUEUE}SELECT * FROM jobs WHERE k = ? {rest} LIMIT 1;" for rest in ("", "AND id > ?")),
    ),
    (
        "warning queue",
        *(f"{QUEUE}SELECT * FROM jobs WHERE k = ? ORDER BY id {way} LIMIT 9;" for way in ("ASC", "DESC")),
    ),
    (
        "note null-write",
        "INSERT INTO t (k, c, v) VALUES (1, 1, null);",
        "INSERT INTO t (k, c) VALUES (1, 1);",
    ),
    (
        "note collection-overwrite",
        *(f"UPDATE t SET s = {value} WHERE k = 1 AND c = 1;" for value in ("{1}", "s - {2}")),
    ),
    (
        "warning short-grace",
        *(f"ALTER TABLE t WITH gc_grace_seconds = {n}; DELETE FROM t WHERE k = 1;" for n in (0, 86400)),
    ),
    ("warning multi-partition-batch", batch("", 1, 2), batch("", 1, 1)),
    ("warning multi-partition-batch", batch("UNLOGGED", 1, 2), batch("UNLOGGED", 1, 1)),
    ("note multi-partition-batch", batch("UNLOGGED", "?", "?"), batch("UNLOGGED", ":k", ":k")),
    ("warning list-read", *(f"UPDATE t SET {c} = {c} - ? WHERE k = 1 AND c = 1;" for c in "ls")),
    ("warning list-read", *(f"UPDATE t SET {c} = 1 WHERE k = 1 AND c = 1;" for c in ("l[0]", "v"))),
    ("warning list-read", *(f"DELETE {c}[0] FROM t WHERE k = 1 AND c = 1;" for c in "ls")),
    (
        "warning growing-collection",
        *(f"UPDATE t {ttl} SET l = l + ? WHERE k = 1 AND c = 1;" for ttl in ("", "USING TTL 60")),
    ),
    (
        "note growing-collection",
        "UPDATE t SET s = s + ? WHERE k = 1 AND c = 1;",
        "UPDATE t SET s = s + ? WHERE k = 1 AND c = 1; UPDATE t SET s = s - ? WHERE k = 1 AND c = 1;",
    ),
    ("warning index-column", *(f"{BY_FLAG % 'k'}CREATE INDEX ON e ({c});" for c in ("done", "status"))),
    (
        "note index-column",
        *(f"ALTER TABLE t ADD {c} text; CREATE INDEX ON t ({c});" for c in ("email", "city")),
    ),
    (
        "warning index-scan",
        *(f"CREATE INDEX ON t (v); SELECT * FROM t WHERE v = ? {key};" for key in ("", "AND k = ?")),
    ),
    ("warning simple-strategy", SIMPLE % 1 + TWO_SITES, KEYSPACE + TWO_SITES),
    ("note simple-strategy", SIMPLE % 3, KEYSPACE),
]


@pytest.mark.parametrize(("verdict", "faulty", "mended"), TWINS, ids=[twin[0] for twin in TWINS])
def test_a_rule_fires_on_a_fault_and_not_on_its_mended_twin(verdict, faulty, mended):
    [finding] = checked(TABLE + faulty)
    assert f"{finding['severity']} {finding['rule']}" == verdict
    assert finding["line"] > 1 and finding["reason"] and finding["fix"]
    assert checked(TABLE + mended) == []


UNBOUNDED = "unbounded-partition"


@pytest.mark.parametrize(
    ("table", "partition", "expected"),
    [
        ("visits", "day_care_id uuid", [("note", UNBOUNDED)]),
        ("visits", "day_care_name text", [("note", UNBOUNDED)]),
        ("grades", "period_id uuid", [("note", UNBOUNDED)]),
        ("device_events", "device uuid, yearmonth int", []),
        ("events", 'deviceId uuid, "eventDate" text', []),
        ("events", "deviceId uuid, eventDate text", []),
        ("events", "device uuid, bucket_id int", []),
        ("events", "device uuid, page int", []),
        ("samples", "bucket int", [("warning", UNBOUNDED)]),
        ("visits", "slot smallint", [("note", UNBOUNDED)]),
        ("events", "time_bucket bigint", []),
        ("events", "candidate text", [("warning", UNBOUNDED)]),
        ("page_events", "page_id uuid", [("warning", UNBOUNDED)]),
        ("page_events", "page text", [("warning", UNBOUNDED)]),
        ("events", "time_series_id int", [("warning", UNBOUNDED)]),
        ("events", "yearmonth int", [("warning", "hot-partition")]),
        ("events", "day_bucket int", [("warning", "hot-partition")]),
        ("events", "day date, done boolean", [("warning", "hot-partition")]),
        ("events", "day date, type text", [("note", "hot-partition")]),
    ],
)
def test_a_partition_key_is_judged_by_what_its_names_mean(table, partition, expected):
    key = ", ".join(column.split()[0] for column in partition.split(","))
    assert (
        verdicts(f"CREATE TABLE {table} ({partition}, id timeuuid, PRIMARY KEY (({key}), id));") == expected
    )


def test_a_number_may_be_a_time():
    table = "CREATE TABLE sensor_readings (id uuid, {0} bigint, v int, PRIMARY KEY (id, {0}));"
    assert verdicts(table.format("ts")) == [("note", UNBOUNDED), ("note", "overwriting-rows")]
    expiring = table.replace(";", " WITH default_time_to_live = 60;")
    assert verdicts(expiring.format("start_time")) == [("note", "overwriting-rows")]
    assert verdicts(table.format("channel")) == []


@pytest.mark.parametrize("relation", ["seen = ?", "seen > ? ALLOW FILTERING"])
def test_an_index_with_many_values_is_fine_within_a_partition(relation):
    table = TABLE + "ALTER TABLE t ADD seen timestamp; CREATE INDEX ON t (seen);"
    within = f"{table} SELECT c FROM t WHERE k = ? AND {relation};"
    assert "warning" not in dict(verdicts(within))
    assert ("warning", "index-column") in verdicts(f"{within} SELECT c FROM t WHERE {relation};")


def test_filtering_one_row_draws_nothing():
    assert checked(TABLE + "SELECT * FROM t WHERE k = ? AND c = ? AND v = ? ALLOW FILTERING;") == []


def test_deleting_one_row_neither_bounds_a_partition_nor_proves_a_queue():
    table = "CREATE TABLE events (post uuid, id timeuuid, PRIMARY KEY (post, id));"
    one = table + "DELETE FROM events WHERE post = ? AND id = ?;"
    assert verdicts(one) == [("note", UNBOUNDED)]
    assert verdicts(one + "DELETE FROM events WHERE post = ? AND id < ?;") == []
    read = one + "SELECT * FROM events WHERE post = ? LIMIT 20;"
    assert sorted(verdicts(read)) == [("note", "queue"), ("note", UNBOUNDED)]


def test_the_manual_lists_the_rules_and_each_has_twins():
    known = re.search(r"{(.*)}", run("sibila", "check", "--ignore", "x", "-").stderr)[1].split(",")
    rules = (ROOT / "docs/check.md").read_text().split("## Rules")[1].split("\n#")[0]
    assert re.findall(r"^\| `([a-z-]+)` \|", rules, re.MULTILINE) == known
    assert {twin[0].split()[1] for twin in TWINS} | {"consistency"} == set(known)


def test_the_demo_s_schema_draws_no_warning():
    assert run("sibila", "check", "--strict", ROOT / "examples/tienda.cql").returncode == 0


def test_a_finding_has_its_file_line_rule_reason_and_fix(tmp_path):
    (tmp_path / "queries.cql").write_text("-- by value\n\nSELECT c FROM t\nWHERE v = ?;\nSELECT *\nFORM t;")
    (tmp_path / "schema.cql").write_text(KEYSPACE + TABLE)
    result = run("sibila", "check", *sorted(tmp_path.iterdir()))
    assert result.returncode == 1
    lines = result.stdout.replace(f"{tmp_path}/", "").splitlines()
    assert lines[0].startswith("queries.cql:3: error: [filtering] Cassandra refuses this: Cannot execute")
    assert lines[1].startswith("    fix: This table would serve the query")
    assert "        PRIMARY KEY ((v), k, c)" in lines
    assert "queries.cql:6: error: [syntax] mismatched input 'FORM', expecting FROM" in lines
    assert lines[-1] == "4 statements: 2 errors, 0 warnings, 0 notes"


@pytest.mark.parametrize(
    "silenced",
    [
        "-- sibila: ignore table-scan (it has nine rows)\nSELECT * FROM t;",
        "/* Sibila: IGNORE queue, table-scan */ SELECT * FROM t;",
        "SELECT *\nFROM t; // sibila: ignore table-scan",
    ],
)
def test_a_comment_silences_one_finding(silenced):
    text = f"{TABLE}SELECT v FROM t;\n{silenced}\nSELECT (text)'sibila: ignore table-scan' FROM t;"
    assert [finding["line"] for finding in checked(text)] == [2, text.count("\n") + 1]


def test_options_silence_a_rule_or_fail_on_warnings():
    scan = TABLE + "SELECT * FROM t;"
    assert checked(scan, "--ignore", "queue,table-scan", "--strict") == []
    assert run("sibila", "check", "--strict", "-", stdin=scan).returncode == 1


def test_migrations_are_judged_by_where_they_end():
    assert (
        checked(
            SERIES % ("day", "")
            + "DROP TABLE e;"
            + SERIES % ("k", "")
            + "ALTER TABLE e WITH default_time_to_live = 60; ALTER TABLE e ADD v int;"
            + "ALTER TABLE e RENAME id TO at; SELECT v FROM e WHERE k = ? AND at > ?;"
        )
        == []
    )


def test_the_recommended_batches_draw_nothing():
    assert (
        checked(f"""{TABLE}CREATE TABLE u (v int PRIMARY KEY, k int);
        BEGIN BATCH INSERT INTO t (k, c, v) VALUES (1, 1, 3); INSERT INTO u (v, k) VALUES (3, 1);
        DELETE FROM u WHERE v = 2; APPLY BATCH;""")
        == []
    )


def test_a_fault_is_reported_once_and_not_again_at_each_use():
    faulty = "CREATE TABLE a (k int PRIMARY KEY, v txt ext); CREATE TABLE b (k int);"
    uses = "CREATE INDEX ON a (v); SELECT * FROM a; ALTER TABLE b ADD v int; DELETE FROM b WHERE k = 1;"
    assert verdicts(KEYSPACE + faulty + uses) == [("error", "syntax"), ("error", "refused")]


@pytest.mark.parametrize("path", sorted((ROOT / "tests/check").glob("*.cql")), ids=lambda path: path.stem)
def test_files_that_users_have_draw_no_error(path):
    assert errors(path.read_text()) == []


def test_a_materialized_view_is_checked_as_a_table():
    view = """CREATE MATERIALIZED VIEW by_v AS SELECT v, k, c FROM t
        WHERE v IS NOT NULL AND k IS NOT NULL AND c IS NOT NULL PRIMARY KEY (v, k, c);"""
    queries = (
        "SELECT * FROM by_v WHERE v = 1; SELECT * FROM by_v WHERE k = 1; SELECT l FROM by_v WHERE v = 1;"
    )
    assert verdicts(TABLE + view + queries) == [("error", "filtering"), ("error", "refused")]


def test_what_only_sibila_takes_is_pointed_out():
    view = "CREATE MATERIALIZED VIEW by_v AS SELECT v, k, c FROM t PRIMARY KEY (v, k, c);"
    assert verdicts(TABLE + view) == [("warning", "sibila-only")]


# Of those left out, two have statements that do not end as in a file, and one depends on the data centres.
RECORDED = [
    path
    for path in sorted((ROOT / "tests/cql").glob("*.cql"))
    if path.stem not in ("syntax", "grammar_edges", "keyspaces")
]


def answers_to_errors(text):
    """For each error, the line that follows its statement in a recorded script."""
    lines = text.split("\n")
    ends = [
        number for number, line in enumerate(lines, 1) if line.endswith(";") and not line.startswith("--")
    ]
    return [lines[next(end for end in ends if end >= error["line"])] for error in errors(text)]


def test_it_finds_no_error_in_what_cassandra_accepted():
    answers = [answer for path in RECORDED for answer in answers_to_errors(path.read_text())]
    assert len(answers) > 800
    assert [answer for answer in answers if not answer.startswith("--> error")] == []


@pytest.mark.shared
@pytest.mark.parametrize("name", ["shop", "weather", "reports"])
def test_the_cases_draw_an_error_exactly_where_cassandra_refused(name):
    text = (SHARED / "cases" / f"{name}.cql").read_text()
    # Whether a query is paged is not in its text.
    refusals = [
        line for line in text.splitlines() if line.startswith("--> error") and "Cannot page" not in line
    ]
    assert answers_to_errors(text) == refusals


@pytest.mark.parametrize(
    ("replication", "read", "write", "severity", "words"),
    [
        ("3", "QUORUM", "QUORUM", "note", ["(2) + QUORUM writes (2) > 3 copies", "1 may be down for reads"]),
        ("3", "ONE", "QUORUM", "warning", ["<= 3 copies", "2 may be down for reads, and 1 for writes"]),
        ("3", "one", "all", "note", ["> 3 copies", "0 for writes"]),
        ("2", "THREE", "ONE", "error", ["THREE needs 3 replicas, and there are 2"]),
        ("3", "ALL", "ANY", "warning", ["ANY writes (0) <= 3"]),
        ("a=3,b=3", "QUORUM", "QUORUM", "note", ["(4) > 6 copies", "2 may be down"]),
        ("a=3,b=3", "LOCAL_QUORUM", "LOCAL_QUORUM", "note", ["> 3 copies", "may miss one made in another"]),
        ("a=3,b=3", "LOCAL_QUORUM", "QUORUM", "warning", ["<= 6 copies"]),
        ("a=3,b=3", "LOCAL_QUORUM", "EACH_QUORUM", "note", ["sees the last write."]),
    ],
)
def test_the_arithmetic_of_copies(replication, read, write, severity, words):
    [finding] = checked("", "--replication", replication, "--read", read, "--write", write)
    assert finding["severity"] == severity
    assert [word for word in words if word not in finding["reason"]] == []


@pytest.mark.parametrize("factors", [(1,), (4,), (2, 2), (3, 3), (2, 2, 2)])
def test_the_arithmetic_agrees_with_trying_every_set_of_replicas(factors):
    nodes = [(centre, n) for centre, copies in enumerate(factors) for n in range(copies)]
    subsets = [set(some) for size in range(len(nodes) + 1) for some in itertools.combinations(nodes, size)]

    def held(some, centre):
        return sum(node[0] == centre for node in some)

    levels = {
        "ONE": lambda some: len(some) >= 1,
        "QUORUM": lambda some: 2 * len(some) > len(nodes),
        "ALL": lambda some: len(some) == len(nodes),
        "LOCAL_ONE": lambda some: held(some, 0) >= 1,
        "LOCAL_QUORUM": lambda some: 2 * held(some, 0) > factors[0],
        "EACH_QUORUM": lambda some: all(2 * held(some, c) > n for c, n in enumerate(factors)),
    }
    replication = ",".join(f"dc{centre}={copies}" for centre, copies in enumerate(factors))
    for read, write in itertools.product(levels, repeat=2):
        [finding] = checked("", "--replication", replication, "--read", read, "--write", write)
        meets = all(a & b for a in subsets if levels[read](a) for b in subsets if levels[write](b))
        spare = min(len(nodes) - len(up) for up in subsets if not levels[read](up)) - 1
        assert (finding["severity"] == "note") == meets, finding
        assert f" {spare} may be down for reads" in finding["reason"]


def test_levels_apply_to_each_keyspace():
    found = checked(KEYSPACE + SIMPLE % 1, "--read", "ONE", "--write", "ONE")
    assert [(finding["line"], finding["severity"]) for finding in found] == [(1, "warning"), (2, "note")]


@pytest.mark.parametrize(
    ("encoding", "line_end"),
    [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-16-le", "\n"), ("latin-1", "\r\n"), ("utf-8", "\r")],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, encoding, line_end):
    text = f"-- años\n{TABLE}\nselect * from T;\n-- sibila: ignore table-scan\nSELECT v FROM t -- fin"
    path = tmp_path / "saved.cql"
    path.write_bytes(text.replace("\n", line_end).encode(encoding))
    assert [(finding["line"], finding["rule"]) for finding in checked("", path)] == [(4, "table-scan")]


def test_what_cannot_be_read_is_named(tmp_path):
    (tmp_path / "mixed.cql").write_bytes("\ufeff-- año".encode() + " año".encode("latin-1"))
    (tmp_path / "book.cql").write_bytes(b"PK\3\4\0\0")
    for name, cause in [
        ("mixed.cql", "UTF-8 only in part"),
        ("book.cql", "not text"),
        ("absent.cql", "No such file"),
        ("", "directory"),
    ]:
        result = run("sibila", "check", tmp_path / name)
        assert result.returncode == 1 and cause in result.stderr and name in result.stderr


@pytest.mark.parametrize(
    "options", [[], ["--read", "ANY", "-"], ["--write", "SERIAL", "-"], ["--replication", "a=3,3"]]
)
def test_wrong_usage(options):
    assert run("sibila", "check", *options).returncode == 2


def test_mangled_files_get_a_report():
    draw = random.Random(7)
    for path in [*(ROOT / "tests/check").glob("*.cql"), *(ROOT / "tests/cql").glob("*.cql")]:
        words = re.sub(r"--.*", "", path.read_text()).split(" ")
        for _ in range(len(words) // 40):
            words[draw.randrange(len(words))] = draw.choice(words)
        assert all(finding["line"] > 0 for finding in checked(" ".join(words))), path


def test_what_describe_prints_draws_no_error(server, keyspace):
    with Connection(server.port) as client:
        client.run(f"USE {keyspace}")
        for statement in [
            "CREATE TYPE place (name text)",
            'CREATE TABLE "Odd" ("K" int PRIMARY KEY, at frozen<place>, m map<int, text>, gone int)',
            'CREATE INDEX ON "Odd" (keys(m))',
            """CREATE INDEX ON "Odd" (values(m)) USING 'sai'""",
            'ALTER TABLE "Odd" DROP gone',
        ]:
            client.run(statement)
        described = client.run("DESCRIBE FULL SCHEMA WITH INTERNALS").rows
    text = b"\n".join(row[3] for row in described).decode()
    assert errors(text + 'SELECT at FROM "Odd" WHERE "K" = ?;') == []
    [error] = errors(text + f'SELECT gone FROM {keyspace}."Odd";')
    assert "Undefined column name gone" in error["reason"]


@pytest.mark.cassandra
def test_cassandra_accepts_what_sibila_lacks():
    features = ["materialized_views", "sasi_indexes", "dynamic_data_masking", "user_defined_functions"]
    script = re.sub(r"--.*", "", (ROOT / "tests/check/beyond_sibila.cql").read_text())
    with (
        Cassandra(heap="1G", settings={f"{feature}_enabled": True for feature in features}) as cassandra,
        Cluster([cassandra.host], cassandra.port) as cluster,
    ):
        session = cluster.connect()
        for statement in map(str.strip, script.split(";\n")[:-1]):
            if statement.startswith("SELECT"):
                session.prepare(statement)
            else:
                session.execute(statement, timeout=120)
                described = session.execute("DESCRIBE KEYSPACE beyond")
                assert errors("\n".join(row.create_statement for row in described)) == []
        assert {"people", "older"} <= set(cluster.metadata.keyspaces["beyond"].tables)
