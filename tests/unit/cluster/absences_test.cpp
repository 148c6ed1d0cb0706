// What goes on while one member is away: purging in the other ranges, and joins.
#include "cluster/control/held_ranges.h"
#include "unit/cluster/scenario.h"

namespace sibila::simulation {
namespace {

namespace wire = cluster::wire;

class Absences : public Scenario {
 protected:
  static constexpr int kPartitions = 60;
  static constexpr std::size_t kAway = 4;

  void form_five() {
    form(5);
    ASSERT_TRUE(world.repair());
    away_id_ = world[kAway].replica->identity().host_id;
  }

  bool is_on(const Bytes& id, int k) {
    return cluster::includes(world.newest_view()->layout.replicas("ks", ring::token_of(big_endian(k))), id);
  }

  /// The first few of which the node that goes away has no copy.
  std::vector<int> keys_elsewhere(std::size_t count) {
    std::vector<int> keys;
    for (int k = 0; keys.size() < count; ++k) {
      if (!is_on(away_id_, k)) keys.push_back(k);
    }
    return keys;
  }

  void purge_without_it() {
    for (int round = 0; round < 3; ++round) {
      world.run_for(3s);
      ask_for_repair();
      world.run_for(3s);
    }
    for (std::size_t number = 0; number < kAway; ++number) world[number].maintain();
  }

  /// Of the other nodes.
  std::size_t all_dead_keys() { return dead_keys(0) + dead_keys(1) + dead_keys(2) + dead_keys(3); }

  Table read_after_return(const std::string& cql) {
    world.filter = nullptr;
    world.cuts.clear();
    world[kAway].paused_until = {};
    world[kAway].start();
    world.run_for(20s);
    EXPECT_TRUE(world.repair());
    return run(cql);
  }

  Machine& join_without(std::size_t number) {
    world[number].crash();
    Machine& joiner = world.add_machine(settings);
    EXPECT_TRUE(world.run_until([&] { return joiner.is_ready; }, 30s));
    return joiner;
  }

  std::size_t held_ranges() { return cluster::count_held_ranges(world.newest_view()->state.layout()); }

