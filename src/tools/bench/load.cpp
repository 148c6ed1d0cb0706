#include "tools/bench/load.h"

#include <ctime>
#include <thread>
#include <utility>

#include <sys/prctl.h>

#include "base/turn.h"
#include "tools/bench/latencies.h"

namespace sibila::tools {
namespace {

using Stopwatch = std::chrono::steady_clock;
using Workloads = std::vector<std::unique_ptr<Workload>>;

Stopwatch::duration from_seconds(double seconds) {
  return std::chrono::round<Stopwatch::duration>(std::chrono::duration<double>(seconds));
}

/// The operations that it runs are 0 to some n, without a gap, and there is at least one.
class LoadRun {
 public:
  LoadRun(std::string_view name, const Workloads& workloads, const Load& load)
      : name_(name), workloads_(workloads), load_(load) {}

  Result<Measurement> run() {
    const std::clock_t cpu_before = std::clock();
    if (load_.threads) {
      execute_on_threads();
    } else if (load_.rate) {
      keep_pace();
    } else {
      fill_sessions();
    }
    for (const auto& workload : workloads_) TRY(workload->session().drain());
    TRY(status_);
    const std::chrono::duration<double> elapsed = Stopwatch::now() - start_;
    return Measurement{.operations = latencies_.count(),
                       .rows_read = rows_read_,
                       .seconds = elapsed.count(),
                       .cpu_seconds = static_cast<double>(std::clock() - cpu_before) / CLOCKS_PER_SEC,
                       .p50 = latencies_.quantile(0.5),
                       .p95 = latencies_.quantile(0.95),
                       .p99 = latencies_.quantile(0.99),
                       .p999 = latencies_.quantile(0.999),
                       .max = latencies_.quantile(1)};
  }

 private:
  /// From then on each reply starts the next operation, on its session's own thread. So all that one read
  /// of the socket sets off leaves in one send.
  void fill_sessions() {
    for (std::size_t session = 0; session < workloads_.size(); ++session) {
      const Turn together;
      for (std::size_t slot = session; slot < load_.in_flight; slot += workloads_.size())
        start_next(*workloads_[session], slot == 0 ? start_ : Stopwatch::now());
    }
  }

  void keep_pace() {
    ::prctl(PR_SET_TIMERSLACK, 1);  // Or every sleep would add 50 us to the latencies.
    for (std::uint64_t operation = 0;; ++operation) {
      const auto due = start_ + from_seconds(static_cast<double>(operation) / *load_.rate);
      if (operation >= load_.operations || !may_start(due)) return;
      std::this_thread::sleep_until(due);
      send(*workloads_[operation % workloads_.size()], {operation}, due);
    }
  }

  void execute_on_threads() {
    std::vector<std::jthread> threads;
    for (const auto& workload : workloads_)
      threads.emplace_back([this, &workload] { execute_one_by_one(*workload); });
  }

  /// Threads that met at a counter for each operation would measure that counter. So each keeps its own
  /// tally, and takes numbers a block at a time. It runs all of a block, which leaves no gap.
  void execute_one_by_one(const Workload& workload) {
    Latencies latencies;
    std::uint64_t rows_read = 0;
    for (auto now = start_; may_start(now);) {
      const std::uint64_t first = next_.fetch_add(load_.in_flight);
      const std::uint64_t end = std::min(first + load_.in_flight, load_.operations);
      if (first >= end) break;
      now = Stopwatch::now();
      for (std::uint64_t operation = first; operation < end; ++operation) {
        for (Step step{operation}; step.index < workload.steps(); ++step.index) {
          const Result<Rows> reply = workload.session().execute(workload.statement(step));
          if (!accept(workload, step, reply)) return;
          rows_read += reply->size();
        }
        const auto began = std::exchange(now, Stopwatch::now());
        latencies.add(now - began);
      }
    }
    latencies_.add_all(latencies);
    rows_read_ += rows_read;
  }

  bool may_start(Stopwatch::time_point due) const { return due < end_ && !has_failed_; }

  void start_next(const Workload& workload, Stopwatch::time_point now) {
    if (!may_start(now)) return;
    const std::uint64_t operation = next_++;
    if (operation < load_.operations) send(workload, {operation}, now);
  }

  void send(const Workload& workload, Step step, Stopwatch::time_point due) {
    workload.session().submit(workload.statement(step),
                              [this, &workload, step, due](const Result<Rows>& reply) {
                                if (!accept(workload, step, reply)) return;
                                rows_read_.fetch_add(reply->size(), std::memory_order_relaxed);
                                if (step.index + 1 < workload.steps())
                                  return send(workload, {step.operation, step.index + 1}, due);
                                const auto now = Stopwatch::now();
                                latencies_.add(now - due);
                                if (!load_.rate) start_next(workload, now);
                              });
  }

  /// A failure, or a wrong reply, ends the run.
  bool accept(const Workload& workload, Step step, const Result<Rows>& reply) {
    if (reply && workload.is_right(step, *reply)) return true;
    if (!has_failed_.exchange(true)) status_ = Failure(reply ? wrong_reply(step, *reply) : reply.error());
    return false;
  }

  Error wrong_reply(Step step, const Rows& reply) const {
    return invalid(
               "Wrong reply to operation {} of {} (rows: {}). Reads expect what was written with the same "
               "--rows, --stations, --tables and --readings-per-day",
               step.operation, name_, reply.size())
        .error();
  }

  std::string_view name_;
  const Workloads& workloads_;
  const Load& load_;
  Latencies latencies_;
  Stopwatch::time_point start_ = Stopwatch::now();
  Stopwatch::time_point end_ =
      load_.seconds ? start_ + from_seconds(*load_.seconds) : Stopwatch::time_point::max();
  std::atomic<std::uint64_t> next_ = 0;
  std::atomic<std::uint64_t> rows_read_ = 0;
  std::atomic<bool> has_failed_ = false;
  Result<> status_;
};

}  // namespace

Result<Measurement> run_load(std::span<Session> sessions, const WorkloadKind& kind, const Dataset& data,
                             const Load& load) {
  Workloads workloads;
  for (std::size_t i = 0; i < load.threads.value_or(sessions.size()); ++i)
    workloads.push_back(kind.make(sessions[i % sessions.size()], data));
  TRY(workloads.front()->set_up());
  for (const auto& workload : workloads) TRY(workload->prepare());
  const Measurement measurement = TRY(LoadRun(kind.name, workloads, load).run());
  TRY(workloads.front()->verify(measurement.operations));
  return measurement;
}

}  // namespace sibila::tools
