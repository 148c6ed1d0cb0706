from concurrent.futures import ThreadPoolExecutor

from harness.programs import run


def test_three_hundred_seeds():
    with ThreadPoolExecutor(2) as pool:
        for done in pool.map(lambda first: run("simulate", str(first), "50"), range(0, 300, 50)):
            assert done.returncode == 0 and done.stdout.startswith("0 of 50 seeds failed"), done.stdout


def test_a_refresh_and_inline_writes_stay_in_order_while_the_clock_is_behind():
    done = run("simulate", "copies", "8965", "1")
    assert done.returncode == 0 and done.stdout.startswith("0 of 1 seeds failed"), done.stdout


def test_a_hundred_seeds_of_views_and_change_streams():
    with ThreadPoolExecutor(2) as pool:
        for done in pool.map(lambda first: run("simulate", "copies", str(first), "50"), (0, 50)):
            assert done.returncode == 0 and done.stdout.startswith("0 of 50 seeds failed"), done.stdout
