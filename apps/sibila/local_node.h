#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/result.h"

namespace sibila::app {

/// One node of `sibila cluster`. Beside its data are its arguments, its process id and its log, so that any
/// process can stop it and start it again.
class LocalNode {
 public:
  /// What holds for one start only, and so is not among its saved arguments.
  struct Launch {
    bool is_new_cluster = false;
    bool ends_with_parent = false;
  };

  LocalNode(const std::filesystem::path& cluster_folder, int number);

  const std::filesystem::path& data_folder() const { return data_; }
  bool exists() const;
  /// Fails if it is running with others.
  Result<> save_arguments(const std::vector<std::string>& arguments) const;

  /// Does nothing if it is running. It outlives this process, unless it is to end with its parent.
  Result<> launch(Launch how);
  /// After launch(). If it has ended instead, fails with the last line of its log.
  Result<bool> is_ready();

  void ask_to_stop() const;
  void await_stop() const;

 private:
  std::string file(const char* suffix) const { return data_.string() + suffix; }
  /// Only of a process that writes this node's log.
  std::optional<int> running_pid() const;

  std::filesystem::path data_;
  int number_;
  int output_ = -1;
};

bool holds_local_nodes(const std::filesystem::path& folder);

}  // namespace sibila::app
