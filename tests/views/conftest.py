import itertools

import pytest
from harness.cluster import Nodes
from views.keyspace import Keyspace

_numbers = itertools.count()


@pytest.fixture(params=["alone", "three nodes"])
def db(request):
    """A new keyspace."""
    server = request.getfixturevalue("sibila" if request.param == "alone" else "three_nodes")
    with Keyspace(server.port, f"views{next(_numbers)}", 1 if request.param == "alone" else 3) as keyspace:
        yield keyspace
        keyspace.run(f"DROP KEYSPACE {keyspace.name}")


@pytest.fixture
def lone(sibila):
    with Keyspace(sibila.port, f"views{next(_numbers)}") as keyspace:
        yield keyspace
        keyspace.run(f"DROP KEYSPACE {keyspace.name}")


@pytest.fixture
def own_nodes(tmp_path):
    """Three that a test may kill."""
    with Nodes(tmp_path, 3, "--sync", "periodic") as nodes:
        yield nodes
