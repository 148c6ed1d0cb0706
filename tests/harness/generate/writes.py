"""Random writes. Their write times are few, so that they collide."""

import re

from harness.generate.table import ORDERINGS, Column, Table, names
from harness.generate.types import CqlType

_SENSELESS = re.compile(r"[<>]=? (null|\{\}|\[\])")
_READS_A_LIST = re.compile(r"(SET|DELETE)((?! WHERE ).)*(\d\[[01]\]| - \[)")


class Writes:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._random = table.random
        self._clock = 10.0

    def statement(self) -> str:
        self._clock += 0.1
        while True:
            text = self._draft()
            if re.search(r"c\d [<>]=? null", text):  # Sibila refuses to delete from a null bound
                continue
            # Cassandra reads only the rows that conditions name, and takes the lists of others for null.
            reads_its_row = "BATCH" not in text and re.search(r" IF .*(EXISTS|\bv\d)", text)
            if " IF " not in text or reads_its_row or not _READS_A_LIST.search(text):
                return text

    def _draft(self) -> str:
        table = self._table
        if table.has_counters:
            column = self._random.choice(table.others)
            step, row = table.value(column), self._row([column], 0.1)
            return f"UPDATE t SET {column.name} = {column.name} + {step} WHERE {row}"
        conditional = table.is_conditional and table.chance(0.6)
        if not table.chance(0.1):
            return self._one(table.pin(table.partition, 0.01 if conditional else 0.05), conditional)
        key = table.pin(table.partition, 0)
        parts = [
            self._one(key, conditional and table.chance(0.7), timed=not conditional)
            for _ in range(self._random.randint(2, 3))
        ]
        # Cassandra tries conditions in no fixed order, so one that it refuses must stand alone.
        if conditional and (" IF " not in " ".join(parts) or _SENSELESS.search(" ".join(parts))):
            return self._draft()
        return f"BEGIN BATCH {' '.join(parts)} APPLY BATCH"

    def _one(self, key: list[str], conditional: bool, *, timed: bool = True) -> str:
        table = self._table
        columns = self._random.sample(table.others, self._random.randint(1, min(3, len(table.others))))
        time = (
            [f"TIMESTAMP {int(self._clock) + self._random.randint(-4, 1)}"]
            if timed and not conditional
            else []
        )
        life = [f"TTL {self._random.choice([0, 5, 20, 100])}"] if table.chance(0.2) else []
        where = self._row(columns, 0.01 if conditional else 0.08, key)
        condition = self._condition() if conditional else ""
        draw = self._random.random()
        if draw < 0.4 and not any(" IN " in relation for relation in key):
            only_statics = all(c.static for c in columns) and table.chance(0.7)
            listed = [
                *([] if only_statics else table.clustering),
                *columns[: None if table.chance(0.9) or only_statics else 0],
            ]
            values = [*(relation.split(" = ", 1)[1] for relation in key), *(self._value(c) for c in listed)]
            ending = " IF NOT EXISTS" * conditional + _using(time + life * table.inserts_expire)
            return f"INSERT INTO t ({names(table.partition + listed)}) VALUES ({', '.join(values)}){ending}"
        if draw < 0.78:
            assignments = ", ".join(map(self._assignment, columns))
            return f"UPDATE t{_using(time + life)} SET {assignments} WHERE {where}{condition}"
        if draw < 0.88:
            return (
                f"DELETE {', '.join(map(self._part, columns))} FROM t{_using(time)} WHERE {where}{condition}"
            )
        rows = table.pin(table.clustering) if conditional or table.chance(0.4) else table.slices()
        return f"DELETE FROM t{_using(time)} WHERE {' AND '.join(key + rows)}{condition}"

    def _row(self, columns: list[Column], in_chance: float, key: list[str] | None = None) -> str:
        table = self._table
        needs_row = not all(c.static for c in columns)
        rows = table.pin(table.clustering, in_chance) if needs_row != table.chance(0.02) else []
        return " AND ".join((key or table.pin(table.partition, in_chance)) + rows)

    def _value(self, column: Column) -> str:
        return (
            "null" if column in self._table.others and self._table.chance(0.1) else self._table.value(column)
        )

    def _element(self, column: Column) -> tuple[str, str]:
        """A part of a column, and a value for it."""
        kind = column.type
        if kind.name == "pair":
            index = self._random.randint(0, 1)
            return f"{column.name}.{'ab'[index]}", kind.parts[index].value(self._random)
        key = (
            str(self._random.randint(0, 1))
            if kind.name == "list"
            else kind.parts[0].value(self._random, nested=True)
        )
        return f"{column.name}[{key}]", kind.parts[-1].value(self._random, nested=True)

    def _part(self, column: Column) -> str:
        return column.name if column.type.frozen or self._table.chance(0.4) else self._element(column)[0]

    def _assignment(self, column: Column) -> str:
        table, kind, name = self._table, column.type, column.name
        if kind.frozen or table.chance(0.25):
            return f"{name} = {self._value(column)}"
        if kind.name == "pair" or (kind.name != "set" and table.chance(0.3)):
            part, value = self._element(column)
            return f"{part} = {'null' if table.chance(0.15) else value}"
        if table.chance(0.3):
            removed = (
                f"{{{kind.parts[0].value(self._random, nested=True)}}}"
                if kind.name == "map"
                else table.value(column)
            )
            return f"{name} = {name} - {removed}"
        if kind.name == "list" and table.chance(0.4):
            return f"{name} = {table.value(column)} + {name}"
        return f"{name} = {name} + {table.value(column)}"

    def _condition(self) -> str:
        table = self._table
        if table.chance(0.25):
            return " IF EXISTS"
        tests = []
        for column in self._random.choices(table.others, k=self._random.choice([1, 1, 2])):
            operator = self._random.choice(["=", "!=", "!=", *ORDERINGS])
            if table.chance(0.25):
                tests.append(f"{column.name} {self._random.choice(['=', '!='])} null")
            elif _can_test_element(column.type, operator) and table.chance(0.4):
                part, value = self._element(column)
                tests.append(f"{part} {operator} {value}")
            elif column.type.name == "map" and not _can_test_element(column.type, "="):
                tests.append(f"{column.name} {operator} {table.value(column)}")
            else:
                tests.append(table.test(column, (operator,)))
        return " IF " + next(filter(_SENSELESS.search, tests), " AND ".join(tests))


def _can_test_element(kind: CqlType, operator: str) -> bool:
    """Cassandra compares a map's value as if it had the type of the keys."""
    if kind.name != "map":
        return kind.name in ("list", "pair")
    key, value = kind.parts
    return key == value or (operator not in ORDERINGS and key.name in ("ascii", "blob", "text"))


def _using(options: list[str]) -> str:
    return " USING " + " AND ".join(options) if options else ""
