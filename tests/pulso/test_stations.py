import hashlib
import re

import jsonschema
import openapi_spec_validator
import pytest
from harness.programs import ROOT
from harness.pulso import ADMIN_KEY, Pulso, ago

pytestmark = pytest.mark.sanitized
DEMO_READING = {"estacionId": "TAC-ALIANZA", "temperatura": 20, "humedad": 50}


def test_health_and_info(pulso):
    assert pulso.get("/health").json == {"status": "ok"}
    info = pulso.get("/api/info").json
    assert info["engine"].startswith("Apache Cassandra 5.0" if pulso.database == "cassandra" else "Sibila ")
    assert (info["datacenter"], info["keyspace"]) == ("datacenter1", "pulso_api")


def test_the_default_network(pulso):
    stations = [each["estacion"] for each in pulso.get("/api/estaciones?buscar=tac-").data]
    assert {each["estacionId"]: each["altitud"] for each in stations if each["demo"]} == {
        "TAC-ALIANZA": 650,
        "TAC-CANDARAVE": 3415,
        "TAC-CERCADO": 562,
        "TAC-GREGORIO": 600,
        "TAC-POCOLLAY": 650,
    }
    page = pulso.get("/api/estaciones?buscar=tac-&desde=3&limite=1")
    assert ([each["estacion"] for each in page.data], page.headers["X-Total-Count"]) == (stations[3:4], "5")


def test_a_station_is_edited_retired_and_restored(pulso, station):
    path, name = f"/api/estaciones/{station.id}", "Ñandú '); DROP TABLE estaciones; -- \"\n<b>"
    assert pulso.call("PATCH", path, {"nombre": name, "zona": "Europe/Madrid"}, key=ADMIN_KEY).status == 200
    assert station.get()["estacion"]["nombre"] == name
    station.post(station.reading(ago(minutes=2)))
    assert pulso.call("PATCH", path, {"zona": "UTC"}, key=ADMIN_KEY).status == 409

    def listed(query=""):
        return station.id in [
            each["estacion"]["estacionId"] for each in pulso.get(f"/api/estaciones{query}").data
        ]

    pulso.call("DELETE", path, key=ADMIN_KEY)
    assert (listed(), listed("?retiradas=1"), len(station.get("/lecturas"))) == (False, True, 1)
    assert station.post(station.reading(ago(minutes=1))).refusal == (400, f"Station {station.id} is retired")
    pulso.call("PATCH", path, {"retirada": False}, key=ADMIN_KEY)
    assert station.post(station.reading(ago(minutes=1))).status == 201


@pytest.mark.parametrize(
    ("change", "status", "cause"),
    [
        ({"estacionId": "TAC-CERCADO"}, 409, "exists already"),
        ({"estacionId": "=1+1"}, 400, "estacionId must be"),
        ({"estacionId": "a/b"}, 400, "estacionId must be"),
        ({"nombre": " "}, 400, "nombre is missing"),
        ({"nombre": "x" * 201}, 400, "nombre is over"),
        ({"zona": "../../etc/passwd"}, 400, "no IANA time zone"),
        ({"altitud": 1e12}, 400, "altitud must be"),
    ],
)
def test_a_bad_station_is_refused(pulso, change, status, cause):
    answer = pulso.call(
        "POST", "/api/estaciones", {"estacionId": "NEW", "nombre": "New"} | change, key=ADMIN_KEY
    )
    assert answer.status == status and cause in answer.json["error"]


def test_an_error_has_a_code_and_parameters(pulso, station):
    too_warm = station.reading(ago(minutes=1), 99)
    limits = {"field": "temperatura", "value": 99, "min": -90, "max": 60}
    assert station.post(too_warm).reason == (400, "out_of_range", limits)
    assert station.post([too_warm]).reason == (400, "out_of_range", limits | {"reading": 1})
    nameless = pulso.call("POST", "/api/estaciones", {"estacionId": "NEW", "nombre": ""}, key=ADMIN_KEY)
    assert nameless.reason == (400, "missing_field", {"field": "nombre"})
    assert pulso.get("/api/estaciones/NADA").reason == (404, "no_station", {"id": "NADA"})
    assert [pulso.call("GET", "/api/admin", key=key).reason[1] for key in ("", "x")] == [
        "key_needed",
        "wrong_key",
    ]


def test_openapi_lists_every_code(fresh):
    error = fresh.get("/openapi.json").json["components"]["responses"]["Error"]
    codes = re.findall(r'\{\d{3}, "(\w+)"\}', (ROOT / "apps/pulso/api/refusal.h").read_text())
    assert set(error["content"]["application/json"]["schema"]["properties"]["code"]["enum"]) == set(codes)


def test_edits_of_different_fields_both_hold(sibila):
    """Each Pulso remembers the station as it was before the other's edit."""
    with Pulso(f"{sibila.url}/edited") as first, Pulso(f"{sibila.url}/edited") as second:
        path = f"/api/estaciones/{first.add_station(altitud=5, distrito='Pachía').id}"
        assert first.get(path).status == second.get(path).status == 200
        first.call("PATCH", path, {"nombre": "Huerta", "altitud": None}, key=ADMIN_KEY)
        edited = second.call("PATCH", path, {"distrito": "Calana"}, key=ADMIN_KEY).data
        assert (edited["nombre"], edited["altitud"], edited["distrito"]) == ("Huerta", None, "Calana")


