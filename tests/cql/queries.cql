-- WHERE, ORDER BY and LIMIT, on clustering columns of mixed order.
CREATE TABLE t (k int, a int, b int, c int, v int, PRIMARY KEY (k, a, b, c)) WITH CLUSTERING ORDER BY (a ASC, b DESC, c ASC);
BEGIN BATCH INSERT INTO t (k, a, b, c, v) VALUES (1, 1, 1, 1, 1) INSERT INTO t (k, a, b, c, v) VALUES (1, 1, 1, 2, 2) INSERT INTO t (k, a, b, c, v) VALUES (1, 1, 2, 1, 2) INSERT INTO t (k, a, b, c, v) VALUES (1, 1, 2, 2, 0) INSERT INTO t (k, a, b, c, v) VALUES (1, 2, 1, 1, 2) INSERT INTO t (k, a, b, c, v) VALUES (1, 2, 1, 2, 0) INSERT INTO t (k, a, b, c, v) VALUES (1, 2, 2, 1, 0) INSERT INTO t (k, a, b, c, v) VALUES (1, 2, 2, 2, 1) INSERT INTO t (k, a, b, c, v) VALUES (2, 1, 1, 1, 2) INSERT INTO t (k, a, b, c, v) VALUES (2, 1, 1, 2, 0) INSERT INTO t (k, a, b, c, v) VALUES (2, 1, 2, 1, 0) INSERT INTO t (k, a, b, c, v) VALUES (2, 1, 2, 2, 1) INSERT INTO t (k, a, b, c, v) VALUES (2, 2, 1, 1, 0) INSERT INTO t (k, a, b, c, v) VALUES (2, 2, 1, 2, 1) INSERT INTO t (k, a, b, c, v) VALUES (2, 2, 2, 1, 1) INSERT INTO t (k, a, b, c, v) VALUES (2, 2, 2, 2, 2) APPLY BATCH;
SELECT a, b, c FROM t WHERE k = 1 LIMIT 3;
--> a int | b int | c int
--> 1 | 2 | 1
--> 1 | 2 | 2
--> 1 | 1 | 1
SELECT a, b, c FROM t WHERE k = 1 AND a = 1;
--> a int | b int | c int
--> 1 | 2 | 1
--> 1 | 2 | 2
--> 1 | 1 | 1
--> 1 | 1 | 2
SELECT a, b, c FROM t WHERE k = 1 AND a > 1;
--> a int | b int | c int
--> 2 | 2 | 1
--> 2 | 2 | 2
--> 2 | 1 | 1
--> 2 | 1 | 2
SELECT a, b, c FROM t WHERE k = 1 AND a >= 2 AND a <= 1;
--> a int | b int | c int
SELECT a, b, c FROM t WHERE k = 1 AND a = 1 AND b < 2;
--> a int | b int | c int
--> 1 | 1 | 1
--> 1 | 1 | 2
SELECT a, b, c FROM t WHERE k = 1 AND a = 2 AND b = 1 AND c = 2;
--> a int | b int | c int
--> 2 | 1 | 2
SELECT a, b, c FROM t WHERE k = 1 AND a IN (2, 1, 2) AND b = 1;
--> a int | b int | c int
--> 1 | 1 | 1
--> 1 | 1 | 2
--> 2 | 1 | 1
--> 2 | 1 | 2
SELECT a, b, c FROM t WHERE k = 1 AND a IN (1, 2) AND b IN (1, 2) AND c > 1;
--> a int | b int | c int
--> 1 | 2 | 2
--> 1 | 1 | 2
--> 2 | 2 | 2
--> 2 | 1 | 2
SELECT a, b, c FROM t WHERE k = 1 AND a IN ();
--> a int | b int | c int
SELECT a, b, c FROM t WHERE k = 1 AND (a, b) > (1, 1);
--> a int | b int | c int
--> 1 | 2 | 1
--> 1 | 2 | 2
--> 2 | 2 | 1
--> 2 | 2 | 2
--> 2 | 1 | 1
--> 2 | 1 | 2
SELECT a, b, c FROM t WHERE k = 1 AND (a, b, c) >= (1, 2, 2) AND (a, b) < (2, 2);
--> a int | b int | c int
--> 1 | 2 | 2
--> 2 | 1 | 1
--> 2 | 1 | 2
SELECT a, b, c FROM t WHERE k = 1 AND (a, b) <= (2, 1) AND a > 1;
--> a int | b int | c int
--> 2 | 1 | 1
--> 2 | 1 | 2
SELECT a, b, c FROM t WHERE k = 1 AND a = 1 AND (b, c) > (1, 1);
--> a int | b int | c int
--> 1 | 2 | 1
--> 1 | 2 | 2
--> 1 | 1 | 2
SELECT a, b, c FROM t WHERE k = 1 AND (a, b) = (1, 2) AND c = 1;
--> a int | b int | c int
--> 1 | 2 | 1
SELECT a, b, c FROM t WHERE k = 1 AND (a, b) IN ((2, 1), (1, 2));
--> a int | b int | c int
--> 1 | 2 | 1
--> 1 | 2 | 2
--> 2 | 1 | 1
--> 2 | 1 | 2
SELECT a, b, c FROM t WHERE k = 1 AND (a) IN ((1)) AND (b) > (1);
--> a int | b int | c int
--> 1 | 2 | 1
--> 1 | 2 | 2
SELECT a, b, c FROM t WHERE k = 1 AND (a = 1) AND ((b = 2));
--> a int | b int | c int
--> 1 | 2 | 1
--> 1 | 2 | 2
SELECT a, b, c FROM t WHERE k = 1 ORDER BY a DESC;
--> a int | b int | c int
--> 2 | 1 | 2
--> 2 | 1 | 1
--> 2 | 2 | 2
--> 2 | 2 | 1
--> 1 | 1 | 2
--> 1 | 1 | 1
--> 1 | 2 | 2
--> 1 | 2 | 1
SELECT a, b, c FROM t WHERE k = 1 ORDER BY a DESC, b ASC LIMIT 3;
--> a int | b int | c int
--> 2 | 1 | 2
--> 2 | 1 | 1
--> 2 | 2 | 2
SELECT a, b, c FROM t WHERE k = 1 AND a = 1 ORDER BY b ASC;
--> a int | b int | c int
--> 1 | 1 | 2
--> 1 | 1 | 1
--> 1 | 2 | 2
--> 1 | 2 | 1
SELECT a, b, c FROM t WHERE k = 1 AND (a, b) > (1, 1) ORDER BY a DESC;
--> a int | b int | c int
--> 2 | 1 | 2
--> 2 | 1 | 1
--> 2 | 2 | 2
--> 2 | 2 | 1
--> 1 | 2 | 2
--> 1 | 2 | 1
SELECT a, b, c FROM t WHERE k = 1 AND a IN (1, 2) AND b = 2 ORDER BY a DESC;
--> a int | b int | c int
--> 2 | 2 | 2
--> 2 | 2 | 1
--> 1 | 2 | 2
--> 1 | 2 | 1
SELECT a, b, c FROM t WHERE k = 1 AND b = 1;
--> error Invalid: PRIMARY KEY column "b" cannot be restricted as preceding column "a" is not restricted
SELECT a, b, c FROM t WHERE k = 1 AND a = 1 AND c = 1;
--> error Invalid: PRIMARY KEY column "c" cannot be restricted as preceding column "b" is not restricted
SELECT a, b, c FROM t WHERE k = 1 AND a > 1 AND b = 1;
--> error Invalid: Clustering column "b" cannot be restricted (preceding column "a" is restricted by a non-EQ relation)
SELECT a, b, c FROM t WHERE k = 1 AND b = 1 AND a > 1;
--> error Invalid: PRIMARY KEY column "b" cannot be restricted (preceding column "a" is restricted by a non-EQ relation)
SELECT a, b, c FROM t WHERE k = 1 AND a = 1 AND a = 2;
--> error Invalid: a cannot be restricted by more than one relation if it includes an Equal
SELECT a, b, c FROM t WHERE k = 1 AND a IN (1, 2) AND a = 2;
--> error Invalid: a cannot be restricted by more than one relation if it includes a IN
SELECT a, b, c FROM t WHERE k = 1 AND a > 1 AND a = 2;
--> error Invalid: Column "a" cannot be restricted by both an equality and an inequality relation
SELECT a, b, c FROM t WHERE k = 1 AND a > 1 AND a >= 2;
--> error Invalid: More than one restriction was found for the start bound on a
SELECT a, b, c FROM t WHERE k = 1 AND a < 1 AND (a, b) < (2, 2);
--> error Invalid: More than one restriction was found for the end bound on a
SELECT a, b, c FROM t WHERE k = 1 AND (a, b) > (1, 1) AND b < 2;
--> error Invalid: Column "b" cannot be restricted by two inequalities not starting with the same column
SELECT a, b, c FROM t WHERE k = 1 AND (a, b) = (1, 1) AND b = 2;
--> error Invalid: b cannot be restricted by more than one relation if it includes an Equal
SELECT a, b, c FROM t WHERE k = 1 AND (b, c) = (1, 1);
--> error Invalid: PRIMARY KEY column "b" cannot be restricted as preceding column "a" is not restricted
SELECT a, b, c FROM t WHERE k = 1 AND (b, a) = (1, 1);
--> error Invalid: Clustering columns must appear in the PRIMARY KEY order in multi-column relations: (b, a) = (1, 1)
SELECT a, b, c FROM t WHERE k = 1 AND (a, c) = (1, 1);
--> error Invalid: Clustering columns must appear in the PRIMARY KEY order in multi-column relations: (a, c) = (1, 1)
SELECT a, b, c FROM t WHERE k = 1 AND (a, a) = (1, 1);
--> error Invalid: Column "a" appeared twice in a relation: (a, a) = (1, 1)
SELECT a, b, c FROM t WHERE k = 1 AND (k, a) = (1, 1);
--> error Invalid: Multi-column relations can only be applied to clustering columns but was applied to: k
SELECT a, b, c FROM t WHERE k = 1 AND (a, b) = (1);
--> error Invalid: Expected 2 elements in value tuple, but got 1: (1)
SELECT a, b, c FROM t WHERE k = 1 AND (a, b) = (1, 2, 3);
--> error Invalid: Expected 2 elements in value tuple, but got 3: (1, 2, 3)
SELECT a, b, c FROM t WHERE k = 1 AND (a, b) = (1, null);
--> error Invalid: Invalid null value for column b
SELECT a, b, c FROM t WHERE k = 1 AND (a, b) > (1, null);
--> error Invalid: Invalid null value in condition for column b
SELECT a, b, c FROM t WHERE k = 1 AND a != 1;
--> error Invalid: Unsupported "!=" relation: a != 1
SELECT a, b, c FROM t WHERE k = 1 AND (a, b) != (1, 1);
--> error Invalid: Unsupported "!=" relation: (a, b) != (1, 1)
SELECT a, b, c FROM t WHERE k = 1 AND a = null;
--> error Invalid: Invalid null value in condition for column a
SELECT a, b, c FROM t WHERE k = 1 AND a > null;
--> a int | b int | c int
--> 1 | 2 | 1
--> 1 | 2 | 2
--> 1 | 1 | 1
--> 1 | 1 | 2
--> 2 | 2 | 1
--> 2 | 2 | 2
--> 2 | 1 | 1
--> 2 | 1 | 2
SELECT a, b, c FROM t WHERE k = 1 AND a IN (1, null);
--> error Invalid: Invalid null value in condition for column a
SELECT a, b, c FROM t WHERE k = 1 AND a IS NOT NULL;
--> error Invalid: Unsupported restriction: a IS NOT NULL
SELECT a, b, c FROM t WHERE k = 1 AND a LIKE 1;
--> error Invalid: LIKE restriction is only supported on properly indexed columns. a LIKE 1 is not valid.
SELECT a, b, c FROM t WHERE k = 1 AND a CONTAINS 1;
--> error Invalid: Cannot use CONTAINS on non-collection column a
SELECT a, b, c FROM t WHERE k = 1 AND a CONTAINS KEY 1;
--> error Invalid: Cannot use CONTAINS KEY on non-map column a
SELECT a, b, c FROM t WHERE k = 1 AND a[0] = 1;
--> error Invalid: Column a cannot be used as a map
SELECT a, b, c FROM t WHERE k = 1 AND x = 1;
--> error Invalid: Undefined column name x in table queries.t
SELECT a, b, c FROM t WHERE k = 1 AND v = 1;
--> error Invalid: Cannot execute this query as it might involve data filtering and thus may have unpredictable performance. If you want to execute this query despite the performance unpredictability, use ALLOW FILTERING
SELECT a, b, c FROM t WHERE k = 1 AND a = 'x';
--> error Invalid: Invalid STRING constant (x) for "a" of type int
SELECT a, b, c FROM t WHERE k = 1 OR k = 2;
--> error Syntax: line 1:34 no viable alternative at input 'OR' (...t WHERE k = 1 [OR]...)
SELECT a, b, c FROM t WHERE k = 1 ORDER BY b;
--> error Invalid: Order by currently only supports the ordering of columns following their declared order in the PRIMARY KEY
SELECT a, b, c FROM t WHERE k = 1 ORDER BY a, b;
--> error Invalid: Unsupported order by relation
SELECT a, b, c FROM t WHERE k = 1 ORDER BY v;
--> error Invalid: Order by is currently only supported on the clustered columns of the PRIMARY KEY, got v
SELECT a, b, c FROM t WHERE k = 1 ORDER BY k;
--> error Invalid: Order by is currently only supported on the clustered columns of the PRIMARY KEY, got k
SELECT a, b, c FROM t WHERE k = 1 ORDER BY x;
--> error Invalid: Undefined column name x in table queries.t
SELECT a, b, c FROM t WHERE k = 1 AND a = 1 ORDER BY b, a;
--> error Invalid: Order by currently only supports the ordering of columns following their declared order in the PRIMARY KEY
SELECT a, b, c FROM t WHERE k = 1 LIMIT 0;
--> error Invalid: LIMIT must be strictly positive
SELECT a, b, c FROM t WHERE k = 1 LIMIT -1;
--> error Invalid: LIMIT must be strictly positive
SELECT a, b, c FROM t WHERE k = 1 LIMIT 3000000000;
--> error Invalid: Unable to make int from '3000000000'
SELECT a, b, c FROM t WHERE k = 1 PER PARTITION LIMIT 0;
--> error Invalid: LIMIT must be strictly positive

