#pragma once

#include "model/read.h"
#include "store/store.h"

namespace sibila::replica {

/// The first few rows of the first few partitions that a replica has of a table. Tokens are hashes, so those
/// partitions are a fair sample, and the last token says how densely the others lie.
struct SizeSample {
  std::int64_t partitions = 0;
  /// Of the keys and values, before compression.
  std::int64_t bytes = 0;
  /// As the store counts them: rows, and elements of collections.
  std::int64_t entries = 0;
  /// Whether some partition has more rows than were read.
  bool is_cut = false;
  /// Nothing if no partition follows.
  std::optional<ring::Token> last_token;
};

/// Of its segments and those of its indexes.
std::uint64_t bytes_on_disk(const schema::Table& table, const store::Usage& usage);

Result<SizeSample> sample_sizes(store::Snapshot& snapshot, const schema::TablePtr& table, Seconds now);

}  // namespace sibila::replica
