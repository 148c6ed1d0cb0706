import os
import signal
import socket
import ssl
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from harness import links
from harness.access import SUPERUSER, logged_in, try_login
from harness.cassandra import free_port
from harness.cluster import Nodes, eventually
from harness.programs import Sibila, program, run
from harness.replies import Code, Opcode
from harness.wire import Connection

READ = "SELECT * FROM ks.t"
WRITE = "INSERT INTO ks.t (k) VALUES (1)"
SETUP = [
    "CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 3}",
    "CREATE TABLE ks.t (k int PRIMARY KEY)",
    "CREATE ROLE ana WITH PASSWORD = 'ana' AND LOGIN = true",
]
# An empty message between nodes, which a node that takes it passes over; and one whose checksum is wrong.
NODE_MESSAGE = links.frame(b"")
DAMAGED_MESSAGE = links.frame(b"", checksum=1)


@pytest.fixture
def node_options(pem, identity):
    return (*identity("node", "node"), "--node-ca", str(pem / "ca.crt"))


@pytest.fixture
def nodes(tmp_path, auth, node_options):
    """All start at once, and each is ready to make the first superuser."""
    all_three = Nodes(tmp_path, 3, *auth, *node_options)
    with ExitStack() as stack:
        stack.push(all_three)
        with ThreadPoolExecutor(3) as pool:
            list(pool.map(lambda node: node.start(), all_three))
        login = ("-u", SUPERUSER, "-p", SUPERUSER)
        for node in all_three:
            eventually(lambda: run("sibila", "status", node.url, *login).stdout.count("  up  ") == 3)  # noqa: B023
        with logged_in(all_three.port) as admin:
            for statement in SETUP:
                admin.run(statement)
        yield all_three


def test_a_change_of_rights_holds_at_once_on_every_node(nodes):
    with ExitStack() as stack:
        admins = [stack.enter_context(logged_in(nodes.port, host=node.host)) for node in nodes]
        hashes = [admin.run("SELECT salted_hash FROM system_auth.roles").rows for admin in admins]
        assert len(hashes[0]) == 2 and hashes[0] == hashes[1] == hashes[2]
        anas = [stack.enter_context(logged_in(nodes.port, "ana", node.host)) for node in nodes]
        prepared = [(ana, ana.prepare(READ), ana.prepare(WRITE)) for ana in anas]

        def outcomes():
            return {
                reply.error
                for ana, read, write in prepared
                for reply in (ana.execute(read), ana.batch([(write, [])]), ana.query(WRITE))
            }

        for admin in admins * 3:
            admin.run("GRANT SELECT, MODIFY ON ks.t TO ana")
            assert outcomes() == {None}
            admin.run("REVOKE ALL ON ks.t FROM ana")
            assert outcomes() == {Code.Unauthorized}
        admins[0].run("GRANT ALL ON ks.t TO ana")
        admins[1].run("DROP ROLE ana")
        assert outcomes() == {Code.Unauthorized}


def test_absent_and_new_nodes_learn_the_roles_and_a_lone_one_still_lets_in(nodes):
    nodes[2].kill()
    with logged_in(nodes.port) as admin:
        admin.run("ALTER ROLE ana WITH PASSWORD = 'new'")
    nodes[2].start()
    eventually(lambda: try_login(nodes.port, "ana", "ana", nodes[2].host).error == Code.BadCredentials)
    assert try_login(nodes.port, "ana", "new", nodes.add().start().host).error is None
    for node in nodes:
        node.kill()
    assert try_login(nodes.port, "ana", "new", nodes[0].start().host).error is None


def is_taken_for_a_node(server, open_link):
    """Only the reader of nodes' messages can find a checksum wrong."""
    complaints = server.log.count("checksum")
    try:
        with (
            socket.create_connection(("127.0.0.1", server.port), timeout=60) as plain,
            open_link(plain) as link,
        ):
            link.sendall(NODE_MESSAGE + DAMAGED_MESSAGE)
            while link.recv(4096):
                pass
    except (ssl.SSLError, ConnectionError):
        pass
    return server.log.count("checksum") > complaints


def in_the_clear(plain):
    plain.sendall(links.opening())
    return plain


@pytest.fixture
def under_tls(pem):
    def opener(name, preamble):
        context = ssl.create_default_context(cafile=pem / "ca.crt")
        context.check_hostname = False
        if name:
            context.load_cert_chain(pem / f"{name}.crt", pem / f"{name}.key")
        return lambda plain: plain.sendall(preamble) or context.wrap_socket(plain)

    return opener


@pytest.mark.sanitized
def test_only_a_node_certificate_opens_a_node_link(auth, pem, identity, node_options, under_tls):
    mutual = (*identity("tls", "server"), "--tls-client-ca", pem / "ca.crt")
    with Sibila(None, *auth, *mutual, *node_options) as server:
        assert not is_taken_for_a_node(server, in_the_clear)
        assert "no node certificate" in server.log
        assert is_taken_for_a_node(server, under_tls("node", links.opening(b"SIBT")))
        for name in (None, "client", "server", "sibila-node", "foreign-node"):
            assert not is_taken_for_a_node(server, under_tls(name, links.opening(b"SIBT"))), name
        assert not is_taken_for_a_node(server, lambda plain: in_the_clear(under_tls("client", b"")(plain)))


@pytest.mark.sanitized
def test_strangers_that_stay_silent_keep_no_node_out(auth, node_options, under_tls):
    with Sibila(None, *auth, *node_options) as server, ExitStack() as strangers:
        for _ in range(300):
            stranger = strangers.enter_context(socket.create_connection(("127.0.0.1", server.port)))
            stranger.sendall(links.opening(b"SIBT"))
        assert is_taken_for_a_node(server, under_tls("node", links.opening(b"SIBT")))


@pytest.mark.sanitized
def test_with_passwords_and_no_node_certificate_there_are_no_node_links(sibila, guarded, under_tls):
    assert is_taken_for_a_node(sibila, in_the_clear)
    assert not is_taken_for_a_node(guarded, in_the_clear)
    assert not is_taken_for_a_node(guarded, under_tls("node", links.opening(b"SIBT")))
    with Connection(guarded.port, 4, started=False) as client:
        client.call(Opcode.OPTIONS)
        client.write(links.opening() + DAMAGED_MESSAGE)
        assert client.receive().error == Code.Protocol


def test_sibila_cluster_with_a_password(tmp_path):
    port = free_port()
    command = [program("sibila"), "cluster", "--data", tmp_path, "--port", str(port)]
    for variables in ({"SIBILA_SUPERUSER_PASSWORD": "s3cret"}, {}):
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, text=True, env=os.environ | variables
        ) as cluster:
            try:
                assert cluster.stdout.readline().startswith("ready")
                assert try_login(port, "admin", "s3cret", "127.0.0.3").error is None
                assert run(
                    "sibila", "repair", f"cql://127.0.0.2:{port}", "-u", "admin", "-p", "s3cret"
                ).stdout
            finally:
                cluster.send_signal(signal.SIGINT)
    assert (tmp_path / "node.pem").stat().st_mode & 0o077 == 0
    assert not any(b"s3cret" in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
