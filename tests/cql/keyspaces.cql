-- CREATE, ALTER, DROP and USE of keyspaces.
DROP KEYSPACE IF EXISTS other;
CREATE KEYSPACE other WITH replication = {'class': 'NetworkTopologyStrategy', 'dc1': 1};
--> error Configuration: Unrecognized strategy option {dc1} passed to NetworkTopologyStrategy for keyspace other
CREATE KEYSPACE other WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 'x'};
--> error Configuration: For input string: "x"
CREATE KEYSPACE other WITH replication = {'class': 'SimpleStrategy', 'replication_factor': -1};
--> error Configuration: Replication factor must be non-negative, found -1
CREATE KEYSPACE other WITH replication = {'class': 'NetworkTopologyStrategy', 'datacenter1': 0};
--> error Configuration: Configuration for at least one datacenter must be present
CREATE KEYSPACE other WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1, 'x': 1};
--> error Configuration: Unrecognized strategy option {x} passed to SimpleStrategy for keyspace other
CREATE KEYSPACE other WITH replication = {'class': 'Foo'};
--> error Configuration: Unable to find replication strategy class 'org.apache.cassandra.locator.Foo'
CREATE KEYSPACE other WITH replication = {'class': 'LocalStrategy'};
--> error Invalid: Unable to use given strategy class: LocalStrategy is reserved for internal use.
CREATE KEYSPACE other WITH replication = {'a': '1'};
--> error Configuration: Missing replication strategy class
CREATE KEYSPACE other WITH durable_writes = true;
--> error Invalid: Missing mandatory option 'replication'
CREATE KEYSPACE other WITH foo = true;
--> error Syntax: Unknown property 'foo'
CREATE KEYSPACE other WITH replication = 1;
--> error Syntax: Invalid value for property 'replication'. It should be a map.
CREATE KEYSPACE other WITH durable_writes = true AND durable_writes = false;
--> error Syntax: Multiple definitions for property 'durable_writes'
CREATE KEYSPACE "a b" WITH replication = {'class': 'SimpleStrategy'};
--> error Invalid: Keyspace name must not be empty and must contain alphanumeric or underscore characters only (got "a b")
CREATE KEYSPACE a123456789b123456789c123456789d123456789e123456789 WITH replication = {'class': 'SimpleStrategy'};
--> error Invalid: Keyspace name must not be more than 48 characters long (got 50 characters for "a123456789b123456789c123456789d123456789e123456789")
CREATE KEYSPACE system WITH replication = {'class': 'SimpleStrategy'};
--> error Invalid: System keyspace 'system' is not user-modifiable
CREATE KEYSPACE other WITH replication = {'class': 'SimpleStrategy'};
CREATE KEYSPACE other WITH replication = {'class': 'SimpleStrategy'};
--> error AlreadyExists: Cannot add existing keyspace "other"
CREATE KEYSPACE IF NOT EXISTS other WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 2};
SELECT * FROM system_schema.keyspaces WHERE keyspace_name = 'other';
--> keyspace_name text | durable_writes boolean | replication map<text, text>
--> 'other' | true | {'class': 'org.apache.cassandra.locator.SimpleStrategy', 'replication_factor': '1'}
ALTER KEYSPACE other WITH replication = {'class': 'org.apache.cassandra.locator.NetworkTopologyStrategy', 'replication_factor': 3} AND durable_writes = false;
SELECT * FROM system_schema.keyspaces WHERE keyspace_name = 'other';
--> keyspace_name text | durable_writes boolean | replication map<text, text>
--> 'other' | false | {'class': 'org.apache.cassandra.locator.NetworkTopologyStrategy', 'datacenter1': '3'}
DESCRIBE KEYSPACE other;
--> keyspace_name text | type text | name text | create_statement text
--> 'other' | 'keyspace' | 'other' | 'CREATE KEYSPACE other WITH replication = {''class'': ''NetworkTopologyStrategy'', ''datacenter1'': ''3''}  AND durable_writes = false;'

-- One node cannot give a quorum of three.
CREATE TABLE other.t (k int PRIMARY KEY);
--! consistency QUORUM
INSERT INTO other.t (k) VALUES (1);
--> error Unavailable: Cannot achieve consistency level QUORUM
--! consistency ALL
SELECT * FROM other.t WHERE k = 1;
--> error Unavailable: Cannot achieve consistency level ALL
INSERT INTO other.t (k) VALUES (1) IF NOT EXISTS;
--> error Unavailable: Cannot achieve consistency level QUORUM
SELECT * FROM other.t;
--> k int
ALTER KEYSPACE other WITH replication = {'class': 'NetworkTopologyStrategy', 'datacenter1': '1'};
--! consistency LOCAL_QUORUM
INSERT INTO other.t (k) VALUES (1);
--! consistency TWO
SELECT * FROM other.t;
--> error Unavailable: Cannot achieve consistency level TWO
--! consistency ANY
SELECT * FROM other.t;
--> error Invalid: ANY ConsistencyLevel is only supported for writes
--! consistency ANY
INSERT INTO other.t (k) VALUES (2);
--! consistency SERIAL
INSERT INTO other.t (k) VALUES (2);
--> error Invalid: You must use conditional updates for serializable writes
--! consistency SERIAL
INSERT INTO other.t (k) VALUES (2) IF NOT EXISTS;
--> error Invalid: SERIAL is not supported as conditional update commit consistency. Use ANY if you mean "make sure it is accepted but I don't care how many replicas commit it for non-SERIAL reads"
--! consistency SERIAL
SELECT * FROM other.t WHERE k = 1;
--> k int
--> 1
--! consistency SERIAL
SELECT * FROM other.t WHERE k IN (1, 2);
--> k int
--> 1
--> 2
ALTER KEYSPACE other WITH durable_writes = true;
DESCRIBE ONLY KEYSPACE other;
--> keyspace_name text | type text | name text | create_statement text
--> 'other' | 'keyspace' | 'other' | 'CREATE KEYSPACE other WITH replication = {''class'': ''NetworkTopologyStrategy'', ''datacenter1'': ''1''}  AND durable_writes = true;'

ALTER KEYSPACE missing WITH durable_writes = false;
--> error Invalid: Keyspace 'missing' doesn't exist
ALTER KEYSPACE IF EXISTS missing WITH durable_writes = false;
ALTER KEYSPACE system WITH durable_writes = false;
--> error Unauthorized: system keyspace is not user-modifiable.
DROP KEYSPACE missing;
--> error Invalid: Keyspace 'missing' doesn't exist
DROP KEYSPACE system_schema;
--> error Unauthorized: system_schema keyspace is not user-modifiable.
USE missing;
--> error Invalid: Keyspace 'missing' does not exist
USE "OTHER";
--> error Invalid: Keyspace 'OTHER' does not exist
USE OTHER;
SELECT * FROM t;
--> k int
--> 1
--> 2
DROP KEYSPACE other;
SELECT * FROM t;
--> error Invalid: keyspace other does not exist
SELECT * FROM other.t;
--> error Invalid: keyspace other does not exist
CREATE TABLE system.x (k int PRIMARY KEY);
--> error Unauthorized: system keyspace is not user-modifiable.
CREATE TABLE missing.x (k int PRIMARY KEY);
--> error Invalid: Keyspace 'missing' doesn't exist
DROP TABLE system.local;
--> error Unauthorized: system keyspace is not user-modifiable.
