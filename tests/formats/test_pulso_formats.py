"""Pulso opens, whole, the tables that each earlier release has stored."""

import itertools
import json
import select
import subprocess

import pytest
from harness.delay import Delay
from harness.programs import Sibila, program
from harness.pulso import ADMIN_KEY, Pulso, Station, ago
from harness.pulso_formats import PULSO_FOLDER
from harness.wire import Connection

pytestmark = pytest.mark.sanitized
FOR_EVER = ("--retention-days", "0")


@pytest.fixture(params=sorted(PULSO_FOLDER.glob("*.tar.xz")), ids=lambda path: path.name)
def kept(request, tmp_path):
    subprocess.run(["tar", "-xf", request.param, "-C", tmp_path, "--no-same-owner"], check=True)
    return tmp_path


def assert_whole(pulso, kept):
    expected = json.loads((kept / "expected.json").read_text())
    assert [each["estacion"] for each in pulso.get("/api/estaciones?retiradas=1").data] == expected[
        "stations"
    ]
    for path, items in expected["answers"].items():
        found = pulso.get(path).data
        assert [{name: now[name] for name in then} for now, then in zip(found, items, strict=True)] == items

    roof = Station(pulso, "ROOF", expected["key"])
    days = roof.get("/resumenes?anio=2024")
    assert [day["rafaga"] and day["rafaga"]["max"] for day in days] == [None, 28, 52, 76]
    series = roof.get("/serie?anio=2024")
    assert (series["lecturas"], series["temperatura"]["max"], series["rosa"]["total"]) == (74, 37, 72)
    for day, kind, value in [
        ("09", "calor", 37),
        ("10", "helada", -1),
        ("11", "lluvia", 23),
        ("12", "rafaga", 76),
    ]:
        (found,) = pulso.get(f"/api/extremos?dia=2024-01-{day}").data[kind]["estaciones"]
        assert (found["estacionId"], found["valor"]) == ("ROOF", value)
    assert roof.post(roof.reading(ago(seconds=1))).status == 201
    assert (
        pulso.call("POST", "/api/estaciones", {"estacionId": "Roof", "nombre": "R"}, key=ADMIN_KEY).status
        == 409
    )

    pulso.call("POST", "/api/estaciones/TAC-CERCADO/clave", key=ADMIN_KEY)
    assert [
        each["temperatura"] for each in pulso.get("/api/estaciones/TAC-CERCADO/lecturas?todo=1").data
    ] == [7]


def test_a_folder(kept):
    with Pulso(kept / "data", *FOR_EVER) as pulso:
        assert_whole(pulso, kept)


def becomes_ready(database, round_trips):
    """Starts Pulso, and kills it once it has had so many round trips."""
    with Delay(database.port, 0) as link:
        link.allowance = round_trips
        command = [program("pulso"), "serve", "--port", "0", "--db", link.url, *FOR_EVER]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
            while link.round_trips <= round_trips and not select.select([process.stdout], [], [], 0.01)[0]:
                pass
            process.kill()
            if link.round_trips > round_trips:
                return False
            assert process.stdout.readline().startswith(b"ready")
            return True


def test_a_migration_that_is_interrupted_again_and_again(kept):
    with Sibila(kept / "data", "--no-auth") as database, Connection(database.port) as client:
        aliases = set()
        for round_trips in itertools.count(10, 7):
            if becomes_ready(database, round_trips):
                break
            aliases.add(len(client.query("SELECT alias FROM clima.estacion_por_alias").rows))
        assert len(aliases) >= 3, "it was not stopped between stations"
        with Pulso(database.url, *FOR_EVER) as pulso:
            assert_whole(pulso, kept)
