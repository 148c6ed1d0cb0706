import pytest
from harness.cqlsh import run_cqlsh

SCHEMA = """
CREATE TYPE place (name text, "Tags" set<text>);
CREATE TABLE "Visits" (k int, day date, at timestamp, s text STATIC, p frozen<place>, m map<text, int>,
  note text, PRIMARY KEY ((k, day), at))
  WITH CLUSTERING ORDER BY (at DESC) AND default_time_to_live = 6000 AND comment = 'it''s';
CREATE INDEX ON "Visits" (keys(m));
CREATE TABLE totals (k int PRIMARY KEY, n counter);
"""


@pytest.fixture
def cqlsh(sibila, tmp_path):
    return lambda script: run_cqlsh(sibila.port, script, tmp_path)


def test_describe_recreates_the_schema(cqlsh, sibila, make_keyspace):
    keyspace = make_keyspace(sibila)
    described = cqlsh(f"USE {keyspace}; {SCHEMA} DESCRIBE KEYSPACE;")
    assert described.count("CREATE") == 5
    assert cqlsh(f"DROP KEYSPACE {keyspace};\n{described}\nDESCRIBE KEYSPACE {keyspace};") == described


def test_the_other_commands(cqlsh):
    shown = cqlsh(
        "DESCRIBE CLUSTER; DESCRIBE KEYSPACES; SHOW VERSION;\n"
        "TRACING ON;\nSELECT bootstrapped FROM system.local;"
    )
    for text in ("Murmur3Partitioner", "system_schema", "Cassandra 5.0.9", "COMPLETED", "Request complete"):
        assert text in shown


def test_copy_to_and_from(cqlsh, sibila, make_keyspace):
    use = f"USE {make_keyspace(sibila)};\n"
    inserts = "\n".join(
        f"""INSERT INTO "Visits" (k, day, at, p, m, note)
        VALUES ({k}, '2024-02-29', {k}000, {{name: 'ñ', "Tags": {{'a'}}}}, {{'x': {k}}}, 'a,"b"');"""
        for k in range(200)
    )
    select = 'PAGING OFF;\nSELECT * FROM "Visits";'
    before = cqlsh(use + SCHEMA + inserts + "\n" + select)
    cqlsh(use + """COPY "Visits" TO 'visits.csv';\nTRUNCATE "Visits";\nCOPY "Visits" FROM 'visits.csv';""")
    assert "(200 rows)" in before and cqlsh(use + select) == before
