"""Random relational models, queries on them and rows for them. The SQL suits both PostgreSQL and SQLite."""

from dataclasses import dataclass, field
from datetime import date, datetime
from decimal import Decimal
from uuid import UUID

# Few values, so that rows meet. The times lie round the edges of hours, of days in two zones, and of years.
VALUES = {
    "integer": [-7, 0, 1, 2, 3, 40],
    "bigint": [-(2**40), 0, 1, 5, 6, 2**40],
    "text": ["a", "A", "ab", "b", "it's", "ñ"],
    "boolean": [False, True],
    "numeric(8, 2)": [Decimal(text) for text in ("-1.25", "0.00", "0.50", "2.75", "10.00")],
    "double precision": [-1.5, 0.0, 0.25, 30.5],
    "uuid": [UUID(f"{digit * 8}-0000-4000-8000-000000000000") for digit in "0178af"],
    "date": [date(1970, 1, 1), date(2025, 12, 31), date(2026, 1, 1), date(2026, 1, 2), date(2026, 2, 11)],
    "timestamptz": [
        datetime.fromisoformat(text)
        for text in (
            *("2025-12-31 20:00:00", "2025-12-31 23:59:59", "2026-01-01 00:00:00", "2026-01-01 00:15:00"),
            *("2026-01-01 04:59:59", "2026-01-01 05:00:00", "2026-01-02 01:00:00"),
        )
    ],
}
# Words of CQL, names that the designer makes, and names that need quotes.
COLUMN_NAMES = [
    *("name", "price", "size", "at", "order", "token", "json", "distinct", "key", "ttl", "count", "nan"),
    *("bucket", "shard", "part", "row_count", "expires_at", "Full Name", 'a"b', "año", "p1d", "batch"),
]
# Not "old": SQLite's own cascades go wrong in a table of that name.
TABLE_NAMES = ["users", "orders", "table", "Line Items", "new", "key", "row", "t" * 60]


def quoted(name):
    return '"' + name.replace('"', '""') + '"'


def listed(names):
    return ", ".join(map(quoted, names))


def literal(value):
    if isinstance(value, bool | int | float | Decimal):
        return str(value)
    return "'" + str(value).replace("'", "''") + "'"


@dataclass
class Reference:
    columns: list
    parent: "Table"
    parent_columns: list
    on_delete: str | None  # None if the schema does not declare it


@dataclass
class Table:
    name: str
    types: dict = field(default_factory=dict)
    nullable: set = field(default_factory=set)
    key: list = field(default_factory=list)
    uniques: list = field(default_factory=list)
    references: list = field(default_factory=list)
    comments: list = field(default_factory=list)

    def sql(self):
        parts = [
            f"{quoted(name)} {kind}{'' if name in self.nullable else ' NOT NULL'}"
            for name, kind in self.types.items()
        ]
        parts += [f"PRIMARY KEY ({listed(self.key)})", *(f"UNIQUE ({listed(one)})" for one in self.uniques)]
        parts += [
            f"FOREIGN KEY ({listed(one.columns)}) REFERENCES {quoted(one.parent.name)} "
            f"({listed(one.parent_columns)}) ON DELETE {one.on_delete}"
            for one in self.references
            if one.on_delete
        ]
        comments = "".join(f"-- {comment}\n" for comment in self.comments)
        return f"{comments}CREATE TABLE {quoted(self.name)} (\n  " + ",\n  ".join(parts) + "\n);\n"


def add_reference(random, table, parent):
    target = random.choice([parent.key, parent.key, *parent.uniques])
    columns = [f"r{len(table.references)}_{place}" for place in range(len(target))]
    table.types |= {name: parent.types[other] for name, other in zip(columns, target, strict=True)}
    actions = [None, "NO ACTION", "CASCADE", "CASCADE"]
    if random.random() < 0.5:
        table.nullable |= set(columns)
        actions += ["SET NULL", "SET NULL"]
    table.references.append(Reference(columns, parent, target, random.choice(actions)))
    if random.random() < 0.12:
        table.uniques.append(columns)


