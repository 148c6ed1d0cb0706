#include "design/dump/load.h"

#include <map>
#include <thread>

#include "base/clock.h"
#include "base/text.h"
#include "cql/identifier.h"
#include "design/dump/dump_scanner.h"
#include "design/dump/row_encoder.h"
#include "design/output/prose.h"
#include "design/sql/script.h"
#include "session/access.h"
#include "tools/progress.h"
#include "tools/retry.h"

namespace sibila::design {
namespace {

/// The rows that are sent side by side, and so all that is held in memory.
constexpr std::size_t kMostRowsAtOnce = 1000;
constexpr std::size_t kMostBytesAtOnce = 1 << 20;
constexpr std::size_t kMostReplicas = 3;

using RowHandler = std::function<Result<>(const Place&, RowEncoder::Row)>;

Result<Names> for_each_row(const Design& design, std::span<Dump> dumps, const RowHandler& handle) {
  RowEncoder encoder(design, system_clock().now() / 1000);
  const auto on_row = [&](const Place& place, const DumpTarget& target,
                          const DumpValues& values) -> Result<> {
    Result<RowEncoder::Row> row = encoder.encode(target, values);
    if (!row) return invalid_at(place, "{}", row.error().message);
    return handle(place, *std::move(row));
  };
  for (Dump& dump : dumps) TRY(scan_dump(dump, {.on_row = on_row}));
  return encoder.differences();
}

class Load {
 public:
  Load(const Design& design, Session& session, std::ostream& log)
      : design_(design), session_(session), log_(log) {}

  Result<> run(std::span<Dump> dumps, const std::string& keyspace) {
    TRY(refuse_taken_names(keyspace));
    TRY(enter(keyspace));
    const Result<> filled = fill(dumps);
    if (filled) return {};
    return fail(filled.error().code, "{}. The keyspace {} is half loaded: drop what was made, and load again",
                filled.error().message, keyspace);
  }

 private:
  Result<> refuse_taken_names(const std::string& keyspace) {
    const Names names = mapped(all_tables(design_), &Table::name);
    for (const char* kind : {"table", "view"}) {
      const Prepared list = TRY(session_.prepare(
          fmt::format("SELECT {0}_name FROM system_schema.{0}s WHERE keyspace_name = ?", kind)));
      for (const sibila::Row row : TRY(session_.execute(list.bind(keyspace)))) {
        const std::string name = TRY(row.get<std::string>(0));
        if (has(names, name)) {
          return invalid("{} has a {} {} already. Load into another keyspace, or change this one with --from",
                         keyspace, kind, name);
        }
      }
    }
    return {};
  }

  Result<> enter(const std::string& keyspace) {
    const std::size_t nodes = TRY(session_.execute("SELECT peer FROM system.peers_v2")).size() + 1;
    const std::string name = cql::quote_if_needed(keyspace);
    TRY(session_.execute(fmt::format(
        "CREATE KEYSPACE IF NOT EXISTS {} WITH replication = {{'class': 'NetworkTopologyStrategy', "
        "'replication_factor': {}}}",
        name, std::min(nodes, kMostReplicas))));
    TRY(session_.execute("USE " + name));
    return {};
  }

  /// The views come last. Each is then built in one pass, and not again at each row that it joins to.
  Result<> fill(std::span<Dump> dumps) {
    const std::vector<const Table*> tables = all_tables(design_);
    for (const Table* table : tables) {
      if (!table->is_view()) TRY(create_base(*table));
    }
    TRY(for_each_row(design_, dumps, std::bind_front(&Load::add, this)));
    TRY(send());
    progress_.wipe();
    for (const Table* table : tables) {
      if (table->is_view()) {
        TRY(create(*table));
      } else {
        log_ << table->name << ": " << counted(static_cast<double>(bases_[table].rows), "row") << '\n';
      }
    }
    for (const Table* table : tables) {
      if (table->is_view()) TRY(await_build(*table));
    }
    return {};
  }

  Result<> create(const Table& table) {
    const Result<Rows> made = session_.execute(create_table(table));
    if (!made) return fail(made.error().code, "Cannot create {}: {}", table.name, made.error().message);
    return {};
  }

  Result<> create_base(const Table& base) {
    TRY(create(base));
    const std::string insert =
        fmt::format("INSERT INTO {} ({}) VALUES ({})", base.cql(), join(mapped(base.columns, &Column::cql)),
                    join(Names(base.columns.size(), "?")));
    bases_[&base].insert = TRY(session_.prepare(insert, {.idempotent = true}));
    return {};
  }

  Result<> add(const Place& place, RowEncoder::Row row) {
    Base& base = bases_[row.base];
    ++base.rows;
    bytes_ += row.values.size();
    places_.push_back(place);
    inserts_.push_back(session::Access::bind_encoded(base.insert, std::move(row.values)));
    return inserts_.size() < kMostRowsAtOnce && bytes_ < kMostBytesAtOnce ? Result<>() : send();
  }

  Result<> send() {
    std::vector<Result<Rows>> outcomes = session_.execute_all(inserts_);
    for (std::size_t i = 0; i < outcomes.size(); ++i) {
      Result<Rows>& outcome = outcomes[i];
      if (!outcome && tools::may_pass(outcome.error()))
        outcome = tools::with_retries([&] { return session_.execute(inserts_[i]); });
      if (!outcome)
        return fail(outcome.error().code, "{}: {}", places_[i].describe(), outcome.error().message);
    }
    progress_.advance(inserts_.size());
    inserts_.clear();
    places_.clear();
    bytes_ = 0;
    return {};
  }

  /// A view refuses reads until it is whole.
  Result<> await_build(const Table& view) {
    using namespace std::chrono_literals;
    const std::string probe = fmt::format("SELECT {} FROM {} LIMIT 1", view.columns[0].cql(), view.cql());
    for (auto pause = 5ms;; pause = std::min(2 * pause, 500ms)) {
      const Result<Rows> read = tools::with_retries([&] { return session_.execute(probe); });
      if (read) break;
      if (!read.error().message.contains("still being built"))
        return fail(read.error().code, "Cannot read {}: {}", view.name, read.error().message);
      std::this_thread::sleep_for(pause);
    }
    log_ << view.name << ": built\n";
    return {};
  }

  struct Base {
    Prepared insert;
    std::uint64_t rows = 0;
  };

  const Design& design_;
  Session& session_;
  std::ostream& log_;
  std::map<const Table*, Base> bases_;
  tools::Progress progress_{"Loading"};

  // The rows that are still to be sent.
  std::vector<sibila::Statement> inserts_;
  std::vector<Place> places_;
  std::size_t bytes_ = 0;
};

}  // namespace

Result<Names> check_dumps(const Design& design, std::span<Dump> dumps) {
  tools::Progress progress("Checking");
  return for_each_row(design, dumps, [&](const Place&, const RowEncoder::Row&) {
    progress.advance(1);
    return Result<>();
  });
}

Result<> load(const Design& design, std::span<Dump> dumps, Session& session, const std::string& keyspace,
              std::ostream& log) {
  return Load(design, session, log).run(dumps, keyspace);
}

}  // namespace sibila::design
