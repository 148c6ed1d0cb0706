-- Secondary indexes, classic and storage-attached.
CREATE TYPE point (x int);
CREATE TABLE t (k int, j int, c int, s int STATIC, v text, n int, l list<int>, e set<int>, m map<text, int>, f frozen<list<int>>, p point, d duration, b blob, PRIMARY KEY ((k, j), c));
INSERT INTO t (k, j, c, s, v, n, l, e, m, f) VALUES (1, 1, 1, 5, 'a', 10, [1, 1, 2], {1}, {'x': 1}, [1]);
INSERT INTO t (k, j, c, v, n, l, e, m, f) VALUES (1, 1, 2, 'b', 20, [2], {1, 2}, {'x': 2, 'y': 1}, [2]);
INSERT INTO t (k, j, c, v, n) VALUES (2, 1, 1, 'a', 30);
INSERT INTO t (k, j, s) VALUES (3, 2, 5);
CREATE INDEX ON t (v);
CREATE INDEX ON t (j);
CREATE INDEX ON t (c);
CREATE INDEX ON t (s);
CREATE INDEX ON t (l);
CREATE INDEX ON t (values(e));
CREATE INDEX ON t (keys(m));
CREATE INDEX ON t (m);
CREATE INDEX ON t (entries(m));
CREATE INDEX ON t (full(f));
CREATE INDEX by_n ON t (n) USING 'sai';
SELECT k, j, c FROM t WHERE v = 'a';
--> k int | j int | c int
--> 2 | 1 | 1
--> 1 | 1 | 1
SELECT k, j, c FROM t WHERE v = 'z';
--> k int | j int | c int
SELECT k, j, c FROM t WHERE v = 'a' LIMIT 1;
--> k int | j int | c int
--> 2 | 1 | 1
SELECT k, j, c FROM t WHERE v = 'a' AND k = 2 AND j = 1;
--> k int | j int | c int
--> 2 | 1 | 1
SELECT k, j, c FROM t WHERE v = 'a' AND token(k, j) > token(1, 1);
--> k int | j int | c int
SELECT k, j, c FROM t WHERE j = 1;
--> k int | j int | c int
--> 2 | 1 | 1
--> 1 | 1 | 1
--> 1 | 1 | 2
SELECT k, j, c FROM t WHERE j = 1 AND c = 2;
--> error Invalid: Cannot execute this query as it might involve data filtering and thus may have unpredictable performance. If you want to execute this query despite the performance unpredictability, use ALLOW FILTERING
SELECT k, j, c FROM t WHERE c = 1;
--> k int | j int | c int
--> 2 | 1 | 1
--> 1 | 1 | 1
SELECT k, j, c FROM t WHERE s = 5;
--> k int | j int | c int
--> 1 | 1 | 1
--> 1 | 1 | 2
--> 3 | 2 | null
SELECT k, j, c FROM t WHERE l CONTAINS 2;
--> k int | j int | c int
--> 1 | 1 | 1
--> 1 | 1 | 2
SELECT k, j, c FROM t WHERE l CONTAINS 1;
--> k int | j int | c int
--> 1 | 1 | 1
SELECT k, j, c FROM t WHERE e CONTAINS 2;
--> k int | j int | c int
--> 1 | 1 | 2
SELECT k, j, c FROM t WHERE m CONTAINS KEY 'y';
--> k int | j int | c int
--> 1 | 1 | 2
SELECT k, j, c FROM t WHERE m CONTAINS 1;
--> k int | j int | c int
--> 1 | 1 | 1
--> 1 | 1 | 2
SELECT k, j, c FROM t WHERE m['x'] = 2;
--> k int | j int | c int
--> 1 | 1 | 2
SELECT k, j, c FROM t WHERE f = [2];
--> k int | j int | c int
--> 1 | 1 | 2
SELECT k, j, c FROM t WHERE n = 20;
--> k int | j int | c int
--> 1 | 1 | 2
SELECT k, j, c FROM t WHERE n > 10;
--> k int | j int | c int
--> 2 | 1 | 1
--> 1 | 1 | 2
SELECT k, j, c FROM t WHERE n >= 10 AND n < 30;
--> k int | j int | c int
--> 1 | 1 | 1
--> 1 | 1 | 2
SELECT k, j, c FROM t WHERE n > 10 AND k = 1 AND j = 1;
--> k int | j int | c int
--> 1 | 1 | 2
SELECT k, j, c FROM t WHERE v = 'a' AND k = 1 AND j = 1 AND c > 0;
--> k int | j int | c int
--> 1 | 1 | 1
SELECT k, j, c FROM t WHERE v = 'a' AND n > 10;
--> error Invalid: Cannot execute this query as it might involve data filtering and thus may have unpredictable performance. If you want to execute this query despite the performance unpredictability, use ALLOW FILTERING
SELECT k, j, c FROM t WHERE v = 'a' AND n > 10 ALLOW FILTERING;
--> k int | j int | c int
--> 2 | 1 | 1
SELECT k, j, c FROM t WHERE v = 'a' AND c = 1;
--> error Invalid: Cannot execute this query as it might involve data filtering and thus may have unpredictable performance. If you want to execute this query despite the performance unpredictability, use ALLOW FILTERING
SELECT k, j, c FROM t WHERE v = 'a' AND k = 1;
--> error Invalid: Cannot execute this query as it might involve data filtering and thus may have unpredictable performance. If you want to execute this query despite the performance unpredictability, use ALLOW FILTERING
SELECT k, j, c FROM t WHERE v > 'a';
--> error Invalid: Cannot execute this query as it might involve data filtering and thus may have unpredictable performance. If you want to execute this query despite the performance unpredictability, use ALLOW FILTERING
SELECT k, j, c FROM t WHERE v IN ('a', 'b');
--> error Invalid: Cannot execute this query as it might involve data filtering and thus may have unpredictable performance. If you want to execute this query despite the performance unpredictability, use ALLOW FILTERING
SELECT k, j, c FROM t WHERE v IN ('a');
--> k int | j int | c int
--> 2 | 1 | 1
--> 1 | 1 | 1
SELECT k, j, c FROM t WHERE n IN (10, 20);
--> error Invalid: Cannot execute this query as it might involve data filtering and thus may have unpredictable performance. If you want to execute this query despite the performance unpredictability, use ALLOW FILTERING
SELECT k, j, c FROM t WHERE e CONTAINS 1 AND e CONTAINS 2;
--> error Invalid: Cannot execute this query as it might involve data filtering and thus may have unpredictable performance. If you want to execute this query despite the performance unpredictability, use ALLOW FILTERING
SELECT k, j, c FROM t WHERE e CONTAINS 1 AND e CONTAINS 2 ALLOW FILTERING;
--> k int | j int | c int
--> 1 | 1 | 2
SELECT k, j, c FROM t WHERE f CONTAINS 1;
--> error Invalid: Cannot execute this query as it might involve data filtering and thus may have unpredictable performance. If you want to execute this query despite the performance unpredictability, use ALLOW FILTERING
SELECT k, j, c FROM t WHERE v = 'a' AND k IN (1, 2) AND j = 1;
--> error Invalid: Select on indexed columns and with IN clause for the PRIMARY KEY are not supported
SELECT k, j, c FROM t WHERE v = 'a' AND k = 1 AND j = 1 ORDER BY c;
--> error Invalid: ORDER BY with 2ndary indexes is not supported, except for ANN queries.
SELECT k, j, c FROM t WHERE v = null;
--> error Invalid: Unsupported null value for column v
SELECT k, j, c FROM t WHERE v LIKE 'a%';
--> error Invalid: LIKE restriction is only supported on properly indexed columns. v LIKE 'a%' is not valid.
SELECT k, j, c FROM t WHERE v = 'a' PER PARTITION LIMIT 1;
--> k int | j int | c int
--> 2 | 1 | 1
--> 1 | 1 | 1
SELECT count(*) FROM t WHERE v = 'a';
--> count bigint
--> 2
SELECT DISTINCT k, j FROM t WHERE s = 5;
--> k int | j int
--> 1 | 1
--> 3 | 2

