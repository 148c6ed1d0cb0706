"""An ingest whose rows expire as fast as they come, beside one of as many rows that stay."""

from dataclasses import replace

from harness.usage import folder_bytes

from bench.generator import Table, generate
from bench.sibila_server import LITTLE_MEMORY, SibilaServer
from bench.trial import Timed, Trial, together

# Nothing expires in the first TTL, so it is not counted.
COUNTED_TTLS = 3
RUNS_IN_TTL = 4


def measure(trial: Trial[SibilaServer]) -> None:
    ttl = trial.size.ttl_seconds
    expiring, plain, megabytes = [], [], []
    with trial.kind(LITTLE_MEMORY) as server:
        table = Table(server.url, trial.size.shape)
        for _ in range((1 + COUNTED_TTLS) * RUNS_IN_TTL):
            before = server.cpu_seconds()
            run = table.run("ingest", seconds=ttl / RUNS_IN_TTL, ttl=ttl, gc_grace=ttl // 3)
            expiring.append(Timed(run, server.cpu_seconds() - before))
            megabytes.append(folder_bytes(server.folder) / 1e6)
    with trial.kind(LITTLE_MEMORY) as server:
        shape = trial.size.shape
        for one in expiring:
            before = server.cpu_seconds()
            (run,) = generate(server.url, ["ingest"], replace(shape, rows=one.run.work))
            plain.append(Timed(run, server.cpu_seconds() - before))
            shape = shape.after(run)
    rate, plain_rate = (together(runs[RUNS_IN_TTL:]).per_cpu_second for runs in (expiring, plain))
    trial.record("expiry.size", [ttl])
    trial.record("expiry.ingest", [rate])
    trial.record("expiry.share", [rate / plain_rate])
    trial.record("expiry.folder", megabytes, value=max(megabytes))
