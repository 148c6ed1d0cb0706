#include "unit/cluster/scenario.h"

namespace sibila::simulation {
namespace {

using SerialScans = Scenario;

TEST_F(SerialScans, ReadAQuorum) {
  form(3);
  run_only_on({1, 2}, "INSERT INTO t (k, c, a) VALUES (1, 1, 5)");
  for (const Consistency level : {kSerial, kLocalSerial})
    EXPECT_EQ(run("SELECT a FROM t", level), (Table{{5}}));
  world[1].crash();
  world[2].crash();
  world.run_for(1s);
  EXPECT_EQ(world.execute(world[0], "SELECT a FROM t", kSerial).error().code, ErrorCode::kUnavailable);
}

class LoneNode : public testing::TestWithParam<replica::SyncMode> {
 protected:
  LoneNode() {
    run("CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}");
    run("CREATE TABLE locks (k int PRIMARY KEY, holder int)");
  }

  Table run(const std::string& cql, Consistency level = kOne) {
    return world.execute(machine, cql, level).value();
  }

  /// Runs `cql` just behind `write`, and cuts the power as soon as it is answered.
  Table answer_before_power_cut(const std::string& write, const std::string& cql, Consistency level) {
    std::optional<Table> answer;
    world.submit(machine, write, kOne, [](const Result<Table>&) {});
    world.submit(machine, cql, level, [&](Result<Table> rows) {
      answer = std::move(rows).value();
      machine.crash();
    });
    world.run_until([&] { return answer.has_value(); });
    machine.start();
    return answer.value();
  }

  const std::string take_lock = "INSERT INTO locks (k, holder) VALUES (1, 7) IF NOT EXISTS";
  const std::string read_lock = "SELECT holder FROM locks WHERE k = 1";
  World world{1};
  Machine& machine = world.add_lone_machine(GetParam());
};
INSTANTIATE_TEST_SUITE_P(SyncModes, LoneNode,
                         testing::Values(replica::SyncMode::kAlways, replica::SyncMode::kPeriodic));

TEST_P(LoneNode, APlainReadMayShowALockThatAPowerCutUndoes) {
  EXPECT_EQ(answer_before_power_cut(take_lock, read_lock, kOne), (Table{{7}}));
  EXPECT_EQ(run(read_lock), Table());
}

TEST_P(LoneNode, ALockThatASerialReadShowsOutlivesAPowerCut) {
  EXPECT_EQ(answer_before_power_cut(take_lock, read_lock, kSerial), (Table{{7}}));
  EXPECT_EQ(run(read_lock), (Table{{7}}));
}

TEST_P(LoneNode, ALockThatAFailedConditionShowsOutlivesAPowerCut) {
  EXPECT_EQ(answer_before_power_cut(take_lock, "DELETE FROM locks WHERE k = 1 IF holder = 8", kOne),
            (Table{{0, 7}}));
  EXPECT_EQ(run(read_lock), (Table{{7}}));
}

TEST_P(LoneNode, ATableThatASerialScanShowsEmptyStaysSo) {
  run(take_lock);
  run(read_lock, kSerial);
  EXPECT_EQ(answer_before_power_cut("TRUNCATE locks", "SELECT holder FROM locks", kLocalSerial), Table());
  EXPECT_EQ(run(read_lock), Table());
}

TEST_P(LoneNode, ASerialReadMakesNoSyncWhenAllIsSynced) {
  run(take_lock);
  run(read_lock, kSerial);
  machine.disk->files().cut_power_at_next_sync();
  EXPECT_EQ(run(read_lock, kSerial), (Table{{7}}));
}

}  // namespace
}  // namespace sibila::simulation
