"""Follows the JSON of `sibila design` as docs/design-json.md defines it, and knows nothing else."""

import itertools
import json
import operator
import re
import zlib
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Decimal
from random import random
from time import sleep
from uuid import UUID
from zoneinfo import ZoneInfo

from cassandra import ConsistencyLevel, cqltypes, util
from cassandra.query import BatchStatement, BatchType
from harness.programs import run

EPOCH = datetime(1970, 1, 1)
SECONDS = {"second": 1, "minute": 60, "hour": 3600, "day": 86400, "week": 7 * 86400}


def like(text, pattern):
    pieces = [
        {"%": ".*", "_": "."}.get(one) or re.escape(one[-1]) for one in re.findall(r"\\?.", pattern, re.S)
    ]
    return bool(re.fullmatch("".join(pieces), text, re.S))


COMPARISONS = {
    "=": operator.eq,
    "<>": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "in": lambda value, items: value in items,
    "not in": lambda value, items: value not in items and None not in items,
    "like": like,
    "not like": lambda text, pattern: not like(text, pattern),
}
ARITHMETIC = {"add": operator.add, "subtract": operator.sub, "multiply": operator.mul}
CONSTANTS = {
    "smallint": int,
    "int": int,
    "bigint": int,
    "float": float,
    "double": float,
    "decimal": Decimal,
    "text": str,
    "boolean": lambda text: text == "true",
    "uuid": UUID,
    "date": date.fromisoformat,
    "timestamp": lambda text: datetime.fromisoformat(text).replace(tzinfo=None),
}


def design(sql, *options):
    done = run("sibila", "design", "-", "--format", "json", *options, stdin=sql)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def walk(node):
    """Every object in a JSON document."""
    if isinstance(node, dict):
        yield node
    for child in node.values() if isinstance(node, dict) else node if isinstance(node, list) else ():
        yield from walk(child)


