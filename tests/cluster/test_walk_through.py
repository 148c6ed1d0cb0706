"""Plays the walk-through in docs/cluster.md."""

import os
import re
import signal
import subprocess
from pathlib import Path

from harness.cassandra import free_port
from harness.programs import ROOT, program


def test_the_walk_through(tmp_path):
    port = free_port()
    page = (ROOT / "docs/cluster.md").read_text().replace("9042", str(port))
    steps = re.findall(
        r"^\$ (.*)\n((?:(?!\$ |```).*\n)*)", re.search(r"```console\n(.*?)```", page, re.S)[1], re.M
    )
    assert len(steps) > 8
    place = {
        "cwd": tmp_path,
        "env": os.environ | {"PATH": f"{Path(program('sibila')).parent}:{os.environ['PATH']}"},
    }
    command = [*steps[0][0].removesuffix("&").split(), "--port", str(port)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **place) as cluster:
        try:
            assert cluster.stdout.readline() == steps[0][1]
            for line, printed in steps[1:]:
                done = subprocess.run(
                    line, shell=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **place
                )
                assert re.sub(r"^Repairing.*\n", "", done.stdout, flags=re.M) == printed, line
        finally:
            cluster.send_signal(signal.SIGINT)
    assert cluster.returncode == 0
    for pid_file in tmp_path.glob("cluster-data/*.pid"):
        command_line = Path(f"/proc/{pid_file.read_text()}/cmdline")
        assert not command_line.exists() or not command_line.read_text()
