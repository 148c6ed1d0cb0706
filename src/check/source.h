#pragma once

#include "check/check.h"

namespace sibila::check {

struct SourceStatement {
  std::string_view text;
  Place place;
};

/// The statements of a file, each with the rules that its comments silence.
std::vector<SourceStatement> read_statements(std::string_view text, std::size_t file, Findings& findings);

}  // namespace sibila::check
