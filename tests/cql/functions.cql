-- Selectors: aliases, terms, casts, arithmetic and the native functions.
CREATE TABLE t (k int PRIMARY KEY, ty tinyint, si smallint, i int, bi bigint, f float, d double, vi varint, de decimal, te text, a ascii, ts timestamp, da date, ti time, tu timeuuid, u uuid, bo boolean, ip inet, bl blob, du duration);
INSERT INTO t (k, ty, si, i, bi, f, d, vi, de, te, a, ts, da, ti, tu, u, bo, ip, bl, du) VALUES (1, 127, -300, 7, 5000000000, 2.5, -3.75, 12345678901234567890, 10.25, 'añ', 'b', '2021-03-31 05:06:07.089Z', '2020-02-29', '13:14:15.5', 50554d6e-29bb-11e5-b345-feff819cdc9f, 123e4567-e89b-42d3-a456-426614174000, true, '::1', 0x00000009, 1mo2d);
INSERT INTO t (k) VALUES (2);
SELECT k AS "Key", i AS k, i FROM t;
--> Key int | k int | i int
--> 1 | 7 | 7
--> 2 | null | null
SELECT (int) 1, (text) 'a', (list<int>) [1], (bigint) null, (frozen<set<int>>) {} FROM t;
--> (int)1 int | (text)'a' text | (list<int>)[1] list<int> | (bigint)NULL bigint | (frozen<set<int>>){} set<int>
--> 1 | 'a' | [1] | null | {}
--> 1 | 'a' | [1] | null | {}
SELECT (i) FROM t;
--> error Invalid: Cannot infer type for term (i) in selection clause (try using a cast to force a type)
SELECT [i, k], (i, te) FROM t;
--> [i, k] list<int> | (i, te) tuple<int, text>
--> [7, 1] | (7, 'añ')
--> [null, 2] | (null, null)
SELECT (blob) i, (varint) i, (text) a FROM t;
--> (blob)i blob | (varint)i varint | (text)a text
--> 0x00000007 | 7 | 'b'
--> null | null | null
SELECT 1 FROM t;
--> error Invalid: Cannot infer type for term 1 in selection clause (try using a cast to force a type)
SELECT null FROM t;
--> error Invalid: Cannot infer type for term NULL in selection clause (try using a cast to force a type)
SELECT [1] FROM t;
--> error Invalid: Cannot infer type for term [1] in selection clause (try using a cast to force a type)
SELECT (text) i FROM t;
--> error Invalid: Cannot assign value (text)i to (text)i of type text
SELECT (int) 'a' FROM t;
--> error Invalid: Cannot assign value (int)'a' to (int)'a' of type int
SELECT i AS x, x FROM t;
--> error Invalid: Undefined column name x in table functions.t
SELECT missing(i) FROM t;
--> error Invalid: Unknown function 'missing'
SELECT other.now() FROM t;
--> error Invalid: Unknown function 'other.now'
SELECT ty + ty, ty + si, si * i, i - bi, i / 2, i % 4, -bi, - -bi FROM t;
--> ty + ty tinyint | ty + si smallint | si * i int | i - bi bigint | i / 2 int | i % 4 int | -bi bigint | --bi bigint
--> -2 | -173 | -2100 | -4999999993 | 3 | 3 | -5000000000 | 5000000000
--> null | null | null | null | null | null | null | null
SELECT i + f, bi + f, f * d, d / 0, d % 2, f / ty, -d FROM t;
--> i + f float | bi + f double | f * d double | d / 0 double | d % 2 double | f / ty float | -d double
--> 9.5 | 5000000002.5 | -9.375 | -inf | -1.75 | 0.01968504 | 3.75
--> null | null | null | null | null | null | null
SELECT vi + i, vi / 7, vi % 7, vi * d, de + f, de / 3, de % 3, de * de, -de, -vi FROM t;
--> vi + i varint | vi / 7 varint | vi % 7 varint | vi * d decimal | de + f decimal | de / 3 decimal | de % 3 decimal | de * de decimal | -de decimal | -vi varint
--> 12345678901234567897 | 1763668414462081127 | 1 | -46296295879629629587.50 | 12.75 | 3.41666666666666666666666666666667 | 1.25 | 105.0625 | -10.25 | -12345678901234567890
--> null | null | null | null | null | null | null | null | null | null
SELECT (i + 1) * 2, i + 1 * 2, i - 1 - 1, 1 + i, i + 1.5, i + 3000000000 FROM t;
--> (i + 1) * 2 int | i + 1 * 2 int | i - 1 - 1 int | 1 + i int | i + 1.5 double | i + 3000000000 bigint
--> 16 | 9 | 5 | 8 | 8.5 | 3000000007
--> null | null | null | null | null | null
SELECT te + a, a + a, te + 'x' FROM t;
--> te + a text | a + a ascii | te + 'x' text
--> 'añb' | 'bb' | 'añx'
--> null | null | null
SELECT ts + du, ts - 1h, da + 1y, da - du FROM t;
--> ts + du timestamp | ts - 1h timestamp | da + 1y date | da - du date
--> 2021-05-02T05:06:07.089Z | 2021-03-31T04:06:07.089Z | 2021-02-28 | 2020-01-27
--> null | null | null | null
SELECT i / 0 FROM t;
--> error FunctionFailure: the operation 'int / int' failed: / by zero
SELECT vi % 0 FROM t;
--> error FunctionFailure: the operation 'varint % int' failed: BigInteger divide by zero
SELECT de / 0 FROM t;
--> error FunctionFailure: the operation 'decimal / int' failed: BigInteger divide by zero
SELECT da + 1h FROM t;
--> error FunctionFailure: the operation 'date + duration' failed: The duration must have a day precision. Was: 1h
SELECT ts + 1ns FROM t;
--> error FunctionFailure: the operation 'timestamp + duration' failed: The duration must have a millisecond precision. Was: 1ns
SELECT te + i FROM t;
--> error Invalid: the '+' operation is not supported between te and i
SELECT ts + ts FROM t;
--> error Invalid: Ambiguous '+' operation with args ts and ts: use type hint to disambiguate, example '(int) ?'
SELECT -te FROM t;
--> error Invalid: Invalid call to function system._negate, none of its type signatures match (known type signatures: system."_negate" : (varint) -> varint, system."_negate" : (float) -> float, system."_negate" : (decimal) -> decimal, system."_negate" : (tinyint) -> tinyint, system."_negate" : (double) -> double, system."_negate" : (counter) -> counter, system."_negate" : (smallint) -> smallint, system."_negate" : (int) -> int, system."_negate" : (bigint) -> bigint)
SELECT 1 + 1 FROM t;
--> 1 + 1 int
--> 2
--> 2
SELECT cast(i AS text), cast(d AS int), cast(bi AS smallint), cast(f AS decimal), cast(de AS float), cast(vi AS int), cast(d AS varint), cast(de AS varint), cast(i AS double), cast(i AS int), cast(vi AS double), cast(d AS float), cast(ty AS decimal) FROM t;
--> cast(i as text) text | cast(d as int) int | cast(bi as smallint) smallint | cast(f as decimal) decimal | cast(de as float) float | cast(vi as int) int | cast(d as varint) varint | cast(de as varint) varint | cast(i as double) double | i int | cast(vi as double) double | cast(d as float) float | cast(ty as decimal) decimal
--> '7' | -3 | -3584 | 2.5 | 10.25 | -350287150 | -3 | 10 | 7.0 | 7 | 1.2345678901234567e+19 | -3.75 | 127
--> null | null | null | null | null | null | null | null | null | null | null | null | null
SELECT cast(ts AS text), cast(da AS text), cast(ti AS text), cast(tu AS text), cast(bo AS ascii), cast(ip AS text), cast(de AS text), cast(d AS text), cast(a AS text), cast(u AS text) FROM t;
--> cast(ts as text) text | cast(da as text) text | cast(ti as text) text | cast(tu as text) text | cast(bo as ascii) ascii | cast(ip as text) text | cast(de as text) text | cast(d as text) text | cast(a as text) text | cast(u as text) text
--> '2021-03-31T05:06:07.089Z' | '2020-02-29' | '13:14:15.500000000' | '50554d6e-29bb-11e5-b345-feff819cdc9f' | 'true' | '0:0:0:0:0:0:0:1' | '10.25' | '-3.75' | 'b' | '123e4567-e89b-42d3-a456-426614174000'
--> null | null | null | null | null | null | null | null | null | null
SELECT cast(ts AS date), cast(da AS timestamp), cast(tu AS timestamp), cast(tu AS date), cast(cast(d AS int) AS text) FROM t;
--> cast(ts as date) date | cast(da as timestamp) timestamp | cast(tu as timestamp) timestamp | cast(tu as date) date | cast(cast(d as int) as text) text
--> 2021-03-31 | 2020-02-29T00:00:00.000Z | 2015-07-14T00:00:18.805Z | 2015-07-14 | '-3'
--> null | null | null | null | null
SELECT cast(te AS int) FROM t;
--> error Invalid: Invalid call to function system.cast_as_int, none of its type signatures match (known type signatures: system.cast_as_int : (float) -> int, system.cast_as_int : (double) -> int, system.cast_as_int : (smallint) -> int, system.cast_as_int : (counter) -> int, system.cast_as_int : (decimal) -> int, system.cast_as_int : (varint) -> int, system.cast_as_int : (tinyint) -> int, system.cast_as_int : (bigint) -> int)
SELECT cast(bl AS text) FROM t;
--> error Invalid: Invalid call to function system.cast_as_text, none of its type signatures match (known type signatures: system.cast_as_text : (inet) -> text, system.cast_as_text : (boolean) -> text, system.cast_as_text : (ascii) -> text, system.cast_as_text : (double) -> text, system.cast_as_text : (date) -> text, system.cast_as_text : (uuid) -> text, system.cast_as_text : (time) -> text, system.cast_as_text : (timeuuid) -> text, system.cast_as_text : (int) -> text, system.cast_as_text : (decimal) -> text, system.cast_as_text : (varint) -> text, system.cast_as_text : (counter) -> text, system.cast_as_text : (timestamp) -> text, system.cast_as_text : (bigint) -> text, system.cast_as_text : (float) -> text, system.cast_as_text : (smallint) -> text, system.cast_as_text : (tinyint) -> text)
SELECT cast(i AS boolean) FROM t;
--> error Invalid: i cannot be cast to boolean
SELECT cast(te AS ascii) FROM t;
--> error Invalid: Invalid call to function system.cast_as_ascii, none of its type signatures match (known type signatures: system.cast_as_ascii : (time) -> ascii, system.cast_as_ascii : (double) -> ascii, system.cast_as_ascii : (decimal) -> ascii, system.cast_as_ascii : (date) -> ascii, system.cast_as_ascii : (timeuuid) -> ascii, system.cast_as_ascii : (counter) -> ascii, system.cast_as_ascii : (timestamp) -> ascii, system.cast_as_ascii : (uuid) -> ascii, system.cast_as_ascii : (int) -> ascii, system.cast_as_ascii : (boolean) -> ascii, system.cast_as_ascii : (smallint) -> ascii, system.cast_as_ascii : (varint) -> ascii, system.cast_as_ascii : (inet) -> ascii, system.cast_as_ascii : (bigint) -> ascii, system.cast_as_ascii : (float) -> ascii, system.cast_as_ascii : (tinyint) -> ascii)
SELECT abs(si), abs(d), abs(de), abs(vi), abs(f), round(d), round(f), round(de), round(i) FROM t;
--> system.abs(si) smallint | system.abs(d) double | system.abs(de) decimal | system.abs(vi) varint | system.abs(f) float | system.round(d) double | system.round(f) float | system.round(de) decimal | system.round(i) int
--> 300 | 3.75 | 10.25 | 12345678901234567890 | 2.5 | -4.0 | 3.0 | 10 | 7
--> null | null | null | null | null | null | null | null | null
SELECT exp(i), exp(f), log(i), log(bi), log10(bi), log(d), log10(f), exp(ty) FROM t;
--> system.exp(i) int | system.exp(f) float | system.log(i) int | system.log(bi) bigint | system.log10(bi) bigint | system.log(d) double | system.log10(f) float | system.exp(ty) tinyint
--> 1096 | 12.182494 | 1 | 22 | 9 | nan | 0.39794 | -1
--> null | null | null | null | null | null | null | null
SELECT log(de), exp(de), log10(vi) FROM t;
--> system.log(de) decimal | system.exp(de) decimal | system.log10(vi) varint
--> 2.3272777055844171850322991301211 | 28282.541920334979089893745772150 | 19
--> null | null | null
SELECT abs(te) FROM t;
--> error Invalid: Invalid call to function abs, none of its type signatures match (known type signatures: system.abs : (smallint) -> smallint, system.abs : (int) -> int, system.abs : (bigint) -> bigint, system.abs : (double) -> double, system.abs : (varint) -> varint, system.abs : (counter) -> counter, system.abs : (tinyint) -> tinyint, system.abs : (float) -> float, system.abs : (decimal) -> decimal)
SELECT abs(i, i) FROM t;
--> error Invalid: Invalid call to function abs, none of its type signatures match (known type signatures: system.abs : (smallint) -> smallint, system.abs : (int) -> int, system.abs : (bigint) -> bigint, system.abs : (double) -> double, system.abs : (varint) -> varint, system.abs : (counter) -> counter, system.abs : (tinyint) -> tinyint, system.abs : (float) -> float, system.abs : (decimal) -> decimal)
SELECT abs(-1), round(1.5), round(-1.5) FROM t;
--> system.abs(-1) int | system.round(1.5) double | system.round(-1.5) double
--> 1 | 2.0 | -1.0
--> 1 | 2.0 | -1.0
SELECT to_date(ts), to_date(tu), to_timestamp(da), to_timestamp(tu), to_unix_timestamp(ts), to_unix_timestamp(da), toUnixTimestamp(tu), toDate(ts), toTimestamp(tu) FROM t;
--> system.to_date(ts) date | system.to_date(tu) date | system.to_timestamp(da) timestamp | system.to_timestamp(tu) timestamp | system.to_unix_timestamp(ts) bigint | system.to_unix_timestamp(da) bigint | system.tounixtimestamp(tu) bigint | system.todate(ts) date | system.totimestamp(tu) timestamp
--> 2021-03-31 | 2015-07-14 | 2020-02-29T00:00:00.000Z | 2015-07-14T00:00:18.805Z | 1617167167089 | 1582934400000 | 1436832018805 | 2021-03-31 | 2015-07-14T00:00:18.805Z
--> null | null | null | null | null | null | null | null | null
SELECT min_timeuuid(ts), max_timeuuid(ts), minTimeuuid('2021-01-01'), maxTimeuuid(0) FROM t;
--> system.min_timeuuid(ts) timeuuid | system.max_timeuuid(ts) timeuuid | system.mintimeuuid('2021-01-01') timeuuid | system.maxtimeuuid(0) timeuuid
--> ccdf5e10-91de-11eb-8080-808080808080 | ccdf851f-91de-11eb-7f7f-7f7f7f7f7f7f | 4a784000-4bc4-11eb-8080-808080808080 | 1381670f-1dd2-11b2-7f7f-7f7f7f7f7f7f
--> null | null | 4a784000-4bc4-11eb-8080-808080808080 | 1381670f-1dd2-11b2-7f7f-7f7f7f7f7f7f
SELECT to_date(i) FROM t;
--> error Invalid: Invalid call to function to_date, none of its type signatures match (known type signatures: system.to_date : (timeuuid) -> date, system.to_date : (timestamp) -> date)
SELECT to_date('2021-01-01') FROM t;
--> system.to_date('2021-01-01') date
--> 2021-01-01
--> 2021-01-01
SELECT dateOf(tu) FROM t;
--> error Invalid: Unknown function 'dateof'
SELECT min_timeuuid(tu), max_timeuuid(da) FROM t;
--> error Invalid: Type error: tu cannot be passed as argument 0 of function system.min_timeuuid of type timestamp
SELECT now(1) FROM t;
--> error Invalid: Invalid number of arguments in call to function system.now: 0 required but 1 provided
SELECT floor(ts, 1h), floor(ts, 1mo), floor(ts, 2d, '2021-03-28 12:00Z'), floor(tu, 1d), floor(da, 1y), floor(da, 7d, '2020-01-06'), floor(ti, 10m) FROM t;
--> system.floor(ts, 1h) timestamp | system.floor(ts, 1mo) timestamp | system.floor(ts, 2d, '2021-03-28 12:00Z') timestamp | system.floor(tu, 1d) timestamp | system.floor(da, 1y) date | system.floor(da, 7d, '2020-01-06') date | system.floor(ti, 10m) time
--> 2021-03-31T05:00:00.000Z | 2021-03-01T00:00:00.000Z | 2021-03-30T12:00:00.000Z | 2015-07-14T00:00:00.000Z | 2020-01-01 | 2020-02-24 | 13:10:00.000000000
--> null | null | null | null | null | null | null
SELECT floor(ts, -1h) FROM t;
--> error Invalid: Negative durations are not supported by the floor function
SELECT floor(ts, 1us) FROM t;
--> error Invalid: The floor cannot be computed for the 1us duration as precision is below 1 millisecond
SELECT floor(da, 1h) FROM t;
--> error Invalid: The floor on date values cannot be computed for the 1h duration as precision is below 1 day
SELECT floor(ti, 2d) FROM t;
--> error Invalid: For time values, the floor can only be computed for durations smaller that a day
SELECT floor(ts, 1h, '2030-01-01') FROM t;
--> error Invalid: The floor function starting time is greater than the provided time
SELECT int_as_blob(i), textAsBlob(te), blob_as_int(bl), blobAsInet(bl), varchar_as_blob(te), duration_as_blob(du), boolean_as_blob(bo), system.bigint_as_blob(bi) FROM t;
--> system.int_as_blob(i) blob | system.textasblob(te) blob | system.blob_as_int(bl) int | system.blobasinet(bl) inet | system.varchar_as_blob(te) blob | system.duration_as_blob(du) blob | system.boolean_as_blob(bo) blob | system.bigint_as_blob(bi) blob
--> 0x00000007 | 0x61c3b1 | 9 | 0.0.0.9 | 0x61c3b1 | 0x020400 | 0x01 | 0x000000012a05f200
--> null | null | null | null | null | null | null | null
SELECT blob_as_bigint(bl) FROM t;
--> error Invalid: In call to function system.blob_as_bigint, value 0x00000009 is not a valid binary representation for type bigint
SELECT int_as_blob(te) FROM t;
--> error Invalid: Type error: te cannot be passed as argument 0 of function system.int_as_blob of type int
SELECT token(k), token(i) FROM t;
--> system.token(k) bigint | system.token(i) bigint
--> -4069959284402364209 | 1634052884888577606
--> -3248873570005575792 | null
SELECT token(te) FROM t;
--> error Invalid: Type error: te cannot be passed as argument 0 of function system.token of type int
SELECT token(k, i) FROM t;
--> error Invalid: Invalid number of arguments in call to function system.token: 1 required but 2 provided
SELECT to_json(te), toJson(ts) AS j, to_json(du), to_json(null) FROM t;
--> error Invalid: Cannot infer type of argument NULL in call to function system.to_json(any): use type casts to disambiguate
SELECT from_json(te) FROM t;
--> error Invalid: from_json() cannot be used in the selection clause of a SELECT statement
SELECT {te: i} FROM t;
--> error Invalid: Cannot infer type for term {te: i} in selection clause (try using a cast to force a type)
SELECT {k, i}, (map<text, int>) {te: i} FROM t WHERE k = 1;
--> {k, i} set<int> | (map<text, int>){te: i} map<text, int>
--> {1, 7} | {'añ': 7}
SELECT count(now()), count(uuid()), count(current_timestamp()), count(currentDate()), count(current_time()), count(current_timeuuid()) FROM t;
--> system.count(system.now()) bigint | system.count(system.uuid()) bigint | system.count(system.current_timestamp()) bigint | system.count(system.currentdate()) bigint | system.count(system.current_time()) bigint | system.count(system.current_timeuuid()) bigint
--> 2 | 2 | 2 | 2 | 2 | 2

