-- What migration tools, object mappers and frameworks send.
CREATE TABLE IF NOT EXISTS migrations.schema_lock (name varchar, owner uuid, PRIMARY KEY (name)) WITH default_time_to_live = 60 AND gc_grace_seconds = 0;
INSERT INTO schema_lock (name, owner) VALUES ('lock', 00000000-0000-4000-8000-000000000001) IF NOT EXISTS USING TTL 30;
--> [applied] boolean
--> true
INSERT INTO schema_lock (name, owner) VALUES ('lock', 00000000-0000-4000-8000-000000000002) IF NOT EXISTS USING TTL 30;
--> [applied] boolean | name text | owner uuid
--> false | 'lock' | 00000000-0000-4000-8000-000000000001
UPDATE schema_lock USING TTL 30 SET owner = 00000000-0000-4000-8000-000000000001 WHERE name = 'lock' IF owner = 00000000-0000-4000-8000-000000000001;
--> [applied] boolean
--> true
DELETE FROM schema_lock WHERE name = 'lock' IF owner = 00000000-0000-4000-8000-000000000001;
--> [applied] boolean
--> true
SELECT table_name FROM system_schema.tables WHERE keyspace_name = 'migrations' AND table_name = 'schema_lock';
--> table_name text
--> 'schema_lock'
SELECT count(*) FROM system_schema.keyspaces WHERE keyspace_name = 'migrations';
--> count bigint
--> 1
SELECT column_name, kind, position, type FROM system_schema.columns WHERE keyspace_name = 'migrations' AND table_name IN ('schema_lock', 'none');
--> column_name text | kind text | position int | type text
--> 'name' | 'partition_key' | 0 | 'text'
--> 'owner' | 'regular' | -1 | 'uuid'
SELECT column_name FROM system_schema.columns WHERE keyspace_name = 'migrations' AND kind = 'partition_key' ALLOW FILTERING;
--> column_name text
--> 'name'
SELECT DISTINCT keyspace_name FROM system_schema.tables WHERE keyspace_name = 'migrations';
--> keyspace_name text
--> 'migrations'
SELECT partitioner, cql_version, native_protocol_version FROM system.local LIMIT 1;
--> partitioner text | cql_version text | native_protocol_version text
--> 'org.apache.cassandra.dht.Murmur3Partitioner' | '3.4.7' | '5'
SELECT count(to_unix_timestamp(now())) FROM system.local;
--> system.count(system.to_unix_timestamp(system.now())) bigint
--> 1
SELECT peer FROM system.peers;
--> peer inet
SELECT * FROM system.size_estimates WHERE keyspace_name = 'migrations' AND table_name = 'none';
--> keyspace_name text | table_name text | range_start text | range_end text | mean_partition_size bigint | partitions_count bigint
SELECT * FROM system.built_views WHERE keyspace_name = 'migrations';
--> keyspace_name text | view_name text | status_replicated boolean
SELECT * FROM system_schema.column_masks WHERE keyspace_name = 'migrations';
--> keyspace_name text | table_name text | column_name text | function_argument_nulls list<boolean> | function_argument_types list<text> | function_argument_values list<text> | function_keyspace text | function_name text
SELECT * FROM system.schema_keyspaces;
--> error Invalid: table schema_keyspaces does not exist
SELECT * FROM system.schema_columnfamilies;
--> error Invalid: table schema_columnfamilies does not exist

-- A journal, as event-sourcing libraries keep one.
CREATE COLUMNFAMILY IF NOT EXISTS messages (persistence_id text, partition_nr bigint, sequence_nr bigint, timestamp timeuuid, event blob, tags set<text>, PRIMARY KEY ((persistence_id, partition_nr), sequence_nr, timestamp)) WITH gc_grace_seconds =864000 AND compaction = {'class' : 'SizeTieredCompactionStrategy', 'enabled' : true, 'tombstone_compaction_interval' : 86400, 'tombstone_threshold' : 0.2, 'unchecked_tombstone_compaction' : false, 'bucket_high' : 1.5, 'bucket_low' : 0.5, 'max_threshold' : 32, 'min_threshold' : 4, 'min_sstable_size' : 50};
SELECT compaction FROM system_schema.tables WHERE keyspace_name = 'migrations' AND table_name = 'messages';
--> compaction map<text, text>
--> {'bucket_high': '1.5', 'bucket_low': '0.5', 'class': 'org.apache.cassandra.db.compaction.SizeTieredCompactionStrategy', 'enabled': 'true', 'max_threshold': '32', 'min_sstable_size': '50', 'min_threshold': '4', 'tombstone_compaction_interval': '86400', 'tombstone_threshold': '0.2', 'unchecked_tombstone_compaction': 'false'}
BEGIN UNLOGGED BATCH USING TIMESTAMP 10 INSERT INTO messages (persistence_id, partition_nr, sequence_nr, timestamp, event) VALUES ('a', 0, 1, 50554d6e-29bb-11e5-b345-feff819cdc9f, 0x); INSERT INTO messages (persistence_id, partition_nr, sequence_nr, timestamp, tags) VALUES ('a', 0, 2, 50554d6e-29bb-11e5-b345-feff819cdc9f, {}); APPLY BATCH;
SELECT sequence_nr FROM messages WHERE persistence_id = 'a' AND partition_nr = 0 ORDER BY sequence_nr DESC LIMIT 1;
--> sequence_nr bigint
--> 2
SELECT DISTINCT persistence_id, partition_nr FROM messages;
--> persistence_id text | partition_nr bigint
--> 'a' | 0
SELECT "sequence_nr", TTL("event"), WRITETIME("event") FROM "migrations"."messages" WHERE token("persistence_id", "partition_nr") > -9223372036854775808 AND token("persistence_id", "partition_nr") <= 9223372036854775807 ALLOW FILTERING;
--> sequence_nr bigint | ttl(event) int | writetime(event) bigint
--> 1 | null | 10
--> 2 | null | null

