"""The keys that the designer chooses."""

import json
import re
from datetime import timedelta

import pytest
from design.follower import Follower, design
from harness.programs import SHARED


def columns(table, role):
    return [column for column in table["columns"] if column["role"] == role]


def key_of(table):
    """In the notation of the reference cases, with every direction."""
    partition = ", ".join("*" if one["derived"] else one["name"] for one in columns(table, "partition"))
    clustering = [
        f", {one['name']} {'DESC' if one['descending'] else 'ASC'}" for one in columns(table, "clustering")
    ]
    text = f"(({partition}){''.join(clustering)})"
    text += "".join(f" static {one['name']}" for one in columns(table, "static"))
    text += "".join(f" counter {one['name']}" for one in columns(table, "counter"))
    return text + (f" ttl {table['ttl']}" if table["ttl"] else "")


def tables_of(sql, *options):
    return {table["name"]: table for table in design(sql, *options)["tables"]}


@pytest.mark.shared
@pytest.mark.parametrize("case", ["chat", "music", "shop", "weather"])
def test_a_reference_case_has_its_keys(case):
    sql = (SHARED / "designer" / f"{case}.sql").read_text()
    plan = design(re.sub(r"-- expect:.*\n", "", sql))
    tables = {table["name"]: table for table in plan["tables"]}
    served = {query["name"]: query["table"] for query in plan["queries"]}
    expected = re.findall(r"-- name: (\w+)\n(?:-- bucket.*\n)?-- expect: (.*)", sql)
    assert len(expected) == sql.count("-- expect:") > 0
    for name, expectation in expected:
        if expectation == "no table":
            assert name not in served
        elif expectation.startswith("shares "):
            assert served[name] == expectation.removeprefix("shares ")
        else:
            assert served[name] == name
            # A direction or a TTL is given only where it matters.
            choices = [
                re.sub(r"(, \w+)(?=[,)])", r"\1(?: ASC| DESC)?", one) for one in expectation.split(" or ")
            ]
            patterns = [re.sub(r"\((?!\?)|\)(?!\?)|\*", r"\\\g<0>", one) for one in choices]
            assert re.fullmatch(f"({'|'.join(patterns)})( ttl \\d+)?", key_of(tables[name])), name


EVENTS = """
{comments}
-- writes: insert
CREATE TABLE events (id bigint PRIMARY KEY, owner int NOT NULL, at timestamptz NOT NULL, note text);
-- name: q
SELECT * FROM events WHERE owner = $1 ORDER BY at DESC;
"""


@pytest.mark.parametrize(
    ("comments", "bucket", "shards", "rows"),
    [
        ("rows: 100000 per owner", None, 1, 100_000),
        ("rows: 100,001 per owner", None, 2, 50_001),
        ("rate: 100/day per owner", "1 year", 1, 36_600),
        ("rate: 100/day per owner\nkeep: 1000 days", None, 1, 100_000),
        ("rate: 100/day per owner\nkeep: 1001 days", "1 year", 1, 36_600),
        ("rate: 3000/day per owner", "1 month", 1, 93_000),
        ("rate: 10000/day per owner", "10 day", 1, 100_000),
        ("rate: 1/second per owner", "1 day", 1, 86_400),
        ("rate: 20/second per owner", "1 hour", 1, 72_000),
        ("rate: 500/second per owner", "10 minute", 4, 75_000),
        ("rate: 3000/second per owner\nkeep: 10 seconds", None, 4, 7_500),
        ("rate: 3000/day per owner\nbytes: 20000 in note", "1 day", 1, 3_000),
    ],
)
def test_a_bucket_is_as_coarse_as_fits(comments, bucket, shards, rows):
    table = tables_of(EVENTS.format(comments="-- " + comments.replace("\n", "\n-- ")))["q"]
    period = table["bucket"] and "{length} {unit}".format(**table["bucket"])
    assert (period, table["shards"], table["partition_rows"]) == (bucket, shards, rows)


