#include "query/access/list.h"

#include <algorithm>

#include "protocol/encode_response.h"
#include "types/composite.h"
#include "types/scalar.h"

namespace sibila::query::access {
namespace {

using RoleList = std::vector<const schema::Role*>;

class Listing {
 public:
  Listing(const char* table, std::initializer_list<std::pair<const char*, types::TypePtr>> columns) {
    std::vector<protocol::ColumnSpec> specs;
    for (const auto& [name, type] : columns) specs.push_back({"system_auth", table, name, type});
    rows_.columns = protocol::make_columns(std::move(specs));
  }

  void add(std::initializer_list<BytesView> values) {
    for (const BytesView value : values) append_value(rows_.data, value);
    ++rows_.count;
  }

  protocol::Reply finish() && {
    return rows_.count == 0 ? protocol::Reply() : protocol::Reply{std::move(rows_)};
  }

 private:
  protocol::Rows rows_;
};

RoleList sorted_by_name(RoleList roles) {
  std::ranges::sort(roles, {}, &schema::Role::name);
  return roles;
}

RoleList every_role(const schema::Schema& schema) {
  RoleList all;
  for (const auto& [name, role] : schema.roles) all.push_back(role.get());
  return all;
}

Result<> check_exists(const cql::Resource& resource, const schema::Schema& schema) {
  if (exists(resource, schema)) return {};
  return invalid("{} doesn't exist", resource.label());
}

Result<RoleList> visible_roles(const cql::ListRoles& statement, const Caller& caller) {
  TRY(caller.require_login());
  const schema::Schema& schema = caller.schema();
  if (statement.grantee) TRY(check_exists(role_resource(*statement.grantee), schema));
  const bool sees_all = caller.holds(cql::Permission::kDescribe, {cql::Resource::Kind::kAllRoles});
  if (sees_all && !statement.grantee) return every_role(schema);
  const schema::Role& subject = statement.grantee ? *schema.find_role(*statement.grantee) : *caller.role();
  if (!sees_all && !caller.has_role(subject.name))
    return unauthorized("You are not authorized to view roles granted to {}", subject.name);
  RoleList roles = schema::lineage(schema, subject);
  if (!statement.is_recursive) roles.resize(1 + subject.member_of.size());
  return sorted_by_name(std::move(roles));
}

Result<RoleList> visible_grantees(const std::optional<std::string>& grantee, const Caller& caller) {
  const schema::Schema& schema = caller.schema();
  if (grantee) TRY(check_exists(role_resource(*grantee), schema));
  const cql::Resource subject =
      grantee ? role_resource(*grantee) : cql::Resource{cql::Resource::Kind::kAllRoles};
  if (!caller.holds(cql::Permission::kDescribe, subject) && !(grantee && caller.has_role(*grantee)))
    return unauthorized("You are not authorized to view {}'s permissions", grantee.value_or("everyone"));
  return grantee ? sorted_by_name(schema::lineage(schema, *schema.find_role(*grantee))) : every_role(schema);
}

}  // namespace

Result<protocol::Reply> list(const cql::ListRoles& statement, const Caller& caller) {
  const types::TypePtr text = types::native(types::TypeKind::kText);
  const types::TypePtr boolean = types::native(types::TypeKind::kBoolean);
  Listing listing("roles", {{"role", text},
                            {"super", boolean},
                            {"login", boolean},
                            {"options", types::map_of(text, text, false)},
                            {"datacenters", text}});
  for (const schema::Role* role : TRY(visible_roles(statement, caller))) {
    listing.add({role->name, types::encode_boolean(role->is_superuser),
                 types::encode_boolean(role->can_login), types::CollectionBuilder().finish(), "ALL"});
  }
  return std::move(listing).finish();
}

Result<protocol::Reply> list_users(const Caller& caller) {
  const types::TypePtr text = types::native(types::TypeKind::kText);
  Listing listing(
      "users", {{"name", text}, {"super", types::native(types::TypeKind::kBoolean)}, {"datacenters", text}});
  for (const schema::Role* role : TRY(visible_roles({}, caller))) {
    if (role->can_login)
      listing.add({role->name, types::encode_boolean(has_superuser_status(caller.schema(), *role)), "ALL"});
  }
  return std::move(listing).finish();
}

Result<protocol::Reply> list(const cql::ListPermissions& statement, const Caller& caller,
                             std::string_view current_keyspace) {
  TRY(caller.require_login());
  std::set<cql::Resource> wanted;
  if (statement.resource) {
    std::optional<cql::Resource> level = TRY(in_full(*statement.resource, current_keyspace));
    TRY(check_exists(*level, caller.schema()));
    for (; level; level = statement.is_recursive ? level->parent() : std::nullopt) wanted.insert(*level);
  }
  const types::TypePtr text = types::native(types::TypeKind::kText);
  Listing listing("permissions",
                  {{"role", text}, {"username", text}, {"resource", text}, {"permission", text}});
  for (const schema::Role* role : TRY(visible_grantees(statement.grantee, caller))) {
    std::map<std::string, const cql::Resource*> by_path;
    for (const auto& [resource, permissions] : role->grants) {
      if (wanted.empty() || wanted.contains(resource)) by_path.emplace(resource.path(), &resource);
    }
    for (const auto& [path, resource] : by_path) {
      for (const cql::Permission permission : role->grants.at(*resource)) {
        if (statement.permissions.contains(permission))
          listing.add({role->name, role->name, resource->label(), cql::name_of(permission)});
      }
    }
  }
  return std::move(listing).finish();
}

}  // namespace sibila::query::access
