import ssl

import pytest
from cassandra.auth import PlainTextAuthProvider
from cassandra.cluster import Cluster
from harness.access import SUPERUSER
from harness.programs import Sibila, run
from harness.replies import Opcode
from harness.wire import Connection

pytestmark = pytest.mark.sanitized

QUERY = "SELECT key FROM system.local"


@pytest.fixture
def context(pem):
    def make(name=None, version=ssl.TLSVersion.TLSv1_3):
        made = ssl.create_default_context(cafile=pem / "ca.crt")
        made.maximum_version = version
        if name:
            made.load_cert_chain(pem / f"{name}.crt", pem / f"{name}.key")
        return made

    return make


def test_tls_with_passwords_through_the_stock_driver(auth, identity, context):
    provider = PlainTextAuthProvider(SUPERUSER, SUPERUSER)
    with Sibila(None, *auth, *identity("tls", "server")) as server:
        with Cluster(port=server.port, auth_provider=provider, ssl_context=context()) as cluster:
            assert cluster.connect().execute(QUERY).one().key == "local"
        assert "only connections that use TLS" in run("sibila", "shell", server.url, "-e", QUERY).stderr


def test_large_and_pipelined_requests(identity, context):
    blob = bytes(range(256)) * 20_000
    with Sibila(None, *identity("tls", "server")) as server, Connection(server.port, tls=context()) as client:
        assert client.run(f"SELECT (blob) 0x{blob.hex()} FROM system.local").rows == [[blob]]
        for stream in range(3000):
            client.send(Opcode.OPTIONS, stream=stream)
        assert [client.receive().stream for _ in range(3000)] == list(range(3000))


@pytest.mark.parametrize("version", [ssl.TLSVersion.TLSv1_2, ssl.TLSVersion.TLSv1_3])
def test_mutual_tls(pem, identity, context, version):
    with Sibila(None, *identity("tls", "server"), "--tls-client-ca", pem / "ca.crt") as server:
        with Connection(server.port, tls=context("client", version)) as client:
            assert client.run(QUERY).rows == [[b"local"]]
        for name in (None, "stranger"):
            with pytest.raises((ssl.SSLError, ConnectionError)):
                Connection(server.port, tls=context(name, version))


def test_the_tools_with_a_client_certificate_and_a_password(auth, pem, identity):
    with Sibila(None, *auth, *identity("tls", "server"), "--tls-client-ca", pem / "ca.crt") as server:
        options = (server.url, "-u", SUPERUSER, "-p", SUPERUSER, "--tls-ca", pem / "ca.crt")
        assert "local" in run("sibila", "shell", *options, *identity("tls", "client"), "-e", QUERY).stdout
        assert "  up  " in run("sibila", "status", *options, *identity("tls", "client")).stdout
        assert run("sibila", "status", *options).returncode == 1
