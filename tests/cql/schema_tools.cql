-- What schema tools, mappers and health checks send.
CREATE TABLE acct (id int PRIMARY KEY, name text, email text, age int);
SELECT keyspace_name FROM system_schema.keyspaces WHERE keyspace_name IN ('system', 'system_schema', 'system_traces');
--> keyspace_name text
--> 'system'
--> 'system_schema'
--> 'system_traces'
SELECT column_name, type, kind FROM system_schema.columns WHERE keyspace_name = 'system' AND table_name = 'local';
--> column_name text | type text | kind text
--> 'bootstrapped' | 'text' | 'regular'
--> 'broadcast_address' | 'inet' | 'regular'
--> 'broadcast_port' | 'int' | 'regular'
--> 'cluster_name' | 'text' | 'regular'
--> 'cql_version' | 'text' | 'regular'
--> 'data_center' | 'text' | 'regular'
--> 'gossip_generation' | 'int' | 'regular'
--> 'host_id' | 'uuid' | 'regular'
--> 'key' | 'text' | 'partition_key'
--> 'listen_address' | 'inet' | 'regular'
--> 'listen_port' | 'int' | 'regular'
--> 'native_protocol_version' | 'text' | 'regular'
--> 'partitioner' | 'text' | 'regular'
--> 'rack' | 'text' | 'regular'
--> 'release_version' | 'text' | 'regular'
--> 'rpc_address' | 'inet' | 'regular'
--> 'rpc_port' | 'int' | 'regular'
--> 'schema_version' | 'uuid' | 'regular'
--> 'tokens' | 'set<text>' | 'regular'
--> 'truncated_at' | 'map<uuid, blob>' | 'regular'
SELECT column_name, type, kind FROM system_schema.columns WHERE keyspace_name = 'system' AND table_name = 'peers_v2';
--> column_name text | type text | kind text
--> 'data_center' | 'text' | 'regular'
--> 'host_id' | 'uuid' | 'regular'
--> 'native_address' | 'inet' | 'regular'
--> 'native_port' | 'int' | 'regular'
--> 'peer' | 'inet' | 'partition_key'
--> 'peer_port' | 'int' | 'clustering'
--> 'preferred_ip' | 'inet' | 'regular'
--> 'preferred_port' | 'int' | 'regular'
--> 'rack' | 'text' | 'regular'
--> 'release_version' | 'text' | 'regular'
--> 'schema_version' | 'uuid' | 'regular'
--> 'tokens' | 'set<text>' | 'regular'
SELECT count(schema_version), count(host_id), count(gossip_generation), count(broadcast_address), count(listen_address), count(rpc_port) FROM system.local WHERE key = 'local';
--> system.count(schema_version) bigint | system.count(host_id) bigint | system.count(gossip_generation) bigint | system.count(broadcast_address) bigint | system.count(listen_address) bigint | system.count(rpc_port) bigint
--> 1 | 1 | 1 | 1 | 1 | 1
SELECT count(writetime(schema_version)), count(writetime(cluster_name)) FROM system.local;
--> system.count(writetime(schema_version)) bigint | system.count(writetime(cluster_name)) bigint
--> 1 | 1
SELECT * FROM system.table_estimates WHERE keyspace_name = 'none';
--> keyspace_name text | table_name text | range_type text | range_start text | range_end text | mean_partition_size bigint | partitions_count bigint
SELECT table_name FROM system_virtual_schema.tables WHERE table_name = 'keyspaces';
--> table_name text
--> 'keyspaces'
SELECT column_name FROM system_virtual_schema.columns WHERE keyspace_name = 'system_virtual_schema' AND kind = 'clustering';
--> column_name text
--> 'column_name'
--> 'table_name'
--> 'table_name'
SELECT keyspace_name, table_name FROM system_schema.tables WHERE table_name = 'acct' ALLOW FILTERING;
--> keyspace_name text | table_name text
--> 'schema_tools' | 'acct'
SELECT JSON keyspace_name, replication FROM system_schema.keyspaces WHERE keyspace_name = 'schema_tools';
--> [json] text
--> '{"keyspace_name": "schema_tools", "replication": {"class": "org.apache.cassandra.locator.SimpleStrategy", "replication_factor": "1"}}'
SELECT replication['class'], map_keys(replication) FROM system_schema.keyspaces WHERE keyspace_name = 'schema_tools';
--> replication['class'] text | system.map_keys(replication) set<text>
--> 'org.apache.cassandra.locator.SimpleStrategy' | {'class', 'replication_factor'}
SELECT column_name_bytes, clustering_order FROM system_schema.columns WHERE keyspace_name = 'schema_tools' AND table_name = 'acct' AND column_name = 'age';
--> column_name_bytes blob | clustering_order text
--> 0x616765 | 'none'
SELECT count(writetime(comment)) FROM system_schema.tables WHERE keyspace_name = 'schema_tools';
--> system.count(writetime(comment)) bigint
--> 1

