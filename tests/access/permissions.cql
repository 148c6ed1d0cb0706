CREATE ROLE ana WITH PASSWORD = 'ana' AND LOGIN = true;
CREATE ROLE eva WITH PASSWORD = 'eva' AND LOGIN = true;
CREATE ROLE staff;
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
CREATE TABLE ks.t (k int PRIMARY KEY, v int);
CREATE TABLE ks."Up" (k int PRIMARY KEY, v int);

-- Whoever creates a thing gets every permission on it.
LIST ALL PERMISSIONS;
--> role text | username text | resource text | permission text
--> 'cassandra' | 'cassandra' | '<keyspace ks>' | 'CREATE'
--> 'cassandra' | 'cassandra' | '<keyspace ks>' | 'ALTER'
--> 'cassandra' | 'cassandra' | '<keyspace ks>' | 'DROP'
--> 'cassandra' | 'cassandra' | '<keyspace ks>' | 'SELECT'
--> 'cassandra' | 'cassandra' | '<keyspace ks>' | 'MODIFY'
--> 'cassandra' | 'cassandra' | '<keyspace ks>' | 'AUTHORIZE'
--> 'cassandra' | 'cassandra' | '<keyspace ks>' | 'UNMASK'
--> 'cassandra' | 'cassandra' | '<keyspace ks>' | 'SELECT_MASKED'
--> 'cassandra' | 'cassandra' | '<table ks.Up>' | 'ALTER'
--> 'cassandra' | 'cassandra' | '<table ks.Up>' | 'DROP'
--> 'cassandra' | 'cassandra' | '<table ks.Up>' | 'SELECT'
--> 'cassandra' | 'cassandra' | '<table ks.Up>' | 'MODIFY'
--> 'cassandra' | 'cassandra' | '<table ks.Up>' | 'AUTHORIZE'
--> 'cassandra' | 'cassandra' | '<table ks.Up>' | 'UNMASK'
--> 'cassandra' | 'cassandra' | '<table ks.Up>' | 'SELECT_MASKED'
--> 'cassandra' | 'cassandra' | '<table ks.t>' | 'ALTER'
--> 'cassandra' | 'cassandra' | '<table ks.t>' | 'DROP'
--> 'cassandra' | 'cassandra' | '<table ks.t>' | 'SELECT'
--> 'cassandra' | 'cassandra' | '<table ks.t>' | 'MODIFY'
--> 'cassandra' | 'cassandra' | '<table ks.t>' | 'AUTHORIZE'
--> 'cassandra' | 'cassandra' | '<table ks.t>' | 'UNMASK'
--> 'cassandra' | 'cassandra' | '<table ks.t>' | 'SELECT_MASKED'
--> 'cassandra' | 'cassandra' | '<all functions in ks>' | 'CREATE'
--> 'cassandra' | 'cassandra' | '<all functions in ks>' | 'ALTER'
--> 'cassandra' | 'cassandra' | '<all functions in ks>' | 'DROP'
--> 'cassandra' | 'cassandra' | '<all functions in ks>' | 'AUTHORIZE'
--> 'cassandra' | 'cassandra' | '<all functions in ks>' | 'EXECUTE'
--> 'cassandra' | 'cassandra' | '<role ana>' | 'ALTER'
--> 'cassandra' | 'cassandra' | '<role ana>' | 'DROP'
--> 'cassandra' | 'cassandra' | '<role ana>' | 'AUTHORIZE'
--> 'cassandra' | 'cassandra' | '<role ana>' | 'DESCRIBE'
--> 'cassandra' | 'cassandra' | '<role eva>' | 'ALTER'
--> 'cassandra' | 'cassandra' | '<role eva>' | 'DROP'
--> 'cassandra' | 'cassandra' | '<role eva>' | 'AUTHORIZE'
--> 'cassandra' | 'cassandra' | '<role eva>' | 'DESCRIBE'
--> 'cassandra' | 'cassandra' | '<role staff>' | 'ALTER'
--> 'cassandra' | 'cassandra' | '<role staff>' | 'DROP'
--> 'cassandra' | 'cassandra' | '<role staff>' | 'AUTHORIZE'
--> 'cassandra' | 'cassandra' | '<role staff>' | 'DESCRIBE'
SELECT * FROM system_auth.role_permissions;
--> role text | resource text | permissions set<text>
--> 'cassandra' | 'data/ks' | {'ALTER', 'AUTHORIZE', 'CREATE', 'DROP', 'MODIFY', 'SELECT', 'SELECT_MASKED', 'UNMASK'}
--> 'cassandra' | 'data/ks/Up' | {'ALTER', 'AUTHORIZE', 'DROP', 'MODIFY', 'SELECT', 'SELECT_MASKED', 'UNMASK'}
--> 'cassandra' | 'data/ks/t' | {'ALTER', 'AUTHORIZE', 'DROP', 'MODIFY', 'SELECT', 'SELECT_MASKED', 'UNMASK'}
--> 'cassandra' | 'functions/ks' | {'ALTER', 'AUTHORIZE', 'CREATE', 'DROP', 'EXECUTE'}
--> 'cassandra' | 'roles/ana' | {'ALTER', 'AUTHORIZE', 'DESCRIBE', 'DROP'}
--> 'cassandra' | 'roles/eva' | {'ALTER', 'AUTHORIZE', 'DESCRIBE', 'DROP'}
--> 'cassandra' | 'roles/staff' | {'ALTER', 'AUTHORIZE', 'DESCRIBE', 'DROP'}
SELECT * FROM system_auth.resource_role_permissons_index;
--> resource text | role text
--> 'data/ks' | 'cassandra'
--> 'roles/staff' | 'cassandra'
--> 'roles/eva' | 'cassandra'
--> 'functions/ks' | 'cassandra'
--> 'roles/ana' | 'cassandra'
--> 'data/ks/Up' | 'cassandra'
--> 'data/ks/t' | 'cassandra'
LIST ALL OF ana;

