"""Files as people save them give the same rows, or a message with the option that settles the doubt."""

import gzip
import json

import pytest
from tools.transfers import Table, rejects

CLEAN = "id,full_name,born,total\n1,Ñusta Peña,2024-02-29,1234.5\n2,José,2023-12-01,-0.25\n"
ROWS = [(1, "Ñusta Peña", "2024-02-29", 1234.5), (2, "José", "2023-12-01", -0.25)]
HEADER, _, BODY = CLEAN.partition("\n")
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")
OBJECTS = [dict(zip(HEADER.split(","), row, strict=True)) for row in ROWS]
JSON_LINES = "".join(json.dumps(one, ensure_ascii=False) + "\n" for one in OBJECTS)


@pytest.fixture
def people(make_table):
    return make_table("id int PRIMARY KEY, full_name text, born date, total double")


SAME = {
    "clean": CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "utf-8 with a mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "latin-1": CLEAN.encode("latin-1"),
    "decimal commas": SEMICOLONS,
    "thousands": SEMICOLONS.replace("1234", "1.234"),
    "sep=": "sep=;\r\n" + SEMICOLONS,
    "bars": CLEAN.replace(",", "|"),
    "all quoted": "".join('"' + line.replace(",", '","') + '"\n' for line in CLEAN.splitlines()),
    "typed": CLEAN.replace(",", ", "),
    "titles for names": "ID,Full Name,BORN,Total\n" + BODY,
    "accents in names": "Íd,Fúll Name,Börn,Tótal\n" + BODY,
    "a title": "Our people,,,\n,,,\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n\n,,,\n"),
    "empty columns": CLEAN.replace("\n", ",,\n"),
    "joined": CLEAN + CLEAN,
    "day first": CLEAN.replace("2024-02-29", "29/02/2024").replace("2023-12-01", "01/12/2023"),
    "month first": CLEAN.replace("2024-02-29", "2/29/2024").replace("2023-12-01", "12/1/2023"),
    "json": JSON_LINES,
    "json from windows": ("\n" + JSON_LINES).replace("\n", "\r\n\r\n").encode("utf-16"),
    "json of strings": "".join(json.dumps({k.upper(): str(v) for k, v in o.items()}) + "\n" for o in OBJECTS),
}


@pytest.mark.parametrize("name", SAME)
def test_the_same_rows(people, name):
    people.load(SAME[name], path="in.txt")
    assert people.values(HEADER) == ROWS


CURED = {
    "another name": (CLEAN.replace("born", "birth"), f"--header --columns {HEADER}"),
    "a field too many": (CLEAN.replace("\n", ",age\n"), "--ignore-unknown"),
    "no header": (BODY, f"--columns {HEADER}"),
    "a wide title": ("made,by,the,office\n" + CLEAN, "--skip 1"),
    "short years": (
        CLEAN.replace("2024-02-29", "29/02/24").replace("2023-12-01", "01/12/23"),
        "--date-order dmy",
    ),
    "days since 1970": (CLEAN.replace("2024-02-29", "19782").replace("2023-12-01", "19692"), "--epoch days"),
    "a member too many": (JSON_LINES.replace("}", ', "age": [1]}'), "--ignore-unknown"),
}


@pytest.mark.parametrize("name", CURED)
def test_a_refusal_names_the_option_that_cures_it(people, name):
    content, options = CURED[name]
    assert options.split()[0] in people.load(content, path="in.txt", status=1)
    assert people.values() == []
    people.load(content, *options.split(), path="in.txt")
    assert people.values(HEADER) == ROWS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (gzip.compress(CLEAN.encode(), mtime=0), "is compressed"),
        (b"PK\x03\x04", "is a workbook"),
        (json.dumps(OBJECTS, indent=2), "jq -c '.[]'"),
        (json.dumps(OBJECTS[0], indent=2), "jq -c '.'"),
        ("full_name,total\na,1\n", "The file lacks id, which is in the primary key"),
        ("id,total,Total\n1,2,3\n", "comes twice"),
    ],
)
def test_what_no_option_cures(people, content, message):
    assert message in people.load(content, path="in.txt", status=1)
    assert people.values() == []


