#include "unit/cluster/scenario.h"

namespace sibila::simulation {
namespace {

using Healing = Scenario;
namespace wire = cluster::wire;

TEST_F(Healing, HintsOutliveTheirKeepersCrash) {
  settings = {};
  form(3);
  world[2].crash();
  world.run_for(1s);
  run("INSERT INTO t (k, c) VALUES (1, 1)", kQuorum);
  world.run_for(1s);
  world[0].crash();
  for (const std::size_t number : {0, 2}) world[number].start();
  EXPECT_TRUE(world.run_until([&] { return live_keys(2) == 1; }, 5s));
}

TEST_F(Healing, AWriteAtAnyThatNoReplicaTookArrivesLater) {
  form(3, 1);
  for (const std::size_t number : {1, 2}) world[number].crash();
  world.run_for(1s);
  for (int k = 0; k < 20; ++k) run(fmt::format("INSERT INTO t (k, c) VALUES ({}, 1)", k), kAny);
  for (const std::size_t number : {1, 2}) world[number].start();
  world.run_for(15s);
  EXPECT_EQ(run("SELECT count(*) FROM t"), (Table{{20}}));
}

TEST_F(Healing, AnAbsentNodeHoldsPurgingBackAndBringsNothingBack) {
  settings = {.repair_interval = 60s, .hint_window = 1s};
  form(3);
  fill(10);
  world[2].crash();
  for (int k = 0; k < 10; ++k) run(fmt::format("DELETE FROM t WHERE k = {}", k), kQuorum);
  world.run_for(10min);
  world[0].maintain();
  EXPECT_GE(dead_keys(0), 10U);
  world[2].start();
  world.run_for(4min);
  for (const std::size_t number : {0, 1, 2}) {
    world[number].maintain();
    EXPECT_EQ(live_keys(number) + dead_keys(number), 0U);
  }
}

TEST_F(Healing, ALateWriteStaysDeadAfterItsDeletionIsCompactedAndPurged) {
  form(3);
  run("DELETE FROM t USING TIMESTAMP 20 WHERE k = 1");
  for (Machine& machine : world.machines) machine.maintain();
  run_only_on({1}, "INSERT INTO t (k, c) VALUES (1, 1) USING TIMESTAMP 10");
  purge();
  EXPECT_EQ(dead_keys(1), 0U);
  EXPECT_EQ(run("SELECT c FROM t"), Table());
}

TEST_F(Healing, AnOldHintAndAnOldBatchBringNothingBack) {
  settings = {};
  form(3);
  // Node 0 keeps its hints for node 2, and its batch, until after the purge.
  world.filter = [](std::size_t from, std::size_t to, const wire::Envelope& message) {
    return (from == 0 && to == 2 && message.kind() == wire::WRITE && !message.is_reply()) ||
           message.kind() == wire::DROP_BATCH;
  };
  run("BEGIN BATCH INSERT INTO t (k, c) VALUES (1, 1); INSERT INTO t (k, c) VALUES (2, 1); APPLY BATCH",
      kQuorum);
  run("DELETE FROM t WHERE k IN (1, 2)", kAll, 1);
  purge();
  EXPECT_EQ(dead_keys(2), 0U);
  world.filter = nullptr;
  world.run_for(20s);
  EXPECT_EQ(run("SELECT c FROM t"), Table());
}

TEST_F(Healing, ABatchIsWholeOrAbsentWhenTheOnlyDiskThatLoggedItIsLost) {
  form(4, 2);
  std::string batch = "BEGIN BATCH ";
  for (int k = 0; k < 30; ++k) batch += fmt::format("INSERT INTO t (k, c) VALUES ({}, 1); ", k);
  world.filter = [](std::size_t, std::size_t, const wire::Envelope& message) {
    return message.kind() == wire::KEEP_BATCH;
  };
  ASSERT_FALSE(world.execute(world[3], batch + "APPLY BATCH", kOne));
  // Its replay gets only some of the way.
  bool has_reached_one = false;
  world.filter = [&](std::size_t from, std::size_t to, const wire::Envelope& message) {
    has_reached_one = has_reached_one || (to == 3 && message.kind() == wire::WRITE && message.is_reply());
    return from == 3 && to != 0 && message.kind() == wire::WRITE;
  };
  ASSERT_TRUE(world.run_until([&] { return has_reached_one; }));
  world[3].crash();
  world.run_for(20s);
  EXPECT_EQ(run("SELECT count(*) FROM t", kOne), (Table{{30}}));
}

TEST_F(Healing, ARestoredFolderIsRefusedAndTheNodeReplaced) {
  form(3);
  fill(10);
  std::unique_ptr<Disk> backup = world[2].disk->copy();
  run("DELETE FROM t WHERE k = 1");
  purge();
  world[2].crash();
  world[2].disk = std::move(backup);
  world[2].start();
  world.run_for(2s);
  ASSERT_TRUE(world[2].end && !*world[2].end);
  EXPECT_THAT(world[2].end->error().message, HasSubstr("--replace"));
  world[2].disk = std::make_unique<Disk>();
  world[2].settings.replaces = World::endpoint_of(2);
  world[2].start();
  calm();
  EXPECT_EQ(live_keys(2), 9U);
}

TEST_F(Healing, ACopyThatLacksOneWriteIsRefusedEvenAfterEveryNodeHasRestarted) {
  form(3);
  std::unique_ptr<Disk> backup = world[2].disk->copy();
  run("INSERT INTO t (k, c) VALUES (1, 1)");
  world.run_for(3s);
  for (Machine& machine : world.machines) {
    ASSERT_TRUE(machine.store->sync());
    machine.crash();
  }
  world[2].disk = std::move(backup);
  for (Machine& machine : world.machines) machine.start();
  world.run_for(2s);
  ASSERT_TRUE(world[2].end && !*world[2].end);
  EXPECT_THAT(world[2].end->error().message, HasSubstr("old copy"));
  EXPECT_FALSE(world[0].end || world[1].end);
}

TEST_F(Healing, ACopyThatRunsAloneHidesNoIncrement) {
  form(3);
  run("CREATE TABLE counters (k int PRIMARY KEY, n counter)");
  const std::string increment = "UPDATE counters SET n = n + 1 WHERE k = 1";
  run(increment, kAll, 2);
  std::unique_ptr<Disk> backup = world[2].disk->copy();
  for (int i = 0; i < 5; ++i) run(increment, kAll, 2);
  world[2].crash();
  world[2].disk = std::move(backup);
  world.isolate(2);
  world[2].start();
  ASSERT_TRUE(world.run_until([&] { return world[2].is_ready; }));
  run(increment, kOne, 2);
  // As if a repair had carried what it holds to node 0.
  world[0].plant(world[2].stored("counters"));
  EXPECT_EQ(run("SELECT n FROM counters", kOne), (Table{{7}}));
}

TEST_F(Healing, AClockThatJumpsAheadAndBackLosesNothing) {
  form(3);
  run("INSERT INTO t (k, c, a) VALUES (1, 1, 1) USING TTL 86400");
  world[1].clock_error = 30 * 24h;
  purge();
  world[1].clock_error = {};
  purge();
  for (const std::size_t at : {0, 1, 2}) EXPECT_EQ(run("SELECT a FROM t", kOne, at), (Table{{1}}));
}

TEST_F(Healing, ARepairIsWholeWhileTablesComeAndGo) {
  form(3);
  for (int k = 0; k < 4; ++k) fill_wide(k, 250);
  std::string few_in_each = "BEGIN UNLOGGED BATCH ";
  for (int k = 0; k < 4; ++k)
    few_in_each += fmt::format("UPDATE t SET a = 2 WHERE k = {} AND c IN (9, 99); ", k);
  run_only_on({0}, few_in_each + "APPLY BATCH");
  ask_for_repair();
  const auto has_ended = [&] {
    const cluster::ViewPtr view = world.newest_view();
    return !view->state.wants_repair() && view->state.step() == wire::IDLE;
  };
  // Each drop raises the fence, many times in the while that one pull takes.
  for (int drops = 0; !has_ended(); ++drops) {
    ASSERT_LT(drops, 500);
    run("CREATE TABLE brief (k int PRIMARY KEY)");
    run("DROP TABLE brief");
  }
  EXPECT_TRUE(was_round_whole());
  EXPECT_EQ(run("SELECT count(*) FROM t WHERE a = 2 ALLOW FILTERING", kOne, 2), (Table{{8}}));
}

TEST_F(Healing, ARepairIsWholeWhenATableIsDroppedWhileItsPaxosRoundIsBeingFinished) {
  form(3);
  world.filter = [](std::size_t, std::size_t, const wire::Envelope& message) {
    wire::Ballot ballot;
    return message.kind() == wire::PAXOS && !message.is_reply() && ballot.ParseFromString(message.body()) &&
           ballot.phase() == wire::Ballot::COMMIT;
  };
  EXPECT_FALSE(world.execute(world[0], "INSERT INTO t (k, c) VALUES (1, 1) IF NOT EXISTS"));
  ask_for_repair();
  world.run_for(1s);
  ASSERT_EQ(world.newest_view()->state.step(), wire::FLUSH);
  run("DROP TABLE t");
  EXPECT_TRUE(was_round_whole());
}

TEST_F(Healing, ARoundEndsAsPartialWhenARowDoesNotFitItsTable) {
  form(3);
  run("CREATE TABLE later (k int, c int, a bigint, b int, s int STATIC, PRIMARY KEY (k, c))");
  run_only_on({0}, "INSERT INTO later (k, c, a) VALUES (1, 1, 1)");
  // A bigint, where `t` has an int.
  const auto [prefix, partition] = *world[0].stored("later").begin();
  const schema::Generation generation = world[0].replica->schema()->find_table("ks", "t")->generation;
  world[0].plant({{big_endian(generation) + prefix.substr(replica::kGenerationSize), partition}});
  ask_for_repair(true);
  EXPECT_FALSE(was_round_whole());
  EXPECT_EQ(run("SELECT k FROM later", kOne, 2), (Table{{1}}));
}

TEST_F(Healing, OverlappingRangeDeletionsStayFewAndReachAnAbsentReplica) {
  form(3);
  run("INSERT INTO t (k, c) VALUES (1, 5)");
  world[2].crash();
  world.run_for(1s);
  for (int c = 0; c < 500; ++c) run(fmt::format("DELETE FROM t WHERE k = 1 AND c < {}", c), kQuorum);
  world[2].start();
  ASSERT_TRUE(world.repair());
  EXPECT_EQ(live_keys(2), 0U);
  EXPECT_EQ(dead_keys(2), 1U);
}

TEST_F(Healing, ACountersOwnerCannotForgetWhatItReplicated) {
  form(3);
  run("CREATE TABLE counters (k int PRIMARY KEY, n counter)");
  const std::string increment = "UPDATE counters SET n = n + 1 WHERE k = 1";
  world.duplication = 1;
  for (int i = 0; i < 5; ++i)
    world.submit(world[0], increment, kAll, [](const Result<Table>& done) { EXPECT_TRUE(done); });
  world.run_for(1s);
  run(increment);
  world[0].crash();
  world[0].start();
  calm();
  run(increment);
  EXPECT_EQ(run("SELECT n FROM counters"), (Table{{7}}));
}

}  // namespace
}  // namespace sibila::simulation
