"""`sibila design --views`: each fact is written once, and the database keeps the copies."""

import json
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from threading import Barrier
from time import monotonic, sleep

import pytest
from design.application import Application
from design.follower import design, walk
from design.models import draw_queries
from design.nested import draw_nested_queries
from design.proof import Case, WrongAnswerError, prove
from harness.programs import ROOT, run

SHOP = [ROOT / "examples/shop/dump.sql", ROOT / "examples/shop/queries.sql"]
KINDS = {
    "plan": {},
    "procedures": {"has_commands": True},
    "subqueries": {"draw": draw_nested_queries},
}


def case_of(seed, kind):
    return Case(seed, options=["--views"], **KINDS[kind])


@pytest.mark.parametrize(
    ("kind", "seed"),
    [
        ("plan", 0),
        ("plan", 1),
        ("plan", 2),
        ("plan", 3),
        ("procedures", 4),
        ("procedures", 5),
        ("subqueries", 1),
    ],
)
def test_the_answers_are_those_of_sqlite(sibila, connect, kind, seed):
    assert prove(case_of(seed, kind), connect(sibila))["rows"] > 0


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_many_more_seeds(sibila, connect, kind):
    counts = Counter()
    for seed in range(100):
        print("seed", seed)
        counts += prove(case_of(seed, kind), connect(sibila))
    print(counts)
    assert counts["rows"] > counts["answers"] / 2


def test_a_fault_planted_in_a_view_is_caught(sibila, connect):
    with pytest.raises(WrongAnswerError):
        for seed in range(16):
            case = case_of(seed, "plan")
            wrong = [table for table in case.plan["tables"] if "count(*)" in table["cql"]]
            for table in wrong:
                table["cql"] = table["cql"].replace("count(*)", "sum((bigint)2)")
            if wrong:
                prove(case, connect(sibila))


@pytest.mark.parametrize("seed", range(8))
def test_a_change_is_one_statement_to_a_table_that_no_query_has_shaped(seed):
    case = Case(seed, has_commands=True, draw=draw_queries, options=["--views"])
    bases = [table for table in case.plan["tables"] if not table["view"]]
    assert [table["cql"] for table in bases] == [
        one["cql"] for one in design(case.schema, "--views")["tables"] if not one["view"]
    ]
    for base, source in zip(bases, case.tables, strict=True):
        assert {one["name"] for one in base["columns"]} >= set(source.types)
        assert [one["name"] for one in base["columns"] if one["role"] != "regular"] == source.key
    for change in case.plan["writes"]:
        (write,) = (one for step in walk(change) for one in step.get("statements", []))
        assert write["table"] in {base["name"] for base in bases}
    for procedure in case.plan["procedures"]:
        assert not any(step.get("statements") for step in walk(procedure))


def test_the_shop_has_no_view_where_its_table_serves(tmp_path):
    done = run("sibila", "design", "--views", *SHOP, "--format", "json", "--report", tmp_path / "shop.html")
    plan = json.loads(done.stdout)
    assert {query["name"]: query["table"] for query in plan["queries"]} == {
        "product": "products",
        **{table["name"]: table["name"] for table in plan["tables"] if table["view"]},
    }
    assert {(one["cost"]["reads"], one["cost"]["writes"]) for one in plan["writes"]} == {(0, 1)}
    assert [step["statement"]["cql"] for step in walk(plan["procedures"]) if "statement" in step] == [
        "UPDATE products SET name = ? WHERE product_id = ? IF EXISTS",
        "UPDATE products SET price = ? WHERE product_id = ? IF price = ?",
    ]
    page = (tmp_path / "shop.html").read_text()
    assert "come 4 tables and 4 views" in page and page.count("CREATE MATERIALIZED VIEW") == 4


@pytest.mark.parametrize("where", ["sibila", "three_nodes"])
def test_two_renames_at_once_leave_every_copy_right(request, connect, where):
    server = request.getfixturevalue(where)
    session = connect(server)
    keyspace = session.keyspace
    done = run("sibila", "design", "--views", *SHOP, "--load", f"{server.url}/{keyspace}")
    assert done.returncode == 0, done.stderr
    rename = session.prepare("UPDATE products SET name = ? WHERE product_id = 10")
    together = Barrier(2)

    def send(name):
        together.wait()
        session.execute(rename, [name])

    def copies():
        listed = session.execute("SELECT product_id, name FROM products_by_category WHERE category_id = 1")
        sold = session.execute("SELECT amount, name FROM sales_by_customer WHERE customer_id IN (7, 8)")
        return [row["name"] for row in listed if row["product_id"] == 10] + [
            row["name"] for row in sold if row["amount"] in (Decimal("8.75"), Decimal("17.50"))
        ]

    with ThreadPoolExecutor(2) as writers:
        for turn in range(20):
            list(writers.map(send, [f"Aceite {turn}", f"Virgin oil {turn}"]))
            name = session.execute("SELECT name FROM products WHERE product_id = 10").one()["name"]
            # After a race, a cluster's views may take a moment.
            deadline = monotonic() + (30 if where == "three_nodes" else 0)
            while copies() != [name] * 3 and monotonic() < deadline:
                sleep(0.02)
            assert copies() == [name] * 3


