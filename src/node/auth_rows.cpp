#include "node/auth_rows.h"

#include <algorithm>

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

}  // namespace

std::vector<ComputedRow> auth_rows(std::string_view table, const schema::Schema& schema) {
  std::vector<ComputedRow> rows;
  for (const auto& [name, role] : schema.roles) {
    if (table == "roles") {
      rows.push_back(role_row(*role));
    } else if (table == "role_members") {
      for (const std::string& group : role->member_of) rows.push_back({{"role", group}, {"member", name}});
    } else if (table == "role_permissions" || table == "resource_role_permissons_index") {
      for (const auto& [resource, held] : role->grants) rows.push_back(grant_row(name, resource, held));
    }
  }
  return rows;
}

}  // namespace sibila::node
