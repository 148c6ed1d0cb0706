"""A folder that has been used gives all of its rows or a refusal, and is never taken for new."""

import os
import shutil
import signal
import stat

import pytest
from harness.bulk import create_table
from harness.programs import Sibila, run
from harness.wire import Connection

ROWS = 200
DAMAGES = {
    "removed": os.remove,
    "emptied": lambda file: os.truncate(file, 0),
    "cut by 40 bytes": lambda file: os.truncate(file, max(file.stat().st_size - 40, 0)),
    "cut in half": lambda file: os.truncate(file, file.stat().st_size // 2),
}


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def count_rows(folder):
    return run("sibila", "shell", folder, "--format", "csv", "-e", "SELECT count(*) FROM k.t")


def insert(server, keys):
    with Connection(server.port) as client:
        for k in keys:
            client.run(f"INSERT INTO k.t (k, v) VALUES ({k}, 'value {k}')")


def use(folder, ending):
    """Leaves half of the rows in a table file. After a kill, the others are in the log alone."""
    with Sibila(folder) as server:
        with Connection(server.port) as client:
            create_table(client, "t (k int PRIMARY KEY, v text)")
        insert(server, range(ROWS // 2))
        server.stop()
        insert(server.start(), range(ROWS // 2, ROWS))
        server.stop(ending)
    return folder


def refusal_to_serve(folder, *options):
    server = Sibila(folder, *options)
    with pytest.raises(AssertionError, match="did not start"), server:
        pass
    assert server.wait() == 1
    return server.log


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
@pytest.mark.parametrize("damage", DAMAGES)
def test_each_damaged_file_gives_all_rows_or_is_named(tmp_path, ending, damage):
    whole = use(tmp_path / "whole", ending)
    refused = set()
    for number, name in enumerate(path.relative_to(whole) for path in contents(whole)):
        folder = shutil.copytree(whole, tmp_path / str(number))
        DAMAGES[damage](folder / name)
        before = contents(folder)
        first, second = count_rows(folder), count_rows(folder)
        assert (first.stdout, first.stderr) == (second.stdout, second.stderr), name
        if first.returncode == 0:
            assert first.stdout == f"count\n{ROWS}\n", name
        else:
            assert str(folder / name) in first.stderr
            assert contents(folder) == before, name
            refused.add(name.suffix or name.name.split("-")[0])
    assert refused >= {"FORMAT", "CURRENT", "MANIFEST", ".sst"}
    assert ".log" in refused or ending == signal.SIGTERM


@pytest.mark.parametrize("lost", ["store", "store/*"])
def test_a_folder_without_its_store_is_not_served(tmp_path, lost):
    use(tmp_path, signal.SIGTERM)
    for path in tmp_path.glob(lost):
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    before = set(tmp_path.rglob("*"))
    for _ in range(2):
        assert f"{tmp_path}/store/CURRENT is missing" in refusal_to_serve(tmp_path)
    assert set(tmp_path.rglob("*")) == before


@pytest.mark.parametrize("has_receipts", [True, False])
def test_a_lost_log_is_given_up_only_on_request(tmp_path, has_receipts):
    use(tmp_path, signal.SIGKILL)
    for file in tmp_path.glob("store/*"):
        if file.suffix == ".log" or (file.suffix == ".synced" and not has_receipts):
            file.unlink()
    assert ".log is missing" in refusal_to_serve(tmp_path)
    with Sibila(tmp_path, "--salvage"):
        pass
    assert count_rows(tmp_path).stdout == f"count\n{ROWS // 2}\n"


def without_receipts(folder):
    """As release 0.1.0 leaves a folder."""
    for receipt in folder.glob("store/*.synced"):
        receipt.unlink()
    return folder


@pytest.mark.parametrize("cut", [20, 40, 100, 200])
def test_a_cut_manifest_is_noticed_without_receipts_too(tmp_path, cut):
    (manifest,) = without_receipts(use(tmp_path, signal.SIGTERM)).glob("store/MANIFEST-*")
    os.truncate(manifest, manifest.stat().st_size - cut)
    before = contents(tmp_path)
    done = count_rows(tmp_path)
    assert done.stdout == f"count\n{ROWS}\n" or (
        str(manifest) in done.stderr and contents(tmp_path) == before
    )


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_a_table_file_that_a_crash_left_unfinished_is_no_damage(tmp_path, ending):
    (without_receipts(use(tmp_path, ending)) / "store/000900.sst").write_bytes(b"half")
    assert count_rows(tmp_path).stdout == f"count\n{ROWS}\n"


def test_receipts_that_a_version_without_them_has_outdated_are_dropped(tmp_path):
    use(tmp_path, signal.SIGKILL)
    outdated = {file: file.read_bytes() for file in tmp_path.glob("store/*.synced")}
    assert count_rows(tmp_path).returncode == 0
    for file in tmp_path.glob("store/*.synced"):
        file.unlink()
    for file, receipt in outdated.items():
        file.write_bytes(receipt)
    for _ in range(2):
        assert count_rows(tmp_path).stdout == f"count\n{ROWS}\n"


def test_a_first_start_that_was_interrupted_is_made_again(tmp_path):
    (tmp_path / "FORMAT.new").write_text("sib")
    (tmp_path / "store").mkdir()
    (tmp_path / "store/000004.log").touch()
    assert count_rows(use(tmp_path, signal.SIGTERM)).stdout == f"count\n{ROWS}\n"


def test_only_its_owner_can_read_a_folder(tmp_path):
    def mode(path):
        return stat.S_IMODE(path.stat().st_mode)

    folder = use(tmp_path / "data", signal.SIGTERM)
    assert (mode(folder), mode(folder / "store")) == (0o700, 0o700)
    for before, after in ((0o755, 0o700), (0o770, 0o770)):
        (folder / "store").chmod(before)
        assert count_rows(folder).returncode == 0
        assert mode(folder / "store") == after


@pytest.mark.parametrize("is_mount_point", [False, True])
@pytest.mark.parametrize(
    "command",
    [
        "backup dta out",
        "export dta k.t out.csv",
        "import dta k.t -",
        "doctor dta",
        "status dta",
        "repair dta",
        "copy dta :memory: -k k",
        "copy :memory: dta -k system --verify",
        "shell dta -e DESCRIBE KEYSPACES",
        "restore dta no.backup",
    ],
)
def test_no_tool_that_reads_a_folder_makes_a_database(tmp_path, in_own_folder, command, is_mount_point):
    if is_mount_point:
        (tmp_path / "dta").mkdir()
    before = set(tmp_path.rglob("*"))
    done = run("sibila", *command.split(maxsplit=3 if command.startswith("shell") else -1))
    assert done.returncode in (1, 2)
    assert ("no.backup" if command.startswith("restore") else "dta holds no database") in done.stderr
    assert set(tmp_path.rglob("*")) == before


def test_no_folder_is_named_after_a_tilde(tmp_path, in_own_folder):
    assert "only a shell expands" in refusal_to_serve("~/data")
    assert not any(tmp_path.iterdir())
