// Holds searches to a model that compares every row.

#include <cmath>
#include <map>

#include "unit/library/database.h"
#include "unit/support/vectors.h"

namespace sibila {
namespace {

/// Enough for codes of bytes.
constexpr std::size_t kDimensions = 64;
/// A graph is full at about 150 nodes, and two fit in memory.
constexpr store::Limits kSmallGraphs{.memtable = 256 << 10, .cache = 256 << 10, .least_segment = 64 << 10};

class VectorTable {
 public:
  using Key = std::pair<int, int>;
  using Test = std::function<bool(Key key, int tag)>;

  explicit VectorTable(unsigned seed, std::optional<store::Limits> limits = {}) : database(limits), random(seed) {
    database.run("CREATE TABLE ks.t (k int, c int, tag int, v vector<float, 64>, PRIMARY KEY (k, c))");
    database.run("CREATE INDEX ON ks.t (tag) USING 'sai'");
    create_index();
  }

  void create_index() {
    database.run("CREATE INDEX by_v ON ks.t (v) USING 'sai' WITH OPTIONS = {'similarity_function': 'euclidean'}");
  }
  int draw(int end) { return static_cast<int>(random() % static_cast<unsigned>(end)); }

  /// As real ones do, they lie near a space of few dimensions.
  std::vector<float> draw_vector() {
    const std::vector<float> few = random_vector(random, 8);
    std::vector<float> components = random_vector(random, kDimensions);
    for (std::size_t i = 0; i < kDimensions; ++i) components[i] = few[i % few.size()] + components[i] / 10;
    return components;
  }

  void write(Key key, int tag, int ttl = 0, std::vector<float> vector = {}) {
    if (vector.empty()) vector = draw_vector();
    run("INSERT INTO ks.t (k, c, tag, v) VALUES (?, ?, ?, ?) USING TTL ?", {key.first, key.second, tag, vector, ttl});
    rows_[key] = {vector, tag, ttl == 0 ? model::kNeverExpires : database.clock.now_seconds() + ttl};
  }
  void erase(const std::string& statement, const Test& goes) {
    database.run(statement);
    std::erase_if(rows_, [&](const auto& row) { return goes(row.first, row.second.tag); });
  }

  std::vector<Key> search(const std::string& where, const std::vector<float>& query, int limit) {
    std::vector<Key> found;
    for (const Row row : run("SELECT k, c FROM ks.t " + where + " ORDER BY v ANN OF ? LIMIT ?", {query, limit}))
      found.emplace_back(must(row.get<int>(0)), must(row.get<int>(1)));
    return found;
  }

  std::vector<Key> nearest(const Test& passes, const std::vector<float>& query, std::size_t limit) const {
    std::multimap<double, Key> by_distance;
    for (const auto& [key, row] : rows_) {
      double squares = 0;
      for (std::size_t i = 0; i < kDimensions; ++i) squares += std::pow(double{query[i]} - row.vector[i], 2);
      if (passes(key, row.tag) && database.clock.now_seconds() < row.expires_at) by_distance.emplace(squares, key);
    }
    std::vector<Key> keys;
    for (auto next = by_distance.begin(); next != by_distance.end() && keys.size() < limit; ++next) keys.push_back(next->second);
    return keys;
  }

  double recall(const std::string& where = "", const Test& passes = [](Key, int) { return true; }) {
    constexpr int kQueries = 30;
    double hits = 0;
    for (int i = 0; i < kQueries; ++i) {
      const std::vector<float> query = draw_vector();
      const std::vector<Key> truth = nearest(passes, query, 10);
      for (const Key& key : search(where, query, 10)) hits += static_cast<double>(std::ranges::count(truth, key));
    }
    return hits / (10 * kQueries);
  }

  std::int64_t status(const std::string& column) {
    return must(database.run("SELECT " + column + " FROM system_views.vector_indexes")[0].get<std::int64_t>(0));
  }
  std::uint64_t keys_read_by_search() {
    const std::uint64_t before = database.node().replica().keys_read();
    search("", draw_vector(), 10);
    return database.node().replica().keys_read() - before;
  }

  Database database;
  std::mt19937 random;

 private:
  struct Stored {
    std::vector<float> vector;
    int tag = 0;
    Seconds expires_at = 0;
  };

  Rows run(const std::string& cql, const std::vector<Value>& values) {
    return must(database.session().execute(must(database.session().prepare(cql)).bind_all(values)));
  }

