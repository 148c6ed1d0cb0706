"""Records the scripts and the table of permissions in tests/access from Cassandra, and plays them.

docs/testing.md describes their format.
"""

import argparse
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Literal

from harness.cassandra import Cassandra
from harness.cluster import eventually
from harness.programs import ROOT
from harness.replies import Code, Opcode, Reply
from harness.script import Step, answer_of, answer_step, rewrite
from harness.wire import DEFAULTS, Client, Connection

FOLDER = ROOT / "tests" / "access"
TABLE = FOLDER / "table.cql"
ANONYMOUS = FOLDER / "anonymous.cql"
SCRIPTS = sorted(set(FOLDER.glob("*.cql")) - {TABLE, ANONYMOUS})

# The one that Cassandra makes for itself.
SUPERUSER = "cassandra"

Way = Literal["query", "prepared", "batch"]

_ON_DATA = ["CREATE", "ALTER", "DROP", "SELECT", "MODIFY", "AUTHORIZE", "UNMASK", "SELECT_MASKED"]
_ON_ROLES = ["CREATE", "ALTER", "DROP", "AUTHORIZE", "DESCRIBE"]
_APPLICABLE = {
    "ALL KEYSPACES": _ON_DATA,
    "KEYSPACE ks": _ON_DATA,
    "ALL TABLES IN KEYSPACE ks": _ON_DATA,
    "TABLE ks.t": _ON_DATA[1:],
    "ALL ROLES": _ON_ROLES,
    "ROLE other": _ON_ROLES[1:],
    "ALL FUNCTIONS": ["CREATE", "ALTER", "DROP", "AUTHORIZE", "EXECUTE"],
}
# What the role `member` holds, in turn.
HOLDINGS = [
    "nothing",
    *(f"{one} ON {resource}" for resource, permissions in _APPLICABLE.items() for one in permissions),
    "SELECT, MODIFY ON TABLE ks.t",
    "SELECT, AUTHORIZE ON TABLE ks.t",
    "SELECT, AUTHORIZE ON KEYSPACE ks",
    "ALL ON TABLE ks.u",
    "ALL ON KEYSPACE elsewhere",
    "ALL ON ALL KEYSPACES",
    "ALL ON ALL ROLES",
    "chief",
]
_REPLICATION = "WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}"
_STAGE = [
    f"CREATE KEYSPACE IF NOT EXISTS elsewhere {_REPLICATION}",
    f"CREATE KEYSPACE IF NOT EXISTS ks {_REPLICATION}",
    "CREATE TYPE IF NOT EXISTS ks.point (x int)",
    "CREATE TABLE IF NOT EXISTS ks.t (k int PRIMARY KEY, v int, w int)",
    "CREATE TABLE IF NOT EXISTS ks.u (k int PRIMARY KEY, v int)",
    "CREATE TABLE IF NOT EXISTS ks.c (k int PRIMARY KEY, n counter)",
    "CREATE INDEX IF NOT EXISTS by_w ON ks.t (w)",
    "CREATE ROLE IF NOT EXISTS other",
    "CREATE ROLE IF NOT EXISTS third",
    "CREATE ROLE IF NOT EXISTS chief WITH SUPERUSER = true",
]


@contextmanager
def guarded_cassandra() -> Iterator[Cassandra]:
    """With passwords and permissions, and no cache to delay a change of them."""
    settings: dict[str, object] = {
        "authenticator": "PasswordAuthenticator",
        "authorizer": "CassandraAuthorizer",
        **{f"{cache}_validity": "0ms" for cache in ("roles", "permissions", "credentials")},
    }
    with Cassandra(settings=settings) as server:
        eventually(lambda: try_login(server.port, SUPERUSER, SUPERUSER).error is None)
        yield server


def try_login(port: int, name: str, password: str, host: str = "127.0.0.1") -> Reply:
    with Connection(port, started=False, host=host) as client:
        assert client.start().opcode == Opcode.AUTHENTICATE
        return client.log_in(name, password)


@contextmanager
def logged_in(port: int, name: str = SUPERUSER, host: str = "127.0.0.1") -> Iterator[Connection]:
    """As a role whose password is its name."""
    with Connection(port, started=False, host=host) as client:
        assert client.start().opcode == Opcode.AUTHENTICATE
        reply = client.log_in(name, name)
        assert reply.opcode == Opcode.AUTH_SUCCESS, reply.message
        yield client


