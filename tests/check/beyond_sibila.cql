-- Cassandra accepts all this, once its configuration allows views, SASI, masks and functions.
CREATE KEYSPACE beyond WITH replication = {'class': 'NetworkTopologyStrategy', 'replication_factor': 1};
USE beyond;
CREATE TYPE address (street text, number int);
CREATE TABLE people (
  id uuid PRIMARY KEY, name text, city text, phone text MASKED WITH mask_inner(1, 2), home frozen<address>);
ALTER TABLE people ADD secret text MASKED WITH DEFAULT;
ALTER TABLE people ALTER phone DROP MASKED;
SELECT phone, secret, mask_null(name) FROM people WHERE id = ?;

CREATE MATERIALIZED VIEW IF NOT EXISTS people_by_city AS SELECT * FROM people
  WHERE city IS NOT NULL AND id IS NOT NULL PRIMARY KEY ((city), id) WITH CLUSTERING ORDER BY (id DESC);
ALTER MATERIALIZED VIEW people_by_city WITH comment = 'by city';
ALTER TABLE people ADD age int;
SELECT name, age, home.street FROM people_by_city WHERE city = :city LIMIT :most;
DROP MATERIALIZED VIEW people_by_city;

CREATE CUSTOM INDEX by_name ON people (name) USING 'org.apache.cassandra.index.sasi.SASIIndex';
SELECT id FROM people WHERE name LIKE 'Ros%';
DROP INDEX by_name;

CREATE OR REPLACE FUNCTION twice (n int) RETURNS NULL ON NULL INPUT RETURNS int LANGUAGE java
  AS $$ return n * 2; $$;
SELECT twice(home.number) FROM people WHERE id = ?;
DROP FUNCTION twice;

CREATE TABLE old (k int, c int, v int, PRIMARY KEY (k, c)) WITH COMPACT STORAGE;
SELECT v FROM old WHERE k = 1;
CREATE TABLE older (k 'org.apache.cassandra.db.marshal.UTF8Type' PRIMARY KEY, v int);
INSERT INTO older (k, v) VALUES ('a', 1);
SELECT * FROM system_views.clients;
