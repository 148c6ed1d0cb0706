#include "query/access/caller.h"

#include <algorithm>

#include "query/names.h"

namespace sibila::query::access {

Result<Caller> Caller::of(const Identity& identity, const schema::Schema& schema) {
  Caller caller(identity.kind, schema);
  if (identity.kind != Identity::Kind::kRole) return caller;
  const schema::Role* role = schema.find_role(identity.role);
  if (role == nullptr || role->generation != identity.generation)
    return unauthorized("User {} has no permissions: the role has been dropped", identity.role);
  caller.roles_ = schema::lineage(schema, *role);
  return caller;
}

bool Caller::is_superuser() const {
  return kind_ == Identity::Kind::kOwner || std::ranges::any_of(roles_, &schema::Role::is_superuser);
}

bool Caller::has_role(std::string_view name) const {
  return std::ranges::count(roles_, name, &schema::Role::name) > 0;
}

bool Caller::holds(cql::Permission permission, const cql::Resource& resource) const {
  if (is_anonymous() || is_superuser()) return true;
  for (std::optional<cql::Resource> level = resource; level; level = level->parent()) {
    // ALL KEYSPACES means the users' own.
    if (level->kind == cql::Resource::Kind::kAllKeyspaces && is_of_system(resource, schema_)) break;
    for (const schema::Role* role : roles_) {
      const auto granted = role->grants.find(*level);
      if (granted != role->grants.end() && granted->second.contains(permission)) return true;
    }
  }
  return false;
}

Result<> Caller::require(cql::Permission permission, const cql::Resource& resource) const {
  if (holds(permission, resource)) return {};
  return unauthorized("User {} has no {} permission on {} or any of its parents", name(),
                      cql::name_of(permission), resource.label());
}

Result<> Caller::require_login() const {
  if (!is_anonymous()) return {};
  return unauthorized(
      "You have to be logged in and not anonymous to perform this request: start the server with --auth");
}

bool is_of_system(const cql::Resource& resource, const schema::Schema& schema) {
  const auto keyspace = schema.keyspaces.find(resource.keyspace);
  return resource.is_data() && keyspace != schema.keyspaces.end() &&
         keyspace->second->kind != schema::Keyspace::Kind::kUser;
}

Result<cql::Resource> in_full(cql::Resource resource, std::string_view current_keyspace) {
  if (resource.kind == cql::Resource::Kind::kTable && resource.keyspace.empty())
    resource.keyspace = TRY(keyspace_of({}, current_keyspace));
  return resource;
}

bool exists(const cql::Resource& resource, const schema::Schema& schema) {
  if (resource.kind == cql::Resource::Kind::kRole) return schema.roles.contains(resource.name);
  if (resource.kind == cql::Resource::Kind::kTable)
    return schema.find_table(resource.keyspace, resource.name) != nullptr;
  return resource.keyspace.empty() || schema.keyspaces.contains(resource.keyspace);
}

}  // namespace sibila::query::access
