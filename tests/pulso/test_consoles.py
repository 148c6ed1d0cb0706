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


# Each console's fields, in its own order, as its owners report them; the values are made up.
WHOLE_PAYLOADS = {
    "easyweather": (
        "GET /weatherstation/updateweatherstation.php?ID={id}&PASSWORD={key}&indoortempf=71.1&tempf=50.0"
        "&dewptf=44.1&windchillf=48.0&indoorhumidity=41&humidity=80&windspeedmph=5.0&windgustmph=10.0&winddir=225"
        "&absbaromin=28.000&baromin=30.000&rainin=0.100&dailyrainin=0.500&weeklyrainin=0.700&monthlyrainin=2.000"
        "&solarradiation=90.10&UV=1&dateutc={date}%20{clock}&softwaretype=EasyWeatherV1.6.9&action=updateraw"
        "&realtime=1&rtfreq=5 HTTP/1.0\r\nHost: pulso\r\nAccept:*/*\r\nConnection: Close\r\n\r\n"
    ),
    "acurite": (
        "GET /weatherstation/updateweatherstation?dateutc={date}+{clock}&action=updateraw&realtime=1&id={id}"
        "&PASSWORD={key}&mt=5N1x31&sensor=00001234&windspeedmph=5&windgustmph=10&winddir=225&rainin=0.10"
        "&dailyrainin=0.50&humidity=80&tempf=50.0&dewptf=44&baromin=30.00&battery=normal&rssi=3 HTTP/1.1\r\n"
        "Host: pulso\r\nUser-Agent: Hub/224\r\nConnection: close\r\n\r\n"
    ),
    "ambient": (
        "GET /data/report/{id}/{key}/&PASSKEY=00:11:22:33:44:55&stationtype=AMBWeatherV4.3.4"
        "&dateutc={date}+{clock}&tempinf=71.1&humidityin=41&baromrelin=30.000&baromabsin=28.000"
        "&tempf=50.0&battout=1&humidity=80"
        "&winddir=225&windspeedmph=5.0&windgustmph=10.0&maxdailygust=31.0&hourlyrainin=0.100&eventrainin=0.700"
        "&dailyrainin=0.500&weeklyrainin=0.700&monthlyrainin=2.000&totalrainin=40.000&solarradiation=90.10&uv=1"
        "&batt_co2=1 HTTP/1.1\r\nHost: pulso\r\nConnection: Close\r\n\r\n"
    ),
}
ECOWITT = (
    "PASSKEY=00112233445566778899AABBCCDDEEFF&stationtype=GW2000A_V3.1.5&runtime=86400&heap=90000"
    "&dateutc={{date}}+{{clock}}&tempinf=71.06&humidityin=41&baromrelin=30.000&baromabsin=28.000&tempf=50.00"
    "&humidity=80&vpd=0.073&winddir=225&winddir_avg10m=200&windspeedmph=5.00&windgustmph=10.00&maxdailygust=31.00"
    "&solarradiation=90.10&uv=1{gauges}&temp1f=90.00&humidity1=20&freq=868M&model=GW2000A&interval=16"
)
BUCKET = (
    "&rainratein=0.000&eventrainin=0.000&hourlyrainin=0.000&dailyrainin={0}&weeklyrainin={0}&monthlyrainin={0}"
    "&yearlyrainin={0}&totalrainin={0}&wh65batt=0"
)
PIEZO = (
    "&rrain_piezo=0.000&erain_piezo=0.000&hrain_piezo=0.000&drain_piezo={0}&wrain_piezo={0}&mrain_piezo={0}"
    "&yrain_piezo={0}&srain_piezo=0&ws90cap_volt=5.2&ws90_ver=143&wh90batt=3.10"
)
WHOLE_PAYLOADS |= {
    f"ecowitt {name}": ECOWITT.format(gauges=gauges)
    for name, gauges in {
        "bucket": BUCKET.format("0.500"),
        "piezo": PIEZO.format("0.500"),
        "piezo beside no bucket": BUCKET.format("0.000") + PIEZO.format("0.500"),
        "bucket beside no piezo": BUCKET.format("0.500") + PIEZO.format("0.000"),
    }.items()
}


@pytest.mark.parametrize("console", WHOLE_PAYLOADS)
def test_whole_payloads(station, console):
    when = MIDNIGHT + timedelta(hours=9)
    text = WHOLE_PAYLOADS[console].format(
        id=station.id, key=station.key, date=iso(when)[:10], clock=iso(when)[11:19]
    )
    if console.startswith("ecowitt"):
        text = (
            f"POST /data/report/{station.id}/{station.key}/ HTTP/1.1\r\nHOST: pulso\r\nConnection: Close\r\n"
            f"Content-Type: application/x-www-form-urlencoded\r\nContent-Length:{len(text)}\r\n\r\n{text}"
        )
    assert station.pulso.send_bytes(text).text == "success\n"
    assert station.get()["ultima"]["ts"] == iso(when)
    expected = {"temperatura": 10, "humedad": 80, "presion": 1015.92, "viento": 8.05, "rafaga": 16.09}
    assert values(station) == pytest.approx(expected | {"direccionViento": 225, "lluviaDia": 12.7}, abs=0.01)


@pytest.mark.parametrize(("step", "days_late"), [(5, 0), (20, 0), (60, 0), (20, 90)])
def test_the_last_hours_rain_alone_is_counted_once(station, step, days_late):
    showers = {20: 0.1, 40: 0.3, 100: 0.2, 180: 0.4}
    packets = [
        (
            f"rainin={sum(inches for fell, inches in showers.items() if minute - 60 < fell <= minute):.2f}",
            MIDNIGHT + timedelta(days=-days_late, hours=8, minutes=minute, seconds=minute // step % 3),
        )
        for minute in range(0, 301, step)
    ]
    for fields, when in packets + packets[1:4]:
        upload(station, fields, when)
    assert [day["lluvia"] for day in station.get("/resumenes?todo=1")] == [25.4]


def test_a_packet_of_months_ago_is_filed_under_its_date(station):
    when = MIDNIGHT - timedelta(days=200, hours=-12)
    upload(station, "tempf=50", when)
    assert [day["dia"] for day in station.get("/resumenes?dias=400")] == [when.date().isoformat()]


def test_a_cold_winters_temperature_is_kept(station):
    assert upload(station, "tempf=-25.06").text == "success\n"
    assert values(station)["temperatura"] == -31.7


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
