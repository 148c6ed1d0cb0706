import pytest
from harness.access import SUPERUSER, guarded_cassandra
from harness.certificates import make_certificate
from harness.programs import Sibila


@pytest.fixture(scope="session")
def auth(tmp_path_factory):
    """The options that turn passwords on."""
    file = tmp_path_factory.mktemp("secret") / "password"
    file.write_text(f"{SUPERUSER}\n")
    return ("--superuser", SUPERUSER, "--superuser-password-file", str(file))


@pytest.fixture
def guarded(auth):
    with Sibila(None, *auth) as server:
        yield server


@pytest.fixture(scope="session")
def judge():
    with guarded_cassandra() as server:
        yield server


@pytest.fixture(
    params=["guarded", pytest.param("judge", marks=pytest.mark.cassandra)], ids=["sibila", "cassandra"]
)
def either(request):
    """Sibila and Cassandra in turn, both with passwords."""
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="session")
def pem(tmp_path_factory):
    """One authority signs for servers, clients and nodes: the hardest case for telling them apart."""
    folder = tmp_path_factory.mktemp("pem")
    make_certificate(folder, "ca")
    make_certificate(folder, "stranger")
    addresses = ",".join(f"IP:127.0.0.{n}" for n in (1, 2, 3))
    make_certificate(folder, "server", "ca", f"subjectAltName={addresses}")
    make_certificate(folder, "client", "ca", "subjectAltName=DNS:client")
    make_certificate(folder, "node", "ca", "subjectAltName=DNS:sibila-node")
    make_certificate(folder, "sibila-node", "ca")
    make_certificate(folder, "foreign-node", "stranger", "subjectAltName=DNS:sibila-node")
    return folder


@pytest.fixture(scope="session")
def identity(pem):
    """The options that give a certificate and its key."""
    return lambda prefix, name: (
        f"--{prefix}-cert",
        f"{pem}/{name}.crt",
        f"--{prefix}-key",
        f"{pem}/{name}.key",
    )
