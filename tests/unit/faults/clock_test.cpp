#include "unit/faults/faulty_node.h"

namespace sibila {
namespace {

TEST(AClockThatWentBack, LeavesAFoldersConditionalWritesWorking) {
  disk::MemoryFileSystem disk;
  Timestamp time = system_clock().now();
  /// Starts the node a minute earlier than the last time, and counts the rows that the statement gives.
  const auto run_earlier = [&](const std::string& cql) {
    ManualClock clock(time -= 60 * kMicrosPerSecond);
    return FaultyNode(disk, clock).run(cql).size();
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

}  // namespace
}  // namespace sibila
