-- INSERT, UPDATE and DELETE.
CREATE TABLE t (k int, j int, a int, b int, v text, w int, PRIMARY KEY ((k, j), a, b));
INSERT INTO t (k, j, a, b, v, w) VALUES (1, 1, 1, 1, 'x', 1);
INSERT INTO t (b, a, j, k) VALUES (2, 1, 1, 1);
UPDATE t SET v = 'y' WHERE k = 1 AND j = 1 AND a IN (2, 3) AND b IN (1, 2);
UPDATE t SET w = 9 WHERE k IN (2, 3) AND j = 1 AND (a, b) = (1, 1);
UPDATE t SET w = 9 WHERE k IN () AND j = 1 AND a = 1 AND b = 1;
UPDATE t SET w = 9 WHERE k = 7 AND j = 1 AND a IN () AND b = 1;
SELECT * FROM t;
--> k int | j int | a int | b int | v text | w int
--> 2 | 1 | 1 | 1 | null | 9
--> 1 | 1 | 1 | 1 | 'x' | 1
--> 1 | 1 | 1 | 2 | null | null
--> 1 | 1 | 2 | 1 | 'y' | null
--> 1 | 1 | 2 | 2 | 'y' | null
--> 1 | 1 | 3 | 1 | 'y' | null
--> 1 | 1 | 3 | 2 | 'y' | null
--> 3 | 1 | 1 | 1 | null | 9

-- INSERT leaves a row that outlives its cells; UPDATE does not.
UPDATE t SET v = null, w = null WHERE k = 1 AND j = 1 AND a IN (1, 2) AND b = 1;
DELETE v FROM t WHERE k = 1 AND j = 1 AND a = 2 AND b = 2;
SELECT * FROM t WHERE k = 1 AND j = 1;
--> k int | j int | a int | b int | v text | w int
--> 1 | 1 | 1 | 1 | null | null
--> 1 | 1 | 1 | 2 | null | null
--> 1 | 1 | 3 | 1 | 'y' | null
--> 1 | 1 | 3 | 2 | 'y' | null
--! bind unset, null
INSERT INTO t (k, j, a, b, v, w) VALUES (1, 1, 3, 1, ?, ?);
SELECT * FROM t WHERE k = 1 AND j = 1 AND a = 3;
--> k int | j int | a int | b int | v text | w int
--> 1 | 1 | 3 | 1 | 'y' | null
--> 1 | 1 | 3 | 2 | 'y' | null
DELETE FROM t WHERE k = 1 AND j = 1 AND a = 1 AND b = 2;
DELETE FROM t WHERE k = 1 AND j = 1 AND a = 3 AND b > 1;
DELETE FROM t WHERE k = 2 AND j = 1;
DELETE FROM t WHERE k = 3 AND j = 1 AND a > 5 AND a < 2;
SELECT * FROM t;
--> k int | j int | a int | b int | v text | w int
--> 1 | 1 | 1 | 1 | null | null
--> 1 | 1 | 3 | 1 | 'y' | null
--> 3 | 1 | 1 | 1 | null | 9
DELETE FROM t WHERE k IN (1, 3) AND j = 1 AND (a, b) <= (1, 1);
SELECT * FROM t;
--> k int | j int | a int | b int | v text | w int
--> 1 | 1 | 3 | 1 | 'y' | null

