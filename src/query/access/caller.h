#pragma once

#include "base/result.h"
#include "query/access/identity.h"
#include "schema/role.h"

namespace sibila::query::access {

template <typename... Args>
Failure unauthorized(fmt::format_string<Args...> format, Args&&... arguments) {
  return vfail(ErrorCode::kUnauthorized, format, fmt::make_format_args(arguments...));
}

inline cql::Resource role_resource(std::string name) {
  return {.kind = cql::Resource::Kind::kRole, .name = std::move(name)};
}

/// What an identity may do under one version of the schema. Both must outlive it.
class Caller {
 public:
  /// Fails if the identity's role has been dropped.
  static Result<Caller> of(const Identity& identity, const schema::Schema& schema);

  const schema::Schema& schema() const { return schema_; }
  std::string_view name() const { return role() != nullptr ? role()->name : std::string_view("anonymous"); }
  /// Null unless it has logged in.
  const schema::Role* role() const { return roles_.empty() ? nullptr : roles_.front(); }
  bool is_anonymous() const { return kind_ == Identity::Kind::kAnonymous; }
  bool is_superuser() const;
  /// Whether it is that role, or inherits from it.
  bool has_role(std::string_view name) const;

  bool holds(cql::Permission permission, const cql::Resource& resource) const;
  Result<> require(cql::Permission permission, const cql::Resource& resource) const;
  Result<> require_login() const;

 private:
  Caller(Identity::Kind kind, const schema::Schema& schema) : kind_(kind), schema_(schema) {}

  Identity::Kind kind_;
  const schema::Schema& schema_;
  std::vector<const schema::Role*> roles_;
};

/// Whether it is one of the system's keyspaces, or in one.
bool is_of_system(const cql::Resource& resource, const schema::Schema& schema);
/// With the keyspace of a table filled in.
Result<cql::Resource> in_full(cql::Resource resource, std::string_view current_keyspace);
bool exists(const cql::Resource& resource, const schema::Schema& schema);

}  // namespace sibila::query::access
