-- The order of each type as a clustering column, both ways, and as a partition key.

CREATE TABLE t0 (k int, a int, d int, PRIMARY KEY (k, a, d)) WITH CLUSTERING ORDER BY (a ASC, d DESC);
BEGIN BATCH INSERT INTO t0 (k, a, d) VALUES (0, 0, 0) INSERT INTO t0 (k, a, d) VALUES (1, 0, 0) INSERT INTO t0 (k, a, d) VALUES (0, -1, 0) INSERT INTO t0 (k, a, d) VALUES (1, 0, -1) INSERT INTO t0 (k, a, d) VALUES (0, 2147483647, 0) INSERT INTO t0 (k, a, d) VALUES (1, 0, 2147483647) INSERT INTO t0 (k, a, d) VALUES (0, -2147483648, 0) INSERT INTO t0 (k, a, d) VALUES (1, 0, -2147483648) INSERT INTO t0 (k, a, d) VALUES (0, blob_as_int(0x), 0) INSERT INTO t0 (k, a, d) VALUES (1, 0, blob_as_int(0x)) APPLY BATCH;
SELECT a FROM t0 WHERE k = 0;
--> a int
--> empty
--> -2147483648
--> -1
--> 0
--> 2147483647
SELECT d FROM t0 WHERE k = 1;
--> d int
--> 2147483647
--> 0
--> -1
--> -2147483648
--> empty
SELECT d FROM t0 WHERE k = 1 AND a = 0 AND d > -1;
--> d int
--> 2147483647
--> 0

CREATE TABLE t1 (k int, a text, d text, PRIMARY KEY (k, a, d)) WITH CLUSTERING ORDER BY (a ASC, d DESC);
BEGIN BATCH INSERT INTO t1 (k, a, d) VALUES (0, '', '') INSERT INTO t1 (k, a, d) VALUES (1, '', '') INSERT INTO t1 (k, a, d) VALUES (0, 'a', '') INSERT INTO t1 (k, a, d) VALUES (1, '', 'a') INSERT INTO t1 (k, a, d) VALUES (0, 'ab', '') INSERT INTO t1 (k, a, d) VALUES (1, '', 'ab') INSERT INTO t1 (k, a, d) VALUES (0, 'B', '') INSERT INTO t1 (k, a, d) VALUES (1, '', 'B') INSERT INTO t1 (k, a, d) VALUES (0, 'ñ', '') INSERT INTO t1 (k, a, d) VALUES (1, '', 'ñ') INSERT INTO t1 (k, a, d) VALUES (0, '😀', '') INSERT INTO t1 (k, a, d) VALUES (1, '', '😀') INSERT INTO t1 (k, a, d) VALUES (0, '￮', '') INSERT INTO t1 (k, a, d) VALUES (1, '', '￮') APPLY BATCH;
SELECT a FROM t1 WHERE k = 0;
--> a text
--> ''
--> 'B'
--> 'a'
--> 'ab'
--> 'ñ'
--> '￮'
--> '😀'
SELECT d FROM t1 WHERE k = 1;
--> d text
--> '😀'
--> '￮'
--> 'ñ'
--> 'ab'
--> 'a'
--> 'B'
--> ''
SELECT d FROM t1 WHERE k = 1 AND a = '' AND d > 'a';
--> d text
--> '😀'
--> '￮'
--> 'ñ'
--> 'ab'

