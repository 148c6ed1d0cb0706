"""How a server's folder grows and shrinks."""

import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from harness.usage import folder_bytes

SECONDS_BETWEEN_SAMPLES = 0.05
SHRUNK_BELOW_SHARE = 0.1


@contextmanager
def watched(folder: Path) -> Iterator[list[int]]:
    """Gives the folder's sizes, in a list that grows until the block ends."""
    sizes: list[int] = []
    ended = threading.Event()

    def sample() -> None:
        while not ended.wait(SECONDS_BETWEEN_SAMPLES):
            sizes.append(folder_bytes(folder))

    sampler = threading.Thread(target=sample)
    sampler.start()
    try:
        yield sizes
    finally:
        ended.set()
        sampler.join()
    sizes.append(folder_bytes(folder))


def await_shrinking(folder: Path, from_bytes: int, patience_seconds: float) -> float:
    """Returns the seconds until it was under a tenth of that size, or patience ran out."""
    start = time.monotonic()
    while (waited := time.monotonic() - start) < patience_seconds:
        if folder_bytes(folder) < from_bytes * SHRUNK_BELOW_SHARE:
            break
        time.sleep(1)
    return waited


def largest_excess(sizes: Sequence[int], least_data: int) -> float | None:
    """The most that a folder stood above its data, as a share of the data, once that was over `least_data`.

    The data only grows. So at each moment it is no more than the smallest size that the folder has later.
    """
    shares, data = [], sizes[-1]
    for size in reversed(sizes):
        data = min(data, size)
        if data > least_data:
            shares.append(size / data - 1)
    return max(shares, default=None)
