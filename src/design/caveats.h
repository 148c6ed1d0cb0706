#pragma once

#include "design/design.h"

namespace sibila::design {

/// Adds a finding for each volume that is lacking, and for each way in which the tables may answer otherwise
/// than the SQL would.
void add_caveats(Design& design);

}  // namespace sibila::design
