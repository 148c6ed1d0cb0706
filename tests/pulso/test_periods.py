"""Any period's charts, CSV and records."""

import random
from datetime import UTC, datetime, timedelta

import pytest
from harness.pulso import LIMA, ago, at, iso

pytestmark = pytest.mark.sanitized
RANGES = {
    "temperatura": (-40, 45),
    "humedad": (0, 100),
    "presion": (600, 1050),
    "viento": (0, 90),
    "rafaga": (0, 150),
}


def random_readings(chance, station, start, days):
    """With gaps, absent values, and rain by the reading or by a gauge that resets and slips back."""
    readings, gauge = [], 0
    has_gauge = chance.random() < 0.7
    for second in sorted(chance.sample(range(days * 86400), 300)):
        values = {
            name: round(chance.uniform(*ends), 1) for name, ends in RANGES.items() if chance.random() < 0.8
        }
        gauge = chance.choices([gauge, gauge + chance.randrange(1, 90), max(0, gauge - 1), 0], [6, 3, 1, 1])[
            0
        ]
        rain = (
            {"lluviaDia": gauge / 10}
            if has_gauge and chance.random() < 0.9
            else {"lluvia": chance.randrange(9) / 10}
        )
        when = start + timedelta(seconds=second)
        readings.append(station.reading(when, None, direccionViento=chance.randrange(361), **rain) | values)
    return readings


def assert_chart_is_of(series, rows, least="{}", greatest="{}", rain="lluvia_caida"):
    def numbers(column):
        return [float(row[column]) for row in rows if row[column]]

    for name in RANGES:
        lows, highs = numbers(least.format(name)), numbers(greatest.format(name))
        if not lows:
            assert series[name] is None
            continue
        points = series[name]["puntos"]
        drawn = [point.get(end, point["v"]) for point in points for end in ("min", "max")]
        assert (
            (series[name]["min"], series[name]["max"]) == (min(drawn), max(drawn)) == (min(lows), max(highs))
        )
        assert [point["t"] for point in points] == sorted({point["t"] for point in points})
    if not numbers(rain):
        assert series["lluvia"] is None
        return
    assert min(numbers(rain)) >= 0
    assert series["lluvia"]["total"] == pytest.approx(sum(numbers(rain)), abs=1e-5)
    assert series["lluvia"]["total"] == pytest.approx(
        sum(bar["v"] for bar in series["lluvia"]["barras"]), abs=1e-5
    )


@pytest.mark.parametrize(("seed", "days"), [(0, 1), (1, 3), (2, 20), (3, 50), (4, 130)])
def test_a_charts_extremes_and_rain_are_the_csvs(pulso, seed, days):
    chance = random.Random(seed)
    station = pulso.add_station(zona=chance.choice(["America/Lima", "Europe/Dublin", "Australia/Lord_Howe"]))
    start = datetime(2024, 3, 30, tzinfo=UTC)  # the clocks of the last two change within nine days
    readings = random_readings(chance, station, start, days)
    for part in (readings[100:], readings[:100]):
        station.load("file", part)
    ends = [sorted(each["ts"] for each in chance.sample(readings, 2)) for _ in range(4)]
    ends.append([readings[3]["ts"], readings[-3]["ts"]])
    for first, last in ends:
        rows = station.csv(f"/lecturas?from={first}&to={last}")
        series = station.get(f"/serie?from={first}&to={last}&puntos={chance.choice([2, 30, 600])}")
        assert series["lecturas"] == len(rows) == sum(first <= each["ts"] <= last for each in readings)
        assert_chart_is_of(series, rows)
    whole = station.get("/serie?todo=1")
    assert (whole["from"], whole["to"], whole["caducadas"]) == (readings[0]["ts"], readings[-1]["ts"], False)
    assert whole["fuente"] == ("resumenes" if days > 35 else "lecturas")
    assert_chart_is_of(whole, station.csv("/lecturas?todo=1"))
    assert_chart_is_of(whole, station.csv("/resumenes?todo=1"), "{}_min", "{}_max", "lluvia")


@pytest.mark.parametrize("days", [14, 45])
def test_expired_days_are_charted_from_their_summaries(station, days):
    station.post(random_readings(random.Random(days), station, ago(days=days + 24), days))
    series = station.get("/serie?todo=1")
    assert (series["lecturas"], series["caducadas"]) == (300, True)
    assert len(station.csv("/lecturas?todo=1")) < 300
    assert_chart_is_of(series, station.csv("/resumenes?todo=1"), "{}_min", "{}_max", "lluvia")


def test_a_month_shows_every_shower_and_every_peak(fresh):
    station = fresh.add_station()
    start, showers = at(29, 0), range(300, 8000, 700)
    station.post(
        [
            station.reading(
                start + timedelta(minutes=5 * n),
                10 + n % 288 / 30,
                viento=89 if n == 4321 else 20 + n % 7,
                lluvia=1.5 if n in showers else 0,
            )
            for n in range(28 * 288)
        ]
    )
    series = station.get("/serie?horas=720")
    assert [bar["v"] for bar in series["lluvia"]["barras"]] == [1.5] * 11
    assert (series["viento"]["max"], series["caducadas"]) == (89, False)
    assert len(series["viento"]["puntos"]) <= 600
    thinned = station.get("/lecturas?horas=720&puntos=1500")
    assert (sum(each["lluvia"] > 0 for each in thinned), max(each["viento"] for each in thinned)) == (11, 89)


