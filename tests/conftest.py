import itertools

import pytest
from harness.astra import astra_bundle
from harness.cassandra import Cassandra
from harness.certificates import make_certificates
from harness.cluster import Nodes
from harness.programs import Sibila
from harness.wire import Connection

_keyspace_numbers = itertools.count()


@pytest.fixture(scope="session")
def sibila(tmp_path_factory):
    """One server for the tests that leave it running."""
    with Sibila(tmp_path_factory.mktemp("sibila") / "data", "--sync", "periodic") as server:
        yield server


@pytest.fixture(scope="session")
def three_nodes(tmp_path_factory):
    """The first node of a cluster, for the tests that leave it running."""
    with Nodes(
        tmp_path_factory.mktemp("cluster"), 3, "--sync", "periodic", "--repair-interval", "5"
    ) as nodes:
        yield nodes[0]


@pytest.fixture(scope="session")
def cassandra():
    with Cassandra() as server:
        yield server


@pytest.fixture(params=["sibila", pytest.param("cassandra", marks=pytest.mark.cassandra)])
def server(request):
    """Both in turn, so that what a test expects of Sibila is what Cassandra does."""
    return request.getfixturevalue(request.param)


@pytest.fixture
def make_keyspace():
    def make(server):
        name = f"ks{next(_keyspace_numbers)}"
        with Connection(server.port) as client:
            client.run(f"CREATE KEYSPACE {name} WITH replication = {{'class': 'SimpleStrategy'}}")
        return name

    return make


@pytest.fixture
def keyspace(server, make_keyspace):
    return make_keyspace(server)


@pytest.fixture(scope="session")
def pem(tmp_path_factory):
    return make_certificates(tmp_path_factory.mktemp("pem"))


@pytest.fixture
def bundle(sibila, pem, tmp_path):
    with astra_bundle(sibila.port, pem, tmp_path) as path:
        yield path


@pytest.fixture
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
