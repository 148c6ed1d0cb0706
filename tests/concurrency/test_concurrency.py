"""Many threads at once. The data is in memory, since ThreadSanitizer cannot follow a prebuilt RocksDB.

A program in which it has found a race ends with a status that is not 0, which fails the test.
"""

from concurrent.futures import ThreadPoolExecutor

import pytest
from harness.cluster import Nodes
from harness.programs import Sibila, run

pytestmark = pytest.mark.sanitized


def succeed(*command):
    result = run(*command)
    assert result.returncode == 0, result.stderr


def test_threads_on_one_embedded_session():
    succeed("contend", ":memory:")


def test_connections_to_one_server():
    with Sibila() as server:
        succeed("contend", server.url)


def test_three_nodes_under_repair():
    with Nodes(None, 3, "--repair-interval", "1") as nodes, ThreadPoolExecutor() as pool:
        clients = pool.submit(succeed, "contend", nodes[0].url)
        succeed("sibila", "repair", nodes[1].url)
        clients.result()
