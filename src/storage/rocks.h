#pragma once

#include <filesystem>
#include <memory>

#include "storage/storage.h"

namespace sibila::storage {

inline constexpr std::size_t kDefaultMemory = std::size_t{1} << 30;

/// Opens the data folder at `path`, as Folder::claim() allows. Caches and write buffers grow to `memory`.
Result<std::unique_ptr<Storage>> open_folder(const std::filesystem::path& path, Merge merge,
                                             std::size_t memory = kDefaultMemory);

}  // namespace sibila::storage
