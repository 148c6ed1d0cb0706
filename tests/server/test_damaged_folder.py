"""A folder that has been used gives all of its rows or a refusal, and is never taken for new."""

import re
import shutil
import signal
import stat

import pytest
from harness.bulk import create_table
from harness.folders import LOSSES, contents, count_rows, flip_bit, refusal_to_serve, refused_files
from harness.programs import Sibila, run
from harness.wire import Connection, Options

ROWS = 200


def insert(server, keys):
    with Connection(server.port) as client:
        for k in keys:
            client.run(f"INSERT INTO k.t (k, v) VALUES ({k}, 'value {k}')")


def use(folder, ending):
    """Leaves half of the rows in a segment. After a kill, the others are in the log alone."""
    with Sibila(folder) as server:
        with Connection(server.port) as client:
            create_table(client, "t (k int PRIMARY KEY, v text)")
            # A stop flushes only a log that is long.
            client.run("INSERT INTO k.t (k, v) VALUES (0, ?)", Options([b"x" * 300_000]))
        insert(server, range(ROWS // 2))
        server.stop()
        insert(server.start(), range(ROWS // 2, ROWS))
        server.stop(ending)
    return folder


def log_of(folder):
    (log,) = (file for file in folder.glob("store/*.log") if b"value 150" in file.read_bytes())
    return log


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
@pytest.mark.parametrize("loss", LOSSES)
def test_each_damaged_file_gives_all_rows_or_is_named(tmp_path, ending, loss):
    refused = refused_files(use(tmp_path / "whole", ending), LOSSES[loss], "k.t", ROWS)
    assert refused >= {"FORMAT", "manifest", ".segment"}
    assert ".log" in refused or ending == signal.SIGTERM


def zero_512_bytes(log, start):
    data = log.read_bytes()
    log.write_bytes(data[:start] + bytes(512) + data[start + 512 :])


def test_damage_in_the_middle_of_the_log_is_not_taken_for_its_end(tmp_path):
    log = log_of(use(tmp_path, signal.SIGKILL))
    whole = log.read_bytes()
    # Every byte of one record, so its length too.
    start, end = whole.index(b"value 120"), whole.index(b"value 121")
    for damage, offset in [(zero_512_bytes, start), *((flip_bit, at) for at in range(start, end))]:
        log.write_bytes(whole)
        damage(log, offset)
        before = contents(tmp_path)
        done = count_rows(tmp_path)
        assert done.returncode == 1 and f"{log} is damaged" in done.stderr, offset - start
        assert contents(tmp_path) == before
    log.write_bytes(whole)
    flip_bit(log, start)
    with Sibila(tmp_path, "--salvage"):
        pass
    assert count_rows(tmp_path).stdout == "count\n120\n"


@pytest.mark.parametrize("tail", [bytes(4096), b"\1\2\3"], ids=["zeros", "part of a record"])
def test_a_torn_end_of_the_log_is_no_damage(tmp_path, tail):
    log = log_of(use(tmp_path, signal.SIGKILL))
    log.write_bytes(log.read_bytes() + tail)
    assert count_rows(tmp_path).stdout == f"count\n{ROWS}\n"


@pytest.mark.parametrize(("lost", "named"), [("store", "store"), ("store/*", "store/manifest")])
def test_a_folder_without_its_store_is_not_served(tmp_path, lost, named):
    use(tmp_path, signal.SIGTERM)
    for path in tmp_path.glob(lost):
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    before = set(tmp_path.rglob("*"))
    for _ in range(2):
        assert re.search(f"{tmp_path / named}(: No such file| is missing)", refusal_to_serve(tmp_path))
    assert set(tmp_path.rglob("*")) == before


def test_a_lost_log_is_given_up_only_on_request(tmp_path):
    log = log_of(use(tmp_path, signal.SIGKILL))
    log.unlink()
    assert f"{log} is missing" in refusal_to_serve(tmp_path)
    with Sibila(tmp_path, "--salvage"):
        pass
    assert count_rows(tmp_path).stdout == f"count\n{ROWS // 2}\n"


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_a_segment_that_a_crash_left_unfinished_is_no_damage(tmp_path, ending):
    unfinished = use(tmp_path, ending) / "store/000900.segment"
    unfinished.write_bytes(b"half")
    assert count_rows(tmp_path).stdout == f"count\n{ROWS}\n"
    assert not unfinished.exists()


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
        "inspect dta",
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
