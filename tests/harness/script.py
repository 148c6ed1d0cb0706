"""Plays CQL scripts, and compares a server's answers with those recorded from Cassandra.

docs/testing.md describes the format.
"""

import argparse
import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from harness.cassandra import Cassandra
from harness.notation import UNSET, Value, int32, int64
from harness.programs import ROOT
from harness.replies import Code, Column, Reply
from harness.values import show
from harness.wire import ONE, QUORUM, Client, Connection, Options

SCRIPTS = sorted((ROOT / "tests" / "cql").glob("*.cql"))
ANSWER = "--> "
# Where the part of a refusal ends that Sibila must repeat.
_END_OF_OPENING = re.compile(
    "|".join(
        [
            r"\.? *$|\. ",  # its first sentence
            r"(class |')?(java|com\.fasterxml|org\.apache\.cassandra\.(db\.marshal|cql3))\.\w",  # Java's own
            r"(?<=Error decoding JSON string:)",  # those of its JSON library
            r"(?<=signatures:)|(?<=used by tables)",  # lists in the order of Java's hash tables
        ]
    )
)


@dataclass
class Step:
    """A statement, with the comments and directives before it and its answer after it."""

    line: int
    source: list[str]
    answer: list[str]

    @property
    def statement(self) -> str:
        return "\n".join(line for line in self.source if line.strip() and not line.startswith("--"))

    @property
    def directives(self) -> list[tuple[str, str]]:
        return [(found[1], found[2]) for line in self.source if (found := re.match(r"--! (\w+) ?(.*)", line))]


def read_steps(text: str) -> list[Step]:
    steps: list[Step] = []
    source: list[str] = []
    for number, line in enumerate(text.removesuffix("\n").split("\n"), 1):
        if line.startswith(ANSWER):
            steps[-1].answer.append(line.removeprefix(ANSWER))
            continue
        source.append(line)
        if line.endswith(";") and not line.startswith("--"):
            steps.append(Step(number, source, []))
            source = []
    assert not source, "the script ends without a semicolon"
    return steps


def _bound_value(word: str) -> Value:
    if word in ("null", "unset"):
        return None if word == "null" else UNSET
    if word.startswith("0x"):
        return bytes.fromhex(word[2:])
    if word.startswith("'"):
        text, _, times = word[1:].rpartition("'")
        return text.encode() * int(times.removeprefix("*") or 1)
    if word.startswith("["):
        elements = [int32(4) + int32(int(number)) for number in word[1:-1].split()]
        return int32(len(elements)) + b"".join(elements)
    return int64(int(word[:-1])) if word.endswith("L") else int32(int(word))


def _heading(columns: Sequence[Column]) -> str:
    return " | ".join(f"{name} {kind}" for name, kind in columns)


def answer_of(ask: Callable[[Options], Reply], options: Options) -> list[str]:
    """Every page of a statement's result, as a script shows it."""
    lines: list[str] = []
    while True:
        reply = ask(options)
        if reply.error is not None:
            return [f"error {reply.error.name}: {reply.message}".split("\n")[0].rstrip()]
        assert (
            not options.page_size
            or len(reply.rows) <= options.page_size
            or reply.columns[0][0] == "[applied]"
            or any("Top-K queries do not support paging" in warning for warning in reply.warnings)
        )
        if reply.statement_id:
            lines = [f"markers {_heading(reply.markers)}; key {reply.key_markers}"]
        if reply.columns and not options.paging_state:
            lines.append(_heading(reply.columns))
        lines += [
            " | ".join(show(kind, cell) for (_, kind), cell in zip(reply.columns, row, strict=True))
            for row in reply.rows
        ]
        if reply.paging_state is None:
            return lines
        options = replace(options, paging_state=reply.paging_state)


def _first_page(client: Client, step: Step, options: Options) -> tuple[list[str], bytes | None]:
    """One page, with a last line that says whether it has a paging state; and that state."""
    reply = client.query(step.statement, options)
    lines = answer_of(lambda _: replace(reply, paging_state=None), replace(options, paging_state=None))
    return [*lines, "(more)"] if reply.paging_state else lines, reply.paging_state


def answer_step(client: Client, step: Step, options: Options) -> list[str]:
    directives = dict(step.directives)
    if "bind" not in directives and "prepare" not in directives:
        return answer_of(lambda chosen: client.query(step.statement, chosen), options)
    prepared = client.prepare(step.statement)
    if "prepare" in directives or prepared.error is not None:
        return answer_of(lambda _: prepared, options)
    values = [
        _bound_value(word) for word in re.findall(r"'[^']*'(?:\*\d+)?|\[.*?\]|[^ ,]+", directives["bind"])
    ]
    return answer_of(lambda chosen: client.execute(prepared, chosen), replace(options, values=values))


