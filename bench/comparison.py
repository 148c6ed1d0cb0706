"""The measures on which the two servers are compared, with the ratio that Sibila aims at in each."""

import statistics
from dataclasses import dataclass

from bench.results import Results

OURS, THEIRS = "Sibila", "Cassandra"
TARGET_OF_MEAN = 10


@dataclass(frozen=True)
class Measure:
    key: str
    label: str
    target: float | None = None
    less_is_better: bool = False

    def ratio(self, results: Results) -> float | None:
        """Sibila's figure over Cassandra's. None across days, between which a machine's speed may double."""
        ours, theirs = results.get(OURS, self.key), results.get(THEIRS, self.key)
        if not ours or not theirs or ours.when[:10] != theirs.when[:10] or not self._had_equal_load(results):
            return None
        return ours.value / theirs.value

    def is_met(self, ratio: float) -> bool:
        return self.target is None or (ratio <= self.target if self.less_is_better else ratio >= self.target)

    def _had_equal_load(self, results: Results) -> bool:
        offered = (results.get(server, self.key.rsplit(".", 1)[0] + ".offered") for server in (OURS, THEIRS))
        return not self.key.endswith(".p99") or len({rate and rate.value for rate in offered}) == 1


def _in_both_states(key: str, label: str, target: float) -> list[Measure]:
    return [
        Measure(f"{key}.loaded", f"{label}, as loaded", target),
        Measure(f"{key}.flushed", f"{label}, flushed", target),
    ]


SIX = {
    "ingest": "Time-series ingest",
    "latest": "Latest row",
    "point": "Point read",
    "slice": "One day's slice",
    "counter": "Counter increment",
    "conditional": "Conditional insert",
}

MAIN = [
    Measure("ingest", SIX["ingest"], 6),
    *_in_both_states("latest", SIX["latest"], 6),
    *_in_both_states("point", SIX["point"], 3),
    *_in_both_states("slice", SIX["slice"], 5),
    Measure("counter", SIX["counter"], 10),
    Measure("conditional", SIX["conditional"], 30),
]

OTHERS = [
    Measure("mix", "50/50 mix with skewed keys, per CPU second", 5),
    *_in_both_states("scan", "Full scan, rows per CPU second", 5),
    Measure("driver", "Point read by the Python driver, per CPU second"),
    Measure("sync", "Ingest with a sync before each reply, per second", 5),
    Measure("three.point", "Three nodes: point read, per CPU second", 5),
    Measure("three.ingest", "Three nodes: ingest, per CPU second", 5),
    Measure("latency.point.p99", "p99 of a point read, ms", 1 / 5, True),
    Measure("latency.ingest.p99", "p99 of an insert, ms", 1 / 5, True),
    Measure("three.point.p99", "Three nodes: p99 of a point read, ms", 1 / 5, True),
    Measure("three.ingest.p99", "Three nodes: p99 of an insert, ms", 1 / 5, True),
    Measure("start.new", "Launch to first answer, new, ms", 1 / 200, True),
    Measure("start.again", "Launch to first answer, after a clean stop, ms", 1 / 200, True),
    Measure("start.idle", "Memory when idle, MB", 1 / 40, True),
    Measure("cycle", "A test suite's cycle, per second", 30),
    Measure("disk", "Bytes on disk for each row", 1, True),
]


def mean_ratio(results: Results, state: str) -> float | None:
    """The geometric mean of the six, with the reads "loaded" or "flushed". None unless all are measured."""
    ratios = [one.ratio(results) for one in MAIN if one.key in SIX or one.key.endswith(state)]
    return None if None in ratios else statistics.geometric_mean(filter(None, ratios))
