#pragma once

#include <map>
#include <span>
#include <vector>

#include "store/batch.h"
#include "store/segment/segment.h"

namespace sibila::store::trials {

/// What a store must hold, kept in the plainest way: every entry in a map, every deletion in a list, and
/// nothing ever purged.
class Model {
 public:
  struct ByKey {
    bool operator()(const Position& a, const Position& b) const { return a.key() < b.key(); }
  };
  /// Encoded, each with all its versions merged.
  using Records = std::map<Position, Bytes, ByKey>;

  void apply(const Batch& batch);
  void drop_partitions(TableId table, std::span<const model::TokenRange> ranges);

  const Records& records(TableId table) const { return table_or_empty(table).records; }
  std::optional<model::Deletion> newest_deletion(TableId table, const Key& key) const;
  /// Without what deletions hide. It points into the model.
  Record record(TableId table, const Key& key) const;

 private:
  struct Table {
    Records records;
    /// By the start of their partition.
    std::map<Position, std::vector<Fragment>, ByKey> deletions;
  };

  const Table& table_or_empty(TableId table) const;

  std::map<TableId, Table> tables_;
};

}  // namespace sibila::store::trials
