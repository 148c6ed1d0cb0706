-- The first part makes the kept data of each format, and the second is asked of it. Both stay as they are for
-- as long as a kept file is of them.
CREATE TYPE spot (x int, label text);
CREATE TABLE every (k int PRIMARY KEY, a ascii, b bigint, bl blob, bo boolean, d date, de decimal, db double, du duration, f float, i inet, s smallint, t text, ti time, ts timestamp, tu timeuuid, ty tinyint, u uuid, v varint, l list<int>, se set<text>, m map<text, frozen<spot>>, p spot, tp tuple<int, text>, ve vector<float, 2>);
INSERT INTO every (k, a, b, bl, bo, d, de, db, du, f, i, s, t, ti, ts, tu, ty, u, v, l, se, m, p, tp, ve) VALUES (1, 'a', -2, 0x00ff, true, '2026-12-25', 1.50, 0.25, 1mo2d3h, -1.5, '::1', 3, 'ñandú', '12:30:01.5', '2026-12-25 10:00:00+0000', 50554d6e-29bb-11e5-b345-feff819cdc9f, 4, 6ab09bec-e68e-48d9-a5f8-97e6fb4c9b47, 123456789012345678901234567890, [3, 1, 2], {'b', 'a'}, {'k': {x: 1}}, {x: 2, label: 'p'}, (1, null), [0.5, 2]) USING TIMESTAMP 10;
CREATE TABLE wide (k text, part int, c decimal, d text, gone int, v int, s int STATIC, tags set<int>, PRIMARY KEY ((k, part), c, d)) WITH CLUSTERING ORDER BY (c DESC, d ASC) AND gc_grace_seconds = 630720000 AND comment = 'kept';
CREATE INDEX by_v ON wide (v);
BEGIN BATCH USING TIMESTAMP 10 INSERT INTO wide (k, part, c, d, gone, v, s, tags) VALUES ('a', 1, 1.00, '', 9, 1, 7, {1, 2}); INSERT INTO wide (k, part, c, d, v) VALUES ('a', 1, 2, 'x', 2); INSERT INTO wide (k, part, c, d, v) VALUES ('a', 1, 3, 'x', 3); INSERT INTO wide (k, part, c, d, v) VALUES ('a', 1, 4, 'x', 4); APPLY BATCH;
ALTER TABLE wide DROP gone;
CREATE TABLE counts (k int PRIMARY KEY, n counter);
UPDATE counts SET n = n + 5 WHERE k = 1;
CREATE TABLE emptied (k int PRIMARY KEY);
INSERT INTO emptied (k) VALUES (1);
TRUNCATE emptied;
INSERT INTO emptied (k) VALUES (2) IF NOT EXISTS;
--> [applied] boolean
--> true
-- From here on the writes are only in the log, and one node of the cluster is down.
DELETE FROM wide USING TIMESTAMP 20 WHERE k = 'a' AND part = 1 AND c >= 2 AND c < 4;
DELETE FROM wide USING TIMESTAMP 20 WHERE k = 'b' AND part = 1;
DELETE tags[1] FROM wide USING TIMESTAMP 20 WHERE k = 'a' AND part = 1 AND c = 1 AND d = '';
UPDATE wide USING TIMESTAMP 30 AND TTL 300000000 SET v = 5 WHERE k = 'a' AND part = 1 AND c = 5 AND d = 'y';
UPDATE counts SET n = n - 2 WHERE k = 1;
-- The questions.
SELECT * FROM every;
--> k int | a ascii | b bigint | bl blob | bo boolean | d date | db double | de decimal | du duration | f float | i inet | l list<int> | m map<text, spot> | p spot | s smallint | se set<text> | t text | ti time | tp tuple<int, text> | ts timestamp | tu timeuuid | ty tinyint | u uuid | v varint | ve VectorType(FloatType , 2)
--> 1 | 'a' | -2 | 0x00ff | true | 2026-12-25 | 0.25 | 1.50 | 1mo2d10800000000000ns | -1.5 | ::1 | [3, 1, 2] | {'k': {x: 1, label: null}} | {x: 2, label: 'p'} | 3 | {'a', 'b'} | 'ñandú' | 12:30:01.500000000 | (1, null) | 2026-12-25T10:00:00.000Z | 50554d6e-29bb-11e5-b345-feff819cdc9f | 4 | 6ab09bec-e68e-48d9-a5f8-97e6fb4c9b47 | 123456789012345678901234567890 | [0.5, 2.0]
INSERT INTO wide (k, part, c, d, v) VALUES ('a', 1, 2.5, 'late', 0) USING TIMESTAMP 15;
INSERT INTO wide (k, part, c, d, v) VALUES ('b', 1, 1, 'late', 0) USING TIMESTAMP 15;
ALTER TABLE wide ADD gone int;
SELECT k, c, d, gone, v, s, tags, writetime(v), ttl(v) / 1000000000 AS expires FROM wide;
--> k text | c decimal | d text | gone int | v int | s int | tags set<int> | writetime(v) bigint | expires int
--> 'a' | 5 | 'y' | null | 5 | 7 | null | 30 | 0
--> 'a' | 4 | 'x' | null | 4 | 7 | null | 10 | null
--> 'a' | 1.00 | '' | null | 1 | 7 | {2} | 10 | null
SELECT c FROM wide WHERE v = 4;
--> c decimal
--> 4
SELECT c FROM wide WHERE v = 3;
--> c decimal
UPDATE counts SET n = n + 1 WHERE k = 1;
SELECT * FROM counts;
--> k int | n counter
--> 1 | 4
INSERT INTO emptied (k) VALUES (2) IF NOT EXISTS;
--> [applied] boolean | k int
--> false | 2
SELECT * FROM emptied;
--> k int
--> 2
SELECT table_name, comment, gc_grace_seconds FROM system_schema.tables WHERE keyspace_name = 'kept';
--> table_name text | comment text | gc_grace_seconds int
--> 'counts' | '' | 864000
--> 'emptied' | '' | 864000
--> 'every' | '' | 864000
--> 'wide' | 'kept' | 630720000
