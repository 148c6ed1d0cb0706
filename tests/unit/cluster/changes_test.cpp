#include "simulation/changes.h"

#include "cluster/changes/position.h"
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

TEST_F(ChangeStream, GivesEachWriteOnceThroughJoinsAndDecommissions) {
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

TEST_F(ChangeStream, WhatAMoveCopiedFromALostNodeBeforeRepairArrives) {
  form_with_cdc(3, 1);
  write(20);
  run("ALTER KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 3}");
  calm();
  replace(2);
  EXPECT_THAT(arrived(), testing::IsSupersetOf(written));
}

TEST_F(ChangeStream, WhatAReadSpreadArrivesThoughItsSourceThenLosesPower) {
  settings.heals = true;
  form_with_cdc(3);
  world[2].crash();
  world[2].sync_mode = replica::SyncMode::kPeriodic;
  world[2].start();
  calm();
  world.filter = [](std::size_t from, std::size_t, const cluster::wire::Envelope& message) {
    return from == 2 && message.kind() == cluster::wire::WRITE && !message.is_reply();
  };
  write(1, kOne, 2);
  ASSERT_FALSE(world[2].store->is_synced());
  run("SELECT b FROM t WHERE k = 1");
  world[2].crash();
  ASSERT_EQ(live_keys(0), 1U);
  world[2].start();
  calm();
  EXPECT_THAT(arrived(), ElementsAreArray(written));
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

TEST_F(ChangeStream, ANodeThatHasNotHeardOfAJoinerDoesNotTakeItsLogForLost) {
  form_with_cdc(3, 1);
  arrived();
  using cluster::wire::Envelope;
  // No step begins, so no fence goes up, and node 2 hears of nothing.
  world.filter = [this](std::size_t, std::size_t to, const Envelope& message) {
    const bool is_news = message.kind() == cluster::wire::LEARN || message.kind() == cluster::wire::SNAPSHOT;
    return (is_news && to == 2) ||
           (message.kind() == cluster::wire::VOTE && world.newest_view()->active().size() == 4);
  };
  cluster::Settings joining = settings;
  joining.seeds = {World::endpoint_of(0)};
  world.add_machine(joining);
  world.run_for(3s);
  for (const std::size_t asked : {0, 2}) {
    follower.read_page(world[asked]);
    world.run_until([this] { return !follower.is_reading(); });
  }
  const schema::TablePtr table = world[0].replica->schema()->find_table("ks", "t");
  ASSERT_EQ(cluster::ChangePosition::parse(follower.position, *table)->cursors.size(), 4U);
  ASSERT_EQ(world[2].cluster->status()->view->active().size(), 3U);
  EXPECT_FALSE(follower.refusal);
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

TEST_F(LoneChangeStream, BeginsAtAStartForATableThatHasTheOptionAndNoLogAsInFormatOne) {
  const Bytes table = machine.replica->schema()->find_table("ks", "t")->id;
  store::Batch erasure;
  replica::erase_extent(erasure, table, machine.replica->changes().own_log(table));
  ASSERT_TRUE(machine.store->apply(erasure) && machine.store->sync());
  restart_with_clock_error({});
  write(3);
  EXPECT_THAT(arrived(), ElementsAreArray(written));
}

TEST_F(LoneChangeStream, ATableWithoutCdcLogsNothing) {
  run("ALTER TABLE t WITH cdc = false");
  write(20);
  machine.maintain();
  EXPECT_EQ(entries_on_disk(), 0U);
}

}  // namespace
}  // namespace sibila::simulation