CREATE TABLE t2 (k int, a blob, d blob, PRIMARY KEY (k, a, d)) WITH CLUSTERING ORDER BY (a ASC, d DESC);
BEGIN BATCH INSERT INTO t2 (k, a, d) VALUES (0, 0x, 0x) INSERT INTO t2 (k, a, d) VALUES (1, 0x, 0x) INSERT INTO t2 (k, a, d) VALUES (0, 0x00, 0x) INSERT INTO t2 (k, a, d) VALUES (1, 0x, 0x00) INSERT INTO t2 (k, a, d) VALUES (0, 0x0000, 0x) INSERT INTO t2 (k, a, d) VALUES (1, 0x, 0x0000) INSERT INTO t2 (k, a, d) VALUES (0, 0x00ff, 0x) INSERT INTO t2 (k, a, d) VALUES (1, 0x, 0x00ff) INSERT INTO t2 (k, a, d) VALUES (0, 0xff, 0x) INSERT INTO t2 (k, a, d) VALUES (1, 0x, 0xff) INSERT INTO t2 (k, a, d) VALUES (0, 0x7f, 0x) INSERT INTO t2 (k, a, d) VALUES (1, 0x, 0x7f) INSERT INTO t2 (k, a, d) VALUES (0, 0x01, 0x) INSERT INTO t2 (k, a, d) VALUES (1, 0x, 0x01) APPLY BATCH;
SELECT a FROM t2 WHERE k = 0;
--> a blob
--> 0x
--> 0x00
--> 0x0000
--> 0x00ff
--> 0x01
--> 0x7f
--> 0xff
SELECT d FROM t2 WHERE k = 1;
--> d blob
--> 0xff
--> 0x7f
--> 0x01
--> 0x00ff
--> 0x0000
--> 0x00
--> 0x
SELECT d FROM t2 WHERE k = 1 AND a = 0x AND d > 0x00;
--> d blob
--> 0xff
--> 0x7f
--> 0x01
--> 0x00ff
--> 0x0000

CREATE TABLE t3 (k int, a varint, d varint, PRIMARY KEY (k, a, d)) WITH CLUSTERING ORDER BY (a ASC, d DESC);
BEGIN BATCH INSERT INTO t3 (k, a, d) VALUES (0, 0, 0) INSERT INTO t3 (k, a, d) VALUES (1, 0, 0) INSERT INTO t3 (k, a, d) VALUES (0, -1, 0) INSERT INTO t3 (k, a, d) VALUES (1, 0, -1) INSERT INTO t3 (k, a, d) VALUES (0, 127, 0) INSERT INTO t3 (k, a, d) VALUES (1, 0, 127) INSERT INTO t3 (k, a, d) VALUES (0, 128, 0) INSERT INTO t3 (k, a, d) VALUES (1, 0, 128) INSERT INTO t3 (k, a, d) VALUES (0, -128, 0) INSERT INTO t3 (k, a, d) VALUES (1, 0, -128) INSERT INTO t3 (k, a, d) VALUES (0, -129, 0) INSERT INTO t3 (k, a, d) VALUES (1, 0, -129) INSERT INTO t3 (k, a, d) VALUES (0, 99999999999999999999, 0) INSERT INTO t3 (k, a, d) VALUES (1, 0, 99999999999999999999) INSERT INTO t3 (k, a, d) VALUES (0, -99999999999999999999, 0) INSERT INTO t3 (k, a, d) VALUES (1, 0, -99999999999999999999) APPLY BATCH;
SELECT a FROM t3 WHERE k = 0;
--> a varint
--> -99999999999999999999
--> -129
--> -128
--> -1
--> 0
--> 127
--> 128
--> 99999999999999999999
SELECT d FROM t3 WHERE k = 1;
--> d varint
--> 99999999999999999999
--> 128
--> 127
--> 0
--> -1
--> -128
--> -129
--> -99999999999999999999
SELECT d FROM t3 WHERE k = 1 AND a = 0 AND d > -1;
--> d varint
--> 99999999999999999999
--> 128
--> 127
--> 0

