#include "store/schema.h"

#include <map>
#include <set>

#include <fmt/format.h>

#include "base/text.h"
#include "weather/extremes.h"

namespace pulso::store {
namespace {

using Columns = std::vector<ColumnDefinition>;

Columns define_readings() {
  Columns columns{{"estacion_id", "text", KeyRole::kPartition},
                  {"dia", "date", KeyRole::kPartition},
                  {"ts", "timestamp", KeyRole::kDescending}};
  for (const MeasureInfo& info : kMeasures) columns.push_back({std::string(info.column), "double"});
  columns.push_back({"origen", "text"});
  columns.push_back({"aportes", "frozen<list<tuple<text, map<text, double>>>>"});
  return columns;
}

Columns define_summaries() {
  Columns columns{{"estacion_id", "text", KeyRole::kPartition},
                  {"dia", "date", KeyRole::kDescending},
                  {"lecturas", "int"},
                  {"primera", "timestamp"},
                  {"ultima", "timestamp"}};
  for (const std::string measure : {"temp", "hum", "pres", "viento", "rafaga"}) {
    columns.push_back({measure + "_n", "int"});
    for (const char* figure : {"_min", "_media", "_max"}) columns.push_back({measure + figure, "double"});
  }
  for (const char* name :
       {"lluvia", "pluviometro", "lluvia_inicial", "pluviometro_previo", "pluviometro_ventaja"})
    columns.push_back({name, "double"});
  columns.push_back({"medias_horas", "bigint"});
  columns.push_back({"rosa", "frozen<map<int, int>>"});
  columns.push_back({"origenes", "frozen<map<text, int>>"});
  return columns;
}

Columns define_extremes() {
  Columns columns{{"dia", "date", KeyRole::kPartition}, {"estacion_id", "text", KeyRole::kAscending}};
  for (const ExtremeInfo& info : kExtremes) columns.push_back({std::string(info.column), "int"});
  return columns;
}

std::string creation_of(const TableDefinition& table) {
  std::vector<std::string> columns;
  std::vector<std::string> partition;
  std::string clustering;
  std::string order;
  for (const auto& [name, type, role] : table.columns) {
    columns.push_back(fmt::format("{} {}", name, type));
    if (role == KeyRole::kPartition) partition.push_back(name);
    if (role == KeyRole::kAscending || role == KeyRole::kDescending) clustering = ", " + name;
    if (role == KeyRole::kDescending) order = fmt::format(" WITH CLUSTERING ORDER BY ({} DESC)", name);
  }
  return fmt::format("CREATE TABLE IF NOT EXISTS {} ({}, PRIMARY KEY (({}){})){}", table.name,
                     sibila::join(columns), sibila::join(partition), clustering, order);
}

}  // namespace

const std::vector<TableDefinition>& model() {
  static const std::vector<TableDefinition> tables{
      {"estaciones",
       {{"estacion_id", "text", KeyRole::kPartition},
        {"nombre", "text"},
        {"distrito", "text"},
        {"altitud", "int"},
        {"zona", "text"},
        {"clave_sha256", "text"},
        {"retirada", "boolean"}}},
      {"lecturas_por_estacion_dia", define_readings(), true},
      {"conteo_lecturas_dia",
       {{"dia", "date", KeyRole::kPartition},
        {"estacion_id", "text", KeyRole::kAscending},
        {"total", "counter"}}},
      {"resumen_por_estacion", define_summaries()},
      {"extremos_por_dia", define_extremes()},
      {"importaciones_por_estacion",
       {{"estacion_id", "text", KeyRole::kPartition},
        {"importacion_id", "text", KeyRole::kAscending},
        {"archivo", "text"},
        {"ts", "timestamp"},
        {"primera", "timestamp"},
        {"ultima", "timestamp"}}},
      {"resumen_previo", define_summaries()},
      {"estacion_por_alias", {{"alias", "text", KeyRole::kPartition}, {"estacion_id", "text"}}},
      {"ajustes", {{"nombre", "text", KeyRole::kPartition}, {"valor", "text"}}},
  };
  return tables;
}

sibila::Result<> ensure_tables(sibila::Session& session, const std::string& keyspace) {
  TRY(session.execute("USE " + sibila::quote(keyspace, '"')));
  const sibila::Prepared list = TRY(
      session.prepare("SELECT table_name, column_name FROM system_schema.columns WHERE keyspace_name = ?"));
  std::map<std::string, std::set<std::string>> present;
  const sibila::Rows columns = TRY(session.execute(list.bind(keyspace)));
  for (const sibila::Row row : columns)
    present[TRY(row.get<std::string>(0))].insert(TRY(row.get<std::string>(1)));

  for (const TableDefinition& table : model()) {
    if (!present.contains(table.name)) {
      TRY(session.execute(creation_of(table)));
      continue;
    }
    std::vector<std::string> absent;
    for (const auto& [name, type, role] : table.columns) {
      if (!present[table.name].contains(name)) absent.push_back(fmt::format("{} {}", name, type));
    }
    if (!absent.empty())
      TRY(session.execute(fmt::format("ALTER TABLE {} ADD ({})", table.name, sibila::join(absent))));
  }
  return {};
}

}  // namespace pulso::store
