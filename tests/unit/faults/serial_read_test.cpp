#include "unit/faults/faulty_node.h"

namespace sibila {
namespace {

TEST(SerialReads, RefuseToShowALockThatCouldNotBeSynced) {
  disk::MemoryFileSystem disk(1);
  FaultyNode life(disk);
  life.run("CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}");
  life.run("CREATE TABLE ks.locks (k int PRIMARY KEY)");
  Session serial = must(library::connect(life.node, {.consistency = Consistency::kSerial}));
  const std::string read = "SELECT k FROM ks.locks WHERE k = 1";
  EXPECT_EQ(must(serial.execute(read)).size(), 0U);

  disk.fails_syncs = true;
  ASSERT_NE(life.refusal_of("INSERT INTO ks.locks (k) VALUES (1) IF NOT EXISTS"), "");
  EXPECT_EQ(life.run(read).size(), 1U);
  EXPECT_FALSE(serial.execute(read));
}

}  // namespace
}  // namespace sibila