CREATE TABLE t4 (k int, a decimal, d decimal, PRIMARY KEY (k, a, d)) WITH CLUSTERING ORDER BY (a ASC, d DESC);
BEGIN BATCH INSERT INTO t4 (k, a, d) VALUES (0, 0, 0) INSERT INTO t4 (k, a, d) VALUES (1, 0, 0) INSERT INTO t4 (k, a, d) VALUES (0, 1.0, 0) INSERT INTO t4 (k, a, d) VALUES (1, 0, 1.0) INSERT INTO t4 (k, a, d) VALUES (0, -1.5, 0) INSERT INTO t4 (k, a, d) VALUES (1, 0, -1.5) INSERT INTO t4 (k, a, d) VALUES (0, 1e-9, 0) INSERT INTO t4 (k, a, d) VALUES (1, 0, 1e-9) INSERT INTO t4 (k, a, d) VALUES (0, 10, 0) INSERT INTO t4 (k, a, d) VALUES (1, 0, 10) INSERT INTO t4 (k, a, d) VALUES (0, 9.99, 0) INSERT INTO t4 (k, a, d) VALUES (1, 0, 9.99) INSERT INTO t4 (k, a, d) VALUES (0, -1e10, 0) INSERT INTO t4 (k, a, d) VALUES (1, 0, -1e10) APPLY BATCH;
SELECT a FROM t4 WHERE k = 0;
--> a decimal
--> -1E+10
--> -1.5
--> 0
--> 1E-9
--> 1.0
--> 9.99
--> 10
SELECT d FROM t4 WHERE k = 1;
--> d decimal
--> 10
--> 9.99
--> 1.0
--> 1E-9
--> 0
--> -1.5
--> -1E+10
SELECT d FROM t4 WHERE k = 1 AND a = 0 AND d > 1.0;
--> d decimal
--> 10
--> 9.99

CREATE TABLE t5 (k int, a double, d double, PRIMARY KEY (k, a, d)) WITH CLUSTERING ORDER BY (a ASC, d DESC);
BEGIN BATCH INSERT INTO t5 (k, a, d) VALUES (0, 0.0, 0.0) INSERT INTO t5 (k, a, d) VALUES (1, 0.0, 0.0) INSERT INTO t5 (k, a, d) VALUES (0, -0.0, 0.0) INSERT INTO t5 (k, a, d) VALUES (1, 0.0, -0.0) INSERT INTO t5 (k, a, d) VALUES (0, NaN, 0.0) INSERT INTO t5 (k, a, d) VALUES (1, 0.0, NaN) INSERT INTO t5 (k, a, d) VALUES (0, Infinity, 0.0) INSERT INTO t5 (k, a, d) VALUES (1, 0.0, Infinity) INSERT INTO t5 (k, a, d) VALUES (0, -Infinity, 0.0) INSERT INTO t5 (k, a, d) VALUES (1, 0.0, -Infinity) INSERT INTO t5 (k, a, d) VALUES (0, 1e-300, 0.0) INSERT INTO t5 (k, a, d) VALUES (1, 0.0, 1e-300) INSERT INTO t5 (k, a, d) VALUES (0, -2.5, 0.0) INSERT INTO t5 (k, a, d) VALUES (1, 0.0, -2.5) APPLY BATCH;
SELECT a FROM t5 WHERE k = 0;
--> a double
--> -inf
--> -2.5
--> -0.0
--> 0.0
--> 1e-300
--> inf
--> nan
SELECT d FROM t5 WHERE k = 1;
--> d double
--> nan
--> inf
--> 1e-300
--> 0.0
--> -0.0
--> -2.5
--> -inf
SELECT d FROM t5 WHERE k = 1 AND a = 0.0 AND d > -0.0;
--> d double
--> nan
--> inf
--> 1e-300
--> 0.0

CREATE TABLE t6 (k int, a float, d float, PRIMARY KEY (k, a, d)) WITH CLUSTERING ORDER BY (a ASC, d DESC);
BEGIN BATCH INSERT INTO t6 (k, a, d) VALUES (0, 0.0, 0.0) INSERT INTO t6 (k, a, d) VALUES (1, 0.0, 0.0) INSERT INTO t6 (k, a, d) VALUES (0, -0.0, 0.0) INSERT INTO t6 (k, a, d) VALUES (1, 0.0, -0.0) INSERT INTO t6 (k, a, d) VALUES (0, NaN, 0.0) INSERT INTO t6 (k, a, d) VALUES (1, 0.0, NaN) INSERT INTO t6 (k, a, d) VALUES (0, -1, 0.0) INSERT INTO t6 (k, a, d) VALUES (1, 0.0, -1) INSERT INTO t6 (k, a, d) VALUES (0, 1, 0.0) INSERT INTO t6 (k, a, d) VALUES (1, 0.0, 1) APPLY BATCH;
SELECT a FROM t6 WHERE k = 0;
--> a float
--> -1.0
--> -0.0
--> 0.0
--> 1.0
--> nan
SELECT d FROM t6 WHERE k = 1;
--> d float
--> nan
--> 1.0
--> 0.0
--> -0.0
--> -1.0
SELECT d FROM t6 WHERE k = 1 AND a = 0.0 AND d > -0.0;
--> d float
--> nan
--> 1.0
--> 0.0

