import random
import re
import shutil

import pytest
from harness.bulk import create_table, run_for_each
from harness.folders import contents, flip_bit
from harness.programs import Sibila, run
from harness.wire import Connection, Options

pytestmark = pytest.mark.sanitized
ROWS = 3000


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    """k.t is in segments, and k.late is only in the log."""
    folder = tmp_path_factory.mktemp("inspected")
    with Sibila(folder) as server:
        with Connection(server.port) as client:
            create_table(client, "t (k int, c int, same int, large blob, PRIMARY KEY (k, c))")
            client.run("CREATE INDEX by_same ON k.t (same)")
            rows = ((c % 3, c) for c in range(ROWS))
            run_for_each(client, "INSERT INTO k.t (k, c, same) VALUES (?, ?, 7)", rows)
            large = random.Random(1).randbytes(100_000)
            client.run("UPDATE k.t SET large = ? WHERE k = 0 AND c = 0", Options([large]))
            client.run("DELETE FROM k.t WHERE k = 9")
        server.stop()
        with Connection(server.start().port) as client:
            create_table(client, "late (k int PRIMARY KEY, v text)")
            for k in range(20):
                client.run(f"INSERT INTO k.late (k, v) VALUES ({k}, 'value {k}')")
        server.kill()
    return folder


def cells(text, title):
    """The lines under that title, by their first cells."""
    section = text.partition(f"{title}\n")[2].partition("\n\n")[0]
    return {first: rest for first, *rest in (re.split("  +", line.strip()) for line in section.splitlines())}


def test_it_accounts_for_every_byte_and_changes_nothing(whole):
    before = contents(whole)
    done = run("sibila", "inspect", whole)
    assert done.returncode == 0 and " is whole" in done.stdout, done.stderr
    assert contents(whole) == before
    assert all(file.name in done.stdout for file in whole.glob("store/*.segment"))
    assert "Index k.by_same" in done.stdout

    table = cells(done.stdout, "Table k.t")
    segments = {name: [int(cell) for cell in line] for name, line in table.items() if ".segment" in name}
    _, size, rows, deletions, _ = map(sum, zip(*segments.values(), strict=True))
    assert (rows, deletions) == (ROWS, 1)
    assert size == int(table["all"][0]) == sum((whole / "store" / name).stat().st_size for name in segments)
    assert 100_000 < int(table["column large"][0]) < 101_000
    assert float(table["column same"][1]) < 0.1 and table["column same"][2] == "constant"
    logs = cells(done.stdout, "Writes that are in no segment yet")
    assert sum(int(line[1]) for name, line in logs.items() if name != "Log") >= 21


def test_it_names_each_damaged_file_and_lists_the_rest(whole, tmp_path):
    folder = shutil.copytree(whole, tmp_path / "data")
    *_, index, table = sorted(folder.glob("store/*.segment"), key=lambda file: file.stat().st_size)
    log = next(file for file in folder.glob("store/*.log") if b"value 10" in file.read_bytes())
    index.unlink()
    flip_bit(table, table.stat().st_size // 2)
    flip_bit(log, log.read_bytes().index(b"value 10"))
    done = run("sibila", "inspect", folder)
    assert done.returncode == 1 and "is whole" not in done.stdout
    assert set(re.findall(r"\d+\.(?:segment|log)", done.stderr)) == {index.name, table.name, log.name}
    assert cells(done.stdout, "Table k.t")[table.name][-1] == "damaged"


def test_it_finds_a_flipped_bit_anywhere_in_a_segment_or_the_manifest(whole, tmp_path):
    folder = shutil.copytree(whole, tmp_path / "data")
    for file in [folder / "store/manifest", *folder.glob("store/*.segment")]:
        for offset in (0, file.stat().st_size // 3, -1):
            flip_bit(file, offset)
            done = run("sibila", "inspect", folder)
            assert done.returncode == 1 and str(file) in done.stderr
            flip_bit(file, offset)


def test_what_it_cannot_inspect_is_explained_and_left_alone(tmp_path):
    def refusal():
        before = set(tmp_path.rglob("*"))
        done = run("sibila", "inspect", tmp_path / "data")
        assert done.returncode == 1 and set(tmp_path.rglob("*")) == before
        return done.stderr

    assert "holds no database" in refusal()
    with Sibila(tmp_path / "data") as server:
        done = run("sibila", "inspect", tmp_path / "data")
        assert done.returncode == 1 and "in use by another process" in done.stderr
        server.stop()
    (tmp_path / "data/FORMAT").write_text("sibila 1\n")
    assert "has format 1" in refusal()
