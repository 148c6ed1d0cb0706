#pragma once

#include <filesystem>
#include <string>

#include "base/result.h"

namespace sibila {

/// The error is kIo, and names the file and the cause.
Result<std::string> read_file(const std::filesystem::path& path);
/// Makes or replaces it, and does not sync it. The error is alike.
Result<> write_file(const std::filesystem::path& path, std::string_view bytes);

/// Raises the process's limit of open files, and so of connections, as far as it may.
void allow_many_files();

}  // namespace sibila
