-- Static columns.
CREATE TABLE t (k int, c int, s int STATIC, tags set<text> STATIC, v int, PRIMARY KEY (k, c));
INSERT INTO t (k, s) VALUES (1, 10);
UPDATE t SET tags = tags + {'a'} WHERE k = 2;
INSERT INTO t (k, c, s, v) VALUES (3, 1, 30, 1);
INSERT INTO t (k, c, v) VALUES (3, 2, 2);
INSERT INTO t (k, c, s) VALUES (4, 1, 40);
INSERT INTO t (k, c, v) VALUES (5, 1, 1);
SELECT * FROM t;
--> k int | c int | s int | tags set<text> | v int
--> 5 | 1 | null | null | 1
--> 1 | null | 10 | null | null
--> 2 | null | null | {'a'} | null
--> 4 | 1 | 40 | null | null
--> 3 | 1 | 30 | null | 1
--> 3 | 2 | 30 | null | 2
SELECT * FROM t WHERE k = 1;
--> k int | c int | s int | tags set<text> | v int
--> 1 | null | 10 | null | null
SELECT * FROM t WHERE k = 1 AND c = 1;
--> k int | c int | s int | tags set<text> | v int
SELECT * FROM t WHERE k = 3 AND c > 5;
--> k int | c int | s int | tags set<text> | v int
SELECT * FROM t WHERE k = 3 ORDER BY c DESC;
--> k int | c int | s int | tags set<text> | v int
--> 3 | 2 | 30 | null | 2
--> 3 | 1 | 30 | null | 1
SELECT s FROM t WHERE k = 3;
--> s int
--> 30
--> 30
SELECT s FROM t WHERE k = 3 AND c = 1;
--> error Invalid: Cannot restrict clustering columns when selecting only static columns
SELECT s FROM t WHERE k = 1 AND c = 1;
--> error Invalid: Cannot restrict clustering columns when selecting only static columns
SELECT count(*) FROM t;
--> count bigint
--> 6
SELECT count(c), count(s) FROM t;
--> system.count(c) bigint | system.count(s) bigint
--> 4 | 4
SELECT DISTINCT k, s FROM t;
--> k int | s int
--> 5 | null
--> 1 | 10
--> 2 | null
--> 4 | 40
--> 3 | 30
SELECT DISTINCT s FROM t WHERE k IN (1, 3, 5);
--> s int
--> 10
--> 30
--> null
SELECT DISTINCT k FROM t LIMIT 3;
--> k int
--> 5
--> 1
--> 2
SELECT DISTINCT k FROM t WHERE s > 10 ALLOW FILTERING;
--> k int
--> 4
--> 3
SELECT DISTINCT count(k) FROM t;
--> system.count(k) bigint
--> 5
SELECT DISTINCT s FROM t;
--> error Invalid: SELECT DISTINCT queries must request all the partition key columns (missing k)
SELECT DISTINCT k, c FROM t;
--> error Invalid: SELECT DISTINCT queries must only request partition key columns and/or static columns (not c)
SELECT DISTINCT * FROM t;
--> error Invalid: SELECT DISTINCT queries must only request partition key columns and/or static columns (not c)
SELECT DISTINCT k FROM t WHERE c = 1 ALLOW FILTERING;
--> error Invalid: SELECT DISTINCT with WHERE clause only supports restriction by partition key and/or static columns.
SELECT DISTINCT k FROM t PER PARTITION LIMIT 1;
--> error Invalid: PER PARTITION LIMIT is not allowed with SELECT DISTINCT queries
SELECT * FROM t WHERE s = 10;
--> error Invalid: Cannot execute this query as it might involve data filtering and thus may have unpredictable performance. If you want to execute this query despite the performance unpredictability, use ALLOW FILTERING
SELECT * FROM t WHERE s >= 10 ALLOW FILTERING;
--> k int | c int | s int | tags set<text> | v int
--> 1 | null | 10 | null | null
--> 4 | 1 | 40 | null | null
--> 3 | 1 | 30 | null | 1
--> 3 | 2 | 30 | null | 2
SELECT * FROM t WHERE s >= 10 AND v = 1 ALLOW FILTERING;
--> k int | c int | s int | tags set<text> | v int
--> 3 | 1 | 30 | null | 1
SELECT * FROM t WHERE tags CONTAINS 'a' ALLOW FILTERING;
--> k int | c int | s int | tags set<text> | v int
--> 2 | null | null | {'a'} | null
SELECT * FROM t PER PARTITION LIMIT 1;
--> k int | c int | s int | tags set<text> | v int
--> 5 | 1 | null | null | 1
--> 1 | null | 10 | null | null
--> 2 | null | null | {'a'} | null
--> 4 | 1 | 40 | null | null
--> 3 | 1 | 30 | null | 1
SELECT k, c, count(*) FROM t GROUP BY k, c;
--> k int | c int | count bigint
--> 5 | 1 | 1
--> 1 | null | 1
--> 2 | null | 1
--> 4 | 1 | 1
--> 3 | 1 | 1
--> 3 | 2 | 1
UPDATE t SET s = 1 WHERE k = 1 AND c = 1;
--> error Invalid: Invalid restrictions on clustering columns since the UPDATE statement modifies only static columns
UPDATE t SET s = 1, v = 1 WHERE k = 1;
--> error Invalid: Some clustering keys are missing: c
INSERT INTO t (k, s, v) VALUES (1, 1, 1);
--> error Invalid: Some clustering keys are missing: c
INSERT INTO t (k) VALUES (1);
--> error Invalid: Some clustering keys are missing: c
DELETE s FROM t WHERE k = 1 AND c = 1;
--> error Invalid: Invalid restrictions on clustering columns since the DELETE statement modifies only static columns
UPDATE t SET s = 31, v = 3 WHERE k = 3 AND c = 3;
DELETE FROM t WHERE k = 3 AND c >= 0;
DELETE FROM t WHERE k = 4;
DELETE s FROM t WHERE k = 1;
DELETE s, v FROM t WHERE k = 5 AND c = 1;
SELECT * FROM t;
--> k int | c int | s int | tags set<text> | v int
--> 5 | 1 | null | null | null
--> 2 | null | null | {'a'} | null
--> 3 | null | 31 | null | null
