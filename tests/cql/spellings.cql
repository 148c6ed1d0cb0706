-- Values as Java reads them from text: in JSON strings, in constants, and in a tuple that is given as one.
CREATE TABLE t (k int PRIMARY KEY, o boolean, f float, d double, n int, big bigint, vi varint, de decimal, sm smallint,
  ti tinyint, du duration, ts timestamp, da date, tm time, u uuid, tu timeuuid, i inet, b blob, lo list<boolean>,
  mo map<boolean, float>);
INSERT INTO t JSON '{"k": 1, "o": "", "f": "", "d": "", "n": "", "big": "", "de": "", "ts": "", "u": "", "tu": "", "i": ""}';
SELECT o, f, d, n, big, de, ts, u, tu, i FROM t WHERE k = 1;
--> o boolean | f float | d double | n int | big bigint | de decimal | ts timestamp | u uuid | tu timeuuid | i inet
--> false | empty | empty | empty | empty | empty | empty | empty | empty | empty
SELECT k FROM t WHERE o = false ALLOW FILTERING;
--> k int
--> 1
INSERT INTO t JSON '{"k": 2, "lo": ["", "TRUE"], "mo": {"": "1f"}}';
UPDATE t SET o = from_json('""') WHERE k = 2;
SELECT o, lo, mo FROM t WHERE k = 2;
--> o boolean | lo list<boolean> | mo map<boolean, float>
--> false | [false, true] | {false: 1.0}
INSERT INTO t JSON '{"k": 3, "vi": ""}';
--> error Invalid: Error decoding JSON value for vi: Value '' is not a valid representation of a varint value
INSERT INTO t JSON '{"k": 3, "da": ""}';
--> error Invalid: Error decoding JSON value for da: Unable to coerce '' to a formatted date (long)
INSERT INTO t JSON '{"k": 3, "tm": ""}';
--> error Invalid: Error decoding JSON value for tm: (TimeType) Unable to coerce '' to a formatted time (long)
INSERT INTO t JSON '{"k": 3, "b": ""}';
--> error Invalid: Error decoding JSON value for b: Value '' is not a valid blob representation: String representation of blob is missing 0x prefix:
INSERT INTO t JSON '{"k": 3, "b": "0xabc"}';
--> error Invalid: Error decoding JSON value for b: Value '0xabc' is not a valid blob representation: cannot parse 'abc' as hex bytes
INSERT INTO t JSON '{"k": 3, "lo": ""}';
--> error Invalid: Error decoding JSON value for lo: Error decoding JSON string: No content to map due to end-of-input
INSERT INTO t JSON '{"k": 3, "sm": 1.5}';
--> error Invalid: Error decoding JSON value for sm: Unable to make short from '1.5'
INSERT INTO t JSON '{"k": 3, "du": "soon"}';
--> error Invalid: Unable to convert 'soon' to a duration
INSERT INTO t JSON '{"k": 3, "du": "1d2y"}';
--> error Invalid: Invalid duration. The days should be after years
INSERT INTO t JSON '{"k": 3, "du": "P1"}';
--> error Invalid: Unable to convert 'P1' to a duration
INSERT INTO t JSON '{"k": 3, "du": "1h x"}';
--> error Invalid: Unable to convert '1h x' to a duration
INSERT INTO t JSON '{"k": 3, "sm": "", "ti": "", "du": ""}';
SELECT k, sm + 1, ti + 1 FROM t WHERE k = 3;
--> k int | sm + 1 int | ti + 1 int
--> 3 | null | null
INSERT INTO t JSON '{"k": 4, "f": "1.5D", "d": " 2e1f "}';
INSERT INTO t JSON '{"k": 5, "f": "0x1.8p1", "d": "-0X.8P-1d"}';
INSERT INTO t JSON '{"k": 6, "f": "+Infinity", "d": "1.d"}';
SELECT f, d FROM t WHERE k IN (4, 5, 6);
--> f float | d double
--> 1.5 | 20.0
--> 3.0 | -0.25
--> inf | 1.0
INSERT INTO t JSON '{"k": 7, "d": "0x10"}';
--> error Invalid: Error decoding JSON value for d: Unable to make double from '0x10'
INSERT INTO t JSON '{"k": 7, "d": "1dd"}';
--> error Invalid: Error decoding JSON value for d: Unable to make double from '1dd'
INSERT INTO t JSON '{"k": 7, "d": "NaNd"}';
--> error Invalid: Error decoding JSON value for d: Unable to make double from 'NaNd'
INSERT INTO t JSON '{"k": 7, "d": "1 d"}';
--> error Invalid: Error decoding JSON value for d: Unable to make double from '1 d'
INSERT INTO t JSON '{"k": 7, "de": "1d"}';
--> error Invalid: Error decoding JSON value for de: Value '1d' is not a valid representation of a decimal value
INSERT INTO t JSON '{"k": 7, "ts": "Now"}';
SELECT k FROM t WHERE k = 7 AND ts > '2020-01-01' ALLOW FILTERING;
--> k int
--> 7