CREATE TABLE t7 (k int, a boolean, d boolean, PRIMARY KEY (k, a, d)) WITH CLUSTERING ORDER BY (a ASC, d DESC);
BEGIN BATCH INSERT INTO t7 (k, a, d) VALUES (0, true, true) INSERT INTO t7 (k, a, d) VALUES (1, true, true) INSERT INTO t7 (k, a, d) VALUES (0, false, true) INSERT INTO t7 (k, a, d) VALUES (1, true, false) APPLY BATCH;
SELECT a FROM t7 WHERE k = 0;
--> a boolean
--> false
--> true
SELECT d FROM t7 WHERE k = 1;
--> d boolean
--> true
--> false
SELECT d FROM t7 WHERE k = 1 AND a = true AND d > false;
--> d boolean
--> true

CREATE TABLE t8 (k int, a date, d date, PRIMARY KEY (k, a, d)) WITH CLUSTERING ORDER BY (a ASC, d DESC);
BEGIN BATCH INSERT INTO t8 (k, a, d) VALUES (0, '1969-12-31', '1969-12-31') INSERT INTO t8 (k, a, d) VALUES (1, '1969-12-31', '1969-12-31') INSERT INTO t8 (k, a, d) VALUES (0, '1970-01-01', '1969-12-31') INSERT INTO t8 (k, a, d) VALUES (1, '1969-12-31', '1970-01-01') INSERT INTO t8 (k, a, d) VALUES (0, 0, '1969-12-31') INSERT INTO t8 (k, a, d) VALUES (1, '1969-12-31', 0) APPLY BATCH;
SELECT a FROM t8 WHERE k = 0;
--> a date
--> -185542587187200000 ms
--> 1969-12-31
--> 1970-01-01
SELECT d FROM t8 WHERE k = 1;
--> d date
--> 1970-01-01
--> 1969-12-31
--> -185542587187200000 ms
SELECT d FROM t8 WHERE k = 1 AND a = '1969-12-31' AND d > '1970-01-01';
--> d date

CREATE TABLE t9 (k int, a time, d time, PRIMARY KEY (k, a, d)) WITH CLUSTERING ORDER BY (a ASC, d DESC);
BEGIN BATCH INSERT INTO t9 (k, a, d) VALUES (0, '00:00:00', '00:00:00') INSERT INTO t9 (k, a, d) VALUES (1, '00:00:00', '00:00:00') INSERT INTO t9 (k, a, d) VALUES (0, '23:00:00', '00:00:00') INSERT INTO t9 (k, a, d) VALUES (1, '00:00:00', '23:00:00') INSERT INTO t9 (k, a, d) VALUES (0, 1, '00:00:00') INSERT INTO t9 (k, a, d) VALUES (1, '00:00:00', 1) APPLY BATCH;
SELECT a FROM t9 WHERE k = 0;
--> a time
--> 00:00:00.000000000
--> 00:00:00.000000001
--> 23:00:00.000000000
SELECT d FROM t9 WHERE k = 1;
--> d time
--> 23:00:00.000000000
--> 00:00:00.000000001
--> 00:00:00.000000000
SELECT d FROM t9 WHERE k = 1 AND a = '00:00:00' AND d > '23:00:00';
--> d time

