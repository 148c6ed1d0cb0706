"""runner.py NODES: starts a database, prints its URL, and ends without stopping it when its input does."""

import sys

import sibiladb

db = sibiladb.start(nodes=int(sys.argv[1]))
print(db.url, flush=True)
sys.stdin.read()
