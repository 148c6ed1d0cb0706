#pragma once

#include <filesystem>

#include "disk/file_system.h"

namespace sibila::disk {

/// The folder must exist.
Result<std::unique_ptr<FileSystem>> open_real_file_system(const std::filesystem::path& folder);

}  // namespace sibila::disk
