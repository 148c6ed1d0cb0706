#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/result.h"

namespace sibila::app {

struct InitScript {
  std::string path;
  std::string text;  ///< In UTF-8.
};

/// The scripts that --init names, in order. A folder stands for its .cql and .sql files, in the order of the
/// numbers in their names, without those that undo a migration.
Result<std::vector<InitScript>> read_init_scripts(std::span<const std::string> paths);

}  // namespace sibila::app