-- Options as generators spell them.
CREATE TABLE o (k int PRIMARY KEY) WITH COMMENT = $$it's$$ AND Gc_Grace_Seconds = '3600' AND "default_time_to_live" = '0';
ALTER TABLE o WITH comment = 5;
ALTER TABLE o WITH comment = 'é ''quoted'' \ "x"';
DESCRIBE TABLE o;
--> keyspace_name text | type text | name text | create_statement text
--> 'schema_tools' | 'table' | 'o' | 'CREATE TABLE schema_tools.o (\n    k int PRIMARY KEY\n) WITH additional_write_policy = ''99p''\n    AND allow_auto_snapshot = true\n    AND bloom_filter_fp_chance = 0.01\n    AND caching = {''keys'': ''ALL'', ''rows_per_partition'': ''NONE''}\n    AND cdc = false\n    AND comment = ''é ''''quoted'''' \ "x"''\n    AND compaction = {''class'': ''org.apache.cassandra.db.compaction.SizeTieredCompactionStrategy'', ''max_threshold'': ''32'', ''min_threshold'': ''4''}\n    AND compression = {''chunk_length_in_kb'': ''16'', ''class'': ''org.apache.cassandra.io.compress.LZ4Compressor''}\n    AND memtable = ''default''\n    AND crc_check_chance = 1.0\n    AND default_time_to_live = 0\n    AND extensions = {}\n    AND gc_grace_seconds = 3600\n    AND incremental_backups = true\n    AND max_index_interval = 2048\n    AND memtable_flush_period_in_ms = 0\n    AND min_index_interval = 128\n    AND read_repair = ''BLOCKING''\n    AND speculative_retry = ''99p'';'
ALTER TABLE o WITH comment = null;
--> error Syntax: line 1:29 no viable alternative at input 'null' (ALTER TABLE o WITH [comment] =...)
ALTER TABLE o WITH gc_grace_seconds = 1.0;
--> error Syntax: Invalid integer value 1.0 for 'gc_grace_seconds'
ALTER TABLE o WITH gc_grace_seconds = 3000000000;
--> error Syntax: Invalid integer value 3000000000 for 'gc_grace_seconds'
ALTER TABLE o WITH bloom_filter_fp_chance = 1e-3 AND crc_check_chance = 1;
ALTER TABLE o WITH bloom_filter_fp_chance = 0.00075;
DESCRIBE TABLE o;
--> keyspace_name text | type text | name text | create_statement text
--> 'schema_tools' | 'table' | 'o' | 'CREATE TABLE schema_tools.o (\n    k int PRIMARY KEY\n) WITH additional_write_policy = ''99p''\n    AND allow_auto_snapshot = true\n    AND bloom_filter_fp_chance = 7.5E-4\n    AND caching = {''keys'': ''ALL'', ''rows_per_partition'': ''NONE''}\n    AND cdc = false\n    AND comment = ''é ''''quoted'''' \ "x"''\n    AND compaction = {''class'': ''org.apache.cassandra.db.compaction.SizeTieredCompactionStrategy'', ''max_threshold'': ''32'', ''min_threshold'': ''4''}\n    AND compression = {''chunk_length_in_kb'': ''16'', ''class'': ''org.apache.cassandra.io.compress.LZ4Compressor''}\n    AND memtable = ''default''\n    AND crc_check_chance = 1.0\n    AND default_time_to_live = 0\n    AND extensions = {}\n    AND gc_grace_seconds = 3600\n    AND incremental_backups = true\n    AND max_index_interval = 2048\n    AND memtable_flush_period_in_ms = 0\n    AND min_index_interval = 128\n    AND read_repair = ''BLOCKING''\n    AND speculative_retry = ''99p'';'
ALTER TABLE o WITH bloom_filter_fp_chance = 1e-9;
--> error Configuration: bloom_filter_fp_chance must be larger than 6.71E-5 and less than or equal to 1.0 (got 1.0E-9)
ALTER TABLE o WITH speculative_retry = '99.0PERCENTILE' AND additional_write_policy = '99.90Percentile';
SELECT speculative_retry, additional_write_policy FROM system_schema.tables WHERE keyspace_name = 'schema_tools' AND table_name = 'o';
--> speculative_retry text | additional_write_policy text
--> '99p' | '99.9p'
ALTER TABLE o WITH speculative_retry = 'max(20MS, 95.5p)' AND additional_write_policy = 'never';
SELECT speculative_retry, additional_write_policy FROM system_schema.tables WHERE keyspace_name = 'schema_tools' AND table_name = 'o';
--> speculative_retry text | additional_write_policy text
--> 'MAX(95.5p,20ms)' | 'NEVER'
ALTER TABLE o WITH speculative_retry = '100p';
--> error Configuration: Invalid value 100p for PERCENTILE option 'speculative_retry': must be between (0.0 and 100.0)
ALTER TABLE o WITH speculative_retry = 'MIN(10ms,20ms)';
--> error Configuration: Invalid value MIN(10ms,20ms) for option 'speculative_retry': MIN()/MAX() arguments should be of different types, but both are of type FIXED
ALTER TABLE o WITH speculative_retry = 10ms;
ALTER TABLE o WITH cdc = true;
ALTER TABLE o WITH cdc = false AND allow_auto_snapshot = false AND incremental_backups = false AND memtable = 'default';
ALTER TABLE o WITH extensions = {};
ALTER TABLE o WITH extensions = {'owner': 0xcafe};
ALTER TABLE o WITH memtable = 'trie';
ALTER TABLE o WITH memtable = 'skiplist';
DESCRIBE TABLE o;
--> keyspace_name text | type text | name text | create_statement text
--> 'schema_tools' | 'table' | 'o' | 'CREATE TABLE schema_tools.o (\n    k int PRIMARY KEY\n) WITH additional_write_policy = ''NEVER''\n    AND allow_auto_snapshot = false\n    AND bloom_filter_fp_chance = 7.5E-4\n    AND caching = {''keys'': ''ALL'', ''rows_per_partition'': ''NONE''}\n    AND cdc = false\n    AND comment = ''é ''''quoted'''' \ "x"''\n    AND compaction = {''class'': ''org.apache.cassandra.db.compaction.SizeTieredCompactionStrategy'', ''max_threshold'': ''32'', ''min_threshold'': ''4''}\n    AND compression = {''chunk_length_in_kb'': ''16'', ''class'': ''org.apache.cassandra.io.compress.LZ4Compressor''}\n    AND memtable = ''skiplist''\n    AND crc_check_chance = 1.0\n    AND default_time_to_live = 0\n    AND extensions = {}\n    AND gc_grace_seconds = 3600\n    AND incremental_backups = false\n    AND max_index_interval = 2048\n    AND memtable_flush_period_in_ms = 0\n    AND min_index_interval = 128\n    AND read_repair = ''BLOCKING''\n    AND speculative_retry = ''10ms'';'
ALTER TABLE o WITH compression = {'class': 'org.apache.cassandra.io.compress.LZ4Compressor', 'chunk_length_in_kb': '64', 'enabled': 'true'};
SELECT compression FROM system_schema.tables WHERE keyspace_name = 'schema_tools' AND table_name = 'o';
--> compression map<text, text>
--> {'chunk_length_in_kb': '64', 'class': 'org.apache.cassandra.io.compress.LZ4Compressor'}
ALTER TABLE o WITH compression = {'class': 'LZ4Compressor', 'chunk_length_kb': 64};
--> error Configuration: Unknown compression options chunk_length_kb
ALTER TABLE o WITH compression = {'class': 'LZ4Compressor', 'crc_check_chance': 0.5};
--> error Configuration: Unknown compression options crc_check_chance
ALTER TABLE o WITH compression = {'class': 'LZ4Compressor', 'lz4_compressor_type': 'high', 'lz4_high_compressor_level': 9, 'min_compress_ratio': 1.1};
SELECT compression FROM system_schema.tables WHERE keyspace_name = 'schema_tools' AND table_name = 'o';
--> compression map<text, text>
--> {'chunk_length_in_kb': '16', 'class': 'org.apache.cassandra.io.compress.LZ4Compressor', 'lz4_compressor_type': 'high', 'lz4_high_compressor_level': '9', 'min_compress_ratio': '1.1'}
ALTER TABLE o WITH compression = {'class': 'NoopCompressor'};
ALTER TABLE o WITH compression = {'sstable_compression': ''};
--> error Configuration: Missing sub-option 'class' for the 'compression' option.
ALTER TABLE o WITH compression = {'chunk_length_in_kb': 4};
--> error Configuration: Missing sub-option 'class' for the 'compression' option.
ALTER TABLE o WITH compression = {'enabled': true};
--> error Configuration: Missing sub-option 'class' for the 'compression' option.
ALTER TABLE o WITH compression = {'class': 'ZstdCompressor', 'compression_level': 30};
--> error Configuration: ZstdCompressor.create() threw an error: java.lang.IllegalArgumentException compression_level=30 is invalid
ALTER TABLE o WITH compaction = {'class': 'SizeTieredCompactionStrategy', 'bucket_high': 1.6, 'bucket_low': 0.4, 'min_sstable_size': 100, 'only_purge_repaired_tombstones': true, 'log_all': false, 'provide_overlapping_tombstones': 'ROW', 'tombstone_compaction_interval': 600, 'unchecked_tombstone_compaction': 'true'};
SELECT compaction FROM system_schema.tables WHERE keyspace_name = 'schema_tools' AND table_name = 'o';
--> compaction map<text, text>
--> {'bucket_high': '1.6', 'bucket_low': '0.4', 'class': 'org.apache.cassandra.db.compaction.SizeTieredCompactionStrategy', 'log_all': 'false', 'max_threshold': '32', 'min_sstable_size': '100', 'min_threshold': '4', 'only_purge_repaired_tombstones': 'true', 'provide_overlapping_tombstones': 'ROW', 'tombstone_compaction_interval': '600', 'unchecked_tombstone_compaction': 'true'}
ALTER TABLE o WITH compaction = {'class': 'LeveledCompactionStrategy', 'min_threshold': 4, 'max_threshold': 32, 'single_sstable_uplevel': true};
ALTER TABLE o WITH compaction = {'class': 'LeveledCompactionStrategy', 'bucket_high': 1.5};
ALTER TABLE o WITH compaction = {'class': 'TimeWindowCompactionStrategy', 'compaction_window_unit': 'days', 'compaction_window_size': 1};
--> error Configuration: days is not valid for compaction_window_unit
ALTER TABLE o WITH compaction = {'class': 'TimeWindowCompactionStrategy', 'compaction_window_unit': 'MINUTES', 'compaction_window_size': 30, 'bucket_low': 0.5, 'min_sstable_size': 10, 'unsafe_aggressive_sstable_expiration': false};
ALTER TABLE o WITH compaction = {'class': 'UnifiedCompactionStrategy', 'scaling_parameters': 'T8, L10, N', 'target_sstable_size': '512MiB', 'base_shard_count': 8, 'min_sstable_size': '50MiB', 'sstable_growth': 0.5, 'max_sstables_to_compact': 16, 'expired_sstable_check_frequency_seconds': 300};
SELECT compaction FROM system_schema.tables WHERE keyspace_name = 'schema_tools' AND table_name = 'o';
--> compaction map<text, text>
--> {'base_shard_count': '8', 'class': 'org.apache.cassandra.db.compaction.UnifiedCompactionStrategy', 'expired_sstable_check_frequency_seconds': '300', 'max_sstables_to_compact': '16', 'min_sstable_size': '50MiB', 'scaling_parameters': 'T8, L10, N', 'sstable_growth': '0.5', 'target_sstable_size': '512MiB'}
ALTER TABLE o WITH compaction = {'class': 'UnifiedCompactionStrategy', 'scaling_parameters': 'Q4'};
--> error Configuration: Scaling parameter Q4 must match N|L[0-9]+|T[0-9]+|[+-]?[0-9]+
ALTER TABLE o WITH compaction = {'class': 'SizeTieredCompactionStrategy', 'bucket_low': 2, 'bucket_high': 1};
--> error Configuration: bucket_high value (1.0) is less than or equal to the bucket_low value (2.0)
ALTER TABLE o WITH compaction = {};
--> error Configuration: Missing sub-option 'class' for the 'compaction' option
ALTER TABLE o WITH caching = {'keys': 'ALL', 'rows_per_partition': 'ALL'};
ALTER TABLE o WITH caching = {};
SELECT caching FROM system_schema.tables WHERE keyspace_name = 'schema_tools' AND table_name = 'o';
--> caching map<text, text>
--> {'keys': 'NONE', 'rows_per_partition': 'NONE'}
CREATE TABLE o2 (k int PRIMARY KEY) WITH read_repair_chance = 0.0 AND dclocal_read_repair_chance = 0.1;
--> error Syntax: Unknown property 'dclocal_read_repair_chance'
CREATE TABLE o3 (k int PRIMARY KEY) WITH compaction = {'class': 'LeveledCompactionStrategy'};
SELECT bloom_filter_fp_chance FROM system_schema.tables WHERE keyspace_name = 'schema_tools' AND table_name = 'o3';
--> bloom_filter_fp_chance double
--> 0.1
CREATE TABLE o4 (k int, c int, PRIMARY KEY (k, c)) WITH comment = 'x' AND CLUSTERING ORDER BY (c DESC) AND gc_grace_seconds = 1;
CREATE TABLE o5 (k int, c int, PRIMARY KEY (k, c)) WITH CLUSTERING ORDER BY (c);
--> error Syntax: line 1:78 no viable alternative at input ')' (...WITH CLUSTERING ORDER BY (c[)]...)
CREATE TABLE o6 (PRIMARY KEY ((k)), k int,, v int);
CREATE TABLE o7 (k int, c int, d int, PRIMARY KEY (k, c, d)) WITH CLUSTERING ORDER BY (c DESC) AND CLUSTERING ORDER BY (d DESC);
CREATE TABLE IF NOT EXISTS o (k int PRIMARY KEY, v nothing);
CREATE TABLE IF NOT EXISTS o (k int PRIMARY KEY) WITH nothing = 1;
CREATE TABLE a_table_whose_name_is_longer_than_forty_eight_characters_in_all (k int PRIMARY KEY, a_column_whose_name_is_long_too int);
CREATE INDEX ON a_table_whose_name_is_longer_than_forty_eight_characters_in_all (a_column_whose_name_is_long_too);
CREATE TABLE "2024_log" ("_id" int PRIMARY KEY, "año" text, "a.b" int, "[applied]" int);
CREATE INDEX ON "2024_log" ("año");
CREATE INDEX ON "2024_log" ("a.b");
DESCRIBE TABLE "2024_log";
--> keyspace_name text | type text | name text | create_statement text
--> 'schema_tools' | 'table' | '"2024_log"' | 'CREATE TABLE schema_tools."2024_log" (\n    "_id" int PRIMARY KEY,\n    "[applied]" int,\n    "a.b" int,\n    "año" text\n) WITH additional_write_policy = ''99p''\n    AND allow_auto_snapshot = true\n    AND bloom_filter_fp_chance = 0.01\n    AND caching = {''keys'': ''ALL'', ''rows_per_partition'': ''NONE''}\n    AND cdc = false\n    AND comment = ''''\n    AND compaction = {''class'': ''org.apache.cassandra.db.compaction.SizeTieredCompactionStrategy'', ''max_threshold'': ''32'', ''min_threshold'': ''4''}\n    AND compression = {''chunk_length_in_kb'': ''16'', ''class'': ''org.apache.cassandra.io.compress.LZ4Compressor''}\n    AND memtable = ''default''\n    AND crc_check_chance = 1.0\n    AND default_time_to_live = 0\n    AND extensions = {}\n    AND gc_grace_seconds = 864000\n    AND incremental_backups = true\n    AND max_index_interval = 2048\n    AND memtable_flush_period_in_ms = 0\n    AND min_index_interval = 128\n    AND read_repair = ''BLOCKING''\n    AND speculative_retry = ''99p'';'
--> 'schema_tools' | 'index' | '"2024_log_ab_idx"' | 'CREATE INDEX "2024_log_ab_idx" ON schema_tools."2024_log" ("a.b");'
--> 'schema_tools' | 'index' | '"2024_log_ao_idx"' | 'CREATE INDEX "2024_log_ao_idx" ON schema_tools."2024_log" ("año");'
CREATE TABLE _private (k int PRIMARY KEY);
--> error Syntax: line 1:13 no viable alternative at character '_'
CREATE TABLE "with-dash" (k int PRIMARY KEY);
--> error Configuration: schema_tools.with-dash: Table name must not be empty or not contain non-alphanumeric-underscore characters (got "with-dash")
CREATE TABLE e ("" int PRIMARY KEY);
--> error Syntax: line 1:16 no viable alternative at input '""' (CREATE TABLE e ([""]...)
ALTER KEYSPACE schema_tools WITH replication = {'class': 'NetworkTopologyStrategy'};
ALTER KEYSPACE schema_tools WITH replication = {'class': 'NetworkTopologyStrategy', 'replication_factor': '1', 'datacenter1': 1};
ALTER KEYSPACE schema_tools WITH replication = {'class': 'simplestrategy', 'replication_factor': 1};
--> error Configuration: Unable to find replication strategy class 'org.apache.cassandra.locator.simplestrategy'
ALTER KEYSPACE schema_tools WITH replication = {"class": "SimpleStrategy", "replication_factor": 1};
--> error Syntax: line 1:55 no viable alternative at input ':' (... schema_tools WITH replication = {["clas]s":...)
ALTER KEYSPACE schema_tools WITH durable_writes = 1;
ALTER KEYSPACE schema_tools WITH durable_writes = 'yes';
SELECT * FROM system_schema.keyspaces WHERE keyspace_name = 'schema_tools';
--> keyspace_name text | durable_writes boolean | replication map<text, text>
--> 'schema_tools' | true | {'class': 'org.apache.cassandra.locator.NetworkTopologyStrategy', 'datacenter1': '1'}

-- Columns and types that change.
ALTER TABLE acct ADD a1 int, a2 int;
--> error Syntax: line 1:27 mismatched input ',' expecting EOF (... TABLE acct ADD a1 int[,] a2...)
ALTER TABLE acct ADD (b1 int, b1 int);
--> error Invalid: Column with name 'b1' already exists
ALTER TABLE acct ADD (c1 varchar, c2 blob, c3 int, c4 ascii, c5 timeuuid, c6 list<int>, c7 frozen<list<int>>, c8 bigint, c9 tuple<int, int>);
ALTER TABLE acct DROP c1, c2;
--> error Syntax: line 1:24 mismatched input ',' expecting EOF (ALTER TABLE acct DROP c1[,]...)
ALTER TABLE acct DROP (c1, c2, c3, c4, c5, c6, c7, c8, c9);
ALTER TABLE acct ADD c1 blob;
ALTER TABLE acct ADD c2 text;
--> error Invalid: Cannot add a column 'c2' of type text, incompatible with previously dropped column 'c2' of type blob
ALTER TABLE acct ADD c3 varint;
--> error Invalid: Cannot add a column 'c3' of type varint, incompatible with previously dropped column 'c3' of type int
ALTER TABLE acct ADD c4 text;
ALTER TABLE acct ADD c5 uuid;
ALTER TABLE acct ADD c6 set<int>;
--> error Invalid: Cannot add a column 'c6' of type set<int>, incompatible with previously dropped column 'c6' of type list<int>
ALTER TABLE acct ADD c7 frozen<list<varint>>;
--> error Invalid: Cannot add a column 'c7' of type frozen<list<varint>>, incompatible with previously dropped column 'c7' of type frozen<list<int>>
ALTER TABLE acct ADD c8 timestamp;
ALTER TABLE acct ADD c9 tuple<int, int, int>;
ALTER TABLE acct RENAME TO account;
--> error Syntax: line 1:24 no viable alternative at input 'TO' (ALTER TABLE acct RENAME [TO]...)
CREATE TYPE "Geo Point" ("Lat" double, lon double,);
CREATE TYPE key (type text, "from" int);
CREATE TYPE user (role text, date date);
CREATE TYPE interval (a int);
--> error Syntax: Invalid (reserved) user type name interval
CREATE TYPE Enum (a int);
CREATE TYPE "text" (a int);
CREATE TYPE json (a int);
--> error Syntax: line 1:17 mismatched input '(' expecting '.' (CREATE TYPE json [(]...)
CREATE TABLE typed (k int PRIMARY KEY, g frozen<"Geo Point">, y key, u map<text, frozen<user>>, t frozen<tuple<int, user>>, f frozen<frozen<list<set<int>>>>, q frozen<"text">, v vector<frozen<user>, 2>, lt list<tuple<int, int>>, lv list<vector<float, 2>>);
SELECT column_name, type FROM system_schema.columns WHERE keyspace_name = 'schema_tools' AND table_name = 'typed';
--> column_name text | type text
--> 'f' | 'frozen<list<frozen<set<int>>>>'
--> 'g' | 'frozen<"Geo Point">'
--> 'k' | 'int'
--> 'lt' | 'list<frozen<tuple<int, int>>>'
--> 'lv' | 'list<vector<float, 2>>'
--> 'q' | 'frozen<text>'
--> 't' | 'frozen<tuple<int, frozen<user>>>'
--> 'u' | 'map<text, frozen<user>>'
--> 'v' | 'vector<frozen<user>, 2>'
--> 'y' | 'key'
DESCRIBE TABLE typed;
--> keyspace_name text | type text | name text | create_statement text
--> 'schema_tools' | 'table' | 'typed' | 'CREATE TABLE schema_tools.typed (\n    k int PRIMARY KEY,\n    f frozen<list<frozen<set<int>>>>,\n    g frozen<"Geo Point">,\n    q frozen<text>,\n    t frozen<tuple<int, frozen<user>>>,\n    v vector<frozen<user>, 2>,\n    lt list<frozen<tuple<int, int>>>,\n    lv list<vector<float, 2>>,\n    u map<text, frozen<user>>,\n    y key\n) WITH additional_write_policy = ''99p''\n    AND allow_auto_snapshot = true\n    AND bloom_filter_fp_chance = 0.01\n    AND caching = {''keys'': ''ALL'', ''rows_per_partition'': ''NONE''}\n    AND cdc = false\n    AND comment = ''''\n    AND compaction = {''class'': ''org.apache.cassandra.db.compaction.SizeTieredCompactionStrategy'', ''max_threshold'': ''32'', ''min_threshold'': ''4''}\n    AND compression = {''chunk_length_in_kb'': ''16'', ''class'': ''org.apache.cassandra.io.compress.LZ4Compressor''}\n    AND memtable = ''default''\n    AND crc_check_chance = 1.0\n    AND default_time_to_live = 0\n    AND extensions = {}\n    AND gc_grace_seconds = 864000\n    AND incremental_backups = true\n    AND max_index_interval = 2048\n    AND memtable_flush_period_in_ms = 0\n    AND min_index_interval = 128\n    AND read_repair = ''BLOCKING''\n    AND speculative_retry = ''99p'';'
DESCRIBE TYPE "Geo Point";
--> keyspace_name text | type text | name text | create_statement text
--> 'schema_tools' | 'type' | '"Geo Point"' | 'CREATE TYPE schema_tools."Geo Point" (\n    "Lat" double,\n    lon double\n);'
DESC TYPE key;
--> keyspace_name text | type text | name text | create_statement text
--> 'schema_tools' | 'type' | 'key' | 'CREATE TYPE schema_tools.key (\n    type text,\n    "from" int\n);'
ALTER TYPE key ADD tags set<text>;
ALTER TYPE key ADD who user;
--> error Invalid: A user type cannot contain non-frozen UDTs
ALTER TYPE user ADD span duration;
ALTER TABLE typed DROP g;
ALTER TABLE typed ADD g frozen<"Geo Point">;
--> error Invalid: Cannot add a column 'g' of type frozen<"Geo Point">, incompatible with previously dropped column 'g' of type frozen<tuple<double, double>>
SELECT column_name, type FROM system_schema.dropped_columns WHERE keyspace_name = 'schema_tools' AND table_name = 'typed';
--> column_name text | type text
--> 'g' | 'frozen<tuple<double, double>>'

