"""What clients see when they ask for more than the smallest budget has. ./dev bench-memory measures it."""

import urllib.request
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from harness import pressure
from harness.bulk import create_table, run_for_each
from harness.cassandra import free_port
from harness.cluster import Nodes, eventually
from harness.notation import int32
from harness.programs import Sibila, run
from harness.replies import Code
from harness.wire import QUORUM, Connection, Options

pytestmark = pytest.mark.sanitized
ADMIN_PORT = free_port()
TRAFFIC_BUDGET = 8 << 20


def traffic():
    page = urllib.request.urlopen(f"http://127.0.0.1:{ADMIN_PORT}/metrics").read().decode()
    return int(page.split("\nsibila_traffic_bytes ")[1].split()[0])


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    options = ("--memory", "64M", "--sync", "periodic", "--admin-port", str(ADMIN_PORT))
    with Sibila(tmp_path_factory.mktemp("small"), *options) as server, Connection(server.port, 4) as client:
        create_table(client, "t (k int, c int, v blob, s set<int>, PRIMARY KEY (k, c))")
        insert = client.prepare("INSERT INTO k.t (k, c, v) VALUES (0, ?, ?)")
        for c in range(1000):
            assert client.execute(insert, Options([int32(c), bytes(10_000)])).error is None
        yield server


def paged_count(client):
    count, state = 0, None
    while True:
        page = client.run("SELECT c, v FROM k.t WHERE k = 0", Options(page_size=5000, paging_state=state))
        count, state = count + len(page.rows), page.paging_state
        if not state:
            return count


def test_a_huge_result_is_refused_whole_and_served_in_pages(small):
    with Connection(small.port) as client:
        assert "read it in pages" in client.query("SELECT * FROM k.t").message
        assert paged_count(client) == 1000


def test_readers_that_never_read_are_held_to_the_budget_and_others_go_on(small):
    with (
        pressure.readers_that_never_read(small.port, 40, "SELECT * FROM k.t"),
        Connection(small.port) as client,
    ):
        eventually(lambda: traffic() >= TRAFFIC_BUDGET / 4)
        assert paged_count(client) == 1000
        assert traffic() < 3 * TRAFFIC_BUDGET
        eventually(lambda: traffic() < TRAFFIC_BUDGET)
    eventually(lambda: traffic() == 0)


def test_large_requests_take_turns_even_beside_those_that_never_end(small):
    def write(k):
        with Connection(small.port, 4 + k % 2) as client:
            insert = client.prepare("INSERT INTO k.t (k, c, v) VALUES (?, 0, ?)")
            return client.execute(insert, Options([int32(k), bytes(1 << 20)])).error

    with pressure.unfinished_requests(small.port, 3, 3 << 20), ThreadPoolExecutor(20) as pool:
        assert list(pool.map(write, range(1, 21))) == [None] * 20
        assert "holds memory that others need" in small.log
    eventually(lambda: traffic() == 0)


def test_a_flood_of_prepared_statements_evicts_the_unused(small):
    with Connection(small.port) as client:
        first = client.prepare("SELECT c FROM k.t WHERE k = 0 LIMIT 1")
        pressure.flood_of_prepares(small.port, 3000, "k.t")
        assert client.execute(first).error == Code.Unprepared
        assert client.execute(client.prepare("SELECT c FROM k.t WHERE k = 0 LIMIT 1" + " " * 500_000)).rows


def test_a_request_of_too_many_parts_is_refused(small):
    with Connection(small.port) as client:
        insert = client.prepare("INSERT INTO k.t (k, c, s) VALUES (-1, 0, ?)")
        elements = int32(20_000) + b"".join(int32(4) + int32(number) for number in range(20_000))
        assert client.execute(insert, Options([elements])).error is None
        assert "--memory" in client.batch([(insert, [elements])] * 2).message
        assert "--memory" in client.query(f"SELECT c FROM k.t WHERE k IN ({'1, ' * 20_000}1)").message


def test_a_small_request_that_would_swell_is_refused(small):
    with Connection(small.port) as client:
        keys = ", ".join(map(str, range(1000)))
        update = client.prepare(f"UPDATE k.t SET v = ? WHERE k IN ({keys}) AND c = -1")
        assert "--memory" in client.execute(update, Options([bytes(100_000)])).message
        insert = client.prepare("INSERT INTO k.t JSON ?")
        for count, cause in [(100_000, "--memory"), (500_000, "250000 values")]:
            document = f'{{"k": -1, "c": -1, "s": {list(range(count))}}}'.replace(" ", "")
            assert cause in client.execute(insert, Options([document.encode()])).message


def test_a_large_request_harms_no_busy_bystander(small):
    def keep_busy():
        with Connection(small.port, 4) as client:
            run_for_each(client, "INSERT INTO k.t (k, c) VALUES (77, ?)", ((c,) for c in range(60_000)))

    with ThreadPoolExecutor() as pool, Connection(small.port) as client:
        busy = pool.submit(keep_busy)
        while not busy.done():
            client.run("INSERT INTO k.t (k, c, v) VALUES (78, 0, ?)", Options([bytes(3 << 20)]))
        busy.result()


def test_connections_past_the_limit_are_closed_and_the_others_go_on(small):
    with pressure.idle_connections(small.port, 4000, "SELECT key FROM system.local") as clients:
        with (
            pytest.raises(ConnectionError),
            pressure.idle_connections(small.port, 200, "SELECT key FROM system.local"),
        ):
            pass
        assert clients[0].run("SELECT key FROM system.local").rows


def test_too_small_a_budget_is_refused():
    result = run("sibila", "serve", "--ephemeral", "--port", "0", "--memory", "10M")
    assert (result.returncode, "at least 64M" in result.stderr) == (1, True)


def test_a_node_that_is_full_of_clients_still_lets_its_peers_in(tmp_path):
    with Nodes(tmp_path, 2, "--memory", "64M") as (full, other), Connection(full.port, 4) as client:
        create_table(client, "t (k int PRIMARY KEY)", 2)
        other.stop()
        with pressure.idle_connections(full.port, 4000, "SELECT key FROM system.local"), ExitStack() as last:
            with pytest.raises(ConnectionError):
                for _ in range(200):
                    last.enter_context(Connection(full.port, 4))
            other.start()
            eventually(lambda: client.query("SELECT * FROM k.t", Options(consistency=QUORUM)).error is None)
