-- Conditional writes, and what they return.
CREATE TYPE point (x int, y int);
CREATE TABLE t (k int, c int, s int STATIC, v int, w text, l list<int>, m map<text, int>, e set<int>, f frozen<list<int>>, p point, d duration, PRIMARY KEY (k, c));
UPDATE t SET v = 1 WHERE k = 1 AND c = 1 IF EXISTS;
--> [applied] boolean
--> false
UPDATE t SET v = 1 WHERE k = 1 AND c = 1 IF v = 1;
--> [applied] boolean
--> false
DELETE FROM t WHERE k = 1 AND c = 1 IF EXISTS;
--> [applied] boolean
--> false
INSERT INTO t (k, c, s, v, l, m, e, f, p) VALUES (1, 1, 7, 1, [1, 2], {'a': 1}, {1, 2}, [3], {x: 1}) IF NOT EXISTS USING TTL 1000;
--> [applied] boolean
--> true
INSERT INTO t (k, c, v) VALUES (1, 1, 2) IF NOT EXISTS;
--> [applied] boolean | k int | c int | s int | d duration | e set<int> | f list<int> | l list<int> | m map<text, int> | p point | v int | w text
--> false | 1 | 1 | null | null | {1, 2} | [3] | [1, 2] | {'a': 1} | {x: 1, y: null} | 1 | null
INSERT INTO t (k, c, s) VALUES (1, 1, 2) IF NOT EXISTS;
--> [applied] boolean | k int | c int | s int | d duration | e set<int> | f list<int> | l list<int> | m map<text, int> | p point | v int | w text
--> false | 1 | 1 | 7 | null | {1, 2} | [3] | [1, 2] | {'a': 1} | {x: 1, y: null} | 1 | null
INSERT INTO t (k, s) VALUES (1, 2) IF NOT EXISTS;
--> [applied] boolean | k int | c int | s int | d duration | e set<int> | f list<int> | l list<int> | m map<text, int> | p point | v int | w text
--> false | 1 | 1 | 7 | null | null | null | null | null | null | null | null
UPDATE t SET d = 1s WHERE k = 1 AND c = 1 IF v = 1;
--> [applied] boolean
--> true
UPDATE t SET d = 1s WHERE k = 1 AND c = 1 IF v = 2;
--> [applied] boolean | v int
--> false | 1
UPDATE t SET d = 1s WHERE k = 1 AND c = 1 IF v != 1;
--> [applied] boolean | v int
--> false | 1
UPDATE t SET d = 1s WHERE k = 1 AND c = 1 IF v < 2 AND v >= 1;
--> [applied] boolean
--> true
UPDATE t SET d = 1s WHERE k = 1 AND c = 1 IF v > 1;
--> [applied] boolean | v int
--> false | 1
UPDATE t SET d = 1s WHERE k = 1 AND c = 1 IF v <= 0;
--> [applied] boolean | v int
--> false | 1
UPDATE t SET d = 1s WHERE k = 1 AND c = 1 IF v IN (2, 1);
--> [applied] boolean
--> true
UPDATE t SET d = 1s WHERE k = 1 AND c = 1 IF v IN ();
--> [applied] boolean | v int
--> false | 1
UPDATE t SET d = 1s WHERE k = 1 AND c = 1 IF w = null;
--> [applied] boolean
--> true
UPDATE t SET d = 1s WHERE k = 1 AND c = 1 IF w != null;
--> [applied] boolean | w text
--> false | null
UPDATE t SET d = 1s WHERE k = 1 AND c = 1 IF w = 'a' AND v = 1;
--> [applied] boolean | w text | v int
--> false | null | 1
UPDATE t SET d = 1s WHERE k = 1 AND c = 1 IF w != 'a';
--> [applied] boolean
--> true
UPDATE t SET d = 1s WHERE k = 1 AND c = 1 IF w < 'a';
--> [applied] boolean | w text
--> false | null
UPDATE t SET d = 1s WHERE k = 1 AND c = 1 IF w IN (null, 'a');
--> [applied] boolean
--> true
UPDATE t SET d = 1s WHERE k = 1 AND c = 1 IF v < null;
--> error Invalid: Invalid comparison with null for operator "<"
UPDATE t SET d = 1s WHERE k = 1 AND c = 1 IF s = 7 AND v = 2;
--> [applied] boolean | v int | s int
--> false | 1 | 7
UPDATE t SET d = 1s WHERE k = 1 AND c = 1 IF s = 8;
--> [applied] boolean | s int
--> false | 7
UPDATE t SET d = 1s WHERE k = 1 AND c = 1 IF l = [1, 2];
--> [applied] boolean
--> true
UPDATE t SET d = 1s WHERE k = 1 AND c = 1 IF l > [1];
--> [applied] boolean
--> true
UPDATE t SET d = 1s WHERE k = 1 AND c = 1 IF l = [];
--> [applied] boolean | l list<int>
--> false | [1, 2]
UPDATE t SET d = 1s WHERE k = 1 AND c = 1 IF l = null;
--> [applied] boolean | l list<int>
--> false | [1, 2]
UPDATE t SET d = 1s WHERE k = 1 AND c = 1 IF l != null;
--> [applied] boolean
--> true
UPDATE t SET d = 1s WHERE k = 1 AND c = 1 IF l[1] = 2;
--> [applied] boolean
--> true
UPDATE t SET d = 1s WHERE k = 1 AND c = 1 IF l[5] = null;
--> [applied] boolean
--> true
UPDATE t SET d = 1s WHERE k = 1 AND c = 1 IF l[5] > 1;
--> [applied] boolean | l list<int>
--> false | [1, 2]
UPDATE t SET d = 1s WHERE k = 1 AND c = 1 IF l[-1] = 1;
--> error Invalid: Invalid negative list index -1
UPDATE t SET d = 1s WHERE k = 1 AND c = 1 IF l[null] = 1;
--> error Invalid: Invalid null value for list element access
UPDATE t SET d = 1s WHERE k = 1 AND c = 1 IF l CONTAINS 2;
--> [applied] boolean
--> true
UPDATE t SET d = 1s WHERE k = 1 AND c = 1 IF l CONTAINS 3;
--> [applied] boolean | l list<int>
--> false | [1, 2]
UPDATE t SET d = 1s WHERE k = 1 AND c = 1 IF l CONTAINS null;
--> error Invalid: Invalid comparison with null for operator "CONTAINS"
UPDATE t SET d = 1s WHERE k = 1 AND c = 1 IF m['a'] = 1;
--> [applied] boolean
--> true
UPDATE t SET d = 1s WHERE k = 1 AND c = 1 IF m['b'] != null;
--> [applied] boolean | m map<text, int>
--> false | {'a': 1}
UPDATE t SET d = 1s WHERE k = 1 AND c = 1 IF m['a'] IN (2, 3);
--> [applied] boolean | m map<text, int>
--> false | {'a': 1}
UPDATE t SET d = 1s WHERE k = 1 AND c = 1 IF m[null] = 1;
--> error Invalid: Invalid null value for map element access
UPDATE t SET d = 1s WHERE k = 1 AND c = 1 IF m CONTAINS KEY 'a';
--> [applied] boolean
--> true
UPDATE t SET d = 1s WHERE k = 1 AND c = 1 IF m CONTAINS 2;
--> [applied] boolean | m map<text, int>
--> false | {'a': 1}
UPDATE t SET d = 1s WHERE k = 1 AND c = 1 IF m = {'a': 1};
--> [applied] boolean
--> true
UPDATE t SET d = 1s WHERE k = 1 AND c = 1 IF e = {2, 1};
--> [applied] boolean
--> true
UPDATE t SET d = 1s WHERE k = 1 AND c = 1 IF e < {2};
--> [applied] boolean
--> true
UPDATE t SET d = 1s WHERE k = 1 AND c = 1 IF e[1] = 1;
--> error Invalid: Invalid element access syntax for set column e
UPDATE t SET d = 1s WHERE k = 1 AND c = 1 IF e CONTAINS KEY 1;
--> error Invalid: Cannot use CONTAINS KEY on non-map column e
UPDATE t SET d = 1s WHERE k = 1 AND c = 1 IF v CONTAINS 1;
--> error Invalid: Cannot use CONTAINS on non-collection column v
UPDATE t SET d = 1s WHERE k = 1 AND c = 1 IF f = [3];
--> [applied] boolean
--> true
UPDATE t SET d = 1s WHERE k = 1 AND c = 1 IF f[0] = 4;
--> [applied] boolean | f list<int>
--> false | [3]
UPDATE t SET d = 1s WHERE k = 1 AND c = 1 IF p = {x: 1};
--> [applied] boolean
--> true
UPDATE t SET d = 1s WHERE k = 1 AND c = 1 IF p.x = 1 AND p.y = null;
--> [applied] boolean
--> true
UPDATE t SET d = 1s WHERE k = 1 AND c = 1 IF p.y = 1;
--> [applied] boolean | p point
--> false | {x: 1, y: null}
UPDATE t SET d = 1s WHERE k = 1 AND c = 1 IF p.z = 1;
--> error Invalid: Unknown field z for column p
UPDATE t SET d = 1s WHERE k = 1 AND c = 1 IF p = null;
--> [applied] boolean | p point
--> false | {x: 1, y: null}
UPDATE t SET d = 1s WHERE k = 1 AND c = 1 IF v[0] = 1;
--> error Invalid: Invalid element access syntax for non-collection column v
UPDATE t SET d = 1s WHERE k = 1 AND c = 1 IF d > 1s;
--> error Invalid: Slice conditions ( > ) are not supported on durations
UPDATE t SET d = 1s WHERE k = 1 AND c = 1 IF d = 1s;
--> [applied] boolean
--> true
UPDATE t SET d = 1s WHERE k = 1 AND c = 1 IF k = 1;
--> error Invalid: PRIMARY KEY column 'k' cannot have IF conditions
UPDATE t SET d = 1s WHERE k = 1 AND c = 1 IF c = 1;
--> error Invalid: PRIMARY KEY column 'c' cannot have IF conditions
UPDATE t SET d = 1s WHERE k = 1 AND c = 1 IF x = 1;
--> error Invalid: Undefined column name x in table conditions.t
UPDATE t SET d = 1s WHERE k = 1 AND c = 1 IF v = 'a';
--> error Invalid: Invalid STRING constant (a) for "v" of type int
UPDATE t SET d = 1s WHERE k = 1 AND c = 1 IF v = 1 AND v = 2;
--> [applied] boolean | v int
--> false | 1

