#include "query/write/mutation_builder.h"

#include "query/write/indexed_values.h"

namespace sibila::query {
namespace {

void add_deletions(model::Mutation& mutation, std::span<const model::SliceView> slices,
                   model::Deletion deletion) {
  for (const model::SliceView& slice : slices) {
    if (slice.start.empty() && slice.end == model::Slice().end) {
      mutation.deletion = std::max(mutation.deletion.value_or(deletion), deletion);
    } else {
      mutation.ranges.push_back({slice, deletion});
    }
  }
}

}  // namespace

Result<> MutationBuilder::add(const BoundWrite& write, const Lookup& stored) {
  if (write.rows && write.rows->empty()) return {};
  const Timestamp timestamp = conditional_ ? timestamp_ : write.timestamp.value_or(timestamp_);
  const Moment moment{
      {timestamp, write.ttl, write.ttl > 0 ? now_ + write.ttl : model::kNeverExpires}, now_, list_order_};
  // What a conditional batch writes outlives its own deletions of ranges and partitions, but not of rows.
  const bool deletes_wide = write.deleted_slices || write.table->clustering_size == 0;
  const model::Deletion deletion{conditional_ && deletes_wide ? timestamp - 1 : timestamp, now_};
  for (const BytesView key : write.partition_keys) {
    model::Mutation& mutation = mutation_for(write.table, key);
    if (mutation.rows.empty() && write.rows)
      mutation.rows.reserve(write.rows->size() + (write.sets_statics ? 1 : 0));
    if (write.deleted_slices && !write.deleted_slices->empty() && !write.deletes_rows)
      return invalid("Range deletions are not supported for specific columns");
    if (write.deleted_slices) add_deletions(mutation, *write.deleted_slices, deletion);
    // As in Cassandra, an append to a static list or a step of a static counter is made once for each row.
    for (std::size_t i = 0; write.sets_statics && i < (write.rows ? write.rows->size() : 1); ++i) {
      begin_row(mutation).is_static = true;
      TRY(finish_row(mutation, write, moment, write.reads_first ? stored(key, nullptr) : nullptr));
    }
    if (!write.rows) continue;
    for (const model::ClusteringView& clustering : *write.rows) {
      model::RowWrite& row = begin_row(mutation);
      row.clustering = clustering;
      if (write.marks_rows) row.marker = moment.stamp;
      if (write.deletes_rows) row.deletion = deletion;
      TRY(finish_row(mutation, write, moment, write.reads_first ? stored(key, &clustering) : nullptr));
    }
  }
  return {};
}

model::RowWrite& MutationBuilder::begin_row(model::Mutation& mutation) {
  mutation.rows.push_back({.cells = std::pmr::vector<model::CellWrite>(&scratch_)});
  return mutation.rows.back();
}

Result<> MutationBuilder::finish_row(model::Mutation& mutation, const BoundWrite& write, const Moment& moment,
                                     const model::RowView* stored) {
  model::RowWrite& row = mutation.rows.back();
  row.cells.reserve(write.changes.size());
  for (const Change& change : write.changes) {
    if ((change.column->kind == schema::ColumnKind::kStatic) != row.is_static) continue;
    TRY(append_cells(row.cells, change, moment, stored, scratch_));
  }
  TRY(check_indexed_values(*write.table, row));
  if (!row.marker && !row.deletion && row.cells.empty()) mutation.rows.pop_back();
  return {};
}

model::Mutation& MutationBuilder::mutation_for(const schema::TablePtr& table, BytesView partition_key) {
  for (model::Mutation& early : std::span(mutations_).first(std::min(mutations_.size(), kSearchedInTurn))) {
    if (early.partition_key == partition_key && early.table->generation == table->generation) return early;
  }
  if (mutations_.size() >= kSearchedInTurn) {
    const auto [entry, is_new] =
        positions_.try_emplace({table->generation, partition_key}, mutations_.size());
    if (!is_new) return mutations_[entry->second];
  }
  mutations_.push_back({.table = table,
                        .partition_key = partition_key,
                        .ranges = std::pmr::vector<model::RangeDeletion>(&scratch_),
                        .rows = std::pmr::vector<model::RowWrite>(&scratch_)});
  return mutations_.back();
}

}  // namespace sibila::query
