#include "simulation/trial.h"

#include <gmock/gmock.h>

#include "base/log.h"

namespace sibila::simulation {
namespace {

class Trials : public testing::Test {
 protected:
  Trials() { log::set_level(log::Level::kOff); }

  /// Whether some seed's verdict names that promise.
  static bool is_caught(Fault fault, std::string_view promise, decltype(run_trial)* run = run_trial) {
    for (std::uint64_t seed = 0; seed < 150; ++seed) {
      const auto names_it = [&](const std::string& violation) { return violation.starts_with(promise); };
      if (std::ranges::any_of(run(seed, fault).violations, names_it)) return true;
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
  EXPECT_TRUE(is_caught(Fault::kIgnoredSyncs, "lost: row"));
  EXPECT_TRUE(is_caught(Fault::kIgnoredSyncs, "lost: fact"));
}
TEST_F(Trials, CatchReadsOfTooFewReplicas) {
  EXPECT_TRUE(is_caught(Fault::kReadsAtOne, "stale"));
}
TEST_F(Trials, CatchSerialReadsThatSkipPaxos) {
  EXPECT_TRUE(is_caught(Fault::kLocalConditions, "linearizable"));
}
TEST_F(Trials, CatchPurgingBeforeRepair) {
  EXPECT_TRUE(is_caught(Fault::kEarlyPurge, "returned: row"));
  EXPECT_TRUE(is_caught(Fault::kEarlyPurge, "returned: fact"));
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
TEST_F(Trials, CatchWritesThatRepairIsNotToldOf) {
  EXPECT_TRUE(is_caught(Fault::kLostSpans, "diverged"));
}
TEST_F(Trials, ViewsAndChangeStreamsKeepTheirPromises) {
  EXPECT_THAT(run_trial_of_copies(3).violations, testing::IsEmpty());
  EXPECT_THAT(run_lone_trial_of_copies(3).violations, testing::IsEmpty());
}
TEST_F(Trials, CatchWritesThatViewsAreNotToldOf) {
  EXPECT_TRUE(is_caught(Fault::kLostNotes, "view: by_tier", run_trial_of_copies));
  EXPECT_TRUE(is_caught(Fault::kLostNotes, "view: sums", run_trial_of_copies));
}
TEST_F(Trials, CatchViewsThatForgetWhatTheyPublished) {
  EXPECT_TRUE(is_caught(Fault::kLostLedgers, "view: by_group", run_trial_of_copies));
}
TEST_F(Trials, CatchAChangeStreamThatLosesChanges) {
  EXPECT_TRUE(is_caught(Fault::kLostChanges, "changes: the copy"));
  EXPECT_TRUE(is_caught(Fault::kLostChanges, "changes: write", run_lone_trial));
}
TEST_F(Trials, CatchPagesThatAreNeverMended) {
  EXPECT_TRUE(is_caught(Fault::kNoMending, "damaged"));
}
TEST_F(Trials, CatchDeletionsThatAreNeverPurged) {
  EXPECT_TRUE(is_caught(Fault::kNoPurge, "unpurged"));
}

TEST_F(Trials, ALoneNodeKeepsItsPromises) {
  for (std::uint64_t seed = 0; seed < 5; ++seed) {
    const Verdict verdict = run_lone_trial(seed);
    EXPECT_THAT(verdict.violations, testing::IsEmpty()) << "seed " << seed;
    EXPECT_GT(verdict.acknowledged, 200U);
  }
}
TEST_F(Trials, CatchALoneDiskThatIgnoresSyncs) {
  EXPECT_TRUE(is_caught(Fault::kIgnoredSyncs, "lost", run_lone_trial));
}
TEST_F(Trials, CatchALoneNodeThatForgetsItsClock) {
  EXPECT_TRUE(is_caught(Fault::kForgottenClock, "linearizable", run_lone_trial));
  EXPECT_TRUE(is_caught(Fault::kForgottenClock, "stale", run_lone_trial));
}
TEST_F(Trials, CatchALoneNodesSerialReadsThatSkipTheSync) {
  EXPECT_TRUE(is_caught(Fault::kLocalConditions, "linearizable", run_lone_trial));
}

}  // namespace
}  // namespace sibila::simulation
