#include <algorithm>

#include "query/where/where.h"

namespace sibila::query {

Result<std::span<const BytesView>> Where::written_partitions(const Scope& scope, Scratch& scratch) const {
  const model::PartitionKeys keys = TRY(partition_keys(scope));
  TRY(check_partition_keys(keys));
  const std::span<BytesView> kept = scratch.make_array<BytesView>(keys.size());
  std::ranges::transform(keys, kept.begin(), [&](const Bytes& key) { return scratch.keep(key); });
  return kept;
}

Result<std::span<const model::ClusteringView>> Where::written_rows(const Scope& scope,
                                                                   Scratch& scratch) const {
  const std::vector<model::Clustering> all = TRY(rows(scope));
  const std::span<model::ClusteringView> kept = scratch.make_array<model::ClusteringView>(all.size());
  std::ranges::transform(all, kept.begin(), [&](const model::Clustering& row) {
    return model::ClusteringView{scratch.keep(row.key), scratch.keep(row.originals)};
  });
  return kept;
}

Result<std::span<const model::SliceView>> Where::deleted_slices(const Scope& scope, Scratch& scratch) const {
  const std::vector<model::Slice> all = TRY(slices(scope));
  const std::span<model::SliceView> kept = scratch.make_array<model::SliceView>(all.size());
  std::ranges::transform(all, kept.begin(), [&](const model::Slice& slice) {
    return model::SliceView{scratch.keep(slice.start), scratch.keep(slice.end)};
  });
  return kept;
}

}  // namespace sibila::query
