#include "query/access/authorize.h"

#include <algorithm>

#include "query/access/caller.h"
#include "query/names.h"

namespace sibila::query::access {
namespace {

using cql::Permission;
using cql::Resource;
using Audience = schema::SystemRules::Audience;
using Level = cql::Resource::Kind;

/// The defaults, unless `resource` is a system table.
schema::SystemRules system_rules_of(const Resource& resource, const schema::Schema& schema) {
  if (resource.kind != Level::kTable || !is_of_system(resource, schema)) return {};
  const schema::TablePtr table = schema.find_table(resource.keyspace, resource.name);
  return table ? table->system_rules : schema::SystemRules();
}

bool may_be_granted(Permission permission, const Resource& resource, const schema::Schema& schema) {
  if (!is_of_system(resource, schema) || permission == Permission::kSelect ||
      permission == Permission::kAlter)
    return true;
  const schema::SystemRules rules = system_rules_of(resource, schema);
  if (rules.takes_inserts && rules.audience == Audience::kGranted) return permission == Permission::kModify;
  return schema.find_keyspace(resource.keyspace)->kind == schema::Keyspace::Kind::kVirtual;
}

/// A restore is the one write that can make roles. This says whether a statement may set `with_roles` in a
/// table that is named `restore`, of any keyspace.
struct MayRestoreRoles {
  static constexpr std::string_view kTable = "restore";
  static constexpr std::string_view kColumn = "with_roles";

  bool operator()(const cql::Insert& insert) const {
    return insert.table.name == kTable && (insert.json || std::ranges::count(insert.columns, kColumn) > 0);
  }
  bool operator()(const cql::Update& update) const {
    return update.table.name == kTable && std::ranges::any_of(update.assignments, [](const auto& one) {
             return one.target.column == kColumn;
           });
  }
  bool operator()(const cql::Batch& batch) const {
    return std::ranges::any_of(batch.statements, [this](const auto& one) { return std::visit(*this, one); });
  }
  bool operator()(const auto& /*other*/) const { return false; }
};

template <typename... Kinds>
bool is_one_of(const cql::Statement& statement) {
  return (std::holds_alternative<Kinds>(statement) || ...);
}

/// Nobody may change the system's definitions, so these are checked even for those who need no permission.
bool changes_a_definition(const cql::Statement& statement) {
  return is_one_of<cql::DropKeyspace, cql::CreateTable, cql::AlterTable, cql::DropTable, cql::CreateType,
                   cql::AlterType, cql::DropType, cql::CreateIndex, cql::CreateView>(statement);
}

/// What each kind of statement needs.
class Rules {
 public:
  Rules(const Caller& caller, std::string_view current_keyspace)
      : caller_(caller), current_keyspace_(current_keyspace) {}

  template <typename Unknown>
  Result<> operator()(const Unknown& /*statement*/) const {
    if (caller_.is_superuser()) return {};
    return unauthorized("Only superusers are allowed to run this statement");
  }

  Result<> operator()(const cql::Select& select) const {
    const Resource table = TRY(table_named(select.table));
    if (system_rules_of(table, caller_.schema()).audience == Audience::kEveryone) return {};
    TRY(check_not_reserved(table));
    const std::vector<Resource> sources = sources_of(table);
    for (const Resource& source : sources) TRY(caller_.require(Permission::kSelect, source));
    return sources.empty() ? caller_.require(Permission::kSelect, table) : Result<>();
  }
  Result<> operator()(const cql::Explain& explain) const { return (*this)(explain.select); }
  Result<> operator()(const cql::Insert& insert) const { return write(insert); }
  Result<> operator()(const cql::Update& update) const { return write(update); }
  Result<> operator()(const cql::Delete& deletion) const { return write(deletion); }
  Result<> operator()(const cql::Batch& batch) const {
    for (const cql::Modification& one : batch.statements) TRY(std::visit(*this, one));
    return {};
  }
  Result<> operator()(const cql::Truncate& truncate) const {
    return caller_.require(Permission::kModify, TRY(table_named(truncate.table)));
  }
  Result<> operator()(const cql::Use& /*use*/) const { return {}; }
  Result<> operator()(const cql::Describe& /*describe*/) const { return {}; }

