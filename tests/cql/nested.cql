-- Types inside types: their literals, their JSON, their hints and their limits.
CREATE TYPE span (name text, length duration);
CREATE TYPE item (id int, tags set<text>);
CREATE TABLE t (k int PRIMARY KEY, vb vector<boolean, 2>, vl vector<bigint, 2>, vu vector<uuid, 1>, vv vector<vector<int, 2>, 2>, vt vector<text, 2>, vs vector<frozen<set<int>>, 1>, d duration, ld frozen<list<duration>>, td tuple<int, duration>, sp frozen<span>, ts tuple<int, set<int>>, sd set<decimal>, st set<timeuuid>, mi map<frozen<item>, boolean>, mt map<tuple<int, text>, blob>, mb map<blob, inet>);
INSERT INTO t (k, vb, vl, vu, vv, vt, vs) VALUES (1, [true, false], [1, -1], [00000000-0000-4000-8000-000000000001], [[1, 2], [3, 4]], ['a', ''], [{2, 1, 2}]);
SELECT JSON vb, vl, vu, vv, vt, vs FROM t;
--> [json] text
--> '{"vb": [true, false], "vl": [1, -1], "vu": ["00000000-0000-4000-8000-000000000001"], "vv": [[1, 2], [3, 4]], "vt": ["a", ""], "vs": [[1, 2]]}'
UPDATE t SET ts = (1, {3, 1, 3}), sd = {1.5, -2, 1e3}, st = {00000000-0001-1000-7f00-000000000000, 00000000-0001-1000-8000-000000000000, ffffffff-0000-1000-8000-000000000000}, mi = {{id: 1, tags: {'b', 'a'}}: true, {id: 0}: false}, mt = {(1, 'a"'): 0x01}, mb = {0xff: '::1'} WHERE k = 1;
SELECT ts, sd, st, mi, mt, mb FROM t;
--> ts tuple<int, set<int>> | sd set<decimal> | st set<timeuuid> | mi map<item, boolean> | mt map<tuple<int, text>, blob> | mb map<blob, inet>
--> (1, {1, 3}) | {-2, 1.5, 1E+3} | {ffffffff-0000-1000-8000-000000000000, 00000000-0001-1000-8000-000000000000, 00000000-0001-1000-7f00-000000000000} | {{id: 0, tags: null}: false, {id: 1, tags: {'a', 'b'}}: true} | {(1, 'a"'): 0x01} | {0xff: ::1}
SELECT JSON ts, sd, st, mi, mt, mb FROM t;
--> [json] text
--> '{"ts": [1, [1, 3]], "sd": [-2, 1.5, 1E+3], "st": ["ffffffff-0000-1000-8000-000000000000", "00000000-0001-1000-8000-000000000000", "00000000-0001-1000-7f00-000000000000"], "mi": {"{\"id\": 0, \"tags\": null}": false, "{\"id\": 1, \"tags\": [\"a\", \"b\"]}": true}, "mt": {"[1, \"a\\\"\"]": "0x01"}, "mb": {"0xff": "0:0:0:0:0:0:0:1"}}'
INSERT INTO t JSON '{"k": 2, "mi": {"{\"id\": 1, \"tags\": [\"z\", \"a\"]}": true}, "mt": {"[1, \"a\"]": "0x02"}, "vv": [[1, 2], [3, 4]], "ts": [null, [2, 1]], "sp": {"length": "1h"}}';
SELECT mi, mt, vv, ts, sp FROM t WHERE k = 2;
--> mi map<item, boolean> | mt map<tuple<int, text>, blob> | vv VectorType(VectorType(Int32Type , 2) , 2) | ts tuple<int, set<int>> | sp span
--> {{id: 1, tags: {'a', 'z'}}: true} | {(1, 'a'): 0x02} | 0x00000001000000020000000300000004 | (null, {1, 2}) | {name: null, length: 0mo0d3600000000000ns}
SELECT mi[{id: 1, tags: {'a', 'b'}}], mt[(1, 'a"')], sd[1.50], collection_min(st), collection_max(sd), map_keys(mt), map_values(mi) FROM t WHERE k = 1;
--> mi[{id: 1, tags: {'a', 'b'}}] boolean | mt[(1, 'a"')] blob | sd[1.50] decimal | system.collection_min(st) timeuuid | system.collection_max(sd) decimal | system.map_keys(mt) set<tuple<int, text>> | system.map_values(mi) list<boolean>
--> true | 0x01 | 1.5 | ffffffff-0000-1000-8000-000000000000 | 1E+3 | {(1, 'a"')} | [false, true]
UPDATE t SET vt = ['a', null] WHERE k = 3;
--> error Invalid: null is not supported inside vectors
UPDATE t SET vv = [[1, 2], [3]] WHERE k = 3;
--> error Invalid: Invalid vector literal for vv: value [3] is not of type vector<int, 2>
--! bind 0x010001
UPDATE t SET vb = ? WHERE k = 3;
--> error Invalid: Unexpected 1 extraneous bytes after vector<boolean, 2> value

