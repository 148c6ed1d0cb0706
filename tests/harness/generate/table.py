"""A random table, and the WHERE clauses that fit it or nearly do."""

from dataclasses import dataclass
from random import Random

from harness.generate.types import CqlType, column_type, key_type

ORDERINGS = ("<", "<=", ">", ">=")


@dataclass(frozen=True)
class Column:
    name: str
    type: CqlType
    values: tuple[str, ...]
    static: bool = False
    descending: bool = False


class Table:
    def __init__(self, random: Random) -> None:
        self.random = random
        self.has_counters = self.chance(0.07)
        self.is_conditional = self.chance(0.25)
        # Once an INSERT's TTL has run out, Cassandra loses a row that an older cell keeps alive, unless that
        # cell's column is selected. So a table with such INSERTs is read with SELECT * alone.
        self.inserts_expire = not self.is_conditional and self.chance(0.3)
        self.partition = [self._column(f"k{i}", key_type(random), 2) for i in range(random.choice([1, 1, 2]))]
        self.clustering = [
            self._column(f"c{i}", key_type(random), 4, descending=self.chance(0.4))
            for i in range(random.randint(0, 3))
        ]
        statics = random.choice([0, 0, 1, 2]) if self.clustering else 0
        self.others = [
            self._column(
                f"{'s' if i < statics else 'v'}{i}",
                CqlType("counter") if self.has_counters else column_type(random),
                4,
                static=i < statics,
            )
            for i in range(statics + random.randint(1, 4))
        ]
        self.columns = [*self.partition, *self.clustering, *self.others]

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def value(self, column: Column) -> str:
        # Cassandra checks no constant against a tuple or a user type.
        if self.chance(0.001) and column.type.name not in ("tuple", "pair"):
            return self.random.choice(
                ["null", "'stray'", "1.5", "[1]" if _holds_no_fields(column.type) else "true"]
            )
        return self.random.choice(column.values)

    def definition(self) -> str:
        columns = ", ".join(f"{c.name} {c.type}{' STATIC' * c.static}" for c in self.columns)
        key = ", ".join([f"({names(self.partition)})", *(c.name for c in self.clustering)])
        order = ", ".join(f"{c.name} {'DESC' if c.descending else 'ASC'}" for c in self.clustering)
        return f"CREATE TABLE t ({columns}, PRIMARY KEY ({key}))" + (
            f" WITH CLUSTERING ORDER BY ({order})" if order else ""
        )

    def index(self) -> str:
        # Cassandra's index on a key column loses a row when its INSERT's TTL runs out.
        column = self.random.choice(self.others if self.inserts_expire else self.columns)
        target = column.name
        if column.type.is_collection:
            forms = ["values", "keys", "entries"] if column.type.name == "map" else ["values"]
            target = f"{'full' if column.type.frozen else self.random.choice(forms)}({target})"
        # Cassandra's storage-attached indexes round or reorder the other types, and then miss rows.
        attached = self.chance(0.5) and (column.type.parts or (column.type,))[-1].name in (
            "int",
            "bigint",
            "timestamp",
            "date",
        )
        attached = attached and not (column.type.parts and column.type.frozen) and column in self.others
        if column.static and not attached:  # its classic index on a static column misses rows, and adds some
            return self.index()
        return f"CREATE INDEX ON t ({target})" + (" USING 'sai'" if attached else "")

    def view(self) -> str:
        """In Cassandra's form: the table's key in another order, perhaps with one more column."""
        regular = [c for c in self.others if not c.static]
        key = self.partition + self.clustering + self.random.sample(regular, self.random.randint(0, 1))
        self.random.shuffle(key)
        chosen = [c for c in self.columns if c in key or (not c.static and self.chance(0.8))]
        where = [
            f"{c.name} {self.random.choice(['=', *ORDERINGS])} {self.random.choice(c.values)}"
            if c in self.clustering[:1] and self.chance(0.3)
            else f"{c.name} IS NOT NULL"
            for c in key
        ]
        # Sibila leaves out a row whose partition key is empty, and one of two columns never is.
        split = 2 if {"''", "0x"} & set(key[0].values) else 1
        parts = [f"({names(key[:split])})", *(c.name for c in key[split:])]
        return (
            f"CREATE MATERIALIZED VIEW v AS SELECT {'*' if self.chance(0.3) else names(chosen)} FROM t "
            f"WHERE {' AND '.join(where)} PRIMARY KEY ({', '.join(parts)})"
        )

    def pin(self, columns: list[Column], in_chance: float = 0.1, *, repeats: bool = True) -> list[str]:
        """= or IN on each of the columns."""

        def choices(column: Column) -> str:
            values = [self.value(column) for _ in range(self.random.randint(0, 3))]
            return ", ".join(
                values if repeats else list(dict.fromkeys(values))[: 1 if column.type.parts else 3]
            )

        return [
            f"{c.name} IN ({choices(c)})" if self.chance(in_chance) else f"{c.name} = {self.value(c)}"
            for c in columns
        ]

    def slices(self) -> list[str]:
        """Some leading clustering columns, then bounds on the next one or several."""
        pinned = self.random.randint(0, len(self.clustering))
        relations, rest = self.pin(self.clustering[:pinned]), self.clustering[pinned:]
        if not rest:
            return relations
        if self.chance(0.1):
            run = rest[: self.random.randint(1, len(rest))]
            choices = (
                f"IN ({self._tuple(run)}, {self._tuple(run)})"
                if self.chance(0.5)
                else f"= {self._tuple(run)}"
            )
            return [*relations, f"({names(run)}) {choices}"]
        # Joined with a bound on several columns, Cassandra takes a tuple column's bound for one too.
        tuple_chance = self.chance(0.3) if rest[0].type.name in ("tuple", "pair") else 0.3
        for operators in (ORDERINGS[:2], ORDERINGS[2:]):
            run, operator = rest[: self.random.randint(1, len(rest))], self.random.choice(operators)
            if self.chance(tuple_chance):
                # After an IN that repeats a value, Cassandra loosens such a bound.
                relations[:pinned] = self.pin(self.clustering[:pinned], repeats=False)
                relations.append(f"({names(run)}) {operator} {self._tuple(run)}")
            elif self.chance(0.5):
                relations.append(f"{rest[0].name} {operator} {self.value(rest[0])}")
        return relations

    def test(self, column: Column, operators: tuple[str, ...] = ("=", "=", *ORDERINGS)) -> str:
        """A relation or a condition on one column."""
        kind = column.type
        # Cassandra does not see a collection in a descending column.
        if kind.is_collection and not column.descending and self.chance(0.3 if kind.frozen else 0.8):
            element = kind.parts[-1].value(self.random, nested=True)
            if kind.name != "map" or self.chance(0.3):
                return f"{column.name} CONTAINS {element}"
            key = kind.parts[0].value(self.random, nested=True)
            return (
                f"{column.name} CONTAINS KEY {key}"
                if self.chance(0.5)
                else f"{column.name}[{key}] = {element}"
            )
        if self.chance(0.1):
            return self.pin([column], 1)[0]
        return f"{column.name} {self.random.choice(operators)} {self.value(column)}"

    def _tuple(self, columns: list[Column]) -> str:
        return "(" + ", ".join(self.value(c) for c in columns) + ")"

    def _column(
        self, name: str, kind: CqlType, values: int, *, static: bool = False, descending: bool = False
    ) -> Column:
        return Column(
            name, kind, tuple(kind.value(self.random) for _ in range(values + 1)), static, descending
        )


def _holds_no_fields(kind: CqlType) -> bool:
    return not kind.parts or kind.parts[0].name not in ("tuple", "pair")


def names(columns: list[Column]) -> str:
    return ", ".join(column.name for column in columns)
