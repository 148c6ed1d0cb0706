"""TLS, mutual TLS, and a local mock of Astra's secure connect bundle."""

import zipfile

import pytest
from cassandra.auth import PlainTextAuthProvider
from cassandra.cluster import Cluster
from harness.certificates import server_context
from harness.front import Front
from harness.programs import run

pytestmark = pytest.mark.sanitized

QUERY = "SELECT key FROM system.local"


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
