"""The network's page: cards, counts, search, order, comparison and the day's extremes."""

import re
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from harness.pulso import ago, zone_at_noon
from playwright.sync_api import expect

pytestmark = pytest.mark.browser


def test_a_day_simulated_four_times_is_one_day(ui, pulso):
    ui.open()
    expect(ui(".card.never")).to_have_count(5)
    for _ in range(4):
        with ui.page.expect_response(re.compile("api/simular")):
            ui.click("Simulate 24 hours", "Simular 24 horas")
        expect(ui("#simulate-day")).not_to_have_attribute("aria-busy", "true")
    expect(ui(".card.live")).to_have_count(5)
    expect(ui("#legend tbody tr")).to_have_count(5)
    ui.card("Cercado").click()
    dots = ui.dots("temperatura")
    assert len(dots) in (47, 48)  # the oldest leaves the chart when a half hour strikes
    assert all(-30 < dot["y"] < 50 for dot in dots)
    days = pulso.get("/api/estaciones/TAC-CERCADO/resumenes").data
    assert sum(day["lecturas"] for day in days) in (48, 49)


def test_the_console_has_values_and_counts_and_the_model_has_types_and_the_ttl(ui):
    ui.open()
    ui.click("Simulate a round", "Simular una ronda")
    insert = ui("#console code", "INSERT INTO lecturas_por_estacion_dia")
    expect(insert).to_contain_text(re.compile(r"VALUES \('TAC-\w+', '\d{4}-\d\d-\d\d'"))
    expect(insert).to_contain_text(ui.words("-- 5 runs", "-- 5 veces"))
    expect(ui("#console code", "SELECT").first).to_contain_text(
        re.compile(ui.words(r"\d rows?", r"\d filas?"))
    )
    readings = ui("#model figure", "lecturas_por_estacion_dia")
    expect(readings).to_contain_text(ui.words("TTL: 30 days", "TTL: 30 días"))
    expect(readings.locator("li.descending")).to_contain_text("timestamp")
    expect(ui("#model figure", "extremos_por_dia")).to_contain_text("30 °C")
    assert "" not in ui("#model figcaption").all_inner_texts()


def test_stations_are_counted_filtered_and_sorted(ui, pulso):
    zone = ZoneInfo(f"Etc/GMT{(ago().hour + 11) % 24 - 12:+}")  # where the day is one to two hours old
    midnight = datetime.now(zone).replace(hour=0, minute=0, second=0, microsecond=0)
    stopped = pulso.add_station(nombre="Stopped", zona=zone.key)
    stopped.post([stopped.reading(midnight + timedelta(minutes=minute), 10) for minute in range(-30, 2)])
    dead = pulso.add_station(nombre="Dead")
    dead.post(dead.reading(ago(days=40)))
    for name, degrees in (("Cold", -0.04), ("Warm", 25)):
        station = pulso.add_station(nombre=name)
        station.post(station.reading(ago(), degrees))

    ui.open()
    expect(ui("#states b")).to_have_text(["9", "2", "2", "5"])
    expect(ui.card("Cold").locator(".degrees")).to_have_text("0.0°")
    ui.click("Silent 2", "Sin señal 2")
    expect(ui(".card.silent .name")).to_have_text(["Dead", "Stopped"])
    expect(ui.card("Dead")).to_contain_text(ui.words("Silent, 40 days ago", "Sin señal, hace 40 días"))
    ui.click("Never heard 5", "Sin lecturas 5")
    expect(ui(".card.never")).to_have_count(5)
    ui.click("Live 2", "Activas 2")
    expect(ui(".card .name")).to_have_text(["Cold", "Warm"])
    ui("#sort").select_option(label=ui.words("Warmest first", "Más cálidas"))
    expect(ui(".card .name")).to_have_text(["Warm", "Cold"])
    ui.page.reload()
    expect(ui(".card .name")).to_have_text(["Warm", "Cold"])


