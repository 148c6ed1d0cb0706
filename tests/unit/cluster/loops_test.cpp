#include "unit/cluster/scenario.h"

namespace sibila::simulation {
namespace {

class Loops : public Scenario {
 protected:
  Loops() { world.loops_for_clients = 2; }

  void submit_on(std::size_t loop, std::string cql, Consistency level,
                 std::optional<Result<Table>>& outcome) {
    world.entry_loop = loop;
    world.submit(world[0], std::move(cql), level,
                 [&outcome](Result<Table> rows) { outcome = std::move(rows); });
  }

  cluster::wire::Step step() { return world.newest_view()->state.step(); }
};

TEST_F(Loops, ARequestNeedsNeitherControlNorAnotherLoopOfItsCoordinator) {
  form(3);
  run("CREATE TABLE n (k int PRIMARY KEY, n counter)");
  for (Machine& machine : world.machines) machine.loops[cluster::kControl].busy_until = world.now + 1h;
  world[0].loops[1].busy_until = world.now + 1h;
  world.entry_loop = 2;

  run("INSERT INTO t (k, c, a) VALUES (1, 1, 1)");
  run("BEGIN BATCH UPDATE t SET a = 2 WHERE k = 2 AND c = 1; UPDATE t SET a = 3 WHERE k = 3 AND c = 1; APPLY "
      "BATCH");
  run("UPDATE n SET n = n + 5 WHERE k = 1");
  EXPECT_EQ(run("UPDATE t SET a = 4 WHERE k = 1 AND c = 1 IF a = 1"), (Table{{1}}));
  EXPECT_EQ(run("SELECT sum(a) FROM t"), (Table{{9}}));
  EXPECT_EQ(run("SELECT n FROM n"), (Table{{5}}));
}

TEST_F(Loops, PingsAreAnsweredWhileEveryOtherLoopIsBusy) {
  form(3);
  for (const std::size_t loop : {1, 2}) world[1].loops[loop].busy_until = world.now + 1h;
  EXPECT_FALSE(world.run_until([this] { return !world.is_calm(); }, 30s));
}

TEST_F(Loops, AStepWaitsForALoopThatMayYetLetInAWriteFromBeforeItsFence) {
  form(3);
  world[1].loops[2].busy_until = world.now + 20s;
  world.add_machine(settings);
  world.run_for(15s);
  EXPECT_EQ(step(), cluster::wire::ERASE);
  calm();
}

TEST_F(Loops, SettleWaitsForAWriteThatIsUnderWayOnAnyLoop) {
  settings.timeouts.write = 10s;
  form(3);
  world.filter = [](std::size_t, std::size_t, const cluster::wire::Envelope& message) {
    return message.kind() == cluster::wire::WRITE;
  };
  for (const std::size_t loop : {1, 2}) {
    std::optional<Result<Table>> written;
    submit_on(loop, "INSERT INTO t (k, c) VALUES (1, 1)", kAll, written);
    ask_for_repair();
    world.run_for(8s);
    EXPECT_EQ(step(), cluster::wire::SETTLE);
    EXPECT_TRUE(was_round_whole());
    EXPECT_TRUE(written.has_value());
  }
}

TEST_F(Loops, ConditionalWritesToAPartitionTakeTurnsAcrossANodesLoops) {
  form(3);
  std::vector<std::size_t> proposers;
  world.filter = [&](std::size_t, std::size_t, const cluster::wire::Envelope& message) {
    const std::size_t loop = cluster::loop_of_call(message.call());
    if (message.kind() == cluster::wire::PAXOS && !message.is_reply() &&
        (proposers.empty() || proposers.back() != loop))
      proposers.push_back(loop);
    return false;
  };
  std::optional<Result<Table>> first;
  std::optional<Result<Table>> second;
  submit_on(1, "UPDATE t SET a = 1 WHERE k = 1 AND c = 1 IF a = null", kQuorum, first);
  submit_on(2, "UPDATE t SET a = 2 WHERE k = 1 AND c = 1 IF a = null", kQuorum, second);
  ASSERT_TRUE(world.run_until([&] { return first && second; }));
  EXPECT_EQ(first->value(), (Table{{1}}));
  EXPECT_EQ(second->value(), (Table{{0, 1}}));
  EXPECT_THAT(proposers, testing::ElementsAre(1, 2));
}

TEST_F(Loops, ALoopThatIsBehindSeesATableAsSoonAsItsCreationIsAnswered) {
  form(3);
  // The query is ahead of control's notice in that loop's queue.
  world[0].loops[2].busy_until = world.now + 5s;
  std::optional<Result<Table>> written;
  submit_on(2, "INSERT INTO later (k) VALUES (1)", kAll, written);
  world.entry_loop = 1;
  run("CREATE TABLE later (k int PRIMARY KEY)");
  ASSERT_TRUE(world.run_until([&] { return written.has_value(); }));
  EXPECT_TRUE(*written);
}

TEST_F(Loops, AReplicaWhoseDiskStallsRefusesWhatItHasNoMemoryFor) {
  settings.memory = {8 << 20};
  form(3, 1);
  run("CREATE TABLE n (k int PRIMARY KEY, n counter)");
  for (Machine& machine : world.machines) {
    machine.crash();
    machine.longest_sync = 1s;
    machine.start();
  }
  calm();
  int refusals = 0;
  world.filter = [&](std::size_t, std::size_t, const cluster::wire::Envelope& message) {
    refusals += message.error_code() == static_cast<int>(ErrorCode::kOverloaded) ? 1 : 0;
    return false;
  };
  std::int64_t acknowledged = 0;
  for (int k = 0; k < 4000; ++k) {
    world.submit(world[0], fmt::format("UPDATE n SET n = n + 1 WHERE k = {}", k % 30), kOne,
                 [&](const Result<Table>& rows) { acknowledged += rows ? 1 : 0; });
  }
  world.run_for(20s);
  EXPECT_GT(refusals, 0);
  EXPECT_GT(acknowledged, 0);
  EXPECT_THAT(run("SELECT sum(n) FROM n")[0][0].value(),
              testing::AllOf(testing::Ge(acknowledged), testing::Lt(4000)));
}

}  // namespace
}  // namespace sibila::simulation