-- Resources, and the permissions that apply to each.
GRANT ALL ON ALL KEYSPACES TO staff;
GRANT ALL PERMISSIONS ON KEYSPACE ks TO staff;
GRANT ALL ON ALL TABLES IN KEYSPACE ks TO staff;
GRANT ALL ON TABLE ks.t TO staff;
GRANT ALL ON ALL ROLES TO staff;
GRANT ALL ON ROLE ana TO staff;
GRANT ALL ON ALL FUNCTIONS TO staff;
GRANT ALL ON ALL FUNCTIONS IN KEYSPACE ks TO staff;
LIST ALL OF staff;
--> role text | username text | resource text | permission text
--> 'staff' | 'staff' | '<all keyspaces>' | 'CREATE'
--> 'staff' | 'staff' | '<all keyspaces>' | 'ALTER'
--> 'staff' | 'staff' | '<all keyspaces>' | 'DROP'
--> 'staff' | 'staff' | '<all keyspaces>' | 'SELECT'
--> 'staff' | 'staff' | '<all keyspaces>' | 'MODIFY'
--> 'staff' | 'staff' | '<all keyspaces>' | 'AUTHORIZE'
--> 'staff' | 'staff' | '<all keyspaces>' | 'UNMASK'
--> 'staff' | 'staff' | '<all keyspaces>' | 'SELECT_MASKED'
--> 'staff' | 'staff' | '<keyspace ks>' | 'CREATE'
--> 'staff' | 'staff' | '<keyspace ks>' | 'ALTER'
--> 'staff' | 'staff' | '<keyspace ks>' | 'DROP'
--> 'staff' | 'staff' | '<keyspace ks>' | 'SELECT'
--> 'staff' | 'staff' | '<keyspace ks>' | 'MODIFY'
--> 'staff' | 'staff' | '<keyspace ks>' | 'AUTHORIZE'
--> 'staff' | 'staff' | '<keyspace ks>' | 'UNMASK'
--> 'staff' | 'staff' | '<keyspace ks>' | 'SELECT_MASKED'
--> 'staff' | 'staff' | '<all tables in ks>' | 'CREATE'
--> 'staff' | 'staff' | '<all tables in ks>' | 'ALTER'
--> 'staff' | 'staff' | '<all tables in ks>' | 'DROP'
--> 'staff' | 'staff' | '<all tables in ks>' | 'SELECT'
--> 'staff' | 'staff' | '<all tables in ks>' | 'MODIFY'
--> 'staff' | 'staff' | '<all tables in ks>' | 'AUTHORIZE'
--> 'staff' | 'staff' | '<all tables in ks>' | 'UNMASK'
--> 'staff' | 'staff' | '<all tables in ks>' | 'SELECT_MASKED'
--> 'staff' | 'staff' | '<table ks.t>' | 'ALTER'
--> 'staff' | 'staff' | '<table ks.t>' | 'DROP'
--> 'staff' | 'staff' | '<table ks.t>' | 'SELECT'
--> 'staff' | 'staff' | '<table ks.t>' | 'MODIFY'
--> 'staff' | 'staff' | '<table ks.t>' | 'AUTHORIZE'
--> 'staff' | 'staff' | '<table ks.t>' | 'UNMASK'
--> 'staff' | 'staff' | '<table ks.t>' | 'SELECT_MASKED'
--> 'staff' | 'staff' | '<all functions>' | 'CREATE'
--> 'staff' | 'staff' | '<all functions>' | 'ALTER'
--> 'staff' | 'staff' | '<all functions>' | 'DROP'
--> 'staff' | 'staff' | '<all functions>' | 'AUTHORIZE'
--> 'staff' | 'staff' | '<all functions>' | 'EXECUTE'
--> 'staff' | 'staff' | '<all functions in ks>' | 'CREATE'
--> 'staff' | 'staff' | '<all functions in ks>' | 'ALTER'
--> 'staff' | 'staff' | '<all functions in ks>' | 'DROP'
--> 'staff' | 'staff' | '<all functions in ks>' | 'AUTHORIZE'
--> 'staff' | 'staff' | '<all functions in ks>' | 'EXECUTE'
--> 'staff' | 'staff' | '<all roles>' | 'CREATE'
--> 'staff' | 'staff' | '<all roles>' | 'ALTER'
--> 'staff' | 'staff' | '<all roles>' | 'DROP'
--> 'staff' | 'staff' | '<all roles>' | 'AUTHORIZE'
--> 'staff' | 'staff' | '<all roles>' | 'DESCRIBE'
--> 'staff' | 'staff' | '<role ana>' | 'ALTER'
--> 'staff' | 'staff' | '<role ana>' | 'DROP'
--> 'staff' | 'staff' | '<role ana>' | 'AUTHORIZE'
--> 'staff' | 'staff' | '<role ana>' | 'DESCRIBE'
SELECT * FROM system_auth.role_permissions WHERE role = 'staff';
--> role text | resource text | permissions set<text>
--> 'staff' | 'data' | {'ALTER', 'AUTHORIZE', 'CREATE', 'DROP', 'MODIFY', 'SELECT', 'SELECT_MASKED', 'UNMASK'}
--> 'staff' | 'data/ks' | {'ALTER', 'AUTHORIZE', 'CREATE', 'DROP', 'MODIFY', 'SELECT', 'SELECT_MASKED', 'UNMASK'}
--> 'staff' | 'data/ks/*' | {'ALTER', 'AUTHORIZE', 'CREATE', 'DROP', 'MODIFY', 'SELECT', 'SELECT_MASKED', 'UNMASK'}
--> 'staff' | 'data/ks/t' | {'ALTER', 'AUTHORIZE', 'DROP', 'MODIFY', 'SELECT', 'SELECT_MASKED', 'UNMASK'}
--> 'staff' | 'functions' | {'ALTER', 'AUTHORIZE', 'CREATE', 'DROP', 'EXECUTE'}
--> 'staff' | 'functions/ks' | {'ALTER', 'AUTHORIZE', 'CREATE', 'DROP', 'EXECUTE'}
--> 'staff' | 'roles' | {'ALTER', 'AUTHORIZE', 'CREATE', 'DESCRIBE', 'DROP'}
--> 'staff' | 'roles/ana' | {'ALTER', 'AUTHORIZE', 'DESCRIBE', 'DROP'}
LIST SELECT ON ks.t OF staff;
--> role text | username text | resource text | permission text
--> 'staff' | 'staff' | '<all keyspaces>' | 'SELECT'
--> 'staff' | 'staff' | '<keyspace ks>' | 'SELECT'
--> 'staff' | 'staff' | '<all tables in ks>' | 'SELECT'
--> 'staff' | 'staff' | '<table ks.t>' | 'SELECT'
LIST SELECT ON ks.t OF staff NORECURSIVE;
--> role text | username text | resource text | permission text
--> 'staff' | 'staff' | '<table ks.t>' | 'SELECT'
LIST DROP, ALTER PERMISSION ON ROLE ana;
--> role text | username text | resource text | permission text
--> 'cassandra' | 'cassandra' | '<role ana>' | 'ALTER'
--> 'cassandra' | 'cassandra' | '<role ana>' | 'DROP'
--> 'staff' | 'staff' | '<all roles>' | 'ALTER'
--> 'staff' | 'staff' | '<all roles>' | 'DROP'
--> 'staff' | 'staff' | '<role ana>' | 'ALTER'
--> 'staff' | 'staff' | '<role ana>' | 'DROP'
LIST EXECUTE ON ALL FUNCTIONS IN KEYSPACE ks;
--> role text | username text | resource text | permission text
--> 'cassandra' | 'cassandra' | '<all functions in ks>' | 'EXECUTE'
--> 'staff' | 'staff' | '<all functions>' | 'EXECUTE'
--> 'staff' | 'staff' | '<all functions in ks>' | 'EXECUTE'
LIST EXECUTE ON ks.t;
LIST CREATE PERMISSIONS;
--> error Syntax: line 1:12 mismatched input 'PERMISSIONS' expecting EOF (LIST CREATE [PERMISSIONS]...)
DROP ROLE staff;
CREATE ROLE staff;
LIST ALL OF staff;
GRANT CREATE ON ks.t TO ana;
--> error Syntax: Resource type DataResource does not support any of the requested permissions
GRANT EXECUTE ON KEYSPACE ks TO ana;
--> error Syntax: Resource type DataResource does not support any of the requested permissions
GRANT SELECT ON ROLE staff TO ana;
--> error Syntax: Resource type RoleResource does not support any of the requested permissions
GRANT DESCRIBE ON ROLE staff TO ana;
REVOKE SELECT ON ALL FUNCTIONS FROM ana;
--> error Syntax: Resource type FunctionResource does not support any of the requested permissions
GRANT CREATE, SELECT PERMISSION ON ks.t TO ana;
GRANT SELECT ON ks.t TO ana;
--> warning Role 'ana' was already granted SELECT on <table ks.t>
GRANT SELECT, MODIFY, DROP ON COLUMNFAMILY ks.t TO ana;
--> warning Role 'ana' was already granted SELECT on <table ks.t>
GRANT SELECT, MODIFY, DROP ON ks.t TO ana;
--> warning Role 'ana' was already granted DROP, SELECT, MODIFY on <table ks.t>
REVOKE DROP, ALTER, AUTHORIZE ON ks.t FROM ana;
--> warning Role 'ana' was not granted ALTER, AUTHORIZE on <table ks.t>
REVOKE ALL ON ks.t FROM ana;
--> warning Role 'ana' was not granted ALTER, DROP, AUTHORIZE, UNMASK, SELECT_MASKED on <table ks.t>
REVOKE SELECT ON ks.t FROM ana;
--> warning Role 'ana' was not granted SELECT on <table ks.t>
GRANT SELECT ON t TO ana;
--> error Invalid: No keyspace has been specified. USE a keyspace, or explicitly specify keyspace.tablename
LIST ALL ON t;
--> error Invalid: No keyspace has been specified. USE a keyspace, or explicitly specify keyspace.tablename
GRANT SELECT ON ks.none TO ana;
--> error Invalid: Resource <table ks.none> doesn't exist
GRANT SELECT ON none.t TO ana;
--> error Invalid: Resource <table none.t> doesn't exist
GRANT SELECT ON KEYSPACE none TO ana;
--> error Invalid: Resource <keyspace none> doesn't exist
GRANT SELECT ON ALL TABLES IN KEYSPACE none TO ana;
--> error Invalid: Resource <all tables in none> doesn't exist
GRANT EXECUTE ON ALL FUNCTIONS IN KEYSPACE none TO ana;
--> error Invalid: Resource <all functions in none> doesn't exist
GRANT ALTER ON ROLE nobody TO ana;
--> error Invalid: Resource <role nobody> doesn't exist
GRANT SELECT ON ks.t TO nobody;
--> error Invalid: Role nobody doesn't exist
GRANT SELECT ON ks.none TO nobody;
--> error Invalid: Role nobody doesn't exist
REVOKE SELECT ON ks.t FROM nobody;
--> error Invalid: Role nobody doesn't exist
REVOKE SELECT ON ks.none FROM ana;
--> error Invalid: Resource <table ks.none> doesn't exist
LIST ALL ON ks.none;
--> error Invalid: <table ks.none> doesn't exist
LIST ALL OF nobody;
--> error Invalid: <role nobody> doesn't exist
LIST ALL ON ks.none OF nobody;
--> error Invalid: <table ks.none> doesn't exist
GRANT READ ON ks.t TO ana;
--> error Syntax: line 1:11 mismatched input 'ON' expecting K_TO (GRANT READ [ON]...)
GRANT SELECT ON ks.t;
--> error Syntax: line 1:20 mismatched input ';' expecting K_TO (GRANT SELECT ON ks.t[;])
GRANT SELECT TO ana;
--> error Syntax: line 1:13 mismatched input 'TO' expecting K_ON (GRANT SELECT [TO]...)
GRANT ALL TO ana;
--> error Invalid: all doesn't exist
GRANT unmask TO ana;
--> error Invalid: unmask doesn't exist
LIST PERMISSIONS;
--> error Syntax: line 1:5 no viable alternative at input 'PERMISSIONS' ([LIST] PERMISSIONS...)
USE ks;
GRANT SELECT ON "Up" TO staff;
GRANT MODIFY ON t TO staff;
GRANT SELECT ON t TO eva;
GRANT staff TO ana;
LIST ALL OF ana;
--> role text | username text | resource text | permission text
--> 'ana' | 'ana' | '<role staff>' | 'DESCRIBE'
--> 'staff' | 'staff' | '<table ks.Up>' | 'SELECT'
--> 'staff' | 'staff' | '<table ks.t>' | 'MODIFY'
LIST ALL OF ana NORECURSIVE;
--> role text | username text | resource text | permission text
--> 'ana' | 'ana' | '<role staff>' | 'DESCRIBE'
--> 'staff' | 'staff' | '<table ks.Up>' | 'SELECT'
--> 'staff' | 'staff' | '<table ks.t>' | 'MODIFY'
LIST MODIFY ON t;
--> role text | username text | resource text | permission text
--> 'cassandra' | 'cassandra' | '<keyspace ks>' | 'MODIFY'
--> 'cassandra' | 'cassandra' | '<table ks.t>' | 'MODIFY'
--> 'staff' | 'staff' | '<table ks.t>' | 'MODIFY'
LIST MODIFY ON t NORECURSIVE;
--> role text | username text | resource text | permission text
--> 'cassandra' | 'cassandra' | '<table ks.t>' | 'MODIFY'
--> 'staff' | 'staff' | '<table ks.t>' | 'MODIFY'

