"""`sibila copy --verify` finds each kind of difference, and names it."""

import re

import pytest
from harness.programs import run
from tools.copying import copy, execute, refusal

pytestmark = [pytest.mark.sanitized, pytest.mark.usefixtures("in_own_folder")]
ROW = "WHERE k = 1 AND c = 1"
SOURCE = f"""
CREATE TYPE spot (x int, y int)
CREATE TABLE t (k int, c int, v text, brief text, l list<int>, s set<int>, m map<text, int>, u spot, \
  shared int STATIC, PRIMARY KEY (k, c)) WITH CLUSTERING ORDER BY (c DESC)
UPDATE t USING TIMESTAMP 10 SET v = 'a', l = [1, 2], s = {{1, 2}}, m = {{'p': 1}}, u = {{x: 1}} {ROW}
UPDATE t USING TIMESTAMP 10 AND TTL 9000 SET brief = 'b' {ROW}
UPDATE t USING TIMESTAMP 10 SET v = 'a' WHERE k IN (1, 2) AND c IN (0, 2)
UPDATE t USING TIMESTAMP 10 SET shared = 1 WHERE k = 1
INSERT INTO t (k, c) VALUES (3, 3)
CREATE TABLE n (k int PRIMARY KEY, n counter)
UPDATE n SET n = n + 5 WHERE k = 1
"""
FIRST = "t where k = 1 AND c = 1: "
AT_10 = "(write time 10, no TTL)"
# What is done to the destination, and what is then said. A * stands for any text.
PLANTED = {
    f"UPDATE t USING TIMESTAMP 10 SET v = 'b' {ROW}": f"{FIRST}v has 'a' * and 'b' {AT_10} *",
    f"UPDATE t USING TIMESTAMP 11 SET v = 'a' {ROW}": f"{FIRST}v has * and 'a' (write time 11, no TTL) *",
    f"UPDATE t USING TIMESTAMP 10 AND TTL 5000 SET v = 'a' {ROW}": f"{FIRST}v has * and 'a' (*, TTL *",
    f"UPDATE t USING TIMESTAMP 10 AND TTL 9100 SET brief = 'b' {ROW}": f"{FIRST}brief has 'b' *",
    f"DELETE v FROM t {ROW}": f"{FIRST}v has 'a' {AT_10} in the source, and nothing in the destination",
    f"UPDATE t USING TIMESTAMP 10 SET l = l + [2] {ROW}": f"{FIRST}l has nothing in the source, and 2 *",
    f"UPDATE t USING TIMESTAMP 10 SET l[0] = 2 {ROW}": f"{FIRST}l has 1 * and 2 *",
    f"UPDATE t SET s = s - {{1}} {ROW}": f"{FIRST}s has 1 * and nothing *",
    f"UPDATE t USING TIMESTAMP 11 SET s = s + {{2}} {ROW}": f"{FIRST}s has 2 * and 2 (write time 11, *",
    f"UPDATE t SET m['\x1b'] = 1 {ROW}": f"{FIRST}m['\\*'] has nothing in the source, *",
    f"UPDATE t SET u.y = 1 {ROW}": f"{FIRST}u.y has nothing in the source, *",
    "UPDATE t SET shared = 2 WHERE k = 1": "t where k = 1: shared has 1 * and 2 *",
    "UPDATE t SET shared = 2 WHERE k = 9": "t where k = 9: the static columns are only in the destination",
    f"DELETE FROM t {ROW}": f"{FIRST}the row is only in the source",
    "DELETE FROM t WHERE k = 3": "t where k = 3 AND c = 3: the row is only in the source",
    "INSERT INTO t (k, c) VALUES (2, 1)": "t where k = 2 AND c = 1: the row is only in the destination",
    "INSERT INTO t (k, c) VALUES (3, 3) USING TTL 9000": "t where k = 3 AND c = 3: the row has no TTL in *",
    "UPDATE n SET n = n + 5 WHERE k = 1": "n where k = 1: n has 5 in the source, and 10 in the destination",
    "DROP TABLE n": "n: the table is only in the source",
}


@pytest.fixture
def sides(sibila, make_keyspace, server, keyspace):
    """The arguments for a copy that has been made, into `keyspace`."""
    name = make_keyspace(sibila)
    execute(sibila, name, SOURCE)
    arguments = f"{sibila.url}/{name}", f"{server.url}/{keyspace}"
    copy(*arguments)
    assert copy(*arguments, "--verify") == "The sides agree. Tables: 2, rows: 7\n"
    return arguments


@pytest.mark.parametrize(("change", "said"), PLANTED.items(), ids=range(len(PLANTED)))
def test_a_planted_difference_is_named(server, keyspace, sides, change, said):
    execute(server, keyspace, change)
    done = run("sibila", "copy", *sides, "--verify")
    assert (done.returncode, done.stderr) == (1, "sibila: The sides differ. Rows and tables that differ: 1\n")
    assert re.fullmatch(re.escape(said).replace(r"\*", ".*") + "\n", done.stdout), done.stdout


def test_of_many_differences_ten_are_named_and_all_are_counted(server, keyspace, sides):
    execute(server, keyspace, f"UPDATE t SET v = 'x' WHERE k IN (7, 8, 9) AND c IN {tuple(range(40))}")
    printed = refusal(*sides, "--verify")
    assert printed.count("only in the destination") == 10 and "that differ: 120, of which" in printed


def test_the_tolerance_covers_ttls_that_differ_and_cells_about_to_expire(server, keyspace, sides):
    script = f"""UPDATE t USING TIMESTAMP 10 AND TTL 9200 SET brief = 'b' {ROW}
        UPDATE t USING TTL 200 SET s = s + {{0}} {ROW}
        UPDATE t USING TTL 200 SET v = 'x' WHERE k = 8 AND c = 8
        INSERT INTO t (k, c) VALUES (9, 9) USING TTL 200"""
    execute(server, keyspace, script)
    assert "that differ: 3\n" in refusal(*sides, "--verify")
    copy(*sides, "--verify", "--ttl-tolerance", "300")
