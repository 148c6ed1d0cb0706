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

std::string print_entries(const Term& term) {
  std::vector<std::string> entries;
  for (std::size_t i = 0; i < term.parts.size(); ++i) {
    const std::string key = term.kind == Term::Kind::kMap ? to_cql(term.parts[i++]) : term.fields[i];
    entries.push_back(key + ": " + to_cql(term.parts[i]));
  }
  return "{" + join(entries) + "}";
}

}  // namespace

std::string to_cql(const QualifiedName& name) {
  return name.keyspace.empty() ? name.name : name.keyspace + "." + name.name;
}

std::string to_cql(const Term& term) {
  using Kind = Term::Kind;
  const auto part = [&](std::size_t index) { return to_cql(term.parts[index]); };
  switch (term.kind) {
    case Kind::kString: return quote(term.text, '\'');
    case Kind::kHex: return "0x" + term.text;
    case Kind::kNull: return "NULL";
    case Kind::kMarker: return "?";
    case Kind::kList: return "[" + print_all(term.parts) + "]";
    case Kind::kSet: return "{" + print_all(term.parts) + "}";
    case Kind::kTuple: return "(" + print_all(term.parts) + ")";
    case Kind::kMap:
    case Kind::kUserType: return print_entries(term);
    case Kind::kHint: return fmt::format("({}){}", to_cql(term.type[0]), part(0));
    case Kind::kCast: return fmt::format("cast({} as {})", part(0), to_cql(term.type[0]));
    case Kind::kCall:
      return fmt::format("{}({})", to_cql(QualifiedName{term.keyspace, term.text}), print_all(term.parts));
    case Kind::kField: return part(0) + "." + term.text;
    case Kind::kElement: return fmt::format("{}[{}]", part(0), part(1));
    case Kind::kSlice: return fmt::format("{}[{}..{}]", part(0), part(1), part(2));
    case Kind::kWriteTime: return "writetime(" + part(0) + ")";
    case Kind::kMaxWriteTime: return "maxwritetime(" + part(0) + ")";
    case Kind::kTtl: return "ttl(" + part(0) + ")";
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
