#pragma once

#include <string>
#include <vector>

#include "sibila/session.h"

namespace sibila::tools {

/// The keywords and names that start with `word` and may stand there, between the text before and after it.
std::vector<std::string> completions(Session& session, std::string_view before, std::string_view word,
                                     std::string_view after);

}  // namespace sibila::tools
