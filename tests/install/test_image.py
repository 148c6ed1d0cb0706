"""The sibila image's entry script, in the place of cassandra:5.0, and the compose files."""

import json
import shutil

import pytest
from harness.cluster import eventually
from harness.containers import Engine
from harness.programs import run

pytestmark = pytest.mark.namespaces

# What Testcontainers' modules give the container.
TESTCONTAINERS = {
    "CASSANDRA_SNITCH": "GossipingPropertyFileSnitch",
    "CASSANDRA_ENDPOINT_SNITCH": "GossipingPropertyFileSnitch",
    "CASSANDRA_DC": "datacenter1",
    "JVM_OPTS": "-Dcassandra.skip_wait_for_gossip_to_settle=0 -Dcassandra.initial_token=0",
    "HEAP_NEWSIZE": "128M",
    "MAX_HEAP_SIZE": "1024M",
}
SCHEMA = """
CREATE KEYSPACE shop WITH replication = {'class': 'SimpleStrategy', 'replication_factor': %d};
CREATE TABLE shop.items (id int PRIMARY KEY, name text);
INSERT INTO shop.items (id, name) VALUES (1, 'lamp');
"""
SITE = "SELECT cluster_name, data_center, rack, rpc_address FROM system.local"


@pytest.fixture
def engine(tmp_path):
    with Engine(tmp_path) as made:
        yield made


def printed(container, *command):
    done = container.exec(*command)
    assert done.returncode == 0, done.stderr
    return done.stdout


def rows(container, cql, *options):
    return printed(container, "sibila", "shell", "--format", "csv", *options, "-e", cql).splitlines()[1:]


def test_a_test_set_up_for_cassandra_works_and_its_data_lasts(engine, tmp_path):
    database = engine.run(**TESTCONTAINERS).await_log("Startup complete").await_health()
    assert "Starting listening for CQL clients on /0.0.0.0:9042" in database.log
    assert "system_schema" in printed(database, "cqlsh", "-e", "describe keyspaces")
    assert "COMPLETED" in printed(database, "cqlsh", "-e", "SELECT bootstrapped FROM system.local")
    (tmp_path / "init.cql").write_text(SCHEMA % 1)
    printed(database, "cqlsh", "-u", "cassandra", "-p", "cassandra", "-f", tmp_path / "init.cql")
    assert database.stop() == 0
    assert list((database.var_lib / "cassandra").iterdir())

    engine.run("cassandra", "-f", **TESTCONTAINERS).await_log()
    client = engine.run("cqlsh", "db", "-e", "SELECT name FROM shop.items", name="client")
    assert client.process.wait(60) == 0 and "lamp" in client.log


@pytest.mark.parametrize(
    ("command", "variables", "site"),
    [
        ([], {}, "Test Cluster,datacenter1,rack1,10.9.0.1"),
        ([], {"CASSANDRA_DC": "lima", "CASSANDRA_RACK": "a"}, "Test Cluster,datacenter1,rack1,10.9.0.1"),
        (
            ["-Dcassandra.ring_delay_ms=0"],
            {
                "CASSANDRA_CLUSTER_NAME": "My $shop",
                "CASSANDRA_ENDPOINT_SNITCH": "GossipingPropertyFileSnitch",
                "CASSANDRA_DC": "lima",
                "CASSANDRA_RACK": "a",
                "CASSANDRA_LISTEN_ADDRESS": "auto",
                "CASSANDRA_BROADCAST_RPC_ADDRESS": "localhost",
            },
            "My $shop,lima,a,127.0.0.1",
        ),
        (
            ["--rack", "flag"],
            {**TESTCONTAINERS, "CASSANDRA_RACK": "a", "SIBILA_DC": "own", "CASSANDRA_SEEDS": "db"},
            "Test Cluster,own,flag,10.9.0.1",
        ),
    ],
)
def test_the_variables(engine, command, variables, site):
    assert rows(engine.run(*command, **variables).await_log(), SITE) == [site]


def test_a_variable_with_no_effect_is_named(engine):
    log = engine.run(CASSANDRA_DC="lima", CASSANDRA_NUM_TOKENS="256").await_log().log
    assert "count only with CASSANDRA_ENDPOINT_SNITCH" in log and "CASSANDRA_NUM_TOKENS is not used" in log


