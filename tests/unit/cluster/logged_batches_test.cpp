#include "unit/cluster/scenario.h"

namespace sibila::simulation {
namespace {

class LoggedBatches : public Scenario {
 protected:
  static constexpr std::int64_t kParts = 30;

  Result<Table> run_batch(Consistency level) {
    std::string cql = "BEGIN BATCH ";
    for (int k = 0; k < kParts; ++k) cql += fmt::format("INSERT INTO t (k, c) VALUES ({}, 1); ", k);
    return world.execute(world[0], cql + "APPLY BATCH", level);
  }

  std::size_t entries() {
    std::size_t count = 0;
    for (const Machine& machine : world.machines) {
      if (!machine.is_running()) continue;
      store::Snapshot snapshot = machine.store->snapshot();
      count += store::list_entries(snapshot, table_of(replica::Section::kBatch)).value().size();
    }
    return count;
  }
};

class LoggedBatchesAtOneReplica : public LoggedBatches, public testing::WithParamInterface<Consistency> {};
INSTANTIATE_TEST_SUITE_P(Levels, LoggedBatchesAtOneReplica, testing::Values(kAny, kOne, kLocalOne));

TEST_P(LoggedBatchesAtOneReplica, EndUpWholeWhenTheDiskThatTookSomePartsIsLost) {
  form(3, 2);
  // The parts that nodes 0 and 2 share reach node 0 alone.
  world.filter = [](std::size_t from, std::size_t to, const cluster::wire::Envelope& message) {
    return from == 0 && to == 2 && message.kind() == cluster::wire::WRITE;
  };
  ASSERT_TRUE(run_batch(GetParam()));
  world.run_for(100ms);
  world[0].crash();
  world.run_for(20s);
  EXPECT_EQ(run("SELECT count(*) FROM t", kOne, 1), (Table{{kParts}}));
}

TEST_P(LoggedBatchesAtOneReplica, LeaveTheLogOnceTheSecondReplicasHaveAnswered) {
  form(3, 2);
  ASSERT_TRUE(run_batch(GetParam()));
  world.run_for(100ms);
  EXPECT_EQ(entries(), 0U);
}

TEST_P(LoggedBatchesAtOneReplica, StayInTheLogWhileTheSecondReplicaIsDown) {
  form(3, 2);
  world[2].crash();
  world.run_for(1s);
  ASSERT_TRUE(run_batch(GetParam()));
  world.run_for(20s);
  EXPECT_EQ(entries(), 2U);
  world[2].start();
  world.run_for(20s);
  EXPECT_EQ(entries(), 0U);
  EXPECT_EQ(live_keys(0) + live_keys(1) + live_keys(2), 2U * kParts);
}

TEST_F(LoggedBatches, AreUnavailableWithNoSecondNodeToLogThem) {
  form(3);
  world[1].crash();
  world[2].crash();
  world.run_for(1s);
  const Result<Table> outcome = run_batch(kOne);
  ASSERT_FALSE(outcome);
  EXPECT_EQ(outcome.error().code, ErrorCode::kUnavailable);
  EXPECT_EQ(entries() + live_keys(0), 0U);
}

TEST_F(LoggedBatches, AtAnyWaitInTheLogForASecondNode) {
  form(3);
  world[1].crash();
  world[2].crash();
  world.run_for(1s);
  ASSERT_TRUE(run_batch(kAny));
  world.run_for(10s);
  EXPECT_EQ(live_keys(0), 0U);
  world[1].start();
  world.run_for(10s);
  EXPECT_EQ(run("SELECT count(*) FROM t", kTwo), (Table{{kParts}}));
}

}  // namespace
}  // namespace sibila::simulation
