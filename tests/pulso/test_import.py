import csv
import json
from datetime import timedelta

import pytest
from harness.programs import SHARED, run
from harness.pulso import ADMIN_KEY, Pulso, Station, ago, iso

pytestmark = pytest.mark.sanitized
NOON = ago(days=2).replace(hour=12, minute=0, second=0)


@pytest.fixture
def export(tmp_path):
    """Three readings of two days ago, one of long ago, and two rows that give none."""
    times = [
        NOON - timedelta(days=90),
        NOON,
        NOON + timedelta(hours=1),
        NOON + timedelta(hours=2),
        ago(days=-2),
    ]
    rows = [
        f"{time:%Y-%m-%d %H:%M};{degrees};40"
        for time, degrees in zip(times, ["32", "50", "59,9", "68", "70"], strict=True)
    ]
    path = tmp_path / "export.csv"
    path.write_text(
        "\n".join(["Fecha;Temperatura (°F);Humedad (%)", *rows, "ayer;50;40"]), encoding="latin-1"
    )
    return path


def load(path, *options):
    return run("pulso", "import", path, *options)


def test_a_dry_run_previews_and_touches_nothing(export, tmp_path):
    options = ["--station", "A", "--zone", "UTC", "--db", tmp_path / "data", "--dry-run"]
    done = load(export, *options, "--json")
    first, last = iso(NOON - timedelta(days=90)), iso(NOON + timedelta(hours=2))
    assert json.loads(done.stdout) == {
        "readings": 4,
        "skipped": 2,
        "first": first,
        "last": last,
        "min": 0,
        "max": 20,
    }
    assert "Line 6 skipped" in done.stderr and "future" in done.stderr and "Line 7 skipped" in done.stderr
    assert "temperatura 15.5 °C" in load(export, *options).stdout
    assert not (tmp_path / "data").exists()


def test_a_second_import_through_a_running_pulso_changes_nothing(export, station):
    options = ["--station", station.id, "--zone", "UTC", "--url", station.pulso.url]
    assert "--key" in load(export, *options).stderr
    for new in (4, 0):
        done = load(export, *options, "--key", station.key)
        assert f"Stored {new} new readings" in done.stderr
        assert [(each["archivo"], each["lecturas"]) for each in station.get("/importaciones")] == [
            ("export.csv", 4)
        ]
        assert [day["lecturas"] for day in station.get("/resumenes?dias=100")] == [1, 3]
        assert [each["temperatura"] for each in station.get("/lecturas?horas=9000")] == [0, 10, 15.5, 20]


def test_old_readings_expire_if_that_is_asked_for(export, station):
    options = ["--station", station.id, "--zone", "UTC", "--url", station.pulso.url, "--key", station.key]
    assert "daily summaries" in load(export, *options, "--expire").stderr
    assert [day["lecturas"] for day in station.get("/resumenes?dias=100")] == [1, 3]
    assert len(station.get("/lecturas?todo=1")) == 3
    assert "Stored 1 new" in load(export, *options).stderr
    assert [day["lecturas"] for day in station.get("/resumenes?dias=100")] == [1, 3]


def test_an_import_in_the_wrong_zone_is_undone(station, tmp_path):
    path = tmp_path / "año de lluvia.csv"
    rows = [f"2024-03-{1 + hour // 24:02} {hour % 24:02}:00,{hour / 4},{hour % 5}" for hour in range(72)]
    path.write_text("\n".join(["time,Temperature (°C),Rain (mm)", *rows]))
    for zone in ("UTC", "America/Lima"):
        options = [
            "--station",
            station.id.lower(),
            "--zone",
            zone,
            "--url",
            station.pulso.url,
            "--key",
            station.key,
        ]
        done = load(path, *options)
        assert done.returncode == 0 and ("count twice" in done.stderr) == (zone != "UTC")
    right, wrong = station.get("/importaciones")
    assert f"DELETE /api/estaciones/{station.id}/importaciones/{wrong['importacionId']}" in done.stderr
    assert (wrong["archivo"], wrong["from"]) == (path.name, "2024-03-01T00:00:00.000Z")
    assert station.delete(f"/importaciones/{wrong['importacionId']}").data == {"borradas": 72, "dias": 4}
    assert station.get("/importaciones") == [right]
    series = station.get("/serie?anio=2024")
    assert (series["lecturas"], series["lluvia"]["total"]) == (72, sum(hour % 5 for hour in range(72)))
    assert [day["lecturas"] for day in station.get("/resumenes?anio=2024")] == [24, 24, 24]


@pytest.mark.shared
def test_an_imported_year_is_charted_also_after_a_live_reading(tmp_path):
    source = SHARED / "weather" / "nycflights13-weather.csv"
    options = [
        "--station",
        "JFK",
        "--station-column",
        "origin",
        "--zone",
        "America/New_York",
        "--db",
        tmp_path,
    ]
    assert load(source, *options).returncode == 0
    rows = [row for row in csv.DictReader(source.read_text().splitlines()) if row["origin"] == "JFK"]
    week = [row for row in rows if row["month"] == "6" and 3 <= int(row["day"]) <= 9]
    with Pulso(tmp_path) as pulso:
        station = Station(pulso, "JFK", ADMIN_KEY)
        for _ in range(2):
            for period, expected, points in [
                ("anio=2013", rows, 364),
                ("from=2013-06-03&to=2013-06-09", week, len(week)),
            ]:
                series = station.get(f"/serie?{period}")
                degrees = [(float(row["temp"]) - 32) / 1.8 for row in expected]
                rain = 25.4 * sum(float(row["precip"]) for row in expected)
                line = series["temperatura"]
                assert (series["lecturas"], len(line["puntos"])) == (len(expected), points)
                assert (line["min"], line["max"], series["lluvia"]["total"]) == pytest.approx(
                    (min(degrees), max(degrees), rain), abs=0.01
                )
            assert station.post(station.reading(ago(seconds=1))).status == 201
        assert len(station.get("/records")["meses"]) == 13


