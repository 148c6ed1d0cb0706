from harness.cluster import eventually
from harness.values import show
from harness.wire import ONE, QUORUM, Connection, Options


class Keyspace(Connection):
    """A connection that uses a keyspace, at QUORUM. Without `copies` that must exist."""

    def __init__(self, port, name, copies=1, host="127.0.0.1"):
        super().__init__(port, host=host)
        self.port, self.name = port, name
        self.options = Options(consistency=QUORUM if copies > 1 else ONE)
        replication = f"{{'class': 'SimpleStrategy', 'replication_factor': {copies}}}"
        self.run(f"CREATE KEYSPACE IF NOT EXISTS {name} WITH replication = {replication}")
        self.run(f"USE {name}")

    def do(self, *statements):
        for statement in statements:
            self.run(statement, self.options)

    def rows(self, query):
        """Each as one line of literals, in the order given."""
        reply = self.run(query, self.options)
        kinds = [kind for _, kind in reply.columns]
        return [
            " ".join(show(kind, cell) for kind, cell in zip(kinds, row, strict=True)) for row in reply.rows
        ]

    def all_of(self, table):
        return sorted(self.rows(f"SELECT * FROM {table}"))

    def refusal(self, statement):
        reply = self.query(statement, self.options)
        assert reply.error is not None, statement
        return reply.message

    def insert_many(self, table, columns, rows):
        rows = list(rows)
        for start in range(0, len(rows), 100):
            inserts = (f"INSERT INTO {table} ({columns}) VALUES {row};" for row in rows[start : start + 100])
            self.do(f"BEGIN UNLOGGED BATCH {' '.join(inserts)} APPLY BATCH")

    def await_built(self):
        query = f"SELECT built_percent FROM system_views.views WHERE keyspace_name = '{self.name}'"
        eventually(lambda: set(self.rows(query)) == {"100"})
