#pragma once

#include "store/database.h"
#include "weather/series.h"
#include "weather/station.h"
#include "weather/summary.h"

namespace pulso::store {

inline constexpr std::size_t kMostSamples = 100'000;

/// Both ends are included.
struct Span {
  Instant from;
  Instant to;
};

/// A station's readings, oldest first, thinned to `points` if there are more. Without `points`, more than
/// kMostSamples are refused.
Result<std::vector<Sample>> read_history(Work& work, const Station& station, Span span,
                                         std::optional<std::size_t> points);

/// Oldest first; both days are included.
Result<std::vector<DaySummary>> read_summaries(Work& work, const Station& station, Date from, Date to);

}  // namespace pulso::store
