"""SET and GET in Redis, of as many keys as there are readings. The client is its own redis-benchmark."""

import subprocess
import time

from bench.generator import Run
from bench.redis_server import RedisServer
from bench.server import Setup
from bench.trial import Trial

COMMANDS = {"point": "GET", "ingest": "SET"}
IN_FLIGHT = 128
# As many bytes as three doubles.
VALUE = "v" * 24


class _Client:
    """redis-benchmark takes a count and not a time, so each run is sized by the rate of the one before."""

    def __init__(self, server: RedisServer, command: str, keys: int) -> None:
        self._per_second = 100_000.0
        options = ["-q", "-c", "1", "-P", str(IN_FLIGHT), "-r", str(keys), "-d", str(len(VALUE))]
        self._command = ["redis-benchmark", *server.address_options, *options, "-t", command]

    def run(self, seconds: float) -> Run:
        count = (round(self._per_second * seconds) // IN_FLIGHT + 1) * IN_FLIGHT
        start = time.monotonic()
        subprocess.run([*self._command, "-n", str(count)], check=True, stdout=subprocess.DEVNULL)
        run = Run(count, time.monotonic() - start)
        self._per_second = run.per_second
        return run


def measure(trial: Trial[RedisServer]) -> None:
    keys = trial.size.shape.rows
    with trial.kind(Setup()) as server:
        server.ask("--pipe", stdin="".join(f"SET key:{key:012} {VALUE}\r\n" for key in range(keys)).encode())
        for name, command in COMMANDS.items():
            if name in trial.parts:
                trial.measure(name, server, _Client(server, command, keys).run, writes=command == "SET")
        assert server.ask("DBSIZE") == str(keys), "the client wrote other keys than those that were loaded"
        assert "keyspace_misses:0" in server.ask("INFO", "stats").split(), "a GET found nothing"
