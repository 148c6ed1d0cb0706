#pragma once

#include <compare>
#include <functional>

#include "schema/table.h"
#include "store/batch.h"

/// A change is one event of a table's change stream: a partition of a store::Batch that has one deletion, or
/// the records of one row, or nothing. With nothing, it says that a TRUNCATE has begun that generation.
namespace sibila::replica {

/// Made from a change's bytes alone, so all the replicas give one write the same id.
struct ChangeId {
  static constexpr std::size_t kSize = 24;

  /// Requires a well-formed change.
  static ChangeId of(BytesView change);
  /// Requires kSize bytes.
  static ChangeId decode(BytesView bytes);
  Bytes encode() const;
  /// The two halves of the hash, which are all that a reader is shown.
  Bytes hash() const { return big_endian(high) + big_endian(low); }

  auto operator<=>(const ChangeId&) const = default;

  /// It comes first so that the ids of recent changes lie together in the store.
  Timestamp write_time = 0;
  std::uint64_t high = 0;
  std::uint64_t low = 0;
};

/// Gives the changes of one well-formed partition of a batch. They are the same for any encoding of the same
/// write: as its coordinator sends it, as a counter's leader stores it, or as the batch log replays it.
Result<> split_into_changes(const schema::Table& table, BytesView partition,
                            const std::function<void(BytesView change)>& take);

Bytes truncation_change(schema::Generation begun);

/// Refuses what no node with this version of the table could have logged, in any generation.
Result<> check_change(const schema::Table& table, BytesView change);

}  // namespace sibila::replica
