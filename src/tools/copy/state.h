#pragma once

#include <cstdio>
#include <memory>
#include <mutex>

#include "tools/copy/work.h"

namespace sibila::tools::copy {

/// How far each range has been copied. The file is locked while this lives, and is only ever replaced whole.
class State {
 public:
  /// The token from which a range is still to be copied; nothing if it is done.
  using Position = std::optional<ring::Token>;

  /// A table is known by a word, its `key`. What the file says of any other is forgotten.
  State(std::filesystem::path path, std::vector<std::string> keys);

  /// Creates the file, or reads it. Refuses one that is in use, damaged, or not a state file.
  Result<> open();
  Result<> save();
  Result<> remove();

  /// From any thread.
  Position position(std::size_t table, std::size_t range) const;
  void advance(std::size_t table, std::size_t range, Position position);

  /// When an earlier copy of these tables last saved it, if one did.
  std::optional<std::filesystem::file_time_type> saved_before() const { return saved_before_; }

 private:
  using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

  Result<File> open_locked(const std::filesystem::path& path) const;
  Result<> parse(const std::string& text);
  std::string print() const;
  Failure unusable() const;

  std::filesystem::path path_;
  std::vector<std::string> keys_;
  File file_{nullptr, std::fclose};
  std::optional<std::filesystem::file_time_type> saved_before_;
  mutable std::mutex mutex_;
  std::vector<Position> positions_;  ///< By table, and then by range.
};

}  // namespace sibila::tools::copy
