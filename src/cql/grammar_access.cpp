#include <algorithm>
#include <array>

#include "cql/grammar.h"

namespace sibila::cql::grammar {
namespace {

/// In the order of Permission.
constexpr std::array kPermissionWords{
    Keyword::kCreate,    Keyword::kAlter,    Keyword::kDrop,    Keyword::kSelect, Keyword::kModify,
    Keyword::kAuthorize, Keyword::kDescribe, Keyword::kExecute, Keyword::kUnmask, Keyword::kSelectMasked};

std::string role_name(TokenReader& in) {
  if (in.peek().is("?")) in.fail(ErrorCode::kSyntax, "Bind variables cannot be used for role names");
  return in.peek().kind == Token::Kind::kString ? in.string_literal() : in.name("a role name");
}

/// Unlike other names, it keeps its case without quotes.
std::string user_name(TokenReader& in) {
  const Token token = in.peek();
  if (token.kind == Token::Kind::kQuotedName) {
    in.fail(ErrorCode::kSyntax,
            "Quoted strings are are not supported for user names and USER is deprecated, please use ROLE");
  }
  if (token.kind == Token::Kind::kWord && token.keyword == Keyword::kNone) return std::string(in.take().text);
  if (token.kind != Token::Kind::kString) in.fail_expecting("a user name");
  return in.string_literal();
}

bool truth_value(TokenReader& in) {
  if (in.accept(Keyword::kTrue)) return true;
  in.expect(Keyword::kFalse);
  return false;
}

template <typename Value, typename Read>
void set_once(TokenReader& in, std::string_view name, std::optional<Value>& option, Read read) {
  if (option) in.fail(ErrorCode::kSyntax, fmt::format("Multiple definition for property '{}'", name));
  in.expect("=");
  option = std::invoke(read, in);
}

/// After ACCESS. Only what restricts nothing can be honoured.
void network_access(TokenReader& in, bool is_new_role) {
  const bool is_by_address = in.accept(Keyword::kFrom);
  if (!is_by_address) in.expect(Keyword::kTo);
  const bool is_all = in.accept(Keyword::kAll);
  in.expect(is_by_address ? Keyword::kCidrs : Keyword::kDatacenters);
  if (!is_all) term(in);
  if (!is_all || !is_new_role) in.lacks(is_by_address ? "ACCESS FROM CIDRS" : "ACCESS TO DATACENTERS");
}

RoleOptions role_options(TokenReader& in, bool is_new_role) {
  RoleOptions options;
  if (!in.accept(Keyword::kWith)) return options;
  do {
    if (in.accept(Keyword::kPassword)) {
      set_once(in, "PASSWORD", options.password, &TokenReader::string_literal);
    } else if (in.accept_phrase(Keyword::kHashed, Keyword::kPassword)) {
      set_once(in, "HASHED_PASSWORD", options.hashed_password, &TokenReader::string_literal);
    } else if (in.accept(Keyword::kLogin)) {
      set_once(in, "LOGIN", options.can_login, truth_value);
    } else if (in.accept(Keyword::kSuperuser)) {
      set_once(in, "SUPERUSER", options.is_superuser, truth_value);
    } else if (in.accept_phrase(Keyword::kOptions, "=")) {
      term(in);
      options.has_custom_options = true;
    } else {
      in.expect(Keyword::kAccess);
      network_access(in, is_new_role);
    }
  } while (in.accept(Keyword::kAnd));
  if (options.password && options.hashed_password)
    in.fail(ErrorCode::kSyntax, "Options 'password' and 'hashed password' are mutually exclusive");
  return options;
}

RoleOptions user_options(TokenReader& in) {
  RoleOptions options;
  if (in.accept(Keyword::kWith)) {
    auto& secret = in.accept(Keyword::kHashed) ? options.hashed_password : options.password;
    in.expect(Keyword::kPassword);
    secret = in.string_literal();
  }
  if (in.accept(Keyword::kSuperuser)) {
    options.is_superuser = true;
  } else if (in.accept(Keyword::kNosuperuser)) {
    options.is_superuser = false;
  }
  return options;
}

Permission one_permission(TokenReader& in) {
  const auto* word = std::ranges::find_if(kPermissionWords, [&](Keyword each) { return in.accept(each); });
  if (word != kPermissionWords.end()) {
    in.accept(Keyword::kPermission);
    return static_cast<Permission>(word - kPermissionWords.begin());
  }
  in.fail_expecting({});
  return {};
}

Permissions permission_list(TokenReader& in) {
  if (in.accept(Keyword::kAll)) {
    in.accept(Keyword::kPermissions);
    return all_permissions();
  }
  const std::vector<Permission> written = separated_by(",", in, one_permission);
  return {written.begin(), written.end()};
}

/// After ALL.
Resource every_resource(TokenReader& in) {
  using Kind = Resource::Kind;
  if (in.accept(Keyword::kKeyspaces)) return {Kind::kAllKeyspaces};
  if (in.accept(Keyword::kRoles)) return {Kind::kAllRoles};
  if (in.accept_phrase(Keyword::kTables, Keyword::kIn, Keyword::kKeyspace))
    return {Kind::kTablesInKeyspace, in.name("a keyspace name")};
  in.expect(Keyword::kFunctions);
  if (!in.accept_phrase(Keyword::kIn, Keyword::kKeyspace)) return {Kind::kAllFunctions};
  return {Kind::kFunctionsInKeyspace, in.name("a keyspace name")};
}

/// Most of the words that open a resource may also name a table, or its keyspace.
bool opens_resource(TokenReader& in, Keyword word) {
  const Token next = in.peek(1);
  const bool names_table = next.is(".") || next.is(";") || next.kind == Token::Kind::kEnd ||
                           (is_reserved(next.keyword) && !next.is(Keyword::kKeyspace));
  return !names_table && in.accept(word);
}

Resource one_resource(TokenReader& in) {
  using Kind = Resource::Kind;
  if (in.peek(1).is(Keyword::kMbeans) && in.accept_phrase(Keyword::kAll, Keyword::kMbeans)) {
    in.lacks("JMX");
    return Resource();
  }
  if (opens_resource(in, Keyword::kMbean) || opens_resource(in, Keyword::kMbeans)) {
    in.string_literal();
    in.lacks("JMX");
    return Resource();
  }
  if (opens_resource(in, Keyword::kFunction)) {
    in.qualified_name("a function name");
    in.expect("(");
    if (!in.peek().is(")")) separated_by(",", in, type);
    in.expect(")");
    in.lacks("user-defined functions and aggregates");
    return Resource{Kind::kAllFunctions};
  }
  if (opens_resource(in, Keyword::kAll)) return every_resource(in);
  if (opens_resource(in, Keyword::kRole)) return {.kind = Kind::kRole, .name = role_name(in)};
  if (in.accept(Keyword::kKeyspace)) return {Kind::kKeyspace, in.name("a keyspace name")};
  in.accept(Keyword::kTable);
  QualifiedName table = table_name(in);
  return {Kind::kTable, std::move(table.keyspace), std::move(table.name)};
}

void keep_applicable(TokenReader& in, GrantPermissions& grant) {
  const Permissions applicable = grant.resource.applicable();
  std::erase_if(grant.permissions, [&](Permission written) { return !applicable.contains(written); });
  if (!grant.permissions.empty() || !in.lacking().empty()) return;
  in.fail(ErrorCode::kSyntax,
          fmt::format("Resource type {}Resource does not support any of the requested permissions",
                      grant.resource.is_data()                    ? "Data"
                      : applicable.contains(Permission::kExecute) ? "Function"
                                                                  : "Role"));
}

}  // namespace

bool at_role(TokenReader& in) {
  return in.peek().is(Keyword::kRole) || in.peek().is(Keyword::kUser);
}

AccessStatement create_role(TokenReader& in) {
  const bool is_user = in.take().is(Keyword::kUser);
  CreateRole result{.if_not_exists = in.accept_phrase(Keyword::kIf, Keyword::kNot, Keyword::kExists)};
  result.name = is_user ? user_name(in) : role_name(in);
  result.options = is_user ? user_options(in) : role_options(in, true);
  if (is_user) result.options.can_login = true;
  return {std::move(result)};
}

AccessStatement alter_role(TokenReader& in) {
  const bool is_user = in.take().is(Keyword::kUser);
  AlterRole result{.if_exists = in.accept_phrase(Keyword::kIf, Keyword::kExists)};
  result.name = is_user ? user_name(in) : role_name(in);
  result.options = is_user ? user_options(in) : role_options(in, false);
  return {std::move(result)};
}

AccessStatement drop_role(TokenReader& in) {
  const bool is_user = in.take().is(Keyword::kUser);
  const bool lenient = in.accept_phrase(Keyword::kIf, Keyword::kExists);
  return {DropRole{is_user ? user_name(in) : role_name(in), lenient}};
}

AccessStatement grant(TokenReader& in, bool revokes) {
  const Keyword preposition = revokes ? Keyword::kFrom : Keyword::kTo;
  const Keyword first = in.peek().keyword;
  const bool may_be_permission = first == Keyword::kAll || std::ranges::count(kPermissionWords, first) > 0;
  if (!may_be_permission || (!is_reserved(first) && in.peek(1).is(preposition))) {
    std::string role = role_name(in);
    in.expect(preposition);
    return {GrantRole{std::move(role), role_name(in), revokes}};
  }
  GrantPermissions result{.permissions = permission_list(in), .revokes = revokes};
  in.expect(Keyword::kOn);
  result.resource = one_resource(in);
  in.expect(preposition);
  result.grantee = role_name(in);
  keep_applicable(in, result);
  return {std::move(result)};
}

AccessStatement list(TokenReader& in) {
  if (in.accept(Keyword::kUsers)) return {ListUsers()};
  const auto grantee = [&] { return in.accept(Keyword::kOf) ? std::optional(role_name(in)) : std::nullopt; };
  if (in.accept(Keyword::kRoles)) return {ListRoles{grantee(), !in.accept(Keyword::kNorecursive)}};
  ListPermissions result{.permissions = permission_list(in)};
  if (in.accept(Keyword::kOn)) result.resource = one_resource(in);
  result.grantee = grantee();
  result.is_recursive = !in.accept(Keyword::kNorecursive);
  return {std::move(result)};
}

}  // namespace sibila::cql::grammar
