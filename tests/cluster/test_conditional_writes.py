import time
from concurrent.futures import ThreadPoolExecutor

from cassandra import WriteTimeout

SERIAL_TIMEOUT = 5


def test_three_writers_of_one_partition_get_no_timeout_before_their_time_is_up(nodes, make_table):
    with nodes[0].client() as execute:
        make_table(execute)
        execute("INSERT INTO ks.t (k, v) VALUES (0, 0) IF NOT EXISTS")

    def increment(node):
        """How many were applied, and after how many seconds each timeout came."""
        applied, timeouts, seen = 0, [], 0
        with node.client() as execute:
            for _ in range(300):
                began = time.monotonic()
                try:
                    [row] = execute(f"UPDATE ks.t SET v = {seen + 1} WHERE k = 0 IF v = {seen}")
                except WriteTimeout:
                    timeouts.append(time.monotonic() - began)
                    continue
                applied += row[0]
                seen = seen + 1 if row[0] else row[1]
        return applied, timeouts

    with ThreadPoolExecutor(3) as pool:
        outcomes = list(pool.map(increment, nodes))
    applied = sum(count for count, _ in outcomes)
    timeouts = [seconds for _, each in outcomes for seconds in each]
    assert [seconds for seconds in timeouts if seconds < SERIAL_TIMEOUT] == []
    with nodes[0].client() as execute:
        [(value,)] = execute("SELECT v FROM ks.t WHERE k = 0", "SERIAL")
    assert 0 < applied <= value <= applied + len(timeouts)
