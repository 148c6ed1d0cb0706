#pragma once

#include <span>

#include "exports/time_columns.h"

namespace pulso::exports {

/// The order of the dates whose spelling leaves it open. `stamps` has one for each row of the sheet.
Result<DateOrder> find_date_order(const Sheet& sheet, const TimeColumns& columns,
                                  std::span<const std::optional<Stamp>> stamps, const Options& options,
                                  Notes& notes);

}  // namespace pulso::exports
