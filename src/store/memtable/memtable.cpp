#include "store/memtable/memtable.h"

#include <boost/container/static_vector.hpp>

#include "base/pooled.h"
#include "store/record_bytes.h"

namespace sibila::store {
namespace {

/// Reading a revision costs about as much as merging this many bytes.
constexpr std::size_t kCostOfRevision = 64;
constexpr std::size_t kMostPartialRevisions = 32;
/// About as many reads of memory as a core can have under way.
constexpr std::size_t kPartitionsPrefetched = 16;
/// What a small row and its revision take.
constexpr std::size_t kUsualRowSize = 128;
constexpr std::size_t kMostPrefetchedOfStripe = 4 << 20;
constexpr std::size_t kLargestKeptBuffer = 16 << 10;

bool is_written_after(const MemoryRow& row, Sequence sequence) {
  for (const Revision* revision = row.newest; revision != nullptr; revision = revision->older) {
    if (revision->sequence > sequence) return true;
    if (revision->is_whole) break;
  }
  return false;
}

/// Whether any key in [start, end) has been written since that sequence.
bool is_written_after(const MemoryPartitions& partitions, TableId table, const Key& start, const Key& end,
                      Sequence sequence) {
  for (auto partition = partitions.lower_bound(TableKey{table, start.with({})});
       partition != partitions.end() && partition->sort_key() < TableKey{table, end}; ++partition) {
    if (partition->latest_sequence <= sequence) continue;
    const bool starts_here = same_partition(partition->key(), start);
    for (const MemoryRow* row = partition->rows.lower_bound(starts_here ? start.suffix : BytesView());
         row != nullptr && partition->key().with(row->suffix()) < end; row = row->next) {
      if (is_written_after(*row, sequence)) return true;
    }
  }
  return false;
}

}  // namespace

/// Adds records. It is pooled, for its buffers.
class Memtable::Inserter {
 public:
  /// The part of adding a record that needs no lock.
  void prepare(const Change& change, Sequence sequence) {
    sequence_ = sequence;
    bytes_ = change.kind == Change::Kind::kSequenced ? stamp_with_sequence(change.record) : change.record;
    RecordReader reader(bytes_);
    Lifespan lifespan;
    if (const model::Stamp* marker = reader.marker()) lifespan.add_marker(*marker);
    while (!reader.at_end()) lifespan.add(reader.take_cell());
    SIBILA_CHECK(reader.ok());
    summary_ = {lifespan.latest_write, lifespan.live_until};
    earliest_visible_write_ = lifespan.earliest_visible_write;
  }

  /// The caller holds the stripe's lock.
  static MemoryPartition& partition_for(Stripe& stripe, const TableKey& key, std::uint64_t hash) {
    MemoryPartition* guess = stripe.cache.guess(hash);
    if (guess != nullptr && guess->is_at(key)) return *guess;
    MemoryPartition& partition = stripe.partitions.find_or_add(stripe.arena, key);
    if (partition.rows.first() != nullptr)
      stripe.cache.remember(stripe.arena, hash, partition, stripe.partitions.size());
    return partition;
  }

  /// The caller has prepared that change, and holds the stripe's lock.
  void add(Stripe& stripe, MemoryPartition& partition, const Change& change) {
    const bool is_sequenced = change.kind == Change::Kind::kSequenced;
    BytesView bytes = bytes_;
    partition.summary.add(summary_);
    partition.earliest_visible_write = std::min(partition.earliest_visible_write, earliest_visible_write_);

    MemoryRow& row =
        partition.rows.find_or_add(stripe.arena, partition.plot, change.suffix, stripe.row_lists);
    // Another thread may have added a later batch first. A snapshot between the two must not see that one.
    const bool is_latest = sequence_ >= partition.latest_sequence;
    partition.latest_sequence = std::max(partition.latest_sequence, sequence_);
    bool is_whole = row.newest == nullptr || (is_latest && is_sequenced);
    if (!is_whole && is_latest && is_worth_merging(*row.newest, bytes.size())) {
      bytes = merge_with(*row.newest);
      is_whole = true;
    }
    auto& revision = stripe.arena.make_in<Revision>(partition.plot, bytes);
    revision = {row.newest, sequence_, static_cast<std::uint32_t>(bytes.size()), is_whole};
    row.newest = &revision;
    partition.last_row.store(&row, std::memory_order_relaxed);
    partition.last_revision.store(&revision, std::memory_order_relaxed);

    if (stripe.gaps.empty()) return;
    const Key key = partition.key().with(change.suffix);
    stripe.gaps.cut(partition.table, key, Position::after(key).key());
  }

