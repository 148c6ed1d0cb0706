import pytest
from cassandra.cluster import EXEC_PROFILE_DEFAULT, Cluster, ExecutionProfile
from cassandra.query import dict_factory


@pytest.fixture
def connect(make_keyspace):
    """A stock driver's session, in a new keyspace."""
    clusters = {}

    def open_session(server):
        if server.port not in clusters:
            profile = ExecutionProfile(row_factory=dict_factory, request_timeout=120)
            clusters[server.port] = Cluster(
                port=server.port,
                protocol_version=5,
                execution_profiles={EXEC_PROFILE_DEFAULT: profile},
                schema_metadata_enabled=False,
                token_metadata_enabled=False,
                max_schema_agreement_wait=0,
            )
        return clusters[server.port].connect(make_keyspace(server))

    yield open_session
    for cluster in clusters.values():
        cluster.shutdown()
