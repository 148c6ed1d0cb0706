#include "store_trials/trials.h"

#include <ranges>

#include "base/log.h"
#include "unit/support/support.h"

// `./dev try-store` runs more seeds, or one of these alone.
namespace sibila::store::trials {
namespace {

#ifdef NDEBUG
constexpr std::uint64_t kEffort = 20;
#else
constexpr std::uint64_t kEffort = 1;
#endif

void expect_to_pass(std::uint64_t seeds, const std::function<Result<std::uint64_t>(std::uint64_t)>& trial) {
  log::set_level(log::Level::kError);
  for (std::uint64_t seed = 0; seed < seeds; ++seed) {
    const Result<std::uint64_t> outcome = trial(seed);
    ASSERT_TRUE(outcome) << "Seed " << seed << ": " << outcome.error().message;
  }
}

TEST(Trials, FindWhatTheModelHas) {
  expect_to_pass(3 * kEffort, [](std::uint64_t seed) { return run_model_trial(seed); });
}

TEST(Trials, FindAllThatWasSyncedAfterAPowerCut) {
  expect_to_pass(3 * kEffort, [](std::uint64_t seed) { return run_power_trial(seed); });
}

TEST(Trials, FindTheRightRowsOrTheNameOfADamagedFile) {
  expect_to_pass(kEffort, [](std::uint64_t seed) { return run_damage_trial(seed, 40); });
}

TEST(Trials, CatchADiskThatIgnoresSyncs) {
  for (const Lie lie : {Lie::kSyncsOfFiles, Lie::kSyncsOfNames})
    EXPECT_TRUE(
        std::ranges::any_of(std::views::iota(0, 10), [&](int seed) { return !run_power_trial(seed, lie); }));
}

}  // namespace
}  // namespace sibila::store::trials
