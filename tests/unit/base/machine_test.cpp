#include "base/machine.h"

#include <map>

#include <gtest/gtest.h>

#include "base/file.h"
#include "unit/support/support.h"

namespace sibila {
namespace {

constexpr std::size_t kMiB = 1 << 20;
constexpr Machine kHost{.cores = 16, .memory = 65536 * kMiB};

std::pair<std::size_t, std::size_t> cores_and_mib(const std::map<std::string, std::string>& files) {
  const TemporaryFolder folder;
  const std::filesystem::path root = folder.path();
  for (const auto& [name, text] : files) {
    std::filesystem::create_directories((root / name).parent_path());
    must(write_file(root / name, text));
  }
  const Machine limited = kHost.within_control_groups(root);
  return {limited.cores, limited.memory / kMiB};
}

TEST(Machine, IsWholeWithoutLimits) {
  EXPECT_EQ(cores_and_mib({}), std::pair(16UZ, 65536UZ));
  EXPECT_EQ(cores_and_mib({{"proc/self/cgroup", "0::/\n"},
                           {"sys/fs/cgroup/memory.max", "max\n"},
                           {"sys/fs/cgroup/cpu.max", "max 100000\n"}}),
            std::pair(16UZ, 65536UZ));
}

TEST(Machine, HasTheLeastOfTheLimitsAboveIt) {
  EXPECT_EQ(cores_and_mib({{"proc/self/cgroup", "0::/system.slice/sibila.service\n"},
                           {"sys/fs/cgroup/system.slice/memory.max", "536870912\n"},
                           {"sys/fs/cgroup/system.slice/sibila.service/memory.max", "1073741824\n"},
                           {"sys/fs/cgroup/system.slice/sibila.service/cpu.max", "250000 100000\n"},
                           {"sys/fs/cgroup/user.slice/cpu.max", "100000 100000\n"}}),
            std::pair(3UZ, 512UZ));
}

TEST(Machine, FindsTheLimitsOfAContainerOfVersionOne) {
  EXPECT_EQ(cores_and_mib({{"proc/self/cgroup", "5:memory:/docker/1f\n3:cpu,cpuacct:/docker/1f\n"},
                           {"sys/fs/cgroup/memory/memory.limit_in_bytes", "268435456\n"},
                           {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "50000\n"},
                           {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n"}}),
            std::pair(1UZ, 256UZ));
  EXPECT_EQ(cores_and_mib({{"proc/self/cgroup", "5:memory:/\n3:cpu:/\n"},
                           {"sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n"},
                           {"sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n"},
                           {"sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n"}}),
            std::pair(16UZ, 65536UZ));
}

TEST(Machine, GivesAServerItsShare) {
  const auto mib_of = [](std::size_t mib) {
    return Machine{.memory = mib * kMiB}.memory_for_server() / kMiB;
  };
  EXPECT_EQ(mib_of(100), 64U);
  EXPECT_EQ(mib_of(512), 256U);
  EXPECT_EQ(mib_of(3072), 1024U);
  EXPECT_EQ(mib_of(65536), 16384U);
}

}  // namespace
}  // namespace sibila
