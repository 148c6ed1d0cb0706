import pytest
from harness.programs import program
from harness.wire import Connection
from sibiladb.sql import connect
from sql.shop import fill_shop


@pytest.fixture(scope="module", autouse=True)
def built_program():
    with pytest.MonkeyPatch.context() as patch:
        # Not by SIBILA_PROGRAM, which the tests' servers would take for a misspelt setting.
        patch.setattr("sibiladb._program.path", lambda: program("sibila"))
        yield


@pytest.fixture
def space(sibila, make_keyspace):
    return make_keyspace(sibila)


@pytest.fixture
def cql(sibila, space):
    with Connection(sibila.port) as client:
        client.run(f"USE {space}")
        yield client.run


@pytest.fixture
def url(sibila, space):
    return f"{sibila.url}/{space}"


@pytest.fixture
def db(url):
    with connect(url) as connection:
        yield connection


@pytest.fixture(scope="session")
def shop(sibila):
    """The shared server, once it has the keyspace sql_shop."""
    with Connection(sibila.port, 4) as client:
        fill_shop(client)
    return sibila
