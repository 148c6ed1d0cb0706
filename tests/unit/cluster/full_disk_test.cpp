#include "unit/cluster/scenario.h"

namespace sibila::simulation {
namespace {

class FullDisks : public Scenario {
 protected:
  FullDisks() {
    settings.heals = true;
    form(3);
    run("CREATE TABLE counters (k int PRIMARY KEY, n counter)");
  }

  /// Until the others have heard of it.
  void fill_disk(std::size_t number) {
    world[number].disk->set_nearly_full(true);
    world.run_for(1s);
  }

  std::string refusal_of(const std::string& cql, Consistency level = kQuorum) {
    const Result<Table> rows = world.execute(world[0], cql, level);
    return rows ? "" : rows.error().message;
  }
};

TEST_F(FullDisks, OneOfThreeFailsNoQuorumAndTakesNoRowsUntilItHasRoom) {
  fill_disk(0);
  run("INSERT INTO t (k, c, a) VALUES (1, 1, 0)", kQuorum);
  for (const std::int64_t at : {0, 1, 2}) {
    const auto node = static_cast<std::size_t>(at);
    EXPECT_EQ(run("SELECT a FROM t WHERE k = 1", kQuorum, node), (Table{{at}}));
    run(fmt::format("UPDATE t SET a = {} WHERE k = 1 AND c = 1 IF a = {}", at + 1, at), kQuorum, node);
    run("UPDATE counters SET n = n + 1 WHERE k = 1", kQuorum, node);
  }
  ask_for_repair();
  EXPECT_FALSE(was_round_whole());
  EXPECT_EQ(live_keys(0), 0U);
  EXPECT_EQ(world[0].count_keys("counters").live, 0U);
  EXPECT_THAT(refusal_of("SELECT a FROM t WHERE k = 1", kAll), HasSubstr("nearly full"));
  for (const std::size_t at : {0, 1, 2})
    EXPECT_EQ(run("SELECT a FROM t WHERE k = 1", kSerial, at), (Table{{3}}));

  world[0].disk->set_nearly_full(false);
  ASSERT_TRUE(world.repair());
  EXPECT_EQ(live_keys(0), live_keys(1));
  EXPECT_EQ(run("SELECT n FROM counters"), (Table{{3}}));
}

TEST_F(FullDisks, WithoutAMajorityWritesNameTheCauseAndReadsAndDropsGoOn) {
  run("INSERT INTO t (k, c, a) VALUES (1, 1, 7) IF NOT EXISTS");
  fill_disk(1);
  for (const std::size_t number : {2, 0}) {
    fill_disk(number);
    for (const char* write :
         {"INSERT INTO t (k, c) VALUES (2, 1)", "UPDATE t SET a = 8 WHERE k = 1 AND c = 1 IF a = 7",
          "UPDATE counters SET n = n + 1 WHERE k = 1"})
      EXPECT_THAT(refusal_of(write), HasSubstr("nearly full")) << write;
    EXPECT_EQ(run("SELECT a FROM t WHERE k = 1", kSerial), (Table{{7}}));
  }
  run("DROP TABLE t");
}

TEST_F(FullDisks, ANewNodeRelievesOne) {
  fill(100);
  fill_disk(0);
  for (int k = 0; k < 100; ++k)
    run(fmt::format("UPDATE t SET a = -1 WHERE k = {} AND c = 0 IF EXISTS", k), kQuorum);
  const std::size_t before = live_keys(0);
  world.add_machine(settings);
  calm();
  EXPECT_TRUE(world.run_until([&] { return live_keys(0) < before; }));
}

}  // namespace
}  // namespace sibila::simulation
