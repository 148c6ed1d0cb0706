"""Manage: stations, their keys, and signing in and out."""

import pytest
from harness.pulso import ADMIN_KEY, ago
from playwright.sync_api import expect

pytestmark = pytest.mark.browser


def test_a_station_is_added_by_keyboard_and_its_key_is_not_lost(ui, pulso):
    pulso.add_station(estacionId="ROOF")
    ui.open()
    ui.sign_in()
    ui.button("Add a station", "Añadir estación").press("Enter")
    ui.page.keyboard.type("roof\n")
    ui.expect_problem("Name: this must be filled in.", "Nombre: falta completarlo.")
    for text in ("Field", "Tacna"):
        ui.page.keyboard.type(text)
        ui.page.keyboard.press("Tab")
    ui.page.keyboard.type(ui.words("3,415\n", "3.415\n"))
    ui.expect_problem("There is a station ROOF already.", "Ya existe la estación ROOF.")
    ui.field("estacionId").fill("FIELD")
    ui.page.keyboard.press("Enter")

    path = ui("#setup code", "/data/report/")
    expect(path).to_be_visible()
    shown = path.inner_text()
    ui.page.keyboard.press("Enter")
    expect(path).to_be_visible()
    ui.page.keyboard.press("Escape")
    expect(ui.card("Field")).to_contain_text("Tacna · 3,415 m")
    ui.click("Manage", "Administrar")
    ui.click("Connect FIELD", "Conectar FIELD")
    expect(path).to_have_text(shown)
    assert pulso.call("POST", shown, b"tempf=50&humidity=1").text == "success\n"

    ui.click("Sign out", "Cerrar sesión")
    assert ADMIN_KEY not in ui.page.evaluate("JSON.stringify([sessionStorage, localStorage])")
    assert shown not in ui.page.content()
    ui.click("Manage", "Administrar")
    expect(ui("#login input")).to_be_focused()
    expect(ui("#login input")).to_have_value("")


def test_a_new_key_and_retiring_are_confirmed_first(ui, pulso):
    station = pulso.add_station(estacionId="ROOF")
    ui.open()
    ui.sign_in()
    ui.click("Retire ROOF", "Retirar ROOF")
    expect(ui.button("Cancel", "Cancelar")).to_be_focused()
    ui.page.keyboard.press("Enter")
    ui.click("Connect ROOF", "Conectar ROOF")
    ui.click("Make a new key", "Crear una clave nueva")
    ui.page.keyboard.press("Escape")
    assert station.post(station.reading(ago())).status == 201

    ui.click("Make a new key", "Crear una clave nueva")
    ui.confirm(ui.words("stops working at once", "deja de servir al instante"))
    expect(ui("#setup")).to_contain_text(ui.words("Copy the key now", "Copia la clave ahora"))
    assert station.post(station.reading(ago())).status == 401
    ui.click("Back", "Volver")
    ui.click("Retire ROOF", "Retirar ROOF")
    ui.confirm(ui.words("Retire Azotea?", "¿Retirar Azotea?"))
    expect(ui.button("Restore ROOF", "Reactivar ROOF")).to_be_focused()
    expect(ui(".card")).to_have_count(5)
    ui("#roster-list a", "Azotea").click()
    expect(ui("#station-about")).to_contain_text(ui.words("retired", "retirada"))
    expect(ui("#admin")).to_be_hidden()


def test_a_demo_station_given_a_key_loses_its_simulated_readings(ui, pulso):
    pulso.call("POST", "/api/simular?rondas=4")
    ui.open("TAC-CERCADO")
    expect(ui("#chart-temperatura")).to_be_visible()
    ui.sign_in()
    ui.click("Connect TAC-CERCADO", "Conectar TAC-CERCADO")
    ui.click("Make a new key", "Crear una clave nueva")
    ui.confirm(ui.words("its simulated readings are deleted", "sus lecturas simuladas se borran"))
    expect(ui("#no-history")).to_contain_text(ui.words("no readings yet", "aún no tiene lecturas"))
    expect(ui("#chart-temperatura")).to_be_hidden()


def test_two_admins_edit_different_fields(ui, pulso):
    station = pulso.add_station(estacionId="ROOF", altitud=562)
    ui.open()
    ui.click("Imperial", "Imperial")
    ui.sign_in()
    ui.click("Edit ROOF", "Editar ROOF")
    expect(ui.field("altitud")).to_have_value("1844")
    pulso.call("PATCH", "/api/estaciones/ROOF", {"distrito": "Calana", "altitud": 850}, key=ADMIN_KEY)
    ui.field("nombre").fill("Terrace")
    ui.page.keyboard.press("Enter")
    expect(ui("#roster-list")).to_contain_text("Terrace")
    saved = station.get()["estacion"]
    assert (saved["nombre"], saved["distrito"], saved["altitud"]) == ("Terrace", "Calana", 850)


def test_the_list_has_every_station_and_its_errors_are_in_view(ui, pulso):
    for number in range(22):
        pulso.add_station(estacionId=f"Z-{number:02}")
    ui.open()
    ui.sign_in()
    ui.page.route("**/api/estaciones/Z-10", lambda route: route.abort())
    ui.click("Retire Z-10", "Retirar Z-10")
    ui.confirm("Azotea")
    ui.expect_problem("Pulso cannot be reached.", "Sin conexión con Pulso.")
    ui("#roster-pager button").last.click()
    expect(ui("#roster-list .quiet")).to_contain_text(["Z-20", "Z-21"])


def test_a_key_that_stops_working_leads_back_to_signing_in(ui):
    ui.open()
    ui.sign_in()
    ui.page.evaluate("sessionStorage.setItem('adminKey', 'one that was replaced')")
    ui.click("Retire TAC-ALIANZA", "Retirar TAC-ALIANZA")
    ui.confirm("Alianza")
    expect(ui("#login input")).to_be_focused()
    ui.expect_problem("That key is not right.", "Esa clave no es correcta.")
    expect(ui("#sign-out")).to_be_hidden()
