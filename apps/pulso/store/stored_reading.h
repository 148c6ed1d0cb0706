#pragma once

#include <span>
#include <string>
#include <vector>

#include "weather/summary.h"

namespace pulso::store {

/// What one origin gave for an instant.
struct Contribution {
  std::string origin;
  Reading reading;

  bool operator==(const Contribution&) const = default;
};

/// A row of readings. Two imports, or an import and the station, may both give values for its instant. The
/// later one's show, and the row keeps each one's, so that taking either out leaves exactly the other.
struct StoredReading {
  Instant time;
  /// Earliest first, one for each origin.
  std::vector<Contribution> contributions;

  Reading shown() const;
  bool has(std::string_view origin) const;
  /// What an origin has given before changes nothing, unless that puts back a value that is hidden.
  void add(std::string_view origin, const Reading& reading);
  void remove(std::string_view origin);
  bool operator==(const StoredReading&) const = default;
};

/// Of one day's rows, oldest first.
DaySummary summarize(Date day, Instant day_start, std::span<const StoredReading> rows);

}  // namespace pulso::store
