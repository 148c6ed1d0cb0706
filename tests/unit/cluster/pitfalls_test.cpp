// Faults that other databases of this kind have shipped. C-n is Apache Cassandra's ticket CASSANDRA-n.
#include "unit/cluster/scenario.h"

namespace sibila::simulation {
namespace {

using Pitfalls = Scenario;

// C-11733, C-14513, C-14672, C-14803
TEST_F(Pitfalls, RangeDeletionsHideTheSameRowsInBothDirections) {
  form(3);
  for (int c = 0; c < 10; ++c) run(fmt::format("INSERT INTO t (k, c) VALUES (1, {})", c));
  run_only_on({1}, "DELETE FROM t WHERE k = 1 AND c > 1 AND c <= 5");
  run_only_on({2}, "DELETE FROM t WHERE k = 1 AND c >= 4 AND c < 8");
  run_only_on({0}, "INSERT INTO t (k, c) VALUES (1, 4)");
  EXPECT_EQ(run("SELECT c FROM t WHERE k = 1"), (Table{{0}, {1}, {4}, {8}, {9}}));
  EXPECT_EQ(run("SELECT c FROM t WHERE k = 1 ORDER BY c DESC"), (Table{{9}, {8}, {4}, {1}, {0}}));
  EXPECT_EQ(run("SELECT c FROM t WHERE k = 1 AND c < 7 AND c > 0 ORDER BY c DESC"), (Table{{4}, {1}}));
}

// C-10354, C-10381, C-11208, C-12107
TEST_F(Pitfalls, NoRowIsLostOrRepeatedAtAPagesEdge) {
  form(3);
  for (std::size_t k = 0; k < 6; ++k) {
    run_only_on({k % 3}, fmt::format("UPDATE t SET s = {0} WHERE k = {0}", k));
    for (std::size_t c = 0; c < k % 4; ++c) run(fmt::format("INSERT INTO t (k, c) VALUES ({}, {})", k, c));
  }
  run_only_on({1}, "DELETE FROM t WHERE k IN (1, 3) AND c = 0");
  for (const auto& [read, rows] : std::map<std::string, std::size_t>{
           {"SELECT k, c, s FROM t", 8},
           {"SELECT DISTINCT k, s FROM t", 6},
           {"SELECT DISTINCT k, s FROM t WHERE k IN (0, 1, 3, 9)", 3},
           {"SELECT k, c, s FROM t WHERE k IN (1, 2, 3, 4) AND c IN (0, 2)", 2},
           {"SELECT k, c FROM t PER PARTITION LIMIT 1 LIMIT 5", 5}}) {
    world.page_size = 0;
    const Table whole = run(read);
    EXPECT_EQ(whole.size(), rows) << read;
    for (world.page_size = 1; world.page_size < 4; ++world.page_size) EXPECT_EQ(run(read), whole) << read;
  }
}

// C-12090
TEST_F(Pitfalls, EqualDataHasEqualDigestsWhoeverHasCompacted) {
  form(3);
  run("ALTER TABLE t WITH gc_grace_seconds = 9999");
  for (int c = 0; c < 300; ++c) run(fmt::format("INSERT INTO t (k, c, a) VALUES (1, {}, 1)", c));
  flush();
  run("DELETE FROM t WHERE k = 1 AND c > 5");
  run("INSERT INTO t (k, c, a) VALUES (2, 1, 1) USING TTL 1");
  world.run_for(3s);
  world[0].maintain();
  ASSERT_LT(rows_in_segments(0), rows_in_segments(1));
  std::size_t differences = 0;
  world.filter = [&](std::size_t, std::size_t, const cluster::wire::Envelope& message) {
    if (message.kind() == cluster::wire::COMPARE && message.is_reply())
      differences += cluster::parse<cluster::wire::Difference>(message.body())->is_same() ? 0 : 1;
    return false;
  };
  ASSERT_TRUE(world.repair());
  EXPECT_EQ(differences, 0U);
}

// C-12127
TEST_F(Pitfalls, AnEmptyValueComesLastInADescendingColumn) {
  form(3);
  run("CREATE TABLE d (k int, c blob, a int, PRIMARY KEY (k, c)) WITH CLUSTERING ORDER BY (c DESC)");
  const std::array values{"0x", "0x00", "0xff"};
  for (const std::size_t i : {0, 1, 2})
    run_only_on({i}, fmt::format("INSERT INTO d (k, c, a) VALUES (1, {}, {})", values[i], i));
  EXPECT_EQ(run("SELECT a FROM d WHERE k = 1"), (Table{{2}, {1}, {0}}));
}

// C-13004
TEST_F(Pitfalls, AChangeOfSchemaThatRacesReadsCorruptsNoRow) {
  settings = {.hint_bytes = 0};
  form(3);
  run_only_on({1}, "INSERT INTO t (k, c, a, b) VALUES (1, 1, 2, 3)");
  int answered = 0;
  for (int i = 0; i < 40; ++i) {
    const std::string change = i % 2 == 0 ? fmt::format("ADD a{} bigint", i) : fmt::format("DROP a{}", i - 1);
    for (std::size_t at = 0; at < 3; ++at) {
      world.after(world.up_to(10ms), [&, at] {
        world.submit(world[at], "SELECT a, b FROM t WHERE k = 1", kAll, [&](const Result<Table>& rows) {
          EXPECT_EQ(rows.value(), (Table{{2, 3}}));
          ++answered;
        });
      });
    }
    run("ALTER TABLE t " + change, kOne, world.pick(3));
  }
  world.run_for(1s);
  EXPECT_EQ(answered, 120);
  for (const std::size_t at : {0, 1, 2}) EXPECT_EQ(run("SELECT a, b FROM t", kOne, at), (Table{{2, 3}}));
}

// C-14092
TEST_F(Pitfalls, ATtlThatEndsAfter2038KeepsItsRow) {
  form(3);
  run_only_on({0}, "INSERT INTO t (k, c, a) VALUES (1, 1, 1) USING TTL 630720000");
  purge();
  for (const std::size_t at : {0, 1, 2})
    EXPECT_GT(run("SELECT ttl(a) FROM t", kOne, at).at(0).at(0), 630'719'000);
}

// C-6012, C-6013, C-6023
TEST_F(Pitfalls, RivalConditionalInsertsChooseOneValue) {
  form(3);
  world.loss = world.duplication = 0.1;
  std::map<int, std::vector<std::int64_t>> winners;
  for (int k = 0; k < 40; ++k) {
    for (const std::int64_t at : {0, 1, 2}) {
      world.submit(world[at], fmt::format("INSERT INTO t (k, c, a) VALUES ({}, 0, {}) IF NOT EXISTS", k, at),
                   kQuorum, [&, k, at](const Result<Table>& rows) {
                     if (rows && rows->at(0).at(0) == 1) winners[k].push_back(at);
                   });
    }
  }
  world.run_for(20s);
  world.loss = 0;
  calm();
  EXPECT_GT(winners.size(), 20U);
  for (const auto& [k, won] : winners) {
    ASSERT_EQ(won.size(), 1U);
    EXPECT_EQ(run(fmt::format("SELECT a FROM t WHERE k = {}", k), kSerial), (Table{{won[0]}}));
  }
}

// Jepsen on Cassandra 2.0
TEST_F(Pitfalls, TwoWritesOfOneInstantDoNotMixTheirCells) {
  form(3);
  for (const char* values : {"1, 2", "2, 1"}) {
    world.submit(world[0], fmt::format("INSERT INTO t (k, c, a, b) VALUES (1, 1, {})", values), kAll,
                 [](const Result<Table>& done) { EXPECT_TRUE(done); });
  }
  world.run_for(1s);
  EXPECT_EQ(run("SELECT a, b FROM t"), (Table{{2, 1}}));
}

// Jepsen on Cassandra 2.0
TEST_F(Pitfalls, ACounterDoesNotDriftInAPartition) {
  settings = {};
  form(3);
  run("CREATE TABLE counters (k int PRIMARY KEY, n counter)");
  world.isolate(2);
  world.duplication = 0.5;
  for (std::size_t i = 0; i < 60; ++i, world.run_for(100ms))
    run("UPDATE counters SET n = n + 1 WHERE k = 1", kOne, i % 3);
  world.cuts.clear();
  ASSERT_TRUE(world.repair());
  for (const std::size_t at : {0, 1, 2}) EXPECT_EQ(run("SELECT n FROM counters", kOne, at), (Table{{60}}));
}

// Jepsen on ScyllaDB 4.2
TEST_F(Pitfalls, ConditionalWritesKeepOneHistoryWhileMembersChange) {
  form(3, 1);
  std::array<std::int64_t, 8> values{};
  for (std::size_t k = 0; k < values.size(); ++k)
    run(fmt::format("INSERT INTO t (k, c, a) VALUES ({}, 0, 0) IF NOT EXISTS", k));
  for (std::size_t i = 0; i < 300; ++i) {
    if (i % 50 == 0) world.add_machine(settings);
    const std::size_t k = world.pick(values.size());
    // The second is refused, and must never be read.
    for (const std::int64_t applied : {1, 0}) {
      ASSERT_EQ(run(fmt::format("UPDATE t SET a = {} WHERE k = {} AND c = 0 IF a = {}",
                                values[k] + 2 - applied, k, values[k]),
                    kQuorum, world.pick(3))
                    .at(0)
                    .at(0),
                applied);
    }
    ++values[k];
  }
  calm();
  for (std::size_t k = 0; k < values.size(); ++k)
    EXPECT_EQ(run(fmt::format("SELECT a FROM t WHERE k = {}", k), kSerial, 8), (Table{{values[k]}}));
}

TEST_F(Pitfalls, ACompactionSparesANewerWriteToTheRowsThatItRemoves) {
  form(3);
  for (int c = 0; c < 400; ++c) run(fmt::format("INSERT INTO t (k, c, a, b) VALUES (1, {}, 1, 1)", c));
  flush();
  run("DELETE FROM t WHERE k = 1");
  ASSERT_GT(rows_in_segments(0), 100U);
  run("UPDATE t SET a = 2 WHERE k = 1 AND c = 399");
  for (const std::size_t at : {0, 1, 2}) {
    world[at].maintain();
    EXPECT_EQ(run("SELECT c, a, b FROM t", kOne, at), (Table{{399, 2, std::nullopt}}));
  }
}

}  // namespace
}  // namespace sibila::simulation
