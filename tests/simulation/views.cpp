#include "simulation/views.h"

#include <fmt/ranges.h>

namespace sibila::simulation {
namespace {

using Cell = std::optional<std::int64_t>;

constexpr std::int64_t kLongestTtl = 4;

constexpr std::array kViewTables{
    "CREATE TABLE items (k int, c int, g int, owner int, v bigint, PRIMARY KEY (k, c)) WITH gc_grace_seconds "
    "= 100",
    "CREATE TABLE owners (id int PRIMARY KEY, tier int, credit bigint) WITH gc_grace_seconds = 100"};

/// Each selects its columns in the order of SELECT *.
constexpr std::array<std::pair<const char*, const char*>, 4> kViews{{
    {"by_group", "SELECT g, k, c, v FROM items WHERE v IS NULL OR v > 1 PRIMARY KEY (g, k, c)"},
    {"with_owner", "SELECT k, c, o.credit FROM items LEFT JOIN owners o ON o.id = owner PRIMARY KEY (c, k)"},
    {"by_tier", "SELECT o.tier, k, c, v FROM items JOIN owners o ON o.id = owner PRIMARY KEY (tier, k, c)"},
    {"sums", "SELECT g, count(*) AS n, sum(v) AS s, max(v) AS top FROM items GROUP BY g PRIMARY KEY (g)"},
}};

std::string creation_of(const std::pair<const char*, const char*>& view) {
  return fmt::format("CREATE MATERIALIZED VIEW IF NOT EXISTS {} AS {}", view.first, view.second);
}

Table sums_of(const Table& items) {
  std::map<std::int64_t, std::vector<Cell>> groups;
  for (const std::vector<Cell>& item : items) {
    const Cell& g = item[2];
    const Cell& v = item[4];
    if (!g) continue;
    std::vector<Cell>& sum = groups.try_emplace(*g, std::vector<Cell>{g, 0, {}, {}}).first->second;
    sum[1] = sum[1].value_or(0) + 1;
    if (v) sum[2] = sum[2].value_or(0) + *v;
    sum[3] = std::max(sum[3], v);
  }
  Table rows;
  for (const auto& [g, sum] : groups) rows.push_back(sum);
  return rows;
}

std::string spelled(const Table& rows) {
  std::string text;
  for (const std::vector<Cell>& row : rows) {
    std::vector<std::string> cells;
    for (const Cell& cell : row) cells.push_back(cell ? std::to_string(*cell) : "null");
    text += fmt::format("({})", fmt::join(cells, " "));
  }
  return text.empty() ? "nothing" : text;
}

void erase_notes(Machine& machine) {
  store::Batch erasures;
  for (const Bytes& key : machine.keys_in(replica::Section::kNote))
    erasures.erase(table_of(replica::Section::kNote), key);
  static_cast<void>(machine.store->apply(erasures));
}

void erase_ledgers(Machine& machine) {
  const std::array everything{model::TokenRange()};
  for (const views::PlansPtr plans = machine.keeper->plans(); const views::KeptView& view : plans->all()) {
    if (view.is_simple()) static_cast<void>(machine.store->drop_ranges(view.ledger->generation, everything));
  }
}

}  // namespace

ViewCheck::ViewCheck(Trial& trial) : trial_(trial) {
  std::vector<std::string> schema(kViewTables.begin(), kViewTables.end());
  // A lone node keeps its views inline only if none has a join or a total.
  for (const auto& view : kViews) {
    if (world_.chance(&view == kViews.data() ? 0.8 : 0.5)) schema.push_back(creation_of(view));
  }
  for (const std::string& cql : schema) {
    if (const Result<Table> made = world_.execute(trial_.any_machine(), cql); !made)
      trial_.violate("stuck: {}", made.error().message);
  }
}

// In a cluster, write times tie and come out of order. A lone node stamps its own.
std::string ViewCheck::using_clause(bool may_expire) {
  std::vector<std::string> parts;
  last_time_ += static_cast<std::int64_t>(world_.pick(2));
  if (!trial_.is_alone())
    parts.push_back(fmt::format("TIMESTAMP {}", last_time_ + std::int64_t(world_.pick(3))));
  // A lone node's clock jumps back, which brings to life again what had expired.
  if (may_expire && !trial_.is_alone() && world_.chance(0.15))
    parts.push_back(fmt::format("TTL {}", 1 + world_.pick(kLongestTtl)));
  return parts.empty() ? "" : fmt::format("USING {}", fmt::join(parts, " AND "));
}

std::string ViewCheck::write_of_item() {
  const std::size_t k = world_.pick(3);
  const std::size_t c = world_.pick(3);
  const std::string row = fmt::format("WHERE k = {} AND c = {}", k, c);
  const char* column = std::array{"g", "owner", "v"}[world_.pick(3)];
  switch (world_.pick(12)) {
    case 0: return fmt::format("DELETE FROM items {} {}", using_clause(false), row);
    case 1: return fmt::format("DELETE FROM items {} WHERE k = {} AND c >= {}", using_clause(false), k, c);
    case 2: return fmt::format("DELETE {} FROM items {} {}", column, using_clause(false), row);
    case 3:
      return fmt::format("UPDATE items SET g = {} WHERE k = 3 AND c = {} IF v = null", world_.pick(2), c);
    case 4:
    case 5:
    case 6:
      return fmt::format("UPDATE items {} SET {} = {} {}", using_clause(true), column, world_.pick(3), row);
    default:
      return fmt::format("INSERT INTO items (k, c, g, owner, v) VALUES ({}, {}, {}, {}, {}) {}", k, c,
                         world_.pick(2), world_.pick(3), world_.pick(100), using_clause(true));
  }
}

std::string ViewCheck::write_of_owner() {
  if (world_.chance(0.25))
    return fmt::format("DELETE FROM owners {} WHERE id = {}", using_clause(false), world_.pick(3));
  return fmt::format("INSERT INTO owners (id, tier, credit) VALUES ({}, {}, {}) {}", world_.pick(3),
                     world_.pick(2), world_.pick(100), using_clause(true));
}

void ViewCheck::change_views() {
  const auto& view = kViews[world_.pick(kViews.size())];
  const std::string cql = world_.chance(0.7) ? creation_of(view)
                          : world_.chance(0.5)
                              ? fmt::format("DROP MATERIALIZED VIEW IF EXISTS {}", view.first)
                              : "TRUNCATE owners";
  world_.submit(trial_.any_machine(), cql, Consistency::kQuorum, [](const Result<Table>&) {});
}

void ViewCheck::plant_fault() {
  for (Machine& machine : world_.machines) {
    if (machine.is_running() && trial_.fault == Fault::kLostNotes) erase_notes(machine);
    if (machine.is_running() && trial_.fault == Fault::kLostLedgers) erase_ledgers(machine);
    if (machine.is_running() && machine.disk->has_lost_power()) machine.crash();
  }
}

void ViewCheck::step() {
  if (trial_.fault == Fault::kLostNotes || trial_.fault == Fault::kLostLedgers) plant_fault();
  if (world_.chance(0.01)) change_views();
  if (!world_.chance(0.12)) return;
  // Several at once, so that their refreshes overlap.
  for (std::size_t count = 1 + world_.pick(3); count > 0; --count) {
    const Consistency level = std::array{Consistency::kOne, Consistency::kQuorum, Consistency::kQuorum,
                                         Consistency::kLocalQuorum, Consistency::kAll}[world_.pick(5)];
    world_.submit(trial_.any_machine(), world_.chance(0.25) ? write_of_owner() : write_of_item(), level,
                  [this](const Result<Table>& outcome) { Call().finish(trial_, outcome); });
  }
}

bool ViewCheck::has_caught_up() const {
  const auto is_built = [](const views::KeptView& view) { return view.table->view.value().is_built; };
  return std::ranges::all_of(world_.machines, [&](const Machine& machine) {
    if (!machine.is_ready || machine.end) return true;
    store::Snapshot snapshot = machine.store->snapshot();
    return replica::list_notes(snapshot, {}).value().empty() &&
           replica::list_timers(snapshot, {}, machine.now_seconds() + kLongestTtl).value().empty() &&
           std::ranges::all_of(machine.keeper->plans()->all(), is_built);
  });
}

bool ViewCheck::await_views() {
  if (!world_.run_until([this] { return has_caught_up(); }, 15s)) {
    trial_.violate("view: some are still behind");
    return false;
  }
  // The last of their writes reach the replicas outside the quorum.
  world_.run_for(100ms);
  return true;
}

void ViewCheck::compare(const std::string& view, Table wanted) {
  if (!trial_.ready_machine().keeper->schema()->find_table("ks", view)) return;
  Table found = trial_.final_read("SELECT * FROM " + view);
  std::ranges::sort(wanted);
  std::ranges::sort(found);
  if (found != wanted) trial_.violate("view: {} has {} for {}", view, spelled(found), spelled(wanted));
}

void ViewCheck::judge() {
  const Table items = trial_.final_read("SELECT k, c, g, owner, v FROM items");
  const Table owners = trial_.final_read("SELECT id, tier, credit FROM owners");
  Table by_group;
  Table with_owner;
  Table by_tier;
  for (const std::vector<Cell>& item : items) {
    const auto [k, c, g, owner_id, v] = std::tie(item[0], item[1], item[2], item[3], item[4]);
    const auto owner = std::ranges::find(owners, owner_id, [](const auto& row) { return row[0]; });
    const bool has_owner = owner != owners.end();
    if (g && (!v || *v > 1)) by_group.push_back({g, k, c, v});
    with_owner.push_back({c, k, has_owner ? (*owner)[2] : Cell()});
    if (has_owner && (*owner)[1]) by_tier.push_back({(*owner)[1], k, c, v});
  }
  compare("by_group", by_group);
  compare("with_owner", with_owner);
  compare("by_tier", by_tier);
  compare("sums", sums_of(items));
}

}  // namespace sibila::simulation
