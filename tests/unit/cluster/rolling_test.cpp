// Nodes that restart one after another: with the same release, or with another.
#include "cluster/control/feature_level.h"
#include "unit/cluster/scenario.h"

namespace sibila::simulation {
namespace {

const std::uint32_t kOld = cluster::kHighestFeatureLevel;
const std::uint32_t kNew = kOld + 1;

class Rolling : public Scenario {
 protected:
  void restart(std::size_t number, std::uint32_t release = kOld) {
    world[number].crash();
    world[number].settings.highest_feature_level = release;
    world[number].start();
  }

  Result<> finish_upgrade() {
    return world.operate([&](Completion<> done) { world[0].cluster->raise_feature_level(std::move(done)); });
  }
  std::uint32_t level() { return cluster::feature_level_of(world.newest_view()->state); }

  bool has_caught_up(std::size_t number) {
    return world[number].is_ready &&
           world[number].cluster->status()->has_caught_up(world[number].replica->identity().host_id);
  }

  std::size_t shards(std::size_t number) {
    const replica::Patch stored = world[number].stored("n");
    store::Record record;
    EXPECT_TRUE(store::decode_record(stored.begin()->second.records.begin()->second, record));
    return record.cells.at(0).value.size() / store::kShardSize;
  }
};

TEST_F(Rolling, ANodeCanGoBackUntilTheLevelIsRaisedAndNotAfter) {
  form(3);
  for (const auto& [number, release] : {std::pair(1, kNew), {2, kNew}, {1, kOld}, {0, kNew}}) {
    restart(number, release);
    calm();
    fill(3);
    EXPECT_THAT(finish_upgrade().error().message, HasSubstr("still runs an earlier release"));
  }
  restart(1, kNew);
  calm();
  EXPECT_EQ(level(), kOld);
  ASSERT_TRUE(finish_upgrade());
  calm();
  EXPECT_EQ(level(), kNew);

  restart(1, kOld);
  EXPECT_FALSE(world[1].is_running());
  EXPECT_THAT(world[1].end->error().message, HasSubstr("speaks up to feature level 1"));
  restart(1, kNew);
  calm();
  EXPECT_EQ(live_keys(1), 3U);
}

TEST_F(Rolling, TheLevelWaitsForANodeThatIsDown) {
  form(3);
  for (const std::size_t number : {0, 1}) restart(number, kNew);
  calm();
  world[2].crash();
  EXPECT_THAT(finish_upgrade().error().message, HasSubstr("does not answer"));
  EXPECT_EQ(level(), kOld);
}

TEST_F(Rolling, AnOldReleaseCannotJoinANewCluster) {
  settings.highest_feature_level = kNew;
  form(3);
  const Machine& joiner = world.add_machine({});
  ASSERT_TRUE(world.run_until([&] { return joiner.end.has_value(); }));
  EXPECT_THAT(joiner.end->error().message, HasSubstr("its cluster is at level 2"));
  EXPECT_EQ(world.newest_view()->state.members_size(), 3);
}

TEST_F(Rolling, AStoppingNodeCountsAsDownAtOnceAndStillServes) {
  form(3);
  world[2].cluster->announce_stop();
  for (const Duration wait : {Duration(20ms), Duration(3s)}) {
    world.run_for(wait);
    for (const Machine& machine : world.machines) {
      const cluster::StatusPtr status = machine.cluster->status();
      EXPECT_FALSE(status->is_up(*status->view->find(world[2].replica->identity().host_id)));
    }
  }
  run("INSERT INTO t (k, c) VALUES (1, 1)", kQuorum, 2);
}

TEST_F(Rolling, ANodeHasCaughtUpOnlyOnceItHasWhatItMissed) {
  settings.heals = true;
  form(3);
  world[2].crash();
  run("INSERT INTO t (k, c) VALUES (1, 1)", kQuorum);
  world.filter = [](std::size_t, std::size_t, const cluster::wire::Envelope& message) {
    return message.kind() == cluster::wire::WRITE;
  };
  world[2].start();
  EXPECT_FALSE(world.run_until([&] { return has_caught_up(2); }, 5s));
  world.filter = nullptr;
  EXPECT_TRUE(world.run_until([&] { return has_caught_up(2); }, 10s));
  EXPECT_EQ(live_keys(2), 1U);
}

TEST_F(Rolling, RestartsAddNoShardToACounterEvenWhileAMemberIsDead) {
  form(3);
  run("CREATE TABLE n (k int PRIMARY KEY, total counter)");
  world.run_for(1s);
  world[2].crash();
  for (int restarts = 0; restarts < 5; ++restarts) {
    restart(0);
    ASSERT_TRUE(world.run_until([&] { return world[0].is_ready; }));
    run("UPDATE n SET total = total + 1 WHERE k = 1", kQuorum);
  }
  EXPECT_EQ(run("SELECT total FROM n", kQuorum), (Table{{5}}));
  EXPECT_EQ(shards(0), 1U);
}

}  // namespace
}  // namespace sibila::simulation
