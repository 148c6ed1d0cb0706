-- On a server that asks for no password.
CREATE ROLE ana;
--> error Unauthorized: You have to be logged in and not anonymous to perform this request
CREATE ROLE ana WITH LOGIN = true;
--> error Unauthorized: You have to be logged in and not anonymous to perform this request
CREATE ROLE ana WITH SUPERUSER = true;
--> error Unauthorized: Only superusers can create a role with superuser status
CREATE ROLE ana WITH PASSWORD = 'ana';
--> error Invalid: org.apache.cassandra.auth.CassandraRoleManager doesn't support PASSWORD
CREATE ROLE ana WITH HASHED PASSWORD = 'ana';
--> error Invalid: org.apache.cassandra.auth.CassandraRoleManager doesn't support HASHED_PASSWORD
CREATE ROLE ana WITH OPTIONS = {'a': 'b'};
--> error Invalid: org.apache.cassandra.auth.CassandraRoleManager doesn't support OPTIONS
CREATE ROLE '';
--> error Invalid: Role name can't be an empty string
CREATE USER ana;
--> error Unauthorized: You have to be logged in and not anonymous to perform this request
CREATE USER ana WITH PASSWORD 'ana';
--> error Invalid: org.apache.cassandra.auth.CassandraRoleManager doesn't support PASSWORD
ALTER ROLE ana;
--> error Invalid: ALTER [ROLE|USER] can't be empty
ALTER ROLE ana WITH LOGIN = true;
--> error Unauthorized: You have to be logged in and not anonymous to perform this request
ALTER ROLE ana WITH SUPERUSER = true;
--> error Unauthorized: Only superusers are allowed to alter superuser status
ALTER ROLE ana WITH PASSWORD = 'ana';
--> error Invalid: org.apache.cassandra.auth.CassandraRoleManager doesn't support PASSWORD
ALTER ROLE anonymous WITH LOGIN = true;
--> error Unauthorized: You aren't allowed to alter LOGIN
DROP ROLE ana;
--> error Unauthorized: You have to be logged in and not anonymous to perform this request
DROP USER IF EXISTS ana;
--> error Unauthorized: You have to be logged in and not anonymous to perform this request
GRANT ana TO eva;
--> error Unauthorized: You have to be logged in and not anonymous to perform this request
REVOKE ana FROM eva;
--> error Unauthorized: You have to be logged in and not anonymous to perform this request
GRANT SELECT ON ALL KEYSPACES TO ana;
--> error Unauthorized: You have to be logged in and not anonymous to perform this request
GRANT SELECT ON t TO ana;
--> error Invalid: No keyspace has been specified. USE a keyspace, or explicitly specify keyspace.tablename
GRANT CREATE ON ks.t TO ana;
--> error Syntax: Resource type DataResource does not support any of the requested permissions
REVOKE SELECT ON ALL KEYSPACES FROM ana;
--> error Unauthorized: You have to be logged in and not anonymous to perform this request
LIST ROLES;
--> error Unauthorized: You have to be logged in and not anonymous to perform this request
LIST USERS;
--> error Unauthorized: You have to be logged in and not anonymous to perform this request
LIST ALL PERMISSIONS;
--> error Unauthorized: You have to be logged in and not anonymous to perform this request
SELECT * FROM system_auth.role_permissions;
--> role text | resource text | permissions set<text>
DROP TRIGGER IF EXISTS g ON ks.t;
