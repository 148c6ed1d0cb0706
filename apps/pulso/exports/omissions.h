#pragma once

#include "exports/columns.h"

namespace pulso::exports {

/// Warns if no temperature was read, or if a measure is lacking that an unread column may hold. The other
/// unread columns of weather go into a note.
void report_omissions(const Sheet& sheet, const MeasureColumns& columns, const Options& options,
                      Export& report);

}  // namespace pulso::exports
