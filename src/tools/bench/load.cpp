#include "tools/bench/load.h"

#include <algorithm>
#include <atomic>
#include <mutex>

namespace sibila::tools {
namespace {

using Stopwatch = std::chrono::steady_clock;

class ClosedLoop {
 public:
  ClosedLoop(Session& session, const Workload& workload, std::uint64_t count)
      : session_(session), workload_(workload), latencies_(count) {}

  void start_next() {
    const std::uint64_t operation = next_++;
    if (operation >= latencies_.size()) return;
    session_.submit(
        workload_.statement(operation), [this, operation, start = Stopwatch::now()](Result<Rows> rows) {
          latencies_[operation] = std::chrono::duration<float, std::milli>(Stopwatch::now() - start).count();
          const Result<> checked = rows ? workload_.check(operation, *rows) : Failure(rows.error());
          if (checked) return start_next();
          next_ = latencies_.size();
          std::call_once(failed_, [&] { status_ = checked; });
        });
  }

  Result<Measurement> measurement(Stopwatch::duration elapsed) {
    TRY(status_);
    std::ranges::sort(latencies_);
    const auto at = [this](double share) {
      return latencies_[static_cast<std::size_t>(share * static_cast<double>(latencies_.size() - 1))];
    };
    return Measurement{latencies_.size(),
                       std::chrono::duration<double>(elapsed).count(),
                       at(0.5),
                       at(0.95),
                       at(0.99),
                       at(0.999),
                       at(1)};
  }

 private:
  Session& session_;
  const Workload& workload_;
  std::vector<float> latencies_;
  std::atomic<std::uint64_t> next_ = 0;
  std::once_flag failed_;
  Result<> status_;
};

}  // namespace

Result<Measurement> run_load(Session& session, const Workload& workload, std::uint64_t count,
                             std::size_t in_flight) {
  ClosedLoop loop(session, workload, count);
  const auto start = Stopwatch::now();
  for (std::size_t i = 0; i < in_flight; ++i) loop.start_next();
  TRY(session.drain());
  return loop.measurement(Stopwatch::now() - start);
}

}  // namespace sibila::tools
