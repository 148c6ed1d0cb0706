#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "cql/permission.h"
#include "schema/schema.h"

namespace sibila::schema {

struct Role {
  std::string name;
  /// Tells it from an earlier role of the same name, whose connections may still be open.
  Generation generation = 0;
  bool is_superuser = false;
  bool can_login = false;
  std::string password_hash;  ///< Empty if it has no password.
  /// The roles that were granted to it. They all exist, and form no cycle.
  std::set<std::string> member_of;
  std::map<cql::Resource, cql::Permissions> grants;  ///< No set is empty.
};

/// `role` and all that it inherits from, each once, `role` first.
std::vector<const Role*> lineage(const Schema& schema, const Role& role);
/// Whether it is a superuser, or inherits from one.
bool has_superuser_status(const Schema& schema, const Role& role);

}  // namespace sibila::schema