def _clear(admin: Client) -> None:
    for (keyspace,) in admin.run("SELECT keyspace_name FROM system_schema.keyspaces").rows:
        if keyspace and not keyspace.startswith(b"system"):
            admin.run(f'DROP KEYSPACE "{keyspace.decode()}"')
    for role, *_ in admin.run("LIST ROLES").rows:
        if role and role.decode() != SUPERUSER:
            admin.run(f"DROP ROLE $${role.decode()}$$")


def _answer_with_warnings(client: Client, step: Step) -> list[str]:
    if not step.statement.startswith(("GRANT", "REVOKE")) or "prepare" in dict(step.directives):
        return answer_step(client, step, DEFAULTS)
    reply = client.query(step.statement)
    return answer_of(lambda _: reply, DEFAULTS) + [f"warning {warning}" for warning in reply.warnings]


def play_script(port: int, steps: Sequence[Step]) -> Iterator[list[str]]:
    with ExitStack() as stack:
        client = stack.enter_context(logged_in(port))
        clients = {SUPERUSER: client}
        _clear(client)
        for step in steps:
            directives = dict(step.directives)
            if name := directives.get("as"):
                client = clients.get(name) or stack.enter_context(logged_in(port, name))
                clients[name] = client
            if step.statement.startswith("LOGIN "):
                name, _, password = step.statement.removeprefix("LOGIN ").removesuffix(";").partition(" ")
                yield answer_of(lambda _: try_login(port, name, password), DEFAULTS)  # noqa: B023
            else:
                yield _answer_with_warnings(client, step)


def play_anonymously(port: int, steps: Sequence[Step]) -> Iterator[list[str]]:
    with Connection(port) as client:
        yield from (answer_step(client, step, DEFAULTS) for step in steps)


def _send(admin: Client, member: Client, statement: str, way: Way) -> Reply:
    """The superuser prepares, so that what counts is who executes."""
    if way == "query":
        return member.query(statement)
    prepared = admin.prepare(statement)
    assert prepared.error is None, f"{statement}: {prepared.message}"
    return member.execute(prepared) if way == "prepared" else member.batch([(prepared, [])], kind=1)


def play_table(port: int, steps: Sequence[Step], way: Way = "query") -> list[list[str]]:
    """For each statement, the holdings with which it is allowed."""
    allowed: list[list[str]] = [[] for _ in steps]
    with logged_in(port) as admin:

        def set_stage(holding: str) -> None:
            for statement in _STAGE:
                admin.run(statement)
            if holding != "nothing" and not (holding == "chief" and _holds_chief(admin)):
                admin.run(f"GRANT {holding} TO member")

        _clear(admin)
        admin.run("CREATE ROLE member WITH LOGIN = true AND PASSWORD = 'member'")
        with logged_in(port, "member") as member:
            for holding in HOLDINGS:
                set_stage(holding)
                for step, holdings in zip(steps, allowed, strict=True):
                    for name, statement in step.directives:
                        if name == "given":
                            admin.run(statement)
                    reply = _send(admin, member, step.statement, way)
                    assert reply.error in (None, Code.Unauthorized), f"{step.statement}: {reply.message}"
                    if reply.error is None:
                        holdings.append(holding)
                    if reply.error is None and (undo := dict(step.directives).get("undo")) is not None:
                        admin.run(undo) if undo else set_stage(holding)
                if holding != "nothing":
                    admin.run(f"REVOKE {holding} FROM member")
    return [["anything"] if holdings == HOLDINGS else holdings for holdings in allowed]


def _holds_chief(admin: Client) -> bool:
    return any(row[0] == b"chief" for row in admin.run("LIST ROLES OF member").rows)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scripts", nargs="*", type=Path, default=[*SCRIPTS, TABLE, ANONYMOUS])
    parser.add_argument("--port", type=int, help="of a running Cassandra; by default, one is started")
    arguments = parser.parse_args()
    for script in arguments.scripts:
        is_anonymous = script.name == ANONYMOUS.name
        with ExitStack() as stack:
            port = (
                arguments.port
                or stack.enter_context(Cassandra() if is_anonymous else guarded_cassandra()).port
            )
            play = (
                play_anonymously if is_anonymous else play_table if script.name == TABLE.name else play_script
            )
            with Connection(port) if is_anonymous else logged_in(port) as client:
                rewrite(client, script, lambda steps: play(port, steps))  # noqa: B023
    return 0


if __name__ == "__main__":
    sys.exit(main())
