#pragma once

#include <atomic>
#include <filesystem>
#include <ostream>

#include "base/result.h"
#include "sibila/session.h"

namespace sibila::tools::changes {

struct Settings {
  /// TABLE or KEYSPACE.TABLE.
  std::string table;
  /// If it is empty, that of the file, or else the oldest change kept.
  std::string position;
  /// If set, it is replaced with the position after each page that has been printed.
  std::filesystem::path position_file;
  /// Whether to wait for more once it has caught up, and for a server that cannot be reached.
  bool follows = false;
  std::optional<Consistency> consistency;
};

/// Prints the rows of system.changes as JSON Lines, and what people should know to `notes`. Once `stops` is
/// set, it ends after the page that it is at.
Result<> print_changes(Session& session, const Settings& settings, std::ostream& lines, std::ostream& notes,
                       const std::atomic<bool>& stops);

}  // namespace sibila::tools::changes