-- Refusals, and which comes first.
--! as ana
SELECT * FROM ks."Up";
--> k int | v int
SELECT * FROM ks.t;
--> error Unauthorized: User ana has no SELECT permission on <table ks.t> or any of its parents
SELECT none FROM ks.t;
--> error Invalid: Undefined column name none in table ks.t
SELECT * FROM ks.none;
--> error Invalid: table none does not exist
SELECT * FROM none.t;
--> error Invalid: keyspace none does not exist
SELECT * FROM ks.t WHERE v = 1;
--> error Invalid: Cannot execute this query as it might involve data filtering and thus may have unpredictable performance. If you want to execute this query despite the performance unpredictability, use ALLOW FILTERING
--! prepare
SELECT * FROM ks.t WHERE k = ?;
--> markers k int; key [0]
--> k int | v int
--! bind 1
SELECT * FROM ks.t WHERE k = ?;
--> error Unauthorized: User ana has no SELECT permission on <table ks.t> or any of its parents
INSERT INTO ks.t (k, v) VALUES (1, 1);
INSERT INTO ks.t (k, v) VALUES (1, 1) IF NOT EXISTS;
--> error Unauthorized: User ana has no SELECT permission on <table ks.t> or any of its parents
INSERT INTO ks."Up" (k, v) VALUES (1, 1) IF NOT EXISTS;
--> error Unauthorized: User ana has no MODIFY permission on <table ks.Up> or any of its parents
BEGIN BATCH INSERT INTO ks.t (k) VALUES (2) INSERT INTO ks."Up" (k) VALUES (2) APPLY BATCH;
--> error Unauthorized: User ana has no MODIFY permission on <table ks.Up> or any of its parents
TRUNCATE ks."Up";
--> error Unauthorized: User ana has no MODIFY permission on <table ks.Up> or any of its parents
TRUNCATE ks.none;
--> error Unauthorized: User ana has no MODIFY permission on <table ks.none> or any of its parents
TRUNCATE t;
--> error Invalid: No keyspace has been specified. USE a keyspace, or explicitly specify keyspace.tablename
CREATE KEYSPACE IF NOT EXISTS ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
--> error Unauthorized: User ana has no CREATE permission on <all keyspaces> or any of its parents
ALTER KEYSPACE ks WITH durable_writes = true;
--> error Unauthorized: User ana has no ALTER permission on <keyspace ks> or any of its parents
ALTER KEYSPACE IF EXISTS none WITH durable_writes = true;
--> error Unauthorized: User ana has no ALTER permission on <keyspace none> or any of its parents
DROP KEYSPACE IF EXISTS none;
--> error Unauthorized: User ana has no DROP permission on <keyspace none> or any of its parents
CREATE TABLE IF NOT EXISTS ks.t (k int PRIMARY KEY);
--> error Unauthorized: User ana has no CREATE permission on <all tables in ks> or any of its parents
CREATE TABLE none.t (k int PRIMARY KEY);
--> error Unauthorized: User ana has no CREATE permission on <all tables in none> or any of its parents
CREATE TABLE t (k int PRIMARY KEY);
--> error Invalid: No keyspace has been specified. USE a keyspace, or explicitly specify keyspace.tablename
ALTER TABLE ks.t ADD w int;
--> error Unauthorized: User ana has no ALTER permission on <table ks.t> or any of its parents
ALTER TABLE IF EXISTS ks.none ADD w int;
--> error Unauthorized: User ana has no ALTER permission on <table ks.none> or any of its parents
DROP TABLE IF EXISTS ks.none;
--> error Unauthorized: User ana has no DROP permission on <table ks.none> or any of its parents
CREATE INDEX ON ks.t (v);
--> error Unauthorized: User ana has no ALTER permission on <table ks.t> or any of its parents
DROP INDEX ks.none;
--> error Invalid: Index 'ks.none' doesn't exist'
DROP INDEX IF EXISTS ks.none;
CREATE TYPE ks.p (x int);
--> error Unauthorized: User ana has no CREATE permission on <all tables in ks> or any of its parents
ALTER TYPE ks.p ADD y int;
--> error Unauthorized: User ana has no ALTER permission on <all tables in ks> or any of its parents
DROP TYPE IF EXISTS ks.p;
--> error Unauthorized: User ana has no DROP permission on <all tables in ks> or any of its parents
DROP MATERIALIZED VIEW IF EXISTS ks.v;
DROP FUNCTION IF EXISTS ks.f;
GRANT MODIFY ON ks.t TO eva;
--> error Unauthorized: User ana has no AUTHORIZE permission on <table ks.t> or any of its parents
GRANT MODIFY ON ks.none TO nobody;
--> error Unauthorized: User ana has no AUTHORIZE permission on <table ks.none> or any of its parents
GRANT ALTER ON ROLE eva TO ana;
--> error Unauthorized: User ana has no AUTHORIZE permission on <role eva> or any of its parents
GRANT EXECUTE ON ALL FUNCTIONS IN KEYSPACE ks TO ana;
--> error Unauthorized: User ana has no AUTHORIZE permission on <all functions in ks> or any of its parents
LIST ALL;
--> error Unauthorized: You are not authorized to view everyone's permissions
LIST ALL ON ks.t;
--> error Unauthorized: You are not authorized to view everyone's permissions
LIST ALL OF eva;
--> error Unauthorized: You are not authorized to view eva's permissions
LIST ALL OF nobody;
--> error Invalid: <role nobody> doesn't exist
LIST ALL OF staff;
--> role text | username text | resource text | permission text
--> 'staff' | 'staff' | '<table ks.Up>' | 'SELECT'
--> 'staff' | 'staff' | '<table ks.t>' | 'MODIFY'
LIST SELECT OF ana;
--> role text | username text | resource text | permission text
--> 'staff' | 'staff' | '<table ks.Up>' | 'SELECT'

