#pragma once

#include <boost/unordered/unordered_flat_set.hpp>

#include "replica/index.h"

namespace sibila::replica {

/// The rows that a read's partition or its index lets through, found without reading any: all that pass its
/// filter, and perhaps others. They are collected a piece at a time, since they may prove too many to be
/// worth it.
class AllowedRows {
 public:
  /// Null if the read has neither. `read` must outlive it.
  static std::unique_ptr<AllowedRows> of(const model::Read& read, bool is_index_built);

  /// Until it has seen that many keys in all, or the last. After a failure it may be called again.
  Result<> collect(store::Snapshot& snapshot, std::size_t keys);
  bool is_complete() const { return is_complete_; }
  std::size_t keys_seen() const { return keys_seen_; }

  /// Each is a hash_of_row().
  boost::unordered_flat_set<std::uint64_t> hashes;

 private:
  AllowedRows(const model::Read& read, store::TableId source, store::Position lower, store::Position upper)
      : read_(read), source_(source), next_(std::move(lower)), upper_(std::move(upper)) {}

  const model::Read& read_;
  /// The table, or its index.
  const store::TableId source_;
  store::Position next_;
  const store::Position upper_;
  std::size_t keys_seen_ = 0;
  bool is_complete_ = false;
};

}  // namespace sibila::replica
