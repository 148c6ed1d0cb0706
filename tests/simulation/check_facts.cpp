#include "simulation/checks.h"

namespace sibila::simulation {
namespace {

/// Each partition is inserted once, and deleted at most once. So no later write hides one that was lost or
/// has come back, and they lie all over the ring.
class Facts final : public Check {
 public:
  explicit Facts(Trial& trial) : trial_(trial) {}

  std::string table() const override { return "facts (k int PRIMARY KEY)"; }

  void make_request() override {
    constexpr std::size_t kRecent = 24;
    const std::size_t first = facts_.size();
    const std::size_t count = 1 + trial_.world.pick(4);
    if (first < kRecent || trial_.world.chance(0.6)) return insert(first, count);
    erase(first - 1 - trial_.world.pick(kRecent - count), count);
  }

  void judge() override {
    std::set<std::size_t> present;
    for (const auto& row : trial_.final_read("SELECT k FROM facts"))
      present.insert(static_cast<std::size_t>(*row[0]));
    for (std::size_t key = 0; key < facts_.size(); ++key) {
      const Fact& fact = facts_[key];
      const bool may_be_deleted = fact.deletion != nullptr && fact.deletion->fate != Call::Fate::kRefused;
      if (!present.contains(key) && must_last(*fact.insertion) && !may_be_deleted)
        trial_.violate("lost: fact {}", key);
      if (present.contains(key) && fact.deletion != nullptr && must_last(*fact.deletion))
        trial_.violate("returned: fact {}", key);
    }
  }

 private:
  struct Write : Call {
    Consistency level = Consistency::kOne;
  };
  struct Fact {
    const Write* insertion = nullptr;
    const Write* deletion = nullptr;
  };

  bool must_last(const Write& write) const {
    return write.fate == Call::Fate::kAcknowledged &&
           (write.level == Consistency::kQuorum || !trial_.loses_disks);
  }

  void insert(std::size_t first, std::size_t count) {
    std::string statements;
    for (std::size_t key = first; key < first + count; ++key)
      statements += fmt::format("INSERT INTO facts (k) VALUES ({}); ", key);
    facts_.resize(first + count, {.insertion = &submit(statements)});
  }

  /// From that one back, those whose insertion has ended.
  void erase(std::size_t last, std::size_t count) {
    std::vector<Fact*> chosen;
    std::string statements;
    for (std::size_t key = last + 1 - count; key <= last; ++key) {
      if (facts_[key].deletion != nullptr || facts_[key].insertion->ended == Duration::max()) continue;
      chosen.push_back(&facts_[key]);
      statements += fmt::format("DELETE FROM facts WHERE k = {}; ", key);
    }
    if (chosen.empty()) return;
    const Write& write = submit(statements);
    for (Fact* fact : chosen) fact->deletion = &write;
  }

  const Write& submit(const std::string& statements) {
    World& world = trial_.world;
    Write& write = writes_.emplace_back(
        Write{{world.now}, world.chance(0.5) ? Consistency::kOne : Consistency::kQuorum});
    const std::string cql = fmt::format("BEGIN {}BATCH USING TIMESTAMP {} {}APPLY BATCH",
                                        world.chance(0.5) ? "UNLOGGED " : "", writes_.size(), statements);
    world.submit(trial_.any_machine(), cql, write.level,
                 [this, &write](const Result<Table>& outcome) { write.finish(trial_, outcome); });
    return write;
  }

  Trial& trial_;
  std::deque<Write> writes_;
  std::vector<Fact> facts_;
};

}  // namespace

std::unique_ptr<Check> check_facts(Trial& trial) {
  return std::make_unique<Facts>(trial);
}

}  // namespace sibila::simulation
