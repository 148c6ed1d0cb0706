-- The name of a selected column, when one expression lies inside another.
CREATE TYPE place (x int, y int, tags frozen<map<text, int>>);
CREATE TABLE t (k int PRIMARY KEY, a int, b int, m map<text, int>, st set<int>, p frozen<place>, "Up" int, w text);
INSERT INTO t (k, a, b, m, st, p, "Up", w) VALUES (1, 2, 3, {'a': 1}, {1, 3}, {x: 1, tags: {'a': 1}}, 4, 'w');
SELECT cast(a + b AS text), cast(-a AS double), cast(a * b AS int), cast(abs(a) AS text) FROM t;
--> cast(a + b as text) text | cast(-a as double) double | a * b int | cast(system.abs(a) as text) text
--> '5' | -2.0 | 6 | '2'
SELECT cast((a + b) * a AS text) FROM t;
--> cast((a + b) * a as text) text
--> '10'
SELECT cast((a + b) AS text) FROM t;
--> error Invalid: Cannot infer type for term (a + b) in selection clause (try using a cast to force a type)
SELECT cast(a + 1 AS text), cast(a+b-a AS bigint), cast(cast(a AS double) / b AS float) FROM t;
--> cast(a + 1 as text) text | cast(a + b - a as bigint) bigint | cast(cast(a as double) / b as float) float
--> '3' | 3 | 0.6666667
SELECT (int)(a + b), (int)abs(a), (varint)(a * (b - 1)), (int)cast(a AS int), (bigint)count(*) FROM t;
--> (int)(a + b) int | (int)system.abs(a) int | (varint)(a * (b - 1)) varint | (int)a int | (bigint)count bigint
--> 5 | 2 | 4 | 2 | 1
SELECT cast((int)1 + (int)2 AS text), (text)cast(a + b AS text), (varchar)w, (int)(-a) FROM t;
--> cast((int)1 + (int)2 as text) text | (text)cast(a + b as text) text | (varchar)w text | (int)(-a) int
--> '3' | '5' | 'w' | -2
SELECT [a + b, abs(a)], {-a, cast(b AS int)}, (a % b, cast(a AS text)), [count(*)] FROM t;
--> [a + b, system.abs(a)] list<int> | {-a, b} set<int> | (a % b, cast(a as text)) tuple<int, text> | [count] list<bigint>
--> [5, 2] | {-2, 3} | (2, '2') | [1]
SELECT (map<int, int>){a + b: abs(a)}, (map<int, int>){a: a * b}, (vector<int, 2>)[a + b, "Up" + 1] FROM t;
--> (map<int, int>){a + b: system.abs(a)} map<int, int> | (map<int, int>){a: a * b} map<int, int> | (vector<int, 2>)[a + b, Up + 1] VectorType(Int32Type , 2)
--> {5: 2} | {2: 6} | 0x0000000500000005
SELECT (place){y: a + b, x: abs(a)}, ((place){x: -a}).x FROM t;
--> (headings.place){y: a + b, x: system.abs(a)} place | ((headings.place){x: -a}).x int
--> {x: 2, y: 5, tags: null} | -2
SELECT map_keys(m)['a'], map_keys(m)['a'..'b'], map_keys(p.tags)[..'b'], [map_keys(m)] FROM t;
--> system.map_keys(m)['a'] text | system.map_keys(m)['a'..'b'] set<text> | system.map_keys(p.tags)[..'b'] set<text> | [system.map_keys(m)] list<set<text>>
--> 'a' | {'a'} | {'a'} | [{'a'}]
SELECT {a + b, cast(a AS int)}[5], {abs(-a)}[2..], max(p).x, max(m)['a'], {count(*)}[1] FROM t;
--> {a + b, cast(a as int)}[5] int | {system.abs(-a)}[2..] set<int> | system.max(p).x int | system.max(m)['a'] int | {count}[1] bigint
--> 5 | {2} | 1 | 1 | 1
SELECT st[1 + 2], st[abs((int)-1)], m[blob_as_text(0x61)], st[-(int)1..(int)3] FROM t;
--> st[system."_add"(1, 2)] int | st[abs((int)-1)] int | m[blob_as_text(0x61)] int | st[system."_negate"((int)1)..(int)3] set<int>
--> 3 | 1 | 1 | {1, 3}
SELECT m['it''s'], (text)'it''s', (blob)0xAb, (boolean)TRUE, (int)null, (double)1E3 FROM t;
--> m['it's'] int | (text)'it's' text | (blob)0xAb blob | (boolean)TRUE boolean | (int)NULL int | (double)1E3 double
--> null | 'it''s' | 0xab | true | null | 1000.0
SELECT intAsBlob(a + b), [intAsBlob(a)], ttl(m['a']), [ttl(a)] FROM t;
--> system.intasblob(a + b) blob | [system.intasblob(a)] list<blob> | ttl(m['a']) int | [ttl(a)] list<int>
--> 0x00000005 | [0x00000002] | null | [null]
SELECT JSON (int)(a + b), map_keys(m)['a'] FROM t;
--> [json] text
--> '{"(int)(a + b)": 5, "system.map_keys(m)[''a'']": "a"}'

-- Refusals spell them the same way.
SELECT (a + b) + w FROM t;
--> error Invalid: the '+' operation is not supported between (a + b) and w
SELECT (text)(a + b) FROM t;
--> error Invalid: Cannot assign value (text)(a + b) to (text)(a + b) of type text
SELECT abs(a + b)[1] FROM t;
--> error Invalid: Invalid element selection: system.abs(a + b) is of type int is not a collection
SELECT abs(a).x FROM t;
--> error Invalid: Invalid field selection: system.abs(a) of type int is not a user type
SELECT map_keys(abs(a + b)) FROM t;
--> error Invalid: Function system.map_keys requires a map argument, but found argument system.abs(a + b) of type int
SELECT cast(a + b AS blob) FROM t;
--> error Invalid: a cannot be cast to blob
SELECT [1 + a, 'a'] FROM t;
--> error Invalid: Invalid STRING constant (a) for "[selection]" of type int

-- Ways to count.
SELECT count(null) FROM t;
--> system.count(NULL) bigint
--> 0
SELECT count(1), count('a'), system.count(1), "count"(1), count_rows(), "countRows"() FROM t;
--> count bigint | count bigint | count bigint | count bigint | count bigint | count bigint
--> 1 | 1 | 1 | 1 | 1 | 1
SELECT countRows() FROM t;
--> error Invalid: Unknown function 'countrows'
SELECT count((int)null) FROM t;
--> system.count((int)NULL) bigint
--> 0
--! prepare
SELECT count(?) FROM t;
--> markers [selection] blob; key []
--> system.count(?) bigint
SELECT max(null) FROM t;
--> error Invalid: Cannot infer type of argument NULL in call to function system.max(any): use type casts to disambiguate
SELECT to_json(null) FROM t;
--> error Invalid: Cannot infer type of argument NULL in call to function system.to_json(any): use type casts to disambiguate
SELECT k FROM t GROUP BY token(k);
--> error Invalid: Group by functions are only supported on clustering columns, got k
SELECT k FROM t GROUP BY abs(k);
--> error Invalid: Group by functions are only supported on clustering columns, got k
SELECT k FROM t GROUP BY max(k);
--> error Invalid: Aggregate functions are not supported within the GROUP BY clause, got: system.max
SELECT k FROM t GROUP BY abs(a);
--> error Invalid: Group by functions are only supported on clustering columns, got a
SELECT k FROM t GROUP BY now();
--> error Invalid: GROUP BY functions must have one clustering column name as parameter
SELECT k FROM t GROUP BY a + b;
--> error Invalid: GROUP BY functions accept only one clustering column as parameter, got: a,b
CREATE TABLE g (k int, c int, d int, PRIMARY KEY (k, c, d));
SELECT k FROM g GROUP BY k, abs(c);
--> error Invalid: Only monotonic functions are supported in the GROUP BY clause. Got: system.abs : (int) -> int
SELECT k FROM g GROUP BY k, c + 1;
--> error Invalid: Only monotonic functions are supported in the GROUP BY clause. Got: system."_add" : (int, int(constant)) -> int
SELECT k FROM g GROUP BY k, token(c);
--> error Invalid: Only monotonic functions are supported in the GROUP BY clause. Got: token : (int) -> bigint
