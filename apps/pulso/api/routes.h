#pragma once

#include "api/access.h"
#include "api/json.h"
#include "api/network.h"
#include "api/refusal.h"
#include "http/message.h"

namespace pulso::api {

/// One request, and what its route needs.
struct Call {
  Network& network;
  const AccessRules& rules;
  const http::Request& request;
  store::Work work;
  /// The station that the path names, if it names one.
  StationPtr station;
  /// And the import.
  std::string import_id;

  Access access() const { return {rules, request}; }
  /// A whole number from the query; nothing if it is not there.
  Result<std::optional<int>> number(std::string_view name, int least, int most) const;
  Result<std::optional<double>> decimal(std::string_view name) const;
  /// Whether the query has it as 1, rather than as 0 or not at all.
  Result<bool> flag(std::string_view name) const;
  /// `{data, cql, sentencias, ms}`.
  http::Response reply(Json data, int status = 200) const;
};

http::Response json_response(Json json, int status = 200);

/// Refuses a station that is absent or retired.
Result<> check_takes_readings(const StationPtr& station, std::string_view id);

using Reply = Result<http::Response>;

Reply get_health(Call& call);
Reply get_info(Call& call);
Reply get_model(Call& call);
Reply check_admin(Call& call);

Reply list_stations(Call& call);
Reply count_stations(Call& call);
Reply get_extremes(Call& call);

Reply get_station(Call& call);
Reply add_station(Call& call);
Reply edit_station(Call& call);
Reply retire_station(Call& call);
Reply renew_key(Call& call);

Reply get_history(Call& call);
Reply get_summaries(Call& call);
Reply get_series(Call& call);
Reply get_records(Call& call);

Reply delete_readings(Call& call);
Reply list_imports(Call& call);
Reply delete_import(Call& call);

Reply post_readings(Call& call);
Reply post_simulation(Call& call);
Reply take_console_upload(Call& call);

}  // namespace pulso::api
