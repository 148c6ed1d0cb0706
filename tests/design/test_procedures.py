"""Procedures do what their SQL does in SQLite, alone and among rivals."""

import itertools
import re
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from random import Random

import pytest
from design.application import Application
from design.follower import Follower, GaveUpError, design, walk
from design.proof import numbered
from harness.programs import SHARED, run

MEMOS = "CREATE TABLE memo (id int PRIMARY KEY, author int, body text NOT NULL DEFAULT 'empty');"


def test_only_its_author_changes_a_row_and_one_table_holds_it(server, connect):
    app = Application(
        connect(server),
        MEMOS,
        get="SELECT * FROM memo WHERE id = $1 AND author = $2",
        add="INSERT INTO memo (id, author) VALUES ($1, $2) RETURNING body",
        edit="UPDATE memo SET body = body || $3 WHERE (id, author) = ($1, $2) RETURNING length(body)",
        drop="DELETE FROM memo WHERE id = $1 AND author = $2",
    )
    (table,) = app.plan["tables"]
    assert [one["name"] for one in table["columns"]][:3] == ["id", "author", "body"]
    app.agree(("add", 1, 7), ("add", 1, 8), ("add", 2, None), ("get", 1, 8), ("edit", 1, 8, "!"))
    refused = app.agree(("drop", 1, 8), ("drop", 2, None), ("drop", 3, None), ("edit", 3, 7, "!"))
    assert [one.changed for one in refused] == [0] * 4
    assert app.agree(("edit", 1, 7, "!"), ("edit", 1, 7, None), ("get", 1, 7))[2] == [[1, 7, "empty!"]]
    assert app.agree(("drop", 1, 7), ("get", 1, 7))[1] == []


def test_checks_and_foreign_keys_are_kept_through_migrations(server, connect):
    app = Application(
        connect(server),
        """CREATE TABLE shelf (id int PRIMARY KEY);
        CREATE TABLE item (id int PRIMARY KEY, n int CHECK (n BETWEEN 0 AND most), most int DEFAULT 5,
                           shelf int REFERENCES shelf);
        ALTER TABLE item RENAME n TO stock;""",
        add_shelf="INSERT INTO shelf VALUES ($1)",
        drop_shelf="DELETE FROM shelf WHERE id = $1",
        add="INSERT INTO item (id, stock, shelf) VALUES ($1, $2, $3)",
        take="UPDATE item SET stock = stock - $2 WHERE id = $1 RETURNING stock",
    )
    outcomes = app.agree(
        *(("add", 1, 3, 9), ("add_shelf", 9), ("add", 1, 6, 9), ("add", 1, 3, 9), ("add", 2, None, None)),
        *(("take", 1, 4), ("take", 1, 3), ("take", 2, 1), ("drop_shelf", 9)),
    )
    assert [one.sqlstate for one in outcomes if one.sqlstate] == ["23503", "23514", "23514", "23503"]


def test_the_application_gives_what_sql_computes_and_fractions_are_rounded(server, connect):
    plan = design("""
        CREATE TABLE fee (id serial PRIMARY KEY, due numeric(6, 2) NOT NULL DEFAULT 1.25, at date);
        SELECT * FROM fee WHERE id = $1;
        -- name: add
        INSERT INTO fee DEFAULT VALUES;
        -- name: raise
        UPDATE fee SET (due, at) = (due * @rate, current_date) WHERE id = @id RETURNING due;""")
    assert [one["message"].split(",")[0] for one in plan["findings"]] == [
        f"The application must work out {name}" for name in (":id", ":at")
    ]
    follower = Follower(connect(server), plan)
    follower.session.execute(plan["tables"][0]["cql"])
    follower.call("add", {":id": 4})
    assert follower.call("raise", {"@id": 4, "@rate": Decimal("1.3"), ":at": None}).rows == [
        [Decimal("1.63")]
    ]


