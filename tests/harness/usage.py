"""What a process and a folder use of the machine."""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

QUIET_WINDOW_SECONDS = 0.25
QUIET_SHARE_OF_A_CORE = 0.1
LONGEST_WAIT_SECONDS = 900


def cpu_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def resident_megabytes(pid: int, field: str = "VmRSS") -> float:
    return int(Path(f"/proc/{pid}/status").read_text().split(f"{field}:")[1].split()[0]) / 1024


def folder_bytes(folder: Path, pattern: str = "*") -> int:
    total = 0
    for path in folder.rglob(pattern):
        with suppress(FileNotFoundError):
            total += path.stat().st_size if path.is_file() else 0
    return total


def set_cores(pid: int, cores: set[int]) -> None:
    """Of every thread. Those that start later inherit it."""
    for thread in Path(f"/proc/{pid}/task").iterdir():
        with suppress(ProcessLookupError):
            os.sched_setaffinity(int(thread.name), cores)


def await_quiet(used: Callable[[], float]) -> None:
    """Until the CPU seconds that are `used` all but stop rising: flushes and compactions have ended."""
    deadline = time.monotonic() + LONGEST_WAIT_SECONDS
    while time.monotonic() < deadline:
        before = used()
        time.sleep(QUIET_WINDOW_SECONDS)
        if used() - before < QUIET_SHARE_OF_A_CORE * QUIET_WINDOW_SECONDS:
            return
    raise TimeoutError("The server is still busy, long after its last request")
