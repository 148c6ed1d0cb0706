-- Creating roles and users.
LIST ROLES;
--> role text | super boolean | login boolean | options map<text, text> | datacenters text
--> 'cassandra' | true | true | {} | 'ALL'
LIST USERS;
--> name text | super boolean | datacenters text
--> 'cassandra' | true | 'ALL'
CREATE ROLE ana WITH PASSWORD = 'ana' AND LOGIN = true;
CREATE ROLE ana;
--> error Invalid: ana already exists
CREATE ROLE IF NOT EXISTS ana WITH SUPERUSER = true;
CREATE ROLE Staff;
CREATE ROLE 'Mixed Case';
CREATE ROLE "Quoted";
CREATE ROLE login;
CREATE ROLE 'a/b';
CREATE ROLE '';
--> error Invalid: Role name can't be an empty string
CREATE ROLE ?;
--> error Syntax: Bind variables cannot be used for role names
CREATE ROLE select;
--> error Syntax: line 1:12 no viable alternative at input 'select' (CREATE ROLE [select]...)
CREATE ROLE 12;
--> error Syntax: line 1:12 no viable alternative at input '12' (CREATE ROLE [12]...)
CREATE ROLE x WITH LOGIN = 1;
--> error Syntax: line 1:27 mismatched input '1' expecting BOOLEAN (...ROLE x WITH LOGIN = [1]...)
CREATE ROLE x WITH LOGIN = 'true';
--> error Syntax: line 1:27 mismatched input 'true' expecting BOOLEAN (...ROLE x WITH LOGIN = ['tru]...)
CREATE ROLE x WITH LOGIN = true AND LOGIN = false;
--> error Syntax: Multiple definition for property 'LOGIN'
CREATE ROLE x WITH PASSWORD = 'a' AND PASSWORD = 'b';
--> error Syntax: Multiple definition for property 'PASSWORD'
CREATE ROLE x WITH PASSWORD = ?;
--> error Syntax: line 1:30 mismatched input '?' expecting STRING_LITERAL (...ROLE x WITH PASSWORD = [?]...)
CREATE ROLE x WITH PASSWORD = 'a' AND HASHED PASSWORD = 'b';
--> error Syntax: Options 'password' and 'hashed password' are mutually exclusive
CREATE ROLE x WITH HASHED PASSWORD = 'b';
--> error Invalid: Invalid hashed password value. Please use jBcrypt.
CREATE ROLE x WITH HASHED PASSWORD = '$2y$04$Zr3bMSo1WZbD0SvS0sCgYeS5kjOBTyYxGqDlUvcAbvKwmPS7cJXuO';
--> error Invalid: Invalid hashed password value. Please use jBcrypt.
CREATE ROLE x WITH OPTIONS = {'a': 'b'};
--> error Invalid: org.apache.cassandra.auth.CassandraRoleManager doesn't support OPTIONS
CREATE ROLE x WITH OPTIONS = {};
--> error Invalid: org.apache.cassandra.auth.CassandraRoleManager doesn't support OPTIONS
CREATE ROLE x WITH colour = 'red';
--> error Syntax: line 1:19 no viable alternative at input 'colour' (CREATE ROLE x WITH [colour]...)
CREATE ROLE everywhere WITH ACCESS TO ALL DATACENTERS;
CREATE USER Bea WITH PASSWORD 'Bea';
CREATE USER 'eva' WITH PASSWORD 'eva' SUPERUSER;
CREATE USER IF NOT EXISTS eva NOSUPERUSER;
CREATE USER eva;
--> error Invalid: eva already exists
CREATE USER nopass;
CREATE USER "quoted";
--> error Syntax: Quoted strings are are not supported for user names and USER is deprecated, please use ROLE
CREATE USER login;
--> error Syntax: line 1:12 no viable alternative at input 'login' (CREATE USER [login]...)
CREATE USER x WITH PASSWORD = 'x';
--> error Syntax: line 1:28 mismatched input '=' expecting STRING_LITERAL (CREATE USER x WITH PASSWORD [=]...)
LIST ROLES;
--> role text | super boolean | login boolean | options map<text, text> | datacenters text
--> 'Bea' | false | true | {} | 'ALL'
--> 'Mixed Case' | false | false | {} | 'ALL'
--> 'Quoted' | false | false | {} | 'ALL'
--> 'a/b' | false | false | {} | 'ALL'
--> 'ana' | false | true | {} | 'ALL'
--> 'cassandra' | true | true | {} | 'ALL'
--> 'eva' | true | true | {} | 'ALL'
--> 'everywhere' | false | false | {} | 'ALL'
--> 'login' | false | false | {} | 'ALL'
--> 'nopass' | false | true | {} | 'ALL'
--> 'staff' | false | false | {} | 'ALL'
LIST USERS;
--> name text | super boolean | datacenters text
--> 'Bea' | false | 'ALL'
--> 'ana' | false | 'ALL'
--> 'cassandra' | true | 'ALL'
--> 'eva' | true | 'ALL'
--> 'nopass' | false | 'ALL'
LIST ROLES NORECURSIVE;
--> role text | super boolean | login boolean | options map<text, text> | datacenters text
--> 'Bea' | false | true | {} | 'ALL'
--> 'Mixed Case' | false | false | {} | 'ALL'
--> 'Quoted' | false | false | {} | 'ALL'
--> 'a/b' | false | false | {} | 'ALL'
--> 'ana' | false | true | {} | 'ALL'
--> 'cassandra' | true | true | {} | 'ALL'
--> 'eva' | true | true | {} | 'ALL'
--> 'everywhere' | false | false | {} | 'ALL'
--> 'login' | false | false | {} | 'ALL'
--> 'nopass' | false | true | {} | 'ALL'
--> 'staff' | false | false | {} | 'ALL'
SELECT role, can_login, is_superuser, member_of FROM system_auth.roles;
--> role text | can_login boolean | is_superuser boolean | member_of set<text>
--> 'Mixed Case' | false | false | null
--> 'nopass' | true | false | null
--> 'ana' | true | false | null
--> 'everywhere' | false | false | null
--> 'cassandra' | true | true | null
--> 'eva' | true | true | null
--> 'login' | false | false | null
--> 'a/b' | false | false | null
--> 'staff' | false | false | null
--> 'Bea' | true | false | null
--> 'Quoted' | false | false | null

-- Logging in.
LOGIN ana ana;
LOGIN ana wrong;
--> error BadCredentials: Provided username ana and/or password are incorrect
LOGIN ANA ana;
--> error BadCredentials: Provided username ANA and/or password are incorrect
LOGIN nobody nobody;
--> error BadCredentials: Provided username nobody and/or password are incorrect
LOGIN nopass anything;
--> error BadCredentials: Provided username nopass and/or password are incorrect
LOGIN nopass;
--> error BadCredentials: Password must not be null
LOGIN  ana;
--> error BadCredentials: Authentication ID must not be null
LOGIN Bea Bea;
CREATE ROLE barred WITH PASSWORD = 'barred';
LOGIN barred barred;
--> error BadCredentials: barred is not permitted to log in
LOGIN barred wrong;
--> error BadCredentials: Provided username barred and/or password are incorrect
CREATE ROLE empty WITH PASSWORD = '' AND LOGIN = true;
LOGIN empty;
--> error BadCredentials: Password must not be null
CREATE ROLE accent WITH PASSWORD = 'contraseña ☂' AND LOGIN = true;
LOGIN accent contraseña ☂;
CREATE ROLE hashed WITH HASHED PASSWORD = '$2a$04$abcdefghijklmnopqrstuu2r9OfJnfCsdneAXAGHnS4UpFFP8WIrW' AND LOGIN = true;
LOGIN hashed secret;
LOGIN hashed Secret;
--> error BadCredentials: Provided username hashed and/or password are incorrect
SELECT salted_hash FROM system_auth.roles WHERE role = 'hashed';
--> salted_hash text
--> '$2a$04$abcdefghijklmnopqrstuu2r9OfJnfCsdneAXAGHnS4UpFFP8WIrW'
CREATE USER moved WITH HASHED PASSWORD '$2a$04$abcdefghijklmnopqrstuuykvR84AE8sPaNVn6xqpn/YL2N8wLaa.';
LOGIN moved contraseña ☂;

-- Altering.
ALTER ROLE ana;
--> error Invalid: ALTER [ROLE|USER] can't be empty
ALTER USER ana;
--> error Invalid: ALTER [ROLE|USER] can't be empty
ALTER ROLE nobody WITH LOGIN = true;
--> error Invalid: Role nobody doesn't exist
ALTER ROLE IF EXISTS nobody WITH LOGIN = true;
ALTER USER IF EXISTS nobody SUPERUSER;
LIST ROLES OF nobody;
--> error Invalid: <role nobody> doesn't exist
ALTER ROLE barred WITH LOGIN = true AND PASSWORD = 'other';
LOGIN barred barred;
--> error BadCredentials: Provided username barred and/or password are incorrect
LOGIN barred other;
ALTER USER barred WITH PASSWORD 'third' SUPERUSER;
LOGIN barred third;
LIST ROLES OF barred;
--> role text | super boolean | login boolean | options map<text, text> | datacenters text
--> 'barred' | true | true | {} | 'ALL'
ALTER USER barred NOSUPERUSER;
ALTER ROLE barred WITH OPTIONS = {'a': 'b'};
--> error Invalid: org.apache.cassandra.auth.CassandraRoleManager doesn't support OPTIONS
ALTER ROLE barred WITH HASHED PASSWORD = 'b';
--> error Invalid: Invalid hashed password value. Please use jBcrypt.
ALTER ROLE cassandra WITH SUPERUSER = false;
--> error Unauthorized: You aren't allowed to alter your own superuser status or that of a role granted to you
ALTER ROLE cassandra WITH SUPERUSER = true;
--> error Unauthorized: You aren't allowed to alter your own superuser status or that of a role granted to you
--! as ana
ALTER ROLE ana WITH PASSWORD = 'ana';
ALTER ROLE ana WITH LOGIN = true;
--> error Unauthorized: You aren't allowed to alter LOGIN
ALTER ROLE ana WITH SUPERUSER = true;
--> error Unauthorized: You aren't allowed to alter your own superuser status or that of a role granted to you
ALTER ROLE staff WITH SUPERUSER = true;
--> error Unauthorized: Only superusers are allowed to alter superuser status
ALTER ROLE staff WITH LOGIN = true;
--> error Unauthorized: User ana does not have sufficient privileges to perform the requested operation
ALTER ROLE nobody WITH LOGIN = true;
--> error Unauthorized: User ana does not have sufficient privileges to perform the requested operation
ALTER ROLE IF EXISTS nobody WITH LOGIN = true;
--> error Unauthorized: User ana does not have sufficient privileges to perform the requested operation
CREATE ROLE ana;
--> error Unauthorized: User ana does not have sufficient privileges to perform the requested operation
CREATE ROLE '';
--> error Unauthorized: User ana does not have sufficient privileges to perform the requested operation
DROP ROLE nobody;
--> error Unauthorized: User ana does not have sufficient privileges to perform the requested operation
DROP ROLE IF EXISTS nobody;
--> error Unauthorized: User ana does not have sufficient privileges to perform the requested operation
DROP ROLE ana;
--> error Unauthorized: User ana does not have sufficient privileges to perform the requested operation

-- Roles in roles.
--! as cassandra
GRANT staff TO ana;
GRANT staff TO ana;
--> error Invalid: ana is a member of staff
GRANT ana TO staff;
--> error Invalid: ana is a member of staff
GRANT ana TO ana;
--> error Invalid: ana is a member of ana
GRANT "Quoted" TO staff;
GRANT "Quoted" TO ana;
--> error Invalid: ana is a member of Quoted
GRANT ana TO "Quoted";
--> error Invalid: ana is a member of Quoted
GRANT nobody TO ana;
--> error Invalid: nobody doesn't exist
GRANT ana TO nobody;
--> error Invalid: nobody doesn't exist
GRANT nobody TO nothing;
--> error Invalid: nobody doesn't exist
REVOKE "Quoted" FROM ana;
--> error Invalid: ana is not a member of Quoted
REVOKE nobody FROM ana;
--> error Invalid: nobody doesn't exist
REVOKE staff FROM nobody;
--> error Invalid: nobody doesn't exist
GRANT 'Mixed Case' TO ana;
GRANT login TO ana;
LIST ROLES OF ana;
--> role text | super boolean | login boolean | options map<text, text> | datacenters text
--> 'Mixed Case' | false | false | {} | 'ALL'
--> 'Quoted' | false | false | {} | 'ALL'
--> 'ana' | false | true | {} | 'ALL'
--> 'login' | false | false | {} | 'ALL'
--> 'staff' | false | false | {} | 'ALL'
LIST ROLES OF ana NORECURSIVE;
--> role text | super boolean | login boolean | options map<text, text> | datacenters text
--> 'Mixed Case' | false | false | {} | 'ALL'
--> 'ana' | false | true | {} | 'ALL'
--> 'login' | false | false | {} | 'ALL'
--> 'staff' | false | false | {} | 'ALL'
SELECT role, member_of FROM system_auth.roles WHERE role IN ('ana', 'staff', 'login');
--> role text | member_of set<text>
--> 'ana' | {'Mixed Case', 'login', 'staff'}
--> 'login' | null
--> 'staff' | {'Quoted'}
SELECT * FROM system_auth.role_members;
--> role text | member text
--> 'Mixed Case' | 'ana'
--> 'login' | 'ana'
--> 'staff' | 'ana'
--> 'Quoted' | 'staff'
--! as ana
LIST ROLES;
--> role text | super boolean | login boolean | options map<text, text> | datacenters text
--> 'Mixed Case' | false | false | {} | 'ALL'
--> 'Quoted' | false | false | {} | 'ALL'
--> 'ana' | false | true | {} | 'ALL'
--> 'login' | false | false | {} | 'ALL'
--> 'staff' | false | false | {} | 'ALL'
LIST ROLES NORECURSIVE;
--> role text | super boolean | login boolean | options map<text, text> | datacenters text
--> 'Mixed Case' | false | false | {} | 'ALL'
--> 'ana' | false | true | {} | 'ALL'
--> 'login' | false | false | {} | 'ALL'
--> 'staff' | false | false | {} | 'ALL'
LIST ROLES OF staff;
--> role text | super boolean | login boolean | options map<text, text> | datacenters text
--> 'Quoted' | false | false | {} | 'ALL'
--> 'staff' | false | false | {} | 'ALL'
LIST ROLES OF "Quoted" NORECURSIVE;
--> role text | super boolean | login boolean | options map<text, text> | datacenters text
--> 'Quoted' | false | false | {} | 'ALL'
LIST ROLES OF eva;
--> error Unauthorized: You are not authorized to view roles granted to eva
LIST ROLES OF nobody;
--> error Invalid: <role nobody> doesn't exist
LIST USERS;
--> name text | super boolean | datacenters text
--> 'ana' | false | 'ALL'
GRANT eva TO ana;
--> error Unauthorized: User ana does not have sufficient privileges to perform the requested operation
GRANT nobody TO ana;
--> error Unauthorized: User ana does not have sufficient privileges to perform the requested operation
REVOKE staff FROM ana;
--> error Unauthorized: User ana does not have sufficient privileges to perform the requested operation

-- Being a superuser is inherited. Logging in is not.
--! as cassandra
CREATE ROLE heir WITH PASSWORD = 'heir';
GRANT eva TO heir;
LOGIN heir heir;
--> error BadCredentials: heir is not permitted to log in
ALTER ROLE heir WITH LOGIN = true;
LIST ROLES OF heir;
--> role text | super boolean | login boolean | options map<text, text> | datacenters text
--> 'eva' | true | true | {} | 'ALL'
--> 'heir' | false | true | {} | 'ALL'
LIST USERS;
--> name text | super boolean | datacenters text
--> 'Bea' | false | 'ALL'
--> 'accent' | false | 'ALL'
--> 'ana' | false | 'ALL'
--> 'barred' | false | 'ALL'
--> 'cassandra' | true | 'ALL'
--> 'empty' | false | 'ALL'
--> 'eva' | true | 'ALL'
--> 'hashed' | false | 'ALL'
--> 'heir' | true | 'ALL'
--> 'moved' | false | 'ALL'
--> 'nopass' | false | 'ALL'
--! as heir
CREATE ROLE made WITH SUPERUSER = true;
ALTER ROLE eva WITH SUPERUSER = false;
--> error Unauthorized: You aren't allowed to alter your own superuser status or that of a role granted to you
LIST ALL PERMISSIONS OF heir NORECURSIVE;
--> role text | username text | resource text | permission text
--> 'heir' | 'heir' | '<role made>' | 'ALTER'
--> 'heir' | 'heir' | '<role made>' | 'DROP'
--> 'heir' | 'heir' | '<role made>' | 'AUTHORIZE'
--> 'heir' | 'heir' | '<role made>' | 'DESCRIBE'

-- What one who may manage roles may not do.
--! as cassandra
GRANT ALL ON ALL ROLES TO ana;
--! as ana
CREATE ROLE x WITH SUPERUSER = true;
--> error Unauthorized: Only superusers can create a role with superuser status
CREATE ROLE x WITH SUPERUSER = false;
CREATE USER y SUPERUSER;
--> error Unauthorized: Only superusers can create a role with superuser status
CREATE USER y NOSUPERUSER;
ALTER ROLE x WITH SUPERUSER = false;
--> error Unauthorized: Only superusers are allowed to alter superuser status
ALTER ROLE staff WITH SUPERUSER = false;
--> error Unauthorized: You aren't allowed to alter your own superuser status or that of a role granted to you
ALTER ROLE ana WITH LOGIN = true;
--> error Unauthorized: You aren't allowed to alter LOGIN
ALTER ROLE made WITH PASSWORD = 'taken';
ALTER ROLE heir WITH LOGIN = true;
DROP ROLE eva;
--> error Unauthorized: Only superusers can drop a role with superuser status
DROP ROLE heir;
--> error Unauthorized: Only superusers can drop a role with superuser status
DROP ROLE ana;
--> error Invalid: Cannot DROP primary role for current login
GRANT made TO x;
LIST ALL OF ana NORECURSIVE;
--> role text | username text | resource text | permission text
--> 'ana' | 'ana' | '<all roles>' | 'CREATE'
--> 'ana' | 'ana' | '<all roles>' | 'ALTER'
--> 'ana' | 'ana' | '<all roles>' | 'DROP'
--> 'ana' | 'ana' | '<all roles>' | 'AUTHORIZE'
--> 'ana' | 'ana' | '<all roles>' | 'DESCRIBE'
--> 'ana' | 'ana' | '<role x>' | 'ALTER'
--> 'ana' | 'ana' | '<role x>' | 'DROP'
--> 'ana' | 'ana' | '<role x>' | 'AUTHORIZE'
--> 'ana' | 'ana' | '<role x>' | 'DESCRIBE'
--> 'ana' | 'ana' | '<role y>' | 'ALTER'
--> 'ana' | 'ana' | '<role y>' | 'DROP'
--> 'ana' | 'ana' | '<role y>' | 'AUTHORIZE'
--> 'ana' | 'ana' | '<role y>' | 'DESCRIBE'

--! as cassandra
REVOKE ALL ON ALL ROLES FROM ana;
GRANT DESCRIBE ON ROLE eva TO ana;
--! as ana
LIST ROLES OF eva;
--> error Unauthorized: You are not authorized to view roles granted to eva
LIST ALL OF eva;
LIST ROLES NORECURSIVE;
--> role text | super boolean | login boolean | options map<text, text> | datacenters text
--> 'Mixed Case' | false | false | {} | 'ALL'
--> 'ana' | false | true | {} | 'ALL'
--> 'login' | false | false | {} | 'ALL'
--> 'staff' | false | false | {} | 'ALL'
--! as cassandra
GRANT ALL ON ALL ROLES TO ana;

-- Dropping.
--! as cassandra
DROP ROLE cassandra;
--> error Invalid: Cannot DROP primary role for current login
DROP ROLE nobody;
--> error Invalid: nobody doesn't exist
DROP USER nobody;
--> error Invalid: nobody doesn't exist
DROP ROLE IF EXISTS nobody;
DROP USER IF EXISTS nobody;
DROP USER Bea;
REVOKE made FROM x;
DROP ROLE x;
REVOKE "Quoted" FROM staff;
DROP ROLE staff;
LIST ROLES OF ana;
--> role text | super boolean | login boolean | options map<text, text> | datacenters text
--> 'Mixed Case' | false | false | {} | 'ALL'
--> 'ana' | false | true | {} | 'ALL'
--> 'login' | false | false | {} | 'ALL'
SELECT * FROM system_auth.role_members;
--> role text | member text
--> 'Mixed Case' | 'ana'
--> 'eva' | 'heir'
--> 'login' | 'ana'
LIST ALL OF ana NORECURSIVE;
--> role text | username text | resource text | permission text
--> 'ana' | 'ana' | '<all roles>' | 'CREATE'
--> 'ana' | 'ana' | '<all roles>' | 'ALTER'
--> 'ana' | 'ana' | '<all roles>' | 'DROP'
--> 'ana' | 'ana' | '<all roles>' | 'AUTHORIZE'
--> 'ana' | 'ana' | '<all roles>' | 'DESCRIBE'
--> 'ana' | 'ana' | '<role eva>' | 'DESCRIBE'
--> 'ana' | 'ana' | '<role y>' | 'ALTER'
--> 'ana' | 'ana' | '<role y>' | 'DROP'
--> 'ana' | 'ana' | '<role y>' | 'AUTHORIZE'
--> 'ana' | 'ana' | '<role y>' | 'DESCRIBE'

-- An open connection follows its role.
ALTER ROLE ana WITH LOGIN = false;
--! as ana
SELECT key FROM system.local;
--> key text
--> 'local'
LIST ROLES OF ana NORECURSIVE;
--> role text | super boolean | login boolean | options map<text, text> | datacenters text
--> 'Mixed Case' | false | false | {} | 'ALL'
--> 'ana' | false | false | {} | 'ALL'
--> 'login' | false | false | {} | 'ALL'
USE system;
--! prepare
SELECT key FROM system.local;
--> markers ; key []
--> key text
DESCRIBE TYPES;
--> keyspace_name text | type text | name text
--! as cassandra
--! prepare
LIST ROLES;
--> markers ; key []
--! prepare
CREATE ROLE p;
--> markers ; key []
