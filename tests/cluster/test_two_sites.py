"""Two data centres in network namespaces of their own, and this test between them as their router."""

import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest
from cassandra import Unavailable
from harness.cluster import Node, Nodes, eventually
from harness.programs import run_in_own_network

SITES = {"dc1": "10.1.0", "dc2": "10.2.0"}


def shell(command):
    subprocess.run(command, shell=True, check=True)


def route(is_on):
    Path("/proc/sys/net/ipv4/ip_forward").write_text(str(int(is_on)))


def cut_and_mend(folder):
    nodes = Nodes(folder, 0)
    shell("mount -t tmpfs none /run && ip link set lo up")
    for site, net in SITES.items():
        shell(f"ip netns add {site} && ip link add to-{site} type veth peer name out netns {site}")
        shell(f"ip address add {net}.254/24 dev to-{site} && ip link set to-{site} up")
        for host in (f"{net}.{number}" for number in (1, 2, 3)):
            shell(f"ip -n {site} address add {host}/24 dev out")
            nodes.append(
                Node(
                    host,
                    9042,
                    folder,
                    "--no-auth",
                    "--dc",
                    site,
                    "--seeds",
                    "10.1.0.1,10.2.0.1",
                    wrapper=["ip", "netns", "exec", site],
                )
            )
        shell(f"ip -n {site} link set out up && ip -n {site} link set lo up")
        shell(f"ip -n {site} route add default via {net}.254")
    route(True)
    with nodes, ExitStack() as stack:
        clients = [stack.enter_context(node.client()) for node in nodes]
        clients[0](
            "CREATE KEYSPACE ks WITH replication = {'class': 'NetworkTopologyStrategy', 'dc1': 3, 'dc2': 3}"
        )
        clients[0]("CREATE TABLE ks.t (k int PRIMARY KEY)")
        clients[3]("INSERT INTO ks.t (k) VALUES (0)", "EACH_QUORUM")
        route(False)
        for key, execute in enumerate(clients, 1):
            execute(f"INSERT INTO ks.t (k) VALUES ({key})", "LOCAL_QUORUM")
            assert execute(
                f"INSERT INTO ks.t (k) VALUES ({-key}) IF NOT EXISTS", "LOCAL_QUORUM", "LOCAL_SERIAL"
            ) == [(True,)]
        for node, execute in zip(nodes, clients, strict=True):
            node.await_states(3, 3)
            assert execute("SELECT count(*) FROM ks.t", "LOCAL_QUORUM") == [(7,)]
            for level in ("QUORUM", "EACH_QUORUM"):
                with pytest.raises(Unavailable):
                    execute("INSERT INTO ks.t (k) VALUES (99)", level)
        route(True)
        for execute in clients:
            eventually(lambda execute=execute: execute("SELECT count(*) FROM ks.t", "LOCAL_ONE") == [(13,)])


@pytest.mark.namespaces
def test_with_the_link_cut_local_quorum_goes_on_in_both():
    assert run_in_own_network(__file__) == "mended\n"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        cut_and_mend(Path(scratch))
    sys.stdout.write("mended\n")