  /// So that a thread does not keep what one huge row has taken.
  void clear() {
    clear_keeping(encoded_, kLargestKeptBuffer);
    clear_keeping(merged_, kLargestKeptBuffer);
    record_.clear();
  }

 private:
  /// Once the partial revisions cost half as much to read as the whole one under them. So a small row is
  /// always whole, and a large one is not copied for each small change.
  static bool is_worth_merging(const Revision& newest, std::size_t added_bytes) {
    std::size_t count = 1;
    std::size_t bytes = added_bytes;
    const Revision* revision = &newest;
    for (; !revision->is_whole; revision = revision->older) {
      ++count;
      bytes += revision->size;
    }
    return count >= kMostPartialRevisions || 2 * (bytes + count * kCostOfRevision) >= revision->size;
  }

  BytesView merge_with(const Revision& newest) {
    SIBILA_CHECK(decode_record(bytes_, record_));
    for (const Revision* revision = &newest;; revision = revision->older) {
      SIBILA_CHECK(decode_record(revision->record(), older_));
      record_.merge(older_);
      if (revision->is_whole) break;
    }
    encode_record(record_, merged_);
    return merged_;
  }

  BytesView stamp_with_sequence(BytesView record) {
    SIBILA_CHECK(decode_record(record, record_));
    const auto time = static_cast<Timestamp>(sequence_);
    if (record_.marker) record_.marker->timestamp = time;
    for (Cell& cell : record_.cells) cell.stamp.timestamp = time;
    encode_record(record_, encoded_);
    return encoded_;
  }

