"""What holds on every screen: its fit, its language, users' text, and the loss of the database."""

import re

import pytest
from harness.programs import Sibila
from harness.pulso import ADMIN_KEY, Pulso, ago
from playwright.sync_api import expect

from .dashboard import DESKTOP, PHONE, Viewer

pytestmark = pytest.mark.browser
HOSTILE = "<img src=x onerror=\"document.title='hacked'\">" + "W" * 80
both = pytest.mark.parametrize("viewer", [Viewer("en", DESKTOP), Viewer("es", PHONE)], ids=str)


@pytest.mark.parametrize(
    "viewer", [Viewer(language, width) for language in ("en", "es") for width in (DESKTOP, PHONE)], ids=str
)
def test_every_screen_fits_and_users_text_stays_text(ui, pulso):
    station = pulso.add_station(estacionId="W" * 32, nombre=HOSTILE, distrito=HOSTILE)
    weather = {"presion": 1013, "viento": 70, "rafaga": 110, "direccionViento": 292, "lluvia": 30}
    readings = [station.reading(ago(minutes=minute), 35, **weather) for minute in range(3)]
    path = f"/api/lecturas?importacion=first&archivo=%3Cimg%20src=x%3E{'W' * 80}"
    assert pulso.call("POST", path, readings, key=ADMIN_KEY).status == 201

    def expect_sound(*parts):
        for part in parts:
            expect(ui(part, "<img").first).to_be_visible()
        ui.expect_fit()
        assert ui("img").count() == 1
        assert not re.search(r"undefined|NaN|null|\{\d\}", ui("body").inner_text())

    ui.open()
    ui("#extremes-panel summary").click()
    expect_sound(".card", "#legend", "#extremes")
    ui.sign_in()
    expect_sound("#roster")
    ui.click(f"Edit {station.id}", f"Editar {station.id}")
    expect_sound()
    ui.click("Back", "Volver")
    ui.click(f"Connect {station.id}", f"Conectar {station.id}")
    expect_sound("#setup")
    ui.click("Make a new key", "Crear una clave nueva")
    expect_sound("#confirm")
    ui.click("Cancel", "Cancelar")
    ui.click("Close", "Cerrar")
    ui.card("<img").click()
    ui("#daily summary").click()
    ui("#corrections summary").click()
    expect(ui("#daily-table, #readings-table, #months").filter(has_text="35.0 °C")).to_have_count(3)
    expect_sound("#station-title", "#imports")
    assert ui.page.title() == f"{HOSTILE} · Pulso"


@both
def test_a_wrong_address_is_told_or_ignored(ui):
    ui.open("NOWHERE")
    expect(ui("#station-missing")).to_have_text(
        ui.words("There is no station NOWHERE.", "No existe la estación NOWHERE.")
    )
    ui.open("?state=x&sort=y&page=99&day=z&chart=w&compare=NOWHERE,TAC-CERCADO&from=2026-02-30&to=2026-03-01")
    expect(ui(".card")).to_have_count(5)
    expect(ui("#legend tbody th")).to_have_text(["Cercado"])
    expect(ui.button("24 hours", "24 horas")).to_have_attribute("aria-pressed", "true")
    expect(ui("#outage")).to_be_hidden()


@pytest.mark.parametrize("viewer", [Viewer("es", DESKTOP)], ids=str)
def test_language_and_theme_follow_the_browser_and_then_the_user(visit, pulso):
    ui = visit(pulso, color_scheme="dark")
    ui.open()
    expect(ui("#stations-title")).to_have_text("Estaciones")
    expect(ui("html")).to_have_attribute("data-theme", "dark")
    ui.page.get_by_role("button", name="Claro").click()
    ui.page.get_by_role("button", name="English").click()
    for _ in range(2):
        expect(ui(".card").first).to_contain_text("Never heard from")
        expect(ui("#console")).to_contain_text("List the stations")
        expect(ui("html")).to_have_attribute("data-theme", "light")
        ui.page.reload()


@both
def test_without_the_database_ages_advance_and_nothing_looks_live(visit, tmp_path):
    away = ("The database is unavailable.", "La base de datos no está disponible.")
    with Sibila(tmp_path) as database, Pulso(database.url) as pulso:
        pulso.call("POST", "/api/lecturas", {"estacionId": "TAC-CERCADO", "temperatura": 7, "humedad": 30})
        ui, other = visit(pulso), visit(pulso)
        ui.page.clock.install()
        ui.open()
        other.open("TAC-CERCADO")
        expect(ui(".card.live .age")).to_have_text(ui.words("now", "ahora"))
        database.kill()

        expect(ui("#outage")).to_contain_text(ui.words(*away))
        expect(ui("body")).to_have_class("stale")
        ui.page.clock.fast_forward("04:00:00")
        expect(ui(".card.silent .age")).to_contain_text(ui.words("Silent, 4 hr ago", "Sin señal, hace 4 h"))
        ui.field("temperatura").fill("20")
        ui.click("Save", "Guardar")
        ui.expect_problem(*away)
        expect(ui("#outage")).to_be_in_viewport()
        other("#csv").click()
        expect(other("#notice")).to_have_text(ui.words(*away))

        database.start()
        expect(ui("#outage")).to_be_hidden()
        expect(ui(".card.live")).to_have_count(1)


@pytest.mark.parametrize("viewer", [Viewer("en", PHONE)], ids=str)
def test_a_server_that_hangs_is_told_before_its_request_fails(ui):
    ui.page.clock.install()
    ui.open()
    expect(ui("#model figure").first).to_be_visible()
    ui.page.route("**/api/info", lambda _: None)
    with ui.page.expect_request("**/api/info"):
        ui.click("Live 0", "Activas 0")
    ui.page.clock.fast_forward(21_000)
    expect(ui("#outage")).to_contain_text("Pulso is slow to answer.")
    ui.page.unroute_all(behavior="ignoreErrors")


@both
def test_a_replaced_admin_key_stays_dead(visit, tmp_path):
    with Pulso(tmp_path, admin_key="") as first:
        (old_key,) = re.findall(r"admin key.*: (\w{20})\n", first.log)
        assert first.call("GET", "/api/admin", key=old_key).status == 200
    with Pulso(tmp_path):
        pass
    with Pulso(tmp_path, admin_key="") as pulso:
        ui = visit(pulso)
        ui.open()
        ui.click("Manage", "Administrar")
        ui("#login input").fill(old_key)
        ui.page.keyboard.press("Enter")
        ui.expect_problem("That key is not right.", "Esa clave no es correcta.")
