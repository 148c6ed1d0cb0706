#include "unit/faults/faulty_node.h"

namespace sibila {
namespace {

TEST(AClockThatWentBack, LeavesAFoldersConditionalWritesWorking) {
  log::set_level(log::Level::kError);
  const TemporaryFolder folder;
  Timestamp time = system_clock().now();
  /// Starts the node a minute earlier than the last time, and counts the rows that the statement gives.
  const auto run_earlier = [&](const std::string& cql) {
    ManualClock clock(time -= 60 * kMicrosPerSecond);
    Session session = must(library::connect(must(node::Node::open({.data_folder = folder.path()}, clock))));
    return must(session.execute(cql)).size();
  };
  run_earlier("CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}");
  run_earlier("CREATE TABLE ks.t (k int PRIMARY KEY, v int)");
  run_earlier("INSERT INTO ks.t (k, v) VALUES (1, 1) IF NOT EXISTS");
  run_earlier("UPDATE ks.t SET v = 2 WHERE k = 1 IF v = 1");
  EXPECT_EQ(run_earlier("SELECT k FROM ks.t WHERE v = 2 ALLOW FILTERING"), 1U);
  run_earlier("DELETE FROM ks.t WHERE k = 1 IF EXISTS");
  EXPECT_EQ(run_earlier("SELECT k FROM ks.t"), 0U);
  run_earlier("INSERT INTO ks.t (k, v) VALUES (1, 3) IF NOT EXISTS");
  EXPECT_EQ(run_earlier("SELECT k FROM ks.t WHERE v = 3 ALLOW FILTERING"), 1U);
}

TEST(AClockThatWentBack, DoesSoForAFolderOfTheFirstReleaseToo) {
  log::set_level(log::Level::kError);
  const TemporaryFolder folder;
  FaultyNode life(folder, 1);
  life.run("CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}");
  life.run("CREATE TABLE ks.t (k int PRIMARY KEY, v int)");
  life.run("INSERT INTO ks.t (k, v) VALUES (1, 1)");
  storage::Batch floorless;
  floorless.erase(storage::Family::kMetadata, replica::section_key(replica::Section::kClock, {}));
  must(life.node->storage().write(floorless));
  life.close();

  ManualClock clock(system_clock().now() - 60 * kMicrosPerSecond);
  Session session = must(library::connect(must(node::Node::open({.data_folder = folder.path()}, clock))));
  must(session.execute("UPDATE ks.t SET v = 2 WHERE k = 1 IF v = 1"));
  EXPECT_EQ(must(must(session.execute("SELECT v FROM ks.t"))[0].get<int>(0)), 2);
}

}  // namespace
}  // namespace sibila
