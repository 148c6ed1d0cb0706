-- Making, changing, describing and dropping materialized views in Cassandra's form.
CREATE TABLE t (k int, c int, v int, w text, m map<int, int>, d duration, PRIMARY KEY (k, c)) WITH CLUSTERING ORDER BY (c DESC) AND comment = 'base' AND default_time_to_live = 1000 AND gc_grace_seconds = 5000;
CREATE TABLE statics (k int, c int, s int STATIC, v int, PRIMARY KEY (k, c));
CREATE TABLE counters (k int, c int, n counter, PRIMARY KEY (k, c));
CREATE TABLE graceless (k int, c int, PRIMARY KEY (k, c)) WITH gc_grace_seconds = 0;
CREATE MATERIALIZED VIEW a AS SELECT * FROM t WHERE k IS NOT NULL AND c IS NOT NULL AND v IS NOT NULL PRIMARY KEY (v, c, k);
CREATE MATERIALIZED VIEW IF NOT EXISTS view_definitions.b AS SELECT w, c, k FROM view_definitions.t WHERE k IN (1, 2) AND c > 3 AND w IS NOT NULL PRIMARY KEY ((w, k), c) WITH CLUSTERING ORDER BY (c ASC) AND comment = 'it''s b';
CREATE MATERIALIZED VIEW "Quoted" AS SELECT k, c, v FROM t WHERE k = (int)1 AND (c) >= (-2) PRIMARY KEY (c, k);
DESCRIBE b;
--> keyspace_name text | type text | name text | create_statement text
--> 'view_definitions' | 'materialized_view' | 'b' | 'CREATE MATERIALIZED VIEW view_definitions.b AS\n    SELECT w, k, c\n    FROM view_definitions.t\n    WHERE k IN (1, 2) AND c > 3 AND w IS NOT NULL\n    PRIMARY KEY ((w, k), c)\n WITH CLUSTERING ORDER BY (c ASC)\n    AND additional_write_policy = ''99p''\n    AND allow_auto_snapshot = true\n    AND bloom_filter_fp_chance = 0.01\n    AND caching = {''keys'': ''ALL'', ''rows_per_partition'': ''NONE''}\n    AND cdc = false\n    AND comment = ''it''''s b''\n    AND compaction = {''class'': ''org.apache.cassandra.db.compaction.SizeTieredCompactionStrategy'', ''max_threshold'': ''32'', ''min_threshold'': ''4''}\n    AND compression = {''chunk_length_in_kb'': ''16'', ''class'': ''org.apache.cassandra.io.compress.LZ4Compressor''}\n    AND memtable = ''default''\n    AND crc_check_chance = 1.0\n    AND extensions = {}\n    AND gc_grace_seconds = 864000\n    AND incremental_backups = true\n    AND max_index_interval = 2048\n    AND memtable_flush_period_in_ms = 0\n    AND min_index_interval = 128\n    AND read_repair = ''BLOCKING''\n    AND speculative_retry = ''99p'';'
DESCRIBE MATERIALIZED VIEW view_definitions."Quoted";
--> keyspace_name text | type text | name text | create_statement text
--> 'view_definitions' | 'materialized_view' | '"Quoted"' | 'CREATE MATERIALIZED VIEW view_definitions."Quoted" AS\n    SELECT c, k, v\n    FROM view_definitions.t\n    WHERE k = (int)1 AND (c) >= (-2)\n    PRIMARY KEY (c, k)\n WITH CLUSTERING ORDER BY (k ASC)\n    AND additional_write_policy = ''99p''\n    AND allow_auto_snapshot = true\n    AND bloom_filter_fp_chance = 0.01\n    AND caching = {''keys'': ''ALL'', ''rows_per_partition'': ''NONE''}\n    AND cdc = false\n    AND comment = ''''\n    AND compaction = {''class'': ''org.apache.cassandra.db.compaction.SizeTieredCompactionStrategy'', ''max_threshold'': ''32'', ''min_threshold'': ''4''}\n    AND compression = {''chunk_length_in_kb'': ''16'', ''class'': ''org.apache.cassandra.io.compress.LZ4Compressor''}\n    AND memtable = ''default''\n    AND crc_check_chance = 1.0\n    AND extensions = {}\n    AND gc_grace_seconds = 864000\n    AND incremental_backups = true\n    AND max_index_interval = 2048\n    AND memtable_flush_period_in_ms = 0\n    AND min_index_interval = 128\n    AND read_repair = ''BLOCKING''\n    AND speculative_retry = ''99p'';'
DESCRIBE TABLE a;
--> error Invalid: Table 'a' not found in keyspace 'view_definitions'
DESCRIBE MATERIALIZED VIEW t;
--> error Invalid: Materialized view 't' not found in 'view_definitions'
DESCRIBE TABLES;
--> keyspace_name text | type text | name text
--> 'view_definitions' | 'table' | 'counters'
--> 'view_definitions' | 'table' | 'graceless'
--> 'view_definitions' | 'table' | 'statics'
--> 'view_definitions' | 'table' | 't'
DESCRIBE KEYSPACE;
--> keyspace_name text | type text | name text | create_statement text
--> 'view_definitions' | 'keyspace' | 'view_definitions' | 'CREATE KEYSPACE view_definitions WITH replication = {''class'': ''SimpleStrategy'', ''replication_factor'': ''1''}  AND durable_writes = true;'
--> 'view_definitions' | 'table' | 'counters' | 'CREATE TABLE view_definitions.counters (\n    k int,\n    c int,\n    n counter,\n    PRIMARY KEY (k, c)\n) WITH CLUSTERING ORDER BY (c ASC)\n    AND additional_write_policy = ''99p''\n    AND allow_auto_snapshot = true\n    AND bloom_filter_fp_chance = 0.01\n    AND caching = {''keys'': ''ALL'', ''rows_per_partition'': ''NONE''}\n    AND cdc = false\n    AND comment = ''''\n    AND compaction = {''class'': ''org.apache.cassandra.db.compaction.SizeTieredCompactionStrategy'', ''max_threshold'': ''32'', ''min_threshold'': ''4''}\n    AND compression = {''chunk_length_in_kb'': ''16'', ''class'': ''org.apache.cassandra.io.compress.LZ4Compressor''}\n    AND memtable = ''default''\n    AND crc_check_chance = 1.0\n    AND default_time_to_live = 0\n    AND extensions = {}\n    AND gc_grace_seconds = 864000\n    AND incremental_backups = true\n    AND max_index_interval = 2048\n    AND memtable_flush_period_in_ms = 0\n    AND min_index_interval = 128\n    AND read_repair = ''BLOCKING''\n    AND speculative_retry = ''99p'';'
--> 'view_definitions' | 'table' | 'graceless' | 'CREATE TABLE view_definitions.graceless (\n    k int,\n    c int,\n    PRIMARY KEY (k, c)\n) WITH CLUSTERING ORDER BY (c ASC)\n    AND additional_write_policy = ''99p''\n    AND allow_auto_snapshot = true\n    AND bloom_filter_fp_chance = 0.01\n    AND caching = {''keys'': ''ALL'', ''rows_per_partition'': ''NONE''}\n    AND cdc = false\n    AND comment = ''''\n    AND compaction = {''class'': ''org.apache.cassandra.db.compaction.SizeTieredCompactionStrategy'', ''max_threshold'': ''32'', ''min_threshold'': ''4''}\n    AND compression = {''chunk_length_in_kb'': ''16'', ''class'': ''org.apache.cassandra.io.compress.LZ4Compressor''}\n    AND memtable = ''default''\n    AND crc_check_chance = 1.0\n    AND default_time_to_live = 0\n    AND extensions = {}\n    AND gc_grace_seconds = 0\n    AND incremental_backups = true\n    AND max_index_interval = 2048\n    AND memtable_flush_period_in_ms = 0\n    AND min_index_interval = 128\n    AND read_repair = ''BLOCKING''\n    AND speculative_retry = ''99p'';'
--> 'view_definitions' | 'table' | 'statics' | 'CREATE TABLE view_definitions.statics (\n    k int,\n    c int,\n    s int static,\n    v int,\n    PRIMARY KEY (k, c)\n) WITH CLUSTERING ORDER BY (c ASC)\n    AND additional_write_policy = ''99p''\n    AND allow_auto_snapshot = true\n    AND bloom_filter_fp_chance = 0.01\n    AND caching = {''keys'': ''ALL'', ''rows_per_partition'': ''NONE''}\n    AND cdc = false\n    AND comment = ''''\n    AND compaction = {''class'': ''org.apache.cassandra.db.compaction.SizeTieredCompactionStrategy'', ''max_threshold'': ''32'', ''min_threshold'': ''4''}\n    AND compression = {''chunk_length_in_kb'': ''16'', ''class'': ''org.apache.cassandra.io.compress.LZ4Compressor''}\n    AND memtable = ''default''\n    AND crc_check_chance = 1.0\n    AND default_time_to_live = 0\n    AND extensions = {}\n    AND gc_grace_seconds = 864000\n    AND incremental_backups = true\n    AND max_index_interval = 2048\n    AND memtable_flush_period_in_ms = 0\n    AND min_index_interval = 128\n    AND read_repair = ''BLOCKING''\n    AND speculative_retry = ''99p'';'
--> 'view_definitions' | 'table' | 't' | 'CREATE TABLE view_definitions.t (\n    k int,\n    c int,\n    d duration,\n    v int,\n    w text,\n    m map<int, int>,\n    PRIMARY KEY (k, c)\n) WITH CLUSTERING ORDER BY (c DESC)\n    AND additional_write_policy = ''99p''\n    AND allow_auto_snapshot = true\n    AND bloom_filter_fp_chance = 0.01\n    AND caching = {''keys'': ''ALL'', ''rows_per_partition'': ''NONE''}\n    AND cdc = false\n    AND comment = ''base''\n    AND compaction = {''class'': ''org.apache.cassandra.db.compaction.SizeTieredCompactionStrategy'', ''max_threshold'': ''32'', ''min_threshold'': ''4''}\n    AND compression = {''chunk_length_in_kb'': ''16'', ''class'': ''org.apache.cassandra.io.compress.LZ4Compressor''}\n    AND memtable = ''default''\n    AND crc_check_chance = 1.0\n    AND default_time_to_live = 1000\n    AND extensions = {}\n    AND gc_grace_seconds = 5000\n    AND incremental_backups = true\n    AND max_index_interval = 2048\n    AND memtable_flush_period_in_ms = 0\n    AND min_index_interval = 128\n    AND read_repair = ''BLOCKING''\n    AND speculative_retry = ''99p'';'
--> 'view_definitions' | 'materialized_view' | 'a' | 'CREATE MATERIALIZED VIEW view_definitions.a AS\n    SELECT *\n    FROM view_definitions.t\n    WHERE k IS NOT NULL AND c IS NOT NULL AND v IS NOT NULL\n    PRIMARY KEY (v, c, k)\n WITH CLUSTERING ORDER BY (c DESC, k ASC)\n    AND additional_write_policy = ''99p''\n    AND allow_auto_snapshot = true\n    AND bloom_filter_fp_chance = 0.01\n    AND caching = {''keys'': ''ALL'', ''rows_per_partition'': ''NONE''}\n    AND cdc = false\n    AND comment = ''''\n    AND compaction = {''class'': ''org.apache.cassandra.db.compaction.SizeTieredCompactionStrategy'', ''max_threshold'': ''32'', ''min_threshold'': ''4''}\n    AND compression = {''chunk_length_in_kb'': ''16'', ''class'': ''org.apache.cassandra.io.compress.LZ4Compressor''}\n    AND memtable = ''default''\n    AND crc_check_chance = 1.0\n    AND extensions = {}\n    AND gc_grace_seconds = 864000\n    AND incremental_backups = true\n    AND max_index_interval = 2048\n    AND memtable_flush_period_in_ms = 0\n    AND min_index_interval = 128\n    AND read_repair = ''BLOCKING''\n    AND speculative_retry = ''99p'';'
--> 'view_definitions' | 'materialized_view' | 'b' | 'CREATE MATERIALIZED VIEW view_definitions.b AS\n    SELECT w, k, c\n    FROM view_definitions.t\n    WHERE k IN (1, 2) AND c > 3 AND w IS NOT NULL\n    PRIMARY KEY ((w, k), c)\n WITH CLUSTERING ORDER BY (c ASC)\n    AND additional_write_policy = ''99p''\n    AND allow_auto_snapshot = true\n    AND bloom_filter_fp_chance = 0.01\n    AND caching = {''keys'': ''ALL'', ''rows_per_partition'': ''NONE''}\n    AND cdc = false\n    AND comment = ''it''''s b''\n    AND compaction = {''class'': ''org.apache.cassandra.db.compaction.SizeTieredCompactionStrategy'', ''max_threshold'': ''32'', ''min_threshold'': ''4''}\n    AND compression = {''chunk_length_in_kb'': ''16'', ''class'': ''org.apache.cassandra.io.compress.LZ4Compressor''}\n    AND memtable = ''default''\n    AND crc_check_chance = 1.0\n    AND extensions = {}\n    AND gc_grace_seconds = 864000\n    AND incremental_backups = true\n    AND max_index_interval = 2048\n    AND memtable_flush_period_in_ms = 0\n    AND min_index_interval = 128\n    AND read_repair = ''BLOCKING''\n    AND speculative_retry = ''99p'';'
--> 'view_definitions' | 'materialized_view' | '"Quoted"' | 'CREATE MATERIALIZED VIEW view_definitions."Quoted" AS\n    SELECT c, k, v\n    FROM view_definitions.t\n    WHERE k = (int)1 AND (c) >= (-2)\n    PRIMARY KEY (c, k)\n WITH CLUSTERING ORDER BY (k ASC)\n    AND additional_write_policy = ''99p''\n    AND allow_auto_snapshot = true\n    AND bloom_filter_fp_chance = 0.01\n    AND caching = {''keys'': ''ALL'', ''rows_per_partition'': ''NONE''}\n    AND cdc = false\n    AND comment = ''''\n    AND compaction = {''class'': ''org.apache.cassandra.db.compaction.SizeTieredCompactionStrategy'', ''max_threshold'': ''32'', ''min_threshold'': ''4''}\n    AND compression = {''chunk_length_in_kb'': ''16'', ''class'': ''org.apache.cassandra.io.compress.LZ4Compressor''}\n    AND memtable = ''default''\n    AND crc_check_chance = 1.0\n    AND extensions = {}\n    AND gc_grace_seconds = 864000\n    AND incremental_backups = true\n    AND max_index_interval = 2048\n    AND memtable_flush_period_in_ms = 0\n    AND min_index_interval = 128\n    AND read_repair = ''BLOCKING''\n    AND speculative_retry = ''99p'';'
SELECT view_name, base_table_name, include_all_columns, where_clause, comment, default_time_to_live, gc_grace_seconds, cdc, memtable, read_repair, caching FROM system_schema.views WHERE keyspace_name = 'view_definitions';
--> view_name text | base_table_name text | include_all_columns boolean | where_clause text | comment text | default_time_to_live int | gc_grace_seconds int | cdc boolean | memtable text | read_repair text | caching map<text, text>
--> 'Quoted' | 't' | false | 'k = (int)1 AND (c) >= (-2)' | '' | 0 | 864000 | null | null | 'BLOCKING' | {'keys': 'ALL', 'rows_per_partition': 'NONE'}
--> 'a' | 't' | true | 'k IS NOT NULL AND c IS NOT NULL AND v IS NOT NULL' | '' | 0 | 864000 | null | null | 'BLOCKING' | {'keys': 'ALL', 'rows_per_partition': 'NONE'}
--> 'b' | 't' | false | 'k IN (1, 2) AND c > 3 AND w IS NOT NULL' | 'it''s b' | 0 | 864000 | null | null | 'BLOCKING' | {'keys': 'ALL', 'rows_per_partition': 'NONE'}
SELECT table_name FROM system_schema.tables WHERE keyspace_name = 'view_definitions';
--> table_name text
--> 'counters'
--> 'graceless'
--> 'statics'
--> 't'
SELECT table_name, column_name, kind, position, clustering_order, type FROM system_schema.columns WHERE keyspace_name = 'view_definitions' AND table_name IN ('a', 'b');
--> table_name text | column_name text | kind text | position int | clustering_order text | type text
--> 'a' | 'c' | 'clustering' | 0 | 'desc' | 'int'
--> 'a' | 'd' | 'regular' | -1 | 'none' | 'duration'
--> 'a' | 'k' | 'clustering' | 1 | 'asc' | 'int'
--> 'a' | 'm' | 'regular' | -1 | 'none' | 'map<int, int>'
--> 'a' | 'v' | 'partition_key' | 0 | 'none' | 'int'
--> 'a' | 'w' | 'regular' | -1 | 'none' | 'text'
--> 'b' | 'c' | 'clustering' | 0 | 'asc' | 'int'
--> 'b' | 'k' | 'partition_key' | 1 | 'none' | 'int'
--> 'b' | 'w' | 'partition_key' | 0 | 'none' | 'text'
SELECT view_name FROM system.built_views WHERE keyspace_name = 'view_definitions';
--> view_name text
--> 'Quoted'
--> 'a'
--> 'b'
SELECT status FROM system_distributed.view_build_status WHERE keyspace_name = 'view_definitions' AND view_name = 'a' LIMIT 1;
--> status text
--> 'SUCCESS'
-- Names.
CREATE MATERIALIZED VIEW a AS SELECT * FROM t WHERE k IS NOT NULL AND c IS NOT NULL PRIMARY KEY (c, k);
--> error AlreadyExists: Cannot add already existing table "a" to keyspace "view_definitions"
CREATE MATERIALIZED VIEW IF NOT EXISTS a AS SELECT * FROM t WHERE k IS NOT NULL AND c IS NOT NULL PRIMARY KEY (c, k);
CREATE MATERIALIZED VIEW statics AS SELECT * FROM t WHERE k IS NOT NULL AND c IS NOT NULL PRIMARY KEY (c, k);
--> error Invalid: Cannot create materialized view 'statics' - a table with the same name already exists
CREATE MATERIALIZED VIEW IF NOT EXISTS statics AS SELECT * FROM t WHERE k IS NOT NULL AND c IS NOT NULL PRIMARY KEY (c, k);
--> error Invalid: Cannot create materialized view 'statics' - a table with the same name already exists
CREATE MATERIALIZED VIEW "no good" AS SELECT * FROM t WHERE k IS NOT NULL AND c IS NOT NULL PRIMARY KEY (c, k);
--> error Configuration: view_definitions.no good: Table name must not be empty or not contain non-alphanumeric-underscore characters (got "no good")
CREATE MATERIALIZED VIEW x AS SELECT * FROM none WHERE k IS NOT NULL PRIMARY KEY (k);
--> error Invalid: Base table 'none' doesn't exist
CREATE MATERIALIZED VIEW nowhere.x AS SELECT * FROM nowhere.t WHERE k IS NOT NULL PRIMARY KEY (k);
--> error Invalid: Keyspace 'nowhere' doesn't exist
CREATE MATERIALIZED VIEW x AS SELECT * FROM system.local WHERE key IS NOT NULL PRIMARY KEY (key);
--> error Invalid: Cannot create a materialized view on a table in a different keyspace
CREATE MATERIALIZED VIEW system.x AS SELECT * FROM system.local WHERE key IS NOT NULL PRIMARY KEY (key);
--> error Unauthorized: system keyspace is not user-modifiable.
-- What no view can be made of.
CREATE MATERIALIZED VIEW x AS SELECT * FROM a WHERE k IS NOT NULL AND c IS NOT NULL AND v IS NOT NULL PRIMARY KEY (c, v, k);
--> error Invalid: Base table 'a' doesn't exist
CREATE MATERIALIZED VIEW x AS SELECT * FROM counters WHERE k IS NOT NULL AND c IS NOT NULL PRIMARY KEY (c, k);
--> error Invalid: Materialized views are not supported on counter tables
CREATE MATERIALIZED VIEW x AS SELECT * FROM graceless WHERE k IS NOT NULL AND c IS NOT NULL PRIMARY KEY (c, k);
--> error Invalid: Cannot create materialized view 'x' for base table 'graceless' with gc_grace_seconds of 0, since this value is used to TTL undelivered updates. Setting gc_grace_seconds too low might cause undelivered updates to expire before being replayed.
CREATE MATERIALIZED VIEW x AS SELECT * FROM statics WHERE k IS NOT NULL AND c IS NOT NULL PRIMARY KEY (c, k);
--> error Invalid: Cannot include static column 's' in materialized view 'x'
CREATE MATERIALIZED VIEW x AS SELECT k, c, s FROM statics WHERE k IS NOT NULL AND c IS NOT NULL AND s IS NOT NULL PRIMARY KEY (s, c, k);
--> error Invalid: Cannot include static column 's' in materialized view 'x'
CREATE MATERIALIZED VIEW without_statics AS SELECT k, c, v FROM statics WHERE k IS NOT NULL AND c IS NOT NULL PRIMARY KEY (c, k);
-- Columns and keys.
CREATE MATERIALIZED VIEW x AS SELECT k, c, nope FROM t WHERE k IS NOT NULL AND c IS NOT NULL PRIMARY KEY (c, k);
--> error Invalid: Undefined column name nope in table view_definitions.t
CREATE MATERIALIZED VIEW x AS SELECT v FROM t WHERE k IS NOT NULL AND c IS NOT NULL PRIMARY KEY (c, k);
--> error Invalid: Unknown column 'c' referenced in PRIMARY KEY for materialized view 'x'
CREATE MATERIALIZED VIEW twice AS SELECT k, c, v, v FROM t WHERE k IS NOT NULL AND c IS NOT NULL PRIMARY KEY (c, k);
SELECT * FROM twice;
--> c int | k int | v int
CREATE MATERIALIZED VIEW x AS SELECT k, c, v + 1 FROM t WHERE k IS NOT NULL AND c IS NOT NULL PRIMARY KEY (c, k);
--> error Invalid: Can only select columns by name when defining a materialized view (got org.apache.cassandra.cql3.selection.Selectable$WithFunction$Raw@3037d924)
CREATE MATERIALIZED VIEW x AS SELECT k, c, ttl(v) FROM t WHERE k IS NOT NULL AND c IS NOT NULL PRIMARY KEY (c, k);
--> error Invalid: Can only select columns by name when defining a materialized view (got org.apache.cassandra.cql3.selection.Selectable$WritetimeOrTTL$Raw@4df3b15e)
CREATE MATERIALIZED VIEW x AS SELECT * FROM t WHERE k IS NOT NULL AND c IS NOT NULL PRIMARY KEY (nope, c, k);
--> error Invalid: Unknown column 'nope' referenced in PRIMARY KEY for materialized view 'x'
CREATE MATERIALIZED VIEW x AS SELECT * FROM t WHERE k IS NOT NULL AND c IS NOT NULL PRIMARY KEY (c, k, c);
--> error Invalid: Duplicate column 'c' in PRIMARY KEY clause for materialized view 'x'
CREATE MATERIALIZED VIEW x AS SELECT * FROM t WHERE k IS NOT NULL AND v IS NOT NULL PRIMARY KEY (v, k);
--> error Invalid: Cannot create materialized view 'x' without primary key columns c from base table 't'
CREATE MATERIALIZED VIEW x AS SELECT * FROM t WHERE v IS NOT NULL PRIMARY KEY (v);
--> error Invalid: Cannot create materialized view 'x' without primary key columns k, c from base table 't'
CREATE MATERIALIZED VIEW x AS SELECT * FROM t WHERE k IS NOT NULL AND c IS NOT NULL AND m IS NOT NULL PRIMARY KEY (m, c, k);
--> error Invalid: Invalid non-frozen collection type 'org.apache.cassandra.db.marshal.MapType(org.apache.cassandra.db.marshal.Int32Type,org.apache.cassandra.db.marshal.Int32Type)' for PRIMARY KEY column 'm'
CREATE MATERIALIZED VIEW x AS SELECT * FROM t WHERE k IS NOT NULL AND c IS NOT NULL AND d IS NOT NULL PRIMARY KEY (d, c, k);
--> error Invalid: duration type is not supported for PRIMARY KEY column 'd'
CREATE MATERIALIZED VIEW x AS SELECT * FROM t WHERE k IS NOT NULL AND c IS NOT NULL;
--> error Syntax: line 1:83 mismatched input ';' expecting K_PRIMARY (... AND c IS NOT NULL[;])
CREATE MATERIALIZED VIEW x AS SELECT * FROM t WHERE k IS NOT NULL AND c IS NOT NULL AND v IS NOT NULL PRIMARY KEY (v, c, k) WITH CLUSTERING ORDER BY (c ASC);
--> error Invalid: Clustering key columns must exactly match columns in CLUSTERING ORDER BY directive
CREATE MATERIALIZED VIEW x AS SELECT * FROM t WHERE k IS NOT NULL AND c IS NOT NULL AND v IS NOT NULL PRIMARY KEY (v, c, k) WITH CLUSTERING ORDER BY (k ASC, c ASC);
--> error Invalid: Clustering key columns must exactly match columns in CLUSTERING ORDER BY directive
CREATE MATERIALIZED VIEW x AS SELECT * FROM t WHERE k IS NOT NULL AND c IS NOT NULL PRIMARY KEY (c, k) WITH CLUSTERING ORDER BY (v ASC);
--> error Invalid: Clustering key columns must exactly match columns in CLUSTERING ORDER BY directive
-- Conditions.
CREATE MATERIALIZED VIEW x AS SELECT * FROM t WHERE k IS NOT NULL AND c IS NOT NULL AND nope IS NOT NULL PRIMARY KEY (c, k);
--> error Invalid: Undefined column name nope in table view_definitions.t
CREATE MATERIALIZED VIEW x AS SELECT * FROM t WHERE k = ? AND c IS NOT NULL PRIMARY KEY (c, k);
--> error Invalid: Bind variables are not allowed in CREATE MATERIALIZED VIEW statements
CREATE MATERIALIZED VIEW x AS SELECT * FROM t WHERE k = 'one' AND c IS NOT NULL PRIMARY KEY (c, k);
--> error Invalid: Invalid STRING constant (one) for "k" of type int
CREATE MATERIALIZED VIEW x AS SELECT * FROM t WHERE token(k) > 0 AND k IS NOT NULL AND c IS NOT NULL PRIMARY KEY (c, k);
--> error Invalid: Cannot use token relation when defining a materialized view
CREATE MATERIALIZED VIEW x AS SELECT * FROM t WHERE k IS NOT NULL AND c IS NOT NULL PRIMARY KEY (c, k) LIMIT 1;
--> error Syntax: line 1:103 mismatched input 'LIMIT' expecting EOF (... KEY (c, k) [LIMIT]...)
-- Options.
CREATE MATERIALIZED VIEW x AS SELECT * FROM t WHERE k IS NOT NULL AND c IS NOT NULL PRIMARY KEY (c, k) WITH default_time_to_live = 10;
--> error Invalid: Cannot set default_time_to_live for a materialized view. Data in a materialized view always expire at the same time than the corresponding data in the parent table.
CREATE MATERIALIZED VIEW x AS SELECT * FROM t WHERE k IS NOT NULL AND c IS NOT NULL PRIMARY KEY (c, k) WITH nope = 10;
--> error Syntax: Unknown property 'nope'
CREATE MATERIALIZED VIEW x AS SELECT * FROM t WHERE k IS NOT NULL AND c IS NOT NULL PRIMARY KEY (c, k) WITH COMPACT STORAGE;
--> error Syntax: COMPACT STORAGE tables are not allowed starting with version 4.0
CREATE MATERIALIZED VIEW zero AS SELECT * FROM t WHERE k IS NOT NULL AND c IS NOT NULL PRIMARY KEY (c, k) WITH default_time_to_live = 0 AND gc_grace_seconds = 0;
ALTER MATERIALIZED VIEW a WITH comment = 'changed' AND gc_grace_seconds = 77;
ALTER MATERIALIZED VIEW a WITH default_time_to_live = 10;
--> error Invalid: Forbidden default_time_to_live detected for a materialized view. Data in a materialized view always expire at the same time than the corresponding data in the parent table. default_time_to_live must be set to zero, see CASSANDRA-12868 for more information
ALTER MATERIALIZED VIEW a WITH gc_grace_seconds = 0;
--> error Invalid: Cannot alter gc_grace_seconds of a materialized view to 0, since this value is used to TTL undelivered updates. Setting gc_grace_seconds too low might cause undelivered updates to expire before being replayed.
ALTER MATERIALIZED VIEW a WITH nope = 1;
--> error Syntax: Unknown property 'nope'
ALTER MATERIALIZED VIEW none WITH comment = 'a';
--> error Invalid: Materialized view 'view_definitions.none' doesn't exist
ALTER MATERIALIZED VIEW t WITH comment = 'a';
--> error Invalid: Materialized view 'view_definitions.t' doesn't exist
ALTER MATERIALIZED VIEW a ADD z int;
--> error Syntax: line 1:26 mismatched input 'ADD' expecting K_WITH (ALTER MATERIALIZED VIEW a [ADD] z...)
SELECT comment, gc_grace_seconds FROM system_schema.views WHERE keyspace_name = 'view_definitions' AND view_name = 'a';
--> comment text | gc_grace_seconds int
--> 'changed' | 77
-- Only its table changes a view.
INSERT INTO a (v, c, k) VALUES (1, 2, 3);
--> error Invalid: Cannot directly modify a materialized view
UPDATE a SET w = 'x' WHERE v = 1 AND c = 2 AND k = 3;
--> error Invalid: Cannot directly modify a materialized view
DELETE FROM a WHERE v = 1;
--> error Invalid: Cannot directly modify a materialized view
BEGIN BATCH INSERT INTO a (v, c, k) VALUES (1, 2, 3); APPLY BATCH;
--> error Invalid: Cannot directly modify a materialized view
TRUNCATE a;
--> error Invalid: Cannot TRUNCATE materialized view directly; must truncate base table instead
ALTER TABLE a ADD z int;
--> error Invalid: Cannot use ALTER TABLE on a materialized view; use ALTER MATERIALIZED VIEW instead
ALTER TABLE a WITH comment = 'a';
--> error Invalid: Cannot use ALTER TABLE on a materialized view; use ALTER MATERIALIZED VIEW instead
DROP TABLE a;
--> error Invalid: Cannot use DROP TABLE on a materialized view. Please use DROP MATERIALIZED VIEW instead.
DROP TABLE IF EXISTS a;
--> error Invalid: Cannot use DROP TABLE on a materialized view. Please use DROP MATERIALIZED VIEW instead.
CREATE INDEX ON a (w);
--> error Invalid: Secondary indexes on materialized views aren't supported
SELECT * FROM a WHERE w = 'x';
--> error Invalid: Cannot execute this query as it might involve data filtering and thus may have unpredictable performance. If you want to execute this query despite the performance unpredictability, use ALLOW FILTERING
-- What its table may still do.
ALTER TABLE t DROP w;
--> error Invalid: Cannot drop column w on base table t with materialized views
ALTER TABLE t WITH gc_grace_seconds = 0;
--> error Invalid: Cannot alter gc_grace_seconds of the base table of a materialized view to 0, since this value is used to TTL undelivered updates. Setting gc_grace_seconds too low might cause undelivered updates to expire before being replayed.
ALTER TABLE t WITH comment = 'still the base';
ALTER TABLE t ADD s int STATIC;
ALTER TABLE t ADD z set<int>;
SELECT * FROM a;
--> v int | c int | k int | d duration | m map<int, int> | w text | z set<int>
ALTER TABLE t RENAME c TO "C";
DESCRIBE MATERIALIZED VIEW b;
--> keyspace_name text | type text | name text | create_statement text
--> 'view_definitions' | 'materialized_view' | 'b' | 'CREATE MATERIALIZED VIEW view_definitions.b AS\n    SELECT w, k, "C"\n    FROM view_definitions.t\n    WHERE k IN (1, 2) AND "C" > 3 AND w IS NOT NULL\n    PRIMARY KEY ((w, k), "C")\n WITH CLUSTERING ORDER BY ("C" ASC)\n    AND additional_write_policy = ''99p''\n    AND allow_auto_snapshot = true\n    AND bloom_filter_fp_chance = 0.01\n    AND caching = {''keys'': ''ALL'', ''rows_per_partition'': ''NONE''}\n    AND cdc = false\n    AND comment = ''it''''s b''\n    AND compaction = {''class'': ''org.apache.cassandra.db.compaction.SizeTieredCompactionStrategy'', ''max_threshold'': ''32'', ''min_threshold'': ''4''}\n    AND compression = {''chunk_length_in_kb'': ''16'', ''class'': ''org.apache.cassandra.io.compress.LZ4Compressor''}\n    AND memtable = ''default''\n    AND crc_check_chance = 1.0\n    AND extensions = {}\n    AND gc_grace_seconds = 864000\n    AND incremental_backups = true\n    AND max_index_interval = 2048\n    AND memtable_flush_period_in_ms = 0\n    AND min_index_interval = 128\n    AND read_repair = ''BLOCKING''\n    AND speculative_retry = ''99p'';'
SELECT where_clause FROM system_schema.views WHERE keyspace_name = 'view_definitions';
--> where_clause text
--> 'k = (int)1 AND ("C") >= (-2)'
--> 'k IS NOT NULL AND "C" IS NOT NULL AND v IS NOT NULL'
--> 'k IN (1, 2) AND "C" > 3 AND w IS NOT NULL'
--> 'k IS NOT NULL AND "C" IS NOT NULL'
--> 'k IS NOT NULL AND c IS NOT NULL'
--> 'k IS NOT NULL AND "C" IS NOT NULL'
CREATE INDEX ON t (w);
DROP MATERIALIZED VIEW t;
--> error Invalid: Materialized view 'view_definitions.t' doesn't exist
DROP MATERIALIZED VIEW IF EXISTS t;
DROP MATERIALIZED VIEW twice;
DROP MATERIALIZED VIEW zero;
DROP MATERIALIZED VIEW "Quoted";
DROP MATERIALIZED VIEW b;
DESCRIBE TABLE t;
--> keyspace_name text | type text | name text | create_statement text
--> 'view_definitions' | 'table' | 't' | 'CREATE TABLE view_definitions.t (\n    k int,\n    "C" int,\n    s int static,\n    d duration,\n    v int,\n    w text,\n    m map<int, int>,\n    z set<int>,\n    PRIMARY KEY (k, "C")\n) WITH CLUSTERING ORDER BY ("C" DESC)\n    AND additional_write_policy = ''99p''\n    AND allow_auto_snapshot = true\n    AND bloom_filter_fp_chance = 0.01\n    AND caching = {''keys'': ''ALL'', ''rows_per_partition'': ''NONE''}\n    AND cdc = false\n    AND comment = ''still the base''\n    AND compaction = {''class'': ''org.apache.cassandra.db.compaction.SizeTieredCompactionStrategy'', ''max_threshold'': ''32'', ''min_threshold'': ''4''}\n    AND compression = {''chunk_length_in_kb'': ''16'', ''class'': ''org.apache.cassandra.io.compress.LZ4Compressor''}\n    AND memtable = ''default''\n    AND crc_check_chance = 1.0\n    AND default_time_to_live = 1000\n    AND extensions = {}\n    AND gc_grace_seconds = 5000\n    AND incremental_backups = true\n    AND max_index_interval = 2048\n    AND memtable_flush_period_in_ms = 0\n    AND min_index_interval = 128\n    AND read_repair = ''BLOCKING''\n    AND speculative_retry = ''99p'';'
--> 'view_definitions' | 'index' | 't_w_idx' | 'CREATE INDEX t_w_idx ON view_definitions.t (w);'
--> 'view_definitions' | 'materialized_view' | 'a' | 'CREATE MATERIALIZED VIEW view_definitions.a AS\n    SELECT *\n    FROM view_definitions.t\n    WHERE k IS NOT NULL AND "C" IS NOT NULL AND v IS NOT NULL\n    PRIMARY KEY (v, "C", k)\n WITH CLUSTERING ORDER BY ("C" DESC, k ASC)\n    AND additional_write_policy = ''99p''\n    AND allow_auto_snapshot = true\n    AND bloom_filter_fp_chance = 0.01\n    AND caching = {''keys'': ''ALL'', ''rows_per_partition'': ''NONE''}\n    AND cdc = false\n    AND comment = ''changed''\n    AND compaction = {''class'': ''org.apache.cassandra.db.compaction.SizeTieredCompactionStrategy'', ''max_threshold'': ''32'', ''min_threshold'': ''4''}\n    AND compression = {''chunk_length_in_kb'': ''16'', ''class'': ''org.apache.cassandra.io.compress.LZ4Compressor''}\n    AND memtable = ''default''\n    AND crc_check_chance = 1.0\n    AND extensions = {}\n    AND gc_grace_seconds = 77\n    AND incremental_backups = true\n    AND max_index_interval = 2048\n    AND memtable_flush_period_in_ms = 0\n    AND min_index_interval = 128\n    AND read_repair = ''BLOCKING''\n    AND speculative_retry = ''99p'';'
DROP TABLE t;
--> error Invalid: Cannot drop a table when materialized views still depend on it (view_definitions)
DROP MATERIALIZED VIEW a;
DROP MATERIALIZED VIEW a;
--> error Invalid: Materialized view 'view_definitions.a' doesn't exist
SELECT * FROM a;
--> error Invalid: table a does not exist
ALTER TABLE t DROP v;
DROP TABLE t;
