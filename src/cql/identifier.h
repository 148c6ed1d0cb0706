#pragma once

#include <string>
#include <string_view>

#include "cql/keyword.h"  // keywords(), for completion

namespace sibila::cql {

/// `name` as a statement must spell it: between double quotes, unless it reads back the same without them.
std::string quote_if_needed(std::string_view name);

/// The same for the name of a user type, which a few more words cannot be.
std::string quote_type_if_needed(std::string_view name);

}  // namespace sibila::cql
