#pragma once

#include <atomic>

#include "disk/memory_file_system.h"
#include "replica/sections.h"
#include "replica/writer.h"
#include "unit/support/support.h"

namespace sibila {

/// A threaded writer over a store in memory, for tests of the order of jobs.
class ThreadedWriter : public testing::Test {
 protected:
  static constexpr store::TableId kTable = table_of(replica::Section::kHint);

  explicit ThreadedWriter(store::Limits limits = {})
      : store(must(store::Store::open(disk, system_clock(), {.limits = limits, .creates = true}))) {
    store->start([](store::TableId) { return std::optional(store::Retention()); });
  }
  ~ThreadedWriter() override {
    release_slow_job();
    writer.reset();
    store->stop();
  }

  static replica::Writer::Job put(Bytes key) {
    return [own = std::move(key)](replica::Edit& edit) -> Result<> {
      edit.batch.put(kTable, own, "");
      return {};
    };
  }

  /// It puts the key "slow", after a read that the disk answers only at release_slow_job().
  replica::Writer::Job slow_job() {
    return [this](replica::Edit& edit) -> Result<> {
      store::Snapshot* snapshot = TRY(edit.lock(kTable, "slow"));
      if (!snapshot->access.may_block) return snapshot->access.refuse();
      is_released_.wait(false);
      edit.batch.put(kTable, "slow", "");
      return {};
    };
  }
  void release_slow_job() {
    is_released_ = true;
    is_released_.notify_all();
  }

  std::optional<Bytes> stored(BytesView key, store::TableId table = kTable) {
    store::Snapshot snapshot = store->snapshot();
    return must(store::get_entry(snapshot, table, key));
  }

  disk::MemoryFileSystem disk{1};
  std::unique_ptr<store::Store> store;
  std::optional<replica::Writer> writer{std::in_place, *store, replica::SyncMode::kAlways, true, nullptr};

 private:
  std::atomic<bool> is_released_ = false;
};

}  // namespace sibila
