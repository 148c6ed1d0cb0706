-- Lists, sets and maps.
CREATE TABLE t (k int PRIMARY KEY, l list<int>, s set<text>, m map<text, int>, fl frozen<list<int>>, fs frozen<set<int>>, fm frozen<map<int, text>>, n map<int, frozen<set<int>>>, v int);
INSERT INTO t (k, l, s, m, fl, fs, fm, n) VALUES (1, [3, 1, 3], {'b', 'a', 'b'}, {'x': 1, 'y': 3}, [2, 1], {2, 1}, {2: 'b', 1: 'a'}, {1: {2, 1}, 2: {}}) USING TIMESTAMP 10;
INSERT INTO t (k, l, s, m, fl, fs, fm) VALUES (2, [], {}, {}, [], {}, {});
SELECT * FROM t;
--> k int | fl list<int> | fm map<int, text> | fs set<int> | l list<int> | m map<text, int> | n map<int, set<int>> | s set<text> | v int
--> 1 | [2, 1] | {1: 'a', 2: 'b'} | {1, 2} | [3, 1, 3] | {'x': 1, 'y': 3} | {1: {1, 2}, 2: {}} | {'a', 'b'} | null
--> 2 | [] | {} | {} | null | null | null | null | null
UPDATE t USING TIMESTAMP 11 SET l = l + [4, 5], s = s + {'c'}, m = m + {'z': 9} WHERE k = 1;
UPDATE t USING TIMESTAMP 12 AND TTL 100 SET l = [7, 8] + l, s = s - {'a', 'q'}, m['w'] = 0 WHERE k = 1;
SELECT l, s, m FROM t WHERE k = 1;
--> l list<int> | s set<text> | m map<text, int>
--> [7, 8, 3, 1, 3, 4, 5] | {'b', 'c'} | {'w': 0, 'x': 1, 'y': 3, 'z': 9}
SELECT writetime(l), ttl(l), maxwritetime(l), writetime(m), ttl(m), writetime(s), writetime(fl), ttl(fm) FROM t WHERE k = 1;
--> writetime(l) list<bigint> | ttl(l) list<int> | maxwritetime(l) bigint | writetime(m) list<bigint> | ttl(m) list<int> | writetime(s) list<bigint> | writetime(fl) bigint | ttl(fm) int
--> [12, 12, 10, 10, 10, 11, 11] | [100, 100, null, null, null, null, null] | 12 | [12, 10, 10, 11] | [100, null, null, null] | [10, 11] | 10 | null
SELECT writetime(m['z']), ttl(m['w']), writetime(m['q']), writetime(m['x'..'z']), maxwritetime(m[..'x']), writetime(s['c']), writetime(fm[1]), writetime(fm[9]), writetime(fm[1..2]) FROM t WHERE k = 1;
--> writetime(m['z']) bigint | ttl(m['w']) int | writetime(m['q']) bigint | writetime(m['x'..'z']) list<bigint> | maxwritetime(m[..'x']) bigint | writetime(s['c']) bigint | writetime(fm[1]) bigint | writetime(fm[9]) bigint | writetime(fm[1..2]) bigint
--> 11 | 100 | null | [10, 10, 11] | 12 | 11 | 10 | null | 10
SELECT m['x'], m['q'], s['b'], s['q'], fm[2], fs[1], n[1], n[1][2] FROM t;
--> m['x'] int | m['q'] int | s['b'] text | s['q'] text | fm[2] text | fs[1] int | n[1] set<int> | n[1][2] int
--> 1 | null | 'b' | null | 'b' | 1 | {1, 2} | 2
--> null | null | null | null | null | null | null | null
SELECT m['x'..'y'], m[..'w'], s['c'..], s['x'..], fm[3..], fs[..1], m['z'..'a'] FROM t;
--> m['x'..'y'] map<text, int> | m[..'w'] map<text, int> | s['c'..] set<text> | s['x'..] set<text> | fm[3..] map<int, text> | fs[..1] set<int> | m['z'..'a'] map<text, int>
--> {'x': 1, 'y': 3} | {'w': 0} | {'c'} | null | {} | {1} | null
--> null | null | null | null | {} | {} | null
SELECT map_keys(m), map_values(m), collection_count(l), collection_min(l), collection_max(s), collection_sum(l), collection_avg(l), collection_count(fm), collection_sum(fs), collection_max(fl), collection_avg(fl) FROM t;
--> system.map_keys(m) set<text> | system.map_values(m) list<int> | system.collection_count(l) int | system.collection_min(l) int | system.collection_max(s) text | system.collection_sum(l) int | system.collection_avg(l) int | system.collection_count(fm) int | system.collection_sum(fs) int | system.collection_max(fl) int | system.collection_avg(fl) int
--> {'w', 'x', 'y', 'z'} | [0, 1, 3, 9] | 7 | 1 | 'c' | 31 | 4 | 2 | 3 | 2 | 1
--> null | null | null | null | null | null | null | 0 | 0 | null | 0
SELECT map_keys({'a': 1}) FROM t;
--> error Invalid: Cannot infer type of argument {'a': 1} in call to function system.map_keys(map): use type casts to disambiguate
SELECT collection_count([1, 2]), collection_sum([1.5, 2.5]), collection_max([1, 3000000000]) FROM t WHERE k = 1;
--> error Invalid: Cannot infer type of argument [1, 3000000000] in call to function system.collection_max(numeric_set_or_list): use type casts to disambiguate
UPDATE t SET l = l - [3], m = m - {'x', 'q'} WHERE k = 1;
UPDATE t SET l[0] = 0, m['y'] = null WHERE k = 1;
DELETE l[1], s['b'], m['w'] FROM t WHERE k = 1;
UPDATE t SET l[1] = null WHERE k = 1;
UPDATE t SET l += [6], s += {'d'}, s -= {'c'}, m = m + null WHERE k = 1;
SELECT l, s, m FROM t WHERE k = 1;
--> l list<int> | s set<text> | m map<text, int>
--> [0, 4, 5, 6] | {'d'} | {'z': 9}
SELECT k FROM t WHERE l CONTAINS 6 ALLOW FILTERING;
--> k int
--> 1
SELECT k FROM t WHERE s CONTAINS 'd' AND s CONTAINS 'e' ALLOW FILTERING;
--> k int
SELECT k FROM t WHERE m CONTAINS 9 AND m CONTAINS KEY 'z' ALLOW FILTERING;
--> k int
--> 1
SELECT k FROM t WHERE m['z'] = 9 ALLOW FILTERING;
--> k int
--> 1
SELECT k FROM t WHERE m['z'] = 8 ALLOW FILTERING;
--> k int
SELECT k FROM t WHERE fl CONTAINS 2 ALLOW FILTERING;
--> k int
--> 1
SELECT k FROM t WHERE fm CONTAINS KEY 1 ALLOW FILTERING;
--> k int
--> 1
SELECT k FROM t WHERE fl = [2, 1] ALLOW FILTERING;
--> k int
--> 1
SELECT k FROM t WHERE fs > {} ALLOW FILTERING;
--> k int
--> 1
SELECT k FROM t WHERE fl IN ([], [1]) ALLOW FILTERING;
--> k int
--> 2
SELECT k FROM t WHERE n CONTAINS {1, 2} ALLOW FILTERING;
--> k int
--> 1
SELECT k FROM t WHERE l = [1] ALLOW FILTERING;
--> error Invalid: Collection column 'l' (list<int>) cannot be restricted by a '=' relation
SELECT k FROM t WHERE s > {'a'} ALLOW FILTERING;
--> error Invalid: Collection column 's' (set<text>) cannot be restricted by a '>' relation
SELECT k FROM t WHERE l IN ([1]) ALLOW FILTERING;
--> error Invalid: Collection column 'l' (list<int>) cannot be restricted by a 'IN' relation
SELECT k FROM t WHERE l[0] = 1 ALLOW FILTERING;
--> error Invalid: Indexes on list entries (l[index] = value) are not currently supported.
SELECT k FROM t WHERE s['a'] = 1 ALLOW FILTERING;
--> error Invalid: Column s cannot be used as a map
SELECT k FROM t WHERE fm[1] = 'a' ALLOW FILTERING;
--> error Invalid: Map-entry equality predicates on frozen map column fm are not supported
SELECT k FROM t WHERE m['a'] > 1 ALLOW FILTERING;
--> error Invalid: Only EQ relations are supported on map entries
SELECT k FROM t WHERE l CONTAINS KEY 1 ALLOW FILTERING;
--> error Invalid: Cannot use CONTAINS KEY on non-map column l
SELECT k FROM t WHERE l CONTAINS null ALLOW FILTERING;
--> error Invalid: Unsupported null value for column l
SELECT k FROM t WHERE m[null] = 1 ALLOW FILTERING;
--> error Invalid: Unsupported null map key for column m
SELECT k FROM t WHERE m CONTAINS 1 AND m = {} ALLOW FILTERING;
--> error Invalid: Collection column 'm' (map<text, int>) cannot be restricted by a '=' relation
SELECT k FROM t WHERE fl CONTAINS 1 AND fl = [1] ALLOW FILTERING;
--> error Invalid: Collection column fl can only be restricted by CONTAINS, CONTAINS KEY, or map-entry equality

