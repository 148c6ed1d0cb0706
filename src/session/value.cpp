#include "sibila/value.h"

#include <algorithm>

#include "base/random.h"
#include "session/value_codec.h"
#include "types/uuid.h"

namespace sibila {
namespace {

Uuid uuid_from(BytesView bytes) {
  Uuid uuid;
  std::ranges::copy(bytes, uuid.bytes.begin());
  return uuid;
}

}  // namespace

std::string_view session::kind_name(const Value::Variant& value) {
  constexpr std::array<std::string_view, std::variant_size_v<Value::Variant>> kNames{
      "null",   "an unset value", "a boolean",  "an integer", "a floating-point number",
      "text",   "a blob",         "a decimal",  "a UUID",     "a timestamp",
      "a date", "a time of day",  "a duration", "a list",     "a map"};
  return kNames[value.index()];
}

Uuid Uuid::random() {
  return uuid_from(system_random().uuid());
}

Result<Uuid> Uuid::parse(std::string_view text) {
  if (const std::optional<Bytes> parsed = types::parse_uuid(text)) return uuid_from(*parsed);
  return invalid("'{}' is not a UUID", text);
}

std::string Uuid::to_string() const {
  return types::format_uuid(Bytes(bytes.begin(), bytes.end()));
}

bool Value::operator==(const Value& other) const = default;

std::unexpected<Error> Value::mismatch(const Variant& wanted) const {
  if (wanted.index() == variant_.index())
    return invalid("the value does not fit in the type that was asked for");
  return invalid("the value is {}, not {}", session::kind_name(variant_), session::kind_name(wanted));
}

}  // namespace sibila
