#include "store_trials/model.h"

namespace sibila::store::trials {

void Model::apply(const Batch& batch) {
  BatchReader reader(batch.bytes);
  while (reader.next_partition()) {
    Table& table = tables_[reader.table()];
    const Position partition(reader.key());
    for (Change change; reader.next_change(change);) {
      const Position position(partition.key().with(change.suffix));
      if (change.kind == Change::Kind::kDeletion) {
        table.deletions[partition].push_back({position, Bytes(change.end), change.deletion});
        continue;
      }
      Bytes& stored = table.records[position];
      Bytes merged(change.record);
      if (change.kind == Change::Kind::kRecord && !stored.empty())
        SIBILA_CHECK(merge_records(stored, change.record, merged));
      stored = std::move(merged);
    }
  }
  SIBILA_CHECK(reader.ok());
}

void Model::drop_partitions(TableId table, std::span<const model::TokenRange> ranges) {
  for (const model::TokenRange& range : ranges) {
    const auto is_dropped = [&](const auto& entry) { return range.contains(entry.first.token); };
    std::erase_if(tables_[table].records, is_dropped);
    std::erase_if(tables_[table].deletions, is_dropped);
  }
}

const Model::Table& Model::table_or_empty(TableId table) const {
  static const Table empty;
  const auto found = tables_.find(table);
  return found != tables_.end() ? found->second : empty;
}

std::optional<model::Deletion> Model::newest_deletion(TableId table, const Key& key) const {
  const auto& deletions = table_or_empty(table).deletions;
  const auto found = deletions.find(Position(key.with({})));
  if (found == deletions.end()) return std::nullopt;
  std::optional<model::Deletion> newest;
  for (const Fragment& fragment : found->second) {
    const bool covers = fragment.start.suffix <= key.suffix && key.suffix < fragment.end;
    if (covers && (!newest || *newest < fragment.deletion)) newest = fragment.deletion;
  }
  return newest;
}

Record Model::record(TableId table, const Key& key) const {
  Record record;
  const auto found = records(table).find(Position(key));
  if (found == records(table).end()) return record;
  SIBILA_CHECK(decode_record(found->second, record).has_value());
  if (const auto deletion = newest_deletion(table, key)) record.drop_through(deletion->timestamp);
  return record;
}

}  // namespace sibila::store::trials
