import pytest
from tools.transfers import Table


@pytest.fixture
def make_table(sibila, make_keyspace, in_own_folder):
    keyspace = make_keyspace(sibila)
    return lambda columns: Table.create(sibila, keyspace, columns)
