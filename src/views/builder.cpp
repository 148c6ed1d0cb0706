#include "views/builder.h"

#include "schema/ledger.h"
#include "views/ledger.h"
#include "views/refresh.h"

namespace sibila::views {
namespace {

constexpr std::size_t kRowsOfPage = 4 * kRowsAtOnce;
constexpr std::size_t kPagesOfSmallTable = 8;
constexpr std::size_t kPagesOfStep = 16;
constexpr std::chrono::milliseconds kBuildPoll{500};

LedgerKey position_key() {
  return {"build", subject_of(Subject::kBuild, {})};
}

int percent_of_ring(BytesView partition_key) {
  const double share = static_cast<double>(ring::token_of(partition_key)) / 0x1p64 + 0.5;
  return std::min(static_cast<int>(100 * share), 99);
}

}  // namespace

bool Builder::is_this_nodes_turn() const {
  const cluster::Cluster* cluster = tables_.foundation.cluster();
  if (cluster == nullptr) return true;
  const cluster::StatusPtr status = cluster->status();
  if (!status) return false;
  const cluster::Members voters = status->view->voters();
  const auto first =
      std::ranges::find_if(voters, [&](const cluster::Member* one) { return status->is_up(*one); });
  return first != voters.end() && (*first)->id() == tables_.foundation.replica.identity().host_id;
}

Async<> Builder::run() {
  while (true) {
    bool has_advanced = false;
    const PlansPtr plans = plans_.of(tables_.foundation.backend.schema());
    for (const KeptView& view : plans->all()) {
      if (view.table->view.value().is_built) continue;
      const bool builds = is_this_nodes_turn();
      const Result<> outcome = co_await advance(view, builds ? kPagesOfStep : 0).attempt();
      if (!outcome && builds) retries_.note_failure("Building the view " + view.table->name, outcome.error());
      has_advanced = has_advanced || (outcome && builds);
    }
    if (!has_advanced) co_await tables_.runtime.sleep(kBuildPoll);
  }
}

Async<> Builder::build_small_views() {
  const PlansPtr plans = plans_.of(tables_.foundation.backend.schema());
  for (const KeptView& view : plans->all()) {
    if (!view.table->view.value().is_built && !co_await read_position(view))
      co_await advance(view, kPagesOfSmallTable);
  }
  co_return {};
}

Async<std::optional<RowKey>> Builder::read_position(const KeptView& view) {
  const LedgerKey key = position_key();
  const Rows stored = co_await tables_.read(read_of_subject(view, key.partition, key.subject), 1);
  const BytesView* value =
      stored.empty() ? nullptr : model::find_value(stored[0].view().cells, schema::kLedgerValue);
  if (value == nullptr) co_return std::nullopt;
  RowKey position = co_await decode_row_key(*value);
  progress_.set_built_percent(view.table->generation, percent_of_ring(position.partition));
  co_return position;
}

Async<> Builder::advance(const KeptView& view, std::size_t pages) {
  std::optional<RowKey> position = co_await read_position(view);
  if (pages == 0) co_return {};
  const model::Projection keys_only;
  model::Read scan{.table = view.plan.sources.front().table,
                   .partitions = model::TokenRange(),
                   .slices = {model::Slice()},
                   .projection = &keys_only};
  for (; pages > 0; --pages) {
    if (position) scan.after = {position->partition, position->clustering};
    std::vector<RowKey> rows;
    for (const model::RowCopy& row : co_await tables_.read(scan, kRowsOfPage))
      rows.push_back(key_of(row.view()));
    co_await refresh_rows(tables_, view, rows);
    if (rows.size() < kRowsOfPage) co_return co_await mark_as_built(view).attempt();
    position = std::move(rows.back());
  }
  Bytes value;
  append_row_key(value, position.value());
  Changes changes(tables_.now());
  put_in_ledger(changes, view, position_key(), tables_.version_above(0), model::kNeverExpires, value);
  progress_.set_built_percent(view.table->generation, percent_of_ring(position.value().partition));
  co_return co_await tables_.write(changes).attempt();
}

Async<> Builder::mark_as_built(const KeptView& view) {
  auto edit = [built = view.table](const schema::Schema& schema) -> Result<std::optional<schema::Schema>> {
    const schema::TablePtr current = schema.find_table(built->keyspace, built->name);
    if (!current || current->generation != built->generation || current->view.value().is_built)
      return std::nullopt;
    schema::Table table = *current;
    table.view.value().is_built = true;
    schema::Keyspace keyspace = *schema.find_keyspace(table.keyspace);
    keyspace.tables[built->name] = std::make_shared<const schema::Table>(std::move(table));
    schema::Schema next = schema;
    next.keyspaces[built->keyspace] = std::make_shared<const schema::Keyspace>(std::move(keyspace));
    return next;
  };
  co_await cluster::completion_of(tables_.runtime, [&](Completion<> done) {
    tables_.foundation.backend.change_schema(edit, std::move(done));
  });
  co_return {};
}

}  // namespace sibila::views