-- Durations have no order, nor has what holds one.
SELECT k FROM t WHERE d > 1h ALLOW FILTERING;
--> error Invalid: Slice restrictions are not supported on duration columns
SELECT k FROM t WHERE ld > [1h] ALLOW FILTERING;
--> error Invalid: Slice restrictions are not supported on collections containing durations
SELECT k FROM t WHERE td > (1, 1h) ALLOW FILTERING;
--> error Invalid: Slice restrictions are not supported on tuples containing durations
SELECT k FROM t WHERE sp > {length: 1h} ALLOW FILTERING;
--> error Invalid: Slice restrictions are not supported on UDTs containing durations
SELECT k FROM t WHERE sp = {length: 1h} ALLOW FILTERING;
--> k int
--> 2
UPDATE t SET d = 1h WHERE k = 1 IF ld > [1h];
--> error Invalid: Slice conditions are not supported on collections containing durations
UPDATE t SET d = 1h WHERE k = 1 IF sp.length > 1h;
--> error Invalid: Slice conditions ( > ) are not supported on durations
CREATE INDEX ON t (full(ld));
--> error Invalid: Secondary indexes are not supported on collections containing durations
CREATE INDEX ON t (td);
--> error Invalid: Secondary indexes are not supported on tuples containing durations
CREATE INDEX ON t (sp);
--> error Invalid: Secondary indexes are not supported on UDTs containing durations
CREATE TABLE u (k frozen<span> PRIMARY KEY);
--> error Invalid: duration type is not supported for PRIMARY KEY column 'k'

