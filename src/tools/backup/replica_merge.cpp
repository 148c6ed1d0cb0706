#include "tools/backup/replica_merge.h"

namespace sibila::tools {

ReplicaMerge::ReplicaMerge(std::span<ReplicaState* const> replicas, std::vector<schema::TablePtr> tables,
                           Seconds now)
    : tables_(std::move(tables)), now_(now) {
  for (ReplicaState* replica : replicas) sources_.push_back({replica});
}

Result<std::optional<BackupPiece>> ReplicaMerge::next() {
  while (rest_.lower < rest_.upper || tables_begun_ < tables_.size()) {
    if (rest_.lower >= rest_.upper) {
      rest_ = replica::keys_of(tables_[tables_begun_++]->generation);
      for (Source& source : sources_) source.ahead = {};
    }
    const schema::TablePtr& table = tables_[tables_begun_ - 1];
    if (replica::Patch patch = TRY(merge_some(*table)); !patch.empty())
      return BackupPiece{table, std::move(patch)};
  }
  return std::nullopt;
}

Result<replica::Patch> ReplicaMerge::merge_some(const schema::Table& table) {
  Bytes reached = rest_.upper;
  for (Source& source : sources_) {
    if (source.ahead.reached > rest_.lower) {
      TRY(source.replica->keep_alive());
    } else {
      source.ahead = TRY(source.replica->read(table, rest_.lower));
    }
    reached = std::min(reached, source.ahead.reached);
  }
  rest_.lower = reached;
  replica::Patch merged;
  for (Source& source : sources_)
    TRY(replica::merge_into(merged, replica::take_before(source.ahead.patch, reached)));
  // Without what is hidden, since a restore may purge a deletion before the next piece comes. An expired cell
  // loses its value and keeps its stamp, which still hides older cells.
  TRY(replica::normalise(merged, table, {.expired = now_}));
  return merged;
}

std::vector<schema::TablePtr> tables_in(const schema::Schema& schema, std::string_view keyspace) {
  std::vector<schema::TablePtr> tables;
  for (const auto& [keyspace_name, holder] : schema.keyspaces) {
    if (!keyspace.empty() && keyspace != keyspace_name) continue;
    for (const auto& [name, table] : holder->tables) tables.push_back(table);
  }
  return tables;
}

}  // namespace sibila::tools
