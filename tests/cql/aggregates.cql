-- Aggregates and GROUP BY.
CREATE TABLE t (k int, a int, b int, i int, d double, de decimal, vi varint, te text, ty tinyint, f float, PRIMARY KEY (k, a, b));
SELECT count(*), count(i), sum(i), avg(i), min(i), max(te), sum(d), avg(de), avg(vi), k FROM t;
--> count bigint | system.count(i) bigint | system.sum(i) int | system.avg(i) int | system.min(i) int | system.max(te) text | system.sum(d) double | system.avg(de) decimal | system.avg(vi) varint | k int
--> 0 | 0 | 0 | 0 | null | null | 0.0 | 0 | 0 | null
SELECT count(*) FROM t GROUP BY k;
--> count bigint
BEGIN BATCH INSERT INTO t (k, a, b, i, d, de, vi, te) VALUES (1, 1, 1, 2, 1.25, 1.11, 1, 'r11') INSERT INTO t (k, a, b, i, d, de, vi, te) VALUES (1, 2, 1, 3, 1.5, 1.21, 2, 'r12') INSERT INTO t (k, a, b, i, d, de, vi, te) VALUES (2, 1, 1, 3, 1.25, 2.11, 1, 'r11') INSERT INTO t (k, a, b, i, d, de, vi, te) VALUES (2, 1, 2, 4, 2.25, 2.12, 2, 'r21') INSERT INTO t (k, a, b, i, d, de, vi, te) VALUES (2, 2, 1, 5, 1.5, 2.21, 2, 'r12') INSERT INTO t (k, a, b, i, d, de, vi, te) VALUES (2, 2, 2, 6, 2.5, 2.22, 4, 'r22') INSERT INTO t (k, a, b, i, d, de, vi, te) VALUES (3, 1, 1, 4, 1.25, 3.11, 1, 'r11') INSERT INTO t (k, a, b, i, d, de, vi, te) VALUES (3, 1, 2, 5, 2.25, 3.12, 2, 'r21') INSERT INTO t (k, a, b, i, d, de, vi, te) VALUES (3, 1, 3, 6, 3.25, 3.13, 3, 'r31') INSERT INTO t (k, a, b, i, d, de, vi, te) VALUES (3, 2, 1, 7, 1.5, 3.21, 2, 'r12') INSERT INTO t (k, a, b, i, d, de, vi, te) VALUES (3, 2, 2, 8, 2.5, 3.22, 4, 'r22') INSERT INTO t (k, a, b, i, d, de, vi, te) VALUES (3, 2, 3, 9, 3.5, 3.23, 6, 'r32') APPLY BATCH;
UPDATE t SET ty = 100, f = 0.1 WHERE k = 2 AND a IN (1, 2) AND b = 1;
SELECT count(*), count(1), count(ty), sum(i), avg(i), min(i), max(i), min(te), max(d) FROM t;
--> count bigint | count bigint | system.count(ty) bigint | system.sum(i) int | system.avg(i) int | system.min(i) int | system.max(i) int | system.min(te) text | system.max(d) double
--> 12 | 12 | 2 | 62 | 5 | 2 | 9 | 'r11' | 3.5
SELECT sum(d), avg(d), sum(de), avg(de), sum(vi), avg(vi), sum(ty), avg(ty), sum(f), avg(f) FROM t;
--> system.sum(d) double | system.avg(d) double | system.sum(de) decimal | system.avg(de) decimal | system.sum(vi) varint | system.avg(vi) varint | system.sum(ty) tinyint | system.avg(ty) tinyint | system.sum(f) float | system.avg(f) float
--> 24.5 | 2.0416666666666665 | 30.00 | 2.51 | 30 | 2 | -56 | 100 | 0.2 | 0.1
SELECT k, a, b, count(*) AS n FROM t WHERE k = 3;
--> k int | a int | b int | n bigint
--> 3 | 1 | 1 | 6
SELECT count(*) FROM t LIMIT 1;
--> count bigint
--> 12
SELECT count(*) FROM t WHERE k IN (1, 2);
--> count bigint
--> 6
SELECT count(*) FROM t WHERE i > 4 ALLOW FILTERING;
--> count bigint
--> 7
SELECT max(i) - min(i), avg(cast(i AS double)), sum(i * 2), cast(count(*) AS text), to_json(max(i)) FROM t;
--> system.max(i) - system.min(i) int | system.avg(cast(i as double)) double | system.sum(i * 2) int | cast(count as text) text | system.to_json(system.max(i)) text
--> 7 | 5.166666666666667 | 124 | '12' | '9'
SELECT JSON count(*), max(i) FROM t;
--> [json] text
--> '{"count": 12, "system.max(i)": 9}'
SELECT max(max(i)) FROM t;
--> error Invalid: aggregate functions cannot be used as arguments of aggregate functions
SELECT sum(te) FROM t;
--> error Invalid: Invalid call to function sum, none of its type signatures match (known type signatures: system.sum : (smallint) -> smallint, system.sum : (int) -> int, system.sum : (bigint) -> bigint, system.sum : (tinyint) -> tinyint, system.sum : (counter) -> counter, system.sum : (double) -> double, system.sum : (float) -> float, system.sum : (decimal) -> decimal, system.sum : (varint) -> varint)
SELECT sum(i, i) FROM t;
--> error Invalid: Invalid call to function sum, none of its type signatures match (known type signatures: system.sum : (smallint) -> smallint, system.sum : (int) -> int, system.sum : (bigint) -> bigint, system.sum : (tinyint) -> tinyint, system.sum : (counter) -> counter, system.sum : (double) -> double, system.sum : (float) -> float, system.sum : (decimal) -> decimal, system.sum : (varint) -> varint)
SELECT max() FROM t;
--> error Invalid: Invalid number of arguments for function system.max(any)
SELECT count(*) FROM t PER PARTITION LIMIT 1;
--> error Invalid: PER PARTITION LIMIT is not allowed with aggregate queries.
SELECT k, count(*), sum(i) FROM t GROUP BY k;
--> k int | count bigint | system.sum(i) int
--> 1 | 2 | 5
--> 2 | 4 | 18
--> 3 | 6 | 39
SELECT k, a, max(b), te FROM t GROUP BY k, a;
--> k int | a int | system.max(b) int | te text
--> 1 | 1 | 1 | 'r11'
--> 1 | 2 | 1 | 'r12'
--> 2 | 1 | 2 | 'r11'
--> 2 | 2 | 2 | 'r12'
--> 3 | 1 | 3 | 'r11'
--> 3 | 2 | 3 | 'r12'
SELECT k, a, b FROM t GROUP BY k;
--> k int | a int | b int
--> 1 | 1 | 1
--> 2 | 1 | 1
--> 3 | 1 | 1
SELECT k, a, count(*) FROM t GROUP BY k, a LIMIT 3;
--> k int | a int | count bigint
--> 1 | 1 | 1
--> 1 | 2 | 1
--> 2 | 1 | 2
SELECT k, a, count(*) FROM t GROUP BY k, a PER PARTITION LIMIT 1;
--> k int | a int | count bigint
--> 1 | 1 | 1
--> 2 | 1 | 2
--> 3 | 1 | 3
SELECT k, a, b, count(*) FROM t GROUP BY k, a, b PER PARTITION LIMIT 3 LIMIT 7;
--> k int | a int | b int | count bigint
--> 1 | 1 | 1 | 1
--> 1 | 2 | 1 | 1
--> 2 | 1 | 1 | 1
--> 2 | 1 | 2 | 1
--> 2 | 2 | 1 | 1
--> 3 | 1 | 1 | 1
--> 3 | 1 | 2 | 1
SELECT a, count(*) FROM t WHERE k = 3 GROUP BY a;
--> a int | count bigint
--> 1 | 3
--> 2 | 3
SELECT b, count(*) FROM t WHERE k = 3 AND a = 1 GROUP BY b;
--> b int | count bigint
--> 1 | 1
--> 2 | 1
--> 3 | 1
SELECT a, b, count(*) FROM t WHERE k = 3 GROUP BY k, a ORDER BY a DESC;
--> a int | b int | count bigint
--> 2 | 3 | 3
--> 1 | 3 | 3
SELECT k, sum(i) FROM t WHERE k IN (3, 1) GROUP BY k;
--> k int | system.sum(i) int
--> 1 | 5
--> 3 | 39
SELECT k, count(*) FROM t WHERE i > 3 GROUP BY k ALLOW FILTERING;
--> k int | count bigint
--> 2 | 3
--> 3 | 6
SELECT DISTINCT k, count(k) FROM t GROUP BY k;
--> k int | system.count(k) bigint
--> 1 | 1
--> 2 | 1
--> 3 | 1
SELECT * FROM t WHERE k = 9 GROUP BY k;
--> k int | a int | b int | d double | de decimal | f float | i int | te text | ty tinyint | vi varint
SELECT k FROM t GROUP BY a;
--> error Invalid: Group by currently only support groups of columns following their declared order in the PRIMARY KEY
SELECT k FROM t GROUP BY k, b;
--> error Invalid: Group by currently only support groups of columns following their declared order in the PRIMARY KEY
SELECT k FROM t GROUP BY k, k;
--> error Invalid: Group by currently only support groups of columns following their declared order in the PRIMARY KEY
SELECT k FROM t GROUP BY i;
--> error Invalid: Group by is currently only supported on the columns of the PRIMARY KEY, got i
SELECT k FROM t GROUP BY x;
--> error Invalid: Undefined column name x in table aggregates.t
SELECT DISTINCT k FROM t GROUP BY k, a;
--> error Invalid: Grouping on clustering columns is not allowed for SELECT DISTINCT queries
SELECT k FROM t GROUP BY k, abs(a);
--> error Invalid: Only monotonic functions are supported in the GROUP BY clause. Got: system.abs : (int) -> int
--! page 0
SELECT k, a, count(*) FROM t WHERE k IN (2, 3) GROUP BY k, a ORDER BY a DESC LIMIT 3;
--> k int | a int | count bigint
--> 2 | 2 | 2
--> 3 | 2 | 3
--> 2 | 1 | 2
SELECT k FROM t WHERE k = max(1);
--> error Invalid: Aggregation function are not supported in the where clause