def draw_table(random, name, earlier):
    table = Table(name, {"id": random.choice(["integer", "bigint", "text", "uuid"])}, key=["id"])
    for column in random.sample(COLUMN_NAMES, random.randint(3, 5)):
        table.types[column] = random.choice([*VALUES, "integer", "text", "timestamptz", "numeric(8, 2)"])
        if random.random() < 0.4:
            table.nullable.add(column)
        if table.types[column] in ("text", "integer") and random.random() < 0.15:
            table.uniques.append([column])
    if random.random() < 0.6:
        table.types["made"] = "timestamptz"
    for _ in range(random.choice([1, 1, 2]) if earlier else 0):
        add_reference(random, table, random.choice(earlier))
    first = table.references[0].columns if table.references else None
    if first and not table.nullable & set(first) and len(first) < 3 and random.random() < 0.5:
        table.key = [*first, random.choice([name for name in ("id", "made") if name in table.types])]
    if random.random() < 0.25:
        add_reference(random, table, table)
    for per in [[], *([one] for one in table.types), *(one.columns for one in table.references)]:
        suffix = " per " + listed(per) if per and '"' not in "".join(per) else ""
        if random.random() < 0.2 and suffix:
            table.comments.append(f"rate: {random.choice([20, 900, 9000, 200_000, 30_000_000])}/day{suffix}")
        elif random.random() < (0.2 if per else 0.5):
            table.comments.append(f"rows: {random.choice([50, 300_000] if suffix else [5000])}{suffix}")
    if random.random() < 0.3:
        table.comments.append("keep: 30 days")
    return table


def draw_model(random):
    tables = []
    for name in random.sample(TABLE_NAMES, random.randint(2, 5)):
        tables.append(draw_table(random, name, tables))
    return tables


def draw_value(random, table, column):
    if column in table.nullable and random.random() < 0.3:
        return None
    return random.choice(VALUES[table.types[column]])


@dataclass(frozen=True)
class Attribute:
    sql: str
    type: str
    alias: str


@dataclass
class Query:
    name: str
    source: str = ""
    outputs: list = field(default_factory=list)
    distinct: bool = False
    filters: list = field(default_factory=list)
    restrictions: list = field(default_factory=list)
    parameters: list = field(default_factory=list)  # the attribute that each is compared with
    groups: list = field(default_factory=list)
    order: list = field(default_factory=list)  # attribute, direction, place of nulls
    limit: int | None = None
    comments: list = field(default_factory=list)

    def parameter(self, attribute):
        self.parameters.append(attribute)
        return f"${len(self.parameters)}"

    def text(self, outputs, order):
        conditions = self.filters + self.restrictions
        return (
            f"SELECT {'DISTINCT ' * self.distinct}{', '.join(outputs)} FROM {self.source}"
            + (" WHERE " + " AND ".join(conditions) if conditions else "")
            + (" GROUP BY " + ", ".join(self.groups) if self.groups else "")
            + (" ORDER BY " + ", ".join(order) if order else "")
        )

    def sql(self):
        text = self.text(self.outputs, [f"{one.sql} {way} {nulls}" for one, way, nulls in self.order])
        comments = "".join(f"-- {comment}\n" for comment in [f"name: {self.name}", *self.comments])
        return comments + text + (f" LIMIT {self.limit};\n" if self.limit else ";\n")

    def judging_sql(self):
        """For SQLite, whose nulls sort the other way. It has no limit, and also selects what it sorts by."""
        default = {"ASC": "NULLS LAST", "DESC": "NULLS FIRST"}
        order = [f"{one.sql} {way} {nulls or default[way]}" for one, way, nulls in self.order]
        return self.text(self.outputs + [one.sql for one, _, _ in self.order], order)