-- The system's keyspaces.
SELECT key FROM system.local;
--> key text
--> 'local'
SELECT peer FROM system.peers;
--> peer inet
SELECT peer FROM system.peers_v2;
--> peer inet
SELECT table_name FROM system.size_estimates WHERE keyspace_name = 'none';
--> table_name text
SELECT table_name FROM system.table_estimates WHERE keyspace_name = 'none';
--> table_name text
SELECT index_name FROM system."IndexInfo" WHERE table_name = 'none';
--> error Unauthorized: User ana has no SELECT permission on <table system.IndexInfo> or any of its parents
SELECT view_name FROM system.built_views;
--> error Unauthorized: User ana has no SELECT permission on <table system.built_views> or any of its parents
SELECT table_name FROM system_schema.tables WHERE keyspace_name = 'ks';
--> table_name text
--> 'Up'
--> 't'
SELECT table_name FROM system_virtual_schema.tables WHERE keyspace_name = 'ks';
--> table_name text
SELECT request FROM system_traces.sessions WHERE session_id = 00000000-0000-0000-0000-000000000000;
--> request text
SELECT activity FROM system_traces.events WHERE session_id = 00000000-0000-0000-0000-000000000000;
--> activity text
SELECT role FROM system_auth.roles;
--> error Unauthorized: User ana has no SELECT permission on <table system_auth.roles> or any of its parents
SELECT role FROM system_auth.role_permissions;
--> error Unauthorized: User ana has no SELECT permission on <table system_auth.role_permissions> or any of its parents
DROP TABLE system_auth.roles;
--> error Unauthorized: Cannot DROP <table system_auth.roles>
DROP KEYSPACE system;
--> error Unauthorized: system keyspace is not user-modifiable.
CREATE TABLE system.t (k int PRIMARY KEY);
--> error Unauthorized: system keyspace is not user-modifiable.
--! as cassandra
SELECT table_name, column_name, kind, position, type FROM system_schema.columns WHERE keyspace_name = 'system_auth';
--> table_name text | column_name text | kind text | position int | type text
--> 'cidr_groups' | 'cidr_group' | 'partition_key' | 0 | 'text'
--> 'cidr_groups' | 'cidrs' | 'regular' | -1 | 'frozen<set<frozen<tuple<inet, smallint>>>>'
--> 'cidr_permissions' | 'cidr_groups' | 'regular' | -1 | 'frozen<set<text>>'
--> 'cidr_permissions' | 'role' | 'partition_key' | 0 | 'text'
--> 'identity_to_role' | 'identity' | 'partition_key' | 0 | 'text'
--> 'identity_to_role' | 'role' | 'regular' | -1 | 'text'
--> 'network_permissions' | 'dcs' | 'regular' | -1 | 'frozen<set<text>>'
--> 'network_permissions' | 'role' | 'partition_key' | 0 | 'text'
--> 'resource_role_permissons_index' | 'resource' | 'partition_key' | 0 | 'text'
--> 'resource_role_permissons_index' | 'role' | 'clustering' | 0 | 'text'
--> 'role_members' | 'member' | 'clustering' | 0 | 'text'
--> 'role_members' | 'role' | 'partition_key' | 0 | 'text'
--> 'role_permissions' | 'permissions' | 'regular' | -1 | 'set<text>'
--> 'role_permissions' | 'resource' | 'clustering' | 0 | 'text'
--> 'role_permissions' | 'role' | 'partition_key' | 0 | 'text'
--> 'roles' | 'can_login' | 'regular' | -1 | 'boolean'
--> 'roles' | 'is_superuser' | 'regular' | -1 | 'boolean'
--> 'roles' | 'member_of' | 'regular' | -1 | 'set<text>'
--> 'roles' | 'role' | 'partition_key' | 0 | 'text'
--> 'roles' | 'salted_hash' | 'regular' | -1 | 'text'
DROP TABLE system_auth.roles;
--> error Unauthorized: Cannot DROP <table system_auth.roles>
DROP KEYSPACE system_auth;
--> error Unauthorized: Cannot DROP <keyspace system_auth>
GRANT SELECT ON system_auth.roles TO eva;
GRANT MODIFY ON system_auth.roles TO eva;
--> error Unauthorized: Granting permissions on system keyspaces is strictly limited, this operation is not permitted
GRANT ALL ON KEYSPACE system_auth TO eva;
--> error Unauthorized: Granting permissions on system keyspaces is strictly limited, this operation is not permitted
GRANT MODIFY ON KEYSPACE system TO eva;
--> error Unauthorized: Granting permissions on system keyspaces is strictly limited, this operation is not permitted
GRANT ALTER ON KEYSPACE system TO eva;
GRANT ALTER ON system.local TO eva;
GRANT CREATE ON KEYSPACE system_auth TO eva;
--> error Unauthorized: Granting permissions on system keyspaces is strictly limited, this operation is not permitted
GRANT DROP ON KEYSPACE system_auth TO eva;
--> error Unauthorized: Granting permissions on system keyspaces is strictly limited, this operation is not permitted
GRANT ALTER ON KEYSPACE system_auth TO eva;
GRANT AUTHORIZE ON KEYSPACE system_auth TO eva;
--> error Unauthorized: Granting permissions on system keyspaces is strictly limited, this operation is not permitted
GRANT MODIFY ON system_schema.tables TO eva;
--> error Unauthorized: Granting permissions on system keyspaces is strictly limited, this operation is not permitted
GRANT MODIFY ON system_traces.events TO eva;
--> error Unauthorized: Granting permissions on system keyspaces is strictly limited, this operation is not permitted
GRANT SELECT ON KEYSPACE system TO eva;
GRANT ALL ON KEYSPACE system_virtual_schema TO eva;
GRANT SELECT ON system_virtual_schema.tables TO eva;
REVOKE ALL ON KEYSPACE system_schema FROM eva;
--> warning Role 'eva' was not granted CREATE, ALTER, DROP, SELECT, MODIFY, AUTHORIZE, UNMASK, SELECT_MASKED on <keyspace system_schema>
LIST ALL OF eva;
--> role text | username text | resource text | permission text
--> 'eva' | 'eva' | '<table ks.t>' | 'SELECT'
--> 'eva' | 'eva' | '<keyspace system>' | 'ALTER'
--> 'eva' | 'eva' | '<keyspace system>' | 'SELECT'
--> 'eva' | 'eva' | '<table system.local>' | 'ALTER'
--> 'eva' | 'eva' | '<keyspace system_auth>' | 'ALTER'
--> 'eva' | 'eva' | '<table system_auth.roles>' | 'SELECT'
--> 'eva' | 'eva' | '<keyspace system_virtual_schema>' | 'CREATE'
--> 'eva' | 'eva' | '<keyspace system_virtual_schema>' | 'ALTER'
--> 'eva' | 'eva' | '<keyspace system_virtual_schema>' | 'DROP'
--> 'eva' | 'eva' | '<keyspace system_virtual_schema>' | 'SELECT'
--> 'eva' | 'eva' | '<keyspace system_virtual_schema>' | 'MODIFY'
--> 'eva' | 'eva' | '<keyspace system_virtual_schema>' | 'AUTHORIZE'
--> 'eva' | 'eva' | '<keyspace system_virtual_schema>' | 'UNMASK'
--> 'eva' | 'eva' | '<keyspace system_virtual_schema>' | 'SELECT_MASKED'
--> 'eva' | 'eva' | '<table system_virtual_schema.tables>' | 'SELECT'
GRANT SELECT, MODIFY, AUTHORIZE ON ALL KEYSPACES TO staff;
--! as eva
SELECT role FROM system_auth.roles WHERE role = 'eva';
--> role text
--> 'eva'
--! as ana
SELECT role FROM system_auth.roles WHERE role = 'eva';
--> error Unauthorized: User ana has no SELECT permission on <table system_auth.roles> or any of its parents
SELECT view_name FROM system.built_views;
--> error Unauthorized: User ana has no SELECT permission on <table system.built_views> or any of its parents
SELECT request FROM system_traces.sessions WHERE session_id = 00000000-0000-0000-0000-000000000000;
--> request text
GRANT SELECT ON system_auth.roles TO ana;
--> error Unauthorized: User ana has no AUTHORIZE permission on <table system_auth.roles> or any of its parents
GRANT SELECT ON KEYSPACE system_traces TO ana;
--> error Unauthorized: User ana has no AUTHORIZE permission on <keyspace system_traces> or any of its parents
GRANT SELECT ON KEYSPACE system_virtual_schema TO ana;
--> error Unauthorized: User ana has no AUTHORIZE permission on <keyspace system_virtual_schema> or any of its parents
GRANT SELECT, DROP ON ks.t TO eva;
--> error Unauthorized: User ana has no DROP permission on <table ks.t> or any of its parents
--! as cassandra
REVOKE ALL ON ALL KEYSPACES FROM staff;
--> warning Role 'staff' was not granted CREATE, ALTER, DROP, UNMASK, SELECT_MASKED on <all keyspaces>
DROP ROLE eva;

