#include "replica/keys.h"
#include "replica/patch.h"

namespace sibila::replica {
namespace {

using store::Cell;
using store::Record;

/// Also joins neighbours that are one deletion.
DeletionList unpurged(const DeletionList& deletions, Seconds purge_before) {
  DeletionList kept;
  const auto& fragments = deletions.fragments();
  for (auto at = fragments.begin(); at != fragments.end(); ++at) {
    const DeletionList::Fragment& first = at->second;
    while (std::next(at) != fragments.end() &&
           std::next(at)->second == DeletionList::Fragment{at->first, first.deletion})
      ++at;
    if (first.deletion.made_at >= purge_before) kept.add(first.start, at->first, first.deletion);
  }
  return kept;
}

void forget_past(Record& record, const schema::Table& table, Horizons horizons) {
  const Seconds purge_before = horizons.purge_before(table);
  if (record.marker && record.marker->death() < purge_before) record.marker.reset();
  std::erase_if(record.cells, [&](const Cell& cell) {
    return cell.stamp.death() < purge_before || table.has_dropped(cell.column, cell.stamp.timestamp);
  });
  for (Cell& cell : record.cells) {
    if (!cell.is_live(horizons.expired)) cell.drop_value();
  }
}

Result<> normalise_records(PartitionPatch& partition, const schema::Table& table, Horizons horizons) {
  decltype(partition.records) kept;
  Record row;
  BytesView row_suffix;
  Record record;
  for (const auto& [suffix, encoded] : partition.records) {
    const BytesView place = TRY(place_in(table, suffix));
    TRY(decode_record(encoded, record));
    record.drop_through(partition.deletions.deleted_at(place));
    const bool follows_row = place == row_suffix;
    if (place.size() == suffix.size()) {
      row = record;
      row_suffix = suffix;
    } else if (const Cell* cleared =
                   follows_row && !record.cells.empty() ? row.find(record.cells[0].column) : nullptr) {
      record.drop_through(cleared->stamp.timestamp);
    }
    forget_past(record, table, horizons);
    if (record.empty()) continue;
    // An element needs its row's record if that alone has the clustering values as they were written.
    if (follows_row && !row.originals.empty() && !kept.contains(place))
      store::encode_record({.originals = row.originals}, kept[Bytes(place)]);
    encode_record(record, kept[suffix]);
  }
  partition.records = std::move(kept);
  return {};
}

}  // namespace

Result<> normalise(Patch& patch, const schema::Table& table, Horizons horizons) {
  for (auto& [prefix, partition] : patch) {
    TRY(normalise_records(partition, table, horizons));
    partition.deletions = unpurged(partition.deletions, horizons.purge_before(table));
  }
  std::erase_if(patch, [](const auto& entry) {
    return entry.second.records.empty() && entry.second.deletions.empty();
  });
  return {};
}

Result<PartitionPatch> lacking_in(const PartitionPatch& own, const PartitionPatch& whole) {
  PartitionPatch lacking;
  for (const auto& [end, fragment] : whole.deletions.fragments()) {
    const auto same = own.deletions.fragments().find(end);
    if (same == own.deletions.fragments().end() || same->second != fragment)
      lacking.deletions.add(fragment.start, end, fragment.deletion);
  }
  Record record;
  Record held;
  for (const auto& [suffix, encoded] : whole.records) {
    const auto same = own.records.find(suffix);
    TRY(decode_record(encoded, record));
    if (same != own.records.end()) TRY(decode_record(same->second, held));
    // A spelling of the key wins by the write times that come with it.
    if (same == own.records.end() || record.originals != held.originals) {
      lacking.records.emplace(suffix, encoded);
      continue;
    }
    if (record.marker == held.marker) record.marker.reset();
    std::erase_if(record.cells, [&](const Cell& cell) {
      const Cell* other = held.find(cell.column);
      return other != nullptr && !beats(cell, *other) && !beats(*other, cell);
    });
    if (!record.empty()) encode_record(record, lacking.records[suffix]);
  }
  return lacking;
}

}  // namespace sibila::replica
