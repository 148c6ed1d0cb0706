#pragma once

#include <map>

#include "replica/index.h"

namespace sibila::replica {

/// The first rows, in the table's order, that a range of an index leads to. A range has its entries in the
/// order of their values, so all of them must be read to know which rows come first; but only the first few
/// are kept.
class Candidates {
 public:
  /// Of the rows from `lower` on. `read`, which names the index, and `range` must outlive it. It keeps more
  /// if earlier ones were not enough.
  Candidates(const model::Read& read, const IndexRange& range, const store::Key& lower,
             const store::Key& upper, std::size_t used_before);

  /// Reads up to that many more entries, and adds them to `keys_read`. After a failure it may be called
  /// again.
  Result<> collect(store::Snapshot& snapshot, std::size_t entries, std::size_t& keys_read);
  bool is_collected() const { return is_collected_; }

  /// By their rows' keys: one entry that leads to each.
  struct ByKey {
    bool operator()(const store::Position& a, const store::Position& b) const { return a.key() < b.key(); }
  };
  std::map<store::Position, store::Position, ByKey> rows;
  /// If it had to leave rows out, the first of them.
  std::optional<store::Position> cut_at;

 private:
  void add(store::Position row, const store::Key& entry);

  const model::Read& read_;
  const IndexRange& range_;
  const store::Position lower_;
  const store::Position upper_;
  const std::size_t most_bytes_;
  std::size_t bytes_ = 0;
  store::Position next_;
  bool is_collected_ = false;
};

}  // namespace sibila::replica