-- Indexes as frameworks declare them.
CREATE CUSTOM INDEX IF NOT EXISTS acct_name ON acct (name) USING 'org.apache.cassandra.index.sai.StorageAttachedIndex' WITH OPTIONS = {'case_sensitive': 'true', 'normalize': 'false', 'ascii': 'false'};
CREATE INDEX acct_email ON acct (email) USING 'legacy_local_table';
CREATE CUSTOM INDEX acct_age ON acct (age) USING 'sai' WITH OPTIONS = {};
CREATE INDEX "AcctMixed" ON acct (age);
CREATE INDEX schema_tools.qualified ON schema_tools.acct (c4);
--> error Syntax: line 1:25 mismatched input '.' expecting K_ON (CREATE INDEX schema_tools[.]...)
CREATE INDEX elsewhere.qualified ON acct (c1);
--> error Syntax: line 1:22 mismatched input '.' expecting K_ON (CREATE INDEX elsewhere[.]...)
CREATE CUSTOM INDEX ON acct (c4) USING 'storageattachedindex';
SELECT * FROM system_schema.indexes WHERE keyspace_name = 'schema_tools' AND table_name = 'acct';
--> keyspace_name text | table_name text | index_name text | kind text | options map<text, text>
--> 'schema_tools' | 'acct' | 'AcctMixed' | 'COMPOSITES' | {'target': 'age'}
--> 'schema_tools' | 'acct' | 'acct_age' | 'CUSTOM' | {'class_name': 'sai', 'target': 'age'}
--> 'schema_tools' | 'acct' | 'acct_c4_idx' | 'CUSTOM' | {'class_name': 'storageattachedindex', 'target': 'c4'}
--> 'schema_tools' | 'acct' | 'acct_email' | 'COMPOSITES' | {'target': 'email'}
--> 'schema_tools' | 'acct' | 'acct_name' | 'CUSTOM' | {'ascii': 'false', 'case_sensitive': 'true', 'class_name': 'org.apache.cassandra.index.sai.StorageAttachedIndex', 'normalize': 'false', 'target': 'name'}
DESCRIBE INDEX acct_age;
--> keyspace_name text | type text | name text | create_statement text
--> 'schema_tools' | 'index' | 'acct_age' | 'CREATE CUSTOM INDEX acct_age ON schema_tools.acct (age) USING ''sai'';'
DESCRIBE INDEX "AcctMixed";
--> keyspace_name text | type text | name text | create_statement text
--> 'schema_tools' | 'index' | '"AcctMixed"' | 'CREATE INDEX "AcctMixed" ON schema_tools.acct (age);'
DROP INDEX acctmixed;
--> error Invalid: Index 'schema_tools.acctmixed' doesn't exist'
DROP INDEX schema_tools."AcctMixed";
DESC COLUMNFAMILY o3;
--> keyspace_name text | type text | name text | create_statement text
--> 'schema_tools' | 'table' | 'o3' | 'CREATE TABLE schema_tools.o3 (\n    k int PRIMARY KEY\n) WITH additional_write_policy = ''99p''\n    AND allow_auto_snapshot = true\n    AND bloom_filter_fp_chance = 0.1\n    AND caching = {''keys'': ''ALL'', ''rows_per_partition'': ''NONE''}\n    AND cdc = false\n    AND comment = ''''\n    AND compaction = {''class'': ''org.apache.cassandra.db.compaction.LeveledCompactionStrategy'', ''max_threshold'': ''32'', ''min_threshold'': ''4''}\n    AND compression = {''chunk_length_in_kb'': ''16'', ''class'': ''org.apache.cassandra.io.compress.LZ4Compressor''}\n    AND memtable = ''default''\n    AND crc_check_chance = 1.0\n    AND default_time_to_live = 0\n    AND extensions = {}\n    AND gc_grace_seconds = 864000\n    AND incremental_backups = true\n    AND max_index_interval = 2048\n    AND memtable_flush_period_in_ms = 0\n    AND min_index_interval = 128\n    AND read_repair = ''BLOCKING''\n    AND speculative_retry = ''99p'';'
DESC COLUMNFAMILIES;
--> keyspace_name text | type text | name text
--> 'schema_tools' | 'table' | '"2024_log"'
--> 'schema_tools' | 'table' | 'a_table_whose_name_is_longer_than_forty_eight_characters_in_all'
--> 'schema_tools' | 'table' | 'acct'
--> 'schema_tools' | 'table' | 'o'
--> 'schema_tools' | 'table' | 'o3'
--> 'schema_tools' | 'table' | 'o4'
--> 'schema_tools' | 'table' | 'o6'
--> 'schema_tools' | 'table' | 'o7'
--> 'schema_tools' | 'table' | 'typed'
DESCRIBE schema_tools.o3;
--> keyspace_name text | type text | name text | create_statement text
--> 'schema_tools' | 'table' | 'o3' | 'CREATE TABLE schema_tools.o3 (\n    k int PRIMARY KEY\n) WITH additional_write_policy = ''99p''\n    AND allow_auto_snapshot = true\n    AND bloom_filter_fp_chance = 0.1\n    AND caching = {''keys'': ''ALL'', ''rows_per_partition'': ''NONE''}\n    AND cdc = false\n    AND comment = ''''\n    AND compaction = {''class'': ''org.apache.cassandra.db.compaction.LeveledCompactionStrategy'', ''max_threshold'': ''32'', ''min_threshold'': ''4''}\n    AND compression = {''chunk_length_in_kb'': ''16'', ''class'': ''org.apache.cassandra.io.compress.LZ4Compressor''}\n    AND memtable = ''default''\n    AND crc_check_chance = 1.0\n    AND default_time_to_live = 0\n    AND extensions = {}\n    AND gc_grace_seconds = 864000\n    AND incremental_backups = true\n    AND max_index_interval = 2048\n    AND memtable_flush_period_in_ms = 0\n    AND min_index_interval = 128\n    AND read_repair = ''BLOCKING''\n    AND speculative_retry = ''99p'';'
DESCRIBE MATERIALIZED VIEWS;
--> error Syntax: line 1:22 mismatched input 'VIEWS' expecting K_VIEW (DESCRIBE MATERIALIZED [VIEWS]...)
DESCRIBE INDEXES;
--> error Invalid: 'indexes' not found in keyspace 'schema_tools'
CREATE TABLE copied LIKE acct;
--> error Syntax: line 1:20 no viable alternative at input 'LIKE' (CREATE TABLE [copied] LIKE...)
TRUNCATE TABLE schema_tools.acct;