def play(
    client: Client,
    keyspace: str,
    steps: Sequence[Step],
    *,
    page_size: int = 5000,
    after_change: Sequence[str] = (),
    copies: int = 1,
) -> Iterator[list[str]]:
    """Each step's answer, in a fresh keyspace. `after_change` are orders for a Host."""
    client.run(f"DROP KEYSPACE IF EXISTS {keyspace}")
    replication = f"{{'class': 'SimpleStrategy', 'replication_factor': {copies}}}"
    client.run(f"CREATE KEYSPACE {keyspace} WITH replication = {replication}")
    client.run(f"USE {keyspace}")
    now = int(time.time()) + 600  # ahead, so that nothing expires by the server's own clock
    paging_state = None
    for step in steps:
        options = Options(page_size=page_size, consistency=QUORUM if copies > 1 else ONE)
        for name, argument in step.directives:
            if name == "sleep":
                now += int(argument)
            elif name in ("page", "first"):
                options = replace(options, page_size=int(argument))
            elif name == "resume":
                options = replace(options, paging_state=paging_state)
            elif name == "consistency":
                options = replace(
                    options,
                    consistency=[
                        "ANY",
                        "ONE",
                        "TWO",
                        "THREE",
                        "QUORUM",
                        "ALL",
                        "LOCAL_QUORUM",
                        "EACH_QUORUM",
                        "SERIAL",
                        "LOCAL_SERIAL",
                    ].index(argument),
                )
            else:
                assert name in ("bind", "prepare"), f"line {step.line}: unknown directive {name}"
        options = replace(options, now=now)
        if "first" in dict(step.directives):
            answer, paging_state = _first_page(client, step, options)
        else:
            answer = answer_step(client, step, options)
        yield answer
        if not is_error(answer) and not step.statement.upper().startswith(("SELECT", "DESC")):
            if re.match(r"CREATE (CUSTOM )?INDEX", step.statement):
                await_indexes(client, keyspace)
            if step.statement.startswith("CREATE MATERIALIZED VIEW"):
                await_views(client, keyspace)
            for order in after_change:
                client.run(order, options)
    client.run(f"DROP KEYSPACE IF EXISTS {keyspace}")


def _await_built(client: Client, declared: str, built: str) -> None:
    names = client.run(declared).rows
    deadline = time.monotonic() + 60
    while missing := [name for name in names if name not in client.run(built).rows]:
        assert time.monotonic() < deadline, f"{missing} was not built"
        time.sleep(0.02)


def await_indexes(client: Client, keyspace: str) -> None:
    _await_built(
        client,
        f"SELECT index_name FROM system_schema.indexes WHERE keyspace_name = '{keyspace}'",
        f"SELECT index_name FROM system.\"IndexInfo\" WHERE table_name = '{keyspace}'",
    )


def await_views(client: Client, keyspace: str) -> None:
    _await_built(
        client,
        f"SELECT view_name FROM system_schema.views WHERE keyspace_name = '{keyspace}'",
        f"SELECT view_name FROM system.built_views WHERE keyspace_name = '{keyspace}'",
    )


def is_error(answer: Sequence[str]) -> bool:
    return bool(answer) and answer[0].startswith("error ")


def _required_opening(refusal: str) -> str:
    """As much of Cassandra's refusal as Sibila's must repeat."""
    code, _, message = refusal.partition(": ")
    if code.endswith(Code.FunctionFailure.name) or re.match(r"line \d", message):
        return code
    if message.startswith("Failed parsing statement"):  # then it quotes the statement and a Java exception
        return f"{code}: Failed parsing statement"
    return _END_OF_OPENING.split(refusal)[0].rstrip(": ")


def agree(recorded: Sequence[str], played: Sequence[str]) -> bool:
    """Refusals agree in code and first sentence; those of the grammar and of functions, in code alone."""
    if not is_error(recorded) or not is_error(played):
        return list(recorded) == list(played)
    return re.match(re.escape(_required_opening(recorded[0])) + r"(?!\w)", played[0]) is not None


def differences(
    client: Client,
    script: Path,
    *,
    page_size: int = 5000,
    after_change: Sequence[str] = (),
    copies: int = 1,
) -> list[str]:
    steps = read_steps(script.read_text())
    played = list(
        play(client, script.stem, steps, page_size=page_size, after_change=after_change, copies=copies)
    )
    return [
        "\n".join(
            [
                f"{script.name}:{step.line}: {step.statement}",
                *(f"  - {line}" for line in step.answer),
                *(f"  + {line}" for line in answer),
            ]
        )
        for step, answer in zip(steps, played, strict=True)
        if not agree(step.answer, answer)
    ]


def rewrite(client: Client, script: Path, answers: Callable[[list[Step]], Iterable[list[str]]]) -> None:
    assert client.run(
        "SELECT * FROM system_schema.tables WHERE keyspace_name = 'system' AND table_name = 'paxos'"
    ).rows, "answers are recorded from Apache Cassandra only"
    steps = read_steps(script.read_text())
    lines = []
    for step, answer in zip(steps, list(answers(steps)), strict=True):
        lines += [*step.source, *(ANSWER + line for line in answer)]
    script.write_text("\n".join(lines) + "\n")


def record(client: Client, script: Path) -> None:
    rewrite(client, script, lambda steps: play(client, script.stem, steps))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scripts", nargs="*", type=Path, default=SCRIPTS)
    parser.add_argument("--port", type=int, help="of a running server; by default, a Cassandra is started")
    parser.add_argument("--record", action="store_true", help="rewrite the scripts' answers")
    arguments = parser.parse_args()
    found = []
    with ExitStack() as stack:
        client = stack.enter_context(Connection(arguments.port or stack.enter_context(Cassandra()).port))
        for script in arguments.scripts:
            if arguments.record:
                record(client, script)
            else:
                found += differences(client, script)
    print(*found, f"{len(found)} differences in {len(arguments.scripts)} scripts", sep="\n")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
