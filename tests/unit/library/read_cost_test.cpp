// Counts the keys that a read visits, which unlike its time is the same on every machine.

#include "unit/library/database.h"

namespace sibila {
namespace {

#ifdef NDEBUG
constexpr int kManyRows = 1'000'000;
#else
constexpr int kManyRows = 20'000;
#endif

/// Whatever the thousands that a test has written and deleted.
constexpr std::uint64_t kFewKeys = 100;
/// Expired rows are skipped by the page, so those that share one with a live row are walked.
constexpr std::uint64_t kKeysOfAPage = store::PageLimits().entries + kFewKeys;

class ReadCost : public testing::Test {
 protected:
  ReadCost() { database_.run("CREATE TABLE ks.t (k int, c int, v int, PRIMARY KEY (k, c))"); }

  void for_each_row(const std::string& cql, int first, int end, int markers) {
    const Prepared statement = must(database_.session().prepare(cql));
    for (int row = first; row < end; ++row) {
      database_.session().submit(statement.bind_all(std::vector<Value>(markers, row)),
                                 [](const Result<Rows>& done) { EXPECT_TRUE(done); });
    }
    must(database_.session().drain());
  }

  std::uint64_t keys_read_for(const std::string& cql, std::size_t rows) {
    const std::uint64_t before = database_.node().replica().keys_read();
    EXPECT_EQ(database_.run(cql).size(), rows) << cql;
    return database_.node().replica().keys_read() - before;
  }
  std::uint64_t keys_read_for_one_row(const std::string& cql) { return keys_read_for(cql, 1); }

  /// A first read may walk what the next ones jump, and have it compacted.
  std::uint64_t keys_read_in_the_end(const std::string& cql) {
    keys_read_for_one_row(cql);
    database_.catch_up();
    return keys_read_for_one_row(cql);
  }

  void flush() { must(database_.node().store().flush()); }

