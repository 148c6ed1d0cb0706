"""Every version opens, whole, what each earlier format has stored."""

import subprocess

import pytest
from harness.cluster import Nodes
from harness.formats import CLUSTER_PORT, FOLDER, PASSWORD, SCRIPT, parts, play
from harness.programs import Sibila, run
from harness.script import differences
from harness.wire import ONE, QUORUM, Connection

pytestmark = pytest.mark.sanitized


@pytest.fixture(params=sorted(FOLDER.glob("*.tar.xz")), ids=lambda path: path.name)
def kept(request, tmp_path):
    subprocess.run(["tar", "-xf", request.param, "-C", tmp_path, "--no-same-owner"], check=True)
    return tmp_path


def assert_whole(folder):
    with Sibila(folder, "--no-auth") as server:
        play(server.port, parts()[2], ONE)
    with Sibila(folder, "--auth") as server:
        reads = [
            run(
                "sibila",
                "shell",
                server.url,
                "-u",
                "reader",
                "-p",
                PASSWORD,
                "-e",
                f"SELECT k FROM kept.{table}",
            )
            for table in ("every", "wide")
        ]
        assert [read.returncode for read in reads] == [0, 1]


def test_the_current_format_is_kept(tmp_path):
    with Sibila(tmp_path):
        assert (FOLDER / f"{(tmp_path / 'FORMAT').read_text().split()[1]}.tar.xz").exists()


@pytest.mark.cassandra
def test_the_answers_are_cassandras(cassandra):
    with Connection(cassandra.port) as client:
        assert differences(client, SCRIPT) == []


def test_a_lone_nodes_folder(kept):
    assert_whole(kept / "alone")


def test_a_backup(kept):
    assert run("sibila", "restore", kept / "restored", kept / "backup").returncode == 0
    assert_whole(kept / "restored")


def test_a_clusters_folders(kept):
    with Nodes(kept / "cluster", 3, port=CLUSTER_PORT) as nodes:
        play(nodes.port, parts()[2], QUORUM)
        assert run("sibila", "repair", nodes[0].url).returncode == 0
