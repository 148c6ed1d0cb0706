-- A drop deletes the column's cells up to its own write time, and no later ones.
CREATE TABLE t (k int, c int, v text, s text STATIC, m map<int, text>, other int, PRIMARY KEY (k, c));
INSERT INTO t (k, c, v, s, m, other) VALUES (1, 1, 'early', 'early', {1: 'early'}, 1) USING TIMESTAMP 100;
INSERT INTO t (k, c, v, other) VALUES (1, 2, 'same time', 2) USING TIMESTAMP 200;
INSERT INTO t (k, c, v, other) VALUES (1, 3, 'late', 3) USING TIMESTAMP 201;
UPDATE t USING TIMESTAMP 300 SET m[2] = 'late' WHERE k = 1 AND c = 1;
UPDATE t USING TIMESTAMP 300 SET s = 'late', v = 'late' WHERE k = 2 AND c = 1;
ALTER TABLE t DROP (v, s, m) USING TIMESTAMP 200;
SELECT * FROM t WHERE k = 1;
--> k int | c int | other int
--> 1 | 1 | 1
--> 1 | 2 | 2
--> 1 | 3 | 3
ALTER TABLE t ADD (v text, s text STATIC, m map<int, text>);
SELECT * FROM t;
--> k int | c int | s text | m map<int, text> | other int | v text
--> 1 | 1 | null | {2: 'late'} | 1 | null
--> 1 | 2 | null | null | 2 | null
--> 1 | 3 | null | null | 3 | 'late'
--> 2 | 1 | 'late' | null | null | 'late'
SELECT c, writetime(v), writetime(m) FROM t WHERE k = 1;
--> c int | writetime(v) bigint | writetime(m) list<bigint>
--> 1 | null | [300]
--> 2 | null | null
--> 3 | 201 | null

-- Cells that are loaded again with their old write times stay deleted.
INSERT INTO t (k, c, v, s, m, other) VALUES (3, 1, 'reloaded', 'reloaded', {1: 'reloaded'}, 1) USING TIMESTAMP 150;
INSERT INTO t (k, c, v, m) VALUES (3, 2, 'new', {1: 'new'}) USING TIMESTAMP 250;
SELECT * FROM t WHERE k = 3;
--> k int | c int | s text | m map<int, text> | other int | v text
--> 3 | 1 | null | null | 1 | null
--> 3 | 2 | null | {1: 'new'} | null | 'new'
SELECT k, c FROM t WHERE v = 'reloaded' ALLOW FILTERING;
--> k int | c int
UPDATE t SET other = 9 WHERE k = 3 AND c = 1 IF v = 'reloaded';
--> [applied] boolean | v text
--> false | null
CREATE INDEX ON t (v);
SELECT k, c FROM t WHERE v = 'late';
--> k int | c int
--> 1 | 3
--> 2 | 1
SELECT k, c FROM t WHERE v = 'early';
--> k int | c int

-- Without USING TIMESTAMP, the drop has the present time.
CREATE TABLE u (k int PRIMARY KEY, v ascii, other int);
INSERT INTO u (k, v) VALUES (1, 'present');
INSERT INTO u (k, v) VALUES (2, 'future') USING TIMESTAMP 9000000000000000;
ALTER TABLE u DROP v;
ALTER TABLE u ADD v text;
INSERT INTO u (k, v) VALUES (3, 'past') USING TIMESTAMP 5;
INSERT INTO u (k, v) VALUES (4, 'present');
SELECT k, v FROM u;
--> k int | v text
--> 1 | null
--> 2 | 'future'
--> 4 | 'present'
--> 3 | null
ALTER TABLE u DROP v USING TIMESTAMP 9000000000000000;
ALTER TABLE u ADD v blob;
SELECT k, v FROM u;
--> k int | v blob
--> 1 | null
--> 2 | null
--> 4 | null
--> 3 | null
