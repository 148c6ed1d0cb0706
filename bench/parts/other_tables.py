"""Tables that are unlike the weather: each is written, flushed, measured on disk and read."""

from dataclasses import dataclass
from functools import partial

from bench.folder_watch import largest_excess, watched
from bench.generator import Shape, Table
from bench.sibila_server import LITTLE_MEMORY, SibilaServer
from bench.trial import Size, Timed, Trial

PARTS = {
    "chat": "Chat messages",
    "profiles": "Rows of 1 KB, updated at random",
    "carts": "Collections",
    "blobs": "Blobs of 100 KB",
    "sparse": "Sparse stations",
}
WRITES_TO_EACH = 4
MESSAGES_FOR_EACH_CHANNEL = 100
GIGABYTE = 10**9


@dataclass(frozen=True)
class Load:
    write: str
    read: str
    shape: Shape


def _loads(size: Size) -> dict[str, Load]:
    channels = max(1, size.messages // MESSAGES_FOR_EACH_CHANNEL)
    shapes = {
        "chat": Shape(rows=size.messages, stations=channels),
        "profiles": Shape(rows=size.profiles * WRITES_TO_EACH, stations=size.profiles),
        "carts": Shape(rows=size.carts * WRITES_TO_EACH, stations=size.carts),
        "blobs": Shape(rows=size.blobs, stations=1),
    }
    sparse = Shape(rows=size.sparse_stations * 2, stations=size.sparse_stations, readings_per_day=2)
    loads = {name: Load(f"{name}-write", f"{name}-read", shape) for name, shape in shapes.items()}
    return loads | {"sparse": Load("ingest", "latest", sparse)}


def _measure_table(trial: Trial[SibilaServer], name: str, load: Load) -> None:
    with trial.kind(LITTLE_MEMORY) as server:
        table = Table(server.url, load.shape)
        with watched(server.folder) as sizes:
            before = server.cpu_seconds()
            run = table.run(load.write)
            server.await_quiet()
            server.flush()
        trial.record(f"{name}.size", [load.shape.rows])
        trial.record(f"{name}.write", [Timed(run, server.cpu_seconds() - before).per_cpu_second])
        trial.record(f"{name}.disk", [server.compacted_bytes() / 1e6])
        if name == "blobs" and (excess := largest_excess(sizes, GIGABYTE)) is not None:
            trial.record("blobs.excess", [excess])
        trial.measure_reads(f"{name}.read", server, partial(table.run, load.read))


def measure(trial: Trial[SibilaServer]) -> None:
    for name, load in _loads(trial.size).items():
        if name in trial.parts:
            _measure_table(trial, name, load)
