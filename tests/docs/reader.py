"""Follows a page as its reader would, in namespaces of its own: its ports and addresses are nobody else's."""

import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

from docs.pages import File, script
from harness.programs import ROOT, program, tool

# All that is on the PATH, so that no page can install anything or start a service.
UTILITIES = "awk bash cat curl dirname grep head openssl sed seq setsid sleep".split()  # noqa: SIM905
ADDRESSES = [f"10.0.0.{number}" for number in range(1, 10)]
SERVER = re.compile(r"(sibila|pulso) serve|sibila cluster(?! st)|\./dev run(?! \w)")
SYSTEM_FOLDER = re.compile(r"(?<![\w/.])(?=/(etc|run|srv|tmp|var)/)")


def matches(shown, printed):
    """A line of `...` stands for any number of lines, and `...` within a line for any text."""
    pattern = re.sub(r"(?m)^\\\.\\\.\\\.\\\n", r"(?:.*\\n)*", re.escape(shown))
    return re.fullmatch(pattern.replace(r"\.\.\.", ".*"), printed) is not None


class Reader:
    """Has a built checkout in `home`, which also stands for the root of /etc, /var and the like."""

    def __init__(self, home):
        self.home = home
        self.in_background = []
        self.in_foreground = []
        self.starting = []
        programs = home / "build/release/bin"
        programs.parent.mkdir(parents=True)
        programs.symlink_to(Path(program("sibila")).parent)
        for folder in ("bin", "etc", "run/secrets", "scripts", "srv", "tmp", "var/lib"):
            (home / folder).mkdir(parents=True)
        for path in (tool("cqlsh"), *(shutil.which(name) or sys.exit(f"No {name}") for name in UTILITIES)):
            (home / "bin" / Path(path).name).symlink_to(path)
        package = f"PYTHONPATH={ROOT}/packaging/python SIBILA_PROGRAM={programs}/sibila"
        (home / "bin/python").write_text(f'#!/bin/sh\n{package} exec {sys.executable} "$@"\n')
        (home / "bin/python").chmod(0o755)
        shutil.copytree(ROOT / "examples", home / "examples")
        for name in ("dev", "scripts/demo.sh"):
            shutil.copy(ROOT / name, home / name)
        (home / "scripts/setup.sh").write_text("build() { :; }\n")
        (home / ".curlrc").write_text("silent\nshow-error\nfail-with-body\n")
        self.environment = {"HOME": str(home), "LANG": "C.UTF-8", "PATH": f"{programs}:{home}/bin"}

    def follow(self, step):
        text = SYSTEM_FOLDER.sub(str(self.home), step.text)
        if isinstance(step, File):
            path = self.home / step.name.lstrip("/")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
            return
        printed = (
            self.serve(text, bool(step.shown)) if SERVER.search(text) else self.run(text, step.shown or "")
        )
        if step.shown is not None and not matches(step.shown, printed):
            sys.exit(f"$ {step.text}\n{printed}The page shows:\n{step.shown}")

    def start(self, command, errors):
        return subprocess.Popen(
            ["bash", "--norc", "-o", "pipefail", "-c", command],
            cwd=self.home,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=errors,
            text=True,
            start_new_session=True,
        )

    def run(self, command, shown):
        self.await_servers()
        process = self.start(command, subprocess.STDOUT)
        printed = process.communicate(timeout=60)[0]
        if process.returncode != (1 if re.search("^(sibila|pulso): ", shown, re.M) else 0):
            sys.exit(f"$ {command}\n{printed}It exits with {process.returncode}")
        return printed

    def serve(self, command, is_shown):
        """One in the foreground is in another terminal, until the next server needs that."""
        self.stop(self.in_foreground)
        command, ampersands = re.subn(r" &( +#.*)?$", "", command)
        process = self.start(command, None)
        (self.in_background if ampersands else self.in_foreground).append(process)
        self.starting.append(process)
        # The nodes of a new cluster become ready together.
        return self.await_servers() if is_shown or not ampersands else ""

    def await_servers(self):
        """The ready line of the last."""
        line = ""
        while self.starting:
            process = self.starting.pop(0)
            command = process.args[-1]
            for _ in range(2 if command.startswith("./dev run") else 1):
                if not (line := process.stdout.readline()).startswith("ready "):
                    sys.exit(f"$ {command}\nIt did not start")
        return line

    @staticmethod
    def stop(servers):
        for process in servers:
            os.killpg(process.pid, signal.SIGINT)
        while servers:
            process = servers.pop()
            if process.wait(timeout=60) != 0:
                sys.exit(f"$ {process.args[-1]}\nAfter Ctrl-C, it exits with {process.returncode}")


def read(home, steps):
    assert os.getpid() == 1, "this is for run_in_own_network"
    signal.signal(signal.SIGINT, signal.default_int_handler)  # If it is ignored here, the servers would too.
    subprocess.run("mount -t proc proc /proc && ip link set lo up", shell=True, check=True)
    for address in ADDRESSES:
        subprocess.run(["ip", "address", "add", address, "dev", "lo"], check=True)
    reader = Reader(home)
    for step in steps:
        reader.follow(step)
    reader.await_servers()
    reader.stop(reader.in_foreground + reader.in_background)
    running = [path.read_text() for path in Path("/proc").glob("[0-9]*/cmdline") if path.parts[2] != "1"]
    assert not any("serve" in command for command in running), f"left running: {running}"


if __name__ == "__main__":
    read(Path(sys.argv[1]), script(sys.argv[2]))
