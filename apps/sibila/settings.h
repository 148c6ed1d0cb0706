#pragma once

#include <CLI/CLI.hpp>

#include "base/result.h"

namespace sibila::app {

/// Flags for the options of `command` that `given` lacks: from SIBILA_* variables, or else from the file that
/// --config names. The error says where a setting is unknown, and suggests the nearest.
Result<std::vector<std::string>> settings_from_elsewhere(const CLI::App& command,
                                                         const std::vector<std::string>& given);

/// Each option by its name, with the value that it was given or its default. None holds a secret.
std::map<std::string, std::string> settings_in_force(const CLI::App& command);

/// As suggestion(), among the command's flags.
std::string suggest_flag(const CLI::App& command, const std::string& flag);

}  // namespace sibila::app
