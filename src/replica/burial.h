#pragma once

#include "replica/forecast.h"
#include "replica/patch.h"
#include "replica/writer.h"

namespace sibila::replica {

/// Moves the rows and elements of `range` that have nothing live to the dead, unless they could be purged
/// from there already, and drops what is of dropped columns or cleared collections. It stops at the first row
/// after `budget` keys, and moves `range.lower` there. Gives how many keys it left.
Result<std::size_t> bury_dead(Edit& edit, const schema::Table& table, KeyRange& range, Horizons past,
                              Forecast& deaths, std::size_t budget);

}  // namespace sibila::replica
