import random
import subprocess
import threading
from collections import Counter
from contextlib import suppress

import pytest
from harness.bulk import create_table, read_integers
from harness.notation import value
from harness.programs import Sibila, program
from harness.replies import Opcode
from harness.wire import DEFAULTS, Connection

ROWS = 5


def write_until_killed(port, numbers, acknowledged, enough):
    """Batches of one partition each, 32 at a time; every third deletes one that was acknowledged."""
    with suppress(OSError), Connection(port, 4) as client:
        while True:
            pending = {}
            victims = [
                k for k in list(acknowledged)[-32:] if acknowledged[k] == ROWS and k % 2 == numbers.start % 2
            ]
            for stream in range(32):
                if stream % 3 == 0 and victims:
                    k, rows = victims.pop(), 0
                    cql = f"DELETE FROM k.t WHERE k = {k}"
                else:
                    k, rows, numbers = numbers[0], ROWS, numbers[1:]
                    inserts = "".join(f"INSERT INTO k.t (k, c) VALUES ({k}, {c}); " for c in range(ROWS))
                    cql = f"BEGIN BATCH {inserts} APPLY BATCH"
                acknowledged[k] = None
                pending[stream] = k, rows
                client.send(Opcode.QUERY, value(cql.encode()) + DEFAULTS.encode(4), stream=stream)
            while pending:
                reply = client.receive()
                assert reply.error is None, reply.message
                k, rows = pending.pop(reply.stream)
                acknowledged[k] = rows
            enough.set()


@pytest.mark.parametrize("kills", [10, pytest.param(200, marks=pytest.mark.slow)])
def test_no_acknowledged_write_is_lost_and_no_batch_split_by_kills_under_load(tmp_path, kills):
    chance = random.Random(1)
    acknowledged = {}
    with Sibila(tmp_path, "--memory", "64M") as server:
        with Connection(server.port) as client:
            create_table(client, "t (k int, c int, PRIMARY KEY (k, c))")
        for life in range(kills):
            enough = threading.Event()
            writers = [
                threading.Thread(
                    target=write_until_killed,
                    args=(server.port, range(life * 10**6 + odd, 2**31, 2), acknowledged, enough),
                )
                for odd in (0, 1)
            ]
            for writer in writers:
                writer.start()
            assert enough.wait(60)
            threading.Event().wait(chance.uniform(0, 0.08))
            server.kill()
            for writer in writers:
                writer.join()
            with Connection(server.start().port, 4) as client:
                found = Counter(k for (k,) in read_integers(client, "SELECT k FROM k.t"))
            assert set(found.values()) == {ROWS}
            assert [
                k for k, rows in acknowledged.items() if rows is not None and found.get(k, 0) != rows
            ] == []
    assert {0, ROWS, None} == set(acknowledged.values())


@pytest.mark.slow
def test_a_thousand_power_cuts():
    only = ["--gtest_also_run_disabled_tests", "--gtest_filter=*AThousandTimes"]
    assert "[  PASSED  ] 1 test" in subprocess.check_output([program("faults_test"), *only], text=True)
