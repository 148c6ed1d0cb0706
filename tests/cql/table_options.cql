-- Options are checked, kept and shown again.
CREATE TABLE t (k int PRIMARY KEY) WITH compaction = {'class': 'LeveledCompactionStrategy', 'sstable_size_in_mb': 10} AND compression = {'enabled': false} AND caching = {'keys': 'none'} AND speculative_retry = '10MS' AND additional_write_policy = '99.5percentile' AND read_repair = 'none' AND crc_check_chance = 0.5 AND comment = 'it''s' AND gc_grace_seconds = 0 AND default_time_to_live = 60 AND id = '5a1c395e-b41f-11e5-9f22-ba0be0483c18';
SELECT * FROM system_schema.tables WHERE keyspace_name = 'table_options';
--> keyspace_name text | table_name text | additional_write_policy text | allow_auto_snapshot boolean | bloom_filter_fp_chance double | caching map<text, text> | cdc boolean | comment text | compaction map<text, text> | compression map<text, text> | crc_check_chance double | dclocal_read_repair_chance double | default_time_to_live int | extensions map<text, blob> | flags set<text> | gc_grace_seconds int | id uuid | incremental_backups boolean | max_index_interval int | memtable text | memtable_flush_period_in_ms int | min_index_interval int | read_repair text | read_repair_chance double | speculative_retry text
--> 'table_options' | 't' | '99.5p' | null | 0.1 | {'keys': 'NONE', 'rows_per_partition': 'NONE'} | null | 'it''s' | {'class': 'org.apache.cassandra.db.compaction.LeveledCompactionStrategy', 'max_threshold': '32', 'min_threshold': '4', 'sstable_size_in_mb': '10'} | {'enabled': 'false'} | 0.5 | 0.0 | 60 | {} | {'compound'} | 0 | 5a1c395e-b41f-11e5-9f22-ba0be0483c18 | null | 2048 | null | 0 | 128 | 'NONE' | 0.0 | '10ms'
DESCRIBE TABLE t WITH INTERNALS;
--> keyspace_name text | type text | name text | create_statement text
--> 'table_options' | 'table' | 't' | 'CREATE TABLE table_options.t (\n    k int PRIMARY KEY\n) WITH ID = 5a1c395e-b41f-11e5-9f22-ba0be0483c18\n    AND additional_write_policy = ''99.5p''\n    AND allow_auto_snapshot = true\n    AND bloom_filter_fp_chance = 0.1\n    AND caching = {''keys'': ''NONE'', ''rows_per_partition'': ''NONE''}\n    AND cdc = false\n    AND comment = ''it''''s''\n    AND compaction = {''class'': ''org.apache.cassandra.db.compaction.LeveledCompactionStrategy'', ''max_threshold'': ''32'', ''min_threshold'': ''4'', ''sstable_size_in_mb'': ''10''}\n    AND compression = {''enabled'': ''false''}\n    AND memtable = ''default''\n    AND crc_check_chance = 0.5\n    AND default_time_to_live = 60\n    AND extensions = {}\n    AND gc_grace_seconds = 0\n    AND incremental_backups = true\n    AND max_index_interval = 2048\n    AND memtable_flush_period_in_ms = 0\n    AND min_index_interval = 128\n    AND read_repair = ''NONE''\n    AND speculative_retry = ''10ms'';'
ALTER TABLE t WITH compaction = {'class': 'TimeWindowCompactionStrategy', 'compaction_window_unit': 'DAYS', 'compaction_window_size': 1} AND compression = {'class': 'ZstdCompressor', 'chunk_length_in_kb': 64, 'compression_level': 3} AND caching = {'rows_per_partition': 10} AND speculative_retry = 'MAX(99p,5ms)' AND additional_write_policy = 'none' AND allow_auto_snapshot = false AND incremental_backups = false AND min_index_interval = 64 AND memtable = 'default' AND memtable_flush_period_in_ms = 3600000;
SELECT * FROM system_schema.tables WHERE keyspace_name = 'table_options';
--> keyspace_name text | table_name text | additional_write_policy text | allow_auto_snapshot boolean | bloom_filter_fp_chance double | caching map<text, text> | cdc boolean | comment text | compaction map<text, text> | compression map<text, text> | crc_check_chance double | dclocal_read_repair_chance double | default_time_to_live int | extensions map<text, blob> | flags set<text> | gc_grace_seconds int | id uuid | incremental_backups boolean | max_index_interval int | memtable text | memtable_flush_period_in_ms int | min_index_interval int | read_repair text | read_repair_chance double | speculative_retry text
--> 'table_options' | 't' | 'NEVER' | false | 0.1 | {'keys': 'NONE', 'rows_per_partition': '10'} | null | 'it''s' | {'class': 'org.apache.cassandra.db.compaction.TimeWindowCompactionStrategy', 'compaction_window_size': '1', 'compaction_window_unit': 'DAYS', 'max_threshold': '32', 'min_threshold': '4'} | {'chunk_length_in_kb': '64', 'class': 'org.apache.cassandra.io.compress.ZstdCompressor', 'compression_level': '3'} | 0.5 | 0.0 | 60 | {} | {'compound'} | 0 | 5a1c395e-b41f-11e5-9f22-ba0be0483c18 | false | 2048 | null | 3600000 | 64 | 'NONE' | 0.0 | 'MAX(99p,5ms)'
ALTER TABLE t WITH compaction = {'class': 'UnifiedCompactionStrategy', 'scaling_parameters': 'T4'} AND compression = {'class': 'SnappyCompressor'} AND speculative_retry = 'always' AND bloom_filter_fp_chance = 1;
SELECT compaction, compression, speculative_retry, bloom_filter_fp_chance FROM system_schema.tables WHERE keyspace_name = 'table_options';
--> compaction map<text, text> | compression map<text, text> | speculative_retry text | bloom_filter_fp_chance double
--> {'class': 'org.apache.cassandra.db.compaction.UnifiedCompactionStrategy', 'scaling_parameters': 'T4'} | {'chunk_length_in_kb': '16', 'class': 'org.apache.cassandra.io.compress.SnappyCompressor'} | 'ALWAYS' | 1.0
ALTER TABLE t WITH compaction = {'class': 'Foo'};
--> error Configuration: Unable to find compaction strategy class 'org.apache.cassandra.db.compaction.Foo'
ALTER TABLE t WITH compaction = {'a': 'b'};
--> error Configuration: Missing sub-option 'class' for the 'compaction' option
ALTER TABLE t WITH compaction = {'class': 'SizeTieredCompactionStrategy', 'a': 'b'};
--> error Configuration: Properties specified [a] are not understood by SizeTieredCompactionStrategy
ALTER TABLE t WITH compaction = {'class': 'SizeTieredCompactionStrategy', 'min_threshold': 1};
--> error Configuration: Min compaction threshold cannot be less than 2 (got 1)
ALTER TABLE t WITH compaction = {'class': 'SizeTieredCompactionStrategy', 'min_threshold': 40};
--> error Configuration: Min compaction threshold (got 40) cannot be greater than max compaction threshold (got 32)
ALTER TABLE t WITH compaction = {'class': 'TimeWindowCompactionStrategy', 'compaction_window_unit': 'YEARS'};
--> error Configuration: YEARS is not valid for compaction_window_unit
ALTER TABLE t WITH compaction = 'a';
--> error Syntax: Invalid value for property 'compaction'. It should be a map.
ALTER TABLE t WITH compression = {'class': 'Foo'};
--> error Configuration: Could not create Compression for type org.apache.cassandra.io.compress.Foo
ALTER TABLE t WITH compression = {'a': 'b'};
--> error Configuration: Missing sub-option 'class' for the 'compression' option.
ALTER TABLE t WITH compression = {'class': 'LZ4Compressor', 'a': 'b'};
--> error Configuration: Unknown compression options a
ALTER TABLE t WITH compression = {'class': 'LZ4Compressor', 'chunk_length_in_kb': 3};
--> error Configuration: chunk_length_in_kb must be a power of 2
ALTER TABLE t WITH compression = {'class': 'LZ4Compressor', 'enabled': false};
--> error Configuration: If the 'enabled' option is set to false no other options must be specified
ALTER TABLE t WITH caching = {'a': 'b'};
--> error Configuration: Invalid caching sub-options [a]: only 'keys' and 'rows_per_partition' are allowed
ALTER TABLE t WITH caching = {'keys': 'b'};
--> error Configuration: Invalid value 'b' for caching sub-option 'keys': only 'ALL' and 'NONE' are allowed
ALTER TABLE t WITH caching = {'rows_per_partition': 'b'};
--> error Configuration: Invalid value 'b' for caching sub-option 'rows_per_partition': only 'ALL', 'NONE', and integer values are allowed
ALTER TABLE t WITH comment = {'a': 'b'};
--> error Syntax: Invalid value for property 'comment'. It should be a string
ALTER TABLE t WITH gc_grace_seconds = -1;
--> error Configuration: gc_grace_seconds must be greater than or equal to 0 (got -1)
ALTER TABLE t WITH gc_grace_seconds = 'x';
--> error Syntax: Invalid integer value x for 'gc_grace_seconds'
ALTER TABLE t WITH default_time_to_live = -1;
--> error Configuration: default_time_to_live must be greater than or equal to 0 (got -1)
ALTER TABLE t WITH default_time_to_live = 630720001;
--> error Configuration: default_time_to_live must be less than or equal to 630720000 (got 630720001)
ALTER TABLE t WITH bloom_filter_fp_chance = 0;
--> error Configuration: bloom_filter_fp_chance must be larger than 6.71E-5 and less than or equal to 1.0 (got 0.0)
ALTER TABLE t WITH bloom_filter_fp_chance = 'x';
--> error Syntax: Invalid double value x for 'bloom_filter_fp_chance'
ALTER TABLE t WITH crc_check_chance = 2;
--> error Configuration: crc_check_chance must be larger than or equal to 0 and smaller than or equal to 1.0 (got 2.0)
ALTER TABLE t WITH min_index_interval = 0;
--> error Configuration: min_index_interval must be greater than or equal to 1 (got 0)
ALTER TABLE t WITH max_index_interval = 1;
--> error Configuration: max_index_interval must be greater than or equal to min_index_interval (128) (got 1)
ALTER TABLE t WITH memtable_flush_period_in_ms = -1;
--> error Configuration: memtable_flush_period_in_ms must be greater than or equal to 0 (got -1)
ALTER TABLE t WITH speculative_retry = 'x';
--> error Configuration: Invalid value x for option 'speculative_retry'
ALTER TABLE t WITH memtable = 'x';
--> error Configuration: Memtable configuration "x" not found.
ALTER TABLE t WITH cdc = 'x';
--> error Syntax: Invalid boolean value x for 'cdc'. Positive values can be '1', 'true' or 'yes'. Negative values can be '0', 'false' or 'no'.
ALTER TABLE t WITH read_repair_chance = 0.1;
--> error Syntax: Unknown property 'read_repair_chance'
ALTER TABLE t WITH id = '5a1c395e-b41f-11e5-9f22-ba0be0483c18';
--> error Configuration: Cannot alter table id.
ALTER TABLE t WITH foo = 1;
--> error Syntax: Unknown property 'foo'

-- The memtables that the stock cassandra.yaml defines.
CREATE TABLE with_trie (k int PRIMARY KEY) WITH memtable = 'trie';
SELECT memtable FROM system_schema.tables WHERE keyspace_name = 'table_options' AND table_name = 'with_trie';
--> memtable text
--> 'trie'
ALTER TABLE with_trie WITH memtable = 'skiplist';
SELECT memtable FROM system_schema.tables WHERE keyspace_name = 'table_options' AND table_name = 'with_trie';
--> memtable text
--> 'skiplist'
ALTER TABLE with_trie WITH memtable = 'Trie';
--> error Configuration: Memtable configuration "Trie" not found.
