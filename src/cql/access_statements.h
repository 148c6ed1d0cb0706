#pragma once

#include <optional>
#include <string>
#include <variant>

#include "cql/permission.h"

/// Statements about roles and permissions. Those about users are other spellings of the same.
namespace sibila::cql {

struct RoleOptions {
  std::optional<bool> is_superuser;
  std::optional<bool> can_login;
  /// The parser has refused both at once.
  std::optional<std::string> password;
  std::optional<std::string> hashed_password;
  /// OPTIONS = {...}, which is in the grammar only to be refused.
  bool has_custom_options = false;

  bool operator==(const RoleOptions&) const = default;
};

struct CreateRole {
  std::string name;
  bool if_not_exists = false;
  RoleOptions options;
};

struct AlterRole {
  std::string name;
  bool if_exists = false;
  RoleOptions options;
};

struct DropRole {
  std::string name;
  bool if_exists = false;
};

struct GrantRole {
  std::string role;
  std::string grantee;
  bool revokes = false;
};

struct GrantPermissions {
  Permissions permissions;  ///< Those of the written ones that apply to the resource; at least one.
  Resource resource;        ///< A table's keyspace is empty if none was written.
  std::string grantee;
  bool revokes = false;
};

struct ListRoles {
  std::optional<std::string> grantee;
  bool is_recursive = true;
};

struct ListUsers {};

struct ListPermissions {
  Permissions permissions;
  std::optional<Resource> resource;
  std::optional<std::string> grantee;
  bool is_recursive = true;  ///< Whether the resource's parents count.
};

struct AccessStatement {
  std::variant<CreateRole, AlterRole, DropRole, GrantRole, GrantPermissions, ListRoles, ListUsers,
               ListPermissions>
      action;

  /// Null unless it sets one in plain text.
  const std::string* password() const {
    const RoleOptions* options = nullptr;
    if (const auto* create = std::get_if<CreateRole>(&action)) options = &create->options;
    if (const auto* alter = std::get_if<AlterRole>(&action)) options = &alter->options;
    return options != nullptr && options->password ? &*options->password : nullptr;
  }
};

}  // namespace sibila::cql
