#include "store/database.h"

#include <algorithm>
#include <filesystem>

#include <fmt/format.h>

#include "store/keyspace.h"
#include "store/rows.h"
#include "store/schema.h"
#include "weather/extremes.h"

namespace pulso::store {
namespace {

std::string insert_into(std::string_view table, const std::string& columns) {
  const std::vector<char> markers(static_cast<std::size_t>(std::ranges::count(columns, ',')) + 1, '?');
  return fmt::format("INSERT INTO {} ({}) VALUES ({})", table, columns, fmt::join(markers, ", "));
}

Result<Statements> prepare_statements(sibila::Session& session) {
  const auto once = [&](const std::string& cql) { return session.prepare(cql); };
  const auto repeatable = [&](const std::string& cql) { return session.prepare(cql, {.idempotent = true}); };
  const std::string station = fmt::format("SELECT {} FROM estaciones", kStationColumns);
  const std::string day = " FROM lecturas_por_estacion_dia WHERE estacion_id = ? AND dia = ?";
  const std::string readings = "SELECT " + reading_columns() + day;
  const auto put_reading = [&](const std::string& columns) {
    return repeatable(insert_into("lecturas_por_estacion_dia", "estacion_id, dia, " + columns) +
                      " USING TTL ?");
  };
  const std::string summaries = " FROM resumen_por_estacion WHERE estacion_id = ?";
  const std::string summary = "SELECT " + summary_columns() + summaries;
  const std::string prior = " FROM resumen_previo WHERE estacion_id = ? AND dia = ?";
  std::string levels = "estacion_id";
  for (const ExtremeInfo& info : kExtremes) levels.append(", ").append(info.column);
  const std::string import_columns = "importacion_id, archivo, ts, primera, ultima";
  const std::string imports = " FROM importaciones_por_estacion WHERE estacion_id = ?";
  return Statements{
      .node = TRY(repeatable("SELECT data_center, release_version FROM system.local WHERE key = 'local'")),
      .setting = TRY(repeatable("SELECT valor FROM ajustes WHERE nombre = ?")),
      .claim_setting = TRY(once(insert_into("ajustes", "nombre, valor") + " IF NOT EXISTS")),
      .replace_setting = TRY(once("UPDATE ajustes SET valor = ? WHERE nombre = ? IF EXISTS")),
      .all_stations = TRY(repeatable(station)),
      .station = TRY(repeatable(station + " WHERE estacion_id = ?")),
      .add_station = TRY(once(insert_into("estaciones", std::string(kStationColumns)) + " IF NOT EXISTS")),
      .edit_station =
          TRY(once("UPDATE estaciones SET nombre = ?, distrito = ?, altitud = ?, zona = ?, retirada = ? "
                   "WHERE estacion_id = ? IF EXISTS")),
      .set_station_key = TRY(once("UPDATE estaciones SET clave_sha256 = ? WHERE estacion_id = ? IF EXISTS")),
      .alias = TRY(repeatable("SELECT estacion_id FROM estacion_por_alias WHERE alias = ?")),
      .claim_alias = TRY(once(insert_into("estacion_por_alias", "alias, estacion_id") + " IF NOT EXISTS")),
      .newest_key = TRY(repeatable("SELECT ts" + day + " LIMIT 1")),
      .newest_readings = TRY(repeatable(readings + " LIMIT ?")),
      .readings_of_day = TRY(repeatable(readings)),
      .readings_between = TRY(repeatable(readings + " AND ts >= ? AND ts <= ? LIMIT ?")),
      .stored_readings = TRY(repeatable("SELECT " + stored_reading_columns() + day)),
      .insert_reading = TRY(put_reading(reading_columns())),
      .put_stored_reading = TRY(put_reading(stored_reading_columns())),
      .delete_reading = TRY(repeatable("DELETE" + day + " AND ts = ?")),
      .delete_readings = TRY(repeatable("DELETE" + day + " AND ts >= ? AND ts <= ?")),
      .count = TRY(repeatable("SELECT total FROM conteo_lecturas_dia WHERE dia = ? AND estacion_id = ?")),
      .increment_count =
          TRY(once("UPDATE conteo_lecturas_dia SET total = total + ? WHERE dia = ? AND estacion_id = ?")),
      .summary = TRY(repeatable(summary + " AND dia = ?")),
      .oldest_summary = TRY(repeatable(summary + " ORDER BY dia ASC LIMIT 1")),
      .newest_summaries = TRY(repeatable(summary + " LIMIT ?")),
      .summaries_between = TRY(repeatable(summary + " AND dia >= ? AND dia <= ? ORDER BY dia ASC")),
      .put_summary =
          TRY(repeatable(insert_into("resumen_por_estacion", "estacion_id, " + summary_columns()))),
      .delete_summary = TRY(repeatable("DELETE" + summaries + " AND dia = ?")),
      .prior_summary = TRY(repeatable("SELECT " + summary_columns() + prior)),
      .put_prior_summary =
          TRY(repeatable(insert_into("resumen_previo", "estacion_id, " + summary_columns()))),
      .delete_prior_summary = TRY(repeatable("DELETE" + prior)),
      .levels_of_day = TRY(repeatable("SELECT " + levels + " FROM extremos_por_dia WHERE dia = ?")),
      .put_levels = TRY(repeatable(insert_into("extremos_por_dia", "dia, " + levels))),
      .delete_levels = TRY(repeatable("DELETE FROM extremos_por_dia WHERE dia = ? AND estacion_id = ?")),
      .imports = TRY(repeatable("SELECT " + import_columns + imports)),
      .one_import = TRY(repeatable("SELECT " + import_columns + imports + " AND importacion_id = ?")),
      .put_import =
          TRY(repeatable(insert_into("importaciones_por_estacion", "estacion_id, " + import_columns))),
      .delete_import = TRY(repeatable("DELETE" + imports + " AND importacion_id = ?")),
  };
}

Result<std::string> name_engine(sibila::Session& session) {
  const Result<sibila::Prepared> ask = session.prepare("SELECT name, version FROM system.engine");
  if (!ask) return "";
  const sibila::Rows rows = TRY(session.execute(ask->bind()));
  return TRY(rows[0].get<std::string>(0)) + ' ' + TRY(rows[0].get<std::string>(1));
}

}  // namespace

Result<Database> Database::open(const DatabaseSettings& settings) {
  // A keyspace in the target must exist already, and Pulso may have to make it.
  constexpr std::string_view kScheme = "cql://";
  std::string target = settings.target;
  std::string keyspace = settings.keyspace;
  if (const std::size_t slash = target.find('/', kScheme.size());
      target.starts_with(kScheme) && slash != std::string::npos) {
    if (slash + 1 < target.size()) keyspace = target.substr(slash + 1);
    target.resize(slash);
  }
  sibila::Session session = TRY(sibila::connect(target, settings.options));
  std::string notice = TRY(ensure_keyspace(session, keyspace, settings.replication));
  TRY(ensure_tables(session, keyspace));
  Statements statements = TRY(prepare_statements(session));
  std::string engine = TRY(name_engine(session));
  const bool is_embedded = target == ":memory:" || std::filesystem::is_directory(target);
  return Database{std::move(session), std::move(statements), keyspace,
                  std::move(engine),  is_embedded,           std::move(notice)};
}

void Work::add_all(Query query, std::span<const sibila::Value> values) {
  const auto place = static_cast<std::size_t>(std::ranges::find(uses_, query, &Use::query) - uses_.begin());
  if (place == uses_.size()) uses_.push_back({query, {values.begin(), values.end()}});
  ++uses_[place].runs;
  queued_uses_.push_back(place);
  queued_.push_back((database_.statements.*query).bind_all(values));
}

Result<std::vector<sibila::Rows>> Work::run() {
  std::vector<sibila::Rows> answers;
  if (queued_.empty()) return answers;
  const auto start = std::chrono::steady_clock::now();
  std::vector<Result<sibila::Rows>> results = database_.session.execute_all(std::exchange(queued_, {}));
  const std::vector<std::size_t> places = std::exchange(queued_uses_, {});
  spent_ += std::chrono::steady_clock::now() - start;
  answers.reserve(results.size());
  for (Result<sibila::Rows>& result : results) {
    if (!result && result.error().code == ErrorCode::kInvalid) {
      return fail(
          ErrorCode::kUnavailable,
          "The database refuses a statement: {}. If keyspace {} is gone, restart Pulso to make it again",
          result.error().message, database_.keyspace);
    }
    if (!result)
      return fail(ErrorCode::kUnavailable, "The database is not available: {}", result.error().message);
    uses_[places[answers.size()]].rows += result->size();
    answers.push_back(*std::move(result));
  }
  return answers;
}

Result<std::string> claim_setting(Work& work, const std::string& name, const std::string& proposed) {
  sibila::Rows rows = TRY(work.run_one(&Statements::setting, name));
  if (rows.empty()) {
    rows = TRY(work.run_one(&Statements::claim_setting, name, proposed));
    if (rows.applied()) return proposed;
  }
  return rows[0].get<std::string>("valor");
}

Result<> replace_setting(Work& work, const std::string& name, const std::string& value) {
  if (TRY(claim_setting(work, name, value)) != value)
    TRY(work.run_one(&Statements::replace_setting, value, name));
  return {};
}

}  // namespace pulso::store