-- A column that comes back with another type.
CREATE TYPE pt (x int);
CREATE TABLE back (k int PRIMARY KEY, a bigint, b timestamp, c text, d uuid, e int, f frozen<pt>, g list<frozen<pt>>, h map<text, frozen<pt>>, i list<int>, j set<ascii>, l tuple<int, int>, m date, n varint, o bigint, p int, q time, r list<text>);
ALTER TABLE back DROP (a, b, c, d, e, f, g, h, i, j, l, m, n, o, p, q, r);
SELECT column_name, type FROM system_schema.dropped_columns WHERE keyspace_name = 'schema_tools' AND table_name = 'back';
--> column_name text | type text
--> 'a' | 'bigint'
--> 'b' | 'timestamp'
--> 'c' | 'text'
--> 'd' | 'uuid'
--> 'e' | 'int'
--> 'f' | 'frozen<tuple<int>>'
--> 'g' | 'list<frozen<tuple<int>>>'
--> 'h' | 'map<text, frozen<tuple<int>>>'
--> 'i' | 'list<int>'
--> 'j' | 'set<ascii>'
--> 'l' | 'frozen<tuple<int, int>>'
--> 'm' | 'date'
--> 'n' | 'varint'
--> 'o' | 'bigint'
--> 'p' | 'int'
--> 'q' | 'time'
--> 'r' | 'list<text>'
ALTER TABLE back ADD a varint;
--> error Invalid: Cannot add a column 'a' of type varint, incompatible with previously dropped column 'a' of type bigint
ALTER TABLE back ADD b bigint;
ALTER TABLE back ADD c ascii;
--> error Invalid: Cannot add a column 'c' of type ascii, incompatible with previously dropped column 'c' of type text
ALTER TABLE back ADD d timeuuid;
--> error Invalid: Cannot add a column 'd' of type timeuuid, incompatible with previously dropped column 'd' of type uuid
ALTER TABLE back ADD e blob;
--> error Invalid: Cannot add a column 'e' of type blob, incompatible with previously dropped column 'e' of type int
ALTER TABLE back ADD f frozen<pt>;
--> error Invalid: Cannot add a column 'f' of type frozen<pt>, incompatible with previously dropped column 'f' of type frozen<tuple<int>>
ALTER TABLE back ADD g list<frozen<pt>>;
--> error Invalid: Cannot add a column 'g' of type list<frozen<pt>>, incompatible with previously dropped column 'g' of type list<frozen<tuple<int>>>
ALTER TABLE back ADD h map<text, frozen<pt>>;
--> error Invalid: Cannot add a column 'h' of type map<text, frozen<pt>>, incompatible with previously dropped column 'h' of type map<text, frozen<tuple<int>>>
ALTER TABLE back ADD i list<varint>;
--> error Invalid: Cannot add a column 'i' of type list<varint>, incompatible with previously dropped column 'i' of type list<int>
ALTER TABLE back ADD j set<text>;
ALTER TABLE back ADD l frozen<pt>;
--> error Invalid: Cannot add a column 'l' of type frozen<pt>, incompatible with previously dropped column 'l' of type frozen<tuple<int, int>>
ALTER TABLE back ADD m int;
--> error Invalid: Cannot add a column 'm' of type int, incompatible with previously dropped column 'm' of type date
ALTER TABLE back ADD n int;
--> error Invalid: Cannot add a column 'n' of type int, incompatible with previously dropped column 'n' of type varint
ALTER TABLE back ADD o time;
--> error Invalid: Cannot add a column 'o' of type time, incompatible with previously dropped column 'o' of type bigint
ALTER TABLE back ADD p date;
--> error Invalid: Cannot add a column 'p' of type date, incompatible with previously dropped column 'p' of type int
ALTER TABLE back ADD q bigint;
--> error Invalid: Cannot add a column 'q' of type bigint, incompatible with previously dropped column 'q' of type time
ALTER TABLE back ADD r list<blob>;
