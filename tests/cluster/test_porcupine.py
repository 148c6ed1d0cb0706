"""Conditional writes through the stock driver while nodes are killed and frozen, judged by Porcupine."""

import json
import random
import shutil
import subprocess
import threading
import time
from pathlib import Path

import pytest
from cassandra import Unavailable
from harness.programs import ROOT

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def judge():
    folder = shutil.copytree(
        Path(__file__).parent / "porcupine", ROOT / "build/porcupine", dirs_exist_ok=True
    )
    subprocess.run(["go", "build", "-mod=mod", "-o", "judge"], cwd=folder, check=True)
    return lambda history: subprocess.check_output(
        [folder / "judge"], input=json.dumps(history), text=True
    ).strip()


def act_as_client(execute, number, history, enough):
    chance = random.Random(number)
    while not enough.is_set():
        call = {"key": chance.randrange(8), "expects": chance.randrange(4), "writes": chance.randrange(4)}
        call |= {"reads": chance.random() < 0.3, "began": time.monotonic_ns()}
        try:
            if call["reads"]:
                call["saw"] = execute(f"SELECT v FROM ks.t WHERE k = {call['key']}", "SERIAL")[0][0]
            else:
                (row,) = execute(
                    "UPDATE ks.t SET v = {writes} WHERE k = {key} IF v = {expects}".format(**call)
                )
                call["saw"] = call["expects"] if row[0] else row[1]
                assert row[0] or row[1] != call["expects"]
            history.append(call | {"ended": time.monotonic_ns()})
        except AssertionError:
            history.append(call | {"saw": -1, "ended": time.monotonic_ns()})
        except Exception as error:
            if not call["reads"] and not isinstance(error, Unavailable):
                history.append(call)
            time.sleep(0.3)


def test_conditional_writes_are_linearizable(judge, nodes, make_table):
    history, enough, chance = [], threading.Event(), random.Random(1)
    with nodes[0].client() as first, nodes[1].client() as second, nodes[2].client() as third:
        make_table(first)
        for key in range(8):
            first(f"INSERT INTO ks.t (k, v) VALUES ({key}, 0) IF NOT EXISTS")
        clients = [
            threading.Thread(target=act_as_client, args=(execute, number, history, enough))
            for number, execute in enumerate([first, second, third] * 3)
        ]
        for client in clients:
            client.start()
        try:
            for _ in range(6):
                with chance.choice(nodes).frozen():
                    time.sleep(chance.uniform(0.2, 3))
                (victim := chance.choice(nodes)).kill()
                time.sleep(0.5)
                victim.start()
                time.sleep(1)
        finally:
            enough.set()
            for client in clients:
                client.join()
    answered = [call for call in history if "ended" in call]
    print(f"{len(answered)} answered, {len(history) - len(answered)} unknown")
    assert len(answered) > 1000
    assert judge(history) == "Ok"
    answered[20]["saw"] = 99
    assert judge(history) == "Illegal"
