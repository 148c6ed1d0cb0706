#pragma once

#include <cctz/time_zone.h>

#include "exports/time_columns.h"

namespace pulso::exports {

/// The zone of the times that carry no offset: the file's, or else that of the options.
Result<cctz::time_zone> find_zone(const Sheet& sheet, const TimeColumns& columns, const Options& options,
                                  Notes& notes);

}  // namespace pulso::exports
