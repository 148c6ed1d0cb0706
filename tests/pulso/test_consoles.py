"""Uploads as stations' firmware sends them, and the faults that other receivers have had with them."""

from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from harness.pulso import ago, iso

pytestmark = pytest.mark.sanitized
WUNDERGROUND = "/weatherstation/updateweatherstation.php"
MIDNIGHT = datetime.combine(ago(days=3).date(), time(), ZoneInfo("America/Lima"))


def upload(station, fields, when=None):
    date = iso(when)[:19].replace("T", "+") if when else "now"
    return station.pulso.get(f"{WUNDERGROUND}?ID={station.id}&PASSWORD={station.key}&dateutc={date}&{fields}")


def values(station):
    return {
        name: value for name, value in station.get()["ultima"].items() if name not in ("estacionId", "ts")
    }


def test_weather_underground(station):
    fields = "tempf=68&humidity=40&indoortempf=90&baromin=29.92&windspeedmph=10&winddir=270"
    fields += "&rainin=9&dailyrainin=0.1"
    assert upload(station, fields).text == "success\n"
    expected = {
        "temperatura": 20,
        "humedad": 40,
        "presion": 1013.2,
        "viento": 16.09,
        "direccionViento": 270,
        "lluviaDia": 2.54,
    }
    assert values(station) == pytest.approx(expected, abs=0.01)


def test_the_metric_dialect(station):
    upload(station, "outtemp=12.5&outhumi=80&intemp=22&absbaro=672.1&dailyrain=3")
    assert values(station) == {"temperatura": 12.5, "humedad": 80, "presion": 672.1, "lluviaDia": 3}


def test_ecowitt_has_its_key_in_the_path(station):
    body = (
        b"PASSKEY=" + b"AB" * 16 + b"&dateutc=now&tempinf=77&humidityin=1&tempf=32.0&humidity=&drain_piezo=1"
    )
    for path in ("/data/report/", f"/data/report/{station.id}/", f"/data/report/{station.id}/wrong/"):
        answer = station.pulso.call("POST", path, body)
        assert answer.status == 401 and answer.text.startswith("INVALIDPASSWORDID")
    assert station.pulso.call("POST", f"/data/report/{station.id}/{station.key}/", body).status == 200
    assert values(station) == {"temperatura": 0, "humedad": None, "lluviaDia": 25.4}
    assert station.key not in station.pulso.log


@pytest.mark.parametrize(
    "spelling",
    [
        "%Y-%m-%d+%H%%3A%M%%3A%S",
        "%Y-%m-%d%%20%H:%M:%S",
        "%Y-%-m-%-d%%20%-H:%-M:%-S",
        "%Y-%m-%d+%H:+%M:+%S",
        "%Y-%m-%d %H:%M:%S",
    ],
)
def test_spellings_of_the_time(station, spelling):
    when = ago(days=2).replace(hour=3, minute=2, second=1)
    target = (
        f"{WUNDERGROUND}?ID={station.id}&PASSWORD={station.key}&tempf=50&dateutc={when.strftime(spelling)}"
    )
    station.pulso.send_bytes(f"GET {target} HTTP/1.0\r\n\r\n")
    assert station.get()["ultima"]["ts"] == iso(when)


@pytest.mark.parametrize(
    "request_text",
    [
        "GET /weatherstation/updateweatherstation.php{login}&tempf=50 HTTP/1.0\r\nConnection: Close\r\n\r\n",
        "GET /weatherstation/updateweatherstation.asp?{login}&tempf=50 HTTP/1.1\r\nHost:pulso\r\n\r\n",
        "GET /data/report/{login}&tempf=50 HTTP/1.1\r\n\r\n",
        "GET {login}&tempf=50 HTTP/1.1\r\n\r\n",
        "GET ?&{login}&tempf=50 HTTP/1.1\r\n\r\n",
        "GET data/report/{path}&PASSKEY=AA:BB&tempf=50 HTTP/1.1\r\n\r\n",
        "GET /data/report/{path}/?&PASSKEY=AA:BB\r\n&tempf=50 HTTP/1.1\r\nHost: pulso\r\n\r\n",
        "GET /weatherstation/updateweatherstation?{login}&tempf=50\r\n",
        "GET /weatherstation/updateweatherstation?{login}&software=my sketch&tempf=50\n\n",
        "POST /data/report/{path} HTTP/1.1\r\nHOST: pulso\r\nContent-Length: 8 \r\n\r\ntempf=50",
        "POST /data/report/{path} HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n8\r\ntempf=50\r\n0\r\n\r\n",
    ],
)
def test_requests_that_are_not_quite_http(station, request_text):
    login, path = f"ID={station.id}&PASSWORD={station.key}", f"{station.id}/{station.key}"
    assert station.pulso.send_bytes(request_text.format(login=login, path=path)).text == "success\n"
    assert values(station)["temperatura"] == 10


def test_an_observation_split_over_packets_is_shown_whole(station):
    upload(station, "tempf=50&humidity=60")
    upload(station, "windspeedmph=0")
    assert upload(station, "indoortempf=70").text == "success\n"
    assert values(station) == {"temperatura": 10, "humedad": 60, "viento": 0}


@pytest.mark.parametrize("hours_behind", [-9, 200_000])
def test_a_packet_from_a_wrong_clock_takes_its_time_of_arrival(station, hours_behind):
    upload(station, "tempf=50", ago(hours=hours_behind))
    assert iso(ago(minutes=1)) < station.get()["ultima"]["ts"] < iso(ago(minutes=-1))
    upload(station, "tempf=59")
    assert values(station)["temperatura"] == 15


@pytest.mark.parametrize("missing", ["-9999", "-9999.0", "-3277", "nan", "--"])
def test_a_missing_temperature_leaves_the_other_values(station, missing):
    assert upload(station, f"tempf={missing}&humidity=44").text.startswith("success")
    assert values(station) == {"temperatura": None, "humedad": 44}


def rain_by_day(station, totals):
    for minutes, millimetres in totals:
        upload(station, f"dailyrain={millimetres}", MIDNIGHT + timedelta(minutes=minutes))
    return [(day["lecturas"], day["lluvia"]) for day in station.get("/resumenes")]


def test_repeated_packets_out_of_order_add_no_rain(station):
    packets = [(600, 1), (620, 3), (610, 2), (600, 1), (620, 3), (610, 2), (600, 1)]
    assert rain_by_day(station, packets) == [(3, 3)]


@pytest.mark.parametrize("reset", [-5, 0, 10, 300])
def test_a_reset_adds_no_rain_and_leaves_yesterday_alone(station, reset):
    totals = [(minutes, 7 if minutes < reset else 0) for minutes in (-10, -5, 0, 10, 300)]
    days = rain_by_day(station, [(-600, 0), *totals, (400, 0.5)])
    assert days == [(3, 7), (4, 0.5)]


def test_a_gauge_that_drops_out_adds_no_rain(station):
    assert rain_by_day(station, enumerate([0, 20, 0, 20, 0, 0, 21], start=600)) == [(7, 21)]