def test_a_gauges_rain_is_what_fell_within_the_period(station):
    totals = {0: 7, 2: 0, 6: 3, 9: 5, 12: 9}  # it resets late
    station.post([station.reading(at(2, hour), lluviaDia=total) for hour, total in totals.items()])
    assert [row["lluvia_caida"] for row in station.csv("/lecturas?todo=1")] == ["0", "0", "3", "2", "4"]
    assert station.get(f"/serie?from={iso(at(2, 8))}&to={iso(at(2, 10))}")["lluvia"]["total"] == 2


@pytest.mark.parametrize(
    ("console_hours", "logger_hours"),
    [(range(24), range(24)), ([*range(8), *range(16, 24)], range(8, 16)), (range(10), range(10, 24))],
    ids=["both all day", "the file fills a gap", "the file goes on"],
)
def test_rain_that_a_console_and_its_logger_both_tell_of_counts_once(station, console_hours, logger_hours):
    showers = {3: 2, 12: 4, 20: 1.5}
    totals = [sum(mm for fell, mm in showers.items() if fell <= hour) for hour in range(24)]
    station.post([station.reading(at(2, hour), lluviaDia=totals[hour]) for hour in console_hours])
    for hour in logger_hours:
        station.load(
            "file", [station.reading(at(2, hour) + timedelta(seconds=9), lluvia=showers.get(hour, 0))]
        )
    assert [day["lluvia"] for day in station.get("/resumenes")] == [7.5]
    assert station.get("/serie?todo=1")["lluvia"]["total"] == 7.5


def test_a_csv_has_no_limit_and_is_named_after_its_period(fresh):
    station = fresh.add_station()
    start = datetime(2024, 5, 1, tzinfo=LIMA)
    for first in range(0, 102_000, 17_000):
        times = (start + timedelta(seconds=16 * n) for n in range(first, first + 17_000))
        station.load("file", [station.reading(when) for when in times])
    answer = fresh.get(f"/api/estaciones/{station.id}/lecturas?from=2024-05-01&to=2024-05-31&format=csv")
    assert answer.text.count("\n") == 102_001
    assert f'"{station.id}_2024-05-01_2024-05-31.csv"' in answer.headers["Content-Disposition"]
    daily = fresh.get(f"/api/estaciones/{station.id}/resumenes?todo=1&format=csv")
    assert f'"{station.id}_dias_2024-05-01_2024-05-19.csv"' in daily.headers["Content-Disposition"]
    old_client = f"GET /api/estaciones/{station.id}/lecturas?to=2024-05-01T00:01&format=csv HTTP/1.0\r\n\r\n"
    assert fresh.send_bytes(old_client).text.count("\n") == 5


def test_the_wind_rose_outlives_the_readings(station):
    winds = [(0, 90), (5, 355), (5, 11), (25, 12), (70, 270), (15, None)]
    for days_ago in (2, 50):
        station.post(
            [
                station.reading(at(days_ago, hour), viento=speed, direccionViento=direction)
                for hour, (speed, direction) in enumerate(winds)
            ]
        )
    rose = station.get("/serie?todo=1")["rosa"]
    blowing = {sector: counts for sector, counts in enumerate(rose["sectores"]) if any(counts)}
    assert (rose["calma"], rose["total"]) == (2, 10)
    assert blowing == {0: [4, 0, 0, 0, 0], 1: [0, 0, 2, 0, 0], 12: [0, 0, 0, 0, 2]}


def test_records_and_months(station):
    days = {"2023-12-31": (30, 0, 20), "2024-01-01": (-2, 4, 80), "2024-01-31": (12, 9.5, 30)}
    station.post(
        [
            station.reading(datetime.fromisoformat(f"{day}T23:00-05:00"), degrees, lluvia=rain, rafaga=gust)
            for day, (degrees, rain, gust) in days.items()
        ]
    )
    found = station.get("/records")
    assert {name: tuple(record.values()) for name, record in found["records"].items() if record} == {
        "temperaturaMax": (30, "2023-12-31"),
        "temperaturaMin": (-2, "2024-01-01"),
        "humedadMax": (50, "2023-12-31"),
        "humedadMin": (50, "2023-12-31"),
        "rafagaMax": (80, "2024-01-01"),
        "lluviaMax": (9.5, "2024-01-31"),
    }
    assert [(each["mes"], each["dias"], each["diasDeLluvia"], each["lluvia"]) for each in found["meses"]] == [
        ("2023-12", 1, 0, 0),
        ("2024-01", 2, 2, 13.5),
    ]
    assert [each["temperatura"] for each in station.get("/records?anio=2024")["meses"]] == [
        {"min": -2, "media": 5, "max": 12}
    ]


def test_the_newest_readings_of_a_period(station):
    readings = [station.reading(at(days_ago, 5)) for days_ago in range(20, 0, -2)]
    station.post(readings)
    assert station.get("/lecturas?todo=1&ultimas=3") == readings[-3:]
    assert station.get(f"/lecturas?horas=600&to={readings[7]['ts']}&ultimas=6") == readings[2:8]


def test_a_period_without_readings_tells_where_they_are(station):
    assert station.get("/serie?todo=1")["primera"] is None
    station.post(station.reading(at(90, 5)))
    series = station.get("/serie")
    assert (series["lecturas"], series["temperatura"], series["ultima"]) == (0, None, iso(at(90, 5)))
