#include "tools/doctor/doctor.h"

#include <algorithm>
#include <array>

#include "cql/identifier.h"
#include "tools/doctor/parts.h"

namespace sibila::tools::doctor {
namespace {

Result<std::vector<TableName>> chosen_tables(Session& session, const std::string& wanted) {
  constexpr std::array kSystem{"system", "system_auth", "system_distributed", "system_schema",
                               "system_traces"};
  std::vector<TableName> tables =
      TRY(TRY(session.execute("SELECT keyspace_name, table_name FROM system_schema.tables"))
              .as(Field{"keyspace_name", &TableName::keyspace}, Field{"table_name", &TableName::name}));
  for (const Row view : TRY(session.execute("SELECT keyspace_name, view_name FROM system_schema.views")))
    tables.push_back({TRY(view.get<std::string>(0)), TRY(view.get<std::string>(1)), true});
  const std::string keyspace = session.keyspace();
  std::erase_if(tables, [&](const TableName& table) {
    if (wanted == table.keyspace + "." + table.name) return false;
    if (keyspace.empty() ? std::ranges::count(kSystem, table.keyspace) > 0 : table.keyspace != keyspace)
      return true;
    return !wanted.empty() && wanted != table.name;
  });
  if (tables.empty() && !wanted.empty()) return invalid("There is no table {}", wanted);
  std::ranges::sort(tables, {}, &TableName::to_cql);
  return tables;
}

}  // namespace

std::string TableName::to_cql() const {
  return cql::quote_if_needed(keyspace) + "." + cql::quote_if_needed(name);
}

Result<Report> examine(Session& session, const ConnectToNode& connect, const Settings& settings) {
  const std::vector<TableName> tables = TRY(chosen_tables(session, settings.table));
  Report report{.settings = settings, .tables = tables.size()};
  // First, since the nodes forget a partition's heat within two minutes.
  collect_usage(session, connect, tables, report);
  for (const TableName& table : tables) {
    Result<> measured = measure_partitions(session, table, report);
    if (measured && table.is_view) measured = verify_view(session, table, report);
    if (measured) continue;
    report.findings.push_back(
        {check::Severity::kError, "unread",
         fmt::format("{} could not be read: {}", table.to_cql(), measured.error().message),
         "See that its replicas are up and that this role may read it; or raise --timeout."});
  }
  std::ranges::stable_sort(report.largest, std::greater(), &LargePartition::of_ceiling);
  report.largest.resize(std::min(report.largest.size(), settings.top));
  std::ranges::stable_sort(report.findings, std::greater(), &Finding::severity);
  return report;
}

}  // namespace sibila::tools::doctor
