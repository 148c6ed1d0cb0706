#pragma once

#include "design/model/source.h"

namespace sibila::design {

/// Adds the writes that ON DELETE implies to each table's own, and takes the certainty from each foreign key
/// whose parent may go before its child in the course of one delete.
void follow_cascades(SourceTables& tables);

}  // namespace sibila::design