def test_the_size_is_by_the_formula():
    table = tables_of(EVENTS.format(comments="-- rows: 1000 per owner\n-- bytes: 100 in note"))["q"]
    assert table["partition_bytes"] == 4 + 1000 * (8 + 8 + 100) + 8 * 1000


@pytest.mark.parametrize("limit", [("--max-partition-rows", "5000"), ("--max-partition-size", "300kB")])
def test_the_limits_are_settings(limit):
    table = tables_of(EVENTS.format(comments="-- rate: 100/day per owner"), *limit)["q"]
    assert table["bucket"] == {"length": 1, "unit": "month", "zone": "UTC"}


@pytest.mark.parametrize("comments", ["", "-- rows: 90000000"])
def test_a_missing_volume_is_asked_for(comments):
    plan = design(EVENTS.format(comments=comments))
    (question,) = (one for one in plan["findings"] if one["kind"] == "question")
    assert "`-- rate: N/day per owner` above events" in question["message"]
    assert key_of(plan["tables"][0]) == "((owner), at DESC, id ASC)"


def questions_of(plan):
    return " ".join(one["message"] for one in plan["findings"] if one["kind"] == "question")


@pytest.mark.parametrize(
    ("times", "comment", "chosen", "asks"),
    [
        ("expires_on date NOT NULL, created_at timestamptz NOT NULL", "", "created_at", False),
        ("created_on date NOT NULL, seen timestamptz NOT NULL DEFAULT now()", "", "seen", False),
        (
            "updated timestamp NOT NULL DEFAULT now(), made date NOT NULL DEFAULT current_date",
            "",
            "made",
            False,
        ),
        ("born date NOT NULL, joined date NOT NULL", "", "born", True),
        ("born date NOT NULL", "", "born", True),
        ("created date NOT NULL, joined date NOT NULL", "-- bucket: 1 day of joined", "joined", False),
    ],
)
def test_a_bucket_is_cut_from_the_time_of_insertion(times, comment, chosen, asks):
    plan = design(f"""
        -- rate: 5000/day per org
        -- writes: insert
        CREATE TABLE p (id bigint PRIMARY KEY, org int NOT NULL, {times});
        {comment}
        SELECT id FROM p WHERE org = $1;""")
    assert f" {chosen} is cut into buckets" in json.dumps(plan)
    assert (f"`-- bucket: 10 days of {chosen}`" in questions_of(plan)) == bool(questions_of(plan)) == asks


@pytest.mark.parametrize(
    "query", ["count(*) FROM likes WHERE post = $1", "up, count(*) FROM likes WHERE post = $1 GROUP BY up"]
)
@pytest.mark.parametrize(
    ("rate", "words"),
    [
        ("20000/second per post", "takes 20,000 writes"),
        ("20000/second", "may take 20,000"),
        ("900/second per post", ""),
    ],
)
def test_busy_counters_are_named(query, rate, words):
    table = "CREATE TABLE likes (id bigint PRIMARY KEY, post int NOT NULL, up boolean NOT NULL);"
    questions = questions_of(design(f"-- rate: {rate}\n-- writes: insert\n{table}\nSELECT {query};"))
    assert words in questions and bool(questions) == bool(words)


def test_a_bucket_that_may_not_fit_is_not_said_to():
    plan = design(EVENTS.format(comments="-- rate: 50000/second"))
    assert "a bucket holds 30,000,000 rows" in questions_of(plan) and "N/day per owner" in questions_of(plan)
    assert "as coarse as fits" not in json.dumps(plan) and "finer than it need be" not in json.dumps(plan)


BLOG = """
-- rows: 90
CREATE TABLE authors (id int PRIMARY KEY, email text NOT NULL UNIQUE, name text);
-- rows: 900 per author_id
CREATE TABLE posts (id int PRIMARY KEY, author_id int NOT NULL REFERENCES authors, state text NOT NULL,
                    at timestamptz NOT NULL, score int, fee numeric(6, 2));
"""


