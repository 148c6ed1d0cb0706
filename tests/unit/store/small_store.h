#pragma once

#include <gmock/gmock.h>

#include "base/log.h"
#include "store/merge/cursor.h"
#include "store/store.h"
#include "store_trials/watched_disk.h"
#include "unit/store/random_records.h"

namespace sibila::store {

/// A store without threads, on a disk in memory, with one table of numbered partitions and rows.
class SmallStore : public testing::Test {
 protected:
  using Operation = trials::WatchedDisk::Operation;
  static constexpr TableId kTable = 1;

  SmallStore() {
    log::set_level(log::Level::kError);
    must(open({.creates = true}));
  }

  Result<> open(Options options = {}) {
    store_.reset();
    options.limits = limits_;
    options.is_threaded = false;
    store_ = TRY(Store::open(disk_, clock_, options));
    store_->start([this](TableId /*table*/) -> std::optional<Retention> {
      if (is_dropped_) return std::nullopt;
      return Retention{.expired = now(), .purge_before = purges_ ? now() : kNeverLive};
    });
    return {};
  }

  void cut_power() {
    store_.reset();
    disk_.memory.restore_power();
  }

  Seconds now() const { return clock_.now_seconds(); }

  /// Rows [first, end) of a partition, each with a hundred bytes that do not compress.
  Batch rows(int partition, int first, int end, std::int32_t ttl = 0) {
    const model::Stamp stamp{++write_time_, ttl, ttl != 0 ? now() + ttl : model::kNeverExpires};
    Batch batch;
    batch.begin_partition(kTable, big_endian(partition));
    for (int row = first; row < end; ++row)
      batch.add_record(big_endian(row), {.cells = {{.stamp = stamp, .value = dice_.bytes(100)}}});
    batch.end_partition();
    return batch;
  }

  /// Ten rows in each.
  void write_partitions(int first, int end, std::int32_t ttl = 0) {
    for (int partition = first; partition < end; ++partition)
      must(store_->apply(rows(partition, 0, 10, ttl)));
  }

  void delete_rows(int partition, int first, int end) {
    Batch batch;
    batch.begin_partition(kTable, big_endian(partition));
    batch.add_deletion(big_endian(first), big_endian(end), {++write_time_, now()});
    batch.end_partition();
    must(store_->apply(batch));
  }

  struct Scan {
    std::size_t live = 0;
    std::size_t dead = 0;
  };

  Scan scan(const Key& lower = kFirstKey, const Key& upper = kLastKey,
            Cursor::Direction direction = Cursor::Direction::kForwards) {
    Snapshot snapshot = store_->snapshot();
    Cursor cursor(snapshot, kTable);
    Scan met;
    for (must(cursor.open(lower, upper, direction)); cursor.is_valid();) {
      const bool is_live = must(cursor.record())->live_until() > now();
      ++(is_live ? met.live : met.dead);
      must(is_live ? cursor.next() : cursor.pass_dead(now()));
    }
    return met;
  }

  TableUsage usage() const { return store_->usage().tables[kTable]; }

  Dice dice_{1};
  ManualClock clock_{1'700'000'000 * kMicrosPerSecond};
  Timestamp write_time_ = 0;
  bool purges_ = false;
  bool is_dropped_ = false;
  Limits limits_{
      .memtable = 1 << 20, .least_segment = 4 << 10, .least_tier = 1 << 10, .pages = {.entries = 32}};
  trials::WatchedDisk disk_;
  std::unique_ptr<Store> store_;
};

}  // namespace sibila::store
