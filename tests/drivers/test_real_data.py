"""A year of airport observations, through the stock driver and a crash."""

import csv
import datetime
from zoneinfo import ZoneInfo

import pytest
from cassandra.cluster import Cluster
from cassandra.concurrent import execute_concurrent
from harness.programs import SHARED, Sibila

pytestmark = [pytest.mark.shared, pytest.mark.cassandra]


def observations():
    with (SHARED / "weather" / "nycflights13-weather.csv").open() as file:
        for row in csv.DictReader(file):
            moment = datetime.datetime.fromisoformat(row["time_hour"])
            numbers = [None if row[name] == "NA" else float(row[name]) for name in ("temp", "humid")]
            yield row["origin"], moment.astimezone(ZoneInfo("America/New_York")).date(), moment, *numbers


def load(server, keyspace):
    with Cluster(port=server.port) as cluster:
        session = cluster.connect(keyspace)
        session.execute(
            "CREATE TABLE readings (station text, day date, ts timestamp, temp double, humid double, "
            "PRIMARY KEY ((station, day), ts)) WITH CLUSTERING ORDER BY (ts DESC)"
        )
        session.execute(
            "CREATE TABLE counts (day date, station text, total counter, PRIMARY KEY (day, station))"
        )
        insert = session.prepare(
            "INSERT INTO readings (station, day, ts, temp, humid) VALUES (?, ?, ?, ?, ?)"
        )
        count = session.prepare("UPDATE counts SET total = total + 1 WHERE station = ? AND day = ?")
        execute_concurrent(
            session,
            [write for row in observations() for write in ((insert, row), (count, row[:2]))],
            concurrency=32,
        )


def answers(server, keyspace):
    with Cluster(port=server.port) as cluster:
        session = cluster.connect(keyspace)
        partitions = [tuple(row) for row in session.execute("SELECT DISTINCT station, day FROM readings")]
        totals = [
            session.execute(query).one()[0]
            for query in ("SELECT count(*) FROM readings", "SELECT sum(total) FROM counts")
        ]
        latest = session.prepare("SELECT * FROM readings WHERE station = ? AND day = ? LIMIT 1")
        window = session.prepare(
            "SELECT * FROM readings WHERE station = ? AND day IN ? AND ts > ? AND ts <= ?"
        )
        rows = []
        for station, day in partitions:
            noon, one_day = (
                datetime.datetime.combine(day.date(), datetime.time(17)),
                datetime.timedelta(days=1),
            )
            rows.append(list(session.execute(latest, [station, day])))
            rows.append(
                list(session.execute(window, [station, [day.date() - one_day, day], noon - one_day, noon]))
            )
        return totals, partitions, rows


def test_it_all_survives_a_kill_and_reads_as_on_cassandra(cassandra, make_keyspace, tmp_path):
    with Sibila(tmp_path) as sibila:
        ours, theirs = make_keyspace(sibila), make_keyspace(cassandra)
        load(sibila, ours)
        sibila.kill()
        totals, partitions, rows = answers(sibila.start(), ours)
    assert (totals, len(partitions)) == ([26_115, 26_115], 1092)
    load(cassandra, theirs)
    assert (totals, partitions, rows) == answers(cassandra, theirs)
