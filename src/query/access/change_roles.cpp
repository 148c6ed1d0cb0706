#include "query/access/change_roles.h"

#include <algorithm>

#include "base/text.h"
#include "query/access/password.h"

namespace sibila::query::access {
namespace {

constexpr std::size_t kLongestRoleName = 256;

void put_role(schema::Schema& schema, schema::Role role) {
  schema::RolePtr& slot = schema.roles[role.name];
  slot = std::make_shared<const schema::Role>(std::move(role));
}

void give_creator_all(schema::Schema& schema, const schema::Role* creator, const cql::Resource& resource) {
  if (creator == nullptr) return;
  schema::Role changed = *creator;
  changed.grants[resource] = resource.applicable();
  put_role(schema, std::move(changed));
}

/// Takes from every role what it has of a resource, or a role, that is no more.
void forget_the_dropped(schema::Schema& schema) {
  const auto is_stale_grant = [&](const auto& grant) { return !exists(grant.first, schema); };
  const auto is_stale_name = [&](const std::string& name) { return !schema.roles.contains(name); };
  for (auto& [name, role] : schema.roles) {
    if (std::ranges::none_of(role->grants, is_stale_grant) &&
        std::ranges::none_of(role->member_of, is_stale_name))
      continue;
    schema::Role changed = *role;
    std::erase_if(changed.grants, is_stale_grant);
    std::erase_if(changed.member_of, is_stale_name);
    role = std::make_shared<const schema::Role>(std::move(changed));
  }
}

Result<> check_role_name(const std::string& name) {
  if (name.empty()) return invalid("Role name can't be an empty string");
  if (name.size() > kLongestRoleName) return invalid("A role's name may have {} bytes", kLongestRoleName);
  return {};
}

class RoleChange {
 public:
  RoleChange(const std::string& password_hash, const Caller& caller, std::string_view current_keyspace)
      : password_hash_(password_hash),
        caller_(caller),
        current_keyspace_(current_keyspace),
        schema_(caller.schema()) {}

  Result<RoleOutcome> operator()(const cql::CreateRole& create) {
    TRY(check_options(create.options));
    TRY(check_role_name(create.name));
    TRY(caller_.require_login());
    if (schema_.roles.contains(create.name)) {
      if (create.if_not_exists) return RoleOutcome();
      return invalid("{} already exists", create.name);
    }
    give_creator_all(schema_, caller_.role(), role_resource(create.name));
    return finish(configured({create.name, schema_.next_generation++}, create.options));
  }

  Result<RoleOutcome> operator()(const cql::AlterRole& alter) {
    TRY(check_options(alter.options));
    if (alter.options == cql::RoleOptions()) return invalid("ALTER [ROLE|USER] can't be empty");
    TRY(caller_.require_login());
    if (alter.if_exists && !schema_.roles.contains(alter.name)) return RoleOutcome();
    return finish(configured(TRY(existing(alter.name, "Role ")), alter.options));
  }

  Result<RoleOutcome> operator()(const cql::DropRole& drop) {
    TRY(caller_.require_login());
    if (drop.if_exists && !schema_.roles.contains(drop.name)) return RoleOutcome();
    TRY(existing(drop.name));
    if (caller_.role() != nullptr && caller_.name() == drop.name)
      return invalid("Cannot DROP primary role for current login");
    schema_.roles.erase(drop.name);
    forget_the_dropped(schema_);
    return RoleOutcome{std::move(schema_)};
  }

  Result<RoleOutcome> operator()(const cql::GrantRole& grant) {
    TRY(caller_.require_login());
    const schema::Role role = TRY(existing(grant.role));
    schema::Role grantee = TRY(existing(grant.grantee));
    if (grant.revokes) {
      if (grantee.member_of.erase(role.name) == 0)
        return invalid("{} is not a member of {}", grantee.name, role.name);
    } else {
      TRY(check_not_member(grantee, role));
      TRY(check_not_member(role, grantee));
      grantee.member_of.insert(role.name);
    }
    return finish(std::move(grantee));
  }

