#include "replica/patch.h"

#include "replica/counter.h"
#include "replica/keys.h"
#include "replica/row_loader.h"
#include "storage/storage.h"
#include "types/key_codec.h"

namespace sibila::replica {
namespace {

Bytes place_of(const model::RowWrite& row) {
  return row.is_static ? static_place() : row_place(row.clustering.key);
}

/// An expiry stays as it was given, since a reader may name a time before it. No reader sees a tombstone's.
void postpone_death(model::Stamp& stamp, Seconds earliest_death) {
  if (stamp.expires_at >= earliest_death) return;
  const Seconds longest_delay = stamp.ttl > 0 ? std::numeric_limits<std::uint32_t>::max() : 0;
  stamp.expires_at = std::max(stamp.expires_at, earliest_death - longest_delay);
  stamp.purge_delay = static_cast<std::uint32_t>(earliest_death - stamp.expires_at);
}

Result<bool> load_row(RowLoader& loader, const PartitionPatch& partition, const Bytes& place) {
  TRY(loader.begin(place, partition.deletions));
  for (auto record = partition.records.lower_bound(place);
       record != partition.records.end() && record->first.starts_with(place); ++record) {
    TRY(loader.add(record->first, record->second, false));
  }
  return loader.finish(false);
}

}  // namespace

DeletionList deletions_of(const model::Mutation& mutation) {
  DeletionList deletions;
  if (mutation.deletion) deletions.add(static_place(), Bytes(1, kRangeTag), *mutation.deletion);
  for (const model::RangeDeletion& range : mutation.ranges) {
    deletions.add(row_place(range.slice.start), row_place(range.slice.end), range.deletion);
  }
  for (const model::RowWrite& row : mutation.rows) {
    if (row.deletion) deletions.add(place_of(row), model::after_prefix(place_of(row)), *row.deletion);
  }
  return deletions;
}

Cell cell_of(const model::CellWrite& write) {
  const bool is_set = write.kind == model::CellWrite::Kind::kSet;
  return {write.column, is_set ? Cell::Kind::kValue : Cell::Kind::kTombstone, write.stamp, write.value};
}

Result<> PartitionPatch::merge_record(BytesView suffix, BytesView record) {
  const auto [entry, is_new] = records.try_emplace(Bytes(suffix), record);
  if (is_new) return {};
  Bytes merged;
  if (!merge_records(entry->second, record, merged)) return damaged("row");
  entry->second = std::move(merged);
  return {};
}

Result<PartitionPatch> to_patch(const model::Mutation& mutation, Seconds earliest_death) {
  PartitionPatch patch;
  const DeletionList deletions = deletions_of(mutation);
  for (const auto& [end, fragment] : deletions.fragments()) {
    patch.deletions.add(fragment.start, end,
                        {fragment.deletion.timestamp, std::max(fragment.deletion.made_at, earliest_death)});
  }
  Bytes encoded;
  const auto add = [&](BytesView suffix, Record record) {
    if (record.marker) postpone_death(*record.marker, earliest_death);
    for (Cell& cell : record.cells) postpone_death(cell.stamp, earliest_death);
    record.settle();
    encode_record(record, encoded);
    return patch.merge_record(suffix, encoded);
  };
  std::uint64_t increments = 0;
  for (const model::RowWrite& row : mutation.rows) {
    const Bytes place = place_of(row);
    Record simple{row.marker, row.clustering.originals};
    simple.cells.reserve(row.cells.size());
    for (const model::CellWrite& write : row.cells) {
      if (write.kind == model::CellWrite::Kind::kIncrement) {
        const Bytes nobody = big_endian(std::uint64_t{0}) + big_endian(++increments);
        const Bytes shard = increment_counter({}, nobody, load_big_endian<std::int64_t>(write.value.data()),
                                              write.stamp.timestamp);
        TRY(add(place, {.cells = {{write.column, Cell::Kind::kCounter, write.stamp, shard}}}));
      } else if (!write.element) {
        simple.cells.push_back(cell_of(write));
      } else if (const schema::Column* column = mutation.table->find_column(write.column)) {
        Bytes suffix = place;
        append_element(suffix, *column, *write.element);
        const bool is_lossy = types::key_is_lossy(*model::element_type(*column->type));
        TRY(add(suffix, {.originals = is_lossy ? *write.element : BytesView(), .cells = {cell_of(write)}}));
      }
    }
    if (!simple.empty() || (!simple.originals.empty() && !row.cells.empty()))
      TRY(add(place, std::move(simple)));
  }
  return patch;
}

Result<> merge_into(Patch& patch, const Patch& other) {
  for (const auto& [prefix, partition] : other) {
    PartitionPatch& into = patch[prefix];
    for (const auto& [end, fragment] : partition.deletions.fragments())
      into.deletions.add(fragment.start, end, fragment.deletion);
    for (const auto& [suffix, record] : partition.records) TRY(into.merge_record(suffix, record));
  }
  return {};
}

void append_partition(Bytes& out, BytesView prefix, const PartitionPatch& partition) {
  append_sized(out, prefix);
  append_sized(out, partition.deletions.encode());
  append_varint(out, partition.records.size());
  for (const auto& [suffix, record] : partition.records) {
    append_sized(out, suffix);
    append_sized(out, record);
  }
}

Bytes encode_patch(const Patch& patch) {
  Bytes out;
  for (const auto& [prefix, partition] : patch) append_partition(out, prefix, partition);
  return out;
}

Result<Patch> decode_patch(BytesView encoded) {
  Patch patch;
  Bytes partition_key;
  for (ByteReader reader(encoded); !reader.at_end();) {
    const BytesView prefix = reader.take_sized();
    if (TRY(split_partition(prefix, partition_key)) != prefix) return damaged("patch");
    PartitionPatch& partition = patch[Bytes(prefix)];
    TRY(partition.deletions.add_encoded(reader.take_sized()));
    for (std::uint64_t left = reader.take_varint(); left > 0 && reader.ok(); --left) {
      const BytesView suffix = reader.take_sized();
      TRY(partition.merge_record(suffix, reader.take_sized()));
      if (!suffix.starts_with(kStaticTag) && !suffix.starts_with(kRowTag)) reader.mark_failed();
    }
    if (!reader.ok()) return damaged("patch");
  }
  return patch;
}

Result<std::optional<model::RowCopy>> live_row(const schema::Table& table, const Patch::value_type& partition,
                                               std::optional<BytesView> clustering_key, Seconds now) {
  Bytes partition_key;
  TRY(split_partition(partition.first, partition_key));
  auto key_values = ring::split_partition_key(partition_key, table.partition_key_size);
  if (!key_values) return damaged("partition key");
  RowLoader statics(table, now);
  RowLoader row(table, now);
  const bool has_statics = TRY(load_row(statics, partition.second, static_place()));
  const bool is_live = clustering_key && TRY(load_row(row, partition.second, row_place(*clustering_key)));
  if (!is_live && !has_statics) return std::nullopt;
  if (is_live)
    key_values->insert(key_values->end(), row.clustering_values().begin(), row.clustering_values().end());
  return model::RowCopy({.token = token_in(partition.first),
                         .partition_key = partition_key,
                         .clustering_key = is_live ? *clustering_key : BytesView(),
                         .key_values = *key_values,
                         .static_only = !is_live,
                         .statics = statics.cells(),
                         .cells = row.cells()});
}

}  // namespace sibila::replica
