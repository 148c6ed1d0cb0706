#include "api/trace.h"

#include <fmt/format.h>

#include "base/overloaded.h"
#include "base/text.h"
#include "store/keys.h"
#include "weather/calendar.h"

namespace pulso::api {
namespace {

using sibila::Value;

/// Of the kinds of value that Pulso binds. Its only lists within lists are tuples.
std::string literal_of(const Value& value, bool is_nested = false) {
  const auto quoted = [](std::string_view text) { return sibila::quote(text, '\''); };
  return std::visit(
      sibila::Overloaded{[](sibila::Unset) -> std::string { return "unset"; },
                         [&](const std::string& text) { return quoted(store::is_digest(text) ? "…" : text); },
                         [&](Instant time) { return quoted(format_utc(time)); },
                         [&](Date day) { return quoted(format_day(day)); },
                         [&](const Value::List& items) {
                           std::vector<std::string> parts;
                           for (const Value& item : items) parts.push_back(literal_of(item, true));
                           return is_nested ? '(' + sibila::join(parts) + ')'
                                            : '[' + sibila::join(parts) + ']';
                         },
                         [](const Value::Map& entries) {
                           std::vector<std::string> parts;
                           for (const auto& [key, item] : entries)
                             parts.push_back(literal_of(key) + ": " + literal_of(item));
                           return '{' + sibila::join(parts) + '}';
                         },
                         []<typename T>(const T& other) -> std::string {
                           if constexpr (std::is_arithmetic_v<T>) return fmt::format("{}", other);
                           return "null";
                         }},
      value.variant());
}

}  // namespace

Json encode_trace(const store::Work& work) {
  return to_array(work.uses(), [&](const store::Work::Use& use) {
    return Object()
        .add("cql", work.cql(use))
        .add("veces", use.runs)
        .add("filas", use.rows)
        .add("valores", to_array(use.first_values, [](const Value& value) { return literal_of(value); }))
        .done();
  });
}

}  // namespace pulso::api
