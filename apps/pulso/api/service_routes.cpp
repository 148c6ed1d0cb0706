#include <cmath>

#include "api/commit.h"
#include "api/routes.h"
#include "store/schema.h"

namespace pulso::api {

Reply get_health(Call& call) {
  TRY(call.work.run_one(&store::Statements::setting, "admin_sha256"));
  return json_response(Object().add("status", "ok").done());
}

Reply get_info(Call& call) {
  const sibila::Rows node = TRY(call.work.run_one(&store::Statements::node));
  const store::Database& database = call.network.database;
  const NetworkSettings& settings = call.network.settings;
  const std::string release = TRY(node[0].get<std::string>("release_version"));
  Object limits;
  for (const MeasureInfo& info : kMeasures) {
    const Range range = settings.limits[info.measure];
    limits.add(info.field, Object().add("min", range.low).add("max", range.high).done());
  }
  Object thresholds;
  for (std::size_t i = 0; i < kExtremes.size(); ++i)
    thresholds.add(kExtremes[i].field, settings.thresholds[i]);
  return json_response(
      Object()
          .add("version", PULSO_VERSION)
          .add("commit", built_commit())
          .add("engine", database.engine.empty() ? "Apache Cassandra " + release : database.engine)
          .add("datacenter", TRY(node[0].get<std::string>("data_center")))
          .add("keyspace", database.keyspace)
          .add("latencyMs", std::round(call.work.milliseconds() * 100) / 100)
          .add("retentionDays", settings.retention.span.count())
          .add("limits", limits.done())
          .add("umbrales", thresholds.done())
          .add("ahora", current_time())
          .done());
}

Reply get_model(Call& call) {
  const auto encode_column = [](const store::ColumnDefinition& column) {
    // In the order of store::KeyRole.
    const std::array<std::optional<std::string_view>, 4> roles{std::nullopt, "partition", "ascending",
                                                               "descending"};
    return Object()
        .add("nombre", column.name)
        .add("tipo", column.type)
        .add("papel", roles[static_cast<std::size_t>(column.role)])
        .done();
  };
  const auto days = call.network.settings.retention.span.count();
  return call.reply(to_array(store::model(), [&](const store::TableDefinition& table) {
    return Object()
        .add("tabla", table.name)
        .add("ttlDias", table.expires && days > 0 ? std::optional(days) : std::nullopt)
        .add("columnas", to_array(table.columns, encode_column))
        .done();
  }));
}

Reply check_admin(Call& call) {
  TRY(call.access().manage());
  return json_response(Object().add("status", "ok").done());
}

}  // namespace pulso::api