@pytest.mark.parametrize(
    ("query", "key"),
    [
        ("* FROM authors ORDER BY email", "((*), email ASC)"),
        ("name FROM authors WHERE email = $1", "((email))"),
        ("name FROM authors WHERE lower(email) = lower($1)", "((*), id ASC)"),
        (
            "id FROM posts WHERE author_id = $1 ORDER BY score DESC",
            "((author_id), score_is_null DESC, score DESC, id ASC)",
        ),
        (
            "id FROM posts WHERE 1 = 1 AND author_id = $1 AND at::date > $2 ORDER BY at DESC",
            "((author_id), at_day DESC, at DESC, id ASC)",
        ),
        ("id FROM posts WHERE author_id = $1 AND score > $2", "((author_id), score ASC, id ASC)"),
        ("id FROM posts WHERE author_id = $1 AND state = 'live'", "((author_id), id ASC)"),
        (
            "at, name FROM authors a JOIN posts p ON a.id = author_id WHERE email = $1",
            "((email), id ASC) static name",
        ),
        (
            "sum(fee) AS fees FROM posts WHERE author_id = $1",
            "((author_id)) counter fee_count counter fees_x100",
        ),
        ("author_id, count(*) FROM posts GROUP BY 1", "((*), author_id ASC) counter row_count"),
    ],
)
def test_a_query_gets_its_key(query, key):
    assert key_of(design(f"{BLOG}SELECT {query};")["tables"][0]) == key


def test_queries_share_a_table_when_one_key_serves_them():
    plan = design(f"""{BLOG}
        -- name: any_order
        SELECT id FROM posts WHERE author_id = $1;
        -- name: newest
        SELECT score FROM posts WHERE author_id = $1 ORDER BY at DESC;
        -- name: oldest
        SELECT name FROM posts JOIN authors a ON a.id = author_id WHERE author_id = $1 ORDER BY at;
        -- name: one_moment
        SELECT fee FROM posts WHERE author_id = $1 AND at = $2;
        -- name: by_state
        SELECT id FROM posts WHERE author_id = $1 ORDER BY state;
        -- name: only_live
        SELECT id FROM posts WHERE author_id = $1 AND state = 'live' ORDER BY at DESC;""")
    assert [query["table"] for query in plan["queries"]] == [
        *("any_order", "newest", "newest", "newest", "any_order", "only_live")
    ]


def test_names_of_tables_are_short_plain_and_distinct():
    names = ["GetHTTPLog", "get_http_log", "select", "año/2", "x" * 60, "x" * 61]
    queries = [
        f"-- name: {name}\nSELECT id FROM posts WHERE id = $1 AND score = {n};"
        for n, name in enumerate(names)
    ]
    tables = [query["table"] for query in design(BLOG + "\n".join(queries))["queries"]]
    assert tables == ["get_http_log_2", "get_http_log", "select", "a_o_2", "x" * 48, "x" * 46 + "_2"]


def test_a_later_write_expires_with_its_row(server, connect):
    plan = design("""
        CREATE TABLE tags (id int PRIMARY KEY, label text);
        -- keep: 10 days
        CREATE TABLE uses (id int PRIMARY KEY, owner int, tag int NOT NULL REFERENCES tags);
        -- name: q
        SELECT label FROM uses JOIN tags t ON t.id = tag WHERE owner = $1;""")
    session = connect(server)
    for table in plan["tables"]:
        session.execute(table["cql"])
    follower = Follower(session, plan)
    follower.write("insert", "tags", new={"id": 1, "label": "a"})
    follower.write("insert", "uses", new={"id": 1, "owner": 1, "tag": 1})
    start = follower.clock()
    for days, change in [(3, ("tags", {"id": 1}, {"label": "b"})), (7, ("uses", {"id": 1}, {"owner": 2}))]:
        follower.clock = lambda days=days: start + timedelta(days=days)
        follower.write("update", *change, columns=change[2])
        (row,) = session.execute("SELECT label, ttl(label) AS left FROM q")
        assert (row["label"], round(row["left"] / 86400)) == ("b", 10 - days)
