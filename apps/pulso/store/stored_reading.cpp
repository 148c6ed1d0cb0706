#include "store/stored_reading.h"

#include <algorithm>

#include "weather/origin.h"

namespace pulso::store {

Reading StoredReading::shown() const {
  Reading all;
  all.time = time;
  for (const Contribution& contribution : contributions) all.overlay(contribution.reading);
  return all;
}

bool StoredReading::has(std::string_view origin) const {
  return std::ranges::count(contributions, origin, &Contribution::origin) > 0;
}

void StoredReading::add(std::string_view origin, const Reading& reading) {
  Contribution given{std::string(origin), reading};
  if (const auto earlier = std::ranges::find(contributions, origin, &Contribution::origin);
      earlier != contributions.end()) {
    given.reading = earlier->reading;
    given.reading.overlay(reading);
    Reading next = shown();
    next.overlay(reading);
    if (given == *earlier && next == shown()) return;
    contributions.erase(earlier);
  }
  contributions.push_back(std::move(given));
}

void StoredReading::remove(std::string_view origin) {
  std::erase_if(contributions, [&](const Contribution& one) { return one.origin == origin; });
}

DaySummary summarize(Date day, Instant day_start, std::span<const StoredReading> rows) {
  DaySummary summary;
  summary.day = day;
  for (const StoredReading& row : rows) {
    summary.add(row.shown(), day_start);
    for (const Contribution& contribution : row.contributions) {
      if (contribution.origin != kLive) ++summary.origins[contribution.origin];
    }
  }
  return summary;
}

}  // namespace pulso::store
