"""Pulso as a process: its start, its settings, and a database that comes and goes."""

import http.client
import json
import re
import signal
import socket
import subprocess
import time
from datetime import UTC, datetime, timedelta

import pytest
from harness.delay import Delay
from harness.programs import ROOT, Sibila, run, run_in_own_network
from harness.pulso import ADMIN_KEY, Pulso, ago, at

pytestmark = pytest.mark.sanitized


def query(server, cql):
    return [
        json.loads(line.strip(","))
        for line in run("sibila", "shell", server.url, "--format", "json", "-e", cql).stdout.splitlines()
        if "{" in line
    ]


def test_the_admin_key_is_shown_once_and_all_outlives_a_crash(tmp_path):
    with Pulso(tmp_path, "--demo", admin_key="") as pulso:
        (key,) = re.findall(r"admin key.*: (\w{20})\n", pulso.log)
        pulso.call("DELETE", "/api/estaciones/TAC-ALIANZA", key=key)
        before = pulso.get("/api/estaciones/TAC-CERCADO/lecturas").data
        pulso.kill()
        pulso.start()
        assert pulso.log.count("admin key") == 1
        assert pulso.call("GET", "/api/admin", key=key).status == 200
        assert len(before) == 48 and pulso.get("/api/estaciones/TAC-CERCADO/lecturas").data == before
        assert len(pulso.get("/api/estaciones").data) == 4


def test_a_replaced_admin_key_stays_dead(tmp_path):
    with Pulso(tmp_path, admin_key="") as pulso:
        (lost,) = re.findall(r"admin key.*: (\w{20})\n", pulso.log)
    for variable in (ADMIN_KEY, ""):
        with Pulso(tmp_path, admin_key=variable) as pulso:
            assert [pulso.call("GET", "/api/admin", key=key).status for key in (lost, ADMIN_KEY)] == [
                401,
                200,
            ]


def test_three_nodes_keep_three_copies_or_pulso_says_so(three_nodes):
    with Pulso(three_nodes.url, "--keyspace", "copies") as pulso:
        assert "'datacenter1': 3" in pulso.log
    (row,) = query(
        three_nodes, "SELECT replication FROM system_schema.keyspaces WHERE keyspace_name = 'copies'"
    )
    assert row["replication"]["datacenter1"] == "3"
    query(
        three_nodes,
        "CREATE KEYSPACE one_copy WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}",
    )
    with Pulso(three_nodes.url, "--keyspace", "one_copy") as pulso:
        assert "replication factor of 1" in pulso.log and "ALTER KEYSPACE" in pulso.log


def test_a_csv_that_loses_its_database_is_not_taken_for_whole(sibila):
    with Pulso(sibila.url, "--keyspace", "cut") as pulso:
        station = pulso.add_station()
        station.post(station.reading(ago(minutes=1)))
        query(sibila, "DROP TABLE cut.lecturas_por_estacion_dia")
        with pytest.raises(http.client.IncompleteRead):
            station.csv("/lecturas?horas=24")


def test_nothing_expires_on_a_day_that_has_an_import(sibila):
    with Pulso(sibila.url, "--keyspace", "kept_whole") as pulso:
        station = pulso.add_station()
        station.post([station.reading(at(2, 1), 1), station.reading(at(3, 1), 2)])
        station.load("file", [station.reading(at(2, 2), 3)])
        station.post(station.reading(at(2, 3), 4))
    rows = query(
        sibila, "SELECT temperatura, ttl(temperatura) AS left FROM kept_whole.lecturas_por_estacion_dia"
    )
    assert [row["temperatura"] for row in rows if row["left"]] == [2] and len(rows) == 4


def test_an_import_that_failed_can_be_deleted_or_sent_again(sibila):
    """Its summaries are written first, so a failure leaves them without their rows."""
    with Pulso(f"{sibila.url}/failed") as pulso:
        station = pulso.add_station()
        readings = [station.reading(at(2, hour), viento=9) for hour in range(3)]
        station.load("file", readings[:1])
        query(sibila, "TRUNCATE failed.lecturas_por_estacion_dia")
        assert station.load("file", readings)["nuevas"] == 3
        assert [day["lecturas"] for day in station.get("/resumenes")] == [3]
        query(sibila, "TRUNCATE failed.lecturas_por_estacion_dia")
        assert station.delete("/importaciones/file").status == 200
        assert station.get("/resumenes") == station.get("/importaciones") == []


