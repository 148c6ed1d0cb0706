#include "query/recent_latency.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

namespace sibila::query {
namespace {

/// By a time's magnitude and its three leading bits. Below 8 each has its own.
std::size_t bucket_of(std::uint64_t micros) {
  const int shift = std::max(static_cast<int>(std::bit_width(micros)) - 3, 0);
  return 4 * static_cast<std::size_t>(shift) + (micros >> shift);
}

std::int64_t end_of_bucket(std::size_t bucket) {
  const std::size_t shift = std::max<std::size_t>(bucket / 4, 1) - 1;
  return static_cast<std::int64_t>(((bucket - 4 * shift + 1) << shift) - 1);
}

}  // namespace

void RecentLatency::move_to(Time now) {
  const auto minute = std::chrono::floor<std::chrono::minutes>(now.time_since_epoch());
  if (minute <= minute_) return;
  previous_ = (minute - minute_).count() == 1 ? current_ : Minute();
  current_ = {};
  minute_ = minute;
}

void RecentLatency::add(Micros took, Time now) {
  move_to(now);
  ++current_.by_time[std::min(bucket_of(static_cast<std::uint64_t>(took.count())), kBuckets - 1)];
  current_.longest = std::max(current_.longest, took);
  ++count;
  total += took;
}

void RecentLatency::merge(RecentLatency other, Time now) {
  move_to(now);
  other.move_to(now);
  for (const auto& [ours, theirs] : {std::pair(&current_, &other.current_), {&previous_, &other.previous_}}) {
    std::ranges::transform(ours->by_time, theirs->by_time, ours->by_time.begin(), std::plus());
    ours->longest = std::max(ours->longest, theirs->longest);
  }
  count += other.count;
  total += other.total;
}

std::uint64_t RecentLatency::recent_count() const {
  const std::uint64_t earlier =
      std::accumulate(previous_.by_time.begin(), previous_.by_time.end(), std::uint64_t{0});
  return std::accumulate(current_.by_time.begin(), current_.by_time.end(), earlier);
}

RecentLatency::Micros RecentLatency::quantile(double share) const {
  double left = std::ceil(share * static_cast<double>(recent_count()));
  for (std::size_t bucket = 0; bucket + 1 < kBuckets; ++bucket) {
    left -= current_.by_time[bucket] + previous_.by_time[bucket];
    if (left <= 0) return std::min(Micros(end_of_bucket(bucket)), longest());
  }
  return longest();
}

double RecentLatency::per_second(Time now) const {
  const std::chrono::duration<double> covered = now.time_since_epoch() - (minute_ - std::chrono::minutes(1));
  return static_cast<double>(recent_count()) / covered.count();
}

}  // namespace sibila::query