-- A row that is missing has null in every column.
UPDATE t SET v = null WHERE k = 1 AND c = 2 IF v = 1;
--> [applied] boolean
--> false
UPDATE t SET v = null WHERE k = 1 AND c = 2 IF v = null;
--> [applied] boolean
--> true
UPDATE t SET v = null WHERE k = 1 AND c = 2 IF l = [];
--> [applied] boolean
--> true
UPDATE t SET v = null WHERE k = 1 AND c = 2 IF l < [1];
--> [applied] boolean
--> false
UPDATE t SET v = null WHERE k = 1 AND c = 2 IF l != [1];
--> [applied] boolean
--> true
UPDATE t SET v = null WHERE k = 1 AND c = 2 IF f = [];
--> [applied] boolean
--> false
UPDATE t SET v = null WHERE k = 1 AND c = 2 IF m['a'] = 1;
--> [applied] boolean
--> false
UPDATE t SET v = null WHERE k = 1 AND c = 2 IF p.x = 1;
--> [applied] boolean
--> false
UPDATE t SET v = null WHERE k = 1 AND c = 2 IF s = 8;
--> [applied] boolean | s int
--> false | 7
UPDATE t SET v = null WHERE k = 1 AND c = 2 IF s = 7 AND v = 1;
--> [applied] boolean | v int | s int
--> false | null | 7
UPDATE t SET v = null WHERE k = 1 AND c = 2 IF EXISTS;
--> [applied] boolean
--> false

