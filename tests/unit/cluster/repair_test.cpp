// A round of repair looks at what was written since the last one, and misses none of that.
#include "unit/cluster/scenario.h"

namespace sibila::simulation {
namespace {

namespace wire = cluster::wire;

class Repairs : public Scenario {
 protected:
  /// A few thousand rows in segments, repaired a while ago.
  void form_repaired() {
    form(3);
    for (int k = 0; k < 24; ++k) fill_wide(k, 250);
    flush();
    ASSERT_TRUE(world.repair());
    world.run_for(1min);
  }

  struct Cost {
    std::size_t comparisons = 0;
    /// Those whose hashes had to be sent.
    std::size_t entries = 0;
  };

  Cost cost_of_round(bool is_full = false) {
    Cost cost;
    watch<wire::Compare>(wire::COMPARE, false, [&](const wire::Compare& request) {
      ++cost.comparisons;
      cost.entries += static_cast<std::size_t>(request.hashes_size());
    });
    EXPECT_TRUE(world.repair(is_full));
    world.filter = nullptr;
    return cost;
  }

  void expect_everywhere(const std::string& cql, const Table& rows) {
    for (const std::size_t at : {0, 1, 2}) EXPECT_EQ(run(cql, kOne, at), rows) << "node " << at;
  }

  std::size_t spans_of(std::size_t number) {
    return world[number].keys_in(replica::Section::kUnrepaired).size();
  }
};

TEST_F(Repairs, WithNothingNewCompareNothingEvenAfterARestart) {
  form_repaired();
  EXPECT_EQ(cost_of_round().comparisons, 0U);
  flush();
  for (Machine& machine : world.machines) machine.crash();
  for (Machine& machine : world.machines) machine.start();
  EXPECT_EQ(cost_of_round().comparisons, 0U);
}

TEST_F(Repairs, LookAtTheNewRowAloneWhicheverNodeHasIt) {
  form_repaired();
  for (const std::int64_t at : {0, 1, 2}) {
    run_only_on({static_cast<std::size_t>(at)}, fmt::format("UPDATE t SET a = {} WHERE k = 7 AND c = 7", at));
    world[0].maintain();
    const Cost cost = cost_of_round();
    expect_everywhere("SELECT a FROM t WHERE k = 7 AND c = 7", {{at}});
    EXPECT_LE(cost.comparisons, 4U);
    EXPECT_LE(cost.entries, 2U);
    EXPECT_EQ(cost_of_round().comparisons, 0U) << "what was mended is compared again";
  }
}

TEST_F(Repairs, FindWritesAndDeletionsWithAnyWriteTime) {
  form(3);
  for (int k = 0; k < 4; ++k) fill_wide(k, 100, "USING TIMESTAMP -5");
  ASSERT_TRUE(world.repair());
  run("INSERT INTO t (k, c) VALUES (1, 500)");
  run_only_on({0}, "UPDATE t USING TIMESTAMP -9223372036854775807 SET b = 1 WHERE k = 1 AND c = 1");
  run_only_on({1}, "UPDATE t USING TIMESTAMP 9223372036854775807 SET b = 2 WHERE k = 2 AND c = 1");
  run_only_on({2}, "DELETE FROM t USING TIMESTAMP -4 WHERE k = 3 AND c > 0");
  flush();
  ASSERT_TRUE(world.repair());
  expect_everywhere("SELECT b FROM t WHERE k IN (1, 2, 3) AND c = 1", {{1}, {2}});
}

TEST_F(Repairs, SettleAWriteUnderADeletionThatOnlySomeHavePurged) {
  form(3);
  run("DELETE FROM t USING TIMESTAMP 100 WHERE k = 1");
  for (int round = 0; round < 2; ++round) {
    world.run_for(2s);
    ASSERT_TRUE(world.repair());
  }
  world[1].maintain();
  ASSERT_EQ(dead_keys(1), 0U);
  ASSERT_EQ(dead_keys(0), 1U);
  run("INSERT INTO t (k, c) VALUES (1, 1) USING TIMESTAMP 50");
  purge();
  expect_everywhere("SELECT c FROM t", Table());
}

TEST_F(Repairs, AreNotSentFurtherBackByAReadsRepair) {
  settings = {.hint_bytes = 0};
  form_repaired();
  run_only_on({0}, "UPDATE t SET b = 2 WHERE k = 7 AND c = 7");
  EXPECT_EQ(run("SELECT a, b FROM t WHERE k = 7 AND c = 7"), (Table{{1, 2}}));
  const Timestamp recently = world[0].now() - 30 * kMicrosPerSecond;
  for (const Machine& machine : world.machines) {
    ASSERT_GT(spans_of(machine.number), 0U);
    for (const Bytes& key : machine.keys_in(replica::Section::kUnrepaired))
      EXPECT_GT(replica::UnrepairedSpan::from_key(key)->since, recently);
  }
}

TEST_F(Repairs, MendMoreThanAChunkInBothDirections) {
  form(3);
  for (const std::size_t at : {0, 1, 2}) {
    std::string batch = "BEGIN BATCH ";
    for (std::size_t c = at; c < 27'000; c += 3)
      batch += fmt::format("INSERT INTO t (k, c) VALUES (1, {}); ", c);
    run_only_on({at}, batch + "APPLY BATCH");
  }
  ASSERT_TRUE(world.repair());
  expect_everywhere("SELECT count(*) FROM t WHERE k = 1", {{27'000}});
}

TEST_F(Repairs, FinishTheRangesOfWhichAnAbsentNodeHasNoCopy) {
  form(5, 2);
  fill(200);
  world[4].crash();
  world.run_for(3s);
  for (int round = 0; round < 3; ++round) {
    for (int k = 0; k < 200; ++k) run(fmt::format("UPDATE t SET a = 0 WHERE k = {} AND c = 0", k), kOne);
    ask_for_repair();
    world.run_for(10s);
  }
  const cluster::ViewPtr view = world.newest_view();
  ASSERT_TRUE(cluster::is_partial(view->state.round()));
  std::set<ring::Token> waiting;
  for (const Bytes& key : world[0].keys_in(replica::Section::kUnrepaired)) {
    const ring::Token token = replica::UnrepairedSpan::from_key(key)->tokens.last;
    EXPECT_TRUE(waiting.insert(token).second) << "spans pile up";
    EXPECT_EQ(std::ranges::count(view->layout.replicas("ks", token), World::endpoint_of(4),
                                 &cluster::Member::endpoint),
              1);
  }
  EXPECT_FALSE(waiting.empty());
}

TEST_F(Repairs, ForgetNothingIfAReplicaRestartsBeforeItHasSynced) {
  form(3);
  run_only_on({0}, "INSERT INTO t (k, c) VALUES (1, 1)");
  const ring::Token token = ring::token_of(big_endian(1));
  const std::string other = world.newest_view()->layout.replicas("ks", token).back()->endpoint();
  Machine& victim =
      *std::ranges::find(world.machines, other, [](const Machine& each) { return each.settings.endpoint; });
  // It comes back so quickly that nobody counts it as down.
  bool has_restarted = false;
  world.filter = [&](std::size_t, std::size_t to, const wire::Envelope& message) {
    if (has_restarted || to != victim.number || message.kind() != wire::UNREPAIRED || message.is_reply() ||
        !cluster::parse<wire::SpanQuery>(message.body())->syncs())
      return false;
    world.after(0s, [&] {
      victim.crash();
      victim.start();
    });
    has_restarted = true;
    return false;
  };
  ask_for_repair();
  EXPECT_FALSE(was_round_whole());
  EXPECT_GT(spans_of(0), 0U);
  ASSERT_TRUE(world.repair());
  expect_everywhere("SELECT c FROM t", {{1}});
}

TEST_F(Repairs, ThatAreFullFindWhatNoSpanTellsOf) {
  form(3);
  run("INSERT INTO t (k, c) VALUES (1, 1)");
  const replica::Patch row = world[0].stored("t");
  run("DELETE FROM t WHERE k = 1");
  purge();
  world[0].plant(row);
  EXPECT_EQ(cost_of_round().comparisons, 0U);
  EXPECT_GT(cost_of_round(true).comparisons, 0U);
  expect_everywhere("SELECT c FROM t", {{1}});
}

TEST_F(Repairs, LeaveNoSpanOfADroppedTable) {
  form(3);
  fill(20);
  ASSERT_GT(spans_of(0), 0U);
  run("DROP TABLE t");
  ASSERT_TRUE(world.repair());
  EXPECT_TRUE(world.run_until([&] { return spans_of(0) == 0; }, 1s));
}

}  // namespace
}  // namespace sibila::simulation
