#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>

/// What GRANT names. The values of both enumerations are part of the data format.
namespace sibila::cql {

enum class Permission : std::uint8_t {
  kCreate,
  kAlter,
  kDrop,
  kSelect,
  kModify,
  kAuthorize,
  kDescribe,
  kExecute,
  kUnmask,
  kSelectMasked,
};
using Permissions = std::set<Permission>;

/// In capitals.
std::string_view name_of(Permission permission);
const Permissions& all_permissions();

/// A node of one of three trees: data, functions and roles. A permission on it covers all below it.
struct Resource {
  enum class Kind : std::uint8_t {
    kAllKeyspaces,
    kKeyspace,
    kTablesInKeyspace,
    kTable,
    kAllFunctions,
    kFunctionsInKeyspace,
    kAllRoles,
    kRole,
  };

  Kind kind = Kind::kAllKeyspaces;
  std::string keyspace;
  std::string name;  ///< Of a table or a role.

  auto operator<=>(const Resource&) const = default;

  bool is_data() const { return kind <= Kind::kTable; }
  /// Nothing at the root of a tree.
  std::optional<Resource> parent() const;
  /// Those that can be granted on it.
  Permissions applicable() const;
  /// As system_auth has it: data/ks/t.
  std::string path() const;
  /// As LIST and refusals have it: <table ks.t>.
  std::string label() const;
};

}  // namespace sibila::cql
