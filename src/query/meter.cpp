#include "query/meter.h"

#include <algorithm>

#include "base/log.h"
#include "query/shape.h"

namespace sibila::query {
namespace {

/// When a disk stalls, every statement is slow.
constexpr int kMostLoggedInASecond = 10;
constexpr std::size_t kLongestLogged = 1000;

std::size_t kind_number(const Planned* planned) {
  if (planned == nullptr) return 1;
  return std::visit(
      []<typename Statement>(const Statement&) {
        if (std::same_as<Statement, cql::Select>) return 0;
        return std::derived_from<Statement, cql::Write> || std::same_as<Statement, cql::Batch> ? 1 : 2;
      },
      planned->parsed->statement);
}

}  // namespace

void Meter::record(const Planned* planned, Micros took, bool has_failed) {
  auto& own = counts_.own()[kind_number(planned)];
  const auto bucket =
      static_cast<std::size_t>(std::ranges::lower_bound(kBucketMicros, took.count()) - kBucketMicros.begin());
  own.by_time[bucket].fetch_add(1, std::memory_order_relaxed);
  own.micros.fetch_add(static_cast<std::uint64_t>(took.count()), std::memory_order_relaxed);
  if (has_failed) ++own.failed;
  if (took >= slow_ && slow_ != Micros::zero()) log_slow(planned, took);
}

Meter::Counts Meter::counts(std::size_t kind) const {
  Counts sum;
  for (const auto& of_thread : counts_.all()) {
    for (std::size_t i = 0; i < sum.by_time.size(); ++i) sum.by_time[i] += of_thread[kind].by_time[i];
    sum.micros += of_thread[kind].micros;
    sum.failed += of_thread[kind].failed;
  }
  return sum;
}

void Meter::log_slow(const Planned* planned, Micros took) {
  ++slow_count;
  const std::int64_t second =
      std::chrono::floor<std::chrono::seconds>(std::chrono::steady_clock::now().time_since_epoch()).count();
  if (log_second_.exchange(second) != second) logged_in_second_ = 0;
  if (++logged_in_second_ > kMostLoggedInASecond) return;
  std::string shape = planned == nullptr ? "BATCH" : shape_of(*planned);
  if (shape.empty()) shape = "one that is no SELECT and no write";
  // A quoted name may hold a line break.
  std::ranges::replace_if(shape, [](unsigned char c) { return c < ' '; }, ' ');
  log::warning("Slow statement, {} ms: {}", took.count() / 1000, shape.substr(0, kLongestLogged));
}

}  // namespace sibila::query
