"""The CQL, the page and the examples."""

import json
import re
import shutil
import subprocess

import pytest
from design.follower import design, walk
from design.models import draw_queries
from design.nested import draw_nested_queries
from design.proof import Case
from harness.programs import ROOT, program, run, tool
from playwright.sync_api import sync_playwright

HOSTILE_NAME = "</text></svg><img src=x onerror=alert(1)>'\n; DROP TABLE q; --"
HOSTILE = f"""
CREATE TABLE t (id int PRIMARY KEY, "{HOSTILE_NAME}" text, note text);
-- name: q<script>alert(1)</script>
SELECT "{HOSTILE_NAME}" FROM t WHERE id = $1 AND note = '</pre><img src=x>\n; DROP TABLE q;';
SELECT id FROM t WHERE "{HOSTILE_NAME}" > $1;
"""


SHOP = "".join(path.read_text() for path in sorted(ROOT.glob("examples/shop/*.sql")))


@pytest.mark.parametrize("sql", [HOSTILE, SHOP], ids=["hostile", "shop"])
def test_the_output_runs_as_it_is(server, keyspace, connect, sql):
    done = run(
        "sibila", "shell", f"{server.url}/{keyspace}", stdin=run("sibila", "design", "-", stdin=sql).stdout
    )
    assert (done.returncode, done.stderr) == (0, "")
    made = connect(server).execute(
        "SELECT table_name FROM system_schema.tables WHERE keyspace_name = %s", [keyspace]
    )
    assert {row["table_name"] for row in made} == {table["name"] for table in design(sql)["tables"]}