NOON = "2024-02-29 12:00:00.000Z"
VALUES = [
    ("boolean", "TRUE", "", True),
    ("boolean", "no", "", False),
    ("int", " +7 ", "", 7),
    ("int", "7.0", "", 7),
    ("int", "1,234,567", "", 1234567),
    ("int", "1.234", "--decimal ,", 1234),
    ("double", "1,234", "--decimal .", 1234),
    ("double", "1,234", "--decimal ,", 1.234),
    ("double", "\N{MINUS SIGN}1\N{NO-BREAK SPACE}234,5", "", -1234.5),
    ("double", "1.5E+03", "", 1500),
    ("double", "N/A", "--null N/A", None),
    ("date", "20240229", "", "2024-02-29"),
    ("date", "Feb 29, 2024", "", "2024-02-29"),
    ("date", "29 de febrero de 2024", "", "2024-02-29"),
    ("date", "01.02.2024", "", "2024-02-01"),
    ("date", "01/02/2024", "--date-order mdy", "2024-01-02"),
    ("date", "2024-02-29 00:00:00", "", "2024-02-29"),
    ("time", "1:05 p. m.", "", "13:05:00.000000000"),
    ("timestamp", "2024-02-29T07:00:00-05:00", "", NOON),
    ("timestamp", "2/29/2024 12:00 PM", "", NOON),
    ("timestamp", "Thu, 29 Feb 2024 12:00:00 GMT", "", NOON),
    ("timestamp", "2024-02-29 07:00", "--time-zone America/Lima", NOON),
    ("timestamp", "1709208000000", "", NOON),
    ("timestamp", "1709208000", "--epoch s", NOON),
    ("timestamp", "2024-07-15 10:00 EST", "", "2024-07-15 15:00:00.000Z"),
    ("timestamp", "2024-01-15 10:00 PDT", "", "2024-01-15 17:00:00.000Z"),
    ("timestamp", "2024-07-15 10:00 CET", "", "2024-07-15 09:00:00.000Z"),
    ("timestamp", "2024-07-15 10:00 CST", "", "2024-07-15 16:00:00.000Z"),
    ("timestamp", "2024-07-15 10:00 CST", "--time-zone Asia/Shanghai", "2024-07-15 02:00:00.000Z"),
    ("timestamp", "2024-07-15 10:00 America/New_York", "", "2024-07-15 14:00:00.000Z"),
    ("timestamp", "2024-02-29 17:30:00.000123+05:30", "", NOON),
    ("duration", "3 days 04:05:06", "", "3d4h5m6s"),
    ("duration", "1 year 2 mons 100:00:00.25", "", "1y2mo100h250ms"),
    ("duration", "-2 days -00:30:00", "", "-2d30m"),
    ("duration", "@ 2 hours 1.5 secs ago", "", "-2h1s500ms"),
    ("decimal", "$9,876.25", "", 9876.25),
    ("decimal", "-$0.75", "", -0.75),
    ("decimal", "($12.00)", "", -12),
    ("decimal", "9.876,25 €", "", 9876.25),
    ("tuple<int, text, text>", "(None, None, 'None')", "", [None, None, "None"]),
    ("set<text>", "{None,some}", "", ["None", "some"]),
    ("blob", "\\xCAFE", "", "0xcafe"),
    ("uuid", "ABCDEF00-0000-4000-8000-000000000000", "", "abcdef00-0000-4000-8000-000000000000"),
    ("set<text>", '["b", "a"]', "", ["a", "b"]),
    ("set<text>", "{b,a}", "", ["a", "b"]),
    ("map<int, text>", '{"1": "a"}', "", {"1": "a"}),
    ("text", "C:\\new\\table", "", "C:\\new\\table"),
]


def with_one_field(text):
    return 'k,v\n1,"' + text.replace('"', '""') + '"\n'


@pytest.mark.parametrize(("kind", "text", "options", "value"), VALUES)
def test_values(make_table, kind, text, options, value):
    table = make_table(f"k int PRIMARY KEY, v {kind}")
    table.load(with_one_field(text), *options.split())
    assert table.values() == [(1, value)]


@pytest.mark.parametrize(
    ("kind", "text", "message"),
    [
        ("double", "1,234", "--decimal"),
        ("int", "1.234", "--decimal"),
        ("double", "N/A", "--null 'N/A'"),
        ("float", "1e39", "out of range"),
        ("bigint", "4.11111E+15", "a spreadsheet may have dropped some of its digits"),
        ("date", "01/02/2024", "--date-order"),
        ("date", "2023-02-29", "is no day of the calendar"),
        ("date", "2024-02-29 12:00", "which the column would lose"),
        ("timestamp", "1709208000", "--epoch"),
        ("timestamp", "2024-03-31 02:30", "as the clocks changed"),
        ("timestamp", "2024-02-29 12:00 Mars", "no known time zone"),
        ("timestamp", "2024-11-03 01:30 America/New_York", "as the clocks changed"),
        ("duration", "-1 days +02:00:00", "both signs"),
        ("duration", "15:00", "is no duration"),
        ("decimal", "$1.500", "--decimal"),
        ("decimal", "12 kg", "is not a number"),
        ("blob", "cafe", "0xcafe"),
        ("ascii", "ñ", "is no valid ascii"),
        ("timeuuid", "00000000-0000-4000-8000-000000000000", "is no valid timeuuid"),
        ("list<int>", "[1, null]", "cannot hold a null"),
        ("list<int>", "[" * 100_000, "expected a value of int"),
        ("map<int, int>", "{1: 1, 1: 2}", "has a key twice"),
        ("vector<float, 2>", "[1]", "needs 2 elements"),
    ],
    ids=lambda value: value[:20],
)
def test_values_that_are_not_guessed_at(make_table, kind, text, message):
    table = make_table(f"k int PRIMARY KEY, v {kind}")
    assert message in table.load(with_one_field(text), "--time-zone", "Europe/Madrid", status=1)
    assert table.values() == []


