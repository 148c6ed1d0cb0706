#include "query/ddl/properties.h"

#include <algorithm>

#include "base/text.h"

namespace sibila::query::ddl {

Result<> check_property_names(const cql::Properties& properties, std::span<const std::string_view> known) {
  for (const auto& [name, value] : properties) {
    if (std::ranges::count(known, name) == 0) return fail(ErrorCode::kSyntax, "Unknown property '{}'", name);
  }
  return {};
}

Result<const std::string*> text_property(const cql::Properties& properties, std::string_view name) {
  const auto found = properties.find(name);
  if (found == properties.end()) return nullptr;
  if (const auto* text = std::get_if<std::string>(&found->second)) return text;
  return fail(ErrorCode::kSyntax, "Invalid value for property '{}'. It should be a string", name);
}

Result<const cql::PropertyMap*> map_property(const cql::Properties& properties, std::string_view name) {
  const auto found = properties.find(name);
  if (found == properties.end()) return nullptr;
  if (const auto* map = std::get_if<cql::PropertyMap>(&found->second)) return map;
  return fail(ErrorCode::kSyntax, "Invalid value for property '{}'. It should be a map.", name);
}

Result<std::optional<bool>> boolean_property(const cql::Properties& properties, std::string_view name) {
  const std::string* text = TRY(text_property(properties, name));
  if (text == nullptr) return std::nullopt;
  const std::string word = to_lower(*text);
  if (word == "1" || word == "true" || word == "yes") return true;
  if (word == "0" || word == "false" || word == "no") return false;
  return fail(ErrorCode::kSyntax,
              "Invalid boolean value {} for '{}'. Positive values can be '1', 'true' or 'yes'. Negative "
              "values can be "
              "'0', 'false' or 'no'.",
              *text, name);
}

}  // namespace sibila::query::ddl
