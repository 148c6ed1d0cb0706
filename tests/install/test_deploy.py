"""Pulso as a host starts it, and the scripts that the workflows run against it."""

import base64
import os
import subprocess

import pytest
import yaml
from harness.astra import TOKEN
from harness.certificates import server_context
from harness.containers import Image, search_path
from harness.front import Front
from harness.programs import ROOT, Service
from harness.pulso import ADMIN_KEY, Pulso

ENTRY_SCRIPT = Image("pulso").entry_script


class Hosted(Pulso):
    """Started by the image's entry script, with variables alone."""

    def __init__(self, folder, variables):
        wrapper = ["env", "-C", str(folder), f"TMPDIR={folder}", str(ENTRY_SCRIPT)]
        Service.__init__(self, "pulso", environment=variables, wrapper=wrapper)


def script(name, *arguments, **variables):
    command = [ROOT / "scripts" / name, *arguments]
    return subprocess.run(command, env=os.environ | variables, capture_output=True, text=True, timeout=120)


@pytest.fixture(scope="module")
def pulso():
    with Pulso() as started:
        yield started


def test_the_blueprint_s_variables_reach_astra(bundle, tmp_path):
    (service,) = yaml.safe_load((ROOT / "render.yaml").read_text())["services"]
    asked = {
        "PULSO_ADMIN_KEY": "a+key/in/base64=",
        "PULSO_ASTRA_BUNDLE": base64.encodebytes(bundle.read_bytes()).decode().replace("\n", " "),
        "PULSO_ASTRA_TOKEN": TOKEN,
    }
    variables = {each["key"]: each.get("value") or asked[each["key"]] for each in service["envVars"]}
    with Hosted(tmp_path, variables) as pulso:
        assert pulso.get(service["healthCheckPath"]).status == 200
        assert script("feed-pulso.sh", pulso.url, PULSO_ADMIN_KEY=asked["PULSO_ADMIN_KEY"]).returncode == 0
        assert len(pulso.get("/api/estaciones/TAC-CERCADO/lecturas").data) >= 2
    assert not (tmp_path / "pulso-data").exists()


@pytest.mark.parametrize("encode", [bytes, base64.encodebytes])
def test_secrets_in_files(bundle, tmp_path, encode):
    files = {
        "PULSO_ASTRA_BUNDLE_FILE": encode(bundle.read_bytes()),
        "PULSO_ASTRA_TOKEN_FILE": f"{TOKEN}\n".encode(),
        "PULSO_ADMIN_KEY_FILE": f"\ufeff{ADMIN_KEY}\r\n".encode(),
    }
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    variables = {name: str(tmp_path / name) for name in files} | {"PULSO_KEYSPACE": "from_files"}
    with Hosted(tmp_path, variables) as pulso:
        assert pulso.call("GET", "/api/admin", key=ADMIN_KEY).status == 200


def test_tls_and_a_login_from_the_environment(sibila, pem, tmp_path):
    with Front(sibila.port, tls=server_context(pem, mutual=True), login=("pulso", "secret")) as front:
        variables = {
            "PULSO_DB": f"cql://localhost:{front.port}/over_tls",
            "PULSO_DB_USERNAME": "pulso",
            "PULSO_DB_PASSWORD": "secret",
            "PULSO_DB_TLS_CA": str(pem / "ca.crt"),
            "PULSO_DB_TLS_CERT": str(pem / "client.crt"),
            "PULSO_DB_TLS_KEY": str(pem / "client.key"),
        }
        with Hosted(tmp_path, variables) as pulso:
            assert pulso.get("/api/info").json["keyspace"] == "over_tls"


