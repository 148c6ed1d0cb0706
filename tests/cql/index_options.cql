-- The options of a storage-attached index, and the sizes that each kind of index takes.
CREATE TABLE t (k text, c text, n int, v text, b blob, st set<text>, si set<int>, m map<text, int>,
  f frozen<list<text>>, lb list<blob>, mb map<text, blob>, "odd name" int, PRIMARY KEY (k, c));
CREATE INDEX ON t (n) USING 'sai' WITH OPTIONS = {'case_sensitive': 'true'};
--> error Invalid: CQL type int cannot be analyzed.
CREATE INDEX ON t (n) USING 'sai' WITH OPTIONS = {'normalize': 'true'};
--> error Invalid: CQL type int cannot be analyzed.
CREATE INDEX ON t (b) USING 'sai' WITH OPTIONS = {'ascii': 'false'};
--> error Invalid: CQL type blob cannot be analyzed.
CREATE INDEX ON t (si) USING 'sai' WITH OPTIONS = {'ascii': 'false'};
--> error Invalid: CQL type int cannot be analyzed.
CREATE INDEX ON t (m) USING 'sai' WITH OPTIONS = {'ascii': 'false'};
--> error Invalid: CQL type int cannot be analyzed.
CREATE INDEX ON t (entries(m)) USING 'sai' WITH OPTIONS = {'ascii': 'false'};
--> error Invalid: CQL type 'org.apache.cassandra.db.marshal.CompositeType(org.apache.cassandra.db.marshal.UTF8Type,org.apache.cassandra.db.marshal.Int32Type)' cannot be analyzed.
CREATE INDEX ON t (full(f)) USING 'sai' WITH OPTIONS = {'ascii': 'false'};
--> error Invalid: CQL type frozen<list<text>> cannot be analyzed.
CREATE INDEX ON t (c) USING 'sai' WITH OPTIONS = {'case_sensitive': 'true'};
--> error Invalid: Analysis options are not supported on primary key columns, but found {'case_sensitive': 'true'}
CREATE INDEX ON t (v) USING 'sai' WITH OPTIONS = {'case_sensitive': 'maybe'};
--> error Invalid: Illegal value for boolean option 'case_sensitive': maybe
CREATE INDEX ON t (v) USING 'sai' WITH OPTIONS = {'normalize': ''};
--> error Invalid: Empty value for boolean option 'normalize'
CREATE INDEX ON t (v) USING 'sai' WITH OPTIONS = {'similarity_function': 'cosine'};
--> error Invalid: CQL type text cannot have vector options
CREATE INDEX ON t (n) USING 'sai' WITH OPTIONS = {'optimize_for': 'recall'};
--> error Invalid: CQL type int cannot have vector options
CREATE INDEX ON t (v) USING 'sai' WITH OPTIONS = {'target': 'v'};
--> error Invalid: Cannot specify target as a CUSTOM option
CREATE INDEX ON t (v) USING 'sai' WITH OPTIONS = {'class_name': 'sai'};
--> error Invalid: Cannot specify class_name as a CUSTOM option
CREATE INDEX ON t (n) USING 'sai' WITH OPTIONS = {'ascii': 'false', 'colour': 'red'};
--> error Configuration: Properties specified [colour] are not understood by StorageAttachedIndex
CREATE INDEX ON t (lb) USING 'sai';
--> error Invalid: Unsupported type: blob
CREATE INDEX ON t (mb) USING 'sai';
--> error Invalid: Unsupported type: blob
CREATE INDEX ON t (entries(mb)) USING 'sai';
--> error Invalid: Unsupported type: blob
CREATE INDEX ON t ("odd name") USING 'sai';
--> error Invalid: Column 'odd name' contains non-alphanumeric-underscore characters
CREATE INDEX ON t (n, v) USING 'sai';
--> error Invalid: A storage-attached index cannot be created over multiple columns: n, v
CREATE INDEX ON t (n, n) USING 'sai';
--> error Invalid: Duplicate column 'n' in index target list
CREATE CUSTOM INDEX ON t (n) USING 'legacy_local_table';
--> error Configuration: Unable to find custom indexer class 'legacy_local_table'
CREATE INDEX ON t (keys(mb)) USING 'sai';
CREATE INDEX ON t (keys(m)) USING 'sai' WITH OPTIONS = {'ascii': 'false'};
CREATE INDEX ON t (st) USING 'sai' WITH OPTIONS = {'case_sensitive': 'TRUE', 'normalize': 'false'};
CREATE INDEX again ON t (st) USING 'sai';
--> error Invalid: Cannot create more than one storage-attached index on the same column: st
CREATE INDEX IF NOT EXISTS again ON t (st) USING 'sai';
--> error Invalid: Cannot create more than one storage-attached index on the same column: st
CREATE INDEX again ON t (st) USING 'sai' WITH OPTIONS = {'case_sensitive': 'TRUE', 'normalize': 'false'};
--> error Invalid: Index again is a duplicate of existing index t_st_idx
SELECT index_name, options FROM system_schema.indexes WHERE keyspace_name = 'index_options';
--> index_name text | options map<text, text>
--> 't_m_idx' | {'ascii': 'false', 'class_name': 'sai', 'target': 'keys(m)'}
--> 't_mb_idx' | {'class_name': 'sai', 'target': 'keys(mb)'}
--> 't_st_idx' | {'case_sensitive': 'TRUE', 'class_name': 'sai', 'normalize': 'false', 'target': 'values(st)'}

