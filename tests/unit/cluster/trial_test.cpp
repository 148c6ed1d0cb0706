#include "simulation/trial.h"

#include <gmock/gmock.h>

#include "base/log.h"

namespace sibila::simulation {
namespace {

class Trials : public testing::Test {
 protected:
  Trials() { log::set_level(log::Level::kError); }

  /// Whether some seed's verdict names that promise.
  static bool is_caught(Fault fault, std::string_view promise) {
    for (std::uint64_t seed = 0; seed < 150; ++seed) {
      const auto names_it = [&](const std::string& violation) { return violation.starts_with(promise); };
      if (std::ranges::any_of(run_trial(seed, fault).violations, names_it)) return true;
    }
    return false;
  }
};

TEST_F(Trials, ASeedReplaysExactly) {
  const Verdict first = run_trial(7);
  EXPECT_THAT(first.violations, testing::IsEmpty());
  EXPECT_GT(first.acknowledged, 50U);
  EXPECT_EQ(run_trial(7).fingerprint, first.fingerprint);
  EXPECT_NE(run_trial(8).fingerprint, first.fingerprint);
}

TEST_F(Trials, CatchDisksThatIgnoreSyncs) {
  EXPECT_TRUE(is_caught(Fault::kIgnoredSyncs, "lost"));
}
TEST_F(Trials, CatchReadsOfTooFewReplicas) {
  EXPECT_TRUE(is_caught(Fault::kReadsAtOne, "stale"));
}
TEST_F(Trials, CatchSerialReadsThatSkipPaxos) {
  EXPECT_TRUE(is_caught(Fault::kLocalConditions, "linearizable"));
}
TEST_F(Trials, CatchPurgingBeforeRepair) {
  EXPECT_TRUE(is_caught(Fault::kEarlyPurge, "returned"));
}
TEST_F(Trials, CatchIncrementsThatAreRetried) {
  EXPECT_TRUE(is_caught(Fault::kRetriedIncrements, "counter"));
}
TEST_F(Trials, CatchBatchesWithoutALog) {
  EXPECT_TRUE(is_caught(Fault::kUnloggedBatches, "batch"));
}
TEST_F(Trials, CatchReplicasThatAreNeverRepaired) {
  EXPECT_TRUE(is_caught(Fault::kNoRepair, "diverged"));
}

}  // namespace
}  // namespace sibila::simulation
