#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/result.h"
#include "sibila/session.h"

namespace sibila::app {

struct InitScript {
  std::string path;
  std::string text;  ///< In UTF-8.
};

/// The scripts that --init names, in order. A folder stands for its .cql and .sql files, in the order of the
/// numbers in their names, without those that undo a migration.
Result<std::vector<InitScript>> read_init_scripts(std::span<const std::string> paths);

/// The database that they are run on.
struct InitTarget {
  /// It is called only if a script is due.
  std::function<Result<Session>()> connect;
  /// Makes what they wrote durable.
  std::function<Result<>()> sync = [] { return Result<>(); };
  /// It records which scripts have run, by their text. Without one, all are due.
  std::optional<std::filesystem::path> data_folder;
};

/// Runs the scripts that have not run on the target. They run only beside all that have: one that has been
/// edited would pass for new, and could drop a table again. Otherwise this fails, or only warns if there is
/// just one script.
Result<> run_init_scripts(std::span<const InitScript> scripts, const InitTarget& target);

}  // namespace sibila::app
