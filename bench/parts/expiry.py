"""An ingest at full speed for ten times its TTL, so that rows expire as fast as they come."""

from harness.usage import folder_bytes

from bench.generator import Table
from bench.server import Setup
from bench.sibila_server import SibilaServer
from bench.trial import Trial

PERIODS = 10
RUNS_IN_PERIOD = 6


def measure(trial: Trial) -> None:
    ttl = trial.size.ttl_seconds
    rates, worst, megabytes = [], [], []
    with SibilaServer(Setup()) as server:
        table = Table(server.url, trial.size.shape)
        for _ in range(PERIODS):
            runs, sizes = [], []
            for _ in range(RUNS_IN_PERIOD):
                runs.append(table.run("ingest", seconds=ttl / RUNS_IN_PERIOD, ttl=ttl, gc_grace=ttl // 3))
                sizes.append(folder_bytes(server.folder) / 1e6)
            rates.append(sum(run.work for run in runs) / sum(run.seconds for run in runs))
            worst.append(max(run.max_ms for run in runs))
            megabytes.append(max(sizes))
    trial.record("expiry.rate", rates)
    trial.record("expiry.worst", worst)
    trial.record("expiry.megabytes", megabytes)
