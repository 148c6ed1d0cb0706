"""Applications that were written for Cassandra, with nothing changed but the address.

Each folder here holds a program that takes a port and a keyspace, and prints `passed` or its findings.
"""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from harness.bulk import create_table, run_for_each
from harness.programs import ROOT
from harness.wire import Connection

pytestmark = pytest.mark.slow
FETCH_JARS = "mvn -B -q dependency:copy-dependencies -DoutputDirectory=jars"
# What Spark's own scripts pass.
OPEN_TO_SPARK = [f"--add-opens=java.base/{name}=ALL-UNNAMED" for name in ("sun.nio.ch", "java.nio", "java.lang.invoke", "java.util")]


def run_in_copy(name, *commands):
    """The last one's output. The copy keeps downloads out of the source."""
    folder = ROOT / "build" / "applications" / name
    shutil.copytree(Path(__file__).parent / name, folder, dirs_exist_ok=True)
    for command in commands:
        done = subprocess.run(list(map(str, command)), cwd=folder, capture_output=True, text=True, timeout=900)
        assert done.returncode == 0, done.stdout + done.stderr[-5000:]
    return done.stdout


def test_langchains_vector_store(server, keyspace):
    install = ["venv/bin/pip", "install", "--quiet", "--requirement", "requirements.txt"]
    start = ["venv/bin/python", "vector_store.py", server.port, keyspace]
    assert run_in_copy("langchain", [sys.executable, "-m", "venv", "venv"], install, start) == "passed\n"


def test_spring_datas_vector_search(server, keyspace):
    build = ["javac", "-parameters", "-cp", "jars/*", "-d", "classes", "VectorSearch.java"]
    start = ["java", "-cp", "jars/*:classes", "application.VectorSearch", server.port, keyspace]
    assert run_in_copy("spring", FETCH_JARS.split(), build, start) == "passed\n"


def test_sparks_splits_follow_the_size_of_the_table(sibila):
    rows = 1_000_000
    with Connection(sibila.port) as client:
        create_table(client, "split (k int PRIMARY KEY, a int, b int, c int)")
        run_for_each(client, "INSERT INTO k.split (k, a, b, c) VALUES (?, ?, ?, ?)", ((k,) * 4 for k in range(rows)))
    start = ["java", *OPEN_TO_SPARK, "-cp", "jars/*", "Splits.java", sibila.port, "k", "split", 512, 2, 1]
    count, whole, halves, megabytes = map(int, run_in_copy("spark", FETCH_JARS.split(), start).split())
    # A row has 16 bytes of values. A split ends with its range of the ring, of which there are 17.
    assert count == rows and whole < halves < megabytes and 12 <= megabytes <= 16 + 2 * 17
