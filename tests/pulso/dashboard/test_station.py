"""A station's page: its weather now, its charts for any period, its records, and deleting."""

import math
import re
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from harness.programs import SHARED, run
from harness.pulso import ADMIN_KEY, ago, iso, zone_at_noon
from playwright.sync_api import expect

from .dashboard import DESKTOP, PHONE, Viewer

pytestmark = pytest.mark.browser
once = pytest.mark.parametrize("viewer", [Viewer("en", DESKTOP)], ids=str)


def import_file(pulso, path, *options):
    done = run("pulso", "import", path, "--url", pulso.url, "--key", ADMIN_KEY, *options)
    assert done.returncode == 0, done.stderr


def import_readings(station, readings, name="export.csv"):
    path = f"/api/lecturas?importacion={name.partition('.')[0]}&archivo={name}"
    assert station.pulso.call("POST", path, readings, key=ADMIN_KEY).status == 201


def test_the_weather_now_is_on_the_card_and_the_page_in_either_units(ui, pulso):
    station = pulso.add_station(nombre="Roof", zona=zone_at_noon())
    wind = {"viento": 16.1, "rafaga": 32.2, "direccionViento": 225}
    station.post(
        [station.reading(ago(hours=hour), 20, presion=1010 + hour, lluvia=6.35, **wind) for hour in range(4)]
    )
    ui.open()
    southwest = ui.words("SW", "SO")
    expect(ui.card("Roof").locator("dd")).to_have_text(
        [re.compile(r"↘ 1,?010\.0\shPa"), f"{southwest} 16 km/h", "32 km/h", "25.4 mm"]
    )
    ui.card("Roof").click()
    expect(ui(".tile.presion")).to_contain_text(ui.words("Falling, -3.0 hPa in 3 h", "Baja, -3.0 hPa en 3 h"))
    expect(ui(".tile.viento")).to_contain_text(f"{southwest} (225°)")
    expect(ui(".tile.humedad")).to_contain_text("9.3 °C")
    expect(ui("#figure-rose .petal")).to_have_text([f"{southwest}, 10–20 km/h: 100 %"])

    ui.click("Imperial", "Imperial")
    imperial = ["68.0 °F", "50 %", "29.83 inHg", "10 mph", "20 mph", "1.00 in"]
    expect(ui(".tile .figure")).to_have_text(imperial)
    assert {dot["y"] for dot in ui.dots("temperatura")} == {68}
    expect(ui.caption("lluvia")).to_contain_text("1.00 in")
    ui.page.reload()
    expect(ui(".tile .figure")).to_have_text(imperial)


def test_a_month_keeps_every_shower_and_each_extreme(ui, pulso):
    station = pulso.add_station()
    start = ago(days=29)
    station.post(
        [
            station.reading(
                start + timedelta(minutes=5 * step),
                round(15 + 8 * math.sin(step / 46), 1),
                viento=89 if step == 4001 else 20 + step % 7,
                lluvia=1.5 if step % 750 == 333 else 0,
            )
            for step in range(29 * 288)
        ]
    )
    ui.open(f"{station.id}?period=30d")
    expect(ui.caption("viento")).to_contain_text(ui.words("20 to 89 km/h", "de 20 a 89 km/h"))
    expect(ui.caption("lluvia")).to_contain_text("16.5 mm")
    assert [dot["y"] for dot in ui.dots("lluvia")] == [0, 1.5, 1.5, 0] * 11
    assert (
        ui.chart("viento", "Math.max(...chart.data.datasets.flatMap(set => set.data.map(dot => dot.y)))")
        == 89
    )
    _, rows = ui.download("#csv")
    assert max(float(row["viento"]) for row in rows) == 89
    assert sum(float(row["lluvia_caida"] or 0) for row in rows) == 16.5