  Result<> operator()(const cql::CreateKeyspace& /*create*/) const {
    return caller_.require(Permission::kCreate, {Level::kAllKeyspaces});
  }
  Result<> operator()(const cql::AlterKeyspace& alter) const {
    return define(Permission::kAlter, {Level::kKeyspace, alter.name});
  }
  Result<> operator()(const cql::DropKeyspace& drop) const {
    return define(Permission::kDrop, {Level::kKeyspace, drop.name});
  }
  Result<> operator()(const cql::CreateTable& create) const {
    return define(Permission::kCreate, TRY(tables_beside(create.table)));
  }
  Result<> operator()(const cql::AlterTable& alter) const {
    return define(Permission::kAlter, TRY(table_named(alter.table)));
  }
  Result<> operator()(const cql::DropTable& drop) const {
    return define(Permission::kDrop, TRY(table_named(drop.table)));
  }
  Result<> operator()(const cql::CreateType& create) const {
    return define(Permission::kCreate, TRY(tables_beside(create.type)));
  }
  Result<> operator()(const cql::AlterType& alter) const {
    return define(Permission::kAlter, TRY(tables_beside(alter.type)));
  }
  Result<> operator()(const cql::DropType& drop) const {
    return define(Permission::kDrop, TRY(tables_beside(drop.type)));
  }
  Result<> operator()(const cql::CreateIndex& create) const {
    return define(Permission::kAlter, TRY(table_named(create.table)));
  }
  Result<> operator()(const cql::DropIndex& drop) const {
    const schema::KeyspacePtr keyspace =
        caller_.schema().find_keyspace(TRY(keyspace_of(drop.index, current_keyspace_)));
    if (!keyspace) return {};
    for (const auto& [name, table] : keyspace->tables) {
      if (std::ranges::count(table->indexes, drop.index.name, &schema::Index::name) > 0)
        return define(Permission::kAlter, {Level::kTable, keyspace->name, name});
    }
    return {};
  }
  Result<> operator()(const cql::CreateView& create) const {
    const Resource view = TRY(table_named(create.shape.table));
    for (const cql::ViewSource& source : create.query.sources)
      TRY(define(Permission::kAlter, {Level::kTable, view.keyspace, source.table.name}));
    return {};
  }
  Result<> operator()(const cql::AlterView& alter) const { return change_view(alter.view); }
  Result<> operator()(const cql::DropView& drop) const { return change_view(drop.view); }
  Result<> operator()(const cql::DropAbsent& drop) const {
    if (!drop.table || caller_.is_superuser()) return {};
    return unauthorized("Only superusers are allowed to perform DROP TRIGGER queries");
  }

  Result<> operator()(const cql::AccessStatement& statement) const {
    return std::visit(*this, statement.action);
  }
  Result<> operator()(const cql::CreateRole& create) const {
    TRY(manage(Permission::kCreate, {Level::kAllRoles}));
    if (create.options.is_superuser == true && !caller_.is_superuser())
      return unauthorized("Only superusers can create a role with superuser status");
    return {};
  }
  Result<> operator()(const cql::AlterRole& alter) const {
    const cql::RoleOptions& options = alter.options;
    if (options.is_superuser && caller_.has_role(alter.name))
      return unauthorized(
          "You aren't allowed to alter your own superuser status or that of a role granted to you");
    if (caller_.is_superuser()) return {};
    if (options.is_superuser) return unauthorized("Only superusers are allowed to alter superuser status");
    if (alter.name != caller_.name()) return manage(Permission::kAlter, role_resource(alter.name));
    if (options.can_login || options.has_custom_options)
      return unauthorized("You aren't allowed to alter {}", options.can_login ? "LOGIN" : "OPTIONS");
    return {};
  }
  Result<> operator()(const cql::DropRole& drop) const {
    TRY(manage(Permission::kDrop, role_resource(drop.name)));
    const schema::Role* role = caller_.schema().find_role(drop.name);
    if (role != nullptr && schema::has_superuser_status(caller_.schema(), *role) && !caller_.is_superuser())
      return unauthorized("Only superusers can drop a role with superuser status");
    return {};
  }
  Result<> operator()(const cql::GrantRole& grant) const {
    return manage(Permission::kAuthorize, role_resource(grant.role));
  }
  Result<> operator()(const cql::GrantPermissions& grant) const {
    const Resource resource = TRY(in_full(grant.resource, current_keyspace_));
    TRY(caller_.require(Permission::kAuthorize, resource));
    for (const Permission permission : grant.permissions) {
      TRY(caller_.require(permission, resource));
      if (!grant.revokes && !may_be_granted(permission, resource, caller_.schema())) {
        return unauthorized(
            "Granting permissions on system keyspaces is strictly limited, this operation is not permitted");
      }
    }
    return {};
  }
  // These show each caller what it may see.
  Result<> operator()(const cql::ListRoles& /*list*/) const { return {}; }
  Result<> operator()(const cql::ListUsers& /*list*/) const { return {}; }
  Result<> operator()(const cql::ListPermissions& /*list*/) const { return {}; }

