#pragma once

#include <functional>

#include <CLI/CLI.hpp>

#include "api/network.h"

namespace pulso::cli {

/// What a subcommand does once its options have been read.
using Action = std::function<Result<>()>;

Action define_serve(CLI::App& command);
Action define_import(CLI::App& command);

/// The options that both share. Returns --db.
CLI::Option* define_network(CLI::App& command, api::NetworkSettings& settings);

/// A line on standard error. Control characters, which could drive the terminal, become '?'.
void say(std::string_view line);

}  // namespace pulso::cli
