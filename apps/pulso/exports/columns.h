#pragma once

#include "exports/sheet.h"

namespace pulso::exports {

/// Null for a measure that the sheet lacks.
using MeasureColumns = PerMeasure<const Column*>;

/// A column is taken only if every word of its name is known to fit the measure. Those in `taken` have
/// another use.
Result<MeasureColumns> find_measure_columns(const Sheet& sheet, std::vector<const Column*> taken,
                                            const Options& options);

/// The column that seems to hold each row's station, or null.
const Column* find_station_column(const Sheet& sheet);

}  // namespace pulso::exports