-- They follow updates, deletions and expiry.
UPDATE t SET v = 'b', n = 11, e = e - {1}, m['x'] = 2, l = [] WHERE k = 1 AND j = 1 AND c = 1;
UPDATE t USING TTL 5 SET v = 'b' WHERE k = 4 AND j = 1 AND c = 1;
UPDATE t USING TIMESTAMP 1 SET v = 'late' WHERE k = 1 AND j = 1 AND c = 2;
DELETE FROM t WHERE k = 2 AND j = 1;
SELECT k, j, c FROM t WHERE v = 'a';
--> k int | j int | c int
SELECT k, j, c FROM t WHERE v = 'b';
--> k int | j int | c int
--> 4 | 1 | 1
--> 1 | 1 | 1
--> 1 | 1 | 2
SELECT k, j, c FROM t WHERE v = 'late';
--> k int | j int | c int
SELECT k, j, c FROM t WHERE n > 0;
--> k int | j int | c int
--> 1 | 1 | 1
--> 1 | 1 | 2
SELECT k, j, c FROM t WHERE e CONTAINS 1;
--> k int | j int | c int
--> 1 | 1 | 2
SELECT k, j, c FROM t WHERE m['x'] = 2;
--> k int | j int | c int
--> 1 | 1 | 1
--> 1 | 1 | 2
SELECT k, j, c FROM t WHERE l CONTAINS 1;
--> k int | j int | c int
--! sleep 5
UPDATE t SET v = 'a' WHERE k = 1 AND j = 1 AND c = 1;
SELECT k, j, c FROM t WHERE v = 'b';
--> k int | j int | c int
--> 1 | 1 | 2
SELECT k, j, c FROM t WHERE v = 'a';
--> k int | j int | c int
--> 1 | 1 | 1

