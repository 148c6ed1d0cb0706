"""Starts Sibila, a Cassandra-compatible database, for any Cassandra driver to connect to.

>>> with sibiladb.start(schema="schema.cql") as db:
...     session = Cluster([db.host], port=db.port).connect()
"""

from sibiladb._database import Database
from sibiladb._server import SibilaError
from sibiladb._start import Schema, start

__all__ = ["Database", "Schema", "SibilaError", "start"]
