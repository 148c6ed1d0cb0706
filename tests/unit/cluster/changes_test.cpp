#include "simulation/changes.h"

#include "replica/changes/change.h"
#include "types/uuid.h"
#include "unit/cluster/scenario.h"

namespace sibila::simulation {
namespace {

using testing::ElementsAreArray;
using testing::UnorderedElementsAreArray;

/// Each write has its number as its write time, and several go to one row.
class ChangeStream : public Scenario {
 protected:
  void form_with_cdc(std::size_t nodes, int copies = 3) {
    form(nodes, copies);
    run("ALTER TABLE t WITH cdc = true");
  }

  std::string next_write() {
    const Timestamp number = written.emplace_back(std::ssize(written) + 1);
    return fmt::format("UPDATE t USING TIMESTAMP {} SET {} = 1 WHERE k = {} AND c = 0", number,
                       number % 2 == 0 ? "a" : "b", number % 23);
  }
  void write(int count, Consistency level = kAll, std::size_t at = 0) {
    for (int i = 0; i < count; ++i) run(next_write(), level, at);
  }

  /// Writes and reads pages side by side, until that holds.
  void work_until(const std::function<bool()>& holds) {
    for (int i = 0; i < 20 || !holds(); ++i) {
      ASSERT_LT(i, 20'000);
      world.submit(world[i % 2], next_write(), kQuorum, [](const Result<Table>& done) { EXPECT_TRUE(done); });
      world.submit(world[0], "SELECT a FROM t", kAll, [](const Result<Table>&) {});
      if (!follower.is_reading()) follower.read_page(world[world.pick(2)]);
      world.run_for(world.up_to(8ms));
    }
    world.run_for(1s);
  }

  std::vector<Timestamp> arrived() {
    EXPECT_TRUE(follower.catch_up()) << follower.refusal.value_or(Error()).message;
    std::vector<Timestamp> numbers;
    for (const cluster::ChangeEvent& event : follower.events)
      numbers.push_back(replica::ChangeId::of(event.change).write_time);
    return numbers;
  }

  std::string refusal() {
    EXPECT_FALSE(follower.catch_up());
    return follower.refusal.value_or(Error()).message;
  }

  void replace(std::size_t number) {
    cluster::Settings heir = settings;
    heir.replaces = types::format_uuid(world[number].replica->identity().host_id);
    world[number].crash();
    world.run_for(3s);
    const Machine& machine = world.add_machine(heir);
    ASSERT_TRUE(world.run_until([&] { return machine.is_ready && world.is_calm(); }));
  }

  std::vector<Timestamp> written;
  Follower follower{world, "t"};
};

TEST_F(ChangeStream, GivesEachWriteOnceAndInOrderThoughThreeReplicasLogIt) {
  form_with_cdc(3);
  write(50);
  EXPECT_THAT(arrived(), ElementsAreArray(written));
}

TEST_F(ChangeStream, GivesEachWriteOnceWhileReadsAndRoundsRepair) {
  settings = {.repair_interval = 1s};
  form_with_cdc(4);
  const std::uint64_t round = world.newest_view()->state.round().number();
  work_until([&] { return world.newest_view()->state.round().number() >= round + 3; });
  EXPECT_THAT(arrived(), UnorderedElementsAreArray(written));
}

TEST_F(ChangeStream, GivesEachWriteOnceThroughAJoinAndTwoDecommissions) {
  for (const int copies : {1, 3}) {
    SCOPED_TRACE(copies);
    if (copies == 1) form_with_cdc(4, 1);
    if (copies == 3)
      run("ALTER KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 3}");
    calm();
    for (int joins = 0; joins < copies / 2 + 1; ++joins) {
      cluster::Settings joining = settings;
      joining.seeds = {World::endpoint_of(0)};
      const Machine& joiner = world.add_machine(joining);
      work_until([&] { return joiner.is_ready && world.is_calm(); });
    }
    Machine& leaver = world[copies == 1 ? 3 : 2];
    leaver.cluster->decommission(false, [](const Result<>& begun) { EXPECT_TRUE(begun); });
    work_until([&] { return leaver.end.has_value(); });
    EXPECT_THAT(arrived(), UnorderedElementsAreArray(written));
  }
}

TEST_F(ChangeStream, AnHeirHandsOnTheLogsThatItWasHanded) {
  form_with_cdc(4, 1);
  write(10);
  arrived();
  write(40);
  for (const std::size_t leaver : {3, 2, 1}) {
    ASSERT_TRUE(decommission(leaver));
    ASSERT_TRUE(world.run_until([&] { return !world[leaver].is_running(); }));
  }
  EXPECT_THAT(arrived(), ElementsAreArray(written));
}

TEST_F(ChangeStream, HintsAndRepairAddNoEvents) {
  settings.heals = true;
  form_with_cdc(3);
  world[2].crash();
  world.run_for(3s);
  write(30, kQuorum);
  follower.read_page(world[0]);
  world.run_for(1s);
  ASSERT_FALSE(follower.events.empty());
  world[2].start();
  ASSERT_TRUE(world.repair(true));
  world.run_for(3s);
  EXPECT_THAT(arrived(), ElementsAreArray(written));
}

TEST_F(ChangeStream, ALostNodeLosesNoWriteAtAQuorumAndItsReplacementAddsNone) {
  form_with_cdc(3);
  write(30);
  arrived();
  write(30);
  replace(2);
  write(5);
  EXPECT_THAT(arrived(), ElementsAreArray(written));
}

TEST_F(ChangeStream, WhatRepairTookFromALostNodeArrives) {
  form_with_cdc(3);
  arrived();
  run_only_on({2}, next_write());
  ASSERT_TRUE(world.repair());
  replace(2);
  EXPECT_THAT(arrived(), testing::AllOf(testing::Not(testing::IsEmpty()), testing::Each(1)));
  EXPECT_TRUE(follower.events.at(0).is_repair);
}

TEST_F(ChangeStream, RefusesAPositionOnceTheOnlyLogOfSomeWritesIsLost) {
  form_with_cdc(3, 1);
  arrived();
  write(30);
  world[2].crash();
  world.run_for(3s);
  ASSERT_TRUE(remove(2, true));
  calm();
  EXPECT_THAT(refusal(), HasSubstr("have been lost"));
}

TEST_F(ChangeStream, RefusesAPositionFromBeforeCdcWasOff) {
  form_with_cdc(3);
  arrived();
  run("ALTER TABLE t WITH cdc = false");
  write(1);
  run("ALTER TABLE t WITH cdc = true");
  EXPECT_THAT(refusal(), HasSubstr("older than the changes that are kept"));
}

class LoneChangeStream : public ChangeStream {
 protected:
  LoneChangeStream() {
    run("CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}");
    run("CREATE TABLE t (k int, c int, a int, b int, PRIMARY KEY (k, c)) WITH cdc = true");
  }

