-- The system tables are read like any other.
CREATE TABLE a (k int PRIMARY KEY, v int);
CREATE TABLE b (k int, c int, PRIMARY KEY (k, c));
SELECT key, bootstrapped, cluster_name, cql_version, data_center, rack, native_protocol_version, partitioner, release_version, rpc_address, collection_count(tokens) FROM system.local;
--> key text | bootstrapped text | cluster_name text | cql_version text | data_center text | rack text | native_protocol_version text | partitioner text | release_version text | rpc_address inet | system.collection_count(tokens) int
--> 'local' | 'COMPLETED' | 'Test Cluster' | '3.4.7' | 'datacenter1' | 'rack1' | '5' | 'org.apache.cassandra.dht.Murmur3Partitioner' | '5.0.9' | 127.0.0.1 | 16
SELECT * FROM system.local WHERE key = 'other';
--> key text | bootstrapped text | broadcast_address inet | broadcast_port int | cluster_name text | cql_version text | data_center text | gossip_generation int | host_id uuid | listen_address inet | listen_port int | native_protocol_version text | partitioner text | rack text | release_version text | rpc_address inet | rpc_port int | schema_version uuid | tokens set<text> | truncated_at map<uuid, blob>
SELECT * FROM system.peers;
--> peer inet | data_center text | host_id uuid | preferred_ip inet | rack text | release_version text | rpc_address inet | schema_version uuid | tokens set<text>
SELECT * FROM system.peers_v2 WHERE peer = '127.0.0.2' AND peer_port = 7000;
--> peer inet | peer_port int | data_center text | host_id uuid | native_address inet | native_port int | preferred_ip inet | preferred_port int | rack text | release_version text | schema_version uuid | tokens set<text>
SELECT * FROM system.missing;
--> error Invalid: table missing does not exist
SELECT * FROM system_schema.scylla_tables;
--> error Invalid: table scylla_tables does not exist
SELECT * FROM system_schema.columns WHERE keyspace_name = 'system_tables';
--> keyspace_name text | table_name text | column_name text | clustering_order text | column_name_bytes blob | kind text | position int | type text
--> 'system_tables' | 'a' | 'k' | 'none' | 0x6b | 'partition_key' | 0 | 'int'
--> 'system_tables' | 'a' | 'v' | 'none' | 0x76 | 'regular' | -1 | 'int'
--> 'system_tables' | 'b' | 'c' | 'asc' | 0x63 | 'clustering' | 0 | 'int'
--> 'system_tables' | 'b' | 'k' | 'none' | 0x6b | 'partition_key' | 0 | 'int'
SELECT table_name, column_name FROM system_schema.columns WHERE keyspace_name = 'system_tables' AND table_name > 'a' ORDER BY table_name DESC;
--> table_name text | column_name text
--> 'b' | 'k'
--> 'b' | 'c'
SELECT table_name, count(*) FROM system_schema.columns WHERE keyspace_name IN ('system_tables', 'none') GROUP BY keyspace_name, table_name;
--> table_name text | count bigint
--> 'a' | 2
--> 'b' | 2
SELECT table_name FROM system_schema.columns WHERE keyspace_name = 'system_tables' AND kind = 'regular' ALLOW FILTERING;
--> table_name text
--> 'a'
SELECT table_name FROM system_schema.columns WHERE keyspace_name = 'system_tables' PER PARTITION LIMIT 1;
--> table_name text
--> 'a'
SELECT keyspace_name FROM system_schema.keyspaces WHERE token(keyspace_name) = token('system_tables');
--> keyspace_name text
--> 'system_tables'
SELECT table_name FROM system_schema.columns WHERE kind = 'regular';
--> error Invalid: Cannot execute this query as it might involve data filtering and thus may have unpredictable performance. If you want to execute this query despite the performance unpredictability, use ALLOW FILTERING
SELECT * FROM system_schema.views WHERE keyspace_name = 'system_tables';
--> keyspace_name text | view_name text | additional_write_policy text | allow_auto_snapshot boolean | base_table_id uuid | base_table_name text | bloom_filter_fp_chance double | caching map<text, text> | cdc boolean | comment text | compaction map<text, text> | compression map<text, text> | crc_check_chance double | dclocal_read_repair_chance double | default_time_to_live int | extensions map<text, blob> | gc_grace_seconds int | id uuid | include_all_columns boolean | incremental_backups boolean | max_index_interval int | memtable text | memtable_flush_period_in_ms int | min_index_interval int | read_repair text | read_repair_chance double | speculative_retry text | where_clause text
SELECT * FROM system_schema.functions WHERE keyspace_name = 'system_tables';
--> keyspace_name text | function_name text | argument_types list<text> | argument_names list<text> | body text | called_on_null_input boolean | language text | return_type text
SELECT * FROM system_schema.aggregates WHERE keyspace_name = 'system_tables';
--> keyspace_name text | aggregate_name text | argument_types list<text> | final_func text | initcond text | return_type text | state_func text | state_type text
SELECT * FROM system_schema.triggers WHERE keyspace_name = 'system_tables';
--> keyspace_name text | table_name text | trigger_name text | options map<text, text>
SELECT * FROM system_schema.indexes WHERE keyspace_name = 'system_tables';
--> keyspace_name text | table_name text | index_name text | kind text | options map<text, text>
SELECT * FROM system_schema.types WHERE keyspace_name = 'system_tables';
--> keyspace_name text | type_name text | field_names list<text> | field_types list<text>
SELECT * FROM system_schema.column_masks WHERE keyspace_name = 'system_tables';
--> keyspace_name text | table_name text | column_name text | function_argument_nulls list<boolean> | function_argument_types list<text> | function_argument_values list<text> | function_keyspace text | function_name text
SELECT * FROM system_schema.dropped_columns WHERE keyspace_name = 'system_tables';
--> keyspace_name text | table_name text | column_name text | dropped_time timestamp | kind text | type text
SELECT * FROM system_schema.functions WHERE keyspace_name = 'a' AND function_name = 'f' AND argument_types = ['int'];
--> keyspace_name text | function_name text | argument_types list<text> | argument_names list<text> | body text | called_on_null_input boolean | language text | return_type text
SELECT * FROM system_virtual_schema.columns WHERE keyspace_name = 'system_virtual_schema' AND table_name = 'tables';
--> keyspace_name text | table_name text | column_name text | clustering_order text | column_name_bytes blob | kind text | position int | type text
--> 'system_virtual_schema' | 'tables' | 'comment' | 'none' | 0x636f6d6d656e74 | 'regular' | -1 | 'text'
--> 'system_virtual_schema' | 'tables' | 'keyspace_name' | 'none' | 0x6b657973706163655f6e616d65 | 'partition_key' | 0 | 'text'
--> 'system_virtual_schema' | 'tables' | 'table_name' | 'asc' | 0x7461626c655f6e616d65 | 'clustering' | 0 | 'text'
SELECT * FROM system_traces.sessions WHERE session_id = 123e4567-e89b-42d3-a456-426614174000;
--> session_id uuid | client inet | command text | coordinator inet | coordinator_port int | duration int | parameters map<text, text> | request text | started_at timestamp
SELECT * FROM system_traces.events WHERE session_id = 123e4567-e89b-42d3-a456-426614174000;
--> session_id uuid | event_id timeuuid | activity text | source inet | source_elapsed int | source_port int | thread text