CREATE TABLE t10 (k int, a timestamp, d timestamp, PRIMARY KEY (k, a, d)) WITH CLUSTERING ORDER BY (a ASC, d DESC);
BEGIN BATCH INSERT INTO t10 (k, a, d) VALUES (0, -1, -1) INSERT INTO t10 (k, a, d) VALUES (1, -1, -1) INSERT INTO t10 (k, a, d) VALUES (0, 0, -1) INSERT INTO t10 (k, a, d) VALUES (1, -1, 0) INSERT INTO t10 (k, a, d) VALUES (0, 1, -1) INSERT INTO t10 (k, a, d) VALUES (1, -1, 1) INSERT INTO t10 (k, a, d) VALUES (0, '', -1) INSERT INTO t10 (k, a, d) VALUES (1, -1, '') APPLY BATCH;
SELECT a FROM t10 WHERE k = 0;
--> a timestamp
--> empty
--> 1969-12-31T23:59:59.999Z
--> 1970-01-01T00:00:00.000Z
--> 1970-01-01T00:00:00.001Z
SELECT d FROM t10 WHERE k = 1;
--> d timestamp
--> 1970-01-01T00:00:00.001Z
--> 1970-01-01T00:00:00.000Z
--> 1969-12-31T23:59:59.999Z
--> empty
SELECT d FROM t10 WHERE k = 1 AND a = -1 AND d > 0;
--> d timestamp
--> 1970-01-01T00:00:00.001Z

CREATE TABLE t11 (k int, a inet, d inet, PRIMARY KEY (k, a, d)) WITH CLUSTERING ORDER BY (a ASC, d DESC);
BEGIN BATCH INSERT INTO t11 (k, a, d) VALUES (0, '1.2.3.4', '1.2.3.4') INSERT INTO t11 (k, a, d) VALUES (1, '1.2.3.4', '1.2.3.4') INSERT INTO t11 (k, a, d) VALUES (0, '::1', '1.2.3.4') INSERT INTO t11 (k, a, d) VALUES (1, '1.2.3.4', '::1') INSERT INTO t11 (k, a, d) VALUES (0, '255.0.0.0', '1.2.3.4') INSERT INTO t11 (k, a, d) VALUES (1, '1.2.3.4', '255.0.0.0') INSERT INTO t11 (k, a, d) VALUES (0, '102:304::', '1.2.3.4') INSERT INTO t11 (k, a, d) VALUES (1, '1.2.3.4', '102:304::') APPLY BATCH;
SELECT a FROM t11 WHERE k = 0;
--> a inet
--> ::1
--> 1.2.3.4
--> 102:304::
--> 255.0.0.0
SELECT d FROM t11 WHERE k = 1;
--> d inet
--> 255.0.0.0
--> 102:304::
--> 1.2.3.4
--> ::1
SELECT d FROM t11 WHERE k = 1 AND a = '1.2.3.4' AND d > '::1';
--> d inet
--> 255.0.0.0
--> 102:304::
--> 1.2.3.4

