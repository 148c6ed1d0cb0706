#pragma once

#include <span>
#include <unordered_map>
#include <utility>

#include "model/mutation.h"
#include "replica/dead.h"
#include "replica/forecast.h"
#include "replica/metadata.h"
#include "replica/patch.h"
#include "replica/record.h"
#include "replica/unswept.h"
#include "storage/merge_counts.h"

namespace sibila::replica {

/// Turns mutations into changes of the store. For jobs of the writer only.
class Applier {
 public:
  Applier(Unswept& unswept, Bytes shard_id) : unswept_(unswept), shard_id_(std::move(shard_id)) {}

  /// No two of the mutations may be for one partition.
  Result<> apply(Edit& edit, const Catalog& catalog, std::span<const model::Mutation> mutations);

  struct Leading {
    BytesView shard_id;
    Patch shards;  ///< What the other replicas need.
  };
  /// With `leading`, this node leads the patch's increments.
  Result<> apply(Edit& edit, const Catalog& catalog, const Patch& patch, Leading* leading);

  /// Call it before burying anything of that table.
  void note_dead(schema::Generation table) { has_dead_[table] = true; }
  void forget(schema::Generation table);
  /// How many records and deletions were written since the last call.
  std::uint64_t take_keys_written() { return std::exchange(keys_written_, 0); }

  /// Of live keys by when they die, and of dead ones by when they did.
  Forecast expiries;
  Forecast deaths;
  /// Hears of a row whose collections have been overwritten many times, which leaves their old elements.
  std::function<void(KeyRange)> on_overwritten = [](const KeyRange&) {};

 private:
  class Partition;

  Result<DeadPartition> delete_rows(Edit& edit, const schema::Table& table, BytesView prefix,
                                    const DeletionList& deletions);
  Result<bool> has_dead(Edit& edit, schema::Generation table);

  Unswept& unswept_;
  Bytes shard_id_;
  /// Writes to a table without any dead are blind.
  std::unordered_map<schema::Generation, bool> has_dead_;
  storage::MergeCounts overwrites_;
  std::uint64_t keys_written_ = 0;
  Record record_;
  Bytes encoded_;
};

}  // namespace sibila::replica
