-- The rights over a materialized view are those over its table.
CREATE ROLE ana WITH PASSWORD = 'ana' AND LOGIN = true;
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
CREATE TABLE ks.t (k int PRIMARY KEY, v int);
GRANT CREATE ON KEYSPACE ks TO ana;
--! as ana
CREATE MATERIALIZED VIEW ks.m AS SELECT * FROM ks.t WHERE k IS NOT NULL AND v IS NOT NULL PRIMARY KEY (v, k);
--> error Unauthorized: User ana has no ALTER permission on <table ks.t> or any of its parents
--! as cassandra
GRANT ALTER ON ks.t TO ana;
--! as ana
CREATE MATERIALIZED VIEW ks.m AS SELECT * FROM ks.t WHERE k IS NOT NULL AND v IS NOT NULL PRIMARY KEY (v, k);
LIST ALL OF ana;
--> role text | username text | resource text | permission text
--> 'ana' | 'ana' | '<keyspace ks>' | 'CREATE'
--> 'ana' | 'ana' | '<table ks.t>' | 'ALTER'
SELECT * FROM ks.m;
--> error Unauthorized: User ana has no SELECT permission on <table ks.t> or any of its parents
ALTER MATERIALIZED VIEW ks.m WITH comment = 'mine';
--! as cassandra
GRANT SELECT ON ks.m TO ana;
GRANT MODIFY ON ks.t TO ana;
--! as ana
SELECT * FROM ks.m;
--> error Unauthorized: User ana has no SELECT permission on <table ks.t> or any of its parents
INSERT INTO ks.t (k, v) VALUES (1, 2);
--> error Unauthorized: User ana has no SELECT permission on <table ks.t> or any of its parents
--! as cassandra
REVOKE SELECT ON ks.m FROM ana;
GRANT SELECT ON ks.t TO ana;
--! as ana
SELECT * FROM ks.m;
--> v int | k int
INSERT INTO ks.t (k, v) VALUES (1, 2);
--> error Unauthorized: User ana has no MODIFY permission on <table ks.m> or any of its parents
--! as cassandra
GRANT MODIFY ON ks.m TO ana;
REVOKE ALTER ON ks.t FROM ana;
GRANT DROP ON KEYSPACE ks TO ana;
--! as ana
INSERT INTO ks.t (k, v) VALUES (1, 2);
SELECT * FROM ks.m;
--> v int | k int
--> 2 | 1
ALTER MATERIALIZED VIEW ks.m WITH comment = 'not mine';
--> error Unauthorized: User ana has no ALTER permission on <table ks.t> or any of its parents
DROP MATERIALIZED VIEW ks.m;
--> error Unauthorized: User ana has no ALTER permission on <table ks.t> or any of its parents
--! as cassandra
DROP MATERIALIZED VIEW ks.m;
LIST ALL OF ana;
--> role text | username text | resource text | permission text
--> 'ana' | 'ana' | '<keyspace ks>' | 'CREATE'
--> 'ana' | 'ana' | '<keyspace ks>' | 'DROP'
--> 'ana' | 'ana' | '<table ks.t>' | 'SELECT'
--> 'ana' | 'ana' | '<table ks.t>' | 'MODIFY'
