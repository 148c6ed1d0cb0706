#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "tabular/stamp.h"

namespace sibila::tabular {

struct DateOrderFinding {
  /// Nothing if the dates do not settle it.
  std::optional<DateOrder> order;
  /// The evidence, in words.
  std::string_view why;
  /// Without an order: a date that could be two days. Nothing if the dates contradict each other.
  std::optional<std::size_t> example;
};

/// Whether it has a date whose spelling leaves the order open.
bool has_open_order(const std::optional<Stamp>& stamp);

/// The order of those dates, in a series of times under a column's name. Each stamp has a date, and some date
/// is open.
DateOrderFinding find_date_order(std::span<const std::optional<Stamp>> stamps, std::string_view name);

}  // namespace sibila::tabular
