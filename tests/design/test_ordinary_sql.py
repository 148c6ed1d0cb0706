"""SQL that the designer must first put in another form has SQLite's answers, with views and without."""

import itertools

import pytest
from design.application import Application
from design.follower import design
from design.proof import to_sqlite

BLOG = """
CREATE TABLE users (id int PRIMARY KEY, name text NOT NULL UNIQUE);
CREATE TABLE follows (reader int, author int, since int, PRIMARY KEY (reader, author));
CREATE TABLE posts (id int PRIMARY KEY, author int REFERENCES users, at int NOT NULL, kind text, words int);
"""
WRITES = {
    "add_user": "INSERT INTO users VALUES ($1, $2)",
    "follow": "INSERT INTO follows VALUES ($1, $2, $3)",
    "post": "INSERT INTO posts VALUES ($1, $2, $3, $4, $5)",
}
NAMES = ["ana", "bo", "cy", "nobody"]


@pytest.fixture(params=[[], ["--views"]], ids=["tables", "views"])
def make(request, sibila, connect):
    return lambda schema, **statements: Application(connect(sibila), schema, *request.param, **statements)


@pytest.fixture
def blog(make):
    def fill(**statements):
        app = make(BLOG, **WRITES, **statements)
        app.agree(*(("add_user", number, name) for number, name in enumerate(NAMES[:3], 1)))
        app.agree(("follow", 1, 2, 10), ("follow", 1, 3, None), ("follow", 2, 3, 30))
        app.agree(
            *(
                ("post", n, n % 4 or None, n * 7 % 12, [None, "a", "b"][n % 3], n % 5 or None)
                for n in range(12)
            )
        )
        return app

    return fill


def rows_agree(app, name, *choices):
    """For every choice of the parameters. It gives how many rows there were."""
    count = 0
    for values in itertools.product(*choices):
        answer = [list(map(to_sqlite, row)) for row in app.send(name, *values)]
        assert answer == app.judged(name, *values), (name, values)
        count += len(answer)
    return count


def test_a_join_that_only_picks_rows_is_a_feed(blog):
    app = blog(
        feed="""SELECT p.id, u.name FROM posts p JOIN follows f ON f.author = p.author
                JOIN users u ON u.id = p.author WHERE f.reader = $1 ORDER BY p.at DESC LIMIT 4""",
        by_name="""SELECT posts.id FROM follows, posts WHERE posts.author = follows.author AND since > 5
                   AND reader = (SELECT id FROM users WHERE name = $1) ORDER BY at""",
    )
    assert rows_agree(app, "feed", range(4)) == 7
    assert rows_agree(app, "by_name", NAMES) == 6


def test_a_left_join_with_a_parameter_in_its_on_is_a_subquery(blog):
    app = blog(
        follows="""SELECT CASE WHEN author IS NULL THEN 0 ELSE 1 END, f.since FROM users u
                   LEFT JOIN follows f ON f.reader = u.id
                   AND f.author = (SELECT id FROM users WHERE name = $2) WHERE u.name = $1""",
    )
    assert rows_agree(app, "follows", NAMES, NAMES) == 12
    assert app.send("follows", "ana", "bo") == [[1, 10]]


def test_a_join_to_a_unique_set_that_is_no_primary_key(blog):
    app = blog(
        named="SELECT p.id, u.id FROM posts p JOIN users u ON u.name = p.kind WHERE author = $1 ORDER BY at"
    )
    app.agree(("add_user", 9, "a"))
    assert rows_agree(app, "named", range(4)) == 3


def test_a_left_join_whose_nulls_are_dropped_is_a_join(blog):
    app = blog(
        authors="""SELECT u.name FROM users u LEFT JOIN posts p ON p.author = u.id
                   WHERE p.kind = $1 ORDER BY p.at"""
    )
    assert rows_agree(app, "authors", ["a", "b", "c"]) == 6