-- A hint may give a type whose values read alike.
CREATE TABLE h (k int PRIMARY KEY, l frozen<list<varint>>, s frozen<set<text>>, m frozen<map<text, blob>>, p tuple<varint, text>, u uuid, b boolean, f float);
UPDATE h SET l = (frozen<list<int>>) [1], s = (frozen<set<ascii>>) {'a'}, m = (frozen<map<ascii, int>>) {'a': 1}, p = (tuple<int, ascii>) (1, 'a'), u = (timeuuid) 00000000-0001-1000-8000-000000000000 WHERE k = 1;
--> error Invalid: Invalid map literal for m: value 1 is not of type blob
UPDATE h SET l = (frozen<list<int>>) [1], s = (frozen<set<ascii>>) {'a'}, p = (tuple<int, ascii>) (1, 'a'), u = (timeuuid) 00000000-0001-1000-8000-000000000000 WHERE k = 1;
UPDATE h SET m = {'a': (int) 1} WHERE k = 1;
--> error Invalid: Invalid INTEGER constant (1) for "value(m)" of type blob
--! prepare
UPDATE h SET u = (timeuuid) ?, l = (frozen<list<int>>) ? WHERE k = 1;
--> markers u uuid | l list<varint>; key []
SELECT k FROM h WHERE l = [1] ALLOW FILTERING;
--> k int
--> 1
SELECT * FROM h;
--> k int | b boolean | f float | l list<varint> | m map<text, blob> | p tuple<varint, text> | s set<text> | u uuid
--> 1 | null | null | [1] | null | (1, 'a') | {'a'} | 00000000-0001-1000-8000-000000000000
UPDATE h SET s = (frozen<set<int>>) {1} WHERE k = 1;
--> error Invalid: Cannot assign value (frozen<set<int>>){1} to s of type frozen<set<text>>
UPDATE h SET p = (tuple<text, text>) ('a', 'a') WHERE k = 1;
--> error Invalid: Cannot assign value (tuple<text, text>)('a', 'a') to p of type frozen<tuple<varint, text>>
UPDATE h SET k2 = 1 WHERE k = (bigint) 1;
--> error Invalid: Undefined column name k2 in table nested.h
UPDATE h SET b = (int) 1 + (int) 1 WHERE k = 1;
--> error Invalid: the '+' operation is not supported between (int)1 and (int)1
UPDATE h SET b = int_as_blob(cast(1 AS int)) WHERE k = 1;
--> error Invalid: Type error: cannot assign result of function system.int_as_blob (type blob) to b (type boolean)
UPDATE h SET f = (float) 3 - (float) 1, b = (boolean) true WHERE k = 1;
SELECT f, f - 0.5, to_json((vector<int, 1>) [1]), to_json((tuple<int, blob>) (1, 0x01)) FROM h;
--> f float | f - 0.5 double | system.to_json((vector<int, 1>)[1]) text | system.to_json((tuple<int, blob>)(1, 0x01)) text
--> 2.0 | 1.5 | '[1]' | '[1, "0x01"]'
--! bind 1
UPDATE h SET f = cast(? AS float) WHERE k = 1;
--> error Invalid: Ambiguous call to function system.cast_as_float (can be matched by following signatures: system.cast_as_float : (int) -> float, system.cast_as_float : (counter) -> float, system.cast_as_float : (decimal) -> float, system.cast_as_float : (tinyint) -> float, system.cast_as_float : (bigint) -> float, system.cast_as_float : (double) -> float, system.cast_as_float : (smallint) -> float, system.cast_as_float : (varint) -> float): use type casts to disambiguate
--! bind 1
SELECT abs(?) FROM h;
--> error Invalid: Ambiguous call to function abs (can be matched by following signatures: system.abs : (counter) -> counter, system.abs : (decimal) -> decimal, system.abs : (bigint) -> bigint, system.abs : (double) -> double, system.abs : (varint) -> varint, system.abs : (smallint) -> smallint, system.abs : (int) -> int, system.abs : (tinyint) -> tinyint, system.abs : (float) -> float): use type casts to disambiguate
--! bind 1
SELECT -? FROM h;
--> error Invalid: Ambiguous negation: use type casts to disambiguate
SELECT collection_count([true]), collection_count([00000000-0000-4000-8000-000000000001]) FROM h;
--> system.collection_count([true]) int | system.collection_count([00000000-0000-4000-8000-000000000001]) int
--> 1 | 1
SELECT (decimal) 10 / (decimal) 4, (decimal) 100 / (decimal) 0.1, (decimal) 1e3 % (decimal) 7, exp((decimal) 0), cast((decimal) 1.5 AS double) FROM h;
--> (decimal)10 / (decimal)4 decimal | (decimal)100 / (decimal)0.1 decimal | (decimal)1e3 % (decimal)7 decimal | system.exp((decimal)0) decimal | cast((decimal)1.5 as double) double
--> 2.5 | 1E+3 | 6 | 1 | 1.5
SELECT similarity_cosine([1.0, 0.0], [0.0, 1.0]) FROM h;
--> system.similarity_cosine([1.0, 0.0], [0.0, 1.0]) float
--> 0.5

