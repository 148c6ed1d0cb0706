#include "base/machine.h"

#include <algorithm>
#include <fstream>
#include <vector>

#include <sched.h>
#include <unistd.h>

#include "base/budget.h"

namespace sibila {
namespace {

/// The folders of the process's groups and of all above them, since a limit at any level holds. Some may not
/// exist: a container sees only its own group, as the topmost.
std::vector<std::filesystem::path> control_groups(const std::filesystem::path& root) {
  std::vector<std::filesystem::path> folders;
  std::ifstream memberships(root / "proc/self/cgroup");
  // A line is NUMBER:CONTROLLERS:GROUP. Version 2 names no controllers.
  for (std::string number, controllers, group; std::getline(memberships, number, ':') &&
                                               std::getline(memberships, controllers, ':') &&
                                               std::getline(memberships, group);) {
    folders.push_back(root / "sys/fs/cgroup" / controllers);
    for (const std::filesystem::path& part : std::filesystem::path(group).relative_path())
      folders.push_back(folders.back() / part);
  }
  return folders;
}

/// The file's first two numbers. Each is 0 if it is absent, "max" or -1, which all mean no limit.
std::pair<std::size_t, std::size_t> numbers_in(const std::filesystem::path& file) {
  std::int64_t first = 0;
  std::int64_t second = 0;
  std::ifstream(file) >> first >> second;
  return {std::max<std::int64_t>(first, 0), std::max<std::int64_t>(second, 0)};
}

/// A quota of CPU time in each period, as cores; rounded up, so that none of it goes unused.
std::size_t cores_in(std::pair<std::size_t, std::size_t> quota_and_period) {
  const auto [quota, period] = quota_and_period;
  return period == 0 ? 0 : (quota + period - 1) / period;
}

void lower_to(std::size_t& value, std::size_t limit) {
  if (limit != 0) value = std::min(value, limit);
}

Machine without_limits() {
  cpu_set_t cores;
  return {.cores = static_cast<std::size_t>(
              ::sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1),
          .memory = static_cast<std::size_t>(::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE))};
}

}  // namespace

const Machine& Machine::own() {
  static const Machine machine = without_limits().within_control_groups("/");
  return machine;
}

Machine Machine::within_control_groups(const std::filesystem::path& root) const {
  Machine limited = *this;
  for (const std::filesystem::path& group : control_groups(root)) {
    lower_to(limited.memory, numbers_in(group / "memory.max").first);
    lower_to(limited.memory, numbers_in(group / "memory.limit_in_bytes").first);
    lower_to(limited.cores, cores_in(numbers_in(group / "cpu.max")));
    lower_to(limited.cores, cores_in({numbers_in(group / "cpu.cfs_quota_us").first,
                                      numbers_in(group / "cpu.cfs_period_us").first}));
  }
  return limited;
}

std::size_t Machine::memory_for_server() const {
  constexpr std::size_t kMiB = 1 << 20;
  const std::size_t share = std::clamp(MemoryPlan().total, memory / 4, memory / 2);
  return std::max(share / kMiB * kMiB, MemoryPlan::kLeast);
}

}  // namespace sibila
