#include "unit/cluster/scenario.h"

namespace sibila::simulation {
namespace {

/// The parameter is what follows DELETE.
class DeletedCounters : public Scenario, public testing::WithParamInterface<const char*> {
 protected:
  DeletedCounters() {
    form(3);
    run("CREATE TABLE counters (k int, c int, n counter, PRIMARY KEY (k, c)) WITH gc_grace_seconds = 0");
    for (const std::size_t leader : {0, 1, 2}) add(100, leader);
  }

  void add(int step, std::size_t leader) {
    run(fmt::format("UPDATE counters SET n = n + {} WHERE k = 1 AND c = 1", step), kAll, leader);
  }
  static std::string deletion() { return fmt::format("DELETE {}", GetParam()); }

  void expect_on_each_replica(std::int64_t total) {
    for (const std::size_t at : {0, 1, 2})
      EXPECT_EQ(run("SELECT n FROM counters WHERE k = 1", kOne, at), (Table{{total}})) << "on " << at;
  }
};

TEST_P(DeletedCounters, CountAgainFromZero) {
  run(deletion());
  EXPECT_EQ(run("SELECT n FROM counters"), Table());
  world[1].maintain();
  add(1, 0);
  add(2, 1);
  add(4, 0);
  expect_on_each_replica(7);
  EXPECT_EQ(run("SELECT n FROM counters"), (Table{{7}}));
  purge();
  expect_on_each_replica(7);
}

TEST_P(DeletedCounters, GetNoOldShardsBackFromAReplicaThatMissedTheDeletion) {
  run_only_on({0, 1}, deletion());
  world[0].maintain();
  add(1, 0);
  ASSERT_TRUE(world.repair());
  expect_on_each_replica(1);
  add(2, 2);
  purge();
  expect_on_each_replica(3);
}

TEST_P(DeletedCounters, TellAReplicaOfTheDeletionWithTheNextIncrement) {
  run_only_on({0, 1}, deletion());
  add(1, 0);
  expect_on_each_replica(1);
  add(2, 2);
  expect_on_each_replica(3);
}

INSTANTIATE_TEST_SUITE_P(By, DeletedCounters,
                         testing::Values("n FROM counters WHERE k = 1 AND c = 1",
                                         "FROM counters WHERE k = 1 AND c = 1", "FROM counters WHERE k = 1"));

}  // namespace
}  // namespace sibila::simulation
