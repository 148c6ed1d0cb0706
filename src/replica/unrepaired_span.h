#pragma once

#include "model/read.h"
#include "store/batch.h"

namespace sibila::replica {

/// Says where a member may hold writes that another replica lacks: in those tokens of a table, with write
/// times from `since` on. It is a key of Section::kUnrepaired, with no value, so storing one reads nothing
/// and replaces no other.
struct UnrepairedSpan {
  static Result<UnrepairedSpan> from_key(BytesView key);
  /// It starts with the table, and has no other useful order.
  Bytes key() const;

  schema::Generation table = 0;
  model::TokenRange tokens;
  /// A round of repair covers the spans from before the epoch at which it starts to compare.
  std::uint64_t epoch = 0;
  Timestamp since = store::kNoTimestamp;
};

/// Takes what is left of the reader's partition, and gives the least write time there.
Timestamp take_earliest_write(store::BatchReader& reader);

}  // namespace sibila::replica