-- The last part of a short address fills the bytes that are left.
INSERT INTO t (k, i) VALUES (10, '10.1');
INSERT INTO t (k, i) VALUES (11, '10.1.300');
INSERT INTO t (k, i) VALUES (12, '16909060');
INSERT INTO t (k, i) VALUES (13, '010.001.002.003');
INSERT INTO t JSON '{"k": 14, "i": "127.65536"}';
SELECT i FROM t WHERE k IN (10, 11, 12, 13, 14);
--> i inet
--> 10.0.0.1
--> 10.1.1.44
--> 1.2.3.4
--> 10.1.2.3
--> 127.1.0.0

-- A tuple's fields stand between colons, and @ is null.
CREATE TYPE point (x int, y text);
CREATE TABLE pairs (k int, c frozen<tuple<int, int>>, mixed tuple<text, boolean, double, blob, timestamp>,
  deep tuple<int, tuple<int, int>, frozen<point>, frozen<list<int>>>, many list<frozen<tuple<int, int>>>,
  p frozen<point>, PRIMARY KEY (k, c));
INSERT INTO pairs (k, c) VALUES (1, '0:0');
INSERT INTO pairs (k, c) VALUES (1, '@:2');
INSERT INTO pairs (k, c) VALUES (1, 3);
INSERT INTO pairs (k, c) VALUES (1, '4:');
INSERT INTO pairs (k, c) VALUES (1, 0x0000000400000005ffffffff);
SELECT c FROM pairs;
--> c tuple<int, int>
--> (null, 2)
--> (0, 0)
--> (3, null)
--> (4, empty)
--> (5, null)
SELECT c FROM pairs WHERE k = 1 AND c = '0:0';
--> c tuple<int, int>
--> (0, 0)
SELECT c FROM pairs WHERE k = 1 AND c > '0:0' AND c < 5;
--> c tuple<int, int>
--> (3, null)
--> (4, empty)
SELECT c FROM pairs WHERE k = 1 AND c IN ('3', (0, 0));
--> c tuple<int, int>
--> (0, 0)
--> (3, null)
INSERT INTO pairs (k, c, mixed, deep, many)
  VALUES (2, '1:1', 'a\:b\@c::1.5d:cafe:2020-01-02 03\:04', '1:2\:3:4\:x:000000010000000400000007', ['1:2', (3, 4)]);
SELECT mixed, deep, many FROM pairs WHERE k = 2;
--> mixed tuple<text, boolean, double, blob, timestamp> | deep tuple<int, tuple<int, int>, point, list<int>> | many list<tuple<int, int>>
--> ('a:b@c', false, 1.5, 0xcafe, 2020-01-02T03:04:00.000Z) | (1, (2, 3), {x: 4, y: 'x'}, [7]) | [(1, 2), (3, 4)]
UPDATE pairs SET mixed = true WHERE k = 2 AND c = '1:1' IF many = ['1:2', '3:4'];
--> [applied] boolean
--> true
SELECT mixed, (tuple<int, text>)'1:a' FROM pairs WHERE k = 2;
--> mixed tuple<text, boolean, double, blob, timestamp> | (tuple<int, text>)'1:a' tuple<int, text>
--> ('true', null, null, null, null) | (1, 'a')
INSERT INTO pairs (k, c) VALUES (1, '1:2:3');
--> error Invalid: Invalid tuple literal: too many elements. Type frozen<tuple<int, int>> expects 2 but got 3
INSERT INTO pairs (k, c) VALUES (1, 'a:b');
--> error Invalid: Unable to make int from 'a'
INSERT INTO pairs (k, c) VALUES (1, 1.5);
--> error Invalid: Unable to make int from '1.5'
INSERT INTO pairs (k, c, deep) VALUES (1, '1:1', '1:@:@:xyz');
--> error Invalid: cannot parse 'xyz' as hex bytes
INSERT INTO pairs (k, c, p) VALUES (1, '1:1', '1:a');
--> error Invalid: Invalid STRING constant (1:a) for "p" of type frozen<point>

