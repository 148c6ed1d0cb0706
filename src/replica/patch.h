#pragma once

#include <map>

#include "model/mutation.h"
#include "model/row_view.h"
#include "replica/deletion_list.h"
#include "store/record.h"

/// Data as it travels between nodes: a write, or what a replica holds. Merging one in twice changes nothing.
namespace sibila::replica {

struct PartitionPatch {
  DeletionList deletions;
  /// Encoded records, by what follows the partition's prefix in their keys.
  std::map<Bytes, Bytes, std::less<>> records;

  Result<> merge_record(BytesView suffix, BytesView record);
  bool operator==(const PartitionPatch&) const = default;
};

/// By the partitions' prefixes, which name their tables' generations and their tokens.
using Patch = std::map<Bytes, PartitionPatch, std::less<>>;

/// What a cluster has agreed may be forgotten. By default, nothing.
struct Horizons {
  /// What expires by this second may lose its value.
  Seconds expired = std::numeric_limits<Seconds>::min() / 2;
  /// Every replica knows of all that died before this second.
  Seconds repaired = std::numeric_limits<Seconds>::min() / 2;

  Seconds purge_before(const schema::Table& table) const {
    return std::min(repaired, expired - table.purge_grace());
  }
};

Result<> merge_into(Patch& patch, const Patch& other);

/// Leaves out what is hidden, dropped or past the horizons, so that replicas which have had the same writes
/// give the same bytes, whatever each has compacted.
Result<> normalise(Patch& patch, const schema::Table& table, Horizons horizons);

/// The cells and the deletions of `whole` that `own` does not have as they are. Both are normalised.
Result<PartitionPatch> lacking_in(const PartitionPatch& own, const PartitionPatch& whole);

/// A patch is encoded as a batch of the store is (store/batch.h), so they may be joined end to end.
void append_partition(Bytes& out, BytesView prefix, const PartitionPatch& partition);
Bytes encode_patch(const Patch& patch);
Result<Patch> decode_patch(BytesView encoded);

/// The row with that clustering key if it is live; or else a static-only row if the statics are.
Result<std::optional<model::RowCopy>> live_row(const schema::Table& table, const Patch::value_type& partition,
                                               std::optional<BytesView> clustering_key, Seconds now,
                                               bool shows_marker = false);

}  // namespace sibila::replica
