#include "replica/unswept.h"

#include "replica/keys.h"
#include "replica/metadata.h"
#include "replica/record.h"

namespace sibila::replica {
namespace {

using storage::Family;

/// Keys visited for each range of a statement, and in each step of a sweep.
constexpr std::size_t kKeysAtOnce = 256;
constexpr std::size_t kKeysPerSweep = 2048;

/// Applies a fragment to the stored rows. Returns the place reached, which is its end if all is done. Clears
/// `is_clear` if a key stays.
Result<Bytes> drop_covered(Edit& edit, storage::Cursor& cursor, const schema::Table& table, BytesView prefix,
                           const DeletionList::Fragments::value_type& fragment, std::size_t budget,
                           bool& is_clear) {
  Record record;
  Bytes row;
  Bytes rest;
  cursor.seek(concat(prefix, fragment.second.start), concat(prefix, fragment.first));
  for (std::size_t visited = 0; cursor.valid(); cursor.next(), ++visited) {
    const BytesView suffix = cursor.key().substr(prefix.size());
    if (row.empty() || !suffix.starts_with(row)) {
      row = TRY(place_in(table, suffix));
      if (visited >= budget) return row;
    }
    TRY(decode_record(cursor.value(), record));
    if (!record.drop_through(fragment.second.deletion.timestamp)) {
      is_clear = false;
      continue;
    }
    const bool names_its_elements =
        !record.originals.empty() && suffix == row && table.has_multi_cell_columns;
    if (record.empty() && !names_its_elements) {
      edit.batch.erase(Family::kLive, cursor.key());
    } else {
      is_clear = false;
      encode_record(record, rest);
      edit.batch.put(Family::kLive, cursor.key(), rest);
    }
  }
  TRY(cursor.status());
  return fragment.first;
}

/// Where a place lies among the clustering keys.
Bytes clustering_bound(BytesView place) {
  if (place.starts_with(kRowTag)) return Bytes(place.substr(1));
  return place < row_place("") ? model::Slice().start : model::Slice().end;
}

}  // namespace

Result<> load_unswept(storage::View& view, BytesView prefix, DeletionList& deletions) {
  Bytes encoded;
  TRY(view.get(Family::kLive, concat(prefix, kHeadTag), encoded));
  return deletions.add_encoded(encoded);
}

Result<> Unswept::load(storage::View& view) {
  TRY(write_times_.load(view));
  for (const auto& [prefix, value] : TRY(load_section(view, Section::kUnswept))) note(prefix);
  return {};
}

void Unswept::note(BytesView prefix) {
  const std::lock_guard lock(mutex_);
  if (partitions_.insert_or_assign(Bytes(prefix), Partition{write_times_.ceiling(prefix)}).second) ++begun_;
}

Result<> Unswept::note_written(Edit& edit, BytesView prefix, BytesView place, Timestamp written_at) {
  TRY(write_times_.note(edit, prefix, written_at));
  if (!any_since(mark()) || !place.starts_with(kRowTag)) return {};  // Statics are never jumped.
  const std::lock_guard lock(mutex_);
  const auto found = partitions_.find(prefix);
  if (found != partitions_.end() && written_at > found->second.ceiling)
    found->second.later_places.cover(place);
  return {};
}

std::vector<model::Slice> Unswept::wholly_hidden(BytesView prefix, const DeletionList& deletions) const {
  std::vector<model::Slice> hidden;
  const auto add = [&](BytesView start, BytesView end) {
    if (model::Slice rows{clustering_bound(start), clustering_bound(end)}; !rows.empty())
      hidden.push_back(std::move(rows));
  };
  const std::lock_guard lock(mutex_);
  const auto found = partitions_.find(prefix);
  if (found == partitions_.end()) return hidden;
  const auto& [ceiling, later] = found->second;
  for (const auto& [end, fragment] : deletions.fragments()) {
    if (fragment.deletion.timestamp < ceiling) continue;
    add(fragment.start, std::min(end, later.lower));
    add(std::max(fragment.start, later.upper), end);
  }
  return hidden;
}

std::optional<Bytes> Unswept::next() const {
  const std::lock_guard lock(mutex_);
  return partitions_.empty() ? std::nullopt : std::optional(partitions_.begin()->first);
}

Result<bool> Unswept::remove_covered(Edit& edit, const schema::Table& table, BytesView prefix,
                                     const DeletionList& deletions) {
  storage::View& view = edit.view(Family::kLive, prefix);
  const auto cursor = view.cursor(Family::kLive, storage::Reach::kPrefix);
  DeletionList left;
  bool is_clear = true;
  for (const auto& fragment : deletions.fragments()) {
    const Bytes reached = TRY(drop_covered(edit, *cursor, table, prefix, fragment, kKeysAtOnce, is_clear));
    left.add(reached, fragment.first, fragment.second.deletion);
  }
  if (left.empty()) return is_clear;
  TRY(load_unswept(view, prefix, left));
  edit.batch.put(Family::kLive, concat(prefix, kHeadTag), left.encode());
  edit.batch.put(Family::kMetadata, section_key(Section::kUnswept, prefix), {});
  note(prefix);
  return false;
}

Result<> Unswept::sweep(Edit& edit, const schema::Table* table, const Bytes& prefix) {
  storage::View& view = edit.view(Family::kLive);
  DeletionList deletions;
  if (table != nullptr) TRY(load_unswept(view, prefix, deletions));
  if (!deletions.empty()) {
    const auto cursor = view.cursor(Family::kLive, storage::Reach::kPrefix);
    bool is_clear = true;
    deletions.advance(TRY(drop_covered(edit, *cursor, *table, prefix, *deletions.fragments().begin(),
                                       kKeysPerSweep, is_clear)));
  }
  if (!deletions.empty()) {
    edit.batch.put(Family::kLive, concat(prefix, kHeadTag), deletions.encode());
    return {};
  }
  if (table != nullptr) edit.batch.erase(Family::kLive, concat(prefix, kHeadTag));
  edit.batch.erase(Family::kMetadata, section_key(Section::kUnswept, prefix));
  TRY(edit.commit());
  const std::lock_guard lock(mutex_);
  finished_ += partitions_.erase(prefix);
  return {};
}

}  // namespace sibila::replica
