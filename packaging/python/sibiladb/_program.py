"""The `sibila` program that this package carries."""

import os
import signal
import sys
from pathlib import Path
from typing import NoReturn


def path() -> Path:
    """The packaged program, or the one that the variable SIBILA_PROGRAM names."""
    return Path(os.environ.get("SIBILA_PROGRAM") or Path(__file__).parent / "native/bin/sibila")


def environment_without_settings() -> dict[str, str]:
    """The program takes settings from SIBILA_* variables, which were meant for some other server."""
    return {name: value for name, value in os.environ.items() if not name.startswith("SIBILA_")}


def main() -> NoReturn:
    """The `sibila` command. It becomes the program."""
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    program = str(path())
    os.execv(program, [program, *sys.argv[1:]])
