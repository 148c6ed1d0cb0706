#include <algorithm>

#include "node/system/tables.h"
#include "schema/role.h"
#include "types/composite.h"
#include "types/scalar.h"

namespace sibila::node {
namespace {

ComputedRow role_row(const schema::Role& role) {
  ComputedRow row{
      {"role", role.name},
      {"can_login", types::encode_boolean(role.can_login)},
      {"is_superuser", types::encode_boolean(role.is_superuser)},
      {"member_of", types::pack_list(std::vector<Bytes>(role.member_of.begin(), role.member_of.end()))}};
  if (!role.password_hash.empty()) row["salted_hash"] = role.password_hash;
  return row;
}

ComputedRow grant_row(const std::string& role, const cql::Resource& resource, const cql::Permissions& held) {
  std::vector<BytesView> names;
  std::ranges::transform(held, std::back_inserter(names), [](auto one) { return cql::name_of(one); });
  std::ranges::sort(names);
  return {{"role", role}, {"resource", resource.path()}, {"permissions", types::pack_list(names)}};
}

ComputedRows role_rows(SystemState& state) {
  const schema::SchemaPtr schema = state.router.schema();
  ComputedRows rows;
  for (const auto& [name, role] : schema->roles) rows.push_back(role_row(*role));
  return rows;
}

ComputedRows membership_rows(SystemState& state) {
  const schema::SchemaPtr schema = state.router.schema();
  ComputedRows rows;
  for (const auto& [name, role] : schema->roles) {
    for (const std::string& group : role->member_of) rows.push_back({{"role", group}, {"member", name}});
  }
  return rows;
}

ComputedRows grant_rows(SystemState& state) {
  const schema::SchemaPtr schema = state.router.schema();
  ComputedRows rows;
  for (const auto& [name, role] : schema->roles) {
    for (const auto& [resource, held] : role->grants) rows.push_back(grant_row(name, resource, held));
  }
  return rows;
}

}  // namespace

std::vector<VirtualTable> auth_tables() {
  return {
      {.keyspace = "system_auth",
       .name = "roles",
       .definition = R"(
         (role text PRIMARY KEY, can_login boolean, is_superuser boolean, member_of set<text>,
         salted_hash text))",
       .read = at_once(role_rows)},
      {.keyspace = "system_auth",
       .name = "role_members",
       .definition = "(role text, member text, PRIMARY KEY (role, member))",
       .read = at_once(membership_rows)},
      {.keyspace = "system_auth",
       .name = "role_permissions",
       .definition = "(role text, resource text, permissions set<text>, PRIMARY KEY (role, resource))",
       .read = at_once(grant_rows)},
      {.keyspace = "system_auth",
       .name = "resource_role_permissons_index",
       .definition = "(resource text, role text, PRIMARY KEY (resource, role))",
       .read = at_once(grant_rows)},
      {.keyspace = "system_auth",
       .name = "network_permissions",
       .definition = "(role text PRIMARY KEY, dcs frozen<set<text>>)"},
      {.keyspace = "system_auth",
       .name = "cidr_permissions",
       .definition = "(role text PRIMARY KEY, cidr_groups frozen<set<text>>)"},
      {.keyspace = "system_auth",
       .name = "cidr_groups",
       .definition = "(cidr_group text PRIMARY KEY, cidrs frozen<set<tuple<inet, smallint>>>)"},
      {.keyspace = "system_auth",
       .name = "identity_to_role",
       .definition = "(identity text PRIMARY KEY, role text)"},
  };
}

}  // namespace sibila::node
