#pragma once

#include "api/json.h"
#include "store/database.h"

namespace pulso::api {

/// For the CQL console: each statement that ran, how often, its rows, and its first run's values as literals.
Json encode_trace(const store::Work& work);

}  // namespace pulso::api
