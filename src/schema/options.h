#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>

#include "types/type.h"

namespace sibila::schema {

using OptionMap = std::map<std::string, std::string>;

/// One of Cassandra's table options.
struct OptionSpec {
  std::string_view name;
  types::TypeKind kind;  ///< kText, kInt, kDouble, kBoolean or kMap.
  std::string_view default_text;
};

/// In the order that DESCRIBE gives them.
std::span<const OptionSpec> option_specs();

/// Only the first two and `cdc` have an effect. The others tune Cassandra's storage, and are only shown.
struct TableOptions {
  std::int32_t default_time_to_live = 0;
  std::int32_t gc_grace_seconds = 864'000;
  /// Those that were set, as Cassandra would show them.
  std::map<std::string, std::string, std::less<>> scalars;
  std::map<std::string, OptionMap, std::less<>> maps;

  /// The value in force, given the name of a scalar option or of a map.
  std::string scalar(std::string_view name) const;
  OptionMap map(std::string_view name) const;
};

}  // namespace sibila::schema