-- Storage-attached indexes work together.
CREATE CUSTOM INDEX by_v ON t (v) USING 'StorageAttachedIndex';
CREATE INDEX by_e ON t (e) USING 'SAI';
DROP INDEX t_v_idx;
DROP INDEX t_e_idx;
SELECT k, j, c FROM t WHERE v = 'b' AND n > 10;
--> k int | j int | c int
--> 1 | 1 | 2
SELECT k, j, c FROM t WHERE e CONTAINS 1 AND e CONTAINS 2 AND n < 100;
--> k int | j int | c int
--> 1 | 1 | 2
SELECT k, j, c FROM t WHERE v > 'a';
--> error Invalid: Cannot execute this query as it might involve data filtering and thus may have unpredictable performance. If you want to execute this query despite the performance unpredictability, use ALLOW FILTERING
CREATE INDEX by_n ON t (b);
--> error Invalid: Index 'by_n' already exists
CREATE INDEX IF NOT EXISTS by_n ON t (b);
CREATE INDEX again ON t (l);
--> error Invalid: Index again is a duplicate of existing index t_l_idx
CREATE INDEX IF NOT EXISTS ON t (l);
CREATE INDEX ON t (missing);
--> error Invalid: Undefined column name missing in table indexes.t
CREATE INDEX ON missing (v);
--> error Invalid: Table 'missing' doesn't exist
CREATE INDEX ON t (f);
--> error Invalid: Cannot create values() index on frozen column f. Frozen collections are immutable and must be fully indexed by using the 'full(f)' modifier
CREATE INDEX ON t (full(l));
--> error Invalid: full() indexes can only be created on frozen collections
CREATE INDEX ON t (keys(l));
--> error Invalid: Cannot create index on keys of column l with non-map type
CREATE INDEX ON t (keys(v));
--> error Invalid: Cannot create keys() index on v. Non-collection columns only support simple indexes
CREATE INDEX ON t (p);
--> error Invalid: Cannot create index on non-frozen UDT column p
CREATE INDEX ON t (d);
--> error Invalid: Secondary indexes are not supported on duration columns
CREATE INDEX ON t (v, n);
--> error Invalid: Only CUSTOM indexes support multiple columns
CREATE INDEX ON t ();
--> error Invalid: Only CUSTOM indexes can be created without specifying a target column
CREATE INDEX ON t (v, n) USING 'sai';
--> error Invalid: A storage-attached index cannot be created over multiple columns: v, n
CREATE INDEX ON t (b) USING 'sai';
--> error Invalid: Unsupported type: blob
CREATE INDEX "a b" ON t (b);
--> error Configuration: Illegal index name a b
CREATE CUSTOM INDEX ON t (b);
--> error Configuration: Unable to find custom indexer class 'legacy_local_table'
CREATE CUSTOM INDEX ON t (b) USING 'Foo';
--> error Configuration: Unable to find custom indexer class 'Foo'
CREATE INDEX ON t (b) WITH OPTIONS = {'a': 'b'};
--> error Invalid: Cannot specify options for a non-CUSTOM index
CREATE INDEX ON t (s) USING 'sai' WITH OPTIONS = {'a': 'b'};
--> error Configuration: Properties specified [a] are not understood by StorageAttachedIndex
CREATE TABLE u (k int PRIMARY KEY);
CREATE INDEX ON u (k);
--> error Invalid: Cannot create secondary index on the only partition key column k
ALTER TABLE t DROP v;
--> error Invalid: Cannot drop column v because it has dependent secondary indexes (by_v)
ALTER TABLE t RENAME c TO cc;
--> error Invalid: Can't rename column c because it has dependent secondary indexes (t_c_idx)
DROP INDEX missing;
--> error Invalid: Index 'indexes.missing' doesn't exist'
DROP INDEX IF EXISTS missing;
DROP INDEX by_n;
SELECT k FROM t WHERE n = 11;
--> error Invalid: Cannot execute this query as it might involve data filtering and thus may have unpredictable performance. If you want to execute this query despite the performance unpredictability, use ALLOW FILTERING
TRUNCATE t;
INSERT INTO t (k, j, c, v) VALUES (9, 9, 9, 'b');
SELECT k FROM t WHERE v = 'b';
--> k int
--> 9
