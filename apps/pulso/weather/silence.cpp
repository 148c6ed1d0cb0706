#include "weather/silence.h"

#include <algorithm>
#include <bit>

namespace pulso {
namespace {

std::optional<std::chrono::milliseconds> pace_of(const DaySummary& day) {
  if (day.readings < 3) return std::nullopt;
  const std::chrono::milliseconds mean_gap = (day.last - day.first) / (day.readings - 1);
  // An outage stretches the mean gap. Where readings are dense, the half hours that have none are left out.
  const int half_hours = std::popcount(static_cast<std::uint64_t>(day.half_hours));
  if (day.readings < 4 * half_hours) return mean_gap;
  return std::min(mean_gap, std::chrono::milliseconds(std::chrono::minutes(30)) * half_hours / day.readings);
}

}  // namespace

Instant silent_from(std::span<const DaySummary> days) {
  using namespace std::chrono_literals;
  const Instant last = days.front().last;
  for (const DaySummary& day : days) {
    if (const auto pace = pace_of(day)) return last + std::max<std::chrono::milliseconds>(10min, 3 * *pace);
  }
  return last + 3h;
}

}  // namespace pulso
