#pragma once

#include <iosfwd>

#include "design/sql/read_model.h"

namespace sibila::design {

/// Asks the five questions in plain words, and gives the SQL that the answers amount to. It asks again after
/// an answer that it cannot use, and fails if the answers end early.
Result<InputFile> interview(std::istream& answers, std::ostream& questions);

}  // namespace sibila::design
