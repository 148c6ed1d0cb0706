#pragma once

#include <string>

#include <CLI/CLI.hpp>

#include "base/text.h"

namespace sibila::app {

/// CLI11 reads whole numbers as C does: 030 is 24, and -1 is the largest of an unsigned type. This makes
/// every option of the subcommands read them as people do. Call it once they are all defined.
inline void read_whole_numbers_plainly(CLI::App& program) {
  const auto without_leading_zeros = [](std::string text) {
    const std::size_t first = text.starts_with('-') || text.starts_with('+') ? 1 : 0;
    while (text.size() > first + 1 && text[first] == '0' && is_digit(text[first + 1])) text.erase(first, 1);
    return text;
  };
  const auto unless_negative = [](const std::string& text) {
    if (trim(text).starts_with('-')) throw CLI::ValidationError(text + " is negative");
    return text;
  };
  for (CLI::App* command : program.get_subcommands({})) {
    for (CLI::Option* option : command->get_options()) {
      const std::string type = option->get_type_name();
      if (type.starts_with("INT") || type.starts_with("UINT")) option->transform(without_leading_zeros);
      if (type.starts_with("UINT")) option->transform(unless_negative);
    }
  }
}

}  // namespace sibila::app
