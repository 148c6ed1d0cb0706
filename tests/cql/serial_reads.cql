-- Reads at SERIAL and LOCAL_SERIAL of more than one partition.
CREATE TABLE t (k int, c int, v int, PRIMARY KEY (k, c));
CREATE INDEX ON t (v) USING 'sai';
INSERT INTO t (k, c, v) VALUES (1, 1, 10) IF NOT EXISTS;
--> [applied] boolean
--> true
INSERT INTO t (k, c, v) VALUES (1, 2, 20);
INSERT INTO t (k, c, v) VALUES (2, 1, 10);
--! consistency SERIAL
SELECT * FROM t;
--> k int | c int | v int
--> 1 | 1 | 10
--> 1 | 2 | 20
--> 2 | 1 | 10
--! consistency LOCAL_SERIAL
SELECT * FROM t;
--> k int | c int | v int
--> 1 | 1 | 10
--> 1 | 2 | 20
--> 2 | 1 | 10
--! consistency SERIAL
SELECT * FROM t LIMIT 1;
--> k int | c int | v int
--> 1 | 1 | 10
--! consistency SERIAL
SELECT count(*) FROM t;
--> count bigint
--> 3
--! consistency SERIAL
SELECT DISTINCT k FROM t;
--> k int
--> 1
--> 2
--! consistency LOCAL_SERIAL
SELECT k, max(v) FROM t GROUP BY k;
--> k int | system.max(v) int
--> 1 | 20
--> 2 | 10
--! consistency SERIAL
SELECT * FROM t WHERE token(k) > token(1);
--> k int | c int | v int
--> 2 | 1 | 10
--! consistency SERIAL
SELECT * FROM t WHERE c = 2 ALLOW FILTERING;
--> k int | c int | v int
--> 1 | 2 | 20
--! consistency SERIAL
SELECT * FROM t WHERE v = 10;
--> k int | c int | v int
--> 1 | 1 | 10
--> 2 | 1 | 10
--! consistency SERIAL
SELECT * FROM t WHERE k IN (1, 2);
--> k int | c int | v int
--> 1 | 1 | 10
--> 1 | 2 | 20
--> 2 | 1 | 10
--! consistency SERIAL
SELECT * FROM t WHERE k IN (1, 2) LIMIT 1;
--> error Invalid: SERIAL/LOCAL_SERIAL consistency may only be requested for one partition at a time
--! consistency SERIAL
SELECT * FROM t WHERE k IN (1, 1) LIMIT 1;
--> k int | c int | v int
--> 1 | 1 | 10
--! consistency SERIAL
SELECT count(*) FROM t WHERE k IN (1, 2) LIMIT 1;
--> count bigint
--> 3
--! consistency SERIAL
SELECT key FROM system.local;
--> key text
--> 'local'