def test_an_id_names_one_station_in_any_letter_case(pulso):
    station = pulso.add_station(estacionId="ROOF")
    twin = pulso.call("POST", "/api/estaciones", {"estacionId": "roof", "nombre": "Twin"}, key=ADMIN_KEY)
    assert twin.reason == (409, "station_exists", {"id": "ROOF"})
    reading = station.reading(ago(seconds=1))
    assert station.post([reading | {"estacionId": each} for each in ("roof", "Roof")]).data["nuevas"] == 1
    assert pulso.get("/api/estaciones/rOOf").data["ultima"] == reading


def test_a_keys_digest_is_not_among_the_statements_values(pulso, station):
    renewed = pulso.call("POST", f"/api/estaciones/{station.id}/clave", key=ADMIN_KEY)
    assert "clave_sha256 = ?" in renewed.text
    assert hashlib.sha256(renewed.data["clave"].encode()).hexdigest() not in renewed.text


def test_only_the_admin_key_manages(pulso, station):
    path = f"/api/estaciones/{station.id}"
    for method, where in [
        ("POST", "/api/estaciones"),
        ("PATCH", path),
        ("PUT", path),
        ("DELETE", path),
        ("POST", f"{path}/clave"),
        ("DELETE", f"{path}/lecturas?todo=1"),
        ("DELETE", f"{path}/importaciones/any"),
        ("GET", "/api/admin"),
    ]:
        assert [pulso.call(method, where, {}, key=key).status for key in ("", station.key)] == [401, 401]


def test_a_key_writes_to_its_own_station_until_it_is_replaced(pulso, station):
    other, reading = pulso.add_station(), station.reading(ago(minutes=1))
    statuses = [
        pulso.call("POST", "/api/lecturas", reading, key=key).status
        for key in ("", other.key, station.key, ADMIN_KEY)
    ]
    assert statuses == [401, 401, 201, 201]
    assert other.post([other.reading(ago(minutes=1)), reading]).status == 401
    assert other.get("/lecturas") == []
    renewed = pulso.call("POST", f"/api/estaciones/{station.id}/clave", key=ADMIN_KEY).data["clave"]
    assert station.post(reading).status == 401
    assert pulso.call("POST", "/api/lecturas", reading, headers={"X-Api-Key": renewed}).status == 201
    assert not any(
        key in pulso.log + pulso.get("/api/estaciones").text for key in (station.key, renewed, ADMIN_KEY)
    )


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 201),
        ({"Host": "localhost:8080", "Origin": "http://localhost:8080"}, 201),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Host": "127.other.example", "Origin": "http://127.other.example"}, 401),
        ({"X-Forwarded-For": "192.0.2.1"}, 401),
    ],
)
def test_who_may_write_to_a_demo_station_without_a_key(fresh, headers, status):
    assert fresh.call("POST", "/api/lecturas", DEMO_READING, headers=headers).status == status
    assert fresh.call("POST", "/api/simular", headers=headers).status == status


def test_a_demo_station_with_a_key_is_a_real_one(fresh):
    fresh.call("POST", "/api/estaciones/TAC-ALIANZA/clave", key=ADMIN_KEY)
    assert fresh.call("POST", "/api/lecturas", DEMO_READING).status == 401
    assert fresh.call("POST", "/api/simular").data["nuevas"] == 4


def test_wrong_paths_and_methods(pulso):
    assert [pulso.get(path).status for path in ("/api/nada", "/api/estaciones/NADA/lecturas", "/../dev")] == [
        404
    ] * 3
    answer = pulso.get("/api/simular")
    assert (answer.status, answer.headers["Allow"]) == (405, "POST")


def test_openapi_describes_every_route_and_its_replies(pulso, station):
    description = pulso.get("/openapi.json").json
    openapi_spec_validator.validate(description)
    routes = re.findall(r'\{"([A-Z]+)", "(/[^"]*)"', (ROOT / "apps/pulso/api/router.cpp").read_text())
    described = [
        (method.upper(), path)
        for path, item in description["paths"].items()
        for method in item
        if method != "parameters"
    ]
    assert sorted(routes) == sorted(route for route in described if route[1].startswith(("/api", "/health")))

    measures = {"presion": 1000, "viento": 9, "rafaga": 90, "direccionViento": 10, "lluvia": 1}
    station.load("file", [station.reading(ago(seconds=1), **measures)])
    for path in [path for method, path in routes if method == "GET"]:
        schema = description["paths"][path]["get"]["responses"]["200"]["content"]["application/json"][
            "schema"
        ]
        answer = pulso.call("GET", path.format(id=station.id), key=ADMIN_KEY)
        jsonschema.validate(answer.json, schema | {"components": description["components"]})
