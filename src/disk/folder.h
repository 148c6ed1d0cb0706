#pragma once

#include <ctime>
#include <filesystem>
#include <optional>

#include "base/result.h"

namespace sibila::disk {

/// The version of all that a data folder holds. docs/storage.md describes it.
inline constexpr int kFormatVersion = 2;

/// A data folder, locked against other processes for as long as this lives.
///
/// A folder that has been used is never taken for new. It is made in three steps: a draft of the FORMAT file,
/// then the store, and then the draft gets its name. So a folder with FORMAT has had a whole store, and one
/// with only the draft has never held a row.
///
/// An upgrade builds a new store beside the old one, which it does not touch until FORMAT has changed:
///
///     FORMAT  the folder has                  after a crash, claim()
///     old     store  store.building           deletes the new store
///     old     store  store.built              deletes the new store, since an older program may have run
///     new     store  store.built              deletes the old store, and renames the new one
///     new     store
///
/// Each step is on disk before the next begins.
class Folder {
 public:
  /// Makes it if it is absent or empty. Refuses, touching nothing, one that is in use, holds something else
  /// or has a newer format.
  static Result<Folder> claim(const std::filesystem::path& path);
  /// Changes nothing, and keeps out only those who would. Refuses what claim() would refuse or make.
  static Result<Folder> claim_to_read(const std::filesystem::path& path);
  /// Fails where claim() would make a new one.
  static Result<> check_holds_database(const std::filesystem::path& path);
  /// Moves the database into a data folder of its own inside this one, and gives that. The next claim() makes
  /// a new one. If it is interrupted, calling it again finishes it.
  static Result<std::filesystem::path> set_aside(const std::filesystem::path& path);
  Folder(Folder&& other) noexcept;
  ~Folder();

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path store_path() const;
  int format() const { return format_; }
  /// Whether the store is yet to be made.
  bool is_new() const { return is_new_; }
  /// Call it once the store is open and on disk, and before anything is written to it.
  Result<> finish_opening();

  /// Gives an empty folder in which to build the store of the current format.
  Result<std::filesystem::path> begin_upgrade();
  /// That store must be closed, and all on disk. This is the last step that needs room.
  Result<> prepare_upgrade();
  /// Makes it the folder's store, and deletes the old one.
  Result<> commit_upgrade();
  /// In place of the commit, and at any time before it.
  Result<> abandon_upgrade();

 private:
  Folder(std::filesystem::path path, int descriptor) : path_(std::move(path)), descriptor_(descriptor) {}

  static Result<Folder> lock(const std::filesystem::path& path, int kind);

  Result<> read_format();
  Result<> check_unused() const;
  Result<> begin_making();
  /// Writes and syncs a file that names the current format.
  Result<> write_format(const char* name, std::optional<timespec> modified_at = {}) const;
  Result<> rename(const char* from, const char* to) const;
  Result<> remove(const char* name) const;
  Result<> replace_old_store() const;

  std::filesystem::path path_;
  int descriptor_;
  int format_ = kFormatVersion;
  bool is_new_ = false;
};

}  // namespace sibila::disk
