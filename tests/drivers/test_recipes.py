"""The recipes of docs/test-suites.md, each run by the command that the page gives."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from harness.programs import ROOT, program, tool


@pytest.mark.parametrize(
    ("recipe", "passed"),
    [
        ("pytest", "2 passed"),
        pytest.param("junit", "Tests run: 2, Failures: 0, Errors: 0, Skipped: 0", marks=pytest.mark.slow),
        pytest.param("go", "ok  \tusers", marks=pytest.mark.slow),
    ],
)
def test_a_recipe_passes(tmp_path, recipe, passed):
    command = re.search(
        rf"^\|.*test-suites/{recipe}\) \| `(.*?)`", (ROOT / "docs/test-suites.md").read_text(), re.M
    )[1]
    shutil.copytree(ROOT / "examples/test-suites", tmp_path, dirs_exist_ok=True)
    path = f"{Path(program('sibila')).parent}:{Path(tool('pytest')).parent}:{os.environ['PATH']}"
    done = subprocess.run(
        command,
        shell=True,
        cwd=tmp_path / recipe,
        env=os.environ | {"PATH": path, "CGO_ENABLED": "0"},
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert done.returncode == 0 and passed in done.stdout, done.stdout + done.stderr
