#include "store/schema.h"

#include <map>
#include <set>
#include <vector>

#include <fmt/format.h>

#include "base/text.h"
#include "weather/reading.h"

namespace pulso::store {
namespace {

struct Table {
  std::string name;
  /// Each is a name, a space and a type.
  std::vector<std::string> columns;
  std::string key;
  std::string options;
};

std::vector<Table> tables() {
  std::vector<std::string> reading{"estacion_id text", "dia date", "ts timestamp"};
  for (const MeasureInfo& info : kMeasures) reading.push_back(fmt::format("{} double", info.column));
  return {
      {"estaciones",
       {"estacion_id text", "nombre text", "distrito text", "altitud int", "zona text", "clave_sha256 text",
        "retirada boolean"},
       "estacion_id"},
      {"lecturas_por_estacion_dia", reading, "(estacion_id, dia), ts", " WITH CLUSTERING ORDER BY (ts DESC)"},
      {"conteo_lecturas_dia", {"dia date", "estacion_id text", "total counter"}, "(dia), estacion_id"},
      {"resumen_por_estacion",
       {"estacion_id text", "dia date", "lecturas int", "primera timestamp", "ultima timestamp", "temp_n int",
        "temp_min double", "temp_media double", "temp_max double", "hum_n int", "hum_min double",
        "hum_media double", "hum_max double", "lluvia double", "pluviometro double", "lluvia_inicial double",
        "pluviometro_previo double", "medias_horas bigint"},
       "(estacion_id), dia",
       " WITH CLUSTERING ORDER BY (dia DESC)"},
      {"ajustes", {"nombre text", "valor text"}, "nombre"},
  };
}

sibila::Result<> ensure_keyspace(sibila::Session& session, const std::string& keyspace,
                                 const std::string& replication) {
  // Asked first, since a hosted service refuses CREATE KEYSPACE even with IF NOT EXISTS.
  const sibila::Prepared find =
      TRY(session.prepare("SELECT keyspace_name FROM system_schema.keyspaces WHERE keyspace_name = ?"));
  if (!TRY(session.execute(find.bind(keyspace))).empty()) return {};
  const std::string map =
      sibila::parse_integer<int>(replication)
          ? fmt::format("{{'class': 'NetworkTopologyStrategy', 'replication_factor': {}}}", replication)
          : replication;
  TRY(session.execute(fmt::format("CREATE KEYSPACE IF NOT EXISTS {} WITH replication = {}",
                                  sibila::quote(keyspace, '"'), map)));
  return {};
}

}  // namespace

sibila::Result<> ensure_schema(sibila::Session& session, const std::string& keyspace,
                               const std::string& replication) {
  TRY(ensure_keyspace(session, keyspace, replication));
  TRY(session.execute("USE " + sibila::quote(keyspace, '"')));
  const sibila::Prepared list = TRY(
      session.prepare("SELECT table_name, column_name FROM system_schema.columns WHERE keyspace_name = ?"));
  std::map<std::string, std::set<std::string>> present;
  const sibila::Rows columns = TRY(session.execute(list.bind(keyspace)));
  for (const sibila::Row row : columns)
    present[TRY(row.get<std::string>(0))].insert(TRY(row.get<std::string>(1)));

  for (Table& table : tables()) {
    if (!present.contains(table.name)) {
      TRY(session.execute(fmt::format("CREATE TABLE IF NOT EXISTS {} ({}, PRIMARY KEY ({})){}", table.name,
                                      sibila::join(table.columns), table.key, table.options)));
      continue;
    }
    std::erase_if(table.columns, [&](const std::string& column) {
      return present[table.name].contains(column.substr(0, column.find(' ')));
    });
    if (!table.columns.empty())
      TRY(session.execute(fmt::format("ALTER TABLE {} ADD ({})", table.name, sibila::join(table.columns))));
  }
  return {};
}

}  // namespace pulso::store