@pytest.mark.parametrize("variable", ["CASSANDRA_PASSWORD", "SIBILA_SUPERUSER_PASSWORD"])
def test_a_password_shuts_it_even_once_the_variable_is_forgotten(engine, variable):
    for variables in ({variable: "secret"}, {}):
        database = engine.run(**variables).await_log().await_health()
        for login in ([], ["-u", "cassandra", "-p", "cassandra"]):
            assert database.exec("sibila", "shell", *login, "-e", SITE).returncode == 1
        assert rows(database, SITE, "-u", "cassandra", "-p", "secret")
        database.stop()
    assert rows(engine.run("--no-auth").await_log(), SITE)


def test_so_does_a_password_from_a_file_of_settings_in_another_folder(engine, tmp_path):
    (tmp_path / "password").write_text("secret")
    (tmp_path / "sibila.conf").write_text(f"auth = yes\nsuperuser-password-file = {tmp_path}/password\n")
    for name, flags in (("first", ["--config", str(tmp_path / "sibila.conf")]), ("second", [])):
        database = engine.run("--data", str(tmp_path / "other"), *flags, name=name).await_log()
        assert database.exec("sibila", "shell", "-e", SITE).returncode == 1
        assert rows(database, SITE, "-u", "cassandra", "-p", "secret")
        database.stop()


NODE_JS = {**TESTCONTAINERS, "CASSANDRA_USERNAME": "cassandra", "CASSANDRA_PASSWORD": "cassandra"}


@pytest.mark.parametrize("variables", [{}, NODE_JS])
def test_a_volume_that_came_with_roles_is_shut(engine, tmp_path, variables):
    owner = "CREATE ROLE owner WITH PASSWORD = 'secret' AND LOGIN = true AND SUPERUSER = true"
    run("sibila", "shell", tmp_path / "db/cassandra", "-e", owner).check_returncode()
    database = engine.run(**variables).await_log()
    for login in ([], ["-u", "cassandra", "-p", "cassandra"]):
        assert database.exec("sibila", "shell", *login, "-e", SITE).returncode == 1
    assert rows(database, SITE, "-u", "owner", "-p", "secret")
    joiner = engine.run(name="joiner", CASSANDRA_SEEDS="db")
    database.await_log("Refusing a node")
    assert "Startup complete" not in joiner.log


def test_so_is_one_whose_first_script_makes_a_role(engine, tmp_path):
    (tmp_path / "init.cql").write_text("CREATE ROLE app WITH PASSWORD = 'secret' AND LOGIN = true")
    database = engine.run("--init", str(tmp_path / "init.cql")).await_log()
    assert database.exec("sibila", "shell", "-e", SITE).returncode == 1
    assert rows(database, SITE, "-u", "app", "-p", "secret")


def test_testcontainers_for_node_js_gets_in_with_and_without_its_login(engine):
    database = engine.run(**NODE_JS).await_log()
    assert rows(database, SITE) == rows(database, SITE, "-u", "cassandra", "-p", "cassandra") != []


def mounted(tmp_path, text):
    (tmp_path / "cassandra.yaml").write_text(text)
    return {"CASSANDRA_CONF": str(tmp_path)}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("authenticator: PasswordAuthenticator\n", "asks for passwords"),
        (
            "authenticator:\r\n  class_name : 'auth.PasswordAuthenticator'\r\n",
            "passwords",
        ),
        ("\ufeffauthenticator: PasswordAuthenticator\n", "asks for passwords"),
        ("---\n  cluster_name: x\n  authenticator:\n    PasswordAuthenticator\n", "asks for passwords"),
        ("authenticator: {class_name: MutualTlsAuthenticator}", "asks for passwords"),
        ("client_encryption_options:\n  # Turn it on\n\n  enabled: True # now\n", "asks for TLS."),
        ("client_encryption_options: {optional: false, enabled: true}\n", "asks for TLS."),
        ("server_encryption_options:\n    internode_encryption: all\n", "TLS between nodes"),
    ],
)
def test_a_cassandra_yaml_that_asks_for_protection_stops_the_start(engine, tmp_path, text, cause):
    database = engine.run(**mounted(tmp_path, text))
    eventually(lambda: database.log)
    assert cause in database.log and database.log.count("\n") == 1
    assert database.process.wait(60) == 2


def test_one_whose_wishes_are_met_does_not(engine, tmp_path):
    stock = (
        "# authenticator: PasswordAuthenticator\nauthenticator: AllowAllAuthenticator\n"
        "client_encryption_options:\n  enabled: false\naudit_logging_options:\n  enabled: true\n"
        "server_encryption_options:\n  internode_encryption: none\n"
    )
    assert rows(engine.run(name="stock", **mounted(tmp_path, stock)).await_log(), SITE)
    database = engine.run(**mounted(tmp_path, "authenticator: PasswordAuthenticator"), **NODE_JS).await_log()
    assert database.exec("sibila", "shell", "-e", SITE).returncode == 1
    assert rows(database, SITE, "-u", "cassandra", "-p", "cassandra")


