#include "replica/vectors/allowed_rows.h"

#include "replica/vectors/layout.h"
#include "store/merge/cursor.h"

namespace sibila::replica {

std::unique_ptr<AllowedRows> AllowedRows::of(const model::Read& read, bool is_index_built) {
  const auto make = [&](store::TableId source, const store::Key& lower, const store::Key& upper) {
    return std::unique_ptr<AllowedRows>(
        new AllowedRows(read, source, store::Position(lower), store::Position(upper)));
  };
  if (const auto* keys = std::get_if<model::PartitionKeys>(&read.partitions)) {
    const store::Key partition = store::hashed_key(keys->front());
    return make(read.table->generation, partition.with(row_place(read.slices.front().start)),
                partition.with(row_place(read.slices.back().end)));
  }
  if (!is_index_built || leads_to_partitions(*read.table->find_column(read.index->column))) return nullptr;
  const IndexRange range = index_range(read);
  return make(read.index->generation, range.lower.key(), range.upper.key());
}

Result<> AllowedRows::collect(store::Snapshot& snapshot, std::size_t keys) {
  if (is_complete_) return {};
  const model::Projection no_cells;
  store::Cursor cursor(snapshot, source_, &no_cells);
  TRY(cursor.open(next_.key(), upper_.key()));
  for (std::size_t seen = keys_seen_; cursor.is_valid(); ++seen) {
    if (seen >= keys) {
      next_ = cursor.key();
      keys_seen_ = seen;
      return {};
    }
    const store::Key& key = cursor.key();
    const Seconds live_until = TRY(cursor.record())->live_until();
    if (live_until <= read_.now) {
      TRY(cursor.pass_dead(read_.now));
      continue;
    }
    hashes.insert(source_ == read_.table->generation
                      ? hash_of_row(row_name(key.with(TRY(place_in(*read_.table, key.suffix)))))
                      : hash_of_row(flat_target_of(key.suffix, live_until)));
    TRY(cursor.next());
  }
  is_complete_ = true;
  return {};
}

}  // namespace sibila::replica
