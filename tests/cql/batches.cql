-- Batches and their rules.
CREATE TABLE t (k int, c int, v int, l list<int>, PRIMARY KEY (k, c));
CREATE TABLE u (k int PRIMARY KEY, v int);
CREATE TABLE n (k int PRIMARY KEY, n counter);
BEGIN BATCH INSERT INTO t (k, c, v) VALUES (1, 1, 1); INSERT INTO u (k, v) VALUES (1, 1); UPDATE t SET v = 2 WHERE k = 2 AND c = 1; APPLY BATCH;
BEGIN BATCH APPLY BATCH;

-- One write time serves the whole batch, so a deletion wins and so does the greater value.
BEGIN UNLOGGED BATCH DELETE FROM t WHERE k = 3 INSERT INTO t (k, c) VALUES (3, 1) UPDATE u SET v = 9 WHERE k = 1 UPDATE u SET v = 3 WHERE k = 1 APPLY BATCH;
BEGIN BATCH USING TIMESTAMP 5 INSERT INTO u (k, v) VALUES (2, 2) USING TTL 50 APPLY BATCH;
BEGIN BATCH DELETE FROM u USING TIMESTAMP 6 WHERE k = 3 INSERT INTO u (k, v) VALUES (3, 3) USING TIMESTAMP 7 APPLY BATCH;
BEGIN BATCH UPDATE t SET l = l + [1] WHERE k = 1 AND c = 1 UPDATE t SET l = l + [2, 3] WHERE k = 1 AND c = 1 UPDATE t SET l = [0] + l WHERE k = 1 AND c = 1 APPLY BATCH;
BEGIN BATCH UPDATE t SET l[0] = 9 WHERE k = 1 AND c = 1 UPDATE t SET l = l - [3] WHERE k = 1 AND c = 1 UPDATE u SET v = 4 WHERE k = 4 APPLY BATCH;
SELECT * FROM t;
--> k int | c int | l list<int> | v int
--> 1 | 1 | [9, 1, 2] | 1
--> 2 | 1 | null | 2
SELECT * FROM u;
--> k int | v int
--> 1 | 9
--> 2 | 2
--> 4 | 4
--> 3 | 3
SELECT k, writetime(v), ttl(v) FROM u WHERE k IN (2, 3);
--> k int | writetime(v) bigint | ttl(v) int
--> 2 | 5 | 50
--> 3 | 7 | null
BEGIN UNLOGGED BATCH UPDATE n SET n = n + 1 WHERE k = 1 APPLY BATCH;
SELECT * FROM n;
--> k int | n counter
--> 1 | 1

-- Nothing of a refused batch is written.
BEGIN BATCH INSERT INTO u (k) VALUES (5) INSERT INTO u (k) VALUES (null) APPLY BATCH;
--> error Invalid: Invalid null value in condition for column k
BEGIN BATCH INSERT INTO u (k) VALUES (5) UPDATE t SET l[9] = 1 WHERE k = 1 AND c = 1 APPLY BATCH;
--> error Invalid: List index 9 out of bound, list has size 3
SELECT * FROM u WHERE k = 5;
--> k int | v int
BEGIN BATCH USING TTL 5 INSERT INTO u (k) VALUES (1) APPLY BATCH;
--> error Invalid: Global TTL on the BATCH statement is not supported.
BEGIN BATCH USING TIMESTAMP 5 INSERT INTO u (k) VALUES (1) USING TIMESTAMP 6 APPLY BATCH;
--> error Invalid: Timestamp must be set either on BATCH or individual statements
BEGIN BATCH USING TIMESTAMP 5 INSERT INTO u (k) VALUES (1) IF NOT EXISTS APPLY BATCH;
--> error Invalid: Cannot provide custom timestamp for conditional BATCH
BEGIN BATCH UPDATE n SET n = n + 1 WHERE k = 1 APPLY BATCH;
--> error Invalid: Cannot include a counter statement in a logged batch
BEGIN COUNTER BATCH INSERT INTO u (k) VALUES (1) APPLY BATCH;
--> error Invalid: Cannot include non-counter statement in a counter batch
BEGIN COUNTER BATCH USING TIMESTAMP 5 UPDATE n SET n = n + 1 WHERE k = 1 APPLY BATCH;
--> error Invalid: Cannot provide custom timestamp for counter BATCH
BEGIN UNLOGGED BATCH USING TIMESTAMP 5 UPDATE n SET n = n + 1 WHERE k = 1 APPLY BATCH;
--> error Invalid: Cannot provide custom timestamp for a BATCH containing counters
BEGIN UNLOGGED BATCH UPDATE n SET n = n + 1 WHERE k = 1 INSERT INTO u (k) VALUES (1) APPLY BATCH;
--> error Invalid: Counter and non-counter mutations cannot exist in the same batch
BEGIN BATCH INSERT INTO u (k) VALUES (1) IF NOT EXISTS INSERT INTO t (k, c) VALUES (1, 1) APPLY BATCH;
--> error Invalid: Batch with conditions cannot span multiple tables
BEGIN BATCH INSERT INTO u (k) VALUES (1) IF NOT EXISTS INSERT INTO u (k) VALUES (2) APPLY BATCH;
--> error Invalid: Batch with conditions cannot span multiple partitions
BEGIN BATCH SELECT * FROM u APPLY BATCH;
--> error Syntax: line 1:12 mismatched input 'SELECT' expecting K_APPLY (BEGIN BATCH [SELECT]...)