def test_switches_are_read_in_any_case(engine):
    database = engine.run(SIBILA_AUTH="False", SIBILA_EPHEMERAL="OFF").await_log()
    assert rows(database, SITE) and any((database.var_lib / "cassandra").iterdir())


@pytest.mark.parametrize(
    ("variables", "cause"),
    [
        ({"SIBILA_SUPERUSER_PASSWORD": ""}, "is empty"),
        ({"CASSANDRA_PASSWORD": ""}, "CASSANDRA_PASSWORD is empty"),
        ({"CASSANDRA_PASSWORD_FILE": "/absent"}, "Cannot read /absent"),
        ({"CASSANDRA_AUTHENTICATOR": "PasswordAuthenticator"}, "asks for passwords"),
        ({"SIBILA_MEMROY": "1G"}, "SIBILA_MEMORY"),
        ({"SIBILA_INIT": "/absent.cql"}, "absent.cql"),
    ],
)
def test_a_failed_start_ends_the_container(engine, variables, cause):
    database = engine.run(**variables)
    assert database.process.wait(60) != 0
    assert cause in database.log and "Startup complete" not in database.log


def test_cassandra_s_own_files_are_refused_and_left_alone(engine, tmp_path):
    volume = tmp_path / "db/cassandra"
    (volume / "commitlog").mkdir(parents=True)
    database = engine.run()
    assert database.process.wait(60) == 1 and "/var/lib/cassandra" in database.log
    assert [path.name for path in volume.iterdir()] == ["commitlog"]


@pytest.mark.parametrize("seeds", ["first", "first, second:7000"])
def test_nodes_that_start_in_turn_make_one_cluster(engine, seeds):
    first, second = (engine.run(name=name, CASSANDRA_SEEDS=seeds).await_log() for name in ("first", "second"))
    assert rows(first, "SELECT peer FROM system.peers", "--one-node") == [second.address]
    first.stop()
    first = engine.run(name="first", CASSANDRA_SEEDS=seeds).await_log()
    assert rows(first, "SELECT peer FROM system.peers", "--one-node") == [second.address]


def test_a_first_seed_that_lost_its_volume_stops_until_it_is_replaced(engine):
    first, *others = (engine.run(name=name, CASSANDRA_SEEDS="a").await_log() for name in "abc")
    printed(first, "sibila", "shell", "-e", "CONSISTENCY QUORUM;" + SCHEMA % 3)
    first.stop()
    shutil.rmtree(first.var_lib)
    for _ in range(2):
        first = engine.run(name="a", CASSANDRA_SEEDS="a")
        assert first.process.wait(60) == 1
        assert "--replace" in first.log and "Startup complete" not in first.log
    first = engine.run(name="a", CASSANDRA_SEEDS="a", SIBILA_REPLACE=first.address).await_log()
    for other in others:
        other.stop()
    assert rows(first, "CONSISTENCY ONE; SELECT name FROM shop.items")[-1] == "lamp"


def test_compose_one_node(engine):
    assert rows(engine.compose_up("one-node.yaml")["sibila"], SITE)


def test_compose_three_nodes(engine):
    nodes = engine.compose_up("three-nodes.yaml")
    eventually(lambda: printed(nodes["node1"], "sibila", "status").count("  up  ") == 3)
    printed(nodes["node1"], "sibila", "shell", "-e", "CONSISTENCY ALL;" + SCHEMA % 3)
    nodes["node1"].stop()
    assert rows(nodes["node3"], "CONSISTENCY QUORUM; SELECT name FROM shop.items")[-1] == "lamp"


def test_compose_pulso(engine):
    services = engine.compose_up("pulso.yaml")
    info = json.loads(printed(services["sibila"], "curl", "-fsS", "http://pulso:8080/api/info"))
    assert info["engine"].startswith("Sibila ")
    assert len(rows(services["sibila"], "SELECT ts FROM clima.lecturas_por_estacion_dia")) == 5 * 48
    assert services["pulso"].stop() == 0


def test_pulso_takes_the_host_s_port(engine):
    pulso = engine.run(image="pulso", PORT="10000", PULSO_DB=":memory:").await_health()
    assert "ready http://0.0.0.0:10000" in pulso.log
