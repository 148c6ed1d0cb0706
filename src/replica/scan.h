#pragma once

#include <optional>
#include <vector>

#include "replica/index.h"
#include "replica/partition_scan.h"

namespace sibila::replica {

/// One read of one view: finds the partitions by key, by token or through an index.
class Scan {
 public:
  /// Without `use_index`, the read's index is not built yet and every row is tested.
  Scan(const model::Read& read, model::RowSink& sink, storage::View& view, const Unswept* unswept,
       bool use_index);

  /// Reads about `budget` keys; true once the read is complete. After false or a cold view, it goes on where
  /// it stopped.
  Result<bool> run(std::size_t budget);

  std::size_t keys_read() const { return partition_.keys_read; }
  Waste& waste() { return partition_.waste; }

 private:
  using Outcome = PartitionScan::Outcome;

  Result<Outcome> by_keys(const model::PartitionKeys& keys);
  /// These three take the rest of `range_`.
  Result<Outcome> by_tokens();
  Result<Outcome> by_index_value();
  Result<Outcome> by_index_range();
  Result<Outcome> by_index();
  /// Reads the row or partition that an index entry points at.
  Result<Outcome> visit(BytesView entry, BytesView target);
  /// False if there are too many.
  Result<bool> collect_candidates();

  const model::Read& read_;
  storage::View& view_;
  PartitionScan partition_;
  std::size_t next_key_ = 0;
  std::optional<KeyRange> range_;  ///< Of the table's keys.
  std::optional<IndexRange> index_;
  /// The targets in the index's range and their entries, by descending target.
  std::optional<std::vector<std::pair<Bytes, Bytes>>> candidates_;
};

}  // namespace sibila::replica
