#include "tools/table_columns.h"

#include <map>
#include <tuple>

namespace sibila::tools {

Result<std::vector<TableColumn>> read_columns(Session& session, const std::string& keyspace,
                                              const std::string& table) {
  using enum TableColumn::Kind;
  const Prepared list =
      TRY(session.prepare("SELECT column_name, type, kind, position, clustering_order FROM "
                          "system_schema.columns WHERE keyspace_name = ? AND table_name = ?"));
  std::map<std::tuple<TableColumn::Kind, int, std::string>, TableColumn> sorted;
  for (const Row row : TRY(session.execute(list.bind(keyspace, table)))) {
    const std::string kind = TRY(row.get<std::string>("kind"));
    const TableColumn column{.name = TRY(row.get<std::string>("column_name")),
                             .type = TRY(row.get<std::string>("type")),
                             .kind = kind == "partition_key" ? kPartitionKey
                                     : kind == "clustering"  ? kClustering
                                     : kind == "static"      ? kStatic
                                                             : kRegular,
                             .is_descending = TRY(row.get<std::string>("clustering_order")) == "desc"};
    sorted.emplace(std::tuple(column.kind, TRY(row.get<int>("position")), column.name), column);
  }
  std::vector<TableColumn> columns;
  for (auto& [place, column] : sorted) columns.push_back(std::move(column));
  return columns;
}

}  // namespace sibila::tools
