"""Writes tests/formats/VERSION.tar.xz: a lone node's folder, a cluster's and a backup, all of kept.cql.

Run it once for each new format. The files of released formats never change.
"""

import sys
import tarfile
import tempfile
from collections.abc import Callable
from pathlib import Path

from harness.cluster import Nodes
from harness.programs import ROOT, Sibila, run
from harness.script import Step, answer_step, await_indexes, read_steps
from harness.wire import ONE, QUORUM, Connection, Options

FOLDER = ROOT / "tests" / "formats"
SCRIPT = FOLDER / "kept.cql"
PASSWORD = "kept"
# Members find each other by the ports that they stored.
CLUSTER_PORT = 29042


def parts() -> tuple[list[Step], list[Step], list[Step]]:
    """The writes that are flushed, those left in the log, and the questions."""
    steps = read_steps(SCRIPT.read_text())
    logged, asked = (
        number for number, step in enumerate(steps) if number and step.source[0].startswith("--")
    )
    return steps[:logged], steps[logged:asked], steps[asked:]


def play(port: int, steps: list[Step], level: int) -> None:
    with Connection(port) as client:
        client.run("USE kept")
        for step in steps:
            answer = answer_step(client, step, Options(consistency=level))
            assert answer == step.answer, f"{step.statement} gave {answer}"
        await_indexes(client, "kept")


def _write(port: int, copies: int, between: Callable[[], object]) -> None:
    flushed, logged, _ = parts()
    with Connection(port) as client:
        client.run(
            "CREATE KEYSPACE kept WITH replication = "
            f"{{'class': 'SimpleStrategy', 'replication_factor': {copies}}}"
        )
    play(port, flushed, QUORUM if copies > 1 else ONE)
    between()
    play(port, logged, QUORUM if copies > 1 else ONE)


def _write_alone(folder: Path) -> None:
    login = f"LOGIN = true AND PASSWORD = '{PASSWORD}'"
    role = (
        f"CREATE ROLE owner WITH SUPERUSER = true AND {login}; CREATE ROLE reader WITH {login}; "
        "GRANT SELECT ON kept.every TO reader"
    )
    with Sibila(folder / "alone", "--no-auth") as server:

        def add_role() -> None:
            server.stop()
            run("sibila", "shell", folder / "alone", "-e", role).check_returncode()
            server.start()

        _write(server.port, 1, add_role)
        run("sibila", "backup", server.url, folder / "backup").check_returncode()
        server.kill()


def _write_cluster(folder: Path) -> None:
    with Nodes(folder / "cluster", 3, port=CLUSTER_PORT) as nodes:

        def lose_one() -> None:
            run("sibila", "repair", nodes[0].url).check_returncode()
            nodes[2].stop()
            nodes[0].await_states(2, 1)

        _write(nodes.port, 3, lose_one)
        for node in nodes:
            node.kill()


def anonymous(entry: tarfile.TarInfo) -> tarfile.TarInfo:
    return entry.replace(uid=0, gid=0, uname="", gname="", mtime=0, deep=False)


def main() -> int:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        _write_alone(folder)
        _write_cluster(folder)
        version = (folder / "alone" / "FORMAT").read_text().split()[1]
        with tarfile.open(FOLDER / f"{version}.tar.xz", "x:xz") as archive:
            archive.add(folder, ".", filter=anonymous)
    return 0


if __name__ == "__main__":
    sys.exit(main())
