#include "replica/size_sample.h"

#include "replica/scan.h"

namespace sibila::replica {
namespace {

constexpr std::int64_t kSampledPartitions = 512;
constexpr std::int64_t kSampledRowsOfPartition = 64;
constexpr std::int64_t kSampledBytes = 16 << 20;
/// Dead ones too.
constexpr std::size_t kSampledKeys = 200'000;

class SizeSampler final : public model::RowSink {
 public:
  Next accept(const model::RowView& row) override {
    if (sample.last_token != row.token) {
      sample.last_token = row.token;
      ++sample.partitions;
      sample.bytes += std::ssize(row.partition_key);
      add_cells(row.statics);
      rows_of_partition_ = 0;
    }
    const bool is_cut = ++rows_of_partition_ > kSampledRowsOfPartition;
    sample.is_cut = sample.is_cut || is_cut;
    ++sample.entries;
    sample.bytes += std::ssize(row.clustering_key);
    add_cells(row.cells);
    is_full = sample.partitions >= kSampledPartitions || sample.bytes >= kSampledBytes;
    if (is_full) return Next::kStop;
    return is_cut ? Next::kPartition : Next::kRow;
  }

  SizeSample sample;
  bool is_full = false;

 private:
  void add_cells(std::span<const model::CellView> cells) {
    for (const model::CellView& cell : cells) {
      sample.bytes += std::ssize(cell.element) + std::ssize(cell.value);
      if (!cell.element.empty()) ++sample.entries;
    }
  }

  std::int64_t rows_of_partition_ = 0;
};

}  // namespace

std::uint64_t bytes_on_disk(const schema::Table& table, const store::Usage& usage) {
  const auto bytes_of = [&](schema::Generation generation) {
    const auto found = usage.tables.find(generation);
    return found != usage.tables.end() ? found->second.bytes : 0;
  };
  std::uint64_t bytes = bytes_of(table.generation);
  for (const schema::Index& index : table.indexes) bytes += bytes_of(index.generation);
  return bytes;
}

Result<SizeSample> sample_sizes(store::Snapshot& snapshot, const schema::TablePtr& table, Seconds now) {
  const model::Read read{.table = table,
                         .partitions = model::TokenRange(),
                         .slices = {model::Slice()},
                         .static_only_rows = true,
                         .now = now};
  SizeSampler sampler;
  const bool has_ended = TRY(Scan(read, sampler, snapshot, false).run(kSampledKeys));
  if (has_ended && !sampler.is_full) sampler.sample.last_token.reset();
  return sampler.sample;
}

}  // namespace sibila::replica
