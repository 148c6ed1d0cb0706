"""Turns options into a command line, runs it, and waits for its `ready URL` line."""

import os
import selectors
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from sibiladb import _program
from sibiladb._database import Database, SibilaError, end

StrPath = str | os.PathLike[str]
Schema = StrPath | Sequence[StrPath]


def start(
    schema: Schema = (),
    *,
    data: StrPath | None = None,
    nodes: int = 1,
    test_controls: bool = False,
    timeout: float = 60,
) -> Database:
    """Starts a database on a free port, and returns once it has its schema and takes clients.

    Args:
        schema: CQL, a file, a folder of numbered migrations, or a list of those. A string is CQL if it has
            white space and names no file. It is run once for each data folder.
        data: A folder that keeps the data. Without one, they are in memory.
        nodes: How many. A lone node accepts any data centres and any number of copies.
        test_controls: Allows `advance_clock`, `time_out_next` and `unavailable_next`, on a lone node
            with no data folder.
        timeout: Seconds to wait for the start.

    Raises:
        SibilaError: It did not start.
    """
    if test_controls and (nodes != 1 or data is not None):
        raise SibilaError("Test controls need a lone node with no data folder")
    arguments = ["serve", "--any-replication"] if nodes == 1 else ["cluster", "--nodes", str(nodes)]
    arguments += ["--port", "0", "--end-with-parent"]
    arguments += ["--ephemeral"] if data is None else ["--data", os.path.abspath(data)]
    if test_controls:
        arguments.append("--test-controls")
    parts = [schema] if isinstance(schema, str | os.PathLike) else schema
    with tempfile.TemporaryDirectory(prefix="sibiladb-") as scratch:
        for number, part in enumerate(parts, 1):
            arguments += ["--init", _as_path(part, Path(scratch, f"schema-{number}.cql"))]
        process, url = _launch(arguments, Path(scratch, "log"), timeout)
    return Database(process, url, test_controls)


def _as_path(part: StrPath, file_for_text: Path) -> str:
    if isinstance(part, str) and any(map(str.isspace, part)) and not os.path.exists(part):
        file_for_text.write_text(part, encoding="utf-8")
        return str(file_for_text)
    return os.path.abspath(part)


def _launch(arguments: list[str], log: Path, timeout: float) -> tuple[subprocess.Popen[str], str]:
    # The log is a file, since a pipe that nobody reads would fill and stop the server.
    with log.open("wb") as errors:
        try:
            process = subprocess.Popen(
                [_program.path(), *arguments],
                env=_program.environment_without_settings(),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=errors,
                text=True,
                start_new_session=True,  # Ctrl-C at a Python prompt is not meant for the database.
            )
        except OSError as error:
            raise SibilaError(f"Sibila did not start: {error}") from error
    try:
        line = _first_line(process, timeout)
    except BaseException:
        end(process)
        raise
    if line and line.startswith("ready "):
        return process, line.split()[1]
    end(process)
    reason = f"it was not ready in {timeout:g} s" if line is None else f"exit status {process.returncode}"
    raise SibilaError(f"Sibila did not start: {reason}\n{log.read_text(errors='replace')}".strip())


def _first_line(process: subprocess.Popen[str], timeout: float) -> str | None:
    """Empty if the process ends first, and None if the time does."""
    assert process.stdout
    with selectors.DefaultSelector() as selector:
        selector.register(process.stdout, selectors.EVENT_READ)
        return process.stdout.readline() if selector.select(timeout) else None