-- The output of DESCRIBE from earlier versions, and options as tracing systems set them.
CREATE TABLE old (key blob, column1 blob, value blob, PRIMARY KEY (key, column1)) WITH CLUSTERING ORDER BY (column1 ASC) AND additional_write_policy = '99p' AND bloom_filter_fp_chance = 0.01 AND caching = {'keys': 'ALL', 'rows_per_partition': 'NONE'} AND cdc = false AND comment = '' AND compaction = {'class': 'org.apache.cassandra.db.compaction.SizeTieredCompactionStrategy', 'max_threshold': '32', 'min_threshold': '4'} AND compression = {'chunk_length_in_kb': '64', 'class': 'org.apache.cassandra.io.compress.LZ4Compressor'} AND crc_check_chance = 1.0 AND default_time_to_live = 0 AND extensions = {} AND gc_grace_seconds = 864000 AND max_index_interval = 2048 AND memtable_flush_period_in_ms = 0 AND min_index_interval = 128 AND read_repair = 'BLOCKING' AND speculative_retry = '99PERCENTILE';
DESCRIBE TABLE old;
--> keyspace_name text | type text | name text | create_statement text
--> 'migrations' | 'table' | 'old' | 'CREATE TABLE migrations.old (\n    key blob,\n    column1 blob,\n    value blob,\n    PRIMARY KEY (key, column1)\n) WITH CLUSTERING ORDER BY (column1 ASC)\n    AND additional_write_policy = ''99p''\n    AND allow_auto_snapshot = true\n    AND bloom_filter_fp_chance = 0.01\n    AND caching = {''keys'': ''ALL'', ''rows_per_partition'': ''NONE''}\n    AND cdc = false\n    AND comment = ''''\n    AND compaction = {''class'': ''org.apache.cassandra.db.compaction.SizeTieredCompactionStrategy'', ''max_threshold'': ''32'', ''min_threshold'': ''4''}\n    AND compression = {''chunk_length_in_kb'': ''64'', ''class'': ''org.apache.cassandra.io.compress.LZ4Compressor''}\n    AND memtable = ''default''\n    AND crc_check_chance = 1.0\n    AND default_time_to_live = 0\n    AND extensions = {}\n    AND gc_grace_seconds = 864000\n    AND incremental_backups = true\n    AND max_index_interval = 2048\n    AND memtable_flush_period_in_ms = 0\n    AND min_index_interval = 128\n    AND read_repair = ''BLOCKING''\n    AND speculative_retry = ''99p'';'
ALTER TABLE old WITH dclocal_read_repair_chance = 0.0;
--> error Syntax: Unknown property 'dclocal_read_repair_chance'
ALTER TABLE old WITH compression = {'sstable_compression': 'LZ4Compressor'};
--> error Configuration: Missing sub-option 'class' for the 'compression' option.
ALTER TABLE old WITH compression = {'class': 'ZstdCompressor', 'compression_level': 3};
ALTER TABLE old WITH compression = {'class': 'DeflateCompressor'} AND speculative_retry = 'NONE';
ALTER TABLE old WITH compression = {} AND speculative_retry = 'MIN(99p,50ms)' AND additional_write_policy = '10.5ms';
SELECT compression, speculative_retry, additional_write_policy FROM system_schema.tables WHERE keyspace_name = 'migrations' AND table_name = 'old';
--> compression map<text, text> | speculative_retry text | additional_write_policy text
--> {'enabled': 'false'} | 'MIN(99p,50ms)' | '10ms'
ALTER TABLE old WITH caching = 'ALL';
--> error Syntax: Invalid value for property 'caching'. It should be a map.
ALTER TABLE old WITH caching = {'keys': 'none', 'rows_per_partition': 10} AND read_repair = 'none' AND speculative_retry = 'always';
SELECT caching, read_repair, speculative_retry FROM system_schema.tables WHERE keyspace_name = 'migrations' AND table_name = 'old';
--> caching map<text, text> | read_repair text | speculative_retry text
--> {'keys': 'NONE', 'rows_per_partition': '10'} | 'NONE' | 'ALWAYS'
ALTER TABLE old WITH compaction = {'class': 'DateTieredCompactionStrategy'};
--> error Configuration: Unable to find compaction strategy class 'org.apache.cassandra.db.compaction.DateTieredCompactionStrategy'
ALTER TABLE old WITH compaction = {'class': 'TimeWindowCompactionStrategy', 'compaction_window_size': 0};
--> error Configuration: 0 must be greater than 1 for compaction_window_size
ALTER TABLE old WITH compaction = {'class': 'TimeWindowCompactionStrategy', 'compaction_window_size': '1', 'compaction_window_unit': 'HOURS', 'timestamp_resolution': 'MILLISECONDS', 'expired_sstable_check_frequency_seconds': 60, 'only_purge_repaired_tombstones': true};
ALTER TABLE old WITH compaction = {'class': 'LeveledCompactionStrategy', 'sstable_size_in_mb': 'x'};
--> error Configuration: x is not a parsable int (base10) for sstable_size_in_mb
ALTER TABLE old WITH compaction = {'class': 'LeveledCompactionStrategy', 'fanout_size': 10, 'tombstone_threshold': 'x'};
--> error Configuration: x is not a parsable int (base10) for tombstone_threshold
ALTER TABLE old WITH compaction = {'class': 'LeveledCompactionStrategy', 'enabled': 'x'};
--> error Configuration: enabled should either be 'true' or 'false', not x
ALTER TABLE old WITH compaction = {'class': 'LeveledCompactionStrategy', 'sstable_size_in_mb': 0};
--> error Configuration: sstable_size_in_mb must be larger than 0, but was 0
ALTER TABLE old WITH CLUSTERING ORDER BY (column1 DESC);
--> error Syntax: line 1:32 no viable alternative at input 'ORDER' (ALTER TABLE old WITH [CLUSTERING] ORDER...)

-- Steps that may be run twice.
ALTER TABLE IF EXISTS none ADD a int;
ALTER TABLE old ADD IF NOT EXISTS (a int, b text STATIC);
ALTER TABLE old ADD IF NOT EXISTS a int;
ALTER TABLE old ADD a int;
--> error Invalid: Column with name 'a' already exists
ALTER TABLE old DROP IF EXISTS (a, none);
ALTER TABLE old DROP a;
--> error Invalid: Column a was not found in table 'migrations.old'
ALTER TABLE old ADD a text;
--> error Invalid: Cannot add a column 'a' of type text, incompatible with previously dropped column 'a' of type int
ALTER TABLE old RENAME IF EXISTS none TO other;
--> error Invalid: Undefined column name none in table migrations.old
ALTER TABLE old RENAME column1 TO name AND key TO id;
ALTER TABLE old RENAME value TO data;
--> error Invalid: Cannot rename non PRIMARY KEY column value
ALTER TABLE old ALTER value TYPE text;
--> error Invalid: Altering column types is no longer supported
SELECT * FROM old;
--> id blob | name blob | b text | value blob
CREATE TYPE IF NOT EXISTS keyvalue (key text, value_type text);
CREATE TYPE IF NOT EXISTS keyvalue (key text);
ALTER TYPE keyvalue ADD IF NOT EXISTS key text;
ALTER TYPE IF EXISTS none ADD a int;
ALTER TYPE keyvalue RENAME IF EXISTS none TO other;
ALTER TABLE old ADD pairs list<frozen<migrations.keyvalue>>;
DROP TYPE keyvalue;
--> error Invalid: Cannot drop user type 'migrations.keyvalue' as it is still used by tables old
CREATE INDEX IF NOT EXISTS ON old (value);
CREATE INDEX IF NOT EXISTS ON old (value);
CREATE INDEX again ON old (value);
--> error Invalid: Index again is a duplicate of existing index old_value_idx
ALTER TABLE old DROP value;
--> error Invalid: Cannot drop column value because it has dependent secondary indexes (old_value_idx)
DROP INDEX IF EXISTS migrations.old_value_idx;
DROP INDEX IF EXISTS none.none;
DROP TABLE IF EXISTS none.none;
DROP TYPE IF EXISTS none.none;
DROP MATERIALIZED VIEW IF EXISTS none;
DROP FUNCTION IF EXISTS none;
DROP FUNCTION IF EXISTS none (int, text);
DROP AGGREGATE IF EXISTS none;
DROP TRIGGER IF EXISTS none ON old;
DROP MATERIALIZED VIEW none;
--> error Invalid: Materialized view 'migrations.none' doesn't exist
DROP FUNCTION none;
--> error Invalid: Function 'migrations.none' doesn't exist
DROP AGGREGATE none;
--> error Invalid: Aggregate 'migrations.none' doesn't exist
DROP TRIGGER none ON old;
--> error Invalid: Trigger 'none' on 'migrations.old' doesn't exist
TRUNCATE COLUMNFAMILY old;
DROP COLUMNFAMILY old;
CREATE SCHEMA IF NOT EXISTS migrations WITH REPLICATION = {'class': 'SimpleStrategy', 'replication_factor': '1'} AND DURABLE_WRITES = 'true';
--> error Syntax: line 1:7 no viable alternative at input 'SCHEMA' ([CREATE] SCHEMA...)
