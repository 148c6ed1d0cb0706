-- What generated statements found: rules that Cassandra's reference does not state.
CREATE TABLE t (k text, c int, s int STATIC, z list<int> STATIC, v int, e set<int>, PRIMARY KEY (k, c));
CREATE TABLE flat (k int PRIMARY KEY, v int, w int, e vector<float, 2>);

-- A conditional batch's writes outlive its deletion of a partition or a range, but not of a row.
INSERT INTO flat (k, v, w) VALUES (1, 1, 1) IF NOT EXISTS;
--> [applied] boolean
--> true
BEGIN BATCH DELETE FROM flat WHERE k = 1 UPDATE flat SET v = 2 WHERE k = 1 IF v = 1 APPLY BATCH;
--> [applied] boolean
--> true
SELECT * FROM flat;
--> k int | e VectorType(FloatType , 2) | v int | w int
--> 1 | null | 2 | null
BEGIN BATCH INSERT INTO t (k, c, v) VALUES ('a', 1, 1) IF NOT EXISTS INSERT INTO t (k, c, v) VALUES ('a', 2, 2) APPLY BATCH;
--> [applied] boolean
--> true
BEGIN BATCH DELETE FROM t WHERE k = 'a' INSERT INTO t (k, c, v) VALUES ('a', 3, 3) IF NOT EXISTS APPLY BATCH;
--> [applied] boolean
--> true
SELECT * FROM t;
--> k text | c int | s int | z list<int> | e set<int> | v int
--> 'a' | 3 | null | null | null | 3
BEGIN BATCH DELETE FROM t WHERE k = 'a' AND c > 0 INSERT INTO t (k, c, v) VALUES ('a', 4, 4) IF NOT EXISTS APPLY BATCH;
--> [applied] boolean
--> true
SELECT * FROM t;
--> k text | c int | s int | z list<int> | e set<int> | v int
--> 'a' | 4 | null | null | null | 4
BEGIN BATCH DELETE FROM t WHERE k = 'a' AND c = 5 INSERT INTO t (k, c, v) VALUES ('a', 5, 5) IF NOT EXISTS APPLY BATCH;
--> [applied] boolean
--> true
SELECT * FROM t;
--> k text | c int | s int | z list<int> | e set<int> | v int
--> 'a' | 4 | null | null | null | 4

-- Its writes all take its own write time.
BEGIN BATCH UPDATE t USING TIMESTAMP 1 SET v = 6 WHERE k = 'a' AND c = 4 INSERT INTO t (k, c) VALUES ('a', 6) IF NOT EXISTS APPLY BATCH;
--> [applied] boolean
--> true
SELECT * FROM t;
--> k text | c int | s int | z list<int> | e set<int> | v int
--> 'a' | 4 | null | null | null | 6
--> 'a' | 6 | null | null | null | null

-- A static list is appended to once for each row that is named.
UPDATE t SET z = z + [1], v = 0 WHERE k = 'b' AND c IN (1, 2, 2, 3);
SELECT * FROM t WHERE k = 'b';
--> k text | c int | s int | z list<int> | e set<int> | v int
--> 'b' | 1 | null | [1, 1, 1] | null | 0
--> 'b' | 2 | null | [1, 1, 1] | null | 0
--> 'b' | 3 | null | [1, 1, 1] | null | 0

-- A failed condition shows the statics that conditions test, or all if a conditional write sets one.
UPDATE t SET v = 1 WHERE k = 'b' AND c = 9 IF v = 1 AND s = null;
--> [applied] boolean
--> false
UPDATE t SET v = 1, s = 1 WHERE k = 'b' AND c = 9 IF v = 1 AND s = null;
--> [applied] boolean | v int | s int
--> false | null | null
BEGIN BATCH INSERT INTO t (k, c) VALUES ('b', 1) IF NOT EXISTS UPDATE t SET s = 1 WHERE k = 'b' APPLY BATCH;
--> [applied] boolean | k text | c int | s int | z list<int> | e set<int> | v int
--> false | 'b' | 1 | null | null | null | 0
BEGIN BATCH INSERT INTO t (k, s) VALUES ('b', 1) IF NOT EXISTS UPDATE t SET v = 1 WHERE k = 'b' AND c = 1 IF s = 1 AND v = 1 APPLY BATCH;
--> error Invalid: Cannot mix IF conditions and IF NOT EXISTS for the same row
UPDATE t SET v = 1 WHERE k = 'b' AND c = 1 IF e > {};
--> error Invalid: Invalid comparison with an empty set for operator ">"

