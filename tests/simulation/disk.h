#pragma once

#include <memory>
#include <optional>

#include "base/random.h"
#include "disk/memory_file_system.h"
#include "store/options.h"

namespace sibila::simulation {

/// Files that outlive their node's crashes, but for what a power cut takes of those that were not synced.
class Disk {
 public:
  explicit Disk(std::uint64_t seed = 0, const disk::MemoryFileSystem::Image& image = {});

  /// It lasts until the next power_cycle().
  disk::MemoryFileSystem& files() { return *files_; }
  std::unique_ptr<Disk> copy() const { return std::make_unique<Disk>(seed_, files_->image()); }

  /// Nothing that the node does after the power has gone is seen.
  bool has_lost_power() const { return files_->has_lost_power(); }
  void lose_power() { files_->cut_power_after(0); }
  /// No file may be open.
  void power_cycle();

  /// So full that clients' writes are refused, and the node's own still fit.
  void set_nearly_full(bool is_nearly_full) { files_->seems_full = is_nearly_full; }
  /// A fault to plant: every power cut from now on takes the disk back to this moment.
  void ignore_syncs() { rolls_back_to_ = files_->image(); }

 private:
  const std::uint64_t seed_;
  std::unique_ptr<disk::MemoryFileSystem> files_;
  std::optional<disk::MemoryFileSystem::Image> rolls_back_to_;
};

/// Small enough that a few hundred requests cause flushes and compactions, and trees of pages.
store::Limits small_limits(Random& random);

}  // namespace sibila::simulation
