-- CREATE, ALTER, DROP and TRUNCATE of tables.
CREATE TABLE t (k int);
--> error Invalid: No PRIMARY KEY specifed for table 't' (exactly one required)
CREATE TABLE t (k int PRIMARY KEY, v int PRIMARY KEY);
--> error Invalid: Multiple PRIMARY KEY specified for table 't' (exactly one required)
CREATE TABLE t (k int PRIMARY KEY, PRIMARY KEY (k));
--> error Invalid: Multiple PRIMARY KEY specified for table 't' (exactly one required)
CREATE TABLE t (k int PRIMARY KEY, k text);
--> error Invalid: Duplicate column 'k' declaration for table 't'
CREATE TABLE t (k int, PRIMARY KEY (x));
--> error Invalid: Unknown column 'x' referenced in PRIMARY KEY for table 't'
CREATE TABLE t (k int, PRIMARY KEY (k, k));
--> error Invalid: Duplicate column 'k' in PRIMARY KEY clause for table 't'
CREATE TABLE t (k list<int> PRIMARY KEY);
--> error Invalid: Invalid non-frozen collection type list<int> for PRIMARY KEY column 'k'
CREATE TABLE t (k int, c set<int>, PRIMARY KEY (k, c));
--> error Invalid: Invalid non-frozen collection type set<int> for PRIMARY KEY column 'c'
CREATE TABLE t (k counter PRIMARY KEY);
--> error Invalid: counter type is not supported for PRIMARY KEY column 'k'
CREATE TABLE t (k duration PRIMARY KEY);
--> error Invalid: duration type is not supported for PRIMARY KEY column 'k'
CREATE TABLE t (k frozen<list<duration>> PRIMARY KEY);
--> error Invalid: duration type is not supported for PRIMARY KEY column 'k'
CREATE TABLE t (k int PRIMARY KEY, s int STATIC);
--> error Invalid: Static columns are only useful (and thus allowed) if the table has at least one clustering column
CREATE TABLE t (k int, c int STATIC, PRIMARY KEY (k, c));
--> error Invalid: Static column 'c' cannot be part of the PRIMARY KEY
CREATE TABLE t (k int PRIMARY KEY, a counter, b int);
--> error Invalid: Cannot mix counter and non counter columns in the same table
CREATE TABLE t (k int PRIMARY KEY, v unknown);
--> error Invalid: Unknown type tables.unknown
CREATE TABLE t (k int PRIMARY KEY, v frozen<int>);
--> error Syntax: frozen<> is only allowed on collections, tuples, and user-defined types (got int)
CREATE TABLE t (k int PRIMARY KEY, v list<list<int>>);
--> error Invalid: Non-frozen collections are not allowed inside collections: list<list<int>>
CREATE TABLE t (k int PRIMARY KEY, v map<int, set<int>>);
--> error Invalid: Non-frozen collections are not allowed inside collections: map<int, set<int>>
CREATE TABLE t (k int PRIMARY KEY, v list<counter>);
--> error Invalid: Counters are not allowed inside collections: list<counter>
CREATE TABLE t (k int PRIMARY KEY, v tuple<counter>);
--> error Invalid: Counters are not allowed inside tuples
CREATE TABLE t (k int PRIMARY KEY, v set<duration>);
--> error Invalid: Durations are not allowed inside sets: set<duration>
CREATE TABLE t (k int PRIMARY KEY, v map<duration, int>);
--> error Invalid: Durations are not allowed as map keys: map<duration, int>
CREATE TABLE t (k int PRIMARY KEY, v vector<int, 0>);
--> error Invalid: vectors may only have positive dimensions; given 0
CREATE TABLE t (k int PRIMARY KEY, v other.point);
--> error Invalid: Statement on keyspace tables cannot refer to a user type in keyspace other; user types can only be used in the keyspace they are defined in
CREATE TABLE t (k int PRIMARY KEY, select int);
--> error Syntax: line 1:35 mismatched input 'select' expecting ')' (...(k int PRIMARY KEY, [select]...)
CREATE TABLE t (k int, a int, b int, PRIMARY KEY (k, a, b)) WITH CLUSTERING ORDER BY (b DESC);
--> error Invalid: Missing CLUSTERING ORDER for column a
CREATE TABLE t (k int, a int, b int, PRIMARY KEY (k, a, b)) WITH CLUSTERING ORDER BY (b DESC, a ASC);
--> error Invalid: The order of columns in the CLUSTERING ORDER directive must match that of the clustering columns (a must appear before b)
CREATE TABLE t (k int, a int, b int, PRIMARY KEY (k, a, b)) WITH CLUSTERING ORDER BY (k DESC);
--> error Invalid: Only clustering key columns can be defined in CLUSTERING ORDER directive: [k] are not clustering columns
CREATE TABLE t (k int, a int, b int, PRIMARY KEY (k, a, b)) WITH CLUSTERING ORDER BY (a DESC, a ASC);
--> error Invalid: Duplicate column 'a' in CLUSTERING ORDER BY clause for table 't'
CREATE TABLE t (k int, a int, b int, PRIMARY KEY (k, a, b)) WITH id = 'x';
--> error Configuration: Invalid table id
CREATE TABLE t (k int PRIMARY KEY, n counter) WITH default_time_to_live = 1;
--> error Invalid: Cannot set default_time_to_live on a table with counters
CREATE TABLE "a b" (k int PRIMARY KEY);
--> error Configuration: tables.a b: Table name must not be empty or not contain non-alphanumeric-underscore characters (got "a b")

CREATE TABLE t (z int, "Y" text, k int, b int, a int, s int STATIC, m map<int, int>, l frozen<list<list<int>>>, PRIMARY KEY ((z, k), b, a)) WITH CLUSTERING ORDER BY (b DESC);
CREATE TABLE t (k int PRIMARY KEY);
--> error AlreadyExists: Cannot add already existing table "t" to keyspace "tables"
CREATE COLUMNFAMILY IF NOT EXISTS t (k int PRIMARY KEY);
SELECT * FROM t;
--> z int | k int | b int | a int | s int | Y text | l list<list<int>> | m map<int, int>
SELECT column_name, clustering_order, kind, position, type FROM system_schema.columns WHERE keyspace_name = 'tables' AND table_name = 't';
--> column_name text | clustering_order text | kind text | position int | type text
--> 'Y' | 'none' | 'regular' | -1 | 'text'
--> 'a' | 'asc' | 'clustering' | 1 | 'int'
--> 'b' | 'desc' | 'clustering' | 0 | 'int'
--> 'k' | 'none' | 'partition_key' | 1 | 'int'
--> 'l' | 'none' | 'regular' | -1 | 'frozen<list<frozen<list<int>>>>'
--> 'm' | 'none' | 'regular' | -1 | 'map<int, int>'
--> 's' | 'none' | 'static' | -1 | 'int'
--> 'z' | 'none' | 'partition_key' | 0 | 'int'
INSERT INTO t (z, k, b, a, s, "Y", m) VALUES (1, 2, 3, 4, 5, 'y', {1: 1});
ALTER TABLE t ADD n int;
ALTER TABLE t ADD n text;
--> error Invalid: Column with name 'n' already exists
ALTER TABLE t ADD IF NOT EXISTS n text;
ALTER TABLE t ADD (o text, p set<int> STATIC);
ALTER TABLE t ADD q counter;
--> error Configuration: tables.t: Cannot have a counter column ("q") in a non counter table
ALTER TABLE t ADD q list<list<int>>;
--> error Invalid: Non-frozen collections are not allowed inside collections: list<list<int>>
ALTER TABLE t DROP k;
--> error Invalid: Cannot drop PRIMARY KEY column k
ALTER TABLE t DROP missing;
--> error Invalid: Column missing was not found in table 'tables.t'
ALTER TABLE t DROP IF EXISTS missing;
ALTER TABLE t DROP (o, p);
ALTER TABLE t ADD o int;
--> error Invalid: Cannot add a column 'o' of type int, incompatible with previously dropped column 'o' of type text
ALTER TABLE t ADD o text STATIC;
--> error Invalid: Cannot re-add previously dropped column 'o' of kind STATIC, incompatible with previous kind REGULAR
ALTER TABLE t ADD p frozen<set<int>> STATIC;
--> error Invalid: Cannot add a column 'p' of type frozen<set<int>>, incompatible with previously dropped column 'p' of type set<int>
ALTER TABLE t ALTER n TYPE bigint;
--> error Invalid: Altering column types is no longer supported
ALTER TABLE t RENAME n TO x;
--> error Invalid: Cannot rename non PRIMARY KEY column n
ALTER TABLE t RENAME a TO b;
--> error Invalid: Cannot rename column a to b in table 'tables.t'; another column with that name already exists
ALTER TABLE t RENAME missing TO x;
--> error Invalid: Undefined column name missing in table tables.t
ALTER TABLE t RENAME IF EXISTS missing TO x;
--> error Invalid: Undefined column name missing in table tables.t
ALTER TABLE t RENAME a TO aa AND z TO zz;
SELECT * FROM t;
--> zz int | k int | b int | aa int | s int | Y text | l list<list<int>> | m map<int, int> | n int
--> 1 | 2 | 3 | 4 | 5 | 'y' | null | {1: 1} | null

-- A column that is dropped and added again shows none of its old data.
ALTER TABLE t DROP ("Y", m, s);
SELECT * FROM t;
--> zz int | k int | b int | aa int | l list<list<int>> | n int
--> 1 | 2 | 3 | 4 | null | null
ALTER TABLE t ADD ("Y" text, m map<int, int>, s int STATIC);
SELECT * FROM t;
--> zz int | k int | b int | aa int | s int | Y text | l list<list<int>> | m map<int, int> | n int
--> 1 | 2 | 3 | 4 | null | null | null | null | null
SELECT column_name, kind, type FROM system_schema.dropped_columns WHERE keyspace_name = 'tables' AND table_name = 't';
--> column_name text | kind text | type text
--> 'Y' | 'regular' | 'text'
--> 'm' | 'regular' | 'map<int, int>'
--> 'o' | 'regular' | 'text'
--> 'p' | 'static' | 'set<int>'
--> 's' | 'static' | 'int'

-- A row that only a dropped column kept alive is gone.
CREATE TABLE u (k int PRIMARY KEY, a int, b int);
UPDATE u SET a = 1 WHERE k = 1;
UPDATE u SET a = 1, b = 2 WHERE k = 2;
ALTER TABLE u DROP a;
SELECT * FROM u;
--> k int | b int
--> 2 | 2
ALTER TABLE u ADD s int STATIC;
--> error Invalid: Static columns are only useful (and thus allowed) if the table has at least one clustering column

TRUNCATE u;
SELECT * FROM u;
--> k int | b int
INSERT INTO u (k) VALUES (3) USING TIMESTAMP 1;
SELECT * FROM u;
--> k int | b int
--> 3 | null
TRUNCATE TABLE missing;
--> error Invalid: table missing does not exist
DROP TABLE u;
SELECT * FROM u;
--> error Invalid: table u does not exist
CREATE TABLE u (k text PRIMARY KEY);
SELECT * FROM u;
--> k text
DROP TABLE missing;
--> error Invalid: Table 'tables.missing' doesn't exist
DROP TABLE IF EXISTS missing;
DROP TABLE IF EXISTS missing.t;
ALTER TABLE missing ADD v int;
--> error Invalid: Table 'tables.missing' doesn't exist
ALTER TABLE IF EXISTS missing ADD v int;
CREATE TABLE "Mixed" ("Key" int PRIMARY KEY, "with space" int, "quo""te" int, "select" int, key text, ttl int, count int);
INSERT INTO "Mixed" ("Key", "with space", "quo""te", "select", KEY, ttl, count) VALUES (1, 2, 3, 4, 'k', 5, 6);
SELECT * FROM "Mixed";
--> Key int | count int | key text | quo"te int | select int | ttl int | with space int
--> 1 | 6 | 'k' | 3 | 4 | 5 | 2
SELECT JSON * FROM "Mixed";
--> [json] text
--> '{"\"Key\"": 1, "count": 6, "key": "k", "quo\"te": 3, "select": 4, "ttl": 5, "with space": 2}'
SELECT * FROM Mixed;
--> error Invalid: table mixed does not exist
SELECT "key", ttl, count, ttl(ttl) FROM "Mixed";
--> key text | ttl int | count int | ttl(ttl) int
--> 'k' | 5 | 6 | null
SELECT "Missing" FROM "Mixed";
--> error Invalid: Undefined column name "Missing" in table tables."Mixed"
