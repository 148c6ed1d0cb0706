#include "replica/patch.h"

#include "replica/clustering_decoder.h"
#include "replica/keys.h"
#include "replica/row_loader.h"

namespace sibila::replica {
namespace {

Result<> take_changes(store::BatchReader& reader, PartitionPatch& partition) {
  for (store::Change change; reader.next_change(change);) {
    if (change.kind == store::Change::Kind::kDeletion) {
      partition.deletions.add(change.suffix, change.end, change.deletion);
      continue;
    }
    const bool is_place = change.suffix.starts_with(kStaticTag) || change.suffix.starts_with(kRowTag);
    if (change.kind != store::Change::Kind::kRecord || !is_place) return damaged("patch");
    TRY(partition.merge_record(change.suffix, change.record));
  }
  return {};
}

Result<bool> load_row(RowLoader& loader, const PartitionPatch& partition, const Bytes& place) {
  TRY(loader.begin(place, true));
  store::Record record;
  for (auto stored = partition.records.lower_bound(place);
       stored != partition.records.end() && stored->first.starts_with(place); ++stored) {
    TRY(decode_record(stored->second, record));
    record.drop_through(partition.deletions.deleted_at(place));
    TRY(loader.add(stored->first, record));
  }
  return loader.finish();
}

}  // namespace

Result<> PartitionPatch::merge_record(BytesView suffix, BytesView record) {
  const auto [entry, is_new] = records.try_emplace(Bytes(suffix), record);
  if (is_new) return {};
  Bytes merged;
  if (!store::merge_records(entry->second, record, merged)) return damaged("row");
  entry->second = std::move(merged);
  return {};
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
  Bytes partition_key;
  SIBILA_CHECK(split_partition(prefix, partition_key));
  store::Batch batch;
  batch.bytes.swap(out);
  batch.begin_partition(generation_of(prefix), partition_key);
  for (const auto& [end, fragment] : partition.deletions.fragments())
    batch.add_deletion(fragment.start, end, fragment.deletion);
  for (const auto& [suffix, record] : partition.records) batch.add_encoded_record(suffix, record);
  batch.end_partition();
  batch.bytes.swap(out);
}

Bytes encode_patch(const Patch& patch) {
  Bytes out;
  for (const auto& [prefix, partition] : patch) append_partition(out, prefix, partition);
  return out;
}

Result<Patch> decode_patch(BytesView encoded) {
  Patch patch;
  store::BatchReader reader(encoded);
  while (reader.next_partition()) {
    if (reader.form() != store::Form::kHashed) return damaged("patch");
    TRY(take_changes(reader, patch[flat_key(reader.table(), reader.key())]));
  }
  if (!reader.ok()) return damaged("patch");
  return patch;
}

Result<std::optional<model::RowCopy>> live_row(const schema::Table& table, const Patch::value_type& partition,
                                               std::optional<BytesView> clustering_key, Seconds now,
                                               bool shows_marker) {
  Bytes partition_key;
  TRY(split_partition(partition.first, partition_key));
  auto key_values = ring::split_partition_key(partition_key, table.partition_key_size);
  if (!key_values) return damaged("partition key");
  RowLoader statics(table, now);
  RowLoader row(table, now, shows_marker);
  const bool has_statics = TRY(load_row(statics, partition.second, static_place()));
  const bool is_live = clustering_key && TRY(load_row(row, partition.second, row_place(*clustering_key)));
  if (!is_live && !has_statics) return std::nullopt;
  ClusteringDecoder clustering(table);
  if (is_live) {
    key_values->resize(table.partition_key_size + table.clustering_size);
    clustering.decode(*clustering_key, row.originals(),
                      std::span(*key_values).subspan(table.partition_key_size));
  }
  return model::RowCopy({.token = token_in(partition.first),
                         .partition_key = partition_key,
                         .clustering_key = is_live ? *clustering_key : BytesView(),
                         .key_values = *key_values,
                         .static_only = !is_live,
                         .statics = statics.cells(),
                         .cells = row.cells()});
}

}  // namespace sibila::replica
