// Pages that a disk has spoilt.
#include "unit/cluster/scenario.h"

namespace sibila::simulation {
namespace {

class Mending : public Scenario {
 protected:
  static constexpr int kPartitions = 40;

  Mending() { settings = {.scrub_interval = 10s}; }

  bool is_mended(std::size_t number, Duration within = 30s) {
    return world.run_until([&] { return !world[number].has_damaged_segment(); }, within);
  }

  /// So that its cache no longer has the sound page.
  void restart(std::size_t number) {
    ASSERT_TRUE(world[number].store->sync());
    world[number].crash();
    world[number].start();
    calm();
  }

  store::SegmentPtr newest_segment(std::size_t number) {
    return std::ranges::max(world[number].segments(), {}, &store::Segment::number);
  }
};

TEST_F(Mending, AScrubFindsAnyDamagedByteAndTheRowsComeBack) {
  form(3);
  for (int k = 0; k < kPartitions; ++k) fill_wide(k, 20);
  for (int k = 0; k < kPartitions; ++k) run(fmt::format("DELETE FROM t WHERE k = {} AND c > 9", k));
  flush();
  for (int tries = 0; tries < 20; ++tries) {
    const std::size_t number = world.pick(3);
    ASSERT_TRUE(world[number].store->flush());
    const std::vector<store::SegmentPtr> segments = world[number].segments();
    const store::Segment& segment = *segments[world.pick(segments.size())];
    world[number].damage(segment, world.pick(segment.bytes));
    ASSERT_TRUE(world[number].has_damaged_segment());
    ASSERT_TRUE(is_mended(number));
    ASSERT_EQ(live_keys(number), kPartitions * 10U);
  }
}

TEST_F(Mending, AReadGoesAroundTheDamageAndHasItMended) {
  settings.scrub_interval = {};
  form(3);
  fill(kPartitions);
  flush();
  world[0].damage(*newest_segment(0), 0);
  restart(0);
  EXPECT_FALSE(is_mended(0));
  EXPECT_EQ(run("SELECT k FROM t", kOne).size(), kPartitions);
  EXPECT_TRUE(is_mended(0));
  EXPECT_EQ(live_keys(0), kPartitions);
}

TEST_F(Mending, BringsBackNothingThatALostTombstoneHid) {
  form(3);
  fill(kPartitions);
  flush();
  for (int k = 0; k < kPartitions; ++k) run(fmt::format("DELETE FROM t WHERE k = {}", k));
  flush();
  ASSERT_EQ(rows_in_segments(0), kPartitions);
  for (int round = 0; round < 2; ++round) {
    world.run_for(2s);
    ASSERT_TRUE(world.repair());
  }
  for (const std::size_t number : {1, 2}) {
    world[number].maintain();
    ASSERT_EQ(dead_keys(number), 0U);
  }
  ASSERT_EQ(rows_in_segments(0), kPartitions);
  const store::Tree deletions = newest_segment(0)->deletions;
  ASSERT_GT(deletions.entries, 0U);
  world[0].damage(*newest_segment(0), deletions.root.offset);
  ASSERT_TRUE(is_mended(0));
  EXPECT_THAT(run("SELECT k FROM t"), testing::IsEmpty());
}

TEST_F(Mending, WaitsForTheReplicaThatMayAloneHaveAWrite) {
  settings.hint_bytes = 0;
  form(3);
  run_only_on({0, 1}, "INSERT INTO t (k, c, a) VALUES (1, 1, 1)");
  flush();
  world[1].crash();
  world[0].damage(*newest_segment(0), 0);
  EXPECT_FALSE(is_mended(0));
  world[1].start();
  EXPECT_TRUE(is_mended(0, 120s));
  EXPECT_EQ(live_keys(0), 1U);
}

TEST_F(Mending, OutlastsRoundsOfRepair) {
  settings.repair_interval = 1s;
  form(3);
  fill(kPartitions);
  flush();
  world[0].damage(*newest_segment(0), newest_segment(0)->rows.root.offset);
  world.filter = [this](std::size_t, std::size_t to, const cluster::wire::Envelope& message) {
    if (message.kind() == cluster::wire::COPY && !message.is_reply())
      world[to].paused_until = world.now + 200ms;
    return false;
  };
  const std::uint64_t round = world.newest_view()->state.round().number();
  EXPECT_TRUE(is_mended(0, 60s));
  EXPECT_GT(world.newest_view()->state.round().number(), round + 1);
  EXPECT_EQ(live_keys(0), kPartitions);
}

TEST_F(Mending, AnotherReplicaLeadsTheCountersOfADamagedPage) {
  settings.heals = false;
  form(3);
  run("CREATE TABLE n (k int PRIMARY KEY, total counter)");
  run("UPDATE n SET total = total + 1 WHERE k = 1");
  flush();
  world[0].damage(*newest_segment(0), 0);
  restart(0);
  run("UPDATE n SET total = total + 1 WHERE k = 1");
  EXPECT_EQ(run("SELECT total FROM n", kQuorum), (Table{{2}}));
}

TEST_F(Mending, LeavesAnOnlyCopyAsItIs) {
  form(3, 1);
  fill(kPartitions);
  flush();
  world[0].damage(*newest_segment(0), 0);
  restart(0);
  EXPECT_FALSE(is_mended(0));
  EXPECT_THAT(world.execute(world[1], "SELECT k FROM t", kOne).error().message, HasSubstr("is damaged"));
}

TEST_F(Mending, HidesNoIncrementThatIsStillOnItsWay) {
  form(3);
  run("CREATE TABLE n (k int PRIMARY KEY, total counter)");
  run("UPDATE n SET total = total + 1 WHERE k = 1");
  // Only node 0 has the second, and keeps it for the others as a hint.
  world.filter = [](std::size_t, std::size_t, const cluster::wire::Envelope& message) {
    return message.kind() == cluster::wire::WRITE;
  };
  run("UPDATE n SET total = total + 10 WHERE k = 1", kOne);
  flush();
  world[0].damage(*newest_segment(0), 0);
  ASSERT_TRUE(is_mended(0));
  run("UPDATE n SET total = total + 100 WHERE k = 1", kOne);
  world.filter = nullptr;
  world.run_for(10s);
  EXPECT_EQ(run("SELECT total FROM n"), (Table{{111}}));
}

}  // namespace
}  // namespace sibila::simulation
