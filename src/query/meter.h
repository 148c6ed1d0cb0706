#pragma once

#include <array>
#include <atomic>
#include <chrono>

#include <boost/intrusive/list.hpp>
#include <boost/unordered/unordered_flat_map.hpp>

#include "base/brief_mutex.h"
#include "base/per_thread.h"
#include "query/planner.h"
#include "query/recent_latency.h"

namespace sibila::query {

/// Counts and times every statement, by kind and by table, knows those that are running, and logs the slow
/// ones without their values. Safe to share between threads.
class Meter {
 public:
  using Micros = std::chrono::microseconds;

  static constexpr std::array<std::string_view, 3> kKinds{"read", "write", "other"};
  /// The upper ends of the buckets of time. One more holds the rest.
  static constexpr std::array<std::int64_t, 11> kBucketMicros{
      100, 250, 500, 1000, 2500, 5000, 10'000, 50'000, 250'000, 1'000'000, 5'000'000};
  struct Counts {
    std::array<std::uint64_t, kBucketMicros.size() + 1> by_time{};
    std::uint64_t micros = 0;
    std::uint64_t failed = 0;
  };

  static constexpr std::array<std::string_view, 3> kAccesses{"read", "scan", "write"};
  using Latencies = std::array<RecentLatency, kAccesses.size()>;

  struct Slot;
  /// A statement from begin() to end(), during which it must not move.
  struct Timing : boost::intrusive::list_base_hook<> {
    /// Null for a batch of the protocol.
    PlannedPtr planned;
    /// Of such a batch, each once.
    std::vector<schema::TablePtr> tables;
    RecentLatency::Time start;
    Slot* slot = nullptr;
  };

  struct Running {
    /// The statement without its values.
    std::string shape;
    Micros elapsed;
  };

  /// With zero, nothing is logged. `backend` must outlive it.
  Meter(Micros slow, const model::Backend& backend) : slow_(slow), backend_(backend) {}

  /// The timing has its start.
  void begin(Timing& timing);
  /// On any thread.
  void end(Timing& timing, Micros took, bool has_failed);

  /// Of one of kKinds, on all threads.
  Counts counts(std::size_t kind) const;
  Latencies latencies(const schema::Table& table) const;
  std::vector<Running> running() const;

  std::atomic<std::uint64_t> slow_count = 0;

  /// Of the statements that began on one thread.
  struct Slot {
    mutable BriefMutex mutex;
    std::array<Counts, kKinds.size()> counts;
    boost::intrusive::list<Timing> running;
    /// By a hash of the table's id.
    boost::unordered_flat_map<std::uint64_t, std::unique_ptr<Latencies>> tables;
    std::size_t tables_after_pruning = 0;
  };

 private:
  Latencies& latencies_in(Slot& slot, const schema::Table& table) const;
  void log_slow(const Timing& timing, Micros took);

  const Micros slow_;
  const model::Backend& backend_;
  PerThread<Slot> slots_;
  std::atomic<std::int64_t> log_second_ = 0;
  std::atomic<int> logged_in_second_ = 0;
};

}  // namespace sibila::query
