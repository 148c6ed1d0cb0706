-- Refusals whose words depend on where in a statement the fault is.
CREATE TYPE point (x int, y int);
CREATE TABLE t (k int, c int, d int, v int, tu tuple<int, int>, p frozen<point>, m map<int, int>, l list<int>,
  ve vector<float, 2>, da date, ts timestamp, PRIMARY KEY (k, c, d));
INSERT INTO t (k, c, d, m) VALUES (1, 1, 1, {1: 1});
--! bind 1, unset
UPDATE t SET tu = (?, ?) WHERE k = 1 AND c = 1 AND d = 1;
--> error Invalid: Invalid unset value for tuple field number 1
--! bind unset
UPDATE t SET p = {y: ?} WHERE k = 1 AND c = 1 AND d = 1;
--> error Invalid: Invalid unset value for field 'y' of user defined type point
--! bind unset
SELECT v FROM t WHERE k = 1 AND (c, d) = ?;
--> error Invalid: Invalid unset value for tuple (c,d)
--! bind unset
SELECT v FROM t WHERE k = 1 AND (c, d) > ?;
--> error Invalid: Invalid unset value for tuple (c,d)
--! bind unset
SELECT v FROM t WHERE k = 1 AND (c, d) IN ?;
--> error Invalid: Invalid unset value for in(c,d)
--! bind unset
SELECT v FROM t WHERE k = 1 AND (c, d) = (1, ?);
--> error Invalid: Invalid unset value for tuple field number 1
--! bind unset
SELECT v FROM t WHERE k = 1 AND c IN (1, ?);
--> error Invalid: Invalid unset value for column c
--! bind unset
SELECT m[?] FROM t;
--> error Invalid: Invalid unset value for element selection on m
--! bind unset
UPDATE t SET v = 1 WHERE k = 1 AND c = 1 AND d = 1 IF v = ?;
--> error Invalid: Invalid 'unset' value in condition
--! bind unset
UPDATE t SET v = 1 WHERE k = 1 AND c = 1 AND d = 1 IF v IN ?;
--> error Invalid: Invalid 'unset' value in condition
BEGIN BATCH UPDATE t SET v = 1 WHERE k = 1 AND c = 1 AND d = 1 IF v = 1
  UPDATE t SET v = 2 WHERE k = 1 AND c = 1 AND d = 1 IF EXISTS APPLY BATCH;
--> error Invalid: Cannot mix IF conditions and IF EXISTS for the same row
BEGIN BATCH UPDATE t SET v = 1 WHERE k = 1 AND c = 1 AND d = 1 IF EXISTS
  UPDATE t SET v = 2 WHERE k = 1 AND c = 1 AND d = 1 IF v = 1 APPLY BATCH;
--> error Invalid: Cannot mix IF conditions and IF NOT EXISTS for the same row
BEGIN BATCH UPDATE t SET v = 1 WHERE k = 1 AND c = 1 AND d = 1 IF v = 1
  INSERT INTO t (k, c, d) VALUES (1, 1, 1) IF NOT EXISTS APPLY BATCH;
--> error Invalid: Cannot mix IF conditions and IF NOT EXISTS for the same row
SELECT collection_sum(l, l) FROM t;
--> error Invalid: Invalid number of arguments for function system.collection_sum(numeric_set_or_list)
SELECT collection_min(l, l) FROM t;
--> error Invalid: Invalid number of arguments for function system.collection_min(numeric_set_or_list)
SELECT count(v, v) FROM t;
--> error Invalid: Invalid number of arguments in call to function system.count: 1 required but 2 provided
SELECT similarity_cosine(ve) FROM t;
--> error Invalid: Invalid number of arguments for function system.similarity_cosine(vector<float, n>, vector<float, n>)
SELECT token(k, c) FROM t;
--> error Invalid: Invalid number of arguments in call to function system.token: 1 required but 2 provided
SELECT floor(da, 1h) FROM t;
--> system.floor(da, 1h) date
--> null
SELECT v FROM t WHERE k = missing(1);
--> error Invalid: Unknown function missing called
UPDATE t SET da = '+9999999-01-01' WHERE k = 1 AND c = 1 AND d = 1;
--> error Invalid: Input date +9999999-01-01 is greater than max supported date +5881580-07-11T00:00Z
UPDATE t SET da = '-9999999-01-01' WHERE k = 1 AND c = 1 AND d = 1;
--> error Invalid: Input date -9999999-01-01 is less than min supported date -5877641-06-23T00:00Z
UPDATE t SET l = ['it''s'] WHERE k = 1 AND c = 1 AND d = 1;
--> error Invalid: Invalid list literal for l: value 'it's' is not of type int
UPDATE t SET v = (point){x: 1} WHERE k = 1 AND c = 1 AND d = 1;
--> error Invalid: Cannot assign value (refusals.point){x: 1} to v of type int
ALTER TABLE t ADD bad list<point>;
--> error Invalid: Non-frozen UDTs are not allowed inside collections: list<point>
ALTER TABLE t ADD bad set<frozen<list<counter>>>;
--> error Invalid: Counters are not allowed inside collections: frozen<list<counter>>
ALTER TABLE t ADD bad counter;
--> error Configuration: refusals.t: Cannot have a counter column ("bad") in a non counter table
ALTER TABLE t WITH additional_write_policy = '0p';
--> error Configuration: Invalid value 0p for PERCENTILE option 'speculative_retry': must be between (0.0 and 100.0)
ALTER TABLE t WITH additional_write_policy = 'soon';
--> error Configuration: Invalid value soon for option 'speculative_retry'
ALTER TABLE t WITH speculative_retry = 'MAX(10p,20p)';
--> error Configuration: Invalid value MAX(10p,20p) for option 'speculative_retry': MIN()/MAX() arguments should be of different types, but both are of type PERCENTILE
ALTER TABLE t WITH speculative_retry = 'MAX(100p,20ms)';
--> error Configuration: Invalid value MAX(100p,20ms) for option 'speculative_retry'
ALTER TABLE t WITH bloom_filter_fp_chance = 2;
--> error Configuration: bloom_filter_fp_chance must be larger than 6.71E-5 and less than or equal to 1.0 (got 2.0)
ALTER TABLE t WITH min_index_interval = 64;
ALTER TABLE t WITH max_index_interval = 100;
--> error Configuration: max_index_interval must be greater than or equal to min_index_interval (128) (got 100)
ALTER TABLE t WITH caching = {'rows': 'ALL'};
--> error Configuration: Invalid caching sub-options [rows]: only 'keys' and 'rows_per_partition' are allowed
ALTER TABLE t WITH compaction = {'class': 'SizeTieredCompactionStrategy', 'tombstone_threshold': 'x'};
--> error Configuration: x is not a parsable int (base10) for tombstone_threshold
ALTER TABLE t WITH compaction = {'class': 'LeveledCompactionStrategy', 'fanout_size': 0};
--> error Configuration: fanout_size must be larger than 0, but was 0
ALTER TABLE t WITH compression = {'class': 'LZ4Compressor', 'chunk_length_in_kb': 'x'};
--> error Configuration: Invalid value for chunk_length_in_kb
ALTER KEYSPACE refusals WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 'x'};
--> error Configuration: For input string: "x"