CREATE TABLE t12 (k int, a uuid, d uuid, PRIMARY KEY (k, a, d)) WITH CLUSTERING ORDER BY (a ASC, d DESC);
BEGIN BATCH INSERT INTO t12 (k, a, d) VALUES (0, ffffffff-0000-1000-8000-000000000000, ffffffff-0000-1000-8000-000000000000) INSERT INTO t12 (k, a, d) VALUES (1, ffffffff-0000-1000-8000-000000000000, ffffffff-0000-1000-8000-000000000000) INSERT INTO t12 (k, a, d) VALUES (0, 00000000-0001-1000-8000-000000000000, ffffffff-0000-1000-8000-000000000000) INSERT INTO t12 (k, a, d) VALUES (1, ffffffff-0000-1000-8000-000000000000, 00000000-0001-1000-8000-000000000000) INSERT INTO t12 (k, a, d) VALUES (0, 00000000-0000-4000-8000-000000000000, ffffffff-0000-1000-8000-000000000000) INSERT INTO t12 (k, a, d) VALUES (1, ffffffff-0000-1000-8000-000000000000, 00000000-0000-4000-8000-000000000000) INSERT INTO t12 (k, a, d) VALUES (0, 80000000-0000-4000-0000-000000000000, ffffffff-0000-1000-8000-000000000000) INSERT INTO t12 (k, a, d) VALUES (1, ffffffff-0000-1000-8000-000000000000, 80000000-0000-4000-0000-000000000000) INSERT INTO t12 (k, a, d) VALUES (0, 00000000-0001-1000-7f00-000000000000, ffffffff-0000-1000-8000-000000000000) INSERT INTO t12 (k, a, d) VALUES (1, ffffffff-0000-1000-8000-000000000000, 00000000-0001-1000-7f00-000000000000) APPLY BATCH;
SELECT a FROM t12 WHERE k = 0;
--> a uuid
--> ffffffff-0000-1000-8000-000000000000
--> 00000000-0001-1000-7f00-000000000000
--> 00000000-0001-1000-8000-000000000000
--> 00000000-0000-4000-8000-000000000000
--> 80000000-0000-4000-0000-000000000000
SELECT d FROM t12 WHERE k = 1;
--> d uuid
--> 80000000-0000-4000-0000-000000000000
--> 00000000-0000-4000-8000-000000000000
--> 00000000-0001-1000-8000-000000000000
--> 00000000-0001-1000-7f00-000000000000
--> ffffffff-0000-1000-8000-000000000000
SELECT d FROM t12 WHERE k = 1 AND a = ffffffff-0000-1000-8000-000000000000 AND d > 00000000-0001-1000-8000-000000000000;
--> d uuid
--> 80000000-0000-4000-0000-000000000000
--> 00000000-0000-4000-8000-000000000000

CREATE TABLE t13 (k int, a timeuuid, d timeuuid, PRIMARY KEY (k, a, d)) WITH CLUSTERING ORDER BY (a ASC, d DESC);
BEGIN BATCH INSERT INTO t13 (k, a, d) VALUES (0, ffffffff-0000-1000-8000-000000000000, ffffffff-0000-1000-8000-000000000000) INSERT INTO t13 (k, a, d) VALUES (1, ffffffff-0000-1000-8000-000000000000, ffffffff-0000-1000-8000-000000000000) INSERT INTO t13 (k, a, d) VALUES (0, 00000000-0001-1000-8000-000000000000, ffffffff-0000-1000-8000-000000000000) INSERT INTO t13 (k, a, d) VALUES (1, ffffffff-0000-1000-8000-000000000000, 00000000-0001-1000-8000-000000000000) INSERT INTO t13 (k, a, d) VALUES (0, 00000000-0001-1000-7f00-000000000000, ffffffff-0000-1000-8000-000000000000) INSERT INTO t13 (k, a, d) VALUES (1, ffffffff-0000-1000-8000-000000000000, 00000000-0001-1000-7f00-000000000000) INSERT INTO t13 (k, a, d) VALUES (0, 00000000-0001-1000-8080-000000000000, ffffffff-0000-1000-8000-000000000000) INSERT INTO t13 (k, a, d) VALUES (1, ffffffff-0000-1000-8000-000000000000, 00000000-0001-1000-8080-000000000000) APPLY BATCH;
SELECT a FROM t13 WHERE k = 0;
--> a timeuuid
--> ffffffff-0000-1000-8000-000000000000
--> 00000000-0001-1000-8080-000000000000
--> 00000000-0001-1000-8000-000000000000
--> 00000000-0001-1000-7f00-000000000000
SELECT d FROM t13 WHERE k = 1;
--> d timeuuid
--> 00000000-0001-1000-7f00-000000000000
--> 00000000-0001-1000-8000-000000000000
--> 00000000-0001-1000-8080-000000000000
--> ffffffff-0000-1000-8000-000000000000
SELECT d FROM t13 WHERE k = 1 AND a = ffffffff-0000-1000-8000-000000000000 AND d > 00000000-0001-1000-8000-000000000000;
--> d timeuuid
--> 00000000-0001-1000-7f00-000000000000