def test_an_imported_year_is_charted_by_any_period_after_a_live_reading(ui, pulso):
    station = pulso.add_station(estacionId="OLD", zona="UTC")
    days = [datetime(2013, 1, 1, 12, tzinfo=UTC) + timedelta(days=day) for day in range(0, 365, 2)]
    import_readings(
        station, [station.reading(day, day.month + day.day / 100, lluvia=day.month) for day in days]
    )
    ui.open("OLD")
    ui("#no-history a").click()
    expect(ui("#period-to")).to_have_value("2013-12-31")
    station.post(station.reading(ago(), 5))

    def expect_period(start, end, count):
        expect(ui("#history-note")).to_contain_text(re.compile(rf"^{count} (reading|lectura)"))
        assert ui.fragment == f"OLD?from={start}&to={end}"
        expect(ui("#period-from")).to_have_value(start)

    ui.click("Earlier period", "Periodo anterior")
    expect_period("2013-12-18", "2013-12-24", 3)
    ui.click("Year", "Año")
    expect_period("2013-01-01", "2013-12-31", 183)
    expect(ui.caption("temperatura")).to_contain_text(ui.words("1.0 to 12.3 °C", "de 1.0 a 12.3 °C"))
    name, rows = ui.download("#csv")
    assert (name, len(rows)) == ("OLD_2013-01-01_2013-12-31.csv", 183)

    expect(ui("#records div").first).to_contain_text(re.compile(r"12\.3\s°C31 (Dec|dic\.?) 2013"))
    expect(ui("#months tbody tr")).to_have_count(13)
    february = ui("#months tbody tr").nth(1)
    expect(february.locator("td")).to_have_text(
        ["", "2.0 °C", "2.2 °C", "2.3 °C", "50 %", "28.0 mm", "14", "14"]
    )
    february.get_by_role("link").click()
    expect_period("2013-02-01", "2013-02-28", 14)
    expect(ui("#chart-temperatura")).to_be_in_viewport()
    ui.click("Later period", "Periodo siguiente")
    expect_period("2013-03-01", "2013-03-31", 15)
    for passing in ("2013-01-31", "2013-03-10"):  # as digits are typed, the end may pass the start
        ui("#period-to").fill(passing)
    expect_period("2013-03-01", "2013-03-10", 5)
    ui("#daily summary").click()
    expect(ui("#daily-table tbody tr")).to_have_count(5)
    ui.page.go_back()
    expect_period("2013-02-01", "2013-02-28", 14)

    ui.click("All time", "Todo")
    expect(ui("#history-note")).to_contain_text("184")
    expect(ui("#period-from")).to_have_value("2013-01-01")


def test_expired_readings_are_charted_from_their_summaries(ui, pulso):
    station = pulso.add_station(zona="UTC")
    noon = ago(days=100).replace(hour=12)
    station.post([station.reading(noon + timedelta(hours=hour), hour / 2) for hour in range(0, 49, 6)])
    ui.open(f"{station.id}?period=all")
    expect(ui.caption("temperatura")).to_contain_text(ui.words("0.0 to 24.0 °C", "de 0.0 a 24.0 °C"))
    expect(ui("#history-note")).to_contain_text(ui.words("some have expired", "algunas ya caducaron"))
    assert len(ui.dots("temperatura")) == len(ui.download("#daily-csv")[1]) == 3


@once
def test_charts_are_in_station_time_show_gaps_and_zoom_by_dragging(ui, pulso):
    station = pulso.add_station(zona="Asia/Kathmandu")
    station.post([station.reading(ago(hours=hour)) for hour in range(200) if not 5 < hour < 12])
    ui.open(station.id)
    assert sum(math.isnan(dot["y"]) for dot in ui.dots("temperatura")) == 1
    ticks = ui.chart("temperatura", "chart.scales.x.ticks.map(tick => [tick.value, tick.label])")
    assert len(ticks) >= 8
    for value, label in ticks:
        local = datetime.fromtimestamp(value / 1000, UTC) + timedelta(hours=5, minutes=45)
        assert label.startswith(f"{local:%H:%M}" if local.hour else f"{local.day} ")

    ui.open(f"{station.id}?from={ago(days=7).date()}&to={ago(days=1).date()}")
    expect(ui("#history-note")).to_have_text(re.compile(r"1\d\d readings"))
    canvas = ui("#chart-temperatura")
    start, end = ui.chart(
        "temperatura", "[2.5 / 7, 4.5 / 7].map(share => chart.scales.x.getPixelForDecimal(share))"
    )
    canvas.drag_to(canvas, source_position={"x": start, "y": 50}, target_position={"x": end, "y": 50})
    expect(ui("#history-note")).to_have_text("72 readings")
    assert ui.fragment == f"{station.id}?from={ago(days=5).date()}&to={ago(days=3).date()}"


