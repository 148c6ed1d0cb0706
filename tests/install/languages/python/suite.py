"""The wheel's options and errors. test_languages.py runs this where the wheel is installed."""

import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import pytest
import sibiladb
from cassandra import ConsistencyLevel, ReadTimeout, Unavailable
from cassandra.cluster import Cluster
from cassandra.policies import FallthroughRetryPolicy
from cassandra.query import SimpleStatement

MIGRATIONS = Path("../migrations")
READ = SimpleStatement(
    "SELECT name FROM shop.items WHERE id = 1", FallthroughRetryPolicy(), ConsistencyLevel.QUORUM
)


@contextmanager
def connect(db):
    with Cluster([db.host], port=db.port) as cluster:
        yield cluster.connect()


def test_a_schema_is_migrations_files_and_text_in_order(tmp_path):
    file = tmp_path / "a row.cql"
    file.write_text("INSERT INTO shop.items (id, name) VALUES (1, 'file');")
    schema = [MIGRATIONS, str(file), "UPDATE shop.items SET name = 'ñ' WHERE id = 1 IF name = 'file'"]
    with sibiladb.start(schema) as db, connect(db) as session:
        assert session.execute(READ).one().name == "ñ"
        assert db.url == f"cql://{db.host}:{db.port}"
    db.stop()
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection((db.host, db.port))


@pytest.mark.parametrize("nodes", [1, 3])
def test_a_folder_keeps_the_data_and_its_schema_is_run_once(tmp_path, nodes):
    for name, is_new in [("first", True), ("second", False)]:
        with sibiladb.start("../schema.cql", data=tmp_path, nodes=nodes) as db, connect(db) as session:
            register = "INSERT INTO app.users (email, name) VALUES ('a', %s) IF NOT EXISTS"
            assert session.execute(register, [name]).was_applied == is_new


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"schema": "CREATE TABLE nowhere.t (id int PRIMARY KEY)"}, "nowhere"),
        ({"schema": "CREATE TABLE nowhere.t (id int PRIMARY KEY)", "nodes": 3}, "nowhere"),
        ({"schema": "missing.cql"}, "missing.cql"),
        ({"nodes": 0}, "--nodes is a number"),
        ({"nodes": 3, "test_controls": True}, "need a lone node"),
        ({"data": "kept", "test_controls": True}, "no data folder"),
    ],
)
def test_a_failed_start_says_why(options, reason):
    with pytest.raises(sibiladb.SibilaError, match=reason):
        sibiladb.start(**options)


@pytest.mark.parametrize(("name", "reason"), [("missing", "missing"), ("silent", "not ready in 0.1 s")])
def test_another_program_is_missing_or_never_ready(monkeypatch, name, reason):
    monkeypatch.setenv("SIBILA_PROGRAM", f"../{name}")
    with pytest.raises(sibiladb.SibilaError, match=reason):
        sibiladb.start(timeout=0.1)


@pytest.mark.parametrize("schema", [None, ""])
def test_no_schema_is_not_the_current_folder(monkeypatch, schema):
    monkeypatch.chdir(MIGRATIONS)
    with sibiladb.start(schema) as db, connect(db) as session:
        assert "shop" not in session.cluster.metadata.keyspaces


def test_a_crash_is_told_at_the_stop_with_the_log(monkeypatch):
    monkeypatch.setenv("SIBILA_PROGRAM", "../crashing")
    db = sibiladb.start()
    with pytest.raises(sibiladb.SibilaError, match="status 3\nA check has failed"):
        db.stop()
    db.stop()


def test_requests_fail_on_demand():
    with sibiladb.start(MIGRATIONS, test_controls=True) as db, connect(db) as session:
        for fail_next, error in [(db.time_out_next, ReadTimeout), (db.unavailable_next, Unavailable)]:
            fail_next()
            with pytest.raises(error):
                session.execute(READ)
            session.execute(READ)
        with pytest.raises(sibiladb.SibilaError):
            db.advance_clock(-1)


def test_controls_are_off_unless_asked_for(sibila_db):
    with pytest.raises(sibiladb.SibilaError, match="test_controls=True"):
        sibila_db.advance_clock(1)


def test_it_outlives_the_thread_that_started_it():
    with ThreadPoolExecutor() as pool:
        db = pool.submit(sibiladb.start, MIGRATIONS).result()
    with db, connect(db) as session:
        assert session.execute(READ).one() is None


def test_the_wheel_has_the_command():
    command = [Path(sys.executable).with_name("sibila"), "shell", ":memory:", "-e", "DESCRIBE KEYSPACES"]
    assert "system_schema" in subprocess.check_output(command, text=True)
