-- A field that is added to a type is shown as it was written, whatever columns use the type.
CREATE TYPE tag (name text);
CREATE TYPE holder (one frozen<tag>);
CREATE TABLE t (k int PRIMARY KEY, open tag, shut frozen<tag>, held frozen<holder>, many list<frozen<tag>>);
INSERT INTO t (k, open, shut) VALUES (1, {name: 'a'}, {name: 'b'}) USING TIMESTAMP 1;
ALTER TYPE tag ADD aliases list<text>;
ALTER TYPE tag ADD counts map<text, int>;
ALTER TYPE tag ADD fixed frozen<set<int>>;
SELECT type_name, field_types FROM system_schema.types WHERE keyspace_name = 'growing_types';
--> type_name text | field_types list<text>
--> 'holder' | ['frozen<tag>']
--> 'tag' | ['text', 'list<text>', 'map<text, int>', 'frozen<set<int>>']
DESCRIBE TYPE tag;
--> keyspace_name text | type text | name text | create_statement text
--> 'growing_types' | 'type' | 'tag' | 'CREATE TYPE growing_types.tag (\n    name text,\n    aliases list<text>,\n    counts map<text, int>,\n    fixed frozen<set<int>>\n);'
ALTER TYPE tag RENAME aliases TO names;
DESCRIBE TYPE tag;
--> keyspace_name text | type text | name text | create_statement text
--> 'growing_types' | 'type' | 'tag' | 'CREATE TYPE growing_types.tag (\n    name text,\n    names list<text>,\n    counts map<text, int>,\n    fixed frozen<set<int>>\n);'

-- In the column that had the type already, each field is one cell.
UPDATE t USING TIMESTAMP 2 SET open.names = ['x', 'y'], open.counts = {'b': 2, 'a': 1} WHERE k = 1;
UPDATE t USING TIMESTAMP 3 SET open.names = ['z'], shut = {name: 'c', names: ['w']} WHERE k = 1;
SELECT open, shut FROM t;
--> open tag | shut tag
--> {name: 'a', names: ['z'], counts: {'a': 1, 'b': 2}, fixed: null} | {name: 'c', names: ['w'], counts: null, fixed: null}
SELECT open.names, open.counts['a'], shut.names, maxwritetime(open.names) FROM t;
--> open.names list<text> | open.counts['a'] int | shut.names list<text> | maxwritetime(open.names) bigint
--> ['z'] | 1 | ['w'] | 3
SELECT JSON open FROM t;
--> [json] text
--> '{"open": {"name": "a", "names": ["z"], "counts": {"a": 1, "b": 2}, "fixed": null}}'
UPDATE t SET open.name = 'd' WHERE k = 1 IF open.names = ['z'];
--> [applied] boolean
--> true

-- A new table may use it only frozen.
CREATE TABLE u (k int PRIMARY KEY, open tag);
--> error Invalid: Non-frozen UDTs with nested non-frozen collections are not supported
CREATE TABLE u (k int PRIMARY KEY, shut frozen<tag>);
ALTER TABLE u ADD open tag;
--> error Invalid: Non-frozen UDTs with nested non-frozen collections are not supported for column open
ALTER TABLE u ADD many set<frozen<tag>>;
INSERT INTO u (k, shut) VALUES (1, {name: 'e', names: ['f']});
SELECT * FROM u;
--> k int | many set<tag> | shut tag
--> 1 | null | {name: 'e', names: ['f'], counts: null, fixed: null}
ALTER TYPE tag ADD more frozen<holder>;
--> error Invalid: Cannot add new field more of type frozen<growing_types.holder> to user type growing_types.tag as it would create a circular reference
ALTER TYPE tag ADD more tuple<int, tag>;
--> error Invalid: Cannot add new field more of type tuple<int, frozen<growing_types.tag>> to user type growing_types.tag as it would create a circular reference
ALTER TYPE tag ADD name counter;
--> error Invalid: A user type cannot contain counters

-- A vector's element is shown as it was written too.
CREATE TYPE point (x int);
CREATE TABLE v (k int PRIMARY KEY, a vector<set<int>, 1>, b vector<frozen<set<int>>, 1>, c vector<point, 1>,
  d frozen<list<vector<set<int>, 1>>>, e vector<tuple<int, list<int>>, 1>, f vector<list<frozen<set<int>>>, 1>);
ALTER TYPE point ADD y int;
SELECT column_name, type FROM system_schema.columns WHERE keyspace_name = 'growing_types' AND table_name = 'v';
--> column_name text | type text
--> 'a' | 'vector<set<int>, 1>'
--> 'b' | 'vector<frozen<set<int>>, 1>'
--> 'c' | 'vector<point, 1>'
--> 'd' | 'frozen<list<vector<set<int>, 1>>>'
--> 'e' | 'vector<frozen<tuple<int, frozen<list<int>>>>, 1>'
--> 'f' | 'vector<list<frozen<set<int>>>, 1>'
--> 'k' | 'int'
INSERT INTO v (k, a, b, c) VALUES (1, [{2, 1}], [{3}], [{x: 1}]);
SELECT JSON a, b FROM v;
--> [json] text
--> '{"a": [[1, 2]], "b": [[3]]}'
ALTER TABLE v ADD g vector<list<list<int>>, 1>;
--> error Invalid: Non-frozen collections are not allowed inside collections: list<list<int>>
