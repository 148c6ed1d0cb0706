// Rows that are read in batches against the same rows read one at a time, as those of a table with a dropped
// column are. Every page must have the same bytes, and the same paging state.

#include <random>

#include <fmt/format.h>

#include "session/access.h"
#include "unit/library/database.h"
#include "unit/support/tiny_limits.h"

namespace sibila {
namespace {

constexpr store::Limits kSmallPages{
    .memtable = 64 << 10, .pages = {.entries = 20, .entries_of_large_partition = 8, .large_value = 200}};

class TwinTables {
 public:
  explicit TwinTables(unsigned seed)
      : random_(seed),
        database_(among<std::optional<store::Limits>>({std::nullopt, kSmallPages, kTinyLimits})) {
    run_on_both(
        fmt::format("CREATE TABLE @ (k int, part text, a bigint, b text, s int STATIC, v int, d double, t "
                    "text, PRIMARY KEY "
                    "((k, part), a, b)) WITH CLUSTERING ORDER BY (a {}, b {})",
                    among({"ASC", "DESC"}), among({"ASC", "DESC"})));
    database_.run("ALTER TABLE ks.by_row ADD gone int");
    database_.run("ALTER TABLE ks.by_row DROP gone");
  }

  void write() {
    const std::string key = partition();
    const std::string row = fmt::format("{} AND a = {} AND b = {}", key, below(kRows), text_of_b());
    const std::string time = fmt::format("USING TIMESTAMP {}", ++time_ - below(3) * below(200));
    const int first = below(kRows);
    switch (below(12)) {
      case 0:
        return run_on_both(
            fmt::format("UPDATE @ {} AND TTL {} SET v = {} WHERE {}", time, ttl(), below(9), row));
      case 1:
        return run_on_both(
            fmt::format("UPDATE @ {} AND TTL {} SET s = {} WHERE {}", time, ttl(), below(9), key));
      case 2:
        return run_on_both(fmt::format("DELETE {} FROM @ {} WHERE {}", among({"", "v", "d, t"}), time, row));
      case 3:
        return run_on_both(fmt::format("DELETE FROM @ {} WHERE {} AND a >= {} AND a < {}", time, key, first,
                                       first + below(20)));
      case 4: return database_.clock.advance(std::chrono::seconds(3));
      case 5: return must(database_.node().store().flush());
      case 6: return below(3) == 0 ? database_.compact() : void();
      default: return insert_rows(first, time);
    }
  }

  /// Gives how many rows it has compared.
  std::size_t compare_a_read() {
    const std::string cql = random_select();
    const int page_size = among({1000, 1000, 130, 17, 5});
    const Pages expected = read(cql, "ks.by_row", page_size);
    EXPECT_TRUE(read(cql, "ks.by_batch", page_size) == expected) << cql << ", in pages of " << page_size;
    return rows_read_;
  }

 private:
  using Pages = std::vector<std::pair<Bytes, Bytes>>;
  static constexpr int kRows = 200;

  int below(int end) { return static_cast<int>(random_() % static_cast<unsigned>(end)); }
  template <typename T>
  T among(std::initializer_list<T> choices) {
    return choices.begin()[below(static_cast<int>(choices.size()))];
  }

  std::string partition() { return fmt::format("k = {} AND part = 'the same for all'", below(3)); }
  std::string text_of_b() { return among({"'x'", "'x'", "'x'", "''", "'longer than a short string'"}); }
  int ttl() { return among({0, 0, 0, 5, 1000}); }

  static std::string on_table(std::string cql, std::string_view table) {
    return cql.replace(cql.find('@'), 1, table);
  }

  void run_on_both(const std::string& cql) {
    for (const char* table : {"ks.by_batch", "ks.by_row"}) database_.run(on_table(cql, table));
  }

  void insert_rows(int first, const std::string& time) {
    const int k = below(3);
    const int lifetime = ttl();
    const bool is_irregular = below(2) == 0;
    for (int a = first, end = first + among({1, 10, 40, 160}); a < end; ++a) {
      const bool is_odd = is_irregular && below(5) == 0;
      const std::string text = is_odd ? among<std::string>({"null", "''", "'" + std::string(300, 'z') + "'"})
                                      : fmt::format("'t{}'", below(4));
      const bool has_v = !is_odd || below(2) == 0;
      const std::string numbers =
          fmt::format("{}{}.5", has_v ? fmt::format("{}, ", below(9)) : "", below(50));
      run_on_both(
          fmt::format("INSERT INTO @ (k, part, a, b, {}, t) VALUES ({}, 'the same for all', {}, {}, {}, {}) "
                      "{} AND TTL {}",
                      has_v ? "v, d" : "d", k, a, is_odd ? text_of_b() : "'x'", numbers, text, time,
                      is_odd ? ttl() : lifetime));
    }
  }

