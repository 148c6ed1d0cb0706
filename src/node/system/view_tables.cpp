#include "node/system/tables.h"
#include "ring/partition_key.h"
#include "types/scalar.h"
#include "views/keeper.h"

namespace sibila::node {
namespace {

ComputedRow row_of_view(const schema::Table& view) {
  return {{"keyspace_name", view.keyspace}, {"view_name", view.name}};
}

ComputedRows built_view_rows(SystemState& state) {
  ComputedRows rows;
  for (const views::PlansPtr plans = state.keeper->plans(); const views::KeptView& view : plans->all()) {
    if (view.table->view.value().is_built)
      rows.emplace_back(row_of_view(*view.table))["status_replicated"] = types::encode_boolean(true);
  }
  return rows;
}

/// One node builds a view for all, so every member has the same status.
ComputedRows build_status_rows(SystemState& state) {
  ComputedRows rows;
  const cluster::StatusPtr status = state.router.status();
  for (const views::PlansPtr plans = state.keeper->plans(); const views::KeptView& view : plans->all()) {
    for (const cluster::Member* member : status->view->voters()) {
      ComputedRow& row = rows.emplace_back(row_of_view(*view.table));
      row["host_id"] = member->id();
      row["status"] = view.table->view.value().is_built ? "SUCCESS" : "STARTED";
    }
  }
  return rows;
}

ComputedRows view_progress_rows(SystemState& state) {
  ComputedRows rows;
  const views::Progress& progress = state.keeper->progress();
  for (const views::PlansPtr plans = state.keeper->plans(); const views::KeptView& view : plans->all()) {
    const schema::ViewDefinition& definition = view.table->view.value();
    const views::Progress::Backlog backlog = progress.backlog_of(view);
    ComputedRow& row = rows.emplace_back(row_of_view(*view.table));
    row["is_portable"] = types::encode_boolean(definition.is_portable);
    row["built_percent"] = types::encode_int(progress.built_percent(*view.table));
    row["pending_writes"] = types::encode_bigint(static_cast<std::int64_t>(backlog.notes));
    row["lag_ms"] = types::encode_bigint(backlog.lag.count());
  }
  return rows;
}

/// Only a read of one view and position has a row.
void read_view_check(SystemState& state, const model::Read& read, Completion<ComputedRows> done) {
  const auto* keys = std::get_if<model::PartitionKeys>(&read.partitions);
  if (keys == nullptr || keys->size() != 1) return done(ComputedRows());
  const std::vector<BytesView> key = ring::split_partition_key(keys->front(), 3).value();
  const schema::TablePtr view = state.router.schema()->find_table(key[0], key[1]);
  if (!view || !view->view) return done(invalid("Materialized view '{}.{}' doesn't exist", key[0], key[1]));
  ComputedRow row = row_of_view(*view);
  row["position"] = key[2];
  state.keeper->verify(view->generation, Bytes(key[2]),
                       [row, answer = std::move(done)](Result<views::Verified> verified) mutable {
                         if (!verified) return answer(Failure(std::move(verified).error()));
                         row["rows_checked"] = types::encode_bigint(verified->rows_checked);
                         row["rows_wrong"] = types::encode_bigint(verified->rows_wrong);
                         row["next_position"] = std::move(verified->next_position);
                         answer(ComputedRows(1, row));
                       });
}

}  // namespace

std::vector<VirtualTable> view_tables() {
  return {
      {.keyspace = "system",
       .name = "built_views",
       .definition = R"(
         (keyspace_name text, view_name text, status_replicated boolean, PRIMARY KEY (keyspace_name, view_name)))",
       .read = at_once(built_view_rows)},
      {.keyspace = "system_distributed",
       .name = "view_build_status",
       .definition = R"(
         (keyspace_name text, view_name text, host_id uuid, status text,
         PRIMARY KEY ((keyspace_name, view_name), host_id)))",
       .read = at_once(build_status_rows)},
      {.keyspace = "system_views",
       .name = "views",
       .definition = R"(
         (keyspace_name text, view_name text, is_portable boolean, built_percent int, pending_writes bigint,
         lag_ms bigint, PRIMARY KEY (keyspace_name, view_name))
         WITH comment = 'how far behind each materialized view is, on this node')",
       .audience = Audience::kEveryone,
       .read = at_once(view_progress_rows)},
      // Its positions are keys of the view's tables.
      {.keyspace = "system",
       .name = "view_check",
       .definition = R"(
         (keyspace_name text, view_name text, position blob, rows_checked bigint, rows_wrong bigint,
         next_position blob, PRIMARY KEY ((keyspace_name, view_name, position)))
         WITH comment = 'what sibila doctor reads to compare a view with its query')",
       .audience = Audience::kSuperusers,
       .read = read_view_check},
  };
}

}  // namespace sibila::node
