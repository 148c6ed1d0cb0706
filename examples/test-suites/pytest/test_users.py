from cassandra.cluster import Session

REGISTER = "INSERT INTO users (email, name) VALUES (%s, %s) IF NOT EXISTS"


def test_an_address_registers_once(db: Session) -> None:
    assert db.execute(REGISTER, ["a@example.org", "first"]).was_applied
    assert not db.execute(REGISTER, ["a@example.org", "second"]).was_applied
    assert db.execute("SELECT name FROM users WHERE email = 'a@example.org'").one().name == "first"


def test_each_test_starts_empty(db: Session) -> None:
    assert db.execute(REGISTER, ["a@example.org", "third"]).was_applied
