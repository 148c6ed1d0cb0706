// A node that serves alone, restarted with its clock set back.
#include "unit/cluster/scenario.h"

namespace sibila::simulation {
namespace {

class LoneClock : public testing::Test {
 protected:
  LoneClock() {
    log::set_level(log::Level::kError);
    run("CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}");
    run("CREATE TABLE t (k int, c int, v int, l list<int>, PRIMARY KEY (k, c))");
  }

  Table run(const std::string& cql) { return world.execute(machine, cql, kOne).value(); }
  bool applies(const std::string& cql) { return run(cql).at(0).at(0) == 1; }
  /// As a driver on the same machine would stamp a write.
  std::string by_driver(Duration ahead = {}) {
    return fmt::format(" USING TIMESTAMP {} ", machine.now() + ahead.count());
  }

  void restart_earlier() {
    machine.crash();
    machine.clock_error -= 60s;
    machine.start();
  }

  World world{1};
  Machine& machine = world.add_lone_machine();
};

TEST_F(LoneClock, ConditionalWritesTakeEffect) {
  run("INSERT INTO t (k, c, v) VALUES (1, 0, 1) IF NOT EXISTS");
  run("INSERT INTO t (k, c, v) VALUES (2, 0, 1)" + by_driver());
  run("DELETE FROM t" + by_driver() + "WHERE k = 3");
  for (int restarts = 1; restarts <= 2; ++restarts) {
    restart_earlier();
    EXPECT_TRUE(
        applies(fmt::format("UPDATE t SET v = {} WHERE k = 1 AND c = 0 IF v = {}", restarts + 1, restarts)));
  }
  EXPECT_TRUE(applies("DELETE FROM t WHERE k = 2 AND c = 0 IF EXISTS"));
  EXPECT_TRUE(applies("INSERT INTO t (k, c, v) VALUES (3, 0, 8) IF NOT EXISTS"));
  EXPECT_FALSE(applies("INSERT INTO t (k, c, v) VALUES (3, 0, 9) IF NOT EXISTS"));
  EXPECT_EQ(run("SELECT k, v FROM t WHERE k IN (1, 2, 3)"), (Table{{1, 3}, {3, 8}}));
}

TEST_F(LoneClock, AConditionalWriteTakesEffectAtTheEndOfALargePartition) {
  for (int c = 0; c < 300; ++c) run(fmt::format("INSERT INTO t (k, c, v) VALUES (1, {}, 1)", c));
  restart_earlier();
  EXPECT_TRUE(applies("UPDATE t SET v = 2 WHERE k = 1 AND c = 299 IF v = 1"));
  EXPECT_EQ(run("SELECT v FROM t WHERE k = 1 AND c = 299"), (Table{{2}}));
}

TEST_F(LoneClock, PlainWritesTakeEffect) {
  run("INSERT INTO t (k, c, v) VALUES (1, 0, 1)");
  run("INSERT INTO t (k, c, v) VALUES (1, 1, 1)");
  restart_earlier();
  run("UPDATE t SET v = 2 WHERE k = 1 AND c = 0");
  run("DELETE FROM t WHERE k = 1 AND c = 1");
  EXPECT_EQ(run("SELECT c, v FROM t"), (Table{{0, 2}}));
}

TEST_F(LoneClock, ListsKeepTheirOrderAndTakeChanges) {
  run("UPDATE t SET l = [2, 0, 9] + l WHERE k = 1 AND c = 0");
  run("UPDATE t SET l = l + [4] WHERE k = 1 AND c = 0");
  restart_earlier();
  run("UPDATE t SET l[1] = 3 WHERE k = 1 AND c = 0");
  run("UPDATE t SET l = l - [9] WHERE k = 1 AND c = 0");
  run("UPDATE t" + by_driver() + "SET l = l + [5] WHERE k = 1 AND c = 0");
  run("UPDATE t" + by_driver() + "SET l = [1] + l WHERE k = 1 AND c = 0");
  EXPECT_TRUE(applies("UPDATE t SET v = 1 WHERE k = 1 AND c = 0 IF l = [1, 2, 3, 4, 5]"));
}

TEST_F(LoneClock, CountersCountAndCanBeDeleted) {
  run("CREATE TABLE counters (k int PRIMARY KEY, n counter)");
  run("UPDATE counters SET n = n + 1 WHERE k IN (1, 2, 3)");
  run("DELETE FROM counters WHERE k = 2");
  restart_earlier();
  run("UPDATE counters SET n = n + 5 WHERE k IN (1, 2)");
  run("DELETE FROM counters WHERE k = 3");
  EXPECT_EQ(run("SELECT k, n FROM counters WHERE k IN (1, 2, 3)"), (Table{{1, 6}, {2, 5}}));
}

TEST_F(LoneClock, ACellThatAClientStampedInTheFutureWinsAndMovesNoOtherWriteTime) {
  run("INSERT INTO t (k, c, v) VALUES (1, 0, 1)" + by_driver(24h));
  const Timestamp before = machine.now();
  restart_earlier();
  EXPECT_TRUE(applies("UPDATE t SET v = 2 WHERE k = 1 AND c = 0 IF v = 1"));
  run("INSERT INTO t (k, c, v) VALUES (1, 1, 1)");
  const Table rows = run("SELECT v, writetime(v) FROM t");
  EXPECT_EQ(rows.at(0).at(0), 1);
  EXPECT_LT(rows.at(1).at(1), before + kMicrosPerSecond);
}

TEST_F(LoneClock, ADriverCanChangeARowThatAConditionalWriteHasJustMade) {
  run("INSERT INTO t (k, c, v) VALUES (1, 0, 1)");
  restart_earlier();
  EXPECT_TRUE(applies("INSERT INTO t (k, c, v) VALUES (2, 0, 1) IF NOT EXISTS"));
  run("UPDATE t" + by_driver() + "SET v = 2 WHERE k = 2 AND c = 0");
  EXPECT_EQ(run("SELECT v FROM t WHERE k = 2"), (Table{{2}}));
}

TEST_F(LoneClock, NowFollowsTheClock) {
  run("INSERT INTO t (k, c, v) VALUES (1, 0, 1)");
  restart_earlier();
  EXPECT_LE(run("SELECT to_unix_timestamp(now()) FROM t").at(0).at(0), machine.now() / 1000);
}

}  // namespace
}  // namespace sibila::simulation
