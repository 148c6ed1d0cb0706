#pragma once

#include "store/directory.h"
#include "store/retention.h"

namespace pulso::store {

/// Completes tables that Pulso 0.1 wrote, from what they hold: the summaries' pressure and wind, the table of
/// extremes, the stations' aliases, and the origin of simulated readings. Each write adds what was absent and
/// can be made again, and the setting `formato` is written last, so it may be interrupted at any point.
Result<> migrate(Work& work, Directory& directory, Retention retention, const Limits& limits);

}  // namespace pulso::store
