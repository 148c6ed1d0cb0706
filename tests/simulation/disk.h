#pragma once

#include "replica/record.h"
#include "storage/memory.h"

namespace sibila::simulation {

/// Storage in memory that outlives its node's crashes, but for what was not synced.
class Disk final : public storage::Storage {
 public:
  std::unique_ptr<storage::View> snapshot() override { return memory_->snapshot(); }
  std::unique_ptr<storage::View> latest() override { return memory_->latest(); }
  Result<> write(const storage::Batch& batch) override { return memory_->write(batch); }
  Result<> flush_log() override { return {}; }
  bool is_stalled() const override { return false; }
  Result<> check_room() const override {
    return is_nearly_full ? fail(ErrorCode::kIo, "The disk is nearly full") : Result<>();
  }
  std::uint64_t size_of(storage::Family family) override { return memory_->size_of(family); }
  Result<> flush() override { return sync(); }
  Result<> discard(storage::Family family, BytesView lower, BytesView upper) override {
    return memory_->discard(family, lower, upper);
  }
  void cancel_discards() override {}

  Result<> sync() override {
    has_lost_power = has_lost_power || std::exchange(loses_power_at_sync, false);
    return has_lost_power || ignores_syncs ? Result<>() : memory_->sync();
  }

  void power_cycle() {
    memory_->lose_unsynced();
    has_lost_power = loses_power_at_sync = false;
  }

  std::unique_ptr<Disk> copy() {
    auto other = std::make_unique<Disk>();
    storage::Batch all;
    const auto view = latest();
    for (const auto family : {storage::Family::kMetadata, storage::Family::kLive, storage::Family::kDead}) {
      const auto cursor = view->cursor(family, storage::Reach::kBulk);
      for (cursor->seek("", "\xFF"); cursor->valid(); cursor->next())
        all.put(family, cursor->key(), cursor->value());
    }
    SIBILA_CHECK(other->write(all) && other->sync());
    return other;
  }

  bool is_nearly_full = false;
  /// The power goes between a write and its sync. Nothing that the node does after that is seen.
  bool loses_power_at_sync = false;
  bool has_lost_power = false;
  /// A fault to plant.
  bool ignores_syncs = false;

 private:
  std::unique_ptr<storage::MemoryStorage> memory_ = storage::open_memory(replica::merge_records);
};

}  // namespace sibila::simulation
