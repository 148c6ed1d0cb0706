#pragma once

#include <span>

#include "weather/series.h"

namespace pulso {

/// Sets Sample::fallen in one day's samples, oldest first, so that it sums to the rain of their DaySummary.
/// If the day's first readings are gone, the first running total is only where the gauge stood.
void apportion_rain(std::span<Sample> day, Instant day_start, bool lacks_start);

/// What fell since the reading before, for a console that says only what fell in the hour up to `time`: the
/// part of that which the readings `around` it, oldest first, do not have. Nothing if they follow a gauge.
std::optional<double> rain_not_yet_counted(double last_hour, Instant time, std::span<const Reading> around);

}  // namespace pulso
