#pragma once

#include <string_view>

namespace sibila::cql {

/// Whether the text sets a role's password, or looks like a mistyped attempt to. Such text must not be kept,
/// logged or quoted.
bool may_hold_secret(std::string_view text);

}  // namespace sibila::cql
