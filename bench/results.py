"""The file of figures, from which the tables and the chart are written."""

import json
import os
import platform
import re
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from pathlib import Path


@dataclass(frozen=True)
class Figure:
    value: float
    """The median of the runs, or what they come to together."""
    runs: list[float]
    pinned: bool
    version: str
    machine: str
    when: str
    options: str = ""
    """Those of ./dev bench that changed a size."""


def this_machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    gibibytes = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    return (
        f"{len(os.sched_getaffinity(0))} cores of {model[1] if model else platform.machine()}, "
        f"{gibibytes:.0f} GiB, {platform.freedesktop_os_release()['PRETTY_NAME']}"
    )


class Results:
    """By server and key. A new figure replaces only its own predecessor, and is saved at once."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.figures = self._read()

    def _read(self) -> dict[str, dict[str, Figure]]:
        stored = json.loads(self._path.read_text()) if self._path.exists() else {}
        return {
            server: {key: Figure(**fields) for key, fields in figures.items()}
            for server, figures in stored.items()
        }

    def get(self, server: str, key: str) -> Figure | None:
        return self.figures.get(server, {}).get(key)

    def record(
        self,
        server: str,
        version: str,
        key: str,
        value: float,
        runs: list[float],
        pinned: bool,
        options: str = "",
    ) -> None:
        when = datetime.now(UTC).isoformat(timespec="minutes")
        value, *runs = (float(f"{one:.5g}") for one in (value, *runs))
        self.figures = self._read()  # Another run may have added some.
        figure = Figure(value, runs, pinned, version, this_machine(), when, options)
        self.figures.setdefault(server, {})[key] = figure
        # A figure to a line, so that a new measurement makes a small diff.
        servers = (
            f' "{name}": {{\n'
            + ",\n".join(f'  "{key}": {json.dumps(asdict(figures[key]))}' for key in sorted(figures))
            + "\n }"
            for name, figures in sorted(self.figures.items())
        )
        self._path.write_text("{\n" + ",\n".join(servers) + "\n}\n")
