#pragma once

#include <optional>
#include <vector>

#include "replica/candidates.h"
#include "replica/partition_scan.h"

namespace sibila::replica {

/// One read of one snapshot: finds the partitions by key, by token or through an index.
class Scan {
 public:
  /// Without `use_index`, the read's index is not built yet and every row is tested.
  Scan(const model::Read& read, model::RowSink& sink, store::Snapshot& snapshot, bool use_index);

  /// Reads about `budget` keys; true once the read is complete. After false, or a failure because it would
  /// have blocked, it goes on where it stopped.
  Result<bool> run(std::size_t budget);

  /// Whether it reads each page only once.
  bool is_one_pass() const;
  std::size_t keys_read() const { return partition_.keys_read; }
  std::vector<SuspectEntry> suspects;

 private:
  using Outcome = PartitionScan::Outcome;

  void skip_earlier_pages();
  Result<Outcome> by_keys(const model::PartitionKeys& keys);
  /// These take the rest of [lower_, upper_).
  Result<Outcome> by_tokens();
  Result<Outcome> by_index_value();
  Result<Outcome> by_index_range();
  Result<Outcome> by_candidates();
  /// Reads the row or partition that an index entry leads to.
  Result<Outcome> visit(const store::Key& entry, const store::Key& target);

  const model::Read& read_;
  store::Snapshot& snapshot_;
  PartitionScan partition_;
  std::size_t next_key_ = 0;
  bool has_range_ = false;
  store::Position lower_;
  store::Position upper_;
  std::unique_ptr<IndexRange> index_;
  std::unique_ptr<Candidates> candidates_;
  std::size_t candidates_used_ = 0;
  /// Keys in each side's turn of the race in by_index_range().
  std::size_t turn_ = 64;
};

}  // namespace sibila::replica
