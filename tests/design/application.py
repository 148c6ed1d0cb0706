"""An application's statements, sent both to their design and to SQLite."""

import sqlite3

from design.follower import Follower, design
from design.proof import comparable, judge_statement, numbered


class Application:
    """Named statements, on their design and on SQLite. The `unhandled` ones have a plan all the same."""

    def __init__(self, session, schema, *options, unhandled=(), **statements):
        self.schema = schema
        self.statements = statements
        named = "".join(f"\n-- name: {name}\n{sql};" for name, sql in statements.items())
        self.plan = design(schema + named, *options)
        stops = [one for one in self.plan["findings"] if one["kind"] in ("unhandled", "refusal")]
        assert [one["subject"] for one in stops] == list(unhandled), stops
        for table in self.plan["tables"]:
            session.execute(table["cql"])
        self.follower = Follower(session, self.plan)
        self.judge = self.new_judge()

    def new_judge(self):
        judge = sqlite3.connect(":memory:", isolation_level=None)
        judge.executescript("PRAGMA foreign_keys = ON;" + self.schema)
        return judge

    def send(self, name, *values, follower=None):
        follower = follower or self.follower
        if self.statements[name].startswith("SELECT"):
            return follower.ask(name, numbered(values))
        return comparable(follower.call(name, numbered(values)))

    def judged(self, name, *values, judge=None):
        outcome = judge_statement(judge or self.judge, self.statements[name], values)
        return outcome.rows if self.statements[name].startswith("SELECT") else outcome

    def agree(self, *calls):
        outcomes = [self.send(*call) for call in calls]
        assert outcomes == [self.judged(*call) for call in calls]
        return outcomes
