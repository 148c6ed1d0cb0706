#pragma once

#include "design/model/table.h"

namespace sibila::design {

/// An upper bound. It is loose if it is, say, the whole table's, where one customer's was wanted.
struct Figure {
  double amount = 0;
  bool is_tight = false;
};

struct Estimate {
  std::optional<Figure> ceiling;  ///< Rows.
  std::optional<Figure> rate;     ///< Rows a second.
  /// Of counters: additions a second, however few rows they go to.
  std::optional<Figure> additions;
  /// The seconds that the location covers, if it has a day or another period.
  std::optional<double> span;
};

/// For one value of the table's location, before any bucket or shard.
Estimate estimate_partition(const Table& table);

}  // namespace sibila::design
