#include "base/text.h"
#include "unit/faults/faulty_node.h"

namespace sibila {
namespace {

#ifdef NDEBUG
constexpr int kPowerCuts = 150;
#else
constexpr int kPowerCuts = 20;
#endif
constexpr int kCutsOfAFolder = 10;

/// All that the statements below can change.
struct Holdings {
  bool has_keyspace = false;
  std::set<std::string> tables;
  bool has_index = false;
  int added_columns = 0;
  std::map<std::pair<int, int>, int> rows;

  bool operator==(const Holdings&) const = default;
};

Holdings holdings_of(FaultyNode& life) {
  Holdings found;
  const auto described = [&](const char* what) {
    return life.run(fmt::format("SELECT * FROM system_schema.{} WHERE keyspace_name = 'ks'", what));
  };
  found.has_keyspace = !described("keyspaces").empty();
  for (const Row row : described("tables")) found.tables.insert(must(row.get<std::string>("table_name")));
  found.has_index = !described("indexes").empty();
  for (const Row row : described("columns"))
    found.added_columns += must(row.get<std::string>("column_name")).starts_with("added") ? 1 : 0;
  if (!found.tables.contains("t")) return found;
  for (const Row row : life.run("SELECT k, c, v FROM ks.t"))
    found.rows[{must(row.get<int>(0)), must(row.get<int>(1))}] = must(row.get<int>(2));
  return found;
}

/// A statement, and its effect on `model`.
std::string next_statement(Holdings& model, Random& random) {
  const auto below = [&](int count) {
    return static_cast<int>(random.next() % static_cast<std::uint64_t>(count));
  };
  if (!std::exchange(model.has_keyspace, true))
    return "CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy'}";
  const int choice = below(40);
  if (const std::string name = model.tables.contains("t") ? fmt::format("other{}", below(3)) : "t";
      name == "t" || choice < 3) {
    if (model.tables.insert(name).second)
      return fmt::format("CREATE TABLE ks.{} (k int, c int, v int, PRIMARY KEY (k, c))", name);
    model.tables.erase(name);
    return "DROP TABLE ks." + name;
  }
  if (choice < 4) {
    model.rows.clear();
    return "TRUNCATE ks.t";
  }
  if (choice < 5) return fmt::format("ALTER TABLE ks.t ADD added{} int", model.added_columns++);
  if (choice < 9)
    return std::exchange(model.has_index, !model.has_index) ? "DROP INDEX ks.by_v"
                                                            : "CREATE INDEX by_v ON ks.t (v)";
  const int k = below(6);
  const int first = below(100);
  // Wide enough, at times, to fill a memtable.
  const int end = first + (below(3) == 0 ? 400 : 1 + below(5));
  std::string batch = "BEGIN BATCH ";
  if (choice < 20) {
    model.rows.erase(model.rows.lower_bound({k, first}), model.rows.lower_bound({k, end}));
    batch += fmt::format("DELETE FROM ks.t WHERE k = {} AND c >= {} AND c < {}; ", k, first, end);
  }
  for (int c = choice < 20 ? end : first; c <= end; ++c)
    batch +=
        fmt::format("INSERT INTO ks.t (k, c, v) VALUES ({}, {}, {}); ", k, c, model.rows[{k, c}] = below(4));
  return batch + "APPLY BATCH";
}

bool index_is_true(FaultyNode& life, const Holdings& model) {
  must(life.node->replica().catch_up());
  return std::cmp_equal(life.run("SELECT k FROM ks.t WHERE v = 1").size(),
                        std::ranges::count(model.rows, 1, [](const auto& row) { return row.second; }));
}

/// What went wrong, or nothing. After each cut, all that was acknowledged must be there, and the one
/// statement that was under way must be whole or absent.
std::string fault_after_cuts(std::uint64_t seed, bool ignores_syncs) {
  disk::MemoryFileSystem disk(seed);
  // A data folder is marked as a database only once its store has been made.
  must(node::Node::open({.disk = &disk}));
  Random random(seed);
  Holdings acknowledged;
  Holdings attempted;
  for (int cut = 0; cut <= kCutsOfAFolder; ++cut) {
    // Some cuts come while it recovers from the last.
    disk.restore_power();
    disk.cut_power_after(random.next() % 160);
    disk.ignores_syncs = ignores_syncs;
    FaultyNode life(disk);
    const Holdings found = holdings_of(life);
    if (found != acknowledged && found != attempted)
      return fmt::format("Seed {}: other data after cut {}", seed, cut);
    if (found.has_index && !index_is_true(life, found))
      return fmt::format("Seed {}: a false index after cut {}", seed, cut);
    if (cut == kCutsOfAFolder) break;
    if (!disk.has_lost_power()) attempted = found;
    while (!disk.has_lost_power()) {
      acknowledged = attempted;
      life.run(next_statement(attempted, random));
      if (disk.has_lost_power()) break;
      acknowledged = attempted;
      if (random.next() % 16 == 0) must(life.node->replica().catch_up());
      if (random.next() % 16 == 0) must(life.node->store().flush());
    }
  }
  return "";
}

TEST(PowerLoss, SparesEveryAcknowledgedStatementAndSplitsNone) {
  for (int seed = 0; seed < kPowerCuts / kCutsOfAFolder; ++seed) ASSERT_EQ(fault_after_cuts(seed, false), "");
}

// ./dev test --all runs it.
TEST(PowerLoss, DISABLED_AThousandTimes) {
  for (int seed = 0; seed < 1000 / kCutsOfAFolder; ++seed) ASSERT_EQ(fault_after_cuts(seed, false), "");
}

TEST(PowerLoss, IsSeenToLoseWritesOnADiskThatIgnoresSyncs) {
  const auto loses_writes = [](int seed) {
    try {
      return fault_after_cuts(seed, true).contains("other data");
    } catch (const std::runtime_error& refusal) {
      // Mostly the store itself notices that something which it had synced is gone.
      return std::string_view(refusal.what()).contains("memory/");
    }
  };
  EXPECT_TRUE(std::ranges::any_of(std::views::iota(0, 30), loses_writes));
}

}  // namespace
}  // namespace sibila
