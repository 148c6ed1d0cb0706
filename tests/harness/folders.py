"""Looking at data folders, and damaging them."""

import os
import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path

from harness.programs import Sibila, run


def flip_bit(file: Path, offset: int) -> None:
    data = bytearray(file.read_bytes())
    data[offset] ^= 1
    file.write_bytes(data)


LOSSES: dict[str, Callable[[Path], None]] = {
    "removed": os.remove,
    "emptied": lambda file: os.truncate(file, 0),
    "cut by 40 bytes": lambda file: os.truncate(file, max(file.stat().st_size - 40, 0)),
    "cut in half": lambda file: os.truncate(file, file.stat().st_size // 2),
}


def contents(folder: Path) -> dict[Path, bytes]:
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def count_rows(folder: Path, table: str = "k.t") -> subprocess.CompletedProcess[str]:
    return run("sibila", "shell", folder, "--format", "csv", "-e", f"SELECT count(*) FROM {table}")


def refusal_to_serve(folder: Path, *options: str) -> str:
    server = Sibila(folder, *options)
    try:
        server.start()
    except AssertionError:
        assert server.wait() == 1
        return server.log
    server.stop()
    raise AssertionError("it started")


def refused_files(
    whole: Path, damage: Callable[[Path], None], table: str, rows: int, spared: str = ""
) -> set[str]:
    """Damages each file of a copy of the folder in turn. It must then give all its rows, or name that file
    and stay as it is. Gives the kinds of file that were named. Those that match `spared` are left out."""
    refused = set()
    for number, name in enumerate(path.relative_to(whole) for path in contents(whole)):
        if spared and name.match(spared):
            continue
        folder = shutil.copytree(whole, whole.with_name(f"damaged-{number}"))
        damage(folder / name)
        before = contents(folder)
        first, second = count_rows(folder, table), count_rows(folder, table)
        assert (first.returncode, first.stdout) == (second.returncode, second.stdout), name
        if first.returncode == 0:
            assert first.stdout == f"count\n{rows}\n", name
        else:
            assert str(folder / name) in first.stderr
            assert contents(folder) == before, name
            refused.add(name.suffix or name.name.split("-")[0])
    return refused