-- The same functions make values.
INSERT INTO t (k, i, bi, d, te, ts, da, bl, ty, de, f) VALUES (1 + 2, 7 / 2, 2 * (3 + 4), 1 / 2, 'a' + 'b', to_timestamp(min_timeuuid('2021-01-01')), (date) '2021-01-31' + 1mo, int_as_blob(-1), 1 + 1, 1.5 + 1, -(1.5));
INSERT INTO t (k, i, te, d, bi) VALUES (4, cast(1.9 AS int), cast(12 AS text), cast((int) 3 AS double), from_json('5'));
SELECT k, i, bi, d, te, ts, da, bl, ty, de, f FROM t WHERE k IN (3, 2 + 2);
--> k int | i int | bi bigint | d double | te text | ts timestamp | da date | bl blob | ty tinyint | de decimal | f float
--> 3 | 3 | 14 | 0.5 | 'ab' | 2021-01-01T00:00:00.000Z | 2021-02-28 | 0xffffffff | 2 | 2.5 | -1.5
--> 4 | 1 | 5 | 3.0 | '12' | null | null | null | null | null | null
SELECT k FROM t WHERE ts < current_timestamp() - 1d AND tu < now() ALLOW FILTERING;
--> k int
--> 1
INSERT INTO t (k, i) VALUES (5, 1 / 0);
--> error FunctionFailure: the operation 'int / int' failed: / by zero
INSERT INTO t (k, i) VALUES (5, 1.5 + 1);
--> error Invalid: the '+' operation is not supported between 1.5 and 1
INSERT INTO t (k, te) VALUES (5, 1 + 1);
--> error Invalid: the '+' operation is not supported between 1 and 1
INSERT INTO t (k, i) VALUES (5, cast(1 AS text));
--> error Invalid: Invalid call to function system.cast_as_text, none of its type signatures match (known type signatures: system.cast_as_text : (inet) -> text, system.cast_as_text : (boolean) -> text, system.cast_as_text : (ascii) -> text, system.cast_as_text : (double) -> text, system.cast_as_text : (date) -> text, system.cast_as_text : (uuid) -> text, system.cast_as_text : (time) -> text, system.cast_as_text : (timeuuid) -> text, system.cast_as_text : (int) -> text, system.cast_as_text : (decimal) -> text, system.cast_as_text : (varint) -> text, system.cast_as_text : (counter) -> text, system.cast_as_text : (timestamp) -> text, system.cast_as_text : (bigint) -> text, system.cast_as_text : (float) -> text, system.cast_as_text : (smallint) -> text, system.cast_as_text : (tinyint) -> text)
INSERT INTO t (k, i) VALUES (5, from_json('x'));
--> error FunctionFailure: execution of 'system.from_json[text]' failed: Could not decode JSON string 'x': com.fasterxml.jackson.core.JsonParseException: Unrecognized token 'x': was expecting (JSON String, Number, Array, Object or token 'null', 'true' or 'false')
INSERT INTO t (k, i) VALUES (5, from_json('"x"'));
--> error FunctionFailure: org.apache.cassandra.serializers.MarshalException: Unable to make int from 'x'
INSERT INTO t (k, i) VALUES (5, missing());
--> error Invalid: Unknown function missing called
INSERT INTO t (k, ts) VALUES (5, '2021-01-01' + 1d);
--! bind 1, 2
INSERT INTO t (k, i) VALUES (5, ? + ?);
--> error Invalid: Ambiguous '+' operation with args ? and ?: use type hint to disambiguate, example '(int) ?'
--! bind unset
INSERT INTO t (k, bl) VALUES (5, int_as_blob(?));
--> error Invalid: Invalid unset value for argument in call to function int_as_blob
--! bind 5
SELECT i + (int) ? FROM t WHERE k = 1;
--> i + (int)? int
--> 12