def test_a_joined_key_that_is_set_to_what_it_was_is_counted_once(server, connect):
    app = Application(
        connect(server),
        """CREATE TABLE team (id int PRIMARY KEY, code int UNIQUE, city text NOT NULL);
        CREATE TABLE goal (id int PRIMARY KEY, code int NOT NULL, season int NOT NULL);""",
        add_team="INSERT INTO team VALUES ($1, $2, $3)",
        add_goal="INSERT INTO goal VALUES ($1, $2, $3)",
        edit="UPDATE team SET code = $2, city = $3 WHERE id = $1",
        totals="SELECT city, count(*) FROM goal JOIN team USING (code) WHERE season = $1 GROUP BY city",
    )
    calls = ("add_team", 1, 5, "Ica"), ("add_goal", 1, 5, 9), ("edit", 1, 5, "Puno"), ("totals", 9)
    assert app.agree(*calls)[-1] == [["Puno", 1]]


PAYMENTS = """-- rows: 100
CREATE TABLE payment (id int PRIMARY KEY, payer int NOT NULL, payee int, ref text, sum int,
                      UNIQUE (payer, ref));"""


def test_ordinary_queries_have_sqlite_s_answers(server, connect):
    either = "FROM payment WHERE payer = $1 OR payee = $1"
    queries = {
        "page": f"SELECT id, ref {either} ORDER BY id LIMIT 3 OFFSET $2",
        "by_payee": f"SELECT id {either} AND sum = $2 ORDER BY payee DESC NULLS FIRST, id LIMIT 5",
        "nested": """SELECT id FROM payment
            WHERE (payer = $1 OR payee = $1) AND (sum = $2 OR id < $2) ORDER BY id""",
        "rest": "SELECT id FROM payment WHERE payer = $1 ORDER BY id DESC LIMIT 4 OFFSET 1",
        "taken": "SELECT id FROM payment WHERE payer = $1 AND ref = 'a' AND id = $2 AND sum <> $1",
        "visible": "SELECT ref FROM payment WHERE id = $2 AND (payer = $1 OR sum IS NULL)",
        "any": f"SELECT EXISTS (SELECT 1 {either} AND sum = $2)",
        "none": "SELECT NOT EXISTS (SELECT * FROM payment WHERE payee = $1 AND sum = $2)",
        "computed": "SELECT coalesce(ref, '-'), (SELECT 1), sum * 2 - $1, sum > 1 FROM payment WHERE id = $2",
        "most": "SELECT max(sum) FROM payment WHERE payer = $1 AND id > 3",
        "least": f"SELECT coalesce(min(sum), -1) {either}",
        "total": "SELECT coalesce(sum(sum), 0), count(*) + 1 FROM payment WHERE payee = $1",
    }
    app = Application(
        connect(server), PAYMENTS, add="INSERT INTO payment VALUES ($1, $2, $3, $4, $5)", **queries
    )
    random = Random(1)
    for number in range(24):
        payee, total = (random.choice([None, 0, 1, 2]) for _ in range(2))
        app.agree(("add", number, random.randrange(3), payee, random.choice([None, None, "a", "b"]), total))
    for name in queries:
        answers = app.agree(*((name, who, other) for who in range(4) for other in (0, 1, 2, 5, 7, 11)))
        assert name == "taken" or len({str(answer) for answer in answers}) > 1, name


BLOG = """CREATE TABLE reader (id bigint PRIMARY KEY, name text NOT NULL UNIQUE);
CREATE TABLE post (id int PRIMARY KEY, author int NOT NULL REFERENCES reader, title text NOT NULL);
CREATE TABLE star (reader int NOT NULL, post int NOT NULL REFERENCES post ON DELETE CASCADE,
                   PRIMARY KEY (reader, post));"""


