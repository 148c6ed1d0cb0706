"""After a deletion, a station is as one that never had those readings."""

import random
from datetime import timedelta

import pytest
from harness.pulso import ADMIN_KEY, Station, ago, at, iso, zone_at_noon

pytestmark = pytest.mark.sanitized


def all_of(station):
    """What the API tells of its readings, without its id."""
    days = station.get("/resumenes?todo=1")
    card = station.get()
    extremes = [
        (kind, each["dia"], each["valor"])
        for day in {day["dia"] for day in days} | {at(n, 0).date().isoformat() for n in range(4)}
        for kind, found in station.pulso.get(f"/api/extremos?dia={day}&limite=9999").data.items()
        for each in found["estaciones"]
        if each["estacionId"] == station.id
    ]
    return {
        "days": days,
        "readings": [each | {"estacionId": ""} for each in station.get("/lecturas?todo=1")],
        "rose": station.get("/serie?todo=1")["rosa"],
        "card": (card["lecturasHoy"], card["ultimaVez"], card["estado"], card["hoy"]),
        "latest": card["ultima"] and card["ultima"] | {"estacionId": ""},
        "extremes": sorted(extremes),
    }


def test_a_deleted_reading_leaves_no_trace(pulso):
    mistaken, sound = (pulso.add_station(zona=zone_at_noon()) for _ in range(2))
    now = ago(seconds=1)
    for station in (mistaken, sound):
        station.post([station.reading(now - timedelta(minutes=n), 20 + n) for n in (2, 3)])
    mistaken.post(mistaken.reading(now - timedelta(minutes=1), 45, lluvia=80, viento=99, direccionViento=9))
    assert len(all_of(mistaken)["extremes"]) == 3
    assert mistaken.delete(f"/lecturas?ts={iso(now - timedelta(minutes=1))}").data == {
        "borradas": 1,
        "dias": 1,
    }
    assert all_of(mistaken) == all_of(sound)
    for station in (mistaken, sound):
        station.post(station.reading(now, 31))
    assert all_of(mistaken) == all_of(sound)


def test_a_period_is_deleted_with_its_expired_days(pulso):
    mistaken, sound = pulso.add_station(), pulso.add_station()
    times = [at(days_ago, hour) for days_ago in (60, 50, 3, 2, 1) for hour in (4, 16)]
    mistaken.post([mistaken.reading(when, 35 - n, lluviaDia=n) for n, when in enumerate(times)])
    sound.post([sound.reading(when, 35 - n, lluviaDia=n) for n, when in enumerate(times) if not 2 <= n <= 6])
    before = all_of(mistaken)
    period = f"/lecturas?from={at(55, 0).date()}&to={iso(at(2, 12))}"
    assert mistaken.delete(f"{period}&ensayo=1").data == {"borradas": 5, "dias": 3}
    assert all_of(mistaken) == before
    assert [mistaken.delete(period).data["borradas"] for _ in range(2)] == [5, 0]
    assert all_of(mistaken) == all_of(sound)


def test_a_station_without_readings_again_can_change_its_zone(pulso):
    station = pulso.add_station(zona=zone_at_noon())
    reading = station.reading(ago(seconds=1))
    station.post(reading)
    station.delete("/lecturas?todo=1")
    assert all_of(station) == all_of(pulso.add_station())
    assert station.post([reading]).data["nuevas"] == station.get()["lecturasHoy"] == 1
    station.delete("/lecturas?todo=1")
    assert (
        pulso.call("PATCH", f"/api/estaciones/{station.id}", {"zona": "Asia/Tokyo"}, key=ADMIN_KEY).status
        == 200
    )


