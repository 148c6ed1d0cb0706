#include "query/write/bound_write.h"

#include "query/write/indexed_size.h"

namespace sibila::query {
namespace {

/// Adds the write's changes to `row`, and that to `mutation` unless it stays empty.
Result<> add_row(model::Mutation& mutation, model::RowWrite row, const BoundWrite& write,
                 const Moment& moment, const model::RowView* stored) {
  row.cells.reserve(write.changes.size());
  for (const Change& change : write.changes) {
    if ((change.column->kind == schema::ColumnKind::kStatic) != row.is_static) continue;
    TRY(append_cells(row.cells, change, moment, stored));
  }
  TRY(check_indexed_sizes(*write.table, row));
  if (row.marker || row.deletion || !row.cells.empty()) mutation.rows.push_back(std::move(row));
  return {};
}

void add_deletions(model::Mutation& mutation, std::span<const model::Slice> slices,
                   model::Deletion deletion) {
  for (const model::Slice& slice : slices) {
    if (slice.start.empty() && slice.end == model::Slice().end) {
      mutation.deletion = std::max(mutation.deletion.value_or(deletion), deletion);
    } else {
      mutation.ranges.push_back({slice, deletion});
    }
  }
}

}  // namespace

Result<> Mutations::add(const BoundWrite& write, const Lookup& stored) {
  if (write.rows && write.rows->empty()) return {};
  const Timestamp timestamp = conditional_ ? timestamp_ : write.timestamp.value_or(timestamp_);
  const Moment moment{
      {timestamp, write.ttl, write.ttl > 0 ? now_ + write.ttl : model::kNeverExpires}, now_, list_order_};
  // What a conditional batch writes outlives its own deletions of ranges and partitions, but not of rows.
  const bool deletes_wide = write.deleted_slices || write.table->clustering_size == 0;
  const model::Deletion deletion{conditional_ && deletes_wide ? timestamp - 1 : timestamp, now_};
  for (const Bytes& key : write.partition_keys) {
    model::Mutation& mutation = mutation_for(write.table, key);
    if (write.deleted_slices && !write.deleted_slices->empty() && !write.deletes_rows)
      return invalid("Range deletions are not supported for specific columns");
    if (write.deleted_slices) add_deletions(mutation, *write.deleted_slices, deletion);
    // As in Cassandra, an append to a static list or a step of a static counter is made once for each row.
    for (std::size_t i = 0; write.sets_statics && i < (write.rows ? write.rows->size() : 1); ++i) {
      TRY(add_row(mutation, {.is_static = true}, write, moment,
                  write.reads_first ? stored(key, nullptr) : nullptr));
    }
    if (!write.rows) continue;
    for (const model::Clustering& clustering : *write.rows) {
      model::RowWrite row{.clustering = clustering};
      if (write.marks_rows) row.marker = moment.stamp;
      if (write.deletes_rows) row.deletion = deletion;
      TRY(add_row(mutation, std::move(row), write, moment,
                  write.reads_first ? stored(key, &clustering) : nullptr));
    }
  }
  return {};
}

model::Mutation& Mutations::mutation_for(const schema::TablePtr& table, const Bytes& partition_key) {
  for (model::Mutation& early : std::span(mutations_).first(std::min(mutations_.size(), kSearchedInTurn))) {
    if (early.partition_key == partition_key && early.table->generation == table->generation) return early;
  }
  if (mutations_.size() >= kSearchedInTurn) {
    const auto [entry, is_new] =
        positions_.try_emplace({table->generation, partition_key}, mutations_.size());
    if (!is_new) return mutations_[entry->second];
  }
  return mutations_.emplace_back(table, partition_key);
}

}  // namespace sibila::query
