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
  LocalNode(const std::filesystem::path& cluster_folder, int number);

  const std::filesystem::path& data_folder() const { return data_; }
  bool exists() const;
  Result<> save_arguments(const std::vector<std::string>& arguments) const;

  /// Does nothing if it is running. It outlives this process.
  Result<> launch(bool is_new_cluster);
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

}  // namespace sibila::app
