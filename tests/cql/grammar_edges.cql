-- Words that are keywords and names too, and the grammar's less trodden paths.
CREATE TABLE w (key int, type text, date date, time time, timestamp timestamp, count int, ttl int, writetime int, user text, values list<int>, default int, replace int, unset int, exists int, contains set<int>, like text, group int, partition int, per int, filtering int, cast int, as int, static int, varchar text, vector int, ann int, PRIMARY KEY (key, type));
INSERT INTO w (key, type, count, ttl, writetime, values, default, replace, unset, exists, contains, like, group, partition, per, filtering, cast, as, static, vector, ann) VALUES (1, 'a', 1, 2, 3, [4], 5, 6, 7, 8, {9}, 'l', 10, 11, 12, 13, 14, 15, 16, 17, 18);
SELECT * FROM w;
--> key int | type text | ann int | as int | cast int | contains set<int> | count int | date date | default int | exists int | filtering int | group int | like text | partition int | per int | replace int | static int | time time | timestamp timestamp | ttl int | unset int | user text | values list<int> | varchar text | vector int | writetime int
--> 1 | 'a' | 18 | 15 | 14 | {9} | 1 | null | 5 | 8 | 13 | 10 | 'l' | 11 | 12 | 6 | 16 | null | null | 2 | 7 | null | [4] | null | 17 | 3
SELECT varchar FROM w;
--> varchar text
--> null
SELECT text FROM w;
--> error Invalid: Undefined column name text in table grammar_edges.w
SELECT as as as, cast(cast AS text), count(count), writetime(writetime) - writetime(ttl), group per FROM w;
--> error Syntax: line 1:96 mismatched input 'per' expecting K_FROM (...- writetime(ttl), group [per] FROM...)
SELECT as as as, cast(cast AS text), count(count), writetime(writetime) - writetime(ttl) FROM w;
--> as int | cast(cast as text) text | system.count(count) bigint | writetime(writetime) - writetime(ttl) bigint
--> 15 | '14' | 1 | 0
SELECT key FROM w WHERE contains CONTAINS 9 AND filtering = 13 AND per = 12 PER PARTITION LIMIT 1 ALLOW FILTERING;
--> key int
--> 1
SELECT (count), (ttl) + 1 FROM w;
--> error Invalid: Cannot infer type for term (count) in selection clause (try using a cast to force a type)
SELECT (date) FROM w;
--> error Invalid: Cannot infer type for term (date) in selection clause (try using a cast to force a type)
SELECT (date, time) FROM w;
--> (date, time) tuple<date, time>
--> (null, null)
SELECT (user) FROM w;
--> error Invalid: Cannot infer type for term (user) in selection clause (try using a cast to force a type)
SELECT (vector) - 1 FROM w;
--> (vector) - 1 int
--> 16
UPDATE w SET values = values + [5], default = 1 WHERE key = 1 AND type = 'a' IF exists = 8;
--> [applied] boolean
--> true
UPDATE w USING TTL 5 AND TTL 50 SET ttl = 1 WHERE key = 1 AND type = 'a';
SELECT ttl(ttl) FROM w;
--> ttl(ttl) int
--> 50
SELECT DISTINCT key AS distinct FROM w;
--> distinct int
--> 1
SELECT DISTINCT (key) FROM w;
--> error Invalid: Cannot infer type for term (key) in selection clause (try using a cast to force a type)
SELECT DISTINCT(key), token(key) FROM w;
--> error Invalid: Cannot infer type for term (key) in selection clause (try using a cast to force a type)
SELECT DISTINCT * FROM w;
--> error Invalid: SELECT DISTINCT queries must only request partition key columns and/or static columns (not type)
SELECT JSON (key) FROM w;
--> error Invalid: Cannot infer type for term (key) in selection clause (try using a cast to force a type)
SELECT COUNT( * ), Count(1), system.count(key), "count"(key) FROM w;
--> count bigint | count bigint | system.count(key) bigint | system.count(key) bigint
--> 1 | 1 | 1 | 1
SELECT count(2) FROM w;
--> count bigint
--> 1
SELECT count(0) FROM w;
--> count bigint
--> 1
SELECT count('a') FROM w;
--> count bigint
--> 1
SELECT count_rows() FROM w;
--> count bigint
--> 1
SELECT "toJson"(key) FROM w;
--> error Invalid: Unknown function 'toJson'
SELECT TOKEN(key), system.token(key), Token("key") FROM w;
--> system.token(key) bigint | system.token(key) bigint | system.token(key) bigint
--> -4069959284402364209 | -4069959284402364209 | -4069959284402364209
SELECT grammar_edges.abs(key) FROM w;
--> error Invalid: Unknown function 'grammar_edges.abs'
CREATE TABLE r1 (view int PRIMARY KEY);
--> error Syntax: line 1:17 no viable alternative at input 'view' (CREATE TABLE r1 ([view]...)
CREATE TABLE r2 (k int PRIMARY KEY, p int, pt int, p1 int, p1d int, y int, between int, check int, indexes int, generated int);
SELECT P FROM r2;
--> p int
SELECT PT FROM r2;
--> pt int
SELECT P1 FROM r2;
--> p1 int
SELECT P1D FROM r2;
--> error Invalid: Cannot infer type for term P1D in selection clause (try using a cast to force a type)
CREATE TABLE t (k int, c int, v int, s text, d double, b blob, l list<int>, e set<text>, m map<text, int>, f frozen<map<text, int>>, ts timestamp, du duration, de decimal, PRIMARY KEY (k, c));
insert into t(k,c,v,s,d,b,l,e,m,f,ts)values(1,1,007,$$a'b$$,1.,0XaB,[1,2],{'a','b','c'},{'a':1,'b':2},{'a':1,'b':2},0);
SELECT v-1, v -1 FROM t;
--> error Syntax: line 1:8 no viable alternative at input '-1' (SELECT [v]-1,...)
SELECT v- 1, v--1
FROM t;
--> v - 1 int | v int
--> 6 | 7
SELECT v*-1, v/-2, v%-2, -v*2, -(v+1) FROM t;
--> v * -1 int | v / -2 int | v % -2 int | -v * 2 int | -(v + 1) int
--> -7 | -3 | 1 | -14 | -8
INSERT INTO t (k, c, v) VALUES (1, 2, +1);
--> error Syntax: line 1:38 no viable alternative at input '+' (... VALUES (1, 2, [+]...)
INSERT INTO t (k, c, d) VALUES (1, 2, .5);
--> error Syntax: line 1:38 no viable alternative at input '.' (... VALUES (1, 2, [.]...)
INSERT INTO t (k, c, d) VALUES (1, 2, 1E+2);
INSERT INTO t (k, c, v) VALUES (1, 2, 1e2);
--> error Invalid: Invalid FLOAT constant (1e2) for "v" of type int
INSERT INTO t (k, c, v) VALUES (1, 2, - 1);
INSERT INTO t (k, c, v) VALUES (1, 3, (2));
INSERT INTO t (k, c, s) VALUES (1, 3, ('x'));
INSERT INTO t (k, c, v) VALUES (1, 3, 5-1);
--> error Syntax: line 1:39 no viable alternative at input '-1' (...VALUES (1, 3, 5[-1]...)
INSERT INTO t (k, c, d) VALUES (1, 3, -nan);
INSERT INTO t (k, c, de) VALUES (1, 3, NaN);
--> error Invalid: unable to make BigDecimal from 'NaN'
INSERT INTO t (k, c, l) VALUES (1, 3, [1,]);
--> error Syntax: line 1:41 no viable alternative at input ']' (...(1, 3, [1,[]]...)
INSERT INTO t (k, c, l) VALUES (1, 3, {});
--> error Invalid: Invalid set literal for l of type list<int>
INSERT INTO t (k, c, e) VALUES (1, 3, []);
--> error Invalid: Unexpected receiver type 'set<text>'; only list and vector are expected
INSERT INTO t (k, c, s) VALUES (1, 4, $$$$);
INSERT INTO t (k, c, s) VALUES (1, 5, $$5$ $$);
INSERT INTO t (k, c, s) VALUES (1, 6, 'a\'');
--> error Syntax: line 1:45 mismatched character '<EOF>' expecting '''
INSERT INTO t (k, c, s) VALUES (1, 6, 'a' 'b');
--> error Syntax: line 1:42 no viable alternative at input 'b' (... (1, 6, 'a' [']...)
INSERT INTO t (k, c, ts) VALUES (1, 6, 'now');
INSERT INTO t (k, c, ts) VALUES (1, 6, '');
INSERT INTO t (k, c, ts) VALUES (1, 6, 1.7e12);
--> error Invalid: Invalid FLOAT constant (1.7e12) for "ts" of type timestamp
SELECT c, v, s, d, l, ts FROM t WHERE k = (1) AND ((c >= 2));
--> c int | v int | s text | d double | l list<int> | ts timestamp
--> 2 | -1 | null | 100.0 | null | null
--> 3 | 2 | 'x' | nan | null | null
--> 4 | null | '' | null | null | null
--> 5 | null | '5$ ' | null | null | null
--> 6 | null | null | null | null | empty
SELECT c FROM t WHERE (k) = (1);
--> error Invalid: Multi-column relations can only be applied to clustering columns but was applied to: k
SELECT c FROM t WHERE (k = 1) AND (c IN (1, 2)) AND (token(k) = token(1));
--> c int
--> 1
--> 2
SELECT c FROM t WHERE k IN (1) AND (c) IN (1, 2);
--> error Syntax: line 1:43 no viable alternative at input '1' (...) AND (c) IN [(]1...)
SELECT c FROM t WHERE k = 1 AND c IN ((1), (2));
--> c int
--> 1
--> 2
SELECT c FROM t WHERE k = 1 AND k = 1;
--> error Invalid: k cannot be restricted by more than one relation if it includes an Equal
SELECT c FROM t WHERE k = 1 AND c > 1 AND c > 2;
--> error Invalid: More than one restriction was found for the start bound on c
SELECT c FROM t WHERE k = 1 ORDER BY c ASC, c DESC;
--> c int
--> 6
--> 5
--> 4
--> 3
--> 2
--> 1
SELECT c FROM t WHERE k = 1 ORDER BY k, c;
--> error Invalid: Order by is currently only supported on the clustered columns of the PRIMARY KEY, got k
SELECT c FROM t WHERE k = 1 LIMIT 2147483648;
--> error Invalid: Unable to make int from '2147483648'
SELECT c FROM t WHERE k = 1 LIMIT 2147483647;
--> c int
--> 1
--> 2
--> 3
--> 4
--> 5
--> 6
SELECT c FROM t WHERE k = 1 LIMIT null;
--> error Syntax: line 1:34 no viable alternative at input 'null' (...WHERE k = 1 LIMIT [null]...)
SELECT c FROM t LIMIT 1 PER PARTITION LIMIT 1;
--> error Syntax: line 1:24 mismatched input 'PER' expecting EOF (...c FROM t LIMIT 1 [PER]...)
SELECT c FROM t WHERE k = 1 ORDER BY c GROUP BY c;
--> error Syntax: line 1:39 mismatched input 'GROUP' expecting EOF (...= 1 ORDER BY c [GROUP]...)
SELECT c FROM t USING TIMEOUT 1s;
--> error Syntax: line 1:16 mismatched input 'USING' expecting EOF (SELECT c FROM t [USING] TIMEOUT...)
SELECT c FROM t WHERE k = cast(1.5 AS int) AND c = (int) (int) 1;
--> c int
--> 1
SELECT c FROM t WHERE k = from_json('1') AND c = blob_as_int(0x00000001);
--> c int
--> 1
SELECT c FROM t WHERE k = 1 AND v != 1 ALLOW FILTERING;
--> error Invalid: Unsupported "!=" relation: v != 1
SELECT c FROM t WHERE k = 1 AND m['a'] > 0 ALLOW FILTERING;
--> error Invalid: Only EQ relations are supported on map entries
SELECT c FROM t WHERE k = 1 AND f['a'] = 1 ALLOW FILTERING;
--> error Invalid: Map-entry equality predicates on frozen map column f are not supported
SELECT c FROM t WHERE k = 1 AND m['a'] = 1 AND m['b'] = 2 AND m CONTAINS KEY 'a' ALLOW FILTERING;
--> c int
--> 1
SELECT ttl(m['a']), ttl(e['a'..'b']), ttl(f['a']), ttl(l) FROM t WHERE k = 1 AND c = 1;
--> ttl(m['a']) int | ttl(e['a'..'b']) list<int> | ttl(f['a']) int | ttl(l) list<int>
--> null | [null, null] | null | [null, null]
SELECT m[s] FROM t;
--> error Syntax: line 1:8 mismatched input '[' expecting K_FROM (SELECT m[[]s]...)
SELECT [v, 1], (v, (text) 'a'), {'v': v} FROM t WHERE k = 1 AND c = 1;
--> error Invalid: Cannot infer type for term {'v': v} in selection clause (try using a cast to force a type)
SELECT [v, 1] FROM t WHERE k = 1 AND c = 1;
--> [v, 1] list<int>
--> [7, 1]
SELECT (text) 'kind' AS kind, (boolean) true, (uuid) 00000000-0000-4000-8000-00000000000A, (blob) 0xAB, (double) 1e2 FROM t LIMIT 1;
--> kind text | (boolean)true boolean | (uuid)00000000-0000-4000-8000-00000000000A uuid | (blob)0xAB blob | (double)1e2 double
--> 'kind' | true | 00000000-0000-4000-8000-00000000000a | 0xab | 100.0
SELECT 'a' AS kind FROM t LIMIT 1;
--> error Invalid: Cannot infer type for term 'a' in selection clause (try using a cast to force a type)
SELECT cast(1 AS text), cast('a' AS text), cast(v AS varchar) FROM t LIMIT 1;
--> error Invalid: Cannot infer type for term 1 in selection clause (try using a cast to force a type)
SELECT cast(null AS text) FROM t LIMIT 1;
--> error Invalid: Cannot infer type for term NULL in selection clause (try using a cast to force a type)
SELECT s + ' ' + s, s + cast(v AS text) FROM t LIMIT 1;
--> s + ' ' + s text | s + cast(v as text) text
--> 'a''b a''b' | 'a''b7'
SELECT JSON v AS a, s AS a FROM t LIMIT 1;
--> [json] text
--> '{"a": 7, "a": "a''b"}'
SELECT v, v, k, v AS k FROM t WHERE k IN (1, 2) AND c = 1;
--> v int | v int | k int | k int
--> 7 | 7 | 1 | 7
UPDATE t USING TTL null SET v = 1 WHERE k = 2 AND c = 1;
--> error Syntax: line 1:19 no viable alternative at input 'null' (UPDATE t USING TTL [null]...)
UPDATE t USING TTL 60 * 60 SET v = 1 WHERE k = 2 AND c = 1;
--> error Syntax: line 1:22 mismatched input '*' expecting K_SET (UPDATE t USING TTL 60 [*]...)
UPDATE t USING TIMESTAMP -5 SET v = 1 WHERE k = 2 AND c = 1;
UPDATE t USING TIMESTAMP 1, TTL 5 SET v = 1 WHERE k = 2 AND c = 1;
--> error Syntax: line 1:26 mismatched input ',' expecting K_SET (UPDATE t USING TIMESTAMP 1[,]...)
UPDATE t SET l = [1] + [2] WHERE k = 2 AND c = 1;
--> error Invalid: the '+' operation is not supported between [1] and [2]
UPDATE t SET l = l + [1] + [2] WHERE k = 2 AND c = 1;
--> error Invalid: the '+' operation is not supported between [1] and [2]
UPDATE t SET l = [0] + l, l = l + [9], e = e + {'x'}, e = e - {'y'}, m += {'a': 1}, m -= {'b'}, m['c'] = null WHERE k = 2 AND c = 1;
UPDATE t SET e = e + null, l = l + null, m = m - null WHERE k = 2 AND c = 1;
UPDATE t SET e = e + {}, l = l - [], m = m + {}, m = m - {} WHERE k = 2 AND c = 1;
UPDATE t SET l = l + from_json('[7]') WHERE k = 2 AND c = 1;
UPDATE t SET m = m - from_json('["a"]') WHERE k = 2 AND c = 1;
UPDATE t SET s = s + 'x' WHERE k = 2 AND c = 1;
--> error Invalid: Invalid operation (s = s + 'x') for non counter column s
UPDATE t SET ts = ts + 1d WHERE k = 2 AND c = 1;
--> error Invalid: Invalid operation (ts = ts + 1d) for non counter column ts
UPDATE t SET m['a'] = m['a'] + 1 WHERE k = 2 AND c = 1;
--> error Syntax: line 1:23 no viable alternative at input '[' (... SET m['a'] = [m][...)
UPDATE t SET v = c WHERE k = 2 AND c = 1;
--> error Syntax: line 1:19 no viable alternative at input 'WHERE' (UPDATE t SET v = [c] WHERE...)
UPDATE t SET l[-1] = 1 WHERE k = 2 AND c = 1;
--> error Invalid: List index -1 out of bound, list has size 3
UPDATE t SET v = 3 WHERE k = 2 AND (c) = (1);
UPDATE t SET v = 3 WHERE token(k) = token(2) AND c = 1;
--> error Invalid: The token function cannot be used in WHERE clauses for UPDATE statements
UPDATE t SET v = 3 WHERE k = 2 AND c = 1 IF (v = 1);
--> error Syntax: line 1:44 no viable alternative at input '(' (...AND c = 1 IF [(]...)
UPDATE t SET v = 3 WHERE k = 2 AND c = 1 IF EXISTS AND v = 1;
--> error Syntax: line 1:51 no viable alternative at input 'AND' (...AND c = 1 IF [EXISTS] AND...)
UPDATE t SET v = 3 WHERE k = 2 AND c = 1 IF v IS NOT NULL;
--> error Syntax: line 1:46 no viable alternative at input 'IS' (...c = 1 IF v [IS]...)
UPDATE t SET v = 4 WHERE k IN (2) AND c IN (1) IF v != null;
--> [applied] boolean
--> true
UPDATE t SET v = 5 WHERE k = 2 AND c = 1 IF v IN (null, 2 + 2) AND s = NULL AND ts != '2020-01-01';
--> [applied] boolean
--> true
DELETE v, v FROM t WHERE k = 2 AND c = 9;
DELETE l[0], m['a'], e['x'] FROM t WHERE k = 2 AND c = 1;
DELETE FROM t WHERE k = 2 AND c > 5 LIMIT 1;
--> error Syntax: line 1:36 mismatched input 'LIMIT' expecting EOF (...2 AND c > 5 [LIMIT] 1...)
SELECT v, l, e, m FROM t WHERE k = 2;
--> v int | l list<int> | e set<text> | m map<text, int>
--> 5 | [9, 7] | null | null
BEGIN LOGGED BATCH INSERT INTO t (k, c) VALUES (3, 1) APPLY BATCH;
--> error Syntax: line 1:6 mismatched input 'LOGGED' expecting K_BATCH (BEGIN [LOGGED]...)
BEGIN BATCH INSERT INTO t (k, c) VALUES (3, 1);; APPLY BATCH;
--> error Syntax: line 1:47 mismatched input ';' expecting K_APPLY (... VALUES (3, 1);[;]...)
BEGIN BATCH; INSERT INTO t (k, c) VALUES (3, 1); APPLY BATCH;
--> error Syntax: line 1:11 mismatched input ';' expecting K_APPLY (BEGIN BATCH[;]...)
BEGIN BATCH INSERT INTO t JSON '{"k": 3, "c": 1}' DEFAULT UNSET UPDATE t SET v = 1 WHERE k = 3 AND c = 2 IF EXISTS DELETE FROM t WHERE k = 3 AND c = 3 APPLY BATCH;
--> [applied] boolean
--> false
INSERT INTO t (k, c) JSON '{"k": 3, "c": 1}';
--> error Syntax: line 1:21 mismatched input 'JSON' expecting K_VALUES (... t (k, c) [JSON]...)
/* traceparent='00-ab-cd-01' */ SELECT c FROM t WHERE k = 9 /* end */; /* more */ ;
--> c int
;
--> error Syntax: line 1:0 no viable alternative at input ';' ([;])
CONSISTENCY QUORUM;
--> error Syntax: line 1:0 no viable alternative at input 'CONSISTENCY' ([CONSISTENCY]...)
USE grammar_edges;
SELECT*FROM t WHERE k=1 AND c=1LIMIT 1;
--> k int | c int | b blob | d double | de decimal | du duration | e set<text> | f map<text, int> | l list<int> | m map<text, int> | s text | ts timestamp | v int
--> 1 | 1 | 0xab | 1.0 | null | null | {'a', 'b', 'c'} | {'a': 1, 'b': 2} | [1, 2] | {'a': 1, 'b': 2} | 'a''b' | 1970-01-01T00:00:00.000Z | 7
SELECT to_json(m)[0] FROM t;
--> error Invalid: Invalid element selection: system.to_json(m) is of type text is not a collection

-- Several operations on one list, in one statement.
CREATE TABLE q (k int PRIMARY KEY, l list<int>);
INSERT INTO q (k, l) VALUES (1, [10, 11, 12, 13]);
INSERT INTO q (k, l) VALUES (2, [10, 11, 12, 13]);
INSERT INTO q (k, l) VALUES (3, [10, 11, 12, 13]);
INSERT INTO q (k, l) VALUES (4, [10, 11, 12, 13]);
INSERT INTO q (k, l) VALUES (5, [10, 11, 12, 13]);
INSERT INTO q (k, l) VALUES (6, [10, 11, 12, 13]);
INSERT INTO q (k, l) VALUES (7, [10, 11, 12, 13]);
INSERT INTO q (k, l) VALUES (8, [10, 11, 12, 13]);
INSERT INTO q (k, l) VALUES (9, [10, 11, 12, 13]);
DELETE l[0], l[1] FROM q WHERE k = 1;
UPDATE q SET l = l - [10], l[0] = 99 WHERE k = 2;
UPDATE q SET l = [9] + l, l[0] = 99 WHERE k = 3;
UPDATE q SET l = l + [10], l = l - [10] WHERE k = 4;
UPDATE q SET l = l - [10], l = l + [10] WHERE k = 5;
UPDATE q SET l[0] = null, l[1] = 99 WHERE k = 6;
BEGIN BATCH DELETE l[0] FROM q WHERE k = 7 DELETE l[1] FROM q WHERE k = 7 APPLY BATCH;
DELETE l[0], l[1] FROM q WHERE k = 8 IF EXISTS;
--> [applied] boolean
--> true
UPDATE q SET l = l + [14], l[4] = 99 WHERE k = 9;
SELECT * FROM q WHERE k IN (1, 2, 3, 4, 5, 6, 7, 8, 9);
--> k int | l list<int>
--> 1 | [11, 13]
--> 2 | [99, 12, 13]
--> 3 | [99, 10, 11, 12, 13]
--> 4 | [11, 12, 13]
--> 5 | [11, 12, 13, 10]
--> 6 | [11, 99, 13]
--> 7 | [12, 13]
--> 8 | [11, 13]
--> 9 | [10, 11, 12, 13, 99]
