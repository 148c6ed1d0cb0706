#include "tabular/date_order.h"

#include <algorithm>

#include "tabular/words.h"

namespace sibila::tabular {
namespace {

/// How well the open dates read in one order.
struct Fit {
  std::size_t valid = 0;
  /// The times that the rows run through midnight into the next day.
  std::size_t midnights = 0;
  /// The days between each row and the next, summed.
  std::int64_t travel = 0;
};

Fit fit_of(std::span<const std::optional<Stamp>> stamps, DateOrder order) {
  Fit fit;
  std::optional<cctz::civil_day> last_day;
  std::chrono::milliseconds last_clock{};
  for (const std::optional<Stamp>& stamp : stamps) {
    const auto day = has_open_order(stamp) ? stamp->date->day(order) : std::nullopt;
    if (!day) continue;
    ++fit.valid;
    const auto clock = stamp->clock.value_or(std::chrono::milliseconds(0));
    const std::int64_t days = *day - last_day.value_or(*day);
    fit.travel += std::abs(days);
    if (days != 0 && abs(std::chrono::days(days) + clock - last_clock) <= std::chrono::hours(12))
      ++fit.midnights;
    last_day = day;
    last_clock = clock;
  }
  return fit;
}

std::optional<DateOrder> order_in_name(std::string_view column_name) {
  static constexpr std::array<std::string_view, 3> kPatterns{"dd-mm tt-mm", "mm-dd",
                                                             "yy-mm aa-mm jj-mm ano-mes"};
  const std::string name = fold(column_name);
  std::string pattern;
  for (const std::string_view word : split_words(name)) pattern.append(word).append("-");
  for (const DateOrder order : {DateOrder::kYearFirst, DateOrder::kDayFirst, DateOrder::kMonthFirst}) {
    for (std::string_view list = kPatterns[static_cast<std::size_t>(order)]; !list.empty();) {
      const std::string_view one = list.substr(0, list.find(' '));
      if (pattern.contains(one)) return order;
      list.remove_prefix(std::min(list.size(), one.size() + 1));
    }
  }
  return std::nullopt;
}

}  // namespace

bool has_open_order(const std::optional<Stamp>& stamp) {
  return stamp && !stamp->date->order;
}

DateOrderFinding find_date_order(std::span<const std::optional<Stamp>> stamps, std::string_view name) {
  using enum DateOrder;
  const Fit dmy = fit_of(stamps, kDayFirst);
  const Fit mdy = fit_of(stamps, kMonthFirst);
  const Fit ymd = fit_of(stamps, kYearFirst);
  const std::size_t most = std::max({dmy.valid, mdy.valid, ymd.valid});
  if (const auto order = order_in_name(name); order && fit_of(stamps, *order).valid == most)
    return {order, "the header says so"};
  const auto loses_to_year_first = [&](const Fit& fit) {
    return fit.valid < most || fit.travel > 20 * ymd.travel;
  };
  if (ymd.valid == most && loses_to_year_first(dmy) && loses_to_year_first(mdy))
    return {kYearFirst, "no other order keeps the days together"};

  const auto count_only = [&](DateOrder order, DateOrder other) {
    return std::ranges::count_if(stamps, [&](const std::optional<Stamp>& stamp) {
      return has_open_order(stamp) && stamp->date->day(order) && !stamp->date->day(other);
    });
  };
  // One mistyped date does not outweigh the rest.
  const auto day_first = count_only(kDayFirst, kMonthFirst);
  const auto month_first = count_only(kMonthFirst, kDayFirst);
  if (day_first > 10 * month_first && dmy.midnights >= mdy.midnights)
    return {kDayFirst, "some days are above 12"};
  if (month_first > 10 * day_first && mdy.midnights >= dmy.midnights)
    return {kMonthFirst, "some days are above 12"};
  if (day_first > 0 && month_first > 0) return {};
  if (dmy.midnights != mdy.midnights)
    return {dmy.midnights > mdy.midnights ? kDayFirst : kMonthFirst, "the rows then run on through midnight"};
  if ((*std::ranges::find_if(stamps, has_open_order))->date->mark == '.')
    return {kDayFirst, "as dates with dots are written"};
  const auto differs = std::ranges::find_if(stamps, [](const std::optional<Stamp>& stamp) {
    return has_open_order(stamp) && stamp->date->day(kDayFirst) != stamp->date->day(kMonthFirst);
  });
  if (differs == stamps.end()) return {kDayFirst, "month first gives the same days"};
  return {.example = static_cast<std::size_t>(differs - stamps.begin())};
}

}  // namespace sibila::tabular
