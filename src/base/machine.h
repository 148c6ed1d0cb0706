#pragma once

#include <cstddef>
#include <filesystem>

namespace sibila {

/// What this process may use.
struct Machine {
  std::size_t cores = 1;
  std::size_t memory = 0;

  /// The cores that it may run on and the machine's memory, or less where a container or a service is
  /// limited.
  static const Machine& own();
  /// Within the limits of the process's control groups, of version 1 or 2. `root` has /proc and /sys.
  Machine within_control_groups(const std::filesystem::path& root) const;

  /// A server's budget, unless it is given one: a quarter of the memory, or up to 1 GiB while that is no more
  /// than half. The rest is for the system's cache of the files, and for other programs.
  std::size_t memory_for_server() const;
};

}  // namespace sibila
