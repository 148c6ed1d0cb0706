#include "schema/role.h"

#include <algorithm>

namespace sibila::schema {

std::vector<const Role*> lineage(const Schema& schema, const Role& role) {
  std::vector<const Role*> all{&role};
  std::set<const Role*> seen;
  for (std::size_t next = 0; next < all.size(); ++next) {
    for (const std::string& name : all[next]->member_of) {
      const Role* parent = schema.roles.at(name).get();
      if (seen.insert(parent).second) all.push_back(parent);
    }
  }
  return all;
}

bool has_superuser_status(const Schema& schema, const Role& role) {
  return std::ranges::any_of(lineage(schema, role), &Role::is_superuser);
}

}  // namespace sibila::schema
