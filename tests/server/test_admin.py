import socket
import subprocess
import time
import urllib.error
import urllib.request

import pytest
from harness.bulk import create_table, run_for_each
from harness.cassandra import free_port
from harness.cluster import eventually
from harness.programs import Sibila, program
from harness.wire import Connection
from prometheus_client.parser import text_string_to_metric_families

pytestmark = pytest.mark.sanitized


def get(port, path, method="GET"):
    try:
        with urllib.request.urlopen(
            urllib.request.Request(f"http://127.0.0.1:{port}{path}", method=method)
        ) as page:
            return page.status, page.read().decode()
    except urllib.error.HTTPError as refusal:
        return refusal.code, refusal.read().decode()
    except OSError:
        return None, ""


def metrics(port):
    families = text_string_to_metric_families(get(port, "/metrics")[1])
    return {
        (sample.name, *sample.labels.values()): sample.value
        for family in families
        for sample in family.samples
    }


def test_metrics_count_what_was_done():
    port = free_port()
    with Sibila(None, "--admin-port", str(port)) as server, Connection(server.port) as client:
        assert [get(port, path) for path in ("/health", "/ready?verbose")] == [
            (200, "ok\n"),
            (200, "ready\n"),
        ]
        create_table(client, "t (k int PRIMARY KEY)")
        for k in range(3):
            client.run(f"INSERT INTO k.t (k) VALUES ({k})")
        client.run("SELECT * FROM k.t")
        assert client.query("SELECT * FROM k.t LIMIT 0").error
        found = metrics(port)
    assert (
        found["sibila_statement_seconds_count", "write"]
        == found["sibila_statement_seconds_bucket", "write", "+Inf"]
        == 3
    )
    assert found["sibila_statement_seconds_count", "read"] == 2
    assert found["sibila_failed_statements_total", "read"] == 1
    assert [
        found[f"sibila_{name}",] for name in ("connections", "nodes", "nodes_down", "writes_refused")
    ] == [1, 1, 0, 0]
    assert found["sibila_keys_read_total",] >= 3
    assert found["process_resident_memory_bytes",] > 1 << 20


def test_a_lone_node_s_repair_has_no_age_to_alert_on():
    port = free_port()
    with Sibila(None, "--admin-port", str(port)):
        asked_at = int(time.time()) - 1
        assert metrics(port)["sibila_last_whole_repair_timestamp_seconds",] >= asked_at


def test_a_node_that_waits_for_its_cluster_is_healthy_and_not_ready():
    admin, port = free_port(), free_port()
    command = [
        program("sibila"),
        "serve",
        "--ephemeral",
        f"--port={port}",
        f"--admin-port={admin}",
        "--seeds=127.0.0.2",
    ]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as node:
        try:
            eventually(lambda: get(admin, "/health")[0] == 200)
            assert get(admin, "/ready")[0] == 503
            assert metrics(admin)["sibila_ready",] == 0
        finally:
            node.terminate()


def test_other_requests_and_idle_connections_do_no_harm():
    port = free_port()
    with Sibila(None, "--admin-port", str(port)):
        assert [get(port, "/", "GET")[0], get(port, "/health", "POST")[0]] == [404, 405]
        assert get(port, "/health", "HEAD") == (200, "")
        idle = [socket.create_connection(("127.0.0.1", port)) for _ in range(100)]
        for nonsense in (b"\0\1\2\r\n\r\n", b"GET /" + b"a" * 100_000):
            idle.append(socket.create_connection(("127.0.0.1", port)))
            idle[-1].sendall(nonsense)
            assert idle[-1].recv(12) == b"HTTP/1.1 400"
        assert get(port, "/health")[0] == 200
        for each in idle:
            each.close()


def test_a_slow_statement_is_logged_without_its_values():
    with Sibila(None, "--slow-query-ms", "1") as server, Connection(server.port) as client:
        create_table(client, "t (k int, c int, v text, PRIMARY KEY (k, c))")
        run_for_each(client, "INSERT INTO k.t (k, c) VALUES (0, ?)", ((c,) for c in range(50_000)))
        shape = "ms: SELECT c FROM k.t WHERE v = ? ALLOW FILTERING"
        eventually(
            lambda: (
                client.run("SELECT c FROM k.t WHERE v = 'private' ALLOW FILTERING") and shape in server.log
            )
        )
        assert "private" not in server.log
