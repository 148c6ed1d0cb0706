#pragma once

#include "replica/keys.h"
#include "replica/writer.h"

namespace sibila::replica {

/// Moves the rows and elements of `range` that have nothing live at `now` to the dead, and drops what is of
/// dropped columns or cleared collections. It stops at the first row after `budget` keys, and moves
/// `range.lower` there.
Result<> bury_dead(Edit& edit, const schema::Table& table, KeyRange& range, Seconds now, std::size_t budget);

}  // namespace sibila::replica
