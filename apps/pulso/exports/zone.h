#pragma once

#include <cctz/time_zone.h>

#include "exports/time_columns.h"

namespace pulso::exports {

/// The zone of the times that carry no offset: the file's, or else that of the options.
/// Where the file says that it keeps standard time, that is the zone's offset in the winter of `year`.
Result<cctz::time_zone> find_zone(const Sheet& sheet, const TimeColumns& columns, cctz::year_t year,
                                  const Options& options, Notes& notes);

}  // namespace pulso::exports
