"""Cassandra's recorded answers, played on both servers."""

import pytest
from harness.access import ANONYMOUS, SCRIPTS, TABLE, play_anonymously, play_script, play_table
from harness.script import agree, read_steps

pytestmark = pytest.mark.sanitized


def assert_agree(steps, answers):
    found = [
        f"line {step.line}: {step.statement}\n  - {step.answer}\n  + {answer}"
        for step, answer in zip(steps, answers, strict=True)
        if not agree(step.answer, answer)
    ]
    assert not found, "\n".join(found)


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda path: path.stem)
def test_scripts(either, script):
    steps = read_steps(script.read_text())
    assert_agree(steps, play_script(either.port, steps))


def test_without_passwords(server):
    steps = read_steps(ANONYMOUS.read_text())
    assert_agree(steps, play_anonymously(server.port, steps))


@pytest.mark.parametrize("way", ["query", "prepared", "batch"])
def test_every_statement_against_every_permission(either, way):
    steps = read_steps(TABLE.read_text())
    if way == "batch":
        steps = [step for step in steps if step.statement.startswith(("INSERT", "UPDATE", "DELETE"))]
    assert_agree(steps, play_table(either.port, steps, way))