-- Once a statement can touch nothing, the rest of its values go unchecked.
SELECT v FROM t WHERE k = '' AND c > 2 AND c < 1;
--> v int
SELECT v FROM t WHERE k = '' AND c IN ();
--> v int
SELECT v, s FROM t WHERE k = '' AND c IN ();
--> error Invalid: Key may not be empty
SELECT c FROM t WHERE k = '' AND c IN ();
--> error Invalid: Key may not be empty
SELECT c FROM t WHERE k = '' AND c IN () AND v = 1 ALLOW FILTERING;
--> c int
SELECT v FROM t WHERE k IN () AND c = null;
--> v int
SELECT v FROM t WHERE k IN ('a', 'b') AND c IN () ORDER BY c;
--> v int
SELECT * FROM t WHERE k IN ('a', 'b') AND c IN () ORDER BY c;
--> error Invalid: Cannot page queries with both ORDER BY and a IN restriction on the partition key; you must either remove the ORDER BY or the IN and sort client side, or disable paging for this query
DELETE v FROM t WHERE k IN ();
DELETE v FROM t WHERE k = 'a' AND c > 2 AND c < 1;
DELETE v FROM t WHERE k = 'a' AND c > 2;
--> error Invalid: Range deletions are not supported for specific columns
BEGIN BATCH DELETE v FROM t WHERE k = 'a' INSERT INTO t (k, c) VALUES ('a', 4) IF NOT EXISTS APPLY BATCH;
--> [applied] boolean | k text | c int | s int | z list<int> | e set<int> | v int
--> false | 'a' | 4 | null | null | null | 6
BEGIN BATCH DELETE v FROM t WHERE k = 'a' INSERT INTO t (k, c) VALUES ('a', 9) IF NOT EXISTS APPLY BATCH;
--> error Invalid: Range deletions are not supported for specific columns
--! bind unset
DELETE e[?] FROM t WHERE k = 'a';
--> error Invalid: Range deletions are not supported for specific columns
SELECT count(*) FROM t WHERE k = 'a';
--> count bigint
--> 2
DELETE FROM t WHERE k = '' AND c IN ();
--> error Invalid: Key may not be empty

SELECT DISTINCT k FROM t WHERE k IN ('a', 'b') ORDER BY c DESC;
--> error Invalid: SELECT DISTINCT queries must only request partition key columns and/or static columns (not c)
SELECT DISTINCT k FROM t WHERE k = 'a' ORDER BY c DESC;
--> k text
--> 'a'
SELECT c FROM t WHERE k = 'a' AND v IN (6, null) ALLOW FILTERING;
--> c int
--> 4
SELECT c FROM t WHERE k = 'a' AND token(k) = token('');
--> c int
SELECT c FROM t WHERE k = 'a' AND token(k) <= -9223372036854775808;
--> c int

CREATE INDEX ON flat (e);
SELECT k FROM flat WHERE e = [1, 2];
--> error Invalid: Vector indexes only support ANN queries
CREATE INDEX ON t (v);
SELECT k, c FROM t WHERE c = 4 AND v = 6;
--> error Invalid: Cannot execute this query as it might involve data filtering and thus may have unpredictable performance. If you want to execute this query despite the performance unpredictability, use ALLOW FILTERING
SELECT k, c FROM t WHERE token(k) >= token('a') AND c = 4 AND v = 6;
--> k text | c int
--> 'a' | 4
CREATE TABLE wide (a int, b int, v int, PRIMARY KEY ((a, b)));
CREATE INDEX ON wide (v);
INSERT INTO wide (a, b, v) VALUES (1, 1, 1);
SELECT * FROM wide WHERE token(a, b) = token(1, 1) AND a IN (1, 2) AND v = 1 ALLOW FILTERING;
--> a int | b int | v int
--> 1 | 1 | 1
SELECT * FROM wide WHERE a IN (1, 2) AND v = 1 ALLOW FILTERING;
--> error Invalid: Select on indexed columns and with IN clause for the PRIMARY KEY are not supported
CREATE TABLE deep (k int, a int, b int, PRIMARY KEY (k, a, b));
CREATE INDEX ON deep (b);
INSERT INTO deep (k, a, b) VALUES (1, 1, 1);
INSERT INTO deep (k, a, b) VALUES (1, 3, 1);
SELECT * FROM deep WHERE (a) < (2) AND b = 1 ALLOW FILTERING;
--> k int | a int | b int
--> 1 | 1 | 1
CREATE TABLE maps (k int PRIMARY KEY, m map<int, int>);
CREATE INDEX ON maps (entries(m)) USING 'sai';
INSERT INTO maps (k, m) VALUES (1, {1: 1, 2: 2});
INSERT INTO maps (k, m) VALUES (2, {1: 1});
SELECT k FROM maps WHERE m[1] = 1 AND m CONTAINS KEY 2;
--> k int
--> 1

-- A collection literal has a type of its own only if its elements agree.
SELECT collection_max(['a', 'ñ']), collection_max(['ñ', 'a']) FROM flat;
--> system.collection_max(['a', 'ñ']) text | system.collection_max(['ñ', 'a']) text
--> 'ñ' | 'ñ'
SELECT collection_max([1, 1.5]) FROM flat;
--> error Invalid: Cannot infer type of argument [1, 1.5] in call to function system.collection_max(numeric_set_or_list): use type casts to disambiguate
SELECT collection_max([1, 123456789012345678901234567890]) FROM flat;
--> system.collection_max([1, 123456789012345678901234567890]) varint
--> 123456789012345678901234567890
