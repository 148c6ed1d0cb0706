"""A stand-in for a Docker engine, on namespaces. It runs an image's entry script and health check as the
Dockerfile gives them, with this checkout's programs in place of the image's files."""

import json
import re
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import yaml

from harness.cluster import eventually
from harness.programs import ROOT, program

DOCKER = ROOT / "packaging/docker"
SUBNET = "10.9.0"

# Its arguments are the engine's process, the container's name, address and folder, and the command.
# The link is named after the process, since that of a stopped container lingers for a moment.
# As in Docker, the other containers' ARP caches stay right over a restart: the address decides the MAC.
START = """
mac=$(printf '02:42:0a:09:00:%02x' "${3##*.}")
ip link add name eth0 address "$mac" type veth peer name "to-$$" netns "$1"
nsenter --target "$1" --net ip link set "to-$$" master bridge0 up
ip address add "$3/24" dev eth0
ip link set eth0 up
ip link set lo up
hostname "$2"
mount --bind "$4/../hosts" /etc/hosts
mount --bind "$4" /var/lib
exec unshare --map-user=999 --map-group=999 "${@:5}"
"""


def search_path() -> str:
    return f"{Path(program('sibila')).parent}:{Path(sys.executable).parent}:/usr/bin:/usr/sbin"


class Image:
    """A stage of the Dockerfile."""

    def __init__(self, name: str) -> None:
        stages = (ROOT / "Dockerfile").read_text().replace("\\\n", "").split("\nFROM ")
        (stage,) = (text for text in stages if f" AS {name}\n" in text)
        self.environment = dict(re.findall(r"(\w+)=(\S+)", " ".join(re.findall(r"^ENV (.*)", stage, re.M))))
        (script,) = re.findall(r"^COPY (\S+) \S+/docker-entrypoint.sh", stage, re.M)
        self.entry_script = ROOT / script
        self.health_check = json.loads(re.findall(r"^HEALTHCHECK .* CMD (.*)", stage, re.M)[0])


class Container:
    def __init__(
        self, engine: "Engine", name: str, image: str, command: Sequence[str], variables: Mapping[str, str]
    ) -> None:
        self._engine, self._image = engine, Image(image)
        self._log = engine.folder / f"{name}.log"
        self._environment = {"PATH": search_path(), **self._image.environment, **variables}
        self.var_lib = engine.folder / name
        self.var_lib.mkdir(exist_ok=True)
        self._environment["HOME"] = str(self.var_lib)
        self.address = engine.give_address(name)
        start = ["unshare", "--net", "--mount", "--uts", "bash", "-ec", START, "-", str(engine.pid)]
        start += [name, self.address, str(self.var_lib), str(self._image.entry_script), *command]
        with self._log.open("w") as log:
            self.process = subprocess.Popen(
                [*engine.entering(engine.pid), *start], env=self._environment, stdout=log, stderr=log
            )

    @property
    def log(self) -> str:
        return self._log.read_text()

    def await_log(self, text: str = "Startup complete") -> Self:
        eventually(lambda: text in self.log or self.process.poll() is not None)
        assert text in self.log, self.log
        return self

    def await_health(self) -> Self:
        self.await_log("ready ")
        eventually(lambda: self.exec(*self._image.health_check).returncode == 0)
        return self

    def exec(self, *command: str | Path) -> subprocess.CompletedProcess[str]:
        entering = [*self._engine.entering(self._engine.pid), "nsenter", f"--target={self.process.pid}"]
        return subprocess.run(
            [*entering, "--net", "--mount", "--uts", *command],
            env=self._environment,
            capture_output=True,
            text=True,
            timeout=120,
        )

    def stop(self) -> int:
        self.process.terminate()
        return self.process.wait(60)


class Engine:
    """A network that reaches nothing else. A container keeps its /var/lib by its name. A context manager."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._containers: list[Container] = []
        (folder / "hosts").write_text("127.0.0.1 localhost\n")
        self._addresses: dict[str, str] = {}
        bridge = "ip link add name bridge0 up type bridge && echo made && exec cat"
        self._holder = subprocess.Popen(
            ["unshare", "--map-root-user", "--net", "sh", "-c", bridge],
            env={"PATH": search_path()},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        assert self._holder.stdout and self._holder.stdout.readline(), "it cannot make namespaces"
        self.pid = self._holder.pid

    @staticmethod
    def entering(pid: int) -> list[str]:
        return ["nsenter", f"--target={pid}", "--user", "--preserve-credentials", "--net"]

    def give_address(self, name: str) -> str:
        """As in Docker, a name resolves only once its container has started."""
        if name not in self._addresses:
            self._addresses[name] = f"{SUBNET}.{len(self._addresses) + 1}"
            with (self.folder / "hosts").open("a") as hosts:
                hosts.write(f"{self._addresses[name]} {name}\n")
        return self._addresses[name]

    def run(self, *command: str, name: str = "db", image: str = "sibila", **variables: str) -> Container:
        self._containers.append(Container(self, name, image, command, variables))
        return self._containers[-1]

    def compose_up(self, file: str) -> dict[str, Container]:
        """Returns once each is healthy."""
        services: dict[str, Any] = yaml.safe_load((DOCKER / file).read_text())["services"]
        started: dict[str, Container] = {}
        for name, service in services.items():
            for earlier in service.get("depends_on", {}):
                started[earlier].await_health()
            variables = {key: value for key, value in service.get("environment", {}).items() if value}
            started[name] = self.run(
                *service.get("command", []), name=name, image=service["image"], **variables
            )
        return {name: container.await_health() for name, container in started.items()}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for container in self._containers:
            container.process.kill()
            container.process.wait()
        self._holder.communicate()
