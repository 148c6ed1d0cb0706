#pragma once

#include <string>
#include <vector>

#include "sibila/session.h"

namespace sibila::tools {

/// The keywords and names that start with `word`, given the text of the statement around it.
std::vector<std::string> completions(Session& session, std::string_view statement, std::string_view word);

}  // namespace sibila::tools