-- Statics.
UPDATE t SET s = 8 WHERE k = 1 IF s = 6;
--> [applied] boolean | s int
--> false | 7
UPDATE t SET s = 8 WHERE k = 1 IF s = 7;
--> [applied] boolean
--> true
UPDATE t SET s = 9 WHERE k = 1 IF EXISTS;
--> [applied] boolean
--> true
UPDATE t SET s = 9 WHERE k = 1 AND c = 1 IF v = 5;
--> [applied] boolean | v int
--> false | 1
UPDATE t SET s = 9 WHERE k = 1 IF v = 1;
--> error Invalid: Some clustering keys are missing: c
INSERT INTO t (k, c) VALUES (2, 1);
UPDATE t SET s = 1 WHERE k = 2 IF EXISTS;
--> [applied] boolean | k int | c int | s int | d duration | e set<int> | f list<int> | l list<int> | m map<text, int> | p point | v int | w text
--> false | 2 | 1 | null | null | null | null | null | null | null | null | null
UPDATE t SET s = 1 WHERE k = 2 IF s = 1;
--> [applied] boolean | s int
--> false | null
INSERT INTO t (k, s) VALUES (2, 1) IF NOT EXISTS;
--> [applied] boolean
--> true
INSERT INTO t (k, s) VALUES (3, 1) IF NOT EXISTS;
--> [applied] boolean
--> true
INSERT INTO t (k, s) VALUES (3, 1) IF NOT EXISTS;
--> [applied] boolean | k int | c int | s int | d duration | e set<int> | f list<int> | l list<int> | m map<text, int> | p point | v int | w text
--> false | 3 | null | 1 | null | null | null | null | null | null | null | null
DELETE s FROM t WHERE k = 3 IF s = 1;
--> [applied] boolean
--> true
DELETE FROM t WHERE k = 2 IF s = 1;
--> error Invalid: DELETE statements must restrict all PRIMARY KEY columns with equality relations in order to delete non static columns
DELETE FROM t WHERE k = 2 IF EXISTS;
--> error Invalid: DELETE statements must restrict all PRIMARY KEY columns with equality relations in order to delete non static columns
DELETE s FROM t WHERE k = 2 IF v = 1;
--> error Invalid: DELETE statements must restrict all PRIMARY KEY columns with equality relations in order to use IF condition on non static columns
DELETE FROM t WHERE k = 2 AND c > 0 IF v = 1;
--> error Invalid: DELETE statements must restrict all PRIMARY KEY columns with equality relations in order to delete non static columns

