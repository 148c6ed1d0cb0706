import csv
import random
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

import pytest
from harness.pulso import ADMIN_KEY, LIMA, ago, at, iso, zone_at_noon

pytestmark = pytest.mark.sanitized


def test_a_reading_comes_back_with_the_statements_that_ran(station):
    reading = station.reading(ago(seconds=1), 21.5, presion=1012.3, viento=4, lluviaDia=0.2)
    answer = station.post(reading)
    assert (answer.status, answer.data) == (201, reading)
    assert any(cql.startswith("INSERT INTO lecturas_por_estacion_dia") for cql in answer.json["cql"])
    assert not any(station.id in cql or "FILTERING" in cql for cql in answer.json["cql"])
    assert answer.json["ms"] > 0
    assert station.get()["ultima"] == reading
    assert station.get("/lecturas") == [reading]


def test_the_console_gets_each_statements_values_and_counts(station):
    station.post([station.reading(at(1, hour)) for hour in range(3)])
    day = at(1, 0).date()
    reply = station.pulso.get(f"/api/estaciones/{station.id}/lecturas?from={day}&to={day}").json
    (read,) = [each for each in reply["sentencias"] if "FROM lecturas_por_estacion_dia" in each["cql"]]
    assert (read["veces"], read["filas"], read["valores"]) == (1, 3, [f"'{station.id}'", f"'{day}'"])
    written = station.post([station.reading(at(1, hour), 7.5) for hour in (5, 6)]).json["sentencias"]
    assert all(len(each["valores"]) == each["cql"].count("?") for each in written)
    (insert,) = [each for each in written if each["cql"].startswith("INSERT INTO lecturas_por")]
    assert (insert["veces"], insert["valores"][2:6]) == (2, [f"'{iso(at(1, 5))}'", "7.5", "50", "unset"])


def test_zero_has_no_sign(station):
    station.post([station.reading(at(1, 3), -0.0), station.reading(at(1, 4), -0.001)])
    assert station.csv("/lecturas?horas=72")[0]["temperatura"] == "0"
    assert '"media":0,"max":0}' in station.pulso.get(f"/api/estaciones/{station.id}/resumenes").text


def test_readings_without_a_time_never_share_one(station):
    assert (
        station.post([{"estacionId": station.id, "temperatura": 1, "humedad": 2}] * 50).data["nuevas"] == 50
    )


def test_a_late_evening_stays_in_its_local_day(pulso):
    for zone in map(ZoneInfo, ["America/Lima", "Asia/Kathmandu", "Pacific/Kiritimati"]):
        station = pulso.add_station(zona=zone.key)
        station.post([station.reading(at(2, hour, zone)) for hour in (0, 22)])
        day = at(2, 0, zone).date().isoformat()
        assert [(each["dia"], each["lecturas"]) for each in station.get("/resumenes")] == [(day, 2)]
        assert len(station.get(f"/lecturas?from={day}&to={day}")) == 2


def test_a_day_of_history_crosses_partitions_oldest_first(station):
    readings = [station.reading(ago(minutes=6 * n), n / 10) for n in range(260)]
    station.post(readings)
    history = station.get("/lecturas?horas=24")
    assert history == readings[239::-1]
    assert station.get(f"/lecturas?from={readings[9]['ts']}&to={readings[7]['ts']}") == readings[9:6:-1]


@pytest.mark.parametrize("seed", range(3))
def test_replays_and_order_change_nothing(pulso, seed):
    chance = random.Random(seed)
    values = [(ago(minutes=17 * n), round(chance.uniform(5, 9), 1), 120 - n) for n in range(120)]
    tidy, messy = pulso.add_station(), pulso.add_station()
    tidy.post([tidy.reading(when, degrees, lluviaDia=rain) for when, degrees, rain in values])
    packets = [messy.reading(when, degrees, lluviaDia=rain) for when, degrees, rain in values] * 3
    chance.shuffle(packets)
    with ThreadPoolExecutor(6) as pool:
        added = pool.map(lambda n: messy.post(packets[n : n + 8]).data["nuevas"], range(0, len(packets), 8))
        assert sum(added) == len(values)
    assert messy.get("/resumenes") == tidy.get("/resumenes")
    assert messy.get()["lecturasHoy"] == tidy.get()["lecturasHoy"] == tidy.get()["hoy"]["lecturas"]


