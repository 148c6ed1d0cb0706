"""Random SELECTs, of which a good part must be refused."""

import re

from harness.generate.table import ORDERINGS, Column, Table, names
from harness.generate.types import NUMBERS


class Reads:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._random = table.random
        self._with_write_times = not table.is_conditional and not table.has_counters

    def statement(self) -> str:
        table = self._table
        where, one_partition = self._where()
        grouped = table.chance(0.12)
        selection = self._selection(grouped)
        # Java 17 prints some computed floats with a needless digit.
        as_json = table.chance(0.05) and not re.search(r"\d [-+*] |cast", selection)
        text = f"SELECT {'JSON ' * as_json}{selection} FROM t"
        if where:
            text += " WHERE " + " AND ".join(where)
        if grouped:
            key = table.partition + table.clustering
            start = self._random.randrange(len(key)) if table.chance(0.15) else 0
            text += " GROUP BY " + names(key[start : self._random.randint(start + 1, len(key))])
        if table.clustering and table.chance(0.4 if one_partition else 0.02):
            text += " ORDER BY " + self._order()
            if re.search(r"k\d IN", text):  # Cassandra sorts these by their JSON text
                text = text.replace("JSON *", "*")
        if table.chance(0.12):
            text += f" PER PARTITION LIMIT {self._random.randint(1, 3)}"
        if table.chance(0.25):
            text += f" LIMIT {self._random.randint(1, 8)}"
        return text + " ALLOW FILTERING" * table.chance(0.5)

    def _where(self) -> tuple[list[str], bool]:
        table = self._table
        one_partition = table.chance(0.55)
        where = table.pin(table.partition, 0.15) if one_partition else []
        if not one_partition and table.chance(0.2):
            token = f"token({', '.join(table.value(c) for c in table.partition)})"
            where.append(f"token({names(table.partition)}) {self._random.choice(['=', *ORDERINGS])} {token}")
        if table.chance(0.7 if one_partition else 0.15):
            where += table.slices()
        while table.chance(0.3):
            column = self._random.choice(table.columns + table.others)
            # Cassandra's filters see the deleted elements of a static collection.
            if not (column.static and column.type.is_collection and not column.type.frozen):
                where.append(table.test(column))
        # Cassandra takes an empty value in a tuple's IN for an unset one.
        if re.search(r"\) IN \(.*(''|0x)[,)].* AND c", " AND ".join(where)):
            return self._where()
        if table.chance(0.2):
            self._random.shuffle(where)
        return where, one_partition

    def _order(self) -> str:
        table = self._table
        start = self._random.randrange(len(table.clustering)) if table.chance(0.2) else 0
        reverse = table.chance(0.7)
        columns = table.clustering[start : self._random.randint(start + 1, len(table.clustering))]
        return ", ".join(
            f"{c.name} {'DESC' if c.descending ^ reverse ^ table.chance(0.03) else 'ASC'}" for c in columns
        )

    def _selection(self, grouped: bool) -> str:
        table = self._table
        if table.inserts_expire:
            return "*"
        if table.chance(0.08):
            return "DISTINCT " + names(
                table.partition + [c for c in table.others if c.static and table.chance(0.7)]
            )
        if not grouped and table.chance(0.5):
            return "*"
        aggregates = table.chance(0.8 if grouped else 0.15)
        columns = self._random.choices(table.columns, k=self._random.randint(1, 4))
        selectors = [
            self._aggregate(c) if aggregates and table.chance(0.7) else self._selector(c) for c in columns
        ]
        selection = ", ".join(selectors)
        # Of two slices of one map, Cassandra may leave out the values of one.
        return self._selection(grouped) if re.search(r"(\w\d)\[.*\1\[", selection) else selection

    def _aggregate(self, column: Column) -> str:
        # Cassandra's mean of floats passes through text, which the same sum here need not.
        numeric = (
            ["sum", "avg"]
            if column.type.name in NUMBERS and column.type.name not in ("float", "double")
            else []
        )
        return self._random.choice(
            ["count(*)", *(f"{name}({column.name})" for name in ["count", "min", "max", *numeric])]
        )

    def _selector(self, column: Column) -> str:
        table, kind, name = self._table, column.type, column.name
        choices = [name, name, f"to_json({name}) AS j"]
        if column in table.others and not table.has_counters:
            choices += [
                f"ttl({name})",
                *([f"writetime({name})", f"maxwritetime({name})"] if self._with_write_times else []),
            ]
        if kind.name in ("set", "map"):
            first, last = (kind.parts[0].value(self._random, nested=True) for _ in range(2))
            choices += [
                f"{name}[{first}] AS e",
                f"{name}[{first} .. {last}] AS e",
                f"{name}[ .. {last}] AS e",
            ]
        if kind.is_collection and not column.descending:  # Cassandra does not see through the order
            choices.append(f"collection_count({name})")
        if kind.name == "pair":
            choices.append(f"{name}.{self._random.choice('ab')}")
        if kind.name in NUMBERS:
            other = self._random.choice([c for c in table.columns if c.type.name in NUMBERS]).name
            targets = ["int", "bigint", "double", "text", "tinyint"]
            target = self._random.choice(
                [one for one in targets if one != kind.name or not column.descending]
            )
            choices += [
                f"{name} {self._random.choice('+-*')} {other}",
                f"cast({name} AS {target})",
                f"abs({name})",
            ]
        return self._random.choice(choices)
