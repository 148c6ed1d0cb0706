#pragma once

#include <span>

#include "weather/summary.h"

namespace pulso {

/// When a station will have missed three readings at its own pace, and at least ten minutes. Give its newest
/// days, newest first: at least one.
Instant silent_from(std::span<const DaySummary> days);

}  // namespace pulso
