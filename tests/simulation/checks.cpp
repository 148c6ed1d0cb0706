#include "simulation/checks.h"

#include "cluster/context.h"

namespace sibila::simulation {
namespace {

using Fate = Call::Fate;

class Counters final : public Check {
 public:
  explicit Counters(Trial& trial) : trial_(trial) {}

  std::string table() const override { return "counters (k int PRIMARY KEY, n counter)"; }

  void make_request() override {
    const std::size_t key = trial_.world.pick(increments_.size());
    const std::string where = fmt::format(" WHERE k = {}", key);
    if (trial_.world.chance(0.3)) {
      return trial_.world.submit(trial_.any_machine(), "SELECT n FROM counters" + where, Consistency::kQuorum,
                                 [this, key, began = trial_.world.now](const Result<Table>& rows) {
                                   if (rows) compare(key, *rows, began);
                                 });
    }
    increment("UPDATE counters SET n = n + 1" + where, increments_[key].emplace_back(trial_.world.now));
  }

  void judge() override {
    for (std::size_t key = 0; key < increments_.size(); ++key)
      compare(key, trial_.final_read(fmt::format("SELECT n FROM counters WHERE k = {}", key)),
              Duration::max());
  }

 private:
  void increment(const std::string& cql, Call& call) {
    trial_.world.submit(trial_.any_machine(), cql, Consistency::kQuorum,
                        [this, cql, &call](const Result<Table>& outcome) {
                          if (!outcome && trial_.fault == Fault::kRetriedIncrements)
                            return increment(cql, call);
                          call.finish(trial_, outcome);
                        });
  }

  void compare(std::size_t key, const Table& rows, Duration began) {
    const std::int64_t value = rows.empty() ? 0 : *rows[0][0];
    const auto least = std::ranges::count_if(
        increments_[key], [&](const Call& call) { return call.was_acknowledged_by(began); });
    const auto most =
        std::ranges::count_if(increments_[key], [](const Call& call) { return call.fate != Fate::kRefused; });
    if (value < least || value > most)
      trial_.violate("counter: {} is {}, outside {} to {}", key, value, least, most);
  }

  Trial& trial_;
  std::array<std::deque<Call>, 3> increments_;
};

class Batches final : public Check {
 public:
  explicit Batches(Trial& trial) : trial_(trial) {}

  std::string table() const override { return "parts (whole int, part int, PRIMARY KEY ((whole, part)))"; }
  bool has_grace() const override { return trial_.has_grace_for_batches; }

  void make_request() override {
    std::string cql = trial_.fault == Fault::kUnloggedBatches ? "BEGIN UNLOGGED BATCH " : "BEGIN BATCH ";
    for (int part = 0; part < kParts; ++part)
      cql += fmt::format("INSERT INTO parts (whole, part) VALUES ({}, {}); ", batches_.size(), part);
    Batch& batch =
        batches_.emplace_back(Batch{{trial_.world.now}, kLevels[trial_.world.pick(kLevels.size())]});
    trial_.world.submit(trial_.any_machine(), cql + "APPLY BATCH", batch.level,
                        [this, &batch](const Result<Table>& outcome) { batch.finish(trial_, outcome); });
  }

  void judge() override {
    std::vector<int> parts(batches_.size());
    for (const auto& row : trial_.final_read("SELECT whole FROM parts"))
      ++parts.at(static_cast<std::size_t>(*row[0]));
    for (std::size_t i = 0; i < batches_.size(); ++i) {
      if (parts[i] % kParts != 0) trial_.violate("batch: {} has {} of its parts", i, parts[i]);
      // At ANY, a node that is cut off keeps a batch on its own disk alone.
      const bool is_safe = batches_[i].level != Consistency::kAny ||
                           (!trial_.loses_disks && (has_grace() || !trial_.has_purged_without_member));
      if (parts[i] == 0 && is_safe && batches_[i].fate == Fate::kAcknowledged)
        trial_.violate("lost: batch {}", i);
      if (parts[i] != 0 && batches_[i].fate == Fate::kRefused)
        trial_.violate("unavailable: batch {} was written", i);
    }
  }

 private:
  struct Batch : Call {
    Consistency level = Consistency::kOne;
  };

  static constexpr int kParts = 3;
  static constexpr std::array kLevels{
      Consistency::kAny,         Consistency::kOne,        Consistency::kLocalOne,
      Consistency::kTwo,         Consistency::kThree,      Consistency::kQuorum,
      Consistency::kLocalQuorum, Consistency::kEachQuorum, Consistency::kAll};

