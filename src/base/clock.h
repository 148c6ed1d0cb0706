#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>

namespace sibila {

/// Microseconds since 1970, the unit of CQL write times.
using Timestamp = std::int64_t;
/// Seconds since 1970, the unit of expiry and of purging. 64 bits, so TTLs may end after 2038.
using Seconds = std::int64_t;

inline constexpr std::int64_t kMicrosPerSecond = 1'000'000;

/// Wall time. Safe to share between threads.
class Clock {
 public:
  virtual ~Clock() = default;

  virtual Timestamp now() const = 0;
  Seconds now_seconds() const { return now() / kMicrosPerSecond + skipped_.load(std::memory_order_relaxed); }
  /// Moves the time of expiry on. Write times stay with the real time, as those that drivers give do.
  void skip_seconds(Seconds seconds) { skipped_ += seconds; }

  /// A write time: the time, but greater than every earlier result, so that two writes never tie.
  Timestamp next_timestamp();
  /// Makes every later write time greater than `floor`, as if that had been an earlier result. Gives the
  /// greatest of those results.
  Timestamp keep_timestamps_above(Timestamp floor);
  /// Unique and ascending too, but not held to that floor: for times that users read, as in a timeuuid.
  Timestamp next_instant();

 private:
  std::atomic<Seconds> skipped_ = 0;
  /// Apart from that, which every request reads.
  alignas(64) std::atomic<Timestamp> last_timestamp_ = 0;
  std::atomic<Timestamp> last_instant_ = 0;
};

Clock& system_clock();

/// A clock that moves only when told to.
class ManualClock final : public Clock {
 public:
  explicit ManualClock(Timestamp start) : now_(start) {}

  Timestamp now() const override { return now_; }
  void advance(std::chrono::microseconds step) { now_ += step.count(); }

 private:
  std::atomic<Timestamp> now_;
};

}  // namespace sibila
