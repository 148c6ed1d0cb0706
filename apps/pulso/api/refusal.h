#pragma once

#include <string>
#include <string_view>

#include "api/json.h"
#include "base/result.h"

namespace pulso::api {

/// A kind of error. Its code never changes, so a page can word it in its own language.
struct Reason {
  int status = 400;
  std::string_view code;
};

/// web/openapi.json lists each one's parameters.
inline constexpr Reason kBadRequest{400, "bad_request"};
inline constexpr Reason kMissingField{400, "missing_field"};
inline constexpr Reason kOutOfRange{400, "out_of_range"};
inline constexpr Reason kTooLong{400, "too_long"};
inline constexpr Reason kBadValue{400, "bad_value"};
inline constexpr Reason kBadId{400, "bad_id"};
inline constexpr Reason kBadZone{400, "bad_zone"};
inline constexpr Reason kNoValues{400, "no_values"};
inline constexpr Reason kFutureTime{400, "future_time"};
inline constexpr Reason kPeriodReversed{400, "period_reversed"};
inline constexpr Reason kStationRetired{400, "station_retired"};
inline constexpr Reason kNoDemoStations{400, "no_demo_stations"};
inline constexpr Reason kNoStationInBody{400, "no_station"};
inline constexpr Reason kTooManyValues{400, "too_large"};
inline constexpr Reason kKeyNeeded{401, "key_needed"};
inline constexpr Reason kWrongKey{401, "wrong_key"};
inline constexpr Reason kOtherSite{403, "other_site"};
inline constexpr Reason kNoStation{404, "no_station"};
inline constexpr Reason kNoImport{404, "no_import"};
inline constexpr Reason kNotFound{404, "not_found"};
inline constexpr Reason kWrongMethod{405, "wrong_method"};
inline constexpr Reason kStationExists{409, "station_exists"};
inline constexpr Reason kZoneFixed{409, "zone_fixed"};
inline constexpr Reason kDayExpired{409, "day_expired"};
inline constexpr Reason kTooLarge{413, "too_large"};
inline constexpr Reason kInternal{500, "internal"};
inline constexpr Reason kDatabaseAway{503, "database_away"};
inline constexpr Reason kBusy{503, "busy"};

/// An error as the API gives it.
struct Refusal {
  Reason reason;
  /// In English.
  std::string message;
  Object parameters;
};

/// An Error that carries the refusal, through any number of Results.
sibila::Failure refuse(Reason reason, std::string message, Object parameters = {});
/// With the field as a parameter, and a message that begins with its name.
sibila::Failure refuse_field(Reason reason, std::string_view field, std::string_view complaint,
                             Object parameters = {});
sibila::Failure refuse_out_of_range(std::string message, std::string_view field, double value, double least,
                                    double most);
sibila::Failure refuse_too_long(std::string_view field, std::size_t most_bytes);
sibila::Failure refuse_absent_station(Reason reason, std::string_view id);

/// What refuse() put into the error. Any other error is the database's, or a fault of Pulso's.
Refusal refusal_in(const sibila::Error& error);

}  // namespace pulso::api
