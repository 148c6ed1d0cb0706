"""A folder of format 1 is upgraded whole, or is left as it was."""

import os
import shutil
import signal
import stat
import subprocess
import sys
import time
from pathlib import Path

import pytest
from harness.folders import LOSSES, contents, count_rows, refusal_to_serve, refused_files
from harness.formats import FOLDER
from harness.programs import Sibila, program, run, run_in_own_network
from harness.varied_folder import PLAIN_ROWS, VARIED, differences
from harness.wire import Connection

ALL_ROWS = f"count\n{PLAIN_ROWS}\n"


def unpack(place):
    subprocess.run(["tar", "-xf", VARIED / "1.tar.xz", "-C", place, "--no-same-owner"], check=True)
    return place / "data"


@pytest.fixture
def old(tmp_path):
    return unpack(tmp_path)


def count_plain(folder):
    return count_rows(folder, "k.plain")


def assert_upgrades_whole(folder):
    assert differences(folder.parent) == []
    assert (folder / "FORMAT").read_text() == "sibila 2\n"
    assert {path.name for path in folder.iterdir()} == {"FORMAT", "store"}
    assert not list(folder.glob("store/*.sst"))


def longest_log(folder):
    return max(folder.glob("store/*.log"), key=lambda file: file.stat().st_size)


@pytest.mark.sanitized
def test_it_answers_as_its_own_release_did(old):
    assert_upgrades_whole(old)
    listing = run("sibila", "inspect", old)
    assert listing.returncode == 0 and "Table k.mixed" in listing.stdout
    assert "dropped\n" not in listing.stdout


def test_it_logs_its_progress_once(old):
    with Sibila(old) as server:
        assert "from format 1 to 2" in server.log and "k.wide" in server.log
    with Sibila(old) as server:
        assert "format" not in server.log


@pytest.mark.parametrize(("before", "after"), [(0o700, 0o700), (0o755, 0o700), (0o750, 0o750)])
def test_the_folder_keeps_its_age_and_its_rights(old, before, after):
    os.utime(old / "FORMAT", (1_700_000_000, 1_700_000_000))
    (old / "store").chmod(before)
    assert count_plain(old).stdout == ALL_ROWS
    assert (old / "FORMAT").stat().st_mtime == 1_700_000_000
    assert stat.S_IMODE((old / "store").stat().st_mode) == after


def test_write_times_go_on_from_the_last_write_of_release_0_1(tmp_path):
    subprocess.run(["tar", "-xf", FOLDER / "1.tar.xz", "-C", tmp_path, "--no-same-owner"], check=True)
    # That release stored no clock, so the times of its files stand in.
    tomorrow = int(time.time()) + 86_400
    os.utime(longest_log(tmp_path / "alone"), (tomorrow, tomorrow))
    with Sibila(tmp_path / "alone", "--no-auth") as server, Connection(server.port) as client:
        client.run("UPDATE kept.every SET b = 1 WHERE k = 2")
        ((written_at,),) = client.run("SELECT writetime(b) FROM kept.every WHERE k = 2").rows
    assert int.from_bytes(written_at) > tomorrow * 1_000_000


def open_with_small_files(folder, limit, on_larger):
    """Each write that would make a file larger than `limit` fails, or kills the program."""
    script = f'trap {on_larger} XFSZ; exec prlimit --fsize={limit} --core=0 "$@"'
    command = ["sh", "-c", script, "sh", program("sibila"), "shell", folder, "-e", "USE k"]
    return subprocess.run(command, capture_output=True, text=True, timeout=300, check=False)


@pytest.mark.parametrize("limit", [0, 100, 1000, 5000])
def test_a_write_that_fails_leaves_the_folder_as_it_was(old, limit):
    before = contents(old)
    done = open_with_small_files(old, limit, "''")
    assert done.returncode == 1 and "File too large" in done.stderr and "is as it was" in done.stderr
    assert contents(old) == before


@pytest.mark.parametrize("limit", [0, 100, 1000, 5000])
def test_a_kill_in_a_write_loses_nothing(old, limit):
    before = contents(old)
    assert open_with_small_files(old, limit, "-").returncode == -signal.SIGXFSZ
    assert contents(old).items() >= before.items()
    assert_upgrades_whole(old)


def test_kills_at_any_moment_lose_nothing(tmp_path):
    def start(folder):
        command = [program("sibila"), "shell", folder, "-e", "USE k"]
        return subprocess.Popen(command, stderr=subprocess.DEVNULL)

    folder = unpack(tmp_path)
    began = time.monotonic()
    assert start(folder).wait() == 0
    duration = time.monotonic() - began
    moments = 16
    for moment in range(moments):
        shutil.rmtree(folder)
        unpack(tmp_path)
        # The second kill comes while the start is clearing up after the first.
        for share in (moment / moments, 1 - moment / moments):
            with start(folder) as process:
                time.sleep(duration * share)
                process.kill()
        assert_upgrades_whole(folder)


