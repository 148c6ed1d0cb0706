"""Writes tests/formats/varied/VERSION.tar.xz: a folder of random writes, and the answers of its own release.

    BUILD_PRESET=/that/release/build PYTHONPATH=tests python -m harness.varied_folder

The server is killed, so the last writes are only in its log. The questions include more writes with old
write times, which show whether the deletions and the expired cells still hide what they should.
"""

import json
import random
import re
import shutil
import sys
import tarfile
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from harness.bulk import create_table, run_for_each
from harness.formats import FOLDER, anonymous
from harness.programs import Sibila
from harness.script import answer_of, await_indexes
from harness.wire import Connection, Options

VARIED = FOLDER / "varied"
# Half of the rows of k.plain are only in the log.
PLAIN_ROWS = 200
LONG_TTL = 600_000_000
TABLES = [
    "mixed (k int, c decimal, d text, v int, w text, gone int, s int STATIC, m map<int, text>, "
    "e set<decimal>, PRIMARY KEY (k, c, d)) "
    "WITH CLUSTERING ORDER BY (c DESC, d ASC) AND gc_grace_seconds = 630720000",
    "counts (k int, c int, a counter, b counter, PRIMARY KEY (k, c)) WITH gc_grace_seconds = 630720000",
    "wide (k int, c int, v int, PRIMARY KEY (k, c)) WITH gc_grace_seconds = 630720000",
    "plain (k int PRIMARY KEY, v text)",
    "dropped (k int PRIMARY KEY)",
    "truncated (k int PRIMARY KEY)",
]
READS = [
    "SELECT k, c, d, v, w, s, m, e, writetime(v), ttl(v), writetime(m), ttl(e), writetime(s) FROM k.mixed",
    "SELECT c, d, m FROM k.mixed WHERE k = 1 ORDER BY c ASC",
    "SELECT k, c, d FROM k.mixed WHERE v = 1",
    "SELECT k, c, d FROM k.mixed WHERE m CONTAINS KEY 2",
    "SELECT * FROM k.counts",
    "SELECT k, count(*), min(c), max(c), sum(v) FROM k.wide GROUP BY k",
    "SELECT count(*), min(v), max(v) FROM k.plain",
    "SELECT * FROM k.truncated",
    "SELECT host_id, tokens FROM system.local",
]


def _mixed_write(chance: random.Random) -> str:
    number = partial(chance.randrange, 4)
    # A key cannot restore these. Each has one spelling, since it is open which of two would show.
    decimal = partial(chance.choice, ["0.0", "1.00", "2", "3.000"])
    partition = f"k = {chance.randrange(12)}"
    row = f"{partition} AND c = {decimal()} AND d = '{'x' * number()}'"
    using = f"USING TIMESTAMP {chance.randint(1, 1000)}"
    update = f"UPDATE k.mixed {using} AND TTL {chance.choice([0, 0, 1, LONG_TTL])} SET"
    return chance.choice(
        [
            f"INSERT INTO k.mixed (k, c, d, v) VALUES ({chance.randrange(12)}, {decimal()}, '', {number()}) "
            f"{using} AND TTL {chance.choice([0, 1])}",
            f"{update} v = {number()}, w = '{'w' * chance.choice([0, 5, 9000])}' WHERE {row}",
            f"{update} v = {number()}, gone = 1 WHERE {row}",
            f"{update} s = {number()} WHERE {partition}",
            f"{update} m[{number()}] = 'm{number()}' WHERE {row}",
            f"{update} m = {{{number()}: 'whole'}} WHERE {row}",
            f"{update} e = e + {{{decimal()}}} WHERE {row}",
            f"DELETE {chance.choice(['v', 'm', 'e', f'm[{number()}]', ''])} FROM k.mixed {using} WHERE {row}",
            f"DELETE FROM k.mixed USING TIMESTAMP {chance.randint(1, 400)} WHERE {partition}"
            + chance.choice(["", f" AND c > {number()}", f" AND c <= {number()}", f" AND c = {number()}"]),
        ]
    )


def _counter_write(chance: random.Random, partitions: int) -> str:
    """Only partition 3 has deletions of cells. Release 0.1.0 loses the increments that follow those."""
    partition = chance.randrange(partitions)
    row = f"k = {partition} AND c = {chance.randrange(4)}"
    column = chance.choice("ab")
    if chance.random() < 0.8:
        return f"UPDATE k.counts SET {column} = {column} + {chance.randint(-5, 9)} WHERE {row}"
    return f"DELETE {chance.choice([column, '']) if partition == 3 else ''} FROM k.counts WHERE {row}"


def _writes(chance: random.Random, count: int, counter_partitions: int = 4) -> Iterator[str]:
    return (
        _counter_write(chance, counter_partitions) if chance.random() < 0.15 else _mixed_write(chance)
        for _ in range(count)
    )


