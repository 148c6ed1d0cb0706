#include "store/entries.h"

#include "store/merge/cursor.h"

namespace sibila::store {
namespace {

const Cell* value_in(const Record& record) {
  return !record.cells.empty() && record.cells.front().has_value() ? &record.cells.front() : nullptr;
}

}  // namespace

Result<std::optional<Bytes>> get_entry(Snapshot& snapshot, TableId table, BytesView key) {
  const Key start = ordered_key(key);
  Cursor cursor(snapshot, table);
  TRY(cursor.open(start, start.with(kEndOfPartition)));
  const Cell* cell = cursor.is_valid() ? value_in(*TRY(cursor.record())) : nullptr;
  return cell != nullptr ? std::optional(Bytes(cell->value)) : std::nullopt;
}

Result<Entries> list_entries(Snapshot& snapshot, TableId table, const EntryRange& range) {
  Entries entries;
  std::size_t bytes = 0;
  Cursor cursor(snapshot, table);
  TRY(cursor.open(ordered_key(range.lower), range.upper ? ordered_key(*range.upper) : kLastKey));
  while (cursor.is_valid() && entries.size() < range.most_entries && bytes < range.most_bytes) {
    const Cell* cell = value_in(*TRY(cursor.record()));
    if (cell != nullptr) {
      entries.emplace_back(cursor.key().partition, cell->value);
      bytes += cell->value.size();
    }
    TRY(cell != nullptr ? cursor.next() : cursor.pass_dead(0));
  }
  return entries;
}

}  // namespace sibila::store
