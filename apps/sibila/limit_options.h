#pragma once

#include <CLI/CLI.hpp>

#include "node/settings.h"

namespace sibila::app {

/// The options of `sibila serve` for the size of batches and for a cluster's time-outs.
void define_limit_options(CLI::App& command, node::Settings& settings);

}  // namespace sibila::app
