#pragma once

#include "replica/keys.h"
#include "replica/patch.h"
#include "store/version.h"

/// A replica's whole state over some keys, live and dead together.
namespace sibila::replica {

struct Excerpt {
  Patch patch;
  /// It covers the keys before this one, which never falls inside a row.
  Bytes reached;
  std::size_t keys = 0;
};

/// The start of `range`, up to about `budget` keys or `byte_budget` bytes. Deletions are cut to fit it.
Result<Excerpt> read_excerpt(store::Snapshot& snapshot, const schema::Table& table, const KeyRange& range,
                             std::size_t budget, std::size_t byte_budget);

/// Takes out of `patch` what lies before `key`, which is where some excerpt ended.
Patch take_before(Patch& patch, BytesView key);

/// Adds the row with that key, and the whole of the newest deletion that covers it.
Result<> add_row_state(store::Snapshot& snapshot, BytesView row_key, Patch& patch);

}  // namespace sibila::replica