def test_what_changes_after_the_sample_is_rejected_and_not_misread(people):
    start = "id;full_name;born;total\n" + "".join(f"{k};{'x' * 1000};29/02/2024;1,5\n" for k in range(1200))
    people.load(start.encode() + b"-1;a;02/29/2024;1\n-2;a;;1.5\n-3;Jos\xe9;;1\n", status=1)
    assert [(line, reason.split("--")[1].split()[0]) for line, reason, _ in rejects()] == [
        (1202, "date-order"),
        (1203, "decimal"),
        (1204, "encoding"),
    ]


def test_backslashes_that_may_be_cqlsh_s(people):
    content = "id,full_name\n1,a\\\\nb\n"
    assert "--dialect" in people.load(content, status=1)
    for dialect, text in (("cqlsh", "a\nb"), ("standard", "a\\\\nb")):
        people.load(content, "--dialect", dialect)
        assert people.values("full_name") == [(text,)]


@pytest.mark.parametrize("path", [r"\\nas\photos", r"\\tower\new\table", r"C:\temp\new"])
def test_a_path_of_windows_stays_as_it_is(people, path):
    people.load(f"id,full_name\r\n1,{path}\r\n")
    assert people.values("full_name") == [(path,)]


@pytest.mark.parametrize("path", [r"\\nas", r"\\router\\new", r"C:\\temp\\new"])
def test_crlf_does_not_make_escapes_of_a_path(people, path):
    content = f"id,full_name\r\n1,{path}\r\n"
    assert "--dialect standard" in people.load(content, status=1)
    people.load(content, "--dialect", "standard")
    assert people.values("full_name") == [(path,)]


def test_a_field_that_cqlsh_renamed(server, keyspace, in_own_folder):
    Table(server, keyspace, "").run(f'CREATE TYPE {keyspace}.leg ("from" text, km int, "2nd" int)')
    table = Table.create(server, keyspace, "k int PRIMARY KEY, v frozen<leg>")
    table.load("""1,"{field_0_: 'Tacna', km: None, field_2_: 7}"\r\n""")
    assert [list(leg.values()) for (leg,) in table.values("v")] == [["Tacna", None, 7]]


def test_an_accent_still_tells_two_columns_apart(make_table):
    table = make_table('k int PRIMARY KEY, "año" int, ano int')
    table.load("K,AÑO,ANO\n1,2,3\n")
    assert table.values('"año", ano') == [(2, 3)]


def test_the_last_field_may_be_left_out(make_table):
    table = make_table("k int PRIMARY KEY, a int, b int")
    assert "Line 3 lacks a field" in table.load("k;a;b\n1;1;\n2;2\n3;3\n")
    assert table.values() == [(1, 1, None), (2, 2, None), (3, 3, None)]


@pytest.mark.parametrize(
    ("ending", "status", "stored"),
    [
        ("b,1,2\n", 0, (1, 2, 9)),
        ("b,,2\n", 0, (9, 2, 9)),
        ("b,,2,", 0, (None, 2, 9)),
        ("b,1,2,\n", 0, (1, 2, None)),
        ("b,1\n", 1, (9, 9, 9)),
        ("b,1,2", 1, (9, 9, 9)),
        ("(1 row)\n", 1, (9, 9, 9)),
    ],
)
def test_a_row_that_may_have_lost_a_field_deletes_nothing_for_it(make_table, ending, status, stored):
    table = make_table("k text PRIMARY KEY, a int, b int, c int")
    table.insert("k, a, b, c", "'b', 9, 9, 9")
    table.load("k,a,b,c\na,1,2\n" + ending, status=status)
    assert sorted(table.values()) == [("a", 1, 2, None), ("b", *stored)]


def test_a_remark_is_no_short_row(make_table):
    table = make_table("k text PRIMARY KEY, a int")
    table.load("k,a\na,1\n(1 row)\n", status=1)
    assert table.values() == [("a", 1)]


def test_currencies_are_not_mixed(make_table):
    table = make_table("k int PRIMARY KEY, v decimal")
    assert "another currency" in table.load("k,v\n1,$1.50\n2,£2.50\n", status=1)
    assert table.values() == [(1, 1.5)]


def test_another_encoding(people):
    people.load("id,full_name\n1,Иван\n".encode("cp1251"), "--encoding", "windows-1251")
    assert people.values("full_name") == [("Иван",)]
