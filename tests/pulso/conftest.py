import pytest
from harness.pulso import Pulso


@pytest.fixture(
    scope="session",
    params=["embedded", "sibila", "three_nodes", pytest.param("cassandra", marks=pytest.mark.cassandra)],
)
def pulso(request, tmp_path_factory):
    """On each database in turn."""
    is_embedded = request.param == "embedded"
    target = tmp_path_factory.mktemp("pulso") if is_embedded else request.getfixturevalue(request.param).url
    with Pulso(target, "--keyspace", "pulso_api") as service:
        service.database = request.param
        yield service


@pytest.fixture
def station(pulso):
    return pulso.add_station()


@pytest.fixture
def fresh():
    with Pulso() as service:
        yield service