-- Permissions go with their resource, and do not come back with its name.
GRANT CREATE ON ALL KEYSPACES TO ana;
--! as ana
CREATE KEYSPACE own WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
CREATE TABLE own.t (k int PRIMARY KEY);
CREATE TABLE IF NOT EXISTS ks.t (k int PRIMARY KEY);
CREATE TYPE ks.p (x int);
LIST DROP OF ana;
--> role text | username text | resource text | permission text
--> 'ana' | 'ana' | '<keyspace own>' | 'DROP'
--> 'ana' | 'ana' | '<table own.t>' | 'DROP'
--> 'ana' | 'ana' | '<all functions in own>' | 'DROP'
--! as cassandra
GRANT SELECT ON ALL TABLES IN KEYSPACE own TO staff;
TRUNCATE ks.t;
LIST MODIFY OF staff;
--> role text | username text | resource text | permission text
--> 'staff' | 'staff' | '<table ks.t>' | 'MODIFY'
DROP TABLE ks.t;
CREATE TABLE ks.t (k int PRIMARY KEY);
DROP KEYSPACE own;
LIST ALL OF ana;
--> role text | username text | resource text | permission text
--> 'ana' | 'ana' | '<all keyspaces>' | 'CREATE'
--> 'ana' | 'ana' | '<role staff>' | 'DESCRIBE'
--> 'staff' | 'staff' | '<table ks.Up>' | 'SELECT'