-- A frozen collection, such as a function gives, is no value for one that is not frozen.
CREATE TABLE sets (k int PRIMARY KEY, s set<text>, a set<ascii>, l list<int>, lv list<varint>, fs frozen<set<text>>,
  b blob);
UPDATE sets SET s = s + map_keys({'q': 1}) WHERE k = 1;
--> error Invalid: Type error: cannot assign result of function system.map_keys (type frozen<set<ascii>>) to s (type set<text>)
UPDATE sets SET s = map_keys({'q': 1}) WHERE k = 1;
--> error Invalid: Type error: cannot assign result of function system.map_keys (type frozen<set<ascii>>) to s (type set<text>)
UPDATE sets SET s = s + map_keys({'ñ': 1}) WHERE k = 1;
--> error Invalid: Type error: cannot assign result of function system.map_keys (type frozen<set<text>>) to s (type set<text>)
UPDATE sets SET s = s + map_keys((map<text, int>){'r': 1}) WHERE k = 1;
--> error Invalid: Type error: cannot assign result of function system.map_keys (type frozen<set<text>>) to s (type set<text>)
UPDATE sets SET a = a + map_keys({'q': 1}) WHERE k = 1;
--> error Invalid: Type error: cannot assign result of function system.map_keys (type frozen<set<ascii>>) to a (type set<ascii>)
UPDATE sets SET fs = map_keys({'q': 1}) WHERE k = 1;
UPDATE sets SET l = map_values({'q': 1}) WHERE k = 1;
--> error Invalid: Type error: cannot assign result of function system.map_values (type frozen<list<int>>) to l (type list<int>)
UPDATE sets SET lv = map_values({'q': 1}) WHERE k = 1;
--> error Invalid: Type error: cannot assign result of function system.map_values (type frozen<list<int>>) to lv (type list<varint>)
UPDATE sets SET b = map_values({'q': 1}) WHERE k = 1;
UPDATE sets SET s = (set<ascii>){'q'} WHERE k = 2;
UPDATE sets SET s = (frozen<set<ascii>>){'q'} WHERE k = 3;
--> error Invalid: Cannot assign value (frozen<set<ascii>>){'q'} to s of type set<text>
UPDATE sets SET fs = (set<text>){'q'} WHERE k = 3;
--> error Invalid: Cannot assign value (set<text>){'q'} to fs of type frozen<set<text>>
SELECT * FROM sets;
--> k int | a set<ascii> | b blob | fs set<text> | l list<int> | lv list<varint> | s set<text>
--> 1 | null | 0x000000010000000400000001 | {'q'} | null | null | null
--> 2 | null | null | null | null | null | {'q'}

-- A number runs into a word that starts like a hexadecimal digit.
SELECT k FROM pairs WHERE k=2AND c=(1, 1);
--> error Syntax: line 1:30 mismatched character 'N' expecting set null
SELECT k FROM pairs WHERE k=2and c=(1, 1);
--> error Syntax: line 1:30 mismatched character 'n' expecting set null
SELECT k FROM pairs WHERE k=2LIMIT 1;
--> k int
--> 2
SELECT k FROM pairs WHERE k=2 LIMIT 1ALLOW FILTERING;
--> error Syntax: line 1:38 mismatched character 'L' expecting set null
SELECT k FROM pairs WHERE k=-2AND c=(1, 1);
--> k int
SELECT k FROM pairs WHERE k=1234567AND c=(1, 1);
--> error Syntax: line 1:36 mismatched character 'N' expecting '-'
SELECT k FROM pairs WHERE k=12345678AND c=(1, 1);
--> k int
SELECT k FROM t WHERE k=99 AND d=1.5AND n=1 ALLOW FILTERING;
--> k int
SELECT k FROM t WHERE k=99 AND d=1e5AND n=1 ALLOW FILTERING;
--> error Syntax: line 1:37 mismatched character 'N' expecting set null
SELECT k FROM t WHERE k=99 AND du=1dAND n=1 ALLOW FILTERING;
--> error Syntax: line 1:37 mismatched character 'N' expecting set null
SELECT k FROM t WHERE k=99 AND du=1hAND n=1 ALLOW FILTERING;
--> k int
SELECT (int)1FROM pairs WHERE k = 2;
--> error Syntax: line 1:14 mismatched character 'R' expecting set null
