-- Set-up scripts change the replication of three system keyspaces. This one puts it back.
SELECT * FROM system_schema.keyspaces WHERE keyspace_name IN ('system_auth', 'system_distributed', 'system_traces');
--> keyspace_name text | durable_writes boolean | replication map<text, text>
--> 'system_auth' | true | {'class': 'org.apache.cassandra.locator.SimpleStrategy', 'replication_factor': '1'}
--> 'system_distributed' | true | {'class': 'org.apache.cassandra.locator.SimpleStrategy', 'replication_factor': '3'}
--> 'system_traces' | true | {'class': 'org.apache.cassandra.locator.SimpleStrategy', 'replication_factor': '2'}
ALTER KEYSPACE system_auth WITH replication = {'class': 'NetworkTopologyStrategy', 'datacenter1': 3};
ALTER KEYSPACE system_distributed WITH replication = {'class': 'NetworkTopologyStrategy', 'replication_factor': 1};
ALTER KEYSPACE IF EXISTS system_traces WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
SELECT * FROM system_schema.keyspaces WHERE keyspace_name IN ('system_auth', 'system_distributed', 'system_traces');
--> keyspace_name text | durable_writes boolean | replication map<text, text>
--> 'system_auth' | true | {'class': 'org.apache.cassandra.locator.NetworkTopologyStrategy', 'datacenter1': '3'}
--> 'system_distributed' | true | {'class': 'org.apache.cassandra.locator.NetworkTopologyStrategy', 'datacenter1': '1'}
--> 'system_traces' | true | {'class': 'org.apache.cassandra.locator.SimpleStrategy', 'replication_factor': '1'}
DESCRIBE ONLY KEYSPACE system_auth;
--> keyspace_name text | type text | name text | create_statement text
--> 'system_auth' | 'keyspace' | 'system_auth' | 'CREATE KEYSPACE system_auth WITH replication = {''class'': ''NetworkTopologyStrategy'', ''datacenter1'': ''3''}  AND durable_writes = true;'
SELECT * FROM system_distributed.view_build_status WHERE keyspace_name = 'none' AND view_name = 'none';
--> keyspace_name text | view_name text | host_id uuid | status text
ALTER KEYSPACE system_auth WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
ALTER KEYSPACE system_distributed WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 3};
ALTER KEYSPACE system_traces WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 2};

-- Nothing else of them can change.
ALTER KEYSPACE system_auth WITH replication = {'class': 'LocalStrategy'};
--> error Invalid: Unable to use given strategy class: LocalStrategy is reserved for internal use.
ALTER KEYSPACE system WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
--> error Unauthorized: system keyspace is not user-modifiable.
ALTER KEYSPACE system_schema WITH durable_writes = false;
--> error Unauthorized: system_schema keyspace is not user-modifiable.
DROP KEYSPACE system_distributed;
--> error Unauthorized: Cannot DROP <keyspace system_distributed>
CREATE KEYSPACE system_distributed WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
--> error AlreadyExists: Cannot add existing keyspace "system_distributed"
CREATE KEYSPACE IF NOT EXISTS system_traces WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
CREATE TABLE system_distributed.mine (k int PRIMARY KEY);
--> error Unauthorized: Cannot CREATE <all tables in system_distributed>
ALTER TABLE system_traces.events WITH comment = 'mine';
--> error Unauthorized: Cannot ALTER <table system_traces.events>
DROP TABLE system_auth.roles;
--> error Unauthorized: Cannot DROP <table system_auth.roles>

-- A migration that would alter a view that is missing runs.
ALTER MATERIALIZED VIEW IF EXISTS missing WITH comment = 'a';

-- Transient copies and an empty class are refused.
CREATE KEYSPACE transient WITH replication = {'class': 'SimpleStrategy', 'replication_factor': '3/1'};
--> error Configuration: Transient replication is not enabled on this node
CREATE KEYSPACE transient WITH replication = {'class': 'NetworkTopologyStrategy', 'datacenter1': '3/1'};
--> error Configuration: Transient replication is not enabled on this node
CREATE KEYSPACE transient WITH replication = {'class': 'SimpleStrategy', 'replication_factor': '3/1/1'};
--> error Configuration: Replication factor format is <replicas> or <replicas>/<transient>
ALTER KEYSPACE system_keyspaces WITH replication = {'class': 'SimpleStrategy', 'replication_factor': '1/0'};
CREATE TABLE t (k int PRIMARY KEY) WITH compression = {'class': ''};
--> error Configuration: The 'class' option must not be empty. To disable compression use 'enabled' : false