def test_expired_simulated_days_of_the_first_release_go_with_a_key(sibila):
    """That release's summaries had no origins, and its simulator no rain."""
    demo, typed = "/api/estaciones/TAC-CERCADO", at(70, 9)
    with Pulso(f"{sibila.url}/unmarked") as pulso:
        pulso.call("POST", "/api/simular?rondas=100&intervalo=480")
        reading = {"estacionId": "TAC-CERCADO", "ts": typed.isoformat(), "temperatura": 7, "humedad": 50}
        pulso.call("POST", "/api/lecturas", reading)
        pulso.call("PATCH", demo, {"altitud": 2500}, key=ADMIN_KEY)
        expired = [day["dia"] for day in pulso.get(f"{demo}/resumenes?todo=1").data[1:3]]
    for day in expired:
        row = f"estacion_id = 'TAC-CERCADO' AND dia = '{day}'"
        query(sibila, f"DELETE origenes, lluvia FROM unmarked.resumen_por_estacion WHERE {row}")
    query(sibila, "DELETE FROM unmarked.ajustes WHERE nombre = 'formato'")
    with Pulso(f"{sibila.url}/unmarked") as pulso:
        pulso.call("POST", f"{demo}/clave", key=ADMIN_KEY)
        assert [day["dia"] for day in pulso.get(f"{demo}/resumenes?todo=1").data] == [str(typed.date())]


def test_the_model_is_the_databases_own(sibila):
    with Pulso(sibila.url, "--keyspace", "modelled", "--retention-days", "9") as pulso:
        model = pulso.get("/api/modelo").data
    columns = query(sibila, "SELECT * FROM system_schema.columns WHERE keyspace_name = 'modelled'")
    roles = {"partition_key": "partition", "asc": "ascending", "desc": "descending"}
    assert {
        (table["tabla"], column["nombre"], column["tipo"].replace("frozen<", "").rstrip(">"), column["papel"])
        for table in model
        for column in table["columnas"]
    } == {
        (
            each["table_name"],
            each["column_name"],
            each["type"].replace("frozen<", "").rstrip(">"),
            roles.get(each["kind"]) or roles.get(each["clustering_order"]),
        )
        for each in columns
    }
    assert {table["tabla"]: table["ttlDias"] for table in model if table["ttlDias"]} == {
        "lecturas_por_estacion_dia": 9
    }


def test_a_database_that_is_away_gets_503_and_is_found_again(tmp_path):
    with Sibila(tmp_path) as database, Pulso(database.url) as pulso:
        station = pulso.add_station()
        reading = station.reading(ago(seconds=1))
        database.kill()
        for answer in (pulso.get("/health"), pulso.get("/api/estaciones"), station.post(reading)):
            assert answer.status == 503 and answer.json["code"] == "database_away"
        assert pulso.get("/").status == 200
        database.start()
        deadline = time.monotonic() + 60
        while station.post(reading).status == 503:
            assert time.monotonic() < deadline
            time.sleep(0.1)
        assert station.get()["lecturasHoy"] == 1


def test_the_ttl_runs_from_the_readings_own_time(sibila):
    with Pulso(f"{sibila.url}/brief", "--retention-days", "10", "--temperature-range", "-60,10") as pulso:
        station = pulso.add_station()
        assert [station.post(station.reading(ago(days=9), degrees)).status for degrees in (-55, 11)] == [
            201,
            400,
        ]
    (row,) = query(sibila, "SELECT ttl(temperatura) AS left FROM brief.lecturas_por_estacion_dia")
    assert row["left"] == pytest.approx(86400, abs=600)


def test_a_replay_mends_a_count_that_a_failed_write_left_short(sibila):
    with Pulso(sibila.url, "--keyspace", "mended") as pulso:
        station = pulso.add_station()
        reading = station.reading(ago(seconds=1))
        station.post(reading)
        query(sibila, "TRUNCATE mended.conteo_lecturas_dia")
        assert station.get()["lecturasHoy"] == 0
        assert [station.post(reading).status, station.post(reading).status, station.get()["lecturasHoy"]] == [
            201,
            201,
            1,
        ]


def test_an_existing_keyspace_is_kept_and_its_tables_completed(sibila):
    query(
        sibila,
        """CREATE KEYSPACE older WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
        CREATE TABLE older.estaciones (estacion_id text PRIMARY KEY, nombre text, distrito text, altitud int);
        INSERT INTO older.estaciones (estacion_id, nombre) VALUES ('TAC-CERCADO', 'Plaza')""",
    )
    with Pulso(sibila.url, "--keyspace", "older", "--replication", "3") as pulso:
        assert pulso.get("/api/estaciones/TAC-CERCADO").data["estacion"]["nombre"] == "Plaza"
        assert pulso.call("POST", "/api/simular").data["nuevas"] == 5