@pytest.mark.parametrize(
    "query",
    [
        # A post would come once for each reader of its author.
        "SELECT p.id FROM posts p JOIN follows f ON f.author = p.author WHERE f.since = $1",
        "SELECT f.since FROM users u LEFT JOIN follows f ON f.reader = u.id AND f.since = $2 WHERE u.id = $1",
        "SELECT p.id FROM users u LEFT JOIN posts p ON p.author = u.id WHERE u.id = $1 AND p.kind IS NULL",
        "WITH k AS (SELECT DISTINCT kind, at FROM posts WHERE author = $1) SELECT kind FROM k",
        "WITH gone AS (DELETE FROM posts WHERE id = $1 RETURNING id) SELECT id FROM gone",
    ],
)
def test_no_other_form_is_taken_whose_answer_could_differ(query):
    plan = design(f"{BLOG}{query};")
    assert (plan["queries"], plan["procedures"]) == ([], [])
    assert [one["kind"] for one in plan["findings"]] in (["refusal"], ["unhandled"])


def test_with_names_a_subquery_of_a_write(blog):
    app = blog(
        sign="""WITH writer AS (SELECT id, name FROM users WHERE name = lower($2))
                INSERT INTO posts (id, author, at) VALUES ($1, (SELECT id FROM writer), 0)
                RETURNING author, (SELECT name FROM writer)"""
    )
    known, unknown = app.agree(("sign", 100, "BO"), ("sign", 101, "nobody"))
    assert (known.rows, unknown.rows) == ([[2, "bo"]], [[None, None]])


def test_totals_over_a_range_or_a_list_are_added_up(blog):
    app = blog(
        since="SELECT count(*), sum(words) FROM posts WHERE author = $1 AND at >= $2",
        kinds="""SELECT kind, count(words), sum(words) FROM posts WHERE author IN ($1, $2) AND at < $3
                 GROUP BY kind ORDER BY kind DESC NULLS LAST LIMIT 2""",
        some="SELECT DISTINCT kind FROM posts WHERE author = $1 AND at > $2 ORDER BY kind NULLS FIRST",
    )
    assert rows_agree(app, "since", range(4), [0, 6, 12]) == 12
    assert app.send("since", 1, 12) == [[0, None]]
    assert rows_agree(app, "kinds", [1, 2], [2, 3], [0, 4, 12]) > 10
    assert rows_agree(app, "some", [1, 2], [0, 6]) > 4


def test_a_subquery_beyond_the_range_of_a_key_finds_nothing(make):
    app = make(
        """CREATE TABLE wide (id int PRIMARY KEY, owner int, n bigint);
           CREATE TABLE narrow (id int PRIMARY KEY, owner int, n int);""",
        add_wide="INSERT INTO wide VALUES ($1, 0, $2)",
        add_narrow="INSERT INTO narrow VALUES ($1, 0, $1)",
        one="SELECT id FROM narrow WHERE id = (SELECT n FROM wide WHERE id = $1)",
        several="SELECT id FROM narrow WHERE id IN (SELECT n FROM wide WHERE owner = $1)",
        each="SELECT (SELECT narrow.n FROM narrow WHERE narrow.id = w.n) FROM wide w WHERE id = $1",
        below="SELECT id FROM narrow WHERE owner = $2 AND n < (SELECT n FROM wide WHERE id = $1)",
        drop="DELETE FROM narrow WHERE id = (SELECT n FROM wide WHERE id = $1)",
    )
    app.agree(("add_wide", 1, 5), ("add_wide", 2, 2**32 + 5), ("add_wide", 3, -(2**40)), ("add_narrow", 5))
    assert rows_agree(app, "one", [1, 2, 3]) == rows_agree(app, "several", [0]) == 1
    assert rows_agree(app, "each", [1, 2, 3]) == 3
    assert rows_agree(app, "below", [1, 2, 3], [0]) == 1
    assert [one.changed for one in app.agree(("drop", 2), ("drop", 1))] == [0, 1]