  Database database_;
};

/// The parameter says whether the rows are in a segment by the time that they are deleted.
class ReadCostAfterDeletions : public ReadCost, public testing::WithParamInterface<bool> {};
INSTANTIATE_TEST_SUITE_P(Flushed, ReadCostAfterDeletions, testing::Bool());

TEST_P(ReadCostAfterDeletions, DeletedRowsAreNotWalkedNorRightAfterARestart) {
  for_each_row("INSERT INTO ks.t (k, c) VALUES (0, ?)", 0, 10'001, 1);
  if (GetParam()) flush();
  for_each_row("DELETE FROM ks.t WHERE k = 0 AND c = ?", 0, 10'000, 1);
  EXPECT_LE(keys_read_in_the_end("SELECT * FROM ks.t WHERE k = 0"), kFewKeys);
  database_.restart();
  EXPECT_LE(keys_read_for_one_row("SELECT * FROM ks.t WHERE k = 0"), kFewKeys);
}

TEST_P(ReadCostAfterDeletions, DeletedRowsAndPartitionsAreJumpedInEveryDirection) {
  for_each_row("INSERT INTO ks.t (k, c) VALUES (0, ?)", 0, 4001, 1);
  for_each_row("INSERT INTO ks.t (k, c) VALUES (?, 0)", 1, 2000, 1);
  if (GetParam()) flush();
  for_each_row("DELETE FROM ks.t WHERE k = ?", 1, 2000, 1);
  for (const int first : {0, 2001})
    for_each_row("DELETE FROM ks.t WHERE k = 0 AND c = ?", first, first + 2000, 1);
  for (const char* rest : {"WHERE k = 0", "WHERE k = 0 ORDER BY c DESC", ""})
    EXPECT_LE(keys_read_in_the_end(fmt::format("SELECT * FROM ks.t {}", rest)), kFewKeys) << rest;
  database_.run("INSERT INTO ks.t (k, c) VALUES (0, 1000)");
  EXPECT_EQ(database_.run("SELECT * FROM ks.t").size(), 2U);
}

TEST_F(ReadCost, AQueueInSteadyUseLeavesNoTrail) {
  for (int c = 0; c < 2000; ++c) {
    database_.run(fmt::format("INSERT INTO ks.t (k, c) VALUES (0, {})", c));
    ASSERT_LE(keys_read_for_one_row("SELECT * FROM ks.t WHERE k = 0 LIMIT 1"), kFewKeys) << c;
    database_.run(fmt::format("DELETE FROM ks.t WHERE k = 0 AND c = {}", c));
    ASSERT_TRUE(database_.run("SELECT * FROM ks.t WHERE k = 0").empty());
  }
}

TEST_F(ReadCost, ExpiredRowsAndOldElementsGoBeforeAnyRead) {
  database_.run("CREATE TABLE ks.lists (k int PRIMARY KEY, l list<int>)");
  for_each_row("UPDATE ks.lists SET l = [1] WHERE k = 0", 0, 5000, 0);
  for_each_row("INSERT INTO ks.t (k, c, v) VALUES (0, ?, null) USING TTL 600", 0, 10'000, 1);
  database_.run("INSERT INTO ks.t (k, c) VALUES (0, 10000)");
  database_.clock.advance(std::chrono::seconds(600));
  database_.catch_up();
  EXPECT_LE(keys_read_for_one_row("SELECT * FROM ks.t WHERE k = 0"), kKeysOfAPage);
  EXPECT_LE(keys_read_for_one_row("SELECT * FROM ks.lists WHERE k = 0"), kFewKeys);
}

TEST_F(ReadCost, TheDeadArePurgedOnceTheirGraceHasPassed) {
  const auto has_dead = [this] {
    database_.catch_up();
    return database_.node().replica().size().dead_bytes > 0;
  };
  for_each_row("DELETE FROM ks.t WHERE k = ? AND c = 0", 0, 3000, 1);
  for_each_row("INSERT INTO ks.t (k, c) VALUES (0, ?) USING TTL 1", 1, 3000, 1);
  database_.clock.advance(std::chrono::days(10) - std::chrono::seconds(1));
  EXPECT_TRUE(has_dead());
  database_.clock.advance(std::chrono::seconds(3));
  EXPECT_FALSE(has_dead());
}

TEST_F(ReadCost, ADeletedRangeStaysDeletedAndIsNotWalked) {
  for_each_row("INSERT INTO ks.t (k, c) VALUES (0, ?) USING TIMESTAMP 1", 0, 10'001, 1);
  database_.run("DELETE FROM ks.t WHERE k = 0 AND c < 10000");
  database_.restart();
  database_.run("INSERT INTO ks.t (k, c) VALUES (0, 5) USING TIMESTAMP 2");
  EXPECT_EQ(database_.run("SELECT * FROM ks.t").size(), 1U);
  database_.catch_up();
  EXPECT_LE(keys_read_for_one_row("SELECT * FROM ks.t WHERE k = 0"), kFewKeys);
}

/// If each passed what the earlier ones erased, this would take hours.
TEST_F(ReadCost, OverlappingDeletionsAtEitherEndOfAQueueAreQuick) {
  database_.run(
      "CREATE TABLE ks.newest_first (k int, c int, PRIMARY KEY (k, c)) WITH CLUSTERING ORDER BY (c DESC)");
  for (const std::string table : {"ks.t", "ks.newest_first"}) {
    const int count = table == "ks.t" ? kManyRows : kManyRows / 10;
    for_each_row(fmt::format("BEGIN BATCH INSERT INTO {0} (k, c) VALUES (0, ?); DELETE FROM {0} WHERE k = 0 "
                             "AND c < ?; APPLY BATCH",
                             table),
                 0, count, 2);
    EXPECT_LE(keys_read_for_one_row(fmt::format("SELECT * FROM {} WHERE k = 0", table)), kFewKeys);
  }
}

TEST_F(ReadCost, ExpiredRowsAreWalkedOnce) {
  for_each_row("INSERT INTO ks.t (k, c) VALUES (0, ?) USING TTL 1", 0, 10'000, 1);
  database_.run("INSERT INTO ks.t (k, c) VALUES (0, 10000)");
  database_.clock.advance(std::chrono::seconds(1));
  keys_read_for_one_row("SELECT * FROM ks.t WHERE k = 0");
  EXPECT_LE(keys_read_for_one_row("SELECT * FROM ks.t WHERE k = 0"), kKeysOfAPage);
}

TEST_F(ReadCost, AnIndexedLookupDoesNotGrowWithItsTable) {
  for_each_row("INSERT INTO ks.t (k, c, v) VALUES (?, 0, ?)", 0, 1000, 2);
  database_.run("CREATE INDEX ON ks.t (v) USING 'sai'");
  database_.catch_up();
  const std::array<std::string, 2> lookups{"SELECT * FROM ks.t WHERE v = 500",
                                           "SELECT * FROM ks.t WHERE v > 499 AND v < 501"};
  const std::array few{keys_read_for_one_row(lookups[0]), keys_read_for_one_row(lookups[1])};
  EXPECT_LE(std::ranges::max(few), 5U);
  for_each_row("INSERT INTO ks.t (k, c, v) VALUES (?, 0, ?)", 1000, kManyRows, 2);
  EXPECT_EQ((std::array{keys_read_for_one_row(lookups[0]), keys_read_for_one_row(lookups[1])}), few);
}

TEST_F(ReadCost, StaleEntriesOfAnIndexGoOnceAReadHasMetSome) {
  database_.run("CREATE INDEX ON ks.t (v) USING 'sai'");
  for_each_row("INSERT INTO ks.t (k, c, v) VALUES (0, ?, 1)", 0, 3001, 1);
  for_each_row("UPDATE ks.t SET v = 2 WHERE k = 0 AND c = ?", 0, 3000, 1);
  database_.catch_up();
  keys_read_in_the_end("SELECT * FROM ks.t WHERE v = 1");
  EXPECT_LE(keys_read_for_one_row("SELECT * FROM ks.t WHERE v = 1"), kFewKeys);
}

TEST_F(ReadCost, APageOfAnIndexedReadDoesNotWalkThoseBeforeIt) {
  constexpr std::size_t kMatches = 2000;
  database_.run("CREATE INDEX ON ks.t (v) USING 'sai'");
  for_each_row("INSERT INTO ks.t (k, c, v) VALUES (0, ?, 1)", 0, kMatches, 1);
  database_.catch_up();
  for (const char* cql : {"SELECT * FROM ks.t WHERE v = 1", "SELECT * FROM ks.t WHERE k = 0 AND v = 1"}) {
    const std::uint64_t before = database_.node().replica().keys_read();
    Statement statement(cql);
    statement.options.page_size = 50;
    std::size_t rows = 0;
    do {
      const Rows page = must(database_.session().execute(statement));
      rows += page.size();
      statement.options.paging_state = page.paging_state();
    } while (!statement.options.paging_state.empty());
    EXPECT_EQ(rows, kMatches);
    EXPECT_LE(database_.node().replica().keys_read() - before, 3 * kMatches) << cql;
  }
}

TEST_F(ReadCost, AQueueWithLongKeysLeavesNoTrail) {
  database_.run("CREATE TABLE ks.paths (k int, path text, c int, PRIMARY KEY (k, path, c))");
  const std::string path(2000, 'p');
  for_each_row("INSERT INTO ks.paths (k, path, c) VALUES (0, '" + path + "', ?)", 0, 501, 1);
  for_each_row("DELETE FROM ks.paths WHERE k = 0 AND path = '" + path + "' AND c = ?", 0, 500, 1);
  keys_read_for_one_row("SELECT c FROM ks.paths WHERE k = 0");
  EXPECT_LE(keys_read_for_one_row("SELECT c FROM ks.paths WHERE k = 0"), kFewKeys);
}

TEST_F(ReadCost, ARangeOfAnIndexWithALimitReadsLittleWhetherFewRowsMatchOrMany) {
  constexpr int kTableRows = 20'000;
  database_.run("CREATE INDEX ON ks.t (v) USING 'sai'");
  for_each_row("INSERT INTO ks.t (k, c, v) VALUES (?, 0, ?)", 0, kTableRows, 2);
  database_.catch_up();
  for (const int matches : {20, 500, kTableRows / 2, kTableRows}) {
    const std::string query =
        fmt::format("SELECT * FROM ks.t WHERE v > {} LIMIT 10", kTableRows - 1 - matches);
    EXPECT_LT(keys_read_for(query, 10), kTableRows / 5) << query;
  }
}

TEST_F(ReadCost, AColumnOrAnElementIsReadWithoutTheLargeMapBesideIt) {
  database_.run("CREATE TABLE ks.maps (k int PRIMARY KEY, name text, m map<int, int>)");
  database_.run("INSERT INTO ks.maps (k, name) VALUES (0, 'a')");
  for_each_row("UPDATE ks.maps SET m[?] = 1 WHERE k = 0", 0, 5000, 1);
  for (const bool is_flushed : {false, true}) {
    if (is_flushed) flush();
    for (const char* selected : {"name", "m[5]", "name, m[4000]"})
      EXPECT_LE(keys_read_for_one_row(fmt::format("SELECT {} FROM ks.maps WHERE k = 0", selected)), kFewKeys)
          << selected;
    EXPECT_GE(keys_read_for_one_row("SELECT m FROM ks.maps WHERE k = 0"), 5000U);
  }
}

TEST_F(ReadCost, AListThatIsOverwrittenAndReadAllTheTimeLeavesNoTrail) {
  database_.run("CREATE TABLE ks.lists (k int PRIMARY KEY, l list<int>)");
  for (int round = 0; round < 3000; ++round) {
    database_.run("UPDATE ks.lists SET l = [1, 2, 3] WHERE k = 0");
    ASSERT_LE(keys_read_for_one_row("SELECT * FROM ks.lists WHERE k = 0"), kFewKeys) << round;
  }
}

}  // namespace
}  // namespace sibila
