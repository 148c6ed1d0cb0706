#pragma once

#include "weather/station.h"

namespace pulso {

/// Plausible weather for Tacna's coast and highlands. It depends only on the station and the time, so that
/// simulations which overlap draw one curve.
Reading simulate(const Station& station, Instant time, const Limits& limits);

}  // namespace pulso