-- Several partitions.
SELECT k, a, b, c FROM t WHERE k IN (2, 1, 3) AND a = 1 AND b = 1;
--> k int | a int | b int | c int
--> 1 | 1 | 1 | 1
--> 1 | 1 | 1 | 2
--> 2 | 1 | 1 | 1
--> 2 | 1 | 1 | 2
SELECT k, a, b, c FROM t WHERE k IN ();
--> k int | a int | b int | c int
SELECT k, a, b, c FROM t PER PARTITION LIMIT 2;
--> k int | a int | b int | c int
--> 1 | 1 | 2 | 1
--> 1 | 1 | 2 | 2
--> 2 | 1 | 2 | 1
--> 2 | 1 | 2 | 2
SELECT k, a, b, c FROM t PER PARTITION LIMIT 3 LIMIT 4;
--> k int | a int | b int | c int
--> 1 | 1 | 2 | 1
--> 1 | 1 | 2 | 2
--> 1 | 1 | 1 | 1
--> 2 | 1 | 2 | 1
SELECT k, a, b, c FROM t WHERE token(k) > token(1) LIMIT 1;
--> k int | a int | b int | c int
--> 2 | 1 | 2 | 1
SELECT k, a, b, c FROM t WHERE token(k) >= token(1) AND token(k) < token(2) LIMIT 1;
--> k int | a int | b int | c int
--> 1 | 1 | 2 | 1
SELECT k, a, b, c FROM t WHERE token(k) = token(2) LIMIT 1;
--> k int | a int | b int | c int
--> 2 | 1 | 2 | 1
SELECT k, a, b, c FROM t WHERE token(k) > 0 AND token(k) < 0;
--> k int | a int | b int | c int
SELECT k, a, b, c FROM t WHERE token(k) <= -9223372036854775808 PER PARTITION LIMIT 1;
--> k int | a int | b int | c int
--> 1 | 1 | 2 | 1
--> 2 | 1 | 2 | 1
SELECT k, a, b, c FROM t WHERE token(k) > 9223372036854775807;
--> k int | a int | b int | c int
SELECT k, a, b, c FROM t WHERE token(k) > token(1) AND k IN (1, 2) LIMIT 1;
--> k int | a int | b int | c int
--> 2 | 1 | 2 | 1
SELECT k, a, b, c FROM t WHERE token(k) > 1 AND token(k) > 2;
--> error Invalid: More than one restriction was found for the start bound on k
SELECT k, a, b, c FROM t WHERE token(k) = 1 AND token(k) > 2;
--> error Invalid: k cannot be restricted by more than one relation if it includes an Equal
SELECT k, a, b, c FROM t WHERE token(k) > 1 AND token(k) = 2;
--> error Invalid: Columns "k" cannot be restricted by both an equality and an inequality relation
SELECT k, a, b, c FROM t WHERE token(a) > 1;
--> error Invalid: The token() function must be applied to all partition key components or none of them
SELECT k, a, b, c FROM t WHERE token(k, a) > 1;
--> error Invalid: The token() function must contains only partition key components
SELECT k, a, b, c FROM t WHERE token(k, k) > 1;
--> error Invalid: The token() function contains duplicate partition key components
SELECT k, a, b, c FROM t WHERE token(k) > 'a';
--> error Invalid: Invalid STRING constant (a) for "partition key token" of type bigint
SELECT k, a, b, c FROM t WHERE token(k) > null;
--> error Invalid: Invalid null token value
SELECT k, a, b, c FROM t WHERE k > 1;
--> error Invalid: Cannot execute this query as it might involve data filtering and thus may have unpredictable performance. If you want to execute this query despite the performance unpredictability, use ALLOW FILTERING
SELECT k, a, b, c FROM t WHERE k = null;
--> error Invalid: Invalid null value in condition for column k
SELECT k, a, b, c FROM t WHERE a = 1;
--> error Invalid: Cannot execute this query as it might involve data filtering and thus may have unpredictable performance. If you want to execute this query despite the performance unpredictability, use ALLOW FILTERING
SELECT k, a, b, c FROM t ORDER BY a;
--> error Invalid: ORDER BY is only supported when the partition key is restricted by an EQ or an IN.
SELECT k, a, b, c FROM t WHERE k IN (1, 2) ORDER BY a;
--> error Invalid: Cannot page queries with both ORDER BY and a IN restriction on the partition key; you must either remove the ORDER BY or the IN and sort client side, or disable paging for this query
--! page 0
SELECT k, a, b, c FROM t WHERE k IN (2, 1) ORDER BY a DESC, b ASC LIMIT 6;
--> k int | a int | b int | c int
--> 1 | 2 | 1 | 2
--> 1 | 2 | 1 | 1
--> 2 | 2 | 1 | 2
--> 2 | 2 | 1 | 1
--> 1 | 2 | 2 | 2
--> 1 | 2 | 2 | 1
--! page 0
SELECT v FROM t WHERE k IN (2, 1) AND a = 1 ORDER BY b DESC;
--> v int
--> 2
--> 0
--> 0
--> 1
--> 1
--> 2
--> 2
--> 0

