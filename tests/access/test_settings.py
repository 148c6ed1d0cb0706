"""The first superuser, and the settings that are refused."""

import re
import subprocess

import pytest
from harness.access import try_login
from harness.programs import Service, Sibila, run, run_in_own_network
from harness.replies import Code


def refusal(*arguments):
    done = run("sibila", "serve", "--port", "0", *arguments)
    assert done.returncode == 1 and not done.stdout
    return done.stderr


def test_the_first_superuser_comes_from_the_environment():
    with Service("sibila", "--ephemeral", environment={"SIBILA_SUPERUSER_PASSWORD": "s3cret"}) as server:
        assert try_login(server.port, "admin", "s3cret").error is None
        assert try_login(server.port, "cassandra", "cassandra").error == Code.BadCredentials


def test_there_is_no_default_password():
    assert "SIBILA_SUPERUSER_PASSWORD" in refusal("--ephemeral", "--auth")


@pytest.mark.parametrize(
    ("saved", "encoding"),
    [("{}", "utf-8"), ("{}\r\n", "utf-16"), ("{}\r\n", "utf-8-sig"), ("\n{} \n \n", "utf-8")],
)
def test_a_password_file_as_editors_save_it(tmp_path, saved, encoding):
    (tmp_path / "password").write_bytes(saved.format("año nuevo").encode(encoding))
    with Sibila(None, "--superuser-password-file", tmp_path / "password") as server:
        assert try_login(server.port, "admin", "año nuevo").error is None


@pytest.mark.parametrize(
    ("saved", "cause"),
    [(b"\n", "one line"), (b"a\nb", "one line"), (b"a\0b", "UTF-8"), (b"a\xf1o", "UTF-8")],
)
def test_a_password_file_in_doubt_is_refused(tmp_path, saved, cause):
    (tmp_path / "password").write_bytes(saved)
    assert cause in refusal("--ephemeral", "--superuser-password-file", tmp_path / "password")


def test_roles_are_not_left_unenforced_by_oversight(auth, tmp_path):
    with Sibila(tmp_path, *auth):
        pass
    assert "--auth" in refusal("--data", tmp_path)
    with Sibila(tmp_path, "--no-auth") as server:
        assert run("sibila", "status", server.url).returncode == 0


@pytest.mark.namespaces
def test_listening_beyond_loopback_needs_authentication_or_a_flag(auth, pem, identity):
    tls = identity("tls", "server")
    choices = [(), tls, ("--no-auth",), auth, (*tls, "--tls-client-ca", str(pem / "ca.crt"))]
    script = f"""
import subprocess
from harness.programs import Sibila
subprocess.run("ip link set lo up".split(), check=True)
for options in {choices!r}:
    try:
        with Sibila(None, "--listen", "0.0.0.0", "--advertise", "127.0.0.1", *options):
            print("serves")
    except AssertionError as failure:
        print("refused" if "--no-auth" in str(failure) else failure)
"""
    assert run_in_own_network("-c", script).split() == ["refused", "refused", "serves", "serves", "serves"]


def test_a_guarded_cluster_needs_node_certificates_and_the_cure_works(auth, identity, tmp_path):
    member = ("--data", tmp_path / "data", "--seeds", "127.0.0.1")
    assert "--node-cert" in refusal(*member, *identity("tls", "server"))
    cure = re.search(r"openssl .*", refusal(*member, *auth))[0]
    assert not (tmp_path / "data").exists()
    subprocess.run(cure.split(), cwd=tmp_path, check=True, capture_output=True)
    with Service("sibila", *member, *auth, "--node-cert", tmp_path / "node.pem"):
        pass
    assert "--node-cert" in refusal("--data", tmp_path / "data", "--auth")


@pytest.mark.parametrize("name", ["client", "sibila-node", "foreign-node"])
def test_a_node_certificate_that_others_would_refuse(pem, identity, name):
    message = refusal("--ephemeral", *identity("node", name), "--node-ca", pem / "ca.crt")
    assert "subjectAltName=DNS:sibila-node" in message


def test_unusable_files_are_named(pem, identity, tmp_path):
    (tmp_path / "empty").touch()
    assert "private key" in refusal("--ephemeral", "--tls-cert", pem / "server.crt")
    assert "not belong" in refusal(
        "--ephemeral", "--tls-cert", pem / "server.crt", "--tls-key", pem / "ca.key"
    )
    assert "empty" in refusal(
        "--ephemeral", *identity("tls", "server"), "--tls-client-ca", tmp_path / "empty"
    )
