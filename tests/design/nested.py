"""Adds to random queries what no key serves: conditions that are left over, and subqueries."""

from design.models import VALUES, Attribute, attributes_of, draw_joins, draw_query, literal, quoted


def draw_leftover(random, query, attributes):
    one = random.choice(attributes)
    value, other = query.parameter(one), literal(random.choice(VALUES[one.type]))
    return random.choice(
        [
            f"{one.sql} <> {value}",
            f"{one.sql} NOT IN ({value}, {other})",
            f"coalesce({one.sql}, {other}) <= {value}",
            f"NOT ({one.sql} > {value})",
            f"({value} IS NULL OR {one.sql} >= {value})",
        ]
    )


class Nester:
    """Draws subqueries beside the row that has `outer` as its attributes."""

    def __init__(self, random, query, tables, outer, depth=0):
        self.random, self.query, self.tables, self.outer, self.depth = random, query, tables, outer, depth
        self.table = random.choice(tables)
        self.alias = f"s{depth}"
        self.own = attributes_of({self.alias: self.table})
        self.source = f"FROM {quoted(self.table.name)} {self.alias}"

    def parameter(self, attribute):
        # The outer row cannot suggest a value for it.
        return self.query.parameter(Attribute("NULL", attribute.type, ""))

    def equation(self, attribute, is_correlated):
        alike = [one.sql for one in self.outer if one.type == attribute.type]
        value = self.random.choice(alike) if alike and is_correlated else self.parameter(attribute)
        return " = ".join(self.random.sample([attribute.sql, value], 2))

    def where(self, is_correlated):
        conditions = [self.equation(self.random.choice(self.own), is_correlated)]
        one, chance = self.random.choice(self.own), self.random.random()
        if chance < 0.2:
            conditions.append(f"{one.sql} <> {self.parameter(one)}")
        elif chance < 0.35 and self.depth == 0:
            conditions.append(Nester(self.random, self.query, self.tables, self.own, 1).condition())
        return f"{self.source} WHERE {' AND '.join(conditions)}"

    def by_key(self, attribute, is_correlated):
        key = [
            one for one in self.own if one.sql in (f"{self.alias}.{quoted(name)}" for name in self.table.key)
        ]
        where = " AND ".join(self.equation(one, is_correlated) for one in key)
        return f"(SELECT {attribute.sql} {self.source} WHERE {where})"

    def value(self):
        is_correlated = self.random.random() < 0.8
        match self.random.choice(["count", "max", "exists", "key"]):
            case "count":
                return f"(SELECT count(*) {self.where(is_correlated)})"
            case "max":
                return f"(SELECT max({self.random.choice(self.own).sql}) {self.where(is_correlated)})"
            case "exists":
                return f"EXISTS (SELECT 1 {self.where(is_correlated)})"
        return self.by_key(self.random.choice(self.own), is_correlated)

    def condition(self):
        pairs = [(a, b) for a in self.outer for b in self.own if a.type == b.type]
        form = self.random.choice(["exists", "count", *["in", "key"] * bool(pairs)])
        if form == "exists":
            return f"{self.random.choice(['', 'NOT '])}EXISTS (SELECT * {self.where(True)})"
        if form == "count":
            return f"(SELECT count(*) {self.where(True)}) < 2"
        outer, own = self.random.choice(pairs)
        if form == "in":
            return f"{outer.sql} IN (SELECT {own.sql} {self.where(False)})"
        comparison = self.random.choice(["=", "=", ">=", "<>"])
        return f"{outer.sql} {comparison} {self.by_key(own, self.random.random() < 0.3)}"


def draw_nested_queries(random, tables):
    queries = []
    for number in range(8):
        joins = draw_joins(random, tables, repeats=True)
        query, _ = draw_query(random, f"q{number}", joins, False, None)
        outer = attributes_of(joins[1])
        for addition in random.sample(["leftover", "condition", "output", "order"], random.choice([1, 1, 2])):
            if addition == "leftover":
                query.restrictions.append(draw_leftover(random, query, outer))
            elif addition == "condition":
                query.restrictions.append(Nester(random, query, tables, outer).condition())
            elif addition == "output":
                query.outputs.append(Nester(random, query, tables, outer).value())
            else:
                one = random.choice(outer)
                query.restrictions.append(f"{one.sql} <= {query.parameter(one)}")
        queries.append(query)
    return queries