-- A classic index takes values below 65,535 bytes.
CREATE TABLE classic (k int, c text, v text, s text STATIC, l list<text>, st set<text>, m map<text, text>,
  e map<text, text>, plain text, PRIMARY KEY (k, c));
CREATE INDEX ON classic (c);
CREATE INDEX ON classic (v);
CREATE INDEX ON classic (s);
CREATE INDEX ON classic (l);
CREATE INDEX ON classic (st);
CREATE INDEX ON classic (keys(m));
CREATE INDEX ON classic (entries(e));
--! bind 'a'*65534, 'a'*70000
INSERT INTO classic (k, c, v, plain) VALUES (1, 'a', ?, ?);
--! bind 'a'*65535
INSERT INTO classic (k, c, v) VALUES (2, 'a', ?);
--> error Invalid: Cannot index value of size 65535 for index classic_v_idx on index_options.classic(v) (maximum allowed size=65535)
--! bind 'a'*65535
INSERT INTO classic (k, c) VALUES (2, ?);
--> error Invalid: Cannot index value of size 65535 for index classic_c_idx on index_options.classic(c) (maximum allowed size=65535)
--! bind 'a'*65535
UPDATE classic SET s = ? WHERE k = 2;
--> error Invalid: Cannot index value of size 65535 for index classic_s_idx on index_options.classic(s) (maximum allowed size=65535)
--! bind 'a'*70000
UPDATE classic SET v = ? WHERE k = 1 AND c = 'a' IF EXISTS;
--> error Invalid: Cannot index value of size 70000 for index classic_v_idx on index_options.classic(v) (maximum allowed size=65535)
--! bind 'a'*70000
UPDATE classic SET v = ? WHERE k = 2 AND c = 'a' IF EXISTS;
--> [applied] boolean
--> false
--! bind 'a'*70000
BEGIN BATCH INSERT INTO classic (k, c) VALUES (2, 'a'); UPDATE classic SET v = ? WHERE k = 2 AND c = 'b' APPLY BATCH;
--> error Invalid: Cannot index value of size 70000 for index classic_v_idx on index_options.classic(v) (maximum allowed size=65535)
UPDATE classic SET l = ['a'] WHERE k = 1 AND c = 'a';
--! bind 'a'*70000
UPDATE classic SET l[0] = ? WHERE k = 1 AND c = 'a';
--> error Invalid: Cannot index value of size 70000 for index classic_l_idx on index_options.classic(l) (maximum allowed size=65535)
--! bind 'a'*70000
UPDATE classic SET m['a'] = ? WHERE k = 1 AND c = 'a';
--! bind 'a'*65535
UPDATE classic SET m[?] = 'a' WHERE k = 1 AND c = 'a';
--> error Invalid: Cannot index value of size 65535 for index classic_m_idx on index_options.classic(m) (maximum allowed size=65535)
--! bind 'a'*65535
DELETE st[?] FROM classic WHERE k = 1 AND c = 'a';
--> error Invalid: Cannot index value of size 65535 for index classic_st_idx on index_options.classic(st) (maximum allowed size=65535)
--! bind 'a'*40000, 'a'*30000
UPDATE classic SET e[?] = ? WHERE k = 1 AND c = 'a';
--> error Invalid: Cannot index value of size 70006 for index classic_e_idx on index_options.classic(e) (maximum allowed size=65535)
--! bind 'a'*65534
SELECT k FROM classic WHERE v = ?;
--> k int
--> 1
--! bind 'a'*65536
SELECT k FROM classic WHERE v = ?;
--> error Invalid: Index expression values may not be larger than 64K
--! bind 'a'*70000
SELECT k FROM classic WHERE plain = ? ALLOW FILTERING;
--> k int
--> 1
SELECT k, c FROM classic;
--> k int | c text
--> 1 | 'a'

-- A storage-attached index refuses no size.
CREATE TABLE attached (k int, c text, v text, PRIMARY KEY (k, c));
CREATE INDEX ON attached (v) USING 'sai';
--! bind 'a'*70000
INSERT INTO attached (k, c, v) VALUES (1, 'a', ?);
--! bind 'b'*70000
SELECT k FROM attached WHERE v = ?;
--> k int
SELECT k, c FROM attached;
--> k int | c text
--> 1 | 'a'