def test_both_hours_of_an_autumn_clock_change_are_kept():
    with Pulso(":memory:", "--retention-days", "0") as pulso:
        station = pulso.add_station(zona="Europe/Dublin")
        start = datetime(2022, 10, 29, 23, tzinfo=UTC)
        station.post([station.reading(start + timedelta(hours=hour)) for hour in range(-1, 26)])
        day = "from=2022-10-30&to=2022-10-30"
        assert [each["lecturas"] for each in station.get(f"/resumenes?{day}")] == [25]
        text = pulso.get(f"/api/estaciones/{station.id}/lecturas?{day}&format=csv").text
        assert "T01:00:00+01:00" in text and "T01:00:00+00:00" in text
        assert station.post(station.reading(start) | {"ts": "2022-10-30T01:30"}).status == 400


def test_history_takes_at_most_two_round_trips(sibila):
    with Delay(sibila.port, 0.05) as link, Pulso(link.url, "--keyspace", "far") as pulso:
        station = pulso.add_station()
        station.post([station.reading(ago(minutes=6 * n)) for n in range(240)])
        before = link.round_trips
        assert len(station.get("/lecturas?horas=24")) == 240
        assert link.round_trips - before <= 2


@pytest.mark.namespaces
def test_off_loopback_even_a_demo_station_needs_a_key():
    """The network namespace is the test's own, so that nothing else can reach the port."""
    script = f"""
import fcntl, socket, struct
from harness.pulso import Pulso
fcntl.ioctl(socket.socket(), 0x8914, struct.pack("16sH14x", b"lo", 1))  # SIOCSIFFLAGS: up
with Pulso(":memory:", "--listen", "0.0.0.0") as pulso:
    print([pulso.call("POST", "/api/simular", key=key).status for key in ("", "{ADMIN_KEY}")])
"""
    assert run_in_own_network("-c", script) == "[401, 201]\n"


def test_requests_past_the_limits_are_refused(fresh):
    assert (
        fresh.send_bytes("POST /api/lecturas HTTP/1.1\r\nContent-Length: 99999999999\r\n\r\n").status == 413
    )
    assert fresh.call("POST", "/api/lecturas", b" " * (9 << 20)).status == 413
    assert "in parts" in fresh.call("POST", "/api/lecturas", b"[" + b"0," * (1 << 20) + b"0]").json["error"]
    assert fresh.send_bytes(f"GET /{'a' * 20000} HTTP/1.1\r\n\r\n").status == 431
    assert fresh.send_bytes("\x16\x03\x01 \r\n\r\n").status == 400
    assert fresh.get("/health").status == 200


def test_a_stalled_upload_holds_up_no_other(fresh):
    station = fresh.add_station()
    with socket.create_connection(("127.0.0.1", fresh.port)) as stalled:
        stalled.sendall(b"POST /api/lecturas HTTP/1.1\r\nContent-Length: 8388608\r\n\r\n" + b" " * 9000)
        assert station.post([station.reading(ago(minutes=n)) for n in range(500)]).status == 201
        stalled.setblocking(False)
        with pytest.raises(BlockingIOError):
            stalled.recv(1)


def test_a_database_that_comes_back_empty_is_not_healthy():
    with Sibila() as database, Pulso(database.url) as pulso:
        database.stop()
        database.start()
        deadline = time.monotonic() + 60
        while "restart Pulso" not in pulso.get("/health").json["error"]:
            assert time.monotonic() < deadline
            time.sleep(0.1)


def test_the_demo_says_when_its_port_is_taken(fresh, tmp_path):
    command = [ROOT / "scripts/demo.sh", tmp_path, "0", str(fresh.port)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert done.returncode == 1 and "PORT=" in done.stderr and "Dashboard" not in done.stdout


def test_a_failed_start_is_one_line(fresh, tmp_path):
    folder = tmp_path / "data"
    for options, cause in [
        (["--port", str(fresh.port), "--db", folder], "Cannot listen"),
        (["--port", "0", "--db", ":memory:", "--replication", "many"], "many"),
    ]:
        done = run("pulso", "serve", *options)
        assert done.returncode == 1 and cause in done.stderr and not done.stdout
    assert not folder.exists()
    assert run("pulso", "serve", "--temperature-range", "9,1").returncode == 2


def test_the_first_minute(tmp_path):
    """What ./dev run starts, and the three commands that it suggests."""
    for _ in range(2):
        with subprocess.Popen(
            [ROOT / "scripts/demo.sh", tmp_path, "0", "0"], stdout=subprocess.PIPE, text=True
        ) as demo:
            try:
                banner = "".join(
                    iter(lambda: (line := demo.stdout.readline()) and "Ctrl-C" not in line and line, False)
                )
                commands = re.findall(r"^    (\S.*)", banner, re.MULTILINE)
                shop, stations, reading = (
                    subprocess.check_output(each, shell=True, cwd=ROOT, text=True) for each in commands
                )
            finally:
                demo.send_signal(signal.SIGTERM)
        assert demo.returncode == 0
        assert (
            "Orégano" in shop
            and "TAC-CANDARAVE" in stations
            and json.loads(reading)["data"]["temperatura"] == 24.5
        )
