#include "api/refusal.h"

namespace pulso::api {
namespace {

/// No table or function, which is what else ErrorDetails::name holds, can be called this.
constexpr std::string_view kRefusalMark = "(refusal)";

struct RefusalDetails : sibila::ErrorDetails {
  Reason reason;
  Object parameters;
};

}  // namespace

sibila::Failure refuse(Reason reason, std::string message, Object parameters) {
  auto details = std::make_shared<RefusalDetails>();
  details->name = kRefusalMark;
  details->reason = reason;
  details->parameters = std::move(parameters);
  return sibila::Failure(sibila::Error{sibila::ErrorCode::kInvalid, std::move(message), std::move(details)});
}

sibila::Failure refuse_field(Reason reason, std::string_view field, std::string_view complaint,
                             Object parameters) {
  parameters.add("field", field);
  return refuse(reason, fmt::format("{} {}", field, complaint), std::move(parameters));
}

sibila::Failure refuse_out_of_range(std::string message, std::string_view field, double value, double least,
                                    double most) {
  return refuse(kOutOfRange, std::move(message),
                Object().add("field", field).add("value", value).add("min", least).add("max", most));
}

sibila::Failure refuse_too_long(std::string_view field, std::size_t most_bytes) {
  return refuse_field(kTooLong, field, fmt::format("is over {} bytes", most_bytes),
                      Object().add("max", most_bytes));
}

sibila::Failure refuse_absent_station(Reason reason, std::string_view id) {
  const std::string shown = excerpt(id);
  return refuse(reason, "There is no station " + shown,
                Object().add("id", shown.substr(1, shown.size() - 2)));
}

Refusal refusal_in(const sibila::Error& error) {
  if (error.details && error.details->name == kRefusalMark) {
    const auto& details = static_cast<const RefusalDetails&>(*error.details);
    return {details.reason, error.message, details.parameters};
  }
  return {error.code == sibila::ErrorCode::kUnavailable ? kDatabaseAway : kInternal, error.message};
}

}  // namespace pulso::api
