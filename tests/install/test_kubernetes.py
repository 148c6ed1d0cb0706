"""The StatefulSet's command, variables and probes, in namespaces that stand in for its pods."""

import re
import subprocess

import pytest
import yaml
from harness.cluster import eventually
from harness.containers import Engine
from harness.programs import ROOT

pytestmark = pytest.mark.namespaces

MANIFEST = list(yaml.safe_load_all((ROOT / "packaging/kubernetes/sibila.yaml").read_text()))
(STATEFUL_SET,) = (part["spec"] for part in MANIFEST if part["kind"] == "StatefulSet")
(CONTAINER,) = STATEFUL_SET["template"]["spec"]["containers"]
LOGIN = ("-u", "admin", "-p", "secret")
SCHEMA = """
CREATE KEYSPACE k WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 3};
CREATE TABLE k.t (k int PRIMARY KEY);
"""


@pytest.fixture
def engine(tmp_path):
    make_certificate = (
        "req -x509 -newkey rsa:2048 -nodes -subj /CN=node -addext subjectAltName=DNS:sibila-node"
    )
    pem = subprocess.check_output(["openssl", *make_certificate.split(), "-keyout", "-"], text=True)
    for number in range(3):
        secrets = tmp_path / f"sibila-{number}.{STATEFUL_SET['serviceName']}/secrets"
        secrets.mkdir(parents=True)
        (secrets / "node.pem").write_text(pem)
        (secrets / "password").write_text("secret")
    with Engine(tmp_path) as made:
        yield made


def start_pod(engine, number):
    host = f"sibila-{number}.{STATEFUL_SET['serviceName']}"
    fields = {
        "metadata.name": f"sibila-{number}",
        "metadata.namespace": "default",
        "status.podIP": engine.give_address(host),
    }
    variables = {}
    for variable in CONTAINER["env"]:
        value = variable.get("value") or fields[variable["valueFrom"]["fieldRef"]["fieldPath"]]
        variables[variable["name"]] = re.sub(r"\$\((\w+)\)", lambda name: variables[name[1]], value)
    return engine.run(*CONTAINER["args"], name=host, **variables)


def await_probes(pod):
    ports = {port["name"]: port["containerPort"] for port in CONTAINER["ports"]}
    pod.await_log("ready ")
    for probe in (CONTAINER["livenessProbe"]["httpGet"], CONTAINER["readinessProbe"]["httpGet"]):
        url = f"http://{pod.address}:{ports[probe['port']]}{probe['path']}"
        eventually(lambda url=url: pod.exec("curl", "-fsS", url).returncode == 0)
    return pod


def shell(pod, cql):
    done = pod.exec("sibila", "shell", *LOGIN, "--format", "csv", "-e", cql)
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


@pytest.mark.parametrize("policy", ["OrderedReady", "Parallel"])
def test_the_pods_form_a_cluster_and_roll(engine, policy):
    if policy == "OrderedReady":
        pods = [await_probes(start_pod(engine, number)) for number in range(3)]
    else:
        pods = [await_probes(pod) for pod in [start_pod(engine, number) for number in (2, 1, 0)]][::-1]
    assert pods[0].exec("sibila", "shell", "-e", SCHEMA).returncode == 1
    shell(pods[0], SCHEMA)
    for number in (2, 1, 0):
        assert pods[number].stop() == 0
        shell(pods[number - 1], f"INSERT INTO k.t (k) VALUES ({number})")
        pods[number] = await_probes(start_pod(engine, number))
    assert shell(pods[0], "CONSISTENCY ALL; SELECT count(*) FROM k.t")[-1] == "3"


def test_a_local_cluster_on_all_addresses_has_a_port_for_each_node(engine):
    command = ("sibila", "cluster", "--ephemeral", "--listen", "0.0.0.0")
    refused = engine.run(*command, name="refused")
    assert refused.process.wait(60) == 1 and "--no-auth" in refused.log
    cluster = engine.run(*command, "--no-auth").await_log("ready ")
    try:
        script = SCHEMA + "CONSISTENCY ALL; INSERT INTO k.t (k) VALUES (1); SELECT endpoint FROM system.nodes"
        client = engine.run("sibila", "shell", "cql://db:9043", "-e", script, name="client")
        assert client.process.wait(60) == 0, client.log
        assert all(f"{cluster.address}:{port}" in client.log for port in (9042, 9043, 9044))
    finally:
        cluster.stop()
