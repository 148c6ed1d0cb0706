#include "replica/dead.h"

#include <algorithm>
#include <utility>

#include "replica/counter.h"

namespace sibila::replica {
namespace {

using storage::Family;

Result<bool> is_past(BytesView suffix, BytesView value, Seconds horizon) {
  if (suffix.front() == kRangeTag) {
    ByteReader reader(value);
    return take_fragment(reader).deletion.made_at < horizon && reader.ok();
  }
  Record remains;
  TRY(decode_record(value, remains));
  return remains.death() < horizon;
}

}  // namespace

Result<DeadPartition> DeadPartition::open(Edit& edit, BytesView prefix, bool known_empty) {
  DeadPartition dead(edit, prefix);
  Bytes head;
  if (!known_empty && TRY(dead.view().get(Family::kDead, concat(prefix, kHeadTag), head))) {
    ByteReader reader(head);
    dead.newest_ = reader.take_big_endian<Timestamp>();
    for (Bytes* place : {&dead.first_end_, &dead.live_from_, &dead.live_until_}) *place = reader.take_sized();
    if (!reader.ok()) return damaged("partition header");
  }
  return dead;
}

Result<> DeadPartition::load_fragments(BytesView start, BytesView end, DeletionList::Fragments& into) {
  if (newest_ == kNoTimestamp) return {};
  if (!cursor_) cursor_ = view().cursor(Family::kDead, storage::Reach::kPrefix);
  for (cursor_->seek(range_key(std::max(concat(start, '\0'), first_end_)), concat(prefix_, kEndTag));
       cursor_->valid(); cursor_->next()) {
    ByteReader reader(cursor_->value());
    DeletionList::Fragment fragment = take_fragment(reader);
    if (!reader.ok()) return damaged("deletion");
    if (fragment.start >= end) break;
    into.emplace(cursor_->key().substr(prefix_.size() + 1), std::move(fragment));
  }
  return cursor_->status();
}

Result<bool> DeadPartition::load_remains(BytesView suffix, Bytes& bytes, Record& remains) {
  if (!TRY(view().get(Family::kDead, concat(prefix_, suffix), bytes))) return false;
  TRY(decode_record(bytes, remains));
  return true;
}

Result<> DeadPartition::filter(BytesView place, BytesView suffix, Record& record) {
  if (newest_ == kNoTimestamp) return {};
  // A counter may hold shards that are older than its write time, or be merged with such.
  const auto is_late = [&](const Cell& cell) {
    return cell.stamp.timestamp <= newest_ || cell.kind == Cell::Kind::kCounter;
  };
  if (std::ranges::none_of(record.cells, is_late) && (!record.marker || record.marker->timestamp > newest_)) {
    return {};
  }
  DeletionList::Fragments covering;
  TRY(load_fragments(place, concat(place, '\0'), covering));
  if (!covering.empty()) {
    const Timestamp deleted_at = covering.begin()->second.deletion.timestamp;
    record.drop_through(deleted_at);
    for (Cell& cell : record.cells) hide_shards(cell, deleted_at);
  }

  Bytes bytes;
  Record remains;
  const bool is_element = suffix.size() > place.size();
  if (is_element && !record.empty() && TRY(load_remains(place, bytes, remains))) {
    if (const Cell* cleared = remains.find(record.cells[0].column))
      record.drop_through(cleared->stamp.timestamp);
  }
  if (record.empty() || !TRY(load_remains(suffix, bytes, remains))) return {};
  if (record.marker && remains.marker && !beats(*record.marker, *remains.marker)) record.marker.reset();
  std::erase_if(record.cells, [&](const Cell& cell) {
    const Cell* dead = remains.find(cell.column);
    return dead != nullptr && !beats(cell, *dead);
  });
  for (Cell& cell : record.cells) {
    if (const Cell* dead = remains.find(cell.column)) hide_shards(cell, dead->stamp.timestamp);
  }
  return {};
}

void DeadPartition::hide_shards(Cell& cell, Timestamp deleted_at) {
  if (cell.kind == Cell::Kind::kCounter)
    cell.value = counters_.emplace_back(delete_shards(cell.value, deleted_at));
}

Result<> DeadPartition::add(const DeletionList& deletions) {
  DeletionList::Fragments stored;
  for (const auto& [end, fragment] : deletions.fragments()) TRY(load_fragments(fragment.start, end, stored));
  DeletionList merged;
  for (const auto& [end, fragment] : stored) merged.add(fragment.start, end, fragment.deletion);
  Timestamp latest = kNoTimestamp;
  for (const auto& [end, fragment] : deletions.fragments()) {
    merged.add(fragment.start, end, fragment.deletion);
    latest = std::max(latest, fragment.deletion.timestamp);
  }
  for (const auto& [end, fragment] : stored) {
    if (!merged.fragments().contains(end)) edit_.batch.erase(Family::kDead, range_key(end));
  }
  for (const auto& [end, fragment] : merged.fragments()) {
    if (const auto old = stored.find(end); old != stored.end() && old->second == fragment) continue;
    Bytes value;
    append_fragment(value, fragment);
    edit_.batch.put(Family::kDead, range_key(end), value);
  }
  // Every stored fragment that ends before the first new one does has then been merged.
  const bool reaches_first =
      newest_ == kNoTimestamp || deletions.fragments().begin()->second.start < first_end_;
  const Bytes& first_merged = merged.fragments().begin()->first;
  first_end_ = std::min(reaches_first ? deletions.fragments().begin()->first : first_end_, first_merged);
  newest_ = std::max(newest_, latest);
  store_head();
  return {};
}

void DeadPartition::bury(BytesView suffix, Record record) {
  record.originals = {};
  for (Cell& cell : record.cells) cell.drop_value();
  Bytes value;
  encode_record(record, value);
  edit_.batch.merge(Family::kDead, concat(prefix_, suffix), value);
  newest_ = std::max(newest_, record.latest().timestamp);
}

DeletionList DeadPartition::where_live(const DeletionList& deletions) const {
  DeletionList parts;
  for (const auto& [end, fragment] : deletions.fragments()) {
    parts.add(fragment.start, std::min(end, Bytes{kRowTag}), fragment.deletion);
    parts.add(std::max(fragment.start, live_from_), std::min(end, live_until_), fragment.deletion);
  }
  return parts;
}

void DeadPartition::note_cleared(const DeletionList& deletions) {
  const std::pair before(live_from_, live_until_);
  for (const auto& [end, fragment] : deletions.fragments()) {
    if (fragment.start <= live_from_) live_from_ = std::max(live_from_, end);
    if (end >= live_until_) live_until_ = std::min(live_until_, fragment.start);
  }
  if (before != std::pair(live_from_, live_until_)) store_head();
}

void DeadPartition::note_live(BytesView place) {
  if (!place.starts_with(kRowTag) || (place >= live_from_ && place < live_until_)) return;
  live_from_ = std::min(live_from_, Bytes(place));
  live_until_ = std::max(live_until_, concat(place, '\xFF'));
  store_head();
}

void DeadPartition::store_head() {
  Bytes head = big_endian(newest_);
  for (const Bytes* place : {&first_end_, &live_from_, &live_until_}) append_sized(head, *place);
  edit_.batch.put(Family::kDead, concat(prefix_, kHeadTag), head);
}

Result<std::size_t> purge(Edit& edit, KeyRange& range, Seconds horizon, std::size_t budget) {
  storage::View& view = edit.view(Family::kDead);
  const auto cursor = view.cursor(Family::kDead, storage::Reach::kBulk);
  Bytes partition_key;
  Bytes prefix;
  bool keeps_any = false;
  std::size_t kept = 0;
  // A partition's head goes with the last of its dead, some of which an earlier step may have passed.
  const auto end_partition = [&]() -> Result<> {
    if (prefix.empty() || std::exchange(keeps_any, false)) return {};
    if (const Bytes first = concat(prefix, kStaticTag); first < range.lower) {
      const auto earlier = view.cursor(Family::kDead, storage::Reach::kBulk);
      earlier->seek(first, range.lower);
      if (earlier->valid() || !earlier->status()) return earlier->status();
    }
    edit.batch.erase(Family::kDead, concat(prefix, kHeadTag));
    return {};
  };
  for (cursor->seek(range.lower, range.upper); cursor->valid() && budget > 0; cursor->next(), --budget) {
    if (const BytesView own = TRY(split_partition(cursor->key(), partition_key)); own != prefix) {
      TRY(end_partition());
      prefix = own;
    }
    const BytesView suffix = cursor->key().substr(prefix.size());
    if (suffix.starts_with(kHeadTag)) continue;
    if (TRY(is_past(suffix, cursor->value(), horizon))) {
      edit.batch.erase(Family::kDead, cursor->key());
    } else {
      keeps_any = true;
      ++kept;
    }
  }
  TRY(cursor->status());
  if (!cursor->valid() || !cursor->key().starts_with(prefix)) TRY(end_partition());
  range.lower = cursor->valid() ? cursor->key() : range.upper;
  return kept;
}

}  // namespace sibila::replica
