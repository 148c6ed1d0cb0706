// Members that come back at another address, without their folder, or on a copy of it.
#include "types/uuid.h"
#include "unit/cluster/scenario.h"

namespace sibila::simulation {
namespace {

class Restarts : public Scenario {
 protected:
  void stop_all() {
    for (Machine& machine : world.machines) {
      ASSERT_TRUE(!machine.store || machine.store->sync());
      machine.crash();
    }
  }

  /// Starts the disk of a stopped machine on a new one, which has the next address.
  Machine& move_disk(std::size_t from, std::vector<std::string> seeds) {
    settings.seeds = std::move(seeds);
    Machine& machine = world.machines.emplace_back(world, world.machines.size(), settings);
    std::swap(machine.disk, world[from].disk);
    machine.start();
    return machine;
  }

  void start_on_copy(std::size_t number, std::unique_ptr<Disk> copy) {
    world[number].disk = std::move(copy);
    world[number].settings.is_folder_copied = true;
    world[number].start();
  }

  std::string host_id(std::size_t number) {
    return types::format_uuid(world[number].replica->identity().host_id);
  }

  std::string why_it_ended(std::size_t number) {
    return world[number].end && !*world[number].end ? world[number].end->error().message : "";
  }

  void expect_endpoints_recorded() {
    const auto is_recorded = [this](const Machine& machine) {
      return !machine.is_running() ||
             world.newest_view()->find(machine.replica->identity().host_id)->endpoint() ==
                 machine.settings.endpoint;
    };
    EXPECT_TRUE(world.run_until([&] { return std::ranges::all_of(world.machines, is_recorded); }, 10s));
  }
};

TEST_F(Restarts, MembersThatAllMoveFindEachOtherThroughOneSeed) {
  form(5);
  fill(10);
  stop_all();
  for (std::size_t number = 0; number < 5; ++number) move_disk(number, {World::endpoint_of(9)});
  expect_endpoints_recorded();
  calm();
  EXPECT_EQ(run("SELECT count(*) FROM t", kAll, 5), (Table{{10}}));
}

TEST_F(Restarts, MembersMayTakeEachOthersAddresses) {
  form(3);
  fill(10);
  stop_all();
  std::swap(world[0].disk, world[1].disk);
  std::swap(world[1].disk, world[2].disk);
  for (Machine& machine : world.machines) machine.start();
  expect_endpoints_recorded();
  calm();
  EXPECT_EQ(run("SELECT count(*) FROM t"), (Table{{10}}));
}

TEST_F(Restarts, AMinorityThatHasMovedServesWhatItCan) {
  form(7, 7);
  fill(3);
  stop_all();
  const Machine& first = move_disk(0, {World::endpoint_of(9)});
  const auto is_stranded = [&] {
    return first.cluster->status()->is_stranded(first.replica->identity().host_id);
  };
  world.run_for(3s);
  EXPECT_TRUE(is_stranded());
  for (const std::size_t number : {1, 2}) move_disk(number, {World::endpoint_of(9)});
  world.run_for(3s);
  EXPECT_FALSE(is_stranded());
  EXPECT_EQ(run("SELECT count(*) FROM t", kThree, 7), (Table{{3}}));
}

TEST_F(Restarts, TheOnlySeedWithoutItsFolderServesNothingAndIsReplaced) {
  settings.seeds = {World::endpoint_of(0)};
  form(3);
  fill(10);
  const std::string lost = host_id(0);
  world[0].crash();
  world[0].disk = std::make_unique<Disk>();
  world[0].start();
  ASSERT_TRUE(world.run_until([&] { return world[0].is_ready || !world[0].is_running(); }));
  EXPECT_FALSE(world[0].is_ready);
  EXPECT_THAT(why_it_ended(0), HasSubstr("--replace " + lost));
  world[0].settings.replaces = lost;
  world[0].start();
  calm();
  EXPECT_EQ(live_keys(0), 10U);
}

TEST_F(Restarts, ASeedThatLosesItsFolderAndItsAddressServesNothing) {
  settings.seeds = {World::endpoint_of(0)};
  form(3);
  const std::string lost = host_id(0);
  stop_all();
  settings.seeds = {World::endpoint_of(3)};
  for (const std::size_t number : {1, 2}) {
    world[number].settings.seeds = settings.seeds;
    world[number].start();
  }
  world.run_for(2s);
  const Machine& empty = world.add_machine(settings);
  ASSERT_TRUE(world.run_until([&] { return empty.is_ready || !empty.is_running(); }));
  EXPECT_THAT(why_it_ended(3), HasSubstr("--replace " + lost));
}

TEST_F(Restarts, SeedsThatAllLoseTheirFoldersFoundNothing) {
  settings.seeds = {World::endpoint_of(0), World::endpoint_of(1)};
  form(3);
  for (const std::size_t number : {0, 1}) {
    world[number].crash();
    world[number].disk = std::make_unique<Disk>();
    world[number].start();
  }
  EXPECT_FALSE(world.run_until([&] { return world[0].is_ready || world[1].is_ready; }, 10s));
  EXPECT_THAT(why_it_ended(0), HasSubstr("--replace"));
}

TEST_F(Restarts, ASecondDatabaseStopsWhenTheFirstReturns) {
  settings.seeds = {World::endpoint_of(0)};
  form(3);
  stop_all();
  world[0].disk = std::make_unique<Disk>();
  world[0].start();
  ASSERT_TRUE(world.run_until([&] { return world[0].is_ready; }));
  run("CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}");
  world[1].start();
  world.run_for(1s);
  EXPECT_THAT(why_it_ended(0), HasSubstr("--replace"));
}

TEST_F(Restarts, AnotherClustersMemberMayTakeADeadOnesAddress) {
  form(3);
  world[2].crash();
  settings.seeds = {World::endpoint_of(3), World::endpoint_of(4)};
  for (int i = 0; i < 2; ++i) world.add_machine(settings);
  ASSERT_TRUE(world.run_until([&] { return world[3].is_ready && world[4].is_ready; }));
  run("CREATE KEYSPACE other WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 2}", kOne,
      3);
  world[4].crash();
  std::swap(world[2].disk, world[4].disk);
  world[2].settings.seeds = settings.seeds;
  world[2].start();
  world.run_for(5s);
  EXPECT_TRUE(world[2].is_ready);
  EXPECT_EQ(run("SELECT k FROM t", kQuorum), Table());
}

TEST_F(Restarts, ADatabaseOlderThanTheLossOutlivesANamesakesCalls) {
  form(3);
  world.run_for(3s);
  settings.folder_made_at = world[0].now() / kMicrosPerSecond;
  settings.seeds = {World::endpoint_of(3)};
  const Machine& other = world.add_machine(settings);
  ASSERT_TRUE(world.run_until([&] { return other.is_ready; }));
  run("CREATE KEYSPACE other WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}", kOne,
      3);
  world.run_for(3s);
  for (const std::size_t number : {2, 3}) world[number].crash();
  std::swap(world[2].disk, world[3].disk);
  world[2].settings.folder_made_at = settings.folder_made_at;
  world[2].start();
  world.run_for(5s);
  EXPECT_EQ(why_it_ended(2), "");
  EXPECT_TRUE(world[2].is_ready);
}

TEST_F(Restarts, AReplacementJoinsItsSeedsClusterThoughANamesakeCallsFirst) {
  form(3);
  world[2].crash();
  settings.seeds = {World::endpoint_of(3), World::endpoint_of(4), World::endpoint_of(5)};
  for (int i = 0; i < 3; ++i) world.add_machine(settings);
  ASSERT_TRUE(world.run_until([&] { return world[3].is_ready && world[4].is_ready && world[5].is_ready; }));
  run("CREATE KEYSPACE other WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 3}", kOne,
      3);
  world[5].crash();
  std::swap(world[2].disk, world[5].disk);
  world[2].settings.seeds = settings.seeds;
  world[2].start();
  world.run_for(5s);

  // Each cluster now has a dead member at this address, and the seeds are slow to answer.
  world[2].crash();
  world[2].disk = std::make_unique<Disk>();
  world[2].settings.replaces = World::endpoint_of(2);
  world.cuts = {{2, 3}, {2, 4}, {3, 2}, {4, 2}};
  world[2].start();
  world.run_for(10s);
  world.cuts.clear();
  ASSERT_TRUE(world.run_until([&] { return world[2].is_ready; }));
  EXPECT_EQ(world[2].cluster->status()->view->state.cluster_id(),
            world[3].cluster->status()->view->state.cluster_id());
}

TEST_F(Restarts, AnOldCopyIsInNoQuorumWhileTheNodeThatKnowsIsDown) {
  form(3);
  run("INSERT INTO t (k, c, a) VALUES (1, 1, 1)");
  world[0].crash();
  std::unique_ptr<Disk> copy = world[0].disk->copy();
  world[2].crash();
  world[0].start();
  ASSERT_TRUE(world.run_until([&] { return world[0].is_ready; }));
  run("UPDATE t SET a = 2 WHERE k = 1 AND c = 1", kQuorum);
  for (const std::size_t number : {0, 1}) world[number].crash();

  start_on_copy(0, std::move(copy));
  world[2].start();
  for (int restarts = 0; restarts < 10; ++restarts) {
    world.run_for(2s);
    EXPECT_FALSE(world[0].is_ready);
    EXPECT_EQ(world.execute(world[2], "SELECT a FROM t WHERE k = 1").error().code, ErrorCode::kUnavailable);
    world[0].crash();
    world[0].start();
  }
  world[1].start();
  world.run_for(2s);
  EXPECT_THAT(why_it_ended(0), HasSubstr("old copy"));
  EXPECT_EQ(run("SELECT a FROM t WHERE k = 1", kQuorum, 2), (Table{{2}}));
}

TEST_F(Restarts, OriginalFoldersServeWithOneNodeDead) {
  form(3);
  fill(5);
  stop_all();
  for (const std::size_t number : {0, 1}) world[number].start();
  world.run_for(1s);
  EXPECT_EQ(run("SELECT count(*) FROM t", kQuorum), (Table{{5}}));
}

TEST_F(Restarts, ANodeWaitsAWhileForAMemberThatIsSilent) {
  form(3);
  world[0].crash();
  world.cuts.insert({2, 0});
  world[0].start();
  world.run_for(3s);
  EXPECT_FALSE(world[0].is_ready);
  world.run_for(2s);
  EXPECT_TRUE(world[0].is_ready);
}

TEST_F(Restarts, CopiesAtNewAddressesVouchForEachOther) {
  form(5);
  fill(5);
  stop_all();
  settings.is_folder_copied = true;
  for (std::size_t number = 0; number < 5; ++number) move_disk(number, {World::endpoint_of(9)});
  calm();
  EXPECT_EQ(run("SELECT count(*) FROM t", kAll, 5), (Table{{5}}));
}

TEST_F(Restarts, ACopyWaitsNoLongerForAMemberThatIsRemoved) {
  form(5);
  for (const std::size_t number : {3, 4}) world[number].crash();
  start_on_copy(3, world[3].disk->copy());
  world.run_for(3s);
  EXPECT_FALSE(world[3].is_ready);
  ASSERT_TRUE(remove(4));
  calm();
  EXPECT_TRUE(world[3].is_ready);
}

}  // namespace
}  // namespace sibila::simulation