def draw_joins(random, tables, repeats):
    """The FROM clause, each alias's table, and the columns by which the root refers to others."""
    root = random.choice(tables + tables[1:] * 2)
    aliases, source, referring = {"t0": root}, f"{quoted(root.name)} t0", []
    for _ in range(random.choice([0, 1, 1, 2, 3])):
        near, table = random.choice(list(aliases.items()))
        ways = [(one.columns, one.parent, one.parent_columns) for one in table.references]
        # One row at most may also refer to this one.
        ways += [
            (one.parent_columns, other, one.columns)
            for other in tables
            for one in other.references
            if one.parent is table and one.columns in other.uniques
        ]
        ways = [way for way in ways if repeats or all(way[1] is not one for one in aliases.values())]
        if not ways:
            continue
        columns, far_table, far_columns = random.choice(ways)
        far = f"t{len(aliases)}"
        aliases[far] = far_table
        pairs = zip(columns, far_columns, strict=True)
        on = " AND ".join(f"{near}.{quoted(a)} = {far}.{quoted(b)}" for a, b in pairs)
        if len(aliases) == 2 and random.random() < 0.25:
            source = f"{quoted(far_table.name)} {far} JOIN {source} ON {on}"
        else:
            source += f" {random.choice(['JOIN', 'LEFT JOIN'])} {quoted(far_table.name)} {far} ON {on}"
        referring.append([f"{near}.{quoted(name)}" for name in columns])
    return source, aliases, referring


def attributes_of(aliases):
    return [
        Attribute(f"{alias}.{quoted(column)}", kind, alias)
        for alias, table in aliases.items()
        for column, kind in table.types.items()
    ]


def derived(random, attribute):
    """Now and then, its day or its lower case."""
    forms = {
        "timestamptz": [
            ("date({})", "date"),
            ("date(timezone('America/Lima', {}))", "date"),
            ("date_trunc('hour', {})", "timestamptz"),
        ],
        "text": [("lower({})", "text")],
    }.get(attribute.type)
    if not forms or random.random() < (0.8 if attribute.type == "text" else 0.5):
        return attribute
    form, kind = random.choice(forms)
    return Attribute(form.format(attribute.sql), kind, attribute.alias)


def draw_filter(random, attributes, depth=0):
    one = random.choice(attributes)
    a, b = (literal(random.choice(VALUES[one.type])) for _ in range(2))
    forms = [f"{one.sql} {random.choice(['<>', '<>', '<', '>=', '='])} {a}", f"{a} <= {one.sql}"]
    forms += [f"{one.sql} IS {random.choice(['', 'NOT ', 'NOT '])}NULL", f"{one.sql} NOT BETWEEN {a} AND {b}"]
    forms += [f"{one.sql} {random.choice(['IN', 'NOT IN'])} ({a}, {b})"]
    forms += [f"{one.sql} >= {other.sql}" for other in attributes if other.type == one.type][:1]
    forms += {"boolean": [one.sql, f"{one.sql} IS NOT TRUE"], "text": [f"{one.sql} LIKE 'a%'"]}.get(
        one.type, []
    )
    if depth < 2 and random.random() < 0.3:
        left, right = (draw_filter(random, attributes, depth + 1) for _ in range(2))
        forms = [f"({left} OR {right})", f"NOT ({left} AND {right})"]
    return random.choice(forms)


def draw_totals(random, attributes):
    totals = ["count(*)", f"count({random.choice(attributes).sql})"]
    totals += [f"sum({one.sql})" for one in attributes if one.type in ("integer", "bigint")]
    totals += [f"count(*) FILTER (WHERE {draw_filter(random, attributes)})"]
    decimals = [f"sum({one.sql})" for one in attributes if one.type == "numeric(8, 2)"]
    return random.sample(totals, random.randint(1, 3)) + decimals[:1]


