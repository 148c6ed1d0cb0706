-- Which pages have a paging state, and what a state means to another query.
CREATE TABLE t (k int, c int, d int, s int STATIC, PRIMARY KEY (k, c, d));
INSERT INTO t (k, c, d) VALUES (1, 1, 1);
INSERT INTO t (k, c, d) VALUES (1, 1, 2);
INSERT INTO t (k, c, d) VALUES (1, 2, 1);
INSERT INTO t (k, c, d) VALUES (2, 1, 1);
INSERT INTO t (k, c, d) VALUES (2, 2, 1);
INSERT INTO t (k, c, d) VALUES (2, 3, 1);
INSERT INTO t (k, s) VALUES (3, 3);
CREATE TABLE flat (k int PRIMARY KEY);
INSERT INTO flat (k) VALUES (1);
INSERT INTO flat (k) VALUES (2);

-- A full page has a state, even if no row is left...
--! first 3
SELECT c, d FROM t WHERE k = 1;
--> c int | d int
--> 1 | 1
--> 1 | 2
--> 2 | 1
--> (more)
--! first 2
SELECT c, count(*) FROM t WHERE k = 1 GROUP BY c;
--> c int | count bigint
--> 1 | 2
--> 2 | 1
--> (more)
--! resume
--! first 2
SELECT c, count(*) FROM t WHERE k = 1 GROUP BY c;
--> c int | count bigint
--! first 3
SELECT c, count(*) FROM t WHERE k = 1 GROUP BY c;
--> c int | count bigint
--> 1 | 2
--> 2 | 1
--! first 1
SELECT k, count(*) FROM t WHERE k = 1 GROUP BY k;
--> k int | count bigint
--> 1 | 3
--> (more)
--! first 2
SELECT k, count(*) FROM t WHERE k IN (1, 2) GROUP BY k;
--> k int | count bigint
--> 1 | 3
--> 2 | 3
--> (more)
--! resume
--! first 2
SELECT k, count(*) FROM t WHERE k IN (1, 2) GROUP BY k;
--> k int | count bigint
--! first 3
SELECT k, count(*) FROM t GROUP BY k;
--> k int | count bigint
--> 1 | 3
--> 2 | 3
--> 3 | 1
--> (more)
--! resume
--! first 3
SELECT k, count(*) FROM t GROUP BY k;
--> k int | count bigint
--! first 2
SELECT k FROM flat;
--> k int
--> 1
--> 2
--> (more)
--! first 2
SELECT k FROM flat GROUP BY k;
--> k int
--> 1
--> 2
--> (more)
--! first 3
SELECT DISTINCT k FROM t;
--> k int
--> 1
--> 2
--> 3
--> (more)

-- ...unless a limit is reached, or the last partition that the query names can have no more rows.
--! first 2
SELECT c, count(*) FROM t WHERE k = 1 GROUP BY c LIMIT 2;
--> c int | count bigint
--> 1 | 2
--> 2 | 1
--! first 2
SELECT c, count(*) FROM t WHERE k = 1 GROUP BY c PER PARTITION LIMIT 2;
--> c int | count bigint
--> 1 | 2
--> 2 | 1
--! first 1
SELECT count(*) FROM t;
--> count bigint
--> 7
--! first 2
SELECT c, d FROM t WHERE k = 1 PER PARTITION LIMIT 2;
--> c int | d int
--> 1 | 1
--> 1 | 2
--! first 2
SELECT k, c FROM t WHERE k IN (1, 2) PER PARTITION LIMIT 1;
--> k int | c int
--> 1 | 1
--> 2 | 1
--! first 1
SELECT k, s FROM t WHERE k = 3;
--> k int | s int
--> 3 | 3
--! first 1
SELECT k FROM flat WHERE k = 1;
--> k int
--> 1
--! first 1
SELECT k FROM flat WHERE k = 1 GROUP BY k;
--> k int
--> 1
--! first 2
SELECT k FROM flat WHERE k IN (1, 2);
--> k int
--> 1
--> 2
--! first 2
SELECT k FROM flat WHERE k IN (1, 2, 3);
--> k int
--> 1
--> 2
--> (more)
--! first 2
SELECT DISTINCT k FROM t WHERE k IN (1, 2);
--> k int
--> 1
--> 2
--! first 1
SELECT c FROM t WHERE k = 1 AND c = 1 AND d = 1;
--> c int
--> 1
--> (more)

-- A query of one partition goes on from the state's row, whichever partition the state came from.
--! first 2
SELECT k, c, d FROM t WHERE k = 1;
--> k int | c int | d int
--> 1 | 1 | 1
--> 1 | 1 | 2
--> (more)
--! resume
SELECT k, c, d FROM t WHERE k = 2;
--> 2 | 2 | 1
--> 2 | 3 | 1
--! resume
SELECT k, c, d FROM t WHERE k = 2 ORDER BY c DESC;
--> 2 | 1 | 1
--! resume
SELECT k, c, d FROM t WHERE k = 3;
--! resume
SELECT k, c, d FROM t WHERE k = 4;
--! first 1
SELECT k, c, d FROM t WHERE k = 1 PER PARTITION LIMIT 2;
--> k int | c int | d int
--> 1 | 1 | 1
--> (more)
--! resume
SELECT k, c, d FROM t WHERE k = 2 PER PARTITION LIMIT 2;
--> 2 | 2 | 1
--! first 1
SELECT k, c, count(*) FROM t WHERE k = 1 GROUP BY c;
--> k int | c int | count bigint
--> 1 | 1 | 2
--> (more)
--! resume
SELECT k, c, count(*) FROM t WHERE k = 2 GROUP BY c;
--> 2 | 2 | 1
--> 2 | 3 | 1

-- A query of several finds the state's partition among its own, or gives nothing.
--! first 1
SELECT k, c, d FROM t WHERE k IN (1, 3);
--> k int | c int | d int
--> 1 | 1 | 1
--> (more)
--! resume
SELECT k, c, d FROM t WHERE k IN (0, 1, 2);
--> 1 | 1 | 2
--> 1 | 2 | 1
--> 2 | 1 | 1
--> 2 | 2 | 1
--> 2 | 3 | 1
--! resume
SELECT k, c, d FROM t WHERE k IN (2, 3);
--! resume
SELECT k, c, d FROM t WHERE k = 2;
--> 2 | 2 | 1
--> 2 | 3 | 1
--! first 1
SELECT k FROM flat WHERE k IN (1, 2);
--> k int
--> 1
--> (more)
--! resume
SELECT k FROM flat WHERE k = 2;
--> 2
