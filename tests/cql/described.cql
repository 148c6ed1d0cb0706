-- DESCRIBE, in each of its forms.
CREATE TYPE z (x int, "Y" list<text>);
CREATE TYPE a (inner frozen<z>);
CREATE TABLE t (k int, j text, c int, d int, s int STATIC, v text, m map<int, int>, u frozen<a>, e vector<float, 2>, gone int, PRIMARY KEY ((k, j), c, d)) WITH CLUSTERING ORDER BY (c DESC, d ASC) AND id = '6a1c395e-b41f-11e5-9f22-ba0be0483c18';
CREATE TABLE "Simple" ("Key" int PRIMARY KEY, n counter);
CREATE INDEX ON t (v);
CREATE INDEX by_key ON t (keys(m)) USING 'sai';
CREATE CUSTOM INDEX ON t (m) USING 'StorageAttachedIndex';
ALTER TABLE t DROP gone USING TIMESTAMP 1000;
DESCRIBE KEYSPACE;
--> keyspace_name text | type text | name text | create_statement text
--> 'described' | 'keyspace' | 'described' | 'CREATE KEYSPACE described WITH replication = {''class'': ''SimpleStrategy'', ''replication_factor'': ''1''}  AND durable_writes = true;'
--> 'described' | 'type' | 'z' | 'CREATE TYPE described.z (\n    x int,\n    "Y" list<text>\n);'
--> 'described' | 'type' | 'a' | 'CREATE TYPE described.a (\n    inner frozen<z>\n);'
--> 'described' | 'table' | '"Simple"' | 'CREATE TABLE described."Simple" (\n    "Key" int PRIMARY KEY,\n    n counter\n) WITH additional_write_policy = ''99p''\n    AND allow_auto_snapshot = true\n    AND bloom_filter_fp_chance = 0.01\n    AND caching = {''keys'': ''ALL'', ''rows_per_partition'': ''NONE''}\n    AND cdc = false\n    AND comment = ''''\n    AND compaction = {''class'': ''org.apache.cassandra.db.compaction.SizeTieredCompactionStrategy'', ''max_threshold'': ''32'', ''min_threshold'': ''4''}\n    AND compression = {''chunk_length_in_kb'': ''16'', ''class'': ''org.apache.cassandra.io.compress.LZ4Compressor''}\n    AND memtable = ''default''\n    AND crc_check_chance = 1.0\n    AND default_time_to_live = 0\n    AND extensions = {}\n    AND gc_grace_seconds = 864000\n    AND incremental_backups = true\n    AND max_index_interval = 2048\n    AND memtable_flush_period_in_ms = 0\n    AND min_index_interval = 128\n    AND read_repair = ''BLOCKING''\n    AND speculative_retry = ''99p'';'
--> 'described' | 'table' | 't' | 'CREATE TABLE described.t (\n    k int,\n    j text,\n    c int,\n    d int,\n    s int static,\n    e vector<float, 2>,\n    u frozen<a>,\n    v text,\n    m map<int, int>,\n    PRIMARY KEY ((k, j), c, d)\n) WITH CLUSTERING ORDER BY (c DESC, d ASC)\n    AND additional_write_policy = ''99p''\n    AND allow_auto_snapshot = true\n    AND bloom_filter_fp_chance = 0.01\n    AND caching = {''keys'': ''ALL'', ''rows_per_partition'': ''NONE''}\n    AND cdc = false\n    AND comment = ''''\n    AND compaction = {''class'': ''org.apache.cassandra.db.compaction.SizeTieredCompactionStrategy'', ''max_threshold'': ''32'', ''min_threshold'': ''4''}\n    AND compression = {''chunk_length_in_kb'': ''16'', ''class'': ''org.apache.cassandra.io.compress.LZ4Compressor''}\n    AND memtable = ''default''\n    AND crc_check_chance = 1.0\n    AND default_time_to_live = 0\n    AND extensions = {}\n    AND gc_grace_seconds = 864000\n    AND incremental_backups = true\n    AND max_index_interval = 2048\n    AND memtable_flush_period_in_ms = 0\n    AND min_index_interval = 128\n    AND read_repair = ''BLOCKING''\n    AND speculative_retry = ''99p'';'
--> 'described' | 'index' | 'by_key' | 'CREATE CUSTOM INDEX by_key ON described.t (keys(m)) USING ''sai'';'
--> 'described' | 'index' | 't_m_idx' | 'CREATE CUSTOM INDEX t_m_idx ON described.t (values(m)) USING ''StorageAttachedIndex'';'
--> 'described' | 'index' | 't_v_idx' | 'CREATE INDEX t_v_idx ON described.t (v);'
DESCRIBE ONLY KEYSPACE;
--> keyspace_name text | type text | name text | create_statement text
--> 'described' | 'keyspace' | 'described' | 'CREATE KEYSPACE described WITH replication = {''class'': ''SimpleStrategy'', ''replication_factor'': ''1''}  AND durable_writes = true;'
DESCRIBE TABLES;
--> keyspace_name text | type text | name text
--> 'described' | 'table' | '"Simple"'
--> 'described' | 'table' | 't'
DESCRIBE TYPES;
--> keyspace_name text | type text | name text
--> 'described' | 'type' | 'a'
--> 'described' | 'type' | 'z'
DESCRIBE FUNCTIONS;
--> keyspace_name text | type text | name text
DESCRIBE AGGREGATES;
--> keyspace_name text | type text | name text
DESCRIBE TABLE t WITH INTERNALS;
--> keyspace_name text | type text | name text | create_statement text
--> 'described' | 'table' | 't' | 'CREATE TABLE described.t (\n    k int,\n    j text,\n    c int,\n    d int,\n    s int static,\n    e vector<float, 2>,\n    u frozen<a>,\n    v text,\n    m map<int, int>,\n    gone int,\n    PRIMARY KEY ((k, j), c, d)\n) WITH ID = 6a1c395e-b41f-11e5-9f22-ba0be0483c18\n    AND CLUSTERING ORDER BY (c DESC, d ASC)\n    AND additional_write_policy = ''99p''\n    AND allow_auto_snapshot = true\n    AND bloom_filter_fp_chance = 0.01\n    AND caching = {''keys'': ''ALL'', ''rows_per_partition'': ''NONE''}\n    AND cdc = false\n    AND comment = ''''\n    AND compaction = {''class'': ''org.apache.cassandra.db.compaction.SizeTieredCompactionStrategy'', ''max_threshold'': ''32'', ''min_threshold'': ''4''}\n    AND compression = {''chunk_length_in_kb'': ''16'', ''class'': ''org.apache.cassandra.io.compress.LZ4Compressor''}\n    AND memtable = ''default''\n    AND crc_check_chance = 1.0\n    AND default_time_to_live = 0\n    AND extensions = {}\n    AND gc_grace_seconds = 864000\n    AND incremental_backups = true\n    AND max_index_interval = 2048\n    AND memtable_flush_period_in_ms = 0\n    AND min_index_interval = 128\n    AND read_repair = ''BLOCKING''\n    AND speculative_retry = ''99p'';\nALTER TABLE described.t DROP gone USING TIMESTAMP 1000;'
--> 'described' | 'index' | 'by_key' | 'CREATE CUSTOM INDEX by_key ON described.t (keys(m)) USING ''sai'';'
--> 'described' | 'index' | 't_m_idx' | 'CREATE CUSTOM INDEX t_m_idx ON described.t (values(m)) USING ''StorageAttachedIndex'';'
--> 'described' | 'index' | 't_v_idx' | 'CREATE INDEX t_v_idx ON described.t (v);'
DESCRIBE "Simple";
--> keyspace_name text | type text | name text | create_statement text
--> 'described' | 'table' | '"Simple"' | 'CREATE TABLE described."Simple" (\n    "Key" int PRIMARY KEY,\n    n counter\n) WITH additional_write_policy = ''99p''\n    AND allow_auto_snapshot = true\n    AND bloom_filter_fp_chance = 0.01\n    AND caching = {''keys'': ''ALL'', ''rows_per_partition'': ''NONE''}\n    AND cdc = false\n    AND comment = ''''\n    AND compaction = {''class'': ''org.apache.cassandra.db.compaction.SizeTieredCompactionStrategy'', ''max_threshold'': ''32'', ''min_threshold'': ''4''}\n    AND compression = {''chunk_length_in_kb'': ''16'', ''class'': ''org.apache.cassandra.io.compress.LZ4Compressor''}\n    AND memtable = ''default''\n    AND crc_check_chance = 1.0\n    AND default_time_to_live = 0\n    AND extensions = {}\n    AND gc_grace_seconds = 864000\n    AND incremental_backups = true\n    AND max_index_interval = 2048\n    AND memtable_flush_period_in_ms = 0\n    AND min_index_interval = 128\n    AND read_repair = ''BLOCKING''\n    AND speculative_retry = ''99p'';'
DESCRIBE TYPE z;
--> keyspace_name text | type text | name text | create_statement text
--> 'described' | 'type' | 'z' | 'CREATE TYPE described.z (\n    x int,\n    "Y" list<text>\n);'
DESCRIBE INDEX by_key;
--> keyspace_name text | type text | name text | create_statement text
--> 'described' | 'index' | 'by_key' | 'CREATE CUSTOM INDEX by_key ON described.t (keys(m)) USING ''sai'';'
DESCRIBE t_v_idx;
--> keyspace_name text | type text | name text | create_statement text
--> 'described' | 'index' | 't_v_idx' | 'CREATE INDEX t_v_idx ON described.t (v);'
DESCRIBE missing;
--> error Invalid: 'missing' not found in keyspace 'described'
DESCRIBE TABLE missing;
--> error Invalid: Table 'missing' not found in keyspace 'described'
DESCRIBE TYPE missing;
--> error Invalid: User defined type 'missing' not found in 'described'
DESCRIBE INDEX missing;
--> error Invalid: Table for existing index 'missing' not found in 'described'
DESCRIBE FUNCTION missing;
--> error Invalid: User defined function 'missing' not found in 'described'
DESCRIBE AGGREGATE missing;
--> error Invalid: User defined aggregate 'missing' not found in 'described'
DESCRIBE MATERIALIZED VIEW missing;
--> error Invalid: Materialized view 'missing' not found in 'described'
DESCRIBE KEYSPACE missing;
--> error Invalid: 'missing' not found in keyspaces
DESCRIBE missing.t;
--> error Invalid: 'missing' not found in keyspaces
DESCRIBE TABLE system_virtual_schema.keyspaces;
--> keyspace_name text | type text | name text | create_statement text
--> 'system_virtual_schema' | 'table' | 'keyspaces' | '/*\nWarning: Table system_virtual_schema.keyspaces is a virtual table and cannot be recreated with CQL.\nStructure, for reference:\nVIRTUAL TABLE system_virtual_schema.keyspaces (\n    keyspace_name text PRIMARY KEY\n) WITH comment = ''virtual keyspace definitions'';\n*/'
DESCRIBE ONLY KEYSPACE system_virtual_schema;
--> keyspace_name text | type text | name text | create_statement text
--> 'system_virtual_schema' | 'keyspace' | 'system_virtual_schema' | '/*\nWarning: Keyspace system_virtual_schema is a virtual keyspace and cannot be recreated with CQL.\nStructure, for reference:\nVIRTUAL KEYSPACE system_virtual_schema;\n*/'
SELECT * FROM system_schema.indexes WHERE keyspace_name = 'described';
--> keyspace_name text | table_name text | index_name text | kind text | options map<text, text>
--> 'described' | 't' | 'by_key' | 'CUSTOM' | {'class_name': 'sai', 'target': 'keys(m)'}
--> 'described' | 't' | 't_m_idx' | 'CUSTOM' | {'class_name': 'StorageAttachedIndex', 'target': 'values(m)'}
--> 'described' | 't' | 't_v_idx' | 'COMPOSITES' | {'target': 'v'}
SELECT * FROM system_schema.types WHERE keyspace_name = 'described';
--> keyspace_name text | type_name text | field_names list<text> | field_types list<text>
--> 'described' | 'a' | ['inner'] | ['frozen<z>']
--> 'described' | 'z' | ['x', 'Y'] | ['int', 'list<text>']
