#pragma once

#include <string_view>

namespace sibila::types {

/// The IANA zone that Cassandra takes an abbreviation or an English name for: America/Lima for "PET" and
/// for "Peru Time". Any other name comes back as it is.
std::string_view zone_called(std::string_view name);

}  // namespace sibila::types
