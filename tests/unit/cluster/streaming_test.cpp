// What a new replica is sent when ranges move.
#include "store/segment/page.h"
#include "unit/cluster/scenario.h"

namespace sibila::simulation {
namespace {

namespace wire = cluster::wire;

class Moves : public Scenario {
 protected:
  static constexpr int kPartitions = 16;
  static constexpr int kRowsOfEach = 512;

  void fill_pages() {
    for (int k = 0; k < kPartitions; ++k) fill_wide(k, kRowsOfEach);
    for (Machine& machine : world.machines) machine.maintain();
  }

  bool holds(const Machine& machine, int k) {
    const cluster::ViewPtr view = world.newest_view();
    return cluster::includes(view->layout.replicas("ks", ring::token_of(big_endian(k))),
                             machine.replica->identity().host_id);
  }

  std::size_t partitions_of(const Machine& machine) {
    std::size_t count = 0;
    for (int k = 0; k < kPartitions; ++k) count += holds(machine, k) ? 1 : 0;
    return count;
  }
};

TEST_F(Moves, ShipPagesFromOneReplicaAndCompareNothingThatIsRepaired) {
  form(3);
  fill_pages();
  ASSERT_TRUE(world.repair());
  std::size_t rows_in_pages = 0;
  std::size_t comparisons = 0;
  world.filter = [&](std::size_t, std::size_t, const wire::Envelope& message) {
    comparisons += message.kind() == wire::COMPARE ? 1 : 0;
    if (message.kind() != wire::COPY || !message.is_reply()) return false;
    const wire::Chunk chunk = cluster::parse<wire::Chunk>(message.body()).value();
    for (const wire::Chunk::Page& page : chunk.pages())
      rows_in_pages += store::Page::parse_bare(page.data())->size();
    return false;
  };
  const Machine& joiner = world.add_machine(settings);
  calm();
  world.run_for(1s);
  EXPECT_EQ(comparisons, 0U);
  EXPECT_GT(rows_in_pages, 0U);
  EXPECT_EQ(rows_in_pages, partitions_of(joiner) * kRowsOfEach);
  for (const Machine& machine : world.machines) {
    EXPECT_EQ(live_keys(machine.number), partitions_of(machine) * kRowsOfEach);
    EXPECT_THAT(machine.keys_in(replica::Section::kCopied), testing::IsEmpty());
  }
}

TEST_F(Moves, FillTheIndexesOfANewReplica) {
  form(3, 1);
  run("CREATE INDEX ON t (a)");
  fill_pages();
  for (Machine& machine : world.machines) ASSERT_TRUE(machine.replica->catch_up());
  Machine& joiner = world.add_machine(settings);
  ASSERT_TRUE(world.run_until([&] { return joiner.cluster->status() != nullptr; }));
  // So its own build of the index has ended before any row comes.
  ASSERT_TRUE(joiner.replica->catch_up());
  calm();
  ASSERT_GT(partitions_of(joiner), 0U);
  ASSERT_TRUE(joiner.replica->is_built(joiner.replica->schema()->find_table("ks", "t")->indexes.front()));
  EXPECT_EQ(run("SELECT count(*) FROM t WHERE a = 1"), (Table{{kPartitions * kRowsOfEach}}));
}

TEST_F(Moves, BringEveryNewReplicaWhatOnlyOneOldOneHad) {
  form(3);
  fill_pages();
  ASSERT_TRUE(world.repair());
  for (const std::size_t at : {0, 1, 2}) {
    std::string batch = "BEGIN UNLOGGED BATCH ";
    for (int k = 0; k < kPartitions; ++k)
      batch += fmt::format("DELETE FROM t WHERE k = {} AND c = {}; ", k, at);
    run_only_on({at}, batch + "APPLY BATCH");
  }
  const Machine& joiner = world.add_machine(settings);
  calm();
  ASSERT_GT(partitions_of(joiner), 0U);
  for (int k = 0; k < kPartitions; ++k) {
    const std::string count = fmt::format("SELECT count(*) FROM t WHERE k = {}", k);
    for (const Machine& machine : world.machines) {
      if (holds(joiner, k)) EXPECT_EQ(run(count, kOne, machine.number), (Table{{kRowsOfEach - 3}}));
    }
  }
}

TEST_F(Moves, CopyWhileAnOldReplicaIsDownAndEndWhenItReturns) {
  settings.join_patience = 1h;
  form(3);
  fill_pages();
  world.filter = [&, has_crashed = false](std::size_t, std::size_t, const wire::Envelope& message) mutable {
    if (message.kind() == wire::COPY && !std::exchange(has_crashed, true))
      world.after(0s, [&] { world[2].crash(); });
    return false;
  };
  const Machine& joiner = world.add_machine(settings);
  world.run_for(40s);
  EXPECT_FALSE(joiner.is_ready);
  const std::size_t copied = live_keys(joiner.number);
  world[2].start();
  calm();
  EXPECT_EQ(copied, partitions_of(joiner) * kRowsOfEach);
}

TEST_F(Moves, DoNotWaitForADeadNodeThatHasNoPartInThem) {
  settings.data_centre = "lima";
  settings.join_patience = 1h;
  for (int i = 0; i < 3; ++i) world.add_machine(settings);
  Machine& elsewhere = world.add_machine({.data_centre = "cusco", .heals = false});
  calm();
  run("CREATE KEYSPACE ks WITH replication = {'class': 'NetworkTopologyStrategy', 'lima': 2}");
  run("CREATE TABLE t (k int, c int, a int, PRIMARY KEY (k, c))");
  fill(50);
  elsewhere.crash();
  const Machine& joiner = world.add_machine(settings);
  ASSERT_TRUE(world.run_until([&] { return joiner.is_ready; }, 20s));
  EXPECT_EQ(run("SELECT count(*) FROM t", kLocalQuorum, joiner.number), (Table{{50}}));
  elsewhere.start();
  calm();
  EXPECT_EQ(run("SELECT count(*) FROM t", kAll, elsewhere.number), (Table{{50}}));
}

TEST_F(Moves, DoNotEndIfThatWouldLeaveNoMajority) {
  for (const char* centre : {"lima", "lima", "lima", "cusco", "cusco"})
    world.add_machine({.data_centre = centre});
  calm();
  run("CREATE KEYSPACE ks WITH replication = {'class': 'NetworkTopologyStrategy', 'lima': 2}");
  for (const std::size_t number : {3, 4}) world[number].crash();
  world.run_for(3s);
  ASSERT_TRUE(decommission(2));
  world.run_for(20s);
  EXPECT_EQ(world.newest_view()->state.step(), wire::SWITCH);
  world[3].start();
  EXPECT_TRUE(world.run_until([&] { return world[2].end.has_value(); }));
}

}  // namespace
}  // namespace sibila::simulation
