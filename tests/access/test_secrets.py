"""Where a password must never show."""

import pytest
from harness.access import logged_in, try_login
from harness.programs import run
from harness.replies import Code

SECRET = "hunter2"
TRACING = 0x02
MISTAKES = [
    f"CREATE ROLE a WITH PASSWORD '{SECRET}'",
    f"CREATE ROLE a WITH PASSWORD = {SECRET}",
    f'CREATE ROLE a WITH PASSWORD = "{SECRET}"',
    f"CREATE ROLE a WITH PASSWORD = '{SECRET}",
    f"CREATE ROLE a WITH PASSWORD = '{SECRET}' LOGIN = true",
    f"CREATE ROLE a WITH PASWORD = '{SECRET}'",
    f"CRATE ROLE a WITH PASWORD = '{SECRET}'",
    f"CREATE ROL a WITH LOGIN = true AND PASSWORD = '{SECRET}'",
    f"CREATE ROL a WITH HASHED PASSWORD = '{SECRET}'",
    f"UPDATE ROLE a WITH PASSWORD = '{SECRET}'",
    f"CREATE ROLE a WITH HASHED PASSWORD = '{SECRET}'",
    f"CREATE ROLE a WITH OPTIONS = {{'key': '{SECRET}'}}",
    f"CREATE ROLE a WITH PASSWORD = '{SECRET}\0'",
    f"ALTER USER a PASSWORD '{SECRET}'",
    f"ALTER ROLE nobody WITH PASSWORD = '{SECRET}'",
    f"SELECT k FROM t; ALTER USER a WITH PASSWORD '{SECRET}'",
]


@pytest.mark.parametrize("statement", MISTAKES)
def test_not_in_an_error(statement):
    done = run("sibila", "shell", ":memory:", stdin=statement)
    assert done.returncode == 1 and SECRET not in done.stdout + done.stderr


def test_a_column_named_password_keeps_its_helpful_error():
    done = run("sibila", "shell", ":memory:", "-e", "SELECT user FROM t WHERE k = 1 AND password = = 2")
    assert "AND password = =" in done.stderr


def test_not_in_a_log_a_prepared_statement_or_any_system_table(guarded):
    with logged_in(guarded.port) as admin:
        statement = f"CREATE ROLE a WITH PASSWORD = '{SECRET}' AND LOGIN = true"
        assert admin.prepare(statement).error == Code.Invalid
        assert admin.query(statement, flags=TRACING).trace_id
        for mistake in MISTAKES:
            reply = admin.query(mistake, flags=TRACING)
            assert reply.error is not None and SECRET not in reply.message
        assert try_login(guarded.port, "a", SECRET).error is None
        assert try_login(guarded.port, SECRET, SECRET).error == Code.BadCredentials
        tables = [
            row
            for schema in ("system_schema", "system_virtual_schema")
            for row in admin.run(f"SELECT keyspace_name, table_name FROM {schema}.tables").rows
        ]
        everything = b"".join(admin.run(f'SELECT * FROM {k.decode()}."{t.decode()}"').body for k, t in tables)
    assert b"Execute CQL3 query" in everything and SECRET.encode() not in everything
    assert "A login from 127.0.0.1 has failed" in guarded.log and SECRET not in guarded.log
