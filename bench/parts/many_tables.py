"""A schema of thousands of tables, each with a row, as a test suite or a table for each customer leaves."""

import time

from harness.bulk import create_table
from harness.notation import int32
from harness.usage import resident_megabytes
from harness.wire import Connection

from bench.parts.small_server import milliseconds_to_answer
from bench.server import Setup
from bench.sibila_server import SibilaServer
from bench.trial import RUNS, Trial


def measure(trial: Trial[SibilaServer]) -> None:
    numbers = range(trial.size.many_tables)
    with trial.kind(Setup()) as server:
        with Connection(server.port, 4) as client:
            start = time.perf_counter()
            for number in numbers:
                create_table(client, f"t{number} (k int, c int, v int, PRIMARY KEY (k, c))")
                client.run(f"INSERT INTO k.t{number} (k, c, v) VALUES (1, 1, {number})")
            creating = time.perf_counter() - start
        server.flush()
        launches = []
        for _ in range(RUNS):
            server.stop_cleanly()
            launches.append(milliseconds_to_answer(server))
        with Connection(server.port, 4) as client:
            for number in numbers:
                assert client.run(f"SELECT v FROM k.t{number} WHERE k = 1").rows == [[int32(number)]]
        trial.record("many.size", [len(numbers)])
        trial.record("many.create", [creating])
        trial.record("many.launch", launches)
        trial.record("many.memory", [resident_megabytes(server.pids[0])])
