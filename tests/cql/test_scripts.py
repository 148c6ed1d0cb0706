import re
import subprocess
import sys

import pytest
from harness.programs import SHARED, Host
from harness.script import SCRIPTS, agree, differences
from harness.wire import Connection

# The recorded answers that say that there is one node, with one copy.
OF_ONE_NODE = (
    r"FROM system\.peers|FROM other\.t;|- error Unavailable"
    r"|- .*(described|schema_tools|view_definitions).*factor\W+1\W"
)

each_script = pytest.mark.parametrize("script", SCRIPTS, ids=lambda path: path.stem)


def assert_none(found):
    assert not found, "\n".join(found)


@each_script
def test_over_the_wire(server, script):
    with Connection(server.port) as client:
        assert_none(differences(client, script))


@each_script
@pytest.mark.parametrize("page_size", [1, 2, 3])
def test_in_small_pages(sibila, script, page_size):
    with Connection(sibila.port) as client:
        assert_none(differences(client, script, page_size=page_size))


@each_script
@pytest.mark.sanitized
@pytest.mark.parametrize("orders", ["", "FLUSH SWEEP", "RESTART"], ids=["plain", "flushed", "restarted"])
def test_in_process(script, orders):
    with Host() as host:
        assert_none(differences(host, script, after_change=orders.split()))


@each_script
@pytest.mark.parametrize("page_size", [5000, 2])
def test_on_three_nodes_at_quorum(three_nodes, script, page_size):
    with Connection(three_nodes.port) as client:
        found = differences(client, script, page_size=page_size, copies=3)
    assert_none([difference for difference in found if not re.search(OF_ONE_NODE, difference)])


@pytest.mark.shared
@pytest.mark.parametrize("folder", ["cases", "faults/cql"])
def test_reference_cases(sibila, folder):
    scripts = sorted((SHARED / folder).glob("*.cql"))
    assert scripts
    played = subprocess.run(
        [sys.executable, "-B", SHARED / "cases" / "replay.py", "--port", str(sibila.port), *scripts],
        capture_output=True,
        text=True,
    )
    assert played.returncode == 0, played.stdout + played.stderr


def test_descriptions_of_the_whole_server(server, keyspace):
    with Connection(server.port) as client:

        def described(what):
            return {row[2].decode() for row in client.run(f"DESCRIBE {what}").rows if row[1] == b"keyspace"}

        assert keyspace in described("SCHEMA") and "system" not in described("SCHEMA")
        assert {keyspace, "system", "system_schema"} <= described("FULL SCHEMA") & described("KEYSPACES")
        assert client.run("DESCRIBE CLUSTER").rows == [
            [b"Test Cluster", b"Murmur3Partitioner", b"DynamicEndpointSnitch"]
        ]
        client.run(f"USE {keyspace}")
        assert b"127.0.0.1" in client.run("DESCRIBE CLUSTER").rows[0][3]


def test_the_comparison_sees_rows_codes_and_first_sentences():
    assert not agree(["k int", "1"], ["k int", "2"])
    assert not agree(["error Invalid: no"], [])
    assert not agree(["error Invalid: Undefined column name x"], ["error Syntax: Undefined column name x"])
    assert not agree(["error Invalid: Undefined column name x"], ["error Invalid: Unknown column name x"])
    assert agree(
        ["error Invalid: Undefined column name x"], ["error Invalid: Undefined column name x. More help"]
    )
    refusal = "error Invalid: Cannot drop column v of table t. It has an index"
    assert agree([refusal], ["error Invalid: Cannot drop column v of table t: drop its index first"])
    assert not agree([refusal], ["error Invalid: Cannot drop column v of table u. It has an index"])
    assert not agree([refusal], ["error Invalid: Cannot drop column v of table t2"])
