-- User types, tuples and vectors.
CREATE TYPE point (x int, "Y" text);
CREATE TYPE place (at frozen<point>, tags set<text>);
CREATE TYPE point (x int);
--> error Invalid: A user type with name 'point' already exists
CREATE TYPE IF NOT EXISTS point (x int);
CREATE TYPE bad (x int, x int);
--> error Invalid: Duplicate field name 'x' in type 'bad'
CREATE TYPE bad (x counter);
--> error Invalid: A user type cannot contain counters
CREATE TYPE bad (x point);
--> error Invalid: A user type cannot contain non-frozen UDTs
CREATE TYPE bad (x missing);
--> error Invalid: A user type cannot contain non-frozen UDTs
CREATE TYPE missing.bad (x int);
--> error Invalid: Keyspace 'missing' doesn't exist
CREATE TYPE int (x int);
--> error Syntax: line 1:16 mismatched input '(' expecting '.' (CREATE TYPE int [(]...)
CREATE TABLE bad (k int PRIMARY KEY, v place);
--> error Invalid: Non-frozen UDTs with nested non-frozen collections are not supported
CREATE TABLE bad (k point PRIMARY KEY);
--> error Invalid: Invalid non-frozen user-defined type "user_types.point" for PRIMARY KEY column 'k'
CREATE TABLE bad (k int PRIMARY KEY, v list<point>);
--> error Invalid: Non-frozen UDTs are not allowed inside collections: list<point>
CREATE TABLE t (k int, c frozen<point>, p point, f frozen<place>, l list<frozen<point>>, tu tuple<int, text, list<int>>, e vector<float, 3>, ev vector<text, 2>, PRIMARY KEY (k, c));
INSERT INTO t (k, c, p, f, l, tu, e, ev) VALUES (1, {x: 1}, {"Y": 'b', x: 2}, {at: {x: 3}, tags: {'b', 'a'}}, [{x: 4}], (1, null, [2]), [1, 2.5, 3], ['a', 'bc']) USING TIMESTAMP 5;
INSERT INTO t (k, c, p, tu) VALUES (1, {"Y": 'a'}, {x: null}, (2));
SELECT * FROM t;
--> k int | c point | e VectorType(FloatType , 3) | ev VectorType(UTF8Type , 2) | f place | l list<point> | p point | tu tuple<int, text, list<int>>
--> 1 | {x: null, Y: 'a'} | null | null | null | null | null | (2, null, null)
--> 1 | {x: 1, Y: null} | [1.0, 2.5, 3.0] | 0x0161026263 | {at: {x: 3, Y: null}, tags: {'a', 'b'}} | [{x: 4, Y: null}] | {x: 2, Y: 'b'} | (1, null, [2])
SELECT c.x, p."Y", f.at.x, f.tags, f.tags['a'] FROM t;
--> c.x int | p.Y text | f.at.x int | f.tags set<text> | f.tags['a'] text
--> null | null | null | null | null
--> 1 | 'b' | 3 | {'a', 'b'} | 'a'
UPDATE t USING TIMESTAMP 6 SET p.x = 9 WHERE k = 1 AND c = {x: 1};
SELECT p, writetime(p), writetime(p.x), ttl(p), maxwritetime(p), writetime(f), writetime(f.at) FROM t;
--> p point | writetime(p) list<bigint> | writetime(p.x) bigint | ttl(p) list<int> | maxwritetime(p) bigint | writetime(f) bigint | writetime(f.at) bigint
--> null | null | null | null | null | null | null
--> {x: 9, Y: 'b'} | [6, 5] | 6 | [null, null] | 6 | 5 | 5
DELETE p."Y" FROM t WHERE k = 1 AND c = {x: 1};
SELECT p, writetime(p."Y") FROM t WHERE k = 1 AND c > {x: 0};
--> p point | writetime(p.Y) bigint
--> {x: 9, Y: null} | null
SELECT k FROM t WHERE tu = (1, null, [2]) ALLOW FILTERING;
--> k int
--> 1
SELECT k FROM t WHERE e = [1, 2.5, 3] ALLOW FILTERING;
--> k int
--> 1
SELECT k FROM t WHERE p = {x: 1} ALLOW FILTERING;
--> error Invalid: Non-frozen UDT column 'p' (point) cannot be restricted by any relation
SELECT similarity_cosine(e, [1, 2.5, 3]), similarity_euclidean(e, [1, 2.5, 4]), similarity_dot_product([1, 0, 0], e) FROM t;
--> system.similarity_cosine(e, [1, 2.5, 3]) float | system.similarity_euclidean(e, [1, 2.5, 4]) float | system.similarity_dot_product([1, 0, 0], e) float
--> null | null | null
--> 1.0 | 0.5 | 1.0
SELECT similarity_cosine(e, [0, 0, 0]) FROM t;
--> error Invalid: Function system.similarity_cosine doesn't support all-zero vectors.
SELECT similarity_cosine(e, [1, 2]) FROM t;
--> error Invalid: All arguments must have the same vector dimensions
SELECT similarity_cosine(k, k) FROM t;
--> error Invalid: Function system.similarity_cosine requires a float vector argument, but found argument k of type int
UPDATE t SET p = {z: 1} WHERE k = 1 AND c = {x: 1};
--> error Invalid: Unknown field 'z' in value of user defined type point
UPDATE t SET p = {x: 'a'} WHERE k = 1 AND c = {x: 1};
--> error Invalid: Invalid user type literal for p: field x is not of type int
UPDATE t SET p = 1 WHERE k = 1 AND c = {x: 1};
--> error Invalid: Invalid INTEGER constant (1) for "p" of type point
UPDATE t SET p.z = 1 WHERE k = 1 AND c = {x: 1};
--> error Invalid: UDT column p does not have a field named z
UPDATE t SET p.x = 1, p.x = 2 WHERE k = 1 AND c = {x: 1};
--> error Syntax: Multiple incompatible setting of column p
UPDATE t SET p = {x: 1}, p.x = 2 WHERE k = 1 AND c = {x: 1};
--> error Syntax: Multiple incompatible setting of column p
UPDATE t SET f.at = {x: 1} WHERE k = 1 AND c = {x: 1};
--> error Invalid: Invalid operation (f.at = {x: 1}) for frozen UDT column f
UPDATE t SET p = p + {x: 1} WHERE k = 1 AND c = {x: 1};
--> error Invalid: Invalid operation (p = p + {x: 1}) for tuple column p
UPDATE t SET tu = (1, 'a', [], 4) WHERE k = 1 AND c = {x: 1};
--> error Invalid: Invalid tuple literal for tu: too many elements. Type frozen<tuple<int, text, frozen<list<int>>>> expects 3 but got 4
UPDATE t SET tu = ('a') WHERE k = 1 AND c = {x: 1};
--> error Invalid: Invalid tuple literal for tu: component 0 is not of type int
UPDATE t SET tu = tu + (1) WHERE k = 1 AND c = {x: 1};
--> error Invalid: Invalid operation (tu = tu + (1)) for tuple column tu
UPDATE t SET e = [1, 2] WHERE k = 1 AND c = {x: 1};
--> error Invalid: Invalid vector literal for e of type vector<float, 3>; expected 3 elements, but given 2
UPDATE t SET e = [1, 2, null] WHERE k = 1 AND c = {x: 1};
--> error Invalid: null is not supported inside vectors
UPDATE t SET e = [1, 2, 'a'] WHERE k = 1 AND c = {x: 1};
--> error Invalid: Invalid vector literal for e: value 'a' is not of type float
UPDATE t SET e = {1} WHERE k = 1 AND c = {x: 1};
--> error Invalid: Invalid set literal for e of type vector<float, 3>
UPDATE t SET e[0] = 1 WHERE k = 1 AND c = {x: 1};
--> error Invalid: Invalid operation (e[0] = 1) for non collection column e
DELETE f.at FROM t WHERE k = 1 AND c = {x: 1};
--> error Invalid: Frozen UDT column f does not support field deletions
DELETE p.z FROM t WHERE k = 1 AND c = {x: 1};
--> error Invalid: UDT column p does not have a field named z
SELECT p.z FROM t;
--> error Invalid: p of type point has no field z
SELECT k.x FROM t;
--> error Invalid: Invalid field selection: k of type int is not a user type
--! bind 0x3f800000
UPDATE t SET e = ? WHERE k = 1 AND c = {x: 1};
--> error Invalid: Not enough bytes to read a vector<float, 3>

-- A new field is null in old values, and old keys still find their rows.
ALTER TYPE point ADD z double;
ALTER TYPE point RENAME x TO east AND "Y" TO north;
UPDATE t SET p.z = 1.5 WHERE k = 1 AND c = {east: 1};
SELECT c, p, f, l FROM t;
--> c point | p point | f place | l list<point>
--> {east: null, north: 'a', z: null} | null | null | null
--> {east: 1, north: null, z: null} | {east: 9, north: null, z: 1.5} | {at: {east: 3, north: null, z: null}, tags: {'a', 'b'}} | [{east: 4, north: null, z: null}]
ALTER TYPE point ADD z int;
--> error Invalid: Cannot add field z to type user_types.point: a field with name z already exists
ALTER TYPE point ADD IF NOT EXISTS z int;
ALTER TYPE point ADD n counter;
--> error Invalid: A user type cannot contain counters
ALTER TYPE point ADD again frozen<place>;
--> error Invalid: Cannot add new field again of type frozen<user_types.place> to user type user_types.point as it would create a circular reference
ALTER TYPE point RENAME missing TO a;
--> error Invalid: Unkown field missing in user type user_types.point
ALTER TYPE point RENAME IF EXISTS missing TO a;
ALTER TYPE point RENAME east TO north;
--> error Invalid: Duplicate field name north in type user_types
ALTER TYPE point ALTER east TYPE bigint;
--> error Invalid: Altering field types is no longer supported
ALTER TYPE missing ADD a int;
--> error Invalid: Type user_types.missing doesn't exist
ALTER TYPE IF EXISTS missing ADD a int;
CREATE TABLE keyed (k frozen<place> PRIMARY KEY);
ALTER TYPE point ADD w int;
--> error Invalid: Cannot add new field w of type int to user type user_types.point as the type is being used in partition key by the following tables: user_types.keyed
ALTER TABLE t DROP p;
--> error Invalid: Cannot drop non-frozen column p of user type point
DROP TYPE point;
--> error Invalid: Cannot drop user type 'user_types.point' as it is still used by user types place
DROP TYPE place;
--> error Invalid: Cannot drop user type 'user_types.place' as it is still used by tables t, keyed
DROP TYPE missing;
--> error Invalid: Type 'user_types.missing' doesn't exist
DROP TYPE IF EXISTS missing;
DROP TABLE t;
DROP TABLE keyed;
DROP TYPE place;
SELECT * FROM system_schema.types WHERE keyspace_name = 'user_types';
--> keyspace_name text | type_name text | field_names list<text> | field_types list<text>
--> 'user_types' | 'point' | ['east', 'north', 'z'] | ['int', 'text', 'double']
