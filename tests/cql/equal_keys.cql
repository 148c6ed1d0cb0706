-- Two spellings of one key are one row, or one element.
CREATE TABLE t (k int, c decimal, v int, s set<decimal>, PRIMARY KEY (k, c));
INSERT INTO t (k, c, v, s) VALUES (1, 1.0, 1, {2.0}) USING TIMESTAMP 1;
UPDATE t USING TIMESTAMP 2 SET v = 2, s = s + {2.00} WHERE k = 1 AND c = 1.00;
SELECT v, s FROM t WHERE k = 1;
--> v int | s set<decimal>
--> 2 | {2.00}
UPDATE t USING TIMESTAMP 2 SET v = 2, s = s + {2.0} WHERE k = 2 AND c = 1.0;
UPDATE t USING TIMESTAMP 1 SET v = 1, s = s + {2.00} WHERE k = 2 AND c = 1.00;
SELECT c, v, s FROM t WHERE k = 2;
--> c decimal | v int | s set<decimal>
--> 1.0 | 2 | {2.0}
-- A batch that comes back to a counter after another row.
CREATE TABLE n (k int, c int, a counter, b counter, PRIMARY KEY (k, c));
UPDATE n SET a = a + 1000 WHERE k = 1 AND c = 2;
BEGIN COUNTER BATCH UPDATE n SET a = a + 1 WHERE k = 1 AND c = 2 UPDATE n SET a = a + 10, b = b - 3 WHERE k = 1 AND c = 1 UPDATE n SET a = a + 100, b = b + 5 WHERE k = 1 AND c = 2 UPDATE n SET a = a + 1 WHERE k = 1 AND c = 2 APPLY BATCH;
SELECT c, a, b FROM n WHERE k = 1;
--> c int | a counter | b counter
--> 1 | 10 | -3
--> 2 | 1102 | 5
