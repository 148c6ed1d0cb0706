import math
import shutil
from datetime import UTC, datetime, timedelta

import pytest
from harness.programs import Sibila
from harness.pulso import ADMIN_KEY, Pulso, ago
from playwright.sync_api import expect, sync_playwright

pytestmark = pytest.mark.browser
HOSTILE = "<img src=x onerror=\"document.title='hacked'\">"
expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium")
    assert path, "Chromium is not on the PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser):
    """Opens the dashboard. It must throw nothing, and fetch nothing from elsewhere."""
    faults, pages = [], []

    def open_page(pulso, fragment="", **options):
        page = browser.new_page(**{"locale": "en-GB", "timezone_id": "Asia/Tokyo"} | options)
        pages.append(page)
        page.on("pageerror", faults.append)
        page.on("request", lambda request: request.url.startswith(pulso.url) or faults.append(request.url))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.goto(f"{pulso.url}/#{fragment}")
        expect(page.locator("#history")).to_be_visible()
        return page

    yield open_page
    for page in pages:
        page.close()
    assert faults == []


def chart(page, expression):
    return page.evaluate(f"(chart => {expression})(Chart.getChart('chart-temperatura'))")


def test_a_simulated_day_fills_the_cards_the_chart_and_the_console(visit, fresh):
    page = visit(fresh)
    expect(page.locator(".card.silent")).to_have_count(5)
    page.get_by_role("button", name="Simulate 24 hours").click()
    expect(page.locator(".card.silent")).to_have_count(0)
    expect(page.locator("#chart-temperatura")).to_be_visible()
    assert chart(page, "chart.data.datasets[0].data.length") == 48
    expect(page.locator("#console li").first).to_contain_text("INSERT INTO lecturas_por_estacion_dia")
    expect(page.locator("#model h3")).to_have_count(4)


def test_a_reading_by_keyboard_and_one_from_elsewhere(visit, fresh):
    page = visit(fresh)
    card = page.locator(".card", has_text="Candarave")
    card.press("Enter")
    expect(page.locator("#history-title")).to_have_text("Candarave")
    page.get_by_label("Temperature (°C)").focus()
    for key in ("9", "9", "Tab", "4", "0", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#notice")).to_contain_text("outside -30 to 50")
    page.get_by_label("Temperature (°C)").fill("-3.5")
    page.keyboard.press("Enter")
    expect(card).to_contain_text("-3.5°")
    card.focus()
    fresh.call("POST", "/api/lecturas", {"estacionId": "TAC-CANDARAVE", "temperatura": 7, "humedad": 30})
    expect(card).to_contain_text("7.0°")
    expect(card).to_be_focused()


def test_a_station_with_a_hostile_name_is_added_connected_and_retired(visit, fresh):
    page = visit(fresh)
    page.get_by_role("button", name="Manage").click()
    page.get_by_label("Admin key", exact=True).fill("wrong")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("not right")
    page.get_by_label("Admin key", exact=True).fill(ADMIN_KEY)
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Add a station").click()
    for label, text in {"Id": "ROOF", "Name": HOSTILE, "District": HOSTILE}.items():
        page.get_by_label(label, exact=True).fill(text)
    page.keyboard.press("Enter")
    expect(page.locator("#setup h2")).to_have_text(f"Connect {HOSTILE}")
    path = page.locator("#setup code", has_text="/data/report/").inner_text()
    assert fresh.call("POST", path, b"tempf=50&humidity=1").text == "success\n"
    page.keyboard.press("Escape")
    page.locator(".card", has_text=HOSTILE).click()
    expect(page.locator("#history-title")).to_have_text(HOSTILE)
    page.get_by_role("button", name="Manage").click()
    expect(page.locator("#roster-list")).to_contain_text(HOSTILE)
    assert (page.locator("img").count(), page.title()) == (1, "Pulso")
    page.get_by_role("button", name="Retire ROOF").click()
    expect(page.locator(".card")).to_have_count(5)


def test_charts_are_in_station_time_and_show_gaps(visit, fresh):
    station = fresh.add_station(zona="Asia/Kathmandu")
    station.post([station.reading(ago(hours=hour)) for hour in range(200) if not 5 < hour < 12])
    page = visit(fresh, station.id)
    assert sum(math.isnan(y) for y in chart(page, "chart.data.datasets[0].data.map(point => point.y)")) == 1
    for value, label in chart(
        page, "chart.scales.x.ticks.filter(t => !t.major).map(t => [t.value, t.label])"
    ):
        assert label == f"{datetime.fromtimestamp(value / 1000, UTC) + timedelta(hours=5, minutes=45):%H}:00"
    assert chart(page, "chart.scales.x.ticks.length") >= 4
    for name, points in (("7 days", 168 - 6), ("30 days", 200 - 6)):
        page.get_by_role("button", name=name).click()
        expect(page.get_by_role("button", name=name)).to_have_attribute("aria-pressed", "true")
        assert chart(page, "chart.data.datasets[0].data.filter(point => point.y).length") == points


def test_language_and_theme_follow_the_browser_and_then_the_user(visit, fresh):
    page = visit(fresh, locale="es-PE", color_scheme="dark")
    expect(page.locator("#stations-title")).to_have_text("Estaciones")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    page.get_by_role("button", name="Claro").click()
    page.get_by_role("button", name="English").click()
    page.reload()
    expect(page.locator("#stations-title")).to_have_text("Stations")
    expect(page.locator("html")).to_have_attribute("data-theme", "light")


def test_many_stations_on_a_phone(visit, fresh):
    for number in range(25):
        fresh.add_station(estacionId=f"Z-{number:02}", nombre="W" * 100)
    fresh.call("POST", "/api/simular?rondas=48")
    page = visit(fresh, viewport={"width": 340, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
    page.get_by_role("button", name="Next").click()
    expect(page.locator(".card")).to_have_count(10)
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
    page.locator("#search").fill("candar")
    expect(page.locator(".card")).to_have_count(1)


def test_a_lost_database_is_shown_until_it_is_back(visit, tmp_path):
    with Sibila(tmp_path) as database, Pulso(database.url) as pulso:
        page = visit(pulso)
        database.kill()
        expect(page.locator("#engine")).to_have_text("Database unavailable")
        database.start()
        expect(page.locator("#engine")).to_contain_text("Sibila")