def test_a_correction_overwrites_the_summary(station):
    station.post([station.reading(at(1, hour), degrees) for hour, degrees in [(3, 10), (9, 14), (15, 30)]])
    assert station.post([station.reading(at(1, 15), 18)]).data["nuevas"] == 0
    (day,) = station.get("/resumenes")
    assert (day["lecturas"], day["temperatura"]) == (3, {"min": 10, "media": 14, "max": 18})


def test_old_readings_feed_only_the_summary_and_only_once(station):
    morning = [station.reading(at(40, hour), hour) for hour in (2, 4, 6)]
    evening = [station.reading(at(40, hour), hour) for hour in (20, 22)]
    assert station.post(evening).data == {"recibidas": 2, "nuevas": 0, "antiguas": 2}
    for again in (morning, morning, evening, morning[1:2], morning + evening):
        station.post(again)
        (day,) = station.get("/resumenes?dias=60")
        assert (day["lecturas"], day["temperatura"]) == (5, {"min": 2, "media": 10.8, "max": 22})
    assert station.get("/lecturas?horas=2000") == []


def test_a_hole_in_an_expired_day_is_filled_later(station):
    station.post([station.reading(at(40, hour), 10) for hour in (1, 23)])
    for _ in range(2):
        station.post([station.reading(at(40, 12), 40), station.reading(at(40, 1) + timedelta(minutes=1), 5)])
        (day,) = station.get("/resumenes?dias=60")
        assert (day["lecturas"], day["temperatura"]) == (3, {"min": 5, "media": 20, "max": 40})


def test_a_long_span_is_thinned_and_keeps_its_peaks(station):
    readings = [station.reading(ago(minutes=5 * n), {777: 17.5, 1999: 2.5}.get(n, 10)) for n in range(3000)]
    station.post(readings)
    history = station.get("/lecturas?horas=720&puntos=100")
    assert 40 < len(history) <= 100
    assert readings[777] in history and readings[1999] in history
    assert [each["ts"] for each in history] == sorted(each["ts"] for each in history)
    assert len(station.get("/lecturas?from=2000-01-01")) <= 2000
    assert (
        len(station.pulso.get(f"/api/estaciones/{station.id}/lecturas?horas=720&format=csv").text.split())
        == 3001
    )


def test_a_spike_is_marked_and_kept(station):
    station.post(
        [station.reading(at(1, 3) + timedelta(minutes=n), t) for n, t in enumerate([4, 29, 4, 20, 21])]
    )
    assert [each.get("pico", False) for each in station.get("/lecturas?horas=72")] == [
        False,
        True,
        True,
        False,
        False,
    ]
    assert station.get("/resumenes")[0]["temperatura"]["max"] == 29


def test_csv_is_in_station_time(station):
    station.post(station.reading(at(1, 22), 3.9, humedad=None))
    answer = station.pulso.call(
        "GET", f"/api/estaciones/{station.id}/lecturas?horas=72", headers={"Accept": "text/csv"}
    )
    (row,) = csv.DictReader(answer.text.splitlines())
    assert (row["ts"], row["temperatura"], row["humedad"]) == (at(1, 22).isoformat(), "3.9", "")


def test_silence_goes_by_the_stations_own_pace(pulso):
    def is_silent(step):
        station = pulso.add_station(zona=zone_at_noon())
        last = ago(minutes=30)
        station.post([station.reading(last - timedelta(minutes=step * n)) for n in range(4)])
        return station.get()["silenciosa"]

    assert (is_silent(1), is_silent(30)) == (True, False)


