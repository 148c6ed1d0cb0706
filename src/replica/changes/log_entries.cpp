#include "replica/changes/log_entries.h"

#include "replica/sections.h"
#include "store/checksum.h"
#include "store/merge/cursor.h"

namespace sibila::replica {
namespace {

constexpr store::TableId kChanges = table_of(Section::kChanges);
constexpr store::TableId kChangeIds = table_of(Section::kChangeIds);
constexpr store::TableId kChangeLogs = table_of(Section::kChangeLogs);

/// A partition holds about a second of a log.
Bytes bucket_of(LogId log, Timestamp time) {
  constexpr int kBucketBits = 20;
  Bytes partition = big_endian(log);
  append_big_endian(partition, time >> kBucketBits);
  return partition;
}

/// The byte in front keeps it below store::kEndOfPartition.
Bytes id_suffix(const ChangeId& id, Offset offset) {
  Bytes suffix(1, '\0');
  append_big_endian(suffix, id.write_time);
  append_big_endian(suffix, id.high);
  append_big_endian(suffix, id.low);
  append_big_endian(suffix, offset);
  return suffix;
}

void add_expiring(store::Batch& batch, store::TableId table, BytesView partition, BytesView suffix,
                  Offset offset, BytesView value) {
  const model::Stamp stamp{.timestamp = offset, .ttl = 1, .expires_at = offset / kMicrosPerSecond + 1};
  batch.begin_partition(table, partition, store::Form::kOrdered);
  batch.add_record(suffix, {.cells = {{.stamp = stamp, .value = value}}});
  batch.end_partition();
}

Result<LogEntry> entry_at(store::Cursor& cursor) {
  const store::Record& record = *TRY(cursor.record());
  if (record.cells.size() != 1 || !record.cells.front().has_value()) return store::damaged("change");
  const store::Cell& cell = record.cells.front();
  ByteReader value(cell.value);
  const std::uint64_t epoch = value.take_varint();
  return LogEntry{cell.stamp.timestamp, epoch, Bytes(value.rest())};
}

Bytes extent_key(BytesView table_id, LogId log) {
  return Bytes(table_id) + big_endian(log);
}

}  // namespace

LogId log_id_of(BytesView table_id, BytesView host_id) {
  return store::checksum(host_id, store::checksum(table_id)) & ~LogId{1};
}

void add_entry(store::Batch& batch, LogId log, Offset offset, std::uint64_t epoch, BytesView change) {
  SIBILA_CHECK(offset > 0);
  Bytes value;
  append_varint(value, epoch);
  value += change;
  add_expiring(batch, kChanges, bucket_of(log, offset), big_endian(offset), offset, value);
  if (log == repairs_of(log)) return;
  const ChangeId id = ChangeId::of(change);
  add_expiring(batch, kChangeIds, bucket_of(log, id.write_time), id_suffix(id, offset), offset, {});
}

void put_extent(store::Batch& batch, BytesView table_id, const LogExtent& extent) {
  Bytes value = big_endian(extent.start) + big_endian(extent.expired);
  if (extent.end) append_big_endian(value, *extent.end);
  batch.put(kChangeLogs, extent_key(table_id, extent.log), value);
}

void erase_extent(store::Batch& batch, BytesView table_id, LogId log) {
  batch.erase(kChangeLogs, extent_key(table_id, log));
}

Result<std::vector<LogExtent>> read_extents(store::Snapshot& snapshot, BytesView table_id) {
  const store::EntryRange range{Bytes(table_id), extent_key(table_id, ~LogId{0})};
  std::vector<LogExtent> extents;
  for (const auto& [key, value] : TRY(store::list_entries(snapshot, kChangeLogs, range))) {
    ByteReader reader(value);
    LogExtent extent{.log = ByteReader(BytesView(key).substr(table_id.size())).take_big_endian<LogId>(),
                     .start = reader.take_big_endian<Offset>(),
                     .expired = reader.take_big_endian<Offset>()};
    if (!reader.at_end()) extent.end = reader.take_big_endian<Offset>();
    if (!reader.ok()) return store::damaged("log of changes");
    extents.push_back(extent);
  }
  return extents;
}

Result<LogEntries> read_entries(store::Snapshot& snapshot, LogId log, const LogStretch& stretch) {
  LogEntries found;
  if (stretch.after >= stretch.through) return found;
  const Bytes first_bucket = bucket_of(log, stretch.after + 1);
  const Bytes last_bucket = bucket_of(log, stretch.through + 1);
  const Bytes first = big_endian(stretch.after + 1);
  const Bytes beyond = big_endian(stretch.through + 1);
  store::Cursor cursor(snapshot, kChanges);
  TRY(cursor.open(store::ordered_key(first_bucket).with(first),
                  store::ordered_key(last_bucket).with(beyond)));
  for (std::size_t bytes = 0; cursor.is_valid() && !found.has_more;) {
    bytes += found.entries.emplace_back(TRY(entry_at(cursor))).change.size();
    TRY(cursor.next());
    found.has_more =
        cursor.is_valid() && (found.entries.size() >= stretch.most_entries || bytes >= stretch.most_bytes);
  }
  return found;
}

Result<std::vector<bool>> find_ids(store::Snapshot& snapshot, LogId log, Offset through,
                                   std::span<const ChangeId> ids) {
  std::vector<bool> found;
  store::Cursor cursor(snapshot, kChangeIds);
  for (const ChangeId& id : ids) {
    const Bytes bucket = bucket_of(log, id.write_time);
    const Bytes first = id_suffix(id, 0);
    const Bytes beyond = id_suffix(id, through + 1);
    const store::Key partition = store::ordered_key(bucket);
    TRY(cursor.open(partition.with(first), partition.with(beyond)));
    found.push_back(cursor.is_valid());
  }
  return found;
}

}  // namespace sibila::replica
