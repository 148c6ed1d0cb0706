#include "replica/encoding.h"

#include "base/pooled.h"
#include "replica/keys.h"
#include "store/counter.h"
#include "types/key_codec.h"

namespace sibila::replica {
namespace {

using model::CellWrite;
using store::Cell;

/// An expiry stays as it was given, since a reader may name a time before it. No reader sees a tombstone's.
model::Stamp postponed(model::Stamp stamp, Seconds earliest_death) {
  if (stamp.expires_at >= earliest_death) return stamp;
  const Seconds longest_delay = stamp.ttl > 0 ? std::numeric_limits<std::uint32_t>::max() : 0;
  stamp.expires_at = std::max(stamp.expires_at, earliest_death - longest_delay);
  stamp.purge_delay = static_cast<std::uint32_t>(earliest_death - stamp.expires_at);
  return stamp;
}

struct EncodingBuffers {
  void clear() {
    constexpr std::size_t kMostKept = 4 << 10;
    clear_keeping(place, kMostKept);
    clear_keeping(record.cells, kMostKept);
    record.clear();
  }

  Bytes place;
  Bytes shard;
  store::Record record;
};

class MutationEncoder {
 public:
  MutationEncoder(store::Batch& batch, const schema::Table& table, Seconds earliest_death)
      : batch_(batch), table_(table), earliest_death_(earliest_death) {}

  void add_deletion(BytesView start, BytesView end, model::Deletion deletion) {
    batch_.add_deletion(start, end, {deletion.timestamp, std::max(deletion.made_at, earliest_death_)});
  }

  void add_row(const model::RowWrite& row) {
    place_.clear();
    place_.push_back(row.is_static ? kStaticTag : kRowTag);
    place_.append(row.clustering.key);
    if (row.deletion) add_deletion(place_, model::after_prefix(place_), *row.deletion);
    record_.clear();
    if (row.marker) record_.marker = postponed(*row.marker, earliest_death_);
    record_.originals = row.clustering.originals;
    for (const CellWrite& write : row.cells) {
      if (is_simple(write)) record_.cells.push_back(cell_of(write));
    }
    const bool has_others = record_.cells.size() != row.cells.size();
    record_.sort_cells();
    // Elements need their row's record, if that alone has the clustering values as they were written.
    if (!record_.empty() || (has_others && !record_.originals.empty())) batch_.add_record(place_, record_);
    if (!has_others) return;
    for (const CellWrite& write : row.cells) {
      if (is_simple(write)) continue;
      record_.clear();
      write.element ? add_element(write) : add_increment(write);
    }
  }

 private:
  static bool is_simple(const CellWrite& write) {
    return !write.element && write.kind != CellWrite::Kind::kIncrement;
  }

  Cell cell_of(const CellWrite& write) const {
    return {write.column, write.kind == CellWrite::Kind::kSet ? Cell::Kind::kValue : Cell::Kind::kTombstone,
            postponed(write.stamp, earliest_death_), write.value};
  }

  void add_element(const CellWrite& write) {
    const schema::Column* column = table_.find_column(write.column);
    if (column == nullptr) return;
    const std::size_t place_size = place_.size();
    append_element(place_, *column, *write.element);
    if (types::key_is_lossy(*model::element_type(*column->type))) record_.originals = *write.element;
    record_.cells.push_back(cell_of(write));
    batch_.add_record(place_, record_);
    place_.resize(place_size);
  }

  void add_increment(const CellWrite& write) {
    std::array<char, store::kShardIdSize> nobody{};
    store_big_endian(nobody.data() + sizeof increments_, ++increments_);
    shard_.clear();
    shard_ =
        store::increment_counter(std::move(shard_), {nobody.data(), nobody.size()},
                                 load_big_endian<std::int64_t>(write.value.data()), write.stamp.timestamp);
    record_.cells.push_back({write.column, Cell::Kind::kCounter, write.stamp, shard_});
    batch_.add_record(place_, record_);
  }

  store::Batch& batch_;
  const schema::Table& table_;
  const Seconds earliest_death_;
  std::uint64_t increments_ = 0;
  const Pooled<EncodingBuffers> buffers_ = Pool<EncodingBuffers>::take();
  Bytes& place_ = buffers_->place;
  Bytes& shard_ = buffers_->shard;
  store::Record& record_ = buffers_->record;
};

}  // namespace

void add_mutation(store::Batch& batch, const model::Mutation& mutation, Seconds earliest_death) {
  MutationEncoder encoder(batch, *mutation.table, earliest_death);
  if (mutation.deletion) encoder.add_deletion(static_place(), Bytes(1, kEndOfPlacesTag), *mutation.deletion);
  for (const model::RangeDeletion& range : mutation.ranges)
    encoder.add_deletion(row_place(range.slice.start), row_place(range.slice.end), range.deletion);
  for (const model::RowWrite& row : mutation.rows) encoder.add_row(row);
}

void encode_mutations(store::Batch& batch, model::Mutations mutations, Seconds earliest_death) {
  for (const model::Mutation& mutation : mutations) {
    batch.begin_partition(mutation.table->generation, mutation.partition_key);
    add_mutation(batch, mutation, earliest_death);
    batch.end_partition();
  }
}

}  // namespace sibila::replica
