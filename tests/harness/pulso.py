"""`pulso serve` as a process of a test, and a client of its API."""

import csv
import http.client
import itertools
import json
import socket
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta
from email.message import Message
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from harness.programs import Service

ADMIN_KEY = "the-admin-key-of-the-tests"
LIMA = ZoneInfo("America/Lima")
_station_numbers = itertools.count()


@dataclass
class Answer:
    status: int
    headers: Message
    text: str

    @property
    def json(self) -> Any:
        return json.loads(self.text)

    @property
    def data(self) -> Any:
        assert self.status in (200, 201), self.text
        return self.json["data"]

    @property
    def refusal(self) -> tuple[int, str]:
        return self.status, self.json["error"]

    @property
    def reason(self) -> tuple[int, str, dict[str, object]]:
        return self.status, self.json["code"], self.json["params"]


def ago(**length: float) -> datetime:
    return datetime.now(UTC).replace(microsecond=0) - timedelta(**length)


def at(days_ago: int, hour: int, zone: ZoneInfo = LIMA) -> datetime:
    return datetime.combine(ago(days=days_ago).astimezone(zone).date(), time(hour), zone)


def zone_at_noon() -> str:
    """One where it is about noon, so that no day ends during a test."""
    return f"Etc/GMT{datetime.now(UTC).hour - 12:+}"


def iso(when: datetime) -> str:
    return when.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


@dataclass
class Station:
    pulso: "Pulso"
    id: str
    key: str

    def reading(self, when: datetime, degrees: float | None = 20, **more: object) -> dict[str, object]:
        return {"estacionId": self.id, "ts": iso(when), "temperatura": degrees, "humedad": 50, **more}

    def post(self, body: object) -> Answer:
        return self.pulso.call("POST", "/api/lecturas", body, key=self.key)

    def get(self, rest: str = "") -> Any:
        return self.pulso.get(f"/api/estaciones/{self.id}{rest}").data

    def delete(self, rest: str) -> Answer:
        return self.pulso.call("DELETE", f"/api/estaciones/{self.id}{rest}", key=ADMIN_KEY)

    def load(self, import_id: str, readings: list[dict[str, object]]) -> Any:
        """As part of an import."""
        return self.pulso.call("POST", f"/api/lecturas?importacion={import_id}", readings, key=self.key).data

    def csv(self, rest: str) -> list[dict[str, str]]:
        answer = self.pulso.get(f"/api/estaciones/{self.id}{rest}&format=csv")
        assert answer.status == 200, answer.text
        return list(csv.DictReader(answer.text.splitlines()))


class Pulso(Service):
    def __init__(self, target: str | Path = ":memory:", *arguments: str, admin_key: str = ADMIN_KEY) -> None:
        super().__init__("pulso", "--db", target, *arguments, environment={"PULSO_ADMIN_KEY": admin_key})

    def call(
        self,
        method: str,
        path: str,
        body: object = None,
        *,
        key: str = "",
        headers: dict[str, str] | None = None,
    ) -> Answer:
        """A `body` that is not bytes is sent as JSON."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)
        try:
            content = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
            authorization = {"Authorization": f"Bearer {key}"} if key else {}
            connection.request(method, path, content, authorization | (headers or {}))
            response = connection.getresponse()
            return Answer(response.status, response.headers, response.read().decode())
        finally:
            connection.close()

    def get(self, path: str) -> Answer:
        return self.call("GET", path)

    def send_bytes(self, request: str) -> Answer:
        with socket.create_connection(("127.0.0.1", self.port), timeout=20) as connection:
            connection.sendall(request.encode())
            with http.client.HTTPResponse(connection) as response:
                response.begin()
                return Answer(response.status, response.headers, response.read().decode())

    def add_station(self, **fields: object) -> Station:
        body = {"estacionId": f"S-{next(_station_numbers)}", "nombre": "Azotea", **fields}
        made = self.call("POST", "/api/estaciones", body, key=ADMIN_KEY).data
        return Station(self, made["estacion"]["estacionId"], made["clave"])