def test_the_output_runs_in_cqlsh(sibila, make_keyspace):
    command = [tool("cqlsh"), "127.0.0.1", str(sibila.port), "-k", make_keyspace(sibila)]
    done = subprocess.run([*command, "-f", ROOT / "examples/shop/design.cql"], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def errors_in(cql, severities=("error",)):
    report = json.loads(run("sibila", "check", "-", "--format", "json", stdin=cql).stdout)
    return [finding for finding in report["findings"] if finding["severity"] in severities]


def statements_of(plan):
    """The reads, and each batch as a batch."""
    texts = [part["cql"] for part in walk(plan) if part.get("cql", "").startswith("SELECT")]
    for part in walk(plan):
        if "statement" in part:
            texts.append(part["statement"]["cql"])
        if "statements" in part:
            kind = "COUNTER " if part["step"] == "counter_batch" else ""
            texts.append(
                f"BEGIN {kind}BATCH {'; '.join(one['cql'] for one in part['statements'])}; APPLY BATCH"
            )
    return "".join(f"{text};\n" for text in dict.fromkeys(texts))


@pytest.mark.parametrize("options", [[], ["--views"]], ids=["tables", "views"])
@pytest.mark.parametrize("seed", range(16))
def test_the_tables_and_all_their_statements_pass_the_check(seed, options):
    case = Case(seed, has_commands=seed % 2 == 0, options=options)
    made = run("sibila", "design", "-", *options, stdin=case.sql).stdout
    assert errors_in(made, ("error", "warning")) == []
    cql = made + statements_of(case.plan)
    assert errors_in(cql) == []
    assert errors_in(cql + f"SELECT absent FROM {case.plan['tables'][0]['name']};")


@pytest.mark.parametrize("seed", range(24))
def test_no_table_depends_on_the_order_of_the_statements(seed):
    case = Case(seed, has_commands=seed % 3 == 0, draw=draw_nested_queries if seed % 2 else draw_queries)
    statements = [one + ";\n" for one in case.sql.removeprefix(case.schema).split(";\n")[:-1]]
    statements = [re.sub(r"-- name: q\d*[0-4]\n", "", one) for one in statements]

    def tables():
        case.random.shuffle(statements)
        return {
            table["name"]: [one for one in table["columns"] if one["role"] in ("partition", "clustering")]
            for table in design(case.schema + "".join(statements))["tables"]
        }

    assert tables() == tables() == tables()


@pytest.mark.parametrize(
    ("volume", "where", "comment"),
    [
        ("rate: 100/day", "at::date = $1", "hot-partition (the volumes in the model show"),
        ("rows: 100", "done = $1", "unbounded-partition, few-partitions (the volumes"),
        ("writes: insert", "owner = $1", "unbounded-partition (it is a question"),
    ],
)
def test_the_checker_is_told_what_the_designer_has_weighed(volume, where, comment):
    sql = f"""-- {volume}
        CREATE TABLE events (id int PRIMARY KEY, owner int NOT NULL,
                             at timestamptz NOT NULL, done bool NOT NULL);
        SELECT id FROM events WHERE {where} ORDER BY at;"""
    made = run("sibila", "design", "-", stdin=sql).stdout
    assert made.count("-- sibila: ignore ") == 1 and f"-- sibila: ignore {comment}" in made
    assert run("sibila", "check", "--strict", "-", stdin=made).returncode == 0


@pytest.mark.browser
def test_the_page_shows_hostile_names_as_text_and_fetches_nothing(tmp_path):
    path = tmp_path / "design.html"
    assert run("sibila", "design", "-", "--report", path, stdin=HOSTILE).returncode == 0
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(path.as_uri())
        assert requests == [path.as_uri()]
        assert page.locator("img, script").count() == 0
        assert page.locator("svg .query text").all_text_contents() == ["q<script>alert(1)</script>"]
        assert page.locator("svg .refused").count() == 1
        assert (
            page.locator("#queries .arrow").count()
            == page.locator("#queries a").count()
            == page.locator("#copies .arrow").count()
            == len(design(HOSTILE)["tables"])
        )
        assert page.locator("#copies .source text").all_text_contents() == ["t"]
        assert "They serve 1 SELECT and 0 writes." in page.locator("h1 + #summary").text_content()
        assert page.locator("#summary .refusal code").count() == 1
        assert HOSTILE_NAME in page.locator("pre").first.text_content()


@pytest.mark.parametrize(
    ("example", "arguments", "tables"),
    [("shop", ["--views", "dump.sql", "queries.sql"], 4), ("chat", ["model.sql"], 2)],
)
def test_an_example_follows_its_design(example, arguments, tables):
    folder = ROOT / "examples" / example
    made = subprocess.check_output(
        [program("sibila"), "design", "--strict", *arguments], cwd=folder, text=True
    )
    assert made == (folder / "design.cql").read_text()
    assert made.count("\nCREATE TABLE ") == tables
    assert errors_in(made, ("error", "warning")) == []
    source = re.sub(r'"\s+"', "", (folder / f"{example}.cpp").read_text())
    statements = re.findall(r'"((?:SELECT|INSERT|UPDATE) .*?)"', source)
    assert len(statements) > 3
    assert [text for text in statements if f" {text};\n" not in made] == []


def test_the_shop_runs_in_memory_and_twice_on_a_server(sibila):
    printed = [run("shop_example", *target).stdout for target in ([], [sibila.url], [sibila.url])]
    assert printed == 3 * [
        """\
category | Pantry | Dried oregano | 1.20
category | Pantry | Olive oil | 8.75
history | 8.75
history | 9.90
bought | Dried oregano | 2.40
bought | Olive oil | 8.75
revenue of category | 1 | 2 | 11.15
"""
    ]


def test_the_chat_runs_in_memory_and_twice_on_a_server(server):
    printed = [run("chat_example", *target).stdout for target in ([], [server.url], [server.url])]
    # The messages span 110 buckets, of which three have any.
    assert printed == 3 * [
        """\
north: In May.
south: Three years on: tomatoes?
north: Frost. You were right.
(buckets read: 2)
south: Too early!
north: The tomatoes are in.
(buckets read: 2)
"""
    ]