def test_a_reading_a_period_and_an_import_are_deleted(ui, pulso):
    zone = ZoneInfo(zone_at_noon())
    station, end = pulso.add_station(zona=zone.key), ago()
    station.post(
        [
            station.reading(end - timedelta(minutes=step), 45 if step == 17 else 20, lluvia=1)
            for step in range(20)
        ]
    )
    import_readings(station, [station.reading(ago(hours=5), lluvia=10)], "wrongzone.csv")
    ui.open(station.id)
    ui("#corrections summary").click()
    expect(ui("#sign-in-note")).to_be_visible()
    expect(ui("#corrections button:visible", ui.words("Delete", "Borrar"))).to_have_count(0)
    ui.sign_in()
    ui.page.keyboard.press("Escape")

    ui.click("Older", "Más antiguas")
    expect(ui("#readings-table tbody tr")).to_have_count(6)
    ui("#readings-until").fill(f"{(end - timedelta(minutes=17)).astimezone(zone):%Y-%m-%dT%H:%M}")
    expect(ui("#readings-table tbody tr")).to_have_count(4)
    ui("#readings-table tr", "45.0 °C").get_by_role("button").click()
    ui.confirm(ui.words("Delete the reading of", "¿Borrar la lectura del"))
    expect(ui("#records div").first).to_contain_text("20.0 °C")
    expect(ui(".tile.lluvia")).to_contain_text("29.0 mm")

    ui.click("Delete wrongzone.csv", "Borrar wrongzone.csv")
    ui.confirm("wrongzone.csv")
    expect(ui(".tile.lluvia")).to_contain_text("19.0 mm")
    expect(ui("#station-age")).to_contain_text(ui.words("19 today", "19 hoy"))
    expect(ui("#imports-box")).to_be_hidden()

    ui.click("Delete this period", "Borrar este periodo")
    ui.click("Cancel", "Cancelar")
    assert station.get()["lecturasHoy"] == 19
    ui.click("Delete this period", "Borrar este periodo")
    ui.confirm(ui.words("Delete 19 readings of Azotea?", "¿Borrar 19 lecturas de Azotea?"))
    expect(ui("#station-age")).to_contain_text(ui.words("0 today", "0 hoy"))
    expect(ui("#no-history")).to_be_visible()
    expect(ui("#climate")).to_be_hidden()


def test_what_consoles_send_reaches_the_page(ui, pulso):
    def station_that_sends(name, fields):
        station = pulso.add_station(estacionId=name, nombre=name, zona=zone_at_noon())
        console = "PASSKEY=0123456789ABCDEF0123456789ABCDEF&stationtype=GW2000A_V3.1.2&tempinf=70&humidity=40"
        for when, values in fields.items():
            packet = f"{console}&dateutc={iso(when)[:19].replace('T', '+')}&{values}&freq=868M&model=GW2000A"
            assert pulso.call("POST", f"/data/report/{name}/{station.key}/", packet.encode()).status == 200

    station_that_sends("PIEZO", {ago(): "tempf=50&dailyrainin=0.000&drain_piezo=0.500"})
    station_that_sends("HOURLY", {ago(hours=1): "tempf=50&rainin=0", ago(): "tempf=50&rainin=0.2"})
    station_that_sends("LATE", {ago(days=100): "tempf=-25.06"})
    ui.open()
    expect(ui.card("PIEZO")).to_contain_text("12.7 mm")
    expect(ui.card("HOURLY")).to_contain_text("5.1 mm")
    expect(ui.card("LATE")).to_contain_text(ui.words("Silent, 100 days ago", "Sin señal, hace 100 días"))
    ui.card("LATE").click()
    expect(ui("#records")).to_contain_text("-31.7 °C")


@pytest.mark.parametrize("viewer", [Viewer("es", PHONE)], ids=str)
def test_an_airport_s_running_total_of_rain_counts_once(ui, pulso, tmp_path):
    rows = [
        f"JFK,2021-09-01 20:{minute},70.0,90.0,{rain}" for minute, rain in ((10, 0.4), (30, 0.8), (51, 1.0))
    ]
    (tmp_path / "asos.csv").write_text("\n".join(["station,valid,tmpf,relh,p01i", *rows]))
    import_file(pulso, tmp_path / "asos.csv", "--station", "JFK", "--zone", "UTC")
    ui.open("JFK?period=all")
    expect(ui.caption("lluvia")).to_contain_text("25.4 mm en total")


@once
def test_the_csv_of_a_month_at_16_seconds_is_whole(ui, pulso):
    station = pulso.add_station()
    start, count = ago(days=29), 29 * 86_400 // 16
    for first in range(0, count, 20_000):
        steps = range(first, min(first + 20_000, count))
        assert (
            station.post([station.reading(start + timedelta(seconds=16 * step)) for step in steps]).status
            == 201
        )
    ui.open(f"{station.id}?period=30d")
    assert len(ui.download("#csv")[1]) == count


@pytest.mark.shared
@once
def test_new_york_s_year_and_a_week_of_it(ui, pulso):
    path = SHARED / "weather/nycflights13-weather.csv"
    import_file(pulso, path, "--station-column", "origin", "--zone", "America/New_York")
    live = {"estacionId": "EWR", "temperatura": 1, "humedad": 50}
    assert pulso.call("POST", "/api/lecturas", live, key=ADMIN_KEY).status == 201
    ui.open("EWR?from=2013-01-01&to=2013-12-31")
    expect(ui.caption("temperatura")).to_contain_text("-11.7 to 37.8 °C")
    expect(ui("#history-note")).to_contain_text("8,703 readings")
    ui.open("EWR?from=2013-06-03&to=2013-06-09")
    expect(ui("#history-note")).to_have_text("168 readings")
    assert len(ui.dots("temperatura")) == 168
