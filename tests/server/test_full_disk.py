"""On a real file system of 400 MB, in a mount namespace."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from harness.bulk import create_table
from harness.cluster import eventually
from harness.notation import int32
from harness.programs import Sibila, run_in_own_network
from harness.wire import Connection, Options


@pytest.mark.namespaces
def test_a_full_disk_refuses_writes_serves_reads_and_recovers(tmp_path):
    assert run_in_own_network(__file__, str(tmp_path)).strip() == "recovered"


def fill_and_empty(disk):
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=400m", "tmpfs", disk], check=True)
    written = []

    def write(table="kept", size=100):
        insert = client.prepare(f"INSERT INTO k.{table} (k, v) VALUES (?, ?)")
        k = int32(int.from_bytes(os.urandom(4), signed=True))
        refusal = client.execute(insert, Options([k, os.urandom(size)])).message
        if table == "kept" and not refusal:
            written.append([k])
        return refusal

    def holds_all():
        rows = client.run("SELECT k FROM k.kept").rows
        return all(row in rows for row in written)

    with Sibila(disk / "data", "--memory", "64M") as server:
        with Connection(server.port) as client:
            for table in ("kept", "bulky"):
                create_table(client, f"{table} (k int PRIMARY KEY, v blob)")
            assert write() == ""

            # By another program, all at once.
            subprocess.run(
                ["dd", "if=/dev/zero", f"of={disk}/ballast", "bs=64k"], capture_output=True, check=False
            )
            assert "full" in write(size=100_000)
            assert holds_all()
            (disk / "ballast").unlink()
            eventually(lambda: write() == "")

            # By its own data, which DROP makes room for.
            while not (refusal := write("bulky", 100_000)):
                pass
            assert "full" in refusal
            assert holds_all()
            eventually(lambda: client.query("DROP TABLE IF EXISTS k.bulky").error is None)
            eventually(lambda: os.statvfs(disk).f_bavail > os.statvfs(disk).f_blocks * 0.8)
            # A compaction that began before the DROP may have filled the disk again for a moment.
            eventually(lambda: write() == "")
        server.kill()
        with Connection(server.start().port) as client:
            assert holds_all()
    print("recovered")


if __name__ == "__main__":
    fill_and_empty(Path(sys.argv[1]))
