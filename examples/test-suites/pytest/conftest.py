from collections.abc import Iterator

import pytest
import sibiladb
from cassandra.cluster import Cluster, Session


@pytest.fixture
def session(sibila_db: sibiladb.Database) -> Iterator[Session]:
    with Cluster([sibila_db.host], port=sibila_db.port) as cluster:
        yield cluster.connect("app")