LIBRARY = """
CREATE TABLE shelves (id bigint PRIMARY KEY, code text NOT NULL UNIQUE, owner int NOT NULL);
CREATE TABLE books (id int PRIMARY KEY, shelf int NOT NULL REFERENCES shelves ON DELETE CASCADE,
                    kind text, pages int, weight double precision, state text NOT NULL DEFAULT 'new');
"""


@pytest.fixture
def library(sibila, connect):
    def fill(unhandled=(), **statements):
        app = Application(
            connect(sibila),
            LIBRARY,
            "--views",
            unhandled=unhandled,
            add_shelf="INSERT INTO shelves VALUES ($1, $2, $3)",
            add_book="INSERT INTO books (id, shelf, kind, pages, weight) VALUES ($1, $2, $3, $4, $5)",
            books="""SELECT b.id, code, state FROM books b JOIN shelves s ON s.id = shelf
                     WHERE shelf = $1 ORDER BY b.id""",
            **statements,
        )
        app.agree(("add_shelf", 1, "A", 7), ("add_shelf", 2, "B", 8))
        kinds, weights = ["verse", "prose", None], [0.25, None, 1.5, 2.0]
        app.agree(
            *(("add_book", n, n % 2 + 1, kinds[n % 3], n * 10 or None, weights[n % 4]) for n in range(12))
        )
        return app

    return fill


def test_constraints_are_checked_by_reading_and_the_findings_say_so(library):
    app = library(
        drop="DELETE FROM shelves WHERE code = $1 AND owner = $2", book="SELECT * FROM books WHERE id = $1"
    )
    refused = app.agree(("add_shelf", 3, "A", 7), ("add_book", 20, 9, None, None, None))
    assert [one.sqlstate for one in refused] == ["23505", "23503"]
    assert app.agree(("drop", "A", 8), ("book", 0), ("drop", "A", 7), ("book", 0), ("book", 1))[3] == []
    said = {(one["subject"], one["message"].split(",")[0]) for one in app.plan["findings"]}
    assert said >= {
        ("shelves", "One statement does not keep UNIQUE (code)."),
        ("books", "One statement does not keep the reference to shelves."),
        ("add_shelf", "It checks that code is unique by reading a view"),
    }


def test_a_view_keeps_totals_that_counters_cannot(library):
    app = library(
        totals="""SELECT kind, min(pages), max(weight), avg(pages), sum(weight),
                  max(pages) FILTER (WHERE weight > 1) FROM books WHERE shelf = $1
                  GROUP BY kind ORDER BY kind NULLS FIRST""",
        ends="SELECT min(pages), max(pages) FROM books WHERE shelf = $1",
        drop="DELETE FROM books WHERE id = $1",
    )
    for gone in (11, 2, 0):
        app.agree(("drop", gone), ("totals", 1), ("totals", 2), ("ends", 1), ("ends", 2))
    assert app.agree(("ends", 1), ("ends", 3)) == [[[40, 100]], [[None, None]]]


def test_a_write_of_several_rows_changes_them_one_by_one(library):
    writes = {
        "read": "UPDATE books SET state = $1 WHERE shelf = $2 AND pages > $3 AND state <> $1",
        "lend": """UPDATE books SET state = 'lent' FROM shelves s
                   WHERE s.id = shelf AND s.owner = $1 AND kind = $2""",
        "sell": "DELETE FROM books WHERE shelf IN (SELECT id FROM shelves WHERE owner = $1) AND pages < $2",
    }
    app = library(unhandled=writes, **writes)
    for call, changed in [
        (("read", "read", 1, 40), 3),
        (("read", "read", 1, 20), 1),
        (("lend", 8, "verse"), 2),
        (("sell", 7, 70), 3),
    ]:
        assert app.agree(call, ("books", 1), ("books", 2))[0].changed == changed


def test_a_list_of_any_length_picks_rows_or_spares_them(library):
    writes = {
        "pick": "UPDATE books SET state = 'picked' WHERE shelf = $1 AND id = ANY($2)",
        "spare": "DELETE FROM books WHERE shelf = $1 AND NOT (kind = ANY($2))",
    }
    app = library(unhandled=writes, **writes)
    assert app.send("pick", 1, [0, 1, 2, 99]).changed == 2
    assert [app.send("spare", 1, kinds).changed for kinds in (["verse", None], ["verse"], [])] == [0, 2, 4]


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("SELECT count(*) FILTER (WHERE kind LIKE 'v%') FROM books WHERE shelf = $1", "only in its WHERE"),
        ("SELECT id FROM books WHERE shelf = $1 AND pages < 3000000000", "cannot hold its constant"),
        (
            "SELECT b.id FROM books b JOIN shelves ON code = kind WHERE pages = $1 ORDER BY owner",
            "do not lead by keys",
        ),
        ("SELECT avg(pages) FROM books WHERE shelf = $1 AND weight > $2", "only counts and sums"),
        ("DELETE FROM books WHERE pages > $1", "No key finds its rows"),
    ],
)
def test_what_no_view_can_hold_is_refused(query, words):
    plan = design(f"{LIBRARY}{query};", "--views")
    (refusal,) = (one for one in plan["findings"] if one["kind"] == "refusal")
    assert words in refusal["message"] and refusal["choices"]
    assert (plan["queries"], plan["procedures"]) == ([], [])
