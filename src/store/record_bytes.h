#pragma once

#include "store/counter.h"
#include "store/record.h"
#include "store/varint.h"

/// The bytes of a record in a batch, and so in the log, in the memtable and between nodes:
///
///     record   flags  stamp  [originals]  cell...
///     cell     column id, kind and kOwnStamp  [stamp]  [value]
///     stamp    write time  lifetime  [expiry]
///
/// Numbers are varints. A cell's write time counts from the record's.
namespace sibila::store {

inline constexpr std::uint8_t kHasMarker = 1;
inline constexpr std::uint8_t kHasOriginals = 2;

/// A cell opens with a varint of its column, this bit and two bits of kind.
inline constexpr std::uint64_t kOwnStamp = 4;
inline constexpr std::uint64_t kKindMask = 3;
inline constexpr int kColumnShift = 3;

inline constexpr int kPurgeDelayShift = 32;

/// 0 for a stamp that never expires. Otherwise its TTL plus one, with its purge delay above.
inline std::uint64_t lifetime_of(const model::Stamp& stamp) {
  if (stamp.expires_at == model::kNeverExpires) return 0;
  return (std::uint64_t{stamp.purge_delay} << kPurgeDelayShift | static_cast<std::uint32_t>(stamp.ttl)) + 1;
}

/// Requires one that is not 0.
inline void set_lifetime(model::Stamp& stamp, std::uint64_t lifetime) {
  stamp.ttl = static_cast<std::int32_t>(lifetime - 1);
  stamp.purge_delay = static_cast<std::uint32_t>((lifetime - 1) >> kPurgeDelayShift);
}

/// The stamp that a record's cells need not repeat.
inline model::Stamp shared_stamp(const Record& record) {
  if (record.marker) return *record.marker;
  return record.cells.empty() ? model::Stamp() : record.cells[0].stamp;
}

/// An expiry is stored as its difference from this.
inline Seconds usual_expiry(const model::Stamp& stamp) {
  return stamp.timestamp / kMicrosPerSecond + stamp.ttl;
}

class RecordReader {
 public:
  [[gnu::always_inline]] explicit RecordReader(BytesView bytes)
      : reader_(bytes), flags_(reader_.take_byte()), shared_(take_stamp(0)) {
    if ((flags_ & kHasOriginals) != 0) originals_ = reader_.take_sized();
  }

  const model::Stamp* marker() const { return (flags_ & kHasMarker) != 0 ? &shared_ : nullptr; }
  BytesView originals() const { return originals_; }

  bool at_end() const { return reader_.at_end(); }
  /// False if the record is damaged. Ask at its end; a cell that came before is safe to use, but may be
  /// wrong.
  bool ok() const { return reader_.ok(); }

  [[gnu::always_inline]] Cell take_cell() {
    const std::uint64_t head = reader_.take_varint();
    Cell cell{static_cast<schema::ColumnId>(head >> kColumnShift), static_cast<Cell::Kind>(head & kKindMask),
              (head & kOwnStamp) != 0 ? take_stamp(shared_.timestamp) : shared_};
    if (cell.has_value()) cell.value = reader_.take_sized();
    if (cell.kind == Cell::Kind::kCounter && cell.value.size() % kShardSize != 0) {
      reader_.mark_failed();
      cell.value = {};
    }
    return cell;
  }

 private:
  std::int64_t take_difference(std::int64_t base) { return wrapping_sum(base, take_signed_varint(reader_)); }

  [[gnu::always_inline]] model::Stamp take_stamp(Timestamp base) {
    model::Stamp stamp{.timestamp = take_difference(base)};
    if (const std::uint64_t lifetime = reader_.take_varint(); lifetime != 0) {
      set_lifetime(stamp, lifetime);
      stamp.expires_at = take_difference(usual_expiry(stamp));
    }
    return stamp;
  }

  ByteReader reader_;
  std::uint8_t flags_;
  model::Stamp shared_;
  BytesView originals_;
};

}  // namespace sibila::store
