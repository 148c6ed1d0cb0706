"""`cmake --install`, the .deb and the tarball. ./dev test-install tries them in a bare system."""

import os
import re
import subprocess

import pytest
from harness.programs import ROOT, run

CONSUMER = ROOT / "tests/install/consumer"
EXAMPLE = ROOT / "examples/embedded.cpp"
EXAMPLE_OUTPUT = "23:00 21.5\n22:00 21\n"


def output(*command, **options):
    return subprocess.check_output(command, text=True, **options)


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """Moved after it was installed."""
    folder = tmp_path_factory.mktemp("installed")
    output("cmake", "--install", ROOT / "build/release", "--prefix", folder / "first")
    return (folder / "first").rename(folder / "second")


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packages")
    output(ROOT / "scripts/package.sh", folder)
    return folder


def compiler():
    cache = output("cmake", "-N", "-LA", ROOT / "build/release")
    return cache.partition("\nCMAKE_CXX_COMPILER:")[2].partition("=")[2].partition("\n")[0]


def test_find_package(prefix, tmp_path):
    options = [f"-DCMAKE_PREFIX_PATH={prefix}", f"-DCMAKE_CXX_COMPILER={compiler()}", f"-DSOURCE={EXAMPLE}"]
    output("cmake", "-G", "Ninja", "-S", CONSUMER, "-B", tmp_path, *options)
    output("cmake", "--build", tmp_path)
    assert output(tmp_path / "consumer", tmp_path / "data") == EXAMPLE_OUTPUT
    assert "(24 rows)" in output(
        prefix / "bin/sibila", "shell", tmp_path / "data", "-e", "SELECT time FROM demo.readings"
    )


def test_pkg_config_and_a_server(prefix, sibila, tmp_path):
    (file,) = prefix.rglob("sibila.pc")
    flags = output("pkg-config", "--cflags", "--libs", file).split()
    output(compiler(), "-std=c++23", EXAMPLE, *flags, "-o", tmp_path / "program")
    assert output(tmp_path / "program", sibila.url) == EXAMPLE_OUTPUT


def test_the_library_shows_only_its_own_names(prefix):
    (library,) = prefix.rglob("libsibila.a")
    names = output("nm", "--defined-only", "--extern-only", "--just-symbols", library).split()
    assert names and [name for name in names if "6sibila" not in name[:12]] == []


def test_as_part_of_another_project_it_is_the_library_alone(tmp_path):
    options = [f"-DFETCHCONTENT_SOURCE_DIR_SIBILA={ROOT}", "-DGIT_URL=unused", "-DGIT_TAG=unused"]
    options += [f"-DCMAKE_CXX_COMPILER={compiler()}", f"-DSOURCE={EXAMPLE}"]
    output("cmake", "-G", "Ninja", "-S", CONSUMER, "-B", tmp_path, *options)
    commands = output("ninja", "-C", tmp_path, "-t", "commands").splitlines()
    assert [line for line in commands if "pulso" in line or "sibila_tools" in line] == []
    (own,) = (line for line in commands if line.endswith(str(EXAMPLE)))
    assert f"{ROOT}/include" in own and f"{ROOT}/src" not in own and "-Wall" not in own
    assert "libsibila_library.a" in commands[-1]


@pytest.mark.debian
def test_the_deb(packages, tmp_path):
    (deb,) = packages.glob("*.deb")
    assert f"sibila {output('dpkg-deb', '--field', deb, 'Version')}" == run("sibila", "--version").stdout
    output("dpkg-deb", "--raw-extract", deb, tmp_path / "root")
    root = tmp_path / "root"
    output("md5sum", "--check", "--quiet", "DEBIAN/md5sums", cwd=root)
    assert (root / "DEBIAN/conffiles").read_text() == "/etc/sibila/pulso.env\n/etc/sibila/sibila.conf\n"
    assert (root / "etc/sibila/pulso.env").stat().st_mode & 0o077 == 0
    for name in ("sibila", "pulso"):
        unit = (root / f"lib/systemd/system/{name}.service").read_text()
        assert f"\nUser={name}\n" in unit and f"\nExecStart=/usr/bin/{name} serve" in unit
        assert os.access(root / "usr/bin" / name, os.X_OK)
    assert (root / "usr/include/sibila/session.h").exists() and list(root.glob("usr/lib/**/libsibila.a"))


@pytest.mark.debian
def test_the_deb_brings_all_that_its_library_links_with(packages):
    depends = output("dpkg-deb", "--field", *packages.glob("*.deb"), "Depends")
    linked = re.findall(r"/(lib[^/ ]+\.so\S*)", (ROOT / "build/release/sibila.pc").read_text())
    owners = {output("dpkg", "--search", f"*/{name}").partition(":")[0] for name in linked}
    assert owners and [owner for owner in owners if owner not in depends] == []


@pytest.mark.debian
def test_the_tarball_carries_all_but_the_runtimes(packages, tmp_path):
    (tarball,) = packages.glob("*.tar.gz")
    output("tar", "-xf", tarball, "-C", tmp_path, "--strip-components=1")
    for name in ("sibila", "pulso"):
        loaded = [
            line.split() for line in output("ldd", tmp_path / "bin" / name).splitlines() if "=>" in line
        ]
        from_system = {words[0].split(".")[0] for words in loaded if not words[2].startswith(str(tmp_path))}
        assert from_system <= {"libc", "libm", "libresolv", "libgcc_s", "libstdc++"}
    assert "local" in output(
        tmp_path / "bin/sibila", "shell", ":memory:", "-e", "SELECT key FROM system.local"
    )
