#include "store/record.h"

#include <algorithm>
#include <tuple>

#include "store/counter.h"
#include "store/key.h"
#include "store/record_bytes.h"

namespace sibila::store {
namespace {

using model::kNeverExpires;
using model::Stamp;

constexpr std::size_t kUsualCells = 8;

char* store_stamp(char* to, const Stamp& stamp, Timestamp base) {
  to = store_varint(to, fold_sign(wrapping_difference(stamp.timestamp, base)));
  to = store_varint(to, lifetime_of(stamp));
  if (stamp.expires_at == kNeverExpires) return to;
  return store_varint(to, fold_sign(wrapping_difference(stamp.expires_at, usual_expiry(stamp))));
}

auto rank_of(const Stamp& stamp, bool tombstone) {
  return std::tuple(stamp.timestamp, stamp.expires_at != kNeverExpires, tombstone, stamp.expires_at,
                    -std::int64_t{stamp.ttl});
}

Cell merge_cells(const Cell& a, const Cell& b, Record& owner) {
  const bool b_wins = beats(b, a);
  Cell merged = b_wins ? b : a;
  if (merged.kind != Cell::Kind::kCounter) return merged;
  const Cell& loser = b_wins ? a : b;
  if (loser.kind == Cell::Kind::kCounter && follows_counter(merged.value, loser.value)) return merged;
  merged.value =
      owner.own(loser.kind == Cell::Kind::kCounter ? merge_counters(merged.value, loser.value)
                                                   : delete_shards(merged.value, loser.stamp.timestamp));
  return merged;
}

}  // namespace

const Cell* Record::find(schema::ColumnId column) const {
  const auto found = std::ranges::lower_bound(cells, column, {}, &Cell::column);
  return found != cells.end() && found->column == column ? &*found : nullptr;
}

void Record::sort_cells() {
  if (std::ranges::adjacent_find(cells, std::greater_equal(), &Cell::column) == cells.end()) return;
  std::ranges::sort(cells, [](const Cell& a, const Cell& b) {
    return a.column != b.column ? a.column < b.column : beats(a, b);
  });
  const auto losers = std::ranges::unique(cells, {}, &Cell::column);
  cells.erase(losers.begin(), losers.end());
}

void Record::merge(const Record& other) {
  // Equal keys may be spelled differently, as 1.0 and 1.00 are. The later write's spelling stays.
  if (originals != other.originals &&
      std::pair(latest().timestamp, originals) < std::pair(other.latest().timestamp, other.originals)) {
    originals = other.originals;
  }
  if (other.marker && (!marker || beats(*other.marker, *marker))) marker = other.marker;
  owned.insert(owned.end(), other.owned.begin(), other.owned.end());
  const std::size_t own_cells = cells.size();
  std::size_t at = 0;
  for (const Cell& cell : other.cells) {
    while (at < own_cells && cells[at].column < cell.column) ++at;
    if (at < own_cells && cells[at].column == cell.column) {
      cells[at] = merge_cells(cells[at], cell, *this);
    } else {
      cells.push_back(cell);
    }
  }
  if (cells.size() > own_cells) std::ranges::sort(cells, {}, &Cell::column);
}

void Record::drop_through(Timestamp deleted_at) {
  if (deleted_at == kNoTimestamp) return;
  if (marker && marker->timestamp <= deleted_at) marker.reset();
  std::erase_if(cells, [&](const Cell& cell) { return cell.stamp.timestamp <= deleted_at; });
  for (Cell& cell : cells) {
    if (cell.kind == Cell::Kind::kCounter) cell.value = own(delete_shards(cell.value, deleted_at));
  }
}

Stamp Record::latest() const {
  Stamp latest = marker.value_or(Stamp{.timestamp = kNoTimestamp, .expires_at = 0});
  for (const Cell& cell : cells) {
    latest.timestamp = std::max(latest.timestamp, cell.stamp.timestamp);
    latest.expires_at = std::max(latest.expires_at, cell.stamp.expires_at);
  }
  return latest;
}

Timestamp Record::earliest_visible_write() const {
  Lifespan lifespan;
  if (marker) lifespan.add_marker(*marker);
  for (const Cell& cell : cells) lifespan.add(cell);
  return lifespan.earliest_visible_write;
}

std::size_t Record::weight() const {
  constexpr std::size_t kKeyAndStamp = 8;
  std::size_t bytes = kKeyAndStamp;
  for (const Cell& cell : cells) bytes += 1 + cell.value.size();
  return bytes;
}

Result<> decode_record(BytesView bytes, Record& record) {
  RecordReader reader(bytes);
  record.clear();
  if (reader.marker() != nullptr) record.marker = *reader.marker();
  record.originals = reader.originals();
  record.cells.reserve(kUsualCells);
  while (!reader.at_end()) {
    const Cell cell = reader.take_cell();
    if (!record.cells.empty() && cell.column <= record.cells.back().column) return damaged("row");
    // push_back() would copy it through memory, and stall the processor.
    record.cells.emplace_back() = cell;
  }
  if (!reader.ok()) return damaged("row");
  return {};
}

void encode_record(const Record& record, Bytes& out) {
  // A record and each of its cells have a head, a stamp and a length.
  constexpr std::size_t kMostFraming = 5 * kLongestVarint;
  std::size_t most = kMostFraming + record.originals.size();
  for (const Cell& cell : record.cells) most += kMostFraming + cell.value.size();
  const Stamp shared = shared_stamp(record);
  out.clear();
  append_up_to(out, most, [&](char* to) {
    *to++ =
        static_cast<char>((record.marker ? kHasMarker : 0) | (record.originals.empty() ? 0 : kHasOriginals));
    to = store_stamp(to, shared, 0);
    if (!record.originals.empty()) to = store_sized(to, record.originals);
    for (const Cell& cell : record.cells) {
      const bool own_stamp = cell.stamp != shared;
      to = store_varint(to, std::uint64_t{cell.column} << kColumnShift | (own_stamp ? kOwnStamp : 0) |
                                static_cast<std::uint64_t>(cell.kind));
      if (own_stamp) to = store_stamp(to, cell.stamp, shared.timestamp);
      if (cell.has_value()) to = store_sized(to, cell.value);
    }
    return to;
  });
}

bool beats(const Cell& a, const Cell& b) {
  const bool a_dead = a.kind == Cell::Kind::kTombstone;
  const bool b_dead = b.kind == Cell::Kind::kTombstone;
  const auto order = rank_of(a.stamp, a_dead) <=> rank_of(b.stamp, b_dead);
  if (order != 0) return order > 0;
  return std::tie(a.kind, a.value, a.stamp.purge_delay) > std::tie(b.kind, b.value, b.stamp.purge_delay);
}

bool beats(const Stamp& a, const Stamp& b) {
  return std::pair(rank_of(a, false), a.purge_delay) > std::pair(rank_of(b, false), b.purge_delay);
}

bool merge_records(BytesView a, BytesView b, Bytes& merged) {
  Record first;
  Record second;
  if (!decode_record(a, first) || !decode_record(b, second)) return false;
  first.merge(second);
  encode_record(first, merged);
  return true;
}

}  // namespace sibila::store
