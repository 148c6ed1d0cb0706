#pragma once

#include "design/sql/script.h"

namespace sibila::design {

struct SplitScript {
  std::vector<std::size_t> ends;  ///< Of each statement, without its semicolon.
  std::vector<PsqlCommand> commands;
};

/// Finds the statements as psql does, without parsing them, so that one which cannot be parsed spoils no
/// other. It overwrites with spaces what is not SQL: psql's commands, and the rows after a COPY.
Result<SplitScript> split_statements(const Place& start, std::string& text);

}  // namespace sibila::design
