"""The measures on which Sibila is compared with Cassandra and Redis, and its target in each."""

import statistics
from dataclasses import dataclass
from datetime import datetime, timedelta

from bench.results import Figure, Results

OURS, THEIRS, REDIS = "Sibila", "Cassandra", "Redis"
# A virtual machine's speed may double from one day to the next.
LONGEST_GAP = timedelta(hours=6)


def _are_of_one_sitting(one: Figure, other: Figure) -> bool:
    gap = datetime.fromisoformat(one.when) - datetime.fromisoformat(other.when)
    return one.machine == other.machine and abs(gap) <= LONGEST_GAP


@dataclass(frozen=True)
class Measure:
    key: str
    label: str
    target: float | None = None
    less_is_better: bool = False
    condition: str | None = None
    """The key of a figure that must be the same for both, such as the rate that they were offered."""
    rival: str = THEIRS
    rival_key: str | None = None

    def figures(self, results: Results) -> tuple[Figure | None, Figure | None]:
        return results.get(OURS, self.key), results.get(self.rival, self.rival_key or self.key)

    def ratio(self, results: Results) -> float | None:
        """Sibila's figure over its rival's. None unless they were measured alike, and close in time."""
        ours, theirs = self.figures(results)
        if not (ours and theirs and _are_of_one_sitting(ours, theirs) and self._had_equal_load(results)):
            return None
        return ours.value / theirs.value if ours.value > 0 and theirs.value > 0 else None

    def is_met(self, ratio: float) -> bool:
        return self.target is None or (ratio <= self.target if self.less_is_better else ratio >= self.target)

    def _had_equal_load(self, results: Results) -> bool:
        if not self.condition:
            return True
        ours, theirs = (results.get(server, self.condition) for server in (OURS, self.rival))
        return ours is not None and theirs is not None and ours.value == theirs.value


@dataclass(frozen=True)
class Mean:
    """The geometric mean of several ratios."""

    label: str
    target: float
    measures: list[Measure]

    def ratio(self, results: Results) -> float | None:
        """None unless all are measured."""
        ratios = [one.ratio(results) for one in self.measures]
        return None if None in ratios else statistics.geometric_mean(filter(None, ratios))


STATES = {"loaded": "as loaded", "flushed": "flushed"}


def _in_both_states(key: str, label: str, target: float) -> list[Measure]:
    return [Measure(f"{key}.{state}", f"{label}, {words}", target) for state, words in STATES.items()]


SIX = {
    "ingest": "Time-series ingest",
    "latest": "Latest row",
    "point": "Point read",
    "slice": "One day's slice",
    "counter": "Counter increment",
    "conditional": "Conditional insert",
}

MAIN = [
    Measure("ingest", SIX["ingest"], 15),
    *_in_both_states("latest", SIX["latest"], 12),
    *_in_both_states("point", SIX["point"], 15),
    *_in_both_states("slice", SIX["slice"], 40),
    Measure("counter", SIX["counter"], 35),
    Measure("conditional", SIX["conditional"], 50),
]
MAIN_MEANS = [
    Mean(f"Geometric mean, {words}", 25, [one for one in MAIN if one.key in SIX or one.key.endswith(state)])
    for state, words in STATES.items()
]

BEYOND_MEMORY = [Measure(f"beyond.{name}", label, condition="beyond.size") for name, label in SIX.items()]
BEYOND_MEMORY_MEAN = Mean("Geometric mean", 20, BEYOND_MEMORY)

OTHER_RATES = [
    Measure("mix", "50/50 mix with skewed keys", 12),
    *_in_both_states("scan", "Rows of a full scan", 20),
    Measure("ttl.ingest", "Ingest with a TTL of 60 s, for ten minutes", 15, condition="ttl.size"),
    Measure("three.point", "Three nodes: point read", 20),
    Measure("three.ingest", "Three nodes: ingest", 20),
    Measure("three.conditional", "Three nodes: conditional insert", 20),
    Measure("driver.ingest", "By the Java driver: ingest"),
    Measure("driver.point", "By the Java driver: point read, flushed"),
]

LATENCIES = {
    "latency.point": "Point read",
    "latency.ingest": "Insert",
    "three.point": "Three nodes: point read",
    "three.ingest": "Three nodes: insert",
}
P99 = [Measure(f"{key}.p99", label, 1 / 10, True, f"{key}.offered") for key, label in LATENCIES.items()]

OTHERS = [
    Measure("sync", "Ingest with a sync before each reply, per second", 10),
    Measure("start.new", "Launch to first answer, new, ms", 1 / 200, True),
    Measure("start.again", "Launch to first answer, after a clean stop, ms", 1 / 200, True),
    Measure("start.idle", "Memory when idle, MB", 1 / 40, True),
    Measure("cycle", "A test suite's cycle, per second", 30),
    Measure("disk", "Bytes on disk for each row", 1, True),
]

BESIDE_REDIS = [
    Measure("ingest", "Ingest, and SET", 1, rival=REDIS),
    *(
        Measure(f"point.{state}", f"Point read {words}, and GET", 0.8, rival=REDIS, rival_key="point")
        for state, words in STATES.items()
    ),
]
