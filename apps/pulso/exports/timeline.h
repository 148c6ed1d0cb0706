#pragma once

#include <map>
#include <string>
#include <vector>

#include "exports/time_columns.h"

namespace pulso::exports {

/// A row that has a time and a station.
struct Entry {
  Row row;
  Reading reading;
};

/// By station, in the file's order.
using Entries = std::map<std::string, std::vector<Entry>>;

/// Gives each row of the wanted stations its instant, or adds it to `report.skipped`.
Result<Entries> place_rows(const Sheet& sheet, const TimeColumns& columns, const Options& options,
                           Export& report);

}  // namespace pulso::exports
