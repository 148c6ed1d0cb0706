-- What applications and their authors get wrong, and what they are told.
CREATE TYPE address (street text, zip int);
CREATE TABLE users (id uuid PRIMARY KEY, name text, age int, born timestamp, tags set<text>, scores list<int>, props map<text, text>, home address, work frozen<address>, pos tuple<int, int>, fl frozen<list<int>>);
CREATE TABLE events (tenant text, day date, at timeuuid, seq int, kind text, owner text STATIC, PRIMARY KEY ((tenant, day), at, seq)) WITH CLUSTERING ORDER BY (at DESC, seq ASC);
CREATE TABLE hits (page text PRIMARY KEY, n counter);

-- Habits from SQL.
SELECT * FROM users WHERE name = 'a' OR age = 1;
--> error Syntax: line 1:37 no viable alternative at input 'OR' (...users WHERE name = 'a' [OR]...)
SELECT * FROM users WHERE name IS NULL;
--> error Syntax: line 1:34 mismatched input 'NULL' expecting K_NOT (...FROM users WHERE name IS [NULL]...)
SELECT * FROM users WHERE name IS NOT NULL;
--> error Invalid: Unsupported restriction: name IS NOT NULL
SELECT * FROM users WHERE name = null ALLOW FILTERING;
--> error Invalid: Unsupported null value for column name
SELECT * FROM users WHERE name <> 'a';
--> error Syntax: line 1:32 no viable alternative at input '>' (... FROM users WHERE name <[>]...)
SELECT * FROM users WHERE name LIKE 'a%';
--> error Invalid: LIKE restriction is only supported on properly indexed columns. name LIKE 'a%' is not valid.
SELECT * FROM users WHERE (name = 'a') ALLOW FILTERING;
--> id uuid | age int | born timestamp | fl list<int> | home address | name text | pos tuple<int, int> | props map<text, text> | scores list<int> | tags set<text> | work address
SELECT * FROM users WHERE (name = 'a' AND age = 1) ALLOW FILTERING;
--> error Syntax: line 1:38 mismatched input 'AND' expecting ')' (... WHERE (name = 'a' [AND] age...)
SELECT * FROM users WHERE 1 = 1;
--> error Syntax: line 1:26 no viable alternative at input '1' (SELECT * FROM users WHERE [1]...)
SELECT * FROM users u WHERE u.age = 1;
--> error Syntax: line 1:20 no viable alternative at input 'u' (SELECT * FROM [users] u...)
SELECT users.name FROM users;
--> error Invalid: Undefined column name users in table mistakes.users
SELECT * FROM users LIMIT 1 OFFSET 1;
--> error Syntax: line 1:28 mismatched input 'OFFSET' expecting EOF (...* FROM users LIMIT 1 [OFFSET]...)
SELECT * FROM users LIMIT -1;
--> error Invalid: LIMIT must be strictly positive
SELECT * FROM users ORDER BY name;
--> error Invalid: ORDER BY is only supported when the partition key is restricted by an EQ or an IN.
SELECT name, count(*) FROM users GROUP BY name;
--> error Invalid: Group by is currently only supported on the columns of the PRIMARY KEY, got name
SELECT count(DISTINCT name) FROM users;
--> error Syntax: line 1:22 no viable alternative at input 'name' (SELECT count([DISTINCT] name...)
SELECT count(1), COUNT(*) AS total FROM users;
--> count bigint | total bigint
--> 0 | 0
SELECT upper(name) FROM users;
--> error Invalid: Unknown function 'upper'
SELECT length(name) FROM users;
--> error Invalid: Unknown function 'length'
SELECT sum(name) FROM users;
--> error Invalid: Invalid call to function sum, none of its type signatures match (known type signatures: system.sum : (counter) -> counter, system.sum : (tinyint) -> tinyint, system.sum : (int) -> int, system.sum : (bigint) -> bigint, system.sum : (smallint) -> smallint, system.sum : (decimal) -> decimal, system.sum : (float) -> float, system.sum : (double) -> double, system.sum : (varint) -> varint)
SELECT max(*) FROM users;
--> error Syntax: line 1:11 mismatched input '*' expecting ')' (SELECT max([*]...)
SELECT now() FROM system.local WHERE key = 'none';
--> system.now() timeuuid
SELECT name AS n FROM users WHERE n = 'a';
--> error Invalid: Undefined column name n in table mistakes.users
SELECT seq AS n FROM events WHERE tenant = 'a' AND day = '2024-01-01' ORDER BY n;
--> error Invalid: Undefined column name n in table mistakes.events
INSERT INTO users (id, name) VALUES (uuid(), 'a'), (uuid(), 'b');
--> error Syntax: line 1:49 mismatched input ',' expecting EOF (...VALUES (uuid(), 'a')[,]...)
UPDATE users SET age = age + 1 WHERE id = 00000000-0000-4000-8000-000000000001;
--> error Invalid: Invalid operation (age = age + 1) for non counter column age
UPDATE users SET age = 1 WHERE name = 'a';
--> error Invalid: Some partition key parts are missing: id
UPDATE users SET id = uuid() WHERE id = 00000000-0000-4000-8000-000000000001;
--> error Invalid: PRIMARY KEY part id found in SET part
DELETE FROM users;
--> error Syntax: line 1:17 mismatched input ';' expecting K_WHERE
DELETE * FROM users WHERE id = 00000000-0000-4000-8000-000000000001;
--> error Syntax: line 1:7 mismatched input '*' expecting K_FROM (DELETE [*]...)
CREATE TABLE x (id int NOT NULL PRIMARY KEY);
--> error Syntax: line 1:23 no viable alternative at input 'NOT' (CREATE TABLE x (id [int] NOT...)
CREATE TABLE x (id integer PRIMARY KEY);
--> error Invalid: Unknown type mistakes.integer
CREATE TABLE x (id int PRIMARY KEY, at datetime);
--> error Invalid: Unknown type mistakes.datetime
CREATE TABLE x (id int PRIMARY KEY, v int DEFAULT 1);
--> error Syntax: line 1:42 no viable alternative at input 'DEFAULT' (... int PRIMARY KEY, v [int] DEFAULT...)
CREATE UNIQUE INDEX ON users (name);
--> error Syntax: line 1:7 no viable alternative at input 'UNIQUE' ([CREATE] UNIQUE...)
CREATE INDEX ON users (name, age);
--> error Invalid: Only CUSTOM indexes support multiple columns
ALTER TABLE users ADD COLUMN x int;
--> error Syntax: line 1:31 mismatched input 'int' expecting EOF (...TABLE users ADD COLUMN x [int]...)
SHOW TABLES;
--> error Syntax: line 1:0 no viable alternative at input 'SHOW' ([SHOW]...)

-- Values of the wrong type.
SELECT * FROM users WHERE id = '00000000-0000-4000-8000-000000000001';
--> error Invalid: Invalid STRING constant (00000000-0000-4000-8000-000000000001) for "id" of type uuid
SELECT * FROM users WHERE id = 1;
--> error Invalid: Invalid INTEGER constant (1) for "id" of type uuid
SELECT * FROM events WHERE tenant = 'a' AND day = '2024-01-01' AND at > '2024-01-01';
--> error Invalid: Invalid STRING constant (2024-01-01) for "at" of type timeuuid
SELECT * FROM events WHERE tenant = 'a' AND day = '2024-01-01' AND at = 00000000-0000-4000-8000-000000000001;
--> error Invalid: TimeUUID supports only version 1 UUIDs
SELECT * FROM events WHERE tenant = 'a' AND day = '01/02/2024';
--> error Invalid: Unable to coerce '01/02/2024' to a formatted date (long)
SELECT * FROM events WHERE tenant = 'a' AND day = to_timestamp(now());
--> error Invalid: Invalid call to function to_timestamp, none of its type signatures match (known type signatures: system.to_timestamp : (timeuuid) -> timestamp, system.to_timestamp : (date) -> timestamp)
INSERT INTO users (id, born) VALUES (uuid(), now());
--> error Invalid: Type error: cannot assign result of function system.now (type timeuuid) to born (type timestamp)
INSERT INTO users (id, born) VALUES (uuid(), '2024-13-01');
--> error Invalid: Unable to parse a date/time from '2024-13-01'
INSERT INTO users (id, age) VALUES (uuid(), '');
--> error Invalid: Invalid STRING constant () for "age" of type int
INSERT INTO users (id, tags) VALUES (uuid(), ['a']);
--> error Invalid: Unexpected receiver type 'set<text>'; only list and vector are expected
INSERT INTO users (id, tags) VALUES (uuid(), 'a');
--> error Invalid: Invalid STRING constant (a) for "tags" of type set<text>
INSERT INTO users (id, tags) VALUES (uuid(), {'a', null});
--> error Invalid: null is not supported inside collections
INSERT INTO users (id, scores) VALUES (uuid(), {1});
--> error Invalid: Invalid set literal for scores of type list<int>
INSERT INTO users (id, props) VALUES (uuid(), {'a': 1});
--> error Invalid: Invalid map literal for props: value 1 is not of type text
INSERT INTO users (id, props) VALUES (uuid(), {a: 'b'});
--> error Invalid: Invalid user type literal for props of type map<text, text>
INSERT INTO users (id, home) VALUES (uuid(), {'street': 'a'});
--> error Invalid: Invalid map literal for home of type address
INSERT INTO users (id, home) VALUES (uuid(), {town: 'a'});
--> error Invalid: Unknown field 'town' in value of user defined type address
INSERT INTO users (id, pos) VALUES (uuid(), [1, 2]);
--> error Invalid: Unexpected receiver type 'frozen<tuple<int, int>>'; only list and vector are expected
INSERT INTO users (id, name) VALUES (null, 'a');
--> error Invalid: Invalid null value in condition for column id
INSERT INTO users (name) VALUES ('a');
--> error Invalid: Some partition key parts are missing: id
INSERT INTO users (id, name) VALUES (uuid());
--> error Invalid: Unmatched column names/values
INSERT INTO users (id, "Name") VALUES (uuid(), 'a');
--> error Invalid: Undefined column name "Name" in table mistakes.users
INSERT INTO users (id) VALUES (uuid()) USING TTL '1';
--> error Syntax: line 1:49 no viable alternative at input '1' (...(uuid()) USING TTL [']...)
INSERT INTO users (id) VALUES (uuid()) USING TTL 1 IF NOT EXISTS;
--> error Syntax: line 1:51 mismatched input 'IF' expecting EOF (...()) USING TTL 1 [IF]...)
INSERT INTO users (id) VALUES (uuid()) IF EXISTS;
--> error Syntax: line 1:42 mismatched input 'EXISTS' expecting K_NOT (...VALUES (uuid()) IF [EXISTS]...)
--! bind 1
SELECT * FROM users WHERE id = ?;
--> error Invalid: UUID should be 16 or 0 bytes (4)
--! bind 1L
SELECT * FROM users WHERE age = ? ALLOW FILTERING;
--> error Invalid: Expected 4 or 0 byte int (8)
--! bind 0xff
SELECT * FROM users WHERE name = ? ALLOW FILTERING;
--> error Invalid: String didn't validate.
--! bind 'a'
INSERT INTO users (id, tags) VALUES (uuid(), ?);
--> error Invalid: Not enough bytes to read a set
--! bind 0x00000001000000016100
INSERT INTO users (id, tags) VALUES (uuid(), ?);
--> error Invalid: Unexpected extraneous bytes after set value
--! bind 0x0000000100000001610000
INSERT INTO users (id, props) VALUES (uuid(), ?);
--> error Invalid: Not enough bytes to read a map
--! bind 0x000000040000000100000004000000020000000400000003
INSERT INTO users (id, pos) VALUES (uuid(), ?);
--> error Invalid: Invalid remaining data after end of tuple value
--! bind 1, 2
SELECT * FROM users WHERE age = ? ALLOW FILTERING;
--> error Invalid: there were 1 markers(?) in CQL but 2 bound variables
SELECT * FROM users WHERE id = ?;
--> error Invalid: Invalid amount of bind variables

-- Queries that the key does not serve.
SELECT * FROM events WHERE tenant = 'a';
--> error Invalid: Cannot execute this query as it might involve data filtering and thus may have unpredictable performance. If you want to execute this query despite the performance unpredictability, use ALLOW FILTERING
SELECT * FROM events WHERE tenant = 'a' AND day > '2024-01-01';
--> error Invalid: Cannot execute this query as it might involve data filtering and thus may have unpredictable performance. If you want to execute this query despite the performance unpredictability, use ALLOW FILTERING
SELECT * FROM events WHERE tenant = 'a' AND day = '2024-01-01' AND seq = 1;
--> error Invalid: PRIMARY KEY column "seq" cannot be restricted as preceding column "at" is not restricted
SELECT * FROM events WHERE tenant = 'a' AND day = '2024-01-01' AND at > min_timeuuid(0) AND seq = 1;
--> error Invalid: Clustering column "seq" cannot be restricted (preceding column "at" is restricted by a non-EQ relation)
SELECT * FROM events WHERE tenant = 'a' AND day = '2024-01-01' ORDER BY seq;
--> error Invalid: Order by currently only supports the ordering of columns following their declared order in the PRIMARY KEY
SELECT * FROM events WHERE tenant = 'a' AND day = '2024-01-01' ORDER BY at ASC, seq ASC;
--> error Invalid: Unsupported order by relation
SELECT * FROM events WHERE (tenant, day) IN (('a', '2024-01-01'));
--> error Invalid: Multi-column relations can only be applied to clustering columns but was applied to: tenant
SELECT * FROM events WHERE token(tenant) > 0;
--> error Invalid: The token() function must be applied to all partition key components or none of them
SELECT * FROM events WHERE token(tenant, day) > 'a';
--> error Invalid: Invalid STRING constant (a) for "partition key token" of type bigint
SELECT * FROM events WHERE token(tenant, day) > token('a');
--> error Invalid: Invalid number of arguments in call to function system.token: 2 required but 1 provided
SELECT * FROM events WHERE token(tenant, day) != 0;
--> error Invalid: Unsupported "!=" relation: token(tenant, day) != 0
SELECT * FROM events WHERE token(tenant, day) IN (0);
--> error Syntax: line 1:46 no viable alternative at input 'IN' (...WHERE token(tenant, day) [IN]...)
SELECT * FROM events WHERE token(tenant, day, day) > 0;
--> error Invalid: The token() function contains duplicate partition key components
SELECT * FROM events WHERE token(tenant, day, seq) > 0;
--> error Invalid: The token() function must contains only partition key components
SELECT * FROM events WHERE token(tenant, day) > 0 AND token(tenant, day) = 0;
--> error Invalid: Columns "tenant, day" cannot be restricted by both an equality and an inequality relation
SELECT * FROM events WHERE token(tenant, day) = 0 AND token(tenant, day) > 0;
--> error Invalid: tenant, day cannot be restricted by more than one relation if it includes an Equal
SELECT * FROM events WHERE token(tenant, day) > 0 AND token(tenant, day) >= 1;
--> error Invalid: More than one restriction was found for the start bound on tenant, day
SELECT DISTINCT tenant FROM events;
--> error Invalid: SELECT DISTINCT queries must request all the partition key columns (missing day)
SELECT DISTINCT kind FROM events;
--> error Invalid: SELECT DISTINCT queries must only request partition key columns and/or static columns (not kind)
SELECT writetime(tenant) FROM events;
--> error Invalid: Cannot use selection function writetime on PRIMARY KEY part tenant
SELECT ttl(seq) FROM events;
--> error Invalid: Cannot use selection function ttl on PRIMARY KEY part seq
SELECT * FROM users WHERE tags = {'a'} ALLOW FILTERING;
--> error Invalid: Collection column 'tags' (set<text>) cannot be restricted by a '=' relation
SELECT * FROM users WHERE tags IN ({'a'}, {'b'}) ALLOW FILTERING;
--> error Invalid: Collection column 'tags' (set<text>) cannot be restricted by a 'IN' relation
SELECT * FROM users WHERE home = {zip: 1} ALLOW FILTERING;
--> error Invalid: Non-frozen UDT column 'home' (address) cannot be restricted by any relation
SELECT * FROM users WHERE home.zip = 1 ALLOW FILTERING;
--> error Syntax: line 1:30 no viable alternative at input '.' (SELECT * FROM users WHERE [home]....)
SELECT * FROM users WHERE scores[0] = 1 ALLOW FILTERING;
--> error Invalid: Indexes on list entries (scores[index] = value) are not currently supported.
SELECT scores[0] FROM users;
--> error Invalid: Element selection is only allowed on sets and maps, but scores is a list
SELECT pos[0] FROM users;
--> error Invalid: Invalid element selection: pos is of type frozen<tuple<int, int>> is not a collection
SELECT name.first FROM users;
--> error Invalid: Invalid field selection: name of type text is not a user type
SELECT home.town FROM users;
--> error Invalid: home of type address has no field town

-- Writes that do not fit the column.
UPDATE users SET work.zip = 1 WHERE id = 00000000-0000-4000-8000-000000000001;
--> error Invalid: Invalid operation (work.zip = 1) for frozen UDT column work
UPDATE users SET name.first = 'a' WHERE id = 00000000-0000-4000-8000-000000000001;
--> error Invalid: Invalid operation (name.first = 'a') for non-UDT column name
UPDATE users SET fl = fl + [1] WHERE id = 00000000-0000-4000-8000-000000000001;
--> error Invalid: Invalid operation (fl = fl + [1]) for frozen collection column fl
UPDATE users SET fl = [1] + fl WHERE id = 00000000-0000-4000-8000-000000000001;
--> error Invalid: Invalid operation (fl = [1] - fl) for frozen list column fl
UPDATE users SET fl = fl - [1] WHERE id = 00000000-0000-4000-8000-000000000001;
--> error Invalid: Invalid operation (fl = fl - [1]) for frozen collection column fl
UPDATE users SET fl[0] = 1 WHERE id = 00000000-0000-4000-8000-000000000001;
--> error Invalid: Invalid operation (fl[0] = 1) for frozen collection column fl
UPDATE users SET tags = tags + 'a' WHERE id = 00000000-0000-4000-8000-000000000001;
--> error Invalid: Invalid STRING constant (a) for "tags" of type set<text>
UPDATE users SET tags = {'a'} + tags WHERE id = 00000000-0000-4000-8000-000000000001;
--> error Invalid: Invalid operation (tags = {'a'} - tags) for non list column tags
UPDATE users SET tags['a'] = 'b' WHERE id = 00000000-0000-4000-8000-000000000001;
--> error Invalid: Invalid operation (tags['a'] = 'b') for set column tags
UPDATE users SET tags = scores + {'a'} WHERE id = 00000000-0000-4000-8000-000000000001;
--> error Syntax: Only expressions of the form X = X +<value> are supported.
UPDATE users SET props = props - {'a': 'b'} WHERE id = 00000000-0000-4000-8000-000000000001;
--> error Invalid: Value for a map substraction has to be a set, but was: '{'a': 'b'}'
UPDATE users SET props = props - ['a'] WHERE id = 00000000-0000-4000-8000-000000000001;
--> error Invalid: Value for a map substraction has to be a set, but was: '['a']'
UPDATE users SET home = home + {zip: 1} WHERE id = 00000000-0000-4000-8000-000000000001;
--> error Invalid: Invalid operation (home = home + {zip: 1}) for tuple column home
UPDATE users SET tags = {}, tags = tags + {'a'} WHERE id = 00000000-0000-4000-8000-000000000001;
--> error Syntax: Multiple incompatible setting of column tags
UPDATE users SET age = 1, age = 2 WHERE id = 00000000-0000-4000-8000-000000000001;
--> error Syntax: Multiple incompatible setting of column age
UPDATE users SET age = 1 WHERE id = 00000000-0000-4000-8000-000000000001 IF NOT EXISTS;
--> error Syntax: line 1:76 no viable alternative at input 'NOT' (...WHERE id = 00000000-0000-4000-8000-000000000001 IF [NOT]...)
UPDATE users SET age = 1 WHERE id = 00000000-0000-4000-8000-000000000001 USING TTL 1;
--> error Syntax: line 1:73 no viable alternative at input 'USING' (...1 WHERE id = 00000000-0000-4000-8000-000000000001 [USING]...)
UPDATE users SET age = 1 WHERE id = 00000000-0000-4000-8000-000000000001 AND age = 2;
--> error Invalid: Non PRIMARY KEY columns found in where clause: age
UPDATE users SET age = 1 WHERE id = 00000000-0000-4000-8000-000000000001 ALLOW FILTERING;
--> error Syntax: line 1:73 mismatched input 'ALLOW' expecting EOF (...1 WHERE id = 00000000-0000-4000-8000-000000000001 [ALLOW] FILTERING...)
DELETE id FROM users WHERE id = 00000000-0000-4000-8000-000000000001;
--> error Invalid: Invalid identifier id for deletion (should not be a PRIMARY KEY part)
DELETE work.zip FROM users WHERE id = 00000000-0000-4000-8000-000000000001;
--> error Invalid: Frozen UDT column work does not support field deletions
DELETE fl[0] FROM users WHERE id = 00000000-0000-4000-8000-000000000001;
--> error Invalid: Invalid deletion operation for frozen collection column fl
DELETE name[0] FROM users WHERE id = 00000000-0000-4000-8000-000000000001;
--> error Invalid: Invalid deletion operation for non collection column name
DELETE name.first FROM users WHERE id = 00000000-0000-4000-8000-000000000001;
--> error Invalid: Invalid field deletion operation for non-UDT column name
DELETE FROM users USING TTL 1 WHERE id = 00000000-0000-4000-8000-000000000001;
--> error Syntax: line 1:24 mismatched input 'TTL' expecting K_TIMESTAMP (DELETE FROM users USING [TTL]...)
DELETE FROM events WHERE tenant = 'a';
--> error Invalid: Some partition key parts are missing: day
DELETE FROM events WHERE tenant = 'a' AND day = '2024-01-01' AND seq = 1;
--> error Invalid: PRIMARY KEY column "seq" cannot be restricted as preceding column "at" is not restricted
DELETE FROM events WHERE tenant = 'a' AND day = '2024-01-01' IF EXISTS;
--> error Invalid: DELETE statements must restrict all PRIMARY KEY columns with equality relations in order to delete non static columns
DELETE FROM events WHERE tenant = 'a' AND day = '2024-01-01' AND kind = 'a';
--> error Invalid: Non PRIMARY KEY columns found in where clause: kind
UPDATE events SET kind = 'a' WHERE tenant = 'a' AND day = '2024-01-01';
--> error Invalid: Some clustering keys are missing: at, seq
UPDATE hits SET n = 0 WHERE page = 'a';
--> error Invalid: Cannot set the value of counter column n (counters can only be incremented/decremented, not set)
UPDATE hits SET n = n * 2 WHERE page = 'a';
--> error Syntax: line 1:22 no viable alternative at input '*' (UPDATE hits SET n = [n] *...)
UPDATE hits SET n = 1 + n WHERE page = 'a';
--> error Invalid: Invalid operation (n = 1 - n) for non list column n
UPDATE hits SET n = n + 1.5 WHERE page = 'a';
--> error Invalid: Invalid FLOAT constant (1.5) for "n" of type counter
BEGIN BATCH SELECT * FROM users APPLY BATCH;
--> error Syntax: line 1:12 mismatched input 'SELECT' expecting K_APPLY (BEGIN BATCH [SELECT]...)
TRUNCATE missing;
--> error Invalid: table missing does not exist
TRUNCATE TABLE IF EXISTS users;
--> error Syntax: line 1:15 no viable alternative at input 'IF' (TRUNCATE TABLE [IF]...)
SELECT count(*) FROM users;
--> count bigint
--> 0
