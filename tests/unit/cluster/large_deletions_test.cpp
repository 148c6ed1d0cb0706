// Deletions of many rows, before a compaction has removed those.

#include "unit/cluster/scenario.h"

namespace sibila::simulation {
namespace {

constexpr int kRows = 1500;
/// A read walks a few dead rows before it looks for a way to jump.
constexpr std::uint64_t kFewKeys = 50;

class LargeDeletions : public Scenario {
 protected:
  LargeDeletions() { form(3); }

  void insert(int first, int end, int time) {
    std::string cql = "BEGIN UNLOGGED BATCH ";
    for (int c = first; c < end; ++c) {
      cql += fmt::format("INSERT INTO t (k, c) VALUES (0, {}) USING TIMESTAMP {};", c, time);
      written_at_[c] = std::max(written_at_[c], time);
    }
    run(cql + "APPLY BATCH");
  }

  void erase(int first, int end, int time) {
    const std::string range = end - first == kRows ? "" : fmt::format("AND c >= {} AND c < {}", first, end);
    run(fmt::format("DELETE FROM t USING TIMESTAMP {} WHERE k = 0 {}", time, range));
    for (int c = first; c < end; ++c) deleted_at_[c] = std::max(deleted_at_[c], time);
  }

  void restart_all() {
    for (Machine& machine : world.machines) machine.crash();
    for (Machine& machine : world.machines) machine.start();
    calm();
  }

  /// Gives the most keys that a replica read for one query.
  std::uint64_t expect_the_live_rows() {
    Table live;
    for (int c = 0; c < kRows; ++c) {
      if (written_at_[c] > deleted_at_[c]) live.push_back({c});
    }
    std::uint64_t most = 0;
    for (const std::string rest : {"", "WHERE k = 0", "WHERE k = 0 ORDER BY c DESC"}) {
      const std::uint64_t before = world[0].replica->keys_read();
      EXPECT_EQ(run("SELECT c FROM t " + rest),
                rest.ends_with("DESC") ? Table(live.rbegin(), live.rend()) : live);
      most = std::max(most, world[0].replica->keys_read() - before);
    }
    return most;
  }

 private:
  std::array<int, kRows> written_at_{};
  std::array<int, kRows> deleted_at_{};
};

TEST_F(LargeDeletions, AreJumped) {
  insert(0, kRows, 1);
  EXPECT_GE(expect_the_live_rows(), kRows);
  erase(1, kRows - 1, 1);
  EXPECT_LT(expect_the_live_rows(), kFewKeys);
  erase(0, kRows, 2);
  insert(700, 702, 3);
  run("UPDATE t USING TIMESTAMP 3 SET s = 1 WHERE k = 0");
  // The rows that share a page or a memtable with a newer one are walked once.
  expect_the_live_rows();
  EXPECT_LT(expect_the_live_rows(), kFewKeys);
}

TEST_F(LargeDeletions, AreJumpedWhenTheRowsPrecedeARestart) {
  insert(0, kRows, 1);
  restart_all();
  erase(0, kRows - 1, 5'000'000);
  EXPECT_LT(expect_the_live_rows(), kFewKeys);
}

TEST_F(LargeDeletions, SpareARowFromTheFutureThatPrecedesARestart) {
  insert(0, kRows, 1);
  insert(1000, 1001, 9'000'000);
  restart_all();
  erase(0, kRows, 5'000'000);
  expect_the_live_rows();
}

TEST_F(LargeDeletions, InAnyOrderWithWritesLeaveTheRowsThatAreNewer) {
  const auto pick = [this](int end) { return static_cast<int>(world.pick(end)); };
  for (int step = 1; step < 120 && !HasFailure(); ++step) {
    const int time = (step + pick(4)) * 600'000;
    const int first = pick(kRows);
    switch (pick(10)) {
      case 0: restart_all(); break;
      case 1: world[pick(3)].maintain(); break;
      case 2: insert(0, kRows, time); break;
      case 3: erase(0, kRows, time); break;
      case 4:
      case 5: erase(first / 2, kRows - pick(first / 2 + 1), time); break;
      default: insert(first, std::min(kRows, first + 1 + pick(3)), time);
    }
    expect_the_live_rows();
  }
}

}  // namespace
}  // namespace sibila::simulation
