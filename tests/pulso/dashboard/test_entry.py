"""The form for a reading."""

import re

import pytest
from harness.pulso import ago
from playwright.sync_api import expect

pytestmark = pytest.mark.browser


def temperatures(pulso, station_id):
    return [reading["temperatura"] for reading in pulso.get(f"/api/estaciones/{station_id}/lecturas").data]


def test_the_chosen_station_gets_what_was_typed(ui, pulso):
    pulso.call("POST", "/api/lecturas", {"estacionId": "TAC-ALIANZA", "temperatura": 7, "humedad": 30})
    ui.open()
    ui.field("estacionId").select_option("TAC-POCOLLAY")
    ui.field("temperatura").press_sequentially("2,5")
    ui.click("7 days", "7 días")
    ui("#search").fill("alianza")
    expect(ui(".card")).to_have_count(1)
    ui.card("Alianza").click()
    ui.click("30 days", "30 días")
    expect(ui("#chart-temperatura")).to_be_visible()
    ui.click("Save", "Guardar")
    expect(ui("#notice")).to_have_text(
        ui.words("The reading is saved to Pocollay.", "Lectura guardada en Pocollay.")
    )
    assert (temperatures(pulso, "TAC-POCOLLAY"), temperatures(pulso, "TAC-ALIANZA")) == ([2.5], [7])


def test_a_double_click_or_a_retry_saves_one_reading_whatever_the_viewer_s_clock(ui, pulso):
    ui.page.clock.set_system_time(ago(days=-3))
    ui.open("TAC-CERCADO")
    ui.field("temperatura").fill("10")
    ui.button("Save", "Guardar").dblclick()
    expect(ui.field("temperatura")).to_have_value("")
    ui.click("Save", "Guardar")
    expect(ui(".problem:visible")).to_have_count(0)

    def lose_the_reply(route):
        assert route.fetch().status == 201
        route.abort()

    ui.page.route("**/api/lecturas", lose_the_reply, times=1)
    ui.field("temperatura").fill("11")
    ui.click("Save", "Guardar")
    ui.expect_problem("Pulso cannot be reached.", "Sin conexión con Pulso.")
    ui.click("Save", "Guardar")
    expect(ui.field("temperatura")).to_have_value("")
    assert temperatures(pulso, "TAC-CERCADO") == [10, 11]
    expect(ui("#station-age")).to_contain_text(re.compile(ui.words("^now", "^ahora")))


def test_mistakes_are_told_in_the_page_s_language_and_units(ui, pulso):
    station = pulso.add_station()
    ui.open(station.id)

    def save(degrees):
        ui.field("temperatura").fill(degrees)
        ui.page.keyboard.press("Enter")

    save("")
    ui.expect_problem(
        "Type the temperature, the humidity or both.", "Escribe la temperatura, la humedad o ambas."
    )
    save("2,5,1")
    ui.expect_problem(
        "Temperature: type a number, such as 2.5 or 2,5.", "Temperatura: escribe un número, como 2,5 o 2.5."
    )
    ui.field("clave").fill("contraseña €")
    save("20")
    ui.expect_problem("That key is not right.", "Esa clave no es correcta.")
    ui.field("clave").fill(station.key)
    save("99")
    ui.expect_problem(
        "Temperature: this must be from -90 °C to 60 °C.", "Temperatura: debe estar entre -90 °C y 60 °C."
    )
    expect(ui.field("temperatura")).to_have_attribute("aria-invalid", "true")
    ui.click("Imperial", "Imperial")
    save("150")
    ui.expect_problem(
        "Temperature: this must be from -130 °F to 140 °F.", "Temperatura: debe estar entre -130 °F y 140 °F."
    )
    save("-4")
    expect(ui(".tile.temperatura .figure")).to_have_text("-4.0 °F")
    assert temperatures(pulso, station.id) == [-20]


def test_a_reading_from_elsewhere_appears_and_leaves_the_focus_alone(ui, pulso):
    ui.open()
    ui.card("Candarave").focus()
    pulso.call("POST", "/api/lecturas", {"estacionId": "TAC-CANDARAVE", "temperatura": 7, "humedad": 30})
    expect(ui.card("Candarave")).to_contain_text("7.0°")
    expect(ui.card("Candarave")).to_be_focused()
