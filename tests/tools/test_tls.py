"""TLS, mutual TLS, and a local mock of Astra's secure connect bundle."""

import http.server
import json
import ssl
import threading
import uuid
import zipfile

import pytest
from cassandra.auth import PlainTextAuthProvider
from cassandra.cluster import Cluster
from harness.certificates import make_certificate
from harness.front import Front
from harness.programs import run
from harness.wire import Connection

pytestmark = pytest.mark.sanitized

QUERY = "SELECT key FROM system.local"


@pytest.fixture(scope="module")
def pem(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pem")
    make_certificate(folder, "ca")
    make_certificate(folder, "stranger")
    for name in ("localhost", "client"):
        make_certificate(folder, name, "ca", f"subjectAltName=DNS:{name}")
    return folder


def server_context(pem, *, mutual):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(pem / "localhost.crt", pem / "localhost.key")
    if mutual:
        context.verify_mode = ssl.CERT_REQUIRED
        context.load_verify_locations(pem / "ca.crt")
    return context


def test_the_servers_chain_and_name_are_verified(sibila, pem):
    with Front(sibila.port, tls=server_context(pem, mutual=False)) as front:

        def shell(host, authority, *options):
            return run(
                "sibila",
                "shell",
                f"cql://{host}:{front.port}",
                "--tls-ca",
                pem / authority,
                *options,
                "-e",
                QUERY,
            )

        assert "local" in shell("localhost", "ca.crt").stdout
        assert "local" in shell("127.0.0.1", "ca.crt", "--tls-name", "localhost").stdout
        assert "mismatch" in shell("127.0.0.1", "ca.crt").stderr
        assert "TLS failed" in shell("localhost", "stranger.crt").stderr
        assert "not a PEM certificate" in shell("localhost", "ca.key").stderr


def test_mutual_tls(sibila, pem):
    with Front(sibila.port, tls=server_context(pem, mutual=True)) as front:
        shell = ["sibila", "shell", f"cql://localhost:{front.port}", "--tls-ca", pem / "ca.crt", "-e", QUERY]
        assert (
            "local" in run(*shell, "--tls-cert", pem / "client.crt", "--tls-key", pem / "client.key").stdout
        )
        assert run(*shell).returncode == 1
        assert (
            "does not belong"
            in run(*shell, "--tls-cert", pem / "client.crt", "--tls-key", pem / "ca.key").stderr
        )


@pytest.fixture
def bundle(sibila, pem, tmp_path):
    with Connection(sibila.port) as client:
        host_id = str(uuid.UUID(bytes=client.run("SELECT host_id FROM system.local").rows[0][0]))
    routing = server_context(pem, mutual=True)
    routing.sni_callback = lambda _socket, name, _context: (
        None if name == host_id else ssl.ALERT_DESCRIPTION_UNRECOGNIZED_NAME
    )

    class Metadata(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            contact = {
                "type": "sni_proxy",
                "local_dc": "datacenter1",
                "contact_points": [host_id],
                "sni_proxy_address": f"localhost:{proxy.port}",
            }
            self.send_response(200 if self.path.startswith("/metadata") else 404)
            self.send_header("Content-Type", "application/json")
            body = json.dumps({"version": 1, "region": "local", "contact_info": contact}).encode()
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    with (
        Front(sibila.port, tls=routing, login=("token", "AstraCS:x")) as proxy,
        http.server.HTTPServer(("127.0.0.1", 0), Metadata) as service,
    ):
        service.socket = server_context(pem, mutual=True).wrap_socket(service.socket, server_side=True)
        threading.Thread(target=service.serve_forever, args=[0.02], daemon=True).start()
        with zipfile.ZipFile(tmp_path / "secure-connect.zip", "w") as archive:
            archive.writestr(
                "config.json",
                json.dumps({"host": "localhost", "port": service.server_port, "keyspace": "system"}),
            )
            for entry, source in {"ca.crt": "ca.crt", "cert": "client.crt", "key": "client.key"}.items():
                archive.write(pem / source, entry)
        yield tmp_path / "secure-connect.zip"
        service.shutdown()


def test_a_bundle(bundle):
    shell = run(
        "sibila",
        "shell",
        bundle,
        "-u",
        "token",
        "-p",
        "AstraCS:x",
        "--format",
        "csv",
        "-e",
        "SELECT key FROM local",
    )
    assert shell.stdout == "key\nlocal\n", shell.stderr


def test_the_stock_driver_takes_the_mock_for_astra(bundle):
    with Cluster(
        cloud={"secure_connect_bundle": str(bundle)},
        auth_provider=PlainTextAuthProvider("token", "AstraCS:x"),
    ) as cluster:
        assert cluster.connect().execute(QUERY).one().key == "local"


def test_a_file_that_is_no_bundle(tmp_path):
    (tmp_path / "notes").write_text("text")
    assert "neither a data folder nor" in run("sibila", "shell", tmp_path / "notes", "-e", "").stderr
    zipfile.ZipFile(tmp_path / "empty.zip", "w").close()
    assert "config.json" in run("sibila", "shell", tmp_path / "empty.zip", "-e", "").stderr
