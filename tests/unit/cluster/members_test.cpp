#include "unit/cluster/scenario.h"

namespace sibila::simulation {
namespace {

using Membership = Scenario;
namespace wire = cluster::wire;

/// Of a message that carries rows to a new replica, and no page.
std::size_t partitions_streamed(const wire::Envelope& message) {
  if (!message.is_reply() || message.has_error_code()) return 0;
  if (message.kind() == wire::COPY)
    return replica::decode_patch(cluster::parse<wire::Chunk>(message.body())->entries())->size();
  if (message.kind() != wire::COMPARE) return 0;
  return replica::decode_patch(cluster::parse<wire::Difference>(message.body())->patch())->size();
}

TEST_F(Membership, ANodeThatOnceServedAloneBringsNoDroppedRows) {
  form(3);
  Machine& joiner = world.add_lone_machine();
  for (const char* cql :
       {"CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}",
        "CREATE TABLE t (k int, c int, a int, PRIMARY KEY (k, c))"}) {
    run(cql, kOne, joiner.number);
  }
  ASSERT_EQ(joiner.replica->schema()->find_table("ks", "t")->generation,
            world[0].replica->schema()->find_table("ks", "t")->generation);
  for (int k = 0; k < 20; ++k)
    run(fmt::format("INSERT INTO t (k, c) VALUES ({}, 0)", k), kOne, joiner.number);
  run("DROP KEYSPACE ks", kOne, joiner.number);

  joiner.crash();
  joiner.serves_alone = false;
  joiner.settings.seeds = world[0].settings.seeds;
  joiner.start();
  calm();
  EXPECT_EQ(run("SELECT k FROM t"), Table());
  EXPECT_EQ(live_keys(joiner.number), 0U);
}

TEST_F(Membership, AJoinMovesItsShareAndLoadEndsEven) {
  form(6);
  fill(1400);
  std::size_t streamed = 0;
  world.filter = [&](std::size_t, std::size_t, const wire::Envelope& message) {
    streamed += partitions_streamed(message);
    return false;
  };
  world.add_machine(settings);
  calm();
  world.run_for(1s);
  EXPECT_GT(streamed, 0U);
  EXPECT_LT(streamed, live_keys(6) * 5 / 4);

  // The ring's shares are judged, and not counts of keys, which stray from them by 3% by chance alone.
  const cluster::ViewPtr view = world.newest_view();
  const cluster::Layout& layout = view->layout;
  for (const double share : layout.placement().shares(layout.factors("ks")))
    EXPECT_NEAR(share * 1400, 600, 60);
  std::map<std::string, std::size_t> owned;
  for (std::uint32_t k = 0; k < 1400; ++k) {
    for (const cluster::Member* member : layout.replicas("ks", ring::token_of(big_endian(k))))
      ++owned[member->endpoint()];
  }
  for (std::size_t number = 0; number < 7; ++number)
    EXPECT_EQ(live_keys(number), owned[World::endpoint_of(number)]);
}

TEST_F(Membership, StreamingResumesAfterACrash) {
  form(3);
  fill(300);
  std::size_t streamed = 0;
  std::size_t allowed = 100;
  world.filter = [&](std::size_t, std::size_t, const wire::Envelope& message) {
    if (message.kind() == wire::COPY && streamed >= allowed) return true;
    streamed += partitions_streamed(message);
    return false;
  };
  Machine& joiner = world.add_machine(settings);
  world.run_for(3s);
  EXPECT_FALSE(joiner.is_ready);
  ASSERT_TRUE(joiner.store->sync());
  joiner.crash();
  allowed = SIZE_MAX;
  joiner.start();
  calm();
  EXPECT_LT(streamed, live_keys(3) + 50);
}

TEST_F(Membership, AnOldOwnersStaleRowsDoNotReturnWithItsRange) {
  form(3);
  fill(50);
  replica::Patch stale = world[0].stored("t");
  world.add_machine(settings);
  calm();
  for (int k = 0; k < 50; ++k) run(fmt::format("DELETE FROM t WHERE k = {}", k));
  purge();
  // As if it had never got round to erasing the ranges that it lost.
  const cluster::ViewPtr view = world.newest_view();
  std::erase_if(stale, [&](const auto& partition) {
    return cluster::includes(view->layout.replicas("ks", replica::token_in(partition.first)),
                             world[0].replica->identity().host_id);
  });
  ASSERT_FALSE(stale.empty());
  world[0].plant(stale);
  ASSERT_TRUE(decommission(3));
  calm();
  EXPECT_EQ(run("SELECT k FROM t"), Table());
}

TEST_F(Membership, ACoordinatorThatMissedATruncateIsTurnedBack) {
  form(3);
  world.filter = [](std::size_t, std::size_t to, const wire::Envelope& message) {
    return to == 0 && (message.kind() == wire::LEARN || message.kind() == wire::PING);
  };
  run("TRUNCATE t", kAll, 1);
  ASSERT_LT(world[0].cluster->status()->view->epoch(), world.newest_view()->epoch());
  run("INSERT INTO t (k, c) VALUES (1, 1)", kQuorum, 0);
  EXPECT_EQ(run("SELECT c FROM t", kQuorum, 1), (Table{{1}}));
}

TEST_F(Membership, WritesDuringAMovementAreReadAfterIt) {
  form(3, 1);
  for (int i = 0; i < 3; ++i) world.add_machine(settings);
  for (int k = 0; k < 300; ++k) {
    run(fmt::format("INSERT INTO t (k, c) VALUES ({}, 1)", k), kOne, k % 3);
    ASSERT_EQ(run(fmt::format("SELECT c FROM t WHERE k = {}", k), kOne, (k + 1) % 3).size(), 1U);
  }
  calm();
  EXPECT_EQ(run("SELECT count(*) FROM t", kOne, 5), (Table{{300}}));
}

TEST_F(Membership, NoWriteReachesANewReplicaBeforeItHasErased) {
  form(3, 1);
  bool is_early = false;
  world.filter = [&](std::size_t from, std::size_t to, const wire::Envelope& message) {
    is_early = is_early || (to == 3 && message.kind() == wire::WRITE);
    return from == 3 && message.kind() == wire::PROGRESS;
  };
  world.add_machine(settings);
  world.run_for(1s);
  fill(50);
  EXPECT_EQ(world.newest_view()->state.step(), wire::ERASE);
  EXPECT_FALSE(is_early);
  world.filter = nullptr;
  calm();
  EXPECT_EQ(run("SELECT count(*) FROM t"), (Table{{50}}));
}

TEST_F(Membership, MoreCopiesComeWithNoSpellOfEmptyReads) {
  form(3, 1);
  fill(60);
  run("ALTER KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 3}");
  for (std::size_t i = 0; !world.is_calm(); ++i)
    ASSERT_EQ(run("SELECT count(*) FROM t", kOne, i % 3), (Table{{60}}));
  for (const std::size_t number : {0, 1, 2}) EXPECT_EQ(live_keys(number), 60U);
}

TEST_F(Membership, ALostMajorityIsRecoveredByForceAndItsNodesStayOut) {
  form(3);
  fill(5);
  for (const std::size_t number : {1, 2}) world[number].crash();
  world.run_for(1s);
  EXPECT_THAT(remove(1).error().message, HasSubstr("majority"));
  ASSERT_TRUE(remove(1, true));
  calm();
  run("ALTER KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}");
  calm();
  EXPECT_EQ(run("SELECT count(*) FROM t"), (Table{{5}}));
  world[1].start();
  world.run_for(2s);
  ASSERT_TRUE(world[1].end);
  EXPECT_THAT(world[1].end->error().message, HasSubstr("removed"));
}

TEST_F(Membership, WhatWouldLoseCopiesIsRefused) {
  form(3);
  EXPECT_THAT(decommission(2).error().message, HasSubstr("--force"));
  EXPECT_THAT(remove(2).error().message, HasSubstr("is up"));
  world[2].crash();
  world[2].disk = std::make_unique<Disk>();
  world[2].start();
  world.run_for(2s);
  ASSERT_TRUE(world[2].end);
  EXPECT_THAT(world[2].end->error().message, HasSubstr("--replace"));
}

TEST_F(Membership, SeedsThatDisagreeFoundNothing) {
  world.add_machine({.seeds = {World::endpoint_of(0), World::endpoint_of(1)}});
  world.add_machine({.seeds = {World::endpoint_of(0), World::endpoint_of(1), World::endpoint_of(2)}});
  world.run_for(10s);
  EXPECT_EQ(world.newest_view(), nullptr);
}

TEST_F(Membership, RivalSchemaChangesAllTakeEffectOnce) {
  form(3);
  int made = 0;
  for (std::size_t at = 0; at < 3; ++at) {
    world.submit(world[at], "CREATE TABLE one (k int PRIMARY KEY)", kOne,
                 [&](const Result<Table>& done) { made += done ? 1 : 0; });
    world.submit(world[at], fmt::format("ALTER TABLE t ADD new{} int", at), kOne,
                 [](const Result<Table>& done) { EXPECT_TRUE(done); });
  }
  world.run_for(5s);
  EXPECT_EQ(made, 1);
  for (const std::size_t at : {0, 1, 2}) EXPECT_EQ(run("SELECT new0, new1, new2 FROM t", kAll, at), Table());
}

}  // namespace
}  // namespace sibila::simulation