def test_subqueries_find_rows_for_writes_and_for_reads(server, connect):
    reader = "(SELECT id FROM reader WHERE name = $1)"
    writes = {
        "publish": f"INSERT INTO post VALUES ($2, {reader}, $1) RETURNING {reader}",
        "retitle": f"UPDATE post SET title = title || $1 WHERE id = $2 AND author = {reader}",
        "star": f"INSERT INTO star VALUES ({reader}, $2) ON CONFLICT DO NOTHING",
        "unstar": f"DELETE FROM star WHERE reader = {reader} AND post = $2",
    }
    reads = {
        "starred": f"""SELECT title FROM post
            WHERE id IN (SELECT post FROM star WHERE reader = {reader}) AND id <> $2
            ORDER BY id DESC LIMIT 2""",
        "page": f"""SELECT id, (SELECT name FROM reader WHERE id = author),
                (SELECT count(*) FROM star WHERE post = p.id)
            FROM post p WHERE author = {reader}
                AND NOT EXISTS (SELECT 1 FROM star WHERE post = p.id AND reader = $2) ORDER BY id""",
        "has_starred": f"SELECT count(*) > 0 FROM star WHERE reader = {reader} AND post = $2",
        "latest_other": f"SELECT max(id) FROM post WHERE author = {reader} AND id <> $2",
    }
    app = Application(
        connect(server), BLOG, add_reader="INSERT INTO reader VALUES ($2, $1)", **writes, **reads
    )
    app.agree(("add_reader", "a", 0), ("add_reader", "b", 1))
    random = Random(1)
    calls = [(random.choice([*writes]), random.choice("aabbc"), random.randrange(6)) for _ in range(80)]
    changed = {call[0] for call, outcome in zip(calls, app.agree(*calls), strict=True) if outcome.changed}
    assert changed == set(writes)
    for name in reads:
        answers = app.agree(*((name, who, number) for who in "abc" for number in range(6)))
        assert len({str(answer) for answer in answers}) > 1, name


def test_ilike_ignores_the_case_of_both_sides(server, connect):
    plan = design(f"""{MEMOS}
        -- name: find
        SELECT id FROM memo WHERE author = $1 AND body ILIKE $2 AND body NOT ILIKE '%X' ORDER BY id;""")
    follower = Follower(connect(server), plan)
    for table in plan["tables"]:
        follower.session.execute(table["cql"])
    for number, body in enumerate(["Ñandú", "ñame", "nube", "ñax"]):
        follower.write("insert", "memo", new={"id": number, "author": 7, "body": body})
    assert follower.ask("find", numbered([7, "ñA%"])) == [[0], [1]]


PURSES = "CREATE TABLE purse (id int PRIMARY KEY, tag text UNIQUE, coins int, bank int NOT NULL DEFAULT 1);"
PURSE_WRITES = {
    "add": "INSERT INTO purse (id, tag, coins) VALUES ($1, $2, $3)",
    "offer": "INSERT INTO purse (id, tag, coins) VALUES ($1, $2, $3) ON CONFLICT (tag) DO NOTHING",
    "pour": """INSERT INTO purse (id, tag, coins) VALUES ($1, $2, $3)
        ON CONFLICT (id) DO UPDATE SET coins = purse.coins + excluded.coins RETURNING coins""",
    "spend": "UPDATE purse SET coins = coins - $2 WHERE id = $1 AND coins >= $2 RETURNING coins",
    "fill": "UPDATE purse SET coins = 1 WHERE id = $1 AND coins IS NULL",
    "retag": "UPDATE purse SET tag = $2 WHERE id = $1",
    "drop": "DELETE FROM purse WHERE id = $1 RETURNING coins",
    "get": "SELECT * FROM purse WHERE id = $1",
}
PURSE_COPIES = {
    "by_tag": "SELECT id, coins FROM purse WHERE tag = $1",
    "richest": "SELECT id, tag, coins FROM purse WHERE bank = $1 ORDER BY coins NULLS LAST, id",
    "total": "SELECT count(*), sum(coins) FROM purse WHERE bank = $1",
}


class Interrupted(Follower):
    """Lets a rival do all its work just before one of its own requests."""

    def interrupt(self, requests_before, rival):
        self.requests_before = requests_before
        self.rival = rival

    def execute(self, statement):
        if self.requests_before == 0:
            self.rival()
        self.requests_before -= 1
        return super().execute(statement)


def race(app, first, second, requests_before):
    """Their outcomes; or None, if the first is over before the second can start."""
    follower = Interrupted(app.follower.session, app.plan)
    outcomes = {}

    def rival():
        app.follower.attempts = 2
        try:
            outcomes[second] = app.send(*second)
        except GaveUpError:
            outcomes[second] = None

    follower.interrupt(requests_before, rival)
    outcome = app.send(*first, follower=follower)
    if not outcomes:
        return None
    # One that had to wait for the first goes on now.
    return [outcome, outcomes[second] or app.send(*second)]


