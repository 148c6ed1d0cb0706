#include "simulation/checks.h"

namespace sibila::simulation {
namespace {

constexpr int kRowsInPartition = 8;

/// Writes are numbered, and each insert's value is its number. In a cluster that is its write time too. A
/// lone node gets them in order, and must stamp them so itself.
class Rows final : public Check {
 public:
  explicit Rows(Trial& trial) : trial_(trial) {}

  std::string table() const override { return "rows (k int, c int, v bigint, PRIMARY KEY (k, c))"; }

  void make_request() override {
    const std::size_t key = trial_.world.pick(changes_.size());
    trial_.world.chance(0.4) ? read(key) : write(key);
  }

  void judge() override {
    for (std::size_t key = 0; key < changes_.size(); ++key)
      compare(key, trial_.final_read(fmt::format("SELECT c, v FROM rows WHERE k = {}", key)),
              {0, kRowsInPartition}, Duration::max(), 3);
  }

 private:
  using Span = std::pair<int, int>;
  struct Change : Call {
    Span rows;
    std::int64_t time = 0;
    bool deletes = false;
    int strength = 0;
  };

  /// By strength. Two strengths meet if they add up to 4.
  static constexpr std::array kLevels{Consistency::kAny, Consistency::kOne, Consistency::kQuorum,
                                      Consistency::kAll};
  int pick_strength() { return std::array{1, 2, 2, 2, 3}[trial_.world.pick(5)]; }

  void write(std::size_t key) {
    World& world = trial_.world;
    const int row = static_cast<int>(world.pick(kRowsInPartition));
    Change& change = changes_[key].emplace_back(Change{{world.now},
                                                       {row, row + 1},
                                                       ++last_time_,
                                                       world.chance(0.35),
                                                       world.chance(0.1) ? 0 : pick_strength()});
    const std::string stamp = trial_.is_alone() ? "" : fmt::format("USING TIMESTAMP {}", change.time);
    std::string cql =
        fmt::format("INSERT INTO rows (k, c, v) VALUES ({}, {}, {}) {}", key, row, change.time, stamp);
    if (change.deletes) {
      if (world.chance(0.3)) change.rows.second += static_cast<int>(world.pick(4));
      cql = fmt::format("DELETE FROM rows {} WHERE k = {}", stamp, key);
      if (world.chance(0.1)) {
        change.rows = {0, kRowsInPartition};
      } else {
        cql += fmt::format(" AND c >= {} AND c < {}", change.rows.first, change.rows.second);
      }
    }
    world.submit(trial_.any_machine(), cql, kLevels[change.strength],
                 [this, &change](const Result<Table>& outcome) { change.finish(trial_, outcome); });
  }

  void read(std::size_t key) {
    World& world = trial_.world;
    const int strength = pick_strength();
    const bool reversed = world.chance(0.3);
    const std::size_t limit = 1 + world.pick(kRowsInPartition + 2);
    const std::string cql = fmt::format("SELECT c, v FROM rows WHERE k = {} ORDER BY c {} LIMIT {}", key,
                                        reversed ? "DESC" : "ASC", limit);
    world.submit(trial_.any_machine(), cql, kLevels[trial_.fault == Fault::kReadsAtOne ? 1 : strength],
                 [=, this, began = world.now](const Result<Table>& rows) {
                   if (!rows) return;
                   Span covered{0, kRowsInPartition};
                   if (rows->size() == limit)
                     (reversed ? covered.first : covered.second) =
                         static_cast<int>(*rows->back()[0]) + (reversed ? 0 : 1);
                   compare(key, *rows, covered, began, strength);
                 });
  }

  void compare(std::size_t key, const Table& rows, Span covered, Duration began, int strength) {
    const bool is_final = began == Duration::max();
    for (int row = covered.first; row < covered.second; ++row) {
      const auto found = std::ranges::find(rows, std::optional<std::int64_t>(row),
                                           [](const auto& cells) { return cells[0]; });
      const std::int64_t value = found != rows.end() ? (*found)[1].value_or(-1) : 0;
      // Whether what was read is a change no earlier than the last one that it had to see.
      bool is_explained = value == 0;
      const Change* must_see = nullptr;
      for (const Change& change : changes_[key]) {
        if (row < change.rows.first || row >= change.rows.second || change.fate == Call::Fate::kRefused)
          continue;
        const bool is_safe =
            change.strength >= 2 ||
            (!trial_.loses_disks && (change.strength == 1 || !trial_.has_purged_without_member));
        if (is_safe && change.was_acknowledged_by(began) && (is_final || change.strength + strength >= 4)) {
          must_see = &change;
          is_explained = false;
        }
        is_explained = is_explained || value == (change.deletes ? 0 : change.time);
      }
      if (is_explained) continue;
      const char* promise = must_see == nullptr || value > must_see->time ? "unavailable"
                            : must_see->deletes                           ? "returned"
                            : is_final                                    ? "lost"
                                                                          : "stale";
      trial_.violate("{}: row ({}, {}) read as {}, after change {}", promise, key, row, value,
                     must_see != nullptr ? must_see->time : 0);
    }
  }

  Trial& trial_;
  std::array<std::deque<Change>, 6> changes_;
  std::int64_t last_time_ = 0;
};

}  // namespace

std::unique_ptr<Check> check_rows(Trial& trial) {
  return std::make_unique<Rows>(trial);
}

}  // namespace sibila::simulation