-- A condition lets a plain column be added to.
UPDATE t SET v = v + 5, w = w + 'x', l[0] = 9 WHERE k = 1 AND c = 1 IF EXISTS;
--> [applied] boolean
--> true
UPDATE t SET v = v - 1, w = 'a' WHERE k = 1 AND c = 1 IF v = 6;
--> error Invalid: Invalid operation (v = v - 1) for non counter column v
UPDATE t SET v = v + -1, w = 'a' WHERE k = 1 AND c = 1 IF v = 6;
--> [applied] boolean
--> true
UPDATE t SET w = w + 'b' WHERE k = 1 AND c = 1 IF EXISTS;
--> [applied] boolean
--> true
UPDATE t SET w = w - 'b' WHERE k = 1 AND c = 1 IF EXISTS;
--> error Invalid: Invalid operation (w = w - 'b') for non counter column w
UPDATE t SET d = d + 1s WHERE k = 1 AND c = 1 IF EXISTS;
--> error Invalid: Invalid operation (d = d + 1s) for non-numeric and non-text type d
SELECT k, c, s, v, w, l FROM t;
--> k int | c int | s int | v int | w text | l list<int>
--> 1 | 1 | 9 | 5 | 'ab' | [9, 2]
--> 2 | 1 | 1 | null | null | null