 private:
  Result<Resource> table_named(const cql::QualifiedName& name) const {
    return Resource{Level::kTable, TRY(keyspace_of(name, current_keyspace_)), name.name};
  }

  Result<Resource> tables_beside(const cql::QualifiedName& name) const {
    return Resource{Level::kTablesInKeyspace, TRY(keyspace_of(name, current_keyspace_))};
  }

  /// The rights over a view are those over its tables. Empty for what is no view.
  std::vector<Resource> sources_of(const Resource& view) const {
    const schema::TablePtr table = caller_.schema().find_table(view.keyspace, view.name);
    std::vector<Resource> sources;
    if (!table || !table->view) return sources;
    for (const std::string& name : table->view->sources)
      sources.push_back({Level::kTable, view.keyspace, name});
    return sources;
  }

  Result<> change_view(const cql::QualifiedName& name) const {
    for (const Resource& source : sources_of(TRY(table_named(name)))) TRY(define(Permission::kAlter, source));
    return {};
  }

  Result<> check_not_reserved(const Resource& table) const {
    if (caller_.is_superuser() || system_rules_of(table, caller_.schema()).audience != Audience::kSuperusers)
      return {};
    return unauthorized(
        "Only superusers are allowed to back up and restore, to verify views, or to use test controls");
  }

  /// A condition that fails shows the row. As in Cassandra, a table with views needs more.
  Result<> write(const std::derived_from<cql::Write> auto& statement) const {
    const Resource table = TRY(table_named(statement.table));
    if (caller_.is_anonymous()) {
      if (table.keyspace != "system" || !MayRestoreRoles()(statement)) return {};
      return unauthorized("A client that has not logged in cannot restore roles");
    }
    TRY(check_not_reserved(table));
    TRY(caller_.require(Permission::kModify, table));
    const bool is_conditional =
        statement.if_exists || statement.if_not_exists || !statement.conditions.empty();
    const schema::TablePtr found = caller_.schema().find_table(table.keyspace, table.name);
    const auto views = found ? std::span(found->dependent_views) : std::span<const std::string>();
    if (is_conditional || !views.empty()) TRY(caller_.require(Permission::kSelect, table));
    for (const std::string& view : views)
      TRY(caller_.require(Permission::kModify, {Level::kTable, table.keyspace, view}));
    return {};
  }

  Result<> define(Permission permission, const Resource& resource) const {
    if (!is_of_system(resource, caller_.schema())) return caller_.require(permission, resource);
    if (!caller_.schema().find_keyspace(resource.keyspace)->is_replicated_system())
      return unauthorized("{} keyspace is not user-modifiable.", resource.keyspace);
    if (permission == Permission::kAlter && resource.kind == Level::kKeyspace)
      return caller_.require(permission, resource);
    return unauthorized("Cannot {} {}", name_of(permission), resource.label());
  }

  Result<> manage(Permission permission, const Resource& roles) const {
    if (caller_.holds(permission, roles)) return {};
    return unauthorized("User {} does not have sufficient privileges to perform the requested operation",
                        caller_.name());
  }

  const Caller& caller_;
  std::string_view current_keyspace_;
};

}  // namespace

bool is_exempt(const cql::Statement& statement, const Identity& identity) {
  if (identity.kind == Identity::Kind::kRole || std::holds_alternative<cql::AccessStatement>(statement))
    return false;
  if (changes_a_definition(statement)) return false;
  return identity.kind == Identity::Kind::kOwner || !std::visit(MayRestoreRoles(), statement);
}

Result<> authorize(const cql::Statement& statement, std::string_view current_keyspace,
                   const Identity& identity, const schema::Schema& schema) {
  if (is_exempt(statement, identity)) return {};
  const Caller caller = TRY(Caller::of(identity, schema));
  return std::visit(Rules(caller, current_keyspace), statement);
}

Result<> authorize_changes(const model::Read& read, const Identity& identity, const schema::Schema& schema) {
  const auto* keys = std::get_if<model::PartitionKeys>(&read.partitions);
  if (keys == nullptr || identity.kind != Identity::Kind::kRole) return {};
  const Caller caller = TRY(Caller::of(identity, schema));
  for (const Bytes& key : *keys) {
    const std::vector<BytesView> name = ring::split_partition_key(key, 2).value();
    TRY(caller.require(Permission::kSelect, {Level::kTable, std::string(name[0]), std::string(name[1])}));
  }
  return {};
}

}  // namespace sibila::query::access
