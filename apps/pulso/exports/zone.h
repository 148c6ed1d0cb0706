#pragma once

#include <optional>
#include <string>

#include <cctz/time_zone.h>

#include "exports/time_columns.h"

namespace pulso::exports {

/// An IANA name in any case, or an offset such as UTC-5.
std::optional<cctz::time_zone> parse_zone(std::string_view text);

/// The zone of the times that carry no offset: the file's, or else that of the options.
Result<cctz::time_zone> find_zone(const Sheet& sheet, const TimeColumns& columns, const Options& options,
                                  Notes& notes);

}  // namespace pulso::exports