def period_start(moment, period, type_name):
    if not isinstance(moment, datetime):
        moment = datetime.combine(moment, time())
    else:
        moment = moment.replace(tzinfo=UTC).astimezone(ZoneInfo(period["zone"])).replace(tzinfo=None)
    if period["unit"] in SECONDS:
        origin = EPOCH - timedelta(days=3 if period["unit"] == "week" else 0)
        start = moment - (moment - origin) % timedelta(seconds=period["length"] * SECONDS[period["unit"]])
    else:
        months = (moment.year - 1970) * 12 + moment.month - 1
        months -= months % (period["length"] * (12 if period["unit"] == "year" else 1))
        start = datetime(1970 + months // 12, months % 12 + 1, 1)
    return start.date() if type_name == "date" else start


def periods_between(first, last, period):
    """From the last to the first."""
    is_date = not isinstance(first, datetime)
    while last >= first:
        yield last
        before = last - (timedelta(days=1) if is_date else timedelta(seconds=1))
        last = period_start(before, period, "date" if is_date else "timestamp")


@dataclass
class Outcome:
    """How a procedure ends."""

    rows: list
    changed: int = 0
    sqlstate: str | None = None


RESTART = object()


class GaveUpError(Exception):
    pass


class Follower:
    def __init__(self, session, plan):
        self.session = session
        self.plan = plan
        self.operations = {operation["name"]: operation for operation in plan["writes"]}
        self.clock = lambda: datetime.now(UTC).replace(tzinfo=None)
        self.attempts = 200
        self._prepared = {}

    def value(self, term, rows):
        """`rows` has each row by its name, and the parameters under None."""
        op = term["op"]
        if op == "null":
            return None
        if op == "constant":
            return CONSTANTS[term["type"]](term["text"])
        if op == "column":
            return rows[term["row"]] and rows[term["row"]][term["name"]]
        if op == "parameter":
            return rows[None][term["name"]]
        of = [self.value(operand, rows) for operand in term.get("of", [])]
        match op:
            case "list":
                return of
            case "if":
                return of[1] if of[0] else of[2]
            case "is_null":
                return of[0] is None
            case "not":
                return not of[0]
            case "and":
                return all(of)
            case "or":
                return any(of)
            case "compare":
                return None not in of and COMPARISONS[term["text"]](*of)
            case _ if None in of:
                return None
            case "lower":
                return of[0].lower()
            case "add" | "subtract" | "multiply":
                return ARITHMETIC[op](*map(CONSTANTS[term["type"]], of))
            case "concatenate":
                return "".join(of)
            case "length":
                return len(of[0])
            case "round":
                return Decimal(of[0]).quantize(Decimal(1).scaleb(-term["number"]), ROUND_HALF_UP)
            case "next_version":
                return max([(self.clock() - EPOCH) // timedelta(microseconds=1), *(one + 1 for one in of)])
            case "period":
                return period_start(of[0], term["period"], term["type"])
            case "scale":
                scaled = Decimal(of[0]).scaleb(term["number"])
                return int(scaled) if term["type"] == "bigint" else scaled
            case "expiry":
                return self.clock() + timedelta(seconds=term["number"])
            case "seconds_until":
                return max(1, int((of[0] - self.clock()).total_seconds()))
            case "shard":
                types = [cqltypes._cqltypes[operand["type"]] for operand in term["of"]]
                data = b"".join(kind.serialize(one, 5) for kind, one in zip(types, of, strict=True))
                return zlib.crc32(data) % term["number"]
        raise AssertionError(f"unknown op {op}")

    def holds(self, condition, rows):
        return condition is None or self.value(condition, rows)

    def bind(self, cql, values):
        if cql not in self._prepared:
            self._prepared[cql] = self.session.prepare(cql)
        return self._prepared[cql].bind(values)

    def bind_terms(self, statement, rows):
        return self.bind(statement["cql"], [self.value(term, rows) for term in statement["values"]])

    def execute(self, statement):
        return self.session.execute(statement)

    def fetch(self, statement, rows, serial=False):
        values = [self.value(term, rows) for term in statement["values"]]
        if None in values:
            return []
        bound = self.bind(statement["cql"], values)
        if serial:
            bound.consistency_level = ConsistencyLevel.SERIAL
        return [
            {name: one.date() if isinstance(one, util.Date) else one for name, one in row.items()}
            for row in self.execute(bound)
        ]

    def buckets(self, walk, rows):
        if walk is None:
            return [None]
        if "directory" in walk:
            return [next(iter(row.values())) for row in self.fetch(walk["directory"], rows)]
        ends = self.value(walk["first"], rows), self.value(walk["last"], rows)
        if None in ends:
            return []
        return sorted(periods_between(*ends, walk["period"]), reverse=walk["descending"])

    def read(self, reading, rows, serial=False):
        """The answer's rows, each a list of its outputs."""
        limit = reading["limit"] and self.value(reading["limit"], rows)
        names = [one["name"] for one in reading["lists"]]
        found = []
        for items in itertools.product(*(set(self.value(one["value"], rows)) for one in reading["lists"])):
            at = dict(zip(names, items, strict=True))
            start = len(found)
            for bucket in self.buckets(reading["buckets"], rows | {"at": at}):
                for shard in range(reading["shards"]):
                    fetched = self.fetch(
                        reading["select"], rows | {"at": at | {"bucket": bucket, "shard": shard}}, serial
                    )
                    found += [row for row in fetched if self.holds(reading["keep"], {"row": row})]
                if limit and len(found) - start >= limit and (reading["buckets"] or {}).get("in_order"):
                    break
        if reading["zeros_if_no_row"] and not found:
            found = [Zeros(present=True)]
        return self.outputs(reading, self.merged(found, reading["merge"], rows)[:limit], rows)

    def merged(self, found, merge, rows):
        for sort in reversed(merge):
            found.sort(
                key=lambda row, by=sort: self.value(by["value"], rows | {"row": row}),
                reverse=sort["descending"],
            )
        return found

    def outputs(self, part, found, rows):
        return [[self.value(one["value"], rows | {"row": row}) for one in part["outputs"]] for row in found]

    def named_rows(self, reading, rows, serial=False):
        names = [one["name"] for one in reading["outputs"]]
        return [dict(zip(names, row, strict=True)) for row in self.read(reading, rows, serial)]

    def gather(self, step, rows):
        found = [
            row
            for source in step["sources"]
            for row in self.named_rows(source["reading"], rows)
            if self.holds(source["keep"], self.after_asks(source["asks"], rows | {"row": row}))
        ]
        if "add_up" in step:
            found = self.added_up(step, found)
        elif step["distinct"]:
            keys = [tuple(self.value(term, {"row": row}) for term in step["distinct"]) for row in found]
            found = list(dict(zip(keys, found, strict=True)).values())
        offset, limit = (step[name] and self.value(step[name], rows) for name in ("offset", "limit"))
        found = self.merged(found, step["merge"], rows)[offset:][:limit]
        return [
            [self.value(one["value"], known) for one in step["outputs"]]
            for row in found or [None] * step["nulls_if_no_row"]
            for known in [self.after_asks(step["asks"], rows | {"row": row})]
        ]

    def added_up(self, step, found):
        groups = {} if step["distinct"] else {(): []}
        for row in found:
            key = tuple(self.value(term, {"row": row}) for term in step["distinct"])
            groups.setdefault(key, []).append(row)

        def total(column, rows):
            values = [row[column["name"]] for row in rows if row[column["name"]] is not None]
            return sum(values) if values else self.value(column["value"], {})

        return [
            next(iter(rows), {}) | {column["name"]: total(column, rows) for column in step["add_up"]}
            for rows in groups.values()
        ]

    def after_asks(self, asks, rows):
        for ask in asks:
            parameters = rows[None] | self.named_values(ask["arguments"], rows)
            values = [row[0] for row in self.follow(ask["steps"], {None: parameters}).rows]
            answer = values if ask["list"] else next(iter(values), None)
            rows = rows | {None: rows[None] | {ask["parameter"]: answer}}
        return rows

    def ask(self, name, parameters):
        for query in self.plan["queries"]:
            if query["name"] == name:
                return self.read(query["reading"], {None: parameters})
        return self.call(name, parameters).rows

    def call(self, name, parameters):
        (procedure,) = (one for one in self.plan["procedures"] if one["name"] == name)
        return self.see_through(procedure["steps"], parameters)

    def see_through(self, steps, parameters):
        for attempt in range(self.attempts):
            outcome = self.follow(steps, {None: parameters})
            if outcome is not RESTART:
                return outcome
            sleep(random() * min(attempt, 50) / 500)
        raise GaveUpError

    def change_each(self, step, rows):
        names = [one["name"] for one in step["outputs"]]
        whole = Outcome([])
        for key in self.gather(step, rows):
            outcome = self.see_through(step["steps"], rows[None] | dict(zip(names, key, strict=True)))
            whole = Outcome(whole.rows + outcome.rows, whole.changed + outcome.changed, outcome.sqlstate)
            if whole.sqlstate:
                break
        return whole

    def follow(self, steps, rows):
        """Gives an Outcome or RESTART if a step ends the procedure."""
        rows = dict(rows)
        for step in steps:
            if not self.holds(step.get("when"), rows):
                continue
            if step["step"] == "read":
                found = self.named_rows(step["reading"], rows, step.get("serial", False))
                assert len(found) <= 1
                if step["required"] and not found:
                    return None
                rows[step["row"]] = found[0] if found else None
            elif step["step"] == "let":
                rows[step["row"]] = self.named_values(step["values"], rows)
            elif step["step"] == "ask":
                rows = self.after_asks([step], rows)
            elif ending := self.take(step, rows):
                return ending
        return None

    def named_values(self, values, rows):
        return {one["name"]: self.value(one["value"], rows) for one in values}

    def take(self, step, rows):
        match step["step"]:
            case "for_each":
                for row in self.named_rows(step["reading"], rows):
                    if ending := self.follow(step["steps"], rows | {step["row"]: row}):
                        return ending
            case "run":
                operation = self.operations[step["operation"]]
                key = self.named_values(step["key"], rows)
                self.follow(operation["steps"], {"key": key, "new": dict.fromkeys(operation["columns"])})
            case "batch" | "counter_batch":
                batch = BatchStatement(BatchType.LOGGED if step["step"] == "batch" else BatchType.COUNTER)
                for one in step["statements"]:
                    if self.holds(one["when"], rows):
                        batch.add(self.bind_terms(one, rows))
                if len(batch):
                    self.execute(batch)
            case "if":
                return self.follow(step["steps"], rows)
            case "conditional":
                if not self.execute(self.bind_terms(step["statement"], rows)).was_applied:
                    return self.follow(step["otherwise"], rows)
            case "restart":
                return RESTART
            case "fail":
                return Outcome([], sqlstate=step["sqlstate"])
            case "done":
                returned = [self.value(one["value"], rows) for one in step["outputs"]]
                return Outcome([returned] if returned else [], step["changed"])
            case "gather":
                return Outcome(self.gather(step, rows))
            case "each":
                return self.change_each(step, rows)
            case unknown:
                raise AssertionError(f"unknown step {unknown}")
        return None

    def write(self, kind, table, key=None, new=None, columns=()):
        """For an update, `new` is the whole row, and `columns` are those that have changed."""
        plans = [one for one in self.plan["writes"] if (one["kind"], one["table"]) == (kind, table)]
        # A change that no plan mentions touches no copy.
        plans = [one for one in plans if set(columns) <= set(one["columns"])]
        if plans:
            self.follow(plans[0]["steps"], {"key": key, "new": new})


class Zeros(dict):
    def __missing__(self, _):
        return 0
