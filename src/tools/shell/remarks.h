#pragma once

#include <string>

#include "sibila/session.h"

/// What the shell says of a statement, beside the database's answer.
namespace sibila::tools {

/// For one that was refused: what to do here in place of a habit of SQL, or the name that may have been
/// meant. Empty if there is nothing to say.
std::string advice_for(Session& session, std::string_view statement, const Error& error);

/// For one that succeeded and gave no rows, such as "Wrote the row."
std::string confirmation_of(std::string_view statement);

}  // namespace sibila::tools
