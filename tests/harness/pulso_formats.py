"""Writes tests/formats/pulso/VERSION.tar.xz: a folder of Pulso's, and what its API answered.

Run it with the release whose tables are to be kept. The files of released formats never change.
"""

import json
import sys
import tarfile
import tempfile
from datetime import datetime, timedelta
from pathlib import Path

from harness.formats import FOLDER, anonymous
from harness.pulso import ADMIN_KEY, LIMA, Pulso

PULSO_FOLDER = FOLDER / "pulso"
START = datetime(2024, 1, 10, tzinfo=LIMA)


def _write(folder: Path) -> dict[str, object]:
    """Only the day before START has expired: the readings that are stored have no TTL."""
    with Pulso(folder) as pulso:
        station = pulso.add_station(estacionId="ROOF", nombre="San José", altitud=560)
        station.post([station.reading(START - timedelta(hours=hours), 40 - hours) for hours in (3, 9)])
    with Pulso(folder, "--retention-days", "0", "--demo") as pulso:
        station.pulso = pulso
        station.post(
            [
                station.reading(
                    START + timedelta(hours=hour),
                    hour / 2 - 1,
                    presion=1000 + hour,
                    viento=hour,
                    rafaga=hour + 5,
                    direccionViento=5 * hour,
                    lluviaDia=hour % 24,
                )
                for hour in range(72)
            ]
        )
        twin = pulso.add_station(estacionId="roof", zona="Asia/Tokyo")
        twin.post(twin.reading(START))
        pulso.call("POST", "/api/lecturas", station.reading(START, 7) | {"estacionId": "TAC-CERCADO"})
        pulso.call("DELETE", "/api/estaciones/TAC-ALIANZA", key=ADMIN_KEY)
        stations = [each["estacion"] for each in pulso.get("/api/estaciones?retiradas=1").data]
        paths = [
            f"/api/estaciones/{each['estacionId']}/{what}?from=2024-01-01"
            for each in stations
            for what in ("lecturas", "resumenes")
        ]
        return {
            "key": station.key,
            "stations": stations,
            "answers": {path: pulso.get(path).data for path in paths},
        }


def main(version: str) -> int:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "expected.json").write_text(json.dumps(_write(folder / "data")))
        with tarfile.open(PULSO_FOLDER / f"{version}.tar.xz", "x:xz") as archive:
            archive.add(folder, ".", filter=anonymous)
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