-- Setting a collection replaces it, even at the write time of its elements.
UPDATE t USING TIMESTAMP 20 SET s = {'a'} WHERE k = 3;
UPDATE t USING TIMESTAMP 20 SET s = {'b'} WHERE k = 3;
UPDATE t USING TIMESTAMP 19 SET s = s + {'late'} WHERE k = 3;
SELECT s FROM t WHERE k = 3;
--> s set<text>
--> {'a', 'b'}
UPDATE t USING TIMESTAMP 20 SET s = null WHERE k = 3;
SELECT s FROM t WHERE k = 3;
--> s set<text>
--> {'a', 'b'}
DELETE s FROM t USING TIMESTAMP 20 WHERE k = 3;
SELECT s FROM t WHERE k = 3;
--> s set<text>
UPDATE t USING TTL 5 SET s = s + {'brief'} WHERE k = 1;
--! sleep 5
SELECT s FROM t WHERE k = 1;
--> s set<text>
--> {'d'}

UPDATE t SET l[9] = 1 WHERE k = 1;
--> error Invalid: List index 9 out of bound, list has size 4
UPDATE t SET l[-1] = 1 WHERE k = 1;
--> error Invalid: List index -1 out of bound, list has size 4
UPDATE t SET l[null] = 1 WHERE k = 1;
--> error Invalid: Invalid null value for list index
UPDATE t SET m[null] = 1 WHERE k = 1;
--> error Invalid: Invalid null map key
UPDATE t SET l = [null] WHERE k = 1;
--> error Invalid: null is not supported inside collections
UPDATE t SET s = {null} WHERE k = 1;
--> error Invalid: null is not supported inside collections
UPDATE t SET m = {'a': null} WHERE k = 1;
--> error Invalid: null is not supported inside collections
UPDATE t SET l = ['a'] WHERE k = 1;
--> error Invalid: Invalid list literal for l: value 'a' is not of type int
UPDATE t SET s = {1} WHERE k = 1;
--> error Invalid: Invalid set literal for s: value 1 is not of type text
UPDATE t SET m = {1: 1} WHERE k = 1;
--> error Invalid: Invalid map literal for m: key 1 is not of type text
UPDATE t SET m = {'a': 'a'} WHERE k = 1;
--> error Invalid: Invalid map literal for m: value 'a' is not of type int
UPDATE t SET l = {1} WHERE k = 1;
--> error Invalid: Invalid set literal for l of type list<int>
UPDATE t SET s = ['a'] WHERE k = 1;
--> error Invalid: Unexpected receiver type 'set<text>'; only list and vector are expected
UPDATE t SET m = {'a'} WHERE k = 1;
--> error Invalid: Invalid set literal for m of type map<text, int>
UPDATE t SET l = 1 WHERE k = 1;
--> error Invalid: Invalid INTEGER constant (1) for "l" of type list<int>
UPDATE t SET s['a'] = 'b' WHERE k = 1;
--> error Invalid: Invalid operation (s['a'] = 'b') for set column s
UPDATE t SET s = {'a'} + s WHERE k = 1;
--> error Invalid: Invalid operation (s = {'a'} - s) for non list column s
UPDATE t SET fl = fl + [1] WHERE k = 1;
--> error Invalid: Invalid operation (fl = fl + [1]) for frozen collection column fl
UPDATE t SET fl = [1] + fl WHERE k = 1;
--> error Invalid: Invalid operation (fl = [1] - fl) for frozen list column fl
UPDATE t SET fl[0] = 1 WHERE k = 1;
--> error Invalid: Invalid operation (fl[0] = 1) for frozen collection column fl
UPDATE t SET fs = fs - {1} WHERE k = 1;
--> error Invalid: Invalid operation (fs = fs - {1}) for frozen collection column fs
UPDATE t SET m = m - {'a': 1} WHERE k = 1;
--> error Invalid: Value for a map substraction has to be a set, but was: '{'a': 1}'
UPDATE t SET l = [1], l = l + [2] WHERE k = 1;
--> error Syntax: Multiple incompatible setting of column l
UPDATE t SET l = l + [1], l = l + [2] WHERE k = 1;
UPDATE t SET v = v + [1] WHERE k = 1;
--> error Invalid: Invalid operation (v = v + [1]) for non counter column v
UPDATE t SET l[0] = 1 WHERE k = 9;
--> error Invalid: Attempted to set an element on a list which is null
DELETE l[0] FROM t WHERE k = 9;
--> error Invalid: Attempted to delete an element from a list which is null
DELETE fl[0] FROM t WHERE k = 1;
--> error Invalid: Invalid deletion operation for frozen collection column fl
DELETE m[null] FROM t WHERE k = 1;
--> error Invalid: Invalid null map key
DELETE s[null] FROM t WHERE k = 1;
--> error Invalid: Invalid null set element
UPDATE t SET l = l - [1] WHERE k = 9;
SELECT l[0] FROM t;
--> error Invalid: Element selection is only allowed on sets and maps, but l is a list
SELECT l[0..1] FROM t;
--> error Invalid: Slice selection is only allowed on sets and maps, but l is a list
SELECT v[0] FROM t;
--> error Invalid: Invalid element selection: v is of type int is not a collection
SELECT v[0..] FROM t;
--> error Invalid: Invalid slice selection: v of type int is not a collection
SELECT m[1] FROM t;
--> error Invalid: Invalid INTEGER constant (1) for "key(m)" of type text
SELECT map_keys(l) FROM t;
--> error Invalid: Function system.map_keys requires a map argument, but found argument l of type list<int>
SELECT collection_count(v) FROM t;
--> error Invalid: Function system.collection_count requires a collection argument, but found argument v of type int
SELECT collection_sum(s) FROM t;
--> error Invalid: Function system.collection_sum requires a numeric set/list argument, but found argument s of type set<text>
SELECT collection_min(m) FROM t;
--> error Invalid: Function system.collection_min requires a set or list argument, but found argument m of type map<text, int>
SELECT collection_count(l, l) FROM t;
--> error Invalid: Invalid number of arguments for function system.collection_count(collection)
SELECT collection_count(?) FROM t;
--> error Invalid: Cannot infer type of argument ? in call to function system.collection_count(collection): use type casts to disambiguate

-- Drivers send sets in any order.
--! bind [3 1 3], [3 1 3]
INSERT INTO t (k, fs, l) VALUES (4, ?, ?);
--! bind unset, unset, 1
UPDATE t SET l = ?, m['a'] = ?, v = ? WHERE k = 4;
--! bind unset
UPDATE t SET m[?] = 1 WHERE k = 4;
--> error Invalid: Invalid unset map key
--! bind unset
DELETE l[?] FROM t WHERE k = 4;
--! bind 0x000000010000000101
UPDATE t SET l = ? WHERE k = 4;
--> error Invalid: Expected 4 or 0 byte int (1)
--! bind 0x00000002
UPDATE t SET fs = ? WHERE k = 4;
--> error Invalid: Not enough bytes to read a set
SELECT fs, l, v FROM t WHERE k = 4;
--> fs set<int> | l list<int> | v int
--> {1, 3} | [3, 1, 3] | 1
