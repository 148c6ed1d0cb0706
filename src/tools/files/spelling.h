#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <cctz/time_zone.h>

#include "base/result.h"
#include "tabular/dates.h"
#include "types/duration.h"

/// Numbers, dates and times as people write them, for a column of a known type. What could mean two things is
/// refused, with the option that would settle it. Texts have no space around them.
namespace sibila::tools::files {

using tabular::DateOrder;

struct Spelling {
  std::optional<char> decimal_mark;
  /// Whether 1.234 could be over a thousand, while the decimal mark is not known.
  bool doubts_points = false;
  std::optional<DateOrder> date_order;
  /// Only an order that the user gave says which of three short numbers is the year.
  bool is_order_given = false;
  /// Of timestamps that name none; otherwise UTC.
  std::optional<cctz::time_zone> zone;
  /// The unit of a date or a timestamp that is a bare number, in nanoseconds.
  std::optional<std::int64_t> epoch_unit;
};

/// A refusal that an option would cure, which `format` names.
template <typename... Args>
Failure needs_option(fmt::format_string<Args...> format, Args&&... arguments) {
  return fail(ErrorCode::kConfiguration, format, std::forward<Args>(arguments)...);
}

/// With a point for its decimal mark, nothing between its thousands, and no sign of currency.
Result<std::string> plain_number(std::string_view text, const Spelling& spelling, bool must_be_whole);
/// The decimal mark, if this number alone proves it.
std::optional<char> decimal_mark_shown(std::string_view text);

/// Milliseconds since 1970.
Result<std::int64_t> read_timestamp(std::string_view text, const Spelling& spelling);
/// Days since 1970.
Result<std::int32_t> read_date(std::string_view text, const Spelling& spelling);
/// Nanoseconds since midnight.
Result<std::int64_t> read_time(std::string_view text);
/// As a literal of CQL gives it, or as PostgreSQL and Python write an interval.
Result<types::Duration> read_duration(std::string_view text);
/// The order of day and month, if this date alone proves it.
std::optional<DateOrder> date_order_shown(std::string_view text);

/// Whether a timestamp is outside the years 1 to 9999, and could not be a recent one in a finer unit.
/// Files have such a one as its number, since cqlsh knows no other form of it.
bool is_remote_timestamp(std::int64_t milliseconds);

}  // namespace sibila::tools::files
