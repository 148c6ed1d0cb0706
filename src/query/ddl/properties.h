#pragma once

#include <span>

#include "base/result.h"
#include "cql/schema_statements.h"

/// The values of a WITH clause. Each is null, or nothing, if the property was not given.
namespace sibila::query::ddl {

Result<> check_property_names(const cql::Properties& properties, std::span<const std::string_view> known);

Result<const std::string*> text_property(const cql::Properties& properties, std::string_view name);
Result<const cql::PropertyMap*> map_property(const cql::Properties& properties, std::string_view name);
Result<std::optional<bool>> boolean_property(const cql::Properties& properties, std::string_view name);

template <typename... Args>
Failure misconfigured(fmt::format_string<Args...> format, Args&&... arguments) {
  return vfail(ErrorCode::kConfiguration, format, fmt::make_format_args(arguments...));
}

}  // namespace sibila::query::ddl
