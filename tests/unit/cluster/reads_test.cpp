#include "unit/cluster/scenario.h"

namespace sibila::simulation {
namespace {

using Reads = Scenario;
constexpr std::nullopt_t kNull = std::nullopt;

TEST_F(Reads, AnExpiredCellHidesAnOlderOneElsewhere) {
  form(3);
  run_only_on({0}, "UPDATE t USING TIMESTAMP 20 AND TTL 1 SET a = 2 WHERE k = 1 AND c = 1");
  run_only_on({1}, "UPDATE t USING TIMESTAMP 10 SET a = 1, b = 1 WHERE k = 1 AND c = 1");
  world.run_for(3s);
  world[0].maintain();
  EXPECT_EQ(live_keys(0), 0U);
  EXPECT_EQ(run("SELECT a, b FROM t WHERE k = 1"), (Table{{kNull, 1}}));
}

TEST_F(Reads, TheLimitComesAfterTheMerge) {
  form(3);
  for (const int c : {1, 2}) run(fmt::format("INSERT INTO t (k, c) VALUES (1, {})", c));
  run_only_on({0}, "INSERT INTO t (k, c) VALUES (1, 3)");
  run_only_on({1},
              "BEGIN BATCH DELETE FROM t WHERE k = 1 AND c <= 2; INSERT INTO t (k, c) VALUES (1, 4); INSERT "
              "INTO t (k, c) VALUES (1, 5); APPLY BATCH");
  EXPECT_EQ(run("SELECT c FROM t WHERE k = 1 LIMIT 2"), (Table{{3}, {4}}));
  EXPECT_EQ(run("SELECT c FROM t WHERE k = 1 AND c < 5 ORDER BY c DESC LIMIT 3"), (Table{{4}, {3}}));
}

TEST_F(Reads, TheFilterComesAfterTheMerge) {
  form(3);
  run("CREATE INDEX ON t (a)");
  run("INSERT INTO t (k, c, a) VALUES (1, 1, 1)");
  run_only_on({1}, "UPDATE t SET a = 2 WHERE k = 1 AND c = 1");
  run_only_on({2}, "UPDATE t SET b = 3 WHERE k = 1 AND c = 1");
  run_only_on({0}, "UPDATE t SET s = 4 WHERE k = 1");
  EXPECT_EQ(run("SELECT c FROM t WHERE a = 1"), Table());
  EXPECT_EQ(run("SELECT c FROM t WHERE a = 2 AND b = 3 AND s = 4 ALLOW FILTERING"), (Table{{1}}));
}

TEST_F(Reads, ACounterIsFilteredByItsWholeSum) {
  form(3);
  run("CREATE TABLE counters (k int PRIMARY KEY, n counter)");
  run_only_on({0}, "UPDATE counters SET n = n + 2 WHERE k = 1");
  run_only_on({1}, "UPDATE counters SET n = n + 3 WHERE k = 1");
  EXPECT_EQ(run("SELECT k FROM counters WHERE n = 5 ALLOW FILTERING"), (Table{{1}}));
}

TEST_F(Reads, ConditionalAppendsKeepTheirOrderWhateverTheClocks) {
  form(3);
  run("CREATE TABLE lists (k int PRIMARY KEY, l list<int>)");
  run("INSERT INTO lists (k) VALUES (1)");
  world[0].clock_error = 5s;
  for (const std::size_t at : {0, 1})
    run(fmt::format("UPDATE lists SET l = l + [{}] WHERE k = 1 IF EXISTS", at), kQuorum, at);
  EXPECT_EQ(run("UPDATE lists SET l = [] WHERE k = 1 IF l = [0, 1]").at(0).at(0), 1);
}

TEST_F(Reads, ASerialReadNeverSeesHalfOfAConditionalBatch) {
  form(3);
  run("INSERT INTO t (k, c, a) VALUES (1, 2, 0)");
  run_only_on({0}, "INSERT INTO t (k, c, a) VALUES (1, 1, 0)");
  // The batch commits between the read of the rows and the fetch of the one in dispute.
  std::vector<std::pair<std::size_t, Bytes>> held;
  world.filter = [&](std::size_t from, std::size_t to, const cluster::wire::Envelope& message) {
    if (from != 0 || message.kind() != cluster::wire::FETCH || message.is_reply()) return false;
    return held.emplace_back(to, message.SerializeAsString()), true;
  };
  Table seen;
  world.submit(world[0], "SELECT a FROM t WHERE k = 1", kSerial,
               [&](const Result<Table>& rows) { seen = rows.value(); });
  ASSERT_TRUE(world.run_until([&] { return !held.empty(); }));
  world.filter = nullptr;
  run("BEGIN BATCH UPDATE t SET a = 1 WHERE k = 1 AND c = 1; UPDATE t SET a = 1 WHERE k = 1 AND c = 2 IF a = "
      "0; APPLY BATCH",
      kAll, 1);
  for (const auto& [to, message] : held) world[to].receive(message);
  world.run_for(1s);
  EXPECT_EQ(seen, (Table{{1}, {1}}));
}

TEST_F(Reads, StaticsStandInForRowsThatAnotherReplicaDeleted) {
  form(3);
  run_only_on({0}, "INSERT INTO t (k, c, s) VALUES (1, 1, 7)");
  run_only_on({1}, "DELETE FROM t WHERE k = 1 AND c = 1");
  EXPECT_EQ(run("SELECT c, s FROM t"), (Table{{kNull, 7}}));
  EXPECT_EQ(run("SELECT DISTINCT k FROM t"), (Table{{1}}));
}

TEST_F(Reads, TheIndexOfAStaticServesEveryLevel) {
  form(3);
  run("CREATE INDEX ON t (s)");
  for (int k = 0; k < 40; ++k) {
    fill_wide(k, 50);
    run(fmt::format("UPDATE t SET s = {} WHERE k = {}", k % 20, k));
  }
  // Neither replica has a row that passes, and one has a static that no longer does.
  run_only_on({0}, "UPDATE t SET s = 7 WHERE k IN (100, 101)");
  run_only_on({1}, "INSERT INTO t (k, c) VALUES (100, 1)");
  run_only_on({2}, "UPDATE t SET s = 8 WHERE k = 27");
  for (Machine& machine : world.machines) ASSERT_TRUE(machine.replica->catch_up());

  const std::uint64_t before = world[0].replica->keys_read();
  const Table rows = run("SELECT k, c FROM t WHERE s = 7");
  EXPECT_LT(world[0].replica->keys_read() - before, 200U);
  EXPECT_EQ(rows.size(), 52U);
  EXPECT_THAT(rows, testing::IsSupersetOf(Table{{100, 1}, {101, kNull}, {7, 49}}));
  for (const int page_size : {1, 7, 50}) {
    world.page_size = page_size;
    EXPECT_EQ(run("SELECT k, c FROM t WHERE s = 7"), rows);
  }
}

TEST_F(Reads, EqualWriteTimesResolveAlikeEverywhere) {
  form(3);
  const std::array<std::string, 3> versions{"UPDATE t USING TIMESTAMP 5 SET a = 9",
                                            "UPDATE t USING TIMESTAMP 5 AND TTL 9999 SET a = 1",
                                            "UPDATE t USING TIMESTAMP 5 SET a = null"};
  for (std::size_t row = 0; row < 3; ++row) {
    run_only_on({0}, fmt::format("UPDATE t USING TIMESTAMP 5 SET a = 5, b = 0 WHERE k = 1 AND c = {}", row));
    run_only_on({1}, fmt::format("{} WHERE k = 1 AND c = {}", versions[row], row));
  }
  const Table winners{{9}, {1}, {kNull}};
  EXPECT_EQ(run("SELECT a FROM t"), winners);
  ASSERT_TRUE(world.repair());
  for (const std::size_t at : {0, 1, 2}) EXPECT_EQ(run("SELECT a FROM t", kOne, at), winners);
}

TEST_F(Reads, AReadRepairsBeforeItRepliesAndCarriesRangeDeletions) {
  settings = {.hint_bytes = 0};
  form(3);
  for (int c = 0; c < 9; ++c) run(fmt::format("INSERT INTO t (k, c) VALUES (1, {})", c));
  run_only_on({0, 1}, "DELETE FROM t WHERE k = 1 AND c > 0");
  EXPECT_EQ(live_keys(2), 9U);
  EXPECT_EQ(run("SELECT c FROM t WHERE k = 1 AND c = 5"), Table());
  EXPECT_EQ(live_keys(2), 1U);
}

TEST_F(Reads, RepairTheSpellingOfAKeySoThatASerialReadEnds) {
  form(3);
  run("CREATE TABLE u (k int, c decimal, s set<int>, PRIMARY KEY (k, c))");
  run("UPDATE u SET s = s + {1} WHERE k = 1 AND c = 1.0");
  run_only_on({0}, "UPDATE u SET s = s + {2} WHERE k = 1 AND c = 1.00");
  EXPECT_EQ(run("SELECT collection_count(s) FROM u WHERE k = 1", kSerial), (Table{{2}}));
}

TEST_F(Reads, ASlowReplicaIsHedgedAround) {
  form(3);
  fill(20);
  world[1].paused_until = world.now + 10s;
  const Duration start = world.now;
  for (int k = 0; k < 20; ++k)
    EXPECT_EQ(run(fmt::format("SELECT a FROM t WHERE k = {}", k), kQuorum), (Table{{k}}));
  EXPECT_LT(world.now - start, 1s);
}

TEST_F(Reads, ARowThatLivesByDifferentUnselectedCellsIsDead) {
  form(3);
  run("CREATE TABLE u (k int PRIMARY KEY, a int, b int, name int, m map<int, int>)");
  const auto write_only_on = [&](std::size_t at, const std::string& live, const std::string& dead, int k) {
    run_only_on({at}, fmt::format("BEGIN BATCH UPDATE u USING TIMESTAMP 1 SET {0} = 0 WHERE k = {2}; "
                                  "DELETE {1} FROM u USING TIMESTAMP 2 WHERE k = {2}; APPLY BATCH",
                                  live, dead, k));
  };
  for (const auto& [k, x, y] : {std::tuple(1, "a", "b"), std::tuple(2, "m[1]", "m[2]")}) {
    write_only_on(0, x, y, k);
    for (const std::size_t at : {1, 2}) write_only_on(at, y, x, k);
  }
  for (const char* selected : {"k", "name", "m[5]"})
    EXPECT_EQ(run(fmt::format("SELECT {} FROM u", selected)), Table()) << selected;
  EXPECT_EQ(run("UPDATE u SET name = 1 WHERE k = 2 IF EXISTS").at(0).at(0), 0);
}

TEST_F(Reads, ReplicasSendOnlyTheElementsThatAreSelected) {
  form(4);
  // A coordinator that had the row would be sent only digests.
  run("INSERT INTO t (k, c) VALUES (1, 1)");
  std::size_t outsider = 0;
  while (live_keys(outsider) > 0) ++outsider;
  run("CREATE TABLE u (k int PRIMARY KEY, name int, m map<int, int>)");
  constexpr std::uint64_t kElements = 2000;
  std::string entries = "0: 0";
  for (std::uint64_t i = 1; i < kElements; ++i) entries += fmt::format(", {0}: {0}", i);
  run(fmt::format("INSERT INTO u (k, name, m) VALUES (1, 7, {{{}}})", entries));
  const auto bytes_for = [&](const std::string& cql, Consistency level, const Table& expected) {
    const std::uint64_t before = world.bytes_sent;
    EXPECT_EQ(run(cql, level, outsider), expected) << cql;
    return world.bytes_sent - before;
  };
  EXPECT_GT(bytes_for("SELECT collection_count(m) FROM u WHERE k = 1", kAll, {{kElements}}), 20 * kElements);
  for (const Consistency level : {kAll, kSerial}) {
    EXPECT_LT(bytes_for("SELECT name FROM u WHERE k = 1", level, {{7}}), 2 * kElements);
    EXPECT_LT(bytes_for("SELECT m[5], m[-1] FROM u WHERE k = 1", level, {{5, kNull}}), 2 * kElements);
  }
}

TEST_F(Reads, OneReplicaSendsRowsAndTheOthersDigestsUnlessTheyDiffer) {
  form(3);
  fill_wide(1, 200);
  std::size_t rows_bytes = 0;
  watch<cluster::wire::Rows>(cluster::wire::READ, true,
                             [&](const cluster::wire::Rows& reply) { rows_bytes += reply.rows().size(); });
  EXPECT_EQ(run("SELECT sum(a) FROM t WHERE k = 1"), (Table{{200}}));
  EXPECT_EQ(rows_bytes, 0U) << "the coordinator has the rows itself";
  run_only_on({1}, "UPDATE t SET a = 3 WHERE k = 1 AND c = 150");
  EXPECT_EQ(run("SELECT sum(a) FROM t WHERE k = 1"), (Table{{202}}));
  run_only_on({2}, "INSERT INTO t (k, c, a) VALUES (1, 200, 5)");
  EXPECT_EQ(run("SELECT sum(a) FROM t WHERE k = 1"), (Table{{207}}));
  run_only_on({2}, "DELETE FROM t WHERE k = 1 AND c >= 199");
  EXPECT_EQ(run("SELECT sum(a) FROM t WHERE k = 1"), (Table{{201}}));
}

TEST_F(Reads, PartitionsAndRangesAreReadSideBySideAndComeInOrder) {
  form(6);
  fill(64);
  Table in_order;
  std::string keys;
  for (std::int64_t k = 0; k < 64; ++k) {
    in_order.push_back({k});
    keys += fmt::format("{}{}", k == 0 ? "" : ", ", k);
  }
  // A trip takes up to 4 ms, and there are 64 partitions and over 80 ranges.
  const Duration start = world.now;
  EXPECT_EQ(run("SELECT a FROM t WHERE k IN (" + keys + ")"), in_order);
  EXPECT_LT(world.now - start, 20ms);
  std::ranges::sort(in_order, {},
                    [](const auto& row) { return ring::token_of(big_endian(static_cast<int>(*row[0]))); });
  EXPECT_EQ(run("SELECT a FROM t"), in_order);
  EXPECT_LT(world.now - start, 70ms);
}

TEST_F(Reads, LargeRowsAreNotSentAheadOfTheirTurn) {
  form(3);
  run("CREATE TABLE u (k int PRIMARY KEY, v text)");
  for (int k = 0; k < 8; ++k)
    run(fmt::format("INSERT INTO u (k, v) VALUES ({}, '{}')", k, Bytes(50'000, 'x')));
  std::size_t withheld = 0;
  watch<cluster::wire::Rows>(cluster::wire::READ, true, [&](const cluster::wire::Rows& reply) {
    withheld += reply.is_withheld() ? 1 : 0;
  });
  EXPECT_EQ(run("SELECT count(v) FROM u WHERE k IN (0, 1, 2, 3, 4, 5, 6, 7)"), (Table{{8}}));
  EXPECT_EQ(withheld, 2 * 7U);
}

/// Whatever part of the writes each replica has had, together they read as one that has had them all.
TEST_F(Reads, ScatteredWritesReadAsGatheredOnes) {
  form(3);
  for (const char* table : {"scattered", "gathered"})
    run(fmt::format(
        "CREATE TABLE {} (k int, c int, a int, m map<int, int>, s int STATIC, PRIMARY KEY (k, c))", table));
  run("CREATE INDEX ON scattered (s)");
  const std::array writes{"INSERT INTO {0} (k, c, a) VALUES ({2}, {3}, {4}) USING TIMESTAMP {1}",
                          "UPDATE {0} USING TIMESTAMP {1} AND TTL 2 SET a = {4} WHERE k = {2} AND c = {3}",
                          "UPDATE {0} USING TIMESTAMP {1} SET m[{4}] = {1} WHERE k = {2} AND c = {3}",
                          "UPDATE {0} USING TIMESTAMP {1} SET m = {{{4}: 0}} WHERE k = {2} AND c = {3}",
                          "UPDATE {0} USING TIMESTAMP {1} SET s = {4} WHERE k = {2}",
                          "DELETE a, m[{4}] FROM {0} USING TIMESTAMP {1} WHERE k = {2} AND c = {3}",
                          "DELETE FROM {0} USING TIMESTAMP {1} WHERE k = {2} AND c >= {3} AND c <= {4}",
                          "DELETE s FROM {0} USING TIMESTAMP {1} WHERE k = {2}"};
  const std::array reads{"SELECT k, c, a, s, m[0], m[1], m[2] FROM {0} LIMIT {1}",
                         "SELECT k, c, m[1] FROM {0} LIMIT {1}",
                         "SELECT DISTINCT k, s FROM {0} LIMIT {1}",
                         "SELECT k, c FROM {0} PER PARTITION LIMIT 1 LIMIT {1}",
                         "SELECT c, a FROM {0} WHERE k = {1} ORDER BY c DESC LIMIT 2",
                         "SELECT k, c FROM {0} WHERE k IN (1, 2, {1}) LIMIT {1}",
                         "SELECT k, c FROM {0} WHERE m CONTAINS KEY 1 AND a > 0 LIMIT {1} ALLOW FILTERING",
                         "SELECT k, c FROM {0} WHERE s = 1 LIMIT {1} ALLOW FILTERING"};
  for (int round = 0; round < 4; ++round) {
    for (int i = 0; i < 30; ++i) {
      const auto write = fmt::runtime(writes[world.pick(writes.size())]);
      const std::array values{1 + world.pick(30), world.pick(6), world.pick(3), world.pick(3)};
      run(fmt::format(write, "gathered", values[0], values[1], values[2], values[3]));
      run_only_on({world.pick(3)},
                  fmt::format(write, "scattered", values[0], values[1], values[2], values[3]));
      world.run_for(3s);
      world[world.pick(3)].maintain();
    }
    for (const char* read : reads) {
      for (const int number : {1, 3, 5, 99})
        ASSERT_EQ(run(fmt::format(fmt::runtime(read), "scattered", number)),
                  run(fmt::format(fmt::runtime(read), "gathered", number)))
            << read;
    }
  }
  ASSERT_TRUE(world.repair());
  for (const std::size_t at : {0, 1, 2})
    EXPECT_EQ(run(fmt::format(fmt::runtime(reads[0]), "scattered", 99), kOne, at),
              run(fmt::format(fmt::runtime(reads[0]), "gathered", 99)));
}

}  // namespace
}  // namespace sibila::simulation