INSERT INTO t (k, a, b) VALUES (1, 1, 1);
--> error Invalid: Some partition key parts are missing: j
INSERT INTO t (k, j, a) VALUES (1, 1, 1);
--> error Invalid: Some clustering keys are missing: b
INSERT INTO t (k, j, a, b) VALUES (1, 1, 1);
--> error Invalid: Unmatched column names/values
INSERT INTO t (k, j, a, b, k) VALUES (1, 1, 1, 1, 1);
--> error Invalid: The column names contains duplicates
INSERT INTO t (k, j, a, b, x) VALUES (1, 1, 1, 1, 1);
--> error Invalid: Undefined column name x in table writes.t
INSERT INTO t (k, j, a, b) VALUES (null, 1, 1, 1);
--> error Invalid: Invalid null value in condition for column k
INSERT INTO t (k, j, a, b) VALUES (1, 1, 1, null);
--> error Invalid: Invalid null value in condition for column b
INSERT INTO t (k, j, a, b, v) VALUES (1, 1, 1, 1, [1]);
--> error Invalid: Unexpected receiver type 'text'; only list and vector are expected
INSERT INTO t (k, j, a, b, v) VALUES (1, 1, 1, 1, {1});
--> error Invalid: Invalid set literal for v of type text
INSERT INTO t (k, j, a, b, v) VALUES (1, 1, 1, 1, {1: 2});
--> error Invalid: Invalid map literal for v of type text
INSERT INTO t (k, j, a, b, v) VALUES (1, 1, 1, 1, (1, 2));
--> error Invalid: Invalid tuple type literal for v of type text
INSERT INTO t (k, j, a, b, v) VALUES (1, 1, 1, 1, {a: 2});
--> error Invalid: Invalid user type literal for v of type text
INSERT INTO t (k, j, a, b, w) VALUES (1, 1, 1, 1, now());
--> error Invalid: Type error: cannot assign result of function system.now (type timeuuid) to w (type int)
INSERT INTO t (k, j, a, b, w) VALUES (1, 1, 1, 1, (bigint) 1);
--> error Invalid: Cannot assign value (bigint)1 to w of type int
INSERT INTO t (k, j, a, b, w) VALUES (1, 1, 1, 1, (int) 'a');
--> error Invalid: Cannot cast value 'a' to type int
INSERT INTO t (k, j, a, b) VALUES (1, 1, 1, ?);
--> error Invalid: Invalid amount of bind variables
UPDATE t SET v = 'a' WHERE k = 1 AND a = 1 AND b = 1;
--> error Invalid: Some partition key parts are missing: j
UPDATE t SET v = 'a' WHERE k = 1 AND j = 1 AND a = 1;
--> error Invalid: Some clustering keys are missing: b
UPDATE t SET v = 'a' WHERE k = 1 AND j = 1 AND b = 1;
--> error Invalid: Some clustering keys are missing: a
UPDATE t SET v = 'a' WHERE k = 1 AND j > 1 AND a = 1 AND b = 1;
--> error Invalid: Only EQ and IN relation are supported on the partition key (unless you use the token() function) for UPDATE statements
UPDATE t SET v = 'a' WHERE k = 1 AND j = 1 AND a = 1 AND b > 1;
--> error Invalid: Slice restrictions are not supported on the clustering columns in UPDATE statements
UPDATE t SET v = 'a' WHERE token(k, j) = 1 AND a = 1 AND b = 1;
--> error Invalid: The token function cannot be used in WHERE clauses for UPDATE statements
UPDATE t SET v = 'a' WHERE k = 1 AND j = 1 AND a = 1 AND b = 1 AND w = 1;
--> error Invalid: Non PRIMARY KEY columns found in where clause: w
UPDATE t SET v = 'a' WHERE k = 1 AND k = 2 AND j = 1 AND a = 1 AND b = 1;
--> error Invalid: k cannot be restricted by more than one relation if it includes an Equal
UPDATE t SET v = 'a' WHERE k = 1 AND j = 1 AND a CONTAINS 1;
--> error Invalid: Cannot use UPDATE with CONTAINS
UPDATE t SET a = 2 WHERE k = 1 AND j = 1 AND a = 1 AND b = 1;
--> error Invalid: PRIMARY KEY part a found in SET part
UPDATE t SET x = 2 WHERE k = 1 AND j = 1 AND a = 1 AND b = 1;
--> error Invalid: Undefined column name x in table writes.t
UPDATE t SET w = 1, w = 2 WHERE k = 1 AND j = 1 AND a = 1 AND b = 1;
--> error Syntax: Multiple incompatible setting of column w
UPDATE t SET w = w + 1 WHERE k = 1 AND j = 1 AND a = 1 AND b = 1;
--> error Invalid: Invalid operation (w = w + 1) for non counter column w
UPDATE t SET w = w - 1 WHERE k = 1 AND j = 1 AND a = 1 AND b = 1;
--> error Invalid: Invalid operation (w = w - 1) for non counter column w
UPDATE t SET w = v + 1 WHERE k = 1 AND j = 1 AND a = 1 AND b = 1;
--> error Syntax: Only expressions of the form X = X +<value> are supported.
UPDATE t SET w = 1 + w WHERE k = 1 AND j = 1 AND a = 1 AND b = 1;
--> error Invalid: Invalid operation (w = 1 - w) for non list column w
UPDATE t SET w[0] = 1 WHERE k = 1 AND j = 1 AND a = 1 AND b = 1;
--> error Invalid: Invalid operation (w[0] = 1) for non collection column w
UPDATE t SET w.f = 1 WHERE k = 1 AND j = 1 AND a = 1 AND b = 1;
--> error Invalid: Invalid operation (w.f = 1) for non-UDT column w
DELETE FROM t WHERE k = 1;
--> error Invalid: Some partition key parts are missing: j
DELETE FROM t WHERE k = 1 AND j = 1 AND b = 1;
--> error Invalid: PRIMARY KEY column "b" cannot be restricted as preceding column "a" is not restricted
DELETE FROM t WHERE k = 1 AND j = 1 AND v = 'a';
--> error Invalid: Non PRIMARY KEY columns found in where clause: v
DELETE FROM t WHERE k = 1 AND j = 1 AND a > 1 AND b = 1;
--> error Invalid: Clustering column "b" cannot be restricted (preceding column "a" is restricted by a non-EQ relation)
DELETE v FROM t WHERE k = 1 AND j = 1;
--> error Invalid: Range deletions are not supported for specific columns
DELETE v FROM t WHERE k = 1 AND j = 1 AND a = 1 AND b > 1;
--> error Invalid: Range deletions are not supported for specific columns
DELETE a FROM t WHERE k = 1 AND j = 1 AND a = 1 AND b = 1;
--> error Invalid: Invalid identifier a for deletion (should not be a PRIMARY KEY part)
DELETE v[0] FROM t WHERE k = 1 AND j = 1 AND a = 1 AND b = 1;
--> error Invalid: Invalid deletion operation for non collection column v
DELETE v.f FROM t WHERE k = 1 AND j = 1 AND a = 1 AND b = 1;
--> error Invalid: Invalid field deletion operation for non-UDT column v
DELETE FROM t WHERE k = 1 AND j = 1 AND a = null;
--> error Invalid: Invalid null value in condition for column a
DELETE FROM t USING TTL 1 WHERE k = 1 AND j = 1;
--> error Syntax: line 1:20 mismatched input 'TTL' expecting K_TIMESTAMP (DELETE FROM t USING [TTL]...)
DELETE FROM t;
--> error Syntax: line 1:13 mismatched input ';' expecting K_WHERE
--! bind unset
DELETE FROM t WHERE k = ? AND j = 1;
--> error Invalid: Invalid unset value for column k
--! bind unset
DELETE FROM t WHERE k = 1 AND j = 1 AND a = ?;
--> error Invalid: Invalid unset value for column a
CREATE TABLE named (k text PRIMARY KEY);
INSERT INTO named (k) VALUES ('');
--> error Invalid: Key may not be empty
SELECT * FROM named WHERE k = '';
--> error Invalid: Key may not be empty