  std::string random_select() {
    const std::string selectors =
        among({"*", "*", "t, a, k, s, v, v", "d", "a, writetime(v), ttl(t), writetime(d)", "JSON b, v",
               "count(*), sum(v), max(t), count(s)", "count(*), min(a)", "count(*)"});
    const bool is_one_partition = below(3) != 0;
    std::string where = is_one_partition ? partition() : "token(k, part) >= -9223372036854775808";
    where += among<std::string>({"", "", fmt::format(" AND a >= {}", below(kRows)),
                                 fmt::format(" AND a > {} AND a <= {}", below(kRows), below(2 * kRows)),
                                 fmt::format(" AND a IN ({}, {})", below(kRows), below(kRows))});
    where += among({"", "", "", " AND v > 3", " AND b = 'x'", " AND s < 5 AND t >= 't2'"});
    const bool is_aggregate = selectors.starts_with("count");
    if (is_aggregate && below(3) == 0) where += " GROUP BY k, part";
    if (is_one_partition) where += among({"", " ORDER BY a ASC", " ORDER BY a DESC"});
    if (!is_aggregate && below(4) == 0) where += fmt::format(" PER PARTITION LIMIT {}", 1 + below(40));
    if (below(3) == 0) where += fmt::format(" LIMIT {}", among({1, 2, 17, 129, 300}));
    return fmt::format("SELECT {} FROM @ WHERE {} ALLOW FILTERING", selectors, where);
  }

  Pages read(const std::string& cql, std::string_view table, int page_size) {
    Statement statement(on_table(cql, table));
    statement.options.page_size = page_size;
    Pages pages;
    rows_read_ = 0;
    do {
      const Rows page = must(database_.session().execute(statement));
      rows_read_ += page.size();
      statement.options.paging_state = page.paging_state();
      pages.emplace_back(session::Access::answer(page).rows.data, page.paging_state());
    } while (!statement.options.paging_state.empty());
    return pages;
  }

  std::mt19937 random_;
  Database database_;
  int time_ = 1000;
  std::size_t rows_read_ = 0;
};

TEST(BatchReads, GiveThePagesThatSingleRowsGive) {
  std::size_t rows = 0;
  for (unsigned seed = 1; seed <= 24 && !HasFailure(); ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    TwinTables tables(seed);
    for (int step = 0; step < 50; ++step) {
      tables.write();
      for (int i = 0; i < 4; ++i) rows += tables.compare_a_read();
    }
  }
  EXPECT_GT(rows, 30'000U);
}

TEST(BatchReads, AnAggregateFiltersByAClusteringColumnThatItDoesNotSelect) {
  Database database;
  database.run("CREATE TABLE ks.t (k int, a int, b int, PRIMARY KEY (k, a, b))");
  for (int a = 0; a < 10; ++a)
    database.run(fmt::format("INSERT INTO ks.t (k, a, b) VALUES (0, {}, {})", a, a % 2));
  for (const bool is_flushed : {false, true}) {
    if (is_flushed) must(database.node().store().flush());
    const Rows rows = database.run("SELECT count(*) FROM ks.t WHERE b = 1 ALLOW FILTERING");
    EXPECT_EQ(must(rows[0].get<std::int64_t>(0)), 5);
  }
}

TEST(BatchReads, ALargeStaticValueDoesNotTakeAPageFarPastItsSize) {
  Database database;
  database.run("CREATE TABLE ks.t (k int, c int, s text STATIC, PRIMARY KEY (k, c))");
  constexpr std::size_t kStaticSize = 1 << 20;
  const Prepared set_static = must(database.session().prepare("UPDATE ks.t SET s = ? WHERE k = 0"));
  must(database.session().execute(set_static.bind(std::string(kStaticSize, 's'))));
  for (int c = 0; c < 100; ++c) database.run(fmt::format("INSERT INTO ks.t (k, c) VALUES (0, {})", c));
  Statement statement("SELECT * FROM ks.t");
  statement.options.page_size = 1000;
  EXPECT_EQ(must(database.session().execute(statement)).size(), MemoryPlan().page() / kStaticSize);
}

}  // namespace
}  // namespace sibila
