#pragma once

#include <filesystem>

#include "base/result.h"

namespace sibila::storage {

/// The version of all that a data folder holds. docs/storage.md describes it.
inline constexpr int kFormatVersion = 1;

/// A data folder, locked against other processes for as long as this lives.
class Folder {
 public:
  /// Makes it if it is absent or empty. Refuses, touching nothing, one that is in use, holds something else
  /// or has a newer format.
  static Result<Folder> claim(const std::filesystem::path& path);
  Folder(Folder&& other) noexcept;
  ~Folder();

  std::filesystem::path store_path() const { return path_ / "store"; }

 private:
  Folder(std::filesystem::path path, int descriptor) : path_(std::move(path)), descriptor_(descriptor) {}

  Result<> check_format() const;
  Result<> write_format() const;

  std::filesystem::path path_;
  int descriptor_;
};

}  // namespace sibila::storage
