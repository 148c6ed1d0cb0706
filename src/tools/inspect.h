#pragma once

#include <filesystem>
#include <ostream>

#include "base/result.h"

namespace sibila::tools {

/// Checks every file of a data folder that no process has open, and lists what they hold. It changes nothing.
/// If files are damaged, it lists the rest and then fails, naming each.
Result<> inspect_folder(const std::filesystem::path& path, std::ostream& out);

}  // namespace sibila::tools