CREATE TABLE t14 (k int, a frozen<list<int>>, d frozen<list<int>>, PRIMARY KEY (k, a, d)) WITH CLUSTERING ORDER BY (a ASC, d DESC);
BEGIN BATCH INSERT INTO t14 (k, a, d) VALUES (0, [], []) INSERT INTO t14 (k, a, d) VALUES (1, [], []) INSERT INTO t14 (k, a, d) VALUES (0, [1], []) INSERT INTO t14 (k, a, d) VALUES (1, [], [1]) INSERT INTO t14 (k, a, d) VALUES (0, [1, -1], []) INSERT INTO t14 (k, a, d) VALUES (1, [], [1, -1]) INSERT INTO t14 (k, a, d) VALUES (0, [-1], []) INSERT INTO t14 (k, a, d) VALUES (1, [], [-1]) INSERT INTO t14 (k, a, d) VALUES (0, [2], []) INSERT INTO t14 (k, a, d) VALUES (1, [], [2]) APPLY BATCH;
SELECT a FROM t14 WHERE k = 0;
--> a list<int>
--> []
--> [-1]
--> [1]
--> [1, -1]
--> [2]
SELECT d FROM t14 WHERE k = 1;
--> d list<int>
--> [2]
--> [1, -1]
--> [1]
--> [-1]
--> []
SELECT d FROM t14 WHERE k = 1 AND a = [] AND d > [1];
--> d list<int>
--> [2]
--> [1, -1]

CREATE TABLE t15 (k int, a frozen<set<text>>, d frozen<set<text>>, PRIMARY KEY (k, a, d)) WITH CLUSTERING ORDER BY (a ASC, d DESC);
BEGIN BATCH INSERT INTO t15 (k, a, d) VALUES (0, {}, {}) INSERT INTO t15 (k, a, d) VALUES (1, {}, {}) INSERT INTO t15 (k, a, d) VALUES (0, {'b', 'a'}, {}) INSERT INTO t15 (k, a, d) VALUES (1, {}, {'b', 'a'}) INSERT INTO t15 (k, a, d) VALUES (0, {'a'}, {}) INSERT INTO t15 (k, a, d) VALUES (1, {}, {'a'}) INSERT INTO t15 (k, a, d) VALUES (0, {'b'}, {}) INSERT INTO t15 (k, a, d) VALUES (1, {}, {'b'}) APPLY BATCH;
SELECT a FROM t15 WHERE k = 0;
--> a set<text>
--> {}
--> {'a'}
--> {'a', 'b'}
--> {'b'}
SELECT d FROM t15 WHERE k = 1;
--> d set<text>
--> {'b'}
--> {'a', 'b'}
--> {'a'}
--> {}
SELECT d FROM t15 WHERE k = 1 AND a = {} AND d > {'b', 'a'};
--> d set<text>
--> {'b'}

CREATE TABLE t16 (k int, a frozen<map<int, text>>, d frozen<map<int, text>>, PRIMARY KEY (k, a, d)) WITH CLUSTERING ORDER BY (a ASC, d DESC);
BEGIN BATCH INSERT INTO t16 (k, a, d) VALUES (0, {0: ''}, {0: ''}) INSERT INTO t16 (k, a, d) VALUES (1, {0: ''}, {0: ''}) INSERT INTO t16 (k, a, d) VALUES (0, {1: 'b'}, {0: ''}) INSERT INTO t16 (k, a, d) VALUES (1, {0: ''}, {1: 'b'}) INSERT INTO t16 (k, a, d) VALUES (0, {1: 'a', 2: 'a'}, {0: ''}) INSERT INTO t16 (k, a, d) VALUES (1, {0: ''}, {1: 'a', 2: 'a'}) APPLY BATCH;
SELECT a FROM t16 WHERE k = 0;
--> a map<int, text>
--> {0: ''}
--> {1: 'a', 2: 'a'}
--> {1: 'b'}
SELECT d FROM t16 WHERE k = 1;
--> d map<int, text>
--> {1: 'b'}
--> {1: 'a', 2: 'a'}
--> {0: ''}
SELECT d FROM t16 WHERE k = 1 AND a = {0: ''} AND d > {1: 'b'};
--> d map<int, text>

