"""The stock Java, Go, Node.js and Rust drivers, with their default settings.

Each folder here holds a program that takes a port, a keyspace and the text of schema.cql, and checks what its
driver sees. Half way it prints `restart`, and waits for a line.
"""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from harness.programs import ROOT, Sibila
from harness.wire import Connection

HERE = Path(__file__).parent

# How to build each program, and how to start it.
PROGRAMS = {
    "node": ("npm install --silent --no-audit --no-fund --ignore-scripts", "node suite.mjs"),
    "java": ("mvn -B -q dependency:copy-dependencies -DoutputDirectory=jars", "java -cp jars/* Suite.java"),
    "go": ("go build -mod=mod -o suite", "./suite"),
    "rust": ("cargo build --quiet", "target/debug/suite"),
}

# Every program writes this row from its own language's values.
ROW = {
    "k": 1,
    "a_ascii": "a",
    "b_bigint": -(2**63),
    "c_blob": "0x00ff",
    "d_boolean": True,
    "e_date": "2024-02-29",
    "f_decimal": -12.5,
    "g_double": 0.1,
    "h_duration": "1mo2d3ns",
    "i_float": 1.5,
    "j_inet": "10.1.2.3",
    "l_smallint": -300,
    "m_text": "añ😀",
    "n_time": "01:02:03.000000004",
    "o_timestamp": "2023-11-14 22:13:20.123Z",
    "p_timeuuid": "50554d6e-29bb-11e5-b345-feff819cdc9f",
    "q_tinyint": -128,
    "r_uuid": "00000000-0000-4000-8000-000000000005",
    "s_varint": 2**70,
    "t_list": [2, 1, 2],
    "u_set": ["a", "b"],
    "v_map": {"k": 1},
    "w_tuple": [1, "one"],
    "x_point": {"x": 1, "y": "y"},
    "y_vector": [1.0, 2.0],
}


@pytest.fixture(
    scope="module",
    params=[
        pytest.param(name, marks=pytest.mark.node if name == "node" else pytest.mark.slow)
        for name in PROGRAMS
    ],
)
def program(request):
    """Built in a copy, which keeps lock files and downloads out of the source."""
    build, start = (command.split() for command in PROGRAMS[request.param])
    assert shutil.which(build[0]), f"{build[0]} is not installed"
    folder = ROOT / "build" / "drivers" / request.param
    shutil.copytree(HERE / request.param, folder, dirs_exist_ok=True)
    built = subprocess.run(
        build, cwd=folder, capture_output=True, text=True, env={**os.environ, "CGO_ENABLED": "0"}
    )
    assert built.returncode == 0, built.stdout + built.stderr
    return folder, start


def run_suite(program, server, keyspace, restart):
    folder, start = program
    arguments = [str(server.port), keyspace, (HERE / "schema.cql").read_text()]
    with subprocess.Popen(
        ["timeout", "300", *start, *arguments],
        cwd=folder,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as process:
        assert process.stdout.readline() == "restart\n"
        restart()
        assert process.communicate("\n")[0] == "passed\n" and process.returncode == 0
    with Connection(server.port) as client:
        assert json.loads(client.run(f"SELECT JSON * FROM {keyspace}.typed").rows[0][0]) == ROW


def test_on_sibila(program, tmp_path, make_keyspace):
    with Sibila(tmp_path) as server:
        run_suite(program, server, make_keyspace(server), lambda: (server.stop(), server.start()))


@pytest.mark.cassandra
def test_the_suite_holds_for_cassandra(program, cassandra, make_keyspace):
    run_suite(program, cassandra, make_keyspace(cassandra), lambda: None)
