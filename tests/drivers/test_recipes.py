"""The Go recipe of docs/test-suites.md. tests/install runs the examples that use a package."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from harness.programs import ROOT, program


@pytest.mark.slow
def test_the_go_recipe_passes(tmp_path):
    shutil.copytree(ROOT / "examples/test-suites", tmp_path, dirs_exist_ok=True)
    path = f"{Path(program('sibila')).parent}:{os.environ['PATH']}"
    done = subprocess.run(
        "go mod tidy && go test",
        shell=True,
        cwd=tmp_path / "go",
        env=os.environ | {"PATH": path, "CGO_ENABLED": "0"},
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert done.returncode == 0 and "ok  \tusers" in done.stdout, done.stdout + done.stderr
