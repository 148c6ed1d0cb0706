import pytest
from harness.cluster import Nodes


@pytest.fixture
def make_table():
    def make(execute, replication="'class': 'SimpleStrategy', 'replication_factor': 3"):
        execute(f"CREATE KEYSPACE ks WITH replication = {{{replication}}}")
        execute("CREATE TABLE ks.t (k int PRIMARY KEY, v int) WITH gc_grace_seconds = 1")

    return make


@pytest.fixture
def nodes(tmp_path):
    with Nodes(tmp_path) as started:
        yield started
