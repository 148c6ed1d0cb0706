#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "schema/table.h"
#include "store/key.h"
#include "store/record.h"

namespace sibila::store {

/// For the tokens up to `last`, from where the one before it ends.
struct RangeHorizon {
  ring::Token last = ring::kMaxToken;
  Seconds purge_before = kNeverLive;
};

/// What flushes and compactions may forget of one table. By default, only what later writes hide.
struct Retention {
  /// The earliest and the latest second before which the dead may go, among those tokens.
  std::pair<Seconds, Seconds> purge_before_in(ring::Token first, ring::Token last) const;
  Seconds purge_before_at(ring::Token token) const {
    return ranges.empty() ? purge_before : purge_before_in(token, token).first;
  }

  /// Of a CQL table, whose suffixes are places. Null for an index, and for a table of keys and values.
  schema::TablePtr table;
  /// What expires by this second may lose its value.
  Seconds expired = kNeverLive;
  /// Tombstones and expired cells that died before this second may go, unless they still hide something.
  Seconds purge_before = kNeverLive;
  /// It is being filled and nobody reads it yet, so merging its runs can wait. Purging need not: a build
  /// erases nothing, and an entry's expiry is in its key, so no later part can revive one that was purged.
  bool is_loading = false;
  /// Where later ones may go too. They ascend.
  std::vector<RangeHorizon> ranges;
};

/// Called on any thread. Nothing means that the table has been dropped, and that nobody will ask for it
/// again.
using RetentionOf = std::function<std::optional<Retention>(TableId)>;

}  // namespace sibila::store
