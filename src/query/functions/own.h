#pragma once

#include <string_view>

namespace sibila::query::functions {

/// Whether it names a function that Sibila has and Cassandra lacks.
bool is_own_function(std::string_view name);

}  // namespace sibila::query::functions
