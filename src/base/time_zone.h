#pragma once

#include <optional>
#include <string_view>

#include <cctz/time_zone.h>

namespace sibila {

/// The IANA zone of that name, such as America/Lima. `name` may come from a user.
std::optional<cctz::time_zone> find_time_zone(std::string_view name);

}  // namespace sibila
