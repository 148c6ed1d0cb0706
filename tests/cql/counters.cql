-- Counters.
CREATE TABLE t (k int, c int, n counter, m counter, s counter STATIC, PRIMARY KEY (k, c));
UPDATE t SET n = n + 5 WHERE k = 1 AND c = 1;
UPDATE t SET n = n - 2, m += 7 WHERE k = 1 AND c IN (1, 2);
UPDATE t SET n = n -1, m -= -1 WHERE k = 1 AND c = 1;
UPDATE t SET s = s + 1 WHERE k = 1;
UPDATE t SET n = n + 0 WHERE k = 2 AND c = 1;
UPDATE t SET n = n + 9223372036854775807, n = n + 2 WHERE k = 3 AND c = 1;
BEGIN COUNTER BATCH UPDATE t SET n = n + 1 WHERE k = 1 AND c = 1; UPDATE t SET n = n + 1 WHERE k = 1 AND c = 1; UPDATE t SET m = m + 1 WHERE k = 2 AND c = 1 APPLY BATCH;
--! bind unset, 4L
UPDATE t SET n = n + ?, m = m - ? WHERE k = 2 AND c = 1;
SELECT * FROM t;
--> k int | c int | s counter | m counter | n counter
--> 1 | 1 | 1 | 8 | 4
--> 1 | 2 | 1 | 7 | -2
--> 2 | 1 | null | -3 | 0
--> 3 | 1 | null | null | -9223372036854775807
SELECT sum(n), max(m), avg(n), count(m) FROM t WHERE k = 1;
--> system.sum(n) counter | system.max(m) counter | system.avg(n) counter | system.count(m) bigint
--> 2 | 8 | 1 | 2
SELECT n + 1, - n, abs(n), cast(n AS text), cast(n AS int), counter_as_blob(n), to_json(n) FROM t WHERE k = 1;
--> n + 1 bigint | -n counter | system.abs(n) counter | cast(n as text) text | cast(n as int) int | system.counter_as_blob(n) blob | system.to_json(n) text
--> 5 | -4 | 4 | '4' | 4 | 0x0000000000000004 | '4'
--> -1 | 2 | 2 | '-2' | -2 | 0xfffffffffffffffe | '-2'
SELECT k, c FROM t WHERE n > 0 ALLOW FILTERING;
--> k int | c int
--> 1 | 1
DELETE m FROM t WHERE k = 1 AND c = 1;
DELETE FROM t WHERE k = 1 AND c = 2;
DELETE FROM t WHERE k = 3;
SELECT * FROM t;
--> k int | c int | s counter | m counter | n counter
--> 1 | 1 | 1 | null | 4
--> 2 | 1 | null | -3 | 0
SELECT flags FROM system_schema.tables WHERE keyspace_name = 'counters';
--> flags set<text>
--> {'compound', 'counter'}

INSERT INTO t (k, c, n) VALUES (1, 1, 1);
--> error Invalid: INSERT statements are not allowed on counter tables, use UPDATE instead
UPDATE t SET n = 1 WHERE k = 1 AND c = 1;
--> error Invalid: Cannot set the value of counter column n (counters can only be incremented/decremented, not set)
UPDATE t SET n = m + 1 WHERE k = 1 AND c = 1;
--> error Syntax: Only expressions of the form X = X +<value> are supported.
UPDATE t SET n = n + null WHERE k = 1 AND c = 1;
--> error Invalid: Invalid null value for counter increment/decrement
UPDATE t SET n = n + 1.5 WHERE k = 1 AND c = 1;
--> error Invalid: Invalid FLOAT constant (1.5) for "n" of type counter
UPDATE t SET n = n - -9223372036854775808 WHERE k = 1 AND c = 1;
--> error Invalid: The negation of -9223372036854775808 overflows supported counter precision (signed 8 bytes integer)
UPDATE t USING TTL 1 SET n = n + 1 WHERE k = 1 AND c = 1;
--> error Invalid: Cannot provide custom TTL for counter updates
UPDATE t USING TIMESTAMP 1 SET n = n + 1 WHERE k = 1 AND c = 1;
--> error Invalid: Cannot provide custom timestamp for counter updates
UPDATE t SET n = n + 1 WHERE k = 1 AND c = 1 IF n = 1;
--> error Invalid: Conditions on counters are not supported
UPDATE t SET n = n + 1 WHERE k = 1 AND c = 1 IF EXISTS;
--> error Invalid: Conditional updates are not supported on counter tables
--! bind null
UPDATE t SET n = n + ? WHERE k = 1 AND c = 1;
--> error Invalid: Invalid null value for counter increment
--! consistency ANY
UPDATE t SET n = n + 1 WHERE k = 1 AND c = 1;
--> error Invalid: Consistency level ANY is not yet supported for counter table t
ALTER TABLE t ADD v int;
--> error Configuration: counters.t: Cannot have a non counter column ("v") in a counter table
ALTER TABLE t ADD o counter;
ALTER TABLE t DROP o;
ALTER TABLE t ADD o counter;
--> error Invalid: Cannot re-add previously dropped counter column o
ALTER TABLE t WITH default_time_to_live = 1;
--> error Invalid: Cannot set default_time_to_live on a table with counters
CREATE INDEX ON t (n);
--> error Invalid: Secondary indexes on counter tables aren't supported