CREATE TABLE u (k int PRIMARY KEY, v frozen<int>);
--> error Syntax: frozen<> is only allowed on collections, tuples, and user-defined types (got int)
CREATE TABLE u (k int PRIMARY KEY, v vector<int, x>);
--> error Syntax: line 1:49 mismatched input 'x' expecting INTEGER (...KEY, v vector<int, [x]...)
CREATE TABLE u (k int PRIMARY KEY, v vector<int, 0>);
--> error Invalid: vectors may only have positive dimensions; given 0
CREATE TABLE u (k int PRIMARY KEY, v list<list<int>>);
--> error Invalid: Non-frozen collections are not allowed inside collections: list<list<int>>
CREATE TABLE u (k int PRIMARY KEY, v list<item>);
--> error Invalid: Non-frozen UDTs are not allowed inside collections: list<item>
CREATE TABLE u (k int PRIMARY KEY, v item);
--> error Invalid: Non-frozen UDTs with nested non-frozen collections are not supported
CREATE TABLE w (k int PRIMARY KEY, v tuple<counter>);
--> error Invalid: Counters are not allowed inside tuples
CREATE TABLE w (k int PRIMARY KEY, v set<duration>);
--> error Invalid: Durations are not allowed inside sets: set<duration>
CREATE TABLE w (k int PRIMARY KEY, v byte);
--> error Syntax: Invalid (reserved) user type name byte
CREATE TABLE w (k int PRIMARY KEY) WITH compaction = {'class': ['a']};
--> error Syntax: Invalid property value: ['a'] for property: 'class'
CREATE TABLE w (k int PRIMARY KEY) WITH compaction = {['a']: 'a'};
--> error Syntax: Invalid property name: ['a']
CREATE TABLE w (k int PRIMARY KEY) WITH caching = {'keys': 'ALL', 'keys': 'NONE'};
--> error Syntax: Multiple definition for property keys

-- Every native type from JSON.
CREATE TABLE j (k int PRIMARY KEY, a ascii, ty tinyint, si smallint, vi varint, tu timeuuid, ip inet, f float, b boolean, te text);
INSERT INTO j JSON '{"k": 1, "a": "a", "ty": -1, "si": "300", "vi": 18446744073709551615, "tu": "00000000-0001-1000-8000-000000000000", "ip": "1.2.3.4", "f": "1.5", "b": "TRUE", "te": "\u0001\t\ud83d\ude00"}';
SELECT JSON * FROM j;
--> [json] text
--> '{"k": 1, "a": "a", "b": true, "f": 1.5, "ip": "1.2.3.4", "si": 300, "te": "\u0001\t😀", "tu": "00000000-0001-1000-8000-000000000000", "ty": -1, "vi": 18446744073709551615}'
INSERT INTO j JSON '{"k": 1, "a": 1}';
--> error Invalid: Error decoding JSON value for a: Expected an ascii string, but got a Integer: 1
INSERT INTO j JSON '{"k": 1, "a": "ñ"}';
--> error Invalid: Error decoding JSON value for a: Invalid ASCII character in string literal: java.nio.charset.UnmappableCharacterException: Input length = 1
INSERT INTO j JSON '{"k": 1, "ty": 1.5}';
--> error Invalid: Error decoding JSON value for ty: Unable to make byte from '1.5'
INSERT INTO j JSON '{"k": 1, "si": true}';
--> error Invalid: Error decoding JSON value for si: Expected a short value, but got a Boolean: true
INSERT INTO j JSON '{"k": 1, "vi": 1.5}';
--> error Invalid: Error decoding JSON value for vi: Value '1.5' is not a valid representation of a varint value
INSERT INTO j JSON '{"k": 1, "vi": "x"}';
--> error Invalid: Error decoding JSON value for vi: Value 'x' is not a valid representation of a varint value
INSERT INTO j JSON '{"k": 1, "tu": 1}';
--> error Invalid: Error decoding JSON value for tu: Expected a string representation of a timeuuid, but got a Integer: 1
INSERT INTO j JSON '{"k": 1, "f": "x"}';
--> error Invalid: Error decoding JSON value for f: Unable to make float from 'x'
INSERT INTO j JSON '{"k": 1, "b": "yes"}';
--> error Invalid: Error decoding JSON value for b: Unable to make boolean from 'yes'
INSERT INTO j JSON '{"k": 1, "k": 2}';
INSERT INTO j JSON '{k: 1}';
--> error Invalid: Could not decode JSON string as a map: com.fasterxml.jackson.core.JsonParseException: Unexpected character ('k' (code 107)): was expecting double-quote to start field name
INSERT INTO j JSON '{"k": 1,}';
--> error Invalid: Could not decode JSON string as a map: com.fasterxml.jackson.core.JsonParseException: Unexpected character ('}' (code 125)): was expecting double-quote to start field name
SELECT k FROM j;
--> k int
--> 1
--> 2
