#include <gtest/gtest.h>

#include "base/file.h"
#include "fuzz/targets/target.h"

// A target's own checks end the process.
namespace sibila::fuzz {
namespace {

class Targets : public testing::TestWithParam<const Target*> {};

INSTANTIATE_TEST_SUITE_P(, Targets, testing::ValuesIn(targets().begin(), targets().end()),
                         [](const auto& test) { return std::string(test.param->name); });

TEST_P(Targets, PassTheirSeedsAndWhatOnceFoundAFault) {
  constexpr std::size_t kSeedsRun = 100;
  const std::vector<Bytes> seeds = GetParam()->seeds();
  ASSERT_GE(seeds.size(), 10);
  for (std::size_t i = 0; i < seeds.size(); i += 1 + seeds.size() / kSeedsRun) GetParam()->run(seeds[i]);

  for (const auto& file : std::filesystem::directory_iterator(SIBILA_TESTS_FOLDER "/fuzz/found")) {
    if (!file.path().filename().string().starts_with(GetParam()->name)) continue;
    fmt::print(stderr, "{}\n", file.path().string());
    GetParam()->run(require(read_file(file.path())));
  }
}

}  // namespace
}  // namespace sibila::fuzz
