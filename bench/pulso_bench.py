"""Measures Pulso under load, and over a slow link. docs/benchmarks.md gives the method."""

import json
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from functools import partial
from pathlib import Path

from harness.delay import Delay
from harness.programs import Sibila
from harness.pulso import ADMIN_KEY, Pulso, ago, iso
from harness.usage import resident_megabytes

STATIONS = 10_000
IN_REQUEST = 1000
CLIENTS = 4


def milliseconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return (time.perf_counter() - start) * 1000


def refresh_dashboard(pulso: Pulso) -> None:
    assert pulso.get("/api/info").status == 200
    assert len(pulso.get("/api/estaciones?limite=20").data) == 20
    assert pulso.get("/api/estaciones/B-0/lecturas?horas=24").status == 200


def under_load(
    pulso: Pulso, label: str, readings: int, clients: int, send: Callable[[int], None], jobs: int
) -> None:
    start, waits = time.perf_counter(), []
    with ThreadPoolExecutor(clients) as pool:
        sent = [pool.submit(send, job) for job in range(jobs)]
        while not sent[-1].done():
            waits.append(milliseconds(lambda: refresh_dashboard(pulso)))
            time.sleep(0.25)
        for job in sent:
            job.result()
    rate, peak = readings / (time.perf_counter() - start), resident_megabytes(pulso.pid, "VmHWM")
    print(
        f"| {label} | {rate:,.0f} | {statistics.median(waits):.0f} / {max(waits):.0f} | {peak:.0f} |",
        flush=True,
    )


def upload_in_bulk(pulso: Pulso, first_minute: int, minutes: int, each: int) -> None:
    """`each` readings of a station travel together."""
    times = [iso(ago(minutes=600 - first_minute - minute)) for minute in range(minutes)]
    bodies = [
        json.dumps(
            [
                {
                    "estacionId": f"B-{number}",
                    "ts": ts,
                    "temperatura": 10 + (number + at) % 200 / 10,
                    "humedad": 55,
                }
                for number in range(first, first + IN_REQUEST // each)
                for ts in times[at : at + each]
            ]
        ).encode()
        for at in range(0, minutes, each)
        for first in range(0, STATIONS, IN_REQUEST // each)
    ]

    def send(job: int) -> None:
        assert pulso.call("POST", "/api/lecturas", bodies[job], key=ADMIN_KEY).data["nuevas"] == IN_REQUEST

    under_load(
        pulso, f"In bulk, {each} of a station at a time", STATIONS * minutes, CLIENTS, send, len(bodies)
    )


def measure_uploads() -> None:
    print("| Uploads | Readings a second | Dashboard, median / worst ms | Peak MB |\n|---|---|---|---|")
    with (
        tempfile.TemporaryDirectory() as folder,
        Pulso(Path(folder)) as pulso,
        ThreadPoolExecutor(16) as pool,
    ):
        stations = list(pool.map(lambda number: pulso.add_station(estacionId=f"B-{number}"), range(STATIONS)))
        upload_in_bulk(pulso, 0, 50, 1)
        upload_in_bulk(pulso, 50, 100, 10)

        def send(job: int) -> None:
            query = f"ID={stations[job].id}&PASSWORD={stations[job].key}&dateutc=now&tempf=70&humidity=50"
            assert pulso.get(f"/weatherstation/updateweatherstation.php?{query}").text == "success\n"

        under_load(pulso, "One to a connection, as consoles do", STATIONS, 16, send, STATIONS)
        assert sum(day["lecturas"] for day in stations[-1].get("/resumenes")) == 151


def measure_history() -> None:
    with Sibila() as sibila, Delay(sibila.port, 0.05) as link, Pulso(link.url) as pulso:
        station = pulso.add_station()
        assert station.post([station.reading(ago(minutes=6 * n)) for n in range(240)]).data["nuevas"] == 240
        waits = []
        for _ in range(5):
            time.sleep(5.5)  # until Pulso has forgotten the station, which costs a round trip
            waits.append(milliseconds(lambda: station.get("/lecturas?horas=24")))
        print(f"\n24 hours over a 50 ms link: {statistics.median(waits):.0f} ms (worst {max(waits):.0f})")


def measure_a_year() -> None:
    """Opening it is what the page asks for: the card, the charts, and the records with the months."""
    with tempfile.TemporaryDirectory() as folder, Pulso(Path(folder)) as pulso:
        station = pulso.add_station()
        start = ago(days=365)
        for day in range(0, 365, 5):
            readings = [
                station.reading(
                    start + timedelta(days=day, minutes=minute),
                    10 + minute % 200 / 10,
                    presion=1000 + minute % 20,
                    viento=minute % 40,
                    rafaga=minute % 60,
                    direccionViento=minute % 360,
                    lluvia=0.2 * (minute % 500 == 0),
                )
                for minute in range(5 * 24 * 60)
            ]
            assert station.load("year", readings)["nuevas"] == len(readings)
        pulso.stop()
        pulso.start()

        def open_period(period: str) -> None:
            for path in ("", f"/serie?{period}", "/records"):
                station.get(path)

        print()
        for label, period in (("A year", "horas=8760"), ("30 days", "horas=720")):
            waits = [milliseconds(partial(open_period, period)) for _ in range(5)]
            print(
                f"{label} of one-minute readings: {statistics.median(waits):.0f} ms (worst {max(waits):.0f})"
            )
        assert station.get("/serie?todo=1")["lecturas"] == 365 * 24 * 60


def main() -> int:
    measure_uploads()
    measure_history()
    measure_a_year()
    return 0


if __name__ == "__main__":
    sys.exit(main())
