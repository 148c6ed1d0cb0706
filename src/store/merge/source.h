#pragma once

#include "disk/file_system.h"
#include "model/projection.h"
#include "store/segment/segment.h"

/// What a Cursor asks of each memtable and each run.
namespace sibila::store {

class Deletions;
class LiveRows;
class TreeCursor;

/// The keys in [lower, upper) of one table, and how they are read. Sources refer to their cursor's.
struct Extent {
  TableId table = 0;
  Position lower;
  Position upper;
  bool is_one_partition = false;
  /// Only within one partition.
  bool backwards = false;
  std::uint64_t partition_hash = 0;
  /// Pages whose write times are all before this are passed unread.
  Timestamp written_since = kNoTimestamp;
  disk::Access* access = nullptr;
  const model::Projection* wanted = nullptr;
};

/// What a reader cannot see: all that was written up to a deletion, and all that has expired.
struct Hidden {
  bool covers(Timestamp latest_write, Seconds live_until) const {
    return latest_write <= deleted_at || live_until <= now;
  }

  Timestamp deleted_at = kNoTimestamp;
  Seconds now = kNeverLive;
  /// Skipping forwards past this key is of no use.
  Key until = kLastKey;
};

/// Entries in the order of their keys, or in reverse. It may go past the end of its extent.
class Source {
 public:
  virtual ~Source() = default;

  /// Goes to the first key from `target` on; backwards, to the last key before it.
  virtual Result<> seek(const Key& target) = 0;
  /// Turns an estimate into the entry at or beyond it, if there is one.
  virtual Result<> resolve() { return {}; }
  /// For copying. If its entry is the first of a page: that page and its segment, and otherwise nulls.
  virtual std::pair<const Segment*, const Page*> page_ahead() const { return {}; }
  /// Goes to the last entry of that page.
  virtual void go_to_end_of_page() {}

  // These require an entry.

  virtual Result<> next() = 0;
  /// Passes entries that summaries show to be hidden. It may pass none.
  virtual Result<> skip(const Hidden& hidden) = 0;
  /// Forwards only. If deletions are seen to hide the entries right after this one, it goes to the last of
  /// those, within the partition and below `limit`. Gives whether it has moved.
  virtual bool move_to_last_deleted(BytesView /*limit*/, Deletions& /*deletions*/) { return false; }
  /// The record lasts until the source moves.
  virtual Result<> load(Record& record) = 0;
  /// Offers `rows` its entries from the current one on, within the partition and for as long as their
  /// suffixes are below `limit`; backwards, not below it. It does not move.
  virtual void load_live_rows(BytesView limit, LiveRows& rows) = 0;
  /// Goes to that one of the rows that it has just loaded, or found to be hidden.
  virtual void move_to_nth_row(std::size_t index) = 0;

  bool is_valid = false;
  /// If set, `key` is only a bound that the next entry does not come before. So a read that ends earlier
  /// opens no page of this source.
  bool is_estimate = false;
  Key key;
};

/// Deletions that do not overlap, in order, whichever way their extent is read.
class DeletionSource {
 public:
  virtual ~DeletionSource() = default;

  /// The first that ends after `key`, though it may be cut to start there. False if there is none. It need
  /// not look past the end of its extent.
  virtual Result<bool> find(const Key& key, Fragment& found) = 0;
  /// How many of the `most` entries after the cursor's, which are in its page and its partition, it can
  /// quickly show to be hidden, one after another. It may say too few.
  virtual std::size_t count_hidden(const TreeCursor& /*rows*/, std::size_t /*most*/) { return 0; }
};

}  // namespace sibila::store
