"""The `sibila` program that this package carries."""

import os
import sys
from pathlib import Path
from typing import NoReturn

_OVERRIDE = "SIBILA_PROGRAM"


def path() -> Path:
    """The packaged program, or the one that the variable SIBILA_PROGRAM names."""
    return Path(os.environ.get(_OVERRIDE) or Path(__file__).parent / "native/bin/sibila")


def environment_without_settings() -> dict[str, str]:
    """The program takes settings from SIBILA_* variables, which were meant for some other server."""
    return {name: value for name, value in os.environ.items() if not name.startswith("SIBILA_")}


def main() -> NoReturn:
    """The `sibila` command. It becomes the program, which takes SIBILA_PROGRAM for a misspelt setting."""
    program = path()
    os.environ.pop(_OVERRIDE, None)
    os.execv(program, [program, *sys.argv[1:]])