def _fill_plain(client: Connection, keys: range) -> None:
    for k in keys:
        client.run(f"INSERT INTO k.plain (k, v) VALUES ({k}, 'value {k}')")


def fill(folder: Path, chance: random.Random) -> None:
    with Sibila(folder) as server:
        with Connection(server.port) as client:
            for table in TABLES:
                create_table(client, table)
            client.run("CREATE INDEX ON k.mixed (v)")
            client.run("CREATE INDEX ON k.mixed (keys(m))")
            await_indexes(client, "k")
            for cql in _writes(chance, 1000):
                client.run(cql)
            rows = ((c % 2, c, c % 7) for c in range(20_000))
            run_for_each(client, "INSERT INTO k.wide (k, c, v) VALUES (?, ?, ?) USING TIMESTAMP 10", rows)
            _fill_plain(client, range(PLAIN_ROWS // 2))
            for table in ("dropped", "truncated"):
                client.run(f"INSERT INTO k.{table} (k) VALUES (1)")
            expiring = "INSERT INTO k.wide (k, c, v) VALUES (2, ?, 1) USING TIMESTAMP 20 AND TTL 1"
            run_for_each(client, expiring, ((c,) for c in range(2000)))
            # Reads that meet expired rows set off their removal, in the background.
            for _ in range(3):
                time.sleep(2)
                for cql in READS:
                    client.run(cql)
        server.stop()
        with Connection(server.start().port) as client:
            for cql in _writes(chance, 300):
                client.run(cql)
            _fill_plain(client, range(PLAIN_ROWS // 2, PLAIN_ROWS))
            # Before every write: releases differ in whether a drop hides the cells that arrive after it.
            client.run("ALTER TABLE k.mixed DROP gone USING TIMESTAMP 0")
            client.run("INSERT INTO k.wide (k, c, v) VALUES (0, 19000, 1) USING TIMESTAMP 30")
            client.run("DROP TABLE k.dropped")
            client.run("TRUNCATE k.truncated")
            # The kill comes before all of its rows have been removed.
            client.run("DELETE FROM k.wide USING TIMESTAMP 20 WHERE k = 0 AND c > 100")
            server.kill()


def questions(chance: random.Random) -> list[str]:
    return [
        *READS,
        "ALTER TABLE k.mixed ADD gone int",
        "INSERT INTO k.wide (k, c, v) VALUES (0, 200, 1) USING TIMESTAMP 15",
        "INSERT INTO k.wide (k, c, v) VALUES (2, 200, 1) USING TIMESTAMP 15",
        "INSERT INTO k.wide (k, c, v) VALUES (2, 300, 1) USING TIMESTAMP 25",
        *_writes(chance, 200, counter_partitions=3),
        "SELECT k, c, d, gone FROM k.mixed",
        *READS,
    ]


def ask(folder: Path, statements: list[str], now: int) -> list[list[str]]:
    with Sibila(folder, "--sync", "periodic") as server, Connection(server.port) as client:
        return [answer_of(partial(client.query, cql), Options(now=now)) for cql in statements]


def write(folder: Path, seed: int) -> None:
    """The folder `data` and the file `answers.json`, inside `folder`."""
    chance = random.Random(seed)
    fill(folder / "data", chance)
    statements, now = questions(chance), int(time.time()) + 600
    with tempfile.TemporaryDirectory() as name:
        answers = ask(shutil.copytree(folder / "data", Path(name) / "data"), statements, now)
    (folder / "answers.json").write_text(
        json.dumps({"now": now, "statements": statements, "answers": answers})
    )


def _without_trailing_zeros(answer: list[str]) -> list[str]:
    return [re.sub(r"(?<=\d)\.0+\b", "", line) for line in answer]


def differences(folder: Path) -> list[str]:
    """The statements that are now answered otherwise. It writes to the database."""
    kept = json.loads((folder / "answers.json").read_text())
    answers = ask(folder / "data", kept["statements"], kept["now"])
    # Once a key has been written again as 1.0 and as 1.00, releases differ in which they show.
    for all_answers in (kept["answers"], answers):
        all_answers[len(READS) :] = map(_without_trailing_zeros, all_answers[len(READS) :])
    return [
        f"{cql}: {[line[:200] for line in sorted(set(before) ^ set(after))[:6]]}"
        for cql, before, after in zip(kept["statements"], kept["answers"], answers, strict=True)
        if before != after
    ]


def main() -> int:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write(folder, seed=1)
        version = (folder / "data" / "FORMAT").read_text().split()[1]
        VARIED.mkdir(exist_ok=True)
        with tarfile.open(VARIED / f"{version}.tar.xz", "x:xz") as archive:
            archive.add(folder, ".", filter=anonymous)
    return 0


if __name__ == "__main__":
    sys.exit(main())
