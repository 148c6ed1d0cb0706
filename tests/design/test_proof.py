"""Proof by execution: over random models, queries and changes, the CQL's answers are SQLite's."""

from collections import Counter

import pytest
from design.follower import walk
from design.nested import draw_nested_queries
from design.proof import Case, WrongAnswerError, prove

SEEDS = range(16)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_answers_are_those_of_sqlite(server, connect, seed):
    assert prove(Case(seed), connect(server))["rows"] > 0


@pytest.mark.parametrize("seed", SEEDS[:8])
def test_procedures_do_what_their_sql_does_in_sqlite(server, connect, seed):
    counts = prove(Case(seed, has_commands=True), connect(server))
    assert counts["changed"] > 0 and counts["unchanged"] > 0


@pytest.mark.parametrize("seed", SEEDS[:6])
def test_subqueries_and_leftover_conditions_have_sqlite_s_answers(server, connect, seed):
    assert prove(Case(seed, draw=draw_nested_queries), connect(server))["rows"] > 0


@pytest.mark.slow
def test_many_more_seeds_of_subqueries(sibila, connect):
    counts = Counter()
    for seed in range(6, 100):
        print("seed", seed)
        counts += prove(Case(seed, draw=draw_nested_queries), connect(sibila))
    print(counts)
    assert counts["rows"] > counts["answers"] / 2


@pytest.mark.slow
def test_many_more_seeds(sibila, connect):
    counts = Counter()
    for seed in range(len(SEEDS), 300):
        print("seed", seed)
        counts += prove(Case(seed), connect(sibila))
        counts += prove(Case(seed, has_commands=True), connect(sibila))
    print(counts)
    assert counts["rows"] > counts["answers"]


def test_the_seeds_reach_every_part_of_a_plan():
    parts = [part for seed in SEEDS for part in walk(Case(seed).plan)]
    for member, values in {
        "step": {"read", "for_each", "batch", "counter_batch", "run"},
        "role": {"partition", "clustering", "static", "regular", "counter"},
        "op": {"period", "shard", "scale", "lower", "list", "if", "or", "expiry", "seconds_until"},
    }.items():
        assert {part.get(member) for part in parts} >= values
    for member in ("directory", "first", "merge", "keep", "zeros_if_no_row"):
        assert any(part.get(member) for part in parts), member


def test_queries_and_writes_have_nothing_that_only_procedures_may():
    """So a program that knows no procedures can follow all the rest."""
    plans = [Case(seed, has_commands=True).plan for seed in SEEDS[:8]]
    parts = [part for plan in plans for part in walk(plan["queries"] + plan["writes"])]
    assert {part.get("step") for part in parts} <= {None, "read", "for_each", "batch", "counter_batch", "run"}
    assert {part.get("op") for part in parts} <= {
        *(None, "null", "constant", "parameter", "list", "column", "period", "shard", "lower", "scale"),
        *("expiry", "seconds_until", "if", "is_null", "compare", "not", "and", "or"),
    }
    assert not any("serial" in part or " IF " in part.get("cql", "") for part in parts)
    steps = {part.get("step") for plan in plans for part in walk(plan["procedures"])}
    assert steps >= {
        "let",
        "if",
        "conditional",
        "restart",
        "fail",
        "done",
        "for_each",
        "run",
        "counter_batch",
    }


def plant(fault, plans):
    """Whether it changed them."""
    before = str(plans)
    for part in list(walk(plans)):
        fault(part)
    return str(plans) != before


def delete_a_row_that_stays(part):
    when = part.get("when")
    if (
        when
        and part.get("cql", "").startswith("DELETE FROM")
        and when["op"] == "not"
        and when["of"][0]["op"] == "compare"
    ):
        part["when"] = None


def forget_the_fan_out(part):
    if part.get("step") == "for_each":
        part["steps"] = []


def never_count_down(part):
    if part.get("step") == "counter_batch":
        part["statements"] = [one for one in part["statements"] if " - " not in one["cql"]]


def leave_the_old_row_behind(part):
    if part.get("kind") == "update":
        for step in walk(part):
            if step.get("step") == "batch":
                step["statements"] = [
                    one for one in step["statements"] if not one["cql"].startswith("DELETE")
                ]


def walk_the_buckets_backwards(part):
    if "in_order" in part and "directory" in part:
        select = part["directory"]["cql"].split(" ORDER BY ")[0]
        bucket = select.removeprefix("SELECT ").split(" FROM ")[0]
        part["directory"]["cql"] = f"{select} ORDER BY {bucket} {'ASC' if part['descending'] else 'DESC'}"


@pytest.mark.parametrize(
    "fault",
    [
        delete_a_row_that_stays,
        forget_the_fan_out,
        never_count_down,
        leave_the_old_row_behind,
        walk_the_buckets_backwards,
    ],
)
def test_a_planted_fault_is_caught(sibila, connect, fault):
    with pytest.raises(WrongAnswerError):
        for seed in SEEDS:
            case = Case(seed)
            if plant(fault, case.plan["writes"] + case.plan["queries"]):
                prove(case, connect(sibila))


def keep_every_row(part):
    if "asks" in part and "keep" in part:
        part["keep"] = None


def ask_for_no_row(part):
    for argument in part.get("arguments", []):
        argument["value"] = {"op": "null"}


def leave_unsorted(part):
    if part.get("step") == "gather":
        part["merge"] = []


@pytest.mark.parametrize("fault", [keep_every_row, ask_for_no_row, leave_unsorted])
def test_a_fault_planted_in_a_gathering_is_caught(sibila, connect, fault):
    with pytest.raises(WrongAnswerError):
        for seed in range(40):
            case = Case(seed, draw=draw_nested_queries)
            if plant(fault, case.plan["procedures"]):
                prove(case, connect(sibila))
