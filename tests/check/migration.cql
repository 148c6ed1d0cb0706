-- One migration of many, for cqlsh: the keyspace and the earlier tables are elsewhere.
CONSISTENCY QUORUM
BEGIN BATCH
  UPDATE settings SET value = 'on' WHERE name = 'migrating';
APPLY BATCH;
ALTER KEYSPACE system_auth WITH replication = {'class': 'NetworkTopologyStrategy', 'east': 3};
ALTER KEYSPACE app WITH replication = {'class': 'NetworkTopologyStrategy', 'east': 3, 'west': 2};
CREATE KEYSPACE IF NOT EXISTS app WITH replication = {'class': 'SimpleStrategy', 'replication_factor': '${copies}'};
ALTER TABLE users ADD (nickname text, badges set<frozen<badge>>);
ALTER TYPE badge ADD colour text;
DROP INDEX users_email_idx;
DROP TABLE sessions;
DROP TYPE session_data;
CREATE INDEX ON users (nickname);
CREATE TABLE IF NOT EXISTS ${keyspace}.audit (id uuid PRIMARY KEY);
CREATE TABLE awards (user_id uuid, badge frozen<badge>, PRIMARY KEY (user_id, badge));
SELECT * FROM awards WHERE user_id = ?;

CREATE TABLE logins (user_id uuid, day date, at timeuuid, PRIMARY KEY ((user_id, day), at))
  WITH dclocal_read_repair_chance = 0.1 AND memtable = 'trie'
  AND compaction = {'class': 'com.example.OwnCompactionStrategy'};
TRACING ON;
COPY logins (user_id, day, at)
  FROM 'logins.csv' WITH HEADER = true;
SELECT at, pretty(at) FROM app.logins WHERE user_id = :user AND day = :day LIMIT ?;
CREATE ROLE reader WITH PASSWORD = 'example' AND LOGIN = true;
GRANT SELECT ON KEYSPACE app TO reader;
DESCRIBE TABLES;
EXIT
