#pragma once

#include <algorithm>
#include <limits>
#include <memory>
#include <optional>
#include <vector>

#include "base/bytes.h"
#include "base/result.h"
#include "model/mutation.h"
#include "model/soundness.h"
#include "store/counter.h"

/// The stored value of a row, or of one element of a multi-cell column, and how two versions merge.
namespace sibila::store {

/// Below every write time that a statement may give.
inline constexpr Timestamp kNoTimestamp = std::numeric_limits<Timestamp>::min();
/// Before every time that a reader may name.
inline constexpr Seconds kNeverLive = -model::kFarthestTime;

struct Cell {
  /// In a row's record, a tombstone on a multi-cell column hides its elements up to that write time.
  /// An expired cell that has lost its value still ranks as it did.
  enum class Kind : std::uint8_t { kValue, kCounter, kTombstone, kExpired };

  schema::ColumnId column = 0;
  Kind kind = Kind::kValue;
  model::Stamp stamp;
  BytesView value;

  bool has_value() const { return kind == Kind::kValue || kind == Kind::kCounter; }
  bool is_live(Seconds now) const { return has_value() && now < stamp.expires_at; }
  void drop_value() {
    if (has_value()) kind = Kind::kExpired;
    value = {};
  }
};

/// When a marker and some cells were written, and how long they live.
struct Lifespan {
  void add_marker(const model::Stamp& marker) { add({.stamp = marker}); }
  void add(const Cell& cell) {
    latest_write = std::max(latest_write, cell.stamp.timestamp);
    if (!cell.has_value()) return;
    live_until = std::max(live_until, cell.stamp.expires_at);
    earliest_visible_write = std::min(earliest_visible_write, cell.stamp.timestamp);
    if (cell.kind == Cell::Kind::kCounter)
      earliest_visible_write = std::min(earliest_visible_write, oldest_shard_version(cell.value));
  }

  Timestamp latest_write = kNoTimestamp;
  Seconds live_until = kNeverLive;
  Timestamp earliest_visible_write = std::numeric_limits<Timestamp>::max();
};

/// Its views point into the bytes that it was made from, or into `owned`.
struct Record {
  std::optional<model::Stamp> marker;
  /// The clustering values or the element as written, where the key cannot restore them.
  BytesView originals;
  std::vector<Cell> cells;  ///< By column, one to each.
  std::vector<std::shared_ptr<const Bytes>> owned;

  void clear() {
    marker.reset();
    originals = {};
    cells.clear();
    owned.clear();
  }
  /// Keeps the bytes for as long as the record, or a copy of it, needs them.
  BytesView own(Bytes bytes) { return *owned.emplace_back(std::make_shared<const Bytes>(std::move(bytes))); }

  bool empty() const { return !marker && cells.empty(); }
  const Cell* find(schema::ColumnId column) const;
  /// For cells that came in any order: sorts them, and keeps the winner of each column.
  void sort_cells();
  /// Commutative, associative and idempotent, so the versions of a record may meet in any order, in any
  /// grouping and more than once. It needs no schema and no clock. The result may point where `other` does.
  void merge(const Record& other);
  /// Removes what a deletion at that write time hides, the older shards of a later counter too.
  void drop_through(Timestamp deleted_at);

  /// The second from which nothing in it is live; kNeverLive if it has only tombstones.
  Seconds live_until() const {
    Seconds last = marker ? marker->expires_at : kNeverLive;
    for (const Cell& cell : cells) {
      if (cell.has_value()) last = std::max(last, cell.stamp.expires_at);
    }
    return last;
  }
  /// The latest write time in it, and the latest expiry.
  model::Stamp latest() const;
  /// The least write time of a deletion that could hide something that a reader would see of it.
  Timestamp earliest_visible_write() const;
  /// Roughly the bytes that it takes in a segment, before compression.
  std::size_t weight() const;
};

/// Fails unless its cells are in order.
Result<> decode_record(BytesView bytes, Record& record);
/// Replaces `out`, into which `record` must not point.
void encode_record(const Record& record, Bytes& out);

/// Cassandra's rules for two versions of a cell or a marker, but that a counter beats an older tombstone.
/// Neither beats its equal.
bool beats(const Cell& a, const Cell& b);
bool beats(const model::Stamp& a, const model::Stamp& b);

/// Record::merge() on bytes. False if either record is damaged.
bool merge_records(BytesView a, BytesView b, Bytes& merged);

}  // namespace sibila::store