def test_a_station_silent_for_days_still_shows_its_last_reading(station):
    reading = station.reading(ago(days=9))
    station.post(reading)
    card = station.get()
    assert (card["ultima"], card["lecturasHoy"], card["silenciosa"]) == (reading, 0, True)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"temperatura": 60.1}, "temperatura 60.1 is outside -90 to 60"),
        ({"temperatura": -91}, "temperatura -91 is outside"),
        ({"humedad": 101}, "humedad 101 is outside 0 to 100"),
        ({"humedad": "60"}, "humedad must be a number"),
        ({"temperatura": None, "humedad": None}, "no values"),
        ({"estacionId": "NOWHERE"}, "no station 'NOWHERE'"),
        ({"estacionId": ""}, "no station"),
        ({"presión": 1000}, "no field"),
        ({"ts": "15/11/2026"}, "ts must be like"),
        ({"ts": "2026-02-30T10:00:00Z"}, "ts must be like"),
        ({"ts": iso(ago(hours=-9))}, "in the future"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_reading_is_refused_with_its_whole_upload(station, change, cause):
    good = station.reading(ago(minutes=1))
    status, error = station.post(good | change).refusal
    assert status == 400 and cause in error
    assert station.post([good, good | change]).refusal[1].startswith("Reading 2: ")
    assert station.get("/lecturas") == []


@pytest.mark.parametrize(
    "body", [b"", b"{", b"7", b"[" * 5000, b'{"estacionId": "\xff"}', b'{"temperatura": 1e999}']
)
def test_a_body_that_is_no_reading_is_refused(station, body):
    assert station.post(body).status == 400


@pytest.mark.parametrize(
    "query", ["horas=0", "horas=x", "from=%ff", "from=2026-02-02&to=2026-02-01", "format=xml", "puntos=1"]
)
def test_a_bad_query_is_refused_by_name(station, query):
    status, error = station.pulso.get(f"/api/estaciones/{station.id}/lecturas?{query}").refusal
    assert status == 400 and query.split("=")[0] in error


def test_the_simulator_follows_the_sun_and_the_altitude(pulso):
    own = pulso.add_station()
    assert pulso.call("POST", "/api/simular?rondas=48&intervalo=30", key=ADMIN_KEY).data["nuevas"] == 240
    assert own.get("/lecturas") == []
    means = []
    for name in ("TAC-CERCADO", "TAC-CANDARAVE"):
        day = pulso.get(f"/api/estaciones/{name}/lecturas?horas=24").data
        times = [datetime.fromisoformat(each["ts"]).astimezone(LIMA) for each in day]
        assert times[-1] - times[0] >= timedelta(hours=23)
        degrees = [each["temperatura"] for each in day]
        coldest, warmest = degrees.index(min(degrees)), degrees.index(max(degrees))
        assert 2 <= times[coldest].hour <= 6 and 13 <= times[warmest].hour <= 17
        assert day[coldest]["humedad"] > day[warmest]["humedad"] + 15
        means.append(sum(degrees) / len(degrees))
    assert (means[0] - means[1]) / (3.415 - 0.562) == pytest.approx(6.5, abs=0.5)


def test_simulating_a_day_again_adds_nothing(fresh):
    for _ in range(4):
        fresh.call("POST", "/api/simular?rondas=48&intervalo=30")
    readings = fresh.get("/api/estaciones/TAC-CANDARAVE/lecturas?horas=48").data
    times = [datetime.fromisoformat(each["ts"]) for each in readings]
    assert {later - earlier for earlier, later in pairwise(times)} == {timedelta(minutes=30)}
    days = fresh.get("/api/estaciones/TAC-CANDARAVE/resumenes").data
    assert sum(day["lecturas"] for day in days) == len(readings) in (48, 49)  # a half hour may have begun
    series = fresh.get("/api/estaciones/TAC-CANDARAVE/serie").data
    assert series["presion"] and series["rafaga"] and series["rosa"] and series["lluvia"]["total"] > 0
