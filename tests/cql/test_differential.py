import re

import pytest
from harness.differential import Comparison, as_script, generate, generate_with_view
from harness.programs import Host
from harness.wire import DEFAULTS, Connection

pytestmark = pytest.mark.cassandra


@pytest.mark.parametrize("seed", range(20))
def test_generated_statements_get_the_same_answers(cassandra, seed):
    with Connection(cassandra.port) as judge, Host() as host:
        comparison, actions = Comparison(judge, host), list(generate(seed))
        found = comparison.first_difference(actions)
        assert not found, as_script(*comparison.shrink(actions, found, 60))
        assert comparison.outcomes["gave rows"] > 0


def test_generated_views_get_the_same_answers(cassandra):
    with Connection(cassandra.port) as judge, Host() as host:
        comparison = Comparison(judge, host)
        for seed in range(20):
            actions = list(generate_with_view(seed))
            found = comparison.first_difference(actions)
            assert not found, as_script(*comparison.shrink(actions, found, 60))
        assert comparison.outcomes["gave rows"] > 200


class LosesTies(Host):
    """As a database in which a deletion does not hide a write of the same time."""

    def query(self, text, options=DEFAULTS, *, flags=0):
        if text.startswith("DELETE"):
            text = re.sub(r"TIMESTAMP (\d+)", lambda time: f"TIMESTAMP {int(time[1]) - 1}", text)
        return super().query(text, options, flags=flags)


def test_a_planted_fault_is_caught_and_shrunk(cassandra):
    with Connection(cassandra.port) as judge, LosesTies() as host:
        comparison = Comparison(judge, host)
        rounds = (list(generate(seed)) for seed in range(10))
        actions, found = next((one, found) for one in rounds if (found := comparison.first_difference(one)))
        shortest, _ = comparison.shrink(actions, found, 120)
    assert len(shortest) <= 10
    assert any(action.statement.startswith("DELETE") for action in shortest)
