"""The point read with the stock Python driver as client, to show that the ratio is not the generator's."""

import random
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date, datetime, timedelta

from cassandra.cluster import Cluster
from cassandra.concurrent import execute_concurrent_with_args

from bench.generator import Run, Shape
from bench.server import KEYSPACE

# This client is slow, and the CPU time of a server under so light a load is counted in few ticks.
LENGTH_OF_RUNS = 4
FIRST_READING = datetime(2026, 1, 1)
SELECT = "SELECT ts, temperature, humidity, pressure FROM readings WHERE station = ? AND day = ? AND ts = ?"


def _any_key(shape: Shape) -> tuple[str, date, datetime]:
    reading, station = divmod(random.randrange(shape.rows), shape.stations)
    when = FIRST_READING + timedelta(days=1) * reading / shape.readings_per_day
    return f"ST-{station:06}", when.date(), when


@contextmanager
def point_reader(port: int, shape: Shape) -> Iterator[Callable[..., Run]]:
    with Cluster(["127.0.0.1"], port) as cluster:
        session = cluster.connect(KEYSPACE)
        select = session.prepare(SELECT)

        def read(seconds: float) -> Run:
            start, count = time.monotonic(), 0
            while time.monotonic() - start < seconds:
                keys = [_any_key(shape) for _ in range(2000)]
                replies = execute_concurrent_with_args(session, select, keys, concurrency=128)
                for key, (_, rows) in zip(keys, replies, strict=True):
                    (row,) = rows
                    assert row.ts == key[2] and None not in row, f"{row} is no answer for {key}"
                count += len(keys)
            return Run(count, time.monotonic() - start)

        yield read
