#include "replica/changes/change.h"

#include "replica/keys.h"
#include "replica/soundness.h"
#include "store/checksum.h"
#include "store/record_bytes.h"

namespace sibila::replica {
namespace {

std::size_t count_parts(BytesView partition) {
  store::BatchReader reader(partition);
  reader.next_partition();
  std::size_t count = 0;
  for (store::Change part; reader.next_change(part);) ++count;
  return count;
}

Timestamp first_write_time(BytesView change) {
  store::BatchReader reader(change);
  store::Change part;
  if (!reader.next_partition() || !reader.next_change(part)) return 0;
  if (part.kind == store::Change::Kind::kDeletion) return part.deletion.timestamp;
  store::RecordReader record(part.record);
  if (const model::Stamp* marker = record.marker()) return marker->timestamp;
  return record.at_end() ? 0 : record.take_cell().stamp.timestamp;
}

}  // namespace

ChangeId ChangeId::of(BytesView change) {
  return {first_write_time(change), store::checksum(change, 1), store::checksum(change, 2)};
}

ChangeId ChangeId::decode(BytesView bytes) {
  ByteReader reader(bytes);
  return {reader.take_big_endian<Timestamp>(), reader.take_big_endian<std::uint64_t>(),
          reader.take_big_endian<std::uint64_t>()};
}

Bytes ChangeId::encode() const {
  return big_endian(write_time) + hash();
}

Result<> split_into_changes(const schema::Table& table, BytesView partition,
                            const std::function<void(BytesView change)>& take) {
  if (count_parts(partition) == 1) {
    take(partition);
    return {};
  }
  // Decoding sorts the records, and merges those that have the same key and the deletions that overlap.
  for (const auto& [prefix, whole] : TRY(decode_patch(partition))) {
    const auto take_part = [&](const PartitionPatch& part) {
      Bytes change;
      append_partition(change, prefix, part);
      take(change);
    };
    for (const auto& [end, fragment] : whole.deletions.fragments()) {
      PartitionPatch deletion;
      deletion.deletions.add(fragment.start, end, fragment.deletion);
      take_part(deletion);
    }
    for (auto next = whole.records.begin(); next != whole.records.end();) {
      const BytesView place = TRY(place_in(table, next->first));
      PartitionPatch row;
      for (; next != whole.records.end() && next->first.starts_with(place); ++next) row.records.insert(*next);
      take_part(row);
    }
  }
  return {};
}

Bytes truncation_change(schema::Generation begun) {
  store::Batch batch;
  batch.begin_partition(begun, {});
  batch.end_partition();
  return std::move(batch.bytes);
}

Result<> check_change(const schema::Table& table, BytesView change) {
  store::BatchReader reader(change);
  if (change.empty() || reader.take_partition() != change || !store::is_well_formed(change))
    return damaged("change");
  return count_parts(change) == 0 ? Result<>() : check_partition(table, change);
}

}  // namespace sibila::replica