  std::map<Key, Stored> rows_;
};

void change_at_random(VectorTable& table) {
  using Key = VectorTable::Key;
  const int k = table.draw(8);
  const int c = table.draw(100);
  const std::string partition = fmt::format(" FROM ks.t WHERE k = {}", k);
  switch (table.draw(24)) {
    case 0: return table.erase("DELETE" + partition, [&](Key key, int) { return key.first == k; });
    case 1: return table.erase(fmt::format("DELETE{} AND c > {}", partition, c), [&](Key key, int) { return key.first == k && key.second > c; });
    case 2: return table.erase(fmt::format("DELETE{} AND c = {}", partition, c), [&](Key key, int) { return key == Key(k, c); });
    case 3: return table.erase(fmt::format("DELETE v{} AND c = {}", partition, c), [&](Key key, int) { return key == Key(k, c); });
    case 4: return table.database.clock.advance(std::chrono::seconds(40));
    case 5: return table.database.restart();
    case 6: return table.database.compact();
    case 7:
    case 8: return table.database.catch_up();
    case 9:
      table.database.run("DROP INDEX ks.by_v");
      return table.create_index();
    default:
      for (int i = 0; i < 30; ++i) table.write({table.draw(8), table.draw(100)}, table.draw(20), table.draw(3) == 0 ? 100 : 0);
  }
}

// No graph is large enough to be walked, so every answer is exact, whether a row waits, or is in a graph in
// memory or on disk.
TEST(VectorSearch, IsExactThroughAnyHistory) {
  using Key = VectorTable::Key;
  const std::vector<std::pair<std::string, VectorTable::Test>> filters{
      {"", [](Key, int) { return true; }},
      {"WHERE tag = 3", [](Key, int tag) { return tag == 3; }},
      {"WHERE tag > 5", [](Key, int tag) { return tag > 5; }},
      {"WHERE k = 1", [](Key key, int) { return key.first == 1; }},
      {"WHERE k = 2 AND c >= 20 AND tag < 15", [](Key key, int tag) { return key.first == 2 && key.second >= 20 && tag < 15; }}};
  for (unsigned seed = 0; seed < 3; ++seed) {
    VectorTable table(seed, kSmallGraphs);
    for (int step = 0; step < 80; ++step) {
      change_at_random(table);
      const auto& [where, passes] = filters[table.draw(static_cast<int>(filters.size()))];
      const std::vector<float> query = table.draw_vector();
      const int limit = 1 + table.draw(12);
      ASSERT_EQ(table.search(where, query, limit), table.nearest(passes, query, limit)) << "seed " << seed << ", step " << step << ": " << where;
    }
  }
}

class WalkedGraph : public testing::Test {
 protected:
  static constexpr int kRows = 3000;
  /// What a search costs if it reads a few dozen rows, and not all.
  static constexpr std::uint64_t kFewRowsRead = 4000;

  void fill(int step = 1, int ttl = 0) {
    for (int row = 0; row < kRows; row += step) table_.write({row / 10, row % 10}, row % 100, ttl);
    table_.database.catch_up();
  }

  VectorTable table_{1};
};

TEST_F(WalkedGraph, FindsTheNearestWithFiltersAndAfterRowsAreReplaced) {
  fill();
  EXPECT_GE(table_.recall(), 0.97);
  EXPECT_LE(table_.keys_read_by_search(), kFewRowsRead);
  EXPECT_EQ(table_.recall("WHERE tag = 7", [](VectorTable::Key, int tag) { return tag == 7; }), 1);
  EXPECT_GE(table_.recall("WHERE tag >= 30", [](VectorTable::Key, int tag) { return tag >= 30; }), 0.97);
  fill(2);
  EXPECT_GE(table_.recall(), 0.97);
  EXPECT_EQ(table_.status("vectors"), kRows);
  EXPECT_EQ(table_.status("removed"), kRows / 2);

  table_.database.restart();
  EXPECT_EQ(table_.status("waiting_rows"), 0);
  EXPECT_EQ(table_.status("loaded_bytes"), 0);
  EXPECT_GE(table_.recall(), 0.97);
  table_.database.catch_up();
  EXPECT_EQ(table_.status("loaded_bytes"), table_.status("bytes"));
  EXPECT_EQ(table_.status("removed"), kRows / 2);
  EXPECT_GE(table_.recall(), 0.97);
}

TEST_F(WalkedGraph, ForgetsWhatHasExpiredOnceASearchHasMetIt) {
  fill(1, 100);
  fill(100);
  table_.database.clock.advance(std::chrono::seconds(100));
  EXPECT_EQ(table_.recall(), 1);
  EXPECT_TRUE(eventually([&] {
    table_.recall();
    table_.database.catch_up();
    return table_.status("vectors") + table_.status("removed") <= 2 * kRows / 100;
  }, 5));
  EXPECT_LE(table_.keys_read_by_search(), kFewRowsRead);
}

TEST_F(WalkedGraph, GivesEnoughRowsAmongEqualVectors) {
  const std::vector<float> same = table_.draw_vector();
  for (int row = 0; row < 2200; ++row) table_.write({row, 0}, 0, 0, same);
  table_.database.catch_up();
  EXPECT_EQ(table_.search("", same, 10).size(), 10);
  EXPECT_EQ(table_.search("", table_.draw_vector(), 100).size(), 100);
}

TEST(VectorSearch, KeepsItsGraphsWithinHalfOfTheCache) {
  VectorTable table(1, kSmallGraphs);
  for (int row = 0; row < 1000; ++row) table.write({row, 0}, 0);
  table.database.catch_up();
  EXPECT_EQ(table.recall(), 1);
  table.database.catch_up();
  EXPECT_GT(table.status("bytes"), 2 * kSmallGraphs.cache / 2);
  EXPECT_LE(table.status("loaded_bytes"), kSmallGraphs.cache / 2);
  EXPECT_GT(table.status("loaded_bytes"), 0);
}

}  // namespace
}  // namespace sibila