def test_what_cannot_be_deleted_exactly_is_refused(station):
    station.post([station.reading(at(days_ago, hour)) for days_ago in (50, 2) for hour in (4, 16)])
    before = all_of(station)
    cut = station.delete(f"/lecturas?from={iso(at(50, 12))}&to={iso(at(1, 0))}")
    assert cut.reason == (409, "day_expired", {"day": at(50, 0).date().isoformat()})
    for query in ("", "?horas=24", "?from=2020-01-01", "?todo=0", f"?ts={at(2, 0).date()}"):
        assert station.delete(f"/lecturas{query}").status == 400
    for wider in ("todo=1", f"anio={at(2, 0).year}"):
        assert station.delete(f"/lecturas?from=2020-01-01&to=2020-01-02&{wider}").status == 400
    assert station.delete("/importaciones/none").reason[:2] == (404, "no_import")
    assert all_of(station) == before


@pytest.mark.parametrize("seed", range(4))
def test_a_deleted_import_leaves_what_the_others_gave(pulso, seed):
    """Imports and the station's own uploads meet at the same instants, each with other measures."""
    chance = random.Random(seed)
    times = [at(days_ago, hour) for days_ago in (3, 2, 1) for hour in range(0, 24, 4)]
    uploads = [
        (
            origin,
            {
                when: {
                    name: chance.randrange(40)
                    for name in chance.sample(["temperatura", "viento", "lluvia"], 2)
                }
                for when in chance.sample(times, 9)
            },
        )
        for origin in chance.sample(["", "first", "second", "third"], 4)
    ]
    deleted = chance.sample(["first", "second", "third"], 2)
    mistaken, sound = pulso.add_station(), pulso.add_station()
    for origin, values in uploads:
        for station in [mistaken] if origin in deleted else [mistaken, sound]:
            readings = [station.reading(when, None) | measures for when, measures in values.items()]
            assert station.load(origin, readings) if origin else station.post(readings).data
    for origin in deleted:
        assert mistaken.delete(f"/importaciones/{origin}").data["borradas"] == 9
    assert all_of(mistaken) == all_of(sound)
    assert [each["lecturas"] for each in mistaken.get("/importaciones")] == [9]


def test_an_expired_day_is_as_before_once_its_imports_are_deleted(station):
    station.post([station.reading(at(50, hour), hour, lluvia=1) for hour in (2, 9)])
    before = all_of(station)
    station.load("first", [station.reading(at(50, 5), 40, lluvia=30)])
    station.load("second", [station.reading(at(50, 20), 15, lluvia=5)])
    station.delete("/importaciones/first")
    (day,) = station.get("/resumenes?todo=1")
    assert (day["lecturas"], day["temperatura"]["max"], day["lluvia"]) == (3, 15, 7)
    station.delete("/importaciones/second")
    assert all_of(station) == before


def test_an_expired_day_outlives_an_import_that_was_corrected_first(station):
    station.post([station.reading(at(50, hour), hour, lluvia=1) for hour in (2, 9)])
    before = all_of(station)
    station.load("file", [station.reading(at(50, hour), 40) for hour in range(24)])
    assert station.delete(f"/lecturas?ts={iso(at(50, 20))}").data["borradas"] == 1
    station.delete("/importaciones/file")
    assert all_of(station) == before


def test_a_rehearsal_deletes_no_import(station):
    station.load("file", [station.reading(at(days_ago, 5)) for days_ago in (50, 2)])
    before = all_of(station)
    assert station.delete("/importaciones/file?ensayo=1").data == {"borradas": 2, "dias": 2}
    assert all_of(station) == before and len(station.get("/importaciones")) == 1


def test_a_demo_station_that_gets_a_key_loses_only_its_simulated_readings(fresh):
    demo, real = Station(fresh, "TAC-CANDARAVE", ADMIN_KEY), fresh.add_station()
    fresh.call("POST", "/api/simular?rondas=80&intervalo=720")
    simulated = demo.get("/lecturas?todo=1")[-2]["ts"]
    typed = ago(seconds=1)
    for station in (demo, real):
        station.post([station.reading(typed, 31), station.reading(typed, 5) | {"ts": simulated}])
        station.load("file", [station.reading(at(35, 3), 1)])
    fresh.call("POST", "/api/estaciones/TAC-CANDARAVE/clave", key=ADMIN_KEY)
    assert all_of(demo) == all_of(real)
    assert len(fresh.get("/api/estaciones/TAC-CERCADO/resumenes?todo=1").data) >= 40
