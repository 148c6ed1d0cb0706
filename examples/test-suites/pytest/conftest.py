import subprocess
from collections.abc import Iterator
from pathlib import Path

import pytest
from cassandra.cluster import Cluster, Session

SCHEMA = Path(__file__).parent.parent / "schema.cql"


@pytest.fixture
def db() -> Iterator[Session]:
    """A session on a database of this test's own."""
    command = ["sibila", "serve", "--ephemeral", "--port", "0", "--init", str(SCHEMA)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            ready = server.stdout.readline() if server.stdout else ""  # ready cql://127.0.0.1:PORT
            assert ready, "sibila did not start"
            with Cluster(["127.0.0.1"], port=int(ready.rpartition(":")[2])) as cluster:
                yield cluster.connect("app")
        finally:
            server.terminate()
