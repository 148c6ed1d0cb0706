"""The stock cqlsh, without the settings of whoever runs it."""

import subprocess
from pathlib import Path

from harness.programs import tool


def run_cqlsh(port: int, script: str, folder: Path, timeout: float = 120) -> str:
    """What a script that must succeed prints. `folder` is its home and its working folder."""
    done = subprocess.run(
        [tool("cqlsh"), "127.0.0.1", str(port)],
        input=script + "\n",
        capture_output=True,
        text=True,
        timeout=timeout,
        cwd=folder,
        env={"HOME": str(folder), "LC_ALL": "C.UTF-8"},
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return "\n".join(line for line in done.stdout.splitlines() if not line.startswith("WARNING"))
