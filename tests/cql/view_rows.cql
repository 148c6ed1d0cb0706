-- The rows of materialized views in Cassandra's form, as their tables change.
CREATE TABLE people (id int PRIMARY KEY, city text, name text, age int, tags set<text>, notes list<int>);
INSERT INTO people (id, city, name, age) VALUES (1, 'Lima', 'Ana', 30) USING TIMESTAMP 10;
INSERT INTO people (id, city, name, tags, notes) VALUES (2, 'Lima', 'Beto', {'a', 'b'}, [3, 1]) USING TIMESTAMP 20;
INSERT INTO people (id, name) VALUES (3, 'Cata') USING TIMESTAMP 30;
-- It is built from the rows that are there.
CREATE MATERIALIZED VIEW by_city AS SELECT * FROM people WHERE city IS NOT NULL AND id IS NOT NULL PRIMARY KEY (city, id);
SELECT * FROM by_city;
--> city text | id int | age int | name text | notes list<int> | tags set<text>
--> 'Lima' | 1 | 30 | 'Ana' | null | null
--> 'Lima' | 2 | null | 'Beto' | [3, 1] | {'a', 'b'}
SELECT id, writetime(name), writetime(age), ttl(name), writetime(tags), maxwritetime(notes) FROM by_city WHERE city = 'Lima';
--> id int | writetime(name) bigint | writetime(age) bigint | ttl(name) int | writetime(tags) list<bigint> | maxwritetime(notes) bigint
--> 1 | 10 | 10 | null | null | null
--> 2 | 20 | null | null | [20, 20] | 20
SELECT JSON * FROM by_city WHERE city = 'Lima' AND id = 2;
--> [json] text
--> '{"city": "Lima", "id": 2, "age": null, "name": "Beto", "notes": [3, 1], "tags": ["a", "b"]}'
-- A row moves, and moves back.
UPDATE people USING TIMESTAMP 40 SET city = 'Cusco' WHERE id = 1;
SELECT city, id, name, age, writetime(name) FROM by_city;
--> city text | id int | name text | age int | writetime(name) bigint
--> 'Lima' | 2 | 'Beto' | null | 20
--> 'Cusco' | 1 | 'Ana' | 30 | 10
UPDATE people USING TIMESTAMP 50 SET city = 'Lima' WHERE id = 1;
SELECT city, id, name, age, writetime(age) FROM by_city;
--> city text | id int | name text | age int | writetime(age) bigint
--> 'Lima' | 1 | 'Ana' | 30 | 10
--> 'Lima' | 2 | 'Beto' | null | null
-- A write that loses changes nothing, and one that ties is settled by its value.
UPDATE people USING TIMESTAMP 45 SET city = 'Puno' WHERE id = 1;
SELECT city, id FROM by_city;
--> city text | id int
--> 'Lima' | 1
--> 'Lima' | 2
UPDATE people USING TIMESTAMP 50 SET city = 'Tacna' WHERE id = 1;
UPDATE people USING TIMESTAMP 50 SET city = 'Ica' WHERE id = 1;
SELECT city, id FROM by_city;
--> city text | id int
--> 'Lima' | 2
--> 'Tacna' | 1
-- A key that comes, and one that goes.
UPDATE people USING TIMESTAMP 60 SET city = 'Puno' WHERE id = 3;
DELETE city FROM people USING TIMESTAMP 60 WHERE id = 1;
SELECT city, id, name FROM by_city;
--> city text | id int | name text
--> 'Lima' | 2 | 'Beto'
--> 'Puno' | 3 | 'Cata'
UPDATE people USING TIMESTAMP 70 SET name = null, tags = tags - {'a'} WHERE id = 2;
UPDATE people USING TIMESTAMP 71 SET tags = tags + {'z'}, notes = notes + [7] WHERE id = 2;
SELECT name, tags, notes, writetime(tags) FROM by_city WHERE city = 'Lima';
--> name text | tags set<text> | notes list<int> | writetime(tags) list<bigint>
--> null | {'b', 'z'} | [3, 1, 7] | [20, 71]
UPDATE people USING TIMESTAMP 80 SET tags = {'n'}, notes = null WHERE id = 2;
SELECT * FROM by_city WHERE city = 'Lima';
--> city text | id int | age int | name text | notes list<int> | tags set<text>
--> 'Lima' | 2 | null | null | null | {'n'}
DELETE FROM people USING TIMESTAMP 75 WHERE id = 2;
SELECT * FROM by_city WHERE city = 'Lima';
--> city text | id int | age int | name text | notes list<int> | tags set<text>
UPDATE people USING TIMESTAMP 76 SET city = 'Lima' WHERE id = 2;
SELECT * FROM by_city WHERE city = 'Lima';
--> city text | id int | age int | name text | notes list<int> | tags set<text>
--> 'Lima' | 2 | null | null | null | {'n'}
DELETE FROM people WHERE id IN (1, 2, 3);
SELECT * FROM by_city;
--> city text | id int | age int | name text | notes list<int> | tags set<text>
-- Conditions and batches.
INSERT INTO people (id, city, name) VALUES (4, 'Lima', 'Dora') IF NOT EXISTS;
--> [applied] boolean
--> true
INSERT INTO people (id, city, name) VALUES (4, 'Ica', 'Eva') IF NOT EXISTS;
--> [applied] boolean | id int | age int | city text | name text | notes list<int> | tags set<text>
--> false | 4 | null | 'Lima' | 'Dora' | null | null
SELECT city, id, name FROM by_city;
--> city text | id int | name text
--> 'Lima' | 4 | 'Dora'
UPDATE people SET city = 'Ica' WHERE id = 4 IF name = 'Dora';
--> [applied] boolean
--> true
BEGIN BATCH INSERT INTO people (id, city) VALUES (5, 'Ica'); INSERT INTO people (id, city) VALUES (6, 'Ica'); APPLY BATCH;
SELECT id, name FROM by_city WHERE city = 'Ica' ORDER BY id DESC LIMIT 2;
--> id int | name text
--> 6 | null
--> 5 | null
SELECT city, count(*) FROM by_city GROUP BY city;
--> city text | count bigint
--> 'Ica' | 3
SELECT DISTINCT city FROM by_city;
--> city text
--> 'Ica'
SELECT id FROM by_city WHERE name = 'Dora' ALLOW FILTERING;
--> id int
--> 4
DELETE FROM people WHERE id = 4 IF EXISTS;
--> [applied] boolean
--> true
SELECT id FROM by_city WHERE city = 'Ica';
--> id int
--> 5
--> 6
--! bind 'Ica', 5
SELECT * FROM by_city WHERE city = ? AND id > ?;
--> city text | id int | age int | name text | notes list<int> | tags set<text>
--> 'Ica' | 6 | null | null | null | null
TRUNCATE people;
SELECT * FROM by_city;
--> city text | id int | age int | name text | notes list<int> | tags set<text>
-- A row lives as long as its key's cell does, and each other cell as long as its own.
INSERT INTO people (id, city, name) VALUES (7, 'Lima', 'Fito');
UPDATE people USING TTL 100 SET city = 'Ica' WHERE id = 7;
INSERT INTO people (id, city) VALUES (8, 'Ica');
UPDATE people USING TTL 50 SET name = 'Gina' WHERE id = 8;
INSERT INTO people (id, city, name) VALUES (9, 'Ica', 'Hugo') USING TTL 200;
SELECT id, name, ttl(name) FROM by_city WHERE city = 'Ica' AND id > 7;
--> id int | name text | ttl(name) int
--> 8 | 'Gina' | 50
--> 9 | 'Hugo' | 200
--! sleep 60
SELECT id, name FROM by_city WHERE city = 'Ica';
--> id int | name text
--> 7 | 'Fito'
--> 8 | null
--> 9 | 'Hugo'
--! sleep 60
SELECT id, name FROM by_city WHERE city = 'Ica' AND id > 7;
--> id int | name text
--> 8 | null
--> 9 | 'Hugo'
--! sleep 100
SELECT id, name FROM by_city WHERE city = 'Ica' AND id > 7;
--> id int | name text
--> 8 | null
-- The same key in another order, with some of the columns.
CREATE TABLE readings (station int, day int, hour int, heat int, wind int, PRIMARY KEY ((station, day), hour));
CREATE MATERIALIZED VIEW by_day AS SELECT day, hour, station, heat FROM readings WHERE day IS NOT NULL AND hour IS NOT NULL AND station IS NOT NULL PRIMARY KEY (day, hour, station) WITH CLUSTERING ORDER BY (hour DESC, station ASC);
CREATE MATERIALIZED VIEW mornings AS SELECT * FROM readings WHERE station IN (1, 2) AND day = 1 AND hour >= 6 AND hour < 12 AND heat IS NOT NULL PRIMARY KEY ((day, station), heat, hour);
INSERT INTO readings (station, day, hour, heat) VALUES (1, 1, 5, 10);
INSERT INTO readings (station, day, hour, heat) VALUES (1, 1, 6, 12);
INSERT INTO readings (station, day, hour, heat, wind) VALUES (1, 1, 7, 11, 3);
INSERT INTO readings (station, day, hour, heat) VALUES (2, 1, 7, 20);
INSERT INTO readings (station, day, hour, heat) VALUES (3, 1, 7, 30);
INSERT INTO readings (station, day, hour) VALUES (1, 2, 7);
SELECT * FROM by_day;
--> day int | hour int | station int | heat int
--> 1 | 7 | 1 | 11
--> 1 | 7 | 2 | 20
--> 1 | 7 | 3 | 30
--> 1 | 6 | 1 | 12
--> 1 | 5 | 1 | 10
--> 2 | 7 | 1 | null
SELECT * FROM mornings;
--> day int | station int | heat int | hour int | wind int
--> 1 | 2 | 20 | 7 | null
--> 1 | 1 | 11 | 7 | 3
--> 1 | 1 | 12 | 6 | null
-- A column that is not selected keeps its row alive.
UPDATE readings SET wind = 5 WHERE station = 4 AND day = 3 AND hour = 1;
SELECT * FROM by_day WHERE day = 3;
--> day int | hour int | station int | heat int
--> 3 | 1 | 4 | null
DELETE wind FROM readings WHERE station = 4 AND day = 3 AND hour = 1;
SELECT * FROM by_day WHERE day = 3;
--> day int | hour int | station int | heat int
UPDATE readings USING TTL 30 SET wind = 6 WHERE station = 4 AND day = 3 AND hour = 2;
INSERT INTO readings (station, day, hour) VALUES (4, 3, 3) USING TTL 90;
SELECT * FROM by_day WHERE day = 3;
--> day int | hour int | station int | heat int
--> 3 | 3 | 4 | null
--> 3 | 2 | 4 | null
--! sleep 60
SELECT * FROM by_day WHERE day = 3;
--> day int | hour int | station int | heat int
--> 3 | 3 | 4 | null
--! sleep 60
SELECT * FROM by_day WHERE day = 3;
--> day int | hour int | station int | heat int
DELETE FROM readings WHERE station = 1 AND day = 1 AND hour > 5 AND hour <= 6;
SELECT * FROM by_day WHERE day = 1;
--> day int | hour int | station int | heat int
--> 1 | 7 | 1 | 11
--> 1 | 7 | 2 | 20
--> 1 | 7 | 3 | 30
--> 1 | 5 | 1 | 10
DELETE FROM readings WHERE station = 1 AND day = 1;
SELECT * FROM by_day WHERE day = 1;
--> day int | hour int | station int | heat int
--> 1 | 7 | 2 | 20
--> 1 | 7 | 3 | 30
SELECT * FROM mornings;
--> day int | station int | heat int | hour int | wind int
--> 1 | 2 | 20 | 7 | null
-- A view of all columns gains those that its table gains.
ALTER TABLE readings ADD rain double;
UPDATE readings SET rain = 1.5 WHERE station = 2 AND day = 1 AND hour = 7;
SELECT * FROM mornings;
--> day int | station int | heat int | hour int | rain double | wind int
--> 1 | 2 | 20 | 7 | 1.5 | null
SELECT * FROM by_day WHERE day = 1;
--> day int | hour int | station int | heat int
--> 1 | 7 | 2 | 20
--> 1 | 7 | 3 | 30
ALTER TABLE readings RENAME hour TO hora;
INSERT INTO readings (station, day, hora, heat) VALUES (2, 1, 8, 15);
INSERT INTO readings (station, day, hora, heat) VALUES (2, 1, 13, 15);
SELECT * FROM mornings;
--> day int | station int | heat int | hora int | rain double | wind int
--> 1 | 2 | 15 | 8 | null | null
--> 1 | 2 | 20 | 7 | 1.5 | null
SELECT hora FROM by_day WHERE day = 1;
--> hora int
--> 13
--> 8
--> 7
--> 7
-- Keys of other types.
CREATE TYPE place (street text, number int);
CREATE TABLE homes (id decimal, floor decimal, address frozen<place>, owner place, PRIMARY KEY (id, floor));
CREATE MATERIALIZED VIEW by_address AS SELECT * FROM homes WHERE id IS NOT NULL AND floor IS NOT NULL AND address IS NOT NULL PRIMARY KEY (floor, address, id);
INSERT INTO homes (id, floor, address, owner) VALUES (1.50, 2.0, {street: 'Sol', number: 4}, {street: 'Mar'});
ALTER TYPE place ADD door text;
UPDATE homes SET owner.door = 'B' WHERE id = 1.50 AND floor = 2.0;
SELECT * FROM by_address;
--> floor decimal | address place | id decimal | owner place
--> 2.0 | {street: 'Sol', number: 4, door: null} | 1.50 | {street: 'Mar', number: null, door: 'B'}
-- Columns of one name and value, in a list of tuples.
CREATE TABLE grid (k int, x int, y int, v text, PRIMARY KEY (k, x, y));
CREATE MATERIALIZED VIEW corner AS SELECT * FROM grid WHERE k IS NOT NULL AND (x, y) > (1, 1) PRIMARY KEY (x, y, k);
CREATE MATERIALIZED VIEW spots AS SELECT * FROM grid WHERE k IS NOT NULL AND (x, y) IN ((1, 1), (2, 0)) PRIMARY KEY (k, y, x);
CREATE MATERIALIZED VIEW by_value AS SELECT * FROM grid WHERE k IS NOT NULL AND x IS NOT NULL AND y IS NOT NULL AND v IS NOT NULL PRIMARY KEY (k, v, x, y);
INSERT INTO grid (k, x, y, v) VALUES (1, 1, 1, '');
INSERT INTO grid (k, x, y, v) VALUES (1, 1, 2, 'b');
INSERT INTO grid (k, x, y, v) VALUES (1, 2, 0, 'a');
SELECT * FROM corner;
--> x int | y int | k int | v text
--> 1 | 2 | 1 | 'b'
--> 2 | 0 | 1 | 'a'
SELECT * FROM spots;
--> k int | y int | x int | v text
--> 1 | 0 | 2 | 'a'
--> 1 | 1 | 1 | ''
SELECT * FROM by_value;
--> k int | v text | x int | y int
--> 1 | '' | 1 | 1
--> 1 | 'a' | 2 | 0
--> 1 | 'b' | 1 | 2
