"""What a process and a folder use of the machine."""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Literal

QUIET_WINDOW_SECONDS = 0.25
QUIET_SHARE_OF_A_CORE = 0.1
LONGEST_WAIT_SECONDS = 900


def _cpu_seconds_of(task: Path) -> float:
    fields = (task / "stat").read_text().rsplit(")", 1)[1].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def cpu_seconds(pid: int) -> float:
    return _cpu_seconds_of(Path(f"/proc/{pid}"))


def cpu_seconds_by_thread(pid: int) -> dict[int, float]:
    used = {}
    for thread in Path(f"/proc/{pid}/task").iterdir():
        with suppress(FileNotFoundError, ProcessLookupError):
            used[int(thread.name)] = _cpu_seconds_of(thread)
    return used


def resident_megabytes(pid: int, field: str = "VmRSS") -> float:
    return int(Path(f"/proc/{pid}/status").read_text().split(f"{field}:")[1].split()[0]) / 1024


def reset_peak_of_memory(pid: int) -> None:
    """Starts VmHWM afresh."""
    Path(f"/proc/{pid}/clear_refs").write_text("5")


def disk_bytes(pid: int, field: Literal["read_bytes", "write_bytes"]) -> int:
    """Reads that the system's cache answered do not count."""
    return int(dict(line.split(": ") for line in Path(f"/proc/{pid}/io").read_text().splitlines())[field])


def has_work_waiting(pid: int) -> bool:
    """Whether a thread wants a core or waits for the disk, which CPU time does not show."""
    for thread in Path(f"/proc/{pid}/task").iterdir():
        with suppress(FileNotFoundError, ProcessLookupError):
            if (thread / "stat").read_text().rsplit(")", 1)[1].split()[0] in ("R", "D"):
                return True
    return False


def evict_from_cache(folder: Path) -> None:
    """So that the next reads of its files come from the disk."""
    for path in filter(Path.is_file, folder.rglob("*")):
        with suppress(FileNotFoundError), path.open("rb") as file:
            os.fdatasync(file)  # A dirty page would stay.
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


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


def await_quiet(used: Callable[[], float], has_work: Callable[[], bool]) -> None:
    """Until the CPU seconds that are `used` all but stop rising: flushes and compactions have ended."""
    deadline = time.monotonic() + LONGEST_WAIT_SECONDS
    while time.monotonic() < deadline:
        before = used()
        time.sleep(QUIET_WINDOW_SECONDS)
        if used() - before < QUIET_SHARE_OF_A_CORE * QUIET_WINDOW_SECONDS and not has_work():
            return
    raise TimeoutError("The server is still busy, long after its last request")
