"""The functions that Sibila adds to CQL for the keys of views, against Python's."""

import zlib
from datetime import UTC, date, datetime, timedelta
from random import Random
from zoneinfo import ZoneInfo

import pytest
from cassandra import InvalidRequest
from design.follower import period_start

ZONES = ["UTC", "America/Lima", "America/Sao_Paulo", "America/Havana", "Asia/Kathmandu", "Europe/Madrid"]
WIDTHS = {"10m": (10, "minute"), "6h": (6, "hour"), "1d": (1, "day"), "10d": (10, "day"), "2w": (2, "week")}
WIDTHS |= {"1mo": (1, "month"), "3mo": (3, "month"), "1y": (1, "year")}


@pytest.fixture
def ask(sibila, connect):
    """The value of a selector, in a row with those values."""
    session = connect(sibila)
    session.execute("CREATE TABLE t (k int PRIMARY KEY, at timestamp, day date, name text, n bigint)")
    insert = session.prepare("INSERT INTO t (k, at, day, name, n) VALUES (0, ?, ?, ?, ?)")

    def select(selector, at=None, day=None, name=None, n=None):
        session.execute(insert, [at, day, name, n])
        return session.execute(f"SELECT {selector} AS answer FROM t WHERE k = 0").one()["answer"]

    select.session = session
    return select


def test_buckets_and_zones_agree_with_zoneinfo(ask):
    random = Random(1)
    for _ in range(150):
        at = datetime(1930, 1, 1) + timedelta(seconds=random.randrange(100 * 365 * 86400), milliseconds=7)
        zone = random.choice(ZONES)
        width, (length, unit) = random.choice(list(WIDTHS.items()))
        period = {"length": length, "unit": unit, "zone": zone}
        local = at.replace(tzinfo=UTC).astimezone(ZoneInfo(zone))
        start = period_start(at, period, "timestamp").replace(tzinfo=ZoneInfo(zone))
        day, shown, in_utc, in_zone = ask(
            f"(day_in_zone(at, '{zone}'), time_in_zone(at, '{zone}'), time_bucket(at, {width}),"
            f" time_bucket(at, {width}, '{zone}'))",
            at=at,
        )
        assert (day.date(), shown) == (local.date(), local.replace(tzinfo=None))
        assert in_utc == period_start(at, period | {"zone": "UTC"}, "timestamp")
        assert in_zone == start.astimezone(UTC).replace(tzinfo=None)


@pytest.mark.parametrize(
    ("at", "width", "zone", "start"),
    [
        ("2018-11-04 15:00", "1d", "America/Sao_Paulo", "2018-11-04 03:00"),  # It had no midnight.
        ("2023-11-05 15:00", "1d", "America/Havana", "2023-11-05 04:00"),  # It had two.
        ("2023-10-29 00:30", "1h", "Europe/Madrid", "2023-10-29 00:00"),
        ("2023-10-29 01:30", "1h", "Europe/Madrid", "2023-10-29 01:00"),  # The same hour on its clocks.
    ],
)
def test_a_bucket_where_the_clocks_change(ask, at, width, zone, start):
    found = ask(f"time_bucket(at, {width}, '{zone}')", at=datetime.fromisoformat(at))
    assert found == datetime.fromisoformat(start)


def test_a_bucket_of_dates_is_a_date(ask):
    assert ask("time_bucket(day, 1w)", day=date(1969, 12, 28)).date() == date(1969, 12, 22)
    assert ask("time_bucket(day, 3mo)", day=date(2024, 6, 30)).date() == date(2024, 4, 1)


def test_lower_knows_unicode_and_takes_a_marker(ask):
    for name in ["", "Ana@Example.COM", "ÑANDÚ", "ΟΔΟΣ", "İstanbul"]:
        assert ask("lower(name)", name=name) == name.lower()
    ask.session.execute("CREATE TABLE users (email text, day date, PRIMARY KEY (email, day))")
    ask.session.execute("INSERT INTO users (email, day) VALUES ('ñu@x.pe', '2024-02-29')")
    find = ask.session.prepare("SELECT * FROM users WHERE email = lower(?) AND day = day_in_zone(?, ?)")
    assert ask.session.execute(find, ["ÑU@X.pe", datetime(2024, 3, 1, 4), "America/Lima"]).one()


def test_a_shard_is_the_crc_of_the_values(ask):
    for n in range(-5, 20):
        expected = zlib.crc32(b"ana" + n.to_bytes(8, signed=True)) % 16
        assert ask("hash_shard(16, name, n)", name="ana", n=n) == expected
    assert ask("hash_shard(16, name, n)", name="ana") is None


def test_nulls_and_choices(ask):
    selector = "(is_null(n), coalesce(n, 7), is_less(n, 3), if_else(is_equal(n, 2), 'two', 'other'))"
    assert ask(selector) == (True, 7, None, "other")
    assert ask(selector, n=2) == (False, 2, True, "two")
    assert ask(selector, n=3) == (False, 3, False, "other")
    assert ask("is_null(name)", name="") is False


@pytest.mark.parametrize(
    ("selector", "cause"),
    [
        ("day_in_zone(at, 'America/Lim')", "Unknown time zone 'America/Lim'"),
        ("time_bucket(at, 0s)", "positive number"),
        ("time_bucket(at, -1d)", "positive number"),
        ("time_bucket(at, 1mo1d)", "whole months"),
        ("time_bucket(day, 6h)", "whole days"),
        ("time_bucket((timestamp)9000000000000000000, 1d)", "out of the range"),
        ("time_bucket()", "number of arguments"),
        ("hash_shard(0, n)", "at least 1"),
        ("hash_shard(4)", "number of arguments"),
        ("coalesce(n, at, name)", "one type"),
        ("if_else()", "one type"),
        ("lower(n)", "Type error"),
    ],
)
def test_a_wrong_call_names_its_cause(ask, selector, cause):
    with pytest.raises(InvalidRequest, match=cause):
        ask(selector, at=datetime(2024, 1, 1), day=date(2024, 1, 1), n=1)
