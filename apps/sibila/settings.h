#pragma once

#include <CLI/CLI.hpp>

#include "base/result.h"

namespace sibila::app {

/// Flags for the options of `command` that `given` lacks: from SIBILA_* variables, or else from the file that
/// --config names. The error says where a setting is unknown, and suggests the nearest.
Result<std::vector<std::string>> settings_from_elsewhere(const CLI::App& command,
                                                         const std::vector<std::string>& given);

/// As suggestion(), among the command's flags.
std::string suggest_flag(const CLI::App& command, const std::string& flag);

}  // namespace sibila::app
