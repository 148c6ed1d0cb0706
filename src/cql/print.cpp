#include "cql/print.h"

#include <array>

#include <fmt/format.h>

#include "base/text.h"
#include "cql/identifier.h"

namespace sibila::cql {
namespace {

template <typename Node>
std::string print_all(const std::vector<Node>& nodes) {
  std::string out;
  for (const Node& node : nodes) {
    if (!out.empty()) out += ", ";
    out += to_cql(node);
  }
  return out;
}

/// Names the keyspace of each user type, and freezes what lies inside a tuple or a frozen collection.
TypeName resolved(TypeName type, std::string_view keyspace, bool inside_frozen) {
  using Kind = TypeName::Kind;
  if (type.kind == Kind::kUser && type.name.keyspace.empty()) type.name.keyspace = keyspace;
  const bool freezes_parts = inside_frozen || type.frozen || type.kind == Kind::kTuple;
  type.frozen = type.kind >= Kind::kUser && type.kind <= Kind::kMap && freezes_parts;
  for (TypeName& part : type.parts) part = resolved(std::move(part), keyspace, freezes_parts);
  return type;
}

struct TermPrinter {
  /// A selector shows a call as it was resolved, and an operator by its sign. A term shows what was written.
  bool as_selector = false;
  /// Cassandra echoes a string without doubling its quotes, which does not read back.
  bool doubles_quotes = true;
  std::string_view keyspace;

  std::string print(const Term& term) const {
    using Kind = Term::Kind;
    if (term.kind == Kind::kString) return doubles_quotes ? quote(term.text, '\'') : "'" + term.text + "'";
    // What stands between the brackets of m[...] is a term.
    const TermPrinter of_key{false, doubles_quotes, keyspace};
    const bool has_keys = term.kind == Kind::kElement || term.kind == Kind::kSlice;
    std::vector<std::string> parts;
    for (const Term& part : term.parts)
      parts.push_back((has_keys && !parts.empty() ? of_key : *this).print(part));
    if (term.kind != Kind::kCall || as_selector) return spell_selector(term, parts, keyspace);
    const std::string name = operator_sign(term.text) != 0 ? quote(term.text, '"') : term.text;
    return fmt::format("{}({})", to_cql(QualifiedName{term.keyspace, name}), join(parts));
  }
};

std::string spell_entries(const Term& term, std::span<const std::string> parts) {
  std::vector<std::string> entries;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const std::string& key = term.kind == Term::Kind::kMap ? parts[i++] : term.fields[i];
    entries.push_back(key + ": " + parts[i]);
  }
  return "{" + join(entries) + "}";
}

std::string spell_call(const Term& call, std::span<const std::string> arguments) {
  if (call.text == "count_rows" || call.text == "countRows") return "count";
  const char sign = operator_sign(call.text);
  if (sign != 0 && arguments.size() == 1) return sign + arguments[0];
  if (sign != 0 && arguments.size() == 2) return fmt::format("{} {} {}", arguments[0], sign, arguments[1]);
  return fmt::format("system.{}({})", call.text, join(arguments));
}

}  // namespace

std::string to_cql(const QualifiedName& name) {
  return name.keyspace.empty() ? name.name : name.keyspace + "." + name.name;
}

std::string to_cql(const Term& term) {
  return TermPrinter().print(term);
}

std::string echo_term(const Term& term, std::string_view keyspace) {
  return TermPrinter{.doubles_quotes = false, .keyspace = keyspace}.print(term);
}

std::string echo_selector(const Term& term, std::string_view keyspace) {
  return TermPrinter{.as_selector = true, .doubles_quotes = false, .keyspace = keyspace}.print(term);
}

std::string echo_type(const TypeName& type, std::string_view keyspace) {
  return to_cql(keyspace.empty() ? type : resolved(type, keyspace, false));
}

std::string spell_selector(const Term& term, std::span<const std::string> parts, std::string_view keyspace) {
  using Kind = Term::Kind;
  switch (term.kind) {
    case Kind::kHex: return "0x" + term.text;
    case Kind::kNull: return "NULL";
    case Kind::kMarker: return "?";
    case Kind::kList: return "[" + join(parts) + "]";
    case Kind::kSet: return "{" + join(parts) + "}";
    case Kind::kTuple: return "(" + join(parts) + ")";
    case Kind::kMap:
    case Kind::kUserType: return spell_entries(term, parts);
    case Kind::kHint: return fmt::format("({}){}", echo_type(term.type[0], keyspace), parts[0]);
    case Kind::kCast: return fmt::format("cast({} as {})", parts[0], to_cql(term.type[0]));
    case Kind::kCall: return spell_call(term, parts);
    case Kind::kField: return parts[0] + "." + term.text;
    case Kind::kElement: return fmt::format("{}[{}]", parts[0], parts[1]);
    case Kind::kSlice: return fmt::format("{}[{}..{}]", parts[0], parts[1], parts[2]);
    case Kind::kWriteTime: return "writetime(" + parts[0] + ")";
    case Kind::kMaxWriteTime: return "maxwritetime(" + parts[0] + ")";
    case Kind::kTtl: return "ttl(" + parts[0] + ")";
    default: return term.text;
  }
}

std::string to_cql(const TypeName& type) {
  using Kind = TypeName::Kind;
  std::string bare;
  switch (type.kind) {
    case Kind::kList: bare = "list<" + print_all(type.parts) + ">"; break;
    case Kind::kSet: bare = "set<" + print_all(type.parts) + ">"; break;
    case Kind::kMap: bare = "map<" + print_all(type.parts) + ">"; break;
    case Kind::kTuple: bare = "tuple<" + print_all(type.parts) + ">"; break;
    case Kind::kVector: bare = fmt::format("vector<{}, {}>", print_all(type.parts), type.dimension); break;
    default: bare = to_cql(type.name);
  }
  return type.frozen ? "frozen<" + bare + ">" : bare;
}

std::string to_cql(const Relation& relation) {
  std::vector<std::string> columns;
  for (const std::string& column : relation.columns) columns.push_back(quote_if_needed(column));
  std::string left = join(columns);
  if (relation.kind == Relation::Kind::kMapEntry) left += "[" + to_cql(*relation.key) + "]";
  if (relation.kind == Relation::Kind::kTuple) left = "(" + left + ")";
  if (relation.kind == Relation::Kind::kToken) left = "token(" + left + ")";
  const Comparison& comparison = relation.comparison;
  std::string right = comparison.op == Operator::kIsNotNull ? "NULL" : print_all(comparison.terms);
  if (comparison.op == Operator::kIn && !comparison.in_marker) right = "(" + right + ")";
  return fmt::format("{} {} {}", left, to_cql(comparison.op), right);
}

std::string_view to_cql(Operator op) {
  constexpr auto kOperators = std::to_array<std::string_view>(
      {"=", "<", "<=", ">", ">=", "!=", "IN", "CONTAINS", "CONTAINS KEY", "LIKE", "IS NOT"});
  return kOperators[static_cast<std::size_t>(op)];
}

char operator_sign(std::string_view function) {
  if (function == "_add") return '+';
  if (function == "_substract" || function == "_negate") return '-';
  if (function == "_multiply") return '*';
  if (function == "_divide") return '/';
  return function == "_modulo" ? '%' : '\0';
}

}  // namespace sibila::cql