  Result<RoleOutcome> operator()(const cql::GrantPermissions& grant) {
    TRY(caller_.require_login());
    schema::Role grantee = TRY(existing(grant.grantee, "Role "));
    const cql::Resource resource = TRY(in_full(grant.resource, current_keyspace_));
    if (!exists(resource, schema_)) return invalid("Resource {} doesn't exist", resource.label());
    cql::Permissions& held = grantee.grants[resource];
    std::vector<std::string> idle;
    for (const cql::Permission permission : grant.permissions) {
      if (grant.revokes ? held.erase(permission) == 0 : !held.insert(permission).second)
        idle.emplace_back(cql::name_of(permission));
    }
    if (held.empty()) grantee.grants.erase(resource);
    RoleOutcome outcome =
        idle.size() == grant.permissions.size() ? RoleOutcome() : finish(std::move(grantee));
    if (!idle.empty()) {
      outcome.warnings.push_back(fmt::format("Role '{}' was {} granted {} on {}", grant.grantee,
                                             grant.revokes ? "not" : "already", join(idle),
                                             resource.label()));
    }
    return outcome;
  }

 private:
  Result<> check_options(const cql::RoleOptions& options) const {
    constexpr std::string_view kRefusal = "org.apache.cassandra.auth.CassandraRoleManager doesn't support";
    if (options.has_custom_options) return invalid("{} OPTIONS", kRefusal);
    if (caller_.is_anonymous() && (options.password || options.hashed_password))
      return invalid("{} {}PASSWORD: start the server with --auth", kRefusal,
                     options.password ? "" : "HASHED_");
    return options.hashed_password ? check_hash(*options.hashed_password) : Result<>();
  }

  Result<> check_not_member(const schema::Role& member, const schema::Role& group) const {
    if (std::ranges::count(schema::lineage(schema_, member), group.name, &schema::Role::name) == 0) return {};
    return invalid("{} is a member of {}", member.name, group.name);
  }

  Result<schema::Role> existing(const std::string& name, std::string_view opening = "") const {
    if (const schema::Role* role = schema_.find_role(name)) return *role;
    return invalid("{}{} doesn't exist", opening, name);
  }

  schema::Role configured(schema::Role role, const cql::RoleOptions& options) const {
    role.is_superuser = options.is_superuser.value_or(role.is_superuser);
    role.can_login = options.can_login.value_or(role.can_login);
    role.password_hash =
        options.password ? password_hash_ : options.hashed_password.value_or(role.password_hash);
    return role;
  }

  RoleOutcome finish(schema::Role role) {
    put_role(schema_, std::move(role));
    return {std::move(schema_)};
  }

  const std::string& password_hash_;
  const Caller& caller_;
  std::string_view current_keyspace_;
  schema::Schema schema_;
};

}  // namespace

Result<RoleOutcome> change_roles(const cql::AccessStatement& statement, const std::string& password_hash,
                                 const Caller& caller, std::string_view current_keyspace) {
  RoleChange change(password_hash, caller, current_keyspace);
  return std::visit(
      [&](const auto& one) -> Result<RoleOutcome> {
        if constexpr (requires { change(one); }) return change(one);
        return invalid("This statement does not change a role");
      },
      statement.action);
}

void follow_change(schema::Schema& after, const protocol::SchemaChange& change, const Identity& author) {
  using Change = protocol::SchemaChange;
  using Kind = cql::Resource::Kind;
  if (change.kind == Change::Kind::kDropped) forget_the_dropped(after);
  if (change.kind != Change::Kind::kCreated || author.kind != Identity::Kind::kRole) return;
  if (change.target == Change::Target::kTable && !after.find_table(change.keyspace, change.name)->view)
    give_creator_all(after, after.find_role(author.role), {Kind::kTable, change.keyspace, change.name});
  if (change.target != Change::Target::kKeyspace) return;
  for (const Kind kind : {Kind::kKeyspace, Kind::kFunctionsInKeyspace})
    give_creator_all(after, after.find_role(author.role), {kind, change.keyspace});
}

bool has_superuser(const schema::Schema& schema) {
  return std::ranges::any_of(schema.roles, [](const auto& entry) { return entry.second->is_superuser; });
}

Result<std::optional<schema::Schema>> with_first_superuser(const schema::Schema& schema,
                                                           const std::string& name,
                                                           const std::string& password_hash) {
  if (has_superuser(schema)) return std::nullopt;
  TRY(check_role_name(name));
  if (schema.roles.contains(name))
    return invalid("{} is an ordinary role already: give the superuser another name", name);
  schema::Schema next = schema;
  put_role(next, {name, next.next_generation++, true, true, password_hash});
  return next;
}

}  // namespace sibila::query::access
