import sibiladb
from cassandra.cluster import Cluster

with sibiladb.start(schema="../schema.cql") as db, Cluster([db.host], port=db.port) as cluster:
    session = cluster.connect("app")
    session.execute("INSERT INTO users (email, name) VALUES ('a@example.org', 'Ana')")
    print(session.execute("SELECT name FROM users WHERE email = 'a@example.org'").one().name)