def draw_equalities(random, query, attributes, referring, earlier):
    by_sql = {one.sql: one for one in attributes}
    known = [derived(random, one) for one in random.sample(attributes, random.choice([0, 1, 1, 1, 1, 2]))]
    if referring and random.random() < 0.5:
        known = [by_sql[name] for name in random.choice(referring)]
    if earlier:
        known = earlier + known[: random.choice([0, 0, 1])]
    known = list(dict.fromkeys(known))
    lists = []
    for one in known:
        if random.random() < 0.12:
            query.restrictions.append(f"{one.sql} IN ({query.parameter(one)}, {query.parameter(one)})")
            lists.append(one)
        else:
            query.restrictions.append(f"{one.sql} = {query.parameter(one)}")
    return known, lists


def draw_range(random, query, order):
    first = order[0]
    if first.type == "timestamptz" and not query.groups and not query.distinct and random.random() < 0.15:
        day = Attribute(f"date({first.sql})", "date", first.alias)
        query.restrictions.append(f"{day.sql} >= {query.parameter(day)}")
        return
    if len(order) > 1 and random.random() < 0.2:
        values = f"{query.parameter(first)}, {query.parameter(order[1])}"
        query.restrictions.append(f"({first.sql}, {order[1].sql}) {random.choice('<>')} ({values})")
        return
    for side in random.choice(["<", ">", "<>", "<>"]):
        query.restrictions.append(f"{first.sql} {side}{random.choice(['', '='])} {query.parameter(first)}")


def draw_query(random, name, joins, grouped, earlier_known):
    source, aliases, referring = joins
    attributes = attributes_of(aliases)
    query = Query(name, source)
    if random.random() < 0.25:
        query.filters.append(draw_filter(random, attributes))
    known, lists = draw_equalities(random, query, attributes, referring, earlier_known)
    free = [one for one in attributes if one not in known]
    times = [one for one in free if one.type == "timestamptz" and one.alias == "t0"]
    order = random.sample(times, min(len(times), random.choice([0, 1]))) + random.sample(free, 2)
    order = list(dict.fromkeys(derived(random, one) if grouped else one for one in order))
    order = [one for one in order if one not in known][: random.choice([0, 1, 1, 2])]
    if grouped:
        groups = list(dict.fromkeys(order + lists + random.sample(free, random.choice([0, 0, 1]))))
        query.outputs = [one.sql for one in groups]
        query.distinct = bool(groups) and random.random() < 0.15
        if not query.distinct:
            query.groups = list(query.outputs)
            query.outputs += draw_totals(random, attributes)
    else:
        selected = random.sample(attributes, random.randint(1, min(6, len(attributes))))
        query.outputs = [derived(random, one).sql if random.random() < 0.1 else one.sql for one in selected]
    query.outputs = [
        f"{one} AS {quoted(random.choice(COLUMN_NAMES))}" if random.random() < 0.2 else one
        for one in query.outputs
    ]
    if order and random.random() < 0.4:
        draw_range(random, query, order)
    for one in random.sample(lists, len(lists) * random.choice([0, 1])) + order * random.choice([0, 1, 1, 1]):
        nulls = random.choice(["", "", "NULLS FIRST", "NULLS LAST"])
        query.order.append((one, random.choice(["ASC", "DESC"]), nulls))
    if random.random() < 0.4:
        query.limit = random.randint(1, 4)
    if order and order[0].type in ("timestamptz", "date") and random.random() < 0.4:
        query.comments.append(
            "bucket: " + random.choice(["1 day in America/Lima", "6 hours", "1 week", "1 month"])
        )
    return query, known


def draw_queries(random, tables):
    """In families on the same joins, which may then share tables."""
    queries = []
    for _ in range(4):
        grouped = random.random() < 0.3
        joins = draw_joins(random, tables, repeats=not grouped)
        known = None
        for _ in range(random.choice([1, 2, 3])):
            query, known = draw_query(random, f"q{len(queries)}", joins, grouped, known)
            queries.append(query)
    return queries
