"""Many threads at once.

A program in which ThreadSanitizer has found a race ends with a status that is not 0, which fails the test.
"""

from concurrent.futures import ThreadPoolExecutor

import pytest
from harness.cluster import Nodes
from harness.programs import Sibila, run

pytestmark = pytest.mark.sanitized


def succeed(*command):
    result = run(*command)
    assert result.returncode == 0, result.stderr


def test_threads_on_one_embedded_session(tmp_path):
    succeed("contend", tmp_path / "data")


def test_connections_to_one_server(tmp_path):
    with Sibila(tmp_path / "data") as server:
        succeed("contend", server.url)


def test_three_nodes_under_repair(tmp_path):
    with Nodes(tmp_path, 3, "--repair-interval", "1") as nodes, ThreadPoolExecutor() as pool:
        clients = pool.submit(succeed, "contend", nodes[0].url)
        succeed("sibila", "repair", nodes[1].url)
        clients.result()
