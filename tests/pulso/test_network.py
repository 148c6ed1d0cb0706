"""The network at a glance: search, states, order, cards and extremes."""

from datetime import timedelta
from urllib.parse import quote

import pytest
from harness.pulso import ADMIN_KEY, Pulso, ago, at, iso, zone_at_noon

pytestmark = pytest.mark.sanitized


def listed(pulso, query):
    return [each["estacion"]["estacionId"] for each in pulso.get(f"/api/estaciones?{query}").data]


def test_search_is_blind_to_accents_case_and_spaces(fresh):
    station = fresh.add_station(nombre="San José", distrito="Ñaña")
    for words in ("jose", "JOSÉ ", "ñaña", " nana  san", "jose\u0301"):
        assert listed(fresh, f"buscar={quote(words)}") == [station.id]
    assert listed(fresh, f"buscar={quote('ALBARRACÍN')}") == ["TAC-GREGORIO"]
    assert listed(fresh, "buscar=jose+tacna") == listed(fresh, "buscar=%ff") == []


def test_stations_are_counted_filtered_and_sorted(pulso):
    def add(name, when=None, degrees=None):
        station = pulso.add_station(nombre=name, distrito="Censo")
        if when:
            station.post(station.reading(when, degrees))
        return station.id

    cold, warm = add("Úrsula", ago(minutes=2), 3), add("ana", ago(minutes=1), 25)
    quiet, dead, new = add("Zoe", ago(days=2), 10), add("Bea", ago(days=40), 30), add("Ciro")
    pulso.call("DELETE", f"/api/estaciones/{add('Retired')}", key=ADMIN_KEY)
    counts = {"total": 5, "activas": 2, "silenciosas": 2, "nunca": 1, "retiradas": 1}
    assert pulso.get("/api/red?buscar=censo").data == counts
    for query, expected in {
        "orden=nombre": [warm, dead, new, cold, quiet],
        "orden=-ultima": [warm, cold, quiet, dead, new],
        "orden=-temperatura&limite=3": [warm, quiet, cold],
        "orden=temperatura&limite=3": [cold, quiet, warm],
        "estado=silenciosa&orden=ultima": [dead, quiet],
        "estado=activa&orden=nombre": [warm, cold],
        "estado=nunca": [new],
        f"orden=nombre&limite=2&con={cold}": [new, cold],
    }.items():
        assert listed(pulso, f"buscar=censo&{query}") == expected, query
    card = pulso.get(f"/api/estaciones/{dead}").data
    assert (card["estado"], card["ultima"], card["ultimaVez"][:10]) == (
        "silenciosa",
        None,
        iso(ago(days=40))[:10],
    )
    assert [pulso.get(f"/api/estaciones?{query}").status for query in ("orden=x", "estado=x")] == [400, 400]


@pytest.mark.parametrize(
    "minutes", [range(-30, 2), [*range(10), *range(1200, 1210)]], ids=["midnight", "outage"]
)
def test_a_station_that_sent_each_minute_is_silent_after_ten(station, minutes):
    times = [at(2, 0) + timedelta(minutes=minute) for minute in minutes]
    station.post([station.reading(when) for when in times])
    assert station.get()["silenciosaDesde"] == iso(times[-1] + timedelta(minutes=10))


def test_a_card_has_the_newest_of_each_measure_and_the_pressures_trend(station):
    last = at(1, 3) + timedelta(minutes=10)  # three hours before it, the nearest reading is yesterday's
    station.post(
        [
            station.reading(last - timedelta(minutes=230), presion=990),
            station.reading(last - timedelta(minutes=200), presion=1004),
            station.reading(last - timedelta(minutes=90), rafaga=70),
            station.reading(
                last - timedelta(minutes=1), None, presion=1001.5, viento=12, direccionViento=225
            ),
            station.reading(last, 18),
        ]
    )
    card = station.get()
    assert card["actual"] == station.reading(last, 18, presion=1001.5, viento=12, direccionViento=225)
    assert card["tendenciaPresion"] == -2.5


def exceedances(pulso, query, *stations):
    ids = [station.id for station in stations]
    return {
        kind: [
            (ids.index(each["estacionId"]), each["valor"])
            for each in found["estaciones"]
            if each["estacionId"] in ids
        ]
        for kind, found in pulso.get(f"/api/extremos?limite=9999&{query}").data.items()
    }


def test_which_stations_passed_a_threshold_today(pulso):
    stations = [pulso.add_station(zona=zone_at_noon()) for _ in range(3)]
    for station, temperatures in zip(
        stations, [(29.5, 30.2, 30.7), (29.9, 0.1, 9), (33, -0.4, 5)], strict=True
    ):
        for minutes, degrees in enumerate(temperatures):
            station.post(station.reading(ago(minutes=9 - minutes), degrees))
    stations[1].post([stations[1].reading(ago(minutes=n), rafaga=58 + n, lluvia=10) for n in (2, 3)])
    stations[1].post(stations[1].reading(ago(days=1), 44))
    assert exceedances(pulso, "", *stations) == {
        "calor": [(2, 33), (0, 30.7)],
        "helada": [(2, -0.4)],
        "rafaga": [(1, 61)],
        "lluvia": [(1, 20)],
    }
    other = exceedances(pulso, "calor=30.8&helada=0.1", *stations)
    assert (other["calor"], other["helada"]) == ([(2, 33)], [(2, -0.4), (1, 0.1)])
    yesterday = stations[1].get("/resumenes")[0]["dia"]
    assert exceedances(pulso, f"dia={yesterday}", *stations)["calor"] == [(1, 44)]
    assert any("FROM extremos_por_dia WHERE dia = ?" in cql for cql in pulso.get("/api/extremos").json["cql"])


def test_few_readings_write_to_the_table_of_extremes(pulso):
    station = pulso.add_station(zona=zone_at_noon())
    replies = [
        station.post(station.reading(ago(minutes=9 - n), t)) for n, t in enumerate([20.1, 20.5, 20.9, 21])
    ]
    assert ["extremos_por_dia" in reply.text for reply in replies] == [True, False, False, True]


def test_thresholds_are_settings():
    with Pulso(":memory:", "--heat-threshold", "18.5", "--frost-threshold", "-3") as pulso:
        assert pulso.get("/api/info").json["umbrales"] == {
            "calor": 18.5,
            "helada": -3,
            "rafaga": 60,
            "lluvia": 20,
        }
        station = pulso.add_station(zona=zone_at_noon())
        station.post(station.reading(ago(seconds=1), 19))
        assert exceedances(pulso, "", station)["calor"] == [(0, 19)]
