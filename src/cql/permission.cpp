#include "cql/permission.h"

#include <array>
#include <utility>

#include <fmt/core.h>

namespace sibila::cql {
namespace {

/// Patterns that take a resource's keyspace and name.
struct ResourceSpelling {
  std::string_view path;
  std::string_view label;
};

constexpr auto kResourceSpellings = std::to_array<ResourceSpelling>({
    {"data", "<all keyspaces>"},
    {"data/{0}", "<keyspace {0}>"},
    {"data/{0}/*", "<all tables in {0}>"},
    {"data/{0}/{1}", "<table {0}.{1}>"},
    {"functions", "<all functions>"},
    {"functions/{0}", "<all functions in {0}>"},
    {"roles", "<all roles>"},
    {"roles/{1}", "<role {1}>"},
});

}  // namespace

std::string_view name_of(Permission permission) {
  return std::array{"CREATE",    "ALTER",    "DROP",    "SELECT", "MODIFY",
                    "AUTHORIZE", "DESCRIBE", "EXECUTE", "UNMASK", "SELECT_MASKED"}
      .at(std::to_underlying(permission));
}

const Permissions& all_permissions() {
  using enum Permission;
  static const Permissions all{kCreate,    kAlter,    kDrop,    kSelect, kModify,
                               kAuthorize, kDescribe, kExecute, kUnmask, kSelectMasked};
  return all;
}

std::optional<Resource> Resource::parent() const {
  switch (kind) {
    case Kind::kTable: return Resource{Kind::kTablesInKeyspace, keyspace};
    case Kind::kTablesInKeyspace: return Resource{Kind::kKeyspace, keyspace};
    case Kind::kKeyspace: return Resource{Kind::kAllKeyspaces};
    case Kind::kFunctionsInKeyspace: return Resource{Kind::kAllFunctions};
    case Kind::kRole: return Resource{Kind::kAllRoles};
    default: return std::nullopt;
  }
}

Permissions Resource::applicable() const {
  using enum Permission;
  Permissions all{kAlter, kDrop, kAuthorize};
  if (kind != Kind::kTable && kind != Kind::kRole) all.insert(kCreate);
  if (is_data()) {
    all.insert({kSelect, kModify, kUnmask, kSelectMasked});
  } else {
    all.insert(kind < Kind::kAllRoles ? kExecute : kDescribe);
  }
  return all;
}

std::string Resource::path() const {
  return fmt::format(fmt::runtime(kResourceSpellings.at(std::to_underlying(kind)).path), keyspace, name);
}

std::string Resource::label() const {
  return fmt::format(fmt::runtime(kResourceSpellings.at(std::to_underlying(kind)).label), keyspace, name);
}

}  // namespace sibila::cql
