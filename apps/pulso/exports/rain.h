#pragma once

#include "exports/columns.h"

namespace pulso::exports {

/// A column that is called rain may be a running total of the day or of the hour, or the last hour's rain in
/// rows minutes apart. Summed as what fell since the row before, each would count the same rain many times.
void review_rain(const Sheet& sheet, const MeasureColumns& columns, Export& report);

}  // namespace pulso::exports
