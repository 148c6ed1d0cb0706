-- What PREPARE says of markers: their names, their types, and which are the partition key.
CREATE TYPE point (x int, y int);
CREATE TABLE t (k int, j text, a int, b date, v text, l list<int>, s set<text>, m map<text, int>, p point, tu tuple<int, text>, e vector<float, 2>, PRIMARY KEY ((k, j), a, b));
--! prepare
INSERT INTO t (a, j, b, k, v) VALUES (?, ?, :day, ?, ?) USING TTL ? AND TIMESTAMP ?;
--> markers a int | j text | day date | k int | v text | [ttl] int | [timestamp] bigint; key [3, 1]
--! prepare
INSERT INTO t JSON ?;
--> markers [json] text; key []
--! prepare
INSERT INTO t (k, j, a, b, tu, p) VALUES (?, 'x', ? + (int) ?, to_date((timestamp) ?), (?, ?), {x: ?, y: ?});
--> error Invalid: Ambiguous '+' operation with args ? and (int)?: use type hint to disambiguate, example '(int) ?'
--! prepare
INSERT INTO t (k, j, a, b, l, m) VALUES (1, 'x', 1, 1, [?], {?: ?});
--> error Invalid: Invalid list literal for l: bind variables are not supported inside collection literals
--! prepare
INSERT INTO t (k, j, a, b, e) VALUES (1, 'x', 1, 1, [?, ?]);
--> markers value(e) float | value(e) float; key []
--! prepare
UPDATE t SET l[?] = ?, m[?] = ?, s = s + ?, p.x = ? WHERE k = ? AND j = ? AND a = ? AND b IN ?;
--> markers idx(l) int | value(l) int | key(m) text | value(m) int | s set<text> | p.x int | k int | j text | a int | in(b) list<date>; key [6, 7]
--! prepare
UPDATE t SET m = m - ?, l = ? + l WHERE k = ? AND j = ? AND a = ? AND b = ? IF v IN ? AND l[?] = ? AND m[?] > ? AND p.x = ? AND s CONTAINS ?;
--> markers m set<text> | l list<int> | k int | j text | a int | b date | in(v) list<text> | idx(l) int | value(l) int | key(m) text | value(m) int | p.x int | value(s) text; key [2, 3]
--! prepare
DELETE m[?], l[?], s[?] FROM t USING TIMESTAMP ? WHERE j = ? AND k = ? AND a = ? AND b = ?;
--> markers key(m) text | idx(l) int | value(s) text | [timestamp] bigint | j text | k int | a int | b date; key [5, 4]
--! prepare
SELECT v, a AS first FROM t WHERE k = :k AND j = :j AND (a, b) > (?, ?) AND (a, b) < ? PER PARTITION LIMIT ? LIMIT ?;
--> markers k int | j text | a int | b date | (a,b) tuple<int, date> | [per_partition_limit] int | [limit] int; key [0, 1]
--> v text | first int
--! prepare
SELECT count(*) FROM t WHERE k IN ? AND j = ? AND (a, b) IN ?;
--> markers in(k) list<int> | j text | in(a,b) list<tuple<int, date>>; key []
--> count bigint
--! prepare
SELECT k FROM t WHERE k = 1 AND j IN (?, ?) AND (a, b) IN (?, ?);
--> markers j text | j text | (a,b) tuple<int, date> | (a,b) tuple<int, date>; key []
--> k int
--! prepare
SELECT JSON k FROM t WHERE token(k, j) > ? AND token(k, j) <= token(?, ?);
--> markers partition key token bigint | arg0(system.token) int | arg1(system.token) text; key []
--> [json] text
--! prepare
SELECT k FROM t WHERE m CONTAINS KEY ? AND s CONTAINS ? AND m[?] = ? ALLOW FILTERING;
--> markers key(m) text | value(s) text | key(m) text | value(m) int; key []
--> k int
--! prepare
SELECT m[?], s[?..?], (int) ?, a + (int) ? FROM t;
--> markers key(m) text | value(s) text | value(s) text | [selection] int | [selection] int; key []
--> m[?] int | s[?..?] set<text> | (int)? int | a + (int)? int
--! prepare
SELECT ? FROM t;
--> error Invalid: Cannot infer type for term ? in selection clause (try using a cast to force a type)
--! prepare
BEGIN BATCH INSERT INTO t (k, j, a, b) VALUES (?, ?, 1, 1) DELETE FROM t WHERE k = ? AND j = ? APPLY BATCH;
--> markers k int | j text | k int | j text; key [2, 3]
--! prepare
TRUNCATE t;
--> markers ; key []
--! prepare
SELECT * FROM missing;
--> error Invalid: table missing does not exist
