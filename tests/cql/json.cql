-- INSERT JSON and SELECT JSON.
CREATE TYPE point (x int, "Y" text);
CREATE TABLE t (k int, c int, s int STATIC, "Te" text, bi bigint, d double, de decimal, bo boolean, bl blob, ts timestamp, da date, ti time, u uuid, ip inet, du duration, l list<int>, e set<text>, m map<int, text>, mm map<frozen<list<int>>, int>, tu tuple<int, text>, p point, v vector<float, 2>, PRIMARY KEY (k, c));
INSERT INTO t JSON '{"k": 1, "C": "1", "s": 3, "\"Te\"": "a\n\"ñ\u00e9", "bi": 9007199254740993, "d": 1e3, "de": 1.10, "bo": "true", "bl": "0xcafe", "ts": "2021-03-04 05:06:07Z", "da": "2021-03-04", "ti": "01:02:03", "u": "123e4567-e89b-42d3-a456-426614174000", "ip": "1.2.3.4", "du": "1h", "l": [2, 1], "e": ["b", "a"], "m": {"2": "b", "1": "a"}, "mm": {"[1, 2]": 3}, "tu": [1, null], "p": {"x": 1, "\"Y\"": "y"}, "v": [1, 2]}';
SELECT * FROM t;
--> k int | c int | s int | Te text | bi bigint | bl blob | bo boolean | d double | da date | de decimal | du duration | e set<text> | ip inet | l list<int> | m map<int, text> | mm map<list<int>, int> | p point | ti time | ts timestamp | tu tuple<int, text> | u uuid | v VectorType(FloatType , 2)
--> 1 | 1 | 3 | 'a\n"ñé' | 9007199254740993 | 0xcafe | true | 1000.0 | 2021-03-04 | 1.1 | 0mo0d3600000000000ns | {'a', 'b'} | 1.2.3.4 | [2, 1] | {1: 'a', 2: 'b'} | {[1, 2]: 3} | {x: 1, Y: 'y'} | 01:02:03.000000000 | 2021-03-04T05:06:07.000Z | (1, null) | 123e4567-e89b-42d3-a456-426614174000 | [1.0, 2.0]
SELECT JSON * FROM t;
--> [json] text
--> '{"k": 1, "c": 1, "s": 3, "\"Te\"": "a\n\"ñé", "bi": 9007199254740993, "bl": "0xcafe", "bo": true, "d": 1000.0, "da": "2021-03-04", "de": 1.1, "du": "1h", "e": ["a", "b"], "ip": "1.2.3.4", "l": [2, 1], "m": {"1": "a", "2": "b"}, "mm": {"[1, 2]": 3}, "p": {"x": 1, "\"Y\"": "y"}, "ti": "01:02:03.000000000", "ts": "2021-03-04 05:06:07.000Z", "tu": [1, null], "u": "123e4567-e89b-42d3-a456-426614174000", "v": [1.0, 2.0]}'
SELECT JSON k AS "K", ttl(bi), l AS list, k + c, m[1] FROM t;
--> [json] text
--> '{"\"K\"": 1, "ttl(bi)": null, "list": [2, 1], "k + c": 2, "m[1]": "a"}'
INSERT INTO t JSON '{"k": 1, "c": 1, "bi": null, "ts": 5000000000}' DEFAULT UNSET;
SELECT bi, d, ts, l FROM t;
--> bi bigint | d double | ts timestamp | l list<int>
--> null | 1000.0 | 1970-02-27T20:53:20.000Z | [2, 1]
INSERT INTO t JSON '{"k": 1, "c": 1, "l": "[7]"}' DEFAULT NULL USING TTL 50;
SELECT s, d, l, ttl(l) FROM t;
--> s int | d double | l list<int> | ttl(l) list<int>
--> null | null | [7] | [50]
INSERT INTO t JSON '{"k": 1, "c": 1}' IF NOT EXISTS;
--> [applied] boolean | k int | c int | s int | Te text | bi bigint | bl blob | bo boolean | d double | da date | de decimal | du duration | e set<text> | ip inet | l list<int> | m map<int, text> | mm map<list<int>, int> | p point | ti time | ts timestamp | tu tuple<int, text> | u uuid | v VectorType(FloatType , 2)
--> false | 1 | 1 | null | null | null | null | null | null | null | null | null | null | null | [7] | null | null | null | null | null | null | null | null
--! bind '{"k": 2, "c": 2}'
INSERT INTO t JSON ?;
--! bind null
INSERT INTO t JSON ?;
--> error Invalid: Got null for INSERT JSON values
SELECT JSON DISTINCT k FROM t;
--> [json] text
--> '{"k": 1}'
--> '{"k": 2}'
INSERT INTO t JSON 'null';
--> error Invalid: Got null for INSERT JSON values
INSERT INTO t JSON '[1]';
--> error Invalid: Could not decode JSON string as a map: com.fasterxml.jackson.databind.exc.MismatchedInputException: Cannot deserialize value of type `java.util.LinkedHashMap<java.lang.Object,java.lang.Object>` from Array value (token `JsonToken.START_ARRAY`)
INSERT INTO t JSON '{"k": 1';
--> error Invalid: Could not decode JSON string as a map: com.fasterxml.jackson.core.io.JsonEOFException: Unexpected end-of-input: expected close marker for Object (start marker at [Source: REDACTED (`StreamReadFeature.INCLUDE_SOURCE_IN_LOCATION` disabled); line: 1, column: 1])
INSERT INTO t JSON '{"k": 1}';
--> error Invalid: Invalid null value in condition for column c
INSERT INTO t JSON '{"c": 1}';
--> error Invalid: Invalid null value in condition for column k
INSERT INTO t JSON '{"k": null, "c": 1}';
--> error Invalid: Invalid null value in condition for column k
INSERT INTO t JSON '{"k": 1, "s": 1}';
--> error Invalid: Invalid null value in condition for column c
INSERT INTO t JSON '{"k": 1, "c": 1, "x": 1}';
--> error Invalid: JSON values map contains unrecognized column: x
INSERT INTO t JSON '{"k": 1, "c": 1, "Te": "a"}';
--> error Invalid: JSON values map contains unrecognized column: te
INSERT INTO t JSON '{"k": 1, "c": 1, "bi": 1.5}';
--> error Invalid: Error decoding JSON value for bi: Expected a bigint value, but got a Double: 1.5
INSERT INTO t JSON '{"k": 1, "c": 1, "bi": "x"}';
--> error Invalid: Error decoding JSON value for bi: Unable to make long from 'x'
INSERT INTO t JSON '{"k": 1, "c": 1, "bi": true}';
--> error Invalid: Error decoding JSON value for bi: Expected a bigint value, but got a Boolean: true
INSERT INTO t JSON '{"k": 1, "c": 1, "bo": 1}';
--> error Invalid: Error decoding JSON value for bo: Expected a boolean value, but got a Integer: 1
INSERT INTO t JSON '{"k": 1, "c": 1, "bl": "cafe"}';
--> error Invalid: Error decoding JSON value for bl: Value 'cafe' is not a valid blob representation: String representation of blob is missing 0x prefix: cafe
INSERT INTO t JSON '{"k": 1, "c": 1, "bl": 1}';
--> error Invalid: Error decoding JSON value for bl: Value '1' is not a valid blob representation: class java.lang.Integer cannot be cast to class java.lang.String (java.lang.Integer and java.lang.String are in module java.base of loader 'bootstrap')
INSERT INTO t JSON '{"k": 1, "c": 1, "\"Te\"": 1}';
--> error Invalid: Error decoding JSON value for Te: Expected a UTF-8 string, but got a Integer: 1
INSERT INTO t JSON '{"k": 1, "c": 1, "ts": 1.5}';
--> error Invalid: Error decoding JSON value for ts: Expected a long or a datestring representation of a timestamp value, but got a Double: 1.5
INSERT INTO t JSON '{"k": 1, "c": 1, "ts": 5}';
--> error Invalid: Error decoding JSON value for ts: Expected a long or a datestring representation of a timestamp value, but got a Integer: 5
INSERT INTO t JSON '{"k": 1, "c": 1, "ts": "x"}';
--> error Invalid: Error decoding JSON value for ts: Unable to parse a date/time from 'x'
INSERT INTO t JSON '{"k": 1, "c": 1, "da": 1}';
--> error Invalid: Error decoding JSON value for da: Expected a string representation of a date value, but got a Integer: 1
INSERT INTO t JSON '{"k": 1, "c": 1, "ti": 1}';
--> error Invalid: Error decoding JSON value for ti: Expected a string representation of a time value, but got a Integer: 1
INSERT INTO t JSON '{"k": 1, "c": 1, "u": "x"}';
--> error Invalid: Error decoding JSON value for u: Unable to make UUID from 'x'
INSERT INTO t JSON '{"k": 1, "c": 1, "du": 1}';
--> error Invalid: Error decoding JSON value for du: Expected a string representation of a duration, but got a Integer: 1
INSERT INTO t JSON '{"k": 1, "c": 1, "l": 1}';
--> error Invalid: Error decoding JSON value for l: Expected a list, but got a Integer: 1
INSERT INTO t JSON '{"k": 1, "c": 1, "l": [null]}';
--> error Invalid: Error decoding JSON value for l: Invalid null element in list
INSERT INTO t JSON '{"k": 1, "c": 1, "l": ["x"]}';
--> error Invalid: Error decoding JSON value for l: Unable to make int from 'x'
INSERT INTO t JSON '{"k": 1, "c": 1, "e": {}}';
--> error Invalid: Error decoding JSON value for e: Expected a list (representing a set), but got a LinkedHashMap: {}
INSERT INTO t JSON '{"k": 1, "c": 1, "m": []}';
--> error Invalid: Error decoding JSON value for m: Expected a map, but got a ArrayList: []
INSERT INTO t JSON '{"k": 1, "c": 1, "m": {"a": "b"}}';
--> error Invalid: Error decoding JSON value for m: Unable to make int from 'a'
INSERT INTO t JSON '{"k": 1, "c": 1, "m": {"1": null}}';
--> error Invalid: Error decoding JSON value for m: Invalid null value in map
INSERT INTO t JSON '{"k": 1, "c": 1, "tu": [1]}';
--> error Invalid: Error decoding JSON value for tu: Tuple is missing items (expected 2): [1]
INSERT INTO t JSON '{"k": 1, "c": 1, "tu": [1, "a", 2]}';
--> error Invalid: Error decoding JSON value for tu: Tuple contains extra items (expected 2): [1, a, 2]
INSERT INTO t JSON '{"k": 1, "c": 1, "p": {"z": 1}}';
--> error Invalid: Error decoding JSON value for p: Unknown field 'z' in value of user defined type point
INSERT INTO t JSON '{"k": 1, "c": 1, "p": []}';
--> error Invalid: Error decoding JSON value for p: Expected a map, but got a ArrayList: []
INSERT INTO t JSON '{"k": 1, "c": 1, "v": [1]}';
--> error Invalid: Error decoding JSON value for v: List had incorrect size: expected 2 but given 1; [1]
INSERT INTO t JSON '{"k": 1, "c": 1, "d": "x"}';
--> error Invalid: Error decoding JSON value for d: Unable to make double from 'x'
INSERT INTO t JSON '{"k": 1, "c": 1, "de": []}';
--> error Invalid: Error decoding JSON value for de: Value '[]' is not a valid representation of a decimal value