UPDATE t SET v = 1 WHERE k IN (1, 2) AND c = 1 IF EXISTS;
--> error Invalid: IN on the partition key is not supported with conditional updates
DELETE FROM t WHERE k = 1 AND c IN (1, 2) IF v = 1;
--> error Invalid: IN on the clustering key columns is not supported with conditional deletions
UPDATE t USING TIMESTAMP 1 SET v = 1 WHERE k = 1 AND c = 1 IF EXISTS;
--> error Invalid: Cannot provide custom timestamp for conditional updates
--! bind unset
UPDATE t SET v = 1 WHERE k = 1 AND c = 1 IF v = ?;
--> error Invalid: Invalid 'unset' value in condition
--! bind [4 5]
UPDATE t SET v = 5 WHERE k = 1 AND c = 1 IF v IN ?;
--> [applied] boolean
--> true
--! bind null
UPDATE t SET v = 5 WHERE k = 1 AND c = 1 IF v IN ?;
--> error Invalid: Invalid null list in IN condition

-- Batches.
CREATE TABLE b (k int, c int, s int STATIC, v int, PRIMARY KEY (k, c));
BEGIN BATCH INSERT INTO b (k, c, v) VALUES (1, 1, 1) IF NOT EXISTS INSERT INTO b (k, c, v) VALUES (1, 2, 2) UPDATE b SET s = 1 WHERE k = 1 IF s = null APPLY BATCH;
--> [applied] boolean
--> true
BEGIN BATCH UPDATE b SET v = 5 WHERE k = 1 AND c = 2 IF v = 2 UPDATE b SET v = 5 WHERE k = 1 AND c = 1 IF v = 9 APPLY BATCH;
--> [applied] boolean | k int | c int | v int
--> false | 1 | 1 | 1
--> false | 1 | 2 | 2
BEGIN BATCH INSERT INTO b (k, c) VALUES (1, 3) IF NOT EXISTS INSERT INTO b (k, c) VALUES (1, 2) IF NOT EXISTS APPLY BATCH;
--> [applied] boolean | k int | c int | s int | v int
--> false | 1 | 2 | null | 2
BEGIN BATCH UPDATE b SET s = 2 WHERE k = 1 IF s = 9 INSERT INTO b (k, c) VALUES (1, 4) APPLY BATCH;
--> [applied] boolean | k int | c int | s int
--> false | 1 | 1 | 1
BEGIN BATCH UPDATE b SET v = 5 WHERE k = 1 AND c = 7 IF v = 9 APPLY BATCH;
--> [applied] boolean
--> false
BEGIN BATCH INSERT INTO b (k, c) VALUES (1, 1) IF NOT EXISTS DELETE FROM b WHERE k = 1 AND c = 1 IF EXISTS APPLY BATCH;
--> error Invalid: Cannot mix IF EXISTS and IF NOT EXISTS conditions for the same row
BEGIN BATCH INSERT INTO b (k, c) VALUES (1, 1) IF NOT EXISTS DELETE FROM b WHERE k = 1 AND c = 1 IF v = 1 APPLY BATCH;
--> error Invalid: Cannot mix IF conditions and IF NOT EXISTS for the same row
BEGIN BATCH DELETE FROM b WHERE k = 1 AND c = 1 IF EXISTS DELETE FROM b WHERE k = 1 AND c = 1 IF v = 1 APPLY BATCH;
--> error Invalid: Cannot mix IF conditions and IF NOT EXISTS for the same row
BEGIN BATCH UPDATE b SET s = 3 WHERE k = 1 IF s = 1 DELETE FROM b WHERE k = 1 AND c > 1 APPLY BATCH;
--> [applied] boolean
--> true
SELECT * FROM b;
--> k int | c int | s int | v int
--> 1 | 1 | 3 | 1