CREATE TABLE t17 (k int, a tuple<int, text>, d tuple<int, text>, PRIMARY KEY (k, a, d)) WITH CLUSTERING ORDER BY (a ASC, d DESC);
BEGIN BATCH INSERT INTO t17 (k, a, d) VALUES (0, (1, 'a'), (1, 'a')) INSERT INTO t17 (k, a, d) VALUES (1, (1, 'a'), (1, 'a')) INSERT INTO t17 (k, a, d) VALUES (0, (1, null), (1, 'a')) INSERT INTO t17 (k, a, d) VALUES (1, (1, 'a'), (1, null)) INSERT INTO t17 (k, a, d) VALUES (0, (null, 'a'), (1, 'a')) INSERT INTO t17 (k, a, d) VALUES (1, (1, 'a'), (null, 'a')) INSERT INTO t17 (k, a, d) VALUES (0, (0), (1, 'a')) INSERT INTO t17 (k, a, d) VALUES (1, (1, 'a'), (0)) INSERT INTO t17 (k, a, d) VALUES (0, (1, ''), (1, 'a')) INSERT INTO t17 (k, a, d) VALUES (1, (1, 'a'), (1, '')) APPLY BATCH;
SELECT a FROM t17 WHERE k = 0;
--> a tuple<int, text>
--> (null, 'a')
--> (0, null)
--> (1, null)
--> (1, '')
--> (1, 'a')
SELECT d FROM t17 WHERE k = 1;
--> d tuple<int, text>
--> (1, 'a')
--> (1, '')
--> (1, null)
--> (0, null)
--> (null, 'a')
SELECT d FROM t17 WHERE k = 1 AND a = (1, 'a') AND d > (1, null);
--> d tuple<int, text>
--> (1, 'a')
--> (1, '')

CREATE TABLE t18 (k int, a vector<float, 2>, d vector<float, 2>, PRIMARY KEY (k, a, d)) WITH CLUSTERING ORDER BY (a ASC, d DESC);
BEGIN BATCH INSERT INTO t18 (k, a, d) VALUES (0, [1, 2], [1, 2]) INSERT INTO t18 (k, a, d) VALUES (1, [1, 2], [1, 2]) INSERT INTO t18 (k, a, d) VALUES (0, [-1, 2], [1, 2]) INSERT INTO t18 (k, a, d) VALUES (1, [1, 2], [-1, 2]) INSERT INTO t18 (k, a, d) VALUES (0, [1, -2], [1, 2]) INSERT INTO t18 (k, a, d) VALUES (1, [1, 2], [1, -2]) APPLY BATCH;
SELECT a FROM t18 WHERE k = 0;
--> a VectorType(FloatType , 2)
--> [-1.0, 2.0]
--> [1.0, -2.0]
--> [1.0, 2.0]
SELECT d FROM t18 WHERE k = 1;
--> d VectorType(FloatType , 2)
--> [1.0, 2.0]
--> [1.0, -2.0]
--> [-1.0, 2.0]
SELECT d FROM t18 WHERE k = 1 AND a = [1, 2] AND d > [-1, 2];
--> d VectorType(FloatType , 2)
--> [1.0, 2.0]
--> [1.0, -2.0]

CREATE TABLE p (a int, b text, v int, PRIMARY KEY ((a, b)));
INSERT INTO p (a, b) VALUES (1, 'a');
INSERT INTO p (a, b) VALUES (1, '');
INSERT INTO p (a, b) VALUES (-1, 'é');
INSERT INTO p (a, b) VALUES (2, 'a long enough key to fill a block');
SELECT a, b, token(a, b) FROM p;
--> a int | b text | system.token(a, b) bigint
--> 1 | '' | -6115126023624040605
--> -1 | 'é' | -3195632352973905290
--> 1 | 'a' | 6516349416904725244
--> 2 | 'a long enough key to fill a block' | 7009193541928454434