def test_search_is_blind_to_accents_case_and_spaces(ui, pulso):
    pulso.add_station(nombre="San José")
    pulso.add_station(nombre="Ñaña")
    ui.open()
    for typed, name in {
        "jose": "San José",
        "ñaña": "Ñaña",
        "ALBARRACÍN": "Gregorio",
        "cercado ": "Cercado",
    }.items():
        ui("#search").fill(typed)
        expect(ui(".card .name")).to_have_text([name])
    ui("#search").fill("")
    ui("#search").press_sequentially("san jo&x")
    expect(ui("#cards")).to_have_text(ui.words("No stations.", "Ninguna estación."))
    expect(ui("#search")).to_have_value("san jo&x")


def test_a_station_past_the_first_page_comes_into_view_and_outlasts_a_reload(ui, pulso):
    for number in range(20):
        station = pulso.add_station(estacionId=f"Z-{number:02}", nombre=f"Z {number:02}")
    station.post(station.reading(ago()))
    ui.open()
    ui.click("Next", "Siguiente")
    expect(ui(".card")).to_have_count(5)
    ui.card("Z 19").click()
    expect(ui("#station-title")).to_be_in_viewport()
    expect(ui("#chart-temperatura")).to_be_in_viewport()
    ui("#back").press("Enter")
    expect(ui.card("Z 19")).to_be_focused()
    ui.page.keyboard.press("Enter")
    ui.click("7 days", "7 días")
    ui.page.reload()
    expect(ui("#station-title")).to_have_text("Z 19")
    expect(ui.button("7 days", "7 días")).to_have_attribute("aria-pressed", "true")


def test_stations_share_a_chart(ui, pulso):
    for name, degrees in (("A", 10), ("B", 20), ("C", 30)):
        station = pulso.add_station(estacionId=name, nombre=f"Roof {name}")
        station.post([station.reading(ago(hours=hour), degrees + hour, lluvia=hour) for hour in range(4)])
    ui.open("A")
    ui("#compare-link").click()
    expect(ui("#legend tbody th")).to_have_text(["Roof A"])
    expect(ui("#chart-comparison")).to_be_in_viewport()
    ui("#compare-add").select_option("C")
    expect(ui("#legend tbody tr", "Roof C").locator("td")).to_have_text(
        ["30.0 °C", "31.5 °C", "33.0 °C", "×"]
    )
    assert [[dot["y"] for dot in ui.dots("comparison", line)] for line in (0, 1)] == [
        [13, 12, 11, 10],
        [33, 32, 31, 30],
    ]
    ui("#compare-chart").select_option("lluvia")
    ui.page.reload()
    expect(ui("#legend td", "mm")).to_have_text(["6.0 mm", "6.0 mm"])
    assert ui.dots("comparison")[-1]["y"] == 6
    ui.click("Remove A", "Quitar A")
    expect(ui("#legend tbody th")).to_have_text(["Roof C"])


def test_which_stations_passed_a_threshold(ui, pulso):
    zone = ZoneInfo(zone_at_noon())
    weather = {"Hot": (31.2, {}), "Mild": (28.5, {"rafaga": 75}), "Icy": (-2, {"lluvia": 22})}
    for name, (degrees, more) in weather.items():
        station = pulso.add_station(nombre=name, zona=zone.key)
        station.post([station.reading(ago(hours=1), degrees, **more), station.reading(ago(), 15)])
    station.post(station.reading(ago(days=1), 35))

    ui.open()
    expect(ui("#extremes li")).to_have_text(["Hot31.2 °C", "Icy-2.0 °C", "Mild75 km/h", "Icy22.0 mm"])
    expect(ui(".extreme.calor")).to_contain_text(ui.words("30 °C or more", "30 °C o más"))
    ui("#extremes-panel summary").click()
    ui.field("calor").fill("28,5")
    ui.page.keyboard.press("Enter")
    expect(ui(".extreme.calor a")).to_have_text(["Hot", "Mild"])
    ui.click("Use the network's", "Usar los de la red")
    expect(ui(".extreme.calor a")).to_have_text(["Hot"])
    yesterday = ago(days=1).astimezone(zone).date().isoformat()
    ui("#extremes-day").fill(yesterday)
    expect(ui("#extremes li")).to_have_text(["Icy35.0 °C"])
    ui("#extremes a").click()
    expect(ui("#period-from")).to_have_value(yesterday)
    expect(ui.caption("temperatura")).to_contain_text("35.0 °C")
