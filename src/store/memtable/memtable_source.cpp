#include "store/memtable/memtable_source.h"

#include "base/prefetch.h"
#include "store/memtable/memtable.h"
#include "store/segment/live_rows.h"

namespace sibila::store {
namespace {

const Revision* first_visible(const Revision* revision, Sequence snapshot) {
  while (revision != nullptr && revision->sequence > snapshot) revision = revision->older;
  return revision;
}

const MemoryPartition* partition_at(const MemoryPartitions& partitions,
                                    const MemoryPartitions::const_iterator& at) {
  return at != partitions.end() ? &*at : nullptr;
}

/// Rows that were written in order lie at even steps in their partition's plot.
void prefetch_onwards(const MemoryRow* passed, const MemoryRow* next) {
  constexpr std::uintptr_t kRowsAhead = 6;
  const auto from = std::bit_cast<std::uintptr_t>(passed);
  const std::uintptr_t ahead = from + kRowsAhead * (std::bit_cast<std::uintptr_t>(next) - from);
  prefetch_bytes(std::bit_cast<const void*>(ahead), 2 * sizeof(MemoryRow));
}

}  // namespace

void MemtableSource::enter(const MemoryPartition* partition) {
  const bool is_inside = partition != nullptr && partition->table == extent_.table &&
                         compare_partitions(partition->key(), extent_.upper.key()) <= 0;
  partition_ = is_inside ? partition : nullptr;
  row_ = is_inside ? partition->rows.first() : nullptr;
}

void MemtableSource::find_in_stripe(const Key& target) {
  const MemoryPartitions& partitions = memtable_.stripes_[stripe_].partitions;
  const TableKey start{extent_.table, target.with({})};
  // A look at the partition after a missing one would be a miss of the processor's cache.
  enter(partition_at(partitions,
                     extent_.is_one_partition ? partitions.find(start) : partitions.lower_bound(start)));
  if (partition_ == nullptr || !same_partition(partition_->key(), target)) return;
  row_ = partition_->rows.lower_bound(target.suffix);
  if (extent_.backwards) row_ = row_ != nullptr ? row_->previous : partition_->rows.last();
}

bool MemtableSource::is_past_extent(const MemoryRow& row) const {
  if (!extent_.is_one_partition) return false;
  return extent_.backwards ? compare_bytes(row.suffix(), extent_.lower.suffix) < 0
                           : compare_bytes(row.suffix(), extent_.upper.suffix) >= 0;
}

void MemtableSource::fetch_in_stripe() {
  const MemoryPartitions& partitions = memtable_.stripes_[stripe_].partitions;
  while (partition_ != nullptr && fetched_.size() < fetch_size_) {
    if (row_ == nullptr || is_past_extent(*row_)) {
      enter(extent_.is_one_partition ? nullptr
                                     : partition_at(partitions, ++partitions.iterator_to(*partition_)));
      continue;
    }
    if (const Revision* revision = first_visible(row_->newest, snapshot_))
      fetched_.push_back({partition_, row_, revision});
    const MemoryRow* const passed = std::exchange(row_, extent_.backwards ? row_->previous : row_->next);
    if (fetch_size_ > 1) prefetch_onwards(passed, row_);
  }
}

void MemtableSource::finish_fetch() {
  while (fetched_.empty() && stripe_ < Memtable::stripe_of(extent_.upper.token)) {
    const std::lock_guard lock(memtable_.stripes_[++stripe_].mutex);
    find_in_stripe(kFirstKey);
    fetch_in_stripe();
  }
  current_ = 0;
  is_valid = !fetched_.empty();
  if (is_valid) arrive();
}

void MemtableSource::arrive() {
  const Fetched& entry = fetched_[current_];
  key = entry.partition->key().with(entry.row->suffix());
}

Result<> MemtableSource::seek(const Key& target) {
  fetched_.clear();
  fetch_size_ = 1;
  stripe_ = Memtable::stripe_of(target.token);
  {
    const std::lock_guard lock(memtable_.stripes_[stripe_].mutex);
    find_in_stripe(target);
    fetch_in_stripe();
  }
  finish_fetch();
  return {};
}

Result<> MemtableSource::next() {
  if (++current_ < fetched_.size()) {
    arrive();
    return {};
  }
  fetched_.clear();
  fetch_size_ = std::min(2 * fetch_size_, kMostFetched);
  if (partition_ != nullptr) {
    const std::lock_guard lock(memtable_.stripes_[stripe_].mutex);
    fetch_in_stripe();
  }
  finish_fetch();
  return {};
}

void MemtableSource::load_live_rows(BytesView limit, LiveRows& rows) {
  const auto offer = [&](const Fetched& entry) {
    const BytesView suffix = entry.row->suffix();
    return entry.partition == fetched_[current_].partition && entry.revision->is_whole &&
           extent_.access->admits(entry.revision->size) &&
           (compare_bytes(suffix, limit) < 0) != extent_.backwards &&
           rows.add(suffix, entry.revision->record());
  };
  if (!offer(fetched_[current_])) return;
  if (current_ + 1 == fetched_.size() && rows.most() > 1 && partition_ != nullptr) {
    fetched_.erase(fetched_.begin(), fetched_.end() - 1);
    current_ = 0;
    fetch_size_ = std::min(rows.most(), kMostFetched);
    const std::lock_guard lock(memtable_.stripes_[stripe_].mutex);
    fetch_in_stripe();
  }
  for (std::size_t next = current_ + 1; next < fetched_.size() && offer(fetched_[next]);) ++next;
}

void MemtableSource::move_to_nth_row(std::size_t index) {
  current_ += index;
  arrive();
}

Result<> MemtableSource::skip(const Hidden& hidden) {
  const MemoryPartition& partition = *fetched_[current_].partition;
  std::unique_lock lock(memtable_.stripes_[stripe_].mutex);
  const Summary summary = partition.summary;
  lock.unlock();
  if (!hidden.covers(summary.latest_write, summary.live_until)) return {};
  return seek(partition.key().with(extent_.backwards ? BytesView() : kEndOfPartition));
}

Result<> MemtableSource::load(Record& record) {
  const Revision* revision = fetched_[current_].revision;
  TRY(extent_.access->check_size(revision->size));
  TRY(decode_record(revision->record(), record));
  while (!revision->is_whole) {
    revision = first_visible(revision->older, snapshot_);
    if (revision == nullptr) break;
    TRY(extent_.access->check_size(revision->size));
    TRY(decode_record(revision->record(), older_));
    record.merge(older_);
  }
  return {};
}

}  // namespace sibila::store