# Each race has keys and tags of its own, from `n` on. Purses n and n + 1 are there, with 10 coins and null.
RACES = [
    lambda n: (("spend", n, 7), ("spend", n, 6)),
    lambda n: (("spend", n, 3), ("spend", n, 4)),
    lambda n: (("spend", n, 3), ("drop", n)),
    lambda n: (("drop", n), ("pour", n, f"a{n}", 2)),
    lambda n: (("fill", n + 1), ("drop", n + 1)),
    lambda n: (("retag", n, f"c{n}"), ("spend", n, 1)),
    lambda n: (("retag", n, f"c{n}"), ("retag", n + 1, f"c{n}")),
    lambda n: (("retag", n, f"c{n}"), ("add", n + 2, f"a{n}", 1)),
    lambda n: (("offer", n + 2, f"c{n}", 1), ("offer", n + 3, f"c{n}", 2)),
    lambda n: (("add", n, f"c{n}", 1), ("offer", n + 2, f"c{n}", 2)),
    lambda n: (("pour", n + 2, f"c{n}", 1), ("pour", n + 2, f"c{n}", 2)),
]


@pytest.mark.parametrize("copies", [{}, PURSE_COPIES], ids=["alone", "with copies"])
def test_a_rival_at_any_step_leaves_what_one_of_the_two_orders_would(server, connect, copies):
    app = Application(connect(server), PURSES, **PURSE_WRITES, **copies)
    numbers = itertools.count(0, 10)
    for pair in RACES:
        for requests_before in itertools.count():
            n = next(numbers)
            start = [("add", n, f"a{n}", 10), ("add", n + 1, f"b{n}", None)]
            looks = [("get", n + more) for more in range(4)]
            looks += (
                [("by_tag", f"{tag}{n}") for tag in "abc"] + [("richest", 1), ("total", 1)] if copies else []
            )
            for call in start:
                app.send(*call)
            outcomes = race(app, *pair(n), requests_before)
            allowed = []
            for order in ([0, 1], [1, 0]):
                judge = app.new_judge()
                for call in start:
                    app.judged(*call, judge=judge)
                judged = {place: app.judged(*pair(n)[place], judge=judge) for place in order}
                allowed.append(([judged[0], judged[1]], [app.judged(*look, judge=judge) for look in looks]))
            if outcomes:
                assert (outcomes, [app.send(*look) for look in looks]) in allowed, (pair(n), requests_before)
            for more in range(4):
                app.send("drop", n + more)
            if not outcomes:
                assert requests_before > 1
                break


def test_spends_from_many_threads_all_count_and_none_overdraws(server, connect):
    app = Application(connect(server), PURSES, **PURSE_WRITES, **PURSE_COPIES)
    app.send("add", 1, "a", 25)
    with ThreadPoolExecutor(4) as pool:
        outcomes = list(pool.map(lambda _: app.send("spend", 1, 2), range(20)))
    assert sorted(one.rows[0][0] for one in outcomes if one.changed) == list(range(1, 25, 2))
    assert [app.send(*look) for look in [("by_tag", "a"), ("richest", 1), ("total", 1)]] == [
        *([[1, 1]], [[1, "a", 1]], [[1, 1]])
    ]


@pytest.mark.parametrize("fault", [r" IF row_version = \?", r" USING TIMESTAMP \?"])
def test_the_races_catch_a_plan_without_its_guard(sibila, connect, fault):
    """The second spend comes just before the first one's conditional write, or just after it."""
    app = Application(connect(sibila), PURSES, **PURSE_WRITES, **PURSE_COPIES)
    app.agree(("add", 1, "a", 10))
    (spend,) = (one for one in app.plan["procedures"] if one["name"] == "spend")
    for part in walk(spend):
        if found := re.search(fault, part.get("cql", "")):
            del part["values"][part["cql"][: found.start()].count("?")]
            part["cql"] = re.sub(fault, " IF EXISTS" if "IF" in fault else "", part["cql"])
    race(app, ("spend", 1, 3), ("spend", 1, 4), 1 if "IF" in fault else 2)
    assert app.send("by_tag", "a") in ([[1, 6]], [[1, 7]]), "and not the 3 that are left"


@pytest.mark.shared
@pytest.mark.parametrize("name", ["owner-check", "increment", "unique", "returning"])
def test_a_reported_write_has_a_conditional_plan(name):
    path = SHARED / "faults/designer" / f"{name}.sql"
    assert run("sibila", "design", "--strict", path).returncode == 0
    (procedure,) = design(path.read_text())["procedures"]
    assert "conditional" in [step["step"] for step in procedure["steps"]]
