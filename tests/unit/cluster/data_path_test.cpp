#include "unit/cluster/scenario.h"

namespace sibila::simulation {
namespace {

using DataPath = Scenario;

TEST_F(DataPath, ACountThatMeetsATruncateIsWholeOrFails) {
  form(4, 1);
  int refusals = 0;
  for (const Duration head_start : {0ms, 2ms, 5ms, 10ms, 5000ms}) {
    fill(100);
    std::optional<Result<Table>> count;
    world.submit(world[0], "SELECT count(*) FROM t", kOne,
                 [&](Result<Table> rows) { count = std::move(rows); });
    world.run_for(head_start);
    run("TRUNCATE t", kAll, 1);
    ASSERT_TRUE(world.run_until([&] { return count.has_value(); }));
    if (*count) {
      EXPECT_THAT(**count, testing::AnyOf(Table{{100}}, Table{{0}}));
    } else {
      EXPECT_THAT(count->error().message, HasSubstr("ks.t was truncated during the read"));
      ++refusals;
    }
  }
  EXPECT_GT(refusals, 0) << "no count met a TRUNCATE";
}

TEST_F(DataPath, HintsThatAFullDiskRefusedTakeNoRoomFromLaterOnes) {
  settings = {.hint_bytes = 4000};
  form(3);
  world[2].crash();
  world.run_for(1s);
  const auto insert = [&](int first, int count, Consistency level) {
    for (int k = first; k < first + count; ++k)
      run(fmt::format("INSERT INTO t (k, c, a) VALUES ({}, 0, 0)", k), level);
  };
  world[0].disk->set_nearly_full(true);
  insert(0, 200, kOne);
  world[0].disk->set_nearly_full(false);
  world.run_for(1s);
  insert(1000, 10, kQuorum);

  world[2].start();
  calm();
  world.run_for(2s);
  EXPECT_EQ(live_keys(2), 10U);
}

TEST_F(DataPath, AValueThatHasExpiredWhenItIsWrittenHidesTheOlderOneUntilItIsRepaired) {
  form(3);
  run("UPDATE t USING TIMESTAMP 1 SET a = 1 WHERE k = 1 AND c = 1");
  purge();
  world[0].clock_error = -1h;
  run_only_on({0}, "UPDATE t USING TIMESTAMP 2 AND TTL 60 SET a = 2 WHERE k = 1 AND c = 1");
  world[0].clock_error = {};
  world.run_for(2s);
  world[0].maintain();
  EXPECT_EQ(dead_keys(0), 1U) << "the expired cell";

  purge();
  EXPECT_EQ(run("SELECT a FROM t WHERE k = 1"), Table());
  for (const std::size_t number : {0, 1, 2}) EXPECT_EQ(live_keys(number) + dead_keys(number), 0U);
}

TEST_F(DataPath, AcceptorsMoveWithTheirPartitionsAndAreForgottenAfterRepair) {
  form(3, 2);
  run("CREATE TABLE u (k int PRIMARY KEY)");
  for (int k = 0; k < 300; ++k) {
    run(fmt::format("INSERT INTO t (k, c) VALUES ({}, 0) IF NOT EXISTS", k));
    if (k % 3 == 0) run(fmt::format("INSERT INTO u (k) VALUES ({}) IF NOT EXISTS", k));
  }
  const auto acceptors_at = [](Machine& machine) {
    store::Snapshot snapshot = machine.store->snapshot();
    return store::list_entries(snapshot, table_of(replica::Section::kAcceptor)).value().size();
  };
  world.add_machine(settings);
  calm();
  world.run_for(5s);
  for (Machine& machine : world.machines) {
    EXPECT_GT(acceptors_at(machine), 0U);
    EXPECT_EQ(acceptors_at(machine), machine.count_keys("t").live + machine.count_keys("u").live);
  }

  // The first round votes again on those that have moved, which do not count as committed.
  ASSERT_TRUE(world.repair());
  purge();
  world.run_for(5s);
  for (Machine& machine : world.machines) EXPECT_EQ(acceptors_at(machine), 0U);
}

TEST_F(DataPath, TimeOutsAreTheSettings) {
  settings.timeouts = {.write = 100ms, .read = 300ms, .serial = 700ms};
  form(3);
  world.filter = [](std::size_t, std::size_t, const cluster::wire::Envelope& message) {
    using namespace cluster::wire;
    return message.kind() == WRITE || message.kind() == READ || message.kind() == PAXOS;
  };
  const auto time_to_fail = [&](const char* cql, ErrorCode code) {
    const Duration start = world.now;
    std::optional<Duration> taken;
    world.submit(world[0], cql, kAll, [&](const Result<Table>& rows) {
      EXPECT_TRUE(!rows && rows.error().code == code) << cql;
      taken = world.now - start;
    });
    EXPECT_TRUE(world.run_until([&] { return taken.has_value(); }));
    return taken.value_or(Duration()) / 100ms;
  };
  EXPECT_EQ(time_to_fail("INSERT INTO t (k, c) VALUES (1, 1)", ErrorCode::kWriteTimeout), 1);
  EXPECT_EQ(time_to_fail("SELECT a FROM t WHERE k = 1", ErrorCode::kReadTimeout), 3);
  EXPECT_THAT(time_to_fail("INSERT INTO t (k, c) VALUES (1, 1) IF NOT EXISTS", ErrorCode::kWriteTimeout),
              testing::AllOf(testing::Ge(7), testing::Le(9)));
}

}  // namespace
}  // namespace sibila::simulation