-- Filtering.
SELECT k, a, b, c FROM t WHERE v = 0 ALLOW FILTERING;
--> k int | a int | b int | c int
--> 1 | 1 | 2 | 2
--> 1 | 2 | 2 | 1
--> 1 | 2 | 1 | 2
--> 2 | 1 | 2 | 1
--> 2 | 1 | 1 | 2
--> 2 | 2 | 1 | 1
SELECT k, a, b, c FROM t WHERE k = 1 AND v > 0 AND v < 2 ALLOW FILTERING;
--> k int | a int | b int | c int
--> 1 | 1 | 1 | 1
--> 1 | 2 | 2 | 2
SELECT k, a, b, c FROM t WHERE k > 1 AND c = 1 AND b = 1 ALLOW FILTERING;
--> k int | a int | b int | c int
--> 2 | 1 | 1 | 1
--> 2 | 2 | 1 | 1
SELECT k, a, b, c FROM t WHERE a = 2 AND b > 1 ALLOW FILTERING;
--> k int | a int | b int | c int
--> 1 | 2 | 2 | 1
--> 1 | 2 | 2 | 2
--> 2 | 2 | 2 | 1
--> 2 | 2 | 2 | 2
SELECT k, a, b, c FROM t WHERE k = 1 AND a > 1 AND b = 1 ALLOW FILTERING;
--> k int | a int | b int | c int
--> 1 | 2 | 1 | 1
--> 1 | 2 | 1 | 2
SELECT k, a, b, c FROM t WHERE v IN (0, 5) AND c IN (1, 3) ALLOW FILTERING;
--> k int | a int | b int | c int
--> 1 | 2 | 2 | 1
--> 2 | 1 | 2 | 1
--> 2 | 2 | 1 | 1
SELECT k, a, b, c FROM t WHERE k = 1 AND (b, c) = (1, 1) ALLOW FILTERING;
--> k int | a int | b int | c int
--> 1 | 1 | 1 | 1
--> 1 | 2 | 1 | 1
SELECT k, a, b, c FROM t WHERE k = 1 AND (b, c) > (1, 1) ALLOW FILTERING;
--> error Invalid: Multi-column slice restrictions cannot be used for filtering.
SELECT k, a, b, c FROM t WHERE k = 1 AND (b, c) IN ((1, 1), (2, 2)) ALLOW FILTERING;
--> error Invalid: Multicolumn IN filters are not supported
SELECT k, a, b, c FROM t WHERE v = null ALLOW FILTERING;
--> error Invalid: Unsupported null value for column v
SELECT k, a, b, c FROM t WHERE v = 1 AND v = 2 ALLOW FILTERING;
--> error Invalid: v cannot be restricted by more than one relation if it includes an Equal
SELECT k, a, b, c FROM t WHERE v = 0 PER PARTITION LIMIT 1 ALLOW FILTERING;
--> k int | a int | b int | c int
--> 1 | 1 | 2 | 2
--> 2 | 1 | 2 | 1
SELECT k, a, b, c FROM t WHERE k = 2 AND v = 0 ORDER BY a DESC LIMIT 2 ALLOW FILTERING;
--> k int | a int | b int | c int
--> 2 | 2 | 1 | 1
--> 2 | 1 | 1 | 2
CREATE TABLE p (a int, b int, PRIMARY KEY ((a, b)));
INSERT INTO p (a, b) VALUES (1, 1);
INSERT INTO p (a, b) VALUES (1, 2);
INSERT INTO p (a, b) VALUES (2, 1);
SELECT * FROM p WHERE a = 1;
--> error Invalid: Cannot execute this query as it might involve data filtering and thus may have unpredictable performance. If you want to execute this query despite the performance unpredictability, use ALLOW FILTERING
SELECT * FROM p WHERE a = 1 ALLOW FILTERING;
--> a int | b int
--> 1 | 2
--> 1 | 1
SELECT * FROM p WHERE a IN (2, 1) AND b IN (2, 1);
--> a int | b int
--> 1 | 1
--> 1 | 2
--> 2 | 1
SELECT * FROM p WHERE a IN (2, 3) ALLOW FILTERING;
--> a int | b int
--> 2 | 1
SELECT * FROM p WHERE a = 1 AND b > 1 ALLOW FILTERING;
--> a int | b int
--> 1 | 2
SELECT * FROM p WHERE token(b, a) > 0;
--> error Invalid: The token function arguments must be in the partition key order: a, b
SELECT * FROM p WHERE token(a) > 0;
--> error Invalid: The token() function must be applied to all partition key components or none of them
SELECT * FROM p WHERE token(a, b) > 0 AND b = 1 ALLOW FILTERING;
--> a int | b int
--> 2 | 1
--> 1 | 1

