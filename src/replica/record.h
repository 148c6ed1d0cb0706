#pragma once

#include <limits>
#include <optional>
#include <vector>

#include "base/bytes.h"
#include "base/result.h"
#include "model/mutation.h"

/// The stored value of a row, or of one element of a multi-cell column, and how two versions merge.
namespace sibila::replica {

/// Below every write time that a statement may give.
inline constexpr Timestamp kNoTimestamp = std::numeric_limits<Timestamp>::min();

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

/// Its views point into the bytes that it was made from.
struct Record {
  std::optional<model::Stamp> marker;
  /// The clustering values or the element as written, where the key cannot restore them.
  BytesView originals;
  std::vector<Cell> cells;  ///< By column, one to each.

  bool empty() const { return !marker && cells.empty(); }
  const Cell* find(schema::ColumnId column) const;
  /// For cells that came in any order: sorts them, and keeps the winner of each column.
  void settle();
  /// Removes what a deletion at that write time hides. False if that is nothing.
  bool drop_through(Timestamp deleted_at);
  /// The latest write time in it, and the latest expiry.
  model::Stamp latest() const;
  /// The latest Stamp::death() in it.
  Seconds death() const;
};

Result<> decode_record(BytesView bytes, Record& record);
/// Replaces `out`, into which `record` must not point.
void encode_record(const Record& record, Bytes& out);

/// Cassandra's rules for two versions of a cell or a marker, but that a counter beats an older tombstone.
/// Neither beats its equal.
bool beats(const Cell& a, const Cell& b);
bool beats(const model::Stamp& a, const model::Stamp& b);

/// Commutative, associative and idempotent. It needs no schema and no clock, since storage calls it while
/// opening. False if either record is damaged.
bool merge_records(BytesView a, BytesView b, Bytes& merged);

}  // namespace sibila::replica
