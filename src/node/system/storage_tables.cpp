// What this node stores, in Cassandra's columns. Its SSTables are our segments.

#include "node/system/tables.h"
#include "query/explain/explain.h"
#include "replica/size_sample.h"
#include "replica/vectors/status.h"
#include "store/largest_partition.h"
#include "types/scalar.h"
#include "types/uuid.h"

namespace sibila::node {
namespace {

Bytes encode_count(std::uint64_t number) {
  return types::encode_bigint(static_cast<std::int64_t>(number));
}

ComputedRow row_of_size(const schema::Table& table, std::uint64_t bytes) {
  constexpr std::uint64_t kMebibyte = 1 << 20;
  return {{"keyspace_name", table.keyspace},
          {"table_name", table.name},
          {"mebibytes", encode_count((bytes + kMebibyte - 1) / kMebibyte)}};
}

ComputedRows disk_usage_rows(SystemState& state) {
  const store::Usage usage = state.router.replica().usage();
  ComputedRows rows;
  for (const schema::TablePtr& table : stored_tables(*state.router.schema()))
    rows.push_back(row_of_size(*table, replica::bytes_on_disk(*table, usage)));
  return rows;
}

Result<ComputedRows> largest_partition_rows(SystemState& state, const model::Read& read,
                                            store::Snapshot& snapshot) {
  const auto* wanted = std::get_if<model::PartitionKeys>(&read.partitions);
  snapshot.access.is_worth_caching = false;
  ComputedRows rows;
  for (const schema::TablePtr& table : stored_tables(*state.router.schema())) {
    const Bytes key = ring::compose_partition_key(std::array<BytesView, 2>{table->keyspace, table->name});
    if (table->is_ledger() || (wanted != nullptr && std::ranges::count(*wanted, key) == 0)) continue;
    const store::PartitionSize largest = TRY(store::largest_partition(snapshot, table->generation));
    ComputedRow& row = rows.emplace_back(row_of_size(*table, largest.bytes));
    if (largest.bytes > 0) row["partition_key"] = query::describe_partition(*table, largest.key);
  }
  return rows;
}

ComputedRows compaction_rows(SystemState& state) {
  const std::vector<schema::TablePtr> tables = stored_tables(*state.router.schema());
  ComputedRows rows;
  for (const store::Compaction& task : state.router.replica().compactions()) {
    const auto owner = std::ranges::find_if(tables, [&](const schema::TablePtr& table) {
      return table->generation == task.table ||
             std::ranges::count(table->indexes, task.table, &schema::Index::generation) > 0;
    });
    if (owner == tables.end()) continue;
    const std::uint64_t done = task.bytes - std::min(task.bytes_left, task.bytes);
    rows.push_back({{"keyspace_name", (*owner)->keyspace},
                    {"table_name", (*owner)->name},
                    {"task_id", types::make_timeuuid(task.started_at, task.id)},
                    {"completion_ratio",
                     types::encode_double(static_cast<double>(done) / static_cast<double>(task.bytes))},
                    {"kind", "compaction"},
                    {"progress", encode_count(done)},
                    {"sstables", types::encode_int(static_cast<std::int32_t>(task.segments_left))},
                    {"total", encode_count(task.bytes)},
                    {"total_compressed", encode_count(task.bytes)},
                    {"unit", "bytes"}});
  }
  return rows;
}

ComputedRow row_of_index(const schema::Table& table, const schema::Index& index) {
  return {{"keyspace_name", table.keyspace},
          {"index_name", index.name},
          {"table_name", table.name},
          {"column_name", table.find_column(index.column)->name}};
}

ComputedRows attached_index_rows(SystemState& state) {
  ComputedRows rows;
  for (const schema::TablePtr& table : stored_tables(*state.router.schema())) {
    for (const schema::Index& index : table->indexes) {
      if (!index.storage_attached) continue;
      ComputedRow& row = rows.emplace_back(row_of_index(*table, index));
      row["is_building"] = types::encode_boolean(!state.router.replica().is_built(index));
      // Until it is built, its queries test every row.
      row["is_queryable"] = types::encode_boolean(true);
    }
  }
  return rows;
}

Result<ComputedRows> vector_index_rows(SystemState& state, const model::Read&, store::Snapshot& snapshot) {
  replica::Replica& replica = state.router.replica();
  ComputedRows rows;
  for (const schema::TablePtr& table : stored_tables(*state.router.schema())) {
    for (const schema::Index& index : table->indexes) {
      if (!replica::has_graphs(*table, index)) continue;
      ComputedRow& row = rows.emplace_back(row_of_index(*table, index));
      // Nobody may read an index while it is being built.
      if (!replica.is_built(index)) continue;
      snapshot = replica.snapshot();
      const replica::VectorIndexStatus status =
          TRY(replica::status_of(snapshot, replica.graphs(), index.generation));
      row["vectors"] = encode_count(status.vectors);
      row["removed"] = encode_count(status.removed);
      row["waiting_rows"] = encode_count(status.waiting_rows);
      row["graphs"] = encode_count(status.graphs);
      row["bytes"] = encode_count(status.bytes);
      row["loaded_bytes"] = encode_count(status.loaded_bytes);
    }
  }
  return rows;
}

}  // namespace

std::vector<VirtualTable> storage_tables() {
  return {
      {.keyspace = "system_views",
       .name = "disk_usage",
       .definition = R"(
         (keyspace_name text, table_name text, mebibytes bigint, PRIMARY KEY ((keyspace_name, table_name)))
         WITH comment = 'the segments of each table and of its indexes')",
       .read = at_once(disk_usage_rows)},
      {.keyspace = "system_views",
       .name = "max_partition_size",
       .definition = R"(
         (keyspace_name text, table_name text, mebibytes bigint, partition_key text,
         PRIMARY KEY ((keyspace_name, table_name)))
         WITH comment = 'the partition of each table that takes most of the disk')",
       .read = from_store(largest_partition_rows)},
      {.keyspace = "system_views",
       .name = "sstable_tasks",
       .definition = R"(
         (keyspace_name text, table_name text, task_id timeuuid, completion_ratio double, kind text, progress bigint,
         sstables int, total bigint, total_compressed bigint, unit text,
         PRIMARY KEY (keyspace_name, table_name, task_id))
         WITH comment = 'the compactions that are at work')",
       .read = at_once(compaction_rows)},
      {.keyspace = "system_views",
       .name = "sai_column_indexes",
       .definition = R"(
         (keyspace_name text, index_name text, column_name text, is_building boolean, is_queryable boolean,
         table_name text, PRIMARY KEY (keyspace_name, index_name)))",
       .read = at_once(attached_index_rows)},
      {.keyspace = "system_views",
       .name = "vector_indexes",
       .definition = R"(
         (keyspace_name text, index_name text, table_name text, column_name text, vectors bigint, removed bigint,
         waiting_rows bigint, graphs bigint, bytes bigint, loaded_bytes bigint,
         PRIMARY KEY (keyspace_name, index_name))
         WITH comment = 'the graphs of each index of vectors, and the rows that are not in them yet')",
       .read = from_store(vector_index_rows)},
  };
}

}  // namespace sibila::node