@pytest.mark.parametrize("step", ["built", "committed", "deleting", "deleted"])
def test_it_goes_on_from_each_of_its_last_steps(old, tmp_path, step):
    upgraded = shutil.copytree(old, tmp_path / "upgraded")
    assert count_plain(upgraded).stdout == ALL_ROWS
    (upgraded / "store").rename(old / "store.built")
    if step == "built":
        (old / "FORMAT.next").write_text("sibila 2\n")
        # The old release may have written since, so the new store must not be trusted.
        (old / "store.built" / "manifest").unlink()
    else:
        (old / "FORMAT").write_text("sibila 2\n")
    if step == "deleting":
        (old / "store" / "CURRENT").unlink()
    if step == "deleted":
        shutil.rmtree(old / "store")
    assert run("sibila", "inspect", old).returncode == (1 if step == "built" else 0)
    assert_upgrades_whole(old)


def test_a_wrong_number_in_format_deletes_no_old_file(old):
    (old / "FORMAT").unlink()
    assert "the one line `sibila 1`" in refusal_to_serve(old)
    (old / "FORMAT").write_text("sibila 2\n")
    (old / "store.building").mkdir()
    before = contents(old)
    assert f"{old}/store/manifest" in refusal_to_serve(old)
    assert contents(old) == before


@pytest.mark.parametrize("loss", LOSSES)
def test_each_damaged_file_gives_all_rows_or_is_named(old, loss):
    # Nothing in a folder of 0.1.0 tells a log that has lost its end from one that a power cut tore.
    refused = refused_files(old, LOSSES[loss], "k.plain", PLAIN_ROWS, spared="*.log")
    assert refused >= {"FORMAT", "CURRENT", ".sst"}
    assert "MANIFEST" in refused or loss == "cut by 40 bytes"


@pytest.mark.parametrize("kind", ["sst", "log"])
def test_damage_inside_a_file_is_named(old, kind):
    file = max(old.glob(f"store/*.{kind}"), key=lambda each: each.stat().st_size)
    data = file.read_bytes()
    middle = data.index(b"value 150") if kind == "log" else len(data) // 2
    file.write_bytes(data[:middle] + b"damaged" + data[middle + 7 :])
    before = contents(old)
    assert str(file) in refusal_to_serve(old)
    assert contents(old) == before
    if kind == "log":
        with Sibila(old, "--salvage"):
            assert count_plain(old).returncode == 1, "it is in use"
        assert count_plain(old).stdout == "count\n150\n"


def test_a_lost_log_is_given_up_only_on_request(old):
    for log in old.glob("store/*.log"):
        log.unlink()
    assert ".log is missing" in refusal_to_serve(old)
    with Sibila(old, "--salvage"):
        pass
    assert count_plain(old).stdout == f"count\n{PLAIN_ROWS // 2}\n"


def test_a_torn_end_of_the_log_is_no_damage(old):
    log = longest_log(old)
    log.write_bytes(log.read_bytes() + b"\1\2\3")
    assert count_plain(old).stdout == ALL_ROWS


@pytest.mark.parametrize("cut", [20, 100, 200, 300])
def test_a_cut_manifest_is_noticed(old, cut):
    (manifest,) = old.glob("store/MANIFEST-*")
    os.truncate(manifest, manifest.stat().st_size - cut)
    before = contents(old)
    done = count_plain(old)
    assert done.stdout == ALL_ROWS or (str(manifest) in done.stderr and contents(old) == before)


def test_a_table_file_that_a_crash_left_unfinished_is_no_damage(old):
    (old / "store/000900.sst").write_bytes(b"half")
    assert count_plain(old).stdout == ALL_ROWS


@pytest.mark.namespaces
def test_a_full_disk_loses_nothing(tmp_path):
    assert run_in_own_network(__file__, str(tmp_path)).strip() == "upgraded"


def upgrade_with_more_and_more_room(disk):
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    subprocess.run(["mount", "-t", "tmpfs", "tmpfs", disk], check=True)
    folder = unpack(disk)
    before, used = contents(folder), shutil.disk_usage(disk).used

    def leave_free(size):
        subprocess.run(["mount", "-o", f"remount,size={used + size}", disk], check=True)

    leave_free(0)
    refusals = 0
    while (done := count_plain(folder)).returncode != 0 and (folder / "FORMAT").read_text() == "sibila 1\n":
        assert "is as it was" in done.stderr
        assert contents(folder) == before
        refusals += 1
        leave_free(4096 * refusals)
    assert refusals > 2
    leave_free(1 << 30)
    assert_upgrades_whole(folder)
    print("upgraded")


if __name__ == "__main__":
    upgrade_with_more_and_more_room(Path(sys.argv[1]))