CREATE TABLE r (station int, day int, ts timestamp, v double, id timeuuid, PRIMARY KEY ((station, day), ts));
INSERT INTO r (station, day, ts, v) VALUES (1, 1, '2021-01-01 00:10Z', 1);
INSERT INTO r (station, day, ts, v) VALUES (1, 1, '2021-01-01 00:50Z', 2);
INSERT INTO r (station, day, ts, v) VALUES (1, 1, '2021-01-01 01:00Z', 4);
INSERT INTO r (station, day, ts, v) VALUES (1, 1, '2021-01-01 03:30Z', Infinity);
SELECT floor(ts, 1h), avg(v) FROM r GROUP BY station, day, floor(ts, 1h);
--> system.floor(ts, 1h) timestamp | system.avg(v) double
--> 2021-01-01T00:00:00.000Z | 1.5
--> 2021-01-01T01:00:00.000Z | 4.0
--> 2021-01-01T03:00:00.000Z | inf
SELECT min(ts), max(id), sum(v) FROM r WHERE station = 1 AND day = 1 GROUP BY floor(ts, 2h, '2020-12-31 23:00Z');
--> system.min(ts) timestamp | system.max(id) timeuuid | system.sum(v) double
--> 2021-01-01T00:10:00.000Z | null | 3.0
--> 2021-01-01T01:00:00.000Z | null | 4.0
--> 2021-01-01T03:30:00.000Z | null | inf
SELECT count(*) FROM r GROUP BY station;
--> error Invalid: Group by is not supported on only a part of the partition key
SELECT count(*) FROM r GROUP BY station, day, floor(ts, 1h), ts;
--> error Invalid: Functions are only supported on the last element of the GROUP BY clause
