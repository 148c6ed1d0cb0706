"""Sends the same generated statements to Cassandra and to Sibila, and shrinks any difference to a script."""

import argparse
import re
import sys
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from random import Random

from harness.cassandra import Cassandra
from harness.generate.reads import Reads
from harness.generate.table import Table
from harness.generate.types import USER_TYPE
from harness.generate.writes import Writes
from harness.notation import value
from harness.programs import Host
from harness.replies import Opcode
from harness.script import answer_of, await_indexes, await_views, is_error
from harness.wire import Client, Connection, Options

ROUND_SIZE = 1000
VIEW_ROUND_SIZE = 200
_CASSANDRA_FAILED = ("error Server", "error ReadFailure", "error WriteFailure")


@dataclass(frozen=True)
class Action:
    statement: str
    second: int = 0
    page_size: int = 0
    """Sibila's. Cassandra answers in one page, since its own paging loses or repeats some rows."""
    order: str = ""
    """For the host, before the statement."""


@dataclass(frozen=True)
class Difference:
    at: int
    expected: list[str]
    actual: list[str]


def generate(seed: int) -> Iterator[Action]:
    random = Random(seed)
    table = Table(random)
    writes, reads = Writes(table), Reads(table)
    yield Action(USER_TYPE)
    yield Action(table.definition())
    indexes_at = random.sample(range(ROUND_SIZE // 2), random.choice([0, 0, 1, 3]))
    second = 0
    for position in range(ROUND_SIZE - 2):
        second += table.chance(0.05) * random.randint(1, 5)
        order = random.choice(["FLUSH", "SWEEP", "SWEEP", "RESTART"]) if table.chance(0.02) else ""
        if position in indexes_at:
            yield Action(table.index(), second)
        elif table.chance(0.45):
            yield Action(writes.statement(), second, order=order)
        else:
            yield Action(reads.statement(), second, random.choice([0, 1, 1, 2, 3, 7, 100]), order)


def generate_with_view(seed: int) -> Iterator[Action]:
    """Writes to a table, and reads of a view that is made before them or among them."""
    random = Random(seed)
    table = Table(random)
    writes = Writes(table)
    yield Action(USER_TYPE)
    yield Action(table.definition())
    view_at = random.choice([0, random.randrange(VIEW_ROUND_SIZE // 2)])
    for position in range(VIEW_ROUND_SIZE):
        order = random.choice(["FLUSH", "SWEEP", "RESTART"]) if table.chance(0.02) else ""
        if position == view_at:
            yield Action(table.view())
        elif position < view_at or table.chance(0.7):
            yield Action(writes.statement(), order=order)
        else:
            yield Action("SELECT * FROM v", page_size=random.choice([0, 1, 7]), order=order)


class Comparison:
    def __init__(self, cassandra: Client, sibila: Client, keyspace: str = "differential") -> None:
        self._cassandra, self._sibila, self._keyspace = cassandra, sibila, keyspace
        self._now = int(time.time())
        self.outcomes: Counter[str] = Counter()

    def first_difference(self, actions: Sequence[Action]) -> Difference | None:
        for client in (self._cassandra, self._sibila):
            client.run(f"DROP KEYSPACE IF EXISTS {self._keyspace}")
            client.run(f"CREATE KEYSPACE {self._keyspace} WITH replication = {{'class': 'SimpleStrategy'}}")
            client.run(f"USE {self._keyspace}")
        start = max(self._now, int(time.time()) + 600)
        for at, action in enumerate(actions):
            self._now = start + action.second
            expected, actual = self._ask_both(action, Options(now=self._now))
            if _essence(action, expected) != _essence(action, actual):
                return Difference(at, expected, actual)
        return None

    def _ask_both(self, action: Action, options: Options) -> tuple[list[str], list[str]]:
        def ask_sibila() -> list[str]:
            paged = replace(options, page_size=action.page_size)
            return answer_of(lambda chosen: self._sibila.query(action.statement, chosen), paged)

        whole = replace(options, page_size=100_000 if action.page_size else 0)
        self._cassandra.send(
            Opcode.QUERY, value(action.statement.encode()) + whole.encode(self._cassandra.version)
        )
        if action.order:
            self._sibila.run(action.order, options)
        # Both read at once. A write waits, since Sibila must not make one that Cassandra fails.
        read = ask_sibila() if action.statement.startswith("SELECT") else None
        expected = answer_of(lambda _: self._cassandra.receive(), whole)
        if expected and expected[0].startswith(_CASSANDRA_FAILED):
            self.outcomes["Cassandra failed, so not compared"] += 1
            return [], []
        actual = ask_sibila() if read is None else read
        if (
            read
            and read != expected
            and not is_error(expected)
            and read == self._ask_without_indexes(action, whole)
        ):
            self.outcomes["Cassandra's index disagreed with its scan"] += 1
            return [], []
        self.outcomes[
            "refused" if is_error(expected) else "gave rows" if len(expected) > 1 else "gave no rows"
        ] += 1
        if action.statement.startswith("CREATE INDEX"):
            await_indexes(self._cassandra, self._keyspace)
        if action.statement.startswith("CREATE MATERIALIZED VIEW"):
            await_views(self._cassandra, self._keyspace)
        return expected, actual

    def _ask_without_indexes(self, action: Action, options: Options) -> list[str]:
        """Cassandra's indexes lose rows that its scans find, as after two writes at one write time."""
        described = self._cassandra.run("DESCRIBE TABLE t").rows
        indexes = [
            (name.decode(), cql.decode())
            for _, kind, name, cql in described
            if kind == b"index" and name and cql
        ]
        for name, _ in indexes:
            self._cassandra.run(f"DROP INDEX {name}")
        scan = action.statement.removesuffix(" ALLOW FILTERING") + " ALLOW FILTERING"
        answer = answer_of(lambda chosen: self._cassandra.query(scan, chosen), options)
        for _, cql in indexes:
            self._cassandra.run(cql)
        await_indexes(self._cassandra, self._keyspace)
        return answer

    def shrink(
        self, actions: Sequence[Action], found: Difference, seconds: float
    ) -> tuple[list[Action], Difference]:
        """Removes stretches of statements for as long as the last one still differs."""
        kept = list(actions[: found.at + 1])
        deadline = time.monotonic() + seconds

        def try_with(fewer: list[Action]) -> bool:
            nonlocal kept, found
            again = self.first_difference(fewer) if len(fewer) < len(kept) else None
            if again and again.at == len(fewer) - 1:
                kept, found = fewer, again
            return kept is fewer

        try_with(
            [
                *(
                    action
                    for action in kept[:-1]
                    if not action.statement.startswith("SELECT") or action.order
                ),
                kept[-1],
            ]
        )
        size = len(kept)
        while size > 1 and time.monotonic() < deadline:
            size, start = (size + 1) // 2, 2
            while start < len(kept) - 1 and time.monotonic() < deadline:
                if not try_with([*kept[:start], *kept[min(start + size, len(kept) - 1) :]]):
                    start += size
        return kept, found


def _essence(action: Action, answer: list[str]) -> list[str]:
    if is_error(answer):
        return [answer[0].split(":")[0]]
    if len(answer) != 2 or not answer[0].startswith("[applied]") or _tests_a_row(action.statement):
        return answer
    # When conditions on statics fail, the row that Cassandra shows beside them is not always the first.
    cells = zip(*(line.split(" | ") for line in answer), strict=True)
    return [f"{column}: {cell}" for column, cell in cells if column[0] in "[s" and cell != "null"]


def _tests_a_row(statement: str) -> bool:
    writes = re.split(" (?=INSERT|UPDATE|DELETE)", statement)
    return not re.search(r"\bs\d", statement) or any(
        re.search(r"\bc0\b.* IF .*(EXISTS|\bv\d)", write) for write in writes
    )


def _abridged(found: Difference) -> Difference:
    """Without the rows that both answers open with."""
    same = next(
        (i for i, (a, b) in enumerate(zip(found.expected, found.actual, strict=False)) if a != b), None
    )
    if same is None:
        same = min(len(found.expected), len(found.actual))
    return Difference(found.at, found.expected[same : same + 4], found.actual[same : same + 4])


def as_script(actions: Sequence[Action], found: Difference) -> str:
    lines, second = [], 0
    for action in actions:
        if action.second > second:
            lines.append(f"--! sleep {action.second - second}")
        second = action.second
        if action.order:
            lines.append(f"-- Sibila: {action.order}")
        if action.statement.startswith("SELECT"):
            lines.append(f"--! page {action.page_size}")
        lines.append(action.statement + ";")
    return "\n".join(
        [
            *lines,
            *(f"--> {line}" for line in found.expected),
            *(f"-- Sibila: {line}" for line in found.actual),
        ]
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0, help="of the first round")
    parser.add_argument(
        "--rounds", type=int, default=100, help=f"of {ROUND_SIZE} statements, each on a new table"
    )
    parser.add_argument("--port", type=int, help="of a running Cassandra; by default, one is started")
    parser.add_argument("--shrink", type=float, default=60, help="seconds to spend on each difference")
    arguments = parser.parse_args()
    differing = 0
    with ExitStack() as stack:
        cassandra = stack.enter_context(Connection(arguments.port or stack.enter_context(Cassandra()).port))
        comparison = Comparison(cassandra, stack.enter_context(Host()), f"differential_{arguments.seed}")
        for seed in range(arguments.seed, arguments.seed + arguments.rounds):
            actions = list(generate(seed))
            if found := comparison.first_difference(actions):
                differing += 1
                schema = [one for one in actions[1 : found.at] if one.statement.startswith("CREATE")]
                shortest = (
                    comparison.shrink(actions, found, arguments.shrink)
                    if arguments.shrink
                    else ([*schema, actions[found.at]], _abridged(found))
                )
                print(f"\n-- Seed {seed}\n{as_script(*shortest)}", flush=True)
    print(f"{differing} of {arguments.rounds} rounds differ; statements: {dict(comparison.outcomes)}")
    return 1 if differing else 0


if __name__ == "__main__":
    sys.exit(main())
