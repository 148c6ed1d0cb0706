import pytest
import sibiladb
from cassandra import ConsistencyLevel
from cassandra.cluster import Session
from cassandra.query import SimpleStatement

REGISTER = "INSERT INTO users (email, name) VALUES ('a@example.org', %s) IF NOT EXISTS"


def test_an_address_registers_once(session: Session) -> None:
    assert session.execute(REGISTER, ["first"]).was_applied
    assert not session.execute(REGISTER, ["second"]).was_applied


def test_each_test_starts_empty(session: Session) -> None:
    assert session.execute(REGISTER, ["third"]).was_applied


@pytest.mark.sibila(nodes=3)
def test_three_nodes_take_a_write(session: Session) -> None:
    everywhere = SimpleStatement(REGISTER, consistency_level=ConsistencyLevel.ALL)
    assert session.execute(everywhere, ["first"]).was_applied
    assert len(session.cluster.metadata.all_hosts()) == 3


@pytest.mark.sibila(test_controls=True)
def test_a_guest_expires(sibila_db: sibiladb.Database, session: Session) -> None:
    session.execute(REGISTER + " USING TTL 3600", ["guest"])
    sibila_db.advance_clock(3601)
    assert session.execute(REGISTER, ["member"]).was_applied
