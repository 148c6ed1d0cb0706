#include "replica/record.h"

#include <algorithm>
#include <list>
#include <tuple>

#include "replica/counter.h"
#include "replica/keys.h"
#include "replica/record_bytes.h"

namespace sibila::replica {
namespace {

using model::kNeverExpires;
using model::Stamp;

constexpr std::size_t kUsualCells = 8;

/// Differences wrap around, so any two values have one.
void append_difference(Bytes& out, std::int64_t value, std::int64_t base) {
  const std::uint64_t difference = static_cast<std::uint64_t>(value) - static_cast<std::uint64_t>(base);
  append_varint(out, (difference << 1) ^ (0 - (difference >> 63)));
}

void append_stamp(Bytes& out, const Stamp& stamp, Timestamp base) {
  append_difference(out, stamp.timestamp, base);
  if (stamp.expires_at == kNeverExpires) return append_varint(out, 0);
  append_varint(
      out,
      (std::uint64_t{stamp.purge_delay} << kPurgeDelayShift | static_cast<std::uint32_t>(stamp.ttl)) + 1);
  append_difference(out, stamp.expires_at, usual_expiry(stamp));
}

auto rank_of(const Stamp& stamp, bool tombstone) {
  return std::tuple(stamp.timestamp, stamp.expires_at != kNeverExpires, tombstone, stamp.expires_at,
                    -stamp.ttl);
}

Cell merge_cells(const Cell& a, const Cell& b, std::list<Bytes>& counters) {
  const bool b_wins = beats(b, a);
  Cell merged = b_wins ? b : a;
  if (merged.kind != Cell::Kind::kCounter) return merged;
  const Cell& loser = b_wins ? a : b;
  merged.value = counters.emplace_back(loser.kind == Cell::Kind::kCounter
                                           ? merge_counters(merged.value, loser.value)
                                           : delete_shards(merged.value, loser.stamp.timestamp));
  return merged;
}

}  // namespace

const Cell* Record::find(schema::ColumnId column) const {
  const auto found = std::ranges::lower_bound(cells, column, {}, &Cell::column);
  return found != cells.end() && found->column == column ? &*found : nullptr;
}

void Record::settle() {
  std::ranges::sort(cells, [](const Cell& a, const Cell& b) {
    return a.column != b.column ? a.column < b.column : beats(a, b);
  });
  const auto losers = std::ranges::unique(cells, {}, &Cell::column);
  cells.erase(losers.begin(), losers.end());
}

bool Record::drop_through(Timestamp deleted_at) {
  const bool drops_marker = marker && marker->timestamp <= deleted_at;
  if (drops_marker) marker.reset();
  return std::erase_if(cells, [&](const Cell& cell) { return cell.stamp.timestamp <= deleted_at; }) > 0 ||
         drops_marker;
}

Stamp Record::latest() const {
  Stamp latest = marker.value_or(Stamp{.timestamp = kNoTimestamp, .expires_at = 0});
  for (const Cell& cell : cells) {
    latest.timestamp = std::max(latest.timestamp, cell.stamp.timestamp);
    latest.expires_at = std::max(latest.expires_at, cell.stamp.expires_at);
  }
  return latest;
}

Seconds Record::death() const {
  Seconds last = marker ? marker->death() : 0;
  for (const Cell& cell : cells) last = std::max(last, cell.stamp.death());
  return last;
}

Result<> decode_record(BytesView bytes, Record& record) {
  RecordReader reader(bytes);
  record.marker = reader.marker() != nullptr ? std::optional(*reader.marker()) : std::nullopt;
  record.originals = reader.originals();
  record.cells.clear();
  record.cells.reserve(kUsualCells);
  while (!reader.at_end()) record.cells.push_back(reader.take_cell());
  if (!reader.ok()) return damaged("row");
  return {};
}

void encode_record(const Record& record, Bytes& out) {
  const Stamp shared = record.marker          ? *record.marker
                       : record.cells.empty() ? Stamp{}
                                              : record.cells[0].stamp;
  constexpr std::size_t kUsualSize = 63;
  out.reserve(kUsualSize);
  out.assign(1, static_cast<char>((record.marker ? kHasMarker : 0) |
                                  (record.originals.empty() ? 0 : kHasOriginals)));
  append_stamp(out, shared, 0);
  if (!record.originals.empty()) append_sized(out, record.originals);
  for (const Cell& cell : record.cells) {
    const bool own_stamp = cell.stamp != shared;
    append_varint(out, std::uint64_t{cell.column} << kColumnShift | (own_stamp ? kOwnStamp : 0) |
                           static_cast<std::uint64_t>(cell.kind));
    if (own_stamp) append_stamp(out, cell.stamp, shared.timestamp);
    if (cell.has_value()) append_sized(out, cell.value);
  }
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
  const bool second_marker_wins = second.marker && (!first.marker || beats(*second.marker, *first.marker));
  Record result{.marker = second_marker_wins ? second.marker : first.marker,
                .originals = std::max(first.originals, second.originals)};
  result.cells.reserve(std::max(first.cells.size(), second.cells.size()));
  std::list<Bytes> counters;
  auto other = second.cells.begin();
  for (const Cell& cell : first.cells) {
    while (other != second.cells.end() && other->column < cell.column) result.cells.push_back(*other++);
    const bool in_both = other != second.cells.end() && other->column == cell.column;
    result.cells.push_back(in_both ? merge_cells(cell, *other++, counters) : cell);
  }
  result.cells.insert(result.cells.end(), other, second.cells.end());
  encode_record(result, merged);
  return true;
}

}  // namespace sibila::replica
