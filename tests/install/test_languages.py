"""The wheel, the npm package and the jar, each installed from its file in a copy of its example.

The folder `languages` adds to each copy the package's own tests, and a runner that never stops its database.
./dev test-install runs the examples in a bare system.
"""

import os
import re
import select
import shutil
import subprocess
import sys
import zipfile
from dataclasses import dataclass
from pathlib import Path

import pytest
from harness.programs import ROOT, program

pytestmark = [pytest.mark.debian, pytest.mark.node]

ADDED = Path(__file__).parent / "languages"
INSTALL_JAR = "org.apache.maven.plugins:maven-install-plugin:3.1.3:install-file"
# The jar under test stays out of the developer's own repository.
MAVEN = ["mvn", "--batch-mode", f"-Dmaven.repo.local={ROOT / 'build/maven'}"]


@dataclass
class Project:
    folder: Path
    test_command: list
    passed: str  # What that command prints
    runner: list


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packages")
    run(ROOT, ROOT / "scripts/package-languages.sh", folder, program("sibila"))
    return folder


@pytest.fixture(scope="module")
def examples(packages, tmp_path_factory):
    folder = tmp_path_factory.mktemp("a user's folder")
    shutil.copytree(ROOT / "examples/test-suites", folder, dirs_exist_ok=True)
    shutil.copytree(ADDED, folder, dirs_exist_ok=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(folder / "cache"))
        patch.setenv("SIBILA_SUPERUSER_PASSWORD", "meant for another server")
        yield folder


def run(folder, *command):
    done = subprocess.run(
        command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=900
    )
    assert done.returncode == 0, done.stdout
    return done.stdout


@pytest.fixture(scope="module")
def python(packages, examples, tmp_path_factory):
    folder = Path(shutil.copytree(ADDED / "python", examples / "pytest", dirs_exist_ok=True))
    venv = tmp_path_factory.mktemp("venv")
    run(folder, sys.executable, "-m", "venv", venv)
    pinned = ["--constraint", ROOT / "tests/requirements.txt"]
    run(folder, venv / "bin/pip", "install", *pinned, *packages.glob("*.whl"), "cassandra-driver", "pytest")
    command = [venv / "bin/pytest", "test_users.py", "suite.py"]
    return Project(folder, command, "= 22 passed", [venv / "bin/python", "runner.py"])


@pytest.fixture(scope="module")
def node(packages, examples):
    folder = examples / "node"
    run(folder, "npm", "install", "--save-dev", "--ignore-scripts", *packages.glob("*.tgz"))
    return Project(folder, ["npm", "test"], " pass 9\n", ["node", "runner.cjs"])


@pytest.fixture(scope="module")
def java(packages, examples):
    folder = examples / "junit"
    shutil.copy(ADDED / "java/JarTest.java", folder / "src/test/java")
    (jar,) = packages.glob("*.jar")
    run(folder, *MAVEN, INSTALL_JAR, f"-Dfile={jar}")
    runner = ["java", "-cp", jar, ADDED / "java/Runner.java"]
    return Project(folder, [*MAVEN, "test"], "Tests run: 11, Failures: 0, Errors: 0, Skipped: 0", runner)


@pytest.fixture(params=["python", "node", "java"])
def project(request):
    return request.getfixturevalue(request.param)


def test_the_example_and_the_package_s_own_tests_pass(project):
    assert project.passed in run(project.folder, *project.test_command)


def descendants(pid):
    lists = Path(f"/proc/{pid}/task").glob("*/children")
    children = [int(child) for each in lists for child in each.read_text().split()]
    return children + [below for child in children for below in descendants(child)]


@pytest.mark.parametrize(("nodes", "processes", "is_killed"), [(1, 1, True), (3, 4, True), (1, 1, False)])
def test_a_runner_leaves_no_process_and_no_file(project, tmp_path, nodes, processes, is_killed):
    with subprocess.Popen(
        [*project.runner, str(nodes)],
        cwd=project.folder,
        env=os.environ | {"TMPDIR": str(tmp_path), "JAVA_TOOL_OPTIONS": f"-Djava.io.tmpdir={tmp_path}"},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as runner:
        assert runner.stdout.readline().startswith("cql://")
        servers = [os.pidfd_open(pid) for pid in descendants(runner.pid)]
        assert len(servers) == processes
        if is_killed:
            runner.kill()
    for server in servers:
        assert select.select([server], [], [], 120)[0], "it is still running"
        os.close(server)
    assert list(tmp_path.iterdir()) == []


def test_python_needs_no_pytest(python):
    assert run(python.folder, python.runner[0], "without_pytest.py") == "Ana\n"


def test_the_npm_package_has_its_types(node):
    run(
        node.folder,
        ROOT / "node_modules/.bin/tsc",
        "--strict",
        "--noEmit",
        "--module",
        "nodenext",
        "typed.mts",
    )


@pytest.mark.slow
def test_spring_boot(java, examples):
    assert "Tests run: 2, Failures: 0, Errors: 0" in run(examples / "spring-boot", *MAVEN, "test")


def test_the_program_needs_only_the_glibc_that_the_wheel_names(packages, tmp_path):
    (wheel,) = packages.glob("*.whl")
    native = tmp_path / "sibiladb/native"
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path)
    (native / "bin/sibila").chmod(0o755)
    loaded = re.findall(r"(\S+)\.so\S* => (\S+)", run(native, "ldd", "bin/sibila"))
    assert {name for name, path in loaded if not path.startswith(str(native))} == {"libc", "libm"}
    headers = run(native, "objdump", "--private-headers", "bin/sibila", *native.glob("lib/*"))
    newest = max(map(int, re.findall(r"GLIBC_2\.(\d+)", headers)))
    assert f"-manylinux_2_{newest}_" in wheel.name
