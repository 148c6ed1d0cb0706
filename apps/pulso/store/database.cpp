#include "store/database.h"

#include <algorithm>
#include <filesystem>

#include <fmt/format.h>

#include "store/rows.h"
#include "store/schema.h"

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
  const std::string summary =
      fmt::format("SELECT {} FROM resumen_por_estacion WHERE estacion_id = ?", kSummaryColumns);
  return Statements{
      .node = TRY(repeatable("SELECT data_center, release_version FROM system.local WHERE key = 'local'")),
      .setting = TRY(repeatable("SELECT valor FROM ajustes WHERE nombre = ?")),
      .claim_setting = TRY(once(insert_into("ajustes", "nombre, valor") + " IF NOT EXISTS")),
      .all_stations = TRY(repeatable(station)),
      .station = TRY(repeatable(station + " WHERE estacion_id = ?")),
      .add_station = TRY(once(insert_into("estaciones", std::string(kStationColumns)) + " IF NOT EXISTS")),
      .edit_station =
          TRY(once("UPDATE estaciones SET nombre = ?, distrito = ?, altitud = ?, zona = ?, retirada = ? "
                   "WHERE estacion_id = ? IF EXISTS")),
      .set_station_key = TRY(once("UPDATE estaciones SET clave_sha256 = ? WHERE estacion_id = ? IF EXISTS")),
      .newest_key = TRY(repeatable("SELECT ts" + day + " LIMIT 1")),
      .newest_readings = TRY(repeatable("SELECT " + reading_columns() + day + " LIMIT ?")),
      .readings_between = TRY(repeatable("SELECT " + reading_columns() + day + " AND ts >= ? AND ts <= ?")),
      .insert_reading =
          TRY(repeatable(insert_into("lecturas_por_estacion_dia", "estacion_id, dia, " + reading_columns()) +
                         " USING TTL ?")),
      .count = TRY(repeatable("SELECT total FROM conteo_lecturas_dia WHERE dia = ? AND estacion_id = ?")),
      .increment_count =
          TRY(once("UPDATE conteo_lecturas_dia SET total = total + ? WHERE dia = ? AND estacion_id = ?")),
      .summary = TRY(repeatable(summary + " AND dia = ?")),
      .newest_summary = TRY(repeatable(summary + " LIMIT 1")),
      .summaries_between = TRY(repeatable(summary + " AND dia >= ? AND dia <= ? ORDER BY dia ASC")),
      .put_summary = TRY(
          repeatable(insert_into("resumen_por_estacion", fmt::format("estacion_id, {}", kSummaryColumns)))),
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
  TRY(ensure_schema(session, keyspace, settings.replication));
  Statements statements = TRY(prepare_statements(session));
  std::string engine = TRY(name_engine(session));
  const bool is_embedded = target == ":memory:" || std::filesystem::is_directory(target);
  return Database{std::move(session), std::move(statements), keyspace, std::move(engine), is_embedded};
}

const sibila::Prepared& Work::use(Query query) {
  if (std::ranges::find(used_, query) == used_.end()) used_.push_back(query);
  return database_.statements.*query;
}

Result<std::vector<sibila::Rows>> Work::run() {
  std::vector<sibila::Rows> answers;
  if (queued_.empty()) return answers;
  const auto start = std::chrono::steady_clock::now();
  std::vector<Result<sibila::Rows>> results = database_.session.execute_all(std::exchange(queued_, {}));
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
    answers.push_back(*std::move(result));
  }
  return answers;
}

std::vector<std::string> Work::cql() const {
  std::vector<std::string> texts;
  texts.reserve(used_.size());
  for (const Query query : used_) texts.push_back((database_.statements.*query).cql());
  return texts;
}

Result<std::string> claim_setting(Work& work, const std::string& name, const std::string& proposed) {
  sibila::Rows rows = TRY(work.run_one(&Statements::setting, name));
  if (rows.empty()) {
    rows = TRY(work.run_one(&Statements::claim_setting, name, proposed));
    if (rows.applied()) return proposed;
  }
  return rows[0].get<std::string>("valor");
}

}  // namespace pulso::store
