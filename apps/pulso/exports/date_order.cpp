#include "exports/date_order.h"

#include <algorithm>

#include "base/text.h"

namespace pulso::exports {
namespace {

constexpr std::array<std::string_view, 3> kOrderFlags{"dmy", "mdy", "ymd"};
constexpr std::array<std::string_view, 3> kOrderNames{"day first", "month first", "year first"};

/// How well the open dates read in one order.
struct Fit {
  std::size_t valid = 0;
  /// The times that the rows run through midnight into the next day.
  std::size_t midnights = 0;
  /// The days between each row and the next, summed.
  std::int64_t travel = 0;
};

bool is_open(const std::optional<Stamp>& stamp) {
  return stamp && !stamp->date->order;
}

Fit fit_of(std::span<const std::optional<Stamp>> stamps, DateOrder order) {
  Fit fit;
  std::optional<cctz::civil_day> last_day;
  std::chrono::milliseconds last_clock{};
  for (const std::optional<Stamp>& stamp : stamps) {
    const auto day = is_open(stamp) ? stamp->date->day(order) : std::nullopt;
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

std::optional<DateOrder> order_in_name(const Column& column) {
  static constexpr std::array<std::string_view, 3> kPatterns{"dd-mm tt-mm", "mm-dd",
                                                             "yy-mm aa-mm jj-mm ano-mes"};
  const std::string name = fold(sibila::join(column.names));
  std::string pattern;
  for (const std::string_view word : split_words(name)) pattern.append(word).append("-");
  for (const DateOrder order : {DateOrder::kYmd, DateOrder::kDmy, DateOrder::kMdy}) {
    for (std::string_view list = kPatterns[static_cast<std::size_t>(order)]; !list.empty();) {
      const std::string_view one = list.substr(0, list.find(' '));
      if (pattern.contains(one)) return order;
      list.remove_prefix(std::min(list.size(), one.size() + 1));
    }
  }
  return std::nullopt;
}

}  // namespace

Result<DateOrder> find_date_order(const Sheet& sheet, const TimeColumns& columns,
                                  std::span<const std::optional<Stamp>> stamps, const Options& options,
                                  Notes& notes) {
  using enum DateOrder;
  const auto flag = std::ranges::find(kOrderFlags, sibila::to_lower(options.date_order));
  if (!options.date_order.empty() && flag == kOrderFlags.end())
    return invalid("--date-order takes dmy, mdy or ymd, not {}", shown(options.date_order));
  const auto example = std::ranges::find_if(stamps, is_open);
  if (example == stamps.end()) return kYmd;
  const auto chosen = [&](DateOrder order, std::string_view why) {
    notes.push_back(fmt::format("date order: {} ({})", kOrderNames[static_cast<std::size_t>(order)], why));
    return order;
  };
  if (flag != kOrderFlags.end())
    return chosen(static_cast<DateOrder>(flag - kOrderFlags.begin()), "--date-order");

  const Fit dmy = fit_of(stamps, kDmy);
  const Fit mdy = fit_of(stamps, kMdy);
  const Fit ymd = fit_of(stamps, kYmd);
  const std::size_t most = std::max({dmy.valid, mdy.valid, ymd.valid});
  if (const auto order = order_in_name(*columns.date[0]); order && fit_of(stamps, *order).valid == most)
    return chosen(*order, "the header says so");
  const auto loses_to_year_first = [&](const Fit& fit) {
    return fit.valid < most || fit.travel > 20 * ymd.travel;
  };
  if (ymd.valid == most && loses_to_year_first(dmy) && loses_to_year_first(mdy))
    return chosen(kYmd, "no other order keeps the days together");

  const auto count_only = [&](DateOrder order, DateOrder other) {
    return std::ranges::count_if(stamps, [&](const std::optional<Stamp>& stamp) {
      return is_open(stamp) && stamp->date->day(order) && !stamp->date->day(other);
    });
  };
  // One mistyped date does not outweigh the rest.
  const auto day_first = count_only(kDmy, kMdy);
  const auto month_first = count_only(kMdy, kDmy);
  if (day_first > 10 * month_first && dmy.midnights >= mdy.midnights)
    return chosen(kDmy, "some days are above 12");
  if (month_first > 10 * day_first && mdy.midnights >= dmy.midnights)
    return chosen(kMdy, "some days are above 12");
  if (day_first > 0 && month_first > 0)
    return invalid(
        "some dates have the day first and others the month; give --date-order dmy or mdy to read one kind");
  if (dmy.midnights != mdy.midnights)
    return chosen(dmy.midnights > mdy.midnights ? kDmy : kMdy, "the rows then run on through midnight");
  if ((*example)->date->is_dotted) return chosen(kDmy, "as dates with dots are written");
  const auto differs = std::ranges::find_if(stamps, [](const std::optional<Stamp>& stamp) {
    return is_open(stamp) && stamp->date->day(kDmy) != stamp->date->day(kMdy);
  });
  if (differs == stamps.end()) return chosen(kDmy, "month first gives the same days");
  const Row& row = sheet.rows[differs - stamps.begin()];
  return invalid("line {}: {} may have the day or the month first; give --date-order dmy or --date-order mdy",
                 row.line, columns.text(row));
}

}  // namespace pulso::exports
