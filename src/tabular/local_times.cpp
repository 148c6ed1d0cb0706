#include "tabular/local_times.h"

#include <algorithm>
#include <functional>

namespace sibila::tabular {
namespace {

/// Settles one run of rows in a repeated hour, oldest first. Returns false if their order does not tell.
bool settle_run(std::span<Placed> run) {
  const auto turn = std::ranges::is_sorted_until(run, {}, &Placed::earlier);
  bool is_told = turn != run.end();
  Placed::Time previous = Placed::Time::min();
  for (auto row = run.begin(); row != run.end(); ++row) {
    // Without a step back, the rows are hourly or sorted by the clock, and a time's second row is the later.
    const bool is_later = turn != run.end() ? row >= turn : row->earlier == previous;
    previous = row->earlier;
    is_told |= is_later;
    if (is_later) row->earlier = row->later;
  }
  return is_told;
}

}  // namespace

std::optional<Placed> place(const Row& row, const Stamp& stamp, cctz::civil_day day,
                            const cctz::time_zone& zone) {
  // A spreadsheet leaves the clock out at midnight.
  const auto clock = stamp.clock.value_or(std::chrono::milliseconds(0));
  if (stamp.offset) {
    const Placed::Time time =
        std::chrono::sys_days(std::chrono::days(day - cctz::civil_day(1970, 1, 1))) + clock - *stamp.offset;
    return Placed{&row, time, time};
  }
  const auto found = zone.lookup(cctz::civil_second(day) + clock / std::chrono::seconds(1));
  if (found.kind == cctz::time_zone::civil_lookup::SKIPPED) return std::nullopt;
  const auto fraction = clock % std::chrono::seconds(1);
  return Placed{&row, found.pre + fraction, found.post + fraction};
}

std::vector<RepeatedHour> settle_repeated_hours(std::vector<Placed>& rows) {
  std::vector<RepeatedHour> hours;
  std::ptrdiff_t trend = 0;
  for (std::size_t i = 1; i < rows.size(); ++i) {
    if (rows[i].earlier != rows[i - 1].earlier) trend += rows[i].earlier > rows[i - 1].earlier ? 1 : -1;
  }
  if (trend < 0) std::ranges::reverse(rows);
  for (auto start = rows.begin();
       (start = std::find_if(start, rows.end(), std::mem_fn(&Placed::is_repeated))) != rows.end();) {
    const auto end = std::find_if(start, rows.end(), [&](const Placed& row) {
      return !row.is_repeated() || abs(row.earlier - start->earlier) > std::chrono::days(1);
    });
    hours.push_back({start->row->line, settle_run({start, end})});
    start = end;
  }
  if (trend < 0) std::ranges::reverse(rows);
  return hours;
}

}  // namespace sibila::tabular
