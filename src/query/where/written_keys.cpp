#include "base/pooled.h"
#include "query/where/where.h"

namespace sibila::query {
namespace {

/// Where keys are put together. Those of a write of one row keep their memory for the next.
struct KeyBuffers {
  void clear() {
    if (partitions.size() > 1) partitions = model::PartitionKeys();
    if (rows.size() > 1) rows = std::vector<model::Clustering>();
  }

  model::PartitionKeys partitions;
  std::vector<model::Clustering> rows;
};

}  // namespace

Result<std::span<const BytesView>> Where::written_partitions(const Scope& scope, Scratch& scratch) const {
  const Pooled<KeyBuffers> buffers = Pool<KeyBuffers>::take();
  model::PartitionKeys& keys = buffers->partitions;
  TRY(fill_partition_keys(keys, scope));
  TRY(check_partition_keys(keys));
  return scratch.map(keys, [&](const Bytes& key) { return scratch.keep(key); });
}

Result<std::span<const model::ClusteringView>> Where::written_rows(const Scope& scope,
                                                                   Scratch& scratch) const {
  const Pooled<KeyBuffers> buffers = Pool<KeyBuffers>::take();
  TRY(fill_rows(buffers->rows, scope));
  return scratch.map(buffers->rows, [&](const model::Clustering& row) {
    return model::ClusteringView{scratch.keep(row.key), scratch.keep(row.originals)};
  });
}

Result<std::span<const model::SliceView>> Where::deleted_slices(const Scope& scope, Scratch& scratch) const {
  std::vector<model::Slice> slices;
  TRY(fill_slices(slices, scope));
  return scratch.map(slices, [&](const model::Slice& slice) {
    return model::SliceView{scratch.keep(slice.start), scratch.keep(slice.end)};
  });
}

}  // namespace sibila::query
