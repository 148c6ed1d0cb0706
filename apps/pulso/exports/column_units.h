#pragma once

#include "exports/values.h"

namespace pulso::exports {

/// The unit of each column's bare numbers: from a flag, the header or its cells, or else from the evidence,
/// which the notes give.
Result<PerMeasure<const Unit*>> find_column_units(const Sheet& sheet, const MeasureColumns& columns,
                                                  const CellReader& reader, const Options& options,
                                                  Notes& notes);

}  // namespace pulso::exports
