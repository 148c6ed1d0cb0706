#pragma once

#include <filesystem>

#include "base/clock.h"
#include "base/result.h"

namespace sibila::storage {

/// The version of all that a data folder holds. docs/storage.md describes it.
inline constexpr int kFormatVersion = 1;

/// A data folder, locked against other processes for as long as this lives.
///
/// A folder that has been used is never taken for new. It is made in three steps: a draft of the FORMAT file,
/// then the store, and then the draft gets its name. So a folder with FORMAT has had a whole store, and one
/// with only the draft has never held a row.
class Folder {
 public:
  /// Makes it if it is absent or empty. Refuses, touching nothing, one that is in use, holds something else
  /// or has a newer format.
  static Result<Folder> claim(const std::filesystem::path& path);
  /// Fails where claim() would make a new one.
  static Result<> check_holds_database(const std::filesystem::path& path);
  /// When a file of its store was last written; 0 if it has none.
  static Timestamp last_written(const std::filesystem::path& path);
  /// Moves the database into a data folder of its own inside this one, and gives that. The next claim() makes
  /// a new one. If it is interrupted, calling it again finishes it.
  static Result<std::filesystem::path> set_aside(const std::filesystem::path& path);
  Folder(Folder&& other) noexcept;
  ~Folder();

  std::filesystem::path store_path() const;
  /// Whether the store is yet to be made.
  bool is_new() const { return is_new_; }
  /// Call it once the store is open and on disk, and before anything is written to it.
  Result<> finish_opening();

 private:
  Folder(std::filesystem::path path, int descriptor) : path_(std::move(path)), descriptor_(descriptor) {}

  Result<> check_format() const;
  Result<> check_unused() const;
  Result<> begin_making();

  std::filesystem::path path_;
  int descriptor_;
  bool is_new_ = false;
};

}  // namespace sibila::storage
