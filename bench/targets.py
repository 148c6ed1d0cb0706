"""The measures on which this build is compared with the release, with what it aims at in each."""

from collections.abc import Callable
from dataclasses import dataclass

from bench.cassandra_server import CassandraServer
from bench.parts import duck, other_tables
from bench.results import Results
from bench.sibila_server import ReleaseServer, SibilaServer

OURS, RELEASE = SibilaServer.name, ReleaseServer.name


@dataclass(frozen=True)
class Target:
    text: str
    is_met: Callable[[float], bool]
    beside: str | None = None
    """If it names a contender, is_met() is asked about the ratio of our figure to theirs."""


@dataclass(frozen=True)
class Line:
    key: str
    """Its part's size, such as the number of rows, is under the same key with `size` as its last word."""
    label: str
    target: Target | None = None
    divided_by: str | None = None
    """The key of another figure of the same contender."""
    is_share: bool = False
    is_whole: bool = False
    """A count, or the seconds of a wait that is polled and has a limit. A ratio of two would mean nothing."""

    def value(self, results: Results, contender: str) -> float | None:
        figure = results.get(contender, self.key)
        if not figure or not self.divided_by:
            return figure.value if figure else None
        divisor = results.get(contender, self.divided_by)
        return figure.value / divisor.value if divisor else None

    def size(self, results: Results, contender: str) -> float | None:
        figure = results.get(contender, self.key.rsplit(".", 1)[0] + ".size")
        return figure.value if figure else None

    def ratio(self, results: Results, other: str) -> float | None:
        """Our figure over the other's. None unless both were measured, at one size, and are above zero."""
        ours, theirs = self.value(results, OURS), self.value(results, other)
        if ours is None or theirs is None or self.size(results, OURS) != self.size(results, other):
            return None
        return ours / theirs if ours > 0 and theirs > 0 else None

    def is_met(self, results: Results) -> bool | None:
        """None if it has no target, or a figure is lacking."""
        if not self.target:
            return None
        judged = self.ratio(results, self.target.beside) if self.target.beside else self.value(results, OURS)
        return None if judged is None else self.target.is_met(judged)


def _at_least(bound: float, text: str, beside: str | None = None) -> Target:
    return Target(text, lambda value: value >= bound, beside)


def _at_most(bound: float, text: str, beside: str | None = None) -> Target:
    return Target(text, lambda value: value <= bound, beside)


def _large_read(name: str, label: str, most_times_dearer: float) -> list[Line]:
    key = f"large.read.{name}"
    return [
        Line(key, f"{label}, per CPU second", _at_least(10, "10 times", RELEASE)),
        Line(
            f"{key}_in_memory",
            f"{label}: its cost over that in memory",
            _at_most(most_times_dearer, f"At most {most_times_dearer}"),
            divided_by=key,
        ),
        Line(f"large.cold.{name}", f"{label} from a cold disk, median ms"),
        Line(f"large.cold.{name}_kilobytes", f"{label} from a cold disk, KB read"),
    ]


_TWENTY_MILLION = _at_least(20e6, "20 million")

LARGE = [
    Line("large.load.size", "Rows", is_whole=True),
    Line("large.load.rate", "Ingest, per CPU second", _at_least(3, "3 times", RELEASE)),
    Line("large.load.tenths", "Its last tenth over its first", _at_least(0.8, "80%"), is_share=True),
    Line("large.load.written", "Bytes written for each byte of values", _at_most(3, "At most 3")),
    Line("large.load.disk", "Bytes on disk for each row", _at_most(6, "At most 6")),
    Line("large.load.excess", "Free disk needed in its second half, over the data", is_share=True),
    *_large_read("point", "Point read", 2.5),
    *_large_read("slice", "One day's slice", 1.5),
    Line("large.aggregate.count", "`count(*)`, rows per CPU second", _TWENTY_MILLION),
    Line("large.aggregate.average", "`avg` with a filter, rows per CPU second", _TWENTY_MILLION),
    Line(
        "large.index.written", "CREATE INDEX, bytes written for each of the table", _at_most(3, "At most 3")
    ),
    Line("large.index.rate", "CREATE INDEX, rows per CPU second"),
]

SPACE = [
    Line("expiry.ingest", "Ingest while rows expire, per CPU second"),
    Line("expiry.share", "That, over the plain rate", _at_least(0.85, "85%"), is_share=True),
    Line("expiry.folder", "Its largest folder, MB"),
    Line(
        "cells.left", "Expired cells of live rows: left on disk", _at_most(0.1, "At most 10%"), is_share=True
    ),
    Line("cells.backed_up", "Left in a backup", _at_most(0.1, "At most 10%"), is_share=True),
    Line("cells.waited", "Seconds after they expired", is_whole=True),
    Line(
        "blobs.excess",
        "Free disk needed, over 1 GB or more of blobs",
        _at_most(0.1, "At most 10%"),
        is_share=True,
    ),
    Line(
        "weather.disk",
        "Real weather, bytes a row",
        _at_most(0.5, "Half of Cassandra's", CassandraServer.name),
    ),
]

OTHER_TABLES = [
    line
    for name, label in other_tables.PARTS.items()
    for line in (
        Line(f"{name}.write", f"{label}: writes per CPU second", _at_least(1, "No slower", RELEASE)),
        Line(f"{name}.read", f"{label}: reads per CPU second", _at_least(1, "No slower", RELEASE)),
        Line(f"{name}.disk", f"{label}: MB on disk", _at_most(1, "No larger", RELEASE)),
    )
]

SMALL_ANSWERS = [
    Line("crowd.memory", "150 range queries on an index: peak MB", _at_most(1.25 * 128, "At most 160")),
    Line("crowd.time", "Until the last is answered, ms"),
    Line("crowd.cpu", "Their CPU time together, ms"),
    Line("map.name_time", "`SELECT name` beside a large map, ms"),
    Line("map.name_memory", "The memory that it takes, MB"),
    Line("map.element_time", "`SELECT m[5]` of that map, ms"),
    Line("map.element_memory", "The memory that it takes, MB"),
]

_NO_MORE = _at_most(1, "No more", RELEASE)

LAUNCH = [
    Line("start.new", "Launch to first answer, new, ms", _NO_MORE),
    Line("start.again", "After a clean stop, ms", _NO_MORE),
    Line("start.idle", "Memory when idle, MB", _NO_MORE),
    Line("cycle", "A test suite's cycle, per second", _at_least(1, "No slower", RELEASE)),
    Line("many.size", "Many tables", is_whole=True),
    Line("many.create", "Creating them, with a row each, s", _NO_MORE),
    Line("many.launch", "Launch with them, ms", _NO_MORE),
    Line("many.memory", "Memory after a read of each, MB", _NO_MORE),
]

TABLES = {
    "The large load": LARGE,
    "Expiry and space": SPACE,
    "Other tables": OTHER_TABLES,
    "Small answers": SMALL_ANSWERS,
    "Launch and schema": LAUNCH,
}
# Who else has a figure for a measure.
THIRD_PARTIES = {
    "weather.disk": CassandraServer.name,
    "large.aggregate.count": duck.NAME,
    "large.aggregate.average": duck.NAME,
}
