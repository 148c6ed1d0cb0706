"""Turns options into a command line."""

import os
import re
import tempfile
from collections.abc import Sequence
from pathlib import Path

from sibiladb._database import Database
from sibiladb._server import Server, SibilaError

StrPath = str | os.PathLike[str]
Schema = StrPath | Sequence[StrPath]


def start(
    schema: Schema | None = None,
    *,
    data: StrPath | None = None,
    nodes: int = 1,
    test_controls: bool = False,
    timeout: float = 60,
) -> Database:
    """Starts a database on a free port, and returns once it has its schema and takes clients.

    Args:
        schema: CQL, a file, a folder of numbered migrations, or a list of those. A string is CQL if it has
            white space and names no file. Each is run once for each data folder.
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
    parts = [schema] if isinstance(schema, str | os.PathLike) else schema or ()
    with tempfile.TemporaryDirectory(prefix="sibiladb-") as scratch:
        for number, part in enumerate(parts, 1):
            arguments += ["--init", _as_path(part, Path(scratch, f"schema-{number}.cql"))]
        return Database(Server(arguments, timeout), test_controls)


def _as_path(part: StrPath, file_for_text: Path) -> str:
    # As a path, the empty string would name the current folder.
    if isinstance(part, str) and not re.fullmatch(r"\S+", part) and not os.path.exists(part):
        file_for_text.write_text(part, encoding="utf-8")
        return str(file_for_text)
    return os.path.abspath(part)
