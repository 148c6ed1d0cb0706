#pragma once

#include <chrono>
#include <optional>
#include <vector>

#include <cctz/time_zone.h>

#include "tabular/grid.h"
#include "tabular/stamp.h"

/// From the local times of a series to instants, through the changes of the clocks.
namespace sibila::tabular {

/// `later` differs from `earlier` in the hour that the clocks repeat.
struct Placed {
  using Time = std::chrono::sys_time<std::chrono::milliseconds>;

  const Row* row;
  Time earlier;
  Time later;

  bool is_repeated() const { return earlier != later; }
};

/// `zone` is for a stamp without an offset. Nothing for a time that the clocks skip.
std::optional<Placed> place(const Row& row, const Stamp& stamp, cctz::civil_day day,
                            const cctz::time_zone& zone);

struct RepeatedHour {
  std::uint32_t line = 0;
  /// Whether the order of the rows told its two passes apart. If not, it is taken for the first.
  bool is_told = false;
};

/// Leaves each row's instant in `earlier`. The rows are in the file's order: oldest first, or newest.
std::vector<RepeatedHour> settle_repeated_hours(std::vector<Placed>& rows);

}  // namespace sibila::tabular
