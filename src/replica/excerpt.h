#pragma once

#include "replica/keys.h"
#include "replica/patch.h"
#include "replica/writer.h"

/// A replica's whole state over some keys, live and dead together.
namespace sibila::replica {

struct Excerpt {
  Patch patch;
  /// It covers the keys before this one, which never falls inside a row.
  Bytes reached;
  std::size_t keys = 0;
};

/// The start of `range`, up to about `budget` keys or `byte_budget` bytes. Deletions are cut to fit it.
Result<Excerpt> read_excerpt(storage::View& view, const schema::Table& table, const KeyRange& range,
                             std::size_t budget, std::size_t byte_budget);

/// Takes out of `patch` what lies before `key`, which is where some excerpt ended.
Patch take_before(Patch& patch, BytesView key);

/// Adds the row with that key, and the whole of any deletion that covers it.
Result<> add_row_state(storage::View& view, BytesView row_key, Patch& patch);

/// Erases up to `budget` keys of a range that the node no longer holds, and moves `range.lower` past them.
Result<> erase_some(Edit& edit, storage::Family family, KeyRange& range, std::size_t budget);

}  // namespace sibila::replica