-- Bound values.
--! bind [2 1], 1, 3
SELECT k, a, b, c FROM t WHERE k IN ? AND a = ? LIMIT ?;
--> k int | a int | b int | c int
--> 1 | 1 | 2 | 1
--> 1 | 1 | 2 | 2
--> 1 | 1 | 1 | 1
--! bind 0x00000004000000010000000400000002, unset
SELECT k, a, b, c FROM t WHERE k = 1 AND (a, b) = ? LIMIT ?;
--> k int | a int | b int | c int
--> 1 | 1 | 2 | 1
--> 1 | 1 | 2 | 2
--! bind null
SELECT * FROM t LIMIT ?;
--> error Invalid: Invalid null value of limit
--! bind null
SELECT * FROM t WHERE k IN ?;
--> error Invalid: Invalid null value for column k
--! bind unset
SELECT * FROM t WHERE k IN ?;
--> error Invalid: Invalid unset value for column k
--! bind unset
SELECT * FROM t WHERE k = 1 AND a > ?;
--> error Invalid: Invalid unset value for column a
--! bind unset
SELECT * FROM t WHERE v = ? ALLOW FILTERING;
--> error Invalid: Unsupported unset value for column v
--! bind 1, 2
SELECT * FROM t WHERE k = ?;
--> error Invalid: there were 1 markers(?) in CQL but 2 bound variables