def test_an_import_into_a_folder_adds_the_station(export, tmp_path):
    options = ["--station", "NEW", "--zone", "Asia/Tokyo", "--db", tmp_path / "data"]
    assert "Added station NEW" in load(export, *options).stderr
    with Pulso(tmp_path / "data") as pulso:
        assert pulso.get("/api/estaciones/NEW").data["ultima"]["ts"] == iso(NOON + timedelta(hours=2 - 9))
        refused = load(export, *options)
        assert refused.returncode == 1 and "--url" in refused.stderr


def test_a_file_that_cannot_be_read_leaves_no_database(tmp_path):
    done = run("pulso", "import", tmp_path / "absent.csv", "--station", "ROOF", "--db", tmp_path / "data")
    assert done.returncode == 1 and "absent.csv" in done.stderr
    assert not any(tmp_path.iterdir())


def test_pulsos_own_csv_loads_again(fresh, tmp_path):
    source = fresh.add_station()
    source.post(
        [source.reading(ago(hours=n), n / 4, presion=950.5, viento=n, lluviaDia=1.25) for n in range(9)]
    )
    (tmp_path / "own.csv").write_text(fresh.get(f"/api/estaciones/{source.id}/lecturas?format=csv").text)
    done = load(
        tmp_path / "own.csv", "--station", "COPY", "--zone", "UTC", "--url", fresh.url, "--key", ADMIN_KEY
    )
    assert done.returncode == 0, done.stderr
    assert fresh.get("/api/estaciones/COPY/lecturas").data == [
        each | {"estacionId": "COPY"} for each in source.get("/lecturas")
    ]


@pytest.mark.parametrize(
    ("options", "status", "cause"),
    [
        ([], 2, "--station"),
        (["--station", "a b"], 1, "station's id"),
        (["--station", "A"], 1, "--zone"),
        (["--station", "A", "--zone", "Lima"], 1, "Lima"),
    ],
)
def test_what_is_missing_is_named(export, options, status, cause):
    done = load(export, "--db", ":memory:", *options)
    assert done.returncode == status and cause in done.stderr


@pytest.mark.shared
@pytest.mark.parametrize(
    ("name", "options", "rows", "valid", "first", "last", "coldest", "warmest"),
    [
        (
            "nycflights13-weather",
            ["--station-column", "origin"],
            26115,
            26114,
            "2013-01-01T06:00",
            "2013-12-30T23:00",
            -11.7,
            37.8,
        ),
        (
            "dwd-poi-01049-2020-04",
            ["--station", "DWD"],
            25,
            25,
            "2020-04-05T08:00",
            "2020-04-06T08:00",
            -10.3,
            0,
        ),
        (
            "weathercloud-perth-2021-03",
            ["--station", "PERTH"],
            1648,
            1637,
            "2021-03-15T02:10",
            "2021-03-31T15:40",
            10.8,
            40.5,
        ),
    ],
)
def test_real_exports(tmp_path, name, options, rows, valid, first, last, coldest, warmest):
    """The files name their zones, so --zone must not move their times."""
    options = [*options, "--zone", "America/New_York", "--db", tmp_path, "--retention-days", "0", "--json"]
    figures = json.loads(load(SHARED / "weather" / f"{name}.csv", *options).stdout)
    assert figures["readings"] + figures["skipped"] == rows
    assert (figures["first"][:16], figures["last"][:16]) == (first, last)
    assert (figures["min"], figures["max"]) == pytest.approx((coldest, warmest), abs=0.05)
    assert "Stored 0 new" in load(SHARED / "weather" / f"{name}.csv", *options).stderr
    with Pulso(tmp_path) as pulso:
        ids = [each["estacion"]["estacionId"] for each in pulso.get("/api/estaciones").data]
        stored = [
            each
            for one in ids
            for each in pulso.get(f"/api/estaciones/{one}/lecturas?from=2000-01-01&puntos=99999").data
        ]
    assert sum(each["temperatura"] is not None for each in stored) == valid


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("time,temp\n2013-01-22T10:00Z,10.9\n2013-01-22T11:00Z,26.1\n", "--temperature-unit"),
        ("time,Temp (C),Bar (hPa),Rain (mm),\n2021-03-31T10:00Z,20,1,012.7,,\n", "cells"),
    ],
)
def test_what_would_be_misread_is_refused(tmp_path, text, cause):
    (tmp_path / "export.csv").write_text(text)
    done = load(tmp_path / "export.csv", "--station", "A", "--zone", "UTC", "--dry-run")
    assert done.returncode == 1 and cause in done.stderr
