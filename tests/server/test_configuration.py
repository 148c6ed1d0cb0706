import os
import re
import subprocess

import pytest
from harness.programs import ROOT, Service, program, run
from harness.replies import Opcode
from harness.wire import Connection


def place_of(*arguments, **environment):
    with Service("sibila", *arguments, environment=environment) as server, Connection(server.port) as client:
        return [
            value.decode()
            for value in client.run("SELECT cluster_name, data_center, rack FROM system.local").rows[0]
        ]


def refusal_of(*arguments, **environment):
    command = [program("sibila"), "serve", "--ephemeral", "--port", "0", *arguments]
    result = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True, timeout=30)
    assert result.returncode == 2
    return result.stderr


def test_a_flag_outranks_a_variable_and_that_the_file(tmp_path):
    file = tmp_path / "sibila.conf"
    file.write_text(f"data = {tmp_path / 'unused'}\ncluster-name = file\ndc = file\nrack = file\n")
    found = place_of(
        "--rack",
        "flag",
        SIBILA_CONFIG=str(file),
        SIBILA_EPHEMERAL="true",
        SIBILA_DC="variable",
        SIBILA_RACK="variable",
    )
    assert found == ["file", "variable", "flag"]
    assert not (tmp_path / "unused").exists()


def test_a_switch_that_is_off_overrules_nothing_else(tmp_path):
    (tmp_path / "password").write_text("secret")
    (tmp_path / "sibila.conf").write_text(
        f"data = {tmp_path / 'real'}\nsuperuser-password-file = {tmp_path / 'password'}"
    )
    off = {"SIBILA_EPHEMERAL": "false", "SIBILA_NO_AUTH": "false"}
    with (
        Service("sibila", "--config", tmp_path / "sibila.conf", environment=off) as server,
        Connection(server.port, started=False) as client,
    ):
        assert client.start().opcode == Opcode.AUTHENTICATE
    assert (tmp_path / "real" / "FORMAT").exists()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_as_people_write_it(tmp_path, encoding):
    text = (
        '# A comment\r\n\r\nEphemeral: yes\r\n  CLUSTER_NAME = "Perú # 1"  # quoted\r\n'
        "--dc=lima # plain\r\nno-healing = off\r\nrack\xa0=\xa0 \xa0'r 2'\xa0"
    )
    (tmp_path / "sibila.conf").write_bytes(text.encode(encoding))
    assert place_of(f"--config={tmp_path / 'sibila.conf'}") == ["Perú # 1", "lima", "r 2"]


def test_what_kubernetes_sets_for_a_service_is_no_setting():
    links = {
        "SIBILA_PORT": "tcp://10.0.0.1:9042",
        "SIBILA_SERVICE_HOST": "10.0.0.1",
        "SIBILA_FROM_PASSWORD": "for sibila copy",
        "SIBILA_PORT_9042_TCP_PORT": "9042",
    }
    assert place_of("--ephemeral", **links)[1] == "datacenter1"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\nmemroy = 1G", "sibila.conf:2: memroy is no setting. Did you mean memory?"),
        ("[server]", "sibila.conf:1: A line is NAME = VALUE"),
        ("dc = a\ndc = b", "sibila.conf:2: dc is set twice"),
        ("dc = 'a", "sibila.conf:1: The quotes are not closed"),
        ("dc =", "sibila.conf:1: The value is missing"),
        ("no-healing = perhaps", "sibila.conf:1: no-healing is true or false"),
        ("sync = never", "--sync: never not in"),
    ],
)
def test_a_faulty_file_is_refused_with_its_cause(tmp_path, text, cause):
    (tmp_path / "sibila.conf").write_text(text)
    assert cause in refusal_of("--config", tmp_path / "sibila.conf")


def test_an_unknown_flag_or_variable_is_refused_with_the_nearest():
    assert "Did you mean --admin-port?" in refusal_of("--adminport=1")
    assert "Did you mean SIBILA_MEMORY?" in refusal_of(SIBILA_MEMROY="1G")


def test_the_docs_have_every_setting():
    docs = (ROOT / "docs" / "server.md").read_text()
    flags = set(re.findall(r"^  (--[a-z-]+)", run("sibila", "serve", "--help").stdout, re.MULTILINE))
    assert len(flags) > 20
    assert flags == set(re.findall(r"^\| `(--[a-z-]+)", docs, re.MULTILINE))


def test_a_semicolon_starts_a_comment_and_a_tilde_is_the_home(tmp_path):
    file = tmp_path / "sibila.conf"
    file.write_text('; Lima\ndata = ~/rows\ndc = lima ; main site\nrack = a;b\ncluster-name = "x ; y" ; z\n')
    assert place_of("--config", file, HOME=str(tmp_path)) == ["x ; y", "lima", "a;b"]
    assert (tmp_path / "rows/FORMAT").exists()
    file.write_text("init = $HOME/schema.cql\n")
    assert "sibila.conf:1: Variables are not expanded" in refusal_of("--config", file)


@pytest.mark.parametrize(
    "flag", ["--memory", "--batch-fail-size", "--batch-warn-partitions", "--hint-window"]
)
def test_a_negative_size_or_count_is_named(flag):
    assert f"{flag}: -1 is negative" in refusal_of(f"{flag}=-1")


def test_a_number_with_leading_zeros_is_not_octal():
    # As an octal number it would be less than the least.
    assert place_of("--ephemeral", "--memory", "064M")


def test_an_empty_variable_for_the_password_s_file_opens_no_door():
    command = [program("sibila"), "serve", "--ephemeral", "--port", "0", "--auth-if-roles"]
    environment = os.environ | {"SIBILA_SUPERUSER_PASSWORD_FILE": ""}
    result = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=30)
    assert result.returncode == 1 and "SIBILA_SUPERUSER_PASSWORD_FILE is empty" in result.stderr
