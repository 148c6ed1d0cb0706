"""A copy that is killed, or loses its connection, goes on and counts nothing twice."""

import itertools
import re
import subprocess
import time
from pathlib import Path
from random import Random

import pytest
from harness.cluster import eventually
from harness.front import Front
from harness.programs import program
from harness.replies import Opcode
from harness.wire import Connection
from tools.copying import assert_alike, contents, copy, execute, refusal

pytestmark = pytest.mark.usefixtures("in_own_folder")
ROWS = 300
TABLES = """
CREATE TABLE counts (k int, c int, n counter, total counter STATIC, PRIMARY KEY (k, c))
CREATE TABLE lists (k int PRIMARY KEY, l list<int>)
"""
STATE = Path("state")
# A resumed copy waits for about as long as this timeout.
OPTIONS = ("--state", STATE, "--to-timeout", "2", "--from-one-node", "--to-one-node")


@pytest.fixture
def source(sibila, make_keyspace):
    """A keyspace of what a second write would spoil."""
    name = make_keyspace(sibila)
    writes = """UPDATE counts SET n = n + {0}, total = total + 1 WHERE k = {1} AND c = {0}
        UPDATE lists SET l = [7, {0}] WHERE k = {0}
        UPDATE lists SET l = l + [7] WHERE k = {0}\n"""
    execute(sibila, name, TABLES + "".join(writes.format(i, i % 100) for i in range(ROWS)))
    return name


def start(*arguments):
    return subprocess.Popen([program("sibila"), "copy", *arguments, *OPTIONS], stdout=subprocess.DEVNULL)


def is_step(opcode, body):
    """Of a counter. It is the only EXECUTE with a small value of eight bytes."""
    return opcode == Opcode.EXECUTE and b"\0\0\0\x08\0\0\0\0" in body


def is_list_write(opcode, _body):
    return opcode == Opcode.BATCH


def killing(process, is_write, count):
    """A fault that kills at one of the writes. That and those behind it arrive as the next copy starts."""
    seen = itertools.count()

    def fault(opcode, body):
        if is_write(opcode, body) and next(seen) == count:
            process.kill()
            time.sleep(0.5)

    return fault


def test_a_copy_that_is_killed_at_random_counts_nothing_twice(sibila, source, server, keyspace):
    execute(server, keyspace, TABLES)  # On Cassandra that can outlast the copy's short timeout.
    random = Random(1)
    with Front(server.port) as front:
        sides = f"{sibila.url}/{source}", f"{front.url}/{keyspace}"
        for is_write in (is_step, is_step, is_step, is_list_write, is_list_write):
            process = start(*sides)
            front.fault = killing(process, is_write, random.randrange(ROWS // 5))
            assert process.wait(timeout=120) == -9
        assert "differ" in refusal(sides[0], f"{server.url}/{keyspace}", "--verify")
        assert copy(*sides, *OPTIONS).startswith("Resuming from state\n")
    assert_alike(contents(sibila, source), contents(server, keyspace))
    copy(sides[0], f"{server.url}/{keyspace}", "--verify")
    assert list(Path().iterdir()) == []


@pytest.mark.parametrize("is_write", [is_step, is_list_write])
def test_a_write_whose_reply_is_lost_counts_once(sibila, source, make_keyspace, is_write):
    destination, seen = make_keyspace(sibila), itertools.count()

    def apply_and_hang_up(opcode, body):
        if not is_write(opcode, body) or next(seen) != 50:
            return None
        with Connection(sibila.port, 4) as client:
            assert client.call(opcode, body).error is None
        return "hang up"

    with Front(sibila.port) as front:
        front.fault = apply_and_hang_up
        copy(f"{sibila.url}/{source}", f"{front.url}/{destination}", *OPTIONS)
    assert next(seen) > 50
    assert_alike(contents(sibila, source), contents(sibila, destination))


@pytest.fixture
def stalled(sibila, source):
    """A copy into a folder that has saved some of its work, and gets no more from its source."""
    with Front(sibila.port) as front:
        reads = itertools.count()
        front.fault = lambda opcode, _: "ignore" if opcode == Opcode.EXECUTE and next(reads) > 40 else None
        with start(f"{front.url}/{source}", "folder") as process:
            try:
                eventually(lambda: STATE.exists() and STATE.read_text().count("done") > 20)
                yield process
            finally:
                process.kill()


def test_what_was_done_is_not_copied_again(sibila, source, stalled):
    sides = f"{sibila.url}/{source}", "folder"
    assert "Another copy is running" in refusal(sides[0], "second", *OPTIONS)
    stalled.kill()
    stalled.wait()
    assert 0 < int(re.search(r"counts: (\d+) rows", copy(*sides, *OPTIONS))[1]) < ROWS
    assert copy(*sides, "--verify") == f"The sides agree. Tables: 2, rows: {2 * ROWS}\n"


def test_a_state_file_counts_only_if_whole_and_for_its_own_tables(sibila, source, stalled):
    stalled.kill()
    stalled.wait()
    saved, sides = STATE.read_text(), (f"{sibila.url}/{source}", "second")
    for text, cause in (
        (saved[:-40], "damaged"),
        (saved.replace("done", "0", 1), "damaged"),
        ("notes", "not a"),
    ):
        STATE.write_text(text)
        assert cause in refusal(*sides, *OPTIONS) and STATE.read_text() == text
    STATE.write_text(saved)
    assert copy(*sides, *OPTIONS).startswith(f"counts: {ROWS} rows\n")


def test_deleted_counters_are_restored_or_on_cassandra_reported(sibila, source, server, keyspace):
    sides = f"{sibila.url}/{source}", f"{server.url}/{keyspace}"
    copy(*sides)
    execute(server, keyspace, "DELETE FROM counts WHERE k = 2 AND c = 2")
    copy(*sides)
    assert_alike(contents(sibila, source), contents(server, keyspace))
    execute(server, keyspace, "DELETE n FROM counts WHERE k = 1 AND c = 1")
    if server is not sibila:
        printed = refusal(*sides, *OPTIONS)
        assert "The counters where k = 1 AND c = 1 do not keep" in printed
        assert "run the same command again" in printed
        execute(server, keyspace, "TRUNCATE counts")
        STATE.unlink()
    copy(*sides)
    copy(*sides, "--verify")