@pytest.mark.parametrize(
    ("variables", "cause"),
    [
        ({"PULSO_ASTRA_TOKEN": TOKEN}, "needs PULSO_ASTRA_BUNDLE"),
        ({"PULSO_ASTRA_BUNDLE": "secure-connect.zip"}, "in base64"),
        ({"PULSO_ASTRA_BUNDLE": "UEsD", "PULSO_DB": "cql://127.0.0.1"}, "not both"),
        ({"PULSO_ADMIN_KEY": "a", "PULSO_ADMIN_KEY_FILE": "empty"}, "not both"),
        ({"PULSO_ADMIN_KEY_FILE": "absent"}, "cannot read absent"),
        ({"PULSO_ADMIN_KEY_FILE": "empty"}, "is empty"),
    ],
)
def test_a_wrong_secret_stops_the_start(tmp_path, variables, cause):
    (tmp_path / "empty").write_text("\n")
    environment = {"PATH": search_path(), "TMPDIR": str(tmp_path), "PORT": "0", **variables}
    done = subprocess.run(
        [ENTRY_SCRIPT], cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=60
    )
    assert done.returncode == 2 and cause in done.stderr


def test_only_the_deployed_commit_is_verified(pulso):
    commit = pulso.get("/api/info").json["commit"]
    assert script("await-commit.sh", pulso.url + "/", commit, "0").returncode == 0
    other = script("await-commit.sh", pulso.url, "0" * 40, "0")
    assert other.returncode == 1 and f"runs {commit}, and not 000" in other.stderr
    assert "no Pulso that answers" in script("await-commit.sh", pulso.url + "/absent", commit, "0").stderr


def test_a_build_knows_its_commit(tmp_path):
    def stamp(**variables):
        command = ["cmake", "-DOUTPUT=stamp", f"-DSOURCE={tmp_path}", "-P", ROOT / "apps/pulso/commit.cmake"]
        subprocess.run(command, cwd=tmp_path, env={"PATH": os.environ["PATH"], **variables}, check=True)
        return (tmp_path / "stamp").read_text().split('"')[-2]

    def git(*arguments):
        command = ["git", "-c", "user.name=test", "-c", "user.email=test@localhost", *arguments]
        return subprocess.check_output(command, cwd=tmp_path, env={"PATH": os.environ["PATH"]}, text=True)

    assert stamp() == "unknown" and stamp(SOURCE_COMMIT="abc123") == "abc123"
    (tmp_path / "source").write_text("one")
    for step in (["init"], ["add", "source"], ["commit", "-m", "One"], ["tag", "-am", "One", "v1"]):
        git(*step)
    head = git("rev-parse", "HEAD").strip()
    assert stamp() == head
    (tmp_path / "source").write_text("another")
    assert stamp() == f"{head}-dirty"


def test_a_feed_that_is_refused_fails(pulso):
    assert script("feed-pulso.sh", pulso.url, PULSO_ADMIN_KEY="").returncode == 2
    away = script("feed-pulso.sh", pulso.url + "/absent", "0", PULSO_ADMIN_KEY=ADMIN_KEY)
    assert away.returncode == 1 and "not healthy" in away.stderr
    assert script("feed-pulso.sh", pulso.url, PULSO_ADMIN_KEY="wrong").returncode == 1
    assert pulso.get("/api/estaciones/TAC-CERCADO/lecturas").data == []


def test_a_repeated_release_neither_deploys_nor_tags_an_older_commit(tmp_path, in_own_folder):
    def git(*arguments):
        command = ["git", "-c", "user.name=test", "-c", "user.email=test@localhost", *arguments]
        return subprocess.check_output(command, text=True).strip()

    git("init", "--initial-branch", "main")
    git("remote", "add", "origin", str(tmp_path))
    assert script("is-newest.sh", "0" * 40).returncode != 0, "no answer is not an answer"
    for message in ("Older", "Newer"):
        git("commit", "--allow-empty", "-m", message)
    assert script("is-newest.sh", git("rev-parse", "main")).stdout == "true\n"
    assert script("is-newest.sh", git("rev-parse", "main~")).stdout == "false\n"

    jobs = yaml.safe_load((ROOT / ".github/workflows/release.yml").read_text())["jobs"]
    asking, deploying = (step for step in jobs["deploy"]["steps"] if "id" in step or "HOOK" in str(step))
    assert "is-newest.sh" in asking["run"]
    assert deploying["if"] == f"steps.{asking['id']}.outputs.is_newest == 'true'"
    assert "is-newest.sh" in jobs["publish-images"]["steps"][-1]["run"]


def test_the_manual_warns_that_astra_deletes_an_idle_database():
    assert "deleted after 30 days of hibernation" in (ROOT / "docs/deploy.md").read_text()
