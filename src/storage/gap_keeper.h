#pragma once

#include <atomic>
#include <mutex>

#include "base/worker.h"
#include "storage/gaps.h"
#include "storage/rocks_handles.h"

namespace sibila::storage {

/// Learns of gaps from the cursors that have walked them, and keeps them true as keys are written.
class GapKeeper {
 public:
  /// Passing fewer markers than this costs less than a jump.
  static constexpr std::uint64_t kMarkersWorthAGap = 12;
  static constexpr std::uint64_t kErasuresWorthASurvey = 512;

  explicit GapKeeper(const RocksHandles& rocks) : rocks_(rocks) {}

  /// Gives the gaps that hold at the moment that `fix_moment` fixes, or null. It may call that again.
  template <typename FixMoment>
  GapsPtr at(FixMoment fix_moment) const {
    for (GapsPtr gaps = has_any_ ? gaps_.load() : nullptr;;) {
      fix_moment();
      if (!gaps || std::exchange(gaps, gaps_.load()) == gaps) return gaps;
    }
  }

  /// Takes the batch's keys out of the gaps. Write it while the lock is held.
  [[nodiscard]] std::unique_lock<std::mutex> admit(const Batch& batch);
  /// Of a batch that has been written under that lock. A long stretch of erasures in one prefix is reported,
  /// so that no reader has to walk it first.
  void note_erasures(const Batch& batch);
  /// From any thread. It is checked in the background.
  void report(Family family, Gap suspected);
  /// Forgets the gaps whose markers have been compacted away.
  void prune();
  /// Nothing may be reported after this.
  void stop() { surveyor_.stop(); }

 private:
  void survey(Family family, Gap suspected);
  bool has_markers(Family family, const Gap& gap) const;
  void publish(Gaps next);

  const RocksHandles& rocks_;
  std::atomic<GapsPtr> gaps_;
  std::atomic<bool> has_any_ = false;
  std::atomic<int> reports_waiting_ = 0;

  std::mutex write_mutex_;
  /// What is being surveyed, less what has been written since that began.
  std::optional<std::pair<Family, Gap>> watched_;
  /// What the latest such stretches of one prefix span.
  Gap erased_;
  Worker surveyor_{"surveyor", 1};
};

}  // namespace sibila::storage
