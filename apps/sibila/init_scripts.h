#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "base/result.h"
#include "sibila/session.h"

namespace sibila::app {

struct InitScript {
  std::string path;
  std::string text;  ///< In UTF-8.
  /// What a data folder remembers it by: the name of its file, and for a migration that of its folder too.
  std::string name;
  bool is_migration = false;
};

/// The scripts that --init names, in order. A folder stands for its .cql and .sql files, in the order of the
/// numbers in their names, without those that undo a migration.
Result<std::vector<InitScript>> read_init_scripts(std::span<const std::string> paths);

Result<> run_init_scripts(Session& session, std::span<const InitScript> scripts);

/// Gives `run` the scripts that are due in that data folder, if any are, and then records them there. The
/// first time, all are due. Later only new migrations are, and only beside all that have run: a renamed one
/// could drop a table again.
Result<> run_due_scripts(std::span<const InitScript> scripts, const std::filesystem::path& data_folder,
                         const std::function<Result<>(std::span<const InitScript>)>& run);

}  // namespace sibila::app