  void restart_with_clock_error(Duration error) {
    machine.crash();
    machine.clock_error = error;
    machine.start();
  }
  std::uint64_t entries_on_disk() {
    store::Usage usage = machine.store->usage();
    return usage.tables[table_of(replica::Section::kChanges)].entries +
           usage.tables[table_of(replica::Section::kChangeIds)].entries;
  }

  Machine& machine = world.add_lone_machine(replica::SyncMode::kPeriodic);
};

TEST_F(LoneChangeStream, ShowsNoWriteThatAPowerCutCouldUndo) {
  write(1);
  ASSERT_FALSE(machine.store->is_synced());
  ASSERT_THAT(arrived(), ElementsAreArray(written));
  restart_with_clock_error({});
  EXPECT_EQ(run("SELECT k FROM t").size(), 1U);
}

TEST_F(LoneChangeStream, MissesNothingWhenTheClockGoesBack) {
  for (int restarts = 1; restarts <= 3; ++restarts) {
    write(3);
    if (restarts == 1) arrived();
    ASSERT_TRUE(machine.store->sync());
    restart_with_clock_error(-restarts * 1h);
  }
  EXPECT_THAT(arrived(), ElementsAreArray(written));
}

TEST_F(LoneChangeStream, ExpiresFromDiskAndStaysExpiredWhenTheClockGoesBack) {
  arrived();
  write(20);
  machine.maintain();
  EXPECT_EQ(entries_on_disk(), 40U);
  restart_with_clock_error(2 * Machine::kChangesKeptFor);
  machine.maintain();
  EXPECT_EQ(entries_on_disk(), 0U);
  restart_with_clock_error({});
  EXPECT_THAT(refusal(), HasSubstr("older than the changes that are kept"));
}

TEST_F(LoneChangeStream, ATableWithoutCdcLogsNothing) {
  run("ALTER TABLE t WITH cdc = false");
  write(20);
  machine.maintain();
  EXPECT_EQ(entries_on_disk(), 0U);
}

}  // namespace
}  // namespace sibila::simulation
