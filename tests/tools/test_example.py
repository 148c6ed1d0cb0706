import pytest
from harness.programs import run

pytestmark = pytest.mark.sanitized
PRINTED = "23:00 21.5\n22:00 21\n"


def test_the_example_runs_in_memory_and_on_a_folder(tmp_path):
    assert [run("embedded_example", *target).stdout for target in ([], [tmp_path])] == [PRINTED] * 2


def test_the_example_runs_on_a_server(server):
    assert run("embedded_example", server.url).stdout == PRINTED