  Sequence sequence_ = 0;
  BytesView bytes_;
  Summary summary_;
  Timestamp earliest_visible_write_ = 0;
  Record record_;
  Record older_;
  Bytes encoded_;
  Bytes merged_;
};

Memtable::Memtable(Sequence follows) : follows_(follows) {
  for (std::size_t i = 0; i < kStripes; ++i) stripes_.emplace_back(bytes_);
}

/// Where one partition of a batch goes.
struct Memtable::Destination {
  BatchReader changes;
  TableKey key;
  std::uint64_t hash;
  Stripe& stripe;
  const MemoryPartition* guess = nullptr;
};

// A write to one of many partitions spends most of its time waiting for memory: for the cache's slot, then
// the partition, then its last row. So each of those steps is begun for several partitions before the next.
bool Memtable::add_records(BytesView batch, Sequence sequence) {
  const Pooled<Inserter> inserter = Pool<Inserter>::take();
  bool has_deletions = false;
  BatchReader reader(batch);
  for (bool has_more = reader.next_partition(); has_more;) {
    boost::container::static_vector<Destination, kPartitionsPrefetched> group;
    for (; has_more && group.size() < kPartitionsPrefetched; has_more = reader.next_partition()) {
      const TableKey key{reader.table(), reader.key()};
      group.push_back({reader, key, PartitionCache::hash_of(key), stripes_[stripe_of(key.key.token)]});
      group.back().stripe.cache.prefetch(group.back().hash);
    }
    for (Destination& each : group) {
      each.guess = each.stripe.cache.guess(each.hash);
      if (each.guess != nullptr) prefetch_bytes(each.guess, sizeof(MemoryPartition) + kUsualRowSize / 2);
    }
    for (const Destination& each : group) {
      if (each.guess == nullptr) continue;
      prefetch_bytes(each.guess->last_row.load(std::memory_order_relaxed), kUsualRowSize);
      prefetch_bytes(each.guess->last_revision.load(std::memory_order_relaxed), 2 * kUsualRowSize);
    }
    for (Destination& each : group) has_deletions = add_partition(*inserter, each, sequence) || has_deletions;
  }
  SIBILA_CHECK(reader.ok());
  return has_deletions;
}

bool Memtable::add_partition(Inserter& inserter, Destination& destination, Sequence sequence) {
  bool has_deletions = false;
  Stripe& stripe = destination.stripe;
  std::unique_lock lock(stripe.mutex, std::defer_lock);
  MemoryPartition* partition = nullptr;
  for (Change change; destination.changes.next_change(change);) {
    if (change.kind == Change::Kind::kDeletion) {
      has_deletions = true;
      continue;
    }
    inserter.prepare(change, sequence);
    if (partition == nullptr) {
      lock.lock();
      partition = &Inserter::partition_for(stripe, destination.key, destination.hash);
    }
    inserter.add(stripe, *partition, change);
  }
  return has_deletions;
}

ring::Token Memtable::prefetch_stripe(ring::Token token) const {
  const std::size_t index = stripe_of(token);
  const std::lock_guard lock(stripes_[index].mutex);
  stripes_[index].arena.prefetch(kMostPrefetchedOfStripe);
  return index + 1 < kStripes ? start_of(index + 1).token - 1 : ring::kMaxToken;
}

void Memtable::add_deletions(BytesView batch, Sequence sequence) {
  for (BatchReader reader(batch); reader.next_partition();) {
    for (Change change; reader.next_change(change);) {
      if (change.kind != Change::Kind::kDeletion) continue;
      const Key start = reader.key().with(change.suffix);
      Stripe& stripe = stripes_[stripe_of(start.token)];
      const std::lock_guard lock(stripe.mutex);
      stripe.deletions.add(stripe.arena, {reader.table(), start}, change.end, change.deletion, sequence);
      stripe.has_deletions = true;
    }
  }
}

std::set<TableId> Memtable::tables() const {
  std::set<TableId> tables;
  for (const Stripe& stripe : stripes_) {
    const std::lock_guard lock(stripe.mutex);
    for (auto first = stripe.partitions.begin(); first != stripe.partitions.end();
         first = stripe.partitions.upper_bound(TableKey{first->table, kLastKey})) {
      tables.insert(first->table);
    }
    for (auto table = stripe.deletions.next_table({}); table; table = stripe.deletions.next_table(table))
      tables.insert(*table);
  }
  return tables;
}

Timestamp Memtable::earliest_visible_write(TableId table, const Key& partition) const {
  const Stripe& stripe = stripes_[stripe_of(partition.token)];
  const std::lock_guard lock(stripe.mutex);
  const auto found = stripe.partitions.find(TableKey{table, partition.with({})});
  return found != stripe.partitions.end() ? found->earliest_visible_write
                                          : std::numeric_limits<Timestamp>::max();
}

Timestamp Memtable::earliest_visible_write(TableId table) const {
  Timestamp earliest = std::numeric_limits<Timestamp>::max();
  for (const Stripe& stripe : stripes_) {
    const std::lock_guard lock(stripe.mutex);
    for (auto each = stripe.partitions.lower_bound(TableKey{table, kFirstKey});
         each != stripe.partitions.end() && each->table == table; ++each) {
      earliest = std::min(earliest, each->earliest_visible_write);
    }
  }
  return earliest;
}

bool Memtable::may_have_deletions(const Extent& extent) const {
  for (std::size_t i = stripe_of(extent.lower.token); i <= stripe_of(extent.upper.token); ++i) {
    if (stripes_[i].has_deletions) return true;
  }
  return false;
}

bool Memtable::find_deletion(const Extent& extent, const Key& key, Sequence snapshot, Fragment& found) const {
  for (std::size_t i = stripe_of(key.token); i <= stripe_of(extent.upper.token); ++i) {
    const Stripe& stripe = stripes_[i];
    if (!stripe.has_deletions) continue;
    const std::lock_guard lock(stripe.mutex);
    if (stripe.deletions.find({extent.table, key}, extent.upper.key(), snapshot, found)) return true;
  }
  return false;
}

void Memtable::add_gap(TableId table, const Key& start, const Key& end, Viewpoint finder) {
  // The writes that the finder could not see must all be in this memtable, where they are looked for below.
  if (finder.sequence < follows_) return;
  for (std::size_t i = stripe_of(start.token); i <= stripe_of(end.token); ++i) {
    const Key from = std::max(start, start_of(i));
    const Key until = std::min(end, start_of(i + 1));
    Stripe& stripe = stripes_[i];
    const std::lock_guard lock(stripe.mutex);
    if (!is_written_after(stripe.partitions, table, from, until, finder.sequence))
      stripe.gaps.add(table, from, until, finder);
  }
}

void Memtable::forget_gaps(TableId table) {
  for (Stripe& stripe : stripes_) {
    const std::lock_guard lock(stripe.mutex);
    stripe.gaps.cut(table, kFirstKey, kLastKey);
  }
}

std::optional<Position> Memtable::find_gap(const Extent& extent, const Key& key, Viewpoint reader) const {
  std::optional<Position> reached;
  for (std::size_t i = stripe_of(key.token); i < kStripes; ++i) {
    const Stripe& stripe = stripes_[i];
    const std::lock_guard lock(stripe.mutex);
    if (extent.backwards) return stripe.gaps.start_from(extent.table, key, reader);
    std::optional<Position> end = stripe.gaps.end_from(extent.table, reached ? reached->key() : key, reader);
    if (!end) break;
    reached = std::move(end);
    if (reached->key() != start_of(i + 1)) break;
  }
  return reached;
}

}  // namespace sibila::store