  Bytes away_id_;
};

TEST_F(Absences, HoldPurgingBackOnlyInTheirOwnRanges) {
  form_five();
  fill(kPartitions);
  world[kAway].crash();
  std::size_t own = 0;
  for (int k = 0; k < kPartitions; ++k) {
    run(fmt::format("DELETE FROM t WHERE k = {}", k), kQuorum);
    own += is_on(away_id_, k) ? 1 : 0;
  }
  ASSERT_LT(own, kPartitions);
  purge_without_it();
  EXPECT_EQ(all_dead_keys(), 2 * own);
  EXPECT_EQ(read_after_return("SELECT k FROM t"), Table());
}

TEST_F(Absences, OfTwoHoldAllPurgingBack) {
  form_five();
  const int k = keys_elsewhere(1)[0];
  run(fmt::format("DELETE FROM t WHERE k = {}", k));
  std::size_t other = 0;
  while (is_on(world[other].replica->identity().host_id, k)) ++other;
  const std::size_t asked = other == 0 ? 1 : 0;
  for (const std::size_t number : {other, kAway}) world[number].crash();
  for (int round = 0; round < 3; ++round) {
    world.run_for(3s);
    ASSERT_TRUE(
        world.operate([&](Completion<> done) { world[asked].cluster->repair(false, std::move(done)); }));
  }
  world[asked].maintain();
  EXPECT_EQ(dead_keys(asked), 1U);
}

TEST_F(Absences, HoldAllPurgingBackAfterADiskIsLost) {
  form(6);
  ASSERT_TRUE(world.repair());
  world[5].crash();
  world.run_for(3s);
  ASSERT_TRUE(remove(5));
  calm();
  world[kAway].crash();
  purge_without_it();
  EXPECT_FALSE(world.newest_view()->state.has_range_horizons());
}

TEST_F(Absences, BringNothingBackByAHint) {
  settings.heals = true;
  form_five();
  const int k = keys_elsewhere(1)[0];
  world.filter = [](std::size_t, std::size_t, const wire::Envelope& message) {
    return message.kind() == wire::WRITE;
  };
  ASSERT_FALSE(world.execute(world[kAway], fmt::format("INSERT INTO t (k, c) VALUES ({}, 1)", k)));
  ASSERT_TRUE(world[kAway].store->sync());
  ASSERT_FALSE(world[kAway].keys_in(replica::Section::kHint).empty());
  world[kAway].crash();
  world.filter = nullptr;
  run(fmt::format("DELETE FROM t WHERE k = {}", k));
  purge_without_it();
  ASSERT_EQ(all_dead_keys(), 0U);
  EXPECT_EQ(read_after_return("SELECT k FROM t"), Table());
}

TEST_F(Absences, BringNothingBackByABatchEvenIfTheGraceIsRaised) {
  form_five();
  const std::vector<int> keys = keys_elsewhere(2);
  // The batch is written, and its coordinator does not hear so.
  world.filter = [](std::size_t, std::size_t, const wire::Envelope& message) {
    return message.kind() == wire::WRITE && message.is_reply();
  };
  ASSERT_FALSE(world.execute(
      world[kAway],
      fmt::format(
          "BEGIN BATCH INSERT INTO t (k, c) VALUES ({}, 1); INSERT INTO t (k, c) VALUES ({}, 1); APPLY BATCH",
          keys[0], keys[1])));
  ASSERT_FALSE(world[kAway].keys_in(replica::Section::kBatch).empty());
  world[kAway].crash();
  world.filter = nullptr;
  run(fmt::format("DELETE FROM t WHERE k IN ({}, {})", keys[0], keys[1]));
  purge_without_it();
  ASSERT_EQ(all_dead_keys(), 0U);
  run("ALTER TABLE t WITH gc_grace_seconds = 864000");
  purge_without_it();
  EXPECT_EQ(read_after_return("SELECT k FROM t"), Table());
}

TEST_F(Absences, BringNothingBackByAWriteThatWasUnderWay) {
  settings.timeouts.write = 1h;
  form_five();
  const int k = keys_elsewhere(1)[0];
  // Its first try is on its way, and meets a fence.
  world.submit(world[kAway], fmt::format("INSERT INTO t (k, c) VALUES ({}, 1)", k), kOne,
               [](const Result<Table>&) {});
  std::vector<std::pair<std::size_t, Bytes>> delayed;
  world.filter = [&](std::size_t from, std::size_t to, const wire::Envelope& message) {
    if (from != kAway || message.kind() != wire::WRITE) return false;
    delayed.emplace_back(to, message.SerializeAsString());
    return true;
  };
  ASSERT_TRUE(world.run_until([&] { return delayed.size() == 3; }));
  world[kAway].paused_until = world.now + 30s;
  world.filter = nullptr;
  world.run_for(1s);
  run(fmt::format("DELETE FROM t WHERE k = {}", k));
  purge_without_it();
  ASSERT_EQ(all_dead_keys(), 0U);
  for (auto& [to, message] : delayed) world[to].receive(std::move(message));
  EXPECT_EQ(read_after_return("SELECT k FROM t"), Table());
}

TEST_F(Absences, KeepAWriteAtAnyWithinTheGrace) {
  form_five();
  run("ALTER TABLE t WITH gc_grace_seconds = 3600");
  const int k = keys_elsewhere(1)[0];
  world.isolate(kAway);
  world.run_for(3s);
  run(fmt::format("INSERT INTO t (k, c) VALUES ({}, 1)", k), kAny, kAway);
  purge_without_it();
  ASSERT_TRUE(world.newest_view()->state.has_range_horizons());
  EXPECT_EQ(read_after_return("SELECT k FROM t"), (Table{{k}}));
}

TEST_F(Absences, LetAJoinEndAndKeepWhatOnlyTheAbsentHas) {
  form(3);
  fill(kPartitions);
  std::string batch = "BEGIN UNLOGGED BATCH ";
  for (int k = 0; k < kPartitions; ++k) batch += fmt::format("INSERT INTO t (k, c) VALUES ({}, 1); ", k);
  run_only_on({2}, batch + "APPLY BATCH");
  const Machine& joiner = join_without(2);
  const std::size_t at_first = live_keys(joiner.number);
  EXPECT_GT(at_first, 0U);
  EXPECT_GT(held_ranges(), 0U);
  EXPECT_EQ(run("SELECT count(*) FROM t", kQuorum, joiner.number), (Table{{kPartitions}}));

  world[2].start();
  calm();
  EXPECT_EQ(held_ranges(), 0U);
  EXPECT_EQ(run("SELECT count(*) FROM t"), (Table{{2 * kPartitions}}));
  EXPECT_GT(live_keys(joiner.number), at_first);
}

TEST_F(Absences, HoldTheRangesOfWhichThereIsNoOtherCopy) {
  form(3, 1);
  fill(kPartitions);
  join_without(2);
  join_without(2);
  EXPECT_GT(held_ranges(), 0U);
  world[2].start();
  calm();
  EXPECT_EQ(run("SELECT count(*) FROM t"), (Table{{kPartitions}}));
}

TEST_F(Absences, LetHeldRangesMoveOnceTheAbsentIsRemoved) {
  form(3);
  fill(kPartitions);
  const Machine& joiner = join_without(2);
  ASSERT_TRUE(remove(2));
  calm();
  EXPECT_EQ(held_ranges(), 0U);
  EXPECT_EQ(live_keys(joiner.number), kPartitions);
}

TEST_F(Absences, HoldUpADecommissionThatNeedsThem) {
  form(5);
  world[kAway].crash();
  ASSERT_TRUE(decommission(3));
  world.run_for(30s);
  EXPECT_FALSE(world[3].end);
  world[kAway].start();
  EXPECT_TRUE(world.run_until([&] { return world[3].end.has_value(); }));
}

}  // namespace
}  // namespace sibila::simulation