  Trial& trial_;
  std::deque<Batch> batches_;
};

}  // namespace

Machine& Trial::ready_machine() {
  return *std::ranges::find_if(world.machines,
                               [](const Machine& machine) { return machine.is_ready && !machine.end; });
}

Table Trial::final_read(const std::string& cql) {
  const Result<Table> rows = world.execute(ready_machine(), cql, Consistency::kAll);
  if (!rows) violate("stuck: {} fails: {}", cql, rows.error().message);
  return rows.value_or(Table());
}

void Call::finish(Trial& trial, const Result<Table>& outcome) {
  ended = trial.world.now;
  const ErrorCode code = outcome ? ErrorCode::kServer : outcome.error().code;
  fate = outcome                                                             ? Fate::kAcknowledged
         : code == ErrorCode::kUnavailable || code == ErrorCode::kConnection ? Fate::kRefused
                                                                             : Fate::kUnknown;
  trial.acknowledged += outcome ? 1 : 0;
  if (code == ErrorCode::kSyntax || code == ErrorCode::kInvalid)
    trial.violate("stuck: {}", outcome.error().message);
}

std::unique_ptr<Check> check_counters(Trial& trial) {
  return std::make_unique<Counters>(trial);
}

std::unique_ptr<Check> check_batches(Trial& trial) {
  return std::make_unique<Batches>(trial);
}

Result<> create_keyspace(Trial& trial, const std::string& replication) {
  TRY(trial.world.execute(trial.any_machine(),
                          "CREATE KEYSPACE ks WITH replication = {'class': " + replication + "}"));
  return {};
}

Result<Checks> set_up_checks(Trial& trial, const std::string& replication) {
  Checks checks{check_rows(trial), check_linearizable(trial), check_counters(trial), check_batches(trial),
                check_facts(trial)};
  TRY(create_keyspace(trial, replication));
  std::vector<std::string> schema;
  for (const auto& check : checks) {
    const bool has_grace = check->has_grace() || trial.fault == Fault::kNoPurge;
    schema.push_back("CREATE TABLE " + check->table() + (has_grace ? "" : " WITH gc_grace_seconds = 0"));
  }
  for (const std::string& cql : schema) TRY(trial.world.execute(trial.any_machine(), cql));
  return checks;
}

void remove_the_dead(replica::Patch& patch, Seconds now) {
  store::Record record;
  for (auto& [prefix, partition] : patch) {
    partition.deletions.clear();
    for (auto& [suffix, encoded] : partition.records) {
      const Bytes whole = encoded;
      SIBILA_CHECK(store::decode_record(whole, record));
      if (record.marker && record.marker->expires_at <= now) record.marker.reset();
      std::erase_if(record.cells, [&](const store::Cell& cell) { return !cell.is_live(now); });
      encoded.clear();
      if (!record.empty()) store::encode_record(record, encoded);
    }
    std::erase_if(partition.records, [](const auto& entry) { return entry.second.empty(); });
  }
  std::erase_if(patch, [](const auto& entry) { return entry.second.records.empty(); });
}

namespace {

bool has_died_before(const replica::Patch& patch, Seconds time) {
  store::Record record;
  const auto is_old = [&](const store::Cell& cell) { return cell.stamp.death() < time; };
  for (const auto& [prefix, partition] : patch) {
    for (const auto& [end, fragment] : partition.deletions.fragments()) {
      if (fragment.deletion.made_at < time) return true;
    }
    for (const auto& [suffix, encoded] : partition.records) {
      SIBILA_CHECK(store::decode_record(encoded, record));
      if (std::ranges::any_of(record.cells, is_old)) return true;
    }
  }
  return false;
}

}  // namespace

std::optional<std::string> find_divergence(Trial& trial, Compared compared) {
  const cluster::ViewPtr view = trial.world.newest_view();
  std::map<Bytes, Machine*> machines;
  for (Machine& machine : trial.world.machines) {
    if (machine.is_running()) machines[machine.replica->identity().host_id] = &machine;
  }
  const replica::Horizons horizons{trial.ready_machine().now_seconds(), view->state.repaired_before()};
  for (const auto& [generation, table] : view->tables()) {
    for (const model::TokenRange& range : view->ranges()) {
      std::set<Bytes> states;
      for (const cluster::Member* member : view->layout.replicas(table->keyspace, range.last)) {
        if (!machines.contains(member->id()))
          return fmt::format("stuck: {} is not running", member->endpoint());
        store::Snapshot snapshot = machines.at(member->id())->store->snapshot();
        replica::Patch state =
            replica::read_excerpt(snapshot, *table, replica::keys_between(generation, range), SIZE_MAX,
                                  SIZE_MAX)
                ->patch;
        SIBILA_CHECK(replica::normalise(state, *table, horizons));
        if (compared == Compared::kLive) remove_the_dead(state, horizons.expired);
        states.insert(replica::encode_patch(state));
      }
      if (states.size() > 1) return fmt::format("diverged: {} up to token {}", table->name, range.last);
    }
  }
  return std::nullopt;
}

void check_nothing_unrepaired(Trial& trial) {
  for (const Machine& machine : trial.world.machines) {
    if (machine.is_ready && !machine.end && !machine.keys_in(replica::Section::kUnrepaired).empty())
      trial.violate("unrepaired: node {} still has spans", machine.number);
  }
}

void check_purged(Trial& trial, Seconds before) {
  for (const Machine& machine : trial.world.machines) {
    if (!machine.is_ready || machine.end) continue;
    for (const auto& [name, table] : machine.replica->schema()->find_keyspace("ks")->tables) {
      if (has_died_before(machine.stored(name), before))
        trial.violate("unpurged: node {} still has deletions in {}", machine.number, name);
    }
  }
}

void check_converged(Trial& trial, Compared compared) {
  if (const std::optional<std::string> divergence = find_divergence(trial, compared))
    trial.violate("{}", *divergence);
}

}  // namespace sibila::simulation
