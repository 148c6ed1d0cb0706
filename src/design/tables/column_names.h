#pragma once

#include "design/model/table.h"

namespace sibila::design {

/// The root's columns keep their names. The others take a query's alias, or a name that says what they hold.
void name_columns(Table& table);

}  // namespace sibila::design
